//! Simulating a scenario and playing its trace: the views that every tab shows a run in.

mod block_table;
mod chip_view;
mod clock;
mod concealed;
mod per_sm_view;
mod simulation;
mod stage;
mod timeline_view;
mod transport;

use std::ops::Deref;
use std::rc::Rc;

use blockwave_sim::{BlockId, Trace};

pub use clock::{Clock, use_clock, use_clock_value};
pub use concealed::use_concealed;
pub use simulation::{check_usable, use_simulation};
pub use stage::{Reveal, Stage, View};

/// A shared trace. Two are equal only if they are the same, which is quick to tell.
#[derive(Clone)]
pub struct Run(Rc<Trace>);

/// What the user has picked in the views.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Which of the runs on the stage.
    pub run: usize,
    pub block: Option<BlockId>,
    /// Shown opened, in place of the chip.
    pub sm: Option<u32>,
}

impl Selection {
    /// Without whatever the run doesn't have.
    pub fn within(self, trace: &Trace) -> Self {
        let exists = |id: &BlockId| {
            trace
                .kernels()
                .get(id.kernel)
                .is_some_and(|kernel| id.index < kernel.grid.count())
        };
        Self {
            block: self.block.filter(exists),
            sm: self.sm.filter(|sm| *sm < trace.gpu().sm_count),
            ..self
        }
    }

    pub fn with_block(self, block: BlockId) -> Self {
        Self {
            block: Some(block),
            ..self
        }
    }
}

impl From<Trace> for Run {
    fn from(trace: Trace) -> Self {
        Self(Rc::new(trace))
    }
}

impl Deref for Run {
    type Target = Trace;

    fn deref(&self) -> &Trace {
        &self.0
    }
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
