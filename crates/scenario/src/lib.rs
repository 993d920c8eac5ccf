//! What a user sets up: a GPU, processes and kernel launches, what each knob does to them, and
//! whether they can be run.

pub mod check;
mod fields;
pub mod host;
mod knobs;
pub mod launch;
mod names;
mod roster;
mod ways;
pub mod work;

pub use fields::{
    BlockTimes, Dim, FlagWait, ItemSchedule, Items, Kernel, Process, Scenario, VERSION,
};
pub use knobs::set_cluster;
pub use ways::Way;
