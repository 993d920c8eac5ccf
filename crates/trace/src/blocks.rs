//! Where each block is at any moment. A look-up in one slot is a binary search, and a question about
//! the whole GPU is one for each slot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use blockwave_base::{BlockId, Ps};

use crate::{Activity, BlockRun, StoredRun, Timeline, Trace, UNFINISHED};

impl Trace {
    /// `None` for a block that never started, or of which only its launch's span is known.
    pub fn block(&self, id: BlockId) -> Option<BlockRun> {
        let run = self.stored(id)?;
        Some(self.on_host_clock(self.timeline(id.kernel), (id, run)))
    }

    /// The first run in a slot that ends after `after_ps`. A stuck run always does.
    pub fn next_run(&self, sm: u32, slot: u32, after_ps: Ps) -> Option<BlockRun> {
        (self.neighbours(sm, slot, after_ps, 1)).min_by_key(|run| run.start_ps)
    }

    /// The last run in a slot that has ended by `by_ps`.
    pub fn previous_run(&self, sm: u32, slot: u32, by_ps: Ps) -> Option<BlockRun> {
        (self.neighbours(sm, slot, by_ps, 0)).max_by_key(|run| run.end_ps)
    }

    /// The blocks on an SM, paused ones included, by slot.
    pub fn resident(&self, sm: u32, time_ps: Ps) -> Vec<BlockRun> {
        let runs = (0..self.slots_per_sm()).filter_map(|slot| self.next_run(sm, slot, time_ps));
        runs.filter(|run| run.start_ps <= time_ps).collect()
    }

    pub fn started_by(&self, kernel: usize, time_ps: Ps) -> u64 {
        let logs = self.logs(kernel).iter();
        if let Some(start_ps) = self.start_without_blocks(kernel) {
            return self.kernels[kernel].grid.count() * u64::from(start_ps <= time_ps);
        }
        (logs.map(|log| log.started_before(self.start_bound(kernel, time_ps)))).sum()
    }

    pub fn finished_by(&self, kernel: usize, time_ps: Ps) -> u64 {
        let started = self.started_by(kernel, time_ps);
        if started == 0
            || self.kernels[kernel]
                .end_ps
                .is_some_and(|end| end <= time_ps)
        {
            return started;
        }
        if self.start_without_blocks(kernel).is_some() {
            return 0;
        }
        let slots = self.timeline(kernel).slots.clone();
        let resident = (0..self.gpu().sm_count)
            .flat_map(|sm| slots.clone().map(move |slot| (sm, slot)))
            .filter_map(|(sm, slot)| self.next_run(sm, slot, time_ps))
            .filter(|run| run.id.kernel == kernel && run.start_ps <= time_ps);
        started - resident.count() as u64
    }

    /// The indices of the blocks that have not started, lowest first. Under `batch-per-tpc` and in
    /// recordings they are not simply the last ones.
    pub fn waiting(&self, kernel: usize, time_ps: Ps) -> impl Iterator<Item = u64> {
        let blocks = self.kernels.get(kernel).map_or(0, |it| it.grid.count());
        let has_started = self
            .start_without_blocks(kernel)
            .is_some_and(|it| it <= time_ps);
        let blocks = if has_started { 0 } else { blocks };
        let logs = self.logs(kernel);
        let mut fronts: BinaryHeap<_> = (logs.iter())
            .map(|log| match log.sorted_starts_ps {
                Some(_) => 0,
                None => {
                    log.first + log.stride * log.started_before(self.start_bound(kernel, time_ps))
                }
            })
            .chain(logs.is_empty().then_some(0))
            .map(Reverse)
            .collect();
        let stride = fronts.len() as u64;
        let candidates = std::iter::from_fn(move || {
            let Reverse(index) = fronts.pop().filter(|front| front.0 < blocks)?;
            fronts.push(Reverse(index + stride));
            Some(index)
        });
        candidates.filter(move |&index| {
            let run = self.block(BlockId { kernel, index });
            run.is_none_or(|run| run.start_ps > time_ps)
        })
    }

