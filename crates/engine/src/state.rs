//! Everything in a context that changes as it runs.

use blockwave_base::Ps;
use blockwave_gpu::Scheduler;
use blockwave_trace::Skip;

use crate::batch::Batch;
use crate::chip::Chip;
use crate::dynamic::Dynamic;
use crate::plan::Plan;
use crate::queue::Queue;

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub queue: Queue,
    pub chip: Chip,
    pub placer: Placer,
    pub now_ps: Ps,
    pub skips: Vec<Skip>,
}

#[derive(Clone, Debug)]
pub(crate) enum Placer {
    Dynamic(Dynamic),
    Batch(Batch),
}

impl State {
    pub fn new(plan: &Plan, processes: &[usize]) -> Self {
        Self {
            queue: Queue::new(plan, processes),
            chip: Chip::new(plan),
            placer: match plan.scheduler {
                Scheduler::Dynamic => Placer::Dynamic(Dynamic::new(plan)),
                Scheduler::Batch | Scheduler::BatchPerTpc => Placer::Batch(Batch::new(plan)),
            },
            now_ps: 0,
            skips: Vec::new(),
        }
    }
}
