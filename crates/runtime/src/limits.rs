//! The most that a program may ask of the runtime.

/// Of standard output and standard error together.
pub const OUTPUT_BYTES: usize = 16 << 20;
/// Of all virtual files together.
pub const FILE_BYTES: usize = 128 << 20;
pub const FILES: usize = 1_000;
/// The computer's memory. A larger `malloc` returns null.
pub const HOST_BYTES: u64 = 128 << 30;
pub const STRING_BYTES: u64 = 64 << 20;
/// Of streams, of events, and of graphs, that exist at one time.
pub const HANDLES: usize = 1 << 20;
pub const GRAPH_NODES: usize = 100_000;
pub const NOTES: usize = 20;
/// Later launches run, but aren't in the report.
pub const LISTED_LAUNCHES: usize = 100_000;
/// Later launches have no scenario, and nor have those past this many listed block times in all.
pub const DRAWN_LAUNCHES: usize = 1_000;
pub const DRAWN_BLOCKS: usize = 4_000_000;
