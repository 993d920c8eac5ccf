//! Notes where the user's variables and fields lie, so that a warp can be shown line by line.

use blockwave_program::{Field, Shown};

use super::function::Lowering;
use super::places::Place;
use crate::front::Front;
use crate::tree::Local;
use crate::types::{Kind, Length, Type};

const MOST_FIELDS: usize = 64;

impl Lowering<'_, '_> {
    /// From here to the end of the scope.
    pub fn show(&mut self, local: &Local, place: Place) {
        let Place::Object { object, offset } = place else {
            return;
        };
        let name = self.front().spelling(local.name).to_owned();
        if self.job.is_device && !local.at.is_library && !name.is_empty() {
            self.show_part(name, local.ty, object, offset);
        }
    }

    fn show_part(&mut self, name: String, ty: Type, object: usize, offset: u64) {
        let types = self.types();
        let Some(parts) = parts(self.front(), ty) else {
            let (scalar, pointee) = (self.scalar_of(ty), types.pointee(ty));
            let pointee_bytes = pointee.map(|it| types.bytes(it).unwrap_or(0));
            if let Some(value) = self.objects[object].value_at(offset, scalar) {
                let register = self.out.register(value);
                self.out.show(Shown {
                    name,
                    register,
                    scalar,
                    pointee_bytes,
                    scope: 0..0,
                });
            }
            return;
        };
        for (path, ty, further) in parts {
            if self.objects[object].holds(offset + further) {
                self.show_part(name.clone() + &path, ty, object, offset + further);
            }
        }
    }
}

/// What a structure or an array consists of: each part's name, type and offset. Of a long array, one more
/// than is ever shown.
fn parts(front: &Front, ty: Type) -> Option<Vec<(String, Type, u64)>> {
    let types = &front.types;
    match types.kind(ty) {
        Kind::Reference(referent) => Some(vec![(String::new(), referent, 0)]),
        Kind::Class(class) => {
            let fields = types.classes[class].fields.iter();
            let path = |name: &str| {
                if name.is_empty() {
                    String::new()
                } else {
                    format!(".{name}")
                }
            };
            Some(
                fields
                    .map(|it| (path(front.spelling(it.name)), it.ty, it.offset))
                    .collect(),
            )
        }
        Kind::Array(element, Length::Fixed(length)) => {
            let bytes = types.bytes(element).unwrap_or(0);
            let indices = (0..length).take(MOST_FIELDS + 1);
            Some(
                indices
                    .map(|index| (format!("[{index}]"), element, index * bytes))
                    .collect(),
            )
        }
        _ => None,
    }
}

/// Empty unless the type is a structure whose fields can be shown.
pub(super) fn fields(front: &Front, ty: Type) -> Vec<Field> {
    let (types, mut fields) = (&front.types, Vec::<Field>::new());
    let is_small = types
        .bytes(ty)
        .is_some_and(|bytes| bytes <= (MOST_FIELDS * size_of::<u64>()) as u64);
    let mut to_visit =
        Vec::from_iter((types.class(ty).is_some() && is_small).then(|| (String::new(), ty, 0)));
    while let Some((path, ty, offset)) = to_visit.pop() {
        let end = fields
            .last()
            .map_or(0, |it| it.offset + u64::from(it.scalar.bytes()));
        match (parts(front, ty), types.scalar(ty)) {
            _ if offset < end || fields.len() == MOST_FIELDS || types.is_reference(ty) => {
                return Vec::new();
            }
            (Some(parts), _) => {
                let parts = parts.into_iter().rev();
                to_visit.extend(parts.map(|it| (path.clone() + &it.0, it.1, offset + it.2)));
            }
            (None, Some(scalar)) => fields.push(Field {
                path,
                offset,
                scalar,
                is_pointer: types.pointee(ty).is_some(),
            }),
            (None, None) => return Vec::new(),
        }
    }
    fields
}
