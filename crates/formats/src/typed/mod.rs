//! The one reader of numbers as people type them and tools print them, with units, shapes and
//! lists.

mod numeral;
mod unit;

use blockwave_sim::scenario::Dim;

use self::numeral::{Author, is_grouped, plain};
pub use self::unit::{bytes_copied_in, conversion, split_unit};
use crate::FormatError;
use crate::error::quoted;

/// Reads `1024`, `1,024`, `1 024`, `2.5`, `2,5`, `1.234,5`, `1e6` and `2^20`.
/// A lone comma before exactly three digits groups thousands, as Blockwave itself prints them.
pub fn number(text: &str) -> Result<f64, FormatError> {
    let value = match text.split_once('^') {
        Some((base, exponent)) => power(base, exponent),
        None => plain(text, Author::Person).and_then(|plain| plain.parse::<f64>().ok()),
    };
    match value {
        Some(value) if value.is_finite() => Ok(value + 0.0),
        Some(_) => Err(refusal(text, "is too large.")),
        None if text.trim().is_empty() => Err(FormatError::new("Enter a number.")),
        None => Err(refusal(text, "is not a number.")),
    }
}

/// A [`number`] that is whole and not negative, such as `256`, `256.0` or `1e6`.
pub fn whole(text: &str) -> Result<u64, FormatError> {
    if let Some(exact) = plain(text, Author::Person).and_then(|plain| plain.parse().ok()) {
        return Ok(exact);
    }
    let value = number(text)?;
    if is_grouped(text.trim(), '.') {
        let digits = text.trim().replace('.', "");
        let advice = format!("could be {value} or {digits}. Write it without the point.");
        return Err(refusal(text, &advice));
    }
    match value {
        ..0.0 => Err(refusal(text, "is negative.")),
        _ if value.fract() != 0.0 => Err(refusal(text, "is not a whole number.")),
        _ if value >= u64::MAX as f64 => Err(refusal(text, "is too large.")),
        _ => Ok(value as u64),
    }
}

/// What `1,024` or `1.024` means in the countries where it doesn't mean what [`number`] gives.
/// `None` for a text that has one meaning everywhere.
pub fn other_meaning(text: &str) -> Option<f64> {
    let text = text.trim();
    let other = match text.matches([',', '.']).count() {
        1 if is_grouped(text, ',') => text.replace(',', "."),
        1 if is_grouped(text, '.') => text.replace('.', ""),
        _ => return None,
    };
    other.parse().ok()
}

/// A number in a tool's output, where either mark before three digits groups thousands.
pub(crate) fn printed(text: &str) -> Option<f64> {
    let value: f64 = plain(text, Author::Tool)?.parse().ok()?;
    value.is_finite().then_some(value)
}

/// Reads `256`, `1,024`, `16x16`, `16 × 16 × 4`, `16, 16` and `dim3(16, 16)`.
pub fn dim(text: &str) -> Result<Dim, FormatError> {
    let bare = text.trim().trim_start_matches("dim3").trim_start();
    let inner = bare.trim_matches(['(', ')', '[', ']', '{', '}']);
    let axes: Vec<&str> = if inner.contains(['x', 'X', '×', '*']) {
        inner.split(['x', 'X', '×', '*']).collect()
    } else if inner == bare && is_grouped(inner, ',') {
        let is_side = |part: &str| {
            !part.starts_with('0')
                && part
                    .parse()
                    .is_ok_and(|n: u64| n > 1 && n.is_power_of_two())
        };
        if inner.split(',').all(is_side) {
            let (one, shape) = (inner.replace(',', ""), inner.replace(',', "x"));
            let advice = format!("could be {one} or {shape}. Write one of those.");
            return Err(refusal(text, &advice));
        }
        vec![inner]
    } else {
        inner.split(',').collect()
    };
    let no_shape = || refusal(text, "is not a number or a shape such as 16x16.");
    let axes = match axes[..] {
        [only] => vec![whole(only)?],
        _ => (axes.iter().map(|axis| whole(axis).map_err(|_| no_shape())))
            .collect::<Result<_, _>>()?,
    };
    Dim::from_axes(&axes).ok_or_else(|| refusal(text, "has more than three axes."))
}

/// Reads `100, 200`, `100,200`, `100 200`, `1,5; 2,5` and a spreadsheet's column.
pub fn number_list(text: &str) -> Result<Vec<f64>, FormatError> {
    let words: Vec<&str> = text
        .trim()
        .trim_matches(['[', ']', '(', ')', '{', '}'])
        .split(|c: char| c == ';' || c.is_ascii_whitespace())
        .filter(|word| !word.is_empty())
        .collect();
    let commas_separate =
        words.len() == 1 || (words.iter()).any(|word| word.ends_with(',') || word.starts_with(','));
    let mut numbers = Vec::new();
    for word in words {
        if !commas_separate {
            numbers.push(number(word)?);
            continue;
        }
        for part in word.split(',').filter(|part| !part.is_empty()) {
            if matches!(part.as_bytes(), [b'0', b'0'..=b'9', ..]) {
                let advice = "could be one number or several. Put semicolons between numbers.";
                return Err(refusal(word, advice));
            }
            numbers.push(number(part)?);
        }
    }
    if numbers.is_empty() {
        return Err(FormatError::new("Enter at least one number."));
    }
    Ok(numbers)
}

fn refusal(text: &str, reason: &str) -> FormatError {
    FormatError::new(format!("{} {reason}", quoted(text.trim())))
}

fn power(base: &str, exponent: &str) -> Option<f64> {
    let base: u64 = base.trim().parse().ok()?;
    let exact = base.checked_pow(exponent.trim().parse().ok()?);
    Some(exact.map_or(f64::INFINITY, |value| value as f64))
}
