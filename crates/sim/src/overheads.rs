//! What a GPU spends between blocks, between kernels and between processes.

use crate::gpu::{Gpu, Grade};
use crate::{PS_PER_US, Ps};

const NS: Ps = PS_PER_US / 1000;

/// Measured on the H100, and assumed for every other real GPU.
const H100: Overheads = Overheads {
    refill_ps: 250 * NS,
    dispatch_ps: 602,
    kernel_gap_ps: 2 * PS_PER_US,
    atomic_ps: 550 * NS,
    switch_ps: 170 * PS_PER_US,
    full_switch_extra_ps: 50 * PS_PER_US,
    grade: Grade::Measured,
    slice_ps: 2080 * PS_PER_US,
    slice_grade: Grade::Measured,
    switching: Switching::Anytime,
};

const CLASSROOM: Overheads = Overheads {
    refill_ps: 0,
    dispatch_ps: 0,
    kernel_gap_ps: 0,
    atomic_ps: 0,
    switch_ps: 0,
    full_switch_extra_ps: 0,
    grade: Grade::Assumed,
    slice_ps: 1000 * PS_PER_US,
    slice_grade: Grade::Assumed,
    switching: Switching::Anytime,
};

const JETSON_TX2_SLICE_PS: Ps = 1024 * PS_PER_US;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overheads {
    /// From a block's end until its room can be used again. A block with work has this in its time.
    pub refill_ps: Ps,
    /// Between one block's start and the next, after a kernel's opening burst.
    pub dispatch_ps: Ps,
    /// From a kernel's end to the start of one that waited for it.
    pub kernel_gap_ps: Ps,
    /// To draw a work item from an atomic counter: what makes persistent blocks 3.5 µs slower than a
    /// block per item, as they were on the H100.
    pub atomic_ps: Ps,
    /// To hand the GPU to another process.
    pub switch_ps: Ps,
    /// On top of that, to put away a GPU full of paused warps and bring back as many. Fewer warps
    /// take their share of it.
    pub full_switch_extra_ps: Ps,
    /// Of the six above.
    pub grade: Grade,
    /// How long a process keeps the GPU while another wants it.
    pub slice_ps: Ps,
    pub slice_grade: Grade,
    pub switching: Switching,
}

/// Where a process can be made to hand over the GPU once its slice is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switching {
    /// Pascal and later pause resident blocks.
    Anytime,
    /// Maxwell lets resident blocks end.
    BetweenBlocks,
    /// Kepler and earlier let started kernels end.
    BetweenKernels,
}

impl Overheads {
    pub fn of(gpu: &Gpu) -> Self {
        if gpu.is_classroom() {
            return CLASSROOM;
        }
        let assumed = Self {
            full_switch_extra_ps: 0,
            grade: Grade::Assumed,
            slice_grade: Grade::Assumed,
            ..H100
        };
        match (gpu.capability.major(), gpu.capability.minor()) {
            (9, _) => H100,
            (6, 2) => Self {
                slice_ps: JETSON_TX2_SLICE_PS,
                slice_grade: Grade::Reported,
                ..assumed
            },
            (6.., _) => assumed,
            (5, _) => Self {
                switching: Switching::BetweenBlocks,
                ..assumed
            },
            _ => Self {
                switching: Switching::BetweenKernels,
                ..assumed
            },
        }
    }
}
