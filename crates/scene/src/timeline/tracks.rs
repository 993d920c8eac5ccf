//! The bars of blocks. The work done follows the pixels on screen, not the blocks in the trace.

use blockwave_sim::scenario::Scheduler;
use blockwave_sim::{BlockId, BlockRun, Ps, Trace};

use super::layout::Timeline;
use super::processes::turns_between;
use crate::reel::wave_size;
use crate::{Ink, Label, Point, Rect, Scene, Tone, block_label, kernel_ink};

/// Up to this many blocks, every track is drawn however thin, and blends into shading.
const MOST_BLOCKS_DRAWN_IN_FULL: u64 = 8000;

/// Bars narrower than this merge with their neighbours.
const NARROWEST_BAR: f64 = 4.0;
const NARROWEST_HAIRLINE_BAR: f64 = 14.0;

/// Tracks thinner than this blend into shading, and show no edges of single blocks.
const HAIRLINE: f64 = 2.5;

pub(super) fn draw(scene: &mut Scene, timeline: &Timeline) {
    let trace = timeline.trace;
    let slots = trace.slots_per_sm().max(1);
    let tracks = trace.gpu().sm_count * slots;
    let blocks: u64 = trace
        .kernels()
        .iter()
        .map(|kernel| kernel.grid.count())
        .sum();
    let pixel_rows = (timeline.rows.height as u32).max(1);
    // Slivers of several kernels would blend into the colour of whichever is drawn last.
    let may_blend = trace.kernels().len() == 1 && blocks <= MOST_BLOCKS_DRAWN_IN_FULL;
    if tracks <= pixel_rows || may_blend {
        for track in 0..tracks {
            let (sm, slot) = (track / slots, track % slots);
            let rect = timeline.track(sm, slot);
            // Slivers of one pixel blend to a paler colour than a whole one, unless they overlap.
            let height = rect.height.max((2.0 * rect.height).min(1.0));
            draw_track(scene, timeline, sm, slot, Rect { height, ..rect });
        }
    } else {
        draw_sampled(scene, timeline, pixel_rows);
    }
    if tracks > pixel_rows / 2 {
        draw_stragglers(scene, timeline);
    }
}

/// Steps of the golden ratio visit the slots evenly, and never fall in with the SMs.
pub(super) fn sampled_slot(sample: u32, slots: u32) -> u32 {
    const STEP: f64 = 0.618_033_988_749_895;
    ((f64::from(sample) * STEP).fract() * f64::from(slots)) as u32
}

/// One track for each row of pixels.
fn draw_sampled(scene: &mut Scene, timeline: &Timeline, pixel_rows: u32) {
    /// A kernel that would get fewer rows than this has that many of its blocks drawn as well.
    const FEWEST_ROWS: u64 = 3;
    let (trace, rows) = (timeline.trace, timeline.rows);
    let (sms, slots) = (trace.gpu().sm_count, trace.slots_per_sm());
    let pixel_row = |y: f64| Rect::new(rows.x, y.round(), rows.width, 1.0);
    for row in 0..pixel_rows {
        let slot = sampled_slot(row, slots);
        draw_track(
            scene,
            timeline,
            row * sms / pixel_rows,
            slot,
            pixel_row(rows.y + f64::from(row)),
        );
    }
    for (kernel, launch) in trace.kernels().iter().enumerate() {
        let blocks = launch.grid.count();
        if blocks.saturating_mul(pixel_rows.into()) < FEWEST_ROWS * u64::from(sms * slots) {
            let indices = (0..FEWEST_ROWS).map(|step| step * blocks / FEWEST_ROWS);
            for run in indices.filter_map(|index| trace.block(BlockId { kernel, index })) {
                draw_bar(
                    scene,
                    timeline,
                    &run,
                    pixel_row(timeline.track(run.sm, run.slot).y),
                );
            }
        }
    }
}

/// A stuck block never ends.
pub(super) fn drawn_end(run: &BlockRun) -> Ps {
    if run.finished { run.end_ps } else { Ps::MAX }
}

fn draw_track(scene: &mut Scene, timeline: &Timeline, sm: u32, slot: u32, track: Rect) {
    let (trace, axis) = (timeline.trace, &timeline.axis);
    let narrowest = if track.height < HAIRLINE {
        NARROWEST_HAIRLINE_BAR
    } else {
        NARROWEST_BAR
    };
    let stride_ps = ((axis.ps_per_pixel() * narrowest) as Ps).max(1);
    // A lone kernel under dynamic placement leaves no gaps to miss before a track's last block.
    let is_unbroken = trace.kernels().len() == 1 && trace.scheduler() == Scheduler::Dynamic;
    let leaps: &[Ps] = if is_unbroken && track.height < HAIRLINE {
        &[12, 1]
    } else {
        &[1]
    };
    let mut merged: Option<(Rect, Ink)> = None;
    let mut after_ps = axis.window.from_ps;
    while let Some(run) = trace
        .next_run(sm, slot, after_ps)
        .filter(|run| run.start_ps < axis.window.to_ps)
    {
        let mut end_ps = drawn_end(&run);
        if end_ps - run.start_ps >= stride_ps {
            draw_bar(scene, timeline, &run, track);
        } else {
            // Skip ahead where the track is still busy there; otherwise keep to the true end.
            let mut probes = leaps
                .iter()
                .map(|leap| run.start_ps.saturating_add(stride_ps * leap));
            let busy_ps = probes.find(|at_ps| {
                let next = trace.next_run(sm, slot, *at_ps);
                next.is_some_and(|next| next.start_ps <= at_ps.saturating_add(stride_ps / 4))
            });
            let bar = axis.stretch(track, run.start_ps, busy_ps.unwrap_or(end_ps));
            let ink = kernel_ink(trace, run.id.kernel, Tone::Middle);
            match &mut merged {
                Some((rect, same)) if *same == ink && bar.x <= rect.right() + 1.0 => {
                    rect.width = (bar.right() - rect.x).max(rect.width)
                }
                _ => flush(scene, merged.replace((bar, ink))),
            }
            end_ps = busy_ps.unwrap_or(end_ps.max(run.start_ps.saturating_add(stride_ps / 4)));
        }
        if end_ps >= axis.window.to_ps {
            break;
        }
        after_ps = end_ps.max(after_ps + 1);
    }
    flush(scene, merged);
}

