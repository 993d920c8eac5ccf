//! Moves values between a warp's rows and one object.

use blockwave_program::Scalar;

use super::access::{Action, Job, Target};
use super::pattern::{HALF, Pattern};
use super::rows::{ALL_LANES, LANES, Row, lanes};
use super::warp::{Storage, Warp};
use super::{Core, Stop};
use crate::halt::Limit;
use crate::memory::{Full, Object, Page, Quota, Space, decode};

/// Of the budget.
const SCATTERED_LANE_UNITS: u64 = 2;
const STORED_LANE_UNITS: u64 = 2;
/// Looking through a wider stretch for unwritten bytes takes longer than asking for each lane.
const WIDEST_CHECKED_BYTES: usize = 1024;

/// An object's bytes, as one warp sees them.
pub(super) enum View<'a> {
    Global(&'a mut Object, &'a mut Quota),
    /// With the bytes from one lane's copy to the next, which is 0 in shared memory.
    Flat(&'a mut Page, u64),
}

/// Runs `$body` with `$scalar` as a constant, so that a loop is compiled for each size.
macro_rules! with_constant {
    ($scalar:ident, $body:expr) => {
        with_constant!($scalar, $body, I8 => I8, U8 => U8, I16 => I16, U16 => U16, I32 => I32,
            U32 | F32 => U32, I64 | U64 | F64 => U64)
    };
    ($scalar:ident, $body:expr, $($($from:ident)|+ => $to:ident),*) => {
        match $scalar {
            $($(Scalar::$from)|+ => {
                let $scalar = Scalar::$to;
                $body
            })*
        }
    };
}

impl View<'_> {
    /// `None` if it has no value.
    #[inline(always)]
    pub fn load(&self, lane: usize, offset: u64, scalar: Scalar) -> Option<u64> {
        match self {
            Self::Global(object, _) => object.load(offset, scalar),
            Self::Flat(page, stride) => {
                let at = (offset + lane as u64 * stride) as usize;
                let is_blank = || page.is_blank(at..at + scalar.bytes() as usize);
                (page.load(at, scalar))
                    .or_else(|| decode(&page.data[at..], scalar).filter(|_| !is_blank()))
            }
        }
    }

    /// The page that holds a lane's place. An aligned value never lies across two.
    #[inline(always)]
    pub fn page(&mut self, lane: usize, offset: u64) -> Result<(&mut Page, usize), Full> {
        match self {
            Self::Global(object, quota) => object.page_at(offset, quota),
            Self::Flat(page, stride) => Ok((page, (offset + lane as u64 * *stride) as usize)),
        }
    }

    /// The bytes that all lanes share, if they are in one page and are known to have a value.
    #[inline(always)]
    fn ready(&self, start: u64, bytes: usize) -> Option<&[u8]> {
        let (page, at) = match self {
            Self::Global(object, _) => object.page_of(start)?,
            Self::Flat(page, 0) => (&**page, start as usize),
            Self::Flat(..) => return None,
        };
        let is_quick = bytes <= WIDEST_CHECKED_BYTES || page.is_complete();
        is_quick.then(|| page.ready(at..at + bytes))?
    }
}

impl Core<'_, '_> {
    #[inline(always)]
    pub(super) fn transfer(
        &mut self,
        target: Target,
        pattern: &mut Pattern,
        job: &mut Job,
    ) -> Result<(), Stop> {
        match self.grid.watcher {
            None => self.move_values(target, pattern, job),
            Some(_) => self.transfer_watched(target, pattern, job),
        }
    }

    #[inline(always)]
    pub(super) fn move_values(
        &mut self,
        target: Target,
        pattern: &mut Pattern,
        job: &mut Job,
    ) -> Result<(), Stop> {
        match job.action {
            Action::Load => {
                self.count_request(target, pattern, job);
                self.gather(target, pattern, job)?;
                self.track_read(target, pattern, job);
            }
            Action::Store => {
                self.count_request(target, pattern, job);
                let changed = self.scatter(target, pattern, job)?;
                self.track_write(target, pattern, job, changed);
            }
            Action::Atomic(update) => self.update(update, target, pattern, job)?,
        }
        Ok(())
    }

