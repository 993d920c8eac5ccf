//! A sequence of scenarios that a lecturer walks through in present mode.

mod answer_check;
mod setup;
mod sweep;

use blockwave_formats::FormatError;
use blockwave_formats::document::{self, Document};
use blockwave_sim::{Scenario, SimError, Simulation};
use serde::{Deserialize, Serialize};

pub use self::answer_check::AnswerCheck;
pub use self::setup::setup;
pub use self::sweep::SlideSweep;
use crate::script::{Fault, Prose, Scope, Subject, at, one_of};

/// The newest sequence format that this release reads and the one that it writes.
const VERSION: u32 = 1;

pub const MOST_SLIDES: usize = 200;

/// What a slide can end on. The first is the usual one.
pub const VIEWS: &[&str] = &["Timeline", "Chip", "Blocks by SM", "Sweep"];

/// The sequences that come with Blockwave: an id for links, a name for menus, and the file.
pub const READY: [(&str, &str, &str); 2] = [
    (
        "lecture-1",
        "Lecture 1: blocks, SMs and waves",
        include_str!("../../../../assets/sequences/lecture-1.toml"),
    ),
    (
        "lecture-2",
        "Lecture 2: scheduling and sharing",
        include_str!("../../../../assets/sequences/lecture-2.toml"),
    ),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sequence {
    version: u32,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    pub slides: Vec<Slide>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slide {
    /// Heads the slide from the start.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub question: String,
    /// Shown with the results, in place of the run's own summary. It may quote figures.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub answer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view: Option<String>,
    /// What the Sweep view plots.
    #[serde(default, skip_serializing_if = "SlideSweep::is_usual")]
    pub sweep: SlideSweep,
    pub scenario: Scenario,
    /// Plays beside `scenario`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pinned: Option<Scenario>,
}

type SlideCheck = fn(&Slide) -> Result<(), Fault>;

impl Sequence {
    pub fn of(slides: Vec<Slide>) -> Self {
        Self {
            version: VERSION,
            title: String::new(),
            slides,
        }
    }

    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::read_checking(bytes, |slide| {
            slide.check_setup()?;
            slide.check_answer().map_err(at("answer"))
        })
    }

    /// Simulates nothing, and so leaves each slide's answer to an [`AnswerCheck`].
    pub fn read_without_runs(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::read_checking(bytes, Slide::check_setup)
    }

    /// For a draft, which may be empty or hold something that its author has yet to mend.
    pub fn read_draft(bytes: &[u8]) -> Result<Self, FormatError> {
        document::read(bytes, "sequence", VERSION)
    }

    pub fn to_toml(&self) -> String {
        document::to_toml(self)
    }

    fn read_checking(bytes: &[u8], check: SlideCheck) -> Result<Self, FormatError> {
        let document = Document::parse(bytes, "sequence")?;
        let sequence: Self = document.read(VERSION)?;
        (sequence.check(check)).map_err(|fault| fault.within(&document))?;
        Ok(sequence)
    }

    fn check(&self, check: SlideCheck) -> Result<(), Fault> {
        if !(1..=MOST_SLIDES).contains(&self.slides.len()) {
            return Err(at("slides")(format!(
                "A sequence has 1 to {MOST_SLIDES} slides."
            )));
        }
        let mut slides = self.slides.iter().enumerate();
        slides.try_for_each(|(index, slide)| {
            check(slide).map_err(|fault| fault.under(&format!("slides[{index}]")))
        })
    }
}

impl Slide {
    pub fn view(&self) -> &'static str {
        let named = self.view.as_deref().map(|name| one_of(VIEWS, name));
        named.and_then(Result::ok).unwrap_or(VIEWS[0])
    }

    /// The answer with the figures of the slide's run.
    pub fn answer_for(&self, run: Subject) -> Result<Prose, String> {
        let named = Vec::new();
        Scope { own: run, named }.prose(&self.answer)
    }

    /// Tries the answer out. Only one that quotes figures needs the run.
    pub fn check_answer(&self) -> Result<(), String> {
        let mut check = AnswerCheck::new(self);
        loop {
            if let Some(verdict) = check.advance() {
                return verdict;
            }
        }
    }

    fn check_setup(&self) -> Result<(), Fault> {
        for (field, scenario) in [
            ("scenario", Some(&self.scenario)),
            ("pinned", self.pinned.as_ref()),
        ] {
            if let Some(Err(SimError::Invalid(error))) = scenario.map(Simulation::new) {
                return Err(at(error.field)(error.message).under(field));
            }
        }
        if let Some(name) = &self.view {
            one_of(VIEWS, name).map_err(at("view"))?;
        }
        if self.sweep.kernel >= self.scenario.kernels.len() {
            let message = "The scenario has no such kernel. The first is 0.";
            return Err(at("sweep.kernel")(message.to_owned()));
        }
        Ok(())
    }
}
