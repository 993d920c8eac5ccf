//! One GPU context: the queue, the chip and the scheduler, on a clock that stops while the context
//! is switched out. MPS clients share a context, and time-sliced processes have one each.
//!
//! What happens at one instant happens in this order:
//! 1. Blocks end and draw items, on lower SMs and slots first.
//! 2. Kernels are launched and become ready.
//! 3. Blocks are placed, in index order, until no more can be.

use super::Budget;
use super::batch::Batch;
use super::chip::Chip;
use super::dynamic::{Dynamic, Leeway};
use super::queue::{Hold, Launch, Queue};
use super::steady::Watch;
use crate::limits::{MAX_TIME_PS, too_long};
use crate::overheads::Switching;
use crate::plan::Plan;
use crate::scenario::Scheduler;
use crate::trace::{Clock, Skip, Timeline};
use crate::{Ps, ScenarioError};

const LANES_IN_CACHE: usize = 8192;

#[derive(Clone, Debug)]
pub(super) struct Context {
    pub queue: Queue,
    pub chip: Chip,
    pub placer: Placer,
    pub now_ps: Ps,
    pub skips: Vec<Skip>,
    /// `None` where no steady state is to be skipped.
    watch: Option<Watch>,
    heads: Vec<usize>,
    /// Set while its slice is up and it is finishing what can't be interrupted.
    draining: Option<Switching>,
    is_sliced: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Placer {
    Dynamic(Dynamic),
    Batch(Batch),
}

/// Why a context stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    OutOfBudget,
    /// Its next event is after the time given.
    TimeUp,
    /// It has nothing on the GPU, or nothing that keeps it from handing the GPU over.
    Yields,
    /// Its blocks spin, and nothing will ever change that.
    Stuck,
}

impl Context {
    pub fn new(plan: &Plan, processes: &[usize], may_skip: bool) -> Self {
        Self {
            queue: Queue::new(plan, processes),
            chip: Chip::new(plan),
            placer: match plan.scheduler {
                Scheduler::Dynamic => Placer::Dynamic(Dynamic::new(plan)),
                Scheduler::Batch | Scheduler::BatchPerTpc => Placer::Batch(Batch::new(plan)),
            },
            now_ps: 0,
            skips: Vec::new(),
            watch: may_skip.then(Watch::default),
            heads: Vec::new(),
            draining: None,
            is_sliced: plan.is_sliced(),
        }
    }

    /// Handles the events up to and including `until_ps`.
    pub fn run(
        &mut self,
        plan: &Plan,
        until_ps: Ps,
        budget: &mut Budget,
    ) -> Result<Stop, ScenarioError> {
        loop {
            if self.yields() {
                return Ok(Stop::Yields);
            }
            if budget.is_spent() {
                return Ok(Stop::OutOfBudget);
            }
            self.refill_in_place(plan, until_ps, budget);
            self.now_ps = match self.next_event_ps() {
                None => return Ok(Stop::Stuck),
                Some(next_ps) if next_ps > until_ps => return Ok(Stop::TimeUp),
                Some(next_ps) if next_ps.saturating_add(self.queue.lag_ps) > MAX_TIME_PS => {
                    return Err(too_long());
                }
                Some(next_ps) => next_ps,
            };
            self.step(plan, budget);
            self.skip_if_steady(plan, until_ps, budget);
        }
    }

    /// Goes on at `clock_ps`, which is `host_ps` on the host's clock.
    pub fn resume(&mut self, clock_ps: Ps, host_ps: Ps) {
        // After a skip it may be ahead of its turns.
        self.now_ps = self.now_ps.max(clock_ps);
        self.queue.lag_ps = host_ps - clock_ps;
        self.queue.changed |= self.draining.take().is_some();
    }

    /// From `clock_ps` on, starts nothing that would delay the switch.
    pub fn drain(&mut self, clock_ps: Ps, switching: Switching) {
        self.now_ps = self.now_ps.max(clock_ps);
        self.draining = Some(switching);
        self.queue.changed = true;
    }

    pub fn is_stuck(&self) -> bool {
        self.chip.spinning > 0 && self.next_event_ps().is_none()
    }

    pub fn into_timeline(self, clock: Clock) -> (Timeline, Vec<Launch>) {
        let drains = match self.placer {
            Placer::Batch(batch) => batch.into_drains(),
            Placer::Dynamic(_) => Vec::new(),
        };
        let mut logs = self.chip.logs;
        for log in &mut logs {
            log.launch = self.queue.launches[log.launch].id;
            log.runs.shrink_to_fit();
        }
        let timeline = Timeline::new(logs, self.skips, drains, clock, self.chip.most_slots);
        (timeline, self.queue.launches)
    }

    fn yields(&self) -> bool {
        let launch_is_due = || self.queue.next_event_ps() <= self.now_ps;
        match self.draining {
            _ if self.queue.unfinished == 0 => true,
            Some(Switching::BetweenBlocks) => self.chip.resident == 0,
            Some(_) => self.queue.resident_kernels == 0,
            None => self.is_sliced && self.queue.in_flight == 0 && !launch_is_due(),
        }
    }

