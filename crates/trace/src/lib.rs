//! What happened on a GPU and why, as something to query: a grid can have too many blocks to list.
//!
//! Every source writes its logs into one [`Builder`]. A [`Trace`] can't tell who did.

mod blocks;
mod builder;
mod causes;
mod clock;
mod events;
mod figures;
mod items;
mod launch_log;
mod log;
mod measured;
mod recording;
mod skip;
mod timeline;
mod types;
mod wait_log;

use std::ops::Range;
use std::sync::OnceLock;

use blockwave_base::Ps;
use blockwave_gpu::design::Design;
use blockwave_gpu::overheads::{Overhead, Overheads};
use blockwave_gpu::{Gpu, Scheduler, Sharing};
use blockwave_host::Schedule;
use blockwave_scenario::Scenario;

pub use builder::Builder;
pub use causes::{Placement, Reasons, Wait};
pub use clock::Clock;
pub use launch_log::{Draws, Flag, ItemLog, ItemOrder, LaunchLog, Pace};
pub use log::{BlockLog, Rule, StoredRun, UNFINISHED};
pub use measured::{MeasuredLaunch, Overfull};
pub use skip::Skip;
pub use timeline::{Drain, Drains, Timeline};
pub use types::{Activity, BatchEnd, BlockRun, Deadlock, ItemRun, KernelRun, ProcessRun, Turn};
pub use wait_log::{Cause, WaitLog};

#[derive(Clone, Debug)]
pub struct Trace {
    scenario: Scenario,
    gpu: Gpu,
    scheduler: Scheduler,
    sharing: Sharing,
    kernels: Vec<KernelRun>,
    /// For each of `kernels`, its timeline and what it did there.
    launches: Vec<(usize, LaunchLog)>,
    processes: Vec<ProcessRun>,
    /// For each process, what held back its kernels that were ready and had not started.
    queue_waits: Vec<WaitLog>,
    timelines: Vec<Timeline>,
    turns: Vec<Turn>,
    schedule: Option<Schedule>,
    deadlock: Option<Deadlock>,
    charges: Vec<Overhead>,
    end_ps: Ps,
    is_recorded: bool,
    figures: OnceLock<figures::Figures>,
}

impl Trace {
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn scheduler(&self) -> Scheduler {
        self.scheduler
    }

    /// The sharing that was used, which is time-slicing on a GPU without MPS.
    pub fn sharing(&self) -> Sharing {
        self.sharing
    }

    pub fn overheads(&self) -> &Overheads {
        &Design::of(&self.gpu).overheads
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
            // The host asks for all chunks long before their turn.
            let from_ps = kernel.start_ps.filter(|_| self.schedule.is_some());
            if kernel.round > 0 && from_ps.unwrap_or(kernel.launch_ps) <= time_ps {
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
        self.last_block_end_ps() - first_ps.unwrap_or(0)
    }

    /// The time that a user waits for: [`total_ps`](Self::total_ps), with any CPU work, calls and copies
    /// around it.
    pub fn elapsed_ps(&self) -> Ps {
        match self.has_cpu_work() || self.schedule.is_some() {
            true => self.end_ps,
            false => self.total_ps(),
        }
    }

    pub fn has_cpu_work(&self) -> bool {
        (0..self.processes.len()).any(|process| !self.cpu_spans(process).is_empty())
    }

    /// Slots are places to draw in: a block takes the lowest free one of its SM.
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
        let own_ps = self.launches.get(kernel)?.1.flag?.set_ps?;
        Some(self.timeline(kernel).clock.host_start(own_ps))
    }

    /// Only a copy can end after it.
    fn last_block_end_ps(&self) -> Ps {
        let ends = self.kernels.iter().filter_map(|kernel| kernel.end_ps);
        (self.schedule.as_ref().and_then(|_| ends.max())).unwrap_or(self.end_ps)
    }

    fn launch(&self, kernel: usize) -> &LaunchLog {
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
