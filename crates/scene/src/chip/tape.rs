//! The queue and Done. Each is a tape of cells in block order that scrolls past a window.

use blockwave_sim::{BlockId, KernelRun, Ps, text};

use super::blocks;
use super::view::View;
use crate::{Ink, Label, Rect, Scene, Target, Tone, kernel_ink};

const SECTION_HEADING: f64 = 15.0;
const SHORTEST_SECTION: f64 = 40.0;
const SMALL_CELL: f64 = 7.0;
const FOOTER: f64 = 15.0;

pub(super) struct Tapes {
    sections: Vec<Section>,
    waiting: Rect,
    done: Rect,
}

/// One kernel's stretch of both tapes.
struct Section {
    kernel: usize,
    waiting: Tape,
    done: Tape,
}

struct Tape {
    area: Rect,
    columns: u64,
    row_height: f64,
    /// The block in the first cell of row 0.
    origin: u64,
    /// The row at the top, between two rows while the tape moves.
    scroll: f64,
}

impl Tapes {
    pub fn new(view: &View, waiting: Rect, done: Rect, may_number: bool) -> Self {
        let kernels = shown_kernels(view, ((waiting.height / SHORTEST_SECTION) as usize).max(1));
        let heading = if view.trace.scenario().kernels.len() > 1 {
            SECTION_HEADING
        } else {
            0.0
        };
        let share = 1.0 / kernels.len().max(1) as f64;
        let section = |(position, kernel): (usize, &usize)| {
            let part = |area: Rect| {
                area.down(position as f64 * share, (position + 1) as f64 * share)
                    .below(heading)
            };
            Section::new(view, *kernel, part(waiting), part(done), may_number)
        };
        Self {
            sections: kernels.iter().enumerate().map(section).collect(),
            waiting,
            done,
        }
    }

    pub fn waiting_place(&self, id: BlockId) -> Rect {
        self.section(id).map_or(corner(self.waiting), |section| {
            section.waiting.nearest_cell(id.index)
        })
    }

    pub fn done_place(&self, id: BlockId) -> Rect {
        self.section(id).map_or(corner(self.done), |section| {
            section.done.nearest_cell(id.index)
        })
    }

    fn section(&self, id: BlockId) -> Option<&Section> {
        self.sections
            .iter()
            .find(|section| section.kernel == id.kernel)
    }

    pub fn draw(&self, scene: &mut Scene, view: &View) {
        for section in &self.sections {
            section.draw_name(scene, view, section.waiting.area);
            section.draw_waiting(scene, view);
            section.draw_name(scene, view, section.done.area);
            section.draw_done(scene, view);
        }
    }

    /// Every block in its queue.
    pub fn draw_before_launch(&self, scene: &mut Scene, view: &View) {
        for section in &self.sections {
            let (kernel, tape) = (
                section.kernel,
                Tape {
                    origin: 0,
                    scroll: 0.0,
                    ..section.waiting
                },
            );
            let blocks = view.trace.kernels()[kernel].grid.count();
            section.draw_name(scene, view, tape.area);
            for index in 0..tape.visible().end.min(blocks) {
                draw_cell(
                    scene,
                    tape.nearest_cell(index),
                    BlockId { kernel, index },
                    kernel_ink(view.trace, kernel, Tone::Pale),
                );
            }
            tape.draw_footer(scene, blocks.saturating_sub(tape.visible().end));
        }
    }
}

fn corner(area: Rect) -> Rect {
    Rect {
        width: SMALL_CELL,
        height: SMALL_CELL,
        ..area
    }
}

/// The current round of each kernel; where they don't all fit, those that have ended go first.
fn shown_kernels(view: &View, most: usize) -> Vec<usize> {
    let kernels = view.trace.kernels();
    let has_ended = |index: usize| {
        kernels[index]
            .end_ps
            .is_some_and(|end_ps| end_ps <= view.time_ps)
    };
    let mut shown = view.trace.current_rounds(view.time_ps);
    while shown.len() > most {
        let dropped = shown.iter().position(|index| has_ended(*index));
        shown.remove(dropped.unwrap_or(shown.len() - 1));
    }
    shown
}

impl Section {
    fn new(view: &View, kernel: usize, waiting: Rect, done: Rect, may_number: bool) -> Self {
        let trace = view.trace;
        let blocks = trace.kernels()[kernel].grid.count();
        let is_numbered = may_number && blocks <= 10_000;
        let narrowest = match (is_numbered, blocks > 1000) {
            (false, _) => SMALL_CELL,
            (true, true) => 34.0,
            (true, false) if waiting.width < 70.0 || waiting.height < 120.0 => 22.0,
            (true, false) => 29.0,
        };
        let columns = ((waiting.width / narrowest) as u64).max(1);
        let row_height =
            (waiting.width / columns as f64).min(if waiting.height < 120.0 { 19.0 } else { 28.0 });
        let tape = |area: Rect| Tape {
            area: Rect::new(area.x, area.y, area.width, area.height - FOOTER),
            columns,
            row_height,
            origin: 0,
            scroll: 0.0,
        };
        let (waiting, done) = (tape(waiting), tape(done));
        let head = |time_ps| trace.waiting(kernel, time_ps).next().unwrap_or(blocks);
        let origin = head(view.time_ps);
        let last_page = |finished: u64| finished.div_ceil(columns).saturating_sub(done.rows());
        // Small cells' gliding wouldn't be seen, and would cost many searches of many slots.
        let done_scroll = match is_numbered {
            true => glide(
                view,
                &|time_ps| last_page(trace.finished_by(kernel, time_ps)),
                1,
            ),
            false => last_page(view.finished(kernel)) as f64,
        };
        Self {
            kernel,
            waiting: Tape {
                origin,
                scroll: (glide(view, &head, columns) - origin as f64) / columns as f64,
                ..waiting
            },
            done: Tape {
                scroll: done_scroll,
                ..done
            },
        }
    }

