//! Reads the operands: literals, names and brackets.

use super::Front;
use super::cursor::{ANGLES, PARENTHESES};
use super::initialisers::Initialiser;
use super::names::{Name, Qualifier, has_template};
use super::scopes::Entity;
use super::specifiers::is_number_word;
use crate::error::{Result, fail, unsupported};
use crate::literals;
use crate::precedence::precedence;
use crate::token::{Position, Token, TokenKind};
use crate::tree::{Expression, Form, Overload, OverloadSet, Statement};
use crate::types::{Length, Type};

impl Front {
    pub(super) fn primary(&mut self) -> Result<Expression> {
        let (token, at) = (self.peek(), self.at());
        let constant = match (token.kind, token.fixed()) {
            (TokenKind::Number, _) => literals::number(self.spelling(token.symbol), at)
                .map(|it| (it.bits, it.number.ty()))?,
            (TokenKind::Character, _) => (
                literals::character(self.spelling(token.symbol), at)? as u64,
                Type::CHAR,
            ),
            (TokenKind::Text, _) => return self.text().map(|bytes| self.text_literal(bytes, at)),
            (_, "true" | "false") => (token.is("true").into(), Type::BOOL),
            (_, "nullptr") => (0, Type::NULL),
            _ => return self.other_primary(token),
        };
        self.advance();
        Ok(Expression::constant(constant.0, constant.1, at))
    }

    fn other_primary(&mut self, token: Token) -> Result<Expression> {
        match token.fixed() {
            "(" if self.ahead(1).is("{") => self.bracketed(PARENTHESES, |front| {
                front.in_block_scope(Self::statement_expression)
            }),
            "(" => self.bracketed(PARENTHESES, Self::parenthesised),
            "[" => self.nested(Self::lambda),
            "this" => {
                self.advance();
                self.this_object(None, token.at)
                    .map(|object| self.address_of(object))
            }
            "static_cast" | "reinterpret_cast" | "const_cast" => {
                self.advance();
                let ty = self.bracketed(ANGLES, Self::type_name)?;
                let operand = self.bracketed(PARENTHESES, Self::expression)?;
                self.named_cast(token, operand, ty)
            }
            "dynamic_cast" | "typeid" | "noexcept" => {
                unsupported(token.at, &format!("`{}`", token.fixed()))
            }
            word if is_number_word(word) || matches!(word, "typename" | "__typeof__") => {
                let ty = self.simple_type()?;
                self.functional_cast(ty, token.at)
            }
            word if token.is_name() || matches!(word, "::" | "operator" | "decltype") => {
                let name = self.name()?;
                self.named(name)
            }
            _ => self.unexpected("a value"),
        }
    }

    /// Neighbouring strings join.
    pub(super) fn text(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while self.peek().kind == TokenKind::Text {
            let token = self.advance();
            bytes.extend(literals::text(self.spelling(token.symbol), token.at)?);
        }
        Ok(bytes)
    }

    pub(super) fn text_literal(&mut self, mut bytes: Vec<u8>, at: Position) -> Expression {
        bytes.push(0);
        let ty = self
            .types
            .array_of(Type::CHAR.constant(), Length::Fixed(bytes.len() as u64));
        Expression::place(Form::Text(bytes.into()), ty, at)
    }

    fn parenthesised(&mut self) -> Result<Expression> {
        let start = self.here.index;
        let dots = self.has_packs.then(|| {
            self.look_ahead(|front| {
                while !front.sees(")") && !front.sees("...") {
                    front.skip()?;
                }
                Ok(front.here.index)
            })
        });
        let is_operator = |token: Token| precedence(token.fixed()).is_some() || token.is(",");
        match dots.flatten().filter(|&it| self.tokens[it].is("...")) {
            Some(dots) if dots == start || is_operator(self.tokens[dots - 1]) => {
                self.fold(start, dots)
            }
            _ => self.expression(),
        }
    }

    /// `(pack + ...)`, `(... + pack)`, or either with a first value.
    fn fold(&mut self, start: usize, dots: usize) -> Result<Expression> {
        let operator = self.tokens[if dots == start { dots + 1 } else { dots - 1 }];
        self.here.index = dots;
        while !self.sees(")") {
            self.skip()?;
        }
        let (end, mut operands) = (self.here.index, Vec::new());
        let is_from_right = self.pack_length(start..dots).is_some();
        for side in [start..dots - 1, dots + 2..end]
            .into_iter()
            .filter(|side| !side.is_empty())
        {
            self.here.index = side.start;
            match self.pack_length(side) {
                Some(length) => operands.extend(self.expand_pack(length, end, Self::unary)?),
                None => operands.push(self.unary()?),
            }
        }
        self.here.index = end;
        if is_from_right {
            operands.reverse();
        }
        let mut operands = operands.into_iter();
        let Some(first) = operands.next() else {
            return Ok(Expression::constant(
                operator.is("&&").into(),
                Type::BOOL,
                operator.at,
            ));
        };
        operands.try_fold(first, |done, next| {
            let (left, right) = if is_from_right {
                (next, done)
            } else {
                (done, next)
            };
            self.binary(operator.fixed(), left, right, operator.at)
                .and_then(super::expressions::not_too_long)
        })
    }

