//! Works out a template's arguments by matching types to patterns.

use super::Front;
use super::templates::TemplateParameter;
use crate::tree::{Category, Expression, Form, Parameter};
use crate::types::{Argument, Kind, Length, TemplateId, Type};

type Slots = Vec<Option<Argument>>;

impl Front {
    /// Whether it holds one of the parameters that `is_open` picks, or something unknown.
    pub(super) fn is_dependent(&self, ty: Type, is_open: &dyn Fn(usize) -> bool) -> bool {
        match self.types.kind(ty) {
            Kind::Dependent => true,
            Kind::Parameter(index) => is_open(index),
            Kind::Array(_, Length::Parameter(index)) if is_open(index) => true,
            Kind::Pointer(inner)
            | Kind::Reference(inner)
            | Kind::Moving(inner)
            | Kind::Array(inner, _) => self.is_dependent(inner, is_open),
            Kind::Function(id) => {
                let signature = &self.types.signatures[id];
                signature
                    .parameters
                    .iter()
                    .chain([&signature.result])
                    .any(|&it| self.is_dependent(it, is_open))
            }
            Kind::Applied(_, list) => self.types.argument_lists[list]
                .iter()
                .any(|it| self.is_dependent_argument(it, is_open)),
            _ => false,
        }
    }

    pub(super) fn is_dependent_argument(
        &self,
        argument: &Argument,
        is_open: &dyn Fn(usize) -> bool,
    ) -> bool {
        match argument {
            Argument::Type(ty) => self.is_dependent(*ty, is_open),
            Argument::Parameter(index) => is_open(*index),
            Argument::Expansion(inner) => self.is_dependent_argument(inner, is_open),
            other => *other == Argument::Dependent,
        }
    }

    /// Whether two declarations of a template have the same type here.
    pub(super) fn same_pattern(&self, one: Type, other: Type) -> bool {
        one.is(other) || self.show(one.unqualified()) == self.show(other.unqualified())
    }

    /// What is not open in the pattern is checked later, when the declaration is read again.
    pub(super) fn deduce(&mut self, pattern: Type, actual: Type, slots: &mut Slots) -> bool {
        match (self.types.kind(pattern), self.types.kind(actual)) {
            (Kind::Parameter(index), _) => {
                let mut rest = actual;
                rest.is_const &= !pattern.is_const;
                rest.is_volatile &= !pattern.is_volatile;
                fill(slots, index, Argument::Type(rest))
            }
            (Kind::Pointer(inner), Kind::Pointer(actual))
            | (Kind::Reference(inner), Kind::Reference(actual))
            | (Kind::Moving(inner), Kind::Moving(actual)) => self.deduce(inner, actual, slots),
            (Kind::Array(inner, length), Kind::Array(actual, actual_length)) => {
                let fits = match (length, actual_length) {
                    (Length::Parameter(index), Length::Fixed(length)) => {
                        fill(slots, index, Argument::Value(length, Type::SIZE))
                    }
                    _ => true,
                };
                fits && self.deduce(inner, actual, slots)
            }
            (Kind::Function(pattern), Kind::Function(actual)) => {
                let [pattern, actual] =
                    [pattern, actual].map(|id| self.types.signatures[id].clone());
                // A signature doesn't say which of its parameters is a pack, so the template does.
                let written = pattern.parameters.iter().map(|&ty| {
                    match self.is_dependent(ty, &|index| self.open_packs.contains(&index)) {
                        true => Argument::Expansion(Box::new(Argument::Type(ty))),
                        false => Argument::Type(ty),
                    }
                });
                let (written, given): (Vec<_>, Vec<_>) = (
                    written.collect(),
                    actual
                        .parameters
                        .iter()
                        .copied()
                        .map(Argument::Type)
                        .collect(),
                );
                self.deduce(pattern.result, actual.result, slots)
                    && self.deduce_list(&written, &given, slots)
            }
            (Kind::Applied(template, list), Kind::Class(class)) => {
                let is_of_template = |front: &Self, class: usize| {
                    front.types.classes[class]
                        .instance_of
                        .clone()
                        .filter(|it| it.0 == template)
                };
                if is_of_template(self, class).is_none() {
                    self.attempt(|front| front.instantiate_class(class));
                }
                let found = std::iter::successors(Some(class), |&it| self.types.classes[it].base)
                    .find_map(|it| is_of_template(self, it));
                found.is_some_and(|(_, arguments)| {
                    self.deduce_list(&self.types.argument_lists[list].clone(), &arguments, slots)
                })
            }
            (Kind::Dependent, _) => true,
            _ => !self.is_dependent(pattern, &|_| true),
        }
    }

