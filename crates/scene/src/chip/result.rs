//! The chip after a run: the blocks that each SM ran.

use blockwave_sim::{BlockRun, Trace, text};

use super::floor::{Cell, Floor};
use super::{blocks, sms};
use crate::geometry::Grid;
use crate::reel::wave_size;
use crate::{Ink, Label, Scene, Target, Tone, block_label, kernel_ink};

/// The least room for a block and its number.
const SMALLEST_CELL: (f64, f64) = (24.0, 14.0);

/// `totals` has each SM's count of blocks. Gives the picture's title.
pub(super) fn draw(
    scene: &mut Scene,
    trace: &Trace,
    floor: &Floor,
    totals: &[u64],
) -> &'static str {
    let most = totals.iter().copied().max().unwrap_or(0).max(1);
    let room = floor.cells[0].interior;
    let capacity = (room.width / SMALLEST_CELL.0) as u64 * (room.height / SMALLEST_CELL.1) as u64;
    for cell in &floor.cells {
        if !sms::draw_frame(scene, trace, floor, cell) {
            continue;
        }
        let total = totals[cell.sm as usize];
        if most <= capacity {
            let wordings = [
                format!("ran {}", text::plural(total, "block")),
                format!("ran {total}"),
                total.to_string(),
            ];
            sms::draw_meter(scene, floor, cell, &wordings);
            draw_blocks(scene, trace, cell, most as u32);
        } else {
            let bar = cell.interior.down(1.0 - total as f64 / most as f64, 1.0);
            scene.fill(bar, 0.0, kernel_ink(trace, 0, Tone::Pale));
            let label = |size| Label::unplaced(text::count(total)).size(size).strong();
            let sizes = [18.0, 13.0, 11.0, 9.0].into_iter().filter(|size| {
                *size <= 11.0 || *size * 2.2 < cell.interior.height.min(cell.interior.width)
            });
            let _ = sizes
                .map(label)
                .any(|label| scene.label_inside(cell.interior, label));
        }
    }
    match most <= capacity {
        true => "The blocks that each SM ran",
        false => "How many blocks each SM ran",
    }
}

/// In the order in which they started. The shades alternate by wave, as on the timeline.
fn draw_blocks(scene: &mut Scene, trace: &Trace, cell: &Cell, most: u32) {
    let in_slot = |slot| {
        let first = trace.next_run(cell.sm, slot, 0);
        std::iter::successors(first, move |last| {
            trace.next_run(cell.sm, slot, last.end_ps)
        })
    };
    let mut runs: Vec<BlockRun> = (0..trace.slots_per_sm()).flat_map(in_slot).collect();
    runs.sort_by_key(|run| (run.start_ps, run.id));
    let grid = grid(trace, cell, most);
    for (position, run) in (0..most).zip(runs) {
        let rect = grid.spaced_cell(position, 1.5);
        let is_even = (run.id.index / wave_size(trace, run.id.kernel)).is_multiple_of(2);
        let tone = if is_even { Tone::Soft } else { Tone::Pale };
        scene.fill(
            rect,
            blocks::radius(rect),
            kernel_ink(trace, run.id.kernel, tone),
        );
        scene.target(rect, Target::Block(run.id));
        let label = |size| {
            Label::unplaced(block_label(trace, run.id))
                .size(size)
                .ink(Ink::Text)
        };
        let sizes = [14.0, 11.0, 9.0]
            .into_iter()
            .filter(|size| *size < 14.0 || rect.height > 24.0);
        let _ = sizes
            .map(label)
            .any(|label| scene.label_inside(rect, label));
    }
}

/// A row for each wave, where that fits.
fn grid(trace: &Trace, cell: &Cell, most: u32) -> Grid {
    let columns = trace.slots_per_sm().clamp(1, most);
    let by_wave = Grid {
        area: cell.interior,
        columns,
        rows: most.div_ceil(columns),
    };
    let room = by_wave.cell(0);
    match room.width >= SMALLEST_CELL.0 && room.height >= SMALLEST_CELL.1 {
        true => by_wave,
        false => Grid::fitting(most, cell.interior, SMALLEST_CELL.0 / SMALLEST_CELL.1),
    }
}