    fn statement_expression(&mut self) -> Result<Expression> {
        let (at, mut statements) = (self.at(), Vec::new());
        if self.body.function.is_none() {
            return fail(at, "Statements can stand only in a function.");
        }
        self.statements_in_braces(&mut statements)?;
        let value = match statements.pop_if(|last| matches!(last, Statement::Expression(_))) {
            Some(Statement::Expression(last)) if !last.ty.is(Type::VOID) => {
                let ty = self.types.decayed(last.ty);
                self.convert(last, ty)?
            }
            Some(Statement::Expression(last)) => last,
            _ => Expression::nothing(at),
        };
        let ty = value.ty;
        Ok(Expression::value(
            Form::Statements(statements, Box::new(value)),
            ty,
            at,
        ))
    }

    fn functional_cast(&mut self, ty: Type, at: Position) -> Result<Expression> {
        if !self.sees("(") && !self.sees("{") {
            return fail(
                at,
                format!(
                    "`{}` is a type, and a value should stand here.",
                    self.show(ty)
                ),
            );
        }
        match self.initialiser()? {
            Initialiser::Direct(mut arguments) if arguments.len() == 1 => {
                self.cast(arguments.remove(0), ty, at)
            }
            _ if ty.is(Type::VOID) => Ok(Expression::nothing(at)),
            initialiser => self.initialise(ty, initialiser, at),
        }
    }

    fn named(&mut self, name: Name) -> Result<Expression> {
        let (token, at) = (name.token, name.token.at);
        match name.entity {
            Some(Entity::Type(ty)) => self.functional_cast(ty, at),
            Some(Entity::Template(id)) if self.sees("(") || self.sees("{") => {
                let initialiser = self.initialiser()?;
                let ty = self.deduce_class(id, initialiser.arguments(), at)?;
                self.initialise(ty, initialiser, at)
            }
            Some(Entity::Functions(candidates)) => {
                let class = candidates.iter().find_map(|&it| {
                    self.declaration_of(it)
                        .object
                        .and(self.declaration_of(it).class)
                });
                let object = class
                    .and_then(|class| self.attempt(|front| front.this_object(Some(class), at)));
                let looks_at_arguments = name.qualifier == Qualifier::None
                    && self.declaration_of(candidates[0]).class.is_none();
                self.overload_set(token, candidates, object, looks_at_arguments)
            }
            Some(entity) => self.entity_value(entity, token, name.qualifier),
            None => match self.built_in(token)? {
                Some(value) => Ok(value),
                None if self.sees("(") && name.qualifier == Qualifier::None => {
                    self.overload_set(token, Vec::new(), None, true)
                }
                None => self.not_usable(None, name.qualifier, token, ""),
            },
        }
    }

    pub(super) fn overload_set(
        &mut self,
        name: Token,
        candidates: Vec<Overload>,
        object: Option<Expression>,
        looks_at_arguments: bool,
    ) -> Result<Expression> {
        let has_arguments = self.sees("<") && has_template(&candidates);
        let template_arguments = has_arguments
            .then(|| self.template_arguments())
            .transpose()?;
        let set = OverloadSet {
            name: name.symbol,
            candidates,
            template_arguments,
            object,
            looks_at_arguments,
        };
        Ok(Expression::value(
            Form::Overloads(Box::new(set)),
            Type::UNRESOLVED,
            name.at,
        ))
    }

    pub(super) fn entity_value(
        &mut self,
        entity: Entity,
        token: Token,
        qualifier: Qualifier,
    ) -> Result<Expression> {
        let at = token.at;
        Ok(match entity {
            Entity::Local { function, id, .. } if function == self.body.function => {
                self.local(id, at)
            }
            Entity::Local { local, .. } => match local.constant {
                Some(bits) => Expression::constant(bits, local.ty, at),
                None => {
                    return fail(
                        at,
                        format!(
                            "The lambda doesn't capture `{}`. Put it, `=` or `&` in the lambda's `[ ]`.",
                            self.spelling(token.symbol)
                        ),
                    );
                }
            },
            Entity::Global(id) => {
                let ty = self.globals[id].ty;
                self.check_global_use(id, at)?;
                self.field_of(
                    Expression::place(Form::Global(id), ty.unqualified(), at),
                    0,
                    ty,
                    false,
                )
            }
            Entity::Constant(bits, ty) => Expression::constant(bits, ty, at),
            Entity::Field {
                class,
                ty,
                offset,
                is_mutable,
            } => match self.this_object(Some(class), at) {
                Ok(object) => self.field_of(object, offset, ty, is_mutable),
                // As in `sizeof(Point::x)`, or in the default value of an aggregate's member.
                Err(_) if qualifier != Qualifier::None => {
                    Expression::place(Form::Unset, self.types.referent(ty), at)
                }
                Err(failure) => return Err(failure),
            },
            Entity::Unevaluated(ty) => Expression::place(Form::Unset, self.types.referent(ty), at),
            other => return self.not_usable(Some(other), qualifier, token, "a value"),
        })
    }

    fn check_global_use(&self, id: usize, at: Position) -> Result<()> {
        let global = &self.globals[id];
        let is_hosts = global.storage == blockwave_program::Storage::Host
            && !global.ty.is_const
            && !global.at.is_library;
        if is_hosts
            && self.is_in_device_code()
            && !matches!(
                self.tokens[self.here.index.saturating_sub(3)].fixed(),
                "sizeof" | "decltype"
            )
        {
            return fail(
                at,
                crate::lower::host_variable_message(self.spelling(global.name)),
            );
        }
        Ok(())
    }
}
