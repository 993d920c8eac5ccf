//! How one block looks, at any size.

use blockwave_sim::{Activity, BlockId, ItemRun, Trace};

use super::places::Place;
use super::view::View;
use crate::{Ink, Label, Point, Rect, Scene, Target, Tone, block_label, kernel_ink};

/// From this height a block has room for a number, and progress becomes a bar beneath it.
const NUMBERED_HEIGHT: f64 = 13.0;

/// Narrower blocks can't show progress from left to right, so they darken instead.
const NARROWEST_WITH_PROGRESS: f64 = 6.0;

/// The note on a block that is about to leave.
const FINISHED: &str = "finished";

pub(super) fn radius(rect: Rect) -> f64 {
    match rect.width.min(rect.height) {
        side if side < 10.0 => 0.0,
        side => (side * 0.13).min(6.0),
    }
}

pub(super) fn resident(scene: &mut Scene, view: &View, place: &Place) {
    let (trace, rect, id) = (view.trace, place.rect, place.block.run.id);
    let ink = |tone| kernel_ink(trace, id.kernel, tone);
    let is_numbered = rect.height >= NUMBERED_HEIGHT && rect.width >= NUMBERED_HEIGHT;
    if view.is_in_air(id) {
        return ghost(scene, rect, Ink::Muted);
    }
    // The gaps between small blocks belong to them, or a near miss would open the SM.
    scene.target(rect.inset(-0.5), Target::Block(id));
    let note = match place.block.activity {
        _ if place.block.is_finished => {
            scene.fill(rect, radius(rect), Ink::Spent);
            Some(FINISHED.to_owned())
        }
        Activity::Paused => {
            scene.fill(rect, radius(rect), ink(Tone::Pale));
            if is_numbered {
                scene.hatch(rect, ink(Tone::Soft));
            }
            Some("paused".to_owned())
        }
        Activity::Spinning => {
            scene.fill(rect, radius(rect), Ink::Tail);
            scene.outline(rect, radius(rect), Ink::Warn, 1.0);
            Some("waits".to_owned())
        }
        Activity::Running => running(scene, view, place, is_numbered),
    };
    // Numbers on some of a kernel's blocks only would make those look special.
    let name = |index| Label::unplaced(block_label(trace, BlockId { index, ..id })).strong();
    if is_numbered && caption_size(rect, &name(view.highest[id.kernel])).is_some() {
        caption(scene, rect, name(id.index), note);
    }
}

/// Returns the item in hand, where the block has items and the room to name one.
fn running(scene: &mut Scene, view: &View, place: &Place, is_numbered: bool) -> Option<String> {
    let (trace, rect) = (view.trace, place.rect);
    let ink = |tone| kernel_ink(trace, place.block.run.id.kernel, tone);
    let progress = trace.progress(&place.block.run, view.time_ps);
    if rect.width < NARROWEST_WITH_PROGRESS {
        let tones = [Tone::Soft, Tone::Middle, Tone::Strong];
        scene.fill(rect, 0.0, ink(tones[((progress * 3.0) as usize).min(2)]));
        return None;
    }
    let progress = in_whole_pixels(progress, rect.width, place.block.run.id.index);
    scene.fill(rect, radius(rect), ink(Tone::Soft));
    if !is_numbered {
        scene.fill(rect.across(0.0, progress), 0.0, ink(Tone::Strong));
        return None;
    }
    let bar = rect.below(rect.height - (rect.height * 0.17).clamp(2.0, 9.0));
    scene.fill(bar.across(0.0, progress), 2.0, ink(Tone::Strong));
    let items = trace.items(&place.block.run);
    divide_into_items(scene, bar, place, &items);
    let in_hand = items.iter().find(|item| item.end_ps > view.time_ps)?;
    Some(format!("item {}", in_hand.item))
}

/// A bar that grows by whole pixels is painted only when it does. Bars with different `turn`s grow
/// in different frames, which spreads that work.
pub(super) fn in_whole_pixels(progress: f64, width: f64, turn: u64) -> f64 {
    const TURNS: u64 = 7;
    let lead = (turn % TURNS) as f64 / TURNS as f64;
    ((progress * width + lead).floor() / width.max(1.0)).min(1.0)
}

fn divide_into_items(scene: &mut Scene, bar: Rect, place: &Place, items: &[ItemRun]) {
    if items.len() as f64 > bar.width / 3.0 {
        return;
    }
    let length_ps = (place.block.run.end_ps - place.block.run.start_ps).max(1) as f64;
    let divider = |item: &ItemRun| {
        let x = bar.x
            + bar.width * item.start_ps.saturating_sub(place.block.run.start_ps) as f64 / length_ps;
        [Point::new(x, bar.y), Point::new(x, bar.bottom())]
    };
    scene.lines(
        items.iter().skip(1).map(divider).collect(),
        Ink::Panel,
        1.2,
        false,
    );
}

/// Marks where a block in the air came from, or will land.
pub(super) fn ghost(scene: &mut Scene, rect: Rect, ink: Ink) {
    let corners = [
        (rect.x, rect.y),
        (rect.right(), rect.y),
        (rect.right(), rect.bottom()),
        (rect.x, rect.bottom()),
    ];
    let corner = |index: usize| Point::new(corners[index % 4].0, corners[index % 4].1);
    scene.lines(
        (0..4)
            .map(|side| [corner(side), corner(side + 1)])
            .collect(),
        ink,
        1.2,
        true,
    );
}

pub(super) fn in_air(scene: &mut Scene, trace: &Trace, id: BlockId, rect: Rect, ink: Ink) {
    scene.fill(rect, radius(rect), ink);
    scene.target(rect, Target::Block(id));
    scene.outline(rect, radius(rect), Ink::Panel, 1.0);
    let name = Label::unplaced(block_label(trace, id)).strong();
    caption(scene, rect, name.ink(Ink::Panel), None);
}

fn caption_size(rect: Rect, name: &Label) -> Option<f64> {
    let fitting_size = name.size * (rect.width - 4.0) / name.width();
    // Whole sizes, because each new font size costs a canvas a font lookup.
    let size = (rect.height * 0.34).clamp(10.5, 20.0).min(fitting_size);
    Some(size.floor()).filter(|size| *size >= 8.0)
}

fn caption(scene: &mut Scene, rect: Rect, name: Label, note: Option<String>) {
    let Some(size) = caption_size(rect, &name) else {
        return;
    };
    let under = |note: &String| Label::unplaced(note).size(10.0).ink(Ink::Text);
    let has_note = rect.height >= 32.0
        && note
            .as_ref()
            .is_some_and(|note| scene.label_inside(rect.down(0.46, 0.84), under(note)));
    if let Some(note) = note.filter(|note| !has_note && note != FINISHED)
        && scene.label_inside(
            rect.down(0.0, 0.92),
            under(&format!("{}: {note}", name.text)),
        )
    {
        return;
    }
    let room = if has_note {
        rect.down(0.04, 0.52)
    } else {
        rect.down(0.0, 0.92)
    };
    scene.label_inside(room, name.size(size));
}
