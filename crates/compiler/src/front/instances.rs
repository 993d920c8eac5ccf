//! Makes instances of class, alias and variable templates.

use super::Front;
use super::scopes::{Entity, ScopeId, ScopeKind};
use super::templates::{Template, TemplateKind};
use crate::error::{Result, fail, past_limit};
use crate::limits;
use crate::token::Position;
use crate::tree::Marks;
use crate::types::{Argument, ClassId, Kind, TemplateId, Type};
use std::rc::Rc;

impl Front {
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
            if kind == TemplateKind::Alias
                && let Some(ty) = self.alias_pattern(id, &written)
            {
                return Ok(Entity::Type(ty));
            }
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

    /// What an alias stands for within a pattern, so that arguments can be deduced through it.
    fn alias_pattern(&mut self, id: TemplateId, written: &[Argument]) -> Option<Type> {
        let text = Some(self.templates[id].text.clone())
            .filter(|it| it.parameters.len() == written.len())?;
        let scope = self.new_scope(Some(text.scope), ScopeKind::Bindings);
        for (parameter, argument) in text.parameters.iter().zip(written) {
            let entity = match *(if let Argument::Expansion(each) = argument {
                each
            } else {
                argument
            }) {
                Argument::Type(ty) => Entity::Type(ty),
                Argument::Value(bits, ty) => Entity::Constant(bits, ty),
                Argument::Parameter(index) => Entity::Parameter(index),
                _ => return None,
            };
            self.bind(scope, parameter.name, entity);
        }
        self.attempt(|front| {
            front.elsewhere(text.start, scope, |front| {
                front.here.is_pattern = true;
                front.type_name()
            })
        })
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
