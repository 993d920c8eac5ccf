//! Lowers an expression for its value, its place, the object that it builds, or its effects alone.

use std::rc::Rc;

use blockwave_program::arithmetic::Comparison;
use blockwave_program::{Instruction, Storage, pointer};

use super::builder::{Value, ZERO};
use super::calls::{Passed, Wanted};
use super::function::Lowering;
use super::host_variable_message;
use super::lifetimes::Cleanup;
use super::places::Place;
use crate::error::{Result, fail};
use crate::token::Symbol;
use crate::tree::{Expression, Form, GlobalId, Local};
use crate::types::Type;

/// A table of constants longer than this is copied from the program's data.
const LONGEST_TABLE_IN_CODE: usize = 16;

impl Lowering<'_, '_> {
    pub fn value(&mut self, expression: &Expression) -> Result<Value> {
        self.deeper(|this| this.scalar(expression))
    }

    fn scalar(&mut self, expression: &Expression) -> Result<Value> {
        Ok(match &expression.form {
            Form::Constant(bits) => Value::Constant(*bits),
            Form::Function(id) => {
                self.mark(expression.at);
                Value::Constant(self.linker.callable(
                    self.job.front,
                    *id,
                    self.job.is_device,
                    self.at,
                )?)
            }
            _ if expression.is_place() => self.loaded(expression)?,
            Form::Load(place) => self.loaded(place)?,
            Form::Special(which) => self.special(*which, expression.at)?,
            Form::AddressOf(_) | Form::Offset(..) => {
                let place = self.pointee(expression)?;
                self.address(place)
            }
            Form::Retyped(inner) => self.value(inner)?,
            Form::Unary(op, inner) => self.value(inner).map(|value| self.unary(*op, value))?,
            Form::Binary(op, left, right) => {
                self.binary_expression(expression, *op, left, right)?
            }
            Form::Compare { .. } => self
                .comparison(expression)
                .map(|(op, operands)| self.compare(op, operands))?,
            Form::Not(inner) => self
                .value(inner)
                .map(|value| self.compare(Comparison::Equal, [value, ZERO]))?,
            Form::And(..) | Form::Or(..) => {
                let [yes, no] =
                    [1, 0].map(|bits| Expression::constant(bits, Type::BOOL, expression.at));
                self.either(expression, [&yes, &no], Self::value)?
            }
            Form::Conditional(test, then, otherwise) => {
                self.either(test, [then, otherwise], Self::value)?
            }
            Form::Comma(left, right) => self.effect(left).and_then(|()| self.value(right))?,
            Form::Update { .. } => self.update(expression, true)?.1,
            Form::Old => self.old(),
            Form::Call(call) => self.call(expression, call, Wanted::Result)?.value(),
            Form::BuildAt { .. } => self.build_at(expression).map(|place| self.address(place))?,
            Form::Statements(statements, last) => self
                .statements(statements)
                .and_then(|()| self.value(last))?,
            Form::Destroy(_) | Form::Delete { .. } | Form::Unset => {
                self.effect(expression).map(|()| ZERO)?
            }
            _ => return fail(expression.at, "This can't be used as a value."),
        })
    }

    /// A choice between two places becomes one between their values, so that neither needs an address.
    pub fn loaded(&mut self, place: &Expression) -> Result<Value> {
        let found = match &place.form {
            Form::Conditional(test, then, otherwise) => {
                return self.either(test, [then, otherwise], Self::value);
            }
            Form::Assign(to, value) => return self.assign(to, value, true).map(|it| it.1),
            Form::Update { .. } => return self.update(place, true).map(|it| it.1),
            Form::Call(call) => match self.call(place, call, Wanted::Referent)? {
                Passed::Referent(value) => return Ok(value),
                passed => passed.place(),
            },
            _ => self.place(place)?,
        };
        self.mark(place.at);
        Ok(self.load(found, place.ty))
    }

    fn either(
        &mut self,
        test: &Expression,
        arms: [&Expression; 2],
        lower: fn(&mut Self, &Expression) -> Result<Value>,
    ) -> Result<Value> {
        let result = self.out.temporary();
        self.choose(test, arms, |this, arm| {
            let (since, value) = (this.out.position(), lower(this, arm)?);
            this.out.copy(result, value, since);
            Ok(())
        })?;
        Ok(Value::Register(result))
    }

    pub fn place(&mut self, expression: &Expression) -> Result<Place> {
        self.deeper(|this| this.located(expression))
    }

