//! What the engine is asked to run. It has been checked, and knows nothing of names or files.

use blockwave_base::Ps;
use blockwave_base::times::Times;
use blockwave_gpu::occupancy::BlockNeeds;
use blockwave_gpu::partitions::Partition;
use blockwave_gpu::{Arithmetic, Gpu, Scheduler, Sharing};
use blockwave_host::Step;
use blockwave_model::BlockCost;

#[derive(Clone, Debug)]
pub struct Workload {
    pub gpu: Gpu,
    pub scheduler: Scheduler,
    pub sharing: Sharing,
    pub arithmetic: Arithmetic,
    pub processes: Vec<Process>,
    pub kernels: Vec<Kernel>,
    /// Every launch as (round, kernel), in that order. A launch's position here is its id.
    pub launches: Vec<(u32, usize)>,
    /// The host's calls, which then decide when each launch is ready. There is one process and one round.
    pub calls: Option<Vec<Step>>,
}

impl Workload {
    /// One kernel with the GPU to itself, in a process that may use `sm_count` SMs.
    pub fn alone(gpu: Gpu, sm_count: u32, blocks: u64, needs: BlockNeeds, timing: Timing) -> Self {
        let sms = (0..gpu.sm_count).map(|sm| sm < sm_count).collect();
        Self {
            scheduler: gpu.scheduler(),
            gpu,
            sharing: Sharing::Mps,
            arithmetic: Arithmetic::Hardware,
            processes: vec![Process {
                sms,
                partition: None,
                cpu_ps: 0,
                rounds: 1,
            }],
            kernels: vec![Kernel {
                process: 0,
                stream: 0,
                priority: 0,
                launch_ps: 0,
                blocks,
                first_block: 0,
                cluster: 1,
                needs,
                timing,
                wait: None,
            }],
            launches: vec![(0, 0)],
            calls: None,
        }
    }
}

/// It runs in rounds: CPU work, then its kernels.
#[derive(Clone, Debug)]
pub struct Process {
    /// Whether it may use each SM. Without a partition, only their number is certain.
    pub sms: Vec<bool>,
    pub partition: Option<Partition>,
    pub cpu_ps: Ps,
    pub rounds: u32,
}

#[derive(Clone, Debug)]
pub struct Kernel {
    pub process: usize,
    pub stream: u32,
    pub priority: i32,
    /// From the end of its round's CPU work.
    pub launch_ps: Ps,
    pub blocks: u64,
    /// Of a chunk: where its blocks start among the set times.
    pub first_block: u64,
    /// Blocks that start together. At least one such cluster must fit on the process's SMs.
    pub cluster: u32,
    /// At least one such block must fit on an SM.
    pub needs: BlockNeeds,
    pub timing: Timing,
    pub wait: Option<FlagWait>,
}

#[derive(Clone, Debug)]
pub enum Timing {
    /// Each block takes a set time, whatever its neighbours do. It may stand for a work item.
    Set { times: Times, are_items: bool },
    /// Block b does every `blocks`th item from b.
    Strided { items: u64, times: Times },
    /// Blocks draw items from one counter, or from one for each SM.
    Drawn {
        items: u64,
        per_sm: bool,
        times: Times,
    },
    /// A block's speed depends on its neighbours.
    Work(BlockCost),
    /// Whoever runs the block says when it ends. Only [`Live`](crate::Live) does that.
    Live,
}

/// The first `blocks` blocks spin on a flag that block `for_block` sets when it starts.
#[derive(Clone, Copy, Debug)]
pub struct FlagWait {
    pub blocks: u64,
    pub for_block: u64,
}
