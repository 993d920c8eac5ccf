//! When two typed ids are one student.

/// An id without what differs between two typings of it: case, spaces, invisible marks, and
/// whether an accent is a character of its own.
pub fn student_key(id: &str) -> String {
    spelling_key(&composed(id))
}

/// The same, but with the accents left as they were typed.
pub fn spelling_key(id: &str) -> String {
    const FULL_WIDTH_SHIFT: u32 = '０' as u32 - '0' as u32;
    let kept = id.chars().filter_map(|c| match c {
        '\u{200b}'..='\u{200f}' | '\u{feff}' => None,
        '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_SHIFT),
        _ => (!c.is_whitespace() && !c.is_control()).then_some(c),
    });
    kept.flat_map(char::to_lowercase).collect()
}

/// With each accent joined to its letter, as in Unicode's form NFC.
pub fn composed(id: &str) -> String {
    #[cfg(all(target_family = "wasm", target_os = "unknown"))]
    return js_sys::JsString::from(id).normalize("NFC").into();
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    unicode_normalization::UnicodeNormalization::nfc(id).collect()
}
