//! Where the chip shows each block, for a picture that must keep in step with it.

use blockwave_sim::{BlockId, Trace};

use super::view::View;
use crate::Cue;

/// A block that is in the air still counts where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    Waiting,
    OnSm(u32),
    /// Its work is over, but it has yet to leave its SM.
    Finished,
    Done,
}

impl Whereabouts {
    /// For each of a kernel's blocks, so it suits only a small grid.
    pub fn of_all(trace: &Trace, kernel: usize, cue: Cue) -> Vec<Self> {
        let view = View::new(trace, cue);
        let of = |index| {
            let id = BlockId { kernel, index };
            match trace.block(id).filter(|_| !view.is_waiting(id)) {
                None => Self::Waiting,
                Some(_) if view.is_done(id) => Self::Done,
                Some(run) if run.finished && run.end_ps <= view.time_ps => Self::Finished,
                Some(run) => Self::OnSm(run.sm),
            }
        };
        (0..trace.kernels()[kernel].grid.count()).map(of).collect()
    }
}
