//! Turns a file's bytes into text, however an editor or a shell saved it.

use crate::{FormatError, limits};

/// Windows-1252 differs from Latin-1 only in these, for the bytes 0x80 to 0x9F.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// Reads UTF-8, UTF-16 or Windows-1252. The result has no byte-order mark, and lines end in `\n`.
/// `what` names the file in messages, such as "scenario".
pub fn decode(bytes: &[u8], what: &str) -> Result<String, FormatError> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(limits::too_large(what, limits::FILE_BYTES));
    }
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec())
            .unwrap_or_else(|_| bytes.iter().copied().map(windows_1252).collect()),
    };
    // DOS tools end a file with Ctrl-Z, and an interrupted write pads it with zeros.
    let text = text
        .trim_start_matches('\u{feff}')
        .trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\0') || text.starts_with("{\\rtf") || text.starts_with("%PDF") {
        return Err(FormatError::new(format!(
            "This {what} is not plain text. Save it as plain text and try again."
        )));
    }
    if text.trim().is_empty() {
        return Err(FormatError::new(format!("This {what} is empty.")));
    }
    if !text.contains('\r') {
        return Ok(text.to_owned());
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit_from: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit_from);
    char::decode_utf16(units)
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

fn windows_1252(byte: u8) -> char {
    match byte {
        0x80..=0x9F => WINDOWS_1252.chars().nth(usize::from(byte - 0x80)),
        _ => None,
    }
    .unwrap_or(char::from(byte))
}
