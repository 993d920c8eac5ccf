//! Declares templates, and keeps their tokens for later.

use std::collections::HashMap;
use std::rc::Rc;

use super::Front;
use super::cursor::ANGLES;
use super::scopes::{Entity, ScopeId, ScopeKind};
use crate::error::{Result, fail, unsupported};
use crate::token::{Symbol, Token};
use crate::tree::{Function, Marks};
use crate::types::{Argument, Kind, TemplateId};

pub(super) struct Template {
    pub name: Symbol,
    pub kind: TemplateKind,
    pub text: Text,
    pub is_defined: bool,
    /// A function template's declaration, with its parameters left open.
    pub pattern: Option<Function>,
    /// With the arguments that they match, and the token at which those start.
    pub specialisations: Vec<(Text, Vec<Argument>, usize)>,
    /// The members of a class template that are defined outside it.
    pub members_outside: Vec<Text>,
    /// `None` for arguments that don't fit.
    pub instances: HashMap<Rc<[Argument]>, Option<Entity>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TemplateKind {
    Class,
    Function,
    Alias,
    Variable,
}

/// A declaration that is read again for each set of arguments.
#[derive(Clone)]
pub(super) struct Text {
    pub parameters: Rc<[TemplateParameter]>,
    pub start: usize,
    pub scope: ScopeId,
}

#[derive(Clone, Copy)]
pub(super) struct TemplateParameter {
    pub name: Symbol,
    /// For a value, the token at which its type starts.
    pub value_type: Option<usize>,
    pub is_pack: bool,
    pub default: Option<usize>,
}

impl Front {
    pub(super) fn template_declaration(&mut self) -> Result<()> {
        self.advance();
        if !self.sees("<") {
            // `template void f<int>(int);` only asks for an instance, which is made when it is used.
            return self.skip_declaration();
        }
        let outer = self.here;
        self.here.scope = self.new_scope(Some(outer.scope), ScopeKind::Bindings);
        self.here.is_pattern = true;
        let parameters = self.template_parameters()?;
        self.here.is_pattern = !parameters.is_empty();
        let text = Text {
            parameters: parameters.into(),
            start: self.here.index,
            scope: outer.scope,
        };
        let mut marks = Marks::default();
        while self.mark(&mut marks)? {}
        let is_class = matches!(self.peek().fixed(), "struct" | "class" | "union");
        if self.eat("template") {
            // A member template outside its class. All of it is read again for each instance of the class.
            self.template_parameters()?;
            self.function_template(text)?;
        } else if is_class && self.look_ahead(Self::class_head).is_some() {
            self.class_template(text, marks)?;
        } else if self.eat("using") {
            let name = self.expect_name()?;
            self.expect("=")?;
            let id = self.new_template(
                name.symbol,
                TemplateKind::Alias,
                Text {
                    start: self.here.index,
                    ..text
                },
            );
            self.skip_declaration()?;
            self.bind(
                self.home(),
                name.symbol,
                marks
                    .unsupported
                    .map_or(Entity::Template(id), Entity::Unsupported),
            );
        } else {
            self.here.index = text.start;
            self.function_template(text)?;
        }
        (self.here.scope, self.here.is_pattern) = (outer.scope, outer.is_pattern);
        Ok(())
    }

    pub(super) fn skip_declaration(&mut self) -> Result<()> {
        while !self.eat(";") {
            self.skip()?;
        }
        Ok(())
    }

    fn template_parameters(&mut self) -> Result<Vec<TemplateParameter>> {
        let mut index = 0..;
        self.bracketed(ANGLES, |front| {
            front.list(">", |front| {
                front.template_parameter(index.next().unwrap_or(0))
            })
        })
    }

