//! Work items that persistent blocks draw from counters.

use std::ops::Range;

use blockwave_trace::Draws;

use crate::plan::ProcessPlan;

/// The counters of one launch, and which block drew which item.
#[derive(Clone, Debug)]
pub(crate) struct ItemDraws {
    /// What is left: one range for all, or one for each SM.
    counters: Vec<Range<u64>>,
    pub draws: Draws,
}

impl ItemDraws {
    pub fn new(blocks: u64, items: u64, per_sm: bool, process: &ProcessPlan) -> Self {
        let mut shares_given = 0;
        let mut share = |&may_use: &bool| {
            let start = items * shares_given / u64::from(process.sm_count);
            shares_given += u64::from(may_use);
            start..items * shares_given / u64::from(process.sm_count)
        };
        Self {
            counters: match per_sm {
                true => process.sms.iter().map(&mut share).collect(),
                false => std::iter::once(0..items).collect(),
            },
            draws: Draws::new(blocks, items, process.sms.len() as u32),
        }
    }

    /// The next item for a block that has just started, or has just done `previous`.
    pub fn draw(&mut self, block: u64, sm: usize, previous: Option<u32>) -> Option<u32> {
        let counter = sm % self.counters.len();
        let item = self.counters[counter].next()? as u32;
        self.draws.note(block, sm, previous, item);
        Some(item)
    }
}
