//! What a user sets up: a GPU, processes and kernel launches, what each knob does to them, and
//! whether they can be run.

pub mod check;
mod fields;
mod knobs;
pub mod launch;
mod names;
mod roster;
pub mod work;

pub use fields::{
    BlockTimes, Dim, FlagWait, ItemSchedule, Items, Kernel, Process, Scenario, VERSION,
};
