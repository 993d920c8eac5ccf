//! What is wrong with the pointers and the size of a copy, and what CUDA does about it.

use blockwave_base::text::plural;
use blockwave_machine::{Kind, Space};

use super::errors::Error;
use crate::native::Call;
use crate::process::Process;

const KINDS: [&str; 4] = [
    "cudaMemcpyHostToHost",
    "cudaMemcpyHostToDevice",
    "cudaMemcpyDeviceToHost",
    "cudaMemcpyDeviceToDevice",
];
const DEFAULT_KIND: u64 = 4;

/// The source or the destination.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub pointer: u64,
    /// From the start of one row to the next.
    pub pitch: u64,
    pub name: Option<&'a str>,
    pub element_bytes: Option<u32>,
}

impl<'a> Side<'a> {
    pub fn of(call: &'a Call, position: usize, pitch: u64) -> Self {
        Self {
            pointer: call.values.get(position).copied().unwrap_or(0),
            pitch,
            name: call.name(position),
            element_bytes: call.element_bytes(position),
        }
    }

    /// From its first byte to the end of its last row.
    pub fn extent(&self, row_bytes: u64, rows: u64) -> u64 {
        let before_last = self.pitch.saturating_mul(rows.saturating_sub(1));
        before_last.saturating_add(row_bytes)
    }
}

#[derive(Clone, Copy)]
pub struct Checked {
    pub space: Space,
    /// How many bytes from the pointer on belong to its array.
    pub room: u64,
}

impl Checked {
    pub fn is_on_device(self) -> bool {
        matches!(self.space, Space::Device | Space::Constant)
    }

    /// Ordinary host memory, of which CUDA knows nothing.
    pub fn is_pageable(self) -> bool {
        matches!(self.space, Space::Host | Space::Text)
    }
}

/// CUDA refuses to pass the end of its own allocations. Past the end of the host's it copies on.
pub fn bounds(process: &mut Process, side: Side, bytes: u64) -> Result<Checked, Error> {
    let words = |process: &Process| process.array_in_words(side.pointer, side.name);
    let Some(place) = process.machine.memory.describe(side.pointer) else {
        let fault = match side.pointer {
            0 => "is null",
            _ => "doesn't point to any memory",
        };
        let message = format!("The call fails, because {} {fault}.", words(process));
        let advice =
            "Allocate the array before this line, and check that the allocation succeeded.";
        process.find(Kind::WrongCopy, side.name, message, advice);
        return Err(Error::INVALID_VALUE);
    };
    let offset = u64::try_from(place.offset)
        .ok()
        .filter(|_| place.freed_at.is_none());
    let checked = Checked {
        space: place.space,
        room: offset.map_or(0, |offset| place.bytes.saturating_sub(offset)),
    };
    if let Some(site) = place.freed_at {
        let (array, line) = (words(process), site.line);
        let message = format!("The call uses {array}, which line {line} has freed.");
        let advice = "Free an array only after its last use.";
        process.find(Kind::UseAfterFree, side.name, message, advice);
    } else if bytes > checked.room {
        let [asked, size] = [bytes, place.bytes].map(|bytes| plural(bytes, "byte"));
        let start = match place.offset {
            0 => String::new(),
            offset => format!(", starting at byte {offset}"),
        };
        let array = words(process);
        let message = format!("The call asks for {asked}{start}, but {array} has only {size}.");
        let advice = "Use the size that you allocated. It is in bytes: elements × sizeof(element).";
        process.find(Kind::WrongCopy, side.name, message, advice);
    }
    match bytes > checked.room && !checked.is_pageable() {
        true => Err(Error::INVALID_VALUE),
        false => Ok(checked),
    }
}

