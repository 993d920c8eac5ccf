//! A lesson as its author writes it. docs/lessons.md describes each field.

use std::collections::BTreeMap;

use blockwave_sim::Scenario;
use serde::Deserialize;

/// The newest lesson format that this release reads.
pub(super) const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LessonFile {
    #[serde(rename = "version")]
    _version: u32,
    pub title: String,
    pub question: String,
    #[serde(default)]
    pub remember: String,
    #[serde(default)]
    pub limits: String,
    #[serde(default)]
    pub recordings: Vec<Recording>,
    pub exercise: Option<String>,
    pub shows: Option<Vec<String>>,
    pub runs: BTreeMap<String, Scenario>,
    #[serde(default)]
    pub consoles: BTreeMap<String, ConsoleFile>,
    pub steps: Vec<StepFile>,
}

/// A run on the Real hardware tab.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    pub id: String,
    pub label: String,
}

/// A run that follows from lines typed at the MPS console.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ConsoleFile {
    /// Gives the GPU, and the kernel that each client launches.
    pub run: String,
    pub lines: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StepFile {
    pub title: String,
    pub run: String,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub highlight: Vec<String>,
    pub shows: Option<Vec<String>>,
    pub view: Option<String>,
    pub pause_at: Option<String>,
    pub predict: Option<PredictionFile>,
    pub task: Option<TaskFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PredictionFile {
    pub ask: String,
    pub choices: Vec<ChoiceFile>,
    #[serde(default)]
    pub explain: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ChoiceFile {
    pub text: String,
    pub right_if: String,
    #[serde(default)]
    pub reply: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TaskFile {
    pub ask: String,
    pub goal: String,
    pub solution: String,
    #[serde(default)]
    pub hint: String,
    pub done: String,
}
