//! Notes which registers hold the user's variables, so that a warp can be shown line by line.

use blockwave_program::Shown;

use super::function::Lowering;
use super::places::Place;
use crate::tree::Local;
use crate::types::{Kind, Length, Type};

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
        let parts: Vec<(String, Type, u64)> = match types.kind(ty) {
            Kind::Reference(referent) => vec![(name, referent, 0)],
            Kind::Class(class) => (types.classes[class].fields.iter())
                .map(|it| {
                    let field = self.front().spelling(it.name);
                    (format!("{name}.{field}"), it.ty, it.offset)
                })
                .collect(),
            Kind::Array(element, Length::Fixed(length)) => (0..length)
                .take_while(|index| {
                    self.objects[object].holds(offset + index * self.bytes_of(element))
                })
                .map(|index| {
                    (
                        format!("{name}[{index}]"),
                        element,
                        index * self.bytes_of(element),
                    )
                })
                .collect(),
            kind => {
                let scalar = self.scalar_of(ty);
                if let Some(value) = self.objects[object].value_at(offset, scalar) {
                    let register = self.out.register(value);
                    self.out.show(Shown {
                        name,
                        register,
                        scalar,
                        is_pointer: matches!(kind, Kind::Pointer(_)),
                        scope: 0..0,
                    });
                }
                return;
            }
        };
        for (name, ty, further) in parts {
            self.show_part(name, ty, object, offset + further);
        }
    }
}
