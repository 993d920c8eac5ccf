//! The loop over a warp's instructions, with its branches.

use blockwave_program::arithmetic::{Binary, Comparison, MulAdd};
use blockwave_program::{Instruction, pointer};

use super::forms::Form;
use super::rows::{first_lane, lanes_where};
use super::warp::Wait;
use super::{Core, Flow, Stop};
use crate::halt::Limit;

/// Of the budget.
const TAINT_UNITS: u64 = 15;
const SWITCH_UNITS: u64 = 25;

impl Core<'_, '_> {
    /// Until no path of the warp can go on.
    pub(super) fn run_warp(&mut self) -> Result<(), Stop> {
        while !self.warp.awaits_turn
            && let Some((path, meets_at)) = self.warp.take()
        {
            (self.uncounted, self.path, self.meets_at) = (path.pc, path, meets_at);
            self.machine.budget.spend(SWITCH_UNITS);
            let outcome = self.run_path();
            self.count_up_to(
                self.path.pc + u32::from(outcome.as_ref().is_err_and(|it| *it != Stop::SliceOver)),
            );
            if self.is_watched {
                self.end_step();
            }
            if self.path.mask != 0 {
                self.warp.put(std::mem::take(&mut self.path));
            }
            outcome?;
        }
        Ok(())
    }

    fn run_path(&mut self) -> Result<(), Stop> {
        let code = &self.program.code[..];
        while self.path.pc < self.meets_at {
            let (pc, instruction) = (self.path.pc, &code[self.path.pc as usize]);
            if self.is_watched | !self.warp.taints.is_empty() {
                self.look_closely(*instruction);
            }
            let flow = match *instruction {
                Instruction::Jump { target } => {
                    self.jump(target)?;
                    continue;
                }
                Instruction::Return { value } => self.leave(value),
                _ => {
                    self.path.last_work = pc;
                    self.execute(instruction)?
                }
            };
            match flow {
                Flow::Next => self.path.pc = pc + 1,
                Flow::Moved => {}
                Flow::Switch => break,
            }
        }
        Ok(())
    }

