//! A file written out again as standard JSON, with the way back to each place in the file.

use std::ops::Range;

use blockwave_sim::text::count;

use crate::{FormatError, limits};

/// From this length on, a list or table is stepped over by its noted end, not scanned again.
const LONG_BYTES: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Transcript {
    pub source: String,
    pub json: String,
    marks: Vec<Mark>,
    /// The long lists and tables in the JSON, by their starts.
    extents: Vec<Range<usize>>,
}

/// From here to the next mark, the JSON and the source keep step. The limit on a file's size keeps
/// both offsets within 32 bits.
#[derive(Debug)]
struct Mark {
    in_json: u32,
    in_source: u32,
}

impl Transcript {
    pub fn verbatim(source: String) -> Self {
        Self {
            json: source.clone(),
            source,
            ..Self::default()
        }
    }

    /// The offset in the source for one in the JSON.
    pub fn origin(&self, offset: usize) -> usize {
        let passed = (self.marks).partition_point(|mark| mark.in_json as usize <= offset);
        origin_after(&self.marks[..passed], offset)
    }

    /// The length of the list or table that starts here, if it is a long one.
    pub fn noted_length(&self, start: usize) -> Option<usize> {
        let position = self.extents.binary_search_by_key(&start, |it| it.start);
        Some(self.extents[position.ok()?].len())
    }
}

fn origin_after(marks: &[Mark], offset: usize) -> usize {
    let from = |mark: &Mark| offset - mark.in_json as usize + mark.in_source as usize;
    marks.last().map_or(offset, from)
}

/// Writes a transcript, token by token and without spaces, and holds the file to the limits. Each
/// `origin` is a token's offset in the source.
#[derive(Default)]
pub(super) struct Writer {
    pub json: String,
    marks: Vec<Mark>,
    extents: Vec<Range<usize>>,
    /// The positions in `extents` of the lists and tables that have yet to close.
    open: Vec<usize>,
    values: usize,
}

impl Writer {
    pub fn token(&mut self, json: &str, origin: usize) {
        if origin_after(&self.marks, self.json.len()) != origin {
            self.marks.push(Mark {
                in_json: self.json.len() as u32,
                in_source: origin as u32,
            });
        }
        self.json.push_str(json);
    }

    /// A token that is a value, or opens one.
    pub fn value(&mut self, json: &str, origin: usize) -> Result<(), FormatError> {
        self.values += 1;
        self.check_limits(json).map_err(FormatError::new)?;
        if matches!(json, "[" | "{") {
            self.open.push(self.extents.len());
            self.extents.push(self.json.len()..self.json.len());
        }
        self.token(json, origin);
        Ok(())
    }

    /// The bracket that opened the innermost open list or table.
    pub fn inside(&self) -> Option<u8> {
        Some(self.json.as_bytes()[self.extents[*self.open.last()?].start])
    }

    /// A closing bracket, which takes the place of a comma after the last value.
    pub fn close(&mut self, bracket: &str, origin: usize) {
        let before_comma = self.json.strip_suffix(',');
        if before_comma.is_some_and(|json| !json.ends_with(['[', '{', ',', ':'])) {
            self.json.pop();
        }
        self.token(bracket, origin);
        if let Some(position) = self.open.pop() {
            self.extents[position].end = self.json.len();
            if self.extents[position].len() < LONG_BYTES {
                self.extents.truncate(position);
            }
        }
    }

    pub fn finish(mut self, source: String) -> Transcript {
        self.json.shrink_to_fit();
        self.marks.shrink_to_fit();
        Transcript {
            source,
            json: self.json,
            marks: self.marks,
            extents: self.extents,
        }
    }

    fn check_limits(&self, json: &str) -> Result<(), String> {
        if self.open.len() > limits::NESTING {
            let limit = limits::NESTING;
            return Err(format!(
                "Lists and tables are nested too deeply: the limit is {limit} levels."
            ));
        }
        if self.values > limits::VALUES {
            let limit = count(limits::VALUES as u64);
            return Err(format!(
                "The file holds too many values: the limit is {limit}."
            ));
        }
        let is_long = |text: &str| text.len() > limits::TEXT_BYTES;
        if is_long(json) && serde_json::from_str(json).is_ok_and(|text: String| is_long(&text)) {
            let limit = limits::TEXT_BYTES >> 10;
            return Err(format!("A text is too long: the limit is {limit} KiB."));
        }
        Ok(())
    }
}
