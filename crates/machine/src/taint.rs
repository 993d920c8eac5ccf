//! Follows a value that was never written, to see whether the program uses it or only copies it.
//!
//! Registers carry no marks, which would slow every instruction. The few that hold such a value are
//! listed here, and instructions are looked at only while the list is not empty.

use blockwave_program::{Instruction, Program, Register, Site};

/// A value that has not been used after so many instructions is forgotten.
const LIFE_STEPS: u32 = 200;
const MOST_TAINTS: usize = 32;

/// Where a value without meaning was read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub site: Site,
    /// What the first of the lanes read.
    pub pointer: u64,
    pub lane: usize,
    pub bytes: u32,
}

#[derive(Clone, Copy, Debug)]
struct Taint {
    /// Counted from the bottom of the stack.
    register: usize,
    lanes: u32,
    steps_left: u32,
    origin: Origin,
}

/// The host is a warp of one lane.
#[derive(Clone, Debug, Default)]
pub(crate) struct Taints {
    list: Vec<Taint>,
}

impl Taints {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn add(&mut self, register: usize, lanes: u32, origin: Origin) {
        self.push(Taint {
            register,
            lanes,
            steps_left: LIFE_STEPS,
            origin,
        });
    }

    fn push(&mut self, taint: Taint) {
        if self.list.len() < MOST_TAINTS {
            self.list.push(taint);
        }
    }

    /// The lanes in which a register has no value.
    #[inline]
    pub fn lanes_of(&self, register: usize) -> u32 {
        let taints = self.list.iter().filter(|it| it.register == register);
        taints.fold(0, |lanes, it| lanes | it.lanes)
    }

    /// For a copy from one register to another.
    pub fn carry(&mut self, from: usize, to: usize, mask: u32) {
        let source = self.find(from, mask);
        self.forget(|register| register == to, mask);
        if let Some(source) = source {
            self.push(Taint {
                register: to,
                lanes: source.lanes & mask,
                ..source
            });
        }
    }

    pub fn forget(&mut self, is_overwritten: impl Fn(usize) -> bool, mask: u32) {
        self.list.retain_mut(|taint| {
            if is_overwritten(taint.register) {
                taint.lanes &= !mask;
            }
            taint.lanes != 0
        });
    }

    fn find(&self, register: usize, mask: u32) -> Option<Taint> {
        let mut list = self.list.iter().copied();
        list.find(|it| it.register == register && it.lanes & mask != 0)
    }

    /// Looks at an instruction before it runs. If it uses such a value, gives that and the lanes.
    /// Calls, returns and stores do their own carrying.
    pub fn before(
        &mut self,
        program: &Program,
        mut instruction: Instruction,
        base: usize,
        mask: u32,
    ) -> Option<(Origin, u32)> {
        self.list.retain_mut(|taint| {
            taint.steps_left -= 1;
            taint.steps_left > 0
        });
        let at = |register: Register| base + usize::from(register);
        let mut used = None;
        let mut look = |register: Register| used = used.or(self.find(at(register), mask));
        match instruction {
            Instruction::Move { to, from } => {
                self.carry(at(from), at(to), mask);
                return None;
            }
            Instruction::Call { .. } | Instruction::Return { .. } | Instruction::Unset { .. } => {
                return None;
            }
            Instruction::Store { at, .. } => [at.base, at.index].into_iter().for_each(look),
            // Lanes with nothing to give often take part in a shuffle.
            Instruction::Shuffle { .. } => {}
            Instruction::Native { call, first, .. } => {
                let count = program.native_calls[call as usize].arguments.len();
                (first..first + count as Register).for_each(look);
            }
            _ => instruction.each_operand(|register| look(*register)),
        }
        if let Some(to) = instruction.result() {
            self.forget(|register| register == at(to), mask);
        }
        let used = used?;
        self.forget(|register| register == used.register, mask);
        Some((used.origin, used.lanes & mask))
    }
}
