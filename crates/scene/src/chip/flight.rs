//! The one block that is on its way, and the SM that it concerns.

use super::blocks;
use super::floor::Floor;
use super::places::Seating;
use super::queues::Tapes;
use super::view::View;
use crate::reel::{Move, Way};
use crate::{Ink, Point, Rect, Scene, Tone, kernel_ink};

/// How high a block rises, as a share of the distance that it goes.
const RISE: f64 = 0.12;
const TRAIL_PARTS: u32 = 12;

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
    let trail =
        |part: u32| on_the_way(from, to, share * f64::from(part) / f64::from(TRAIL_PARTS)).centre();
    let parts: Vec<[Point; 2]> = (0..TRAIL_PARTS)
        .map(|part| [trail(part), trail(part + 1)])
        .collect();
    blocks::ghost(scene, to, ink);
    scene.lines(parts, ink, 1.5, true);
    blocks::in_air(scene, view.trace, run.id, on_the_way(from, to, share), ink);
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
