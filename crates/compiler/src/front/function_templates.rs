//! Declares function templates, and makes the instance that a call asks for.

use super::Front;
use super::functions::{Source, same_parameters};
use super::names::Qualifier;
use super::scopes::{Entity, ScopeId};
use super::templates::{TemplateKind, Text};
use crate::error::{Result, fail};
use crate::token::Symbol;
use crate::tree::{Expression, Function, FunctionId, Marks, Overload};
use crate::types::{Argument, TemplateId, Type};

impl Front {
    /// After `template <…>`: a function, a variable, or a member that is defined outside its class.
    pub(super) fn function_template(&mut self, text: Text) -> Result<()> {
        let specifiers = self.specifiers()?;
        let mut marks = specifiers.marks;
        let declarator = self.declarator(specifiers.ty.unwrap_or(Type::VOID), &mut marks)?;
        let name = declarator.name.symbol;
        let home = if marks.is_friend {
            self.namespace_around(self.home())
        } else {
            self.home()
        };
        if declarator.function.is_none() {
            if text.parameters.is_empty() && declarator.qualifier != Qualifier::None {
                self.variable(&declarator, marks, None, &mut Vec::new())?;
            } else if let Qualifier::Dependent(Some(class)) = declarator.qualifier {
                self.templates[class].members_outside.push(text);
            } else if declarator.template_arguments.is_some() {
                return crate::error::unsupported(
                    declarator.name.at,
                    "a specialisation of a variable template",
                );
            } else {
                let id = self.new_template(name, TemplateKind::Variable, text);
                self.bind(
                    home,
                    name,
                    marks
                        .unsupported
                        .map_or(Entity::Template(id), Entity::Unsupported),
                );
            }
            return self.skip_declaration();
        }
        let mut function = self.function_from(&declarator, marks, home)?;
        let source = self.function_source(&mut function)?;
        if !matches!(source, Source::Tokens(_)) {
            self.expect(";")?;
        }
        match (marks.unsupported, declarator.qualifier) {
            (Some(what), _) => self.bind(home, name, Entity::Unsupported(what)),
            // It only grants access, which is never checked.
            _ if marks.is_friend && source == Source::Missing => {}
            (_, Qualifier::Dependent(Some(class))) => {
                self.templates[class].members_outside.push(text)
            }
            _ if text.parameters.is_empty() => {
                self.specialise(function, source, declarator.template_arguments, home)?
            }
            _ => {
                let scope = if declarator.qualifier == Qualifier::None {
                    text.scope
                } else {
                    home
                };
                self.add_function_template(
                    function,
                    Text { scope, ..text },
                    source != Source::Missing,
                    home,
                );
            }
        }
        Ok(())
    }

    pub(super) fn add_function_template(
        &mut self,
        pattern: Function,
        text: Text,
        is_defined: bool,
        home: ScopeId,
    ) -> TemplateId {
        let earlier = self
            .overloads_in(home, pattern.name)
            .into_iter()
            .find_map(|overload| {
                let Overload::Template(id) = overload else {
                    return None;
                };
                let (template, old) = (&self.templates[id], self.templates[id].pattern.as_ref()?);
                let is_alike = template.text.parameters.len() == text.parameters.len()
                    && old.parameters.len() == pattern.parameters.len();
                let mut pairs = old.parameters.iter().zip(&pattern.parameters);
                let is_same = is_alike && pairs.all(|(old, new)| self.same_pattern(old.ty, new.ty));
                (is_same
                    && !template.is_defined
                    && !old.marks.is_native
                    && old.object == pattern.object)
                    .then_some(id)
            });
        let id = earlier.unwrap_or_else(|| {
            self.new_template(pattern.name, TemplateKind::Function, text.clone())
        });
        self.add_overload(home, pattern.name, Overload::Template(id));
        self.templates[id].pattern.get_or_insert(pattern);
        if is_defined {
            self.define_template(id, text);
        }
        id
    }

    /// `template <>`: the user's own body for one instance.
    fn specialise(
        &mut self,
        function: Function,
        source: Source,
        written: Option<Vec<Argument>>,
        home: ScopeId,
    ) -> Result<()> {
        for overload in self.overloads_in(home, function.name) {
            let id = match overload {
                Overload::Template(id) => self.instance_with_parameters(
                    id,
                    written.as_deref(),
                    &function
                        .parameters
                        .iter()
                        .map(|it| it.ty)
                        .collect::<Vec<_>>(),
                ),
                Overload::Function(id) => Some(id).filter(|_| function.class.is_some()),
            };
            if let Some(id) = id.filter(|&id| same_parameters(&self.functions[id], &function)) {
                self.origins[id].source = Source::Missing;
                return self.redeclare(id, function, source).map(drop);
            }
        }
        fail(function.at, "No template matches this specialisation.")
    }

    /// For a function pointer or a specialisation.
    pub(super) fn instance_with_parameters(
        &mut self,
        id: TemplateId,
        written: Option<&[Argument]>,
        types: &[Type],
    ) -> Option<FunctionId> {
        let mut slots = Self::slots(
            &self.templates[id].text.parameters,
            written.unwrap_or_default(),
        )?;
        let patterns: Vec<Type> = self.templates[id]
            .pattern
            .as_ref()?
            .parameters
            .iter()
            .map(|it| it.ty)
            .collect();
        let fits = patterns
            .into_iter()
            .zip(types)
            .all(|(pattern, &ty)| self.deduce(pattern.unqualified(), ty.unqualified(), &mut slots));
        fits.then(|| self.instance(id, slots))?
    }

