//! The H100's rules across the chip, at any SM count, as `docs/hardware.md` words them.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use blockwave_sim::scenario::{ItemSchedule, Scheduler, Sharing};

use super::Naive;

const REFILLS_IN_A_ROW: u32 = 3;

/// The refills since the GPU was last full.
#[derive(Clone, Default)]
pub struct Refills {
    count: u32,
    /// The launch and the SM of the last, and how many in a row went there.
    streak: Option<(usize, u32, u32)>,
}

pub fn gpc(sm: u32) -> Option<u32> {
    match sm / 2 {
        tpc @ 0..32 => Some(tpc % 8),
        tpc @ 32..60 => Some(1 + (tpc - 32) % 7),
        tpc @ 60..62 => Some(tpc - 54),
        62..66 => None,
        tpc => Some((tpc - 66) % 8),
    }
}

impl Naive<'_> {
    pub(super) fn is_h100(&self) -> bool {
        self.setting.gpu().capability.major() == 9 && self.setting.scheduler() == Scheduler::Dynamic
    }

    pub(super) fn may_use(&self, launch: usize, sm: u32) -> bool {
        let process = self.setting.kernels()[launch].process;
        if !self.claims_sms(process) {
            return self.setting.processes()[process].may_use(sm);
        }
        let (cap, whole_sms) = (
            self.setting.processes()[process].sm_count,
            self.setting.gpu().sm_count / 2 * 2,
        );
        let mut tpcs = self.claimed_tpcs[process].clone();
        tpcs.insert(sm / 2);
        let gpcs: BTreeSet<u32> = tpcs.iter().filter_map(|tpc| gpc(2 * tpc)).collect();
        let size = |which: u32| (0..whole_sms).filter(|&sm| gpc(sm) == Some(which)).count() as u32;
        let mut sizes: Vec<u32> = (0..8).map(size).filter(|&size| size > 0).collect();
        sizes.sort_unstable();
        let fewer_would_do = sizes.iter().take(gpcs.len().saturating_sub(1)).sum::<u32>() >= cap;
        sm < whole_sms && 2 * tpcs.len() as u32 <= cap && !fewer_would_do
    }

    /// The SMs of a lone head's first blocks, in the order of their indices. `rooms` is in tie order.
    pub(super) fn burst(&self, launch: usize, mut rooms: Vec<(u32, usize)>) -> Option<Vec<u32>> {
        let process = self.setting.kernels()[launch].process;
        if !self.is_h100() || self.launches[launch].start_ps.is_some() || self.claims_sms(process) {
            return None;
        }
        let most = rooms.iter().map(|it| it.1).max()?;
        let mut chosen = Vec::new();
        while chosen.len() < self.runs[launch].len()
            && let Some((sm, room @ 1..)) = rooms.iter_mut().min_by_key(|it| Reverse(it.1))
        {
            let round = (most - *room) as u32;
            chosen.push(match gpc(*sm) {
                Some(gpc) => (8 * round + gpc, 0, *sm),
                None if round == 0 => (0, -1, *sm),
                None => (6 * round - 1, -1, *sm),
            });
            *room -= 1;
        }
        chosen.sort_unstable();
        Some(chosen.into_iter().map(|it| it.2).collect())
    }

    /// Where a refill of timed blocks goes, given the SM with the most room.
    pub(super) fn refilled_sm(&mut self, launch: usize, best: u32, rooms: &[(u32, usize)]) -> u32 {
        let (gpu, context) = (self.setting.gpu(), self.context_of(launch));
        let applies = self.is_h100() && self.written(launch).work.is_none();
        let refills = &mut self.contexts[context].refills;
        if !applies || refills.count >= gpu.sm_count * gpu.limits.blocks_per_sm {
            return best;
        }
        let has_room = |sm: u32| rooms.iter().any(|it| it.0 == sm && it.1 > 0);
        let (sm, in_a_row) = match refills.streak {
            Some((own, sm, in_a_row))
                if own == launch && in_a_row < REFILLS_IN_A_ROW && has_room(sm) =>
            {
                (sm, in_a_row + 1)
            }
            _ => (best, 1),
        };
        *refills = Refills {
            count: refills.count + 1,
            streak: Some((launch, sm, in_a_row)),
        };
        sm
    }

    fn claims_sms(&self, process: usize) -> bool {
        let (setting, kernels) = (self.setting, self.setting.kernels());
        let mut items = setting.scenario().kernels.iter().filter_map(|it| it.items);
        self.is_h100()
            && setting.sharing() == Sharing::Mps
            && setting.processes()[process].sm_count < setting.gpu().sm_count
            && kernels.iter().any(|it| it.process != kernels[0].process)
            && !items.any(|it| it.schedule == ItemSchedule::PerSm)
    }
}
