//! Where one frame differs from the last, so that a painter can leave the rest alone.

use std::hash::{Hash, Hasher};

use crate::{Point, Rect, Scene, Shape};

/// Covers smoothed edges, and letters that reach out of their box.
const MARGIN: f64 = 1.5;

/// With more new shapes than this, painting everything is quicker.
const MOST_BOXES: usize = 120;

impl Scene {
    /// Boxes that hold every shape that only one of the scenes has, or `None` to paint it all.
    /// Shapes that overlap must keep their order from one scene to the next.
    pub fn damage(&self, earlier: &Self) -> Option<Vec<Rect>> {
        let (now, before) = (fingerprints(self), fingerprints(earlier));
        let (added, mut removed) = (missing(&now, &before), missing(&before, &now));
        if self.size != earlier.size || added.len().max(removed.len()) > MOST_BOXES {
            return None;
        }
        let mut boxes = Vec::new();
        for shape in added {
            let resized = (removed.iter().enumerate())
                .find_map(|(index, old)| Some((index, swept(old, shape)?)));
            boxes.push(resized.map_or_else(|| shape.bounds(), |(_, strip)| strip));
            if let Some((index, _)) = resized {
                removed.swap_remove(index);
            }
        }
        boxes.extend(removed.iter().map(|shape| shape.bounds()));
        Some(boxes)
    }
}

fn missing<'a>(own: &[(u64, &'a Shape)], other: &[(u64, &Shape)]) -> Vec<&'a Shape> {
    let is_missing = |print: &u64| other.binary_search_by_key(print, |it| it.0).is_err();
    (own.iter().filter(|it| is_missing(&it.0)).map(|it| it.1)).collect()
}

/// The strip that a fill's left or right edge has moved over, if that is all that changed.
fn swept(old: &Shape, new: &Shape) -> Option<Rect> {
    let (
        Shape::Fill {
            rect: from,
            ink,
            radius,
        },
        Shape::Fill {
            rect: to,
            ink: new_ink,
            ..
        },
    ) = (old, new)
    else {
        return None;
    };
    let is_same = |a: f64, b: f64| (a - b).abs() < 1e-6;
    let (a, b) = match ink == new_ink && is_same(from.y, to.y) && is_same(from.height, to.height) {
        true if is_same(from.x, to.x) => (from.right(), to.right()),
        true if is_same(from.right(), to.right()) => (from.x, to.x),
        _ => return None,
    };
    Some(
        Rect::new(
            a.min(b) - radius,
            from.y,
            (a - b).abs() + 2.0 * radius,
            from.height,
        )
        .inset(-MARGIN),
    )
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
    let mut hasher = Mixer(0);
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

/// The standard hasher resists attacks, at a cost that shows in every frame.
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u64((*byte).into()));
    }

    fn write_u64(&mut self, value: u64) {
        let mixed = (self.0 ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = (mixed ^ (mixed >> 32)).wrapping_add(1);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
