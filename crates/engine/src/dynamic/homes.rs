//! Where a kernel's next cluster goes: to the GPC, or the TPC, whose SMs have the most room for it.
//!
//! Measured: a cluster takes both SMs of each TPC that it uses. Only an odd block takes an SM alone, or a block that
//! needs the whole SM.

use std::cmp::Reverse;

use blockwave_gpu::clusters::{grain, homes};

use super::rooms::Rooms;
use crate::plan::{KernelPlan, Plan};

#[derive(Clone, Debug)]
pub(crate) struct Homes {
    size: usize,
    /// 1 where each SM is taken on its own.
    tpc_size: usize,
    homes: Vec<Home>,
    /// The positions of each rank's home, and of its TPC there.
    place_by_rank: Vec<Option<(usize, usize)>>,
    /// How many homes have room for a cluster.
    able: usize,
}

#[derive(Clone, Debug)]
struct Home {
    /// The allowed SMs of each TPC, as their numbers and their ranks.
    tpcs: Vec<Vec<(usize, usize)>>,
    /// For each TPC, how many of its SMs have room.
    open_by_tpc: Vec<usize>,
    open_sms: usize,
    open_tpcs: usize,
}

impl Homes {
    /// `None` for a kernel without clusters.
    pub fn new(plan: &Plan, kernel: &KernelPlan, rank_by_sm: &[usize]) -> Option<Self> {
        let size = Some(kernel.cluster).filter(|&size| size > 1)?;
        let blocks_per_sm = kernel.occupancy.blocks_per_sm;
        let tpc_size = grain(&plan.gpu, blocks_per_sm) as usize;
        let mut place_by_rank = vec![None; rank_by_sm.len()];
        let all = homes(
            &plan.gpu,
            &plan.processes[kernel.process].sms,
            size,
            blocks_per_sm,
        )
        .into_iter();
        let homes = all.enumerate().map(|(home, sms)| {
            let mut tpcs = Vec::new();
            for tpc in sms.chunk_by(|a, b| a / tpc_size == b / tpc_size) {
                tpc.iter()
                    .for_each(|&sm| place_by_rank[rank_by_sm[sm]] = Some((home, tpcs.len())));
                tpcs.push(tpc.iter().map(|&sm| (sm, rank_by_sm[sm])).collect());
            }
            Home {
                open_by_tpc: vec![0; tpcs.len()],
                tpcs,
                open_sms: 0,
                open_tpcs: 0,
            }
        });
        Some(Self {
            homes: homes.collect(),
            size: size as usize,
            tpc_size,
            place_by_rank,
            able: 0,
        })
    }

    pub fn include(&self, rank: usize) -> bool {
        self.place_by_rank[rank].is_some()
    }

    pub fn have_room(&self) -> bool {
        self.able > 0
    }

    pub fn room_changed(&mut self, rank: usize, before: u32, now: u32) {
        let Some((position, tpc)) = self.place_by_rank[rank] else {
            return;
        };
        self.able -= usize::from(self.fits(&self.homes[position]));
        let (home, change) = (&mut self.homes[position], |open: usize| {
            open + usize::from(now > 0) - usize::from(before > 0)
        });
        home.open_tpcs -= usize::from(home.open_by_tpc[tpc] == self.tpc_size);
        (home.open_by_tpc[tpc], home.open_sms) =
            (change(home.open_by_tpc[tpc]), change(home.open_sms));
        home.open_tpcs += usize::from(home.open_by_tpc[tpc] == self.tpc_size);
        self.able += usize::from(self.fits(&self.homes[position]));
    }

    fn fits(&self, home: &Home) -> bool {
        home.open_sms >= self.size && home.open_tpcs >= self.size / self.tpc_size
    }

    /// The ranks for the next cluster's blocks, or none. Among equals, SMs with lower numbers come first.
    pub fn best(&self, rooms: &Rooms) -> Vec<usize> {
        let least_room =
            |sms: &[(usize, usize)]| sms.iter().map(|&(_, rank)| rooms.room(rank)).min();
        let able = self
            .homes
            .iter()
            .take_while(|_| self.have_room())
            .filter(|home| self.fits(home));
        let choices = able.map(|home| {
            let mut tpcs: Vec<&[(usize, usize)]> = home.tpcs.iter().map(Vec::as_slice).collect();
            tpcs.sort_by_key(|tpc| Reverse((tpc.len(), least_room(tpc))));
            let mut sms = tpcs.concat();
            let (in_tpcs, others) = sms.split_at_mut(self.size - self.size % self.tpc_size);
            in_tpcs.sort_unstable();
            others.sort_by_key(|&(sm, rank)| (Reverse(rooms.room(rank)), sm));
            sms.truncate(self.size);
            sms
        });
        let best = choices.min_by_key(|sms| (Reverse(least_room(sms)), sms[0].0));
        best.into_iter().flatten().map(|(_, rank)| rank).collect()
    }
}