    pub(super) fn instance_for_call(
        &mut self,
        id: TemplateId,
        written: Option<&[Argument]>,
        arguments: &[Expression],
    ) -> Option<FunctionId> {
        let template = &self.templates[id];
        let (own, parameters) = (
            template.text.parameters.clone(),
            template.pattern.as_ref()?.parameters.clone(),
        );
        let slots = Self::slots(&own, written.unwrap_or_default())?;
        let slots = self.deduce_call(&own, &parameters, arguments, slots)?;
        self.instance(id, slots)
    }

    /// `None` where the declaration makes no sense with these arguments, which is no error.
    pub(super) fn instance(
        &mut self,
        id: TemplateId,
        slots: Vec<Option<Argument>>,
    ) -> Option<FunctionId> {
        let (text, at) = (self.templates[id].text.clone(), self.at());
        let given: Option<Vec<Argument>> = slots.iter().cloned().collect();
        let known = |front: &Self, arguments: &[Argument]| {
            front.templates[id]
                .instances
                .get(arguments)
                .map(|entity| match entity.as_ref()? {
                    Entity::Functions(overloads) => match overloads[..] {
                        [Overload::Function(id)] => Some(id),
                        _ => None,
                    },
                    _ => None,
                })
        };
        if let Some(known) = given.and_then(|given| known(self, &given)) {
            return known;
        }
        let (arguments, scope) = self.attempt(|front| front.bind_arguments(&text, slots, at))?;
        if let Some(known) = known(self, &arguments) {
            return known;
        }
        let made = self.attempt(|front| {
            front.count_instance(at)?;
            front.elsewhere(text.start, scope, |front| {
                let (mut function, source, empty_pack) = front.read_instance(id)?;
                function.instance_of = Some((id, arguments.clone()));
                Ok(front.add_function(function, source, empty_pack))
            })
        });
        self.templates[id].instances.insert(
            arguments,
            made.map(|id| Entity::Functions(vec![Overload::Function(id)])),
        );
        made
    }

    fn read_instance(&mut self, id: TemplateId) -> Result<(Function, Source, Option<Symbol>)> {
        let Some(pattern) = self.templates[id].pattern.clone() else {
            return fail(self.at(), "This is not a function template.");
        };
        if let Some(class) = pattern
            .class
            .filter(|&class| self.members[class].is_closure)
        {
            return self.generic_lambda_instance(class, &pattern);
        }
        let specifiers = self.specifiers()?;
        let mut marks = specifiers.marks;
        let declarator = self.declarator(specifiers.ty.unwrap_or(Type::VOID), &mut marks)?;
        let Marks {
            is_static,
            is_explicit,
            ..
        } = pattern.marks;
        let home = pattern
            .class
            .map_or(self.namespace_around(self.home()), |class| {
                self.members[class].scope
            });
        let mut function = self.function_from(
            &declarator,
            Marks {
                is_static,
                is_explicit,
                ..marks
            },
            home,
        )?;
        for (parameter, first) in function.parameters.iter_mut().zip(&pattern.parameters) {
            parameter.default = parameter.default.or(first.default);
        }
        let source = self.function_source(&mut function)?;
        Ok((
            function,
            source,
            declarator.function.and_then(|it| it.empty_pack),
        ))
    }

    /// A template may have been defined since its instance was declared.
    pub(super) fn find_definition(&mut self, id: FunctionId) -> Result<()> {
        if let Some(class) = self.functions[id].class {
            self.define_members_outside(class)?;
        }
        let (function, at) = (&self.functions[id], self.at());
        let all = |arguments: &[Argument]| arguments.iter().cloned().map(Some).collect();
        if let Some((template, arguments)) = function.instance_of.clone() {
            let text = self.templates[template].text.clone();
            let scope = self.bind_arguments(&text, all(&arguments), at)?.1;
            return self.elsewhere(text.start, scope, |front| {
                let (function, source, _) = front.read_instance(template)?;
                front.redeclare(id, function, source).map(drop)
            });
        }
        Ok(())
    }

    pub(super) fn define_members_outside(&mut self, class: usize) -> Result<()> {
        let Some((template, arguments)) = self.types.classes[class].instance_of.clone() else {
            return Ok(());
        };
        while let Some(text) = self.templates[template]
            .members_outside
            .get(self.members[class].outside_read)
            .cloned()
        {
            self.members[class].outside_read += 1;
            let scope = self
                .bind_arguments(
                    &text,
                    arguments.iter().cloned().map(Some).collect(),
                    self.at(),
                )?
                .1;
            self.elsewhere(text.start, scope, |front| {
                front.declaration(&mut Vec::new())
            })?;
        }
        Ok(())
    }

    /// Gives a global of a class template its definition, if that stands outside the class.
    pub(crate) fn find_global_definitions(&mut self) -> Result<()> {
        (0..self.members.len()).try_for_each(|class| match self.types.classes[class].is_complete {
            true => self.define_members_outside(class),
            false => Ok(()),
        })
    }
}
