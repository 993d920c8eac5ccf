//! The one block that is on its way, and the SM that it concerns.

use super::blocks;
use super::floor::Floor;
use super::places::Seating;
use super::queues::Tapes;
use super::view::View;
use crate::reel::{Move, Way};
use crate::{Ink, Point, Rect, Scene, Shape, Tone, kernel_ink};

/// How high a block rises, as a share of the distance that it goes.
const RISE: f64 = 0.12;

/// From the start of one dash of the trail to that of the next.
const DASH_SPACING: f64 = 10.0;

/// The trail is several shapes, so that a frame repaints only its end.
const DASHES_IN_A_SHAPE: usize = 8;

pub(super) fn draw(
    scene: &mut Scene,
    view: &View,
    floor: &Floor,
    seating: &Seating,
    tapes: &Tapes,
) {
    let Some((Move { way, run }, cell)) = view
        .featured
        .and_then(|it| Some((it, floor.cell(it.run.sm)?)))
    else {
        return;
    };
    let ink = match way {
        Way::ToSm => kernel_ink(view.trace, run.id.kernel, Tone::Strong),
        Way::ToDone => Ink::Muted,
    };
    scene.outline(cell.frame, cell.radius(), ink, 2.0);
    let seat = seating.place_of(
        view.trace,
        run,
        &view.residents[run.sm as usize],
        cell.interior,
    );
    let Some(flight) = view.flight else {
        if way == Way::ToSm {
            scene.outline(seat, blocks::radius(seat), ink, 2.0);
        }
        return;
    };
    let (from, to) = match way {
        Way::ToSm => (tapes.waiting_place(run.id), seat),
        Way::ToDone => (seat, tapes.done_place(run.id)),
    };
    let share = eased(flight);
    blocks::ghost(scene, to, ink);
    draw_trail(scene, from, to, share, ink);
    blocks::in_air(scene, view.trace, run.id, on_the_way(from, to, share), ink);
}

/// It leaves gaps where it would cross words.
fn draw_trail(scene: &mut Scene, from: Rect, to: Rect, share: f64, ink: Ink) {
    let words = scene
        .shapes
        .iter()
        .filter(|it| matches!(it, Shape::Text(_)));
    let words: Vec<Rect> = words.map(Shape::bounds).collect();
    let count = ((to.x - from.x).hypot(to.y - from.y) / DASH_SPACING).max(1.0);
    let point = |dashes: f64| on_the_way(from, to, dashes / count).centre();
    let dashes: Vec<[Point; 2]> = (0..(share * count) as u32)
        .map(|dash| [point(dash.into()), point(f64::from(dash) + 0.5)])
        .filter(|ends| !(words.iter()).any(|word| ends.iter().any(|end| word.contains(*end))))
        .collect();
    for some in dashes.chunks(DASHES_IN_A_SHAPE) {
        scene.lines(some.to_vec(), ink, 1.5, false);
    }
}

pub(super) fn eased(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}

/// It never rises above where it starts or lands by enough to cover the counters.
fn on_the_way(from: Rect, to: Rect, share: f64) -> Rect {
    let rect = from.towards(to, share);
    let rise = RISE * (to.x - from.x).abs() * 4.0 * share * (1.0 - share);
    let headroom = (rect.y - super::TITLE_HEIGHT).max(0.0);
    Rect {
        y: rect.y - rise.min(headroom),
        ..rect
    }
}
