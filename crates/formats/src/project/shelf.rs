//! The projects that a browser keeps.

use serde::{Deserialize, Serialize};

use super::{Project, read_json};
use crate::{FormatError, limits};

const VERSION: u32 = 1;
const MOST_PROJECTS: usize = 20;
/// Browsers give a site about 5 MB of storage, and progress needs some of it.
const MOST_BYTES: usize = limits::PROJECT_BYTES * 2;

/// The project that was last on show, and then the user's own earlier ones, from the newest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shelf {
    version: u32,
    projects: Vec<Project>,
}

impl Default for Shelf {
    fn default() -> Self {
        Self {
            version: VERSION,
            projects: Vec::new(),
        }
    }
}

impl Shelf {
    pub fn from_json(json: &[u8]) -> Result<Self, FormatError> {
        read_json(json, "list of programs", VERSION)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a shelf has a JSON form")
    }

    pub fn projects(&self) -> &[Project] {
        &self.projects
    }

    /// Puts a project first. It takes the place of the one that it was `edited_from` and of no
    /// other, so two windows can't write over each other's work.
    pub fn put(&mut self, project: &Project, edited_from: Option<&Project>) {
        let is_superseded = |it: &Project| it.has_work_of(project) || Some(it) == edited_from;
        self.projects.retain(|it| it.is_own() && !is_superseded(it));
        let mut bytes = project.size_in_bytes();
        self.projects.retain(|it| {
            let fits = bytes + it.size_in_bytes() <= MOST_BYTES;
            bytes += if fits { it.size_in_bytes() } else { 0 };
            fits
        });
        self.projects.insert(0, project.clone());
        self.projects.truncate(MOST_PROJECTS);
    }
}
