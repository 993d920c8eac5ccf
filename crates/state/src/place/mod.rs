//! Where the user is: all that a link brings back.

mod address;
mod types;

pub use types::{Exercises, Frame, LessonSource, Lessons, Place, Show, Tab, TeacherStep};
