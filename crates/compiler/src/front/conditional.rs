//! The operator `?:`.

use super::Front;
use crate::error::{Result, fail};
use crate::token::Position;
use crate::tree::{Category, Expression, Form};
use crate::types::Type;

impl Front {
    /// `test ? then : otherwise`.
    pub(super) fn choice(
        &mut self,
        test: Expression,
        then: Expression,
        otherwise: Expression,
        at: Position,
    ) -> Result<Expression> {
        let (test, then, otherwise) = (
            self.condition(test)?,
            self.resolved(then)?,
            self.resolved(otherwise)?,
        );
        let is_function = self.types.signature(then.ty).is_some();
        let are_places = then.is_place()
            && then.category == otherwise.category
            && then.ty.is(otherwise.ty)
            && !is_function;
        let (ty, category, then, otherwise) = if are_places {
            (
                then.ty.qualified_like(otherwise.ty),
                then.category,
                then,
                otherwise,
            )
        } else if then.ty.is(Type::VOID) || otherwise.ty.is(Type::VOID) {
            // One side may be a `throw`.
            let ty = self.types.decayed(if then.ty.is(Type::VOID) {
                otherwise.ty
            } else {
                then.ty
            });
            let mut convert = |it: Expression| {
                if it.ty.is(Type::VOID) {
                    Ok(it)
                } else {
                    self.convert(it, ty)
                }
            };
            (ty, Category::Value, convert(then)?, convert(otherwise)?)
        } else {
            let ty = self.common_type(&then, &otherwise, at)?;
            (
                ty,
                Category::Value,
                self.convert(then, ty)?,
                self.convert(otherwise, ty)?,
            )
        };
        Ok(Expression::new(
            Form::Conditional(Box::new(test), Box::new(then), Box::new(otherwise)),
            ty,
            category,
            at,
        ))
    }

    fn common_type(&mut self, one: &Expression, other: &Expression, at: Position) -> Result<Type> {
        let [first, second] = [one.ty, other.ty].map(|ty| self.types.decayed(ty));
        if let Some(number) = self
            .common_number(first, second)
            .filter(|_| first != second)
        {
            return Ok(number);
        }
        // Where each converts to the other, as `half` and `float` do, the built-in type is taken.
        let mut order = [(first, other), (second, one)];
        order.sort_by_key(|(ty, from)| {
            self.types.class(*ty).is_some() || matches!(from.form, Form::Text(_))
        });
        match order
            .into_iter()
            .find(|(ty, from)| self.rank(from, *ty, true).is_some())
        {
            Some((ty, _)) => Ok(ty),
            None => fail(
                at,
                format!(
                    "The two results of `?:` have the types `{}` and `{}`, which don't go together.",
                    self.show(first),
                    self.show(second)
                ),
            ),
        }
    }
}
