//! Where a kernel's next cluster goes: to the GPC, or the TPC, whose SMs have the most room for it.

use std::cmp::Reverse;

use blockwave_gpu::clusters::homes;

use super::rooms::Rooms;
use crate::plan::{KernelPlan, Plan};

#[derive(Clone, Debug)]
pub(crate) struct Homes {
    size: usize,
    /// Each home's SMs, as their numbers and their ranks.
    sms: Vec<Vec<(usize, usize)>>,
    home_by_rank: Vec<Option<usize>>,
    /// For each home, how many of its SMs have room.
    open: Vec<usize>,
    /// How many homes have room for a cluster.
    able: usize,
}

impl Homes {
    /// `None` for a kernel without clusters.
    pub fn new(plan: &Plan, kernel: &KernelPlan, rank_by_sm: &[usize]) -> Option<Self> {
        let size = Some(kernel.cluster).filter(|&size| size > 1)?;
        let homes = homes(&plan.gpu, &plan.processes[kernel.process].sms, size);
        let ranked = |sms: Vec<usize>| sms.into_iter().map(|sm| (sm, rank_by_sm[sm])).collect();
        let sms: Vec<Vec<_>> = homes.into_iter().map(ranked).collect();
        let mut home_by_rank = vec![None; rank_by_sm.len()];
        for (home, sms) in sms.iter().enumerate() {
            sms.iter()
                .for_each(|&(_, rank)| home_by_rank[rank] = Some(home));
        }
        Some(Self {
            size: size as usize,
            open: vec![0; sms.len()],
            sms,
            home_by_rank,
            able: 0,
        })
    }

    pub fn include(&self, rank: usize) -> bool {
        self.home_by_rank[rank].is_some()
    }

    pub fn have_room(&self) -> bool {
        self.able > 0
    }

    pub fn room_changed(&mut self, rank: usize, before: u32, now: u32) {
        if let Some(open) = self.home_by_rank[rank].map(|home| &mut self.open[home]) {
            self.able -= usize::from(*open >= self.size);
            *open = *open + usize::from(now > 0) - usize::from(before > 0);
            self.able += usize::from(*open >= self.size);
        }
    }

    /// The ranks for the next cluster's blocks, or none. Among equals, SMs with lower numbers come first.
    pub fn best(&self, rooms: &Rooms) -> Vec<usize> {
        if !self.have_room() {
            return Vec::new();
        }
        let able = self
            .sms
            .iter()
            .zip(&self.open)
            .filter(|(_, open)| **open >= self.size);
        let choices = able.map(|(sms, _)| {
            let mut sms = sms.clone();
            sms.sort_by_key(|&(_, rank)| Reverse(rooms.room(rank)));
            sms.truncate(self.size);
            sms
        });
        let key = |sms: &Vec<(usize, usize)>| (Reverse(rooms.room(sms[self.size - 1].1)), sms[0].0);
        let best = choices.min_by_key(key).unwrap_or_default();
        best.into_iter().map(|(_, rank)| rank).collect()
    }
}
