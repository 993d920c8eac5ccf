//! The files in `fixtures/` whose names carry a version are frozen: never edit them.

mod accuracy;
mod documents;
mod examples;
mod exports;
mod fuzz;
mod knobs;
mod links;
mod pasted_code;
mod pasted_traces;
mod pastes;
mod profiled;
mod projects;
mod recordings;
mod scenario_files;
mod typed_fields;

const SCENARIO_JSON: &str = include_str!("../fixtures/scenario-v1.json");
const SCENARIO_TOML: &str = include_str!("../fixtures/scenario-v1.toml");

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(
    result: Result<T, blockwave_formats::FormatError>,
    wanted: &str,
) {
    let message = result.expect_err(wanted).to_string();
    assert!(message.contains(wanted), "wanted {wanted}\ngot {message}");
}