fn flush(scene: &mut Scene, merged: Option<(Rect, Ink)>) {
    if let Some((rect, ink)) = merged {
        scene.fill(
            Rect {
                width: rect.width.max(1.0),
                ..rect
            },
            0.0,
            ink,
        );
    }
}

fn draw_bar(scene: &mut Scene, timeline: &Timeline, run: &BlockRun, track: Rect) {
    let (trace, axis) = (timeline.trace, &timeline.axis);
    let mut bar = axis.stretch(track, run.start_ps, drawn_end(run));
    let is_thick = track.height >= HAIRLINE;
    if is_thick {
        bar.width = (bar.width - 1.0).max(1.0);
    }
    if !run.finished {
        scene.fill(bar, 0.0, Ink::Warn);
        return;
    }
    let ink = kernel_ink(trace, run.id.kernel, wave_tone(trace, run));
    match turns_during(timeline, run) {
        Some(turns) => {
            scene.fill(bar, 0.0, kernel_ink(trace, run.id.kernel, Tone::Pale));
            for (from_ps, to_ps) in turns {
                scene.fill(axis.stretch(track, from_ps, to_ps), 0.0, ink);
            }
        }
        None => {
            scene.fill(bar, if is_thick { 1.5 } else { 0.0 }, ink);
            if track.height >= 11.0 {
                scene.place_inside(
                    bar,
                    Label::unplaced(block_label(trace, run.id))
                        .size(10.5)
                        .strong()
                        .ink(Ink::Panel),
                );
            }
        }
    }
    if is_thick {
        let items = trace.items(run);
        if (items.len() as f64) < bar.width / 2.0 {
            let xs = items
                .iter()
                .skip(1)
                .map(|item| axis.screen_from_time(item.start_ps));
            scene.lines(
                xs.map(|x| [Point::new(x, bar.y), Point::new(x, bar.bottom())])
                    .collect(),
                Ink::Panel,
                1.0,
                false,
            );
        }
    }
}

fn wave_tone(trace: &Trace, run: &BlockRun) -> Tone {
    if (run.id.index / wave_size(trace, run.id.kernel)).is_multiple_of(2) {
        Tone::Strong
    } else {
        Tone::Middle
    }
}

/// The stretches in which a block that was paused did run, if they are wide enough to see.
fn turns_during(timeline: &Timeline, run: &BlockRun) -> Option<Vec<(Ps, Ps)>> {
    let (trace, window) = (timeline.trace, timeline.axis.window);
    let (from_ps, to_ps) = (
        run.start_ps.max(window.from_ps),
        run.end_ps.min(window.to_ps),
    );
    let turns = turns_between(trace, from_ps, to_ps);
    let process = trace.kernels()[run.id.kernel].process;
    let width = (to_ps.saturating_sub(from_ps)) as f64 / timeline.axis.ps_per_pixel();
    if turns.iter().all(|turn| turn.process == process) || turns.len() as f64 > width / 2.0 {
        return None;
    }
    let own = turns.iter().filter(|turn| turn.process == process);
    Some(
        own.map(|turn| (turn.start_ps.max(from_ps), turn.end_ps.min(to_ps)))
            .collect(),
    )
}

/// A few late blocks can be the whole lesson, so they are drawn thick enough to see.
fn draw_stragglers(scene: &mut Scene, timeline: &Timeline) {
    const THICKNESS: f64 = 2.0;
    let trace = timeline.trace;
    let Some(tail_ps) = trace.tail_start_ps() else {
        return;
    };
    let late_ps = tail_ps.midpoint(trace.end_ps());
    let late: Vec<BlockRun> = (0..trace.gpu().sm_count)
        .flat_map(|sm| trace.resident(sm, late_ps))
        .collect();
    if late.len() as f64 * THICKNESS * 6.0 <= timeline.rows.height {
        for run in &late {
            draw_bar(
                scene,
                timeline,
                run,
                Rect {
                    height: THICKNESS,
                    ..timeline.track(run.sm, run.slot)
                },
            );
        }
    }
}
