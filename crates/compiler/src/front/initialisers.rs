//! Gives objects their first value, from `=`, `( )` or `{ }`.

use super::Front;
use super::names::CONSTRUCTOR;
use crate::error::{Result, fail};
use crate::token::Position;
use crate::tree::{Callee, Category, Expression, Form, Overload};
use crate::types::{Kind, Length, Type};

pub(super) enum Initialiser {
    None,
    /// `= value`, or a list in braces with or without the `=`.
    Copy(Expression),
    /// `(arguments)`. With none, the object is zeroed.
    Direct(Vec<Expression>),
}

impl Initialiser {
    pub fn arguments(&self) -> &[Expression] {
        match self {
            Self::None => &[],
            Self::Copy(Expression {
                form: Form::Braces(items),
                ..
            })
            | Self::Direct(items) => items,
            Self::Copy(value) => std::slice::from_ref(value),
        }
    }
}

impl Front {
    pub(super) fn initialiser(&mut self) -> Result<Initialiser> {
        Ok(match self.peek().fixed() {
            "(" => Initialiser::Direct(self.arguments()?),
            "{" => Initialiser::Copy(self.braces()?),
            _ if self.eat("=") => Initialiser::Copy(self.assignment()?),
            _ => Initialiser::None,
        })
    }

    /// A value of the type, or for a reference the place that it is bound to.
    pub(super) fn initialise(
        &mut self,
        ty: Type,
        initialiser: Initialiser,
        at: Position,
    ) -> Result<Expression> {
        let plain = if self.types.is_reference(ty) {
            ty
        } else {
            ty.unqualified()
        };
        self.size_of(plain, at)?;
        match (self.types.kind(plain), initialiser) {
            (Kind::Reference(_) | Kind::Moving(_), Initialiser::None) => {
                fail(at, "A reference must be given something to refer to.")
            }
            (_, Initialiser::None) => self.default_value(plain, false, at),
            (_, Initialiser::Direct(arguments)) if arguments.is_empty() => {
                self.default_value(plain, true, at)
            }
            (
                _,
                Initialiser::Copy(Expression {
                    form: Form::Braces(items),
                    at,
                    ..
                }),
            ) => self.listed(plain, items, at),
            (Kind::Class(_), Initialiser::Direct(arguments)) => {
                self.construct(plain, arguments, true, at)
            }
            (Kind::Array(..), Initialiser::Copy(value)) => self.array_from_text(plain, value),
            (Kind::Array(..), Initialiser::Direct(mut arguments)) if arguments[0].ty.is(plain) => {
                self.array_copy(plain, arguments.swap_remove(0))
            }
            (_, Initialiser::Copy(value)) => self.convert(value, plain),
            (_, Initialiser::Direct(mut arguments)) if arguments.len() == 1 => {
                match self.conversion_function(&arguments[0], plain, true) {
                    Some(_) => self.cast(arguments.remove(0), plain, at),
                    None => self.convert(arguments.remove(0), plain),
                }
            }
            _ => fail(at, format!("A `{}` takes one value.", self.show(ty))),
        }
    }

    /// A reference that lies in memory is a pointer.
    pub(super) fn stored_form(&mut self, ty: Type, value: Expression) -> Expression {
        if self.types.is_reference(ty) {
            self.address_of(value)
        } else {
            value
        }
    }

    pub(super) fn build_at(
        pointer: Expression,
        count: Option<Expression>,
        value: Expression,
    ) -> Expression {
        let (ty, at) = (pointer.ty, value.at);
        Expression::value(
            Form::BuildAt {
                pointer: Box::new(pointer),
                count: count.map(Box::new),
                value: Box::new(value),
            },
            ty,
            at,
        )
    }

    pub(super) fn default_value(
        &mut self,
        ty: Type,
        is_zeroed: bool,
        at: Position,
    ) -> Result<Expression> {
        let runs_code = self
            .types
            .class(self.types.element(ty))
            .is_some_and(|class| self.members[class].needs_construction);
        let form = match self.types.kind(ty) {
            Kind::Class(class) if runs_code => {
                let mut value = self.construct(ty, Vec::new(), true, at)?;
                if let Form::Call(call) = &mut value.form
                    && let Callee::Constructor(_, zeroes) = &mut call.callee
                {
                    *zeroes = is_zeroed && self.members[class].is_aggregate;
                }
                return Ok(value);
            }
            Kind::Array(element, _) if runs_code => {
                Form::Repeat(Box::new(self.default_value(element, is_zeroed, at)?))
            }
            _ if !is_zeroed => Form::Unset,
            Kind::Class(_) | Kind::Array(..) => Form::Aggregate {
                is_zeroed,
                parts: Vec::new(),
            },
            _ => Form::Constant(0),
        };
        Ok(Expression::value(form, ty, at))
    }

