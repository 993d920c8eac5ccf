//! How much of an SM's fast memory a kernel has set aside as shared memory. The rest is cache.

use super::is_measured;
use crate::gpu::Gpu;
use crate::occupancy::{BlockNeeds, Occupancy};
use crate::scenario::Arithmetic;

const KIB: u32 = 1024;

/// Measured on the H100: a kernel sets aside room for this many times the blocks that fit.
const HEADROOM_FACTOR: u32 = 2;

/// Measured on the H100: headroom never takes the carve-out past this.
const MOST_WITH_HEADROOM_BYTES: u32 = 132 * KIB;

/// Measured on the H100: what a kernel without shared memory sets aside, if its blocks have fewer
/// warps than the first number.
const HEADROOM_WITHOUT_SHARED: [(u32, u32); 2] = [(16, 32 * KIB), (24, 16 * KIB)];

/// Assumed for other GPUs: kernels that need next to no shared memory all mix with each other.
const ASSUMED_SMALLEST_BYTES: u32 = 16 * KIB;

#[derive(Clone, Copy, Debug)]
pub(crate) struct CarveOut {
    /// The least that an SM in use must be set to for the kernel's blocks to join it.
    pub needs_bytes: u32,
    /// What the kernel sets an empty SM to.
    pub sets_bytes: u32,
}

impl CarveOut {
    pub(super) fn new(
        gpu: &Gpu,
        needs: &BlockNeeds,
        fit: &Occupancy,
        arithmetic: Arithmetic,
    ) -> Self {
        let full_bytes = fit.blocks_per_sm * fit.shared_bytes_per_block;
        let (needs_bytes, sets_bytes) = if gpu.is_classroom() {
            (0, gpu.limits.shared_bytes_per_sm)
        } else if is_measured(gpu, arithmetic) {
            (full_bytes, full_bytes.max(with_headroom(gpu, needs, fit)))
        } else {
            let bytes = full_bytes.max(ASSUMED_SMALLEST_BYTES);
            (bytes, bytes)
        };
        Self {
            needs_bytes: smallest_that_holds(gpu, needs_bytes),
            sets_bytes: smallest_that_holds(gpu, sets_bytes),
        }
    }
}

/// There is none for a kernel whose blocks take an SM each, or are as large as blocks can be.
fn with_headroom(gpu: &Gpu, needs: &BlockNeeds, fit: &Occupancy) -> u32 {
    let limits = &gpu.limits;
    let is_largest = fit.warps_per_block * crate::gpu::WARP_SIZE >= limits.threads_per_block;
    if fit.blocks_per_sm == 1 || is_largest {
        return 0;
    }
    if needs.shared_bytes == 0 {
        let mut steps = HEADROOM_WITHOUT_SHARED.into_iter();
        let step = steps.find(|&(warps, _)| fit.warps_per_block < warps);
        return step.map_or(0, |(_, bytes)| bytes);
    }
    let blocks = (HEADROOM_FACTOR * fit.blocks_per_sm).min(limits.blocks_per_sm);
    (blocks * fit.shared_bytes_per_block).min(MOST_WITH_HEADROOM_BYTES)
}

fn smallest_that_holds(gpu: &Gpu, bytes: u32) -> u32 {
    let mut sizes = gpu.limits.carve_outs_bytes.iter().copied();
    let size = sizes.find(|&size| size >= bytes).unwrap_or(u32::MAX);
    size.min(gpu.limits.shared_bytes_per_sm)
}
