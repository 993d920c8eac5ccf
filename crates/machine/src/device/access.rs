//! Finds the object that a warp's addresses lie in, and reports the lanes that may not use it.

use blockwave_program::{Access, Address, Register, Scalar, pointer};

use super::atomics::Update;
use super::forms::Form;
use super::pattern::{Pattern, WIDEST_SPAN};
use super::rows::{LANES, Row, first_lane, lanes, lanes_where};
use super::warp::{KERNEL_BASE, POINTERS, SCRATCH};
use super::{Core, Flow, Stop};
use crate::findings::{Attempt, Wrong};
use crate::halt::Limit;
use crate::launch::Fault;
use crate::memory::Space;
use crate::taint::Origin;

/// `cudaMalloc` takes from large pools, so an overrun of up to this is no error on a GPU.
const NEAR_GLOBAL_BYTES: u64 = 1 << 20;
/// The same for a thread's stack, and for the driver's own stretch before shared memory.
const NEAR_BYTES: u64 = 1 << 10;
/// A block is given shared memory in pieces of this size.
const SHARED_PIECE_BYTES: u64 = 128;
/// Of the budget.
const NEW_PATTERN_UNITS: u64 = 160;
const STRAY_LANE_UNITS: u64 = 4;
/// Lanes that go to random places miss the real processor's caches, the more so the wider they range.
const SPAN_PER_MISS_UNIT: u32 = 128 << 10;
const MOST_MISS_UNITS: u64 = 80;

/// What one instruction does to memory.
pub(super) struct Job {
    pub action: Action,
    pub access: Access,
    /// The row that is loaded or stored.
    pub row: usize,
    /// The lanes without a value: found by a load, and given to a store.
    pub unwritten: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Load,
    Store,
    Atomic(Update),
}

/// Where a request's lowest address lies.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub object: u32,
    pub space: Space,
    pub start: u64,
}

impl Job {
    pub fn new(action: Action, access: Access, row: usize) -> Self {
        Self {
            action,
            access,
            row,
            unwritten: 0,
        }
    }

    #[inline(always)]
    pub fn is_write(&self) -> bool {
        !matches!(self.action, Action::Load)
    }

    #[inline(always)]
    pub fn bytes(&self) -> u32 {
        self.access.scalar.bytes()
    }
}

impl Core<'_, '_> {
    /// Puts them into the row for pointers.
    #[inline(always)]
    fn find_addresses(&mut self, at: Address) {
        let (base, index) = (self.form(self.at(at.base)), self.form(self.at(at.index)));
        if base.is_known() && index.is_known() {
            let scale = u64::from(at.scale);
            let first = (base.first.wrapping_add(at.offset.into()))
                .wrapping_add(index.first.wrapping_mul(scale));
            let form = Form::new(
                first,
                self.machine.slopes.sum(index.slope, scale, base.slope),
            );
            if form.is_known() {
                self.warp.storage.forms[POINTERS] = form;
                return;
            }
        }
        self.find_each_address(at);
    }

    #[inline(never)]
    fn find_each_address(&mut self, at: Address) {
        let (base, index) = (self.at(at.base), self.at(at.index));
        [base, index]
            .into_iter()
            .for_each(|row| self.write_out(row));
        self.spend_on_lanes();
        self.warp.storage.forms[POINTERS] = Form::UNKNOWN;
        let (own, registers) = self.warp.storage.rows.split_at_mut(KERNEL_BASE);
        let (base, index) = (
            &registers[base - KERNEL_BASE],
            &registers[index - KERNEL_BASE],
        );
        let (pointers, offset) = (&mut own[POINTERS], u64::from(at.offset));
        if at.scale.is_power_of_two() {
            let shift = at.scale.trailing_zeros();
            for lane in 0..LANES {
                pointers[lane] = base[lane]
                    .wrapping_add(offset)
                    .wrapping_add(index[lane] << shift);
            }
        } else {
            for lane in 0..LANES {
                let step = index[lane].wrapping_mul(at.scale.into());
                pointers[lane] = base[lane].wrapping_add(offset).wrapping_add(step);
            }
        }
    }

    fn pointers(&mut self) -> Row {
        self.write_out(POINTERS);
        self.warp.storage.rows[POINTERS]
    }

