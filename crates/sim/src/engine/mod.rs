//! The event-driven engine: a [`Plan`] goes in, the logs of a trace come out.

mod batch;
mod chip;
mod claims;
mod client_sms;
mod context;
mod dynamic;
mod floorplan;
mod items;
mod paced;
mod queue;
mod rooms;
mod skip;
mod slicing;
mod sm;
mod steady;
mod tie_order;
mod timers;

use std::ops::Range;

pub(crate) use claims::Claims;
pub(crate) use client_sms::client_sms;
pub(crate) use floorplan::Floorplan;
pub(crate) use queue::Launch;
pub(crate) use sm::Footprint;

use crate::limits::{MAX_EVENTS, MAX_STORED_BLOCKS, too_many_blocks, too_many_events};
use crate::plan::Plan;
use crate::trace::{Clock, Timeline, Turn};
use crate::{Ps, ScenarioError};
use context::{Context, Placer, Stop};
use slicing::Slicer;

/// The limits are checked after at most this many events.
const EVENTS_PER_CHECK: u64 = 1 << 16;

#[derive(Clone, Debug)]
pub(crate) struct Engine {
    contexts: Vec<Context>,
    /// `None` where one context has the GPU to itself.
    slicer: Option<Slicer>,
    events: u64,
    total_blocks: f64,
    /// When the last thing happened, and until when stuck blocks are shown.
    deadlock: Option<Range<Ps>>,
}

/// What a finished engine hands to the trace.
pub(crate) struct Outcome {
    /// Each context's timeline and launches.
    pub timelines: Vec<(Timeline, Vec<Launch>)>,
    pub turns: Vec<Turn>,
    pub cpu_spans: Vec<(usize, Range<Ps>)>,
    pub deadlock: Option<Range<Ps>>,
    /// For each process whose SMs the run decided, whether it may use each SM.
    pub claimed_sms: Vec<Option<Vec<bool>>>,
}

/// The events that may be simulated before stopping.
#[derive(Debug)]
pub(crate) struct Budget {
    allowed: u64,
    spent: u64,
}

impl Engine {
    pub fn new(plan: &Plan, may_skip: bool) -> Self {
        let processes = plan.active_processes();
        let per_context = if plan.is_sliced() { 1 } else { processes.len() };
        let contexts = processes.chunks(per_context);
        let blocks = plan.launches.iter().map(|it| plan.kernels[it.1].blocks);
        Self {
            contexts: (contexts.map(|it| Context::new(plan, it, may_skip))).collect(),
            slicer: plan.is_sliced().then(|| Slicer::new(plan, processes)),
            events: 0,
            total_blocks: blocks.map(|blocks| blocks as f64).sum(),
            deadlock: None,
        }
    }

    /// Simulates about `events` events, and says whether the run is over.
    pub fn advance(&mut self, plan: &Plan, events: u64) -> Result<bool, ScenarioError> {
        let stop_at = self.events.saturating_add(events.max(1));
        while self.events < stop_at {
            let mut budget = Budget {
                allowed: EVENTS_PER_CHECK.min(stop_at - self.events),
                spent: 0,
            };
            let is_over = match &mut self.slicer {
                Some(slicer) => slicer.advance(plan, &mut self.contexts, &mut budget)?,
                None => self.contexts[0].run(plan, Ps::MAX, &mut budget)? != Stop::OutOfBudget,
            };
            if is_over {
                self.note_deadlock(plan);
                return Ok(true);
            }
            self.events += budget.spent;
            if self
                .contexts
                .iter()
                .map(|it| it.chip.memory_in_blocks())
                .sum::<u64>()
                > MAX_STORED_BLOCKS
            {
                return Err(too_many_blocks());
            }
            if self.events > MAX_EVENTS {
                return Err(too_many_events());
            }
        }
        Ok(false)
    }

    pub fn progress(&self) -> f64 {
        let launches = self.contexts.iter().flat_map(|it| &it.queue.launches);
        let unplaced: f64 = launches.map(|launch| launch.unplaced as f64).sum();
        1.0 - unplaced / self.total_blocks
    }

    pub fn into_outcome(mut self, plan: &Plan) -> Outcome {
        let claimed_sms = match &self.contexts[0].placer {
            Placer::Dynamic(dynamic) => Claims::completed(&dynamic.claims, &plan.gpu),
            Placer::Batch(_) => Vec::new(),
        };
        let cpu_spans = (self.contexts.iter_mut())
            .flat_map(|context| std::mem::take(&mut context.queue.cpu_spans))
            .collect();
        let (clocks, turns) = match self.slicer {
            Some(slicer) => (slicer.clocks, slicer.turns),
            None => (vec![Clock::always_running()], Vec::new()),
        };
        let timelines = self.contexts.into_iter().zip(clocks);
        Outcome {
            timelines: (timelines.map(|(context, clock)| context.into_timeline(clock))).collect(),
            turns,
            cpu_spans,
            deadlock: self.deadlock,
            claimed_sms,
        }
    }

    /// A deadlock is shown for as long as its first block would have run.
    fn note_deadlock(&mut self, plan: &Plan) {
        let launches = self.contexts.iter().flat_map(|it| &it.queue.launches);
        let mut stuck = launches.filter(|launch| launch.resident > 0);
        let Some(shown_ps) = stuck.find_map(|it| plan.kernels[it.kernel].set_time_ps(0)) else {
            return;
        };
        self.deadlock = Some(match &mut self.slicer {
            Some(slicer) => {
                let at_ps = slicer.now_ps;
                let stuck = self.contexts.iter().filter(|it| it.chip.spinning > 0);
                slicer.linger(&self.contexts, shown_ps.div_ceil(stuck.count() as u64));
                at_ps..slicer.now_ps
            }
            None => self.contexts[0].now_ps..self.contexts[0].now_ps + shown_ps,
        });
    }
}

impl Budget {
    fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }

    fn is_spent(&self) -> bool {
        self.spent >= self.allowed
    }

    fn spend(&mut self, events: u64) {
        self.spent += events;
    }
}
