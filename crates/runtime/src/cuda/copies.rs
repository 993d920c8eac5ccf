//! Copies and fills.

use blockwave_host::{self as host, DEFAULT_STREAM, Direction, Stream};
use blockwave_machine::{Kind, Space, Stretch};

use super::copy_checks::{self as check, Checked, Side};
use super::errors::{Error, Status, result_pointer};
use super::{capture, stream_races, streams, tasks, waiting};
use crate::native::Call;
use crate::process::Process;

/// The budget's units for each row.
const ROW_WORK: u64 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Sync,
    /// The call's last argument is a stream.
    Async,
}

#[derive(Clone, Copy)]
struct Order {
    row_bytes: u64,
    rows: u64,
    mode: Mode,
    stream: Stream,
}

impl Order {
    fn new(
        process: &mut Process,
        call: &Call,
        mode: Mode,
        row_bytes: u64,
        rows: u64,
    ) -> Status<Self> {
        let stream = match (mode, call.values.last()) {
            (Mode::Async, Some(&handle)) => streams::stream(process, handle)?,
            _ => DEFAULT_STREAM,
        };
        capture::keep_call(process, stream, call)?;
        Ok(Self {
            row_bytes,
            rows,
            mode,
            stream,
        })
    }

    fn bytes(self) -> u64 {
        self.row_bytes.saturating_mul(self.rows)
    }

    fn check(self, process: &mut Process, side: Side) -> Result<Checked, Error> {
        if side.pitch < self.row_bytes {
            let message = "The call fails, because a row is wider than the pitch.".to_owned();
            let advice = "A pitch is the distance from one row to the next, in bytes.";
            process.find(Kind::WrongCopy, side.name, message, advice);
            return Err(Error::INVALID_PITCH);
        }
        check::bounds(process, side, side.extent(self.row_bytes, self.rows))
    }

    /// Waits for it, or else marks what it writes as not ready for the host.
    fn finish(
        self,
        process: &mut Process,
        to: (Side, Checked),
        from: Option<(Side, Checked)>,
        kind: host::Kind,
        waits: bool,
    ) -> Status {
        let task = tasks::add(process, kind, self.stream);
        // Of several rows, only the first is sure to be unbroken. The host itself moves pageable memory.
        let stretch = |(side, place): (Side, Checked), is_written| {
            let pointers = side.pointer..side.pointer + self.row_bytes.min(place.room);
            (!place.is_pageable()).then_some(Stretch {
                pointers,
                is_written,
            })
        };
        let used = [stretch(to, true), from.and_then(|it| stretch(it, false))];
        stream_races::check(
            process,
            task,
            process.machine.site(),
            used.into_iter().flatten().collect(),
        );
        if waits && process.cuda.graphs.run.is_none() {
            return waiting::until(process, &[task]);
        }
        if !to.1.is_on_device() {
            let (bytes, site) = (
                to.0.extent(self.row_bytes, self.rows),
                process.machine.site(),
            );
            (process.machine.memory).mark_busy(to.0.pointer, bytes, task as u64, site);
        }
        Ok(())
    }
}

fn copy(process: &mut Process, order: Order, [to, from]: [Side; 2], kind: u64) -> Status {
    if order.bytes() == 0 {
        return Ok(());
    }
    let (to_place, from_place) = (order.check(process, to)?, order.check(process, from)?);
    check::direction(process, [(to, to_place), (from, from_place)], kind)?;
    check::whole_elements(process, [to, from], order.row_bytes);
    if to_place.space == Space::Text {
        return Err(process.segmentation_fault().into());
    }
    for row in 0..order.rows {
        let (to_start, from_start) = (row * to.pitch, row * from.pitch);
        let to_room = to_place.room.saturating_sub(to_start);
        let bytes = (order.row_bytes.min(to_room)).min(from_place.room.saturating_sub(from_start));
        if bytes == 0 || process.cuda.errors.has_fault() || process.machine.budget.left() == 0 {
            break;
        }
        process.machine.budget.spend(ROW_WORK);
        let memory = &mut process.machine.memory;
        let result = memory.copy(to.pointer + to_start, from.pointer + from_start, bytes);
        process.unless_full(result)?;
    }
    let places = [to_place, from_place];
    let uses_bus = places
        .iter()
        .any(|it| it.is_pageable() || it.space == Space::Pinned);
    let bytes = Some(order.bytes());
    let task = match uses_bus {
        true => host::Kind::Copy {
            direction: match to_place.space {
                Space::Host | Space::Pinned => Direction::ToHost,
                _ => Direction::ToGpu,
            },
            bytes,
            is_pageable: places.iter().any(|place| place.is_pageable()),
        },
        false => host::Kind::CopyWithinGpu(bytes),
    };
    // A copy within the device never holds the host.
    let waits = match order.mode {
        Mode::Sync => !places.iter().all(|place| place.is_on_device()),
        Mode::Async => task.holds_host(),
    };
    order.finish(
        process,
        (to, to_place),
        Some((from, from_place)),
        task,
        waits,
    )
}

