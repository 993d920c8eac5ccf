//! A lambda is a class whose fields are what it captures, and whose `operator()` is its body.

use std::rc::Rc;

use super::Front;
use super::cursor::BRACKETS;
use super::declarators::FunctionParts;
use super::functions::Source;
use super::initialisers::Initialiser;
use super::names::Qualifier;
use super::scopes::Entity;
use super::templates::{TemplateParameter, Text};
use crate::error::{Result, fail};
use crate::token::{Symbol, Token};
use crate::tree::{
    Body, Call, Callee, Expression, Form, Function, FunctionId, Local, Marks, Overload, Statement,
};
use crate::types::{ClassId, Kind, Type};

pub(super) const CAPTURED_THIS: &str = "captured this";

struct Capture {
    name: Token,
    is_reference: bool,
    value: Expression,
}

impl Front {
    pub(super) fn lambda(&mut self) -> Result<Expression> {
        let (open, mut default) = (self.peek(), None);
        let written = self.bracketed(BRACKETS, |front| {
            front.list("]", |front| front.capture(&mut default))
        })?;
        let mut captures: Vec<Capture> = written.into_iter().flatten().collect();
        let name = self
            .sources
            .symbol(&format!("lambda at {}:{}", open.at.line, open.at.column));
        let class = self.new_class(name, self.here.scope);
        (
            self.members[class].is_closure,
            self.members[class].is_being_defined,
        ) = (true, true);
        let (start, scope) = (self.here.index, self.members[class].scope);
        let call = Token {
            symbol: self.sources.symbol("operator()"),
            ..open
        };
        let (function, body) = self.lambda_head(class, call)?;
        self.skip()?;
        if let Some(is_reference) = default {
            self.capture_what_is_named(body, is_reference, &mut captures)?;
        }
        let value = self.closure_object(class, captures, open)?;

        // Each `auto` parameter makes the body a template.
        let mut pattern = function.clone();
        let open_parameters = pattern
            .parameters
            .iter_mut()
            .filter(|it| self.has_auto(it.ty))
            .collect::<Vec<_>>();
        let count = open_parameters.len();
        for (index, parameter) in open_parameters.into_iter().enumerate() {
            let placeholder = self.types.of(Kind::Parameter(index));
            parameter.ty = self.replace_auto(parameter.ty, placeholder);
        }
        if count > 0 {
            let each = (0..count).map(|index| TemplateParameter {
                name: self.auto_name(index),
                value_type: None,
                is_pack: false,
                default: None,
            });
            let text = Text {
                parameters: each.collect(),
                start,
                scope,
            };
            self.add_function_template(pattern, text, true, scope);
        } else {
            let id = self.elsewhere(body, scope, |front| {
                Ok(front.add_function(function, Source::Tokens(body), None))
            })?;
            self.add_overload(scope, call.symbol, Overload::Function(id));
            self.body_of(id)?;
            if self.types.classes[class].fields.is_empty() {
                self.add_pointer_conversion(class, id, call);
            }
        }
        Ok(value)
    }

    fn auto_name(&mut self, index: usize) -> Symbol {
        self.sources.symbol(&format!("auto {index}"))
    }

    /// Gives the `operator()`, and stops at the body.
    fn lambda_head(&mut self, class: ClassId, name: Token) -> Result<(Function, usize)> {
        let mut marks = Marks::default();
        while self.mark(&mut marks)? {}
        let mut parts = self.function_parts(Type::AUTO)?;
        while self.mark(&mut marks)? || self.eat("noexcept") {}
        self.trailing_result(&mut parts)?;
        if !self.sees("{") {
            return self.unexpected("the lambda's body");
        }
        parts.is_const = !marks.is_mutable;
        Ok((
            self.function_of(name, &parts, marks, Some(class)),
            self.here.index,
        ))
    }

    pub(super) fn generic_lambda_instance(
        &mut self,
        class: ClassId,
        pattern: &Function,
    ) -> Result<(Function, Source, Option<Symbol>)> {
        let (mut function, body) = self.lambda_head(
            class,
            Token {
                symbol: pattern.name,
                at: pattern.at,
                ..self.peek()
            },
        )?;
        let open = function
            .parameters
            .iter_mut()
            .filter(|it| self.has_auto(it.ty))
            .collect::<Vec<_>>();
        for (index, parameter) in open.into_iter().enumerate() {
            let name = self.auto_name(index);
            if let Some(Entity::Type(ty)) = self.look_up_in(self.here.scope, name) {
                parameter.ty = self.replace_auto(parameter.ty, ty);
            }
        }
        Ok((function, Source::Tokens(body), None))
    }

    fn capture(&mut self, default: &mut Option<bool>) -> Result<Option<Capture>> {
        if (self.sees("=") || self.sees("&")) && matches!(self.ahead(1).fixed(), "," | "]") {
            *default = Some(self.advance().is("&"));
            return Ok(None);
        }
        if self.sees("this") || self.sees("*") {
            let is_reference = !self.eat("*");
            let keyword = self.advance();
            return self.captured_this(keyword, is_reference).map(Some);
        }
        let (is_reference, name) = (self.eat("&"), self.expect_name()?);
        let value = match self.look_up(name) {
            _ if self.eat("=") => self.assignment()?,
            Some(entity) => self.entity_value(entity, name, Qualifier::None)?,
            None => return self.undeclared(name),
        };
        Ok(Some(Capture {
            name,
            is_reference: is_reference && value.is_place(),
            value,
        }))
    }

