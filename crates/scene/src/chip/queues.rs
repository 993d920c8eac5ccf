//! The queue and Done. Each is a tape of cells that scrolls past a window or, where there is no room
//! for numbers, a gauge.

use blockwave_sim::{BlockId, Trace};

use super::queued::{draw_name, has_names, shown_chunk, shown_kernels};
use super::tape::{FOOTER, SMALL_CELL, Tape, draw_cell};
use super::view::View;
use super::{blocks, flight};
use crate::reel::Way;
use crate::{Ink, Label, Rect, Scene, Tone, kernel_ink};

const SECTION_HEADING: f64 = 15.0;
const SHORTEST_SECTION: f64 = 40.0;
const MOST_NUMBERED_BLOCKS: u64 = 100_000;

pub(super) struct Tapes<'a> {
    sections: Vec<Section<'a>>,
    waiting: Rect,
    done: Rect,
}

/// One kernel's stretch of both tapes.
struct Section<'a> {
    /// The launch in the queue and the one in Done, which differ only for a kernel in chunks.
    kernel: usize,
    done_kernel: usize,
    is_numbered: bool,
    /// The indices in the order in which they finish. Done is a gauge without it.
    finishers: &'a [u64],
    waiting: Tape,
    done: Tape,
}

impl<'a> Tapes<'a> {
    /// `finishers` is from [`finishing_order`].
    pub fn new(
        view: &View,
        finishers: &'a [Vec<u64>],
        waiting: Rect,
        done: Rect,
        may_number: bool,
    ) -> Self {
        let kernels = shown_kernels(view, ((waiting.height / SHORTEST_SECTION) as usize).max(1));
        let heading = if has_names(view.trace) {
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
            let launches = [Way::ToSm, Way::ToDone].map(|way| shown_chunk(view, *kernel, way));
            let finishers = finishers.get(launches[1]).map_or(&[][..], Vec::as_slice);
            Section::new(
                view,
                launches,
                finishers,
                part(waiting),
                part(done),
                may_number,
            )
        };
        Self {
            sections: kernels.iter().enumerate().map(section).collect(),
            waiting,
            done,
        }
    }

    pub fn waiting_place(&self, id: BlockId) -> Rect {
        let section = self.sections.iter().find(|it| it.kernel == id.kernel);
        section.map_or(corner(self.waiting), |section| {
            section.waiting.nearest_cell(id.index)
        })
    }

    pub fn done_place(&self, id: BlockId) -> Rect {
        let section = self.sections.iter().find(|it| it.done_kernel == id.kernel);
        section.map_or(corner(self.done), |section| {
            let position = section
                .finishers
                .iter()
                .position(|index| *index == id.index);
            section.done.nearest_cell(position.unwrap_or(0) as u64)
        })
    }

    pub fn draw(&self, scene: &mut Scene, view: &View, selected: Option<BlockId>) {
        for section in &self.sections {
            draw_name(scene, view.trace, section.kernel, section.waiting.area);
            section.draw_waiting(scene, view, selected);
            draw_name(scene, view.trace, section.done_kernel, section.done.area);
            section.draw_done(scene, view, selected);
        }
    }

    /// Every block in its queue.
    pub fn draw_before_launch(&self, scene: &mut Scene, view: &View) {
        for section in &self.sections {
            let tape = Tape {
                origin: 0,
                scroll: 0.0,
                ..section.waiting
            };
            let blocks = view.trace.kernels()[section.kernel].grid.count();
            let shown = Some(
                (0..tape.visible().end.min(blocks))
                    .map(|index| (index, index))
                    .collect(),
            );
            draw_name(scene, view.trace, section.kernel, tape.area);
            let ink = kernel_ink(view.trace, section.kernel, Tone::Pale);
            section.draw_tape(
                scene,
                view,
                &tape,
                Filling {
                    kernel: section.kernel,
                    shown,
                    count: blocks,
                    pinned: None,
                    ink,
                },
            );
        }
    }
}

/// What a tape holds.
struct Filling {
    kernel: usize,
    /// The cells in its window, each with its block's index. `None` for a gauge.
    shown: Option<Vec<(u64, u64)>>,
    count: u64,
    /// A block that stays in sight, in the last cell, wherever the window is.
    pinned: Option<BlockId>,
    ink: Ink,
}

/// For each launch, its blocks' indices as they come to Done. Empty where there are too many.
pub(super) fn finishing_order(trace: &Trace) -> Vec<Vec<u64>> {
    const MOST_BLOCKS: u64 = 5000;
    let counts = trace.kernels().iter().map(|it| it.grid.count());
    let order = |(kernel, blocks)| {
        let mut indices: Vec<u64> = (0..blocks).collect();
        indices.sort_by_cached_key(|&index| {
            (trace.block(BlockId { kernel, index })).map_or(u64::MAX, |run| run.end_ps)
        });
        indices
    };
    match counts.clone().fold(0, u64::saturating_add) <= MOST_BLOCKS {
        true => counts.enumerate().map(order).collect(),
        false => Vec::new(),
    }
}

fn corner(area: Rect) -> Rect {
    Rect {
        width: SMALL_CELL,
        height: SMALL_CELL,
        ..area
    }
}