    fn deduce_list(
        &mut self,
        patterns: &[Argument],
        actual: &[Argument],
        slots: &mut Slots,
    ) -> bool {
        let flat = actual.iter().flat_map(|it| {
            if let Argument::Pack(elements) = it {
                &elements[..]
            } else {
                std::slice::from_ref(it)
            }
        });
        let flat: Vec<&Argument> = flat.collect();
        patterns
            .iter()
            .enumerate()
            .all(|(position, pattern)| match pattern {
                Argument::Expansion(each) => self.deduce_pack(
                    flat.get(position..).unwrap_or_default(),
                    slots,
                    |front, actual, slots| front.deduce_argument(each, actual, slots),
                ),
                _ => flat
                    .get(position)
                    .is_some_and(|actual| self.deduce_argument(pattern, actual, slots)),
            })
    }

    fn deduce_argument(
        &mut self,
        pattern: &Argument,
        actual: &Argument,
        slots: &mut Slots,
    ) -> bool {
        match (pattern, actual) {
            (Argument::Type(pattern), Argument::Type(actual)) => {
                self.deduce(*pattern, *actual, slots)
            }
            (Argument::Parameter(index), _) => fill(slots, *index, actual.clone()),
            _ => true,
        }
    }

    /// Each item gives one more element to the packs that its pattern holds.
    fn deduce_pack<T>(
        &mut self,
        items: &[T],
        slots: &mut Slots,
        mut each: impl FnMut(&mut Self, &T, &mut Slots) -> bool,
    ) -> bool {
        let packs = self.open_packs.clone();
        let mut elements = vec![Vec::new(); packs.len()];
        let before: Slots = packs.iter().map(|&index| slots[index].take()).collect();
        for item in items {
            if !each(self, item, slots) {
                return false;
            }
            for (elements, &index) in elements.iter_mut().zip(&packs) {
                elements.extend(slots[index].take());
            }
        }
        for ((elements, before), index) in elements.into_iter().zip(before).zip(packs) {
            slots[index] = before.or((!elements.is_empty()).then_some(Argument::Pack(elements)));
        }
        true
    }

    fn with_packs_of<T>(
        &mut self,
        parameters: &[TemplateParameter],
        deduce: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let packs = (0..parameters.len())
            .filter(|&index| parameters[index].is_pack)
            .collect();
        let outer = std::mem::replace(&mut self.open_packs, packs);
        let result = deduce(self);
        self.open_packs = outer;
        result
    }

    /// For a class template's specialisation.
    pub(super) fn deduce_arguments(
        &mut self,
        parameters: &[TemplateParameter],
        patterns: &[Argument],
        actual: &[Argument],
    ) -> Option<Slots> {
        let mut slots = vec![None; parameters.len()];
        self.with_packs_of(parameters, |front| {
            front.deduce_list(patterns, actual, &mut slots)
        })
        .then_some(slots)
    }

