//! Work items that persistent blocks draw from counters.

use std::ops::Range;

use crate::plan::ProcessPlan;

const NONE: u32 = u32::MAX;

/// The counters of one launch, and which block drew which item.
#[derive(Clone, Debug)]
pub(crate) struct ItemDraws {
    /// What is left: one range for all, or one for each SM.
    counters: Vec<Range<u64>>,
    first_by_block: Vec<u32>,
    /// The item that the same block drew next.
    next_by_item: Vec<u32>,
    pub count_by_sm: Vec<u64>,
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
            first_by_block: vec![NONE; blocks as usize],
            next_by_item: vec![NONE; items as usize],
            count_by_sm: vec![0; process.sms.len()],
        }
    }

    /// The next item for a block that has just started, or has just done `previous`.
    pub fn draw(&mut self, block: u64, sm: usize, previous: Option<u32>) -> Option<u32> {
        let counter = sm % self.counters.len();
        let item = self.counters[counter].next()? as u32;
        match previous {
            Some(previous) => self.next_by_item[previous as usize] = item,
            None => self.first_by_block[block as usize] = item,
        }
        self.count_by_sm[sm] += 1;
        Some(item)
    }

    /// The items that a block drew, in order.
    pub fn drawn_by(&self, block: u64) -> impl Iterator<Item = u64> {
        let some = |item: u32| (item != NONE).then_some(item);
        let first = self.first_by_block.get(block as usize).copied();
        let next = move |&item: &u32| some(self.next_by_item[item as usize]);
        std::iter::successors(first.and_then(some), next).map(u64::from)
    }
}
