//! A program's whole run: the C library, the CUDA runtime and the report.

mod execution;
mod report;
mod setup;

pub use execution::{Execution, architecture};
pub use report::{Ending, Finding, Launch, Line, Outcome, Progress, Report};
pub use setup::{File, Setup};
