//! What can be learnt from several runs, or from a machine that starts them.

pub mod console;
pub mod differences;
mod losses;
pub mod measured;
pub mod sweep;
pub mod tasks;
pub mod ways;
