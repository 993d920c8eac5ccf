//! Cuts a file's text into tokens.

use crate::error::{Result, fail};
use crate::token::{Position, Sources, Token, TokenKind, punctuation};

/// `at` is where the text starts.
pub(super) fn lex(text: &str, mut at: Position, sources: &mut Sources) -> Result<Vec<Token>> {
    let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text);
    let (mut tokens, mut follows_space, mut starts_line) = (Vec::new(), false, true);
    while let Some(first) = rest.chars().next() {
        let length = if first.is_whitespace() {
            starts_line |= first == '\n';
            follows_space = true;
            first.len_utf8()
        } else if let Some(length) = splice(rest) {
            length
        } else if rest.starts_with("//") {
            line_comment(rest)
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let Some(end) = comment.find("*/") else {
                return fail(at, "This comment never ends. Close it with `*/`.");
            };
            follows_space = true;
            end + 4
        } else {
            let (kind, length) = token(rest, first);
            let symbol = sources.symbol(&rest[..length]);
            tokens.push(Token {
                kind,
                symbol,
                at,
                follows_space,
                starts_line,
                is_frozen: false,
            });
            (follows_space, starts_line) = (false, false);
            length
        };
        for passed in rest[..length].chars() {
            (at.line, at.column) = match passed {
                '\n' => (at.line + 1, 1),
                _ => (at.line, at.column + 1),
            };
        }
        rest = &rest[length..];
    }
    Ok(tokens)
}

/// A backslash that ends its line.
fn splice(text: &str) -> Option<usize> {
    let after = text
        .strip_prefix('\\')?
        .trim_start_matches([' ', '\t', '\r']);
    Some(text.len() - after.strip_prefix('\n')?.len())
}

fn line_comment(text: &str) -> usize {
    let mut ends = text.match_indices('\n').map(|(end, _)| end);
    ends.find(|&end| {
        !text[..end]
            .trim_end_matches([' ', '\t', '\r'])
            .ends_with('\\')
    })
    .unwrap_or(text.len())
}

fn token(text: &str, first: char) -> (TokenKind, usize) {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let starts_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if starts_number(text.strip_prefix('.').unwrap_or(text)) {
        return (TokenKind::Number, number(text.as_bytes()));
    }
    let word = text.find(|c| !is_in_word(c)).unwrap_or(text.len());
    let literal = match (&text[..word], text.as_bytes().get(word)) {
        ("R", Some(b'"')) => raw_text(text).map(|length| (TokenKind::Text, length)),
        ("" | "u8" | "L", Some(b'"')) => quoted(text, word).map(|length| (TokenKind::Text, length)),
        ("" | "L", Some(b'\'')) => quoted(text, word).map(|length| (TokenKind::Character, length)),
        _ => None,
    };
    literal
        .or((word > 0).then_some((TokenKind::Word, word)))
        .or_else(|| Some((TokenKind::Punctuation, punctuation(text)?.len())))
        .unwrap_or((TokenKind::Stray, first.len_utf8()))
}

fn number(text: &[u8]) -> usize {
    let goes_on = |index: usize| match text[index] {
        b'+' | b'-' => matches!(text[index - 1], b'e' | b'E' | b'p' | b'P'),
        b'\'' => text.get(index + 1).is_some_and(u8::is_ascii_alphanumeric),
        byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
    };
    (1..text.len())
        .find(|&index| !goes_on(index))
        .unwrap_or(text.len())
}

/// `None` if its line ends first.
fn quoted(text: &str, open: usize) -> Option<usize> {
    let (bytes, mut index) = (text.as_bytes(), open + 1);
    loop {
        index += match *bytes.get(index)? {
            b'\n' => return None,
            b'\\' => splice(&text[index..]).unwrap_or(2),
            byte if byte == bytes[open] => return Some(index + 1),
            _ => 1,
        };
    }
}

fn raw_text(text: &str) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    let open = text
        .bytes()
        .take(LONGEST_DELIMITER + 3)
        .position(|byte| byte == b'(')?;
    let closer = format!("){}\"", &text[2..open]);
    Some(open + text[open..].find(&closer)? + closer.len())
}
