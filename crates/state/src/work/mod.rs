//! Long work, done a slice at a time so that the page never freezes.

mod job;
mod simulating;
mod sweeping;
mod task_table;

pub use job::{Job, Work};
pub use simulating::Simulating;
pub use task_table::TaskTable;
