//! Runs the host's code.

mod access;
mod calls;
mod decoded;
mod quick;

use std::ops::Range;
use std::rc::Rc;

use blockwave_program::maths::Effort;
use blockwave_program::{Address, Instruction, Program, Register, Site, pointer};

use self::calls::Call;
use self::decoded::{Decoded, decode};
use self::quick::{Quick, Window};
use crate::halt::{Crash, Halt, Limit};
use crate::machine::{Machine, site_at, users_site};
use crate::memory::Space;
use crate::taint::{Origin, Taints};

/// Of the budget: for an instruction of the inner loop, for any other, and for a function of maths.
const QUICK_UNITS: u64 = 2;
const SLOW_UNITS: u64 = 12;
const MATHS_UNITS: u64 = 15;

/// The host's mask, as a warp of one lane.
const ONE_LANE: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostEvent {
    /// A position in the program's native calls. Give the result to [`Machine::answer`].
    Native(u32),
    /// The work that was allowed is done.
    Paused,
    Returned(u64),
    Halted(Halt),
}

#[derive(Debug)]
pub(crate) struct Host {
    code: Vec<Decoded>,
    /// It always reaches a whole window beyond the running call's base.
    registers: Vec<u64>,
    running: Call,
    callers: Vec<Call>,
    /// For each function, how many of its calls have not returned.
    depths: Vec<u32>,
    steps: u64,
    taints: Taints,
    /// Of the native call that it waits in.
    arguments: Range<usize>,
}

impl Host {
    pub fn new(program: &Program) -> Self {
        Self {
            code: decode(&program.code),
            registers: Vec::new(),
            running: Call::default(),
            callers: Vec::new(),
            depths: vec![0; program.functions.len()],
            steps: 0,
            taints: Taints::default(),
            arguments: 0..0,
        }
    }

    fn address(&mut self, at: Address) -> u64 {
        quick::address(window(&mut self.registers, self.running.base), at)
    }

    fn position(&self, register: Register) -> usize {
        self.running.base + usize::from(register)
    }

    fn get(&self, register: Register) -> u64 {
        self.registers[self.position(register)]
    }

    fn set(&mut self, register: Register, value: u64) {
        let position = self.position(register);
        self.registers[position] = value;
    }
}

fn window(registers: &mut [u64], base: usize) -> &mut Window {
    (registers[base..].first_chunk_mut()).expect("a call makes room for its window")
}

impl Machine {
    /// Runs host code for about `work` units of the budget at most.
    pub fn run_host(&mut self, work: u64) -> HostEvent {
        let program = Rc::clone(&self.program);
        let until = self.budget.spent().saturating_add(work.max(1));
        loop {
            self.settle();
            if self.budget.left() == 0 {
                return HostEvent::Halted(Halt::Stopped(Limit::Work, self.site()));
            }
            let allowed = (until.saturating_sub(self.budget.spent())).min(self.budget.left());
            if allowed == 0 {
                return HostEvent::Paused;
            }
            let is_done = match self.host.taints.is_empty() {
                true => self.run_quickly(&program, allowed.div_ceil(QUICK_UNITS)),
                false => self.step_with_taints(&program),
            };
            if !is_done {
                match self.step_slowly(&program) {
                    Ok(None) => {}
                    Ok(Some(event)) => return event,
                    Err(halt) => return HostEvent::Halted(halt),
                }
            }
        }
    }

    /// Of the native call that the host waits in.
    pub fn arguments(&self) -> &[u64] {
        &self.host.registers[self.host.arguments.clone()]
    }

    /// The result must be extended as [`Scalar`](blockwave_program::Scalar) says.
    pub fn answer(&mut self, value: u64) {
        if let Instruction::Native { to, .. } = self.program.code[self.host.running.pc as usize] {
            self.host.set(to, value);
            self.host.running.pc += 1;
        }
    }

    /// The user's line that the host is on.
    pub fn site(&self) -> Site {
        let calls = std::iter::once(&self.host.running).chain(self.host.callers.iter().rev());
        site_at(
            &self.program,
            users_site(&self.program, calls.map(|call| call.pc)),
        )
    }

    /// How many instructions the host has executed, for its clocks.
    pub fn host_steps(&self) -> u64 {
        self.host.steps
    }

    /// Says whether it did all the steps.
    #[inline]
    fn run_quickly(&mut self, program: &Program, steps: u64) -> bool {
        let Call { function, pc, base } = self.host.running;
        let frame: &[u32] = match self.host.depths[function as usize] {
            1 => &program.functions[function as usize].frame,
            _ => &[],
        };
        let (pc, left) = quick::run(Quick {
            code: &self.host.code,
            pc: pc as usize,
            steps,
            registers: window(&mut self.host.registers, base),
            frame,
            memory: &mut self.memory,
        });
        self.host.running.pc = pc as u32;
        self.host.steps += steps - left;
        self.budget.spend((steps - left) * QUICK_UNITS);
        left == 0
    }

