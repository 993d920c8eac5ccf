//! A bar for each SM: how many blocks, or work items, it ran over the whole run.

use blockwave_sim::{Trace, text};

use crate::axis::nice_step;
use crate::{Anchor, Ink, Label, Point, Rect, Scene, Size, Target, Tone, is_over_mps_limit};

/// What each SM ran, for each kernel of the scenario.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// `block` or `item`.
    pub noun: &'static str,
    by_kernel: Vec<Vec<u64>>,
    barred: Vec<bool>,
}

impl Tally {
    pub fn blocks(trace: &Trace) -> Self {
        Self::of(trace, "block", |kernel| Some(trace.blocks_by_sm(kernel)))
    }

    /// `None` where no kernel has work items.
    pub fn items(trace: &Trace) -> Option<Self> {
        let has_items = trace
            .scenario()
            .kernels
            .iter()
            .any(|kernel| kernel.items.is_some());
        has_items.then(|| Self::of(trace, "item", |kernel| trace.items_by_sm(kernel)))
    }

    fn of(trace: &Trace, noun: &'static str, counts: impl Fn(usize) -> Option<Vec<u64>>) -> Self {
        let sm_count = trace.gpu().sm_count;
        let mut by_kernel = vec![vec![0; sm_count as usize]; trace.scenario().kernels.len()];
        for (index, kernel) in trace.kernels().iter().enumerate() {
            for (sum, count) in by_kernel[kernel.source]
                .iter_mut()
                .zip(counts(index).unwrap_or_default())
            {
                *sum += count;
            }
        }
        Self {
            noun,
            by_kernel,
            barred: (0..sm_count)
                .map(|sm| is_over_mps_limit(trace, sm))
                .collect(),
        }
    }

    pub fn totals(&self) -> Vec<u64> {
        (0..self.barred.len())
            .map(|sm| self.by_kernel.iter().map(|counts| counts[sm]).sum())
            .collect()
    }

    /// The chart in a sentence.
    pub fn describe(&self) -> String {
        let allowed: Vec<u64> = self
            .totals()
            .into_iter()
            .zip(&self.barred)
            .filter(|(_, barred)| !**barred)
            .map(|(total, _)| total)
            .collect();
        let (least, most) = (
            allowed.iter().min().copied().unwrap_or(0),
            allowed.iter().max().copied().unwrap_or(0),
        );
        let which = if self.barred.contains(&true) {
            "allowed SM"
        } else {
            "SM"
        };
        if least == most {
            format!("Each {which} ran {}.", text::plural(most, self.noun))
        } else {
            format!(
                "Each {which} ran from {} to {}.",
                text::count(least),
                text::plural(most, self.noun)
            )
        }
    }

    pub fn draw(&self, size: Size) -> Scene {
        let mut scene = Scene::new(size);
        let totals = self.totals();
        let most = totals.iter().max().copied().unwrap_or(0).max(1);
        let gutter = Label::unplaced(text::count(most)).width() + 20.0;
        let plot = Rect::new(gutter, 34.0, size.width - gutter - 4.0, size.height - 56.0);
        let y_of = |count: u64| plot.bottom() - plot.height * count as f64 / most as f64;
        scene.place(Label::new(self.describe(), 0.0, 8.0).ink(Ink::Text));
        let step = nice_step(most as f64 * 26.0 / plot.height.max(1.0)).max(1.0) as usize;
        for count in (0..=most).step_by(step) {
            scene.line(
                Point::new(plot.x, y_of(count)),
                Point::new(plot.right(), y_of(count)),
                Ink::Spent,
                1.0,
            );
            scene.place(
                Label::new(text::count(count), plot.x - 6.0, y_of(count)).anchor(Anchor::End),
            );
        }
        let share = 1.0 / totals.len() as f64;
        let named_every = nice_step(46.0 / (plot.width * share).max(0.001)).max(1.0) as usize;
        for (sm, total) in totals.iter().enumerate() {
            let column = plot.across(sm as f64 * share, (sm + 1) as f64 * share);
            let bar = column.across(0.12, 0.88);
            scene.target(column, Target::Sm(sm as u32));
            if self.barred[sm] {
                scene.hatch(column, Ink::Spent);
            }
            let mut below = 0;
            for (kernel, counts) in self.by_kernel.iter().enumerate() {
                let top = y_of(below + counts[sm]);
                scene.fill(
                    Rect::new(bar.x, top, bar.width, y_of(below) - top),
                    0.0,
                    Ink::series(kernel, Tone::Strong),
                );
                below += counts[sm];
            }
            let above = Rect::new(column.x, y_of(*total) - 16.0, column.width, 16.0);
            scene.place_inside(
                above,
                Label::unplaced(text::count(*total)).size(11.0).strong(),
            );
            if sm % named_every == 0 {
                scene.place(
                    Label::new(format!("SM {sm}"), column.centre().x, plot.bottom() + 13.0)
                        .size(11.5)
                        .anchor(Anchor::Middle),
                );
            }
        }
        scene
    }
}
