//! Texts and numbers in standard JSON's spelling.

use std::borrow::Cow;

use serde_json::Number;

pub(super) fn json_text(text: &str) -> String {
    serde_json::to_string(text).expect("any text has a JSON form")
}

/// JSON's spelling of a finite number, which has no room for `+1`, `.5` or `5.`.
pub(super) fn json_number(written: &str) -> Option<Cow<'_, str>> {
    if is_short_decimal(written.as_bytes()) || written.parse::<Number>().is_ok() {
        return Some(written.into());
    }
    let whole = written.parse::<u64>().ok().map(Number::from);
    let number = whole.or_else(|| Number::from_f64(written.parse().ok()?))?;
    Some(number.to_string().into())
}

/// Nearly all numbers are, and a long list is read sooner if they aren't parsed twice.
fn is_short_decimal(written: &[u8]) -> bool {
    let mut others = written.iter().filter(|byte| !byte.is_ascii_digit());
    matches!(written, [b'0'..=b'9'] | [b'1'..=b'9', .., b'0'..=b'9'])
        && written.len() < f64::MAX_10_EXP as usize
        && matches!((others.next(), others.next()), (None | Some(b'.'), None))
}

/// The number or bare name that `text` starts with.
pub(super) fn first_word(text: &str) -> &str {
    let is_inside = |c: char| matches!(c, '+' | '-' | '−' | '.' | '_') || c.is_alphanumeric();
    let digits = (text
        .bytes()
        .take_while(|byte| matches!(byte, b'.' | b'0'..=b'9')))
    .count();
    let rest = text[digits..].trim_start_matches(is_inside);
    &text[..text.len() - rest.len()]
}
