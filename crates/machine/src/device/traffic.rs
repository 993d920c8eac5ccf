//! Adds up what a warp's loads, stores and atomics ask of the memories, and how long it waits for them.
//!
//! The constants are fitted to `assets/timings/programs/fitted/`.

use blockwave_model::BlockWork;
use blockwave_replay::SECTOR_BYTES;

use super::Core;
use super::access::{Job, Target};
use super::footprint::{Fresh, Visit};
use super::pattern::Pattern;
use super::spread::{Cost, LINE_BYTES, most_alike};
use crate::memory::Space;

/// Of the budget.
const REQUEST_UNITS: u64 = 24;
const SECTOR_UNITS: u64 = 8;
const ATOMIC_LANE_UNITS: u64 = 10;

/// What L2 spends, in reads of a sector: at least on each line that is read, on each sector and each
/// line that is written, and on each sector of an atomic.
const READ_LINE: f64 = 1.8;
const WRITTEN_SECTOR: f64 = 1.6;
const WRITTEN_LINE: f64 = 2.6;
const ATOMIC_SECTOR: f64 = 2.7;
/// An array up to this size stays in L1 from one block to the next.
const KEPT_IN_L1_BYTES: u64 = 64 << 10;
/// L2 has one unit for the atomics on each piece of this size, and so many in all.
const ATOMIC_UNIT_BYTES: u64 = 512;
const ATOMIC_UNITS: u64 = 64;
/// A unit's time for one turn, and for one on a float that the turn before has just changed.
const ATOMIC_CYCLES: f64 = 1.4;
const FLOAT_ATOMIC_CYCLES: f64 = 3.5;
/// Shared memory has no atomic for floats, so a lane tries again until it succeeds.
const SHARED_FLOAT_PASSES: f64 = 11.0;
/// For each different address: of constant memory, and of a load and a store in a thread's own array.
const CONSTANT_PASSES: f64 = 2.0;
const LOCAL_PASSES: [f64; 2] = [1.5, 4.5];

/// A warp's time, if it had the SM to itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct WarpTime {
    pub cycles: f64,
    pub load_cycles: f64,
    pub far_waits: f64,
    /// The longest latency among the loads that are under way together.
    pub under_way: f64,
    /// What is left of their group, for loads that wait only in some rounds of a loop.
    room: f32,
}

impl Core<'_, '_> {
    /// A load or a store.
    #[inline(always)]
    pub(super) fn count_request(&mut self, target: Target, pattern: &mut Pattern, job: &Job) {
        self.machine.budget.spend(REQUEST_UNITS);
        let (request, visitor) = (pattern.request, self.visitor_serial());
        let last = std::mem::replace(&mut pattern.last, (visitor, target.object, target.start));
        let is_again = (last.0, last.1) == (visitor, target.object);
        if request.share == 0.0 || request.skips_repeats && is_again && last.2 == target.start {
            return;
        }
        let (latencies, share) = (self.grid.shape.latencies, f64::from(request.share));
        if matches!(target.space, Space::Local | Space::Constant | Space::Text) {
            return self.count_other(target, pattern, job);
        }
        let is_shared = target.space == Space::Shared;
        let cost = pattern.cost(is_shared, target.start);
        let passes = share * f64::from(cost.passes - 1.0);
        self.block.work.passes += passes;
        pattern.tally(is_shared, cost, passes);
        let has_same_sectors = is_again
            && last.2 / SECTOR_BYTES == target.start / SECTOR_BYTES
            && u64::from(pattern.offset_bits).is_multiple_of(SECTOR_BYTES);
        let is_near = is_shared
            || has_same_sectors && latencies.has_l1 && !job.is_write() && !job.access.is_volatile
            || !self.count_far(target, pattern, job, cost);
        if !job.is_write() {
            let latency = match is_near {
                true if is_shared => latencies.shared,
                true => latencies.l1,
                false => latencies.l2,
            };
            self.wait_for_load(pattern, is_shared, latency, passes);
        }
    }

    fn visitor_serial(&self) -> u64 {
        self.block.footprint.serial << u8::BITS | u64::from(self.warp.number)
    }

    fn visit(&mut self, target: Target, pattern: &Pattern, job: &Job) -> (Fresh, u64) {
        let size = self.machine.memory.objects[target.object as usize].bytes;
        let bytes = f64::from(pattern.request.share) * f64::from(pattern.request.width);
        let visit = Visit {
            object: target.object,
            size,
            start: target.start,
            sorted: &pattern.sorted,
            stored_bytes: bytes * f64::from(pattern.mask.count_ones() * u32::from(job.is_write())),
        };
        (
            self.block.footprint.visit(&mut self.machine.chunks, &visit),
            size,
        )
    }

    /// Says whether any of the request went beyond L1.
    #[inline(never)]
    fn count_far(&mut self, target: Target, pattern: &mut Pattern, job: &Job, cost: Cost) -> bool {
        let (fresh, size) = self.visit(target, pattern, job);
        self.machine
            .budget
            .spend(u64::from(cost.units) * SECTOR_UNITS);
        let shape = &self.grid.shape;
        let is_cached = shape.latencies.has_l1 && !job.is_write() && !job.access.is_volatile;
        if is_cached && (fresh.sectors == 0 || size <= KEPT_IN_L1_BYTES && shape.has_many_blocks) {
            return false;
        }
        let share = f64::from(pattern.request.share);
        let [sectors, lines] = match is_cached {
            true => [fresh.sectors, fresh.lines].map(f64::from),
            false => [
                cost.units.into(),
                pattern.sorted.groups(target.start, LINE_BYTES).count(),
            ]
            .map(|it| it as f64 * share),
        };
        let work = BlockWork {
            // Sectors that arrive take L1's time too.
            passes: if is_cached {
                lines.min(sectors / 2.0)
            } else {
                0.0
            },
            link_sectors: sectors,
            l2_sectors: match job.is_write() {
                true => sectors * WRITTEN_SECTOR + lines * WRITTEN_LINE,
                false => sectors.max(lines * READ_LINE),
            },
            dram_bytes: f64::from(fresh.sectors) * SECTOR_BYTES as f64,
            ..BlockWork::default()
        };
        self.add_work(pattern, false, work);
        true
    }

