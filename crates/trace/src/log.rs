//! The runs of one kernel's blocks, with the repeats of a steady state counted and not stored.

use blockwave_base::Ps;
use blockwave_gpu::MAX_SM_COUNT;

/// The end of a block that has not ended.
pub const UNFINISHED: Ps = Ps::MAX;

/// Enough for any SM and for any slot.
const INDEX_BITS: u32 = 10;
const RULE_BITS: u32 = 3;
pub(crate) const MAX_SLOTS: usize = 1 << INDEX_BITS;
const _: () = assert!(MAX_SM_COUNT <= 1 << INDEX_BITS);

/// Packed, since there is one for every block. Times are on the context's clock.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub struct StoredRun {
    pub start_ps: Ps,
    pub end_ps: Ps,
    /// From the lowest bits: its SM, its slot, its rule, and 1 more than the slot that made room.
    place: u32,
}

/// How a block's SM was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// A real GPU chose it.
    Unknown,
    MostRoom,
    /// By most room, along with the rest of its kernel's first blocks, which were then numbered GPC by GPC.
    Burst,
    /// By a dispatcher that refills one SM several times in a row.
    Streak,
    /// In turn, as part of a batch.
    Dealt,
    /// With the rest of its cluster, in the GPC or the TPC that had the most room.
    Cluster,
}

/// Blocks `first`, `first + stride`, … of a launch. Most kernels have one log. Under
/// `batch-per-tpc` each TPC goes through its own blocks at its own pace, so each has one.
#[derive(Clone, Debug)]
pub struct BlockLog {
    /// The launch's position in its queue while the engine runs, and its id in a trace.
    pub launch: usize,
    pub first: u64,
    pub stride: u64,
    pub runs: Vec<StoredRun>,
    /// Only for a recording, whose blocks don't start in index order.
    pub(crate) sorted_starts_ps: Option<Vec<Ps>>,
    repeats: Vec<Repeat>,
}

/// After the `length` stored runs that end at `stored_end` come `copies` more sets like them.
#[derive(Clone, Copy, Debug)]
struct Repeat {
    stored_end: usize,
    length: usize,
    copies: u64,
    period_ps: Ps,
    /// The blocks that earlier repeats stand for.
    skipped_before: u64,
}

impl StoredRun {
    /// `after_slot` is the slot whose block made room for this one by ending.
    #[inline]
    pub fn new(
        span_ps: [Ps; 2],
        [sm, slot]: [u16; 2],
        rule: Rule,
        after_slot: Option<u16>,
    ) -> Self {
        let why = after_slot.map_or(0, |slot| u32::from(slot) + 1) << RULE_BITS | rule as u32;
        Self {
            start_ps: span_ps[0],
            end_ps: span_ps[1],
            place: (why << INDEX_BITS | u32::from(slot)) << INDEX_BITS | u32::from(sm),
        }
    }

    #[inline]
    pub(crate) fn sm(self) -> usize {
        (self.place % (1 << INDEX_BITS)) as usize
    }

    #[inline]
    pub(crate) fn slot(self) -> usize {
        ((self.place >> INDEX_BITS) % (1 << INDEX_BITS)) as usize
    }

    pub(crate) fn rule(self) -> Rule {
        let rules = [
            Rule::Unknown,
            Rule::MostRoom,
            Rule::Burst,
            Rule::Streak,
            Rule::Dealt,
            Rule::Cluster,
        ];
        rules[((self.place >> (2 * INDEX_BITS)) % (1 << RULE_BITS)) as usize]
    }

    pub(crate) fn after_slot(self) -> Option<u32> {
        (self.place >> (2 * INDEX_BITS + RULE_BITS)).checked_sub(1)
    }

    pub(crate) fn later(self, by_ps: Ps) -> Self {
        Self {
            start_ps: self.start_ps + by_ps,
            end_ps: self.end_ps.saturating_add(by_ps),
            ..self
        }
    }
}

impl BlockLog {
    pub fn new(launch: usize, first: u64, stride: u64) -> Self {
        Self {
            launch,
            first,
            stride,
            runs: Vec::new(),
            sorted_starts_ps: None,
            repeats: Vec::new(),
        }
    }

    /// The blocks started, stored or not.
    #[inline]
    pub fn started(&self) -> u64 {
        self.runs.len() as u64 + self.repeats.last().map_or(0, Repeat::skipped_after)
    }

    #[inline]
    pub fn next_block(&self) -> u64 {
        self.first + self.started() * self.stride
    }

