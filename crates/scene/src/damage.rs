//! Where one frame differs from the last, so that a painter can leave the rest alone.

use std::hash::{Hash, Hasher};

use crate::{Point, Rect, Scene, Shape};

/// Covers smoothed edges, and letters that reach out of their box.
const MARGIN: f64 = 1.5;

/// With more boxes than this, painting everything is quicker.
const MOST_BOXES: usize = 160;

impl Scene {
    /// Boxes that hold every shape that only one of the scenes has, or `None` to paint it all.
    /// Shapes that overlap must keep their order from one scene to the next.
    pub fn damage(&self, earlier: &Self) -> Option<Vec<Rect>> {
        let (now, before) = (fingerprints(self), fingerprints(earlier));
        let mut boxes = Vec::new();
        for (own, other) in [(&now, &before), (&before, &now)] {
            let is_missing = |print: &u64| other.binary_search_by_key(print, |it| it.0).is_err();
            boxes.extend(
                own.iter()
                    .filter(|it| is_missing(&it.0))
                    .map(|it| it.1.bounds()),
            );
        }
        (self.size == earlier.size && boxes.len() <= MOST_BOXES).then_some(boxes)
    }
}

impl Shape {
    /// All that painting it can touch.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Fill { rect, .. } => rect.inset(-MARGIN),
            Self::Outline { rect, width, .. } => rect.inset(-MARGIN - width / 2.0),
            Self::Text(label) => label.bounds().inset(-MARGIN),
            Self::Lines {
                segments, width, ..
            } => {
                let points = || segments.iter().flatten();
                let least = |of: fn(&Point) -> f64| points().map(of).fold(f64::MAX, f64::min);
                let (x, y) = (least(|it| it.x), least(|it| it.y));
                Rect::new(x, y, -least(|it| -it.x) - x, -least(|it| -it.y) - y)
                    .inset(-MARGIN - width)
            }
        }
    }

    /// Whether painting it can change anything in these boxes.
    pub fn touches(&self, boxes: &[Rect]) -> bool {
        let hollow = match self {
            Self::Outline {
                rect,
                radius,
                width,
                ..
            } => rect.inset(radius / 3.0 + width),
            _ => Rect::default(),
        };
        let is_in_hollow = |it: &Rect| {
            hollow.contains(Point::new(it.x, it.y))
                && hollow.contains(Point::new(it.right(), it.bottom()))
        };
        let bounds = self.bounds();
        boxes
            .iter()
            .any(|it| bounds.overlaps(*it) && !is_in_hollow(it))
    }
}

fn fingerprints(scene: &Scene) -> Vec<(u64, &Shape)> {
    let mut prints: Vec<_> = scene
        .shapes
        .iter()
        .map(|it| (fingerprint(it), it))
        .collect();
    prints.sort_unstable_by_key(|it| it.0);
    prints
}

fn fingerprint(shape: &Shape) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    let mut add = |numbers: &[f64]| numbers.iter().for_each(|it| hasher.write_u64(it.to_bits()));
    let (ink, text) = match shape {
        Shape::Fill { rect, radius, ink } => {
            add(&[rect.x, rect.y, rect.width, rect.height, *radius]);
            (ink, "")
        }
        Shape::Outline {
            rect,
            radius,
            ink,
            width,
        } => {
            add(&[rect.x, rect.y, rect.width, rect.height, *radius, *width]);
            (ink, "")
        }
        Shape::Lines {
            segments,
            ink,
            width,
            dashed,
        } => {
            segments.iter().flatten().for_each(|it| add(&[it.x, it.y]));
            add(&[*width, f64::from(*dashed)]);
            (ink, "")
        }
        Shape::Text(label) => {
            add(&[
                label.bounds().x,
                label.at.y,
                label.size,
                f64::from(label.bold),
            ]);
            (&label.ink, label.text.as_str())
        }
    };
    (ink, text).hash(&mut hasher);
    hasher.finish()
}
