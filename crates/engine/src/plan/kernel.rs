//! One kernel, with what follows from it on its GPU.

use blockwave_base::Ps;
use blockwave_base::limits::MAX_TIME_PS;
use blockwave_base::times::strided;
use blockwave_gpu::design::Design;
use blockwave_gpu::occupancy::{Occupancy, occupancy};
use blockwave_gpu::{Arithmetic, Gpu};

use crate::sm::Footprint;
use crate::workload::{FlagWait, Kernel, Timing};

/// A block that finds no item to do ends at once, which on the clock is its smallest step.
pub(crate) const EMPTY_BLOCK_PS: Ps = 1;

#[derive(Clone, Debug)]
pub(crate) struct KernelPlan {
    pub process: usize,
    pub stream: u32,
    /// 0 on a GPU without priorities.
    pub priority: i32,
    pub launch_ps: Ps,
    pub blocks: u64,
    pub first_block: u64,
    pub cluster: u32,
    pub occupancy: Occupancy,
    pub footprint: Footprint,
    pub timing: Timing,
    /// From a block's end until its room is free.
    pub refill_ps: Ps,
    pub wait: Option<FlagWait>,
    /// The kernels that must end before it is ready.
    pub after: Vec<usize>,
    /// The kernels that have it in `after`.
    pub followers: Vec<usize>,
}

impl KernelPlan {
    pub fn new(kernel: Kernel, gpu: &Gpu, arithmetic: Arithmetic) -> Self {
        let (design, occupancy) = (Design::of(gpu), occupancy(gpu, &kernel.needs, arithmetic));
        Self {
            process: kernel.process,
            stream: kernel.stream,
            priority: kernel.priority * i32::from(design.has_stream_priorities),
            launch_ps: kernel.launch_ps,
            blocks: kernel.blocks,
            first_block: kernel.first_block,
            cluster: kernel.cluster,
            footprint: Footprint::new(gpu, &kernel.needs, &occupancy, arithmetic),
            occupancy,
            refill_ps: match kernel.timing {
                Timing::Work(_) => 0,
                _ => design.overheads.refill_ps,
            },
            timing: kernel.timing,
            wait: kernel.wait.filter(|wait| wait.blocks > 0),
            after: Vec::new(),
            followers: Vec::new(),
        }
    }

    /// How long the block runs, where that is known when it starts.
    pub fn set_time_ps(&self, block: u64) -> Option<Ps> {
        match &self.timing {
            Timing::Set { times, .. } => Some(times.at(self.first_block + block)),
            Timing::Strided { items, times } => {
                let each = strided(block, self.blocks, *items).map(|item| times.at(item));
                let total = each.fold(0, Ps::saturating_add);
                Some(total.clamp(EMPTY_BLOCK_PS, MAX_TIME_PS + 1))
            }
            Timing::Work(cost) => (block >= cost.busy_blocks).then_some(cost.idle_ps.max(1)),
            Timing::Drawn { .. } | Timing::Live => None,
        }
    }

    /// The blocks below this have a speed that depends on their neighbours.
    pub fn paced_blocks(&self) -> u64 {
        match &self.timing {
            Timing::Work(cost) => cost.busy_blocks,
            _ => 0,
        }
    }

    /// After how many blocks the blocks repeat, if they do.
    pub fn period(&self) -> Option<u64> {
        match &self.timing {
            Timing::Set { times, .. } => times.period(),
            Timing::Work(_) => Some(1),
            Timing::Strided { .. } | Timing::Drawn { .. } | Timing::Live => None,
        }
    }

    /// The blocks and items that are certain to be simulated one by one.
    pub fn least_stored(&self) -> u64 {
        let items = match self.timing {
            Timing::Strided { items, .. } | Timing::Drawn { items, .. } => items,
            Timing::Set { .. } | Timing::Work(_) | Timing::Live => 0,
        };
        self.period()
            .map_or(self.blocks, |_| 1)
            .saturating_add(items)
    }
}