impl<'a> Section<'a> {
    fn new(
        view: &View,
        [kernel, done_kernel]: [usize; 2],
        finishers: &'a [u64],
        waiting: Rect,
        done: Rect,
        may_number: bool,
    ) -> Self {
        let trace = view.trace;
        let blocks = trace.kernels()[kernel].grid.count();
        let is_numbered = may_number && blocks <= MOST_NUMBERED_BLOCKS;
        let narrowest = match blocks {
            10_001.. => 52.0,
            1001.. => 34.0,
            _ if waiting.width < 70.0 || waiting.height < 120.0 => 22.0,
            _ => 29.0,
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
        let mut queue = view.waiting(kernel);
        let (head, next) = (
            queue.next().unwrap_or(blocks),
            queue.next().unwrap_or(blocks),
        );
        let flying = view
            .featured
            .filter(|it| [kernel, done_kernel].contains(&it.run.id.kernel))
            .zip(view.flight);
        let flown = |way| {
            flying
                .filter(|(it, _)| it.way == way)
                .map_or(0.0, |(_, share)| flight::eased(share))
        };
        // Each tape glides on by a row while the block that empties one, or needs one, is in the air.
        let empties_a_row = next / columns == head / columns + 1;
        let last_page =
            |finished: u64| finished.div_ceil(columns).saturating_sub(done.rows()) as f64;
        let (now, then) = (
            last_page(view.finished(done_kernel)),
            last_page(view.finished(done_kernel) + 1),
        );
        Self {
            kernel,
            done_kernel,
            is_numbered,
            finishers,
            waiting: Tape {
                origin: head / columns * columns,
                scroll: if empties_a_row { flown(Way::ToSm) } else { 0.0 },
                ..waiting
            },
            done: Tape {
                scroll: now + (then - now) * flown(Way::ToDone),
                ..done
            },
        }
    }

    fn draw_waiting(&self, scene: &mut Scene, view: &View, selected: Option<BlockId>) {
        let (trace, tape) = (view.trace, &self.waiting);
        let kernel = &trace.kernels()[self.kernel];
        if kernel.launch_ps > view.time_ps {
            let label = |words| Label::new(words, tape.area.x + 2.0, tape.area.y + 9.0).size(11.0);
            let whole = Some(label("not launched")).filter(|it| it.width() <= tape.area.width);
            scene.label(whole.unwrap_or(label("later")));
            return;
        }
        let visible = tape.visible();
        let waiting = view
            .waiting(self.kernel)
            .skip_while(|index| *index < visible.start);
        let setter = trace.deadlock().map(|deadlock| deadlock.setter);
        let wanted = [selected, setter].into_iter().flatten();
        let filling = Filling {
            kernel: self.kernel,
            shown: self.is_numbered.then(|| {
                (waiting
                    .take_while(|index| *index < visible.end)
                    .map(|index| (index, index)))
                .collect()
            }),
            count: view.waiting_count(self.kernel),
            pinned: wanted.into_iter().find(|id| {
                id.kernel == self.kernel
                    && view.is_waiting(*id)
                    && !(self.is_numbered && visible.contains(&id.index))
            }),
            ink: kernel_ink(trace, self.kernel, Tone::Pale),
        };
        self.draw_tape(scene, view, tape, filling);
    }

    fn draw_done(&self, scene: &mut Scene, view: &View, selected: Option<BlockId>) {
        let (kernel, count) = (self.done_kernel, view.finished(self.done_kernel));
        let cells = self.done.visible().take_while(|cell| *cell < count);
        let shown: Vec<(u64, u64)> =
            (cells.filter_map(|cell| Some((cell, *self.finishers.get(cell as usize)?)))).collect();
        let is_listed = self.is_numbered && !self.finishers.is_empty();
        let is_shown =
            |id: &BlockId| is_listed && shown.iter().any(|(_, index)| *index == id.index);
        let filling = Filling {
            kernel,
            pinned: selected.filter(|id| id.kernel == kernel && view.is_done(*id) && !is_shown(id)),
            shown: is_listed.then_some(shown),
            count,
            ink: Ink::Spent,
        };
        self.draw_tape(scene, view, &self.done, filling);
    }

    fn draw_tape(&self, scene: &mut Scene, view: &View, tape: &Tape, filling: Filling) {
        let Filling {
            kernel,
            shown,
            count,
            pinned,
            ink,
        } = filling;
        let last_cell = tape.visible().end.saturating_sub(1);
        if let Some(mut shown) = shown.filter(|_| self.is_numbered) {
            shown.retain(|(cell, _)| pinned.is_none() || *cell != last_cell);
            for &(cell, index) in &shown {
                let (id, rect) = (BlockId { kernel, index }, tape.nearest_cell(cell));
                match view.is_in_air(id) {
                    true => blocks::ghost(scene, rect, Ink::Muted),
                    false => draw_cell(scene, rect, id, ink),
                }
            }
            tape.draw_footer(
                scene,
                count.saturating_sub(shown.len() as u64 + u64::from(pinned.is_some())),
            );
        } else {
            let share = count as f64 / view.trace.kernels()[kernel].grid.count() as f64;
            let height = (tape.area.height * share)
                .round()
                .max(3.0 * count.min(1) as f64);
            let ink = if ink == Ink::Spent {
                Ink::Line
            } else {
                kernel_ink(view.trace, kernel, Tone::Soft)
            };
            scene.fill(tape.area, 3.0, Ink::Well);
            scene.fill(
                Rect {
                    height,
                    ..tape.area
                },
                3.0,
                ink,
            );
        }
        if let Some(id) = pinned {
            draw_cell(scene, tape.nearest_cell(last_cell), id, ink);
        }
    }
}
