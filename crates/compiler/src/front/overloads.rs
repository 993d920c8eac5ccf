//! Chooses among functions of one name.

use std::cmp::Ordering;

use super::Front;
use super::conversions::{Rank, Tier};
use super::names::CONSTRUCTOR;
use super::scopes::Entity;
use crate::error::{Result, fail};
use crate::token::{Position, Symbol};
use crate::tree::{Expression, Function, FunctionId, Overload, OverloadSet};
use crate::types::{Argument, ClassId, Kind, Type};

pub(super) struct Choice {
    pub function: FunctionId,
    /// A method's object comes first.
    pub ranks: Vec<Rank>,
}

pub(super) enum Miss {
    NoneFits,
    Ambiguous(FunctionId, FunctionId),
}

type Chosen = std::result::Result<Choice, Miss>;

impl Front {
    pub(super) fn declaration_of(&self, overload: Overload) -> &Function {
        match overload {
            Overload::Function(id) => &self.functions[id],
            Overload::Template(id) => self.templates[id]
                .pattern
                .as_ref()
                .expect("a function template has its pattern"),
        }
    }

    /// `None` if it can't take these arguments.
    fn try_candidate(
        &mut self,
        overload: Overload,
        written: Option<&[Argument]>,
        object: Option<&Expression>,
        arguments: &[Expression],
        allows_user: bool,
    ) -> Option<Choice> {
        self.steps += 1;
        let function = match overload {
            Overload::Function(id) if written.is_none() => id,
            Overload::Function(_) => return None,
            Overload::Template(id) => self.instance_for_call(id, written, arguments)?,
        };
        let declared = &self.functions[function];
        let least = declared
            .parameters
            .iter()
            .filter(|it| it.default.is_none())
            .count();
        if arguments.len() < least
            || (arguments.len() > declared.parameters.len() && !declared.is_variadic)
        {
            return None;
        }
        let mut ranks = Vec::with_capacity(arguments.len() + 1);
        if let Some(object) = object {
            let wanted = declared.object.unwrap_or(object.ty);
            ranks.push((wanted.is_const || !object.ty.is_const).then_some(Rank {
                tier: Tier::Exact,
                detail: declared.object.map(|it| it.is_const.into()),
            })?);
        }
        for (position, argument) in arguments.iter().enumerate() {
            ranks.push(match self.functions[function].parameters.get(position) {
                Some(parameter) => self.rank(argument, parameter.ty, allows_user)?,
                None => Rank::of(Tier::Ellipsis),
            });
        }
        Some(Choice { function, ranks })
    }

    pub(super) fn choose(&mut self, set: &OverloadSet, arguments: &[Expression]) -> Chosen {
        let fitting = set.candidates.iter().filter_map(|&it| {
            self.try_candidate(
                it,
                set.template_arguments.as_deref(),
                set.object.as_ref(),
                arguments,
                true,
            )
        });
        let fitting = fitting.collect();
        self.best(fitting)
    }

    /// A method takes the first operand as its object.
    pub(super) fn choose_operator(
        &mut self,
        candidates: &[Overload],
        operands: &[Expression],
    ) -> Chosen {
        let fitting = candidates
            .iter()
            .filter_map(|&it| match self.declaration_of(it).object {
                Some(_) => self.try_candidate(it, None, operands.first(), &operands[1..], true),
                None => self.try_candidate(it, None, None, operands, true),
            });
        let fitting = fitting.collect();
        self.best(fitting)
    }

    pub(super) fn constructor_for(
        &mut self,
        class: ClassId,
        arguments: &[Expression],
        allows_explicit: bool,
        allows_user: bool,
    ) -> std::result::Result<FunctionId, Miss> {
        let candidates = self.special(class, CONSTRUCTOR).into_iter();
        let candidates: Vec<_> = candidates
            .filter(|&it| allows_explicit || !self.declaration_of(it).marks.is_explicit)
            .collect();
        let fitting = candidates
            .into_iter()
            .filter_map(|it| self.try_candidate(it, None, None, arguments, allows_user))
            .collect();
        self.best(fitting).map(|choice| choice.function)
    }

