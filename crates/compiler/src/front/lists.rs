//! Gives objects their value from a list in braces.

use super::Front;
use super::conversions::{Rank, Tier};
use super::initialisers::Initialiser;
use super::names::CONSTRUCTOR;
use crate::error::{Result, fail, unsupported};
use crate::token::{Position, Symbol};
use crate::tree::{Expression, Form, Overload};
use crate::types::{Argument, ClassId, Kind, Length, Type};
use std::collections::VecDeque;

impl Front {
    /// For `int a[] = …`.
    pub(super) fn array_type_for(
        &mut self,
        ty: Type,
        initialiser: &Initialiser,
        at: Position,
    ) -> Result<Type> {
        let Kind::Array(element, _) = self.types.kind(ty) else {
            return Ok(ty);
        };
        let length = match initialiser.arguments() {
            [
                Expression {
                    form: Form::Text(bytes),
                    ..
                },
            ] if self.types.bytes(element) == Some(1) => bytes.len() as u64,
            items => {
                let (mut items, mut length): (VecDeque<_>, _) =
                    (items.iter().cloned().collect(), 0);
                while !items.is_empty() {
                    self.next_part(element, &mut items, at)?;
                    length += 1;
                }
                length
            }
        };
        Ok(self.types.array_of(element, Length::Fixed(length)))
    }

