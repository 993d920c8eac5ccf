//! TOML, also after a word processor has curled its quotes.

use blockwave_sim::text::count;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::tree::{Entry, Node, Value, check_depth};
use crate::error::quoted;
use crate::{FormatError, limits};

/// Gives the tree, and the text that its places refer to.
pub(super) fn parse(text: String, what: &str) -> Result<(Node, String), FormatError> {
    if text.len() > limits::TOML_BYTES {
        return Err(limits::too_large("TOML file", limits::TOML_BYTES));
    }
    if !text.contains('=') || text.trim_start().starts_with('<') {
        return Err(FormatError::new(format!(
            "This is not a {what}: it is neither JSON nor TOML."
        )));
    }
    if most_fields(&text) > limits::TOML_FIELDS {
        let limit = count(limits::TOML_FIELDS as u64);
        return Err(FormatError::new(format!(
            "This TOML file has too many fields: the limit is {limit}."
        )));
    }
    match parse_strict(&text) {
        Ok(root) => Ok((root, text)),
        Err(error) => {
            let plain = straightened(&text);
            if plain == text {
                return Err(error);
            }
            Ok((parse_strict(&plain)?, plain))
        }
    }
}

/// An upper bound: each field or table takes an `=`, a bracket, or a dot that is no decimal point.
fn most_fields(text: &str) -> usize {
    let stretches = text.split(['=', '[', '{', ',', '\n']);
    let dots = stretches.map(|stretch| stretch.matches('.').count().saturating_sub(1));
    text.matches(['=', '[', '{']).count() + dots.sum::<usize>()
}

fn parse_strict(text: &str) -> Result<Node, FormatError> {
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = text.lines().nth(crate::error::line_at(text, offset) - 1);
        let line = quoted(line.unwrap_or_default().trim());
        FormatError::new(format!("{line} is not valid TOML: {}.", error.message())).at(text, offset)
    })?;
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    node(root, text, 0)
}

fn node(parsed: Spanned<DeValue<'_>>, text: &str, depth: usize) -> Result<Node, FormatError> {
    let span = parsed.span();
    check_depth(depth).map_err(|error| error.at(text, span.start))?;
    let no_number = || FormatError::new("Expected a finite number.").at(text, span.start);
    let value = match parsed.into_inner() {
        DeValue::String(string) => {
            Value::text(string.into()).map_err(|error| error.at(text, span.start))?
        }
        DeValue::Boolean(truth) => Value::Bool(truth),
        DeValue::Datetime(date) => Value::Text(date.to_string().into()),
        DeValue::Float(float) => Value::number(float.as_str()).ok_or_else(no_number)?,
        DeValue::Integer(integer) => u64::from_str_radix(integer.as_str(), integer.radix())
            .map(Value::Whole)
            .ok()
            .or_else(|| Value::number(integer.as_str()).filter(|_| integer.radix() == 10))
            .ok_or_else(no_number)?,
        DeValue::Array(items) => {
            let items = items.into_iter().map(|item| node(item, text, depth + 1));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let mut entries = Vec::new();
            for (key, value) in table {
                entries.push(Entry {
                    key_offset: key.span().start,
                    key: key.into_inner().into_owned(),
                    node: node(value, text, depth + 1)?,
                });
            }
            entries.sort_by_key(|entry| entry.key_offset);
            Value::Table(entries)
        }
    };
    Ok(Node::new(value, span))
}

/// Straightens curly quotes that delimit a text, and odd spaces and minus signs outside texts.
fn straightened(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut closing: Option<(&str, char)> = None;
    for c in text.chars() {
        let straight;
        (straight, closing) = match (closing, c) {
            (_, '\n') => (c, None),
            (Some((marks, mark)), _) if marks.contains(c) => (mark, None),
            (Some(_), _) => (c, closing),
            (None, '"') => (c, Some(("\"", c))),
            (None, '\'') => (c, Some(("'", c))),
            (None, '“' | '”' | '„') => ('"', Some(("“”\"", '"'))),
            (None, '‘' | '’') => ('\'', Some(("‘’'", '\''))),
            (None, '−') => ('-', None),
            (None, _) if c.is_whitespace() || c == '\u{200b}' => (' ', None),
            (None, _) => (c, None),
        };
        plain.push(straight);
    }
    plain
}