    fn best(&self, mut fitting: Vec<Choice>) -> Chosen {
        if fitting.is_empty() {
            return Err(Miss::NoneFits);
        }
        let leader = (1..fitting.len()).fold(0, |leader, next| {
            if self.beats(&fitting[next], &fitting[leader]) {
                next
            } else {
                leader
            }
        });
        let is_rival = |it: &&Choice| {
            it.function != fitting[leader].function && !self.beats(&fitting[leader], it)
        };
        let rivals: Vec<&Choice> = fitting.iter().filter(is_rival).collect();
        // The library has fewer overloads than NVIDIA's, so a tie within it is not the program's fault.
        let is_users = |it: &&Choice| !self.functions[it.function].at.is_library;
        if let Some(rival) = rivals
            .iter()
            .find(|it| is_users(it) && is_users(&&fitting[leader]))
        {
            return Err(Miss::Ambiguous(fitting[leader].function, rival.function));
        }
        let cost = |it: &Choice| {
            (
                !is_users(&it),
                it.ranks.iter().map(|rank| rank.cost()).sum::<u32>(),
            )
        };
        let closest = rivals
            .into_iter()
            .chain([&fitting[leader]])
            .min_by_key(|it| (cost(it), it.function))
            .map(|it| it.function);
        Ok(fitting.swap_remove(
            fitting
                .iter()
                .position(|it| Some(it.function) == closest)
                .unwrap_or(leader),
        ))
    }

    fn beats(&self, one: &Choice, other: &Choice) -> bool {
        let orders = one
            .ranks
            .iter()
            .zip(&other.ranks)
            .map(|(one, other)| one.compare(*other));
        if orders.clone().any(Ordering::is_gt) {
            return false;
        }
        orders.clone().any(Ordering::is_lt)
            || self.standing(one.function) > self.standing(other.function)
    }

    /// Settles a tie: the user's before the library's, a plain function before a template, and
    /// then the template that asks for more.
    fn standing(&self, id: FunctionId) -> (bool, bool, u32, std::cmp::Reverse<usize>) {
        let function = &self.functions[id];
        let template = function
            .instance_of
            .as_ref()
            .map(|it| &self.templates[it.0]);
        let parameters = template
            .and_then(|it| it.pattern.as_ref())
            .map_or(&[][..], |it| &it.parameters);
        let weights = parameters
            .iter()
            .filter(|it| !it.is_in_pack && it.default.is_none())
            .map(|it| 1 + self.weight(self.types.referent(it.ty).unqualified()));
        let open = template.map_or(0, |it| it.text.parameters.len());
        (
            !function.at.is_library,
            template.is_none(),
            weights.sum(),
            std::cmp::Reverse(open),
        )
    }

    /// The function that a name means as a value, where `to` may be the pointer that is wanted.
    pub(super) fn pick_function(
        &mut self,
        set: &OverloadSet,
        to: Option<Type>,
    ) -> Option<FunctionId> {
        let target = to.map(|to| self.types.pointee(to).unwrap_or(to));
        let signature = target.and_then(|it| self.types.signature(it));
        if signature.is_none()
            && target.is_some_and(|it| !it.is(Type::VOID))
            && !to.is_some_and(|it| it.is(Type::BOOL))
        {
            return None;
        }
        let (written, mut found) = (set.template_arguments.as_deref(), Vec::new());
        for &candidate in &set.candidates {
            let id = match candidate {
                Overload::Function(id) => Some(id).filter(|_| written.is_none()),
                Overload::Template(id) => self.instance_with_parameters(
                    id,
                    written,
                    signature.as_ref().map_or(&[], |it| &it.parameters),
                ),
            };
            let Some(id) = id.filter(|&id| self.functions[id].object.is_none()) else {
                continue;
            };
            self.attempt(|front| front.result_of(id, front.at()));
            if signature.is_none() || target.is_some_and(|it| it.is(self.function_type(id))) {
                found.push(id);
            }
        }
        let best = found.iter().copied().max_by_key(|&id| self.standing(id))?;
        let is_clear = signature.is_some()
            || found
                .iter()
                .filter(|&&id| self.standing(id).0 == self.standing(best).0)
                .count()
                == 1;
        is_clear.then_some(best)
    }

