//! An array as a strip or a matrix, coloured by value or by who used each cell.

use std::collections::BTreeSet;

use blockwave_replay::{Action, Array, Replay, words};

use crate::{Ink, Label, Point, Rect, Scene, Size, Tone};

/// The sides of a drawn cell. Where they would be smaller, one stands for several elements.
const SMALLEST_SIDE: f64 = 3.0;
const LARGEST_SIDE: f64 = 34.0;
const SIDE_WITH_GAPS: f64 = 5.0;
/// The cells along a side: at the closest zoom, and where a block is first shown.
const CLOSEST_SPAN: u64 = 8;
const BLOCK_SPAN: u64 = 64;
const NARROWEST_STRIP: u64 = 32;

/// From the lowest value to the highest.
pub const RAMP: [Ink; 8] = [
    Ink::Series(0, Tone::Strong),
    Ink::Series(0, Tone::Middle),
    Ink::Series(0, Tone::Soft),
    Ink::Series(0, Tone::Pale),
    Ink::Series(4, Tone::Pale),
    Ink::Series(4, Tone::Soft),
    Ink::Series(4, Tone::Middle),
    Ink::Series(4, Tone::Strong),
];

/// What has happened to a cell, from the least telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Unused,
    ByEarlierBlock,
    ReadByBlock,
    WrittenByBlock,
    ReadNow,
    WrittenNow,
    Input,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Waiting,
    Running,
    Done,
}

#[derive(Clone, Copy)]
pub enum When<'a> {
    /// After a step of the watched block.
    Step(usize),
    /// In the launch, with how far each block has come.
    Launch(&'a dyn Fn(u64) -> Progress),
}

/// The part of an array that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// In a row of the whole array.
    pub columns: u64,
    /// Across and down.
    pub first: [u64; 2],
    pub shown: [u64; 2],
}

pub struct View<'a> {
    pub replay: &'a Replay,
    pub array: usize,
    pub window: Window,
    pub when: When<'a>,
    pub shows_values: bool,
    pub selected: Option<u64>,
    /// Of the selected cell, each with its array.
    pub inputs: &'a BTreeSet<(usize, u64)>,
}

impl Mark {
    pub fn ink(self) -> Ink {
        match self {
            Self::Unused => Ink::Spent,
            Self::ByEarlierBlock => Ink::Series(5, Tone::Pale),
            Self::ReadByBlock => Ink::Series(0, Tone::Soft),
            Self::WrittenByBlock => Ink::Series(3, Tone::Soft),
            Self::ReadNow => Ink::Series(0, Tone::Strong),
            Self::WrittenNow => Ink::Warn,
            Self::Input => Ink::Series(1, Tone::Middle),
        }
    }
}

impl Window {
    /// A strip is folded into rows, so that it is about square.
    fn extent(array: &Array, width: Option<u64>) -> [u64; 2] {
        let folded = array
            .length
            .isqrt()
            .next_power_of_two()
            .max(NARROWEST_STRIP);
        let columns = width.unwrap_or(folded).clamp(1, array.length.max(1));
        [columns, array.length.div_ceil(columns).max(1)]
    }

    /// The zoom that shows single cells, and the closest. Each step halves the side of what is shown.
    pub fn zooms(array: &Array, width: Option<u64>) -> [u32; 2] {
        let [columns, rows] = Self::extent(array, width);
        [BLOCK_SPAN, CLOSEST_SPAN]
            .map(|span| columns.max(rows).div_ceil(span).next_power_of_two().ilog2())
    }

    /// It holds the cell `around`, and moves only when that cell leaves it.
    pub fn new(array: &Array, width: Option<u64>, zoom: u32, around: u64) -> Self {
        let extent = Self::extent(array, width);
        let span = extent[0].max(extent[1]).div_ceil(1 << zoom);
        let (shown, at) = (
            extent.map(|it| it.min(span)),
            [around % extent[0], around / extent[0]],
        );
        Self {
            columns: extent[0],
            first: [0, 1].map(|axis| (at[axis] / span * span).min(extent[axis] - shown[axis])),
            shown,
        }
    }

