//! Plots one metric of a sweep against its knob.

mod axes;
mod legend;
pub(crate) mod scale;

use blockwave_sim::sweep::{self, Knob, Metric, Sweep};
use blockwave_sim::text;

use crate::{Anchor, Ink, Label, Point, Rect, Scene, Size, Target, Tone};
use axes::{axis_title, knob_scale, metric_scale, tick_label};
use legend::Mark;
use scale::Scale;

/// Keeps the outermost points clear of the plot's edges.
const MARGIN: f64 = 10.0;

struct Plot<'a> {
    sweep: &'a Sweep,
    metric: Metric,
    area: Rect,
    x: Scale,
    y: Scale,
}

/// Each point's column is a [`Target::Point`]. `pointed` is the one under the pointer or the keys.
pub fn draw(sweep: &Sweep, metric: Metric, pointed: Option<usize>, size: Size) -> Scene {
    let mut scene = Scene::new(size);
    let x = knob_scale(sweep);
    let y = metric_scale(sweep, metric, x);
    let mut plot = Plot {
        sweep,
        metric,
        area: scene.bounds(),
        x,
        y,
    };
    let title = Label::new(axis_title(metric.label(), y), 0.0, 8.0).strong();
    let top = legend::draw(&mut scene, &plot.marks(), title) + 8.0;
    let height = size.height - top - 38.0;
    let ticks = plot.metric_ticks(height);
    let widths = ticks
        .iter()
        .map(|tick| Label::unplaced(tick_label(metric, *tick)).width());
    let left = widths.fold(24.0, f64::max) + 10.0;
    plot.area = Rect::new(left, top, size.width - left - 8.0, height);

    plot.plateau(&mut scene);
    plot.axes(&mut scene, &ticks);
    plot.references(&mut scene);
    plot.curve(&mut scene);
    if let Some(position) = pointed.or(sweep.current()) {
        plot.callout(&mut scene, position);
    }
    for position in 0..sweep.points().len() {
        scene.target(plot.column(position), Target::Point(position));
    }
    scene
}

