//! Reads a name, with its `::` and the arguments of its class templates.

use super::scopes::{Entity, ScopeId};
use super::templates::TemplateKind;
use super::{Front, LIBRARY_SCOPE, USER_SCOPE};
use crate::error::{Result, fail, unsupported};
use crate::token::{Token, TokenKind};
use crate::tree::Overload;
use crate::types::{Kind, TemplateId, Type};

pub(super) const CONSTRUCTOR: &str = "constructor ";
pub(super) const DESTRUCTOR: &str = "destructor ";
/// All of a class's conversions are overloads of this one name.
pub(super) const CONVERSION: &str = "operator type";

/// Before `new` or `delete`. Such an operator has no object.
pub(super) const ALLOCATOR: &str = "operator\u{a0}";

pub(super) struct Name {
    pub qualifier: Qualifier,
    /// The last part. An operator, a constructor or a destructor is one token here.
    pub token: Token,
    pub entity: Option<Entity>,
    /// The type after `operator`.
    pub converts_to: Option<Type>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Qualifier {
    None,
    Scope(ScopeId),
    /// In a pattern. It says which class template, for `Name<T>::`.
    Dependent(Option<TemplateId>),
}

impl Front {
    pub(super) fn name(&mut self) -> Result<Name> {
        let top = if self.at().is_library {
            LIBRARY_SCOPE
        } else {
            USER_SCOPE
        };
        let mut qualifier = if self.eat("::") {
            Qualifier::Scope(top)
        } else {
            Qualifier::None
        };
        let (first, mut previous) = (self.peek(), None);
        if self.eat("decltype") {
            let ty = self.declared_type()?;
            if !self.eat("::") {
                return Ok(Name {
                    qualifier,
                    token: first,
                    entity: Some(Entity::Type(ty)),
                    converts_to: None,
                });
            }
            qualifier = self.type_as_qualifier(ty, first)?;
        }
        loop {
            let is_template = self.eat("template");
            if self.sees("*") {
                return unsupported(self.at(), "pointers to members");
            }
            let is_namespace = matches!(qualifier, Qualifier::Scope(scope) if self.class_of_scope(scope).is_none());
            let is_constructor =
                previous == Some(self.peek().symbol) && self.ahead(1).is("(") && !is_namespace;
            let (token, converts_to) = self.unqualified_name(is_constructor)?;
            let mut entity = self.resolve(qualifier, token)?;
            if self.sees("<") {
                entity = self.with_arguments(entity, token, is_template)?;
            }
            if !self.sees("::") || matches!(entity, Some(Entity::Local { .. } | Entity::Global(_)))
            {
                return Ok(Name {
                    qualifier,
                    token,
                    entity,
                    converts_to,
                });
            }
            qualifier = self.as_qualifier(entity, qualifier, token)?;
            previous = Some(token.symbol);
            self.advance();
        }
    }

    pub(super) fn unqualified_name(
        &mut self,
        is_constructor: bool,
    ) -> Result<(Token, Option<Type>)> {
        let (first, mut converts_to) = (self.peek(), None);
        let text = if self.eat("operator") {
            if self.peek().kind == TokenKind::Punctuation && !self.sees("::") {
                let mut text = format!("operator{}", self.advance().fixed());
                let closes = text.ends_with(['(', '[']) || (text.ends_with("r>") && self.sees(">"));
                text += if closes { self.advance().fixed() } else { "" };
                text
            } else if (self.sees("new") || self.sees("delete"))
                && self.class_of_scope(self.home()).is_some()
            {
                let word = self.advance().fixed();
                let brackets = if self.eat("[") && self.eat("]") {
                    "[]"
                } else {
                    ""
                };
                format!("{ALLOCATOR}{word}{brackets}")
            } else if self.sees("new") || self.sees("delete") || self.peek().kind == TokenKind::Text
            {
                return unsupported(
                    first.at,
                    "a literal suffix, or `operator new` or `operator delete` outside a class",
                );
            } else {
                let ty = self.type_specifiers()?;
                converts_to = Some(self.pointers(ty)?);
                CONVERSION.to_owned()
            }
        } else if self.eat("~") {
            self.expect_name()?;
            DESTRUCTOR.to_owned()
        } else if is_constructor {
            self.advance();
            CONSTRUCTOR.to_owned()
        } else {
            return Ok((self.expect_name()?, None));
        };
        Ok((
            Token {
                symbol: self.sources.symbol(&text),
                ..first
            },
            converts_to,
        ))
    }