    pub fn cell_at(self, size: Size, point: Point) -> Option<u64> {
        let grid = Grid::new(self, size);
        let bin = [point.x, point.y].map(|it| (it / grid.side).floor());
        let is_inside = |axis: usize| (0.0..grid.bins[axis] as f64).contains(&bin[axis]);
        (is_inside(0) && is_inside(1)).then(|| grid.cell_of(bin.map(|it| it as u64)))
    }
}

/// A window's drawn cells.
struct Grid {
    window: Window,
    /// The elements in each, and how many there are.
    each: [u64; 2],
    bins: [u64; 2],
    side: f64,
}

impl Grid {
    fn new(window: Window, size: Size) -> Self {
        let room = [size.width, size.height];
        let fitting =
            |axis: usize| window.shown[axis].div_ceil(((room[axis] / SMALLEST_SIDE) as u64).max(1));
        let coarsest = fitting(0).max(fitting(1));
        // Both axes shrink alike, unless one would be left with too few cells to see.
        let each = [0, 1].map(|axis| {
            coarsest
                .min(window.shown[axis].div_ceil(CLOSEST_SPAN))
                .max(fitting(axis))
        });
        let bins = [0, 1].map(|axis| window.shown[axis].div_ceil(each[axis]));
        let side = (room[0] / bins[0] as f64).min(room[1] / bins[1] as f64);
        Self {
            window,
            each,
            bins,
            side: side.min(LARGEST_SIDE).floor().max(1.0),
        }
    }

    fn cell_of(&self, bin: [u64; 2]) -> u64 {
        let [column, row] =
            [0, 1].map(|axis| self.window.first[axis] + bin[axis] * self.each[axis]);
        row * self.window.columns + column
    }

    fn bin_of(&self, cell: u64) -> Option<usize> {
        let Window {
            columns,
            first,
            shown,
        } = self.window;
        let along = |at: u64, axis: usize| {
            Some(at.checked_sub(first[axis]).filter(|&it| it < shown[axis])? / self.each[axis])
        };
        Some((along(cell / columns, 1)? * self.bins[0] + along(cell % columns, 0)?) as usize)
    }

    fn cells(&self) -> impl Iterator<Item = u64> {
        (0..self.bins[1])
            .flat_map(move |row| (0..self.bins[0]).map(move |column| self.cell_of([column, row])))
    }

    fn rect(&self, bin: usize, length: usize) -> Rect {
        let (column, row) = (bin as u64 % self.bins[0], bin as u64 / self.bins[0]);
        let gap = f64::from(u8::from(self.side >= SIDE_WITH_GAPS));
        Rect::new(
            column as f64 * self.side,
            row as f64 * self.side,
            length as f64 * self.side - gap,
            self.side - gap,
        )
    }
}

pub fn draw(view: &View, size: Size) -> Scene {
    let (mut scene, grid) = (Scene::new(size), Grid::new(view.window, size));
    let (array, marks) = (&view.replay.arrays[view.array], view.marks(&grid));
    let ink = |(cell, mark): (u64, &Mark)| (cell < array.length).then(|| view.ink(cell, *mark));
    let inks: Vec<Option<Ink>> = grid.cells().zip(&marks).map(ink).collect();
    let mut bin = 0;
    let is_joined =
        |one: &Option<Ink>, next: &Option<Ink>| one == next && grid.side < SIDE_WITH_GAPS;
    for run in inks
        .chunks(grid.bins[0] as usize)
        .flat_map(|row| row.chunk_by(is_joined))
    {
        run[0].inspect(|&ink| scene.fill(grid.rect(bin, run.len()), 0.0, ink));
        bin += run.len();
    }
    scene.group_by_ink(0);
    for (bin, cell) in grid
        .cells()
        .enumerate()
        .filter(|_| grid.side >= SIDE_WITH_GAPS)
    {
        let rect = grid.rect(bin, 1);
        if marks[bin] == Mark::WrittenNow || view.shows_values && marks[bin] >= Mark::ReadNow {
            scene.outline(rect, 0.0, Ink::Text, 1.0);
        }
        if let Some((bits, scalar)) = view
            .value(cell)
            .zip(array.layout.number_at(cell))
            .filter(|_| grid.each == [1, 1] && grid.side >= LARGEST_SIDE / 2.0)
        {
            let is_dark = matches!(inks[bin], Some(Ink::Warn | Ink::Series(_, Tone::Strong)));
            let label = Label::unplaced(words::number(scalar, bits)).size(9.0);
            scene.label_inside(
                rect,
                label.ink(if is_dark { Ink::Panel } else { Ink::Text }),
            );
        }
    }
    if let Some(bin) = view.selected.and_then(|cell| grid.bin_of(cell)) {
        scene.outline(grid.rect(bin, 1).inset(-1.5), 1.0, Ink::Text, 2.5);
    }
    scene
}

