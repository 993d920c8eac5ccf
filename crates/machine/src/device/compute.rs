//! A warp's arithmetic: on forms where that is exact, and otherwise lane by lane.

use blockwave_program::Register;
use blockwave_program::arithmetic::{Apply, Binary, Comparison, MulAdd, Unary};
use blockwave_program::maths::Maths;

use super::Core;
use super::counting::DIVISION_UNITS_PER_LANE;
use super::forms::{Form, Slope};
use super::rows::{self, Test, Whole, lanes, lanes_where};
use super::warp::{KERNEL_BASE, SCRATCH};

/// With at most so many lanes, it is quicker to do them one by one.
const FEW_LANES: u32 = 4;
/// Of the budget.
const RECOGNISING_UNITS: u64 = 60;

const I32: [i64; 2] = [i32::MIN as i64, i32::MAX as i64];
const U32: [i64; 2] = [0, u32::MAX as i64];

/// An operation as `scaled` × `factor` + `added`.
pub(super) struct Linear {
    scaled: Slope,
    factor: u64,
    added: Slope,
    /// For a result of 32 bits, the values that it has without wrapping.
    range: Option<[i64; 2]>,
}

/// An operation of any family.
pub(super) trait Operation: Copy {
    fn on<A: Apply>(self, operands: A) -> A::Output;

    fn linear(self, _operands: [Form; 3]) -> Option<Linear> {
        None
    }

    /// Whether it is not linear, and yet often makes one index of another.
    fn makes_indices(self) -> bool {
        false
    }
}

#[inline(always)]
fn product(a: Form, b: Form, added: Slope, range: Option<[i64; 2]>) -> Option<Linear> {
    let (scaled, factor) = if b.is_flat() { (a, b) } else { (b, a) };
    factor.is_flat().then_some(Linear {
        scaled: scaled.slope,
        // Only its low bits count in a result of 32, and a small negative number stays small.
        factor: range.map_or(factor.first, |_| factor.first as i32 as u64),
        added,
        range,
    })
}

impl Operation for Unary {
    #[inline(always)]
    fn on<A: Apply>(self, operands: A) -> A::Output {
        self.run(operands)
    }

    #[inline(always)]
    fn linear(self, [a, ..]: [Form; 3]) -> Option<Linear> {
        match self {
            Self::ToI32 => product(a, Form::flat(1), Slope::FLAT, Some(I32)),
            Self::ToU32 => product(a, Form::flat(1), Slope::FLAT, Some(U32)),
            _ => None,
        }
    }
}

impl Operation for Binary {
    #[inline(always)]
    fn on<A: Apply>(self, operands: A) -> A::Output {
        self.run(operands)
    }