    #[inline(never)]
    pub(super) fn load(&mut self, access: Access, to: Register, at: Address) -> Result<Flow, Stop> {
        let mut job = Job::new(Action::Load, access, self.at(to));
        self.find_addresses(at);
        self.open(job.row);
        self.access(&mut job)?;
        if job.unwritten != 0 {
            let pointer = self.lane_of(POINTERS, first_lane(job.unwritten));
            self.taint(job.row, job.unwritten, pointer, job.bytes());
        }
        if access.is_volatile {
            let pointers = self.pointers();
            return Ok(self.poll(&pointers, job.row, access.scalar));
        }
        // At one address, each thread has its own copy of a local variable.
        let is_common = |pointer| {
            (self.machine.memory.object(pointer)).is_some_and(|it| it.space != Space::Local)
        };
        let pointers = self.form(POINTERS);
        if pointers.is_flat() && self.is_whole() && is_common(pointers.first) {
            let value = self.warp.storage.rows[job.row][first_lane(self.path.mask)];
            self.set_form(job.row, Form::flat(value));
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    pub(super) fn store(
        &mut self,
        access: Access,
        from: Register,
        at: Address,
    ) -> Result<(), Stop> {
        let mut job = Job::new(Action::Store, access, self.at(from));
        job.unwritten = self.warp.taints.lanes_of(job.row) & self.path.mask;
        self.find_addresses(at);
        self.write_out(job.row);
        self.access(&mut job)
    }

    /// Copies a structure piece by piece, or clears it if there is no source.
    pub(super) fn copy(
        &mut self,
        destination: Register,
        source: Option<Register>,
        bytes: u32,
    ) -> Result<(), Stop> {
        let (to, from) = (*self.row(destination), source.map(|it| *self.row(it)));
        let low_bits = |row: &Row| lanes(self.path.mask).fold(0, |all, lane| all | row[lane]);
        let low_bits = low_bits(&to) | from.as_ref().map_or(0, low_bits) | u64::from(bytes);
        let scalar = if low_bits.is_multiple_of(4) {
            Scalar::U32
        } else {
            Scalar::U8
        };
        let access = Access {
            scalar,
            is_volatile: false,
            request_bytes: scalar.bytes() as u8,
        };
        self.warp.storage.rows[SCRATCH] = [0; LANES];
        for offset in (0..u64::from(bytes)).step_by(scalar.bytes() as usize) {
            let mut job = Job::new(Action::Load, access, SCRATCH);
            if let Some(from) = from {
                self.access_apart(&mut job, &from.map(|it| it.wrapping_add(offset)))?;
            }
            job.action = Action::Store;
            self.access_apart(&mut job, &to.map(|it| it.wrapping_add(offset)))?;
            if self.machine.budget.left() == 0 {
                return Err(self.stop_at(Limit::Work));
            }
        }
        Ok(())
    }

    pub(super) fn taint(&mut self, row: usize, lanes: u32, pointer: u64, bytes: u32) {
        if self.machine.follows(pointer) {
            let origin = Origin {
                site: self.site(),
                pointer,
                lane: first_lane(lanes),
                bytes,
            };
            self.warp.taints.add(row, lanes, origin);
        }
    }

    /// For the rarer callers, so that they share one copy of the code.
    #[inline(never)]
    pub(super) fn access_apart(&mut self, job: &mut Job, pointers: &Row) -> Result<(), Stop> {
        self.warp.storage.forms[POINTERS] = Form::UNKNOWN;
        self.warp.storage.rows[POINTERS] = *pointers;
        self.access(job)
    }

    /// At the addresses in the row for pointers.
    #[inline(always)]
    fn access(&mut self, job: &mut Job) -> Result<(), Stop> {
        let (pc, mask) = (self.path.pc, self.path.mask);
        let mut pattern = (self.machine.patterns).take(self.program, &self.machine.ledger, pc);
        let is_close = (pattern.slope, pattern.mask) == (Some(self.form(POINTERS).slope), mask)
            || self.fit(&mut pattern);
        let lowest = (self.lane_of(POINTERS, first_lane(mask))).wrapping_add(pattern.lowest);
        let outcome = match self.judge(job, lowest, pattern.span, pattern.offset_bits) {
            Ok(target) if is_close => self.transfer(target, &mut pattern, job),
            _ => self.access_in_groups(job, &mut pattern),
        };
        self.machine.patterns.put(pc, pattern);
        outcome
    }

    /// Makes the pattern that of the addresses, and says whether they are close enough to have one.
    #[inline(never)]
    fn fit(&mut self, pattern: &mut Pattern) -> bool {
        self.write_out(POINTERS);
        self.spend_on_lanes();
        let (pointers, mask) = (&self.warp.storage.rows[POINTERS], self.path.mask);
        let is_close = pattern.fits(pointers, mask) || {
            let is_close = pattern.adopt(pointers, mask);
            self.machine.budget.spend(NEW_PATTERN_UNITS);
            self.spend_per_lane(MOST_MISS_UNITS.min(u64::from(pattern.span / SPAN_PER_MISS_UNIT)));
            is_close
        };
        let form = self.form(POINTERS);
        pattern.slope = (is_close && form.is_known()).then_some(form.slope);
        is_close
    }

    /// For lanes that are in several objects, or in none.
    #[inline(never)]
    fn access_in_groups(&mut self, job: &mut Job, pattern: &mut Pattern) -> Result<(), Stop> {
        let pointers = &self.pointers();
        self.spend_per_lane(STRAY_LANE_UNITS);
        let mut left = self.path.mask;
        for lane in lanes(self.path.mask) {
            if let Err(wrong) = self.judge(job, pointers[lane], 0, 0) {
                self.refuse(wrong, job, lane, pointers[lane])?;
                left &= !(1 << lane);
            }
        }
        while left != 0 {
            let first = pointers[first_lane(left)];
            let group = lanes_where(left, |lane| pointers[lane].abs_diff(first) < WIDEST_SPAN);
            left &= !group;
            self.machine.budget.spend(NEW_PATTERN_UNITS);
            pattern.adopt(pointers, group);
            if let Ok(target) = self.judge(job, first.wrapping_add(pattern.lowest), 0, 0) {
                self.transfer(target, pattern, job)?;
            }
        }
        Ok(())
    }

    /// Whether the job may be done at `pointer`, and at offsets from it of up to `span`.
    #[inline(always)]
    fn judge(&self, job: &Job, pointer: u64, span: u32, offset_bits: u32) -> Result<Target, Wrong> {
        let object = self.machine.memory.object(pointer).ok_or(Wrong::NoObject)?;
        let (offset, alignment) = (
            pointer::offset(pointer),
            job.bytes().max(job.access.request_bytes.into()),
        );
        match object.space {
            Space::Host => Err(Wrong::OtherSide),
            Space::Constant | Space::Text if job.is_write() => Err(Wrong::ReadOnly),
            _ if object.freed_at.is_some() => Err(Wrong::Freed),
            _ if !object.holds(offset, u64::from(span) + u64::from(job.bytes())) => {
                Err(Wrong::Outside)
            }
            _ if (offset as u32 | offset_bits) & (alignment - 1) != 0 => {
                Err(Wrong::Misaligned(alignment.into()))
            }
            space => Ok(Target {
                object: pointer::object(pointer),
                space,
                start: offset as u64,
            }),
        }
    }

    /// Reports one lane's access. If a GPU would go on, a load gives 0 and a store is dropped.
    #[cold]
    fn refuse(&mut self, wrong: Wrong, job: &Job, lane: usize, pointer: u64) -> Result<(), Stop> {
        let attempt = Attempt {
            site: self.site(),
            thread: Some(self.thread(lane)),
            pointer,
            bytes: job.bytes().into(),
            is_write: job.is_write(),
        };
        self.machine.report_access(wrong, &attempt);
        if self.is_watched && self.machine.believes(wrong.kind(&attempt)) {
            self.note_refusal(job, lane, pointer);
        }
        if !matches!(job.action, Action::Store) {
            self.warp.storage.rows[job.row][lane] = 0;
        }
        match wrong {
            _ if !self.machine.believes(wrong.kind(&attempt)) => Ok(()),
            Wrong::Freed | Wrong::ReadOnly => Ok(()),
            Wrong::Outside if self.is_near(&attempt) => Ok(()),
            Wrong::Misaligned(_) => Err(self.fault(Fault::MisalignedAddress)),
            _ => Err(self.fault(Fault::IllegalAddress)),
        }
    }

    fn is_near(&self, attempt: &Attempt) -> bool {
        let offset = pointer::offset(attempt.pointer);
        (self.machine.memory.object(attempt.pointer)).is_some_and(|object| match object.space {
            Space::Shared => {
                let end = (self.grid.shape.shared_bytes).next_multiple_of(SHARED_PIECE_BYTES);
                (-(NEAR_BYTES as i64)..end as i64).contains(&offset)
            }
            Space::Local => object.is_near(offset, attempt.bytes, NEAR_BYTES),
            _ => object.is_near(offset, attempt.bytes, NEAR_GLOBAL_BYTES),
        })
    }
}
