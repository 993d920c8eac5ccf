//! The members and elements of `const` objects, where they are known when compiling. So a
//! `constexpr dim3` can size an array, and a kernel can read a `constexpr` structure.

use std::rc::Rc;

use super::Front;
use super::constants::Evaluator;
use crate::tree::{Callee, Expression, Form, GlobalId, LocalId, Statement};
use crate::types::Type;

/// Each number's offset, type and bits.
pub(super) type Parts = Vec<(u64, Type, u64)>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Global(GlobalId),
    /// With its function.
    Local(Option<usize>, LocalId),
}

impl Front {
    pub(super) fn note_constant_object(&mut self, holder: Holder, ty: Type, value: &Expression) {
        if ty.is_const && !ty.is_volatile && self.types.scalar(ty).is_none() {
            let mut parts = Vec::new();
            if self
                .evaluator(|evaluator| evaluator.object(value, 0, &mut parts))
                .is_some()
            {
                self.constant_objects.insert(holder, Rc::new(parts));
            }
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn object(
        &mut self,
        value: &Expression,
        start: u64,
        parts: &mut Parts,
    ) -> Option<()> {
        match &value.form {
            _ if self.front.types.scalar(value.ty).is_some() => {
                parts.push((start, value.ty, self.value(value)?))
            }
            Form::Aggregate { parts: inner, .. } => inner
                .iter()
                .try_for_each(|(offset, part)| self.object(part, start + offset, parts))?,
            Form::Load(inner) | Form::Temporary(inner) | Form::Retyped(inner)
                if inner.ty.is(value.ty) =>
            {
                self.deeper(|this| this.object(inner, start, parts))?
            }
            Form::Local(_) | Form::Global(_) if self.front.is_surveying => {
                let whole = self.locate(value)?.0;
                parts.extend(
                    whole
                        .iter()
                        .map(|&(offset, ty, bits)| (start + offset, ty, bits)),
                );
            }
            // A constructor that only gives values to its members.
            Form::Call(call) if let Callee::Constructor(id, _) = call.callee => {
                self.within_call(id, &call.arguments, |this, statements| {
                    statements.iter().try_for_each(|statement| match statement {
                        Statement::Expression(Expression {
                            form: Form::BuildAt { pointer, value, .. },
                            ..
                        }) if let Form::AddressOf(member) = &pointer.form
                            && let Form::Member(_, offset) = member.form =>
                        {
                            this.deeper(|this| this.object(value, start + offset, parts))
                        }
                        _ => None,
                    })
                })?;
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn part(&mut self, place: &Expression) -> Option<u64> {
        let (parts, offset) = self
            .locate(place)
            .filter(|_| place.ty.is_const || self.front.is_surveying)?;
        self.steps += parts.len() as u32 / 64;
        parts
            .iter()
            .find(|part| part.0 == offset && part.1.is(place.ty))
            .map(|part| part.2)
    }

    fn locate(&mut self, place: &Expression) -> Option<(Rc<Parts>, u64)> {
        let holder = match &place.form {
            Form::Global(id) => Holder::Global(*id),
            Form::Local(id) if self.locals.is_none() => {
                Holder::Local(self.front.body.function, *id)
            }
            Form::Member(whole, offset) => {
                return self
                    .locate(whole)
                    .map(|(parts, start)| (parts, start + offset));
            }
            Form::Dereference(pointer)
                if let Form::Offset(array, index, scale) = &pointer.form
                    && let Form::AddressOf(array) = &array.form =>
            {
                let (parts, start) = self.locate(array)?;
                return Some((
                    parts,
                    start.wrapping_add(self.value(index)?.wrapping_mul(*scale)),
                ));
            }
            _ => return None,
        };
        Some((self.front.constant_objects.get(&holder)?.clone(), 0))
    }
}
