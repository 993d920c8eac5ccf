//! Scenario files, in JSON or TOML.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::VERSION;

use crate::document::{self, Document};
use crate::{FormatError, link};

/// Reads a scenario, or the scenario inside a recording or a saved link.
pub fn read(bytes: &[u8]) -> Result<Scenario, FormatError> {
    let Some(fragment) = link::in_file(bytes) else {
        return read_fields(bytes);
    };
    let scenario = link::read(&fragment)?.scenario;
    scenario.ok_or_else(|| FormatError::new("This link holds no scenario."))
}

/// Takes no link, so that links can't nest.
pub(crate) fn read_fields(bytes: &[u8]) -> Result<Scenario, FormatError> {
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
