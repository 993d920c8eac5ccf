//! Where the parts of the timeline lie, and which block lies under a point.

use blockwave_sim::{BlockId, Trace};
use blockwave_trace::Reasons;

use crate::axis::{TimeAxis, Window};
use crate::reel::MOST_DEALT_SMS;
use crate::schedule::{self, Chart, Rows};
use crate::{Point, Rect, Size};

const GUTTER: f64 = 52.0;
const RULER: f64 = 24.0;
const AXIS: f64 = 22.0;
const TALLEST_TRACK: f64 = 34.0;
const PROCESS_ROW: f64 = 16.0;
pub(super) const FULLNESS_HEADING: f64 = 19.0;
const GAP_BELOW_PROCESSES: f64 = 6.0;

pub struct Timeline<'a> {
    pub(super) trace: &'a Trace,
    pub(super) size: Size,
    pub axis: TimeAxis,
    /// The part of the plot that holds the SMs, below any rows of processes.
    pub(super) rows: Rect,
    /// The strip at the bottom of the plot, which a low picture goes without.
    pub(super) fullness: Rect,
}

impl<'a> Timeline<'a> {
    pub fn new(trace: &'a Trace, size: Size, window: Window) -> Self {
        let gutter = Reasons(trace)
            .schedule()
            .map_or(GUTTER, |_| schedule::GUTTER);
        let mut plot = Rect::new(
            gutter,
            RULER,
            size.width - gutter - 8.0,
            size.height - RULER - AXIS,
        );
        let above = processes_height(trace, plot.height);
        let strip = fullness_height(trace, plot.height - above);
        let below = if strip > 0.0 {
            FULLNESS_HEADING + strip
        } else {
            0.0
        };
        plot.height = plot.height.min(
            above
                + below
                + TALLEST_TRACK * f64::from(trace.gpu().sm_count * trace.slots_per_sm().max(1)),
        );
        Self {
            trace,
            size,
            axis: TimeAxis { window, plot },
            rows: Rect::new(
                plot.x,
                plot.y + above,
                plot.width,
                plot.height - above - below,
            ),
            fullness: plot.below(plot.height - strip),
        }
    }

    /// The block under a point. Where tracks are thinner than a pointer, any block of that SM.
    pub fn block_at(&self, point: Point) -> Option<BlockId> {
        if !self.rows.contains(point) {
            return None;
        }
        let sm = ((point.y - self.rows.y) / self.row_height()) as u32;
        let resident = self.trace.resident(
            sm.min(self.trace.gpu().sm_count - 1),
            self.axis.time_from_screen(point.x),
        );
        let distance = |slot| (self.track(sm, slot).centre().y - point.y).abs();
        let nearest = resident
            .into_iter()
            .min_by(|a, b| distance(a.slot).total_cmp(&distance(b.slot)))?;
        (distance(nearest.slot) <= self.track(sm, 0).height / 2.0 + 4.0).then_some(nearest.id)
    }

    /// The rows of the host, the copies and the streams, where the run has them.
    #[doc(hidden)]
    pub fn chart<'b>(&'b self, rows: &'b Rows) -> Option<Chart<'b>> {
        Some(Chart {
            schedule: Reasons(self.trace).schedule()?,
            rows,
            axis: TimeAxis {
                plot: self.above(),
                ..self.axis
            },
        })
    }

    /// The part of the plot above the SMs.
    pub(super) fn above(&self) -> Rect {
        let height = self.rows.y - self.axis.plot.y - GAP_BELOW_PROCESSES;
        Rect {
            height,
            ..self.axis.plot
        }
    }

    pub(super) fn row_height(&self) -> f64 {
        self.rows.height / f64::from(self.trace.gpu().sm_count)
    }

    pub(super) fn sm_rows(&self, sms: std::ops::Range<u32>) -> Rect {
        let count = f64::from(self.trace.gpu().sm_count);
        self.rows
            .down(f64::from(sms.start) / count, f64::from(sms.end) / count)
    }

    /// The strip that the blocks of one slot are drawn in.
    pub(super) fn track(&self, sm: u32, slot: u32) -> Rect {
        let mut row = self.sm_rows(sm..sm + 1);
        if row.height >= 6.0 {
            row.height -= (row.height * 0.14).min(6.0);
        }
        let slots = f64::from(self.trace.slots_per_sm().max(1));
        let track = row.down(f64::from(slot) / slots, f64::from(slot + 1) / slots);
        Rect {
            height: track.height - if track.height >= 3.5 { 1.0 } else { 0.0 },
            ..track
        }
    }
}

/// Where the SMs' rows are too thin to read, the curve has to tell the story.
fn fullness_height(trace: &Trace, room: f64) -> f64 {
    match room {
        56.0.. if trace.gpu().sm_count > MOST_DEALT_SMS => (room - FULLNESS_HEADING) * 0.45,
        ..120.0 => 0.0,
        _ => (room * 0.17).min(60.0),
    }
}

fn processes_height(trace: &Trace, plot_height: f64) -> f64 {
    if let Some(schedule) = Reasons(trace).schedule() {
        // The host's row and the two of the copies.
        let rows = 3 + schedule.streams().len();
        return (rows as f64 * schedule::ROW_HEIGHT + GAP_BELOW_PROCESSES).min(plot_height * 0.62);
    }
    let count = trace.processes().len();
    if count == 1 && trace.cpu_spans(0).is_empty() {
        return 0.0;
    }
    (count as f64 * PROCESS_ROW + GAP_BELOW_PROCESSES).min(plot_height * 0.4)
}
