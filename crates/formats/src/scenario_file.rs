//! Scenario files, in JSON or TOML.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::VERSION;

use crate::FormatError;
use crate::document::{self, Document};

/// Reads a scenario, or the scenario inside a recording.
pub fn read(bytes: &[u8]) -> Result<Scenario, FormatError> {
    open(bytes)?.read(VERSION)
}

/// The line of the field that a `ScenarioError` names.
pub fn line_of(bytes: &[u8], field: &str) -> Option<usize> {
    open(bytes).ok()?.line_of(field)
}

fn open(bytes: &[u8]) -> Result<Document, FormatError> {
    let document = Document::parse(bytes, "scenario")?;
    Ok(if document.has("kernels") {
        document
    } else {
        document.narrowed_to("scenario")
    })
}

pub fn to_json(scenario: &Scenario) -> String {
    document::to_json(scenario)
}

pub fn to_toml(scenario: &Scenario) -> String {
    document::to_toml(scenario)
}