    pub(super) fn construct(
        &mut self,
        ty: Type,
        mut arguments: Vec<Expression>,
        allows_explicit: bool,
        at: Position,
    ) -> Result<Expression> {
        let (ty, class) = (ty.unqualified(), self.types.class(ty).unwrap_or_default());
        if let [only] = &arguments[..]
            && self.types.distance_to_base(only.ty, ty).is_some()
        {
            if only.category == Category::Value && only.ty.is(ty) {
                return Ok(arguments.remove(0));
            }
            if !self.members[class].has_copy_constructor {
                let source = arguments.remove(0).materialised();
                let source_ty = ty.qualified_like(source.ty);
                return Ok(Expression::value(
                    Form::Load(Box::new(source.retyped(source_ty))),
                    ty,
                    at,
                ));
            }
        }
        let miss = match self.constructor_for(class, &arguments, allows_explicit, true) {
            Ok(id) => return self.call_constructor(ty, id, arguments, at),
            Err(miss) => miss,
        };
        if let [only] = &arguments[..]
            && let Some((id, _)) = self.conversion_function(only, ty, true)
        {
            let value = self.call_function(id, arguments.pop(), Vec::new(), at)?;
            return self.convert(value, ty);
        }
        if let [
            Expression {
                form: Form::Braces(items),
                ..
            },
        ] = &mut arguments[..]
        {
            return self.listed(ty, std::mem::take(items), at);
        }
        let candidates = self.special(class, CONSTRUCTOR);
        if let [Overload::Function(_)] = candidates[..] {
            return self.explain_miss(
                miss,
                self.types.classes[class].name,
                &candidates,
                &arguments,
                at,
            );
        }
        let given: Vec<String> = arguments.iter().map(|it| self.show_value(it)).collect();
        fail(
            at,
            format!(
                "No one constructor of `{}` takes these arguments: ({}).",
                self.show(ty),
                given.join(", ")
            ),
        )
    }

    pub(super) fn array_from_text(&mut self, ty: Type, value: Expression) -> Result<Expression> {
        match (&value.form, self.types.kind(ty)) {
            (Form::Text(bytes), Kind::Array(element, Length::Fixed(length)))
                if self.types.bytes(element) == Some(1) =>
            {
                if bytes.len() as u64 > length {
                    return fail(
                        value.at,
                        format!(
                            "The text needs {} characters with its closing 0, and the array has {length}.",
                            bytes.len()
                        ),
                    );
                }
                let (at, text_ty) = (value.at, value.ty);
                let parts = vec![(
                    0,
                    Expression::value(Form::Load(Box::new(value)), text_ty, at),
                )];
                Ok(Expression::value(
                    Form::Aggregate {
                        is_zeroed: true,
                        parts,
                    },
                    ty,
                    at,
                ))
            }
            _ => fail(
                value.at,
                "An array takes its values from a list in braces, such as `{1, 2, 3}`.",
            ),
        }
    }

    fn array_copy(&mut self, ty: Type, source: Expression) -> Result<Expression> {
        let (at, runs_code) = (
            source.at,
            self.types
                .class(self.types.element(ty))
                .is_some_and(|it| self.members[it].has_copy_constructor),
        );
        let (Kind::Array(element, Length::Fixed(length)), true) = (self.types.kind(ty), runs_code)
        else {
            return Ok(Expression::value(Form::Load(Box::new(source)), ty, at));
        };
        let bytes = self.size_of(element, at)?;
        let parts = (0..length).map(|index| {
            let from = source
                .clone()
                .member(index * bytes, element.qualified_like(source.ty));
            self.steps += 100;
            Ok((
                index * bytes,
                self.nested(|front| {
                    front.initialise(element, Initialiser::Direct(vec![from]), at)
                })?,
            ))
        });
        Ok(Expression::value(
            Form::Aggregate {
                is_zeroed: false,
                parts: parts.collect::<Result<_>>()?,
            },
            ty,
            at,
        ))
    }
}
