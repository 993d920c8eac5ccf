//! What fits on one of the H100's SMs, with every warp and every address spelled out.

use blockwave_sim::KernelRun;

use super::sm::Grant;

const CARVE_OUTS_KIB: [u32; 9] = [8, 16, 32, 64, 100, 132, 164, 196, 228];

pub fn grant(held: &[Grant], warps_dealt: u32, kernel: &KernelRun) -> Option<Grant> {
    let fit = &kernel.occupancy;
    let (needs_bytes, sets_bytes) = carve_outs(kernel);
    let ring_bytes = held.first().map_or(sets_bytes, |it| it.carve_out_bytes);
    let gap_after = |block: &Grant| {
        let end = block.address + block.shared_bytes;
        let distances = held
            .iter()
            .map(|it| (it.address + 2 * ring_bytes - end) % ring_bytes);
        (distances.min().expect("the block itself"), end % ring_bytes)
    };
    let longest = held.iter().rev().map(gap_after).max_by_key(|gap| gap.0);
    let (gap_bytes, address) = longest.unwrap_or((ring_bytes, 0));
    let mut grant = Grant {
        warps: fit.warps_per_block,
        shared_bytes: fit.shared_bytes_per_block,
        registers: [0; 4],
        carve_out_bytes: ring_bytes,
        first_partition: warps_dealt % 4,
        address,
    };
    for partition in partitions(&grant) {
        grant.registers[partition] += fit.registers_per_warp;
    }
    let all = || held.iter().chain([&grant]);
    let has_room = |partition: usize| {
        all()
            .flat_map(partitions)
            .filter(|&it| it == partition)
            .count()
            <= 16
            && all().map(|it| it.registers[partition]).sum::<u32>() <= 16_384
    };
    let fits = held.len() < 32
        && needs_bytes <= ring_bytes
        && grant.shared_bytes <= gap_bytes
        && (0..4).all(has_room);
    fits.then_some(grant)
}

fn partitions(grant: &Grant) -> impl Iterator<Item = usize> + use<> {
    (grant.first_partition..grant.first_partition + grant.warps).map(|warp| warp as usize % 4)
}

/// What the kernel needs, and what it sets an empty SM to.
fn carve_outs(kernel: &KernelRun) -> (u32, u32) {
    let fit = &kernel.occupancy;
    let holding = |blocks: u32| {
        let mut sizes = CARVE_OUTS_KIB.into_iter();
        sizes
            .find(|kib| kib * 1024 >= blocks * fit.shared_bytes_per_block)
            .unwrap_or(228)
    };
    let headroom_kib = match (
        fit.blocks_per_sm,
        fit.warps_per_block,
        kernel.needs.shared_bytes,
    ) {
        (1, ..) | (_, 32, _) | (_, 24.., 0) => 0,
        (_, 16.., 0) => 16,
        (_, _, 0) => 32,
        (blocks, ..) => holding((2 * blocks).min(32)).min(132),
    };
    let needs_kib = holding(fit.blocks_per_sm);
    (needs_kib * 1024, needs_kib.max(headroom_kib) * 1024)
}
