//! What `serde` and `serde_json` report, in words for the person who wrote the file.

use serde_path_to_error::Segment;

use super::part::Part;
use super::transcript::Transcript;
use crate::FormatError;
use crate::error::{excerpt, quoted, suggestion};

pub(super) fn bad_syntax(error: &serde_json::Error, transcript: &Transcript) -> FormatError {
    let earlier_lines = transcript.json.split_inclusive('\n').take(error.line() - 1);
    let offset = earlier_lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let origin = transcript.origin(offset);
    let rest = transcript.source.get(origin..).filter(|_| !error.is_eof());
    let name = || transcript.json.get(..offset)?.rsplit('"').nth(1);
    let wanted = match without_place(error).as_str() {
        "expected `,` or `]`" => "a comma or ]",
        "expected `,` or `}`" => "a comma or }",
        "expected `:`" => &format!("a colon after {}", quoted(name().unwrap_or_default())),
        "key must be a string" => "a field's name",
        "trailing characters" => "the end of the file",
        "expected value" => "a finite number, a text in quotes, [ or {",
        _ if error.is_eof() => "more",
        other => return FormatError::new(sentence(other)).at(&transcript.source, origin),
    };
    FormatError::new(match rest.and_then(|rest| rest.lines().next()) {
        Some(found) => format!("Expected {wanted}, but found {}.", quoted(found)),
        None => format!("Expected {wanted}, but the file ends here. Is it cut short?"),
    })
    .at(&transcript.source, origin)
}

/// Where a file's content doesn't fit its type, and how.
pub(super) struct Mismatch<'a> {
    message: String,
    /// Such as `.kernels[0].threads`.
    path: String,
    place: Option<Part<'a>>,
}

impl<'a> Mismatch<'a> {
    pub fn new(error: &serde_path_to_error::Error<serde_json::Error>, root: Part<'a>) -> Self {
        let steps = error.path().iter().filter_map(|segment| match segment {
            Segment::Seq { index } => Some((index.to_string(), format!("[{index}]"))),
            Segment::Map { key } => Some((key.clone(), format!(".{}", excerpt(key)))),
            Segment::Enum { .. } | Segment::Unknown => None,
        });
        let (steps, path): (Vec<String>, String) = steps.unzip();
        let message = without_place(error.inner());
        Self {
            message: sentence(&reworded(&message).unwrap_or(message)),
            path,
            place: root.follow(steps.iter().map(String::as_str)),
        }
    }

    /// Of two attempts to read a file, the one that got further says more.
    pub fn or_later(self, other: Self) -> Self {
        // A missing field is noticed at the end of its table, but reported at the start.
        let holds_this = self.path.starts_with(&other.path) && self.path != other.path;
        if holds_this || other.place.map(Part::origin) > self.place.map(Part::origin) {
            other
        } else {
            self
        }
    }

    pub fn explain(self) -> FormatError {
        let error = FormatError::new(self.message).in_field(self.path.trim_start_matches('.'));
        (self.place.map(Part::line).into_iter()).fold(error, FormatError::on_line)
    }
}

fn without_place(error: &serde_json::Error) -> String {
    let place = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().trim_end_matches(&place).to_owned()
}

fn sentence(message: &str) -> String {
    let mut sentence = message.to_owned();
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if !sentence.ends_with(['.', '?']) {
        sentence.push('.');
    }
    sentence
}

/// The messages of `serde::de::Error`, which `serde_json` hands on only as text.
fn reworded(message: &str) -> Option<String> {
    let (found, wanted) = message.rsplit_once(", expected ").unwrap_or((message, ""));
    let (_, name) = found.split_once('`').unwrap_or_default();
    let (name, _) = name.rsplit_once('`').unwrap_or_default();
    let advice = || {
        let known: Vec<&str> = wanted.split('`').skip(1).step_by(2).collect();
        suggestion(name, &known)
    };
    Some(match found.splitn(3, ' ').collect::<Vec<_>>()[..] {
        ["unknown", "field", _] => format!("Unknown field {}. {}", quoted(name), advice()),
        ["unknown", "variant", _] => format!("{} is unknown. {}", quoted(name), advice()),
        ["missing", "field", _] => format!("The field \"{name}\" is missing"),
        ["duplicate", "field", _] => format!("The field \"{name}\" is given twice"),
        ["invalid", "length", length] => {
            let wanted: u64 = wanted.split(' ').find_map(|word| word.parse().ok())?;
            format!("Expected a list of {wanted} values, but found {length}")
        }
        ["invalid", "type:" | "value:", found] => {
            let found = match (found, found.strip_prefix("string ")) {
                (_, Some(text)) => quoted(&serde_json::from_str(text).unwrap_or(text.to_owned())),
                ("sequence", _) => "a list".to_owned(),
                ("map", _) => "a table".to_owned(),
                _ if name.is_empty() => found.to_owned(),
                _ => name.to_owned(),
            };
            format!("Expected {}, but found {found}", in_plain_words(wanted))
        }
        _ => return None,
    })
}

/// Serde describes what it wants by the name of a Rust type.
fn in_plain_words(wanted: &str) -> &str {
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
}
