//! A parsed file, with the place of each value.

use std::ops::Range;

use crate::{FormatError, limits};

#[derive(Debug)]
pub(super) struct Node {
    pub value: Value,
    /// In bytes of the text, which the file limit keeps within 32 bits.
    pub span: Range<u32>,
}

#[derive(Debug)]
pub(super) enum Value {
    Null,
    Bool(bool),
    Whole(u64),
    Negative(i64),
    Fraction(f64),
    Text(Box<str>),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Debug)]
pub(super) struct Entry {
    pub key: String,
    pub key_offset: usize,
    pub node: Node,
}

impl Node {
    pub fn new(value: Value, span: Range<usize>) -> Self {
        let span = span.start as u32..span.end as u32;
        Self { value, span }
    }

    pub fn field(&self, key: &str) -> Option<&Node> {
        let Value::Table(entries) = &self.value else {
            return None;
        };
        let entry = entries.iter().find(|entry| entry.key == key)?;
        Some(&entry.node)
    }

    /// A text's content, or a number as it was written.
    pub fn as_text<'a>(&'a self, source: &'a str) -> Option<&'a str> {
        match &self.value {
            Value::Text(text) => Some(text),
            Value::Whole(_) | Value::Negative(_) | Value::Fraction(_) => {
                source.get(self.span.start as usize..self.span.end as usize)
            }
            _ => None,
        }
    }
}

impl Value {
    /// Reads a finite number. `256.0` is as whole as `256`.
    pub fn number(written: &str) -> Option<Self> {
        if let Ok(whole) = written.parse() {
            return Some(Self::Whole(whole));
        }
        let value = written.parse().ok().filter(|n: &f64| n.is_finite())?;
        Some(Self::from_float(value))
    }

    pub fn text(text: Box<str>) -> Result<Self, FormatError> {
        if text.len() > limits::TEXT_BYTES {
            let limit = limits::TEXT_BYTES >> 10;
            return Err(FormatError::new(format!(
                "A text is too long: the limit is {limit} KiB."
            )));
        }
        Ok(Self::Text(text))
    }

    pub fn from_float(value: f64) -> Self {
        const EXACT_UP_TO: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        if value.fract() != 0.0 || value.abs() > EXACT_UP_TO {
            Self::Fraction(value)
        } else if value < 0.0 {
            Self::Negative(value as i64)
        } else {
            Self::Whole(value as u64)
        }
    }
}

pub(super) fn check_depth(depth: usize) -> Result<(), FormatError> {
    if depth > limits::NESTING {
        return Err(FormatError::new(format!(
            "Lists and tables are nested too deeply: the limit is {} levels.",
            limits::NESTING
        )));
    }
    Ok(())
}
