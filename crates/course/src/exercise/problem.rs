//! One posed problem, and its form as plain text.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::Arithmetic;

use super::figure::{Chip, Timeline};
use super::part::Part;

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
    pub(super) fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub(super) fn rules(rules: &[&str]) -> Self {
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
