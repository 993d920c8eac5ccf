//! A picture as a list of shapes, and what can be picked in it.

use blockwave_sim::BlockId;

use crate::{Ink, Label, Point, Rect, Size};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub size: Size,
    /// Back to front.
    pub shapes: Vec<Shape>,
    targets: Vec<(Rect, Target)>,
    /// The boxes of the labels that were placed.
    taken: Vec<Rect>,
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

    /// Draws a label just where it says, whatever else is there.
    pub fn label(&mut self, label: Label) {
        self.shapes.push(Shape::Text(label));
    }

    /// The rule for a plot's labels, which says whether this one was drawn. A label that would
    /// leave the picture is moved in, and cut short if it must be. One that would then touch a
    /// label placed earlier is left out, so place the most important first.
    pub(crate) fn place(&mut self, label: Label) -> bool {
        /// Less than this between two labels on a line reads as one word.
        const SPACE: f64 = 3.0;
        let mut label = label.within(self.size.width);
        let wanted = label.bounds();
        let x = wanted.x.min(self.size.width - wanted.width);
        let y = wanted.y.min(self.size.height - wanted.height);
        label.at.x += x.max(0.0) - wanted.x;
        label.at.y += y.max(0.0) - wanted.y;
        let rect = label.bounds();
        let spaced = Rect::new(
            rect.x - SPACE,
            rect.y,
            rect.width + 2.0 * SPACE,
            rect.height,
        );
        let has_room = rect.width <= self.size.width
            && rect.height <= self.size.height
            && !self.taken.iter().any(|other| other.overlaps(spaced));
        if has_room {
            self.taken.push(rect);
            self.label(label);
        }
        has_room
    }

    /// Keeps labels that are placed from now on out of a box, which another layer writes in.
    pub(crate) fn reserve(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// [`Self::label_inside`], under the rule of [`Self::place`].
    pub(crate) fn place_inside(&mut self, rect: Rect, label: Label) -> bool {
        label
            .centred_in(rect)
            .is_some_and(|label| self.place(label))
    }

    /// Centres the label in the box if it fits there, and says whether it did.
    pub fn label_inside(&mut self, rect: Rect, label: Label) -> bool {
        label
            .centred_in(rect)
            .map(|label| self.label(label))
            .is_some()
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
