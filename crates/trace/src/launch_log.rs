//! What one launch did, beyond the runs of its blocks.

use std::ops::Range;

use blockwave_base::Ps;
use blockwave_base::times::Times;

use crate::wait_log::WaitLog;

const NONE: u32 = u32::MAX;

/// Its times are on its timeline's clock, except the first.
#[derive(Clone, Debug, Default)]
pub struct LaunchLog {
    /// `None` if the host never got as far as launching it.
    pub host_launch_ps: Option<Ps>,
    pub start_ps: Option<Ps>,
    pub end_ps: Option<Ps>,
    /// Its blocks' logs in the timeline. Empty if it never started, or if only its span is known.
    pub logs: Range<usize>,
    pub pace: Pace,
    pub flag: Option<Flag>,
    pub items: Option<ItemLog>,
    /// What held back its next block.
    pub waits: WaitLog,
}

/// What sets the time of a launch's blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// Each has its own.
    #[default]
    Uneven,
    Equal,
    /// They do the same work, at a speed that depends on their neighbours.
    Work,
}

/// The first `waiting` blocks spin on a flag that block `setter` sets as it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag {
    pub waiting: u64,
    pub setter: u64,
    pub set_ps: Option<Ps>,
}

/// Work items that a launch's blocks shared out.
#[derive(Clone, Debug)]
pub struct ItemLog {
    pub count: u64,
    pub times: Times,
    pub order: ItemOrder,
}

#[derive(Clone, Debug)]
pub enum ItemOrder {
    BlockEach,
    Strided,
    /// From one counter, or from one for each SM.
    Drawn {
        per_sm: bool,
        draws: Draws,
    },
}

/// Which block drew which item.
#[derive(Clone, Debug)]
pub struct Draws {
    first_by_block: Vec<u32>,
    /// The item that the same block drew next.
    next_by_item: Vec<u32>,
    pub(crate) count_by_sm: Vec<u64>,
}

impl Draws {
    pub fn new(blocks: u64, items: u64, sm_count: u32) -> Self {
        Self {
            first_by_block: vec![NONE; blocks as usize],
            next_by_item: vec![NONE; items as usize],
            count_by_sm: vec![0; sm_count as usize],
        }
    }

    /// A block drew `item` as it started, or else after `previous`.
    pub fn note(&mut self, block: u64, sm: usize, previous: Option<u32>, item: u32) {
        match previous {
            Some(previous) => self.next_by_item[previous as usize] = item,
            None => self.first_by_block[block as usize] = item,
        }
        self.count_by_sm[sm] += 1;
    }

    /// The items that a block drew, in order.
    pub(crate) fn drawn_by(&self, block: u64) -> impl Iterator<Item = u64> {
        let some = |item: u32| (item != NONE).then_some(item);
        let first = self.first_by_block.get(block as usize).copied();
        let next = move |&item: &u32| some(self.next_by_item[item as usize]);
        std::iter::successors(first.and_then(some), next).map(u64::from)
    }
}
