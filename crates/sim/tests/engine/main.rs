//! The engine and its traces, through the crate's public interface.

mod published;
mod support;
