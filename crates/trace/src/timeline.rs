//! Everything that ran in one context, looked up by slot.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use blockwave_base::{BlockId, Ps};

use crate::clock::Clock;
use crate::log::{BlockLog, StoredRun};
use crate::skip::{Found, Skip, around};

#[derive(Clone, Debug)]
pub struct Timeline {
    pub(crate) logs: Vec<BlockLog>,
    pub(crate) skips: Vec<Skip>,
    pub(crate) drains: Vec<Drains>,
    pub(crate) clock: Clock,
    /// Its band of each SM's slots.
    pub(crate) slots: Range<u32>,
    /// Stored runs are numbered through all logs. This has each log's first number.
    first_numbers: Vec<u32>,
    /// Built on first use, since a run that is only summed up never needs it.
    index: OnceLock<SlotIndex>,
}

/// The instants at which some SMs, having just drained, were dealt their next batch.
#[derive(Clone, Debug)]
pub struct Drains {
    pub sms: Range<u32>,
    pub list: Vec<Drain>,
}

#[derive(Clone, Copy, Debug)]
pub struct Drain {
    pub last_end_ps: Ps,
    pub free_ps: Ps,
}

/// The numbers of the stored runs, by SM, then slot, then time.
#[derive(Clone, Debug)]
struct SlotIndex {
    starts: Vec<u32>,
    numbers: Vec<u32>,
    /// Where each slot was last searched. Playback asks for much the same time frame after frame.
    cursors: Arc<[AtomicUsize]>,
}

impl Timeline {
    pub fn new(
        logs: Vec<BlockLog>,
        skips: Vec<Skip>,
        drains: Vec<Drains>,
        clock: Clock,
        slots: u32,
    ) -> Self {
        let mut stored = 0;
        let first_numbers = logs.iter().map(|log| {
            let first = stored;
            stored += log.runs.len() as u32;
            first
        });
        Self {
            first_numbers: first_numbers.collect(),
            logs,
            skips,
            drains,
            clock,
            slots: 0..slots,
            index: OnceLock::new(),
        }
    }

    /// In one slot, the last run that ends by `own_ps` and the first that ends after it.
    pub(crate) fn runs_around(
        &self,
        sm: u32,
        slot: u32,
        own_ps: Ps,
    ) -> [Option<(BlockId, StoredRun)>; 2] {
        if !self.slots.contains(&slot) {
            return [None, None];
        }
        let index = self.index.get_or_init(|| self.index_slots());
        let place = sm as usize * self.slots.len() + (slot - self.slots.start) as usize;
        let Some(&[from, to]) = index.starts.get(place..place + 2) else {
            return [None, None];
        };
        let span = |&number: &u32| {
            let (log, record) = self.locate(number);
            (log.runs[record].start_ps, log.runs[record].end_ps)
        };
        let numbers = &index.numbers[from as usize..to as usize];
        let mut cursor = index.cursors[place].load(Relaxed);
        let found = around(&self.skips, numbers, span, own_ps, &mut cursor);
        index.cursors[place].store(cursor, Relaxed);
        found.map(|found| found.map(|it| self.resolve(it)))
    }

    pub(crate) fn stored_runs(&self) -> impl Iterator<Item = &StoredRun> {
        self.logs.iter().flat_map(|log| &log.runs)
    }

    fn resolve(&self, found: Found<u32>) -> (BlockId, StoredRun) {
        let (log, record) = self.locate(found.entry);
        let id = BlockId {
            kernel: log.launch,
            index: log.block_of(record, found.copy),
        };
        (id, log.runs[record].later(found.shift_ps))
    }

    #[inline]
    fn locate(&self, number: u32) -> (&BlockLog, usize) {
        let log = self.first_numbers.partition_point(|&first| first <= number) - 1;
        (&self.logs[log], (number - self.first_numbers[log]) as usize)
    }

    /// A counting sort.
    fn index_slots(&self) -> SlotIndex {
        let place = |run: &StoredRun| run.sm() * self.slots.len() + run.slot();
        let mut next = Vec::new();
        self.stored_runs().map(place).for_each(|place| {
            if next.len() < place + 2 {
                next.resize(place + 2, 0u32);
            }
            next[place + 1] += 1;
        });
        for place in 1..next.len() {
            next[place] += next[place - 1];
        }
        let starts = next.clone();
        let mut numbers = vec![0; starts.last().copied().unwrap_or(0) as usize];
        (self.stored_runs().map(place).enumerate()).for_each(|(number, place)| {
            numbers[next[place] as usize] = number as u32;
            next[place] += 1;
        });
        if !self.is_in_start_order() {
            for bounds in starts.windows(2) {
                numbers[bounds[0] as usize..bounds[1] as usize].sort_by_key(|&number| {
                    let (log, record) = self.locate(number);
                    log.runs[record].start_ps
                });
            }
        }
        SlotIndex {
            cursors: starts.iter().map(|_| AtomicUsize::new(0)).collect(),
            starts,
            numbers,
        }
    }

    /// Whether going through the logs one after another never goes back in time.
    pub(crate) fn is_in_start_order(&self) -> bool {
        let ends = (self.logs.iter()).flat_map(|log| [log.runs.first(), log.runs.last()]);
        self.logs.iter().all(|log| log.sorted_starts_ps.is_none())
            && ends.flatten().is_sorted_by_key(|run| run.start_ps)
    }
}
