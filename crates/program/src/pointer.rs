//! What a pointer's bits mean.
//!
//! Every variable and allocation is an *object* with a stretch of addresses to itself, and starts
//! in the middle of that stretch. So a pointer that has run off either end still names its object.

pub const OFFSET_BITS: u32 = 40;
const MIDDLE: u64 = 1 << (OFFSET_BITS - 1);

/// The object that function pointers point into. Object 0 is where null points.
pub const FUNCTIONS: u32 = (1 << (64 - OFFSET_BITS)) - 1;

#[inline(always)]
pub fn to_object(object: u32) -> u64 {
    (u64::from(object) << OFFSET_BITS) + MIDDLE
}

#[inline(always)]
pub fn object(pointer: u64) -> u32 {
    (pointer >> OFFSET_BITS) as u32
}

/// From the start of its object, and negative before it.
#[inline(always)]
pub fn offset(pointer: u64) -> i64 {
    (pointer & ((1 << OFFSET_BITS) - 1)) as i64 - MIDDLE as i64
}

pub fn to_callable(callable: u32) -> u64 {
    to_object(FUNCTIONS) + u64::from(callable)
}

/// A position in the program's callables, if it is a function pointer at all.
pub fn callable(pointer: u64) -> Option<usize> {
    usize::try_from(offset(pointer))
        .ok()
        .filter(|_| object(pointer) == FUNCTIONS)
}
