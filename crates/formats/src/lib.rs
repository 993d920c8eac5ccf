//! Reads and writes what users keep, type or paste: files, links, fields, tool output and exports.

pub mod document;
pub mod encoding;
mod error;
pub mod examples;
pub mod export;
pub mod limits;
pub mod link;
pub mod paste;
#[doc(hidden)]
pub mod profiled;
pub mod project;
pub mod recording;
pub mod scenario_file;
pub mod sheet;
pub mod typed;

pub use error::FormatError;
