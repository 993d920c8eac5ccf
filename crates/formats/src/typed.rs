//! Numbers and shapes as people type them.

use blockwave_sim::scenario::Dim;

use crate::FormatError;
use crate::error::quoted;

/// Reads `1024`, `1,024`, `1 024`, `2.5`, `2,5`, `1.234,5`, `1e6` and `2^20`.
/// A lone comma before exactly three digits groups thousands, as Blockwave itself prints them.
pub fn number(text: &str) -> Result<f64, FormatError> {
    let value = match text.split_once('^') {
        Some((base, exponent)) => power(base, exponent),
        None => plain(text).and_then(|plain| plain.parse::<f64>().ok()),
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
    if let Some(exact) = plain(text).and_then(|plain| plain.parse().ok()) {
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

/// Parts a number from its unit: `0.2 ms` gives `("0.2", "ms")`, and `75%` gives `("75", "%")`.
pub fn split_unit(text: &str) -> (&str, &str) {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| !c.is_numeric());
    (number, text[number.len()..].trim())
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

/// The number as Rust parses it: ASCII, no grouping, and a point for the fraction.
fn plain(text: &str) -> Option<String> {
    let text: String = text.trim().chars().filter_map(ascii_form).collect();
    let (mantissa, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    let digits = mantissa.trim_start_matches(['+', '-']);
    let sign = &mantissa[..mantissa.len() - digits.len()];
    let groups_only =
        is_grouped(digits, ',') || (is_grouped(digits, '.') && digits.matches('.').count() > 1);
    let point = digits.rfind(['.', ',']).filter(|_| !groups_only);
    let (whole, fraction) = digits.split_at(point.unwrap_or(digits.len()));
    let is_sound = whole.bytes().all(|byte| byte.is_ascii_digit())
        || ([',', '.', ' '].into_iter())
            .any(|mark| is_grouped(whole, mark) && !fraction.starts_with(mark));
    is_sound.then(|| {
        let whole = whole.replace([',', '.', ' '], "");
        format!("{sign}{whole}{}{exponent}", fraction.replace(',', "."))
    })
}

fn ascii_form(c: char) -> Option<char> {
    const FULL_WIDTH_SHIFT: u32 = '０' as u32 - '0' as u32;
    match c {
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}' => None,
        '−' | '–' => Some('-'),
        '\'' | '’' | '_' => Some(' '),
        '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_SHIFT),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}

/// Whether `mark` groups the digits in threes, or in twos and a three as in India.
pub(crate) fn is_grouped(text: &str, mark: char) -> bool {
    let groups: Vec<&str> = text.split(mark).collect();
    let [first, middle @ .., last] = &groups[..] else {
        return false;
    };
    let all_have = |length| middle.iter().all(|group| group.len() == length);
    text.chars().all(|c| c == mark || c.is_ascii_digit())
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && (all_have(3) || (all_have(2) && mark == ',' && first.len() < 3))
        && last.len() == 3
}
