//! Lessons, the glossary and lecture sequences.

mod files;
mod fuzz;
#[path = "../support/seeded.rs"]
mod seeded;
mod sequences;
mod shipped;
mod shown;
