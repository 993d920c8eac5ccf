//! Which launches the queue and Done show, and their names.

use blockwave_sim::{KernelRun, Trace};
use blockwave_trace::Reasons;

use super::view::View;
use crate::reel::Way;
use crate::{Label, Rect, Scene};

/// The current round of each kernel; where they don't all fit, those that have ended go first.
pub(super) fn shown_kernels(view: &View, most: usize) -> Vec<usize> {
    let kernels = view.trace.kernels();
    let has_ended = |index: usize| {
        kernels[index]
            .end_ps
            .is_some_and(|end_ps| end_ps <= view.time_ps)
    };
    let mut shown = view.trace.current_rounds(view.time_ps);
    while shown.len() > most {
        let dropped = shown.iter().position(|index| has_ended(*index));
        shown.remove(dropped.unwrap_or(shown.len() - 1));
    }
    shown
}

pub(super) fn has_names(trace: &Trace) -> bool {
    trace.scenario().kernels.len() > 1 || Reasons(trace).has_chunks()
}

/// Of the chunks of `current`'s kernel, the queue shows the first that waits, and Done the last that has finished blocks.
pub(super) fn shown_chunk(view: &View, current: usize, way: Way) -> usize {
    let kernels = view.trace.kernels();
    if !Reasons(view.trace).has_chunks() {
        return current;
    }
    let mut chunks = (0..kernels.len()).filter(|&it| kernels[it].source == kernels[current].source);
    let moving = view
        .featured
        .filter(|it| it.way == way)
        .map(|it| it.run.id.kernel);
    let found = chunks
        .clone()
        .find(|&it| Some(it) == moving)
        .or_else(|| match way {
            Way::ToSm => chunks.find(|&it| view.waiting_count(it) > 0),
            Way::ToDone => chunks.rfind(|&it| view.finished(it) > 0),
        });
    found.unwrap_or(current)
}

pub(super) fn draw_name(scene: &mut Scene, trace: &Trace, kernel: usize, area: Rect) {
    if !has_names(trace) {
        return;
    }
    let KernelRun {
        name,
        stream,
        round,
        ..
    } = &trace.kernels()[kernel];
    let label = |text: String| {
        Label::new(text, area.x + 2.0, area.y - 7.0)
            .size(11.0)
            .strong()
    };
    let [whole, short] = match trace.scenario().kernels.len() {
        1 => [
            format!("chunk {}", round + 1),
            format!("{}/{}", round + 1, trace.kernels().len()),
        ],
        _ => [
            format!("{name}, stream {stream}"),
            format!("s{stream} {name}"),
        ],
    };
    let whole = Some(label(whole)).filter(|it| it.width() <= area.width + 4.0);
    scene.label(whole.unwrap_or_else(|| label(short).within(area.width)));
}
