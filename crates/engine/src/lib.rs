//! The event-driven engine: a [`Workload`] goes in, and what happened and why is written to a trace.

mod batch;
mod bits;
mod budget;
mod chip;
mod context;
mod dynamic;
mod items;
mod live;
mod paced;
mod plan;
mod queue;
mod report;
mod shortcuts;
mod skip;
mod slicing;
mod sm;
mod state;
mod steady;
mod tie_order;
mod timers;
mod workload;

use std::ops::Range;

use blockwave_base::Ps;
use blockwave_base::limits::{MAX_EVENTS, MAX_STORED_BLOCKS, Overrun};
use blockwave_trace::{Builder, Clock, Deadlock};

use self::budget::Budget;
use self::context::{Context, Stop};
use self::plan::Plan;
use self::slicing::Slicer;

pub use self::live::{Live, Start};
pub use self::shortcuts::Shortcuts;
pub use self::workload::{FlagWait, Kernel, Process, Timing, Workload};

/// The limits are checked after at most this many events.
const EVENTS_PER_CHECK: u64 = 1 << 16;

#[derive(Clone, Debug)]
pub struct Engine {
    plan: Plan,
    contexts: Vec<Context>,
    /// `None` where one context has the GPU to itself.
    slicer: Option<Slicer>,
    events: u64,
    total_blocks: f64,
}

impl Engine {
    pub fn new(workload: Workload, shortcuts: Shortcuts) -> Result<Self, Overrun> {
        let plan = Plan::new(workload, shortcuts)?;
        let processes = plan.active_processes();
        let per_context = if plan.is_sliced() { 1 } else { processes.len() };
        let contexts = processes.chunks(per_context);
        let blocks = plan.launches.iter().map(|it| plan.kernels[it.1].blocks);
        Ok(Self {
            contexts: contexts.map(|it| Context::new(&plan, it)).collect(),
            slicer: plan.is_sliced().then(|| Slicer::new(&plan, processes)),
            events: 0,
            total_blocks: blocks.map(|blocks| blocks as f64).sum(),
            plan,
        })
    }

    /// Simulates about `events` events, and says whether the run is over.
    pub fn advance(&mut self, events: u64) -> Result<bool, Overrun> {
        let (plan, stop_at) = (&self.plan, self.events.saturating_add(events.max(1)));
        while self.events < stop_at {
            let mut budget = Budget::new(EVENTS_PER_CHECK.min(stop_at - self.events));
            let is_over = match &mut self.slicer {
                Some(slicer) => slicer.advance(plan, &mut self.contexts, &mut budget)?,
                None => self.contexts[0].run(plan, Ps::MAX, &mut budget)? != Stop::OutOfBudget,
            };
            if is_over {
                return Ok(true);
            }
            self.events += budget.spent();
            let stored = self
                .contexts
                .iter()
                .map(|it| it.state.chip.memory_in_blocks());
            if stored.sum::<u64>() > MAX_STORED_BLOCKS {
                return Err(Overrun::Blocks);
            }
            if self.events > MAX_EVENTS {
                return Err(Overrun::Events);
            }
        }
        Ok(false)
    }

    /// The share of blocks placed so far.
    pub fn progress(&self) -> f64 {
        let launches = self.contexts.iter().flat_map(|it| &it.state.queue.launches);
        let unplaced: f64 = launches.map(|launch| launch.unplaced as f64).sum();
        1.0 - unplaced / self.total_blocks
    }

    /// When the last block of a run that is over ended, if no processes took turns.
    pub fn end_ps(&self) -> Ps {
        let launches = self.contexts.iter().flat_map(|it| &it.state.queue.launches);
        launches.map(|it| it.last_end_ps).max().unwrap_or(0)
    }

    /// Writes a run that is over into a builder that has its processes and launches.
    pub fn report(mut self, trace: &mut Builder) {
        if let Some((deadlock, end_ps)) = self.deadlock() {
            trace.set_deadlock(deadlock, end_ps);
        }
        let (clocks, turns) = match self.slicer {
            Some(slicer) => (slicer.clocks, slicer.turns),
            None => (vec![Clock::always_running()], Vec::new()),
        };
        trace.set_charges(report::charges(&self.plan, !turns.is_empty()));
        trace.set_turns(turns);
        report::sms(&self.plan, &self.contexts[0].state.placer, trace);
        for (context, clock) in self.contexts.into_iter().zip(clocks) {
            report::context(&self.plan, context.state, clock, trace);
        }
    }

    /// With the end of the trace: stuck blocks are shown for as long as the first would have run.
    fn deadlock(&mut self) -> Option<(Deadlock, Ps)> {
        let launches = self.contexts.iter().flat_map(|it| &it.state.queue.launches);
        let stuck = launches.filter(|launch| launch.resident > 0);
        let shown_ps = self.plan.kernels[stuck.clone().next()?.kernel].set_time_ps(0)?;
        let Range { start, end } = match &mut self.slicer {
            Some(slicer) => {
                let at_ps = slicer.now_ps;
                let spinning = self.contexts.iter().filter(|it| it.state.chip.spinning > 0);
                slicer.linger(&self.contexts, shown_ps.div_ceil(spinning.count() as u64));
                at_ps..slicer.now_ps
            }
            None => self.contexts[0].state.now_ps..self.contexts[0].state.now_ps + shown_ps,
        };
        let first = stuck.min_by_key(|launch| launch.id)?;
        Some((report::deadlock(&self.plan, first, start)?, end))
    }
}
