//! A line of text in a picture, and the room that it takes.

use crate::{Ink, Point, Rect};

/// One line of text, centred vertically on its point.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub text: String,
    pub at: Point,
    pub size: f64,
    pub ink: Ink,
    pub anchor: Anchor,
    pub bold: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Label {
    /// Small, muted and starting at its point.
    pub fn new(text: impl Into<String>, x: f64, y: f64) -> Self {
        Self {
            text: text.into(),
            at: Point::new(x, y),
            size: 12.0,
            ink: Ink::Muted,
            anchor: Anchor::Start,
            bold: false,
        }
    }

    /// For [`Scene::label_inside`], which places it.
    pub fn unplaced(text: impl Into<String>) -> Self {
        Self::new(text, 0.0, 0.0)
    }

    pub fn size(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub fn ink(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    pub fn anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn strong(self) -> Self {
        Self {
            bold: true,
            ink: Ink::Text,
            ..self
        }
    }

    pub fn baseline(&self) -> f64 {
        self.at.y + self.size * 0.36
    }

    /// As CSS counts it.
    pub fn weight(&self) -> u32 {
        if self.bold { 600 } else { 400 }
    }

    /// An estimate, since layout knows no fonts. The page narrows a wider font to fit it.
    pub fn width(&self) -> f64 {
        self.width_of(&self.text)
    }

    /// The box that the text fills.
    pub fn bounds(&self) -> Rect {
        let width = self.width();
        let before = match self.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => width / 2.0,
            Anchor::End => width,
        };
        Rect::new(
            self.at.x - before,
            self.at.y - self.size / 2.0,
            width,
            self.size,
        )
    }

    /// Cuts the text short with an ellipsis where it would be wider than this.
    pub fn within(mut self, width: f64) -> Self {
        if self.width() > width {
            let mut used = self.width_of("…");
            let fits = |character: &char| {
                used += self.character_width(*character);
                used <= width
            };
            self.text = self.text.chars().take_while(fits).chain(['…']).collect();
        }
        self
    }

    /// Breaks the text between words into lines no wider than this, each below the last.
    pub(crate) fn wrapped(self, width: f64) -> Vec<Self> {
        let mut lines: Vec<String> = Vec::new();
        for word in self.text.split(' ') {
            match lines.last_mut() {
                Some(line) if self.width_of(&format!("{line} {word}")) <= width => {
                    *line += &format!(" {word}");
                }
                _ => lines.push(word.to_owned()),
            }
        }
        let line = |(text, row): (String, u32)| Self {
            text,
            at: Point::new(self.at.x, self.at.y + f64::from(row) * self.line_height()),
            ..self
        };
        let lines = lines.into_iter().zip(0..).map(line);
        lines.map(|line| line.within(width)).collect()
    }

    /// `None` if it doesn't fit.
    pub(crate) fn centred_in(self, rect: Rect) -> Option<Self> {
        (self.width() + 2.0 <= rect.width && self.size <= rect.height).then(|| Self {
            at: rect.centre(),
            anchor: Anchor::Middle,
            ..self
        })
    }

    pub(crate) fn line_height(&self) -> f64 {
        self.size * 1.25
    }

    fn width_of(&self, text: &str) -> f64 {
        text.chars()
            .map(|character| self.character_width(character))
            .sum()
    }

    fn character_width(&self, character: char) -> f64 {
        /// From here on come the scripts of East Asia, and emoji.
        const FIRST_SQUARE: char = '\u{2e80}';
        let ems = match character {
            ' ' | '.' | ',' | ':' | ';' | '\'' | 'i' | 'j' | 'l' | 'I' => 0.32,
            '(' | ')' | '/' | '-' | 'f' | 'r' | 't' => 0.4,
            '%' | 'm' | 'w' | 'M' | 'W' => 0.88,
            '…' | FIRST_SQUARE.. => 1.0,
            'A'..='Z' => 0.7,
            _ => 0.6,
        };
        self.size * ems * if self.bold { 1.07 } else { 1.0 }
    }
}
