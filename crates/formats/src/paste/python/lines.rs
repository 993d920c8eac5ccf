//! Python source as statements of tokens.

/// A longer statement is cut, which makes its values unknown.
const MOST_TOKENS: usize = 400;
const MARKS: [&str; 8] = ["**", "//", "<<", ">>", "==", "!=", "<=", ">="];

pub(super) type Tokens<'a> = &'a [&'a str];

pub(super) struct Line<'a> {
    pub indent: usize,
    pub tokens: Vec<&'a str>,
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn nesting(token: &str) -> i32 {
    i32::from(matches!(token, "(" | "[" | "{")) - i32::from(matches!(token, ")" | "]" | "}"))
}

pub(super) fn split(source: &str) -> Vec<Line<'_>> {
    let (mut lines, mut depth, mut indent, mut is_new) = (Vec::<Line>::new(), 0, 0, true);
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let until = |is_end: &dyn Fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let length = match first {
            '#' => until(&|c| c == '\n'),
            '"' | '\'' => text_length(rest, first),
            '\\' if rest.starts_with("\\\n") => 2,
            '0'..='9' => until(&|c| !is_word(c) && c != '.'),
            _ if is_word(first) => until(&|c| !is_word(c)),
            _ if MARKS.iter().any(|mark| rest.starts_with(mark)) => 2,
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        let is_cut = lines
            .last()
            .is_some_and(|it| it.tokens.len() >= MOST_TOKENS);
        match first {
            '\n' if depth <= 0 || is_cut => (depth, indent, is_new) = (0, 0, true),
            ';' => is_new = true,
            // A prompt, or the mark of quoted mail.
            '>' if is_new => {}
            ' ' | '\t' if is_new => indent += 1,
            '#' | '\\' | ' ' | '\t' | '\n' => {}
            _ if std::mem::take(&mut is_new) => {
                depth = nesting(token);
                lines.push(Line {
                    indent,
                    tokens: vec![token],
                });
            }
            _ => {
                depth += nesting(token);
                lines
                    .last_mut()
                    .filter(|_| !is_cut)
                    .into_iter()
                    .for_each(|line| line.tokens.push(token));
            }
        }
    }
    lines
}

/// A quote that its line doesn't close is an apostrophe.
fn text_length(text: &str, quote: char) -> usize {
    let triple = quote.to_string().repeat(3);
    match text.strip_prefix(&triple) {
        Some(inner) => inner.find(&triple).map_or(text.len(), |end| end + 6),
        None => text[1..]
            .find([quote, '\n'])
            .filter(|&end| text[1 + end..].starts_with(quote))
            .map_or(1, |end| end + 2),
    }
}

/// The positions of the tokens that are outside all brackets, with those that open one.
pub(super) fn outermost(tokens: Tokens<'_>) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |&at| {
        let before = depth;
        depth += nesting(tokens[at]);
        before == 0
    })
}

pub(super) fn parts<'a>(tokens: Tokens<'a>, separator: &str) -> Vec<Tokens<'a>> {
    let (ends, mut start) = (outermost(tokens).filter(|&at| tokens[at] == separator), 0);
    let parts = ends
        .chain([tokens.len()])
        .map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]);
    parts.filter(|part| !part.is_empty()).collect()
}

/// What stands in the brackets that the tokens start with, and what follows them.
pub(super) fn bracketed<'a>(tokens: Tokens<'a>) -> Option<(Tokens<'a>, Tokens<'a>)> {
    let end = outermost(tokens).nth(1).unwrap_or(tokens.len());
    (end >= 2 && nesting(tokens[0]) == 1 && nesting(tokens[end - 1]) == -1)
        .then(|| (&tokens[1..end - 1], &tokens[end..]))
}
