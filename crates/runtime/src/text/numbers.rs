//! Reads the number at the start of a text, as `strtol` and `strtod` do.

use super::{count_while, is_space, skip};

/// With a `length` of 0 where there is no number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Read<T> {
    pub value: T,
    pub length: usize,
    pub is_out_of_range: bool,
}

/// Skips spaces and a sign, and says whether that was a minus.
fn skip_sign(text: &mut &[u8]) -> bool {
    *text = &text[count_while(text, is_space)..];
    !skip(text, b'+') && skip(text, b'-')
}

fn after_hexadecimal_mark(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'0', b'x' | b'X', rest @ ..] if rest.first()?.is_ascii_hexdigit() => Some(rest),
        _ => None,
    }
}

/// With `base` 0, the text says which it is.
pub fn integer(text: &[u8], base: u32, is_signed: bool) -> Read<u64> {
    let mut rest = text;
    let is_negative = skip_sign(&mut rest);
    let (base, rest) = match (base, after_hexadecimal_mark(rest)) {
        (0 | 16, Some(digits)) => (16, digits),
        (0, _) if rest.starts_with(b"0") => (8, rest),
        (0, _) => (10, rest),
        (2..=36, _) => (base, rest),
        _ => return Read::default(),
    };
    let digits = (rest.iter()).map_while(|&letter| char::from(letter).to_digit(base));
    let (count, size) = digits.fold((0, Some(0u64)), |(count, size), digit| {
        let next = size.and_then(|size| size.checked_mul(base.into())?.checked_add(digit.into()));
        (count + 1, next)
    });
    if count == 0 {
        return Read::default();
    }
    let most = match is_signed {
        true => i64::MAX as u64 + u64::from(is_negative),
        false => u64::MAX,
    };
    let size = size.filter(|&size| size <= most);
    Read {
        value: size.map_or(most, |size| match is_negative {
            true => size.wrapping_neg(),
            false => size,
        }),
        length: text.len() - rest.len() + count,
        is_out_of_range: size.is_none(),
    }
}

/// With `is_single` it is rounded just once, to a float.
pub fn float(text: &[u8], is_single: bool) -> Read<f64> {
    let mut rest = text;
    let is_negative = skip_sign(&mut rest);
    let read = match after_hexadecimal_mark(rest) {
        Some(digits) => {
            rest = digits;
            hexadecimal(digits)
        }
        None => word(rest).unwrap_or_else(|| decimal(rest, is_single)),
    };
    match read.length {
        0 => read,
        length => Read {
            value: if is_negative { -read.value } else { read.value },
            length: text.len() - rest.len() + length,
            ..read
        },
    }
}

fn word(text: &[u8]) -> Option<Read<f64>> {
    let infinity = f64::INFINITY;
    let words = [("infinity", infinity), ("inf", infinity), ("nan", f64::NAN)];
    words.into_iter().find_map(|(word, value)| {
        let start = text.get(..word.len())?;
        start.eq_ignore_ascii_case(word.as_bytes()).then_some(Read {
            value,
            length: word.len(),
            is_out_of_range: false,
        })
    })
}

/// The length of digits with at most one point among them.
fn digits_length(text: &[u8], is_digit: fn(u8) -> bool) -> usize {
    let whole = count_while(text, is_digit);
    match text[whole..].strip_prefix(b".") {
        Some(fraction) => whole + 1 + count_while(fraction, is_digit),
        None => whole,
    }
}

fn exponent(text: &[u8], mark: u8) -> Read<u64> {
    match text {
        [first, rest @ ..]
            if first.eq_ignore_ascii_case(&mark) && count_while(rest, is_space) == 0 =>
        {
            let read = integer(rest, 10, true);
            let length = read.length + usize::from(read.length > 0);
            Read { length, ..read }
        }
        _ => Read::default(),
    }
}

fn decimal(text: &[u8], is_single: bool) -> Read<f64> {
    let digits = digits_length(text, |letter| letter.is_ascii_digit());
    let length = digits + exponent(&text[digits..], b'e').length;
    let written = std::str::from_utf8(&text[..length]).unwrap_or_default();
    let (parsed, least) = match is_single {
        true => (
            written.parse::<f32>().map(f64::from),
            f32::MIN_POSITIVE.into(),
        ),
        false => (written.parse(), f64::MIN_POSITIVE),
    };
    let is_zero = text[..digits].iter().all(|letter| b"0.".contains(letter));
    parsed.map_or(Read::default(), |value| Read {
        value,
        length,
        is_out_of_range: value.is_infinite() || (value < least && !is_zero),
    })
}

fn hexadecimal(text: &[u8]) -> Read<f64> {
    /// Past this power of two, every number is 0 or infinite.
    const FAR: i64 = 5_000;
    let digits = digits_length(text, |letter| letter.is_ascii_hexdigit());
    let written = exponent(&text[digits..], b'p');
    let (mut size, mut power, mut is_fraction) = (0u64, written.value as i64, false);
    for &letter in &text[..digits] {
        match char::from(letter).to_digit(16) {
            None => is_fraction = true,
            Some(digit) if size >> 60 == 0 => {
                size = size << 4 | u64::from(digit);
                power = power.saturating_sub(4 * i64::from(is_fraction));
            }
            // A digit that doesn't fit only breaks a tie.
            Some(digit) => {
                size |= u64::from(digit != 0);
                power = power.saturating_add(4 * i64::from(!is_fraction));
            }
        }
    }
    let value = libm::ldexp(size as f64, power.clamp(-FAR, FAR) as i32);
    Read {
        value,
        length: digits + written.length,
        is_out_of_range: value.is_infinite(),
    }
}
