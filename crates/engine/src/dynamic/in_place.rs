//! The shortcut that most blocks of a long kernel take.

use blockwave_base::Ps;
use blockwave_base::limits::MAX_TIME_PS;
use blockwave_trace::{Rule, StoredRun};

use super::Dynamic;
use crate::chip::Chip;
use crate::plan::Plan;
use crate::queue::Queue;
use crate::workload::Timing;

/// How far the shortcut may go.
pub(crate) struct Leeway {
    pub until_ps: Ps,
    pub blocks: u64,
    /// A seat whose refill someone is waiting to see.
    pub watched_seat: Option<usize>,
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
        let Timing::Set { times, .. } = &kernel.timing else {
            return None;
        };
        let awaits_flag = kernel.wait.is_some() && launch.flag_ps.is_none();
        if queue.unfinished > 1 || self.has_backlog || awaits_flag || kernel.cluster > 1 {
            return None;
        }
        let log = &mut chip.logs[launch.logs.start];
        let (first_block, until_ps) = (
            kernel.first_block + log.next_block(),
            leeway.until_ps.min(MAX_TIME_PS),
        );
        let most = leeway.blocks.min(launch.unplaced - 1);
        let rule = (plan.design.quirks.refills_in_a_row).map_or(Rule::MostRoom, |_| Rule::Streak);
        let (mut done, mut last_ps) = (0, None);
        while done < most
            && let Some((now_ps, index)) = chip.timers.next()
            && (self.free_at_ps..=until_ps).contains(&now_ps)
            && Some(index) != leeway.watched_seat
        {
            let seat = &mut chip.seats[index];
            if chip.taken_slots[usize::from(seat.sm)].trailing_ones() < seat.slot.into() {
                break;
            }
            let end_ps = now_ps + times.at(first_block + done);
            chip.timers.set(index, end_ps + kernel.refill_ps);
            let sm = &mut chip.sms[usize::from(seat.sm)];
            if chip.timers.next_ps() == now_ps || !sm.refill(seat.slot.into(), &kernel.footprint) {
                chip.timers.set(index, now_ps);
                break;
            }
            seat.record = log.runs.len() as u32;
            seat.due_ps = end_ps + kernel.refill_ps;
            let place = [seat.sm, seat.slot];
            log.runs.push(StoredRun::new(
                [now_ps, end_ps],
                place,
                rule,
                Some(seat.slot),
            ));
            self.free_at_ps = now_ps + plan.design.overheads.dispatch_ps;
            (done, last_ps) = (done + 1, Some(now_ps));
        }
        launch.unplaced -= done;
        chip.stored += done;
        Some((done, last_ps?))
    }
}