    #[inline(always)]
    #[rustfmt::skip]
    fn execute(&mut self, instruction: &Instruction) -> Result<Flow, Stop> {
        match *instruction {
            Instruction::Move { to, from } => self.copy_row(self.at(to), self.at(from)),
            // The commonest operations each get code of their own, in which all is folded.
            Instruction::Binary { op: Binary::AddI32, to, left, right } => {
                self.compute_inline(Binary::AddI32, to, [left, right, right]);
            }
            Instruction::MulAdd { op, to, left, right, addend } => {
                let operands = [left, right, addend];
                match op {
                    MulAdd::I32 => self.compute_inline(MulAdd::I32, to, operands),
                    MulAdd::Wide => self.compute_inline(MulAdd::Wide, to, operands),
                    _ => self.multiply_add(op, to, operands),
                }
            }
            Instruction::Unary { op, to, from } => self.compute(op, to, [from; 3]),
            Instruction::Binary { op, to, left, right } => {
                self.spend_on(op);
                self.compute(op, to, [left, right, right]);
            }
            Instruction::Compare { op, to, left, right } => self.compute(op, to, [left, right, right]),
            Instruction::Branch { op, left, right, when, target } => {
                let holds = match op {
                    Comparison::LessI32 => self.test(Comparison::LessI32, left, right),
                    _ => self.test(op, left, right),
                };
                return self.branch(if when { holds } else { !holds }, target);
            }
            Instruction::Load { access, to, at } => return self.load(access, to, at),
            Instruction::Store { access, from, at } => self.store(access, from, at)?,
            _ => return self.execute_rare(instruction),
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn execute_rare(&mut self, instruction: &Instruction) -> Result<Flow, Stop> {
        match *instruction {
            Instruction::Maths {
                op,
                to,
                left,
                right,
            } => self.maths(op, to, left, right),
            Instruction::Call {
                function,
                first,
                to,
            } => return self.call(function, first, to),
            Instruction::Frame { to, slot } => {
                let pointer = pointer::to_object(self.frame_object(slot)?);
                self.set_form(self.at(to), Form::flat(pointer));
            }
            Instruction::Special { which, to } => self.special(which, to),
            Instruction::Unset { flag, .. }
                if self.form(self.at(flag)).is_flat() && self.form(self.at(flag)).first != 0 => {}
            _ => return self.execute_on_rows(instruction),
        }
        Ok(Flow::Next)
    }

    fn execute_on_rows(&mut self, instruction: &Instruction) -> Result<Flow, Stop> {
        self.write_out_all(*instruction);
        self.spend_on_lanes();
        match *instruction {
            Instruction::CallPointer { pointer, first, to } => {
                return self.call_pointer(pointer, first, to);
            }
            Instruction::Native { call, first, to } => self.call_native(call, first, to)?,
            Instruction::Copy {
                destination,
                source,
                bytes,
            } => self.copy(destination, Some(source), bytes)?,
            Instruction::Zero { destination, bytes } => self.copy(destination, None, bytes)?,
            Instruction::Undefine { slot } => self.undefine(slot)?,
            Instruction::Unset { value, flag, name } => {
                let flags = self.row(flag);
                let unset = lanes_where(self.path.mask, |lane| flags[lane] == 0);
                if unset != 0 {
                    self.taint(self.at(value), unset, pointer::to_object(name + 1), 0);
                }
            }
            Instruction::Barrier { .. } => {
                self.count_up_to(self.path.pc + 1);
                self.path.wait = Wait::Barrier;
                return Ok(Flow::Switch);
            }
            Instruction::Fence => return Ok(self.fence()),
            Instruction::Atomic { .. } => return self.atomic(instruction),
            _ => return Ok(self.exchange(instruction)),
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn branch(&mut self, jumping: u32, target: u32) -> Result<Flow, Stop> {
        let jumping = jumping & self.path.mask;
        if jumping == 0 {
            return Ok(Flow::Next);
        }
        if jumping != self.path.mask {
            let (staying, next) = (self.path.mask & !jumping, self.path.pc + 1);
            if target >= next {
                self.split_off(jumping, target);
                return Ok(Flow::Next);
            }
            self.split_off(staying, next);
        }
        self.jump(target)?;
        Ok(Flow::Moved)
    }

    /// Leaves some lanes to go on later, from an instruction that is not earlier.
    #[inline(never)]
    pub(super) fn split_off(&mut self, mask: u32, pc: u32) {
        self.count_up_to(self.path.pc + 1);
        self.machine.budget.spend(SWITCH_UNITS);
        let mut later = self.path.clone();
        (later.mask, later.pc) = (mask, pc);
        self.warp.put(later);
        self.path.mask &= !mask;
        self.meets_at = self.meets_at.min(pc);
    }

    #[inline(always)]
    fn jump(&mut self, target: u32) -> Result<(), Stop> {
        let is_loop = target <= self.path.pc;
        self.go_to(target);
        if is_loop { self.check_budget() } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn check_budget(&mut self) -> Result<(), Stop> {
        match self.machine.budget.spent() < self.until {
            true => Ok(()),
            false if self.machine.budget.left() == 0 => Err(self.stop_at(Limit::Work)),
            false => Err(Stop::SliceOver),
        }
    }

    #[cold]
    fn look_closely(&mut self, instruction: Instruction) {
        if self.is_watched {
            self.observe(instruction);
        }
        if !self.warp.taints.is_empty() {
            self.check_taints(instruction);
        }
    }

    fn check_taints(&mut self, instruction: Instruction) {
        self.machine.budget.spend(TAINT_UNITS);
        let (base, mask) = (self.path.base, self.path.mask);
        if let Some((origin, lanes)) =
            (self.warp.taints).before(self.program, instruction, base, mask)
        {
            let lane = first_lane(lanes);
            (self.machine).report_unwritten(origin, lane, Some(self.thread(lane)));
        }
    }
}
