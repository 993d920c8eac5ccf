//! The work items inside each block.

use blockwave_base::times::strided;
use blockwave_base::{BlockId, Ps};

use crate::{BlockRun, ItemOrder, ItemRun, Trace};

impl Trace {
    /// In the order that the block did them. Empty for a kernel without items.
    pub fn items(&self, run: &BlockRun) -> Vec<ItemRun> {
        let BlockId { kernel, index } = run.id;
        let Some(log) = &self.launch(kernel).items else {
            return Vec::new();
        };
        let blocks = self.kernels[kernel].grid.count();
        let (items, draw_ps): (Vec<u64>, Ps) = match &log.order {
            ItemOrder::Drawn { draws, .. } => {
                (draws.drawn_by(index).collect(), self.overheads().atomic_ps)
            }
            _ => (strided(index, blocks, log.count).collect(), 0),
        };
        let clock = &self.timeline(kernel).clock;
        let mut own_ps = clock.reading(run.start_ps);
        let runs = items.into_iter().map(|item| {
            let start_ps = own_ps + draw_ps;
            own_ps = start_ps + log.times.at(item);
            ItemRun {
                item,
                start_ps: clock.host_start(start_ps),
                end_ps: clock.host_end(own_ps),
            }
        });
        runs.collect()
    }

    /// How many items each SM did. `None` for a kernel without items.
    pub fn items_by_sm(&self, kernel: usize) -> Option<Vec<u64>> {
        let log = self.launches.get(kernel)?.1.items.as_ref()?;
        Some(match &log.order {
            ItemOrder::BlockEach => self.blocks_by_sm(kernel),
            ItemOrder::Drawn { draws, .. } => draws.count_by_sm.clone(),
            ItemOrder::Strided => {
                let blocks = self.kernels[kernel].grid.count();
                let mut counts = vec![0; self.gpu().sm_count as usize];
                let ids = (0..blocks.min(log.count)).map(|index| BlockId { kernel, index });
                for run in ids.filter_map(|id| self.block(id)) {
                    counts[run.sm as usize] += (log.count - run.id.index).div_ceil(blocks);
                }
                counts
            }
        })
    }
}
