//! Reads a template's arguments, and fits them to its parameters.

use super::Front;
use super::cursor::ANGLES;
use super::scopes::{Entity, ScopeId, ScopeKind};
use super::templates::{TemplateParameter, Text};
use crate::error::{Result, fail};
use crate::token::Position;
use crate::tree::{Form, Marks, Overload};
use crate::types::{Argument, Type};
use std::rc::Rc;

impl Front {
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
}
