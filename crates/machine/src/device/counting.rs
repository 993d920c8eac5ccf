//! Adds up what a warp does: for the counters, for its block's time, and for the budget.

use blockwave_program::arithmetic::Binary;
use blockwave_program::maths::Effort;

use super::Core;
use super::access::{Job, Target};
use super::pattern::Pattern;
use super::rows::LANES;
use crate::memory::Space;

/// Of the budget: for an instruction, a unit for so many lanes that are done one by one, and a request.
const INSTRUCTION_UNITS: u64 = 5;
const LANES_PER_UNIT: u64 = 4;
const REQUEST_UNITS: u64 = 20;
const DIVISION_UNITS_PER_LANE: u64 = 2;
const MATHS_UNITS_PER_LANE: [u64; 2] = [2, 14];

/// How many more instructions than one a GPU needs for these.
const DOUBLE_EXTRA: u64 = 1;
const INTEGER_DIVISION_EXTRA: u64 = 16;
const SINGLE_DIVISION_EXTRA: u64 = 8;
const DOUBLE_DIVISION_EXTRA: u64 = 24;
const SINGLE_MATHS_EXTRA: u64 = 16;
const DOUBLE_MATHS_EXTRA: u64 = 60;

/// L1 serves so many sectors in one pass.
const SECTORS_PER_WAVEFRONT: u64 = 4;
const SECTOR_BITS: u32 = 5;
/// The atomics on an array of up to this size are done one after another.
const ATOMIC_UNIT_BYTES: u64 = 4096;

impl Core<'_, '_> {
    #[inline(always)]
    pub(super) fn count_steps(&mut self) {
        let steps = std::mem::take(&mut self.steps);
        let lanes = u64::from(self.path.mask.count_ones());
        self.grid.counters.warp_instructions += steps;
        self.grid.lane_instructions += steps * lanes;
        self.issue(steps);
        self.machine.budget.spend(steps * INSTRUCTION_UNITS);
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

    #[inline(always)]
    fn issue(&mut self, instructions: u64) {
        self.block.work.instructions += instructions;
        self.warp.cycles += instructions * self.grid.shape.latencies.instruction;
    }

    pub(super) fn spend_per_lane(&mut self, units: u64) {
        (self.machine.budget).spend(units * u64::from(self.path.mask.count_ones()));
    }

    #[inline(always)]
    pub(super) fn weigh(&mut self, op: Binary) {
        let extra = match op {
            Binary::AddF64 | Binary::SubtractF64 | Binary::MultiplyF64 => DOUBLE_EXTRA,
            Binary::DivideF32 => SINGLE_DIVISION_EXTRA,
            Binary::DivideF64 => DOUBLE_DIVISION_EXTRA,
            _ if op.is_integer_division() => {
                self.spend_per_lane(DIVISION_UNITS_PER_LANE);
                INTEGER_DIVISION_EXTRA
            }
            _ => return,
        };
        self.issue(extra);
    }

    pub(super) fn weigh_double_multiply_add(&mut self) {
        self.spend_per_lane(DIVISION_UNITS_PER_LANE);
        self.issue(DOUBLE_EXTRA);
    }

    pub(super) fn weigh_maths(&mut self, effort: Effort) {
        self.spend_per_lane(MATHS_UNITS_PER_LANE[usize::from(effort != Effort::Simple)]);
        self.issue(match effort {
            Effort::Simple => 0,
            Effort::Single => SINGLE_MATHS_EXTRA,
            Effort::Double => DOUBLE_MATHS_EXTRA,
        });
    }

    /// A load or a store.
    #[inline(always)]
    pub(super) fn count_request(&mut self, target: Target, pattern: &mut Pattern, job: &Job) {
        self.machine.budget.spend(REQUEST_UNITS);
        let (width, is_write) = (job.access.request_bytes, job.is_write());
        if width == 0 || matches!(target.space, Space::Local | Space::Constant | Space::Text) {
            return;
        }
        let is_shared = target.space == Space::Shared;
        let cost = pattern.cost(is_shared, target.start, width);
        let counters = &mut self.grid.counters;
        let (requests, costs) = match (is_shared, is_write) {
            (true, false) => (
                &mut counters.shared_load_requests,
                &mut counters.shared_load_wavefronts,
            ),
            (true, true) => (
                &mut counters.shared_store_requests,
                &mut counters.shared_store_wavefronts,
            ),
            (false, false) => (
                &mut counters.global_load_requests,
                &mut counters.global_load_sectors,
            ),
            (false, true) => (
                &mut counters.global_store_requests,
                &mut counters.global_store_sectors,
            ),
        };
        *requests += 1;
        *costs += cost;
        let is_far = !is_shared && (!self.is_recent(target) || is_write || job.access.is_volatile);
        let work = &mut self.block.work;
        work.wavefronts += if is_shared {
            cost
        } else {
            cost.div_ceil(SECTORS_PER_WAVEFRONT)
        };
        work.far_sectors += if is_far { cost } else { 0 };
        if is_write || job.access.is_volatile {
            self.warp.is_loading = [false; 2];
        }
        if !is_write {
            self.wait_for_load(is_far);
        }
    }

    /// Whether the block has lately used the request's first sector, which stands for all of them.
    #[inline(always)]
    fn is_recent(&mut self, target: Target) -> bool {
        const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
        let sector = target.start >> SECTOR_BITS | u64::from(target.object) << 40;
        let hash = (sector ^ self.block.index << 20).wrapping_mul(MIX);
        let recent = &mut self.grid.recent_sectors;
        let (slot, tag) = ((hash >> 53) as usize % recent.len(), (hash >> 37) as u16);
        std::mem::replace(&mut recent[slot], tag) == tag
    }

    #[inline(always)]
    fn wait_for_load(&mut self, is_far: bool) {
        let latencies = &self.grid.shape.latencies;
        let overlaps = std::mem::replace(&mut self.warp.is_loading[usize::from(is_far)], true);
        self.warp.cycles += match (is_far, overlaps) {
            (false, false) => latencies.near,
            (false, true) => latencies.overlapped_near,
            (true, false) => latencies.far,
            (true, true) => latencies.overlapped_far,
        };
    }

    pub(super) fn count_atomic(
        &mut self,
        target: Target,
        pattern: &mut Pattern,
        job: &Job,
        has_result: bool,
    ) {
        self.machine.budget.spend(REQUEST_UNITS);
        let is_shared = target.space == Space::Shared;
        let cost = pattern.cost(is_shared, target.start, job.access.request_bytes);
        let work = &mut self.block.work;
        work.wavefronts += cost;
        if !is_shared {
            // The compiler adds up a warp's values first, where all go to one address.
            let atomics = if pattern.span == 0 {
                1
            } else {
                pattern.mask.count_ones()
            };
            let bytes = self.machine.memory.objects[target.object as usize].bytes;
            let units = bytes.div_ceil(ATOMIC_UNIT_BYTES);
            work.far_sectors += cost;
            work.serial_atomics += f64::from(atomics) / units as f64;
        }
        if has_result {
            self.warp.is_loading = [false; 2];
            self.wait_for_load(!is_shared);
        }
    }
}
