//! A grid's blocks over its data. Threads beyond the data's edge are hatched.

use blockwave_sim::coverage::Tiling;
use blockwave_sim::text::count;
use blockwave_sim::{BlockId, Trace};

use crate::{Anchor, Ink, Label, Rect, Scene, Size, Target, Tone, kernel_ink};

/// Where blocks would be smaller than this, those in the middle are left out.
const SMALLEST_CELL: f64 = 12.0;
/// The rest are then about this large.
const ROOMY_CELL: f64 = 26.0;
const LARGEST_CELL: f64 = 56.0;
/// Even one row of threads in a thousand must show.
const THINNEST_PART: f64 = 3.0;

/// `selected` is a block of `kernel`. A 3-D grid shows its first layer, its last and the selected one.
pub fn draw(trace: &Trace, kernel: usize, selected: Option<u64>, size: Size) -> Scene {
    let mut scene = Scene::new(size);
    let Some(tiling) = Tiling::of(&trace.scenario().kernels[trace.kernels()[kernel].source]) else {
        return scene;
    };
    let [columns, rows, depth] = tiling.grid;
    let selected = selected.map(|it| [it % columns, it / columns % rows, it / columns / rows]);
    let mut layers = vec![0, selected.map_or(0, |at| at[2]), depth - 1];
    layers.dedup();
    let ink = kernel_ink(trace, kernel, Tone::Soft);
    let key = Label::new(
        "Each box is a block. Threads in the stripes are idle.",
        0.0,
        size.height,
    );
    scene.place(key);
    let share = 1.0 / layers.len() as f64;
    for (place, &z) in layers.iter().enumerate() {
        let all = Rect::new(0.0, 0.0, size.width, size.height - 18.0);
        let area = all.across(place as f64 * share, (place + 1) as f64 * share);
        let layer = Layer {
            tiling,
            kernel,
            ink,
            z,
            selected,
        };
        layer.draw(&mut scene, area);
    }
    scene
}

/// The blocks with one `blockIdx.z`.
struct Layer {
    tiling: Tiling,
    kernel: usize,
    ink: Ink,
    z: u64,
    selected: Option<[u64; 3]>,
}

impl Layer {
    fn draw(&self, scene: &mut Scene, mut area: Rect) {
        let Tiling { block, grid, .. } = self.tiling;
        if grid[2] * block[2] > 1 {
            let idle = block[2] - self.tiling.busy_along(2, self.z);
            let title = match idle {
                0 => format!("blockIdx.z = {}", self.z),
                _ => format!(
                    "blockIdx.z = {}: {idle} of {} slices idle",
                    self.z, block[2]
                ),
            };
            scene.place(
                Label::new(title, area.x, 7.0)
                    .strong()
                    .within(area.width - 6.0),
            );
            area = area.below(16.0);
        }
        let gutter = Label::unplaced(count(grid[1])).width() + 8.0;
        let room = Rect::new(
            area.x + gutter,
            area.y,
            area.width - gutter - 8.0,
            area.height,
        )
        .below(16.0);
        let aspect = (block[0] as f64 / block[1] as f64).clamp(0.5, 2.0);
        let (columns, rows) = (
            shown(grid[0], room.width / aspect),
            shown(grid[1], room.height),
        );
        let height = (room.height / rows.len() as f64)
            .min(room.width / columns.len() as f64 / aspect)
            .min(LARGEST_CELL);
        let width = height * aspect;
        let left = room.x + (room.width - width * columns.len() as f64) / 2.0;
        let cell = |column: usize, row: usize| {
            Rect::new(
                left + column as f64 * width,
                room.y + row as f64 * height,
                width,
                height,
            )
        };
        for (row, y) in rows.iter().enumerate() {
            for (column, x) in columns.iter().enumerate() {
                if let Some((x, y)) = x.zip(*y) {
                    self.draw_block(scene, cell(column, row), x, y);
                }
            }
        }
        // The last number says the most, so it is placed first.
        for (column, x) in columns.iter().enumerate().rev() {
            let label = number(*x, cell(column, 0).centre().x, room.y - 8.0);
            scene.place(label.anchor(Anchor::Middle));
        }
        for (row, y) in rows.iter().enumerate().rev() {
            scene.place(number(*y, left - 5.0, cell(0, row).centre().y).anchor(Anchor::End));
        }
        if let Some([x, y, _]) = self.selected.filter(|at| at[2] == self.z) {
            scene.outline(
                cell(place_of(&columns, x), place_of(&rows, y)),
                0.0,
                Ink::Text,
                3.0,
            );
        }
    }

    fn draw_block(&self, scene: &mut Scene, cell: Rect, x: u64, y: u64) {
        let Tiling { block, grid, .. } = self.tiling;
        let reach = |axis: usize, index, side: f64| match self.tiling.busy_along(axis, index) {
            0 => 0.0,
            busy if busy == block[axis] => side,
            busy => (side * busy as f64 / block[axis] as f64)
                .max(THINNEST_PART)
                .min(side - THINNEST_PART),
        };
        let busy = Rect::new(
            cell.x,
            cell.y,
            reach(0, x, cell.width),
            reach(1, y, cell.height),
        );
        let busy_slices = self.tiling.busy_along(2, self.z);
        if busy != cell || busy_slices == 0 {
            scene.fill(cell, 0.0, Ink::Tail);
            scene.hatch(cell, Ink::Warn);
        }
        if busy_slices > 0 {
            scene.fill(busy, 0.0, self.ink);
        }
        if (1..block[2]).contains(&busy_slices) {
            scene.hatch(busy, Ink::Warn);
        }
        scene.outline(cell, 0.0, Ink::Muted, 1.0);
        let (kernel, index) = (self.kernel, (self.z * grid[1] + y) * grid[0] + x);
        scene.target(cell, Target::Block(BlockId { kernel, index }));
    }
}

/// The indexes that there is room for along an axis. `None` stands for all that are left out.
fn shown(blocks: u64, room: f64) -> Vec<Option<u64>> {
    let places = ((room / ROOMY_CELL) as u64).max(4);
    if blocks <= places.max((room / SMALLEST_CELL) as u64) {
        return (0..blocks).map(Some).collect();
    }
    let first = (0..places - 3).map(Some);
    first
        .chain([None, Some(blocks - 2), Some(blocks - 1)])
        .collect()
}

fn place_of(shown: &[Option<u64>], index: u64) -> usize {
    let find = |wanted| shown.iter().position(|it| *it == wanted);
    find(Some(index)).or(find(None)).unwrap_or(0)
}

fn number(index: Option<u64>, x: f64, y: f64) -> Label {
    Label::new(index.map_or("…".to_owned(), count), x, y).size(10.5)
}
