//! Adds up a warp's instructions: for its lines, for its block's time, and for the budget.

use blockwave_program::arithmetic::Binary;
use blockwave_program::maths::Effort;

use super::Core;
use super::rows::LANES;

/// Of the budget: for an instruction, and a unit for so many lanes that are done one by one.
const INSTRUCTION_UNITS: u64 = 5;
const LANES_PER_UNIT: u64 = 4;
pub(super) const DIVISION_UNITS_PER_LANE: u64 = 2;
const MATHS_UNITS_PER_LANE: [u64; 2] = [2, 14];

impl Core<'_, '_> {
    /// Counts what the path has done since it was last counted, up to but without `end`.
    #[inline(always)]
    pub(super) fn count_up_to(&mut self, end: u32) {
        if end <= self.uncounted {
            return;
        }
        let first = std::mem::replace(&mut self.uncounted, end);
        let price = (self.machine.ledger).count(first, end - 1, self.path.mask.count_ones());
        let [issued, integer, double, special, passes, cycles] = price;
        let work = &mut self.block.work;
        work.issued += issued;
        work.integer += integer;
        work.double += double;
        work.special += special;
        work.passes += passes;
        self.warp.time.cycles += cycles * self.grid.shape.latencies.operations;
        self.machine
            .budget
            .spend(u64::from(end - first) * INSTRUCTION_UNITS);
    }

    /// Counts the present instruction, and goes to another.
    #[inline(always)]
    pub(super) fn go_to(&mut self, pc: u32) {
        self.count_up_to(self.path.pc + 1);
        (self.path.pc, self.uncounted) = (pc, pc);
    }

    #[inline(always)]
    pub(super) fn spend_on_lanes(&mut self) {
        let units = if self.path.mask.is_power_of_two() {
            1
        } else {
            LANES as u64 / LANES_PER_UNIT
        };
        self.machine.budget.spend(units);
    }

    pub(super) fn spend_per_lane(&mut self, units: u64) {
        (self.machine.budget).spend(units * u64::from(self.path.mask.count_ones()));
    }

    #[inline(always)]
    pub(super) fn spend_on(&mut self, op: Binary) {
        if op.is_integer_division() {
            self.spend_per_lane(DIVISION_UNITS_PER_LANE);
        }
    }

    pub(super) fn spend_on_maths(&mut self, effort: Effort) {
        self.spend_per_lane(MATHS_UNITS_PER_LANE[usize::from(effort != Effort::Simple)]);
    }
}
