//! "Start here", which comes before the lessons. It is written as one, and the page gives each
//! step a picture of its own.

use super::Lesson;

/// Stands where a lesson's id would in a link, and stays the same for ever.
pub const START_ID: &str = "start";

pub fn start() -> Lesson {
    Lesson::open(include_bytes!("../../../../assets/start-here.toml"))
        .expect("Start here is well formed")
}
