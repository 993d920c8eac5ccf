//! The part of a declaration that holds the name, such as `*rows[4]` or `f(int n)`.

use super::Front;
use super::cursor::{BRACKETS, PARENTHESES};
use super::names::{Name, Qualifier};
use super::scopes::{Entity, ScopeKind};
use crate::error::{Result, fail, unsupported};
use crate::token::{Position, Symbol, Token};
use crate::tree::{Marks, Parameter, Statement};
use crate::types::{Argument, Kind, Length, Signature, Type};

pub(super) struct Declarator {
    pub ty: Type,
    /// Its symbol is `Symbol::NONE` where there is no name.
    pub name: Token,
    pub qualifier: Qualifier,
    /// As in `template <> void f<int>(int)`.
    pub template_arguments: Option<Vec<Argument>>,
    /// Where it declares a function.
    pub function: Option<FunctionParts>,
    pub is_pack: bool,
}

#[derive(Clone)]
pub(super) struct FunctionParts {
    pub result: Type,
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
    pub is_const: bool,
    /// The name of a pack that stands for no parameter at all.
    pub empty_pack: Option<Symbol>,
}

impl Front {
    /// A type with no name in it, as in a cast.
    pub(super) fn type_name(&mut self) -> Result<Type> {
        let base = self.type_specifiers()?;
        let declarator = self.declarator(base, &mut Marks::default())?;
        if declarator.name.symbol != Symbol::NONE {
            return fail(
                declarator.name.at,
                "Only a type should stand here, without a name.",
            );
        }
        self.here.index -= usize::from(declarator.is_pack);
        Ok(declarator.ty)
    }

    pub(super) fn pointers(&mut self, mut ty: Type) -> Result<Type> {
        for _ in 0..crate::limits::NESTING {
            ty = match self.peek().fixed() {
                "*" if self.types.is_reference(ty) => {
                    return fail(self.at(), "A pointer can't point to a reference.");
                }
                "&" | "&&" if ty.is(Type::VOID) => {
                    return fail(self.at(), "A reference can't refer to `void`.");
                }
                "*" => self.types.pointer_to(ty),
                "&" => self.types.reference_to(ty),
                "&&" => self.types.moving(ty),
                _ => break,
            };
            self.advance();
            while self.qualifier(&mut ty) {}
        }
        Ok(ty)
    }

    /// After a name with `::`, the cursor is left in the scope that it names.
    pub(super) fn declarator(&mut self, base: Type, marks: &mut Marks) -> Result<Declarator> {
        let mut ty = self.pointers(base)?;
        while self.mark(marks)? {}
        // `int (max)(int, int)` keeps a macro of that name from being expanded.
        let is_shielded = self.sees("(")
            && self.ahead(1).is_name()
            && self.ahead(2).is(")")
            && self.ahead(3).is("(");
        if self.sees("(") && matches!(self.ahead(1).fixed(), "*" | "&" | "&&") {
            // What follows the brackets applies first.
            let open = self.here.index;
            self.skip()?;
            let outer = self.suffixes(ty, true)?.0;
            let end = std::mem::replace(&mut self.here.index, open);
            let declarator = self.bracketed(PARENTHESES, |front| front.declarator(outer, marks))?;
            self.here.index = end;
            return Ok(declarator);
        }
        self.here.index += usize::from(is_shielded);
        let is_pack = self.eat("...");
        let (mut name, mut qualifier) = (
            Token {
                symbol: Symbol::NONE,
                ..self.peek()
            },
            Qualifier::None,
        );
        if self.peek().is_name() || matches!(self.peek().fixed(), "::" | "~" | "operator") {
            let read = self.declared_name()?;
            (name, qualifier, ty) = (read.token, read.qualifier, read.converts_to.unwrap_or(ty));
        }
        self.here.index += usize::from(is_shielded);
        let has_arguments = name.symbol != Symbol::NONE && self.sees("<");
        let template_arguments = has_arguments
            .then(|| self.template_arguments())
            .transpose()?;
        let is_in_class =
            self.class_of_scope(self.home()).is_some() && qualifier == Qualifier::None;
        let must_be_function = self.here.is_pattern || is_in_class || ty.is(Type::VOID);
        let (ty, function) = self.suffixes(ty, must_be_function)?;
        while self.mark(marks)? {}
        Ok(Declarator {
            ty,
            name,
            qualifier,
            template_arguments,
            function,
            is_pack,
        })
    }