    /// The type of its elements, if the class is a `std::initializer_list`.
    fn list_element(&self, ty: Type) -> Option<Type> {
        match self.types.classes[self.types.class(ty)?]
            .instance_of
            .as_ref()?
        {
            (template, arguments) if self.is_initializer_list(*template) => match arguments[..] {
                [Argument::Type(element)] => Some(element),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.types.kind(ty), Kind::Array(..))
            || self
                .types
                .class(ty)
                .is_some_and(|class| self.members[class].is_aggregate)
    }

    fn list_constructor(
        &mut self,
        class: ClassId,
        items: &[Expression],
        at: Position,
    ) -> Option<(usize, Expression)> {
        let list = Expression::value(Form::Braces(items.to_vec()), Type::UNRESOLVED, at);
        self.special(class, CONSTRUCTOR)
            .into_iter()
            .find_map(|overload| {
                let id = match overload {
                    Overload::Function(id) => id,
                    Overload::Template(id) => {
                        self.instance_for_call(id, None, std::slice::from_ref(&list))?
                    }
                };
                let ty = self
                    .types
                    .referent(self.functions[id].parameters.first()?.ty);
                self.list_element(ty)
                    .and_then(|_| self.rank(&list, ty, true))
                    .map(|_| (id, list.clone()))
            })
    }

    /// How well a list in braces fits a parameter.
    pub(super) fn list_rank(
        &mut self,
        items: &[Expression],
        to: Type,
        allows_user: bool,
    ) -> Option<Rank> {
        if let Some(element) = self.list_element(to) {
            let ranks: Option<Vec<Rank>> = items
                .iter()
                .map(|item| self.rank(item, element, true))
                .collect();
            // It beats any other way to take a list.
            return ranks.map(|_| Rank::of(Tier::Exact));
        }
        match items {
            [] if self.types.class(to).is_none() => Some(Rank::of(Tier::Exact)),
            [only] if self.types.scalar(to).is_some() => self.rank(only, to, allows_user),
            _ if !allows_user => None,
            _ => self
                .attempt(|front| front.listed(to, items.to_vec(), front.at()))
                .map(|_| Rank {
                    tier: Tier::User,
                    detail: Some(0),
                }),
        }
    }

    pub(super) fn listed(
        &mut self,
        ty: Type,
        mut items: Vec<Expression>,
        at: Position,
    ) -> Result<Expression> {
        self.steps += items.len() as u64;
        if let Some(element) = self.list_element(ty) {
            let (length, array) = (
                items.len() as u64,
                self.types
                    .array_of(element, Length::Fixed(items.len() as u64)),
            );
            let elements = self.listed(array, items, at)?;
            let parts = vec![
                (0, self.rvalue(elements)?),
                (8, Expression::constant(length, Type::SIZE, at)),
            ];
            return Ok(Expression::value(
                Form::Aggregate {
                    is_zeroed: false,
                    parts,
                },
                ty,
                at,
            ));
        }
        let is_own_kind = |only: &Expression| self.types.distance_to_base(only.ty, ty).is_some();
        match (&items[..], self.types.kind(ty)) {
            ([], Kind::Reference(_) | Kind::Moving(_)) => self.convert(
                Expression::value(Form::Braces(items), Type::UNRESOLVED, at),
                ty,
            ),
            ([], _) => self.default_value(ty, true, at),
            ([only], Kind::Class(_)) if is_own_kind(only) => self.construct(ty, items, true, at),
            ([only], Kind::Array(element, _))
                if matches!(only.form, Form::Text(_)) && self.types.bytes(element) == Some(1) =>
            {
                self.array_from_text(ty, items.remove(0))
            }
            _ if self.is_aggregate(ty) => {
                let mut items = items.into();
                let value = self.aggregate(ty, &mut items, at)?;
                match items.front() {
                    Some(extra) => fail(
                        extra.at,
                        format!("There are too many values here for `{}`.", self.show(ty)),
                    ),
                    None => Ok(value),
                }
            }
            (_, Kind::Class(class)) => {
                let mut value = match self.list_constructor(class, &items, at) {
                    Some((id, list)) => self.call_constructor(ty, id, vec![list], at)?,
                    None => self.construct(ty, items, true, at)?,
                };
                if let Form::Call(call) = &mut value.form {
                    call.is_in_order = true;
                }
                Ok(value)
            }
            ([_], _) => self.initialise(ty, Initialiser::Direct(items), at),
            _ => fail(at, format!("A `{}` takes one value.", self.show(ty))),
        }
    }

    /// Takes as many items as the aggregate has room for.
    fn aggregate(
        &mut self,
        ty: Type,
        items: &mut VecDeque<Expression>,
        at: Position,
    ) -> Result<Expression> {
        let (mut parts, mut is_zeroed) = (Vec::new(), false);
        if let Kind::Array(element, Length::Fixed(length)) = self.types.kind(ty) {
            let bytes = self.size_of(element, at)?;
            while (parts.len() as u64) < length && !items.is_empty() {
                parts.push((
                    parts.len() as u64 * bytes,
                    self.next_part(element, items, at)?,
                ));
            }
            let given = parts.len() as u64;
            if given < length {
                let rest = self.types.array_of(element, Length::Fixed(length - given));
                parts.push((
                    given * bytes,
                    self.default_value(rest.unqualified(), true, at)?,
                ));
            }
        } else if let Some(class) = self.types.class(ty) {
            is_zeroed = self.types.classes[class].is_union;
            for field in self.types.classes[class].fields.clone() {
                let named = items.front().and_then(|it| {
                    if let Form::Designated(name, _) = it.form {
                        Some(name)
                    } else {
                        None
                    }
                });
                let is_given = !items.is_empty() && named.is_none_or(|name| name == field.name);
                if is_zeroed && (!is_given || !parts.is_empty()) {
                    continue;
                }
                let value = match self.default_member_of_aggregate(class, field, is_given)? {
                    Some(initialiser) => self.initialise(field.ty, initialiser, at)?,
                    None => self.next_part(field.ty, items, at)?,
                };
                parts.push((field.offset, self.stored_form(field.ty, value)));
            }
        }
        Ok(Expression::value(
            Form::Aggregate { is_zeroed, parts },
            ty,
            at,
        ))
    }

    fn default_member_of_aggregate(
        &mut self,
        class: ClassId,
        field: crate::types::Field,
        is_given: bool,
    ) -> Result<Option<Initialiser>> {
        match field.default {
            _ if is_given => Ok(None),
            Some(_) => self.default_member(class, field).map(Some),
            None => Ok(Some(Initialiser::Direct(Vec::new()))),
        }
    }

    /// An inner aggregate may leave out its braces, and then takes several items.
    fn next_part(
        &mut self,
        ty: Type,
        items: &mut VecDeque<Expression>,
        at: Position,
    ) -> Result<Expression> {
        self.size_of(ty, at)?;
        let item = match items.pop_front() {
            Some(Expression {
                form: Form::Designated(name, value),
                ..
            }) if name != Symbol::NONE => *value,
            Some(item) => item,
            None => return self.default_value(ty, true, at),
        };
        let is_whole = match self.types.kind(ty) {
            _ if matches!(item.form, Form::Braces(_)) || !self.is_aggregate(ty) => true,
            Kind::Array(element, _) => {
                matches!(item.form, Form::Text(_)) && self.types.bytes(element) == Some(1)
            }
            _ => self.rank(&item, ty, true).is_some(),
        };
        if is_whole {
            return self.nested(|front| front.initialise(ty, Initialiser::Copy(item), at));
        }
        items.push_front(item);
        let left = items.len();
        let value = self.nested(|front| front.aggregate(ty.unqualified(), items, at))?;
        if items.len() == left {
            return unsupported(at, "a value for a member that has no size");
        }
        Ok(value)
    }
}
