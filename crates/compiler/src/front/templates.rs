//! Declares templates, reads their arguments, and makes instances of classes, aliases and variables.

use std::collections::HashMap;
use std::rc::Rc;

use super::Front;
use super::cursor::ANGLES;
use super::scopes::{Entity, ScopeId, ScopeKind};
use crate::error::{Result, fail, past_limit, unsupported};
use crate::limits;
use crate::token::{Position, Symbol, Token};
use crate::tree::{Form, Function, Marks, Overload};
use crate::types::{Argument, ClassId, Kind, TemplateId, Type};

pub(super) struct Template {
    pub name: Symbol,
    pub kind: TemplateKind,
    pub text: Text,
    pub is_defined: bool,
    /// A function template's declaration, with its parameters left open.
    pub pattern: Option<Function>,
    /// With the arguments that they match, and the token at which those start.
    specialisations: Vec<(Text, Vec<Argument>, usize)>,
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
    fn class_head(&mut self) -> Result<(Token, Option<usize>, Marks)> {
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

    pub(super) fn template_arguments(&mut self) -> Result<Vec<Argument>> {
        self.bracketed(ANGLES, |front| {
            front.list(">", |front| {
                let argument = front.template_argument()?;
                Ok(if front.here.is_pattern && front.eat("...") {
                    Argument::Expansion(Box::new(argument))
                } else {
                    argument
                })
            })
        })
    }

    fn template_argument(&mut self) -> Result<Argument> {
        // In a pattern, `Trait<T>::value && …` looks like a type until its end.
        let is_dependent_value = self.here.is_pattern
            && self.look_ahead(Self::name).is_some_and(|name| {
                matches!(name.qualifier, super::names::Qualifier::Dependent(_))
                    || matches!(name.entity, Some(Entity::Type(Type::DEPENDENT)))
            });
        if is_dependent_value {
            return self.skip_element().map(|()| Argument::Dependent);
        }
        if self.starts_type_argument() {
            self.type_name().map(Argument::Type)
        } else {
            self.value_argument()
        }
    }

    pub(super) fn value_argument(&mut self) -> Result<Argument> {
        if self.here.is_pattern {
            let (start, first) = (self.here.index, self.peek());
            if let (Some(Entity::Parameter(index)), "," | ">" | "]" | "...") =
                (self.look_up(first), self.ahead(1).fixed())
            {
                self.advance();
                return Ok(Argument::Parameter(index));
            }
            self.skip_element()?;
            let mut names = self.tokens[start..self.here.index]
                .iter()
                .filter(|token| token.is_name());
            let is_open = |entity| {
                matches!(entity, Entity::Parameter(_))
                    || matches!(entity, Entity::Type(ty) if self.is_dependent(ty, &|_| true))
            };
            if names.any(|&token| self.look_up(token).is_some_and(is_open)) {
                return Ok(Argument::Dependent);
            }
            self.here.index = start;
        }
        let value = self.conditional()?;
        let value = self.rvalue(value)?;
        if let Form::Function(id) = value.form {
            return Ok(Argument::Function(id));
        }
        match self.evaluate(&value) {
            Some(bits) => Ok(Argument::Value(bits, value.ty)),
            None => fail(
                value.at,
                "A template's argument must be known when compiling. Use a number or a `constexpr` variable.",
            ),
        }
    }

    /// Fits written arguments to parameters. The last pack takes all that are left.
    pub(super) fn slots(
        parameters: &[TemplateParameter],
        arguments: &[Argument],
    ) -> Option<Vec<Option<Argument>>> {
        let mut rest = arguments;
        let slots = parameters.iter().map(|parameter| match parameter.is_pack {
            true => Some(Argument::Pack(std::mem::take(&mut rest).to_vec()))
                .filter(|it| *it != Argument::Pack(Vec::new())),
            false => rest.split_off_first().cloned(),
        });
        let slots = slots.collect();
        rest.is_empty().then_some(slots)
    }

    /// Fills in the defaults, and gives a scope in which the parameters stand for the arguments.
    pub(super) fn bind_arguments(
        &mut self,
        text: &Text,
        slots: Vec<Option<Argument>>,
        at: Position,
    ) -> Result<(Rc<[Argument]>, ScopeId)> {
        let (scope, mut arguments) = (
            self.new_scope(Some(text.scope), ScopeKind::Bindings),
            Vec::new(),
        );
        for (parameter, slot) in text.parameters.iter().zip(slots) {
            let argument = match (slot, parameter.default) {
                (Some(argument), _) => argument,
                (None, _) if parameter.is_pack => Argument::Pack(Vec::new()),
                (None, Some(start)) => self.elsewhere(start, scope, |front| {
                    front.here.stops_at_greater = true;
                    front.template_argument()
                })?,
                (None, None) => {
                    return fail(
                        at,
                        format!(
                            "The template's argument `{}` is missing.",
                            self.spelling(parameter.name)
                        ),
                    );
                }
            };
            let ty = parameter.value_type.map(|start| {
                self.elsewhere(start, scope, |front| {
                    let base = front.type_specifiers()?;
                    Ok(front.declarator(base, &mut Marks::default())?.ty)
                })
            });
            let (argument, entity) = self.fitted(argument, ty.transpose()?, at)?;
            self.bind(scope, parameter.name, entity);
            arguments.push(argument);
        }
        Ok((arguments.into(), scope))
    }

    /// `wanted` is the type of a value parameter.
    fn fitted(
        &mut self,
        argument: Argument,
        wanted: Option<Type>,
        at: Position,
    ) -> Result<(Argument, Entity)> {
        Ok(match (argument, wanted) {
            (Argument::Pack(elements), _) => {
                let each = elements.into_iter().map(|it| self.fitted(it, wanted, at));
                let (arguments, entities): (Vec<_>, Vec<_>) = each.collect::<Result<_>>()?;
                (Argument::Pack(arguments), Entity::Pack(entities.into()))
            }
            (Argument::Type(ty), None) => (Argument::Type(ty), Entity::Type(ty)),
            (Argument::Function(id), Some(_)) => (
                Argument::Function(id),
                Entity::Functions(vec![Overload::Function(id)]),
            ),
            (Argument::Value(bits, own), Some(wanted)) => {
                let ty = if wanted.is(Type::AUTO) {
                    own
                } else {
                    wanted.unqualified()
                };
                let bits = if ty == Type::BOOL {
                    u64::from(bits != 0)
                } else {
                    self.types.scalar(ty).map_or(bits, |it| it.extend(bits))
                };
                (Argument::Value(bits, ty), Entity::Constant(bits, ty))
            }
            (_, None) => return fail(at, "This template needs a type where it is given a value."),
            (_, Some(_)) => {
                return fail(at, "This template needs a value where it is given a type.");
            }
        })
    }

    pub(super) fn count_instance(&mut self, at: Position) -> Result<()> {
        self.instances += 1;
        if self.instances > limits::TEMPLATE_INSTANCES {
            return past_limit(
                at,
                "The templates make too many instances. One may use itself without end.",
            );
        }
        Ok(())
    }

    pub(super) fn apply_template(
        &mut self,
        id: TemplateId,
        written: Vec<Argument>,
        at: Position,
    ) -> Result<Entity> {
        let Template { name, kind, .. } = self.templates[id];
        if self.here.is_pattern
            && written
                .iter()
                .any(|it| self.is_dependent_argument(it, &|_| true))
        {
            self.types.argument_lists.push(written.into());
            let applied = Kind::Applied(id, self.types.argument_lists.len() - 1);
            return Ok(Entity::Type(if kind == TemplateKind::Class {
                self.types.of(applied)
            } else {
                Type::DEPENDENT
            }));
        }
        let (text, written): (_, Rc<[Argument]>) =
            (self.templates[id].text.clone(), written.into());
        if let Some(Some(known)) = self.templates[id].instances.get(&written) {
            return Ok(known.clone());
        }
        let Some(slots) = Self::slots(&text.parameters, &written) else {
            return fail(
                at,
                format!(
                    "The template `{}` is given too many arguments.",
                    self.spelling(name)
                ),
            );
        };
        let (arguments, scope) = self.bind_arguments(&text, slots, at)?;
        let entity = match (self.templates[id].instances.get(&arguments), kind) {
            (Some(Some(known)), _) => known.clone(),
            (_, TemplateKind::Alias) => {
                Entity::Type(self.elsewhere(text.start, scope, Self::type_name)?)
            }
            (_, TemplateKind::Class) => {
                self.count_instance(at)?;
                let class = self.new_class(name, scope);
                self.types.classes[class].instance_of = Some((id, arguments.clone()));
                Entity::Type(self.class_type(class))
            }
            _ => {
                self.count_instance(at)?;
                let home = self.new_scope(Some(scope), ScopeKind::Namespace);
                self.elsewhere(text.start, home, |front| front.declaration(&mut Vec::new()))?;
                self.scopes[home]
                    .names
                    .get(&name)
                    .cloned()
                    .unwrap_or(Entity::Type(Type::VOID))
            }
        };
        self.templates[id]
            .instances
            .extend([written, arguments].map(|key| (key, Some(entity.clone()))));
        Ok(entity)
    }

    /// Reads the members of a template's instance, the first time that they are needed.
    pub(super) fn instantiate_class(&mut self, class: ClassId) -> Result<()> {
        let is_unread = !self.members[class].is_being_defined;
        let Some((id, arguments)) = self.types.classes[class]
            .instance_of
            .clone()
            .filter(|_| is_unread)
        else {
            return Ok(());
        };
        let (own_scope, primary) = (self.members[class].scope, self.templates[id].text.clone());
        let (start, scope) = match self.best_specialisation(id, &arguments) {
            Some(found) => found,
            None if self.templates[id].is_defined => (
                primary.start,
                self.bind_arguments(
                    &primary,
                    arguments.iter().cloned().map(Some).collect(),
                    self.at(),
                )?
                .1,
            ),
            None => return Ok(()),
        };
        self.scopes[own_scope].parent = Some(scope);
        self.elsewhere(start, scope, |front| {
            while front.mark(&mut Marks::default())? {}
            let keyword = front.peek();
            let marks = front.class_head()?.2;
            front.define_class(class, keyword, marks)
        })
    }

    fn best_specialisation(
        &mut self,
        id: TemplateId,
        arguments: &Rc<[Argument]>,
    ) -> Option<(usize, ScopeId)> {
        let (primary, mut best) = (self.templates[id].text.clone(), None);
        for (text, pattern, written_at) in self.templates[id].specialisations.clone() {
            let Some(slots) = self.deduce_arguments(&text.parameters, &pattern, arguments) else {
                continue;
            };
            // Reading the arguments again checks those that could not be deduced from.
            let found = self.attempt(|front| {
                let scope = front.bind_arguments(&text, slots, front.at())?.1;
                let written = front.elsewhere(written_at, scope, Self::template_arguments)?;
                let Some(slots) = Self::slots(&primary.parameters, &written) else {
                    return Ok(None);
                };
                Ok(
                    (front.bind_arguments(&primary, slots, front.at())?.0 == *arguments)
                        .then_some(scope),
                )
            });
            let weight = (
                pattern
                    .iter()
                    .map(|it| self.argument_weight(it))
                    .sum::<u32>(),
                std::cmp::Reverse(text.parameters.len()),
            );
            if let Some(scope) = found
                .flatten()
                .filter(|_| best.is_none_or(|(most, _)| weight > most))
            {
                best = Some((weight, (text.start, scope)));
            }
        }
        best.map(|it| it.1)
    }
}