/// With unified addresses CUDA sees where each side lies. So it copies, whatever the kind says,
/// unless a side that should be on the device is ordinary host memory.
pub fn direction(
    process: &mut Process,
    sides: [(Side, Checked); 2],
    kind: u64,
) -> Result<(), Error> {
    if kind >= DEFAULT_KIND {
        return (kind == DEFAULT_KIND)
            .then_some(())
            .ok_or(Error::INVALID_DIRECTION);
    }
    let [(to, to_place), (from, from_place)] = sides;
    let declared = [(to_place, kind & 1 != 0), (from_place, kind & 2 != 0)];
    let fails = (declared.iter()).any(|(place, on_device)| *on_device && place.is_pageable());
    let misleads = (declared.iter()).any(|(place, on_device)| !on_device && place.is_on_device());
    if fails || misleads {
        let [to_words, from_words] = sides.map(|(side, place)| {
            let owner = match place.space {
                Space::Device | Space::Constant => "on the device",
                Space::Managed => "in managed memory",
                _ => "on the host",
            };
            format!(
                "{} {owner}",
                process.array_in_words(side.pointer, side.name)
            )
        });
        let result = match fails {
            true => "It fails, and nothing is copied.",
            false => "CUDA doesn't promise what happens then.",
        };
        let said = KINDS[kind as usize];
        let message =
            format!("This copy goes from {from_words} to {to_words}, but it says {said}. {result}");
        let right = KINDS
            [usize::from(to_place.is_on_device()) + 2 * usize::from(from_place.is_on_device())];
        let advice = format!(
            "The destination comes first, then the source. If those are right, use {right}."
        );
        process.find(Kind::WrongCopy, to.name.or(from.name), message, &advice);
    }
    (!fails).then_some(()).ok_or(Error::INVALID_VALUE)
}

/// A size that cuts a number in two was most likely meant as a count of elements.
pub fn whole_elements(process: &mut Process, [to, from]: [Side; 2], bytes: u64) {
    if let Some(size @ (2 | 4 | 8)) = to
        .element_bytes
        .filter(|_| to.element_bytes == from.element_bytes)
        && !bytes.is_multiple_of(size.into())
    {
        let (copied, array) = (
            plural(bytes, "byte"),
            process.array_in_words(to.pointer, to.name),
        );
        let message =
            format!("This copies {copied}, but each element of {array} has {size} bytes.");
        let advice = "Give the size in bytes: elements × sizeof(element).";
        process.find(Kind::WrongCopy, to.name, message, advice);
    }
}

/// Whether host code names a `__device__` or `__constant__` variable here. What it gets that way
/// is the address of a stand-in on the host.
pub fn names_symbol(process: &Process, side: Side) -> bool {
    process
        .machine
        .memory
        .describe(side.pointer)
        .is_some_and(|place| {
            let is_symbol =
                matches!(place.space, Space::Device | Space::Constant) && !place.is_allocation;
            is_symbol && side.name.is_some() && side.name == place.name
        })
}

pub fn not_a_symbol(process: &mut Process, side: Side) -> Result<(), Error> {
    if !names_symbol(process, side) {
        return Ok(());
    }
    let array = process.array_in_words(side.pointer, side.name);
    let message = format!(
        "The call fails, because the host can't take the address of {array}, which is a variable \
         on the device."
    );
    let advice = "Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or get its address with \
     cudaGetSymbolAddress.";
    process.find(Kind::WrongCopy, side.name, message, advice);
    Err(Error::INVALID_VALUE)
}

/// The size of the variable that starts there.
pub fn symbol(process: &mut Process, side: Side) -> Result<u64, Error> {
    if let Some(place) = process.machine.memory.describe(side.pointer)
        && matches!(
            place.space,
            Space::Device | Space::Constant | Space::Managed
        )
        && !place.is_allocation
        && place.offset == 0
    {
        return Ok(place.bytes);
    }
    let message = "The call fails, because its symbol isn't a __device__ or __constant__ variable.";
    let advice = "Pass the variable itself, without & and without quotes. For an allocation, use \
     cudaMemcpy.";
    process.find(Kind::WrongCopy, side.name, message.to_owned(), advice);
    Err(Error::INVALID_SYMBOL)
}
