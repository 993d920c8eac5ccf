//! One GPU context: the queue, the chip and the scheduler, on a clock that stops while the context
//! is switched out. MPS clients share a context, and time-sliced processes have one each.
//!
//! What happens at one instant happens in this order:
//! 1. Blocks end and draw items, on lower SMs and slots first.
//! 2. Kernels are launched and become ready.
//! 3. Blocks are placed, in index order, until no more can be.
//! 4. What holds back each kernel's next block is written down.

use blockwave_base::Ps;
use blockwave_base::limits::{MAX_TIME_PS, Overrun};
use blockwave_gpu::overheads::Switching;

use crate::budget::Budget;
use crate::dynamic::Leeway;
use crate::plan::Plan;
use crate::queue::Hold;
use crate::skip::Cycle;
use crate::state::{Placer, State};
use crate::steady::Watch;

const SEATS_IN_CACHE: usize = 8192;

#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub state: State,
    /// `None` where no steady state is to be skipped.
    watch: Option<Watch>,
    heads: Vec<usize>,
    /// What an event costs with these heads, in plain events.
    weight_of_heads: usize,
    /// Set while its slice is up and it is finishing what can't be interrupted.
    draining: Option<Switching>,
    is_sliced: bool,
}

/// Why a context stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    OutOfBudget,
    /// Its next event is after the time given.
    TimeUp,
    /// It has nothing on the GPU, or nothing that keeps it from handing the GPU over.
    Yields,
    /// Its blocks spin, and nothing will ever change that.
    Stuck,
}

impl Context {
    pub fn new(plan: &Plan, processes: &[usize]) -> Self {
        Self {
            state: State::new(plan, processes),
            watch: plan.shortcuts.skip_steady_state.then(Watch::default),
            heads: Vec::new(),
            weight_of_heads: 1,
            draining: None,
            is_sliced: plan.is_sliced(),
        }
    }

