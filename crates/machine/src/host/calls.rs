//! The host's calls and returns.

use blockwave_program::{Program, Register, pointer};

use super::quick::Window;
use super::{Host, HostEvent, ONE_LANE};
use crate::halt::{Crash, Halt};
use crate::machine::Machine;

/// About what Linux's stack of 8 MiB holds of the smallest frames.
const MOST_CALLS: usize = 250_000;
const MOST_REGISTERS: usize = 1 << 23;
const WINDOW: usize = size_of::<Window>() / size_of::<u64>();

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Call {
    pub function: u32,
    pub pc: u32,
    /// Where its registers start.
    pub base: usize,
}

impl Host {
    #[inline]
    fn enter(&mut self, program: &Program, function: u32, base: usize) {
        let callee = &program.functions[function as usize];
        if self.registers.len() < base + WINDOW {
            self.registers.resize(base + WINDOW, 0);
        }
        let end = base + usize::from(callee.registers);
        self.registers[end - callee.constants.len()..end].copy_from_slice(&callee.constants);
        self.depths[function as usize] += 1;
        self.running = Call {
            function,
            pc: callee.entry,
            base,
        };
    }
}

impl Machine {
    /// Gets ready to run the program's `start`. Call it once.
    pub fn start(&mut self, argc: u64, argv: u64) {
        self.host.registers = vec![argc, argv];
        self.host.enter(&self.program, self.program.start, 0);
    }

    /// While the variables are given their first values.
    pub(super) fn is_before_main(&self) -> bool {
        let from_start = self.host.callers.first();
        from_start.is_none_or(|call| call.pc < self.program.main_call)
    }

    pub(super) fn callee(&self, program: &Program, pointer: u64) -> Result<u32, Halt> {
        let callable = pointer::callable(pointer).and_then(|it| program.callables.get(it));
        let function = callable.and_then(|callable| callable.host);
        function.ok_or_else(|| Halt::Crashed(Crash::SegmentationFault, self.site()))
    }

    pub(super) fn call(
        &mut self,
        program: &Program,
        function: u32,
        first: Register,
    ) -> Result<Option<HostEvent>, Halt> {
        let host = &mut self.host;
        let (caller, first) = (host.running, host.position(first));
        let base = host.position(program.functions[caller.function as usize].registers);
        if host.callers.len() >= MOST_CALLS || base > MOST_REGISTERS {
            return Err(Halt::Crashed(Crash::StackOverflow, self.site()));
        }
        host.callers.push(caller);
        host.enter(program, function, base);
        let callee = &program.functions[function as usize];
        for parameter in 0..usize::from(callee.parameters) {
            host.registers[base + parameter] = host.registers[first + parameter];
            if !host.taints.is_empty() {
                (host.taints).carry(first + parameter, base + parameter, ONE_LANE);
            }
        }
        self.budget.spend(callee.constants.len() as u64 / 4);
        Ok(None)
    }

    pub(super) fn leave(&mut self, program: &Program, value: Register) -> Option<HostEvent> {
        let host = &mut self.host;
        let (callee, from) = (host.running, host.position(value));
        let Some(caller) = host.callers.pop() else {
            return Some(HostEvent::Returned(host.registers[from]));
        };
        host.depths[callee.function as usize] -= 1;
        host.running = caller;
        host.running.pc += 1;
        let to = host.position(program.code[caller.pc as usize].result()?);
        host.registers[to] = host.registers[from];
        if !host.taints.is_empty() {
            host.taints.carry(from, to, ONE_LANE);
            (host.taints).forget(|register| register >= callee.base, ONE_LANE);
        }
        None
    }
}