    #[inline]
    fn add_work(&mut self, pattern: &mut Pattern, is_shared: bool, work: BlockWork) {
        let own = &mut pattern.traffic[usize::from(is_shared)].work;
        (*own, self.block.work) = (*own + work, self.block.work + work);
    }

    #[inline(never)]
    fn count_other(&mut self, target: Target, pattern: &mut Pattern, job: &Job) {
        let addresses = pattern.sort().groups(0, 1).count() as f64;
        let passes = match target.space {
            Space::Local => addresses * LOCAL_PASSES[usize::from(job.is_write())] - 1.0,
            _ if addresses > 1.0 => addresses * CONSTANT_PASSES,
            _ => 0.0,
        };
        let passes = passes * f64::from(pattern.request.share);
        pattern.other_passes += passes;
        self.block.work.passes += passes;
        if !job.is_write() {
            self.wait_for_load(pattern, false, self.grid.shape.latencies.l1, passes);
        }
    }

    /// Loads that are under way together wait once, for the slowest. Their passes add up.
    #[inline(always)]
    fn wait_for_load(&mut self, pattern: &mut Pattern, is_shared: bool, latency: f64, passes: f64) {
        /// Shares that add up to 1 may miss it by this much.
        const ROUNDING: f32 = 1e-4;
        let (time, waits) = (&mut self.warp.time, pattern.request.waits);
        if time.room + ROUNDING < waits {
            (time.under_way, time.room) = (0.0, 1.0);
        }
        time.room -= waits;
        let waited = (latency - time.under_way).max(0.0);
        time.under_way += waited;
        time.far_waits += f64::from(u8::from(
            waited > 0.0 && latency == self.grid.shape.latencies.l2,
        ));
        time.cycles += waited + passes;
        time.load_cycles += waited + passes;
        pattern.traffic[usize::from(is_shared)].work.chain_cycles += waited + passes;
    }

    /// The bytes of an array over which the launch's atomics have been spread so far.
    fn reach_of_atomics(&mut self, target: Target, pattern: &Pattern) -> u64 {
        let object = &mut self.machine.memory.objects[target.object as usize];
        let position = self.grid.notes_on(target.object, object);
        let (start, end) = (target.start, target.start + u64::from(pattern.span) + 1);
        let reach = self.grid.notes[position].updated.get_or_insert(start..end);
        *reach = reach.start.min(start)..reach.end.max(end);
        reach.end - reach.start
    }

    pub(super) fn count_atomic(
        &mut self,
        target: Target,
        pattern: &mut Pattern,
        job: &Job,
        has_result: bool,
    ) {
        self.machine.budget.spend(REQUEST_UNITS);
        self.spend_per_lane(ATOMIC_LANE_UNITS);
        let (is_shared, request) = (target.space == Space::Shared, pattern.request);
        let (cost, is_float) = (
            pattern.cost(is_shared, target.start),
            job.access.scalar.is_float(),
        );
        let sorted = pattern.sort();
        // The compiler adds up a warp's integers first, where all go to one address.
        let is_combined = request.is_uniform && !is_float;
        let in_turns = |group: &[u32]| if is_combined { 1 } else { most_alike(group) };
        let (mut work, latencies) = (BlockWork::default(), self.grid.shape.latencies);
        if is_shared {
            work.passes = match is_float {
                true => {
                    SHARED_FLOAT_PASSES
                        * sorted.groups(0, 1).map(<[u32]>::len).max().unwrap_or(1) as f64
                }
                false if request.is_count => cost.passes.into(),
                false => sorted
                    .bank_load(target.start, request.width, |it| in_turns(it) as u8)
                    .into(),
            } - 1.0;
        } else if target.space != Space::Local {
            let turns: usize = sorted
                .groups(target.start, SECTOR_BYTES)
                .map(in_turns)
                .sum();
            let (fresh, size) = self.visit(target, pattern, job);
            let size = if request.follows_block {
                size
            } else {
                self.reach_of_atomics(target, pattern)
            };
            let units = size.div_ceil(ATOMIC_UNIT_BYTES).min(ATOMIC_UNITS) as f64;
            let each = if is_float && pattern.span == 0 {
                FLOAT_ATOMIC_CYCLES
            } else {
                ATOMIC_CYCLES
            };
            work.atomic_cycles = turns as f64 * each / units;
            work.link_sectors = turns as f64;
            work.l2_sectors = turns as f64 * ATOMIC_SECTOR;
            work.dram_bytes = f64::from(fresh.sectors) * SECTOR_BYTES as f64;
        }
        pattern.tally(is_shared, cost, 0.0);
        self.add_work(pattern, is_shared, work);
        if has_result || is_shared && is_float {
            self.warp.time.under_way = 0.0;
            let latency = if is_shared {
                latencies.shared
            } else {
                latencies.l2
            };
            self.wait_for_load(pattern, is_shared, latency, work.passes);
        }
    }
}
