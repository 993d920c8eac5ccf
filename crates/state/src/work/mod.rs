//! Long work, done a slice at a time so that the page never freezes.

mod answer_checks;
mod executing;
mod exporting;
mod grading;
mod job;
mod lesson_opening;
mod pasting;
mod rendering;
mod replaying;
mod simulating;
mod sweeping;
mod task_table;
mod trace_opening;
mod varying;

pub use answer_checks::AnswerChecks;
pub use executing::{Executed, Executing, Refusal, RunOrder};
pub use exporting::Exporting;
pub use grading::{AnswerFiles, Grading};
pub use job::{Job, Work};
pub use lesson_opening::LessonOpening;
pub use pasting::{Pasted, Pasting};
pub use rendering::Rendering;
pub use replaying::Replaying;
pub use simulating::Simulating;
pub use task_table::TaskTable;
pub use trace_opening::TraceOpening;
pub use varying::{Varied, Varying};