    fn draw_name(&self, scene: &mut Scene, view: &View, area: Rect) {
        if view.trace.scenario().kernels.len() > 1 {
            let KernelRun { name, stream, .. } = &view.trace.kernels()[self.kernel];
            let label = |text: String| {
                Label::new(text, area.x + 2.0, area.y - 7.0)
                    .size(11.0)
                    .strong()
            };
            let with_stream = label(format!("{name}, stream {stream}"));
            scene.label(match with_stream.width() <= area.width + 4.0 {
                true => with_stream,
                false => label(format!("s{stream} {name}")).within(area.width),
            });
        }
    }

    fn draw_waiting(&self, scene: &mut Scene, view: &View) {
        let (trace, tape) = (view.trace, &self.waiting);
        let kernel = &trace.kernels()[self.kernel];
        if kernel.launch_ps > view.time_ps {
            scene.label(
                Label::new("not launched", tape.area.x + 2.0, tape.area.y + 9.0)
                    .size(11.0)
                    .within(tape.area.width),
            );
            return;
        }
        let visible = tape.visible();
        let waiting = trace
            .waiting(self.kernel, view.time_ps)
            .skip_while(|index| *index < visible.start);
        let shown: Vec<u64> = waiting.take_while(|index| *index < visible.end).collect();
        // The block that others wait for stays in sight, in the last cell.
        let setter = trace
            .deadlock()
            .map(|deadlock| deadlock.setter)
            .filter(|setter| setter.kernel == self.kernel);
        for &index in &shown {
            let pinned =
                setter.filter(|setter| shown.last() == Some(&index) && setter.index > index);
            let id = pinned.unwrap_or(BlockId {
                kernel: self.kernel,
                index,
            });
            draw_cell(
                scene,
                tape.nearest_cell(index),
                id,
                kernel_ink(trace, self.kernel, Tone::Pale),
            );
        }
        tape.draw_footer(
            scene,
            kernel.grid.count() - trace.started_by(self.kernel, view.time_ps) - shown.len() as u64,
        );
    }

    fn draw_done(&self, scene: &mut Scene, view: &View) {
        let (trace, tape) = (view.trace, &self.done);
        let mut shown = 0;
        for index in tape.visible() {
            let id = BlockId {
                kernel: self.kernel,
                index,
            };
            let Some(run) = trace
                .block(id)
                .filter(|run| run.finished && run.end_ps <= view.time_ps)
            else {
                continue;
            };
            shown += 1;
            if view.departure(&run).is_none() {
                draw_cell(scene, tape.nearest_cell(index), id, Ink::Spent);
            }
        }
        tape.draw_footer(scene, view.finished(self.kernel).saturating_sub(shown));
    }
}

/// A position averaged over one trip's time, which turns its jumps into glides.
fn glide(view: &View, position_at: &dyn Fn(Ps) -> u64, per_row: u64) -> f64 {
    const SAMPLES: u64 = 12;
    /// Beyond this many rows a trip, gliding would only leave the tape behind its counter.
    const LONGEST_GLIDE: u64 = 60;
    let (time_ps, travel_ps) = (view.moment.time_ps, view.moment.travel_ps);
    let earlier = |back_ps: Ps| time_ps.checked_sub(back_ps).map_or(0, position_at);
    let now = position_at(time_ps);
    if !(1..=LONGEST_GLIDE * per_row).contains(&now.saturating_sub(earlier(travel_ps))) {
        return now as f64;
    }
    (0..SAMPLES)
        .map(|sample| earlier(travel_ps / SAMPLES * sample) as f64)
        .sum::<f64>()
        / SAMPLES as f64
}

fn draw_cell(scene: &mut Scene, rect: Rect, id: BlockId, ink: Ink) {
    scene.fill(rect, blocks::radius(rect), ink);
    scene.target(rect, Target::Block(id));
    if rect.height > SMALL_CELL {
        let size = if rect.width < 24.0 { 9.5 } else { 11.5 };
        let text_ink = if ink == Ink::Spent {
            Ink::Muted
        } else {
            Ink::Text
        };
        scene.label_inside(
            rect,
            Label::unplaced(id.index.to_string())
                .size(size)
                .ink(text_ink),
        );
    }
}

impl Tape {
    fn rows(&self) -> u64 {
        ((self.area.height / self.row_height) as u64).max(1)
    }

    /// The indices in rows that show whole.
    fn visible(&self) -> std::ops::Range<u64> {
        let first_in = |row: f64| self.origin + row as u64 * self.columns;
        first_in(self.scroll.ceil())..first_in(self.scroll.floor() + self.rows() as f64)
    }

    /// A block's cell, or the edge past which it has scrolled.
    fn nearest_cell(&self, index: u64) -> Rect {
        let (offset, columns) = (index as i64 - self.origin as i64, self.columns as i64);
        let row =
            (offset.div_euclid(columns) as f64 - self.scroll).clamp(0.0, (self.rows() - 1) as f64);
        let width = self.area.width / self.columns as f64;
        let x = self.area.x + offset.rem_euclid(columns) as f64 * width;
        Rect::new(
            x,
            self.area.y + row * self.row_height,
            width,
            self.row_height,
        )
        .inset((self.row_height * 0.08).min(1.6))
    }

    fn draw_footer(&self, scene: &mut Scene, hidden: u64) {
        let y = self.area.y + self.rows() as f64 * self.row_height + FOOTER / 2.0;
        let label =
            Label::new(format!("+{}", text::count(hidden)), self.area.x + 2.0, y).size(10.5);
        if hidden > 0 && label.width() <= self.area.width {
            scene.label(label);
        }
    }
}
