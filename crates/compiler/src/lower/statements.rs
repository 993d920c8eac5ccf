//! Lowers statements.

use blockwave_program::arithmetic::Comparison;
use blockwave_program::{Instruction, NativeCall};

use super::builder::{Label, Value, ZERO};
use super::calls::Wanted;
use super::function::Lowering;
use super::lifetimes::Cleanup;
use super::places::Place;
use crate::error::Result;
use crate::tree::{Expression, Form, LabelId, LocalId, Statement};

impl Lowering<'_, '_> {
    /// What they declare stays in scope.
    pub fn statements(&mut self, statements: &[Statement]) -> Result<()> {
        let mut is_reachable = true;
        for statement in statements {
            // Code after a jump is dropped, so that `if (__is_device()) return …;` hides the host's part.
            is_reachable |= statement.has_label();
            if is_reachable
                || matches!(statement, Statement::Declare(..))
                    && statements.iter().any(Statement::has_label)
            {
                self.has_left = false;
                self.statement(statement)?;
                is_reachable &= !self.has_left;
            }
        }
        self.has_left = !is_reachable;
        Ok(())
    }

    /// `has_left` then says whether it ends in a jump on every path, as far as that is plain.
    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Block(statements) => return self.block(statements),
            Statement::If(test, then, otherwise) => {
                return self.if_statement(test, then, otherwise);
            }
            Statement::Expression(expression) => self.scoped(|this| {
                this.mark(expression.at);
                this.effect(expression)
            })?,
            Statement::Declare(id, value) => self.declare(*id, value)?,
            Statement::DeclareArray(id, bytes) => self.declare_array(*id, bytes)?,
            Statement::Loop {
                tests_first,
                condition,
                step,
                body,
            } => self.repeat(*tests_first, condition, step.as_ref(), body)?,
            Statement::Switch {
                value,
                cases,
                default,
                body,
            } => self.switch(value, cases, *default, body)?,
            Statement::Label(id) => {
                let label = self.current().labels[*id];
                self.place_label(label);
            }
            Statement::Goto(id) => {
                let label = self.current().labels[*id];
                self.out.jump(label);
            }
            Statement::Break | Statement::Continue => {
                let activation = self.current();
                let exits = if matches!(statement, Statement::Break) {
                    &activation.breaks
                } else {
                    &activation.continues
                };
                if let Some(&(label, cleanups)) = exits.last() {
                    self.clean_up_for_jump(cleanups)?;
                    self.out.jump(label);
                }
            }
            Statement::Return(value, at) => {
                self.mark(*at);
                self.return_statement(value.as_ref())?;
            }
            Statement::Try(enter, body, leave) => self.scoped(|this| {
                this.effect(enter)?;
                this.cleanups.push(Cleanup::Run(leave.clone().into()));
                this.statement(body)
            })?,
        }
        self.has_left = matches!(
            statement,
            Statement::Goto(_) | Statement::Break | Statement::Continue | Statement::Return(..)
        );
        Ok(())
    }

    fn block(&mut self, statements: &[Statement]) -> Result<()> {
        let mut has_left = false;
        self.scoped(|this| {
            this.statements(statements)
                .map(|()| has_left = this.has_left)
        })?;
        self.has_left = has_left;
        Ok(())
    }

    fn declare(&mut self, id: LocalId, value: &Expression) -> Result<()> {
        let (local, key) = (self.current().body.locals[id], (self.current().path, id));
        self.mark(local.at);
        if self.types().is_reference(local.ty) {
            let home = self.out.temporary();
            let (objects, in_use) = (self.objects.len(), self.out.registers_in_use());
            let cleanups = self.cleanups.len();
            let place = self
                .place(value)
                .map(|place| self.settled(place, Some(home)))?;
            self.current().locals[id] = Some(place);
            self.clean_up(cleanups)?;
            // It may refer to a temporary of this very line, whose registers must then stay.
            if !matches!(place, Place::Object { object, .. } if object >= objects) {
                self.out.release(in_use);
            }
            return Ok(());
        }
        let is_result = self.current().body.result_local == Some(id);
        if let Some(target) = self.current().target.filter(|_| is_result) {
            self.current().locals[id] = Some(target);
            return self.scoped(|this| this.build(value, target));
        }
        let place = self.new_object(key, &local, matches!(value.form, Form::Unset));
        self.current().locals[id] = Some(place);
        self.scoped(|this| this.build(value, place))?;
        self.show(&local, place);
        if self.types().destructor(local.ty).is_some() {
            self.cleanups.push(Cleanup::Destroy(place, local.ty));
        }
        Ok(())
    }

    fn declare_array(&mut self, id: LocalId, bytes: &Expression) -> Result<()> {
        let (local, bytes) = (self.current().body.locals[id], self.value(bytes)?);
        self.mark(local.at);
        let element_bytes = u32::try_from(self.bytes_of(self.types().element(local.ty))).ok();
        let address = self.runtime_call(NativeCall::ALLOCATE, bytes, element_bytes);
        self.current().locals[id] = Some(Place::at(address));
        self.cleanups.push(Cleanup::Free(address));
        Ok(())
    }

    fn test(&mut self, test: &Expression, when: bool, label: Label) -> Result<Option<bool>> {
        let mut known = None;
        self.mark(test.at);
        self.scoped(|this| this.branch(test, when, label).map(|result| known = result))?;
        Ok(known)
    }

    fn if_statement(
        &mut self,
        test: &Expression,
        then: &Statement,
        otherwise: &Statement,
    ) -> Result<()> {
        let (second, end) = (self.out.label(), self.out.label());
        match self.test(test, false, second)? {
            Some(known) if !then.has_label() && !otherwise.has_label() => {
                return self.deeper(|this| this.statement(if known { then } else { otherwise }));
            }
            Some(false) => self.out.jump(second),
            _ => {}
        }
        self.deeper(|this| this.statement(then))?;
        let has_second =
            !matches!(otherwise, Statement::Block(statements) if statements.is_empty());
        let first_has_left = self.has_left;
        if has_second && !first_has_left {
            self.out.jump(end);
        }
        self.place_label(second);
        self.deeper(|this| this.statement(otherwise))?;
        self.place_label(end);
        self.has_left &= first_has_left;
        Ok(())
    }

    fn repeat(
        &mut self,
        tests_first: bool,
        condition: &Expression,
        step: Option<&Expression>,
        body: &Statement,
    ) -> Result<()> {
        let ([top, next, end], cleanups) =
            ([(); 3].map(|()| self.out.label()), self.cleanups.len());
        if tests_first && self.test(condition, false, end)? == Some(false) {
            self.out.jump(end);
        }
        self.place_label(top);
        self.current().breaks.push((end, cleanups));
        self.current().continues.push((next, cleanups));
        self.deeper(|this| this.statement(body))?;
        self.current().breaks.pop();
        self.current().continues.pop();
        self.place_label(next);
        if let Some(step) = step {
            let position = self.out.position();
            (self.out.loop_steps).extend(self.job.is_device.then_some(position));
            self.scoped(|this| this.effect(step))?;
        }
        // Lanes must go round together, so a warp has only one way back.
        let has_many_exits = self.job.is_device
            && matches!(condition.form, Form::Or(..) | Form::And(..) | Form::Not(_));
        let goes_back = match has_many_exits {
            true => self.test(condition, false, end)? != Some(false),
            false => self.test(condition, true, top)? == Some(true),
        };
        if goes_back {
            self.out.jump(top);
        }
        self.place_label(end);
        Ok(())
    }

    fn switch(
        &mut self,
        value: &Expression,
        cases: &[(u64, LabelId)],
        default: Option<LabelId>,
        body: &Statement,
    ) -> Result<()> {
        let (end, left, labels) = (
            self.out.label(),
            self.out.temporary(),
            self.current().labels.clone(),
        );
        self.mark(value.at);
        self.scoped(|this| {
            let (since, value) = (this.out.position(), this.value(value)?);
            this.out.copy(left, value, since);
            Ok(())
        })?;
        for &(case, label) in cases {
            let (right, target) = (
                self.out.register(Value::Constant(case)),
                self.out.target(labels[label]),
            );
            self.out.emit(Instruction::Branch {
                op: Comparison::Equal,
                left,
                right,
                when: true,
                target,
            });
        }
        self.out.jump(default.map_or(end, |label| labels[label]));
        let cleanups = self.cleanups.len();
        self.current().breaks.push((end, cleanups));
        self.deeper(|this| this.statement(body))?;
        self.current().breaks.pop();
        self.place_label(end);
        Ok(())
    }

    fn return_statement(&mut self, value: Option<&Expression>) -> Result<()> {
        let (exit, keep) = (self.current().exit, self.current().cleanups);
        let (in_use, cleanups, since) = (
            self.out.registers_in_use(),
            self.cleanups.len(),
            self.out.position(),
        );
        let result = value
            .map(|value| self.returned(value, Wanted::Result))
            .transpose()?;
        let result = result.map_or(ZERO, |result| self.passed_value(result));
        if let Some((_, register)) =
            exit.filter(|_| !self.current().result.is(crate::types::Type::VOID))
        {
            self.out.copy(register, result, since);
        }
        let result = if keep < self.cleanups.len() {
            self.out.snapshot(result)
        } else {
            result
        };
        self.clean_up(cleanups)?;
        self.clean_up_for_jump(keep)?;
        match exit {
            Some((label, _)) => self.out.jump(label),
            None => {
                let value = self.out.register(result);
                self.out.emit(Instruction::Return { value });
            }
        }
        self.out.release(in_use);
        Ok(())
    }
}
