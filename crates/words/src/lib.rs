//! Sentences and worked figures about a trace. Nothing here decides anything: the reasons are the
//! ones that the engine wrote down.

pub mod coverage;
pub mod explain;
pub mod figures;
pub mod paces;
pub mod schedule;