    /// From 0 to 1. It stands still while the block is paused or spinning.
    pub fn progress(&self, run: &BlockRun, time_ps: Ps) -> f64 {
        let Some(from_ps) = self.working_from(run) else {
            return 0.0;
        };
        let clock = &self.timeline(run.id.kernel).clock;
        let [from, now, end] = [from_ps, time_ps, run.end_ps].map(|at_ps| clock.reading(at_ps));
        (now.saturating_sub(from) as f64 / end.saturating_sub(from).max(1) as f64).min(1.0)
    }

    pub fn activity(&self, run: &BlockRun, time_ps: Ps) -> Activity {
        // The last picture of a deadlock is the one just before the trace's end.
        let time_ps = time_ps.min(self.end_ps.saturating_sub(1));
        if !self.timeline(run.id.kernel).clock.is_running(time_ps) {
            Activity::Paused
        } else if (self.working_from(run)).is_none_or(|from| from > time_ps.max(run.start_ps)) {
            Activity::Spinning
        } else {
            Activity::Running
        }
    }

    /// How long a block was resident while another process had the GPU.
    pub fn paused_ps(&self, run: &BlockRun) -> Ps {
        let clock = &self.timeline(run.id.kernel).clock;
        (run.end_ps - run.start_ps) - (clock.reading(run.end_ps) - clock.reading(run.start_ps))
    }

    /// How many of a kernel's blocks each SM ran.
    pub fn blocks_by_sm(&self, kernel: usize) -> Vec<u64> {
        let mut counts = vec![0; self.gpu().sm_count as usize];
        for log in self.logs(kernel) {
            log.count_by_sm(&mut counts);
        }
        counts
    }

    /// When a block stops spinning, which for most is when they start.
    pub(crate) fn working_from(&self, run: &BlockRun) -> Option<Ps> {
        match self.launch(run.id.kernel).flag {
            Some(flag) if run.id.index < flag.waiting => {
                Some(self.flag_ps(run.id.kernel)?.max(run.start_ps))
            }
            _ => Some(run.start_ps),
        }
    }

    pub(crate) fn stored(&self, id: BlockId) -> Option<StoredRun> {
        let logs = self.logs(id.kernel);
        logs[id.index.checked_rem(logs.len() as u64)? as usize].run_of(id.index)
    }

    /// Where only a launch's span is known, all of its blocks count as starting and ending with it.
    fn start_without_blocks(&self, kernel: usize) -> Option<Ps> {
        self.kernels
            .get(kernel)?
            .start_ps
            .filter(|_| self.logs(kernel).is_empty())
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = (u32, u32)> {
        let slots = self.slots_per_sm();
        (0..self.gpu().sm_count).flat_map(move |sm| (0..slots).map(move |slot| (sm, slot)))
    }

    /// Each timeline's run before (`side` 0) or after (`side` 1) a time.
    fn neighbours(
        &self,
        sm: u32,
        slot: u32,
        time_ps: Ps,
        side: usize,
    ) -> impl Iterator<Item = BlockRun> {
        let timelines = (self.timelines.iter()).filter(move |it| it.slots.contains(&slot));
        timelines.filter_map(move |timeline| {
            let own_ps = timeline.clock.reading(time_ps.min(self.end_ps));
            Some(self.on_host_clock(timeline, timeline.runs_around(sm, slot, own_ps)[side]?))
        })
    }

    /// On the kernel's own clock, the time before which a block has started by `time_ps`.
    fn start_bound(&self, kernel: usize, time_ps: Ps) -> Ps {
        let (clock, time_ps) = (&self.timeline(kernel).clock, time_ps.min(self.end_ps));
        clock.reading(time_ps) + Ps::from(clock.is_running(time_ps))
    }

    fn on_host_clock(&self, timeline: &Timeline, (id, run): (BlockId, StoredRun)) -> BlockRun {
        let finished = run.end_ps != UNFINISHED;
        BlockRun {
            id,
            sm: run.sm() as u32,
            slot: timeline.slots.start + run.slot() as u32,
            start_ps: timeline.clock.host_start(run.start_ps),
            end_ps: match finished {
                true => timeline.clock.host_end(run.end_ps),
                false => self.end_ps,
            },
            finished,
        }
    }
}
