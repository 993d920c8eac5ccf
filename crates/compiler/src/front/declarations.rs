//! Tells the kinds of declaration apart, and reads namespaces, `using` and `typedef`.

use super::cursor::{BRACES, PARENTHESES};
use super::names::Qualifier;
use super::scopes::{Entity, ScopeKind};
use super::specifiers::Specifiers;
use super::{Front, LIBRARY_SCOPE, USER_SCOPE};
use crate::error::{Result, fail};
use crate::token::{Symbol, TokenKind};
use crate::tree::Statement;
use crate::types::Type;

impl Front {
    /// One that stands outside any function or class.
    pub(super) fn outer_declaration(&mut self) -> Result<()> {
        if self.sees("extern") && self.ahead(1).kind == TokenKind::Text && self.ahead(2).is("{") {
            self.here.index += 2;
            return self.outer_declarations();
        }
        if self.sees("namespace") || (self.sees("inline") && self.ahead(1).is("namespace")) {
            return self.namespace();
        }
        self.declaration(&mut Vec::new())
    }

    fn outer_declarations(&mut self) -> Result<()> {
        let scope = self.here.scope;
        self.bracketed(BRACES, |front| {
            while !front.sees("}") && front.peek().kind != TokenKind::End {
                // A header may be included within `extern "C" { … }`.
                front.here.scope = if scope == USER_SCOPE && front.at().is_library {
                    LIBRARY_SCOPE
                } else {
                    scope
                };
                front.outer_declaration()?;
            }
            front.here.scope = scope;
            Ok(())
        })
    }

    pub(super) fn namespace(&mut self) -> Result<()> {
        let is_inline = self.eat("inline");
        self.advance();
        if self.sees("{") {
            return self.outer_declarations();
        }
        if self.ahead(1).is("=") {
            let alias = self.expect_name()?;
            self.advance();
            let target = self.namespace_name()?;
            self.bind(self.home(), alias.symbol, Entity::Namespace(target));
            return self.expect(";");
        }
        let outer = self.here.scope;
        loop {
            let (name, parent) = (self.expect_name()?, self.here.scope);
            self.here.scope = match self.look_up_in(parent, name.symbol) {
                Some(Entity::Namespace(existing)) => existing,
                _ => self.new_scope(Some(parent), ScopeKind::Namespace),
            };
            self.bind(parent, name.symbol, Entity::Namespace(self.here.scope));
            self.scopes[parent]
                .usings
                .extend(is_inline.then_some(self.here.scope));
            if !self.eat("::") {
                break;
            }
        }
        self.outer_declarations()?;
        self.here.scope = outer;
        Ok(())
    }

    fn namespace_name(&mut self) -> Result<usize> {
        let name = self.name()?;
        match name.entity {
            Some(Entity::Namespace(scope)) => Ok(scope),
            // Every C header opens `std`.
            None if self.spelling(name.token.symbol) == "std" => {
                let scope = self.new_scope(Some(LIBRARY_SCOPE), ScopeKind::Namespace);
                self.bind(LIBRARY_SCOPE, name.token.symbol, Entity::Namespace(scope));
                Ok(scope)
            }
            other => self.not_usable(other, name.qualifier, name.token, "a namespace"),
        }
    }

    /// Anywhere. What a function must run for it goes to `out`.
    pub(super) fn declaration(&mut self, out: &mut Vec<Statement>) -> Result<()> {
        if self.sees("extern") && self.ahead(1).is("template") {
            self.advance();
        }
        let scope = self.here.scope;
        match self.peek().fixed() {
            ";" => self.expect(";")?,
            "template" => self.template_declaration()?,
            "using" => self.using()?,
            "static_assert" => self.static_assertion()?,
            _ => {
                let specifiers = self.specifiers()?;
                self.declarators(&specifiers, out)?;
            }
        }
        self.here.scope = scope;
        Ok(())
    }

