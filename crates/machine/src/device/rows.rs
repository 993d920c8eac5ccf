//! A register of all 32 lanes, and the loops that do one operation on such rows.

use blockwave_program::arithmetic::{Apply, of_single, single};

pub(crate) const LANES: usize = 32;
pub(crate) const ALL_LANES: u32 = u32::MAX;
/// Rows may be the same, so a loop reads this many lanes before it writes any. That lets the
/// compiler use vector instructions.
const CHUNK: usize = 4;

pub(crate) type Row = [u64; LANES];

#[inline(always)]
pub(crate) fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| first_lane(mask));
        mask &= mask.wrapping_sub(1);
        lane
    })
}

#[inline(always)]
pub(crate) fn first_lane(mask: u32) -> usize {
    mask.trailing_zeros() as usize % LANES
}

/// The lanes of `mask` that pass a test.
#[inline(always)]
pub(crate) fn lanes_where(mask: u32, mut test: impl FnMut(usize) -> bool) -> u32 {
    lanes(mask).fold(0, |passed, lane| passed | u32::from(test(lane)) << lane)
}

/// Writes an operation's result in every lane of row `to`.
pub(super) struct Whole<'a> {
    pub rows: &'a mut [Row],
    pub to: usize,
    pub operands: [usize; 3],
}

impl Apply for Whole<'_> {
    type Output = ();

    #[inline(always)]
    fn apply(self, operation: impl Fn(u64, u64, u64) -> u64) {
        let Self { rows, to, operands } = self;
        assert!(operands.into_iter().fold(to, usize::max) < rows.len());
        for chunk in 0..LANES / CHUNK {
            let get = |row: usize| rows[row].as_chunks::<CHUNK>().0[chunk];
            let (a, b, c) = (get(operands[0]), get(operands[1]), get(operands[2]));
            let result = &mut rows[to].as_chunks_mut::<CHUNK>().0[chunk];
            for lane in 0..CHUNK {
                result[lane] = operation(a[lane], b[lane], c[lane]);
            }
        }
    }
}

/// Gives the lanes in which a comparison holds.
pub(super) struct Test<'a>(pub &'a Row, pub &'a Row);

impl Apply for Test<'_> {
    type Output = u32;

    #[inline(always)]
    fn apply(self, operation: impl Fn(u64, u64, u64) -> u64) -> u32 {
        let holds = |lane: usize| operation(self.0[lane], self.1[lane], 0) as u32;
        (0..LANES).fold(0, |mask, lane| mask | holds(lane) << lane)
    }
}

/// A float's multiply-add in every lane, without a branch. Says whether it is certainly right, by
/// the rule that [`MulAdd::F32`](blockwave_program::arithmetic::MulAdd) has for one lane.
#[inline]
pub(super) fn fuse(result: &mut Row, a: &Row, b: &Row, c: &Row) -> bool {
    const DROPPED_BITS: u32 = (1 << 29) - 1;
    let mut is_doubtful = false;
    for lane in 0..LANES {
        let [a, b, c] = [a[lane], b[lane], c[lane]].map(|bits| f64::from(single(bits)));
        let sum = a * b + c;
        let is_halfway = sum.to_bits() as u32 & DROPPED_BITS == DROPPED_BITS / 2 + 1;
        let is_subnormal = (sum != 0.0) & (sum.abs() < f64::from(f32::MIN_POSITIVE));
        is_doubtful |= is_halfway | is_subnormal;
        result[lane] = of_single(sum as f32);
    }
    !is_doubtful
}
