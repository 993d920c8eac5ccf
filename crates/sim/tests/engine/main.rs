//! The engine and its traces, through the crate's public interface.

mod clusters;
mod copies;
mod explanations;
mod generate;
mod h100;
mod limits;
mod partitions;
mod properties;
mod published;
mod queries;
mod reasons;
mod recorded;
mod reference;
mod shortcuts;
mod support;
