//! The machine, as the runtime drives it.
#![allow(unused_variables)]

use std::rc::Rc;

use blockwave_program::{Program, Site};

use crate::{Budget, Findings, Memory};

#[derive(Debug)]
pub struct Machine {
    pub memory: Memory,
    pub findings: Findings,
    /// The runtime spends from it for its own long work. Copies and fills of memory pay by themselves.
    pub budget: Budget,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostEvent {
    /// A position in the program's native calls. Give the result to [`Machine::answer`].
    Native(u32),
    /// The work that was allowed is done.
    Paused,
    Returned(u64),
    Halted(Halt),
}

/// Why the program can't go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Crashed(Crash, Site),
    Stopped(Limit, Site),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crash {
    SegmentationFault,
    DivisionByZero,
    StackOverflow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Work,
    Memory,
}

impl Halt {
    pub fn site(self) -> Site {
        todo!()
    }
    /// In whole sentences, with the line.
    pub fn message(self) -> String {
        todo!()
    }
}

impl Crash {
    /// As a shell reports it: 128 + the signal.
    pub fn exit_code(self) -> i32 {
        todo!()
    }
}

impl Machine {
    pub fn new(program: Rc<Program>, budget: Budget) -> Self {
        todo!()
    }
    /// Gets ready to run the program's `start`. Call it once.
    pub fn start(&mut self, argc: u64, argv: u64) {
        todo!()
    }
    /// Runs host code for about `work` units of the budget at most.
    pub fn run_host(&mut self, work: u64) -> HostEvent {
        todo!()
    }
    /// Of the native call that the host waits in.
    pub fn arguments(&self) -> &[u64] {
        todo!()
    }
    /// The result must be extended as [`Scalar`](blockwave_program::Scalar) says.
    pub fn answer(&mut self, value: u64) {
        todo!()
    }
    /// The user's line that the host is on.
    pub fn site(&self) -> Site {
        todo!()
    }
    /// How many instructions the host has executed, for its clocks.
    pub fn host_steps(&self) -> u64 {
        todo!()
    }
    /// Whether any launch was sampled. No value can be trusted after that, and nor can a finding
    /// that depends on one.
    pub fn is_sampled(&self) -> bool {
        todo!()
    }

    /// This and the next four are accesses by the host's program, with all its checks and findings.
    pub fn read(&mut self, pointer: u64, into: &mut [u8]) -> Result<(), Halt> {
        todo!()
    }
    pub fn write(&mut self, pointer: u64, bytes: &[u8]) -> Result<(), Halt> {
        todo!()
    }
    pub fn fill(&mut self, pointer: u64, byte: u8, bytes: u64) -> Result<(), Halt> {
        todo!()
    }
    pub fn copy(&mut self, destination: u64, source: u64, bytes: u64) -> Result<(), Halt> {
        todo!()
    }
    /// Up to the first zero byte, without it, and at most `most` bytes.
    pub fn string(&mut self, pointer: u64, most: u64) -> Result<Vec<u8>, Halt> {
        todo!()
    }
}
