//! A project: a CUDA program with its further files, its input, and the GPU to run it on.

mod contents;
pub mod examples;
mod knobs;
mod opening;
mod registers;
mod shelf;

use std::collections::BTreeMap;

use blockwave_sim::Scenario;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::scenario::GpuSpec;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::contents::Contents;
pub use self::knobs::Knob;
pub use self::opening::is_program;
pub use self::registers::registers;
pub use self::shelf::Shelf;
use crate::error::quoted;
use crate::{FormatError, encoding, limits, link};

const VERSION: u32 = 1;
const FIRST_GPU: &str = "h100-sxm";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Project {
    version: u32,
    /// The name of the file that is compiled.
    pub name: String,
    pub source: String,
    /// Headers to include, and data to read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<File>,
    /// As typed after the program's name in a shell.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub arguments: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stdin: String,
    pub gpu: GpuSpec,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mps_percent: Option<f64>,
    /// By a kernel's name, the registers of each thread, in place of the estimate.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub registers: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub name: String,
    pub contents: Contents,
}

impl Project {
    pub fn new(name: &str, source: &str) -> Self {
        Self {
            version: VERSION,
            name: name.to_owned(),
            source: source.to_owned(),
            files: Vec::new(),
            arguments: String::new(),
            stdin: String::new(),
            gpu: GpuSpec {
                preset: Some(FIRST_GPU.to_owned()),
                ..GpuSpec::default()
            },
            mps_percent: None,
            registers: BTreeMap::new(),
        }
    }

    /// A program that launches one of a scenario's kernels, on the same GPU.
    pub fn of_kernel(scenario: &Scenario, kernel: usize) -> Option<Self> {
        let source = blockwave_sim::coverage::program(scenario.kernels.get(kernel)?);
        let process = scenario
            .processes
            .get(scenario.process_of(kernel).unwrap_or(0));
        Some(Self {
            gpu: scenario.gpu.clone(),
            mps_percent: process.and_then(|process| process.mps_percent),
            ..Self::new("playground.cu", &source)
        })
    }

    pub fn on_gpu_of(self, other: &Self) -> Self {
        Self {
            gpu: other.gpu.clone(),
            mps_percent: other.mps_percent,
            ..self
        }
    }

    pub fn from_json(json: &[u8]) -> Result<Self, FormatError> {
        let project: Self = read_json(json, "program", VERSION)?;
        Gpu::from_spec(&project.gpu).map_err(|error| FormatError::new(error.to_string()))?;
        Ok(project)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a project has a JSON form")
    }

    /// Reads the value of a link's `program`.
    pub fn unpack(text: &str) -> Result<Self, FormatError> {
        Self::from_json(&link::unpack(text)?)
    }

    pub fn pack(&self) -> String {
        link::pack(self.to_json().as_bytes())
    }

    pub fn size_in_bytes(&self) -> usize {
        let files = self.files.iter().map(|file| file.contents.bytes().len());
        self.source.len() + self.stdin.len() + files.sum::<usize>()
    }

    pub fn file(&self, name: &str) -> Option<&File> {
        self.files.iter().find(|file| file.name == name)
    }

    /// The text of the program or of a further file, if it can be edited.
    pub fn text(&self, name: &str) -> Option<&str> {
        if name == self.name {
            return Some(&self.source);
        }
        match &self.file(name)?.contents {
            Contents::Text(text) => Some(text),
            Contents::Bytes(_) => None,
        }
    }

    pub fn set_text(&mut self, name: &str, text: String) {
        if name == self.name {
            self.source = text;
        } else if let Some(file) = self.files.iter_mut().find(|file| file.name == name) {
            file.contents = Contents::Text(text);
        }
    }

    pub fn add_empty_file(&mut self, name: &str) -> Result<(), FormatError> {
        if name.is_empty() {
            return Err(FormatError::new("Give the file a name, such as helper.h."));
        }
        if name == self.name || self.file(name).is_some() {
            let message = format!("There is already a file called {}.", quoted(name));
            return Err(FormatError::new(message));
        }
        self.files.push(File {
            name: name.to_owned(),
            contents: Contents::Text(String::new()),
        });
        Ok(())
    }

    /// The name and text of the file that an `#include` means. A browser gives no folders, so
    /// `"../common/book.h"` finds `book.h`.
    pub fn header(&self, included: &str) -> Option<(&str, String)> {
        let bare = included.rsplit(['/', '\\']).next()?;
        let file = self.file(included).or_else(|| self.file(bare))?;
        let text = match &file.contents {
            Contents::Text(text) => text.clone(),
            Contents::Bytes(bytes) => encoding::decode(bytes, "header").ok()?,
        };
        Some((&file.name, text))
    }

    pub fn argument_list(&self) -> Result<Vec<String>, FormatError> {
        shlex::split(&self.arguments).ok_or_else(|| {
            FormatError::new(
                "The arguments have a quote that is not closed, or end in a backslash.",
            )
        })
    }

    /// Whether the two differ at most in the GPU that they run on.
    pub fn has_work_of(&self, other: &Self) -> bool {
        (&self.name, &self.source, &self.files) == (&other.name, &other.source, &other.files)
            && (&self.arguments, &self.stdin) == (&other.arguments, &other.stdin)
    }

    /// Whether it holds all the text and all the files that `other` does.
    pub fn only_adds_to(&self, other: &Self) -> bool {
        (&self.name, &self.source, &self.stdin) == (&other.name, &other.source, &other.stdin)
            && other.files.iter().all(|file| self.files.contains(file))
    }

    /// Whether losing it would lose something that the user wrote or opened.
    pub fn is_own(&self) -> bool {
        let is_blank = self.source.trim().is_empty();
        let is_given = is_blank || examples::all().any(|example| example.source == self.source);
        !(is_given && self.files.is_empty() && self.stdin.is_empty())
    }
}

/// Only the page writes these, and a source file is longer than `document` lets a text be.
fn read_json<T: DeserializeOwned>(json: &[u8], what: &str, newest: u32) -> Result<T, FormatError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    if json.len() > limits::LINK_BYTES {
        return Err(limits::too_large(what, limits::LINK_BYTES));
    }
    let damaged = |error| FormatError::new(format!("This {what} is damaged: {error}."));
    let Versioned { version } = serde_json::from_slice(json).map_err(damaged)?;
    if version > newest.into() {
        return Err(FormatError::newer_version(what, version, newest));
    }
    serde_json::from_slice(json).map_err(damaged)
}