    /// Says whether it has run the instruction.
    fn step_with_taints(&mut self, program: &Program) -> bool {
        let Call { base, pc, .. } = self.host.running;
        let instruction = program.code[pc as usize];
        self.budget.spend(SLOW_UNITS);
        if let Some((origin, _)) = (self.host.taints).before(program, instruction, base, ONE_LANE) {
            self.report_unwritten(origin, 0, None);
        }
        !matches!(instruction, Instruction::Store { .. }) && self.run_quickly(program, 1)
    }

    /// One instruction that the inner loop has refused.
    fn step_slowly(&mut self, program: &Program) -> Result<Option<HostEvent>, Halt> {
        self.host.steps += 1;
        self.budget.spend(SLOW_UNITS);
        match program.code[self.host.running.pc as usize] {
            Instruction::Native { call, first, .. } => {
                let first = self.host.position(first);
                let count = program.native_calls[call as usize].arguments.len();
                self.host.arguments = first..first + count;
                return Ok(Some(HostEvent::Native(call)));
            }
            Instruction::Call {
                function, first, ..
            } => return self.call(program, function, first),
            Instruction::CallPointer { pointer, first, .. } => {
                let function = self.callee(program, self.host.get(pointer))?;
                return self.call(program, function, first);
            }
            Instruction::Return { value } => return Ok(self.leave(program, value)),
            Instruction::Maths {
                op,
                to,
                left,
                right,
            } => {
                if op.effort() != Effort::Simple {
                    self.budget.spend(MATHS_UNITS);
                }
                let value = op.function()(self.host.get(left), self.host.get(right));
                self.host.set(to, value);
            }
            // The zero may come from a block that was not executed.
            Instruction::Binary { to, .. } if self.is_sampled() => self.host.set(to, 0),
            Instruction::Binary { .. } => {
                return Err(Halt::Crashed(Crash::DivisionByZero, self.site()));
            }
            other => self.use_memory(program, other)?,
        }
        self.host.running.pc += 1;
        Ok(None)
    }

    fn use_memory(&mut self, program: &Program, instruction: Instruction) -> Result<(), Halt> {
        match instruction {
            Instruction::Frame { to, slot } => {
                let pointer = self.frame_pointer(program, slot)?;
                self.host.set(to, pointer);
            }
            Instruction::Undefine { slot } => {
                let pointer = self.frame_pointer(program, slot)?;
                let bytes = self.memory.object(pointer).map_or(0, |it| it.bytes);
                let outcome = self.memory.set(pointer, None, bytes);
                self.unless_full(outcome)?;
            }
            Instruction::Load { access, to, at } => {
                let pointer = self.host.address(at);
                let value = self.load(pointer, access.scalar)?;
                self.host.set(to, value.unwrap_or(0));
                if value.is_none() {
                    self.taint(to, pointer, access.scalar.bytes());
                }
            }
            Instruction::Store { access, from, at } => {
                let pointer = self.host.address(at);
                let bytes = access.scalar.bytes() as usize;
                match self.host.taints.lanes_of(self.host.position(from)) {
                    0 => self.write(pointer, &self.host.get(from).to_le_bytes()[..bytes])?,
                    _ => self.set(pointer, None, bytes as u64)?,
                }
            }
            Instruction::Copy {
                destination,
                source,
                bytes,
            } => {
                self.copy(
                    self.host.get(destination),
                    self.host.get(source),
                    bytes.into(),
                )?;
            }
            Instruction::Zero { destination, bytes } => {
                self.fill(self.host.get(destination), 0, bytes.into())?;
            }
            Instruction::Unset { value, name, .. } => {
                self.taint(value, pointer::to_object(name + 1), 0)
            }
            // The compiler keeps the device's instructions out of host code.
            _ => return Err(Halt::Crashed(Crash::SegmentationFault, self.site())),
        }
        Ok(())
    }

    fn taint(&mut self, register: Register, pointer: u64, bytes: u32) {
        if self.follows(pointer) {
            let origin = Origin {
                site: self.site(),
                pointer,
                lane: 0,
                bytes,
            };
            let register = self.host.position(register);
            self.host.taints.add(register, ONE_LANE, origin);
        }
    }

    fn frame_pointer(&mut self, program: &Program, slot: u16) -> Result<u64, Halt> {
        let function = self.host.running.function as usize;
        let variable = program.functions[function].frame[usize::from(slot)];
        match (self.memory).frame(variable, Space::Host, self.host.depths[function] - 1) {
            Ok(object) => Ok(pointer::to_object(object)),
            Err(_) => Err(Halt::Stopped(Limit::Memory, self.site())),
        }
    }
}
