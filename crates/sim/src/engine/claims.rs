//! Which SMs a capped MPS client gets on an H100 that it shares with others.
//!
//! Measured: nothing is set aside. A client claims TPCs as its blocks land on them, up to its cap,
//! and in no more GPCs than it needs to be sure of that many. A later client can so find the SMs
//! that are left scattered over too many GPCs. Assumed: a claim lasts for the rest of the run.

use super::floorplan::Floorplan;
use super::tie_order::tie_order;
use crate::gpu::Gpu;
use crate::plan::{Plan, Timing};
use crate::scenario::{Scheduler, Sharing};

#[derive(Clone, Debug)]
pub(crate) struct Claims {
    floorplan: Floorplan,
    /// A bit for each TPC.
    tpcs: u128,
    /// A bit for each GPC.
    gpcs: u32,
    most_tpcs: u32,
    pub most_gpcs: u32,
}

impl Claims {
    /// `None` where the plan's fixed set of SMs stands for the process.
    pub fn new(plan: &Plan, process: usize) -> Option<Self> {
        let sm_count = plan.processes[process].sm_count;
        let needs_fixed_sms =
            |timing: &Timing| matches!(timing, Timing::Drawn { per_sm: true, .. });
        let applies = sm_count < plan.gpu.sm_count
            && (plan.sharing, plan.scheduler) == (Sharing::Mps, Scheduler::Dynamic)
            && plan.active_processes().len() > 1
            && !plan.kernels.iter().any(|it| needs_fixed_sms(&it.timing));
        Some(Self {
            floorplan: Floorplan::of(&plan.gpu).filter(|_| applies)?,
            tpcs: 0,
            gpcs: 0,
            most_tpcs: sm_count / plan.gpu.sms_per_tpc,
            most_gpcs: Floorplan::gpcs_to_hold(sm_count),
        })
    }

    pub(super) fn allow(&self, sm: usize) -> bool {
        let (tpcs, gpcs) = self.with(sm);
        tpcs.count_ones() <= self.most_tpcs && gpcs.count_ones() <= self.most_gpcs
    }

    /// Claims an allowed SM's TPC, and says whether that is new.
    pub(super) fn claim(&mut self, sm: usize) -> bool {
        let before = self.tpcs;
        (self.tpcs, self.gpcs) = self.with(sm);
        self.tpcs != before
    }

    /// Whether each client may use each SM, for the picture. What a client never came to claim is
    /// filled in, from TPCs that nobody has where it can be.
    pub(super) fn completed(clients: &[Option<Self>], gpu: &Gpu) -> Vec<Option<Vec<bool>>> {
        let mut taken = clients.iter().flatten().fold(0, |all, it| all | it.tpcs);
        let complete = |claims: &Option<Self>| {
            let mut claims = claims.clone()?;
            let mut sms = tie_order(gpu);
            sms.sort_by_key(|&sm| taken >> Floorplan::tpc_of(sm as usize) & 1);
            for sm in sms {
                if claims.allow(sm as usize) {
                    claims.claim(sm as usize);
                }
            }
            taken |= claims.tpcs;
            Some(
                (0..gpu.sm_count as usize)
                    .map(|sm| claims.allow(sm))
                    .collect(),
            )
        };
        clients.iter().map(complete).collect()
    }

    fn with(&self, sm: usize) -> (u128, u32) {
        let gpc = self.floorplan.gpc_of(sm).map_or(0, |gpc| 1 << gpc);
        (self.tpcs | 1 << Floorplan::tpc_of(sm), self.gpcs | gpc)
    }
}
