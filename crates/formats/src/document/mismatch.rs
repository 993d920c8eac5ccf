//! What is wrong where a file's content doesn't fit its type, and where.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use crate::FormatError;
use crate::error::{excerpt, quoted, suggestion};

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Mismatch {
    message: String,
    /// Built from the inside out, such as `.kernels[0].threads`.
    path: String,
    offset: Option<usize>,
}

impl Mismatch {
    /// Records that this happened inside the list item `index`, which starts at `offset`.
    pub fn in_item(self, index: usize, offset: usize) -> Self {
        self.inside(&format!("[{index}]"), offset)
    }

    pub fn in_field(self, key: &str, offset: usize) -> Self {
        self.inside(&format!(".{}", excerpt(key)), offset)
    }

    fn inside(mut self, step: &str, offset: usize) -> Self {
        self.path.insert_str(0, step);
        self.offset.get_or_insert(offset);
        self
    }

    /// Of two attempts to read a file, the one that got further says more.
    pub fn or_later(self, other: Self) -> Self {
        // A missing field is noticed at the end of its table, but reported at the start.
        let holds_this = self.path.starts_with(&other.path) && self.path != other.path;
        if holds_this || other.offset > self.offset {
            other
        } else {
            self
        }
    }

    pub fn explain(self, text: &str) -> FormatError {
        let error = FormatError::new(self.message).in_field(self.path.trim_start_matches('.'));
        match self.offset {
            Some(offset) => error.at(text, offset),
            None => error,
        }
    }
}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(message: T) -> Self {
        let mut message = message.to_string();
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        if !message.ends_with(['.', '?']) {
            message.push('.');
        }
        Self {
            message,
            path: String::new(),
            offset: None,
        }
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Unsigned(number) => number.to_string(),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Float(number) => format!("{number:?}"),
            Unexpected::Bool(truth) => truth.to_string(),
            Unexpected::Str(text) => quoted(text),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "a table".to_owned(),
            Unexpected::Unit => "null".to_owned(),
            other => other.to_string(),
        };
        let wanted = in_plain_words(&wanted.to_string());
        Self::custom(format!("Expected {wanted}, but found {found}"))
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }

    fn unknown_variant(written: &str, known: &'static [&'static str]) -> Self {
        let advice = suggestion(written, known);
        Self::custom(format!("{} is unknown. {advice}", quoted(written)))
    }

    fn unknown_field(written: &str, known: &'static [&'static str]) -> Self {
        let advice = suggestion(written, known);
        Self::custom(format!("Unknown field {}. {advice}", quoted(written)))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::custom(format!("The field \"{field}\" is missing"))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::custom(format!("The field \"{field}\" is given twice"))
    }
}

/// Serde describes what it wants by the name of a Rust type.
fn in_plain_words(wanted: &str) -> String {
    match wanted {
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65,535",
        "u32" => "a whole number from 0 to 4,294,967,295",
        "u64" | "usize" => "a whole number, 0 or more",
        "i32" => "a whole number within ±2,147,483,647",
        "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a string" | "variant identifier" => "a text in quotes",
        "a sequence" => "a list",
        _ if wanted == "a map"
            || wanted.starts_with("struct ")
            || wanted.contains("tagged enum") =>
        {
            "a table of named fields"
        }
        _ if wanted.starts_with("enum ") => "a name in quotes",
        _ => wanted,
    }
    .to_owned()
}