    pub(super) fn deduce_call(
        &mut self,
        own: &[TemplateParameter],
        parameters: &[Parameter],
        arguments: &[Expression],
        mut slots: Slots,
    ) -> Option<Slots> {
        let least = parameters
            .iter()
            .filter(|it| it.default.is_none() && !it.is_in_pack)
            .count();
        let is_open: Vec<bool> = slots.iter().map(Option::is_none).collect();
        let fits = |front: &mut Self| {
            parameters
                .iter()
                .zip(0..arguments.len())
                .all(|(parameter, position)| match parameter.ty {
                    // What the call spells out takes any argument that converts to it.
                    pattern
                        if !front
                            .is_dependent(pattern, &|index| is_open.get(index) == Some(&true)) =>
                    {
                        true
                    }
                    pattern if parameter.is_in_pack => front.deduce_pack(
                        &arguments[position..],
                        &mut slots,
                        |front, argument, slots| front.deduce_from(pattern, argument, slots),
                    ),
                    pattern => front.deduce_from(pattern, &arguments[position], &mut slots),
                })
        };
        (arguments.len() >= least && self.with_packs_of(own, fits)).then_some(slots)
    }

    pub(super) fn deduce_from(
        &mut self,
        pattern: Type,
        argument: &Expression,
        slots: &mut Slots,
    ) -> bool {
        let (inner, mut actual) = (self.types.referent(pattern), argument.ty);
        match (&argument.form, self.types.kind(inner)) {
            (Form::Braces(items), Kind::Applied(template, list))
                if self.is_initializer_list(template) =>
            {
                let Some(&Argument::Type(element)) = self.types.argument_lists[list].first() else {
                    return false;
                };
                return items
                    .iter()
                    .all(|item| self.deduce_from(element, item, slots));
            }
            (Form::Braces(_), _) => return true,
            (Form::Overloads(_), _) => match self.attempt(|front| front.resolved(argument.clone()))
            {
                Some(function) => actual = function.ty,
                None => return true,
            },
            _ => {}
        }
        match (self.types.kind(pattern), self.types.kind(inner)) {
            (Kind::Moving(_), Kind::Parameter(_))
                if argument.category == Category::Place && !inner.is_const =>
            {
                let reference = self.types.reference_to(actual);
                self.deduce(inner, reference, slots)
            }
            (Kind::Reference(_) | Kind::Moving(_), _) => self.deduce(inner, actual, slots),
            _ => {
                let decayed = self.types.decayed(actual);
                self.deduce(pattern.unqualified(), decayed, slots)
            }
        }
    }

    pub(super) fn is_initializer_list(&self, template: TemplateId) -> bool {
        self.spelling(self.templates[template].name) == "initializer_list"
    }

    /// How much a pattern asks of a type. Of two templates that both fit, the heavier is chosen.
    pub(super) fn weight(&self, ty: Type) -> u32 {
        const CONCRETE: u32 = 100;
        u32::from(ty.is_const)
            + match self.types.kind(ty) {
                Kind::Parameter(_) | Kind::Dependent => 0,
                Kind::Pointer(inner)
                | Kind::Reference(inner)
                | Kind::Moving(inner)
                | Kind::Array(inner, _) => 2 + self.weight(inner),
                Kind::Applied(_, list) => {
                    4 + self.types.argument_lists[list]
                        .iter()
                        .map(|it| self.argument_weight(it))
                        .sum::<u32>()
                }
                _ => CONCRETE,
            }
    }

    pub(super) fn argument_weight(&self, argument: &Argument) -> u32 {
        match argument {
            Argument::Type(ty) => 1 + self.weight(*ty),
            Argument::Expansion(_) => 0,
            Argument::Parameter(_) | Argument::Dependent => 1,
            _ => 1 + self.weight(Type::INT),
        }
    }
}

fn fill(slots: &mut Slots, index: usize, found: Argument) -> bool {
    match slots
        .get_mut(index)
        .map(|slot| &*slot.get_or_insert_with(|| found.clone()))
    {
        Some(Argument::Value(bits, _)) => {
            matches!(found, Argument::Value(other, _) if other == *bits)
        }
        known => known == Some(&found),
    }
}
