//! Simulates how a GPU places CUDA blocks on its SMs: a [`Scenario`] goes in, a trace comes out.

pub mod console;
mod error;
pub mod gpu;
pub mod launch;
pub mod occupancy;
pub mod scenario;
pub mod text;
pub mod work;

pub use error::ScenarioError;
pub use scenario::Scenario;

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