    fn located(&mut self, expression: &Expression) -> Result<Place> {
        Ok(match &expression.form {
            _ if !expression.is_place() => self.temporary(expression)?,
            Form::Local(id) => match self.current().locals.get(*id).copied().flatten() {
                Some(place) => place,
                None => return fail(expression.at, "This variable can't be used here."),
            },
            Form::Global(id) => self.global(*id, expression)?,
            Form::Text(bytes) => Place::at(Value::Constant(self.linker.text(bytes))),
            Form::Function(_) => Place::at(self.value(expression)?),
            Form::Dereference(pointer) => self.pointee(pointer)?,
            Form::Member(whole, offset) => {
                self.place(whole).map(|whole| self.moved(whole, *offset))?
            }
            Form::Temporary(value) => self.temporary(value)?,
            Form::Retyped(inner) => self.place(inner)?,
            Form::Conditional(test, then, otherwise) => {
                Place::at(self.either(test, [then, otherwise], |this, arm| {
                    this.place(arm).map(|place| this.address(place))
                })?)
            }
            Form::Comma(left, right) => self.effect(left).and_then(|()| self.place(right))?,
            Form::Assign(place, value) => self.assign(place, value, false)?.0,
            Form::Update { .. } => self.update(expression, false)?.0,
            Form::Call(call) => self.call(expression, call, Wanted::Result)?.place(),
            _ => {
                return fail(
                    expression.at,
                    "This belongs to an object, and there is no object here.",
                );
            }
        })
    }

    /// What a pointer points to, without making the pointer itself where that can be helped.
    pub fn pointee(&mut self, pointer: &Expression) -> Result<Place> {
        self.deeper(|this| match &pointer.form {
            Form::AddressOf(place) => this.place(place),
            Form::Retyped(inner) if !inner.is_place() => this.pointee(inner),
            Form::Offset(start, index, scale) => {
                let (start, index) = (this.pointee(start)?, this.value(index)?);
                this.mark(pointer.at);
                Ok(this.indexed(start, index, *scale))
            }
            _ => this.value(pointer).map(Place::at),
        })
    }

    fn global(&mut self, id: GlobalId, expression: &Expression) -> Result<Place> {
        self.mark(expression.at);
        let global = &self.front().globals[id];
        let (storage, name) = (global.storage.clone(), self.front().spelling(global.name));
        let is_shared = matches!(storage, Storage::Shared | Storage::DynamicShared);
        match (self.job.is_device, global.constant) {
            (true, Some(bits)) if storage == Storage::Host => {
                let key = (self.current().path, std::ptr::from_ref(expression).addr());
                let local = Local {
                    name: Symbol::NONE,
                    ty: expression.ty,
                    at: self.at,
                    constant: None,
                };
                return Ok(self.parameter_object(key, &local, Value::Constant(bits), false));
            }
            (true, _) if storage == Storage::Host => {
                return fail(self.at, host_variable_message(name));
            }
            (false, _) if is_shared => {
                return fail(
                    self.at,
                    format!("`{name}` is in shared memory, so host code can't use it."),
                );
            }
            _ => {}
        }
        let number = self.linker.global(self.job.front, id, self.at)?;
        if is_shared {
            self.linker
                .shared
                .entry(self.job.number)
                .or_default()
                .push(number);
        }
        Ok(Place::at(Value::Constant(pointer::to_object(number + 1))))
    }

    fn temporary(&mut self, value: &Expression) -> Result<Place> {
        let key = (self.current().path, std::ptr::from_ref(value).addr());
        let place = self.new_object(
            key,
            &Local {
                name: Symbol::NONE,
                ty: value.ty,
                at: self.at,
                constant: None,
            },
            false,
        );
        self.build(value, place)?;
        if self.types().destructor(value.ty).is_some() {
            self.cleanups.push(Cleanup::Destroy(place, value.ty));
        }
        Ok(place)
    }

    /// Gives the place, and the value if that is wanted.
    fn assign(
        &mut self,
        place: &Expression,
        value: &Expression,
        is_wanted: bool,
    ) -> Result<(Place, Value)> {
        if self.types().scalar(place.ty).is_none() {
            let (from, to) = (self.place(value)?, self.place(place)?);
            self.mark(place.at);
            self.copy_object(
                to,
                from,
                place.ty,
                place.ty.is_volatile || value.ty.is_volatile,
            );
            return Ok((to, ZERO));
        }
        let (since, value) = (self.out.position(), self.value(value)?);
        let to = self.place(place)?;
        self.mark(place.at);
        self.store(
            to,
            place.ty,
            value,
            if is_wanted { usize::MAX } else { since },
        );
        Ok((to, value))
    }

    /// Gives the place, and the old or the new value if that is wanted.
    fn update(&mut self, expression: &Expression, is_wanted: bool) -> Result<(Place, Value)> {
        let Form::Update {
            place,
            value,
            gives_old,
        } = &expression.form
        else {
            return fail(expression.at, "This is not an assignment.");
        };
        let found = self.place(place)?;
        self.mark(expression.at);
        self.updates.push((found, place.ty, None));
        let old = if is_wanted && *gives_old {
            self.old()
        } else {
            ZERO
        };
        let old = self.out.snapshot(old);
        let (since, new) = (self.out.position(), self.value(value)?);
        self.updates.pop();
        self.mark(expression.at);
        let gives_new = is_wanted && !gives_old;
        self.store(
            found,
            place.ty,
            new,
            if gives_new { usize::MAX } else { since },
        );
        Ok((found, if gives_new { new } else { old }))
    }

