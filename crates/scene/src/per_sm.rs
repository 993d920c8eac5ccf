//! A bar for each SM: how many blocks, or work items, it ran over the whole run.

use blockwave_sim::{Trace, text};

use crate::axis::nice_step;
use crate::{Anchor, Ink, Label, Point, Rect, Scene, Size, Target, Tone, is_barred};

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
            barred: (0..sm_count).map(|sm| is_barred(trace, sm)).collect(),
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

    /// One SM's count in a sentence.
    pub fn describe_sm(&self, sm: u32) -> String {
        let total = self.totals().get(sm as usize).copied().unwrap_or(0);
        format!("SM {sm} ran {}.", text::plural(total, self.noun))
    }

    pub fn draw(&self, size: Size) -> Scene {
        self.draw_pointed(size, None)
    }

    /// With one SM picked out, as under the pointer.
    pub fn draw_pointed(&self, size: Size, pointed: Option<u32>) -> Scene {
        let mut scene = Scene::new(size);
        let totals = self.totals();
        let most = totals.iter().max().copied().unwrap_or(0).max(1);
        let step = nice_step(most as f64 * 26.0 / (size.height - 60.0).max(26.0)).max(1.0) as u64;
        let top = most.next_multiple_of(step);
        let gutter = Label::unplaced(text::count(top)).width().max(18.0) + 10.0;
        let plot = Rect::new(gutter, 36.0, size.width - gutter - 4.0, size.height - 58.0);
        let y_of = |count: u64| plot.bottom() - plot.height * count as f64 / top as f64;
        let caption = pointed.map_or_else(|| self.describe(), |sm| self.describe_sm(sm));
        scene.place(Label::new(caption, 0.0, 8.0).ink(Ink::Text));
        for count in (0..=top / step).rev().map(|tick| tick * step) {
            let y = y_of(count);
            scene.line(
                Point::new(plot.x, y),
                Point::new(plot.right(), y),
                Ink::Spent,
                1.0,
            );
            scene.place(Label::new(text::count(count), plot.x - 6.0, y).anchor(Anchor::End));
        }
        let share = 1.0 / totals.len() as f64;
        let fitted = |widest: u64| {
            let label = |size| Label::unplaced(text::count(widest)).size(size);
            [11.5, 10.0, 9.0]
                .map(label)
                .into_iter()
                .find(|it| it.width() + 3.0 <= plot.width * share)
                .map(|it| it.size)
        };
        let (count_size, name_size) = (fitted(most), fitted(totals.len() as u64 - 1));
        let named_every = name_size.map_or(
            nice_step(30.0 / (plot.width * share).max(0.001)).max(1.0) as usize,
            |_| 1,
        );
        scene.place(
            Label::new("SM", 0.0, plot.bottom() + 14.0)
                .size(11.0)
                .strong(),
        );
        for (sm, total) in totals.iter().enumerate() {
            let column = plot.across(sm as f64 * share, (sm + 1) as f64 * share);
            self.draw_column(&mut scene, sm, column, &y_of, pointed == Some(sm as u32));
            let label = |number: u64, y, size| {
                Label::new(text::count(number), column.centre().x, y)
                    .size(size)
                    .anchor(Anchor::Middle)
            };
            if let Some(size) = count_size.filter(|_| !self.barred[sm]) {
                scene.place(label(*total, y_of(*total) - 8.0, size).ink(Ink::Text));
            }
            if sm % named_every == 0 {
                scene.place(label(
                    sm as u64,
                    plot.bottom() + 14.0,
                    name_size.unwrap_or(11.5),
                ));
            }
        }
        scene
    }

    fn draw_column(
        &self,
        scene: &mut Scene,
        sm: usize,
        column: Rect,
        y_of: &dyn Fn(u64) -> f64,
        is_pointed: bool,
    ) {
        scene.target(column, Target::Sm(sm as u32));
        if self.barred[sm] {
            scene.hatch(column, Ink::Spent);
        }
        let (bar, mut below) = (column.across(0.12, 0.88), 0);
        for (kernel, counts) in self.by_kernel.iter().enumerate() {
            let top = y_of(below + counts[sm]);
            let part = Rect::new(bar.x, top, bar.width, y_of(below) - top);
            scene.fill(part, 0.0, Ink::series(kernel, Tone::Strong));
            below += counts[sm];
        }
        if is_pointed {
            scene.outline(column, 0.0, Ink::Warn, 2.0);
        }
    }
}
