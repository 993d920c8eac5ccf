//! A measured run with its simulation drawn over it: each kernel's resident blocks through time.

use blockwave_sim::{Ps, Trace, explain, text};

use crate::axis::{TimeAxis, Window};
use crate::{Anchor, Ink, Label, Point, Rect, Scene, Size, Tone, kernel_ink};

const COLUMN_WIDTH: f64 = 1.0;
const LEAST_ROW_HEIGHT: f64 = 34.0;
const GUTTER: f64 = 44.0;
const AXIS: f64 = 24.0;

/// Two traces of one scenario.
#[derive(Clone, Copy, Debug)]
pub struct Differences<'a> {
    pub measured: &'a Trace,
    pub simulated: &'a Trace,
}

impl Differences<'_> {
    pub fn draw(self, size: Size) -> Scene {
        let mut scene = Scene::new(size);
        let axis = self.axis(size);
        let (shown, key) = self.key(size);
        for line in key {
            scene.place(line);
        }
        axis.draw(&mut scene);
        for kernel in 0..shown {
            let share = |row: usize| row as f64 / shown as f64;
            self.draw_row(
                &mut scene,
                &axis,
                axis.plot.down(share(kernel), share(kernel + 1)),
                kernel,
            );
        }
        scene
    }

    pub fn playhead(self, size: Size, time_ps: Ps) -> Scene {
        let mut scene = Scene::new(size);
        let axis = self.axis(size);
        let x = axis.screen_from_time(time_ps);
        scene.line(
            Point::new(x, axis.plot.y),
            Point::new(x, axis.plot.bottom()),
            Ink::Muted,
            1.5,
        );
        scene
    }

    /// How many kernels have room, and the lines of the key.
    fn key(self, size: Size) -> (usize, Vec<Label>) {
        const KEY: &str = "Resident blocks. Filled: measured. Line: simulated. Orange: the gap.";
        let kernels = self.measured.kernels().len();
        let lines = |words: &str| Label::new(words, 0.0, 8.0).wrapped(size.width);
        let rows_below = |key: &[Label]| {
            (((size.height - plot_top(key) - AXIS) / LEAST_ROW_HEIGHT) as usize).max(1)
        };
        if rows_below(&lines(KEY)) >= kernels {
            return (kernels, lines(KEY));
        }
        let partial = |shown| lines(&format!("The first {shown} of {kernels} kernels. {KEY}"));
        let shown = rows_below(&partial(kernels));
        (shown, partial(shown))
    }

    fn axis(self, size: Size) -> TimeAxis {
        let top = plot_top(&self.key(size).1);
        TimeAxis {
            window: Window::up_to(self.measured.end_ps().max(self.simulated.end_ps())),
            plot: Rect::new(
                GUTTER,
                top,
                size.width - GUTTER - 6.0,
                size.height - top - AXIS,
            ),
        }
    }

    fn draw_row(self, scene: &mut Scene, axis: &TimeAxis, row: Rect, kernel: usize) {
        let x_of = |column: usize| row.x + column as f64 * COLUMN_WIDTH;
        let columns = 0..(row.width / COLUMN_WIDTH) as usize;
        let counts: Vec<[u64; 2]> = columns
            .map(|column| {
                let time_at =
                    |share: f64| axis.time_from_screen(x_of(column) + COLUMN_WIDTH * share);
                let times_ps = [0.1, 0.5, 0.9].map(time_at);
                [self.measured, self.simulated].map(|trace| resident(trace, kernel, times_ps))
            })
            .collect();
        let most = counts.iter().flatten().copied().max().unwrap_or(0).max(1);
        let top = row.y + 18.0;
        let y_of = |count: u64| row.bottom() - (row.bottom() - top) * count as f64 / most as f64;
        let (mut outline, mut from) = (Vec::new(), 0);
        let mut pen = Point::new(row.x, y_of(0));
        for alike in counts.chunk_by(|a, b| a == b) {
            let [measured, simulated] = alike[0];
            let (left, right) = (x_of(from), x_of(from + alike.len()));
            let band = |low: u64, high: u64| {
                Rect::new(left, y_of(high), right - left, y_of(low) - y_of(high))
            };
            scene.fill(
                band(0, measured),
                0.0,
                kernel_ink(self.measured, kernel, Tone::Soft),
            );
            scene.fill(
                band(measured.min(simulated), measured.max(simulated)),
                0.0,
                Ink::Warn,
            );
            let step = [left, right].map(|x| Point::new(x, y_of(simulated)));
            outline.extend([[pen, step[0]], step]);
            (pen, from) = (step[1], from + alike.len());
        }
        outline.push([pen, Point::new(pen.x, y_of(0))]);
        scene.lines(outline, Ink::Text, 1.2, false);
        scene.place(
            Label::new(text::count(most), row.x - 6.0, top)
                .size(11.5)
                .anchor(Anchor::End),
        );
        let name = explain::kernel_label(self.measured, kernel);
        scene.place(
            Label::new(name, row.x, row.y + 9.0)
                .ink(Ink::Text)
                .strong()
                .within(row.width),
        );
    }
}

fn plot_top(key: &[Label]) -> f64 {
    key.last().map_or(0.0, |line| line.at.y) + 12.0
}

/// The median of three, since one instant may fall in the moment between two waves.
fn resident(trace: &Trace, kernel: usize, times_ps: [Ps; 3]) -> u64 {
    let mut counts = times_ps.map(|time_ps| {
        (trace.started_by(kernel, time_ps)).saturating_sub(trace.finished_by(kernel, time_ps))
    });
    counts.sort_unstable();
    counts[1]
}

#[cfg(test)]
mod tests {
    use blockwave_sim::scenario::Kernel;
    use blockwave_sim::{PS_PER_US, Scenario, simulate};

    use super::*;
    use crate::Shape;

    fn gap_width(measured_end_us: Ps) -> f64 {
        let scenario = Scenario {
            kernels: vec![Kernel::timed(1, 32, 100.0)],
            ..Scenario::default()
        };
        let runs = [vec![(0, 0, measured_end_us * PS_PER_US)]];
        let measured = &Trace::from_recording(&scenario, &runs).expect("a trace");
        let simulated = &simulate(&scenario).expect("a trace");
        let scene = Differences {
            measured,
            simulated,
        }
        .draw(Size {
            width: 450.0,
            height: 200.0,
        });
        let widths = scene.shapes.iter().map(|shape| match shape {
            Shape::Fill {
                rect,
                ink: Ink::Warn,
                ..
            } if rect.height > 0.0 => rect.width,
            _ => 0.0,
        });
        widths.sum()
    }

    #[test]
    fn only_where_the_runs_differ_is_marked() {
        assert_eq!(
            [gap_width(100), gap_width(200), gap_width(75)],
            [0.0, 200.0, 100.0]
        );
    }
}
