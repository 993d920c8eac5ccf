//! The values of numbers, characters and strings, as the source spells them.

use crate::error::{Result, fail, unsupported};
use crate::token::Position;
use crate::types::Number;

pub(crate) struct Literal {
    pub number: Number,
    pub bits: u64,
}

pub(crate) fn number(written: &str, at: Position) -> Result<Literal> {
    let text = written.replace('\'', "").to_ascii_lowercase();
    let literal = match (text.strip_prefix("0x"), text.strip_prefix("0b")) {
        (Some(digits), _) if digits.contains('p') => hexadecimal_float(digits),
        (Some(digits), _) => integer(digits, 16),
        (_, Some(digits)) => integer(digits, 2),
        _ if text.contains(['.', 'e']) => decimal_float(&text),
        _ => integer(&text, if text.starts_with('0') { 8 } else { 10 }),
    };
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    match literal {
        Some(literal) => Ok(literal),
        None if matches!(unit, "s" | "ms" | "us" | "ns" | "min" | "h" | "i")
            || unit.starts_with('_') =>
        {
            unsupported(at, &format!("a number with a unit, such as `{written}`"))
        }
        None if unit == "f" => {
            let digits = &text[..text.len() - 1];
            fail(
                at,
                format!("`{written}` is not a number. A float needs a point: `{digits}.0f`."),
            )
        }
        None => fail(
            at,
            format!("`{written}` is not a number that C++ can read."),
        ),
    }
}

/// Its type is the first that its suffix allows and that holds it.
fn integer(text: &str, radix: u32) -> Option<Literal> {
    let (digits, suffix) = text.split_at(text.trim_end_matches(['u', 'l']).len());
    let bits = u64::from_str_radix(digits, radix).ok()?;
    let (is_unsigned, longs) = match suffix {
        "" | "l" | "ll" => (false, suffix.len()),
        "u" | "ul" | "lu" | "ull" | "llu" => (true, suffix.len() - 1),
        _ => return None,
    };
    let by_size = [
        (Number::Int, Number::UnsignedInt, u64::from(u32::MAX)),
        (Number::Long, Number::UnsignedLong, u64::MAX),
        (Number::LongLong, Number::UnsignedLongLong, u64::MAX),
    ];
    let number = by_size[longs..]
        .iter()
        .find_map(|&(signed, unsigned, most)| {
            let may_be_unsigned = is_unsigned || radix != 10 || most == u64::MAX;
            (!is_unsigned && bits <= most / 2)
                .then_some(signed)
                .or((may_be_unsigned && bits <= most).then_some(unsigned))
        });
    Some(Literal {
        number: number?,
        bits,
    })
}

fn decimal_float(text: &str) -> Option<Literal> {
    Some(match text.strip_suffix('f') {
        Some(digits) => Literal {
            number: Number::Float,
            bits: digits.parse::<f32>().ok()?.to_bits().into(),
        },
        None => {
            let value: f64 = text.strip_suffix('l').unwrap_or(text).parse().ok()?;
            Literal {
                number: Number::Double,
                bits: value.to_bits(),
            }
        }
    })
}

fn hexadecimal_float(text: &str) -> Option<Literal> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let power: i32 = exponent.trim_end_matches(['f', 'l']).parse().ok()?;
    let power = power.checked_sub(4 * fraction.len() as i32)?;
    let value = mantissa as f64 * 2f64.powi(power / 2) * 2f64.powi(power - power / 2);
    Some(match exponent.ends_with('f') {
        true => Literal {
            number: Number::Float,
            bits: (value as f32).to_bits().into(),
        },
        false => Literal {
            number: Number::Double,
            bits: value.to_bits(),
        },
    })
}

pub(crate) fn character(written: &str, at: Position) -> Result<i8> {
    match text(written, at)?[..] {
        [byte] => Ok(byte as i8),
        _ => fail(
            at,
            "Single quotes hold one ASCII character. Put text in double quotes.",
        ),
    }
}

/// The bytes between the quotes.
pub(crate) fn text(written: &str, at: Position) -> Result<Vec<u8>> {
    if let Some((delimiter, rest)) = written
        .strip_prefix("R\"")
        .and_then(|it| it.split_once('('))
    {
        return Ok(rest[..rest.len() - delimiter.len() - 2]
            .replace("\r\n", "\n")
            .into_bytes());
    }
    if written.starts_with('L') {
        return unsupported(at, "wide characters");
    }
    let quoted = written.trim_start_matches("u8");
    let (mut rest, mut bytes) = (&quoted[1..quoted.len() - 1], Vec::new());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend_from_slice(plain.as_bytes());
        rest = escape(escaped, &mut bytes);
    }
    bytes.extend_from_slice(rest.as_bytes());
    Ok(bytes)
}

/// Adds what follows a backslash, and gives the rest of the text.
fn escape<'a>(text: &'a str, bytes: &mut Vec<u8>) -> &'a str {
    if let Some(next_line) = text
        .trim_start_matches([' ', '\t', '\r'])
        .strip_prefix('\n')
    {
        return next_line;
    }
    let digits = |text: &'a str, radix: u32, most: usize| {
        let length = text
            .chars()
            .take(most)
            .take_while(|c| c.is_digit(radix))
            .count();
        (
            u32::from_str_radix(&text[..length], radix).unwrap_or(0),
            &text[length..],
        )
    };
    let mut characters = text.chars();
    let (first, after) = (characters.next().unwrap_or('\\'), characters.as_str());
    let (code, rest) = match first {
        '0'..='7' => digits(text, 8, 3),
        'x' => digits(after, 16, 8),
        'u' => digits(after, 16, 4),
        'U' => digits(after, 16, 8),
        'a' => (7, after),
        'b' => (8, after),
        't' => (9, after),
        'n' => (10, after),
        'v' => (11, after),
        'f' => (12, after),
        'r' => (13, after),
        'e' => (27, after),
        other => (other.into(), after),
    };
    match char::from_u32(code).filter(|_| !matches!(first, '0'..='7' | 'x')) {
        Some(character) => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        None => bytes.push(code as u8),
    }
    rest
}
