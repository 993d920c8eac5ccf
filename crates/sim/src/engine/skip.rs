//! Jumps over the repeats of a steady state.
//!
//! The window that was simulated stays in the logs as the pattern. Its repeats are only counted,
//! except for the last, which is stored so that the blocks now resident have runs to finish.

use super::chip::{Chip, Lane, Phase};
use super::context::{Context, Placer};
use super::steady::{Snapshot, is_same_block, work_left};
use crate::Ps;
use crate::plan::Plan;
use crate::trace::{Skip, UNFINISHED};

/// A window, from a snapshot until now, that the run will go on repeating.
pub(super) struct Cycle {
    then: Snapshot,
}

impl Cycle {
    pub fn new(then: Snapshot) -> Self {
        Self { then }
    }

    /// Repeats the window as often as it fits before `before_ps` with nothing new happening.
    pub fn skip(&self, plan: &Plan, context: &mut Context, before_ps: Ps) {
        let (from_ps, now_ps) = (self.then.at_ps, context.now_ps);
        let period_ps = now_ps - from_ps;
        let work_now = work_left(&context.chip);
        let repeats = (before_ps.saturating_sub(now_ps + 1) / period_ps)
            .min(self.repeats_by_blocks(plan, context))
            .min(self.repeats_by_bystanders(context, &work_now));
        if repeats < 2 {
            return;
        }
        let by_ps = repeats * period_ps;
        let chip = &mut context.chip;
        let mut work_done = vec![0.0; work_now.len()];
        let mut moving = Vec::new();
        for lane in chip.taken_lanes() {
            if !is_same_block(&self.then.lanes[lane], &chip.lanes[lane]) {
                moving.push(lane);
            } else if chip.lanes[lane].phase == Phase::Paced {
                work_done[lane] = (self.then.work_left[lane] - work_now[lane]) * repeats as f64;
            }
        }
        let growth: Vec<_> = self.then.growth(chip).filter(|it| it.1 > 0).collect();
        for &(log, blocks) in &growth {
            let log = &mut chip.logs[log];
            log.repeat_last(blocks, repeats, period_ps);
            context.queue.launches[log.launch].unplaced -= blocks as u64 * repeats;
            chip.stored += blocks as u64;
        }
        for index in moving {
            self.close_pattern(chip, index, now_ps);
            let lane = &mut chip.lanes[index];
            lane.record += chip.logs[lane.log as usize].last_pattern_length() as u32;
            if lane.phase == Phase::Timed {
                lane.due_ps += by_ps;
                chip.timers.set(index, lane.due_ps);
            }
        }
        chip.paced.jump(plan, by_ps, |lane| work_done[lane]);
        match &mut context.placer {
            Placer::Dynamic(dynamic) => dynamic.jump(by_ps),
            Placer::Batch(batch) => batch.jump(from_ps, by_ps),
        }
        context.now_ps += by_ps;
        context.skips.push(Skip {
            from_ps,
            period_ps,
            copies: repeats - 1,
        });
    }

    /// A kernel's last block, its first with no work to do and a flag's setter are left to the engine.
    fn repeats_by_blocks(&self, plan: &Plan, context: &Context) -> u64 {
        let growth = self.then.growth(&context.chip);
        let each = growth.filter_map(|(log, blocks)| {
            let log = &context.chip.logs[log];
            let launch = &context.queue.launches[log.launch];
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
    fn repeats_by_bystanders(&self, context: &Context, work_now: &[f64]) -> u64 {
        let (chip, now_ps) = (&context.chip, context.now_ps);
        let lanes = chip.taken_lanes();
        let each = lanes
            .filter(|&lane| is_same_block(&self.then.lanes[lane], &chip.lanes[lane]))
            .map(|lane| match chip.lanes[lane].phase {
                Phase::Paced => {
                    let per_window = self.then.work_left[lane] - work_now[lane];
                    ((work_now[lane] / per_window) as u64).saturating_sub(1)
                }
                _ => {
                    let Lane {
                        log,
                        record,
                        due_ps,
                        ..
                    } = chip.lanes[lane];
                    let end_ps = due_ps.min(chip.logs[log as usize].runs[record as usize].end_ps);
                    end_ps.saturating_sub(now_ps + 1) / (now_ps - self.then.at_ps)
                }
            });
        each.min().unwrap_or(u64::MAX)
    }

    /// A block with work that is still running has no end yet. In the pattern it takes over from
    /// the block that was in its slot at the snapshot, so that the repeats fit end to end.
    fn close_pattern(&self, chip: &mut Chip, lane: usize, now_ps: Ps) {
        let (then, now) = (self.then.lanes[lane], chip.lanes[lane]);
        let runs = &mut chip.logs[now.log as usize].runs;
        if runs[now.record as usize].end_ps == UNFINISHED {
            let end_ps = match then.phase != Phase::Free && then.log == now.log {
                true => runs[then.record as usize].end_ps + (now_ps - self.then.at_ps),
                false => now_ps,
            };
            let run = &mut runs[now.record as usize];
            run.end_ps = end_ps.max(run.start_ps + 1);
        }
    }
}
