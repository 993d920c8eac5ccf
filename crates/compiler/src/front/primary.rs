//! Reads the operands: literals, names and brackets.

use blockwave_program::Special;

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
use crate::types::{Kind, Length, Type};

pub(super) const BUILT_IN_VARIABLES: [&str; 5] =
    ["threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"];
const WARP_SIZE: u64 = 32;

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
            word if is_number_word(word)
                || matches!(word, "typename" | "decltype" | "__typeof__") =>
            {
                let ty = self.simple_type()?;
                self.functional_cast(ty, token.at)
            }
            word if token.is_name() || matches!(word, "::" | "operator") => {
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

    fn built_in(&mut self, token: Token) -> Result<Option<Expression>> {
        let (at, word) = (token.at, self.spelling(token.symbol).to_owned());
        let (special, class): (fn(u8) -> Special, _) = match word.as_str() {
            "threadIdx" => (Special::ThreadIndex, "uint3"),
            "blockIdx" => (Special::BlockIndex, "uint3"),
            "blockDim" => (Special::BlockSize, "dim3"),
            "gridDim" => (Special::GridSize, "dim3"),
            "warpSize" => return Ok(Some(Expression::constant(WARP_SIZE, Type::INT, at))),
            "__func__" => {
                let name = self
                    .body
                    .function
                    .map_or("", |id| self.spelling(self.functions[id].name))
                    .to_owned();
                return Ok(Some(self.text_literal(name.into_bytes(), at)));
            }
            "__PRETTY_FUNCTION__" => {
                let name = self
                    .body
                    .function
                    .map(|id| self.function_signature(id))
                    .unwrap_or_default();
                return Ok(Some(self.text_literal(name.into_bytes(), at)));
            }
            _ => return self.type_trait(&word, at),
        };
        let function = self.body.function.map(|id| &self.functions[id]);
        if function.is_none_or(|it| {
            !it.runs_on_device()
                && !it.at.is_library
                && !it.class.is_some_and(|class| self.members[class].is_closure)
        }) {
            return fail(
                at,
                format!(
                    "`{word}` has a value only in a kernel or a `__device__` function. Is `__global__` missing?"
                ),
            );
        }
        let axis = |axis: u8| {
            (
                4 * u64::from(axis),
                Expression::value(Form::Special(special(axis)), Type::UNSIGNED, at),
            )
        };
        let ty = self.library_type(class, at)?;
        Ok(Some(Expression::value(
            Form::Aggregate {
                is_zeroed: false,
                parts: (0..3).map(axis).collect(),
            },
            ty,
            at,
        )))
    }

    fn type_trait(&mut self, word: &str, at: Position) -> Result<Option<Expression>> {
        if !matches!(
            word,
            "__is_class"
                | "__is_enum"
                | "__is_trivially_copyable"
                | "__is_base_of"
                | "__is_convertible"
        ) {
            return Ok(None);
        }
        let types = self.bracketed(PARENTHESES, |front| front.list(")", Self::type_name))?;
        for class in types
            .iter()
            .filter_map(|&ty| self.types.class(self.types.element(ty)))
            .collect::<Vec<_>>()
        {
            self.instantiate_class(class)?;
        }
        let holds = match (word, &types[..]) {
            ("__is_class", &[ty]) => self.types.class(ty).is_some(),
            ("__is_enum", &[ty]) => matches!(self.types.kind(ty), Kind::Enum(_)),
            ("__is_base_of", &[base, derived]) => {
                self.types.distance_to_base(derived, base).is_some()
            }
            ("__is_convertible", &[from, to]) => {
                let value = self.result_expression(Form::Unset, from, at);
                from == to || self.rank(&value, to, true).is_some()
            }
            ("__is_trivially_copyable", &[ty]) => self
                .types
                .class(self.types.element(ty))
                .is_none_or(|class| {
                    !self.members[class].has_copy_constructor
                        && !self.members[class].has_assignment
                        && self.types.destructor(ty).is_none()
                }),
            _ => return fail(at, format!("`{word}` is given the wrong number of types.")),
        };
        Ok(Some(Expression::constant(holds.into(), Type::BOOL, at)))
    }

    fn library_type(&mut self, name: &str, at: Position) -> Result<Type> {
        let symbol = self.sources.symbol(name);
        match self.look_up_in(super::LIBRARY_SCOPE, symbol) {
            Some(Entity::Type(ty)) => Ok(ty),
            _ => fail(at, format!("The library doesn't define `{name}`.")),
        }
    }
}
