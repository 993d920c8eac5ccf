//! Numbers to text and back, as glibc does it. Nothing here knows the machine.

mod floats;
pub mod numbers;
pub mod print;
pub mod scan;

/// The size of an argument from the letters before its conversion, which it skips. It is 4 bytes
/// where there are none.
fn length_modifier(format: &mut &[u8]) -> u32 {
    let (bytes, letters) = match format {
        [b'h', b'h', ..] => (1, 2),
        [b'h', ..] => (2, 1),
        [b'l', b'l', ..] => (8, 2),
        [b'l' | b'L' | b'q' | b'z' | b'j' | b't', ..] => (8, 1),
        _ => (4, 0),
    };
    *format = &format[letters..];
    bytes
}

/// Skips the digits at the start, and gives their value.
fn leading_number(format: &mut &[u8]) -> usize {
    let count = count_while(format, |letter| letter.is_ascii_digit());
    let digits = format[..count].iter().map(|digit| u32::from(digit - b'0'));
    *format = &format[count..];
    digits.fold(0u32, |sum, digit| {
        sum.saturating_mul(10).saturating_add(digit)
    }) as usize
}

fn count_while(text: &[u8], is_wanted: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&letter| is_wanted(letter)).count()
}

fn is_space(letter: u8) -> bool {
    matches!(letter, b' ' | b'\t'..=b'\r')
}

/// Skips `letter` if the text starts with it.
fn skip(text: &mut &[u8], letter: u8) -> bool {
    let rest = text.strip_prefix(&[letter]);
    rest.map(|rest| *text = rest).is_some()
}