    fn declarators(&mut self, specifiers: &Specifiers, out: &mut Vec<Statement>) -> Result<()> {
        if self.eat(";") {
            return self.unnamed_member(specifiers.ty);
        }
        if specifiers.ty.is_none()
            && !self.peek().is_name()
            && !matches!(self.peek().fixed(), "~" | "operator" | "::")
        {
            return self.unexpected("a declaration");
        }
        if specifiers.marks.is_friend && self.class_of_scope(self.home()).is_none() {
            return fail(self.at(), "`friend` can stand only in a class.");
        }
        if self.sees("[") || ((self.sees("&") || self.sees("&&")) && self.ahead(1).is("[")) {
            self.structured_binding(specifiers, out, |front| {
                front.expect("=")?;
                front.assignment()
            })?;
            return self.expect(";");
        }
        let scope = self.here.scope;
        loop {
            let mut marks = specifiers.marks;
            let declarator = self.declarator(specifiers.ty.unwrap_or(Type::VOID), &mut marks)?;
            out.append(&mut self.body.lengths);
            if declarator.name.symbol == Symbol::NONE {
                return match self.tokens[self.here.index - 1].is("}") {
                    true => self.expect(";"),
                    false => self.unexpected("a name"),
                };
            }
            if let Some(what) = marks.unsupported {
                self.bind(
                    self.home(),
                    declarator.name.symbol,
                    Entity::Unsupported(what),
                );
            } else if marks.is_typedef {
                self.name_unnamed_type(declarator.ty, declarator.name.symbol);
                self.declare(declarator.name, Entity::Type(declarator.ty))?;
            } else if declarator.function.is_some() {
                if self.function_declaration(&declarator, marks)? {
                    return Ok(());
                }
            } else {
                self.variable(&declarator, marks, specifiers.deduces, out)?;
            }
            self.here.scope = scope;
            if !self.eat(",") {
                return self.expect(";");
            }
        }
    }

    /// So that messages can call `typedef struct { … } Point` by its name.
    fn name_unnamed_type(&mut self, ty: Type, name: Symbol) {
        if let Some(class) = self
            .types
            .class(ty)
            .filter(|&it| self.types.classes[it].name == Symbol::NONE)
        {
            self.types.classes[class].name = name;
        }
    }

    fn using(&mut self) -> Result<()> {
        self.advance();
        let home = self.home();
        if self.eat("namespace") {
            let used = self.namespace_name()?;
            self.scopes[home].usings.push(used);
        } else if self.ahead(1).is("=") {
            let alias = self.expect_name()?;
            self.advance();
            let ty = self.type_name()?;
            self.declare(alias, Entity::Type(ty))?;
        } else {
            self.eat("typename");
            let name = self.name()?;
            let is_base_itself = self.tokens[self.here.index - 3].symbol == name.token.symbol;
            match (name.entity, name.qualifier) {
                (Some(Entity::Functions(overloads)), _) => {
                    for overload in overloads {
                        self.add_overload(home, name.token.symbol, overload);
                    }
                }
                (_, Qualifier::Scope(base))
                    if is_base_itself && self.class_of_scope(home).is_some() =>
                {
                    self.inherit_constructors(home, base);
                }
                (Some(entity), _) => self.bind(home, name.token.symbol, entity),
                (None, _) => return self.not_usable(None, name.qualifier, name.token, "declared"),
            }
        }
        self.expect(";")
    }

    fn static_assertion(&mut self) -> Result<()> {
        let at = self.advance().at;
        let (holds, reason) = self.bracketed(PARENTHESES, |front| {
            let holds = front.constant_integer()? != 0;
            let reason = if front.eat(",") {
                front.text()?
            } else {
                Vec::new()
            };
            Ok((holds, reason))
        })?;
        if !holds {
            return fail(
                at,
                format!(
                    "This `static_assert` does not hold. {}",
                    String::from_utf8_lossy(&reason)
                )
                .trim_end(),
            );
        }
        self.expect(";")
    }
}
