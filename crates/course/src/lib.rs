//! The course: lessons, exercises, grading and a student's progress. It knows nothing of browsers.

pub mod progress;
