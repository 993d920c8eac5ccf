//! How a launch went.

use blockwave_base::Ps;
use blockwave_base::times::Times;
use blockwave_program::Site;
use blockwave_replay::Replay;

use crate::halt::Halt;
use crate::profile::Profile;

#[derive(Debug)]
pub struct LaunchResult {
    pub end: LaunchEnd,
    /// For the whole grid, scaled up if it was sampled.
    pub profile: Profile,
    /// With the GPU to itself, from the first block's start to the last one's end.
    pub duration_ps: Ps,
    /// `Equal` or `Listed`. With these, one process of `sm_count` SMs, the block's threads, shared
    /// bytes and registers, the engine places each block where it ran.
    pub block_times: Times,
    pub executed_blocks: u64,
    pub is_sampled: bool,
    /// The stretches of managed and pinned memory that it wrote: a pointer and a length.
    pub written: Vec<(u64, u64)>,
    /// Some of what it used of each array, and nothing that it didn't.
    pub surely_used: Vec<Stretch>,
    /// If a block was watched.
    pub replay: Option<Replay>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub pointers: std::ops::Range<u64>,
    pub is_written: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LaunchEnd {
    Finished,
    /// The rest of the launch was dropped, as on a GPU.
    Faulted(Fault, Site),
    Deadlocked(Deadlock),
    Halted(Halt),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// CUDA's error 700. A thread whose calls go too deep has it too.
    IllegalAddress,
    /// 716.
    MisalignedAddress,
    /// 710. The warp's other lanes still make their call.
    Assertion,
    /// 719.
    Trap,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deadlock {
    /// The loop, or the barrier, that the first waiting block is in.
    pub site: Site,
    /// By linear index, in order.
    pub waiting_blocks: Vec<u64>,
    /// A block that can't start, and that would end the wait if it could.
    pub for_block: Option<u64>,
    /// Who waits for whom, in whole sentences.
    pub message: String,
}
