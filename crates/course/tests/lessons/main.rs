//! Lessons, the glossary and lecture sequences.

mod files;
mod sequences;
mod shipped;
