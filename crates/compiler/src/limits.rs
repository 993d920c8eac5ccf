//! The most that one program may ask of the compiler. Past these comes an error, not a freeze.

pub(crate) const SOURCE_BYTES: usize = 4 << 20;
/// Of the whole program, with its headers, and with all that its macros make along the way.
pub(crate) const TOKENS: usize = 2_000_000;
pub(crate) const INCLUDES: usize = 4_000;
pub(crate) const INCLUDE_DEPTH: usize = 64;
/// Brackets, statements, macro calls and template instances, one within the other.
pub(crate) const NESTING: u32 = 320;
/// Operators in one chain, such as a long sum.
pub(crate) const EXPRESSION_HEIGHT: u16 = 400;
/// Tokens read, counting each time that a template is read again, and steps of constant evaluation.
pub(crate) const STEPS: u64 = 6_000_000;
pub(crate) const TEMPLATE_INSTANCES: usize = 20_000;
pub(crate) const INSTRUCTIONS: usize = 2_000_000;
/// Of one type or variable.
pub(crate) const OBJECT_BYTES: u64 = 1 << 36;
