//! Atomic functions, which a warp does lane by lane.

use blockwave_program::arithmetic::{Binary, double, single};
use blockwave_program::{Access, Atomic, Instruction, Scalar};

use super::access::{Action, Job, Target};
use super::pattern::Pattern;
use super::rows::{Row, first_lane, lanes};
use super::transfer::View;
use super::warp::SCRATCH;
use super::{Core, Flow, Stop};
use crate::halt::Limit;
use crate::memory::{Full, Space};
use crate::taint::Origin;

/// Of the budget.
const LANE_UNITS: u64 = 5;
/// A launch whose waiting blocks hold more than this lets no more of them wait for their turn.
const MOST_HELD_BYTES: u64 = 512 << 20;

#[derive(Clone, Copy)]
pub(super) struct Update {
    op: Atomic,
    /// Rows.
    pub value: usize,
    expected: usize,
    has_result: bool,
}

impl Update {
    pub fn is_sum(self) -> bool {
        matches!(self.op, Atomic::Add | Atomic::Increment | Atomic::Decrement)
    }

    #[inline]
    fn result(self, scalar: Scalar, old: u64, value: u64, expected: u64) -> u64 {
        let is_less = || match scalar {
            Scalar::F32 => single(value) < single(old),
            Scalar::F64 => double(value) < double(old),
            _ if scalar.is_signed() => (value as i64) < old as i64,
            _ => value < old,
        };
        scalar.extend(match self.op {
            Atomic::Add if scalar == Scalar::F32 => Binary::AddF32.run([old, value, 0]),
            Atomic::Add if scalar == Scalar::F64 => Binary::AddF64.run([old, value, 0]),
            Atomic::Add => old.wrapping_add(value),
            Atomic::Min if !is_less() => old,
            Atomic::Max if is_less() => old,
            Atomic::CompareAndSwap if old != expected => old,
            Atomic::Exchange | Atomic::Min | Atomic::Max | Atomic::CompareAndSwap => value,
            Atomic::Increment if old >= value => 0,
            Atomic::Increment => old.wrapping_add(1),
            Atomic::Decrement if old == 0 || old > value => value,
            Atomic::Decrement => old - 1,
            Atomic::And => old & value,
            Atomic::Or => old | value,
            Atomic::Xor => old ^ value,
        })
    }

    /// Puts the old values in the job's row, and gives the lanes that changed theirs.
    fn apply(
        self,
        view: &mut View,
        rows: &mut [Row],
        start: u64,
        pattern: &Pattern,
        job: &mut Job,
    ) -> Result<u32, Full> {
        let (scalar, mut changed) = (job.access.scalar, 0);
        for lane in lanes(pattern.mask) {
            let (page, at) = view.page(lane, start + u64::from(pattern.offsets[lane]))?;
            let old = page.load(at, scalar);
            job.unwritten |= u32::from(old.is_none()) << lane;
            let old = old.unwrap_or(0);
            let new = self.result(
                scalar,
                old,
                rows[self.value][lane],
                rows[self.expected][lane],
            );
            page.store(at, scalar, new);
            rows[job.row][lane] = old;
            changed |= u32::from(new != old) << lane;
        }
        Ok(changed)
    }
}

impl Core<'_, '_> {
    pub(super) fn atomic(&mut self, instruction: &Instruction) -> Result<Flow, Stop> {
        let Instruction::Atomic {
            op,
            scalar,
            to,
            pointer,
            value,
            expected,
        } = *instruction
        else {
            return Ok(Flow::Next);
        };
        let update = Update {
            op,
            value: self.at(value),
            expected: self.at(expected),
            has_result: to.is_some(),
        };
        let pointers = *self.row(pointer);
        let is_global = self.is_global(pointers[first_lane(self.path.mask)]);
        // Blocks that draw from a counter must do so in the order of their times.
        let is_draw = is_global && update.has_result && update.is_sum();
        if is_draw
            && !std::mem::take(&mut self.warp.has_turn)
            && self.grid.held_bytes() < MOST_HELD_BYTES
        {
            self.warp.awaits_turn = true;
            return Ok(Flow::Switch);
        }
        let access = Access {
            scalar,
            is_volatile: false,
            request_bytes: scalar.bytes() as u8,
        };
        let (mut job, changes) = (
            Job::new(Action::Atomic(update), access, SCRATCH),
            self.warp.changes,
        );
        self.access_apart(&mut job, &pointers)?;
        if job.unwritten != 0 && (op != Atomic::Exchange || update.has_result) {
            let lane = first_lane(job.unwritten);
            let origin = Origin {
                site: self.site(),
                pointer: pointers[lane],
                lane,
                bytes: job.bytes(),
            };
            (self.machine).report_unwritten(origin, lane, Some(self.thread(lane)));
        }
        let Some(to) = to.map(|to| self.at(to)) else {
            return Ok(Flow::Next);
        };
        self.keep_scratch(to);
        self.block.has_acquired |= is_global;
        self.warp.has_locked |= matches!(op, Atomic::Exchange | Atomic::CompareAndSwap);
        Ok(match self.warp.changes == changes {
            true => self.poll(&pointers, to, scalar),
            false => Flow::Next,
        })
    }

    pub(super) fn is_global(&self, pointer: u64) -> bool {
        let object = self.machine.memory.object(pointer);
        object.is_some_and(|object| !matches!(object.space, Space::Shared | Space::Local))
    }

    #[inline(never)]
    pub(super) fn update(
        &mut self,
        update: Update,
        target: Target,
        pattern: &mut Pattern,
        job: &mut Job,
    ) -> Result<(), Stop> {
        self.spend_per_lane(LANE_UNITS);
        self.count_atomic(target, pattern, job, update.has_result);
        let (mut view, rows) = self.view(target)?;
        let changed = update.apply(&mut view, rows, target.start, pattern, job);
        let changed = changed.map_err(|_| self.stop_at(Limit::Memory))?;
        self.track_write(target, pattern, job, changed);
        Ok(())
    }
}
