//! The timeline: a row for each SM and a track for each of its slots. The backdrop changes only
//! with the window, so a frame draws just the thin overlay.

mod fullness;
mod layout;
mod processes;
mod tracks;

use std::cell::OnceCell;

use blockwave_sim::scenario::Scheduler;
use blockwave_sim::{BlockId, Ps, text};
use blockwave_trace::Reasons;

pub use self::fullness::shares as fullness;
use self::layout::FULLNESS_HEADING;
pub use self::layout::Timeline;
use crate::axis::nice_step;
use crate::reel::wave_size;
use crate::schedule::Rows;
use crate::{Ink, Label, Point, Rect, Scene, barred_words, is_barred};

/// The overlay writes along the top.
const CAPTION_HEIGHT: f64 = 14.0;

/// What is the same in every frame of a run, and too slow to work out for each.
#[derive(Default)]
pub struct Memo {
    tail_blocks: OnceCell<u64>,
}

impl Timeline<'_> {
    pub fn backdrop(&self) -> Scene {
        let mut scene = Scene::new(self.size);
        scene.reserve(Rect::new(0.0, 0.0, self.size.width, CAPTION_HEIGHT));
        self.draw_tail(&mut scene);
        self.draw_barred_sms(&mut scene);
        let first_track_shape = scene.shapes.len();
        tracks::draw(&mut scene, self);
        scene.group_by_ink(first_track_shape);
        self.draw_batch_ends(&mut scene);
        let rows = Reasons(self.trace)
            .schedule()
            .map(|schedule| Rows::new(schedule, false));
        match rows.as_ref().and_then(|rows| self.chart(rows)) {
            Some(chart) => chart.draw(&mut scene, &|_, launch| {
                launch.map_or(0, |it| self.trace.kernels()[it].source)
            }),
            None => processes::draw(&mut scene, self),
        }
        self.axis.draw(&mut scene);
        fullness::draw(&mut scene, self);
        self.draw_sm_names(&mut scene);
        scene
    }

    pub fn overlay(&self, time_ps: Ps, selected: Option<BlockId>) -> Scene {
        self.next_overlay(time_ps, selected, &Memo::default())
    }

    /// The same, for frame after frame of one run.
    pub fn next_overlay(&self, time_ps: Ps, selected: Option<BlockId>, memo: &Memo) -> Scene {
        let mut scene = Scene::new(self.size);
        let (plot, window) = (self.axis.plot, self.axis.window);
        if time_ps < self.trace.end_ps() {
            scene.fill(self.axis.stretch(plot, time_ps, Ps::MAX), 0.0, Ink::Veil);
        }
        self.draw_captions(&mut scene, memo);
        if let Some(run) = selected.and_then(|id| self.trace.block(id))
            && run.start_ps <= window.to_ps
            && run.end_ps >= window.from_ps
        {
            let bar = self.axis.stretch(
                self.track(run.sm, run.slot),
                run.start_ps,
                tracks::drawn_end(&run),
            );
            let bar = Rect {
                width: bar.width.max(3.0),
                height: bar.height.max(3.0),
                ..bar
            };
            scene.fill(bar, 1.0, Ink::Warn);
            scene.outline(bar, 1.0, Ink::Text, 1.0);
        }
        if (window.from_ps..=window.to_ps).contains(&time_ps) {
            let x = self.axis.screen_from_time(time_ps);
            scene.line(
                Point::new(x, plot.y - 4.0),
                Point::new(x, plot.bottom() + 3.0),
                Ink::Text,
                1.5,
            );
            scene.fill(
                Rect::new(x - 5.0, plot.y - 10.0, 10.0, 10.0),
                6.0,
                Ink::Text,
            );
        }
        scene
    }

    /// Slots that stand empty between kernels, or for ever, are no tail.
    fn tail_ps(&self) -> Option<Ps> {
        let is_alone = self.trace.kernels().len() == 1 && Reasons(self.trace).schedule().is_none();
        let has_tail = is_alone && self.trace.deadlock().is_none();
        self.trace.tail_start_ps().filter(|_| has_tail)
    }

    /// Says what a tail is, where the picture is wide enough.
    fn tail_words(&self, tail_ps: Ps, memo: &Memo) -> String {
        // A little way in, since real blocks don't all end in the same instant.
        let early_ps = tail_ps + (self.trace.end_ps() - tail_ps) / 50;
        let blocks = self.trace.kernels()[0].grid.count();
        let left = *(memo.tail_blocks).get_or_init(|| blocks - self.trace.finished_by(0, early_ps));
        let wave = wave_size(self.trace, 0);
        match left * 10 <= wave * 8 {
            _ if self.size.width < 640.0 => "tail".to_owned(),
            true => format!(
                "Tail: only {}, where {} fit",
                text::plural(left, "block"),
                text::count(wave)
            ),
            false => "Tail: the SMs run out of blocks".to_owned(),
        }
    }

    fn draw_tail(&self, scene: &mut Scene) {
        if let Some(tail_ps) = self.tail_ps() {
            for part in [self.rows, self.fullness] {
                scene.fill(
                    self.axis.stretch(part, tail_ps, self.trace.end_ps()),
                    0.0,
                    Ink::Tail,
                );
            }
        }
    }

    /// The stretches of SMs that no process may use.
    fn barred_rows(&self) -> Vec<Rect> {
        let barred: Vec<u32> = (0..self.trace.gpu().sm_count)
            .filter(|sm| is_barred(self.trace, *sm))
            .collect();
        barred
            .chunk_by(|a, b| a + 1 == *b)
            .map(|sms| self.sm_rows(sms[0]..sms[0] + sms.len() as u32))
            .collect()
    }

    fn draw_barred_sms(&self, scene: &mut Scene) {
        for rows in self.barred_rows() {
            scene.fill(rows, 0.0, Ink::Well);
            scene.hatch(rows, Ink::Spent);
        }
    }

    fn draw_batch_ends(&self, scene: &mut Scene) {
        let most = (self.axis.plot.width / 2.0) as usize;
        let batch_ends = self
            .trace
            .batch_ends(self.axis.window.from_ps, self.axis.window.to_ps)
            .take(most + 1);
        let segments: Vec<[Point; 2]> = batch_ends
            .map(|end| {
                let (x, rows) = (self.axis.screen_from_time(end.at_ps), self.sm_rows(end.sms));
                [Point::new(x, rows.y), Point::new(x, rows.bottom())]
            })
            .collect();
        if segments.len() <= most {
            scene.lines(segments, Ink::Warn, 1.5, true);
        }
    }

    fn draw_sm_names(&self, scene: &mut Scene) {
        let step = nice_step(17.0 / self.row_height().max(0.001)).max(1.0) as usize;
        for sm in (0..self.trace.gpu().sm_count).step_by(step) {
            let y = self.sm_rows(sm..sm + 1).centre().y.max(self.rows.y + 5.0);
            scene.place(Label::new(format!("SM {sm}"), 0.0, y).size(11.5));
        }
    }

    /// Words go on the overlay, so that the veil doesn't fade them.
    fn draw_captions(&self, scene: &mut Scene, memo: &Memo) {
        let (trace, plot) = (self.trace, self.axis.plot);
        for rows in self.barred_rows() {
            scene.place_inside(rows, Label::unplaced(barred_words(trace)[0]));
        }
        if self.fullness.height > 0.0 && plot.width > 40.0 {
            let y = self.fullness.y - FULLNESS_HEADING / 2.0 + 1.0;
            let name = Label::new("How full the whole GPU is", plot.x + 4.0, y).size(11.0);
            scene.place(name.within(plot.width - 4.0));
        }
        let mark = match trace.deadlock() {
            Some(deadlock) => Some((deadlock.at_ps, "deadlock".to_owned())),
            None => self
                .tail_ps()
                .map(|tail_ps| (tail_ps, self.tail_words(tail_ps, memo))),
        };
        let mut room = plot.width;
        if let Some((at_ps, name)) = mark.filter(|(at_ps, _)| *at_ps < self.axis.window.to_ps) {
            let label = Label::unplaced(name).strong().ink(Ink::Warn);
            let x =
                (self.axis.screen_from_time(at_ps) + 9.0).min(plot.right() - label.width() - 8.0);
            scene.place(Label {
                at: Point::new(x, 7.0),
                ..label
            });
            room = x - plot.x - 12.0;
        }
        let key = if !trace.turns().is_empty() && trace.processes().len() > 1 {
            "A pale stretch is a pause. A striped gap is a switch."
        } else if Reasons(trace).schedule().is_some() {
            "Pick a bar or a gap in the upper rows, to see what it waits for."
        } else if trace.scheduler() == Scheduler::Dynamic && self.row_height() < 4.0 {
            "Blocks are too thin to see here. The shade changes with each wave."
        } else if trace.scheduler() == Scheduler::Dynamic {
            "Each bar is one block. The shade changes with each wave."
        } else {
            "A dashed line ends each batch."
        };
        let key = Label::new(key, plot.x, 7.0).size(11.5);
        if key.width() < room {
            scene.place(key);
        }
    }
}