fn copy_pointers(process: &mut Process, order: Order, sides: [Side; 2], kind: u64) -> Status {
    for side in sides {
        check::not_a_symbol(process, side)?;
    }
    copy(process, order, sides, kind)
}

pub fn memcpy(process: &mut Process, call: &Call, mode: Mode) -> Status {
    let [_, _, bytes, kind] = call.get();
    let order = Order::new(process, call, mode, bytes, 1)?;
    copy_pointers(
        process,
        order,
        [0, 1].map(|at| Side::of(call, at, bytes)),
        kind,
    )
}

pub fn memcpy_2d(process: &mut Process, call: &Call, mode: Mode) -> Status {
    let [_, to_pitch, _, from_pitch, row_bytes, rows, kind] = call.get();
    let order = Order::new(process, call, mode, row_bytes, rows)?;
    let sides = [Side::of(call, 0, to_pitch), Side::of(call, 2, from_pitch)];
    copy_pointers(process, order, sides, kind)
}

/// `symbol` says which of the first two arguments that is.
pub fn with_symbol(process: &mut Process, call: &Call, symbol: usize, mode: Mode) -> Status {
    let [_, _, bytes, offset, kind] = call.get();
    let order = Order::new(process, call, mode, bytes, 1)?;
    let mut sides = [0, 1].map(|at| Side::of(call, at, bytes));
    let size = check::symbol(process, sides[symbol])?;
    sides[symbol].pointer += offset.min(size);
    copy(process, order, sides, kind)
}

pub fn symbol_address(process: &mut Process, call: &Call) -> Status {
    let [to, symbol] = call.get();
    check::symbol(process, Side::of(call, 1, 0))?;
    Ok(process.store_64(result_pointer(to)?, symbol)?)
}

pub fn symbol_size(process: &mut Process, call: &Call) -> Status {
    let [to] = call.get();
    let bytes = check::symbol(process, Side::of(call, 1, 0))?;
    Ok(process.store_64(result_pointer(to)?, bytes)?)
}

fn fill(process: &mut Process, order: Order, to: Side, byte: u8) -> Status {
    if order.bytes() == 0 {
        return Ok(());
    }
    check::not_a_symbol(process, to)?;
    let place = order.check(process, to)?;
    if place.is_pageable() {
        let array = process.array_in_words(to.pointer, to.name);
        let message = format!("cudaMemset fails, because {array} is ordinary host memory.");
        process.find(Kind::WrongCopy, to.name, message, "Use memset on the host.");
        return Err(Error::INVALID_VALUE.into());
    }
    for row in 0..order.rows {
        if process.cuda.errors.has_fault() || process.machine.budget.left() == 0 {
            break;
        }
        process.machine.budget.spend(ROW_WORK);
        let start = to.pointer + row * to.pitch;
        let result = process.machine.memory.fill(start, byte, order.row_bytes);
        process.unless_full(result)?;
    }
    let task = host::Kind::Memset(Some(order.bytes()));
    let waits = order.mode == Mode::Sync && !place.is_on_device();
    order.finish(process, (to, place), None, task, waits)
}

pub fn memset(process: &mut Process, call: &Call, mode: Mode) -> Status {
    let [_, byte, bytes] = call.get();
    let order = Order::new(process, call, mode, bytes, 1)?;
    fill(process, order, Side::of(call, 0, bytes), byte as u8)
}

pub fn memset_2d(process: &mut Process, call: &Call, mode: Mode) -> Status {
    let [_, pitch, byte, row_bytes, rows] = call.get();
    let order = Order::new(process, call, mode, row_bytes, rows)?;
    fill(process, order, Side::of(call, 0, pitch), byte as u8)
}
