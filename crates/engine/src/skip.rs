//! Jumps over the repeats of a steady state.
//!
//! The window that was simulated stays in the logs as the pattern. Its repeats are only counted,
//! except for the last, which is stored so that the blocks now resident have runs to finish.

use blockwave_base::Ps;
use blockwave_trace::{Skip, UNFINISHED};

use crate::chip::{Chip, Phase, Seat};
use crate::plan::Plan;
use crate::state::{Placer, State};
use crate::steady::{Snapshot, is_same_block, work_left};

/// A window, from a snapshot until now, that the run will go on repeating.
pub(crate) struct Cycle<'a> {
    then: &'a Snapshot,
}

impl<'a> Cycle<'a> {
    pub fn new(then: &'a Snapshot) -> Self {
        Self { then }
    }

    /// How often the window fits before `before_ps` with nothing new happening.
    pub fn repeats(&self, plan: &Plan, state: &State, before_ps: Ps) -> u64 {
        (before_ps.saturating_sub(state.now_ps + 1) / (state.now_ps - self.then.at_ps))
            .min(self.repeats_by_blocks(plan, state))
            .min(self.repeats_by_bystanders(state, &work_left(state, false)))
    }

    pub fn skip(&self, plan: &Plan, state: &mut State, repeats: u64) {
        let (from_ps, now_ps) = (self.then.at_ps, state.now_ps);
        let period_ps = now_ps - from_ps;
        let work_now = work_left(state, false);
        if repeats < 2 {
            return;
        }
        let by_ps = repeats * period_ps;
        let chip = &mut state.chip;
        let mut work_done = vec![0.0; work_now.len()];
        let mut moving = Vec::new();
        for seat in chip.taken_seats() {
            if !is_same_block(&self.then.seats[seat], &chip.seats[seat]) {
                moving.push(seat);
            } else if chip.seats[seat].phase == Phase::Paced {
                work_done[seat] = (self.then.work_left[seat] - work_now[seat]) * repeats as f64;
            }
        }
        let growth: Vec<_> = self.then.growth(chip).filter(|it| it.1 > 0).collect();
        for &(log, blocks) in &growth {
            let log = &mut chip.logs[log];
            log.repeat_last(blocks, repeats, period_ps);
            state.queue.launches[log.launch].unplaced -= blocks as u64 * repeats;
            chip.stored += blocks as u64;
        }
        for index in moving {
            self.close_pattern(chip, index, now_ps);
            let seat = &mut chip.seats[index];
            seat.record += chip.logs[seat.log as usize].last_pattern_length() as u32;
            if seat.phase == Phase::Timed {
                seat.due_ps += by_ps;
                chip.timers.set(index, seat.due_ps);
            }
        }
        chip.paced.jump(plan, by_ps, |seat| work_done[seat]);
        match &mut state.placer {
            Placer::Dynamic(dynamic) => dynamic.jump(by_ps),
            Placer::Batch(batch) => batch.jump(from_ps, by_ps),
        }
        state.now_ps += by_ps;
        state.skips.push(Skip {
            from_ps,
            period_ps,
            copies: repeats - 1,
        });
    }

    /// A kernel's last block, its first with no work to do and a flag's setter are left to the engine.
    fn repeats_by_blocks(&self, plan: &Plan, state: &State) -> u64 {
        let growth = self.then.growth(&state.chip);
        let each = growth.filter_map(|(log, blocks)| {
            let log = &state.chip.logs[log];
            let launch = &state.queue.launches[log.launch];
            let kernel = &plan.kernels[launch.kernel];
            let setter = kernel.wait.map(|wait| wait.for_block);
            let setter = setter.filter(|&block| launch.flag_ps.is_none() && log.holds(block));
            let first_idle =
                Some(kernel.paced_blocks()).filter(|&it| log.next_block() < it + log.stride);
            let left = log.left_of(setter.or(first_idle).unwrap_or(kernel.blocks));
            left.saturating_sub(1).checked_div(blocks as u64)
        });
        each.min().unwrap_or(0)
    }

    /// Blocks that were resident all through the window must outlast its repeats too.
    fn repeats_by_bystanders(&self, state: &State, work_now: &[f64]) -> u64 {
        let (chip, now_ps) = (&state.chip, state.now_ps);
        let seats = chip.taken_seats();
        let each = seats
            .filter(|&seat| is_same_block(&self.then.seats[seat], &chip.seats[seat]))
            .map(|seat| match chip.seats[seat].phase {
                Phase::Paced => {
                    let per_window = self.then.work_left[seat] - work_now[seat];
                    ((work_now[seat] / per_window) as u64).saturating_sub(1)
                }
                _ => {
                    let Seat {
                        log,
                        record,
                        due_ps,
                        ..
                    } = chip.seats[seat];
                    let end_ps = due_ps.min(chip.logs[log as usize].runs[record as usize].end_ps);
                    end_ps.saturating_sub(now_ps + 1) / (now_ps - self.then.at_ps)
                }
            });
        each.min().unwrap_or(u64::MAX)
    }

    /// A block with work that is still running has no end yet, and a loosely matched one has the wrong end. In the
    /// pattern it takes over from the block that was in its slot at the snapshot, so that the repeats fit end to end.
    fn close_pattern(&self, chip: &mut Chip, seat: usize, now_ps: Ps) {
        let (then, now) = (self.then.seats[seat], chip.seats[seat]);
        let runs = &mut chip.logs[now.log as usize].runs;
        if self.then.is_loose || runs[now.record as usize].end_ps == UNFINISHED {
            let end_ps = match then.phase != Phase::Free && then.log == now.log {
                true => runs[then.record as usize].end_ps + (now_ps - self.then.at_ps),
                false => now_ps,
            };
            let run = &mut runs[now.record as usize];
            run.end_ps = end_ps.max(run.start_ps + 1);
        }
    }
}
