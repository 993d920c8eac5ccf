//! One value of a transcript, as a stretch of its JSON. Nothing is built until it is asked for.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::IgnoredAny;

use super::token::first_word;
use super::transcript::Transcript;
use crate::error::line_at;

#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub json: &'a str,
    transcript: &'a Transcript,
}

impl<'a> Part<'a> {
    pub fn new(transcript: &'a Transcript, range: Range<usize>) -> Self {
        let json = transcript.json[range].trim_ascii();
        Self { json, transcript }
    }

    pub fn whole(transcript: &'a Transcript) -> Self {
        Self::new(transcript, 0..transcript.json.len())
    }

    pub fn range(self) -> Range<usize> {
        let start = self.json.as_ptr().addr() - self.transcript.json.as_ptr().addr();
        start..start + self.json.len()
    }

    /// Its offset in the file.
    pub fn origin(self) -> usize {
        self.transcript.origin(self.range().start)
    }

    pub fn line(self) -> usize {
        line_at(&self.transcript.source, self.origin())
    }

    pub fn is_table(self) -> bool {
        self.json.starts_with('{')
    }

    pub fn is_list(self) -> bool {
        self.json.starts_with('[')
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        let inside = self.json.strip_prefix('"')?.strip_suffix('"')?;
        if inside.contains('\\') {
            return serde_json::from_str(self.json).ok().map(Cow::Owned);
        }
        Some(inside.into())
    }

    /// A text's content, or a number as the file spells it.
    pub fn as_written(self) -> Option<Cow<'a, str>> {
        match self.json.as_bytes() {
            [b'-' | b'0'..=b'9', ..] => {
                Some(first_word(&self.transcript.source[self.origin()..]).into())
            }
            _ => self.text(),
        }
    }

    /// A list's items. Any other value is its own only item.
    pub fn items(self) -> Parts<'a> {
        let json = &self.json[usize::from(self.is_list())..];
        Parts(Self { json, ..self })
    }

    /// A table's names and values, in the file's order and with any repeats.
    pub fn fields(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        let json = self.json.strip_prefix('{').unwrap_or_default();
        let mut parts = Parts(Self { json, ..self });
        std::iter::from_fn(move || Some((parts.next()?.text()?, parts.next()?)))
    }

    pub fn field(self, wanted: &str) -> Option<Self> {
        (self.fields()).find_map(|(name, value)| (name == wanted).then_some(value))
    }

    /// The last value that these names and indices lead to, if the first leads anywhere.
    pub fn follow(self, steps: impl Iterator<Item = impl AsRef<str>>) -> Option<Self> {
        let reached = steps.scan(self, |part, step| {
            let step = step.as_ref();
            *part = (part.field(step)).or_else(|| part.items().nth(step.parse().ok()?))?;
            Some(*part)
        });
        reached.last()
    }
}

/// The values that stand between commas or colons, up to a closing bracket.
pub(super) struct Parts<'a>(Part<'a>);

impl<'a> Iterator for Parts<'a> {
    type Item = Part<'a>;

    fn next(&mut self) -> Option<Part<'a>> {
        let rest = self.0.json.trim_ascii_start();
        self.0.json = rest;
        let length = match rest.bytes().next()? {
            b']' | b'}' => None,
            b'-' | b'0'..=b'9' => Some(first_word(rest).len()),
            _ => (self.0.transcript.noted_length(self.0.range().start)).or_else(|| {
                let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
                values.next()?.ok().map(|_| values.byte_offset())
            }),
        }?;
        let (json, after) = rest.split_at(length);
        self.0.json = after.trim_ascii_start().get(1..).unwrap_or_default();
        Some(Part { json, ..self.0 })
    }
}