impl View<'_> {
    fn array(&self) -> &Array {
        &self.replay.arrays[self.array]
    }

    /// Those of the watched block are laid over the rest, so that a thin one shows at any zoom.
    fn marks(&self, grid: &Grid) -> Vec<Mark> {
        let (array, block) = (self.array(), self.replay.block);
        let is_earlier = |cell: u64| {
            let user = array
                .cells
                .writer(cell)
                .map(|it| it.block)
                .or(array.cells.reader(cell));
            matches!(self.when, When::Step(_)) && user.is_some_and(|user| user < block)
        };
        let plain = |cell| {
            if is_earlier(cell) {
                Mark::ByEarlierBlock
            } else {
                Mark::Unused
            }
        };
        let mut marks: Vec<Mark> = grid.cells().map(plain).collect();
        let mut mark = |cell: u64, mark: Mark| {
            grid.bin_of(cell)
                .map(|bin| marks[bin] = marks[bin].max(mark))
        };
        if let When::Step(step) = self.when {
            let Window {
                columns,
                first,
                shown,
            } = self.window;
            for (&cell, touches) in array
                .own
                .range(first[1] * columns..(first[1] + shown[1]) * columns)
            {
                match touches.writes.first() {
                    Some(write) if write.step <= step => mark(cell, Mark::WrittenByBlock),
                    _ => touches
                        .first_read
                        .filter(|&it| it <= step)
                        .and_then(|_| mark(cell, Mark::ReadByBlock)),
                };
            }
            for access in self.replay.steps[step]
                .accesses
                .iter()
                .filter(|it| it.array == self.array)
            {
                let now = if access.action == Action::Read {
                    Mark::ReadNow
                } else {
                    Mark::WrittenNow
                };
                array.cells_of(access).for_each(|cell| _ = mark(cell, now));
            }
        }
        for &(_, cell) in self.inputs.range((self.array, 0)..(self.array + 1, 0)) {
            mark(cell, Mark::Input);
        }
        marks
    }

    fn value(&self, cell: u64) -> Option<u64> {
        let array = self.array();
        match (self.when, array.cells.writer(cell)) {
            (When::Step(step), _) => array.value_by(cell, self.replay.block, step),
            (When::Launch(progress), Some(writer)) if progress(writer.block) == Progress::Done => {
                array.after(cell)
            }
            _ => array.before(cell),
        }
    }

    fn ink(&self, cell: u64, mark: Mark) -> Ink {
        let array = self.array();
        if self.shows_values {
            let ([low, high], top) = (array.range, RAMP.len() - 1);
            let level = |number: f64| ((number - low) / (high - low) * RAMP.len() as f64) as usize;
            return self
                .value(cell)
                .and_then(|bits| array.number(cell, bits))
                .map_or(Mark::Unused.ink(), |number| RAMP[level(number).min(top)]);
        }
        let When::Launch(progress) = self.when else {
            return mark.ink();
        };
        let user = array
            .cells
            .writer(cell)
            .map(|it| it.block)
            .or(array.cells.reader(cell));
        match user.map(|block| (block, progress(block))) {
            Some((block, Progress::Running)) => Ink::series(self.hue(block), Tone::Pale),
            Some((block, Progress::Done)) => Ink::series(self.hue(block), Tone::Middle),
            _ => Mark::Unused.ink(),
        }
    }

    /// Neighbours differ along both axes of the grid.
    fn hue(&self, block: u64) -> usize {
        let [x, y, z] = blockwave_replay::coordinates(block, self.replay.grid);
        ((u64::from(x) + 2 * u64::from(y) + 3 * u64::from(z)) % 6) as usize
    }
}
