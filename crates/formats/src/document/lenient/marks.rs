//! What a word processor or a chat does to a file that passes through it.

/// What may close a text that `opening` starts, if it is a quote. The last is the straight one.
pub(super) fn closing_quotes(opening: char) -> Option<&'static str> {
    match opening {
        '"' => Some("\""),
        '\'' => Some("'"),
        '“' | '”' | '„' => Some("”“\""),
        '‘' | '’' => Some("’‘'"),
        _ => None,
    }
}

/// Straightens curly quotes that delimit a text, and odd spaces and minus signs outside texts.
pub(super) fn straightened(toml: &str) -> String {
    let mut closing: Option<&str> = None;
    let straighten = |c| {
        let quotes = match (closing, c) {
            (_, '\n') => closing.take().and(None),
            (Some(quotes), _) => closing.take_if(|_| quotes.contains(c)),
            (None, '−') => return '-',
            (None, _) if c.is_whitespace() || c == '\u{200b}' => return ' ',
            (None, _) => closing_quotes(c).inspect(|quotes| closing = Some(quotes)),
        };
        quotes.and_then(|quotes| quotes.chars().last()).unwrap_or(c)
    };
    toml.chars().map(straighten).collect()
}

/// Drops the fence lines around text copied from Markdown, and keeps the line numbers.
pub(super) fn without_code_fence(text: String) -> String {
    let body = text.trim();
    match body
        .strip_suffix("```")
        .and_then(|body| body.split_once('\n'))
    {
        Some((opening, inside)) if opening.starts_with("```") => {
            let before = &text[..text.len() - text.trim_start().len()];
            format!("{before}\n{inside}")
        }
        _ => text,
    }
}
