//! Building and destroying objects, on the heap too, and the cleanups that leaving a scope runs.

use blockwave_program::arithmetic::{Binary, Comparison};
use blockwave_program::{Instruction, NativeCall};

use super::builder::{Value, ZERO};
use super::calls::{Passed, Wanted};
use super::function::Lowering;
use super::places::Place;
use crate::error::{Result, fail};
use crate::tree::{Expression, Form, FunctionId};
use crate::types::{Kind, Type};

#[derive(Clone)]
pub(super) enum Cleanup {
    Destroy(Place, Type),
    /// An array of variable length lies on the heap.
    Free(Value),
    Run(std::rc::Rc<Expression>),
}

impl Lowering<'_, '_> {
    /// At its end, what it made is destroyed and its registers are free again.
    pub fn scoped(&mut self, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (in_use, cleanups, aliases) = (
            self.out.registers_in_use(),
            self.cleanups.len(),
            self.aliases.len(),
        );
        let shown = self.out.shown_in_scope();
        self.deeper(lower)?;
        self.clean_up(cleanups)?;
        self.out.end_scope(shown);
        self.aliases.truncate(aliases);
        self.out.release(in_use);
        Ok(())
    }

    pub fn clean_up(&mut self, keep: usize) -> Result<()> {
        self.clean_up_for_jump(keep)?;
        self.cleanups.truncate(keep);
        Ok(())
    }

    /// The code after the jump still has them to run.
    pub fn clean_up_for_jump(&mut self, keep: usize) -> Result<()> {
        for position in (keep..self.cleanups.len()).rev() {
            match self.cleanups[position].clone() {
                Cleanup::Destroy(place, ty) => self.scoped(|this| this.destroy(place, ty))?,
                Cleanup::Free(pointer) => drop(self.runtime_call(NativeCall::FREE, pointer, None)),
                Cleanup::Run(call) => self.effect(&call)?,
            }
        }
        Ok(())
    }

    pub fn destroy(&mut self, place: Place, ty: Type) -> Result<()> {
        match (self.types().destructor(ty), self.types().kind(ty)) {
            (None, _) => Ok(()),
            (_, Kind::Array(element, _)) => {
                let count = Value::Constant(self.bytes_of(ty) / self.bytes_of(element).max(1));
                self.each_element(place, count, element, true, |this, place| {
                    this.destroy(place, element)
                })
            }
            (Some(id), _) => self
                .invoke(
                    id,
                    vec![Passed::Place(place)],
                    Vec::new(),
                    Wanted::Nothing,
                    id,
                )
                .map(drop),
        }
    }

    pub fn each_element(
        &mut self,
        array: Place,
        count: Value,
        element: Type,
        is_backwards: bool,
        each: impl FnOnce(&mut Self, Place) -> Result<()>,
    ) -> Result<()> {
        let (start, bytes) = (Place::at(self.address(array)), self.bytes_of(element));
        let (done, [top, end]) = (self.out.variable(), [(); 2].map(|()| self.out.label()));
        let count_register = self.out.register(count);
        let branch = |this: &mut Self, when, label| {
            let target = this.out.target(label);
            this.out.emit(Instruction::Branch {
                op: Comparison::LessU64,
                left: done,
                right: count_register,
                when,
                target,
            });
        };
        self.out.copy(done, ZERO, usize::MAX);
        branch(self, false, end);
        self.place_label(top);
        self.scoped(|this| {
            let before = this.out.snapshot(Value::Register(done));
            let (since, next) = (
                this.out.position(),
                this.binary(Binary::Add64, before, Value::Constant(1)),
            );
            this.out.copy(done, next, since);
            let index = if is_backwards {
                this.binary(Binary::Subtract64, count, Value::Register(done))
            } else {
                before
            };
            let place = this.indexed(start, index, bytes);
            each(this, place)
        })?;
        branch(self, true, top);
        self.place_label(end);
        Ok(())
    }

    pub fn build_at(&mut self, expression: &Expression) -> Result<Place> {
        let Form::BuildAt {
            pointer,
            count,
            value,
        } = &expression.form
        else {
            return fail(expression.at, "This builds nothing.");
        };
        let count = count.as_ref().map(|count| self.value(count)).transpose()?;
        self.mark(expression.at);
        let place = match pointer.form {
            Form::Allocate(each) => {
                let bytes = self.binary(
                    Binary::Multiply64,
                    count.unwrap_or(Value::Constant(1)),
                    Value::Constant(each),
                );
                Place::at(self.runtime_call(NativeCall::ALLOCATE, bytes, u32::try_from(each).ok()))
            }
            _ => self
                .pointee(pointer)
                .map(|place| self.settled(place, None))?,
        };
        match count {
            Some(count) if !matches!(value.form, Form::Unset) => {
                self.each_element(place, count, value.ty, false, |this, element| {
                    this.build(value, element)
                })?
            }
            _ => self.build(value, place)?,
        }
        Ok(place)
    }

    pub fn delete(
        &mut self,
        pointer: &Expression,
        is_array: bool,
        release: Option<FunctionId>,
    ) -> Result<()> {
        let (address, ty) = (
            self.value(pointer)?,
            self.types().pointee(pointer.ty).unwrap_or(Type::VOID),
        );
        let (address, end) = (self.out.snapshot(address), self.out.label());
        self.mark(pointer.at);
        if self.types().destructor(ty).is_some() {
            let ([left, right], target) = (
                [address, ZERO].map(|it| self.out.register(it)),
                self.out.target(end),
            );
            self.out.emit(Instruction::Branch {
                op: Comparison::Equal,
                left,
                right,
                when: true,
                target,
            });
            if is_array {
                let bytes = self.runtime_call(NativeCall::SIZE, address, None);
                let count = self.binary(
                    Binary::DivideU64,
                    bytes,
                    Value::Constant(self.bytes_of(ty).max(1)),
                );
                self.each_element(Place::at(address), count, ty, true, |this, place| {
                    this.destroy(place, ty)
                })?;
            } else {
                self.destroy(Place::at(address), ty)?;
            }
        }
        match release {
            Some(id) => drop(self.invoke(
                id,
                vec![Passed::Value(address)],
                Vec::new(),
                Wanted::Nothing,
                id,
            )?),
            None => drop(self.runtime_call(NativeCall::FREE, address, None)),
        }
        self.place_label(end);
        Ok(())
    }
}