    fn old(&mut self) -> Value {
        let Some((place, ty, known)) = self.updates.pop() else {
            return ZERO;
        };
        let value = known.unwrap_or_else(|| self.load(place, ty));
        self.updates.push((place, ty, Some(value)));
        value
    }

    pub fn effect(&mut self, expression: &Expression) -> Result<()> {
        self.deeper(|this| match &expression.form {
            Form::Constant(_)
            | Form::Unset
            | Form::Local(_)
            | Form::Global(_)
            | Form::Function(_) => Ok(()),
            Form::Retyped(inner) | Form::Unary(_, inner) | Form::Load(inner) => this.effect(inner),
            Form::Comma(left, right) => this.effect(left).and_then(|()| this.effect(right)),
            Form::Conditional(test, then, otherwise) => {
                this.choose(test, [&**then, otherwise], Self::effect)
            }
            Form::Update { .. } => this.update(expression, false).map(drop),
            Form::BuildAt { .. } => this.build_at(expression).map(drop),
            Form::Destroy(object) => this
                .place(object)
                .and_then(|place| this.destroy(place, object.ty)),
            Form::Delete {
                pointer,
                is_array,
                release,
            } => this.delete(pointer, *is_array, *release),
            Form::Statements(statements, last) => {
                this.statements(statements).and_then(|()| this.effect(last))
            }
            Form::Call(call)
                if expression.is_place() || this.types().class(expression.ty).is_none() =>
            {
                this.call(expression, call, Wanted::Nothing).map(drop)
            }
            _ if expression.is_place() || this.types().scalar(expression.ty).is_none() => {
                this.place(expression).map(drop)
            }
            _ => this.value(expression).map(drop),
        })
    }

    /// Gives the object at `place` its first value.
    pub fn build(&mut self, value: &Expression, place: Place) -> Result<()> {
        self.deeper(|this| match &value.form {
            Form::Unset => Ok(()),
            _ if value.ty.is(Type::VOID) => this.effect(value),
            _ if this.types().scalar(value.ty).is_some() => {
                let (since, scalar) = (this.out.position(), this.value(value)?);
                this.store(place, value.ty.unqualified(), scalar, since);
                Ok(())
            }
            Form::Load(source) => this.copy_from(source, place, value.ty),
            Form::Aggregate { is_zeroed, parts } => {
                this.aggregate(value.ty, *is_zeroed, parts, place)
            }
            Form::Repeat(each) => {
                let count = this.bytes_of(value.ty) / this.bytes_of(each.ty).max(1);
                this.each_element(
                    place,
                    Value::Constant(count),
                    each.ty,
                    false,
                    |this, element| this.build(each, element),
                )
            }
            Form::Call(call) => this.call(value, call, Wanted::Object(place)).map(drop),
            Form::Conditional(test, then, otherwise) => {
                this.choose(test, [&**then, otherwise], |this, arm| {
                    this.build(arm, place)
                })
            }
            Form::Comma(left, right) => this.effect(left).and_then(|()| this.build(right, place)),
            Form::Statements(statements, last) => this
                .statements(statements)
                .and_then(|()| this.build(last, place)),
            Form::Retyped(inner) => this.build(inner, place),
            _ => fail(value.at, "This can't be used as a value."),
        })
    }

    fn copy_from(&mut self, source: &Expression, place: Place, ty: Type) -> Result<()> {
        if let Form::Conditional(test, then, otherwise) = &source.form {
            return self.choose(test, [&**then, otherwise], |this, arm| {
                this.deeper(|this| this.copy_from(arm, place, ty))
            });
        }
        let from = self.place(source)?;
        self.mark(source.at);
        self.copy_object(place, from, ty, source.ty.is_volatile);
        Ok(())
    }

    fn aggregate(
        &mut self,
        ty: Type,
        is_zeroed: bool,
        parts: &[(u64, Expression)],
        place: Place,
    ) -> Result<()> {
        if is_zeroed {
            self.zero(place, ty);
        }
        let constants = parts
            .iter()
            .take_while(|part| part.1.as_constant().is_some())
            .count();
        let (table, rest) = parts.split_at(if constants > LONGEST_TABLE_IN_CODE {
            constants
        } else {
            0
        });
        if !table.is_empty() {
            let mut data = Vec::new();
            for (offset, part) in table {
                data.resize(*offset as usize, 0);
                data.extend(
                    &part.as_constant().unwrap_or(0).to_le_bytes()
                        [..self.bytes_of(part.ty) as usize],
                );
            }
            let (bytes, source) = (
                data.len() as u32,
                Value::Constant(self.linker.text(&Rc::from(data))),
            );
            let (destination, source) = (self.address_register(place), self.out.register(source));
            self.out.emit(Instruction::Copy {
                destination,
                source,
                bytes,
            });
        }
        for (offset, part) in rest {
            let (in_use, cleanups, inner) = (
                self.out.registers_in_use(),
                self.cleanups.len(),
                self.moved(place, *offset),
            );
            self.build(part, inner)?;
            if self.cleanups.len() == cleanups {
                self.out.release(in_use);
            }
        }
        Ok(())
    }
}
