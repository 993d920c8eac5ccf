//! The words for an access to memory that the program may not make.

use blockwave_base::text::plural;
use blockwave_program::{Site, pointer};

use super::names::{array, capitalised, element, name, size, who};
use super::{Finding, Kind, Thread};
use crate::memory::{Object, Space};

/// An access of more than this is a copy or a fill, and is described by its length.
const LARGEST_ELEMENT_BYTES: u64 = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attempt {
    pub site: Site,
    pub thread: Option<Thread>,
    pub pointer: u64,
    pub bytes: u64,
    pub is_write: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wrong {
    NoObject,
    /// Host memory in a kernel, or device memory on the host.
    OtherSide,
    Freed,
    ReadOnly,
    Outside,
    /// With the alignment that it needs.
    Misaligned(u64),
    /// With the line whose work is still writing it.
    Busy(Site),
}

impl Wrong {
    pub fn kind(self, attempt: &Attempt) -> Kind {
        match self {
            Self::NoObject => Kind::BadPointer,
            Self::OtherSide if attempt.thread.is_some() => Kind::HostPointer,
            Self::OtherSide => Kind::DevicePointer,
            Self::Freed => Kind::UseAfterFree,
            Self::ReadOnly => Kind::ReadOnly,
            Self::Outside => Kind::OutOfBounds,
            Self::Misaligned(_) => Kind::Misaligned,
            Self::Busy(_) => Kind::NotSynchronised,
        }
    }

    pub fn finding(self, attempt: &Attempt, object: Option<&Object>) -> Finding {
        let verb = if attempt.is_write { "writes" } else { "reads" };
        let (what, advice) = match object {
            Some(object) => (self.account(attempt, object), self.advice(attempt, object)),
            None if pointer::object(attempt.pointer) == 0 => (
                "through a null pointer".to_owned(),
                "Give the pointer memory before this line, and check that the allocation succeeded. \
                 `cudaMalloc` sets only the pointer whose address it is given.",
            ),
            None => (
                "through a pointer that points to no variable and no allocation".to_owned(),
                "Check where the pointer gets its value, and the index that is added to it.",
            ),
        };
        let message = format!("{} {verb} {what}.", capitalised(&who(attempt.thread)));
        Finding {
            thread: attempt.thread,
            array: object.and_then(name),
            other_site: match self {
                Self::Busy(writer) => Some(writer),
                _ => object.and_then(|object| object.freed_at),
            },
            ..Finding::new(self.kind(attempt), attempt.site, message, advice)
        }
    }

    fn account(self, attempt: &Attempt, object: &Object) -> String {
        let (whole, offset) = (array(object), pointer::offset(attempt.pointer));
        match self {
            Self::OtherSide if attempt.thread.is_some() => {
                format!("{whole}, which is in the host's memory. A kernel can't reach that")
            }
            Self::OtherSide | Self::NoObject => {
                format!("{whole}, which is in the GPU's memory. The host can't reach that")
            }
            Self::Freed => {
                let line = object.freed_at.unwrap_or_default().line;
                format!("{whole}, which was freed on line {line}")
            }
            Self::ReadOnly => format!("{whole}, which may only be read"),
            Self::Outside if attempt.bytes > LARGEST_ELEMENT_BYTES => format!(
                "{} from byte {offset} of {whole}, which has only {}",
                plural(attempt.bytes, "byte"),
                plural(object.bytes, "byte")
            ),
            Self::Outside => format!(
                "{}, which has {}",
                element(object, offset, attempt.bytes),
                size(object, attempt.bytes)
            ),
            Self::Misaligned(alignment) => format!(
                "{alignment} bytes at byte {offset} of {whole}. On a GPU, their address must be a \
                 multiple of {alignment}"
            ),
            Self::Busy(writer) => format!(
                "{whole} while the GPU may still be writing it for line {}",
                writer.line
            ),
        }
    }

    fn advice(self, attempt: &Attempt, object: &Object) -> &'static str {
        let is_in_kernel = attempt.thread.is_some();
        match self {
            Self::OtherSide if is_in_kernel => {
                "Allocate device memory with `cudaMalloc`, copy the data there with `cudaMemcpy`, and \
                 give the kernel that pointer. Or use `cudaMallocManaged`."
            }
            Self::OtherSide | Self::NoObject if object.is_allocation => {
                "Copy between it and a host array with `cudaMemcpy`, and use that array. Or allocate \
                 it with `cudaMallocManaged`."
            }
            Self::OtherSide | Self::NoObject => {
                "Use `cudaMemcpyToSymbol` and `cudaMemcpyFromSymbol`, or declare it `__managed__`."
            }
            Self::Freed => "Free it only after its last use.",
            Self::ReadOnly => "Copy it into an array of your own, and change that.",
            Self::Outside if object.space == Space::Shared => {
                "Check the index, and make the array large enough for the block. An `extern \
                 __shared__` array gets its size in bytes from the launch's third number."
            }
            Self::Outside if is_in_kernel && object.space != Space::Local => {
                "Guard the access, as in `if (i < n)`, since a grid often has more threads than there \
                 are elements. Check also that the allocation's size is in bytes."
            }
            Self::Outside => {
                "Keep the index from 0 to one less than the length. Check also that any size is in \
                 bytes, as in `n * sizeof(float)`."
            }
            Self::Misaligned(_) => {
                "Cast a pointer to a wider type only where the offset is a multiple of that type's size."
            }
            Self::Busy(_) => {
                "Call `cudaDeviceSynchronize()`, or synchronise the stream, before reading the result."
            }
        }
    }
}
