//! Device, managed and pinned allocations.

use std::collections::BTreeSet;

use blockwave_base::text::count;
use blockwave_base::{PS_PER_US, Ps};
use blockwave_machine::{Kind, Space};
use blockwave_program::pointer;

use super::errors::{Error, Status, result_pointer};
use super::{capture, streams, waiting};
use crate::limits::HOST_BYTES;
use crate::native::{Answer, Call};
use crate::process::Process;

/// Rows and allocations start at multiples of this.
const ALIGNMENT_BYTES: u64 = 512;
/// The driver takes memory from the GPU in pages of this size.
const PAGE_BYTES: u64 = 2 << 20;
/// What the driver keeps of the H100's memory. It keeps at most a sixteenth of a smaller one.
const RESERVED_BYTES: u64 = 552_468_480;
/// An estimate. A real call takes longer when it needs a new page.
const ALLOCATION_PS: Ps = 10 * PS_PER_US;

#[derive(Default)]
pub struct Allocations {
    live: BTreeSet<u64>,
    /// The objects that `cudaHostRegister` has pinned.
    registered: BTreeSet<u32>,
    device_bytes: u64,
}

impl Allocations {
    pub fn is_registered(&self, pointer: u64) -> bool {
        self.registered.contains(&pointer::object(pointer))
    }
}

fn free_bytes(process: &Process) -> u64 {
    let total = process.cuda.device.board.memory_bytes();
    let used = (process.cuda.allocations.device_bytes).next_multiple_of(PAGE_BYTES);
    total.saturating_sub(RESERVED_BYTES.min(total / 16) + used)
}

/// Stores the new pointer through the first argument, or null if there is none.
fn allocate(process: &mut Process, call: &Call, space: Space, bytes: u64) -> Status {
    let to = result_pointer(call.get::<1>()[0])?;
    process.store_64(to, 0)?;
    process.pass_time(ALLOCATION_PS);
    // It fetches what kernels have printed, though it doesn't wait for them.
    waiting::print_until(process, process.now())?;
    let most = match space {
        Space::Device => free_bytes(process),
        Space::Managed => HOST_BYTES + process.cuda.device.board.memory_bytes(),
        _ => HOST_BYTES,
    };
    if bytes > most {
        let [bytes, most] = [bytes, most].map(count);
        let line = process.machine.site().line;
        process.note(format!(
            "The allocation on line {line} failed. It asks for {bytes} bytes, and {most} are free."
        ));
        return Err(Error::MEMORY_ALLOCATION.into());
    }
    if bytes == 0 {
        return Ok(());
    }
    let site = process.machine.site();
    let pointer = process.machine.memory.allocate(space, bytes, site);
    let pointer = pointer.ok_or_else(|| process.out_of_memory())?;
    (process.machine.memory).set_name(pointer, call.name(0), call.element_bytes(0));
    process.cuda.allocations.live.insert(pointer);
    if space == Space::Device {
        process.cuda.allocations.device_bytes += bytes.next_multiple_of(ALIGNMENT_BYTES);
    }
    Ok(process.store_64(to, pointer)?)
}

pub fn malloc(process: &mut Process, call: &Call, space: Space) -> Status {
    let [_, bytes] = call.get();
    allocate(process, call, space, bytes)
}

pub fn malloc_pitch(process: &mut Process, call: &Call) -> Status {
    let [_, pitch_to, row_bytes, rows] = call.get();
    let pitch = row_bytes.checked_next_multiple_of(ALIGNMENT_BYTES);
    let pitch = pitch.ok_or(Error::MEMORY_ALLOCATION)?;
    process.store_64(result_pointer(pitch_to)?, pitch)?;
    allocate(process, call, Space::Device, pitch.saturating_mul(rows))
}

pub fn malloc_now(process: &mut Process, call: &Call, space: Space) -> Status {
    capture::forbid(process, "allocating memory", Error::CAPTURE_UNSUPPORTED)?;
    malloc(process, call, space)
}

/// What a graph frees, each of its launches would allocate again. So it stays.
pub fn free_in_stream(process: &mut Process, call: &Call) -> Status {
    let stream = streams::stream(process, call.get::<2>()[1])?;
    match capture::is_capturing(process, stream) {
        true => Ok(()),
        false => free(process, call, Space::Device),
    }
}

pub fn free_after_waiting(process: &mut Process, call: &Call, space: Space) -> Status {
    waiting::for_device(process, call)?;
    free(process, call, space)
}

