//! Scenario files, in JSON or TOML.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::VERSION;

use crate::FormatError;
use crate::document::{self, Document};

/// Reads a scenario, or the scenario inside a recording.
pub fn read(bytes: &[u8]) -> Result<Scenario, FormatError> {
    open(bytes)?.read(VERSION)
}

/// Parses the file without yet reading it as a scenario, for callers that want lines of fields.
pub fn open(bytes: &[u8]) -> Result<Document, FormatError> {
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
