//! The engine and its traces, through the crate's public interface.

mod explanations;
mod generate;
mod h100;
mod limits;
mod properties;
mod published;
mod queries;
mod reasons;
mod recorded;
mod reference;
mod shortcuts;
mod support;
