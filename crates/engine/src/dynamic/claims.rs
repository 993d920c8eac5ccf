//! Which SMs a capped MPS client gets on a GPU with a known layout, when it shares it with others.
//!
//! Measured: nothing is set aside. A client claims whole TPCs as its blocks land on them, up to its
//! cap, and in no more GPCs than it needs to be sure of that many. A later client can so find the SMs
//! that are left scattered over too many GPCs. Assumed: a claim lasts for the rest of the run.

use blockwave_gpu::{Floorplan, Scheduler, Sharing};

use crate::plan::{KernelPlan, Plan};
use crate::tie_order::tie_order;
use crate::workload::Timing;

#[derive(Clone, Debug)]
pub(crate) struct Claims {
    floorplan: Floorplan,
    /// Whether it may use each SM, by what it has claimed so far.
    allowed: Vec<bool>,
    /// Whether it has each TPC.
    tpcs: Vec<bool>,
    /// A bit for each GPC.
    gpcs: u32,
    tpcs_left: u32,
    most_gpcs: u32,
}

impl Claims {
    /// `None` where the plan's fixed set of SMs stands for the process.
    pub fn new(plan: &Plan, process: usize) -> Option<Self> {
        let sm_count = plan.processes[process].sm_count;
        let needs_fixed_sms = |it: &KernelPlan| {
            it.cluster > 1 || matches!(it.timing, Timing::Drawn { per_sm: true, .. })
        };
        let applies = sm_count < plan.gpu.sm_count
            && !plan.processes[process].is_partition
            && (plan.sharing, plan.scheduler) == (Sharing::Mps, Scheduler::Dynamic)
            && plan.active_processes().len() > 1
            && !plan.kernels.iter().any(needs_fixed_sms);
        let floorplan = plan.floorplan.as_ref().filter(|_| applies)?;
        let sms = 0..plan.gpu.sm_count as usize;
        Some(Self {
            allowed: sms.map(|sm| floorplan.whole_tpc_of(sm).is_some()).collect(),
            tpcs: vec![false; (plan.gpu.sm_count / plan.gpu.sms_per_tpc) as usize],
            gpcs: 0,
            tpcs_left: sm_count / plan.gpu.sms_per_tpc,
            most_gpcs: floorplan.gpcs_to_hold(sm_count),
            floorplan: floorplan.clone(),
        })
    }

    #[inline]
    pub fn allow(&self, sm: usize) -> bool {
        self.allowed[sm]
    }

    /// Claims an allowed SM's TPC, and says whether that is new.
    pub fn claim(&mut self, sm: usize) -> bool {
        let Some(tpc) = self
            .floorplan
            .whole_tpc_of(sm)
            .filter(|&tpc| !self.tpcs[tpc])
        else {
            return false;
        };
        self.tpcs[tpc] = true;
        self.tpcs_left -= 1;
        let gpcs = self.gpcs_with(sm);
        if std::mem::replace(&mut self.gpcs, gpcs) != gpcs || self.tpcs_left == 0 {
            for sm in 0..self.allowed.len() {
                let may_add =
                    self.tpcs_left > 0 && self.gpcs_with(sm).count_ones() <= self.most_gpcs;
                self.allowed[sm] &= may_add || self.has(sm);
            }
        }
        true
    }

    /// For the picture: whether each client may use each SM, and its most GPCs. What a client never
    /// came to claim is filled in, from TPCs that nobody has where it can be.
    pub fn completed(clients: &[Option<Self>], plan: &Plan) -> Vec<Option<(Vec<bool>, u32)>> {
        let mut clients = clients.to_vec();
        for index in 0..clients.len() {
            let Some(mut claims) = clients[index].clone() else {
                continue;
            };
            let mut sms = tie_order(plan);
            sms.sort_by_cached_key(|&sm| clients.iter().flatten().any(|it| it.has(sm as usize)));
            for sm in sms {
                if claims.allow(sm as usize) {
                    claims.claim(sm as usize);
                }
            }
            clients[index] = Some(claims);
        }
        let each = clients.into_iter();
        each.map(|claims| claims.map(|it| (it.allowed, it.most_gpcs)))
            .collect()
    }

    fn has(&self, sm: usize) -> bool {
        self.floorplan
            .whole_tpc_of(sm)
            .is_some_and(|tpc| self.tpcs[tpc])
    }

    fn gpcs_with(&self, sm: usize) -> u32 {
        self.gpcs | self.floorplan.gpc_of(sm).map_or(0, |gpc| 1 << gpc)
    }
}
