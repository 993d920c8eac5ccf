//! What fits on an SM, found by trying.

use blockwave_sim::KernelRun;
use blockwave_sim::gpu::{Gpu, RegisterAllocation};

/// What one resident block holds.
#[derive(Clone, Debug)]
pub struct Grant {
    pub warps: u32,
    pub shared_bytes: u32,
    /// Registers by partition.
    pub registers: [u32; 4],
    /// What the SM was set to when the block came.
    pub carve_out_bytes: u32,
    /// On the H100: the partition of its first warp, and its shared memory's address.
    pub first_partition: u32,
    pub address: u32,
}

pub fn room(gpu: &Gpu, mut held: Vec<Grant>, mut warps_dealt: u32, kernel: &KernelRun) -> usize {
    let before = held.len();
    while let Some(grant) = grant(gpu, &held, warps_dealt, kernel) {
        warps_dealt += grant.warps;
        held.push(grant);
    }
    held.len() - before
}

/// `held` is in order of slots, and `warps_dealt` counts all that the SM has ever had.
pub fn grant(gpu: &Gpu, held: &[Grant], warps_dealt: u32, kernel: &KernelRun) -> Option<Grant> {
    if gpu.capability.major() == 9 {
        return super::h100_sm::grant(held, warps_dealt, kernel);
    }
    let (limits, fit) = (&gpu.limits, &kernel.occupancy);
    let full_bytes = (fit.blocks_per_sm * fit.shared_bytes_per_block).max(16 * 1024);
    let sizes = limits.carve_outs_bytes.iter().copied();
    let wanted = (sizes
        .filter(|&size| size >= full_bytes && !gpu.is_classroom())
        .min())
    .unwrap_or(limits.shared_bytes_per_sm);
    let mut grant = Grant {
        warps: fit.warps_per_block,
        shared_bytes: fit.shared_bytes_per_block,
        registers: [0; 4],
        carve_out_bytes: held.first().map_or(wanted, |it| it.carve_out_bytes),
        first_partition: 0,
        address: 0,
    };
    let sum = |of: &dyn Fn(&Grant) -> u32, new: &Grant| held.iter().map(of).sum::<u32>() + of(new);
    let (pieces, piece) = match limits.register_allocation {
        RegisterAllocation::PerWarp => (fit.warps_per_block, fit.registers_per_warp),
        RegisterAllocation::PerBlock => (1, fit.registers_per_block),
    };
    for _ in 0..pieces {
        let parts = 0..limits.register_partitions as usize;
        let (used, part) =
            (parts.map(|part| (sum(&|it| it.registers[part], &grant), part))).min()?;
        if used + piece > limits.registers_per_sm / limits.register_partitions {
            return None;
        }
        grant.registers[part] += piece;
    }
    let fits = held.len() < limits.blocks_per_sm as usize
        && wanted <= grant.carve_out_bytes
        && sum(&|it| it.warps, &grant) <= limits.warps_per_sm()
        && sum(&|it| it.shared_bytes, &grant) <= grant.carve_out_bytes;
    fits.then_some(grant)
}
