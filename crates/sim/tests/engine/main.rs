//! The engine and its traces, through the crate's public interface.

mod generate;
mod properties;
mod published;
mod queries;
mod reference;
mod support;
