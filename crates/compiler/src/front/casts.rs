//! Conversions that the program asks for.

use super::Front;
use super::initialisers::Initialiser;
use crate::error::{Result, fail};
use crate::token::{Position, Token};
use crate::tree::{Category, Expression, Form};
use crate::types::{Kind, Number, Type};

impl Front {
    /// `(T) value`.
    pub(super) fn cast(&mut self, value: Expression, to: Type, at: Position) -> Result<Expression> {
        if self.is_static_cast(&value, to) {
            self.static_cast(value, to, at)
        } else {
            self.reinterpret(value, to, at)
        }
    }

    pub(super) fn named_cast(
        &mut self,
        keyword: Token,
        value: Expression,
        to: Type,
    ) -> Result<Expression> {
        match keyword.fixed() {
            "static_cast" if self.is_static_cast(&value, to) => {
                self.static_cast(value, to, keyword.at)
            }
            "static_cast" => {
                let (from, to) = (self.show_value(&value), self.show(to));
                fail(
                    keyword.at,
                    format!(
                        "`static_cast` can't turn `{from}` into `{to}`. Between unrelated pointers, use `reinterpret_cast`."
                    ),
                )
            }
            _ => self.reinterpret(value, to, keyword.at),
        }
    }

    fn is_static_cast(&mut self, value: &Expression, to: Type) -> bool {
        let (from, referent) = (self.types.decayed(value.ty), self.types.referent(to));
        let are_related = |front: &Self, a: Type, b: Type| {
            a.is(b)
                || front
                    .types
                    .distance_to_base(a, b)
                    .or(front.types.distance_to_base(b, a))
                    .is_some()
        };
        match (self.types.kind(from), self.types.kind(to)) {
            (_, Kind::Void | Kind::Class(_))
            | (Kind::Number(_) | Kind::Enum(_), Kind::Number(_) | Kind::Enum(_)) => true,
            (Kind::Pointer(source), Kind::Pointer(target))
                if source.is(Type::VOID) || are_related(self, source, target) =>
            {
                true
            }
            (_, Kind::Reference(_) | Kind::Moving(_)) if are_related(self, value.ty, referent) => {
                true
            }
            _ => {
                self.rank(value, to, true).is_some()
                    || self.conversion_function(value, to, true).is_some()
            }
        }
    }

    fn static_cast(&mut self, value: Expression, to: Type, at: Position) -> Result<Expression> {
        let referent = self.types.referent(to);
        match self.types.kind(to) {
            Kind::Void => {
                let value = self.resolved(value)?;
                Ok(Expression::value(
                    Form::Comma(Box::new(value), Box::new(Expression::nothing(at))),
                    Type::VOID,
                    at,
                ))
            }
            Kind::Class(_) => self.initialise(to, Initialiser::Direct(vec![value]), at),
            Kind::Reference(_) | Kind::Moving(_) => {
                let is_related = value.ty.is(referent)
                    || self.types.distance_to_base(referent, value.ty).is_some()
                    || self.types.distance_to_base(value.ty, referent).is_some();
                let place = if is_related {
                    value.materialised()
                } else {
                    self.convert(value, to)?
                };
                self.reinterpret(place, to, at)
            }
            _ if value.form.is_unresolved() => self.convert(value, to),
            _ => {
                let value = match self.conversion_function(&value, to, true) {
                    Some((id, _)) => self.call_function(id, Some(value), Vec::new(), at)?,
                    None => value,
                };
                let value = self.rvalue(value)?;
                Ok(self.convert_scalar(value, to))
            }
        }
    }

    fn reinterpret(&mut self, value: Expression, to: Type, at: Position) -> Result<Expression> {
        let value = self.resolved(value)?;
        if self.types.is_reference(to) && value.is_place() {
            let (ty, is_moving) = (
                self.types.referent(to),
                matches!(self.types.kind(to), Kind::Moving(_)),
            );
            // A node of its own keeps a variable's constant value from being read as another type.
            return Ok(Expression::new(
                Form::Retyped(Box::new(value)),
                ty,
                if is_moving {
                    Category::Expiring
                } else {
                    Category::Place
                },
                at,
            ));
        }
        let (shown, value) = (value.ty, self.scalar_operand(value, None)?);
        let is_address = |ty: Type| {
            matches!(self.types.kind(ty), Kind::Pointer(_) | Kind::Null)
                || self.types.number(ty).is_some_and(|it| it < Number::Float)
        };
        if !is_address(value.ty) || !is_address(to) {
            return fail(
                at,
                format!(
                    "A `{}` can't be cast to `{}`.",
                    self.show(shown),
                    self.show(to)
                ),
            );
        }
        Ok(self.convert_scalar(value, to))
    }
}
