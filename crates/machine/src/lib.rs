//! Runs a compiled CUDA program: memory, the host, warps, counters and findings.
//!
//! A [`Machine`] runs host code until it needs a native function. A [`Launch`] runs one kernel on
//! it. Both work a little at a time. `docs/machine.md` explains the checks and the times.

mod budget;
mod device;
mod findings;
mod halt;
mod host;
mod launch;
mod machine;
mod memory;
mod profile;
mod races;
mod taint;

pub use budget::Budget;
pub use device::{DeviceCall, DeviceNatives};
pub use findings::{Finding, Findings, Kind, Thread};
pub use halt::{Crash, Halt, Limit};
pub use host::HostEvent;
pub use launch::{Deadlock, Fault, Launch, LaunchEnd, LaunchResult, LaunchSetup, Stretch};
pub use machine::Machine;
pub use memory::{BadAccess, Memory, Place, Space};
pub use profile::{LineProfile, Profile, Route, Traffic};
