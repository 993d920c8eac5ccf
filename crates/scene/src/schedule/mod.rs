//! The host's calls, the copies and the streams along a time axis, on their own or above the SMs.

mod rows;

use std::collections::BTreeSet;

use blockwave_host::{Direction, Item, Kind, Schedule};
use blockwave_sim::Ps;
use blockwave_words::schedule::label;

use self::rows::{Bar, Row};
pub use self::rows::{Pick, Rows};
use crate::axis::{TimeAxis, Window};
use crate::{Ink, Label, Point, Rect, Scene, Size, Tone};

pub(crate) const GUTTER: f64 = 58.0;
pub(crate) const ROW_HEIGHT: f64 = 20.0;
const AXIS: f64 = 24.0;
const TALLEST_ROW: f64 = 38.0;
/// Copies take the last colours, which kernels get to last.
const COPY_SERIES: [usize; 2] = [5, 4];
const KERNEL_SERIES: usize = 4;

/// Rows laid out over the plot of an axis.
#[derive(Clone, Copy)]
pub struct Chart<'a> {
    pub schedule: &'a Schedule,
    pub rows: &'a Rows,
    pub axis: TimeAxis,
}

/// From the first call that asks for work until the host has seen the last work end.
pub fn whole_window(schedule: &Schedule) -> Window {
    let busy = schedule.busy_span();
    let waits = schedule.calls.iter().filter(|call| call.awaited.is_some());
    let to_ps = waits.map(|call| call.span.end).fold(busy.end, Ps::max);
    Window {
        from_ps: busy.start,
        to_ps: busy.start + Window::up_to(to_ps - busy.start).to_ps,
    }
}

impl<'a> Chart<'a> {
    /// With a picture to itself.
    pub fn alone(schedule: &'a Schedule, rows: &'a Rows, size: Size, window: Window) -> Self {
        let height = (size.height - AXIS).min(TALLEST_ROW * rows.count() as f64);
        let plot = Rect::new(GUTTER, 2.0, size.width - GUTTER - 8.0, height);
        Self {
            schedule,
            rows,
            axis: TimeAxis { window, plot },
        }
    }

    pub fn picture(&self, size: Size) -> Scene {
        let mut scene = Scene::new(size);
        self.axis.draw(&mut scene);
        // Namesakes share a colour.
        self.draw(&mut scene, &|name, _| {
            name.bytes().map(usize::from).sum::<usize>() % KERNEL_SERIES
        });
        scene
    }

    /// `series_of` gives a kernel's colour from its name and its launch.
    pub(crate) fn draw(&self, scene: &mut Scene, series_of: &dyn Fn(&str, Option<usize>) -> usize) {
        for (index, row) in self.rows.0.iter().enumerate() {
            let strip = self.strip(index);
            scene.fill(strip, 0.0, Ink::Well);
            scene.place(
                Label::new(&row.name, 0.0, strip.centre().y)
                    .size(11.0)
                    .within(strip.x - 2.0),
            );
            for bar in self.visible(row) {
                self.draw_bar(scene, self.rect(index, bar), bar.item, series_of);
            }
        }
    }

