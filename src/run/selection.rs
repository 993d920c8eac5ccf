//! What the user has picked in the views.

use blockwave_sim::{BlockId, Trace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Which of the runs on the stage.
    pub run: usize,
    pub block: Option<BlockId>,
    /// Shown opened, in place of the chip.
    pub sm: Option<u32>,
    /// The chip shows only this SM and its neighbours.
    pub zoom: Option<u32>,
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
            zoom: self.zoom.filter(|sm| *sm < trace.gpu().sm_count),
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