/// `Space::Device` stands for managed memory too.
pub fn free(process: &mut Process, call: &Call, space: Space) -> Status {
    let [pointer] = call.get();
    if pointer == 0 {
        return Ok(());
    }
    let only_allocations = "Free only a pointer that CUDA allocated, and don't move it.";
    let place = process.machine.memory.describe(pointer);
    let is_live = process.cuda.allocations.live.contains(&pointer);
    let (fault, advice) = match place.map(|place| (place.freed_at, place.space)) {
        Some((_, found)) if is_live && (found == Space::Pinned) == (space == Space::Pinned) => {
            release(process, pointer);
            return Ok(());
        }
        Some((Some(site), _)) => (
            format!("line {} has freed it already", site.line),
            "Free each allocation once.",
        ),
        Some((_, Space::Pinned)) if is_live => (
            "it is pinned memory".to_owned(),
            "Free it with cudaFreeHost.",
        ),
        Some(_) if is_live => (
            "it isn't pinned memory".to_owned(),
            "Free it with cudaFree.",
        ),
        Some((_, Space::Host)) => (
            "it is ordinary host memory".to_owned(),
            "Use free for what malloc returned, and delete for what new returned.",
        ),
        _ => (
            "it isn't the start of an allocation".to_owned(),
            only_allocations,
        ),
    };
    let array = process.array_in_words(pointer, call.name(0));
    let message = format!("CUDA can't free {array}, because {fault}.");
    process.find(Kind::BadFree, call.name(0), message, advice);
    Err(Error::INVALID_VALUE.into())
}

fn release(process: &mut Process, pointer: u64) {
    let (allocations, machine) = (&mut process.cuda.allocations, &mut process.machine);
    let place = machine.memory.describe(pointer);
    if let Some(place) = place.filter(|place| place.space == Space::Device) {
        allocations.device_bytes -= place.bytes.next_multiple_of(ALIGNMENT_BYTES);
    }
    allocations.live.remove(&pointer);
    let site = machine.site();
    machine.memory.free(pointer, site);
}

pub fn free_all(process: &mut Process) {
    while let Some(&pointer) = process.cuda.allocations.live.first() {
        release(process, pointer);
    }
}

fn space_of(process: &Process, pointer: u64) -> Option<Space> {
    let place = process.machine.memory.describe(pointer)?;
    place.freed_at.is_none().then_some(place.space)
}

/// It pins the whole array, whichever part is asked for.
pub fn register(process: &mut Process, call: &Call) -> Status {
    let [pointer] = call.get();
    let registered = process.cuda.allocations.is_registered(pointer);
    match space_of(process, pointer) {
        Some(Space::Host) => process.machine.memory.set_space(pointer, Space::Pinned),
        Some(Space::Pinned) if registered => return Err(Error::ALREADY_REGISTERED.into()),
        _ => return Err(Error::INVALID_VALUE.into()),
    }
    (process.cuda.allocations.registered).insert(pointer::object(pointer));
    Ok(())
}

pub fn unregister(process: &mut Process, call: &Call) -> Status {
    let [pointer] = call.get();
    if !(process.cuda.allocations.registered).remove(&pointer::object(pointer)) {
        return Err(Error::NOT_REGISTERED.into());
    }
    process.machine.memory.set_space(pointer, Space::Host);
    Ok(())
}

/// Both sides use the same address.
pub fn mapped_pointer(process: &mut Process, call: &Call) -> Status {
    let [to, host] = call.get();
    match space_of(process, host) {
        Some(Space::Pinned) => Ok(process.store_64(result_pointer(to)?, host)?),
        _ => Err(Error::INVALID_VALUE.into()),
    }
}

pub fn info(process: &mut Process, call: &Call) -> Status {
    let sizes = [
        free_bytes(process),
        process.cuda.device.board.memory_bytes(),
    ];
    for (to, bytes) in call.get::<2>().into_iter().zip(sizes) {
        if to != 0 {
            process.store_64(to, bytes)?;
        }
    }
    Ok(())
}

/// A `cudaMemoryType`.
pub fn memory_type(process: &mut Process, call: &Call) -> Answer {
    let [pointer] = call.get();
    Ok(match space_of(process, pointer) {
        Some(Space::Pinned) => 1,
        Some(Space::Device | Space::Constant) => 2,
        Some(Space::Managed) => 3,
        _ => 0,
    })
}
