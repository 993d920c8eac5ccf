//! The marks on a sweep's plot, which differ in shape as well as colour, and their key.

use blockwave_sim::gpu::Grade;
use blockwave_sim::sweep::PLATEAU_TOLERANCE;
use blockwave_sim::text;

use crate::{Ink, Label, Point, Rect, Scene, Tone};

const ROW_HEIGHT: f64 = 18.0;
const MARK_SIZE: f64 = 14.0;

#[derive(Clone, Copy, Debug)]
pub(super) enum Mark {
    Simulated,
    Current,
    Real(Grade),
    Plateau,
    Suggested,
    Serial,
    NoResult,
}

/// Flows the key along the top after `title`, and returns the height that it took.
pub(super) fn draw(scene: &mut Scene, marks: &[Mark], title: Label) -> f64 {
    let mut at = Point::new(title.width() + 12.0, title.at.y);
    scene.place(title);
    for mark in marks {
        let label = Label::unplaced(mark.meaning());
        let width = MARK_SIZE + 4.0 + label.width();
        if at.x + width > scene.size.width {
            at = Point::new(0.0, at.y + ROW_HEIGHT);
        }
        mark.draw_at(scene, Point::new(at.x + MARK_SIZE / 2.0, at.y));
        scene.place(Label {
            at: Point::new(at.x + MARK_SIZE + 4.0, at.y),
            ..label
        });
        at.x += width + 10.0;
    }
    at.y + ROW_HEIGHT / 2.0
}

impl Mark {
    pub fn draw_at(self, scene: &mut Scene, centre: Point) {
        let half = MARK_SIZE / 2.0;
        self.draw(
            scene,
            Rect::new(centre.x - half, centre.y - half, MARK_SIZE, MARK_SIZE),
        );
    }

    pub fn draw(self, scene: &mut Scene, rect: Rect) {
        let centre = rect.centre();
        match self {
            Self::Simulated => scene.fill(rect.inset(4.0), MARK_SIZE, Ink::series(0, Tone::Strong)),
            Self::Current => scene.outline(rect.inset(1.0), MARK_SIZE, Ink::Text, 2.0),
            Self::Real(_) => scene.outline(rect.inset(2.5), 0.0, Ink::Warn, 1.5),
            Self::Plateau => scene.fill(rect, 0.0, Ink::series(0, Tone::Pale)),
            Self::Suggested => {
                let upright = [
                    Point::new(centre.x, rect.y),
                    Point::new(centre.x, rect.bottom()),
                ];
                scene.lines(vec![upright], Ink::Text, 1.5, true);
            }
            Self::Serial => {
                let level = [
                    Point::new(rect.x, centre.y),
                    Point::new(rect.right(), centre.y),
                ];
                scene.lines(vec![level], Ink::Muted, 1.5, true);
            }
            Self::NoResult => {
                let cross = rect.inset(3.5);
                let stroke =
                    |from_y, to_y| [Point::new(cross.x, from_y), Point::new(cross.right(), to_y)];
                let strokes = vec![
                    stroke(cross.y, cross.bottom()),
                    stroke(cross.bottom(), cross.y),
                ];
                scene.lines(strokes, Ink::Warn, 1.5, false);
            }
        }
    }

    fn meaning(self) -> String {
        match self {
            Self::Simulated => "simulated".to_owned(),
            Self::Current => "this run".to_owned(),
            Self::Real(grade) => grade.to_string(),
            Self::Plateau => format!("within {} of the best", text::percent(PLATEAU_TOLERANCE)),
            Self::Suggested => "API's suggestion".to_owned(),
            Self::Serial => "one after another".to_owned(),
            Self::NoResult => "no result".to_owned(),
        }
    }
}
