//! What happens to a tool's output on its way through terminals, mail, forums and locales.

use crate::typed;

/// Drops terminal colour codes and invisible marks, and straightens quotes.
pub(crate) fn with_plain_characters(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '\u{1b}' => _ = chars.find(char::is_ascii_alphabetic),
            '\u{200b}' | '\u{feff}' => {}
            '‘' | '’' => plain.push('\''),
            '“' | '”' => plain.push('"'),
            '０'..='９' => plain.extend(char::from_digit(c as u32 - '０' as u32, 10)),
            '．' => plain.push('.'),
            '\n' | '\t' => plain.push(c),
            _ if c.is_whitespace() || c.is_control() => plain.push(' '),
            _ => plain.push(c),
        }
    }
    plain.replace("&lt;", "<").replace("&gt;", ">")
}

/// Drops what quoting, commenting or Visual Studio (`1>`) put before each line. Tabs stay,
/// since they may stand for a table's empty cells.
pub(crate) fn without_prefixes(text: &str) -> String {
    let mut project = 0u32;
    let bare_lines = text.lines().map(|line| {
        let numbered = line.trim_start_matches(['>', ' ']).split_once('>');
        let numbered = numbered.and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
        let bare;
        (project, bare) = numbered.unwrap_or((project, line));
        (
            project,
            bare.trim_start_matches(['>', '|', '#', '/', '*', ' ']),
        )
    });
    // Projects that are built at the same time mix their lines.
    let mut lines: Vec<(u32, &str)> = bare_lines.collect();
    lines.sort_by_key(|line| line.0);
    lines
        .into_iter()
        .flat_map(|line| [line.1.trim_end(), "\n"])
        .collect()
}

pub(crate) fn whole(word: &str) -> Option<u32> {
    to_whole(typed::printed(word)?)
}

pub(crate) fn to_whole(value: f64) -> Option<u32> {
    (value.fract() == 0.0 && value <= f64::from(u32::MAX)).then_some(value as u32)
}

/// `8.6` from text that starts with `8.6` or `8,6`.
pub(crate) fn capability(text: &str) -> Option<String> {
    let (major, rest) = text.trim_start().split_once(['.', ','])?;
    let major: u8 = major.parse().ok()?;
    Some(format!("{major}.{}", rest.chars().next()?.to_digit(10)?))
}
