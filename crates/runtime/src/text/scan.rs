//! scanf's format.

use super::{count_while, is_space, leading_number, length_modifier, numbers, skip};

#[derive(Debug, Default, PartialEq)]
pub struct Scanned {
    /// What to store through each pointer, in order.
    pub values: Vec<Vec<u8>>,
    /// What scanf returns.
    pub result: i32,
    /// How much of the input was used.
    pub length: usize,
}

pub fn scan(mut format: &[u8], whole: &[u8]) -> Scanned {
    let (mut scanned, mut input) = (Scanned::default(), whole);
    let skip_spaces = |input: &mut &[u8]| *input = &input[count_while(input, is_space)..];
    let has_failed = loop {
        let Some((&letter, rest)) = format.split_first() else {
            break false;
        };
        format = rest;
        if is_space(letter) {
            skip_spaces(&mut input);
            continue;
        }
        if letter != b'%' || skip(&mut format, b'%') {
            if letter == b'%' {
                skip_spaces(&mut input);
            }
            match skip(&mut input, letter) {
                true => continue,
                false => break true,
            }
        }
        let is_stored = !skip(&mut format, b'*');
        let (width, bytes) = (leading_number(&mut format), length_modifier(&mut format));
        if skip(&mut format, b'n') {
            let so_far = (whole.len() - input.len()) as u64;
            scanned.values.extend(is_stored.then(|| low(so_far, bytes)));
            continue;
        }
        if !matches!(format, [b'c' | b'[', ..]) {
            skip_spaces(&mut input);
        }
        let Some((value, length)) = convert(&mut format, input, width, bytes) else {
            break true;
        };
        input = &input[length..];
        scanned.values.extend(is_stored.then_some(value));
        scanned.result += i32::from(is_stored);
    };
    if has_failed && input.is_empty() && scanned.result == 0 {
        scanned.result = -1;
    }
    scanned.length = whole.len() - input.len();
    scanned
}

fn low(value: u64, bytes: u32) -> Vec<u8> {
    value.to_le_bytes()[..bytes as usize].to_vec()
}

/// The bytes of one value, and the length of its text. A `width` of 0 is none.
fn convert(format: &mut &[u8], input: &[u8], width: usize, bytes: u32) -> Option<(Vec<u8>, usize)> {
    let (&conversion, rest) = format.split_first()?;
    *format = rest;
    let field = match (width, conversion) {
        (0, b'c') => input.get(..1)?,
        (0, _) => input,
        _ => &input[..width.min(input.len())],
    };
    let integer = |base, is_signed| {
        let read = numbers::integer(field, base, is_signed);
        (low(read.value, bytes), read.length)
    };
    let string = |length| ([&field[..length], &[0]].concat(), length);
    let (value, length) = match conversion {
        b'd' => integer(10, true),
        b'i' => integer(0, true),
        b'u' => integer(10, false),
        b'o' => integer(8, false),
        b'x' | b'X' => integer(16, false),
        b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
            let read = numbers::float(field, bytes < 8);
            match bytes {
                8 => (read.value.to_le_bytes().to_vec(), read.length),
                _ => ((read.value as f32).to_le_bytes().to_vec(), read.length),
            }
        }
        b'c' => (field.to_vec(), field.len()),
        b's' => string(count_while(field, |letter| !is_space(letter))),
        b'[' => {
            let set = letter_set(format)?;
            string(count_while(field, |letter| set[usize::from(letter)]))
        }
        _ => return None,
    };
    (length > 0).then_some((value, length))
}

/// Reads what follows `%[`.
fn letter_set(format: &mut &[u8]) -> Option<[bool; 256]> {
    let is_inverted = skip(format, b'^');
    // A bracket that comes first is one of the letters.
    let length = 1 + format.get(1..)?.iter().position(|&letter| letter == b']')?;
    let (mut set, mut letters) = ([is_inverted; 256], &format[..length]);
    *format = &format[length + 1..];
    loop {
        let (first, last, rest) = match *letters {
            [first, b'-', last, ref rest @ ..] if first <= last => (first, last, rest),
            [only, ref rest @ ..] => (only, only, rest),
            [] => return Some(set),
        };
        set[usize::from(first)..=usize::from(last)].fill(!is_inverted);
        letters = rest;
    }
}
