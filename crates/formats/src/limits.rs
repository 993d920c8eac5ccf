//! How much input is read before it is refused. Each limit is well above real use.

/// Of any file but a profiler's trace.
pub const FILE_BYTES: usize = 32 << 20;

/// Of a profiler's trace, also once it is unpacked.
#[doc(hidden)]
pub const TRACE_BYTES: usize = 256 << 20;

/// Launches, copies and calls in a profiler's trace.
pub(crate) const TRACED_EVENTS: usize = 1_000_000;

/// Of a tool's output.
pub(crate) const PASTE_BYTES: usize = 8 << 20;

/// Lower than [`FILE_BYTES`], since the TOML parser needs about 100 bytes for each byte of a list.
pub(crate) const TOML_BYTES: usize = 4 << 20;

/// Fields and tables in a TOML file, whose parser needs over a kilobyte for each table.
pub(crate) const TOML_FIELDS: usize = 250_000;

/// Of one quoted text.
pub(crate) const TEXT_BYTES: usize = 64 << 10;

/// Lists and tables inside each other.
pub(crate) const NESTING: usize = 32;

/// Numbers, texts, lists and tables in one file. A recording takes four for each block.
pub(crate) const VALUES: usize = 5_000_000;

/// Of a link, and of each part of it once unpacked.
pub(crate) const LINK_BYTES: usize = 16 << 20;

/// Of a program and its files in the page, which saves them all at each key.
pub(crate) const PROJECT_BYTES: usize = 1 << 20;

/// Different GPUs in one paste.
pub(crate) const PASTED_GPUS: usize = 256;

/// Different kernels in one paste.
pub(crate) const PASTED_KERNELS: usize = 10_000;

/// Blocks and items in an export: the rows that a spreadsheet holds under its header.
pub(crate) const EXPORTED_RUNS: u64 = (1 << 20) - 1;

pub(crate) fn too_large(what: &str, limit_bytes: usize) -> crate::FormatError {
    crate::FormatError::new(format!(
        "This {what} is too large: the limit is {} MiB.",
        limit_bytes >> 20
    ))
}