impl Plot<'_> {
    fn marks(&self) -> Vec<Mark> {
        let (sweep, is_time) = (self.sweep, self.metric == Metric::Time);
        let has_gap = sweep
            .points()
            .iter()
            .any(|point| point.outcome.is_some() && point.figures().is_none());
        let marks = [
            Some(Mark::Simulated),
            sweep.current().map(|_| Mark::Current),
            sweep
                .measurement_grade()
                .filter(|_| is_time)
                .map(Mark::Real),
            (is_time && !sweep.plateau().is_empty()).then_some(Mark::Plateau),
            sweep.suggested().map(|_| Mark::Suggested),
            (is_time && sweep.knob() == Knob::Tasks).then_some(Mark::Serial),
            has_gap.then_some(Mark::NoResult),
        ];
        marks.into_iter().flatten().collect()
    }

    fn metric_ticks(&self, height: f64) -> Vec<f64> {
        let unit = if self.metric == Metric::Time {
            1.0
        } else {
            0.25
        };
        self.y.ticks(height / 26.0, unit)
    }

    fn axes(&self, scene: &mut Scene, metric_ticks: &[f64]) {
        let area = self.area;
        for &tick in metric_ticks {
            let y = self.screen_from_metric(tick);
            scene.line(
                Point::new(area.x, y),
                Point::new(area.right(), y),
                Ink::Spent,
                1.0,
            );
            scene.place(
                Label::new(tick_label(self.metric, tick), area.x - 6.0, y).anchor(Anchor::End),
            );
        }
        let knob = self.sweep.knob();
        let (unit, suffix) = match knob {
            _ if self.sweep.axis() == sweep::Axis::Mig => (1.0, "g"),
            Knob::SharedBytes => (1024.0, " KiB"),
            Knob::MpsPercent => (1.0, "%"),
            _ => (1.0, ""),
        };
        let words = |tick: f64| format!("{}{suffix}", text::decimal(tick / unit, 0));
        let largest = self
            .sweep
            .points()
            .last()
            .map_or(1.0, |point| point.value as f64);
        let room = Label::unplaced(words(largest)).width() + 26.0;
        let bottom = area.bottom();
        scene.line(
            Point::new(area.x, bottom),
            Point::new(area.right(), bottom),
            Ink::Muted,
            1.0,
        );
        for tick in self.x.ticks(area.width / room, unit) {
            let x = self.screen_from_knob(tick);
            let label = Label::new(words(tick), x, bottom + 14.0).anchor(Anchor::Middle);
            scene.line(
                Point::new(x, bottom),
                Point::new(x, bottom + 5.0),
                Ink::Muted,
                1.0,
            );
            scene.place(label);
        }
        let title = Label::new(
            axis_title(self.sweep.axis().label(), self.x),
            area.centre().x,
            bottom + 30.0,
        );
        scene.place(title.anchor(Anchor::Middle).strong());
    }

    fn plateau(&self, scene: &mut Scene) {
        for run in self
            .sweep
            .plateau()
            .into_iter()
            .filter(|_| self.metric == Metric::Time)
        {
            let (first, last) = (self.column(*run.start()), self.column(*run.end()));
            Mark::Plateau.draw(
                scene,
                Rect {
                    width: last.right() - first.x,
                    ..first
                },
            );
        }
    }

    /// The suggested block size, the tasks run in turn, and real timings.
    fn references(&self, scene: &mut Scene) {
        let points = self.sweep.points();
        if let Some(position) = self.sweep.suggested() {
            let x = self.screen_from_knob(points[position].value as f64);
            Mark::Suggested.draw(
                scene,
                Rect {
                    x,
                    width: 0.0,
                    ..self.area
                },
            );
        }
        if self.metric != Metric::Time {
            return;
        }
        let serial = points
            .iter()
            .map(|point| Some(self.place(point, self.sweep.serial_ps(point)? as f64)));
        scene.lines(joined(serial.collect()), Ink::Muted, 1.5, true);
        for point in points {
            if let Some((time_ps, grade)) = point.measured_ps.zip(self.sweep.measurement_grade()) {
                Mark::Real(grade).draw_at(scene, self.place(point, time_ps as f64));
            }
        }
    }

    fn curve(&self, scene: &mut Scene) {
        let points = self.sweep.points();
        let places = points.iter().map(|point| self.plotted(point)).collect();
        scene.lines(joined(places), Ink::series(0, Tone::Strong), 2.0, false);
        for point in points.iter().filter(|point| point.outcome.is_some()) {
            let mark = if point.figures().is_some() {
                Mark::Simulated
            } else {
                Mark::NoResult
            };
            mark.draw_at(scene, self.marker(point));
        }
        if let Some(position) = self.sweep.current() {
            Mark::Current.draw_at(scene, self.marker(&points[position]));
        }
    }

    /// A point's figures, on the side of it that has more room.
    fn callout(&self, scene: &mut Scene, position: usize) {
        let Some(point) = self.sweep.points().get(position) else {
            return;
        };
        let (at, area) = (self.marker(point), self.area);
        let words = self.sweep.describe_point(point, self.metric);
        let label = Label::unplaced(words).ink(Ink::Text);
        let line_height = label.line_height();
        let lines = label.wrapped(area.width - 12.0);
        let width = lines.iter().map(Label::width).fold(0.0, f64::max) + 12.0;
        let height = lines.len() as f64 * line_height + 7.0;
        if height > area.height || width > area.width {
            return;
        }
        let x = (at.x - width / 2.0).min(area.right() - width).max(area.x);
        // Far enough off to clear the curve beside the point.
        let gap = area.height * 0.3;
        let (y, edge) = if at.y > area.centre().y {
            let y = (at.y - gap - height).max(area.y);
            (y, y + height)
        } else {
            let y = (at.y + gap).min(area.bottom() - height);
            (y, y)
        };
        let frame = Rect::new(x, y, width, height);
        scene.line(at, Point::new(at.x, edge), Ink::Text, 1.0);
        scene.fill(frame, 5.0, Ink::Panel);
        scene.outline(frame, 5.0, Ink::Muted, 1.0);
        for line in lines {
            let at = Point::new(frame.centre().x, y + 3.5 + line_height / 2.0 + line.at.y);
            scene.place(Label { at, ..line }.anchor(Anchor::Middle));
        }
    }

    /// Reaches halfway to each neighbour.
    fn column(&self, position: usize) -> Rect {
        let points = self.sweep.points();
        let x_of =
            |position: usize| Some(self.screen_from_knob(points.get(position)?.value as f64));
        let halfway = |other: Option<f64>| Some((other? + x_of(position)?) / 2.0);
        let left = halfway(position.checked_sub(1).and_then(x_of)).unwrap_or(self.area.x);
        let right = halfway(x_of(position + 1)).unwrap_or(self.area.right());
        Rect::new(left, self.area.y, right - left, self.area.height)
    }

    /// A point without a result sits on the axis.
    fn marker(&self, point: &sweep::Point) -> Point {
        self.plotted(point)
            .unwrap_or_else(|| self.place(point, 0.0))
    }

    fn plotted(&self, point: &sweep::Point) -> Option<Point> {
        Some(self.place(point, self.metric.of(point.figures()?)))
    }

    fn place(&self, point: &sweep::Point, value: f64) -> Point {
        Point::new(
            self.screen_from_knob(point.value as f64),
            self.screen_from_metric(value),
        )
    }

    fn screen_from_knob(&self, value: f64) -> f64 {
        self.area.x
            + MARGIN
            + (self.area.width - 2.0 * MARGIN).max(0.0) * self.x.share_from_value(value)
    }

    fn screen_from_metric(&self, value: f64) -> f64 {
        self.area.bottom() - self.area.height * self.y.share_from_value(value)
    }
}

/// A line through neighbouring places, broken where one is missing.
fn joined(places: Vec<Option<Point>>) -> Vec<[Point; 2]> {
    places
        .windows(2)
        .filter_map(|pair| Some([pair[0]?, pair[1]?]))
        .collect()
}