    fn captured_this(&mut self, near: Token, is_reference: bool) -> Result<Capture> {
        let name = Token {
            symbol: self.sources.symbol(CAPTURED_THIS),
            ..near
        };
        Ok(Capture {
            name,
            is_reference,
            value: self.this_object(None, near.at)?,
        })
    }

    /// The body is not read yet, so any variable whose name it holds is captured.
    fn capture_what_is_named(
        &mut self,
        body: usize,
        is_reference: bool,
        captures: &mut Vec<Capture>,
    ) -> Result<()> {
        for index in body..self.here.index {
            let name = self.tokens[index];
            let is_free = (name.is_name() || name.is("this"))
                && !matches!(self.tokens[index - 1].fixed(), "." | "->" | "::");
            let entity = self.look_up(name).filter(|_| is_free);
            let needs_this = match &entity {
                Some(Entity::Field { class, .. }) => !self.members[*class].is_closure,
                Some(Entity::Functions(overloads)) => {
                    self.declaration_of(overloads[0]).object.is_some()
                }
                _ => name.is("this"),
            };
            let capture = match entity {
                _ if needs_this => self.attempt(|front| front.captured_this(name, true)),
                Some(Entity::Local {
                    local:
                        Local {
                            constant: Some(_), ..
                        },
                    ..
                }) => None,
                Some(entity @ (Entity::Local { .. } | Entity::Field { .. })) => self
                    .attempt(|front| front.entity_value(entity, name, Qualifier::None))
                    .map(|value| Capture {
                        name,
                        is_reference,
                        value,
                    }),
                Some(Entity::Pack(elements))
                    if matches!(elements.first(), Some(Entity::Local { .. })) =>
                {
                    return crate::error::unsupported(name.at, "a lambda that captures a pack");
                }
                _ => None,
            };
            captures.extend(capture.filter(|new| {
                captures
                    .iter()
                    .all(|old| old.name.symbol != new.name.symbol)
            }));
        }
        Ok(())
    }

    fn closure_object(
        &mut self,
        class: ClassId,
        captures: Vec<Capture>,
        open: Token,
    ) -> Result<Expression> {
        let mut parts = Vec::new();
        for Capture {
            name,
            is_reference,
            value,
        } in captures
        {
            if matches!(self.types.kind(value.ty), Kind::Array(row, _) if self.has_variable_length(row))
            {
                return fail(
                    name.at,
                    "A lambda can't capture an array whose rows have a variable size.",
                );
            }
            let value = self.resolved(value)?;
            let ty = if is_reference {
                self.types.reference_to(value.ty)
            } else {
                value.ty.unqualified()
            };
            let offset = self.add_field(class, name, ty, 1)?;
            self.bind(
                self.members[class].scope,
                name.symbol,
                Entity::Field {
                    class,
                    ty,
                    offset,
                    is_mutable: false,
                },
            );
            let value = self.initialise(ty, Initialiser::Direct(vec![value]), name.at)?;
            parts.push((offset, self.stored_form(ty, value)));
        }
        self.complete_class(class, open);
        Ok(Expression::value(
            Form::Aggregate {
                is_zeroed: false,
                parts,
            },
            self.class_type(class),
            open.at,
        ))
    }

    /// A lambda that captures nothing converts to a pointer to a function that calls it.
    fn add_pointer_conversion(&mut self, class: ClassId, call: FunctionId, near: Token) {
        let (at, method) = (near.at, self.functions[call].clone());
        let object = Expression::value(Form::Unset, self.class_type(class), at).materialised();
        let locals: Vec<Local> = method
            .parameters
            .iter()
            .map(|it| Local {
                name: it.name,
                ty: it.ty,
                at,
                constant: None,
            })
            .collect();
        let passed = locals.iter().enumerate().map(|(id, local)| {
            let place = Expression::place(Form::Local(id), self.types.referent(local.ty), at);
            let is_value =
                !self.types.is_reference(local.ty) && self.types.class(local.ty).is_none();
            if is_value {
                Expression::value(Form::Load(Box::new(place)), local.ty, at)
            } else {
                place
            }
        });
        let arguments = [object].into_iter().chain(passed).collect();
        let result = self.result_expression(
            Form::Call(Box::new(Call {
                callee: Callee::Function(call),
                arguments,
                is_in_order: true,
            })),
            method.result,
            at,
        );
        let returning = |locals, value| {
            Some(Rc::new(Body {
                locals,
                statements: vec![Statement::Return(Some(value), at)],
                ..Body::default()
            }))
        };
        let plain = self.add_function(
            Function {
                object: None,
                body: returning(locals, result),
                ..method
            },
            Source::Missing,
            None,
        );

        let ty = self.function_type(plain);
        let pointer = Expression::value(Form::Function(plain), self.types.pointer_to(ty), at);
        let parts = FunctionParts {
            result: pointer.ty,
            parameters: Vec::new(),
            is_variadic: false,
            is_const: true,
            empty_pack: None,
        };
        let name = Token {
            symbol: self.sources.symbol(super::names::CONVERSION),
            ..near
        };
        let conversion = self.function_of(name, &parts, Marks::default(), Some(class));
        let this = Local {
            name: Symbol::NONE,
            ty: conversion
                .object
                .map_or(Type::VOID, |it| self.types.reference_to(it)),
            at,
            constant: None,
        };
        let id = self.add_function(
            Function {
                body: returning(vec![this], pointer),
                ..conversion
            },
            Source::Missing,
            None,
        );
        self.add_overload(
            self.members[class].scope,
            name.symbol,
            Overload::Function(id),
        );
    }
}
