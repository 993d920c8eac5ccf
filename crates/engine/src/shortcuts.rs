//! The ways in which the engine saves work, and their one contract.
//!
//! **A shortcut changes nothing in the trace:** every block has the same SM, slot, times and reasons
//! as on the plain path. The exception is the floating-point pace of kernels with work. There,
//! `kernel_clocks` rounds in another order, and `skip_steady_state` takes nearly equal windows for
//! equal ones, so each kernel's end is held to [`Shortcuts::WORK_TOLERANCE`] instead.

/// Which shortcuts a run may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcuts {
    /// The next timer comes from a tournament tree, not from a scan of every slot.
    pub timer_tree: bool,
    /// The SM with the most room comes from a bit set for each amount, not from a scan of the SMs.
    pub room_sets: bool,
    /// While a lone kernel fills the GPU, a block takes the place of the one that ends, and nothing
    /// else is looked at.
    pub refill_in_place: bool,
    /// A kernel with work has a clock of its own, so that an event need not visit every SM.
    pub kernel_clocks: bool,
    /// The repeats of a steady state are counted, not simulated.
    pub skip_steady_state: bool,
}

impl Shortcuts {
    pub const ALL: Self = Self::all(true);
    pub const NONE: Self = Self::all(false);

    /// As a share of the total time.
    pub const WORK_TOLERANCE: f64 = 1e-3;

    const fn all(is_on: bool) -> Self {
        Self {
            timer_tree: is_on,
            room_sets: is_on,
            refill_in_place: is_on,
            kernel_clocks: is_on,
            skip_steady_state: is_on,
        }
    }
}
