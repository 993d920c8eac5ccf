//! A kernel's calls and returns, and its calls of native functions.

use blockwave_base::Ps;
use blockwave_program::{Register, Site, pointer};

use super::block::Common;
use super::forms::Form;
use super::rows::{first_lane, lanes, lanes_where};
use super::warp::{Caller, Warp};
use super::{Core, Flow, Stop};
use crate::findings::{Kind, Thread};
use crate::halt::Limit;
use crate::launch::Fault;
use crate::machine::Machine;
use crate::memory::Space;

/// A GPU's stack of 1 KiB holds far fewer, but its compiler turns some recursion into loops.
const MOST_CALLS: usize = 1024;
/// Of the budget.
const ROW_UNITS: u64 = 8;
const NATIVE_UNITS_PER_LANE: u64 = 50;

/// One lane's call of a native function.
pub struct DeviceCall<'a> {
    /// A position in the program's native calls.
    pub call: u32,
    pub arguments: &'a [u64],
    pub site: Site,
    pub thread: Thread,
    /// From the launch's start to its block's.
    pub block_start_ps: Ps,
    /// How many native calls its warp has made before. A GPU prints in the order of these two.
    pub ordinal: u32,
    pub machine: &'a mut Machine,
    /// Set by a call that only sleeps, to the longest time that a lane asks for.
    pub sleep_ps: &'a mut Option<Ps>,
    block: &'a Common,
    warp: &'a Warp,
    lane: usize,
}

pub type DeviceNatives<'a> = dyn FnMut(&mut DeviceCall) -> Result<u64, Fault> + 'a;

impl DeviceCall<'_> {
    /// As [`Machine::string`], in any memory that the thread can read. Empty if it can't.
    pub fn string(&self, pointer: u64, most: u64) -> Vec<u8> {
        let bytes = (0..most).map_while(|index| self.byte(pointer.wrapping_add(index)));
        bytes.take_while(|&byte| byte != 0).collect()
    }

    fn byte(&self, pointer: u64) -> Option<u8> {
        let (object, offset) = (
            self.machine.memory.object(pointer)?,
            pointer::offset(pointer),
        );
        match object.space {
            _ if !object.holds(offset, 1) => None,
            Space::Host => None,
            Space::Shared => self.block.shared_bytes(pointer)?.first().copied(),
            Space::Local => {
                let position = self.warp.local_position(pointer::object(pointer))?;
                let at = self.lane * object.bytes as usize + offset as usize;
                Some(self.warp.storage.locals[position].1.data[at])
            }
            _ => (object.load(offset as u64, blockwave_program::Scalar::U8)).map(|byte| byte as u8),
        }
    }
}

impl Core<'_, '_> {
    pub(super) fn call(
        &mut self,
        function: u32,
        first: Register,
        to: Register,
    ) -> Result<Flow, Stop> {
        if self.path.callers.len() >= MOST_CALLS {
            return Err(self.fault(Fault::IllegalAddress));
        }
        let functions = &self.program.functions;
        let callee = &functions[function as usize];
        let base = self.at(functions[self.path.function as usize].registers);
        let end = base + usize::from(callee.registers);
        let quota = &mut self.machine.memory.quota;
        (self.grid.grow(&mut self.warp.storage, end, quota))
            .map_err(|_| self.stop_at(Limit::Memory))?;
        for parameter in 0..usize::from(callee.parameters) {
            let (from, to) = (self.at(first) + parameter, base + parameter);
            self.copy_row(to, from);
            self.warp.taints.carry(from, to, self.path.mask);
        }
        for (row, &value) in (end - callee.constants.len()..).zip(&callee.constants) {
            self.set_form(row, Form::flat(value));
        }
        let rows = u64::from(callee.parameters) + callee.constants.len() as u64;
        self.machine.budget.spend(rows * ROW_UNITS);
        let pricing = self.machine.ledger.enter(self.program, function);
        self.machine.budget.spend(pricing);
        let path = &mut self.path;
        path.callers.push(Caller {
            pc: path.pc,
            base: path.base,
            function: path.function,
            to,
        });
        (path.base, path.function) = (base, function);
        self.go_to(callee.entry);
        self.meets_at = u32::MAX;
        self.check_budget()?;
        Ok(Flow::Moved)
    }