    fn template_parameter(&mut self, index: usize) -> Result<TemplateParameter> {
        if self.sees("template") {
            return unsupported(self.at(), "a template as a template's parameter");
        }
        let name_ends = |token: Token| matches!(token.fixed(), "," | ">" | "=" | "...");
        let is_type = (self.sees("class") || self.sees("typename"))
            && (name_ends(self.ahead(1)) || name_ends(self.ahead(2)));
        let value_type = (!is_type).then_some(self.here.index);
        let (name, is_pack, entity) = if is_type {
            self.advance();
            let is_pack = self.eat("...");
            let name = if self.peek().is_name() {
                self.advance().symbol
            } else {
                Symbol::NONE
            };
            (
                name,
                is_pack,
                Entity::Type(self.types.of(Kind::Parameter(index))),
            )
        } else {
            let base = self.type_specifiers()?;
            let declarator = self.declarator(base, &mut Marks::default())?;
            (
                declarator.name.symbol,
                declarator.is_pack,
                Entity::Parameter(index),
            )
        };
        self.bind(self.here.scope, name, entity);
        let default = self.eat("=").then_some(self.here.index);
        if default.is_some() {
            self.skip_element()?;
        }
        Ok(TemplateParameter {
            name,
            value_type,
            is_pack,
            default,
        })
    }

    pub(super) fn new_template(
        &mut self,
        name: Symbol,
        kind: TemplateKind,
        text: Text,
    ) -> TemplateId {
        let (specialisations, members_outside, instances) = Default::default();
        self.templates.push(Template {
            name,
            kind,
            text,
            is_defined: false,
            pattern: None,
            specialisations,
            members_outside,
            instances,
        });
        self.templates.len() - 1
    }

    /// Reads up to the `:`, `{` or `;`, and gives the name and the token of any `<` after it.
    pub(super) fn class_head(&mut self) -> Result<(Token, Option<usize>, Marks)> {
        let mut marks = Marks::default();
        self.advance();
        while self.mark(&mut marks)? {}
        let mut name = self.expect_name()?;
        while self.eat("::") {
            name = self.expect_name()?;
        }
        let arguments = self.sees("<").then_some(self.here.index);
        if arguments.is_some() {
            self.template_arguments()?;
        }
        self.eat_word("final");
        if matches!(self.peek().fixed(), ":" | "{" | ";") {
            Ok((name, arguments, marks))
        } else {
            self.unexpected("`{`")
        }
    }

    fn class_template(&mut self, text: Text, marks: Marks) -> Result<()> {
        let (name, arguments, own_marks) = self.class_head()?;
        let (is_defined, home) = (!self.sees(";"), self.home());
        self.skip_declaration()?;
        if let Some(what) = marks.unsupported.or(own_marks.unsupported) {
            self.bind(home, name.symbol, Entity::Unsupported(what));
        } else if let Some(start) = arguments {
            let found = self
                .look_up(name)
                .or_else(|| self.look_up_in(self.standard_namespace()?, name.symbol));
            let Some(Entity::Template(id)) = found else {
                return fail(
                    name.at,
                    format!("`{}` is not a template.", self.spelling(name.symbol)),
                );
            };
            let end = std::mem::replace(&mut self.here.index, start);
            let pattern = self.template_arguments()?;
            self.here.index = end;
            self.templates[id]
                .specialisations
                .extend(is_defined.then_some((text, pattern, start)));
        } else if !marks.is_friend {
            let id = match self.scopes[home].names.get(&name.symbol) {
                Some(&Entity::Template(id)) => id,
                _ => self.new_template(name.symbol, TemplateKind::Class, text.clone()),
            };
            self.bind(home, name.symbol, Entity::Template(id));
            if is_defined {
                self.define_template(id, text);
            }
        }
        Ok(())
    }

    /// Default arguments may have come with an earlier declaration.
    pub(super) fn define_template(&mut self, id: TemplateId, text: Text) {
        let template = &mut self.templates[id];
        let earlier = template
            .text
            .parameters
            .iter()
            .map(|it| it.default)
            .chain(std::iter::repeat(None));
        let parameters = text
            .parameters
            .iter()
            .zip(earlier)
            .map(|(new, old)| TemplateParameter {
                default: new.default.or(old),
                ..*new
            });
        template.text = Text {
            parameters: parameters.collect(),
            ..text
        };
        template.is_defined = true;
    }
}
