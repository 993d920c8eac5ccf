//! TOML, parsed by the `toml` crate and transcribed.

use blockwave_sim::text::count;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::token::{json_number, json_text};
use super::transcript::Writer;
use crate::error::{line_at, quoted};
use crate::{FormatError, limits};

/// Refuses what is plainly no TOML, or would take the parser too much memory.
pub(super) fn check(text: &str, what: &str) -> Result<(), FormatError> {
    if text.len() > limits::TOML_BYTES {
        return Err(limits::too_large("TOML file", limits::TOML_BYTES));
    }
    if !text.contains('=') || text.trim_start().starts_with('<') {
        return Err(FormatError::new(format!(
            "This is not a {what}: it is neither JSON nor TOML."
        )));
    }
    if most_fields(text) > limits::TOML_FIELDS {
        let limit = count(limits::TOML_FIELDS as u64);
        return Err(FormatError::new(format!(
            "This TOML file has too many fields: the limit is {limit}."
        )));
    }
    Ok(())
}

/// An upper bound: each field or table takes an `=`, a bracket, or a dot that is no decimal point.
fn most_fields(text: &str) -> usize {
    let mut has_point = false;
    let starts_field = |byte: &u8| match byte {
        b'.' => std::mem::replace(&mut has_point, true),
        b'=' | b'[' | b'{' | b',' | b'\n' => {
            has_point = false;
            !matches!(byte, b',' | b'\n')
        }
        _ => false,
    };
    text.bytes().filter(starts_field).count()
}

pub(super) fn transcribe(text: &str) -> Result<Writer, FormatError> {
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = text.lines().nth(line_at(text, offset) - 1);
        let line = quoted(line.unwrap_or_default().trim());
        FormatError::new(format!("{line} is not valid TOML: {}.", error.message())).at(text, offset)
    })?;
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    let mut writer = Writer::default();
    write(&root, text, &mut writer)?;
    Ok(writer)
}

fn write(value: &Spanned<DeValue<'_>>, text: &str, writer: &mut Writer) -> Result<(), FormatError> {
    let origin = value.span().start;
    let token = match value.get_ref() {
        DeValue::String(string) => Some(json_text(string).into()),
        DeValue::Datetime(date) => Some(json_text(&date.to_string()).into()),
        DeValue::Boolean(truth) => Some(truth.to_string().into()),
        DeValue::Float(float) => json_number(float.as_str()),
        DeValue::Integer(integer) if integer.radix() == 10 => json_number(integer.as_str()),
        DeValue::Integer(integer) => (u64::from_str_radix(integer.as_str(), integer.radix()).ok())
            .map(|whole| whole.to_string().into()),
        DeValue::Array(_) => Some("[".into()),
        DeValue::Table(_) => Some("{".into()),
    };
    (token.ok_or_else(|| FormatError::new("Expected a finite number.")))
        .and_then(|token| writer.value(&token, origin))
        .map_err(|error| error.at(text, origin))?;
    match value.get_ref() {
        DeValue::Array(items) => {
            for item in items {
                write(item, text, writer)?;
                writer.json.push(',');
            }
            writer.close("]", origin);
        }
        DeValue::Table(table) => {
            let mut fields: Vec<_> = table.iter().collect();
            fields.sort_by_key(|(name, _)| name.span().start);
            for (name, value) in fields {
                writer.json.extend([&json_text(name.get_ref()), ":"]);
                write(value, text, writer)?;
                writer.json.push(',');
            }
            writer.close("}", origin);
        }
        _ => {}
    }
    Ok(())
}
