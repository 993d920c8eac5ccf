//! Simulates how a GPU places CUDA blocks on its SMs: a [`Scenario`] goes in, a trace comes out.

pub mod console;
pub mod coverage;
pub mod differences;
mod engine;
mod error;
pub mod explain;
pub mod figures;
pub mod gpu;
mod knobs;
pub mod launch;
pub mod limits;
pub mod measured;
pub mod occupancy;
pub mod overheads;
mod plan;
pub mod scenario;
mod simulation;
pub mod sweep;
pub mod tasks;
pub mod text;
mod trace;
pub mod work;

pub use error::ScenarioError;
pub use scenario::Scenario;
pub use simulation::{SimError, Simulation, simulate};
pub use trace::{
    Activity, Barrier, BlockRun, Deadlock, ItemRun, KernelRun, ProcessRun, Trace, Turn,
};

/// Simulated time, in picoseconds.
pub type Ps = u64;

pub const PS_PER_US: Ps = 1_000_000;

/// One block of one kernel launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId {
    /// Position of the launch among the trace's kernels.
    pub kernel: usize,
    /// Linear block index, with x running fastest.
    pub index: u64,
}
