//! The little markup of lessons: paragraphs, lists, code, bold and glossary terms. Nothing in it
//! becomes HTML, so a teacher's text stays text.

use std::fmt;

use crate::glossary::{self, Term};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prose(pub Vec<Passage>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passage {
    Paragraph(Vec<Piece>),
    List(Vec<Vec<Piece>>),
    Code(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Strong(String),
    Code(String),
    /// The words as written, and their entry in the glossary.
    Term(String, &'static Term),
}

const MARKS: [(&str, &str); 3] = [("`", "`"), ("**", "**"), ("[[", "]]")];

pub(super) fn read(text: &str) -> Result<Prose, String> {
    let mut passages = Vec::new();
    for (index, part) in text.replace('\r', "").split("```").enumerate() {
        if index % 2 == 1 {
            passages.push(Passage::Code(part.trim_matches('\n').to_owned()));
            continue;
        }
        let lines: Vec<&str> = part.lines().map(str::trim).collect();
        for lines in lines.split(|line| line.is_empty()) {
            match lines.first() {
                None => {}
                Some(first) if first.starts_with("- ") => {
                    let items = lines.chunk_by(|_, next| !next.starts_with("- "));
                    let items = items.map(|item| pieces(item.join(" ").trim_start_matches("- ")));
                    passages.push(Passage::List(items.collect::<Result<_, _>>()?));
                }
                Some(_) => passages.push(Passage::Paragraph(pieces(&lines.join(" "))?)),
            }
        }
    }
    Ok(Prose(passages))
}

fn pieces(mut rest: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    while let Some((start, (open, close))) = (MARKS.iter())
        .filter_map(|mark| Some((rest.find(mark.0)?, *mark)))
        .min()
    {
        let (inside, after) = rest[start + open.len()..]
            .split_once(close)
            .ok_or_else(|| format!("A {open} has no closing {close}."))?;
        pieces.push(Piece::Text(rest[..start].to_owned()));
        pieces.push(match open {
            "`" => Piece::Code(inside.to_owned()),
            "**" => Piece::Strong(inside.to_owned()),
            _ => term(inside)?,
        });
        rest = after;
    }
    pieces.push(Piece::Text(rest.to_owned()));
    Ok(pieces)
}

/// `warps`, or `words shown|term`.
fn term(written: &str) -> Result<Piece, String> {
    let (shown, name) = written.split_once('|').unwrap_or((written, written));
    let term = glossary::find(name).ok_or_else(|| {
        format!("The glossary has no \"{name}\". Write [[your words|its name there]], or drop the brackets.")
    })?;
    Ok(Piece::Term(shown.to_owned(), term))
}

/// As plain text, a line for each paragraph and item.
impl fmt::Display for Prose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |pieces: &[Piece]| {
            let words = pieces.iter().map(|piece| match piece {
                Piece::Text(words)
                | Piece::Strong(words)
                | Piece::Code(words)
                | Piece::Term(words, _) => words.as_str(),
            });
            words.collect::<String>()
        };
        let lines = self.0.iter().flat_map(|passage| match passage {
            Passage::Paragraph(pieces) => vec![line(pieces)],
            Passage::List(items) => items.iter().map(|item| line(item)).collect(),
            Passage::Code(code) => vec![code.clone()],
        });
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}
