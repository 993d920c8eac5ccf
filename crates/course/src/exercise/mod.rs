//! Exercises: seeded problems, and the checking of answers as people type them.
//!
//! A kind and a seed give the same figures and the same right answers in every release, because
//! graded work depends on them. So a kind computes its answer from the rules that it states, and
//! tests hold the simulator to that answer. Wording may improve; a new form needs a new kind.

pub(crate) mod dice;
mod figure;
mod kinds;
mod machine;
mod part;
pub(crate) mod reading;

use blockwave_sim::Scenario;
use blockwave_sim::scenario::Arithmetic;

use self::dice::Dice;
pub use self::figure::{Bar, Chip, Resident, Timeline};
pub use self::kinds::KINDS;
pub use self::part::{Part, Verdict};

/// A family of problems.
#[derive(Debug)]
pub struct Kind {
    pub id: &'static str,
    pub title: &'static str,
    /// The heading that it stands under.
    pub topic: &'static str,
    /// The different questions that it asks. Seed 1 asks the first, and later seeds take turns.
    pub forms: &'static [&'static str],
    generate: fn(&mut Dice) -> Problem,
}

/// In its texts, backticks mark code.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Holds all that is needed to solve it.
    pub statement: Vec<Passage>,
    /// A teacher's own problem may leave it out.
    pub arithmetic: Option<Arithmetic>,
    pub parts: Vec<Part>,
    pub hint: String,
    /// Step by step.
    pub solution: Vec<String>,
    /// The run that the problem is about.
    pub scenario: Option<Scenario>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Passage {
    Text(String),
    Code(String),
    /// Named figures.
    Facts(Vec<(&'static str, String)>),
    /// The first row holds the headings.
    Table(Vec<Vec<String>>),
    Rules(Vec<String>),
    Chip(Chip),
    Timeline(Timeline),
}

impl Kind {
    pub fn named(id: &str) -> Result<&'static Self, String> {
        let wanted = id.trim().to_lowercase().replace(['_', ' '], "-");
        KINDS.iter().find(|kind| kind.id == wanted).ok_or_else(|| {
            let ids: Vec<&str> = KINDS.iter().map(|kind| kind.id).collect();
            let id: String = id.chars().take(40).collect();
            format!(
                "There is no exercise kind \"{id}\". The kinds are: {}.",
                ids.join(", ")
            )
        })
    }

    pub fn problem(&self, seed: u64) -> Problem {
        (self.generate)(&mut Dice::new(self, seed))
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Problem {
    /// The whole problem as plain text, figures included.
    pub fn question(&self) -> String {
        let statement = self.statement.iter().map(Passage::to_text);
        let note = self.arithmetic_note();
        let note = note.map(|(name, meaning)| format!("{name}: {meaning}"));
        let parts = self.lettered(|part| match part.options() {
            [] if part.unit().is_empty() => part.label.clone(),
            [] => format!("{} ({})", part.label, part.unit()),
            options => format!("{} [{}]", part.label, options.join(" | ")),
        });
        let paragraphs: Vec<String> = statement.chain(note).chain([parts.join("\n")]).collect();
        paragraphs.join("\n\n")
    }

    /// Every right answer to every part, on one line.
    pub fn answer(&self) -> String {
        self.lettered(Part::key).join("; ")
    }

    /// Which arithmetic the problem wants, and what that means.
    pub fn arithmetic_note(&self) -> Option<(&'static str, &'static str)> {
        Some(match self.arithmetic? {
            Arithmetic::Textbook => (
                "Textbook arithmetic",
                "warps of 32 threads come whole, nothing else is padded, and there are no overheads.",
            ),
            Arithmetic::Hardware => (
                "Hardware arithmetic",
                "round as a real GPU does, by the rules given here.",
            ),
        })
    }

    /// `(a) `, `(b) ` and so on, or nothing for a lone part.
    pub fn letter(&self, part: usize) -> String {
        match ('a'..='z').nth(part) {
            Some(letter) if self.parts.len() > 1 => format!("({letter}) "),
            _ => String::new(),
        }
    }

    fn lettered(&self, text: impl Fn(&Part) -> String) -> Vec<String> {
        let parts = self.parts.iter().enumerate();
        let lettered = parts.map(|(index, part)| self.letter(index) + &text(part));
        lettered.collect()
    }
}

impl Passage {
    fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    fn rules(rules: &[&str]) -> Self {
        Self::Rules(rules.iter().map(|&rule| rule.to_owned()).collect())
    }

    fn to_text(&self) -> String {
        let indented = |lines: Vec<String>| format!("  {}", lines.join("\n  "));
        match self {
            Self::Text(text) => text.clone(),
            Self::Code(code) => indented(code.lines().map(str::to_owned).collect()),
            Self::Facts(facts) => {
                let lines = facts.iter().map(|(name, value)| format!("{name}: {value}"));
                indented(lines.collect())
            }
            Self::Table(rows) => indented(rows.iter().map(|row| row.join(" | ")).collect()),
            Self::Rules(rules) => indented(rules.iter().map(|rule| format!("- {rule}")).collect()),
            Self::Chip(chip) => indented((0..chip.sms.len()).map(|sm| chip.in_words(sm)).collect()),
            Self::Timeline(timeline) => indented(timeline.in_words()),
        }
    }
}
