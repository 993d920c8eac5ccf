//! What a GPU spends between blocks, between kernels and between processes.

use blockwave_base::Ps;

use crate::grade::{Basis, Grade};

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
    /// Of the evidence for the six above, some of which are only fitted to it.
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

/// One of the times in [`Overheads`] that a run can be charged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overhead {
    Refill,
    Dispatch,
    KernelGap,
    Atomic,
    Switch,
    FullSwitchExtra,
}

impl Overhead {
    /// Its time, and what that rests on. Two of them can't be timed on their own.
    pub fn within(self, overheads: &Overheads) -> (Ps, Basis) {
        let (direct, fitted) = (
            Basis::direct(overheads.grade),
            Basis::fitted_to(overheads.grade),
        );
        match self {
            Self::Refill => (overheads.refill_ps, direct),
            Self::Dispatch => (overheads.dispatch_ps, direct),
            Self::KernelGap => (overheads.kernel_gap_ps, direct),
            Self::Atomic => (overheads.atomic_ps, fitted),
            Self::Switch => (overheads.switch_ps, direct),
            Self::FullSwitchExtra => (overheads.full_switch_extra_ps, fitted),
        }
    }
}
