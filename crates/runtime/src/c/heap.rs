//! The host's heap, and copies within the host's memory.

use blockwave_base::Ps;
use blockwave_machine::{Kind, Memory, Space};

use crate::limits::HOST_BYTES;
use crate::native::{Answer, Call, End};
use crate::process::Process;

/// A real CPU copies and fills at about 10 GB/s.
const BYTE_PS: Ps = 100;
/// In the units of the budget.
const ALLOCATION_WORK: u64 = 100;

fn allocate(process: &mut Process, bytes: u64) -> Answer {
    if bytes > HOST_BYTES {
        return Ok(0);
    }
    process.machine.budget.spend(ALLOCATION_WORK);
    let site = process.machine.site();
    let pointer = process.machine.memory.allocate(Space::Host, bytes, site);
    pointer.ok_or_else(|| process.out_of_memory())
}

pub fn malloc(process: &mut Process, call: &Call) -> Answer {
    let [bytes] = call.get();
    allocate(process, bytes)
}

pub fn calloc(process: &mut Process, call: &Call) -> Answer {
    let [count, size] = call.get();
    let pointer = allocate(process, count.saturating_mul(size))?;
    if pointer != 0 {
        process.machine.fill(pointer, 0, count * size)?;
    }
    Ok(pointer)
}

pub fn realloc(process: &mut Process, call: &Call) -> Answer {
    let [old, bytes] = call.get();
    if old == 0 {
        return allocate(process, bytes);
    }
    let old_bytes = check_free(process, call)?;
    let new = allocate(process, bytes)?;
    if new != 0 {
        process.machine.copy(new, old, bytes.min(old_bytes))?;
        let site = process.machine.site();
        process.machine.memory.free(old, site);
    }
    Ok(new)
}

pub fn free(process: &mut Process, call: &Call) -> Answer {
    let [pointer] = call.get();
    if pointer != 0 {
        check_free(process, call)?;
        let site = process.machine.site();
        process.machine.memory.free(pointer, site);
    }
    Ok(0)
}

/// The size of the allocation in the first argument. glibc ends a program that frees anything else.
fn check_free(process: &mut Process, call: &Call) -> Answer {
    let [pointer] = call.get();
    let only_allocations = "Free only a pointer that malloc or new returned, and don't move it.";
    let place = process.machine.memory.describe(pointer);
    let (fault, advice) = match place.map(|place| (place, place.freed_at, place.space)) {
        None => (
            "it doesn't point to an allocation".to_owned(),
            only_allocations,
        ),
        Some((_, Some(site), _)) => (
            format!("line {} has freed it already", site.line),
            "Free each allocation once.",
        ),
        Some((place, ..)) if !place.is_allocation => (
            "it is a variable, not an allocation".to_owned(),
            only_allocations,
        ),
        Some((.., Space::Device | Space::Managed)) => {
            ("CUDA allocated it".to_owned(), "Free it with cudaFree.")
        }
        Some((.., Space::Pinned)) if !process.cuda.allocations.is_registered(pointer) => (
            "it is pinned memory".to_owned(),
            "Free it with cudaFreeHost.",
        ),
        Some((place, ..)) if place.offset != 0 => (
            "it doesn't point to the allocation's start".to_owned(),
            only_allocations,
        ),
        Some((place, ..)) => return Ok(place.bytes),
    };
    let array = process.array_in_words(pointer, call.name(0));
    let message = format!("The host frees {array}, but {fault}.");
    process.find(Kind::BadFree, call.name(0), message, advice);
    Err(End::Abort(
        "The program freed memory that it may not free, which ends it.".into(),
    ))
}

pub fn allocation_size(memory: &Memory, call: &Call) -> u64 {
    let [pointer] = call.get();
    let place = memory.describe(pointer);
    let live = place.filter(|place| place.is_allocation && place.freed_at.is_none());
    live.map_or(0, |place| place.bytes)
}

pub fn memmove(process: &mut Process, call: &Call) -> Answer {
    let [to, from, bytes] = call.get();
    if bytes > 0 {
        process.machine.copy(to, from, bytes)?;
        process.pass_time(bytes.saturating_mul(BYTE_PS));
    }
    Ok(to)
}

pub fn fill(process: &mut Process, call: &Call) -> Answer {
    let [to, byte, bytes] = call.get();
    if bytes > 0 {
        process.machine.fill(to, byte as u8, bytes)?;
        process.pass_time(bytes.saturating_mul(BYTE_PS));
    }
    Ok(to)
}