    /// The lanes that call another function than the first lane wait for their own turn.
    pub(super) fn call_pointer(
        &mut self,
        pointer: Register,
        first: Register,
        to: Register,
    ) -> Result<Flow, Stop> {
        let pointers = self.row(pointer);
        let chosen = pointers[first_lane(self.path.mask)];
        let others = lanes_where(self.path.mask, |lane| pointers[lane] != chosen);
        let callable = pointer::callable(chosen).and_then(|it| self.program.callables.get(it));
        let function = callable.and_then(|callable| callable.device);
        let function = function.ok_or_else(|| self.fault(Fault::IllegalAddress))?;
        if others != 0 {
            self.split_off(others, self.path.pc);
        }
        self.call(function, first, to)
    }

    pub(super) fn leave(&mut self, value: Register) -> Flow {
        let (mask, from, callee_base) = (self.path.mask, self.at(value), self.path.base);
        let Some(caller) = self.path.callers.pop() else {
            self.count_up_to(self.path.pc + 1);
            let thread = self.warp.thread(first_lane(mask));
            let exit = Some((self.path.last_work, thread));
            self.block.furthest_exit = self.block.furthest_exit.max(exit);
            self.warp.alive &= !mask;
            self.path.mask = 0;
            return Flow::Switch;
        };
        self.go_to(caller.pc + 1);
        let path = &mut self.path;
        (path.base, path.function, path.last_work) = (caller.base, caller.function, caller.pc);
        let to = self.at(caller.to);
        self.copy_row(to, from);
        self.warp.taints.carry(from, to, mask);
        self.warp.taints.forget(|row| row >= callee_base, mask);
        if self.warp.paths.is_empty() {
            Flow::Moved
        } else {
            Flow::Switch
        }
    }

    pub(super) fn frame_object(&mut self, slot: u16) -> Result<u32, Stop> {
        let function = self.path.function;
        let variable = self.program.functions[function as usize].frame[usize::from(slot)];
        let depth = self
            .path
            .callers
            .iter()
            .filter(|it| it.function == function)
            .count();
        let object = (self.machine.memory).frame(variable, Space::Local, depth as u32);
        object.map_err(|_| self.stop_at(Limit::Memory))
    }

    pub(super) fn call_native(
        &mut self,
        call: u32,
        first: Register,
        to: Register,
    ) -> Result<(), Stop> {
        self.spend_per_lane(NATIVE_UNITS_PER_LANE);
        let count = self.program.native_calls[call as usize].arguments.len();
        let (first, to, site) = (self.at(first), self.at(to), self.site());
        (first..first + count).for_each(|row| self.write_out(row));
        let (mut arguments, mut fault) = (Vec::with_capacity(count), None);
        let mut sleep_ps = None;
        for lane in lanes(self.path.mask) {
            arguments.clear();
            arguments.extend(
                self.warp.storage.rows[first..first + count]
                    .iter()
                    .map(|row| row[lane]),
            );
            let thread = self.thread(lane);
            let outcome = (self.natives)(&mut DeviceCall {
                call,
                arguments: &arguments,
                site,
                thread,
                block_start_ps: self.block.start_ps,
                ordinal: self.warp.native_calls,
                machine: self.machine,
                sleep_ps: &mut sleep_ps,
                block: self.block,
                warp: self.warp,
                lane,
            });
            self.warp.storage.rows[to][lane] = outcome.unwrap_or(0);
            fault = fault.or(outcome.err());
        }
        self.warp.native_calls = self.warp.native_calls.saturating_add(1);
        match sleep_ps {
            // A loop that polls and sleeps is still only waiting.
            Some(sleep_ps) => self.warp.time.cycles += self.grid.shape.cycles(sleep_ps) as f64,
            None => self.warp.changes += 1,
        }
        // An assertion may fail only because an earlier launch was sampled.
        match fault.filter(|_| self.machine.believes(Kind::OutOfBounds)) {
            Some(fault) => Err(Stop::Faulted(fault, site)),
            None => Ok(()),
        }
    }
}
