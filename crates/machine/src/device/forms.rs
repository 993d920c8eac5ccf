//! Registers that are known without looking at their lanes.
//!
//! Most integers in a kernel are the same in every lane, or are `threadIdx` times one such value plus
//! another. A *form* holds such a register as lane 0's value and a *slope*, which says how far each
//! lane is from lane 0. A kernel has few slopes, so arithmetic on forms costs no more than on one lane.

use std::collections::HashMap;

use blockwave_program::arithmetic::Comparison;

use super::rows::{ALL_LANES, LANES, Row};

/// Past this, new slopes stay unknown.
const MOST_SLOPES: usize = 2048;
/// No lane is as far as this from lane 0.
const STEEPEST: i64 = 1 << 31;
const REMEMBERED_SUMS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slope(u16);

impl Slope {
    /// All lanes are the same.
    pub const FLAT: Self = Self(0);
    /// Only the row knows.
    pub const UNKNOWN: Self = Self(u16::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub first: u64,
    pub slope: Slope,
    /// Whether the register's row holds these values too. It does if the slope is unknown.
    pub is_written_out: bool,
}

impl Form {
    pub const UNKNOWN: Self = Self {
        first: 0,
        slope: Slope::UNKNOWN,
        is_written_out: true,
    };

    #[inline(always)]
    pub const fn new(first: u64, slope: Slope) -> Self {
        Self {
            first,
            slope,
            is_written_out: false,
        }
    }

    #[inline(always)]
    pub const fn flat(value: u64) -> Self {
        Self::new(value, Slope::FLAT)
    }

    #[inline(always)]
    pub fn is_flat(self) -> bool {
        self.slope == Slope::FLAT
    }

    #[inline(always)]
    pub fn is_known(self) -> bool {
        self.slope != Slope::UNKNOWN
    }
}

#[derive(Debug)]
pub(crate) struct Slopes {
    /// For each slope, every lane's distance from lane 0, wrapping.
    steps: Vec<Row>,
    /// The least and the greatest of those.
    reaches: Vec<[i64; 2]>,
    by_steps: HashMap<Row, Slope>,
    sums: Box<[Sum; REMEMBERED_SUMS]>,
}

/// `scaled` × `factor` + `added`.
#[derive(Clone, Copy, Debug, Default)]
struct Sum {
    terms: (Slope, u64, Slope),
    result: Slope,
}

impl Default for Slopes {
    fn default() -> Self {
        Self {
            steps: vec![[0; LANES]],
            reaches: vec![[0; 2]],
            by_steps: HashMap::from([([0; LANES], Slope::FLAT)]),
            sums: Box::new([Sum::default(); _]),
        }
    }
}

impl Slopes {
    pub fn is_full(&self) -> bool {
        self.steps.len() >= MOST_SLOPES
    }

    /// Of a known form.
    #[inline(always)]
    pub fn lane(&self, form: Form, lane: usize) -> u64 {
        (form.first).wrapping_add(self.steps[usize::from(form.slope.0)][lane])
    }

    #[inline(never)]
    pub fn write_out(&self, form: Form, row: &mut Row) {
        for (value, step) in row.iter_mut().zip(&self.steps[usize::from(form.slope.0)]) {
            *value = form.first.wrapping_add(*step);
        }
    }

    /// The form of a row that has been written out.
    pub fn recognise(&mut self, row: &Row) -> Form {
        Form {
            first: row[0],
            slope: self.slope_of(row.map(|value| value.wrapping_sub(row[0]))),
            is_written_out: true,
        }
    }

    fn slope_of(&mut self, steps: Row) -> Slope {
        let reach = (steps.iter()).fold([0; 2], |[least, most], &step| {
            [least.min(step as i64), most.max(step as i64)]
        });
        if reach == [0; 2] {
            return Slope::FLAT;
        }
        if reach[0] <= -STEEPEST || reach[1] >= STEEPEST || self.is_full() {
            return Slope::UNKNOWN;
        }
        *self.by_steps.entry(steps).or_insert_with(|| {
            self.steps.push(steps);
            self.reaches.push(reach);
            Slope(self.steps.len() as u16 - 1)
        })
    }

    /// The slope of `scaled` × `factor` + `added`, which are known, in 64 bits that wrap.
    #[inline(always)]
    pub fn sum(&mut self, scaled: Slope, factor: u64, added: Slope) -> Slope {
        if scaled == Slope::FLAT {
            return added;
        }
        if factor == 1 && added == Slope::FLAT {
            return scaled;
        }
        let key = factor ^ u64::from(scaled.0) << 32 ^ u64::from(added.0) << 48;
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize % REMEMBERED_SUMS;
        if self.sums[slot].terms != (scaled, factor, added) {
            self.work_out(slot, (scaled, factor, added));
        }
        self.sums[slot].result
    }

    #[cold]
    fn work_out(&mut self, slot: usize, terms @ (scaled, factor, added): (Slope, u64, Slope)) {
        let [scaled, added] = [scaled, added].map(|it| &self.steps[usize::from(it.0)]);
        let steps =
            std::array::from_fn(|lane| scaled[lane].wrapping_mul(factor).wrapping_add(added[lane]));
        let result = self.slope_of(steps);
        self.sums[slot] = Sum { terms, result };
    }

    /// Its least and its greatest value, if it is known and all are in `range`.
    #[inline(always)]
    pub fn bounds(&self, form: Form, range: [i64; 2]) -> Option<[i64; 2]> {
        let reach = self.reaches.get(usize::from(form.slope.0))?;
        let [least, most] = reach.map(|step| (form.first as i64).wrapping_add(step));
        (range[0] <= least && least <= most && most <= range[1]).then_some([least, most])
    }

    /// The lanes in which a comparison holds, where that is all of them or none.
    #[inline(always)]
    pub fn compare(&self, op: Comparison, left: Form, right: Form) -> Option<u32> {
        let holds = |left, right| op.run([left, right, 0]) as u32 * ALL_LANES;
        if left.is_flat() && right.is_flat() {
            return Some(holds(left.first, right.first));
        }
        let range = match op {
            Comparison::LessI32 | Comparison::AtMostI32 => [i32::MIN.into(), i32::MAX.into()],
            Comparison::LessU64 | Comparison::AtMostU64 => [0, i64::MAX],
            Comparison::LessI64
            | Comparison::AtMostI64
            | Comparison::Equal
            | Comparison::NotEqual => [i64::MIN, i64::MAX],
            _ => return None,
        };
        let (a, b) = (self.bounds(left, range)?, self.bounds(right, range)?);
        (a[1] < b[0] || b[1] < a[0]).then(|| holds(left.first, right.first))
    }
}
