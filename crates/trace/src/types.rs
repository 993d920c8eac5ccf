//! What a trace answers with. All times are on the host's clock.

use std::ops::Range;

use blockwave_base::{BlockId, Ps};
use blockwave_gpu::occupancy::{BlockNeeds, Occupancy};
use blockwave_gpu::partitions::Partition;
use blockwave_scenario::Dim;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockRun {
    pub id: BlockId,
    pub sm: u32,
    /// A place to draw it in. No two runs overlap in one.
    pub slot: u32,
    pub start_ps: Ps,
    pub end_ps: Ps,
    /// False for a block that is stuck, whose `end_ps` is the trace's end.
    pub finished: bool,
}

/// One launch of a kernel.
#[derive(Clone, Debug, PartialEq)]
pub struct KernelRun {
    pub name: String,
    /// Position in the scenario's kernels.
    pub source: usize,
    /// Which of its process's rounds launched it, or which of its kernel's chunks it is, from 0.
    pub round: u32,
    pub process: usize,
    pub stream: u32,
    pub priority: i32,
    pub grid: Dim,
    pub block: Dim,
    pub needs: BlockNeeds,
    pub occupancy: Occupancy,
    /// Blocks over the blocks that its process can have resident.
    pub waves: f64,
    /// The trace's end, if a deadlock came first.
    pub launch_ps: Ps,
    pub start_ps: Option<Ps>,
    pub end_ps: Option<Ps>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProcessRun {
    pub name: String,
    /// `None` also where a percentage has no effect.
    pub mps_percent: Option<f64>,
    /// As the process would see it.
    pub sm_count: u32,
    /// The slots that its blocks are drawn in. Processes whose blocks get paused have a band each.
    pub slots: Range<u32>,
    pub(crate) sms: Vec<bool>,
    /// For an MPS client that claimed its SMs as its blocks landed, the most GPCs that they lie in.
    pub(crate) claimed_gpcs: Option<u32>,
    pub(crate) partition: Option<Partition>,
    pub(crate) cpu_spans: Vec<Range<Ps>>,
}

/// What a resident block is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Running,
    /// Another process has the GPU.
    Paused,
    /// It waits for a flag.
    Spinning,
}

/// The first `waiting` blocks of `kernel` spin on a flag that `setter` never gets to set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deadlock {
    pub kernel: usize,
    pub waiting: u64,
    pub setter: BlockId,
    /// When the last thing happened. The trace goes on a little, so that the stuck blocks show.
    pub at_ps: Ps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ItemRun {
    pub item: u64,
    pub start_ps: Ps,
    pub end_ps: Ps,
}

/// The moment at which a batch drained from these SMs, so that the next could start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BatchEnd {
    pub sms: Range<u32>,
    pub at_ps: Ps,
}

/// A time during which one process has the whole GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub process: usize,
    pub start_ps: Ps,
    pub end_ps: Ps,
}

impl ProcessRun {
    pub fn may_use(&self, sm: u32) -> bool {
        self.sms.get(sm as usize) == Some(&true)
    }
}
