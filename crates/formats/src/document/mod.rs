//! The one reader for JSON and TOML files.
//!
//! Either syntax becomes a transcript in standard JSON, which `serde_json` reads and which leads
//! back to the file's lines. The version 1 formats also pass through the `lenient` shim.

mod lenient;
mod part;
mod token;
mod toml;
mod transcript;
mod wording;

use std::ops::Range;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use self::part::Part;
use self::transcript::Transcript;
use self::wording::Mismatch;
use crate::{FormatError, encoding, typed};

/// Reads a version 1 format in JSON or TOML, as people write them. `what` names the file in
/// messages, such as "pack". A top-level `version` above `newest_version` is refused, and an absent
/// one counts as 1.
pub fn read<T: DeserializeOwned>(
    bytes: &[u8],
    what: &str,
    newest_version: u32,
) -> Result<T, FormatError> {
    Document::parse(bytes, what)?.read(newest_version)
}

/// As [`read`], for every new format: it takes only standard JSON or TOML, and only values of the
/// types that `T` asks for.
pub fn read_strict<T: DeserializeOwned>(
    bytes: &[u8],
    what: &str,
    newest_version: u32,
) -> Result<T, FormatError> {
    let text = encoding::decode(bytes, what)?;
    let transcript = if text.trim_start().starts_with('{') {
        Transcript::verbatim(text)
    } else {
        toml::check(&text, what)?;
        toml::transcribe(&text)?.finish(text)
    };
    let document = Document::new(transcript, what)?;
    document.check_version(newest_version)?;
    let root = document.root();
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(root.json))
        .map_err(|error| Mismatch::new(&error, root).explain())
}

/// # Panics
/// If `T` is a type that JSON can't hold, such as a map whose keys are not text.
pub fn to_json<T: Serialize>(value: &T) -> String {
    serde_json::to_string_pretty(value).expect("the type has a JSON form") + "\n"
}

/// # Panics
/// If `T` is a type that TOML can't hold, such as a list with a `None` in it.
pub fn to_toml<T: Serialize>(value: &T) -> String {
    ::toml::to_string(value).expect("the type has a TOML form")
}

/// A parsed file of a version 1 format, whose type is still open.
#[derive(Debug)]
pub struct Document {
    what: String,
    transcript: Transcript,
    /// In the transcript's JSON.
    root: Range<usize>,
}

impl Document {
    pub fn parse(bytes: &[u8], what: &str) -> Result<Self, FormatError> {
        let text = encoding::decode(bytes, what)?;
        Self::new(lenient::transcribe(text, what)?, what)
    }

    /// Whether the top level has this field.
    pub fn has(&self, field: &str) -> bool {
        self.root().field(field).is_some()
    }

    pub fn read<T: DeserializeOwned>(&self, newest_version: u32) -> Result<T, FormatError> {
        self.check_version(newest_version)?;
        lenient::read(self.root())
    }

    /// The line of a field such as `kernels[0].threads`, or of the nearest that holds it.
    pub fn line_of(&self, field: &str) -> Option<usize> {
        let steps = field.split(['.', '[', ']']).filter(|step| !step.is_empty());
        Some(self.root().follow(steps)?.line())
    }

    /// The table in this top-level field as a document of its own, if there is one.
    pub(crate) fn narrowed_to(self, field: &str) -> Self {
        let table = (self.root().fields()).find(|(name, value)| name == field && value.is_table());
        let root = table.map_or(self.root.clone(), |(_, table)| table.range());
        Self { root, ..self }
    }

    fn new(transcript: Transcript, what: &str) -> Result<Self, FormatError> {
        serde_json::from_str::<IgnoredAny>(&transcript.json)
            .map_err(|error| wording::bad_syntax(&error, &transcript))?;
        let root = Part::whole(&transcript);
        if !root.is_table() {
            return Err(FormatError::new(format!(
                "This is not a {what}: it should be one {{ … }} with named fields."
            )));
        }
        Ok(Self {
            what: what.to_owned(),
            root: root.range(),
            transcript,
        })
    }

    fn root(&self) -> Part<'_> {
        Part::new(&self.transcript, self.root.clone())
    }

    fn check_version(&self, newest: u32) -> Result<(), FormatError> {
        let Some(version) = self.root().field("version") else {
            return Ok(());
        };
        match typed::whole(&version.as_written().unwrap_or_default()) {
            Ok(found) if found > newest.into() => {
                Err(FormatError::newer_version(&self.what, found, newest))
            }
            Ok(1..) => Ok(()),
            _ => Err(
                FormatError::new(format!("Expected a format version, such as {newest}."))
                    .in_field("version")
                    .on_line(version.line()),
            ),
        }
    }
}
