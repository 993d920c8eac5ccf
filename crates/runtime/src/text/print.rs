//! printf's format.

use super::{floats, leading_number, length_modifier, skip};
use crate::limits::OUTPUT_BYTES;

/// Where the values come from. The host and the GPU lay them out differently, which shows when
/// the format doesn't match them.
pub trait Arguments {
    /// Its low `bytes` bytes count, which are at least 4.
    fn integer(&mut self, bytes: u32) -> u64;
    fn double(&mut self) -> f64;
    fn string(&mut self, pointer: u64, most: Option<usize>) -> Vec<u8>;
}

#[derive(Default)]
struct Spec {
    is_left: bool,
    has_zeros: bool,
    is_alternative: bool,
    /// What a number that isn't negative has in place of a sign.
    plus: &'static str,
    width: usize,
    precision: Option<usize>,
    bytes: u32,
}

/// It gives up once the text is longer than a program may print.
pub fn print(mut format: &[u8], arguments: &mut dyn Arguments) -> Vec<u8> {
    let mut text = Vec::with_capacity(format.len() + 16);
    while let Some(percent) = format.iter().position(|&letter| letter == b'%') {
        text.extend_from_slice(&format[..percent]);
        let (whole, mut rest) = (&format[percent..], &format[percent + 1..]);
        let spec = Spec::read(&mut rest, arguments);
        let Some((&conversion, rest)) = rest.split_first() else {
            return text;
        };
        format = rest;
        match conversion {
            b'%' => text.push(b'%'),
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                spec.integer(&mut text, conversion, arguments.integer(spec.bytes.max(4)));
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                spec.float(&mut text, conversion, arguments.double());
            }
            b'c' => spec.pad(&mut text, "", &[arguments.integer(4) as u8], false),
            b's' => match arguments.integer(8) {
                0 => spec.pad(&mut text, "", b"(null)", false),
                at => spec.pad(&mut text, "", &arguments.string(at, spec.precision), false),
            },
            b'p' => match arguments.integer(8) {
                0 => spec.pad(&mut text, "", b"(nil)", false),
                at => spec.pad(&mut text, "0x", format!("{at:x}").as_bytes(), true),
            },
            _ => text.extend_from_slice(&whole[..whole.len() - rest.len()]),
        }
        if text.len() > OUTPUT_BYTES {
            return text;
        }
    }
    text.extend_from_slice(format);
    text
}

impl Spec {
    fn read(format: &mut &[u8], arguments: &mut dyn Arguments) -> Self {
        let mut spec = Self::default();
        while let Some((flag, rest)) = format.split_first() {
            match flag {
                b'-' => spec.is_left = true,
                b'0' => spec.has_zeros = true,
                b'#' => spec.is_alternative = true,
                b'+' => spec.plus = "+",
                b' ' if spec.plus.is_empty() => spec.plus = " ",
                b' ' | b'\'' => {}
                _ => break,
            }
            *format = rest;
        }
        let mut number = |format: &mut &[u8]| match skip(format, b'*') {
            true => i64::from(arguments.integer(4) as i32),
            false => leading_number(format) as i64,
        };
        let bounded = |size: u64| size.min(OUTPUT_BYTES as u64 + 1) as usize;
        let width = number(format);
        spec.is_left |= width < 0;
        spec.width = bounded(width.unsigned_abs());
        if skip(format, b'.') {
            spec.precision = u64::try_from(number(format)).ok().map(bounded);
        }
        spec.bytes = length_modifier(format);
        spec
    }

    fn pad(&self, text: &mut Vec<u8>, prefix: &str, body: &[u8], may_have_zeros: bool) {
        let room = self.width.saturating_sub(prefix.len() + body.len());
        let (before, zeros, after) = match (self.is_left, self.has_zeros && may_have_zeros) {
            (true, _) => (0, 0, room),
            (_, true) => (0, room, 0),
            _ => (room, 0, 0),
        };
        text.resize(text.len() + before, b' ');
        text.extend_from_slice(prefix.as_bytes());
        text.resize(text.len() + zeros, b'0');
        text.extend_from_slice(body);
        text.resize(text.len() + after, b' ');
    }

    fn integer(&self, text: &mut Vec<u8>, conversion: u8, bits: u64) {
        let unused = 64 - 8 * self.bytes;
        let (signed, value) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
        let marked = |mark| match self.is_alternative && value != 0 {
            true => mark,
            false => "",
        };
        let (prefix, mut digits) = match conversion {
            b'u' => ("", value.to_string()),
            b'o' => ("", format!("{value:o}")),
            b'x' => (marked("0x"), format!("{value:x}")),
            b'X' => (marked("0X"), format!("{value:X}")),
            _ if signed < 0 => ("-", signed.unsigned_abs().to_string()),
            _ => (self.plus, signed.to_string()),
        };
        match self.precision {
            Some(0) if value == 0 => digits.clear(),
            Some(least) => digits.insert_str(0, &"0".repeat(least.saturating_sub(digits.len()))),
            None => {}
        }
        if conversion == b'o' && self.is_alternative && !digits.starts_with('0') {
            digits.insert(0, '0');
        }
        self.pad(text, prefix, digits.as_bytes(), self.precision.is_none());
    }

    fn float(&self, text: &mut Vec<u8>, conversion: u8, value: f64) {
        let form = conversion.to_ascii_lowercase();
        let mut prefix = match value.is_sign_negative() {
            true => "-".to_owned(),
            false => self.plus.to_owned(),
        };
        let mut body = match value.abs() {
            f64::INFINITY => "inf".to_owned(),
            size if size.is_nan() => "nan".to_owned(),
            size => floats::written(size, form, self.precision, self.is_alternative),
        };
        if form == b'a' && value.is_finite() {
            prefix += "0x";
        }
        if conversion != form {
            prefix.make_ascii_uppercase();
            body.make_ascii_uppercase();
        }
        self.pad(text, &prefix, body.as_bytes(), value.is_finite());
    }
}
