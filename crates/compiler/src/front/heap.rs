//! `new` and `delete`.

use super::Front;
use super::cursor::{BRACKETS, PARENTHESES};
use super::initialisers::Initialiser;
use super::names::ALLOCATOR;
use crate::error::{Result, fail, unsupported};
use crate::tree::{Expression, Form, FunctionId, Overload};
use crate::types::{Length, Type};

impl Front {
    pub(super) fn new_expression(&mut self) -> Result<Expression> {
        let at = self.advance().at;
        let has_place = self.sees("(")
            && self.look_ahead(|front| Ok(front.eat("(") && front.starts_declaration()))
                != Some(true);
        // `std::nothrow` stands where a place would.
        let place = if has_place {
            self.arguments()?
                .pop()
                .filter(|it| self.types.class(it.ty).is_none())
        } else {
            None
        };
        let mut ty = match self.sees("(") {
            true => self.bracketed(PARENTHESES, Self::type_name)?,
            false => self
                .type_specifiers()
                .and_then(|base| self.pointers(base))?,
        };
        let mut count = self
            .sees("[")
            .then(|| self.bracketed(BRACKETS, Self::expression))
            .transpose()?;
        let mut inner = Vec::new();
        while self.sees("[") {
            inner.push(self.bracketed(BRACKETS, Self::constant_integer)?);
        }
        for length in inner.into_iter().rev() {
            ty = self.types.array_of(ty, Length::Fixed(length));
        }
        let (initialiser, pointer_ty) = (
            if self.sees("=") {
                Initialiser::None
            } else {
                self.initialiser()?
            },
            self.types.pointer_to(ty),
        );
        count = count
            .map(|count| {
                self.integer(count)
                    .map(|count| self.convert_scalar(count, Type::SIZE))
            })
            .transpose()?;
        let is_zero = |it: &Expression| it.as_constant() == Some(0);
        let initialiser = match (&count, initialiser) {
            (Some(_), list @ Initialiser::Copy(_)) if list.arguments().iter().all(is_zero) => {
                Initialiser::Direct(Vec::new())
            }
            (Some(length), list @ Initialiser::Copy(_)) => {
                let Some(length) = self.evaluate(length) else {
                    return unsupported(
                        at,
                        "values in braces for an array whose size is a variable",
                    );
                };
                (ty, count) = (self.types.array_of(ty, Length::Fixed(length)), None);
                list
            }
            (_, initialiser) => initialiser,
        };
        let (bytes, value) = (self.size_of(ty, at)?, self.initialise(ty, initialiser, at)?);
        let pointer = match place {
            Some(place) => self.rvalue(place)?.retyped(pointer_ty),
            None => match self.own_operator(ty, "new", count.is_some())? {
                // The count is worked out twice here.
                Some(_)
                    if count.as_ref().is_some_and(|it| {
                        !matches!(
                            it.form,
                            Form::Constant(_) | Form::Load(_) | Form::Retyped(_)
                        )
                    }) =>
                {
                    return unsupported(
                        at,
                        "a class's own `operator new[]` with a length that is not a plain variable",
                    );
                }
                Some(id) => {
                    let one = Expression::constant(1, Type::SIZE, at);
                    let total = self.arithmetic(
                        "*",
                        count.clone().unwrap_or(one),
                        Expression::constant(bytes, Type::SIZE, at),
                        at,
                    )?;
                    self.call_function(id, None, vec![total], at)?
                        .retyped(pointer_ty)
                }
                None => Expression::value(Form::Allocate(bytes), pointer_ty, at),
            },
        };
        Ok(Expression {
            at,
            ..Self::build_at(pointer, count, value)
        })
    }

    pub(super) fn delete_expression(&mut self) -> Result<Expression> {
        let at = self.advance().at;
        let is_array = self.eat("[");
        if is_array {
            self.expect("]")?;
        }
        let operand = self.unary()?;
        let pointer = self.scalar_operand(operand, None)?;
        let Some(pointee) = self.types.pointee(pointer.ty) else {
            return fail(
                at,
                format!(
                    "`delete` needs a pointer, and this has the type `{}`.",
                    self.show(pointer.ty)
                ),
            );
        };
        let release = self.own_operator(pointee, "delete", is_array)?;
        Ok(Expression::value(
            Form::Delete {
                pointer: Box::new(pointer),
                is_array,
                release,
            },
            Type::VOID,
            at,
        ))
    }

    /// A class may allocate its objects itself, as in managed memory.
    fn own_operator(&mut self, ty: Type, word: &str, is_array: bool) -> Result<Option<FunctionId>> {
        let name = self.sources.symbol(&format!(
            "{ALLOCATOR}{word}{}",
            if is_array { "[]" } else { "" }
        ));
        Ok(self
            .methods(ty, name)?
            .into_iter()
            .find_map(|overload| match overload {
                Overload::Function(id) if self.functions[id].parameters.len() == 1 => Some(id),
                _ => None,
            }))
    }
}