    fn next_event_ps(&self) -> Option<Ps> {
        let dispatch_ps = match &self.placer {
            _ if self.queue.changed => self.now_ps,
            Placer::Dynamic(dynamic) => dynamic.next_event_ps(),
            Placer::Batch(_) => Ps::MAX,
        };
        let next_ps = (dispatch_ps.min(self.queue.next_event_ps()))
            .min(self.chip.timers.next_ps())
            .min(self.chip.paced.next_end_ps());
        (next_ps < Ps::MAX).then_some(next_ps.max(self.now_ps))
    }

    fn refill_in_place(&mut self, plan: &Plan, until_ps: Ps, budget: &mut Budget) {
        let (chip, queue) = (&mut self.chip, &mut self.queue);
        let watch = self.watch.as_ref();
        let leeway = Leeway {
            until_ps,
            blocks: (budget.left()).min(watch.map_or(u64::MAX, |it| it.blocks_to_go(chip))),
            watched_lane: watch.and_then(Watch::anchor),
        };
        if let Placer::Dynamic(dynamic) = &mut self.placer
            && !queue.changed
            && let Some((blocks, last_ps)) = dynamic.refill_in_place(plan, chip, queue, leeway)
        {
            self.now_ps = last_ps;
            budget.spend(blocks);
        }
    }

    /// One instant.
    fn step(&mut self, plan: &Plan, budget: &mut Budget) {
        let (now_ps, stored_before) = (self.now_ps, self.chip.stored);
        self.chip.end_paced(plan, now_ps);
        while let Some((sm, end_ps)) = self.chip.release_next(plan, &mut self.queue, now_ps) {
            match &mut self.placer {
                Placer::Dynamic(dynamic) => dynamic.sm_changed(plan, &self.chip, sm),
                Placer::Batch(batch) => batch.block_left(sm, end_ps, now_ps),
            }
        }
        if self.queue.next_event_ps() <= now_ps {
            self.queue.catch_up(plan, now_ps);
        }
        loop {
            if std::mem::take(&mut self.queue.changed) {
                self.find_heads(plan);
                budget.spend(self.chip.sms.len() as u64 / 4);
            }
            let (chip, queue) = (&mut self.chip, &mut self.queue);
            let placed = match &mut self.placer {
                Placer::Dynamic(dynamic) => dynamic.place_next(plan, chip, queue, now_ps),
                Placer::Batch(batch) => batch.place_next(plan, chip, queue, now_ps),
            };
            match (placed, &mut self.watch) {
                (None, _) => break,
                (Some(lane), Some(watch)) => watch.placed(lane),
                (Some(_), None) => {}
            }
        }
        self.chip.paced.settle(plan);
        let events = 1 + self.chip.stored - stored_before;
        // More heads mean more rooms to keep, and a huge chip outgrows the processor's cache.
        let weight = 1 + self.heads.len() / 2 + usize::from(self.chip.lanes.len() > LANES_IN_CACHE);
        budget.spend(events * weight as u64 + self.chip.paced.effort());
    }

    fn find_heads(&mut self, plan: &Plan) {
        let hold = match self.draining {
            None => Hold::Nothing,
            // Spinning blocks would never drain if the block that they wait for were held back.
            Some(Switching::BetweenBlocks) if self.chip.spinning == 0 => Hold::AllBlocks,
            Some(_) => Hold::NewKernels,
        };
        self.heads = self.queue.heads(plan, hold);
        let (chip, queue) = (&mut self.chip, &mut self.queue);
        match &mut self.placer {
            Placer::Dynamic(dynamic) => dynamic.set_heads(plan, chip, queue, &self.heads),
            Placer::Batch(batch) => batch.set_heads(plan, chip, queue, &self.heads),
        }
        if let Some(watch) = &mut self.watch {
            *watch = Watch::new(plan, &self.chip, &self.queue, &self.heads);
        }
    }

    fn skip_if_steady(&mut self, plan: &Plan, until_ps: Ps, budget: &mut Budget) {
        let Some(mut watch) = self.watch.take_if(|watch| watch.is_due(&self.chip)) else {
            return;
        };
        // Paused blocks go on as if nothing had happened, so only a launch makes turns matter.
        let ignores_turns = plan.overheads.switching == Switching::Anytime
            && self.queue.next_host_launch_ps().is_none();
        let turn_end_ps = if ignores_turns { Ps::MAX } else { until_ps };
        let before_ps = (turn_end_ps.min(self.queue.next_event_ps())).min(MAX_TIME_PS);
        if let Some(cycle) = watch.look(plan, self, budget) {
            cycle.skip(plan, self, before_ps);
            watch = Watch::new(plan, &self.chip, &self.queue, &self.heads);
        }
        self.watch = Some(watch);
    }
}
