//! C++ source as words and single marks, without comments and string literals.

/// Stands for the line break that ends a `#define`.
pub(super) const END_OF_DIRECTIVE: &str = "\n";

/// Drops the `>` of quoted mail, but not a launch's own `>>>` at the start of a line.
pub(super) fn without_quoting(source: &str) -> String {
    let bare_lines = source.lines().map(|line| {
        let bare = line.trim_start_matches(['>', ' ']);
        let prefix = &line[..line.len() - bare.len()];
        match prefix.rfind(">>>") {
            Some(at) if bare.starts_with('(') => &line[at..],
            _ => bare,
        }
    });
    bare_lines.flat_map(|line| [line, "\n"]).collect()
}

pub(super) fn split(code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut in_directive = false;
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let until = |is_end: fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
        let (length, is_token) = match first {
            '/' if rest.starts_with("//") => (until(|c| c == '\n'), false),
            '/' if rest.starts_with("/*") => {
                (rest.find("*/").map_or(rest.len(), |at| at + 2), false)
            }
            '"' => (rest[1..].find(['"', '\n']).map_or(1, |at| at + 2), false),
            '\n' => (1, std::mem::take(&mut in_directive)),
            '0'..='9' => (until(|c| !is_word_part(c) && c != '.' && c != '\''), true),
            _ if is_word_part(first) => (until(|c| !is_word_part(c)), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        in_directive |= first == '#';
        let token;
        (token, rest) = rest.split_at(length);
        if is_token {
            tokens.push(token);
        }
    }
    tokens
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
