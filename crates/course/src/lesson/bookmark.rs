//! How far a student has come in a lesson that they have not finished.

use std::collections::BTreeMap;

use blockwave_formats::{FormatError, document};
use serde::{Deserialize, Serialize};

use crate::exercise::dice::hash;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bookmark {
    version: u32,
    /// Counts from 0.
    pub step: usize,
    /// The choice that was made at each step.
    pub predictions: BTreeMap<usize, usize>,
}

impl Default for Bookmark {
    fn default() -> Self {
        Self {
            version: VERSION,
            step: 0,
            predictions: BTreeMap::new(),
        }
    }
}

impl Bookmark {
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        document::read_strict(bytes, "bookmark", VERSION)
    }

    pub fn to_json(&self) -> String {
        document::to_json(self)
    }

    /// Stands in for the id that a teacher's own lesson lacks. An edited lesson gets another.
    pub fn id_of_own(lesson: &str) -> String {
        format!("own-{:016x}", hash([lesson]))
    }
}
