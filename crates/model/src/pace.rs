//! How fast blocks go beside their neighbours.
//!
//! A block's time is [`Model::block_ps`], which depends only on its SM, times its kernel's entry in
//! [`Model::slowdowns`], which is the same on every SM. So an event never has to visit other SMs.

use blockwave_gpu::occupancy::occupancy;
use blockwave_gpu::{Arithmetic, Gpu};
use blockwave_scenario::Kernel;

use crate::cost::BlockCost;
use crate::machine::Machine;

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    gpu: Gpu,
    pub(super) machine: Machine,
}

/// One kernel's blocks on one SM.
#[derive(Clone, Copy, Debug)]
pub struct Resident<'a> {
    pub cost: &'a BlockCost,
    pub blocks: u32,
}

/// One kernel's blocks on the whole GPU.
#[derive(Clone, Copy, Debug)]
pub struct Demand<'a> {
    pub cost: &'a BlockCost,
    pub blocks: u64,
    /// The sum over those blocks of 1 ÷ [`Model::block_ps`].
    pub blocks_per_ps: f64,
}

/// By what factor each part of an SM, on its own, would stretch a block's latency.
pub(super) struct SmLoads {
    pub issue: f64,
    pub l1: f64,
    pub link: f64,
    pub turnover: f64,
}

/// What one kernel would take of a resource if nothing held it back.
#[derive(Clone, Copy)]
struct Claim {
    /// 1 is all of the resource.
    share: f64,
    warps: f64,
}

impl Model {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            machine: Machine::of(gpu),
        }
    }

    /// `None` for a kernel without `work`.
    pub fn cost(&self, kernel: &Kernel) -> Option<BlockCost> {
        kernel.work.as_ref()?;
        let needs = kernel.needs();
        let blocks_per_sm = occupancy(&self.gpu, &needs, Arithmetic::Hardware).blocks_per_sm;
        let concurrent = u64::from(blocks_per_sm * needs.threads) * u64::from(self.gpu.sm_count);
        BlockCost::new(&self.machine, kernel, concurrent)
    }

    /// How many blocks of this size fit on an SM, if they need nothing but their threads.
    pub fn room_for(&self, threads: u32) -> u32 {
        let limits = &self.gpu.limits;
        (limits.threads_per_sm / threads).clamp(1, limits.blocks_per_sm)
    }

    /// How many warps of an SM can issue an instruction at once.
    pub fn schedulers(&self) -> u32 {
        self.machine.schedulers
    }

    /// How long a whole block of `residents[which]` would take on an SM that holds `residents`, if
    /// L2 and main memory kept up. At least 1 ns.
    pub fn block_ps(&self, residents: &[Resident], which: usize) -> f64 {
        let SmLoads {
            issue,
            l1,
            link,
            turnover,
        } = self.sm_loads(residents, which);
        let stretch = self.machine.soft_max([1.0, issue, l1, link, turnover]);
        residents[which].cost.latency * stretch * self.machine.ps_per_cycle
    }

    /// Fills `factors` with how many times as long each kernel's blocks take, 1 or more, because all
    /// SMs share L2 and main memory.
    pub fn slowdowns(&self, demands: &[Demand], factors: &mut Vec<f64>) {
        let machine = &self.machine;
        let load = |which: usize, bytes: fn(&BlockCost) -> f64, bytes_per_cycle: f64| {
            let claim = |demand: &Demand| Claim {
                share: demand.blocks_per_ps * machine.ps_per_cycle * bytes(demand.cost)
                    / bytes_per_cycle,
                warps: demand.blocks as f64 * f64::from(demand.cost.warps),
            };
            overload(demands.iter().map(claim), claim(&demands[which]))
        };
        factors.clear();
        factors.extend((0..demands.len()).map(|which| {
            let l2 = load(which, |cost| cost.l2_bytes, machine.l2_bytes_per_cycle);
            let dram = load(which, |cost| cost.dram_bytes, machine.dram_bytes_per_cycle);
            machine.soft_max([1.0, l2, dram])
        }));
    }

    pub(super) fn sm_loads(&self, residents: &[Resident], which: usize) -> SmLoads {
        let machine = &self.machine;
        let warps_of = |resident: &Resident| resident.blocks * resident.cost.warps;
        let warps: u32 = residents.iter().map(warps_of).sum();
        let blocks: u32 = residents.iter().map(|resident| resident.blocks).sum();
        let load = |cycles_per_block: &dyn Fn(&BlockCost) -> f64| {
            let claim = |resident: &Resident| Claim {
                share: f64::from(resident.blocks) * cycles_per_block(resident.cost)
                    / resident.cost.latency,
                warps: warps_of(resident).into(),
            };
            overload(residents.iter().map(claim), claim(&residents[which]))
        };
        // A warp stays with one scheduler, so the scheduler with the most warps sets the pace.
        let busiest_share = f64::from(warps.div_ceil(machine.schedulers)) / f64::from(warps.max(1));
        let issue_cycles = machine.issue_cycles * busiest_share;
        SmLoads {
            issue: load(&|cost| f64::from(cost.warps) * cost.instructions * issue_cycles),
            l1: load(&|cost| f64::from(cost.warps) * cost.requests * machine.l1_cycles_per_request),
            link: load(&|cost| cost.link_bytes / machine.link_bytes_per_cycle),
            turnover: load(&|_| machine.turnover_with(blocks)),
        }
    }
}

/// What `own` claims over what it can have, when warps that ask for little get all they ask and
/// the rest share equally. For a kernel on its own, that is just its share.
fn overload(claims: impl Iterator<Item = Claim> + Clone, own: Claim) -> f64 {
    let is_active = |claim: &Claim| claim.share > 0.0 && claim.warps > 0.0;
    if !is_active(&own) {
        return 0.0;
    }
    let claims = claims.filter(is_active);
    let per_warp = |claim: Claim| claim.share / claim.warps;
    let total: f64 = claims.clone().map(|claim| claim.share).sum();
    if total <= 1.0 {
        return total * per_warp(own) / claims.map(per_warp).fold(0.0, f64::max);
    }
    let mut allowance = 0.0;
    loop {
        let (mut left, mut hungry_warps) = (1.0, 0.0);
        for claim in claims.clone() {
            if per_warp(claim) <= allowance {
                left -= claim.share;
            } else {
                hungry_warps += claim.warps;
            }
        }
        if hungry_warps == 0.0 || left / hungry_warps <= allowance {
            return per_warp(own) / allowance;
        }
        allowance = left / hungry_warps;
    }
}