    /// With the warp's rows.
    #[inline(always)]
    pub(super) fn view(&mut self, target: Target) -> Result<(View<'_>, &mut [Row]), Stop> {
        let position = match target.space {
            Space::Shared => self.shared_position(target.object)?,
            Space::Local => self.local_position(target.object)?,
            _ => 0,
        };
        let (memory, Storage { rows, locals, .. }) =
            (&mut self.machine.memory, &mut self.warp.storage);
        let object = &mut memory.objects[target.object as usize];
        let view = match target.space {
            Space::Shared => View::Flat(&mut self.block.shared[position].page, 0),
            Space::Local => View::Flat(&mut locals[position].1, object.bytes),
            _ => View::Global(object, &mut memory.quota),
        };
        Ok((view, rows))
    }

    #[inline(always)]
    fn gather(&mut self, target: Target, pattern: &Pattern, job: &mut Job) -> Result<(), Stop> {
        let (scalar, is_whole) = (job.access.scalar, pattern.mask == self.warp.alive);
        let (view, rows) = self.view(target)?;
        let row = &mut rows[job.row];
        match view.ready(target.start, (pattern.span + job.bytes()) as usize) {
            Some(bytes) => gather_from(bytes, pattern, scalar, is_whole, row),
            None => {
                job.unwritten |= gather_each(&view, target.start, pattern, scalar, row);
                self.spend_per_lane(SCATTERED_LANE_UNITS);
            }
        }
        Ok(())
    }

    /// Gives the lanes that changed what their place held.
    #[inline(never)]
    fn scatter(&mut self, target: Target, pattern: &Pattern, job: &Job) -> Result<u32, Stop> {
        self.spend_per_lane(STORED_LANE_UNITS);
        let (mut view, rows) = self.view(target)?;
        let (scalar, values) = (job.access.scalar, &rows[job.row]);
        let changed = match job.unwritten & pattern.mask {
            0 => with_constant!(
                scalar,
                scatter_to(&mut view, target.start, pattern, scalar, values)
            ),
            _ => scatter_unwritten(&mut view, target.start, pattern, job, values),
        };
        changed.map_err(|_| self.stop_at(Limit::Memory))
    }

    #[inline(always)]
    pub(super) fn shared_position(&mut self, object: u32) -> Result<usize, Stop> {
        match self.block.shared.iter().position(|it| it.object == object) {
            Some(position) => Ok(position),
            None => {
                let page = self.new_page(object, 1, None)?;
                Ok(self.block.add_shared(object, page))
            }
        }
    }

    #[inline]
    fn local_position(&mut self, object: u32) -> Result<usize, Stop> {
        if let Some(position) = self.warp.local_position(object) {
            return Ok(position);
        }
        let page = self.new_page(object, LANES as u64, Some(0))?;
        self.warp.storage.locals.push((object, page));
        Ok(self.warp.storage.locals.len() - 1)
    }

    #[cold]
    fn new_page(&mut self, object: u32, copies: u64, fill: Option<u8>) -> Result<Page, Stop> {
        let memory = &mut self.machine.memory;
        let bytes = memory.objects[object as usize].bytes * copies;
        match self.grid.hold(bytes + bytes / 8, &mut memory.quota) {
            Ok(()) => Ok(Page::filled(bytes as usize, fill)),
            Err(Full) => Err(self.stop_at(Limit::Memory)),
        }
    }

    pub(super) fn undefine(&mut self, slot: u16) -> Result<(), Stop> {
        let object = self.frame_object(slot)?;
        let position = self.local_position(object)?;
        let page = &mut self.warp.storage.locals[position].1;
        let bytes = page.data.len() / LANES;
        match self.path.mask {
            ALL_LANES => page.set_written(0..LANES * bytes, false),
            mask => lanes(mask)
                .for_each(|lane| page.set_written(lane * bytes..(lane + 1) * bytes, false)),
        }
        self.spend_per_lane(1 + bytes as u64 / 32);
        Ok(())
    }
}

impl Warp {
    pub(super) fn local_position(&self, object: u32) -> Option<usize> {
        self.storage.locals.iter().rposition(|it| it.0 == object)
    }
}