    pub fn holds(&self, block: u64) -> bool {
        block % self.stride == self.first
    }

    /// How many of its blocks below `blocks` have not started.
    pub fn left_of(&self, blocks: u64) -> u64 {
        (blocks.saturating_sub(self.next_block())).div_ceil(self.stride)
    }

    /// Adds `repeats` more sets like the last `length` runs, and stores the last set.
    pub fn repeat_last(&mut self, length: usize, repeats: u64, period_ps: Ps) {
        let stored_end = self.runs.len();
        self.repeats.push(Repeat {
            stored_end,
            length,
            copies: repeats - 1,
            period_ps,
            skipped_before: self.repeats.last().map_or(0, Repeat::skipped_after),
        });
        self.runs.extend_from_within(stored_end - length..);
        for run in &mut self.runs[stored_end..] {
            *run = run.later(repeats * period_ps);
        }
    }

    pub fn last_pattern_length(&self) -> usize {
        self.repeats.last().map_or(0, |repeat| repeat.length)
    }

    /// The index of the block that is a stored run, or its `copy`th copy.
    pub fn block_of(&self, record: usize, copy: u64) -> u64 {
        let (before, after) = self.split_repeats(|repeat| repeat.stored_end <= record);
        let skipped = before.map_or(0, Repeat::skipped_after);
        let copied = after.map_or(0, |repeat| copy * repeat.length as u64);
        self.first + (record as u64 + skipped + copied) * self.stride
    }

    pub(crate) fn run_of(&self, block: u64) -> Option<StoredRun> {
        let position = block / self.stride;
        let (repeat, _) = self.split_repeats(|repeat| repeat.first_position() <= position);
        let record = match repeat {
            None => position,
            Some(repeat) if position - repeat.first_position() >= repeat.skipped() => {
                position - repeat.skipped_after()
            }
            Some(repeat) => {
                let (into, length) = (position - repeat.first_position(), repeat.length as u64);
                let run = repeat.pattern(&self.runs)[(into % length) as usize];
                return Some(run.later((into / length + 1) * repeat.period_ps));
            }
        };
        self.runs.get(usize::try_from(record).ok()?).copied()
    }

    pub(crate) fn started_before(&self, time_ps: Ps) -> u64 {
        if let Some(starts) = &self.sorted_starts_ps {
            return starts.partition_point(|&start_ps| start_ps < time_ps) as u64;
        }
        let stored = self.runs.partition_point(|run| run.start_ps < time_ps);
        let skipped = match self.split_repeats(|repeat| repeat.stored_end <= stored).0 {
            None => 0,
            Some(repeat) => {
                let pattern = repeat.pattern(&self.runs);
                let since_ps = time_ps - 1 - pattern[repeat.length - 1].start_ps;
                let whole = (since_ps / repeat.period_ps).min(repeat.copies);
                let shift_ps = (whole + 1) * repeat.period_ps;
                let part = pattern.partition_point(|run| run.start_ps + shift_ps < time_ps);
                let copied = whole * repeat.length as u64 + part as u64;
                repeat.skipped_before + copied.min(repeat.skipped())
            }
        };
        stored as u64 + skipped
    }

    /// Adds its blocks to each SM's count.
    pub(crate) fn count_by_sm(&self, counts: &mut [u64]) {
        let patterns = (self.repeats.iter()).map(|it| (it.pattern(&self.runs), it.copies));
        for (runs, copies) in patterns.chain([(&self.runs[..], 1)]) {
            for run in runs {
                counts[run.sm()] += copies;
            }
        }
    }

    /// The last repeat that is `before`, and the first that is not.
    fn split_repeats(
        &self,
        before: impl Fn(&Repeat) -> bool,
    ) -> (Option<&Repeat>, Option<&Repeat>) {
        let (before, after) = (self.repeats).split_at(self.repeats.partition_point(before));
        (before.last(), after.first())
    }
}

impl Repeat {
    fn skipped(&self) -> u64 {
        self.copies * self.length as u64
    }

    fn skipped_after(&self) -> u64 {
        self.skipped_before + self.skipped()
    }

    /// Where in the log its first copy starts.
    fn first_position(&self) -> u64 {
        self.stored_end as u64 + self.skipped_before
    }

    fn pattern<'a>(&self, runs: &'a [StoredRun]) -> &'a [StoredRun] {
        &runs[self.stored_end - self.length..self.stored_end]
    }
}