    /// Adds the functions from the namespaces of the arguments' types.
    pub(super) fn add_associated(
        &mut self,
        name: Symbol,
        arguments: &[Expression],
        candidates: &mut Vec<Overload>,
    ) {
        const MOST_TYPES: usize = 64;
        let (mut types, mut next): (Vec<Type>, _) = (arguments.iter().map(|it| it.ty).collect(), 0);
        while let Some(&ty) = types.get(next).filter(|_| next < MOST_TYPES) {
            next += 1;
            let scope = match self.types.kind(ty) {
                Kind::Pointer(inner) | Kind::Array(inner, _) => {
                    types.push(inner);
                    continue;
                }
                Kind::Class(class) => {
                    self.attempt(|front| front.instantiate_class(class));
                    let layout = &self.types.classes[class];
                    types.extend(layout.base.map(|_| layout.fields[0].ty));
                    let own_arguments = layout.instance_of.iter().flat_map(|it| it.1.iter());
                    types.extend(own_arguments.filter_map(|it| {
                        if let Argument::Type(ty) = it {
                            Some(*ty)
                        } else {
                            None
                        }
                    }));
                    self.members[class].scope
                }
                Kind::Enum(id) => self.enum_scopes[id],
                _ => continue,
            };
            // The user's overloads for `float3` and the like lie in the same global namespace.
            let namespace = self.namespace_around(scope).max(super::USER_SCOPE);
            if let Some(Entity::Functions(found)) = self.look_up_in(namespace, name) {
                let new: Vec<_> = found
                    .into_iter()
                    .filter(|it| !candidates.contains(it))
                    .collect();
                candidates.extend(new);
            }
        }
    }

    pub(super) fn explain_miss<T>(
        &mut self,
        miss: Miss,
        name: Symbol,
        candidates: &[Overload],
        arguments: &[Expression],
        at: Position,
    ) -> Result<T> {
        if let Miss::Ambiguous(one, other) = miss {
            let [one, other] = [one, other].map(|id| self.function_signature(id));
            return fail(
                at,
                format!(
                    "This call fits `{one}` and `{other}` equally well. Cast an argument to choose one."
                ),
            );
        }
        let given: Vec<String> = arguments.iter().map(|it| self.show_value(it)).collect();
        if let [Overload::Function(id)] = *candidates {
            let (name, parameters) = (
                self.function_name(id),
                self.functions[id].parameters.clone(),
            );
            let least = parameters.iter().filter(|it| it.default.is_none()).count();
            if arguments.len() < least
                || (arguments.len() > parameters.len() && !self.functions[id].is_variadic)
            {
                let wanted = blockwave_base::text::plural(
                    arguments.len().clamp(least, parameters.len()) as u64,
                    "argument",
                );
                return fail(
                    at,
                    format!(
                        "`{name}` takes {wanted}, and this call gives it {}.",
                        arguments.len()
                    ),
                );
            }
            return match arguments
                .iter()
                .zip(&parameters)
                .find(|(value, parameter)| self.rank(value, parameter.ty, true).is_none())
            {
                Some((value, parameter)) => self.cannot_convert(value, parameter.ty),
                None => fail(
                    at,
                    format!("`{name}` may change its object, and this one is `const`."),
                ),
            };
        }
        fail(
            at,
            format!(
                "No function named `{}` takes these arguments: ({}).",
                self.spelling(name),
                given.join(", ")
            ),
        )
    }
}
