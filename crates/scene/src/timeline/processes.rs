//! Rows above the SMs that show each process's CPU work and its time on the GPU.

use blockwave_sim::{Ps, Trace, Turn};

use super::layout::Timeline;
use crate::{Ink, Label, Rect, Scene, Tone, kernel_ink};

pub(super) fn turns_between(trace: &Trace, from_ps: Ps, to_ps: Ps) -> &[Turn] {
    let turns = trace.turns();
    let turns = &turns[turns.partition_point(|turn| turn.end_ps <= from_ps)..];
    &turns[..turns.partition_point(|turn| turn.start_ps < to_ps)]
}

pub(super) fn draw(scene: &mut Scene, timeline: &Timeline) {
    let (trace, axis) = (timeline.trace, &timeline.axis);
    let area = timeline.above();
    if area.height <= 0.0 {
        return;
    }
    let turns = turns_between(trace, axis.window.from_ps, axis.window.to_ps);
    let share = 1.0 / trace.processes().len() as f64;
    for (index, process) in trace.processes().iter().enumerate() {
        let row = area.down(index as f64 * share, (index as f64 + 0.88) * share);
        if row.height >= 9.0 {
            scene.place(
                Label::new(&process.name, 0.0, row.centre().y)
                    .size(11.0)
                    .strong()
                    .within(area.x - 4.0),
            );
        }
        let cpu = trace
            .cpu_spans(index)
            .iter()
            .map(|span| axis.stretch(row, span.start, span.end));
        draw_spans(scene, cpu, Ink::Spent, "CPU");
        let kernels = trace
            .kernels()
            .iter()
            .filter(|kernel| kernel.process == index);
        let Some(first) = trace
            .kernels()
            .iter()
            .position(|kernel| kernel.process == index)
        else {
            continue;
        };
        let ink = kernel_ink(trace, first, Tone::Soft);
        if trace.turns().is_empty() {
            let spans = kernels.filter_map(|kernel| {
                Some(axis.stretch(row, kernel.start_ps?, kernel.end_ps.unwrap_or(Ps::MAX)))
            });
            draw_spans(scene, spans, ink, "GPU");
        } else {
            let own = turns.iter().filter(|turn| turn.process == index);
            draw_spans(
                scene,
                own.map(|turn| axis.stretch(row, turn.start_ps, turn.end_ps)),
                ink,
                "GPU",
            );
        }
    }
    draw_switches(scene, timeline, turns);
}

fn draw_spans(scene: &mut Scene, spans: impl Iterator<Item = Rect>, ink: Ink, name: &str) {
    let mut last_x = f64::MIN;
    for span in spans.filter(|span| span.width > 0.0) {
        if span.width >= 1.0 || (span.x - last_x).abs() >= 1.0 {
            last_x = span.x;
            scene.fill(
                Rect {
                    width: span.width.max(0.5),
                    ..span
                },
                2.0,
                ink,
            );
            scene.place_inside(span, Label::unplaced(name).size(10.0).ink(Ink::Text));
        }
    }
}

/// A gap between two processes' turns is a switch from the moment that the next one has work.
fn draw_switches(scene: &mut Scene, timeline: &Timeline, turns: &[Turn]) {
    let axis = &timeline.axis;
    if turns.len() as f64 > axis.plot.width / 4.0 {
        return;
    }
    for pair in turns
        .windows(2)
        .filter(|pair| pair[0].process != pair[1].process)
    {
        let (ended_ps, next) = (pair[0].end_ps, &pair[1]);
        let cpu = timeline.trace.cpu_spans(next.process).iter();
        let ready_ps = cpu
            .map(|span| span.end)
            .filter(|end_ps| *end_ps <= next.start_ps)
            .fold(ended_ps, Ps::max);
        let gap = axis.stretch(axis.plot, ready_ps, next.start_ps);
        if gap.width > 0.0 {
            scene.fill(gap, 0.0, Ink::Tail);
            scene.hatch(gap, Ink::Warn);
        }
    }
}