    /// Handles the events up to and including `until_ps`.
    pub fn run(&mut self, plan: &Plan, until_ps: Ps, budget: &mut Budget) -> Result<Stop, Overrun> {
        loop {
            if self.yields() {
                return Ok(Stop::Yields);
            }
            if budget.is_spent() {
                return Ok(Stop::OutOfBudget);
            }
            self.refill_in_place(plan, until_ps, budget);
            self.state.now_ps = match self.next_event_ps() {
                None => return Ok(Stop::Stuck),
                Some(next_ps) if next_ps > until_ps => return Ok(Stop::TimeUp),
                Some(next_ps) if next_ps.saturating_add(self.state.queue.lag_ps) > MAX_TIME_PS => {
                    return Err(Overrun::Time);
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
        self.state.now_ps = self.state.now_ps.max(clock_ps);
        self.state.queue.lag_ps = host_ps - clock_ps;
        self.state.queue.changed |= self.draining.take().is_some();
    }

    /// From `clock_ps` on, starts nothing that would delay the switch.
    pub fn drain(&mut self, clock_ps: Ps, switching: Switching) {
        self.state.now_ps = self.state.now_ps.max(clock_ps);
        self.draining = Some(switching);
        self.state.queue.changed = true;
    }

    pub fn is_stuck(&self) -> bool {
        self.state.chip.spinning > 0 && self.next_event_ps().is_none()
    }

    fn yields(&self) -> bool {
        let launch_is_due = || self.state.queue.next_event_ps() <= self.state.now_ps;
        match self.draining {
            _ if self.state.queue.unfinished == 0 => true,
            Some(Switching::BetweenBlocks) => self.state.chip.resident == 0,
            Some(_) => self.state.queue.resident_kernels == 0,
            None => self.is_sliced && self.state.queue.in_flight == 0 && !launch_is_due(),
        }
    }

    fn next_event_ps(&self) -> Option<Ps> {
        let dispatch_ps = match &self.state.placer {
            _ if self.state.queue.changed => self.state.now_ps,
            Placer::Dynamic(dynamic) => dynamic.next_event_ps(),
            Placer::Batch(_) => Ps::MAX,
        };
        let next_ps = (dispatch_ps.min(self.state.queue.next_event_ps()))
            .min(self.state.chip.timers.next_ps())
            .min(self.state.chip.paced.next_end_ps());
        (next_ps < Ps::MAX).then_some(next_ps.max(self.state.now_ps))
    }

    fn refill_in_place(&mut self, plan: &Plan, until_ps: Ps, budget: &mut Budget) {
        let (chip, queue) = (&mut self.state.chip, &mut self.state.queue);
        let watch = self.watch.as_ref();
        let leeway = Leeway {
            until_ps,
            blocks: (budget.left()).min(watch.map_or(u64::MAX, |it| it.blocks_to_go(chip))),
            watched_seat: watch.and_then(Watch::anchor),
        };
        if let Placer::Dynamic(dynamic) = &mut self.state.placer
            && plan.shortcuts.refill_in_place
            && !queue.changed
            && let Some((blocks, last_ps)) = dynamic.refill_in_place(plan, chip, queue, leeway)
        {
            self.state.now_ps = last_ps;
            budget.spend(blocks);
        }
    }

    /// One instant.
    fn step(&mut self, plan: &Plan, budget: &mut Budget) {
        let (now_ps, stored_before) = (self.state.now_ps, self.state.chip.stored);
        self.state.chip.end_paced(plan, now_ps);
        while let Some((sm, end_ps)) =
            self.state
                .chip
                .release_next(plan, &mut self.state.queue, now_ps)
        {
            match &mut self.state.placer {
                Placer::Dynamic(dynamic) => dynamic.sm_changed(plan, &self.state.chip, sm),
                Placer::Batch(batch) => batch.block_left(sm, end_ps, now_ps),
            }
        }
        if self.state.queue.next_event_ps() <= now_ps {
            self.state.queue.catch_up(plan, now_ps);
        }
        loop {
            if std::mem::take(&mut self.state.queue.changed) {
                self.find_heads(plan);
                budget.spend(self.state.chip.sms.len() as u64 / 4);
            }
            let (chip, queue) = (&mut self.state.chip, &mut self.state.queue);
            let placed = match &mut self.state.placer {
                Placer::Dynamic(dynamic) => dynamic.place_next(plan, chip, queue, now_ps),
                Placer::Batch(batch) => batch.place_next(plan, chip, queue, now_ps),
            };
            match (placed, &mut self.watch) {
                (None, _) => break,
                (Some(seat), Some(watch)) => watch.placed(seat),
                (Some(_), None) => {}
            }
        }
        if let Placer::Dynamic(dynamic) = &mut self.state.placer {
            dynamic.note_waits(plan, &mut self.state.queue, now_ps);
        }
        self.state.chip.paced.settle(plan);
        let events = 1 + self.state.chip.stored - stored_before;
        // More heads mean more rooms to keep, and a huge chip outgrows the processor's cache.
        let weight =
            self.weight_of_heads + usize::from(self.state.chip.seats.len() > SEATS_IN_CACHE);
        budget.spend(events * weight as u64 + self.state.chip.paced.effort());
    }

    fn find_heads(&mut self, plan: &Plan) {
        let now_ps = self.state.now_ps;
        let hold = match self.draining {
            None => Hold::Nothing,
            // Spinning blocks would never drain if the block that they wait for were held back.
            Some(Switching::BetweenBlocks) if self.state.chip.spinning == 0 => Hold::AllBlocks,
            Some(_) => Hold::NewKernels,
        };
        self.heads = self.state.queue.heads(plan, hold, now_ps);
        let kernels = self
            .heads
            .iter()
            .map(|&head| self.state.queue.launches[head].kernel);
        let in_clusters = kernels.filter(|&kernel| plan.kernels[kernel].cluster > 1);
        // Choosing a cluster's SMs can take a look at every SM.
        self.weight_of_heads =
            1 + self.heads.len() / 2 + in_clusters.count() * (2 + plan.gpu.sm_count as usize / 16);
        let (chip, queue) = (&mut self.state.chip, &mut self.state.queue);
        match &mut self.state.placer {
            Placer::Dynamic(dynamic) => dynamic.set_heads(plan, chip, queue, &self.heads),
            Placer::Batch(batch) => batch.set_heads(plan, chip, queue, &self.heads, now_ps),
        }
        if let Some(watch) = &mut self.watch {
            *watch = Watch::new(plan, &self.state.chip, &self.state.queue, &self.heads);
        }
    }

    fn skip_if_steady(&mut self, plan: &Plan, until_ps: Ps, budget: &mut Budget) {
        let Some(mut watch) = self.watch.take_if(|watch| watch.is_due(&self.state.chip)) else {
            return;
        };
        // Paused blocks go on as if nothing had happened, so only a launch makes turns matter.
        let ignores_turns = plan.design.overheads.switching == Switching::Anytime
            && self.state.queue.next_host_launch_ps().is_none();
        let turn_end_ps = if ignores_turns { Ps::MAX } else { until_ps };
        let before_ps = (turn_end_ps.min(self.state.queue.next_event_ps())).min(MAX_TIME_PS);
        if watch.look(plan, &self.state, budget)
            && let Some(then) = watch.snapshot()
        {
            let cycle = Cycle::new(then);
            let repeats = cycle.repeats(plan, &self.state, before_ps);
            if watch.is_worth_skipping(&self.state.chip, repeats) {
                cycle.skip(plan, &mut self.state, repeats);
                watch = Watch::new(plan, &self.state.chip, &self.state.queue, &self.heads);
            }
        }
        self.watch = Some(watch);
    }
}
