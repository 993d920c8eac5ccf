//! What findings call threads, arrays and elements.

use blockwave_base::text::plural;

use super::Thread;
use crate::memory::{Object, Space};

/// Such as "thread 5 of block (1, 2)".
pub(super) fn who(thread: Option<Thread>) -> String {
    match thread {
        Some(it) => format!("thread {} of block {}", index(it.thread), index(it.block)),
        None => "the host".to_owned(),
    }
}

fn index(axes: [u32; 3]) -> String {
    match axes {
        [x, 0, 0] => x.to_string(),
        [x, y, 0] => format!("({x}, {y})"),
        [x, y, z] => format!("({x}, {y}, {z})"),
    }
}

pub(super) fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    let first = letters.next().map(|letter| letter.to_ascii_uppercase());
    first.into_iter().chain(letters).collect()
}

pub(super) fn array(object: &Object) -> String {
    match (&object.name, object.space) {
        (Some(name), _) => format!("`{name}`"),
        (None, Space::Text) => "a string literal".to_owned(),
        (None, _) => format!("the memory from line {}", object.site.line),
    }
}

pub(super) fn name(object: &Object) -> Option<String> {
    object.name.as_deref().map(str::to_owned)
}

/// The size of the object's elements. Where that is not known, the size of an access is a good guess.
fn element_bytes(object: &Object, access_bytes: u64) -> u64 {
    let guess = if access_bytes <= 16 { access_bytes } else { 1 };
    object.element_bytes.map_or(guess, u64::from).max(1)
}

/// Such as "element 7 of `a`", or just "`total`".
pub(crate) fn element(object: &Object, offset: i64, access_bytes: u64) -> String {
    let size = element_bytes(object, access_bytes);
    match offset.div_euclid(size as i64) {
        0 if object.bytes <= size => array(object),
        index => format!("element {index} of {}", array(object)),
    }
}

/// Such as "1,000 elements".
pub(super) fn size(object: &Object, access_bytes: u64) -> String {
    plural(
        object.bytes / element_bytes(object, access_bytes),
        "element",
    )
}
