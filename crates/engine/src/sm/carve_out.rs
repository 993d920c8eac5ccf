//! How much of an SM's fast memory a kernel has set aside as shared memory. The rest is cache.

use blockwave_gpu::design::{CarveOuts, Headroom};
use blockwave_gpu::occupancy::{BlockNeeds, Occupancy};
use blockwave_gpu::{Gpu, WARP_SIZE};

#[derive(Clone, Copy, Debug)]
pub(crate) struct CarveOut {
    /// The least that an SM in use must be set to for the kernel's blocks to join it.
    pub needs_bytes: u32,
    /// What the kernel sets an empty SM to.
    pub sets_bytes: u32,
}

impl CarveOut {
    pub(super) fn new(gpu: &Gpu, needs: &BlockNeeds, fit: &Occupancy, rule: CarveOuts) -> Self {
        let full_bytes = fit.blocks_per_sm * fit.shared_bytes_per_block;
        let (needs_bytes, sets_bytes) = match rule {
            CarveOuts::Fixed => (0, gpu.limits.shared_bytes_per_sm),
            CarveOuts::AtLeast(bytes) => (full_bytes.max(bytes), full_bytes.max(bytes)),
            CarveOuts::WithHeadroom(headroom) => (
                full_bytes,
                full_bytes.max(with_headroom(gpu, needs, fit, headroom)),
            ),
        };
        Self {
            needs_bytes: smallest_that_holds(gpu, needs_bytes),
            sets_bytes: smallest_that_holds(gpu, sets_bytes),
        }
    }
}

/// There is none for a kernel whose blocks take an SM each, or are as large as blocks can be.
fn with_headroom(gpu: &Gpu, needs: &BlockNeeds, fit: &Occupancy, headroom: Headroom) -> u32 {
    let limits = &gpu.limits;
    let is_largest = fit.warps_per_block * WARP_SIZE >= limits.threads_per_block;
    if fit.blocks_per_sm == 1 || is_largest {
        return 0;
    }
    if needs.shared_bytes == 0 {
        let mut steps = headroom.without_shared.iter().copied();
        let step = steps.find(|&(warps, _)| fit.warps_per_block < warps);
        return step.map_or(0, |(_, bytes)| bytes);
    }
    let blocks = (headroom.factor * fit.blocks_per_sm).min(limits.blocks_per_sm);
    (blocks * fit.shared_bytes_per_block).min(headroom.most_bytes)
}

fn smallest_that_holds(gpu: &Gpu, bytes: u32) -> u32 {
    let mut sizes = gpu.limits.carve_outs_bytes.iter().copied();
    let size = sizes.find(|&size| size >= bytes).unwrap_or(u32::MAX);
    size.min(gpu.limits.shared_bytes_per_sm)
}