#[inline(always)]
fn gather_from(bytes: &[u8], pattern: &Pattern, scalar: Scalar, is_whole: bool, row: &mut Row) {
    match scalar {
        Scalar::I8 => gather_as::<1, true>(bytes, pattern, is_whole, row),
        Scalar::U8 => gather_as::<1, false>(bytes, pattern, is_whole, row),
        Scalar::I16 => gather_as::<2, true>(bytes, pattern, is_whole, row),
        Scalar::U16 => gather_as::<2, false>(bytes, pattern, is_whole, row),
        Scalar::I32 => gather_as::<4, true>(bytes, pattern, is_whole, row),
        Scalar::U32 | Scalar::F32 => gather_as::<4, false>(bytes, pattern, is_whole, row),
        Scalar::I64 | Scalar::U64 | Scalar::F64 => {
            gather_as::<8, false>(bytes, pattern, is_whole, row)
        }
    }
}

#[inline(never)]
fn gather_as<const SIZE: usize, const IS_SIGNED: bool>(
    bytes: &[u8],
    pattern: &Pattern,
    is_whole: bool,
    row: &mut Row,
) {
    let elements = bytes.as_chunks::<SIZE>().0;
    let widen = |element: &[u8; SIZE]| {
        let (mut value, spare) = ([0; size_of::<u64>()], 8 * (size_of::<u64>() - SIZE));
        value[..SIZE].copy_from_slice(element);
        match IS_SIGNED {
            true => (i64::from_le_bytes(value) << spare >> spare) as u64,
            false => u64::from_le_bytes(value),
        }
    };
    if !is_whole {
        for lane in lanes(pattern.mask) {
            row[lane] = widen(&elements[pattern.offsets[lane] as usize / SIZE]);
        }
    } else if pattern
        .stride
        .is_some_and(|it| it == 0 || it == SIZE as u32)
    {
        for (half, values) in row.as_chunks_mut::<HALF>().0.iter_mut().enumerate() {
            let elements = &elements[pattern.offsets[half * HALF] as usize / SIZE..];
            match elements.first_chunk::<HALF>() {
                Some(elements) if pattern.stride != Some(0) => {
                    for lane in 0..HALF {
                        values[lane] = widen(&elements[lane]);
                    }
                }
                _ => *values = [widen(&elements[0]); HALF],
            }
        }
    } else {
        for (value, &offset) in row.iter_mut().zip(&pattern.offsets) {
            *value = widen(&elements[offset as usize / SIZE]);
        }
    }
}

/// Gives the lanes that found no value.
#[inline(never)]
fn gather_each(view: &View, start: u64, pattern: &Pattern, scalar: Scalar, row: &mut Row) -> u32 {
    let mut unwritten = 0;
    with_constant!(scalar, {
        for lane in lanes(pattern.mask) {
            let value = view.load(lane, start + u64::from(pattern.offsets[lane]), scalar);
            row[lane] = value.unwrap_or(0);
            unwritten |= u32::from(value.is_none()) << lane;
        }
    });
    unwritten
}

#[inline(always)]
fn scatter_to(
    view: &mut View,
    start: u64,
    pattern: &Pattern,
    scalar: Scalar,
    values: &Row,
) -> Result<u32, Full> {
    let mut changed = 0;
    for lane in lanes(pattern.mask) {
        let (page, at) = view.page(lane, start + u64::from(pattern.offsets[lane]))?;
        changed |= u32::from(page.load(at, scalar) != Some(scalar.extend(values[lane]))) << lane;
        page.store(at, scalar, values[lane]);
    }
    Ok(changed)
}

/// Where some lanes copy a value that was never written.
#[cold]
fn scatter_unwritten(
    view: &mut View,
    start: u64,
    pattern: &Pattern,
    job: &Job,
    values: &Row,
) -> Result<u32, Full> {
    for lane in lanes(pattern.mask) {
        let (page, at) = view.page(lane, start + u64::from(pattern.offsets[lane]))?;
        match job.unwritten >> lane & 1 {
            0 => drop(page.store(at, job.access.scalar, values[lane])),
            _ => page.set_written(at..at + job.bytes() as usize, false),
        }
    }
    Ok(pattern.mask & !job.unwritten)
}