    fn draw_bar(
        &self,
        scene: &mut Scene,
        rect: Rect,
        item: Item,
        series_of: &dyn Fn(&str, Option<usize>) -> usize,
    ) {
        let tone = if rect.width < 3.0 {
            Tone::Strong
        } else {
            Tone::Soft
        };
        let (ink, is_waiting) = match item {
            Item::Call(call) if self.schedule.calls[call].awaited.is_some() => (Ink::Tail, true),
            Item::Call(_) if rect.width < 3.0 => (Ink::Muted, false),
            Item::Call(_) => (Ink::Spent, false),
            Item::Task(task) => match &self.schedule.tasks[task].kind {
                Kind::Kernel { name, launch, .. } => {
                    (Ink::series(series_of(name, *launch), tone), false)
                }
                Kind::Copy { direction, .. } => {
                    (Ink::series(COPY_SERIES[*direction as usize], tone), false)
                }
                Kind::CopyWithinGpu(_) | Kind::Memset(_) => (
                    Ink::series(COPY_SERIES[Direction::ToGpu as usize], tone),
                    false,
                ),
                Kind::Event | Kind::Join => (Ink::Text, false),
            },
        };
        // Neighbours that touch would look like one.
        let rect = Rect {
            width: rect.width - if rect.width > 4.0 { 1.0 } else { 0.0 },
            ..rect
        };
        scene.fill(rect, 2.0, ink);
        if rect.width < 24.0 {
            return;
        }
        let words = label(self.schedule, item);
        let wordings = match (is_waiting, words.split_once([',', '<', '('])) {
            (true, _) => vec![format!("waits in {words}"), "waits".to_owned()],
            (_, Some((start, _))) if start.starts_with("copy") => {
                vec![words.clone(), start.to_owned(), "copy".to_owned()]
            }
            (_, Some((start, _))) => vec![words.clone(), start.trim_end().to_owned()],
            _ => vec![words],
        };
        let _ = wordings.into_iter().any(|words| {
            scene.place_inside(rect, Label::unplaced(words).size(10.5).ink(Ink::Text))
        });
    }

    /// Outlines the critical path and what is picked.
    pub fn mark(&self, scene: &mut Scene, critical: Option<&BTreeSet<Item>>, picked: Option<Pick>) {
        let window = self.axis.window;
        for (index, row) in self.rows.0.iter().enumerate() {
            for bar in self.visible(row).take_while(|_| critical.is_some()) {
                match critical.is_some_and(|it| it.contains(&bar.item)) {
                    true => scene.outline(self.rect(index, bar), 2.0, Ink::Warn, 2.0),
                    false => scene.fill(self.rect(index, bar), 0.0, Ink::Veil),
                }
            }
            let Some(item) = picked.map(Pick::item) else {
                continue;
            };
            let span = self.schedule.span(item);
            let same_start =
                row.bars[row.bars.partition_point(|bar| bar.span.start < span.start)..].iter();
            let bar = same_start
                .take_while(|bar| bar.span.start == span.start)
                .find(|bar| bar.item == item);
            match (picked, bar) {
                (Some(Pick::Gap { row, from_ps, .. }), _) if row == index => {
                    let gap = self.axis.stretch(self.strip(index), from_ps, span.start);
                    scene.hatch(gap, Ink::Text);
                }
                (Some(Pick::Item(_)), Some(bar))
                    if span.end >= window.from_ps && span.start <= window.to_ps =>
                {
                    scene.outline(self.rect(index, bar).inset(-1.0), 2.0, Ink::Text, 2.0);
                }
                _ => {}
            }
        }
    }

    pub fn pick_at(&self, point: Point) -> Option<Pick> {
        /// In pixels.
        const SLOP: f64 = 2.0;
        let plot = Some(self.axis.plot).filter(|plot| plot.contains(point))?;
        let row = ((point.y - plot.y) / plot.height * self.rows.count() as f64) as usize;
        let slop_ps = (SLOP * self.axis.ps_per_pixel()) as Ps;
        self.rows.pick(
            row,
            self.axis.time_from_screen(point.x),
            slop_ps,
            self.schedule.busy_span().start,
        )
    }

    fn visible(&self, row: &'a Row) -> impl Iterator<Item = &'a Bar> {
        let window = self.axis.window;
        row.visible(
            window.from_ps..window.to_ps,
            self.axis.ps_per_pixel().ceil() as Ps,
        )
    }

    fn strip(&self, row: usize) -> Rect {
        let share = 1.0 / self.rows.count() as f64;
        self.axis
            .plot
            .down(row as f64 * share, (row as f64 + 0.88) * share)
    }

    fn rect(&self, row: usize, bar: &Bar) -> Rect {
        let mut rect = self
            .axis
            .stretch(self.strip(row), bar.span.start, bar.span.end);
        if let (true, Item::Task(task)) = (self.rows.0[row].shows_shares, bar.item)
            && let Kind::Kernel { share, .. } = self.schedule.tasks[task].kind
        {
            rect = rect.down(1.0 - f64::from(share).max(0.1), 1.0);
        }
        Rect {
            width: rect.width.max(1.0),
            ..rect
        }
    }
}
