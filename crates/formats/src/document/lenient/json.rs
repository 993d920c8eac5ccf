//! Respells JSON as people write it, one token at a time, and leaves the grammar to `serde_json`.
//!
//! JSON5 parsers cover comments, trailing commas, bare names and single quotes, but not curly
//! quotes, `#` comments or Python's `None`. Finding those takes this same pass over the tokens.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::marks::closing_quotes;
use crate::FormatError;
use crate::document::token::{first_word, json_number, json_text};
use crate::document::transcript::Writer;

const COMMA_ADVICE: &str = "Write numbers without commas or leading zeros, such as 1024 or 2.5.";

/// Stands for a token that doesn't belong, so that `serde_json` says what does.
const STRAY: &str = "?";

/// A TOML file may open with `[table]`, but never with a brace or a list of values.
pub(super) fn starts_like_json(text: &str) -> bool {
    let text = after_blanks(text);
    let inside = text.trim_start_matches('[');
    match text.len() - inside.len() {
        0 => text.starts_with('{'),
        1 | 2 => !inside.trim_start().starts_with(char::is_alphabetic),
        _ => true,
    }
}

pub(super) fn transcribe(text: &str) -> Result<Writer, FormatError> {
    let mut writer = Writer::default();
    let mut rest = after_blanks(text);
    while !rest.is_empty() || writer.inside().is_some() {
        let origin = text.len() - rest.len();
        match respell(rest, origin, &mut writer) {
            Ok(Some(length)) => rest = after_blanks(&rest[length..]),
            Err(error) if is_sound_so_far(&writer.json) => return Err(error.at(text, origin)),
            _ => {
                writer.token(STRAY, origin);
                break;
            }
        }
    }
    Ok(writer)
}

/// A bad token may only follow from an earlier slip, which is then the one to report.
fn is_sound_so_far(json: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(json).is_err_and(|error| error.is_eof())
}

/// Writes the token that `rest` starts with, and gives its length there. `None` for a stray one.
fn respell(rest: &str, origin: usize, writer: &mut Writer) -> Result<Option<usize>, FormatError> {
    let (inside, previous) = (writer.inside(), writer.json.bytes().next_back());
    let wants_name = inside == Some(b'{') && matches!(previous, Some(b'{' | b','));
    let wants_value = !wants_name && matches!(previous, None | Some(b'[' | b',' | b':'));
    match (rest.chars().next(), inside) {
        (Some(',' | ':'), _) => writer.token(&rest[..1], origin),
        (Some(']'), Some(b'[')) | (Some('}'), Some(b'{')) => writer.close(&rest[..1], origin),
        (Some('[' | '{'), _) if wants_value => writer.value(&rest[..1], origin)?,
        (Some(first), _) if wants_name || wants_value => {
            let Some((json, length)) = name_or_value(rest, first, wants_name)? else {
                return Ok(None);
            };
            if wants_name {
                writer.token(&json, origin);
            } else {
                writer.value(&json, origin)?;
            }
            return Ok(Some(length));
        }
        _ => return Ok(None),
    }
    Ok(Some(1))
}

fn name_or_value(
    rest: &str,
    first: char,
    is_name: bool,
) -> Result<Option<(Cow<'_, str>, usize)>, FormatError> {
    if let Some(closing) = closing_quotes(first) {
        return quoted_text(rest, closing).map(Some);
    }
    let word = first_word(rest);
    let json = match word {
        // In a list, `1,024` would otherwise pass as two numbers.
        _ if matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..])
            || (is_name && first.is_ascii_digit()) =>
        {
            return Err(FormatError::new(COMMA_ADVICE));
        }
        _ if is_name => first.is_alphabetic().then(|| json_text(word).into()),
        "null" | "None" => Some("null".into()),
        "true" | "True" => Some("true".into()),
        "false" | "False" => Some("false".into()),
        _ => json_number(word)
            .or_else(|| Some(json_number(&word.replace('−', "-"))?.into_owned().into())),
    };
    Ok(json.map(|json| (json, word.len())))
}

/// The text in straight double quotes, and its length in `rest`.
fn quoted_text<'a>(rest: &'a str, closing: &str) -> Result<(Cow<'a, str>, usize), FormatError> {
    let mut json = String::from('"');
    let mut chars = rest.chars();
    chars.next();
    loop {
        match chars.next() {
            None | Some('\n') => return Err(FormatError::new("A text lacks its closing quote.")),
            Some(c) if closing.contains(c) => break,
            Some('\\') => match chars.next() {
                Some('\'') => json.push('\''),
                escaped => json.extend(std::iter::once('\\').chain(escaped)),
            },
            Some('"') => json.push_str("\\\""),
            Some('\t') => json.push_str("\\t"),
            Some(c) => json.push(c),
        }
    }
    json.push('"');
    serde_json::from_str::<String>(&json).map_err(|_| {
        FormatError::new("A text has a control character or a stray \\. Write \\\\ for one.")
    })?;
    Ok((json.into(), rest.len() - chars.as_str().len()))
}

/// From the next character that is neither space nor comment.
fn after_blanks(mut text: &str) -> &str {
    loop {
        let is_space = |c: char| c.is_whitespace() || c == '\u{200b}' || c == '\u{feff}';
        text = text.trim_start_matches(is_space);
        let comment_end = match text.as_bytes() {
            [b'/', b'/', ..] | [b'#', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return text,
        };
        text = text.split_once(comment_end).map_or("", |(_, after)| after);
    }
}
