//! Runs a compiled CUDA program: memory, the host, warps, counters and findings.
//!
//! A [`Machine`] runs host code until it needs a native function. A [`Launch`] runs one kernel on
//! it. Both work a little at a time. `docs/machine.md` explains the checks and the times.

mod budget;
mod counters;
mod findings;
mod launch;
mod machine;
mod memory;

pub use budget::Budget;
pub use counters::Counters;
pub use findings::{Finding, Findings, Kind, Thread};
pub use launch::{
    Deadlock, DeviceCall, DeviceNatives, Fault, Launch, LaunchEnd, LaunchResult, LaunchSetup,
};
pub use machine::{Crash, Halt, HostEvent, Limit, Machine};
pub use memory::{BadAccess, Memory, Place, Space};
