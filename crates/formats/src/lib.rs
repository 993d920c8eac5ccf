//! Reads and writes what users keep or type: files, links and fields.

pub mod document;
pub mod encoding;
mod error;
pub mod limits;
pub mod link;
pub mod scenario_file;
pub mod typed;

pub use error::FormatError;
