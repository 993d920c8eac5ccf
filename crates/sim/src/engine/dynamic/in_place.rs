//! The shortcut that most blocks of a long kernel take.

use super::Dynamic;
use crate::Ps;
use crate::engine::chip::Chip;
use crate::engine::queue::Queue;
use crate::limits::MAX_TIME_PS;
use crate::plan::{Plan, Timing};
use crate::trace::StoredRun;

/// How far the shortcut may go.
pub(crate) struct Leeway {
    pub until_ps: Ps,
    pub blocks: u64,
    /// A lane whose refill someone is waiting to see.
    pub watched_lane: Option<usize>,
}

impl Dynamic {
    /// For a lone kernel on a full GPU: while one block ends at a time, the next takes its very
    /// place and nothing else changes. Gives how often that happened, and when last.
    pub fn refill_in_place(
        &mut self,
        plan: &Plan,
        chip: &mut Chip,
        queue: &mut Queue,
        leeway: Leeway,
    ) -> Option<(u64, Ps)> {
        let [head] = &self.heads[..] else { return None };
        let (kernel, launch) = (&plan.kernels[head.kernel], &mut queue.launches[head.launch]);
        let Timing::Set(times) = &kernel.timing else {
            return None;
        };
        let awaits_flag = kernel.wait.is_some() && launch.flag_ps.is_none();
        if queue.unfinished > 1 || self.has_backlog || awaits_flag {
            return None;
        }
        let log = &mut chip.logs[launch.logs.start];
        let (first_block, until_ps) = (log.next_block(), leeway.until_ps.min(MAX_TIME_PS));
        let most = leeway.blocks.min(launch.unplaced - 1);
        let (mut done, mut last_ps) = (0, None);
        while done < most
            && let Some((now_ps, index)) = chip.timers.next()
            && (self.free_at_ps..=until_ps).contains(&now_ps)
            && Some(index) != leeway.watched_lane
        {
            let lane = &mut chip.lanes[index];
            if chip.taken_slots[usize::from(lane.sm)].trailing_ones() < lane.slot.into() {
                break;
            }
            let end_ps = now_ps + times.at(first_block + done);
            chip.timers.set(index, end_ps + kernel.refill_ps);
            let sm = &mut chip.sms[usize::from(lane.sm)];
            if chip.timers.next_ps() == now_ps || !sm.refill(lane.slot.into(), &kernel.footprint) {
                chip.timers.set(index, now_ps);
                break;
            }
            lane.record = log.runs.len() as u32;
            lane.due_ps = end_ps + kernel.refill_ps;
            log.runs.push(StoredRun {
                start_ps: now_ps,
                end_ps,
                sm: lane.sm,
                slot: lane.slot,
            });
            self.free_at_ps = now_ps + plan.overheads.dispatch_ps;
            (done, last_ps) = (done + 1, Some(now_ps));
        }
        launch.unplaced -= done;
        chip.stored += done;
        Some((done, last_ps?))
    }
}
