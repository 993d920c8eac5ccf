//! What every part of the simulator shares: time, the names of blocks, limits, and how numbers are
//! written.

mod error;
pub mod limits;
pub mod text;
pub mod times;

pub use error::ScenarioError;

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
