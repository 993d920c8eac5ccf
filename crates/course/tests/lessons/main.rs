//! Lessons, the glossary and lecture sequences.

mod files;
mod fuzz;
mod sequences;
mod shipped;
