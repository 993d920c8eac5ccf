//! The course: lessons, exercises, grading and a student's progress. It knows nothing of browsers.

pub mod answers;
pub mod exercise;
pub mod grading;
pub mod pack;
pub mod progress;