    #[inline(always)]
    fn linear(self, [a, b, _]: [Form; 3]) -> Option<Linear> {
        use Binary::*;
        let range = match self {
            AddI32 | SubtractI32 | MultiplyI32 | ShiftLeftI32 => Some(I32),
            AddU32 | SubtractU32 | MultiplyU32 | ShiftLeftU32 => Some(U32),
            _ => None,
        };
        match self {
            AddI32 | AddU32 | Add64 => product(b, Form::flat(1), a.slope, range),
            SubtractI32 | SubtractU32 | Subtract64 => {
                product(b, Form::flat(u64::MAX), a.slope, range)
            }
            MultiplyI32 | MultiplyU32 | Multiply64 => product(a, b, Slope::FLAT, range),
            ShiftLeftI32 | ShiftLeftU32 | ShiftLeft64 if b.is_flat() => {
                let factor = Form::flat(1u64.unbounded_shl(b.first as u32));
                product(a, factor, Slope::FLAT, range)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn makes_indices(self) -> bool {
        self.is_integer_division()
            || matches!(
                self,
                Self::And | Self::ShiftRightSigned | Self::ShiftRightUnsigned
            )
    }
}

impl Operation for MulAdd {
    #[inline(always)]
    fn on<A: Apply>(self, operands: A) -> A::Output {
        self.run(operands)
    }

    #[inline(always)]
    fn linear(self, [a, b, c]: [Form; 3]) -> Option<Linear> {
        match self {
            Self::I32 => product(a, b, c.slope, Some(I32)),
            Self::U32 => product(a, b, c.slope, Some(U32)),
            Self::Wide => product(a, b, c.slope, None),
            Self::F32 | Self::F64 => None,
        }
    }
}

impl Operation for Comparison {
    #[inline(always)]
    fn on<A: Apply>(self, operands: A) -> A::Output {
        self.run(operands)
    }
}

impl Core<'_, '_> {
    #[inline(never)]
    pub(super) fn compute(&mut self, op: impl Operation, to: Register, operands: [Register; 3]) {
        self.compute_inline(op, to, operands);
    }

    #[inline(always)]
    pub(super) fn compute_inline(
        &mut self,
        op: impl Operation,
        to: Register,
        [a, b, c]: [Register; 3],
    ) {
        let (to, operands @ [a, b, c]) = (self.at(to), [self.at(a), self.at(b), self.at(c)]);
        let forms @ [a, b, c] = [self.form(a), self.form(b), self.form(c)];
        if !(a.is_known() && b.is_known() && c.is_known()) {
            return self.compute_lanes(op, to, operands);
        }
        if let Some(form) = self.result_of(op, forms) {
            return self.set_form(to, form);
        }
        self.compute_lanes(op, to, operands);
        if op.makes_indices() && self.is_whole() && !self.has_few_lanes() {
            self.recognise(to);
        }
    }

    #[inline(always)]
    fn result_of(&mut self, op: impl Operation, forms @ [a, b, c]: [Form; 3]) -> Option<Form> {
        let first = op.on([a.first, b.first, c.first]);
        if a.is_flat() && b.is_flat() && c.is_flat() {
            return Some(Form::flat(first));
        }
        let (linear, slopes) = (op.linear(forms)?, &mut self.machine.slopes);
        let form = Form::new(
            first,
            slopes.sum(linear.scaled, linear.factor, linear.added),
        );
        let is_exact = match linear.range {
            Some(range) => slopes.bounds(form, range).is_some(),
            None => form.is_known(),
        };
        is_exact.then_some(form)
    }

    #[inline(never)]
    fn recognise(&mut self, row: usize) {
        let storage = &mut self.warp.storage;
        if !self.machine.slopes.is_full() {
            storage.forms[row] = self.machine.slopes.recognise(&storage.rows[row]);
            self.machine.budget.spend(RECOGNISING_UNITS);
        }
    }

    #[inline(always)]
    fn has_few_lanes(&self) -> bool {
        (0..FEW_LANES).fold(self.path.mask, |mask, _| mask & mask.wrapping_sub(1)) == 0
    }

    #[inline(never)]
    fn compute_lanes(&mut self, op: impl Operation, to: usize, operands: [usize; 3]) {
        operands.into_iter().for_each(|row| self.write_out(row));
        self.open(to);
        self.spend_on_lanes();
        let (is_whole, has_few_lanes) = (self.is_whole(), self.has_few_lanes());
        let rows = &mut self.warp.storage.rows[..];
        if has_few_lanes {
            for lane in lanes(self.path.mask) {
                rows[to][lane] = op.on(operands.map(|row| rows[row][lane]));
            }
            return;
        }
        op.on(Whole {
            rows,
            to: if is_whole { to } else { SCRATCH },
            operands,
        });
        if !is_whole {
            self.keep_scratch(to);
        }
    }

    #[inline(always)]
    pub(super) fn multiply_add(&mut self, op: MulAdd, to: Register, operands: [Register; 3]) {
        match op {
            MulAdd::F32 if !self.has_few_lanes() && self.fuse(to, operands) => return,
            MulAdd::F64 => self.spend_per_lane(DIVISION_UNITS_PER_LANE),
            _ => {}
        }
        self.compute(op, to, operands);
    }

    /// Says whether the quick way was right, and so has been kept.
    #[inline(never)]
    fn fuse(&mut self, to: Register, operands: [Register; 3]) -> bool {
        let (to, [a, b, c]) = (self.at(to), operands.map(|it| self.at(it)));
        [a, b, c].into_iter().for_each(|row| self.write_out(row));
        self.spend_on_lanes();
        self.spend_on_lanes();
        let (own, rows) = self.warp.storage.rows.split_at_mut(KERNEL_BASE);
        let [a, b, c] = [a, b, c].map(|row| &rows[row - KERNEL_BASE]);
        let is_right = rows::fuse(&mut own[SCRATCH], a, b, c);
        if is_right {
            self.keep_scratch(to);
        }
        is_right
    }

    pub(super) fn maths(&mut self, op: Maths, to: Register, left: Register, right: Register) {
        self.spend_on_maths(op.effort());
        let [to, left, right] = [to, left, right].map(|it| self.at(it));
        let (function, forms) = (op.function(), [left, right].map(|row| self.form(row)));
        if forms.iter().all(|form| form.is_flat()) {
            return self.set_form(to, Form::flat(function(forms[0].first, forms[1].first)));
        }
        [left, right]
            .into_iter()
            .for_each(|row| self.write_out(row));
        self.open(to);
        let rows = &mut self.warp.storage.rows;
        for lane in lanes(self.path.mask) {
            rows[to][lane] = function(rows[left][lane], rows[right][lane]);
        }
    }

    /// The lanes in which a comparison holds.
    #[inline(always)]
    pub(super) fn test(&mut self, op: Comparison, left: Register, right: Register) -> u32 {
        let (left, right) = (self.at(left), self.at(right));
        let known = (self.machine.slopes).compare(op, self.form(left), self.form(right));
        known.unwrap_or_else(|| self.test_lanes(op, left, right))
    }

    #[inline(never)]
    fn test_lanes(&mut self, op: Comparison, left: usize, right: usize) -> u32 {
        [left, right]
            .into_iter()
            .for_each(|row| self.write_out(row));
        self.spend_on_lanes();
        let rows = &self.warp.storage.rows;
        let (left, right) = (&rows[left], &rows[right]);
        match self.has_few_lanes() {
            true => lanes_where(self.path.mask, |lane| {
                op.run([left[lane], right[lane], 0]) != 0
            }),
            false => op.run(Test(left, right)),
        }
    }
}
