//! What a student has done. Copies from two tabs or two machines merge without losing either's work.

use std::collections::{BTreeMap, BTreeSet};

use blockwave_formats::FormatError;
use blockwave_formats::document::{self, Document};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    version: u32,
    /// How often it was cleared, so that another tab's copy doesn't bring everything back.
    #[serde(default)]
    clearings: u32,
    /// The ids of completed lessons.
    #[serde(default)]
    lessons: BTreeSet<String>,
    /// The numbers of solved problems, for each set of problems.
    solved: BTreeMap<String, BTreeSet<u32>>,
    /// What was last typed into each field.
    #[serde(default)]
    typed: BTreeMap<String, Typed>,
}

/// Ordered by time first, so that the later of two is the greater.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Typed {
    at_ms: u64,
    text: String,
}

impl Progress {
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        // The page reads its own copy at every keystroke, and no limit on a file may lock that away.
        if let Ok(
            own @ Self {
                version: VERSION, ..
            },
        ) = serde_json::from_slice(bytes)
        {
            return Ok(own);
        }
        let document = Document::parse(bytes, "progress file")?;
        if document.has("problems") || document.has("answers") || document.has("kernels") {
            return Err(FormatError::new(
                "This is another kind of Blockwave file, not exported progress.",
            ));
        }
        document.read(VERSION)
    }

    pub fn to_json(&self) -> String {
        document::to_json(self)
    }

    /// Takes in another tab's copy. Merging in either order gives the same result.
    pub fn merge(&mut self, other: Self) {
        match other.clearings.cmp(&self.clearings) {
            std::cmp::Ordering::Greater => *self = other,
            std::cmp::Ordering::Equal => self.import(other),
            std::cmp::Ordering::Less => {}
        }
    }

    /// Adds an exported copy, even one from before a clearing.
    pub fn import(&mut self, other: Self) {
        self.lessons.extend(other.lessons);
        for (set, numbers) in other.solved {
            self.solved.entry(set).or_default().extend(numbers);
        }
        for (field, typed) in other.typed {
            if self.typed.get(&field).is_none_or(|own| *own < typed) {
                self.typed.insert(field, typed);
            }
        }
    }

    pub fn clear(&mut self) {
        *self = Self {
            clearings: self.clearings.saturating_add(1),
            ..Self::default()
        };
    }

    pub fn complete_lesson(&mut self, id: &str) {
        self.lessons.insert(id.to_owned());
    }

    pub fn has_completed(&self, lesson: &str) -> bool {
        self.lessons.contains(lesson)
    }

    pub fn solve(&mut self, set: &str, number: u32) {
        let numbers = self.solved.entry(set.to_owned()).or_default();
        numbers.insert(number);
    }

    pub fn has_solved(&self, set: &str, number: u32) -> bool {
        (self.solved.get(set)).is_some_and(|numbers| numbers.contains(&number))
    }

    pub fn solved_count(&self, set: &str) -> usize {
        self.solved.get(set).map_or(0, BTreeSet::len)
    }

    /// Empty if nothing was typed there.
    pub fn typed(&self, field: &str) -> &str {
        self.typed.get(field).map_or("", |typed| &typed.text)
    }

    /// Each field that holds some text, with that text.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = (self.typed.iter()).map(|(field, typed)| (field.as_str(), typed.text.as_str()));
        all.filter(|(_, text)| !text.is_empty())
    }

    /// How often it was cleared.
    pub fn clearings(&self) -> u32 {
        self.clearings
    }

    /// The new text outranks the old even if the clock has gone back.
    pub fn type_in(&mut self, field: &str, text: &str, now_ms: u64) {
        let after_last = (self.typed.get(field)).map_or(0, |last| last.at_ms.saturating_add(1));
        let typed = Typed {
            at_ms: now_ms.max(after_last),
            text: text.to_owned(),
        };
        self.typed.insert(field.to_owned(), typed);
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            version: VERSION,
            clearings: 0,
            lessons: BTreeSet::new(),
            solved: BTreeMap::new(),
            typed: BTreeMap::new(),
        }
    }
}