    fn declared_name(&mut self) -> Result<Name> {
        let is_qualified = self.sees("::") || self.ahead(1).is("::");
        let is_class_template = self.ahead(1).is("<") && self.sees_qualified_name();
        if !is_qualified && !is_class_template {
            let (token, converts_to) = self.unqualified_name(self.sees_constructor())?;
            return Ok(Name {
                qualifier: Qualifier::None,
                token,
                entity: None,
                converts_to,
            });
        }
        let name = self.name()?;
        if let Qualifier::Scope(scope) = name.qualifier {
            let outer = self.here.scope;
            self.here.scope = self.new_scope(Some(scope), ScopeKind::Bindings);
            if self.scopes[outer].kind == ScopeKind::Bindings {
                self.scopes[self.here.scope].names = self.scopes[outer].names.clone();
            }
        }
        Ok(name)
    }

    fn sees_qualified_name(&mut self) -> bool {
        self.look_ahead(Self::name)
            .is_some_and(|name| name.qualifier != Qualifier::None)
    }

    fn suffixes(
        &mut self,
        ty: Type,
        must_be_function: bool,
    ) -> Result<(Type, Option<FunctionParts>)> {
        if self.sees("[") && !self.ahead(1).is("[") {
            let at = self.at();
            let length = self.bracketed(BRACKETS, Self::length)?;
            let element = self.nested(|front| front.suffixes(ty, false))?.0;
            if self.types.is_reference(element)
                || element.is(Type::VOID)
                || self.types.signature(element).is_some()
            {
                return fail(
                    at,
                    format!(
                        "An array can't hold elements of the type `{}`.",
                        self.show(element)
                    ),
                );
            }
            return Ok((self.types.array_of(element, length), None));
        }
        let has_parameters = |front: &mut Self| {
            front.advance();
            Ok(front.sees(")") || front.sees("...") || front.starts_declaration())
        };
        if !self.sees("(") || !(must_be_function || self.look_ahead(has_parameters) == Some(true)) {
            return Ok((ty, None));
        }
        let parts = self.function_parts(ty)?;
        let parameters = parts
            .parameters
            .iter()
            .map(|it| it.ty.unqualified())
            .collect();
        let signature = Signature {
            result: parts.result,
            parameters,
            is_variadic: parts.is_variadic,
        };
        Ok((self.types.function(signature), Some(parts)))
    }

    fn length(&mut self) -> Result<Length> {
        if self.sees("]") {
            return Ok(Length::Unknown);
        }
        if self.here.is_pattern {
            return Ok(match self.value_argument()? {
                Argument::Value(length, _) => Length::Fixed(length),
                Argument::Parameter(index) => Length::Parameter(index),
                _ => Length::Unknown,
            });
        }
        let (at, value) = (self.at(), self.expression()?);
        let value = self.integer(value)?;
        match self.evaluate(&value) {
            Some(length) if length as i64 >= 0 => Ok(Length::Fixed(length)),
            Some(_) => fail(at, "An array's size can't be negative."),
            None if self.body.function.is_none() || self.is_in_device_code() => fail(
                at,
                "This array's size must be known when compiling. Use a `#define` or a `const` number. For shared memory, you can also use `extern __shared__`.",
            ),
            None => {
                let local = self.new_local(Symbol::NONE, Type::SIZE, at);
                let value = self.convert(value, Type::SIZE)?;
                self.body.lengths.push(Statement::Declare(local, value));
                Ok(Length::Variable(local))
            }
        }
    }

