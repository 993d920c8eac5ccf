//! Time-slicing: processes take turns at having the whole GPU.

use blockwave_base::Ps;
use blockwave_base::limits::{MAX_TIME_PS, MAX_TURNS, Overrun};
use blockwave_gpu::overheads::Switching;
use blockwave_trace::{Clock, Turn};

use crate::budget::Budget;
use crate::context::{Context, Stop};
use crate::plan::Plan;

#[derive(Clone, Debug)]
pub(crate) struct Slicer {
    /// The process of each context.
    processes: Vec<usize>,
    /// For each context, what its warps add to a switch from it or to it.
    moving_ps: Vec<Ps>,
    pub clocks: Vec<Clock>,
    pub turns: Vec<Turn>,
    /// On the host's clock.
    pub now_ps: Ps,
    current: Option<Current>,
    last_context: Option<usize>,
    /// Measured on the H100: the first process to ask during an uncontested turn goes next.
    first_to_ask: Option<usize>,
}

/// The turn being simulated.
#[derive(Clone, Copy, Debug)]
struct Current {
    context: usize,
    /// When its slice is up, on its own clock. `None` if it is up already, or nobody is waiting.
    slice_end_ps: Option<Ps>,
}

impl Slicer {
    pub fn new(plan: &Plan, processes: Vec<usize>) -> Self {
        Self {
            moving_ps: processes.iter().map(|&it| moving_ps(plan, it)).collect(),
            clocks: vec![Clock::stopped(); processes.len()],
            processes,
            turns: Vec::new(),
            now_ps: 0,
            current: None,
            last_context: None,
            first_to_ask: None,
        }
    }

    /// Whether the run is over.
    pub fn advance(
        &mut self,
        plan: &Plan,
        contexts: &mut [Context],
        budget: &mut Budget,
    ) -> Result<bool, Overrun> {
        let switching = plan.design.overheads.switching;
        let pauses = switching == Switching::Anytime;
        while let Some(mut turn) = (self.current.take()).or_else(|| self.begin_turn(plan, contexts))
        {
            let context = &mut contexts[turn.context];
            // Where blocks can't be paused, none may start at the instant that the slice is up.
            let until_ps = (turn.slice_end_ps).map_or(Ps::MAX, |end| end - Ps::from(!pauses));
            let stop = context.run(plan, until_ps, budget)?;
            let reached_ps = context.state.now_ps;
            match (stop, turn.slice_end_ps) {
                (Stop::OutOfBudget, _) => {
                    self.current = Some(turn);
                    return Ok(false);
                }
                (Stop::TimeUp, Some(end_ps)) if !pauses => {
                    context.drain(end_ps, switching);
                    turn.slice_end_ps = None;
                    self.current = Some(turn);
                }
                (Stop::Stuck, _) if !pauses => {
                    self.end_turn(turn.context, reached_ps)?;
                    return Ok(true);
                }
                (Stop::TimeUp | Stop::Stuck, Some(end_ps)) if contexts.iter().any(can_go_on) => {
                    self.end_turn(turn.context, end_ps)?;
                }
                _ => self.end_turn(turn.context, reached_ps)?,
            }
            budget.spend(1 + contexts.len() as u64 / 2);
        }
        Ok(true)
    }

    /// Lets each stuck process spin for a while at the end, so that its blocks can be seen.
    pub fn linger(&mut self, contexts: &[Context], each_ps: Ps) {
        let first = self.last_context.unwrap_or(0);
        for context in (first..contexts.len()).chain(0..first) {
            if contexts[context].state.chip.spinning > 0 {
                self.record_turn(context, each_ps);
            }
        }
    }

    /// Goes round the processes that want the GPU. A stuck one still takes its turns.
    fn begin_turn(&mut self, plan: &Plan, contexts: &mut [Context]) -> Option<Current> {
        contexts.iter().find(|context| can_go_on(context))?;
        let wants_from = |context: &Context| match context.state.queue.in_flight {
            0 => context.state.queue.next_host_launch_ps(),
            _ => Some(0),
        };
        self.now_ps = self
            .now_ps
            .max(contexts.iter().filter_map(wants_from).min()?);
        let first =
            (self.first_to_ask.take()).unwrap_or(self.last_context.map_or(0, |last| last + 1));
        let next = ((first..contexts.len()).chain(0..first))
            .find(|&next| wants_from(&contexts[next]).is_some_and(|from| from <= self.now_ps))?;
        if let Some(last) = self.last_context.replace(next).filter(|&last| last != next) {
            let switch_ps =
                plan.design.overheads.switch_ps + self.moving_ps[last] + self.moving_ps[next];
            self.now_ps = self.now_ps.saturating_add(switch_ps);
        }
        let others = contexts.iter().enumerate().filter(|it| it.0 != next);
        let rival = others
            .filter_map(|(index, other)| Some((wants_from(other)?, index)))
            .min();
        let contested_ps = rival.map(|(from_ps, _)| from_ps);
        self.first_to_ask =
            rival.and_then(|(from_ps, index)| (from_ps > self.now_ps).then_some(index));
        let (clock_ps, slice_ps) = (
            self.clocks[next].elapsed_ps(),
            plan.design.overheads.slice_ps,
        );
        contexts[next].resume(clock_ps, self.now_ps);
        Some(Current {
            context: next,
            slice_end_ps: contested_ps.map(|from_ps| {
                let alone_ps = from_ps.saturating_sub(self.now_ps).min(MAX_TIME_PS);
                // Measured on the H100: once a slice is used up, a newcomer waits no further.
                clock_ps + alone_ps.max(slice_ps)
            }),
        })
    }

    fn end_turn(&mut self, context: usize, clock_ps: Ps) -> Result<(), Overrun> {
        let length_ps = clock_ps.saturating_sub(self.clocks[context].elapsed_ps());
        if self.now_ps.saturating_add(length_ps) > MAX_TIME_PS {
            return Err(Overrun::Time);
        }
        if self.turns.len() >= MAX_TURNS {
            return Err(Overrun::Turns);
        }
        self.record_turn(context, length_ps);
        Ok(())
    }

    fn record_turn(&mut self, context: usize, length_ps: Ps) {
        let (process, start_ps) = (self.processes[context], self.now_ps);
        self.now_ps += length_ps;
        self.clocks[context].run(start_ps, length_ps);
        match self.turns.last_mut() {
            Some(last) if (last.process, last.end_ps) == (process, start_ps) => {
                last.end_ps = self.now_ps;
            }
            _ if length_ps == 0 => {}
            _ => self.turns.push(Turn {
                process,
                start_ps,
                end_ps: self.now_ps,
            }),
        }
    }
}

/// Goes by the first wave of the process's widest kernel.
fn moving_ps(plan: &Plan, process: usize) -> Ps {
    let sms = u64::from(plan.gpu.sm_count);
    let kernels = plan.kernels.iter().filter(|it| it.process == process);
    let warps = kernels.map(|kernel| {
        let wave = kernel
            .blocks
            .min(sms * u64::from(kernel.occupancy.blocks_per_sm));
        wave * u64::from(kernel.occupancy.warps_per_block)
    });
    let all_warps = sms * u64::from(plan.gpu.limits.warps_per_sm());
    plan.design.overheads.full_switch_extra_ps * warps.max().unwrap_or(0) / (2 * all_warps)
}

fn can_go_on(context: &Context) -> bool {
    context.state.queue.unfinished > 0 && !context.is_stuck()
}
