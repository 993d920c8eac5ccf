//! The one reader for JSON and TOML files as people save them.
//!
//! Either syntax is parsed to a tree that remembers where each value stood, so that an error can
//! name its line. `deserializer` then reads any serde type from that tree.

mod deserializer;
mod json;
mod mismatch;
mod toml;
mod tree;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::deserializer::Reader;
use self::tree::{Node, Value};
use crate::{FormatError, encoding, typed};

/// Reads JSON or TOML. `what` names the file in messages, such as "pack". A top-level `version`
/// above `newest_version` is refused, and an absent one counts as 1.
pub fn read<T: DeserializeOwned>(
    bytes: &[u8],
    what: &str,
    newest_version: u32,
) -> Result<T, FormatError> {
    Document::parse(bytes, what)?.read(newest_version)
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

/// A parsed file whose type is still open.
#[derive(Debug)]
pub struct Document {
    what: String,
    text: String,
    root: Node,
}

impl Document {
    pub fn parse(bytes: &[u8], what: &str) -> Result<Self, FormatError> {
        let text = without_code_fence(encoding::decode(bytes, what)?);
        let (root, text) = if json::starts_like_json(&text) {
            (json::parse(&text)?, text)
        } else {
            toml::parse(text, what)?
        };
        if !matches!(root.value, Value::Table(_)) {
            return Err(FormatError::new(format!(
                "This is not a {what}: it should be one {{ … }} with named fields."
            )));
        }
        let what = what.to_owned();
        Ok(Self { what, text, root })
    }

    /// Whether the top level has this field.
    pub fn has(&self, field: &str) -> bool {
        self.root.field(field).is_some()
    }

    pub fn read<T: DeserializeOwned>(&self, newest_version: u32) -> Result<T, FormatError> {
        self.check_version(newest_version)?;
        let attempt = |unquote_numbers| Reader::new(&self.root, &self.text, unquote_numbers).read();
        // Serde doesn't say what an untagged enum wants, so "256" is tried as text, then as 256.
        attempt(false).or_else(|first| {
            attempt(true).map_err(|second| first.or_later(second).explain(&self.text))
        })
    }

    /// The line of a field such as `kernels[0].threads`, or of the nearest that holds it.
    pub fn line_of(&self, field: &str) -> Option<usize> {
        let steps = field.split(['.', '[', ']']).filter(|step| !step.is_empty());
        let found = steps.scan(&self.root, |node, step| {
            *node = match &node.value {
                Value::List(items) => items.get(step.parse::<usize>().ok()?),
                _ => node.field(step),
            }?;
            Some(node.span.start as usize)
        });
        Some(crate::error::line_at(&self.text, found.last()?))
    }

    /// The table in this top-level field as a document of its own, if there is one.
    pub(crate) fn narrowed_to(mut self, field: &str) -> Self {
        if let Value::Table(entries) = &mut self.root.value
            && let Some(position) = entries
                .iter()
                .position(|entry| entry.key == field && matches!(entry.node.value, Value::Table(_)))
        {
            self.root = entries.swap_remove(position).node;
        }
        self
    }

    fn check_version(&self, newest: u32) -> Result<(), FormatError> {
        let Some(node) = self.root.field("version") else {
            return Ok(());
        };
        match typed::whole(node.as_text(&self.text).unwrap_or_default()) {
            Ok(found) if found > newest.into() => {
                Err(FormatError::newer_version(&self.what, found, newest))
            }
            Ok(1..) => Ok(()),
            _ => Err(
                FormatError::new(format!("Expected a format version, such as {newest}."))
                    .in_field("version")
                    .at(&self.text, node.span.start as usize),
            ),
        }
    }
}

/// Drops the fence lines around text copied from Markdown, and keeps the line numbers.
fn without_code_fence(text: String) -> String {
    let body = text.trim();
    match body
        .strip_suffix("```")
        .and_then(|body| body.split_once('\n'))
    {
        Some((opening, inside)) if opening.starts_with("```") => {
            let before = &text[..text.len() - text.trim_start().len()];
            format!("{before}\n{inside}")
        }
        _ => text,
    }
}
