//! Round tick positions, and the time axis.

use blockwave_sim::{PS_PER_US, Ps, text};

use crate::{Anchor, Ink, Label, Point, Rect, Scene};

/// The smallest 1, 2 or 5 times a power of ten that is at least `rough`.
pub fn nice_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.max(f64::MIN_POSITIVE).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|step| *step >= rough)
        .unwrap_or(10.0 * power)
}

/// The stretch of time that a picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub from_ps: Ps,
    pub to_ps: Ps,
}

/// Below this there is nothing more to see: dispatching one block takes longer.
const NARROWEST_PS: Ps = 500;

impl Window {
    pub fn up_to(to_ps: Ps) -> Self {
        Self {
            from_ps: 0,
            to_ps: to_ps.max(NARROWEST_PS),
        }
    }

    pub fn span_ps(self) -> Ps {
        self.to_ps - self.from_ps
    }

    /// Magnifies by `factor` around the time that lies `pivot` (0 to 1) of the way across.
    pub fn zoomed(self, factor: f64, pivot: f64, whole: Self) -> Self {
        let span_ps = ((self.span_ps() as f64 / factor) as Ps)
            .max(NARROWEST_PS)
            .min(whole.span_ps());
        let shift_ps = (self.span_ps() as f64 - span_ps as f64) * pivot;
        Self::inside(
            whole,
            self.from_ps.saturating_add_signed(shift_ps as i64),
            span_ps,
        )
    }

    /// Moves later by a share of its own width.
    pub fn panned(self, share: f64, whole: Self) -> Self {
        let shift_ps = self.span_ps() as f64 * share;
        Self::inside(
            whole,
            self.from_ps.saturating_add_signed(shift_ps as i64),
            self.span_ps().min(whole.span_ps()),
        )
    }

    fn inside(whole: Self, from_ps: Ps, span_ps: Ps) -> Self {
        let from_ps = from_ps.clamp(whole.from_ps, whole.to_ps - span_ps);
        Self {
            from_ps,
            to_ps: from_ps + span_ps,
        }
    }
}

/// A window laid across a plot.
#[derive(Clone, Copy, Debug)]
pub struct TimeAxis {
    pub window: Window,
    pub plot: Rect,
}

impl TimeAxis {
    /// Times outside the window land on its edges.
    pub fn screen_from_time(&self, time_ps: Ps) -> f64 {
        let offset_ps = time_ps.clamp(self.window.from_ps, self.window.to_ps) - self.window.from_ps;
        self.plot.x + self.plot.width * offset_ps as f64 / self.window.span_ps() as f64
    }

    pub fn time_from_screen(&self, x: f64) -> Ps {
        self.window
            .from_ps
            .saturating_add((self.share_from_screen(x) * self.window.span_ps() as f64) as Ps)
    }

    pub fn share_from_screen(&self, x: f64) -> f64 {
        ((x - self.plot.x) / self.plot.width.max(1.0)).clamp(0.0, 1.0)
    }

    pub(crate) fn ps_per_pixel(&self) -> f64 {
        self.window.span_ps() as f64 / self.plot.width.max(1.0)
    }

    /// The part of a row that lies between two times.
    pub(crate) fn stretch(&self, row: Rect, from_ps: Ps, to_ps: Ps) -> Rect {
        let x = self.screen_from_time(from_ps);
        Rect::new(x, row.y, self.screen_from_time(to_ps) - x, row.height)
    }

    pub(crate) fn draw(&self, scene: &mut Scene) {
        /// The least distance between ticks, and between their labels.
        const TICK_ROOM: f64 = 64.0;
        const LABEL_GAP: f64 = 16.0;
        let step_for = |room: f64| (nice_step(self.ps_per_pixel() * room) as Ps).max(1);
        // Deep zoom needs many digits, and so more room for each tick.
        let closest = self.ticks(step_for(TICK_ROOM));
        let widest = closest.iter().map(Label::width).fold(0.0, f64::max);
        let y = self.plot.bottom();
        // A label at the picture's edge moves in by up to half of its width.
        for label in self.ticks(step_for(TICK_ROOM.max(1.5 * widest + LABEL_GAP))) {
            let [from, to] = [2.0, 6.0].map(|below| Point::new(label.at.x, y + below));
            scene.line(from, to, Ink::Muted, 1.0);
            scene.place(label);
        }
    }

    /// The first has the unit.
    fn ticks(&self, step_ps: Ps) -> Vec<Label> {
        let (unit_ps, unit) = match self.window.to_ps / PS_PER_US {
            0..10_000 => (PS_PER_US, "µs"),
            10_000..10_000_000 => (PS_PER_US * 1000, "ms"),
            _ => (PS_PER_US * 1_000_000, "s"),
        };
        // A step longer than the window could leave it with no tick at all.
        let step_ps = step_ps
            .min(nice_step(self.window.span_ps() as f64 / 2.5) as Ps)
            .max(1);
        let places = (unit_ps as f64 / step_ps as f64).log10().ceil().max(0.0) as usize;
        let first = self.window.from_ps.div_ceil(step_ps);
        let label = |tick: Ps| {
            let mut words = text::decimal((tick * step_ps) as f64 / unit_ps as f64, places);
            if tick == first {
                words += &format!(" {unit}");
            }
            let x = self.screen_from_time(tick * step_ps);
            Label::new(words, x, self.plot.bottom() + 14.0).anchor(Anchor::Middle)
        };
        (first..=self.window.to_ps / step_ps).map(label).collect()
    }
}
