//! Makes an expression fit the place where it is used: as a value, a test or a whole number.

use super::Front;
use crate::error::{Result, fail};
use crate::tree::{Expression, Form, FunctionId};
use crate::types::{Kind, Number, Type};

impl Front {
    /// An overloaded name must by now mean one function.
    pub(super) fn resolved(&mut self, value: Expression) -> Result<Expression> {
        match &value.form {
            Form::Overloads(set) => match self.pick_function(set, None) {
                Some(id) => self.function_value(id, value.at),
                None if set.object.is_some() => fail(
                    value.at,
                    format!(
                        "`{}` is a method. Call it with `()`.",
                        self.spelling(set.name)
                    ),
                ),
                None => fail(
                    value.at,
                    format!(
                        "There are several functions named `{}`, and it is not clear which is meant.",
                        self.spelling(set.name)
                    ),
                ),
            },
            form if form.is_unresolved() => fail(value.at, "A list in braces can't stand here."),
            _ => Ok(value),
        }
    }

    pub(super) fn function_value(
        &mut self,
        id: FunctionId,
        at: crate::token::Position,
    ) -> Result<Expression> {
        self.result_of(id, at)?;
        Ok(Expression::place(
            Form::Function(id),
            self.function_type(id),
            at,
        ))
    }

    /// What a place holds. An array or a function becomes a pointer, and a class stays as it is.
    pub(super) fn rvalue(&mut self, value: Expression) -> Result<Expression> {
        let value = self.resolved(value)?;
        let (at, ty) = (value.at, self.types.decayed(value.ty));
        let known = match value.form {
            Form::Local(id) => self.body.locals[id].constant,
            Form::Global(id) => self.globals[id].constant,
            Form::Member(..) | Form::Dereference(_)
                if value.ty.is_const && !self.constant_objects.is_empty() =>
            {
                self.evaluate(&value)
            }
            _ => None,
        };
        Ok(match (self.types.kind(value.ty), known) {
            (Kind::Array(..) | Kind::Function(_), _) => Expression {
                ty,
                ..self.address_of(value.materialised())
            },
            (Kind::Class(_) | Kind::Void, _) => value,
            (_, Some(bits)) => Expression::constant(bits, ty, at),
            _ if value.is_place() => Expression::value(Form::Load(Box::new(value)), ty, at),
            _ => value,
        })
    }

    pub(super) fn address_of(&mut self, place: Expression) -> Expression {
        let (at, ty) = (place.at, self.types.pointer_to(place.ty));
        match place.form {
            Form::Function(id) => Expression::value(Form::Function(id), ty, at),
            Form::Dereference(pointer) => pointer.retyped(ty),
            _ => Expression::value(Form::AddressOf(Box::new(place)), ty, at),
        }
    }

    /// For `if`, `while`, `!`, `&&` and the like.
    pub(super) fn condition(&mut self, value: Expression) -> Result<Expression> {
        let at = value.at;
        let value = match self.conversion_function(&value, Type::BOOL, true) {
            Some((id, _)) => self.call_function(id, Some(value), Vec::new(), at)?,
            None => value,
        };
        self.convert(value, Type::BOOL)
    }

    /// An integer of at least `int`'s rank, or an enumeration's number.
    pub(super) fn integer(&mut self, value: Expression) -> Result<Expression> {
        let value = self.scalar_operand(value, None)?;
        if self
            .types
            .number(value.ty)
            .is_none_or(|number| number >= Number::Float)
        {
            return fail(
                value.at,
                format!(
                    "This has the type `{}`, and a whole number is needed here.",
                    self.show(value.ty)
                ),
            );
        }
        let ty = self.promoted(value.ty);
        Ok(self.convert_scalar(value, ty))
    }

    /// For a built-in operator. An object goes through its conversion, to `like` if it has one for that.
    pub(super) fn scalar_operand(
        &mut self,
        value: Expression,
        like: Option<Type>,
    ) -> Result<Expression> {
        let (at, conversions) = (value.at, self.conversions_of(&value, false));
        let result = |id: &FunctionId| self.types.referent(self.functions[*id].result);
        let mut to_scalars = conversions
            .iter()
            .filter(|id| self.types.scalar(result(id)).is_some());
        let chosen = to_scalars
            .clone()
            .find(|id| like.is_some_and(|like| result(id).is(like)))
            .or(to_scalars.next())
            .copied();
        let value = match chosen {
            Some(id) => self.call_function(id, Some(value), Vec::new(), at)?,
            None => value,
        };
        self.rvalue(value)
    }
}
