//! The words for a use of a value that was never written.

use super::names::{array, capitalised, element, name, who};
use super::{Finding, Kind, Thread};
use crate::memory::{Object, Space};
use crate::taint::Origin;

pub(crate) fn uninitialised(
    origin: &Origin,
    offset: Option<i64>,
    object: &Object,
    thread: Option<Thread>,
) -> Finding {
    let what = match offset {
        Some(offset) => element(object, offset, origin.bytes.into()),
        None if origin.bytes == 0 => array(object),
        None => format!("an element of {}", array(object)),
    };
    let message = format!(
        "{} uses {what}, which was never given a value.",
        capitalised(&who(thread))
    );
    let advice = match object.space {
        Space::Device => {
            "`cudaMalloc` does not clear memory. Fill all of it first, with `cudaMemcpy`, \
             `cudaMemset` or a kernel."
        }
        Space::Shared => {
            "Shared memory starts without values in every block. Write each element that is read, \
             also at the edge of the data, and then call `__syncthreads()`."
        }
        _ if object.is_allocation => {
            "New memory is not cleared. Write the element before this line. If it was copied here, \
             check that its source was written."
        }
        _ => "Give it a value before this line, for example where it is declared.",
    };
    Finding {
        thread,
        array: name(object),
        ..Finding::new(Kind::Uninitialised, origin.site, message, advice)
    }
}