    /// The parameters, and what stands between them and the body.
    pub(super) fn function_parts(&mut self, result: Type) -> Result<FunctionParts> {
        let mut parts = FunctionParts {
            result,
            parameters: Vec::new(),
            is_variadic: false,
            is_const: false,
            empty_pack: None,
        };
        if self.sees("(") {
            // In a scope of their own, `Name(` is not taken for a constructor.
            self.bracketed(PARENTHESES, |front| {
                front.in_block_scope(|front| front.parameters(&mut parts))
            })?;
        }
        loop {
            parts.is_const |= self.sees("const");
            if self.eat("noexcept") || self.eat("throw") {
                if self.sees("(") {
                    self.skip()?;
                }
            } else if self.sees("&") || self.sees("&&") {
                return unsupported(self.at(), "`&` after a method's parameters");
            } else if !(self.eat("const")
                || self.eat("volatile")
                || self.eat_word("override")
                || self.eat_word("final"))
            {
                break;
            }
        }
        self.trailing_result(&mut parts)?;
        Ok(parts)
    }

    pub(super) fn trailing_result(&mut self, parts: &mut FunctionParts) -> Result<()> {
        if self.eat("->") {
            parts.result = self.in_block_scope(|front| {
                let scope = front.here.scope;
                front.bind_parameters(
                    scope,
                    &parts.parameters,
                    parts.empty_pack,
                    |_, parameter| Entity::Unevaluated(parameter.ty),
                );
                let base = front.type_specifiers()?;
                front.pointers(base)
            })?;
        }
        Ok(())
    }

    fn parameters(&mut self, parts: &mut FunctionParts) -> Result<()> {
        if self.sees("void") && self.ahead(1).is(")") {
            self.advance();
        }
        while !self.sees(")") {
            parts.is_variadic = self.eat("...");
            if parts.is_variadic {
                break;
            }
            match self.expansion_ahead(true) {
                Some((length, end)) => {
                    let name = Some(self.tokens[end - 1])
                        .filter(|it| it.is_name())
                        .map_or(Symbol::NONE, |it| it.symbol);
                    parts
                        .parameters
                        .extend(self.expand_pack(length, end, Self::parameter)?);
                    parts.empty_pack = parts.empty_pack.or((length == 0).then_some(name));
                }
                None => parts.parameters.push(self.parameter()?),
            }
            if !self.eat(",") {
                break;
            }
        }
        Ok(())
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let start = self.here.index;
        let base = self.type_specifiers()?;
        let Declarator {
            ty, name, is_pack, ..
        } = self.declarator(base, &mut Marks::default())?;
        let ty = match self.types.kind(ty) {
            Kind::Array(..) | Kind::Function(_) => self.types.decayed(ty),
            Kind::Void => return fail(name.at, "A parameter can't have the type `void`."),
            _ => ty,
        };
        let is_restricted = (start..self.here.index).any(|it| self.tokens[it].is("__restrict__"));
        let default = self.eat("=").then_some(self.here.index);
        if default.is_some() {
            self.skip_element()?;
        }
        Ok(Parameter {
            name: name.symbol,
            ty,
            at: name.at,
            default,
            is_in_pack: is_pack,
            is_restricted,
        })
    }

    /// A fixed size. The type is made complete first.
    pub(super) fn size_of(&mut self, ty: Type, at: Position) -> Result<u64> {
        if let Some(class) = self.types.class(self.types.element(ty)) {
            self.instantiate_class(class)?;
        }
        match self.types.bytes(ty) {
            Some(bytes) if bytes > crate::limits::OBJECT_BYTES => {
                fail(at, format!("The type `{}` is too large.", self.show(ty)))
            }
            Some(bytes) => Ok(bytes),
            None => fail(
                at,
                format!("The size of `{}` is not known here.", self.show(ty)),
            ),
        }
    }
}
