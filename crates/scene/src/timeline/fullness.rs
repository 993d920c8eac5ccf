//! The curve of how full the GPU is, which shows a tail at any size.

use blockwave_sim::{Activity, Ps, Trace};

use super::layout::Timeline;
use super::tracks::sampled_slot;
use crate::axis::Window;
use crate::{Anchor, Ink, Label, Point, Rect, Scene, Tone};

const PIXELS_PER_SAMPLE: f64 = 3.0;

/// Past this many look-ups, an even sample of the slots stands for them all.
const MOST_LOOKUPS: f64 = 16_000.0;

pub(super) fn draw(scene: &mut Scene, timeline: &Timeline) {
    let strip = timeline.fullness;
    if strip.height <= 0.0 {
        return;
    }
    let samples = ((strip.width / PIXELS_PER_SAMPLE) as usize).max(1);
    let shares = shares(timeline.trace, timeline.axis.window, samples);
    let y_of = |share: f64| strip.bottom() - strip.height * share;
    let (mut from, mut curve) = (0, Vec::<[Point; 2]>::new());
    for level in shares.chunk_by(|a, b| (y_of(*a) - y_of(*b)).abs() < 0.01) {
        let part = strip.across(
            from as f64 / samples as f64,
            (from + level.len()) as f64 / samples as f64,
        );
        let (left, right) = (part.x.round(), part.right().round());
        let (start, end) = (
            Point::new(left, y_of(level[0])),
            Point::new(right, y_of(level[0])),
        );
        scene.fill(
            Rect::new(left, start.y, right - left, strip.bottom() - start.y),
            0.0,
            Ink::series(0, Tone::Soft),
        );
        curve.extend(curve.last().map(|last| [last[1], start]));
        curve.push([start, end]);
        from += level.len();
    }
    for (share, name) in [(1.0, "100%"), (0.0, "0%")] {
        let y = y_of(share);
        scene.line(
            Point::new(strip.x, y),
            Point::new(strip.right(), y),
            Ink::Line,
            1.0,
        );
        scene.place(
            Label::new(name, strip.x - 6.0, y.min(strip.bottom() - 5.0))
                .size(10.5)
                .anchor(Anchor::End),
        );
    }
    scene.lines(curve, Ink::series(0, Tone::Strong), 1.5, false);
}

/// The share of the whole GPU's room that running blocks take, at evenly spaced times.
pub fn shares(trace: &Trace, window: Window, samples: usize) -> Vec<f64> {
    let step_ps = window.span_ps() as f64 / samples as f64;
    let time_of = |sample: usize| window.from_ps + ((sample as f64 + 0.5) * step_ps) as Ps;
    let times: Vec<Ps> = (0..samples).map(time_of).collect();
    let (sms, slots) = (trace.gpu().sm_count, trace.slots_per_sm().max(1));
    let all = f64::from(sms * slots);
    let blocks: f64 = trace
        .kernels()
        .iter()
        .map(|it| it.grid.count() as f64)
        .sum();
    let in_window = blocks * window.span_ps() as f64 / trace.end_ps().max(1) as f64;
    let looked_at = (MOST_LOOKUPS / (in_window / all).clamp(1.0, samples as f64)).min(all) as u32;
    // Each process's changes from one sample to the next, since each is paused as a whole.
    let mut changes = vec![vec![0.0; samples + 1]; trace.processes().len()];
    let mut witnesses = vec![None; trace.processes().len()];
    for index in 0..looked_at {
        let (sm, slot) = match f64::from(looked_at) == all {
            true => (index / slots, index % slots),
            false => (index * sms / looked_at, sampled_slot(index, slots)),
        };
        // Each sampled slot is looked at a little off the mark, so that brief gaps average out.
        let lag_ps = match f64::from(looked_at) == all {
            true => 0,
            false => ((f64::from(sampled_slot(index * 7, 64)) / 64.0 - 0.5) * step_ps) as i64,
        };
        let at = |time_ps: &Ps| time_ps.saturating_add_signed(lag_ps);
        let mut sample = 0;
        while let Some(run) = times
            .get(sample)
            .and_then(|it| trace.next_run(sm, slot, at(it)))
        {
            let kernel = &trace.kernels()[run.id.kernel];
            let first = times
                .partition_point(|it| at(it) < run.start_ps)
                .max(sample);
            let past = times.partition_point(|it| at(it) < run.end_ps).max(first);
            let part = 1.0 / f64::from(kernel.occupancy.blocks_per_sm);
            changes[kernel.process][first] += part;
            changes[kernel.process][past] -= part;
            witnesses[kernel.process] = Some(run);
            sample = past.max(sample + 1);
        }
    }
    let mut shares = vec![0.0; samples];
    for (changes, witness) in changes.iter().zip(witnesses) {
        let mut held = 0.0;
        for ((share, change), time_ps) in shares.iter_mut().zip(changes).zip(&times) {
            held += change;
            if witness.is_some_and(|run| trace.activity(&run, *time_ps) != Activity::Paused) {
                *share += held * f64::from(slots) / f64::from(looked_at);
            }
        }
    }
    shares.iter().map(|share| share.clamp(0.0, 1.0)).collect()
}
