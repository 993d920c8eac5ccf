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
    let mut passed = 0;
    for lane in lanes(mask) {
        passed |= u32::from(test(lane)) << lane;
    }
    passed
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
        let (mut any, mut all) = (0, 1);
        for (&left, &right) in self.0.iter().zip(self.1) {
            let holds = operation(left, right, 0) as u32;
            (any, all) = (any | holds, all & holds);
        }
        // Lanes mostly agree, and that is quicker to see than which of them don't.
        if any == all {
            return all.wrapping_neg();
        }
        lanes_where(ALL_LANES, |lane| {
            operation(self.0[lane], self.1[lane], 0) != 0
        })
    }
}

/// A float's multiply-add in every lane. Says whether it is certainly right, by the rule that
/// [`MulAdd::F32`](blockwave_program::arithmetic::MulAdd) has for one lane. Each test leaves its
/// answer in a sign bit, since comparisons would keep the compiler from using vector instructions.
#[inline(never)]
pub(super) fn fuse(results: &mut Row, a: &Row, b: &Row, c: &Row) -> bool {
    const DROPPED_BITS: u64 = (1 << 29) - 1;
    const SIGN: u64 = 1 << 31;
    let mut doubts = 0;
    for lane in 0..LANES {
        let product = f64::from(single(a[lane])) * f64::from(single(b[lane]));
        let sum = product + f64::from(single(c[lane]));
        let result = of_single(sum as f32);
        let halfway = (sum.to_bits() & DROPPED_BITS ^ (DROPPED_BITS / 2 + 1)).wrapping_sub(1);
        let below = (result & !SIGN).wrapping_sub(1);
        let subnormal = below.wrapping_sub(of_single(f32::MIN_POSITIVE)) & !below;
        doubts |= halfway | subnormal;
        results[lane] = result;
    }
    doubts as i64 >= 0
}