    fn resolve(&mut self, qualifier: Qualifier, token: Token) -> Result<Option<Entity>> {
        let entity = match qualifier {
            Qualifier::None => self.look_up(token),
            Qualifier::Scope(scope) => self.look_up_in(scope, token.symbol),
            Qualifier::Dependent(_) => Some(Entity::Type(Type::DEPENDENT)),
        };
        Ok(match (entity, self.here.pack_index) {
            (Some(Entity::Pack(elements)), Some(index)) => elements.get(index).cloned(),
            (Some(Entity::Pack(_)), None) => {
                return fail(
                    token.at,
                    format!(
                        "`{}` is a pack, and needs `...` after its use.",
                        self.spelling(token.symbol)
                    ),
                );
            }
            (entity, _) => entity,
        })
    }

    /// A function template's arguments are left for the call.
    fn with_arguments(
        &mut self,
        entity: Option<Entity>,
        token: Token,
        is_template: bool,
    ) -> Result<Option<Entity>> {
        let template = match entity {
            Some(Entity::Template(template)) => Some(template),
            // Within a class template, its name stands for the instance as well.
            Some(Entity::Type(ty)) => self.types.class(ty).and_then(|class| {
                let class = &self.types.classes[class];
                class
                    .instance_of
                    .as_ref()
                    .map(|it| it.0)
                    .filter(|_| class.name == token.symbol)
            }),
            _ => None,
        };
        if let Some(template) = template {
            let arguments = self.template_arguments()?;
            return self.apply_template(template, arguments, token.at).map(Some);
        }
        if is_template && self.here.is_pattern {
            self.template_arguments()?;
        }
        Ok(entity)
    }

    fn as_qualifier(
        &mut self,
        entity: Option<Entity>,
        outer: Qualifier,
        token: Token,
    ) -> Result<Qualifier> {
        match entity {
            Some(Entity::Namespace(scope)) => Ok(Qualifier::Scope(scope)),
            Some(Entity::Type(ty)) => self.type_as_qualifier(ty, token),
            other => self.not_usable(other, outer, token, "a class or a namespace"),
        }
    }

    fn type_as_qualifier(&mut self, ty: Type, token: Token) -> Result<Qualifier> {
        Ok(match self.types.kind(ty) {
            Kind::Class(class) => {
                self.instantiate_class(class)?;
                Qualifier::Scope(self.members[class].scope)
            }
            Kind::Enum(id) => Qualifier::Scope(self.enum_scopes[id]),
            Kind::Applied(template, _) => Qualifier::Dependent(Some(template)),
            Kind::Parameter(_) | Kind::Dependent => Qualifier::Dependent(None),
            _ => {
                return fail(
                    token.at,
                    format!("The type `{}` has no members.", self.show(ty)),
                );
            }
        })
    }

    /// Says why a name is not what is wanted here.
    pub(super) fn not_usable<T>(
        &self,
        entity: Option<Entity>,
        qualifier: Qualifier,
        token: Token,
        wanted: &str,
    ) -> Result<T> {
        let text = self.spelling(token.symbol);
        match (entity, qualifier) {
            (Some(Entity::Unsupported(what)), _) => unsupported(
                token.at,
                &format!("{} (`{text}`)", self.spelling(what).trim_matches('"')),
            ),
            (Some(_), _) => fail(token.at, format!("`{text}` is not {wanted}.")),
            (None, Qualifier::Scope(scope)) if self.standard_namespace() == Some(scope) => fail(
                token.at,
                format!(
                    "`std::{text}` is not declared. Its header may be missing, or Blockwave's library may not have it."
                ),
            ),
            (None, Qualifier::Scope(scope)) if scope > USER_SCOPE => {
                fail(token.at, format!("There is no member named `{text}` here."))
            }
            (None, _) => self.undeclared(token),
        }
    }

    /// Whether the token before a `<` may name a template. It can only guess after `::`.
    pub(super) fn may_be_template(&self, index: usize) -> bool {
        let token = self.tokens[index];
        if !token.is_name() {
            return token.fixed().ends_with("_cast");
        }
        let is_qualified = index > 0 && matches!(self.tokens[index - 1].fixed(), "::" | "template");
        match self.look_up(token).filter(|_| !is_qualified) {
            Some(Entity::Template(_) | Entity::Type(_)) => true,
            Some(Entity::Functions(overloads)) => has_template(&overloads),
            Some(_) => false,
            None => is_qualified && self.spelling(token.symbol) != "value",
        }
    }

    /// The token after the type's name that comes next, if one does.
    pub(super) fn after_type_name(&mut self) -> Option<usize> {
        if !self.peek().is_name() && !self.sees("::") {
            return None;
        }
        let found = self.look_ahead(|front| Ok((front.name()?.entity, front.here.index)));
        match found? {
            (Some(Entity::Type(_)), after) => Some(after),
            (Some(Entity::Template(id)), after)
                if self.templates[id].kind == TemplateKind::Class =>
            {
                Some(after)
            }
            _ => None,
        }
    }
}

pub(super) fn has_template(overloads: &[Overload]) -> bool {
    overloads
        .iter()
        .any(|it| matches!(it, Overload::Template(_)))
}
