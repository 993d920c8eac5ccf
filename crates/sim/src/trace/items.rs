//! The work items inside each block.

use super::{BlockRun, ItemRun, Trace};
use crate::plan::{Timing, strided};
use crate::{BlockId, Ps};

impl Trace {
    /// In the order that the block did them. Empty for a kernel without items.
    pub fn items(&self, run: &BlockRun) -> Vec<ItemRun> {
        let BlockId { kernel, index } = run.id;
        let (plan, draws) = (self.plan_of(kernel), &self.launch(kernel).draws);
        let (Some(count), Some(times)) = (self.item_count(kernel), plan.timing.times()) else {
            return Vec::new();
        };
        let (items, draw_ps): (Vec<u64>, Ps) = match draws {
            Some(draws) => (draws.drawn_by(index).collect(), self.overheads().atomic_ps),
            None => (strided(index, plan.blocks, count).collect(), 0),
        };
        let clock = &self.timeline(kernel).clock;
        let mut own_ps = clock.reading(run.start_ps);
        let runs = items.into_iter().map(|item| {
            let start_ps = own_ps + draw_ps;
            own_ps = start_ps + times.at(item);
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
        let count = self.item_count(kernel)?;
        let plan = self.plan_of(kernel);
        let mut counts = vec![0; self.gpu().sm_count as usize];
        match (&plan.timing, &self.launch(kernel).draws) {
            (_, Some(draws)) => counts.clone_from(&draws.count_by_sm),
            (Timing::Strided { .. }, _) => {
                let blocks = (0..plan.blocks.min(count)).map(|index| BlockId { kernel, index });
                for run in blocks.filter_map(|id| self.block(id)) {
                    counts[run.sm as usize] += (count - run.id.index).div_ceil(plan.blocks);
                }
            }
            _ => counts = self.blocks_by_sm(kernel),
        }
        Some(counts)
    }

    /// A recording shows blocks, not what they did.
    fn item_count(&self, kernel: usize) -> Option<u64> {
        let items = self.scenario().kernels[self.kernels.get(kernel)?.source].items;
        items.filter(|_| !self.is_recorded).map(|items| items.count)
    }
}
