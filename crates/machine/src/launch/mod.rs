//! One launch of a kernel.
#![allow(unused_variables)]

use blockwave_base::Ps;
use blockwave_base::times::Times;
use blockwave_gpu::Gpu;
use blockwave_program::Site;

use crate::{Counters, Halt, Machine, Thread};

/// A launch that CUDA accepts: at least one such block fits on an SM.
#[derive(Clone, Debug)]
pub struct LaunchSetup {
    pub gpu: Gpu,
    /// How many SMs the process may use, which is fewer under MPS.
    pub sm_count: u32,
    /// A position in the program's callables. It must be a kernel.
    pub callable: usize,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
    /// As the host passed them. The launch makes its own copy of a structure.
    pub arguments: Vec<u64>,
    /// What the GPU's clocks read at its start.
    pub start_ps: Ps,
}

#[derive(Clone, Debug)]
pub struct LaunchResult {
    pub end: LaunchEnd,
    /// For the whole grid, scaled up if it was sampled.
    pub counters: Counters,
    /// With the GPU to itself, from the first block's start to the last one's end.
    pub duration_ps: Ps,
    /// `Equal` or `Listed`. With these, one process of `sm_count` SMs, the block's threads and shared
    /// bytes and no registers, the engine places each block where it ran.
    pub block_times: Times,
    pub executed_blocks: u64,
    pub is_sampled: bool,
    /// The stretches of managed and pinned memory that it wrote: a pointer and a length.
    pub written: Vec<(u64, u64)>,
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

/// One lane's call of a native function.
pub struct DeviceCall<'a> {
    /// A position in the program's native calls.
    pub call: u32,
    pub arguments: &'a [u64],
    pub site: Site,
    pub thread: Thread,
    /// From the launch's start to its block's.
    pub block_start_ps: Ps,
    /// How many native calls its warp has made before. A GPU prints in the order of these two.
    pub ordinal: u32,
    pub machine: &'a mut Machine,
}

impl DeviceCall<'_> {
    /// As [`Machine::string`], in any memory that the thread can read. Empty if it can't.
    pub fn string(&self, pointer: u64, most: u64) -> Vec<u8> {
        todo!()
    }
}

pub type DeviceNatives<'a> = dyn FnMut(&mut DeviceCall) -> Result<u64, Fault> + 'a;

pub struct Launch {}

impl Launch {
    pub fn new(machine: &mut Machine, setup: LaunchSetup) -> Self {
        todo!()
    }
    /// Does about `work` units of the budget. After it has given a result, it must not be called again.
    pub fn step(
        &mut self,
        machine: &mut Machine,
        work: u64,
        natives: &mut DeviceNatives,
    ) -> Option<LaunchResult> {
        todo!()
    }
    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        todo!()
    }
}
