//! What a request costs, from how its addresses are spread.

use blockwave_replay::{BANK_BYTES, BANKS, SECTOR_BYTES};

use super::rows::{LANES, lanes};

pub(super) const LINE_BYTES: u64 = 128;
/// L1 looks up between two and three lines in a cycle, and takes a little over one for any request.
const LINE_PASSES: f32 = 0.38;
const FEWEST_GLOBAL_PASSES: f32 = 1.13;

/// For each lane, the bytes from the lowest address. An idle lane has those of some active lane.
pub(crate) type Spread = [u32; LANES];

/// The active lanes' offsets, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Sorted {
    offsets: Spread,
    count: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    /// Sectors, or passes in shared memory, and the fewest for so much data. 0 while it is not known.
    pub units: u8,
    pub best: u8,
    /// Through L1.
    pub passes: f32,
}

impl Sorted {
    pub fn of(spread: &Spread, mask: u32) -> Self {
        let mut sorted = Self::default();
        for lane in lanes(mask) {
            sorted.offsets[sorted.count] = spread[lane];
            sorted.count += 1;
        }
        sorted.offsets[..sorted.count].sort_unstable();
        sorted
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The lanes in each aligned piece of `bytes` that any lane uses. The lowest address is `start`.
    pub fn groups(&self, start: u64, bytes: u64) -> impl Iterator<Item = &[u32]> {
        let shift = bytes.ilog2();
        let piece = move |offset: &u32| (start + u64::from(*offset)) >> shift;
        self.offsets[..self.count].chunk_by(move |one, next| piece(one) == piece(next))
    }

    /// The first and the last offset of each stretch that skips no sector.
    pub fn runs(&self) -> impl Iterator<Item = [u32; 2]> {
        let is_close = |one: &u32, next: &u32| u64::from(next - one) <= SECTOR_BYTES;
        (self.offsets[..self.count].chunk_by(is_close)).map(|run| [run[0], run[run.len() - 1]])
    }

    /// The most that one bank is asked for. A wide element lies in several banks, which then work as one.
    pub fn bank_load(&self, start: u64, width: u8, weight: impl Fn(&[u32]) -> u8) -> u8 {
        let unit = u64::from(width).max(BANK_BYTES);
        let (banks, mut loads) = ((BANKS * BANK_BYTES / unit).max(1), [0; BANKS as usize]);
        for group in self.groups(start, unit) {
            let piece = (start + u64::from(group[0])) >> unit.ilog2();
            loads[(piece & (banks - 1)) as usize] += weight(group);
        }
        loads.into_iter().fold(1, u8::max)
    }

    fn count(&self, start: u64, bytes: u64) -> u64 {
        self.groups(start, bytes).count() as u64
    }

    /// Of a request to global memory.
    pub fn sectors(&self, start: u64, width: u8) -> Cost {
        let count = |bytes: u64| self.count(start, bytes);
        let (bank_load, bytes) = (self.bank_load(start, width, |_| 1), u64::from(width));
        let lookups = count(LINE_BYTES) as f32 * LINE_PASSES;
        Cost {
            units: count(SECTOR_BYTES) as u8,
            best: (count(bytes) * bytes).div_ceil(SECTOR_BYTES) as u8,
            passes: lookups.max(bank_load.into()).max(FEWEST_GLOBAL_PASSES),
        }
    }
}

/// Of a request to shared memory. Wide elements are served to half or a quarter of a warp at a time,
/// or to twice as many lanes if they use their elements in pairs.
pub(super) fn passes(spread: &Spread, mask: u32, start: u64, width: u8) -> Cost {
    let unit = u64::from(width).max(BANK_BYTES);
    let is_paired = |apart: usize| {
        lanes(mask).all(|it| mask >> (it ^ apart) & 1 == 0 || spread[it] == spread[it ^ apart])
    };
    let at_once = (BANKS * BANK_BYTES / unit)
        << u32::from(unit > BANK_BYTES && (is_paired(1) || is_paired(2)));
    let parts = (0..LANES)
        .step_by(at_once as usize)
        .map(|first| mask & (u32::MAX >> (LANES as u64 - at_once)) << first);
    let (mut units, mut best) = (0, 0);
    for sorted in parts
        .filter(|&part| part != 0)
        .map(|part| Sorted::of(spread, part))
    {
        units += sorted.bank_load(start, width, |_| 1);
        best += (sorted.count(start, unit) * unit).div_ceil(BANKS * BANK_BYTES) as u8;
    }
    Cost {
        units,
        best,
        passes: units.into(),
    }
}

/// The most lanes of a group that have one address.
pub(super) fn most_alike(group: &[u32]) -> usize {
    group
        .chunk_by(|one, next| one == next)
        .map(<[u32]>::len)
        .max()
        .unwrap_or(0)
}
