//! A program's whole run: the C library, the CUDA runtime and the report.
//!
//! The compiler's headers hold all that can be written in the language itself. This crate serves
//! the functions that they declare `__native__`. `docs/programs.md` says what a program sees.

mod c;
mod cuda;
mod execution;
mod limits;
mod native;
mod process;
mod report;
mod setup;
mod text;

pub use blockwave_machine::{LineProfile, Profile, Route, Traffic};
pub use blockwave_program::Site;
pub use execution::{Execution, architecture};
pub use process::HOST_STEP_PS;
pub use report::{Ending, Finding, Launch, Line, Outcome, Party, Progress, Report};
pub use setup::{File, Setup, Watch};
