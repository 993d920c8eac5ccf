//! A picture as a list of shapes, and what can be picked in it.

use blockwave_sim::BlockId;

use crate::{Ink, Point, Rect, Size};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub size: Size,
    /// Back to front.
    pub shapes: Vec<Shape>,
    targets: Vec<(Rect, Target)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Fill {
        rect: Rect,
        radius: f64,
        ink: Ink,
    },
    Outline {
        rect: Rect,
        radius: f64,
        ink: Ink,
        width: f64,
    },
    Lines {
        segments: Vec<[Point; 2]>,
        ink: Ink,
        width: f64,
        dashed: bool,
    },
    Text(Label),
}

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

/// What a click picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Block(BlockId),
    Sm(u32),
    /// A plot's point, by position.
    Point(usize),
}

impl Scene {
    pub fn new(size: Size) -> Self {
        Self {
            size,
            ..Self::default()
        }
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size.width, self.size.height)
    }

    /// The frontmost target under a point.
    pub fn target_at(&self, point: Point) -> Option<Target> {
        self.targets
            .iter()
            .rev()
            .find(|(rect, _)| rect.contains(point))
            .map(|(_, target)| *target)
    }

    pub fn place_of(&self, target: Target) -> Option<Rect> {
        self.targets
            .iter()
            .find(|(_, other)| *other == target)
            .map(|(rect, _)| *rect)
    }

    pub fn target(&mut self, rect: Rect, target: Target) {
        self.targets.push((rect, target));
    }

    pub fn fill(&mut self, rect: Rect, radius: f64, ink: Ink) {
        if rect.width > 0.0 && rect.height > 0.0 {
            let radius = radius.min(rect.width.min(rect.height) / 2.0);
            self.shapes.push(Shape::Fill { rect, radius, ink });
        }
    }

    pub fn outline(&mut self, rect: Rect, radius: f64, ink: Ink, width: f64) {
        let radius = radius.min(rect.width.min(rect.height) / 2.0);
        self.shapes.push(Shape::Outline {
            rect,
            radius,
            ink,
            width,
        });
    }

    pub fn line(&mut self, from: Point, to: Point, ink: Ink, width: f64) {
        self.lines(vec![[from, to]], ink, width, false);
    }

    pub fn lines(&mut self, segments: Vec<[Point; 2]>, ink: Ink, width: f64, dashed: bool) {
        if !segments.is_empty() {
            self.shapes.push(Shape::Lines {
                segments,
                ink,
                width,
                dashed,
            });
        }
    }

    /// Diagonal stripes, which mark a state without relying on colour.
    pub fn hatch(&mut self, rect: Rect, ink: Ink) {
        const SPACING: f64 = 7.0;
        let stripes = ((rect.width + rect.height) / SPACING) as u32;
        let segments = (1..=stripes).map(|stripe| {
            let reach = f64::from(stripe) * SPACING;
            [
                Point::new(
                    rect.x + (reach - rect.height).max(0.0),
                    rect.y + reach.min(rect.height),
                ),
                Point::new(
                    rect.x + reach.min(rect.width),
                    rect.y + (reach - rect.width).max(0.0),
                ),
            ]
        });
        self.lines(segments.collect(), ink, 1.0, false);
    }

    pub fn label(&mut self, label: Label) {
        self.shapes.push(Shape::Text(label));
    }

    /// Centres the label in the box if it fits there, and says whether it did.
    pub fn label_inside(&mut self, rect: Rect, label: Label) -> bool {
        let fits = label.width() + 2.0 <= rect.width && label.size <= rect.height;
        if fits {
            self.label(Label {
                at: rect.centre(),
                anchor: Anchor::Middle,
                ..label
            });
        }
        fits
    }

    /// Reorders the shapes from `first` on so that equal inks are adjacent, because changing
    /// colour or font is what a canvas does slowest. Overlaps then follow the order of [`Ink`].
    pub(crate) fn group_by_ink(&mut self, first: usize) {
        self.shapes[first..].sort_unstable_by_key(|shape| match shape {
            Shape::Fill { ink, .. } => (0, *ink, 0),
            Shape::Outline { ink, .. } | Shape::Lines { ink, .. } => (1, *ink, 0),
            Shape::Text(label) => (2, label.ink, (label.size * 2.0) as u8),
        });
    }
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

    /// An estimate, since layout knows no fonts.
    pub fn width(&self) -> f64 {
        self.text.chars().count() as f64 * self.character_width()
    }

    /// Cuts the text short with an ellipsis where it would be wider than this.
    pub fn within(mut self, width: f64) -> Self {
        if self.width() > width {
            let kept = ((width / self.character_width()) as usize).saturating_sub(1);
            self.text = self.text.chars().take(kept).chain(['…']).collect();
        }
        self
    }

    fn character_width(&self) -> f64 {
        self.size * if self.bold { 0.62 } else { 0.56 }
    }
}
