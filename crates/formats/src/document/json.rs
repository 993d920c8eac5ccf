//! JSON as people write it: with comments, trailing commas, bare keys, and single or curly quotes.

use blockwave_sim::text::count;

use super::tree::{Entry, Node, Value, check_depth};
use crate::error::quoted;
use crate::{FormatError, limits};

const COMMA_ADVICE: &str = "Write numbers without commas or leading zeros, such as 1024 or 2.5.";

pub(super) fn parse(text: &str) -> Result<Node, FormatError> {
    let mut parser = Parser::new(text);
    parser
        .document()
        .map_err(|error| error.at(text, parser.offset))
}

/// A TOML file may open with `[table]`, but never with a brace or a list of values.
pub(super) fn starts_like_json(text: &str) -> bool {
    let mut parser = Parser::new(text);
    match parser.peek() {
        Some('{') => true,
        Some('[') => {
            let inside = parser.rest().trim_start_matches('[');
            parser.rest().len() - inside.len() > "[[".len()
                || !inside.trim_start().starts_with(char::is_alphabetic)
        }
        _ => false,
    }
}

struct Parser<'a> {
    text: &'a str,
    offset: usize,
    values: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            offset: 0,
            values: 0,
        }
    }

    fn document(&mut self) -> Result<Node, FormatError> {
        let root = self.node(0)?;
        match self.peek() {
            None => Ok(root),
            Some(_) => Err(self.expected("the end of the file")),
        }
    }

    fn node(&mut self, depth: usize) -> Result<Node, FormatError> {
        check_depth(depth)?;
        self.values += 1;
        if self.values > limits::VALUES {
            let limit = count(limits::VALUES as u64);
            return Err(FormatError::new(format!(
                "The file holds too many values: the limit is {limit}."
            )));
        }
        let first = self.peek();
        let start = self.offset;
        let value = match first {
            Some('{') => Value::Table(self.items('}', |parser| parser.entry(depth + 1))?),
            Some('[') => Value::List(self.items(']', |parser| parser.node(depth + 1))?),
            Some(quote) if !closing_quotes(quote).is_empty() => {
                Value::text(self.string(quote)?.into())?
            }
            _ => self.literal()?,
        };
        Ok(Node::new(value, start..self.offset))
    }

    fn items<T>(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<T, FormatError>,
    ) -> Result<Vec<T>, FormatError> {
        self.offset += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(',') && self.peek() != Some(close) {
                return Err(self.expected(&format!("a comma or {close}")));
            }
        }
        items.shrink_to_fit();
        Ok(items)
    }

    fn entry(&mut self, depth: usize) -> Result<Entry, FormatError> {
        let first = self.peek();
        let key_offset = self.offset;
        let key = match first {
            Some(quote) if !closing_quotes(quote).is_empty() => self.string(quote)?,
            Some('0'..='9') => return Err(FormatError::new(COMMA_ADVICE)),
            Some(letter) if letter.is_alphabetic() => {
                let word = self.word();
                self.offset += word.len();
                word.to_owned()
            }
            _ => return Err(self.expected("a field's name")),
        };
        if !self.eat(':') {
            return Err(self.expected(&format!("a colon after {}", quoted(&key))));
        }
        let node = self.node(depth)?;
        Ok(Entry {
            key,
            key_offset,
            node,
        })
    }

    fn literal(&mut self) -> Result<Value, FormatError> {
        let word = self.word();
        let value = match word {
            "null" | "None" => Value::Null,
            "true" | "True" => Value::Bool(true),
            "false" | "False" => Value::Bool(false),
            // In a list, `1,024` would otherwise pass as two numbers.
            _ if matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]) => {
                return Err(FormatError::new(COMMA_ADVICE));
            }
            _ => Value::number(word)
                .or_else(|| Value::number(&word.replace('−', "-")))
                .ok_or_else(|| self.expected("a finite number, a text in quotes, [ or {"))?,
        };
        self.offset += word.len();
        Ok(value)
    }

    /// Leaves escapes to serde_json, by handing it the text in straight double quotes.
    fn string(&mut self, opening: char) -> Result<String, FormatError> {
        let closing = closing_quotes(opening);
        let mut strict = String::from('"');
        let mut chars = self.rest()[opening.len_utf8()..].chars();
        loop {
            match chars.next() {
                None | Some('\n') => {
                    return Err(FormatError::new("A text lacks its closing quote."));
                }
                Some(c) if closing.contains(c) => break,
                Some('\\') => match chars.next() {
                    Some('\'') => strict.push('\''),
                    escaped => strict.extend(std::iter::once('\\').chain(escaped)),
                },
                Some('"') => strict.push_str("\\\""),
                Some('\t') => strict.push_str("\\t"),
                Some(c) => strict.push(c),
            }
        }
        strict.push('"');
        let text = serde_json::from_str(&strict).map_err(|_| {
            FormatError::new("A text has a control character or a stray \\. Write \\\\ for one.")
        })?;
        self.offset = self.text.len() - chars.as_str().len();
        Ok(text)
    }

    fn expected(&self, wanted: &str) -> FormatError {
        FormatError::new(match self.rest().lines().next() {
            Some(found) => format!("Expected {wanted}, but found {}.", quoted(found)),
            None => format!("Expected {wanted}, but the file ends here. Is it cut short?"),
        })
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn word(&self) -> &'a str {
        let rest = self.rest();
        let end = rest.find(|c: char| !c.is_alphanumeric() && !"+-−._".contains(c));
        &rest[..end.unwrap_or(rest.len())]
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.offset += usize::from(is_there);
        is_there
    }

    /// The next character that is neither space nor comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            let is_space = |c: char| c.is_whitespace() || c == '\u{200b}' || c == '\u{feff}';
            let rest = self.rest().trim_start_matches(is_space);
            self.offset = self.text.len() - rest.len();
            let comment_end = match rest.as_bytes() {
                [b'/', b'/', ..] | [b'#', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                _ => return rest.chars().next(),
            };
            let after = rest.split_once(comment_end).map_or("", |(_, after)| after);
            self.offset = self.text.len() - after.len();
        }
    }
}

/// What may close a text that `opening` starts; nothing if it is no quote.
fn closing_quotes(opening: char) -> &'static str {
    match opening {
        '"' => "\"",
        '\'' => "'",
        '“' | '”' | '„' => "”“\"",
        '‘' | '’' => "’‘'",
        _ => "",
    }
}
