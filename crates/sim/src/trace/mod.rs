//! What happened in a run, as something to query: a grid can have too many blocks to list.

mod blocks;
mod build;
mod clock;
mod events;
mod figures;
mod items;
mod log;
mod recording;
mod skip;
mod timeline;
mod types;

use std::ops::Range;
use std::sync::OnceLock;

pub(crate) use clock::Clock;
pub(crate) use log::{BlockLog, StoredRun, UNFINISHED};
pub(crate) use skip::Skip;
pub(crate) use timeline::{Drain, Drains, Timeline};
pub use types::{Activity, Barrier, BlockRun, Deadlock, ItemRun, KernelRun, ProcessRun, Turn};

use crate::engine::Launch;
use crate::gpu::Gpu;
use crate::overheads::{Overheads, Switching};
use crate::plan::{KernelPlan, Plan};
use crate::scenario::{Scheduler, Sharing};
use crate::{Ps, Scenario};

#[derive(Clone, Debug)]
pub struct Trace {
    plan: Plan,
    kernels: Vec<KernelRun>,
    /// For each of `kernels`, its timeline and how the engine left it.
    launches: Vec<(usize, Launch)>,
    processes: Vec<ProcessRun>,
    timelines: Vec<Timeline>,
    turns: Vec<Turn>,
    deadlock: Option<Deadlock>,
    end_ps: Ps,
    is_recorded: bool,
    figures: OnceLock<figures::Figures>,
}

impl Trace {
    pub fn scenario(&self) -> &Scenario {
        &self.plan.scenario
    }

    pub fn gpu(&self) -> &Gpu {
        &self.plan.gpu
    }

    pub fn scheduler(&self) -> Scheduler {
        self.plan.scheduler
    }

    /// The sharing that was used, which is time-slicing on a GPU without MPS.
    pub fn sharing(&self) -> Sharing {
        self.plan.sharing
    }

    pub fn overheads(&self) -> &Overheads {
        &self.plan.overheads
    }

    /// Whether a real GPU ran it.
    pub fn is_recorded(&self) -> bool {
        self.is_recorded
    }

    /// The scenario's kernels in their order, then those of each later round.
    pub fn kernels(&self) -> &[KernelRun] {
        &self.kernels
    }

    /// For each kernel of the scenario, its launch that is under way, or else was last or is first.
    pub fn current_rounds(&self, time_ps: Ps) -> Vec<usize> {
        let mut current: Vec<usize> = (0..self.scenario().kernels.len()).collect();
        for (index, kernel) in self.kernels.iter().enumerate() {
            if kernel.round > 0 && kernel.launch_ps <= time_ps {
                current[kernel.source] = index;
            }
        }
        current
    }

    pub fn processes(&self) -> &[ProcessRun] {
        &self.processes
    }

    pub fn end_ps(&self) -> Ps {
        self.end_ps
    }

    /// From the first block's start to the last block's end.
    pub fn total_ps(&self) -> Ps {
        let first_ps = self.kernels.iter().filter_map(|it| it.start_ps).min();
        self.end_ps - first_ps.unwrap_or(0)
    }

    /// Slots are lanes to draw in: a block takes the lowest free one of its SM.
    pub fn slots_per_sm(&self) -> u32 {
        let ends = self.timelines.iter().map(|timeline| timeline.slots.end);
        ends.max().unwrap_or(0)
    }

    pub fn deadlock(&self) -> Option<&Deadlock> {
        self.deadlock.as_ref()
    }

    /// Empty unless processes are time-sliced. Between turns the GPU switches or is idle.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    pub fn cpu_spans(&self, process: usize) -> &[Range<Ps>] {
        self.processes.get(process).map_or(&[], |it| &it.cpu_spans)
    }

    /// When the flag that a kernel's first blocks wait for was set.
    pub fn flag_ps(&self, kernel: usize) -> Option<Ps> {
        let own_ps = self.launches.get(kernel)?.1.flag_ps?;
        Some(self.timeline(kernel).clock.host_start(own_ps))
    }

    /// When it was launched and no longer had to wait for other kernels to end.
    pub(crate) fn ready_ps(&self, kernel: usize) -> Option<Ps> {
        let own_ps = self.launch(kernel).rank?.ready_ps;
        Some(
            self.timeline(kernel)
                .clock
                .host_end(own_ps)
                .max(self.kernels[kernel].launch_ps),
        )
    }

    /// Whether a process has kept the GPU for more than a slice, on a GPU that can't pause blocks.
    pub(crate) fn is_draining(&self, process: usize, time_ps: Ps) -> bool {
        let turn = self
            .turns
            .get(self.turns.partition_point(|turn| turn.end_ps <= time_ps));
        self.overheads().switching != Switching::Anytime
            && turn.is_some_and(|it| {
                it.process == process && time_ps >= it.start_ps + self.overheads().slice_ps
            })
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(crate) fn plan_of(&self, kernel: usize) -> &KernelPlan {
        &self.plan.kernels[self.kernels[kernel].source]
    }

    pub(crate) fn launch(&self, kernel: usize) -> &Launch {
        &self.launches[kernel].1
    }

    fn timeline(&self, kernel: usize) -> &Timeline {
        &self.timelines[self.launches[kernel].0]
    }

    fn logs(&self, kernel: usize) -> &[BlockLog] {
        let launch = self.launches.get(kernel);
        launch.map_or(&[], |(timeline, launch)| {
            &self.timelines[*timeline].logs[launch.logs.clone()]
        })
    }
}

/// A scenario has one simulated trace, so comparing is cheap.
impl PartialEq for Trace {
    fn eq(&self, other: &Self) -> bool {
        (self.is_recorded, &self.kernels, self.scenario())
            == (other.is_recorded, &other.kernels, other.scenario())
    }
}
