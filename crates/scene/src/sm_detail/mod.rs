//! One SM opened: its warps lane by lane, its registers and its shared memory.

mod meters;
mod turns;

use blockwave_sim::gpu::WARP_SIZE;
use blockwave_sim::work::WarpState;
use blockwave_sim::{Activity, BlockId, BlockRun, KernelRun, Ps, Trace, text};

use self::meters::meters;
use self::turns::{Turns, draw_mark};
use crate::geometry::Grid;
use crate::{Anchor, Ink, Label, Point, Rect, Scene, Size, Target, Tone, block_label, kernel_ink};

const TITLE: f64 = 24.0;
const METER: f64 = 21.0;
const KEY: f64 = 20.0;
const TURNS_KEY: f64 = 16.0;
const LARGEST_MARK: f64 = 9.0;

/// What a lane of a resident warp holds.
#[derive(Clone, Copy, PartialEq)]
enum Lane {
    Thread,
    /// A thread that `if (i < n)` turns away.
    Surplus,
    /// No thread: the block ends partway through the warp.
    Idle,
}

pub fn draw(trace: &Trace, size: Size, sm: u32, time_ps: Ps, selected: Option<BlockId>) -> Scene {
    let mut scene = Scene::new(size);
    let blocks = present(trace, sm, time_ps);
    let title = format!("SM {sm}: {}", holdings(trace, &blocks));
    scene.place(
        Label::new(title, 1.0, 10.0)
            .size(13.5)
            .strong()
            .within(size.width),
    );

    let meters = meters(trace);
    let has_work = trace
        .scenario()
        .kernels
        .iter()
        .any(|kernel| kernel.work.is_some());
    let turns_lines = u32::from(has_work) * if size.width < 620.0 { 2 } else { 1 };
    let turns_height = TURNS_KEY * f64::from(turns_lines);
    let foot = turns_height + KEY + METER * meters.len() as f64;
    let area = Rect::new(0.0, TITLE, size.width, size.height - TITLE - foot);
    let (turns, warps) = (Turns::at(trace, sm, time_ps), warps(trace, &blocks));
    let working = working_kernels(trace, &warps);
    draw_warps(
        &mut scene,
        trace,
        area,
        warps.into_iter().zip(turns.states(&working)),
        selected,
    );
    if has_work {
        let row = Rect::new(0.0, area.bottom() + 2.0, size.width, turns_height);
        turns.draw_key(&mut scene, &working, row, turns_lines);
    }
    let key_y = area.bottom() + turns_height;
    draw_key(&mut scene, key_y + KEY / 2.0);
    for (index, meter) in meters.iter().enumerate() {
        let row = Rect::new(0.0, key_y + KEY + METER * index as f64, size.width, METER);
        meter.draw(&mut scene, trace, &blocks, row);
    }
    scene
}

/// The picture in words.
pub fn describe(trace: &Trace, sm: u32, time_ps: Ps) -> String {
    let blocks = present(trace, sm, time_ps);
    let meters =
        meters(trace).map(|meter| format!("{}: {}.", meter.name, meter.reading(trace, &blocks)));
    let mut words = format!(
        "SM {sm} holds {}. {}",
        holdings(trace, &blocks),
        meters.join(" ")
    );
    let readings =
        Turns::at(trace, sm, time_ps).readings(&working_kernels(trace, &warps(trace, &blocks)));
    if !readings.is_empty() {
        let readings: Vec<String> = readings.into_iter().map(|(_, reading)| reading).collect();
        words += &format!(" A warp's time: {}.", readings.join(", "));
    }
    words
}

/// Each resident warp: its block, and its number in the block.
fn warps(trace: &Trace, blocks: &[BlockRun]) -> Vec<(BlockRun, u32)> {
    let of_block = |run: &BlockRun| {
        std::iter::repeat(*run).zip(0..kernel_of(trace, run).occupancy.warps_per_block)
    };
    blocks.iter().flat_map(of_block).collect()
}

/// Each warp's kernel, unless `if (i < n)` turned the whole warp away.
fn working_kernels(trace: &Trace, warps: &[(BlockRun, u32)]) -> Vec<Option<usize>> {
    let kernel = |(run, warp): &(BlockRun, u32)| {
        (lane_kind(trace, run, warp * WARP_SIZE) == Lane::Thread).then_some(run.id.kernel)
    };
    warps.iter().map(kernel).collect()
}

fn lane_kind(trace: &Trace, run: &BlockRun, thread: u32) -> Lane {
    let kernel = kernel_of(trace, run);
    let (thread, threads) = (u64::from(thread), kernel.block.count());
    let element = run.id.index.saturating_mul(threads).saturating_add(thread);
    match trace.scenario().kernels[kernel.source].problem_size() {
        _ if thread >= threads => Lane::Idle,
        Some(size) if element >= size => Lane::Surplus,
        _ => Lane::Thread,
    }
}

fn draw_warps(
    scene: &mut Scene,
    trace: &Trace,
    area: Rect,
    warps: impl Iterator<Item = ((BlockRun, u32), Option<WarpState>)>,
    selected: Option<BlockId>,
) {
    let warps_per_sm = trace.gpu().limits.warps_per_sm();
    let columns = if area.width < 420.0 && warps_per_sm <= 32 {
        2
    } else {
        4
    };
    let grid = Grid {
        area,
        columns,
        rows: warps_per_sm.div_ceil(columns),
    };
    let first_shape = scene.shapes.len();
    let mut seats = (0..warps_per_sm).map(|seat| grid.spaced_cell(seat, 1.5));
    for (((run, warp), state), seat) in warps.zip(&mut seats) {
        draw_warp(scene, trace, &run, warp, state, seat);
        if selected == Some(run.id) {
            scene.outline(seat, 2.0, Ink::Warn, 1.5);
        }
    }
    for seat in seats {
        scene.outline(seat, 2.0, Ink::Line, 1.0);
        scene.place_inside(seat, Label::unplaced("free").size(10.0));
    }
    scene.group_by_ink(first_shape);
}

/// A paused block has been saved to memory, and takes nothing of the SM.
fn present(trace: &Trace, sm: u32, time_ps: Ps) -> Vec<BlockRun> {
    let mut blocks = trace.resident(sm, time_ps);
    blocks.retain(|run| trace.activity(run, time_ps) != Activity::Paused);
    blocks
}

fn kernel_of<'a>(trace: &'a Trace, run: &BlockRun) -> &'a KernelRun {
    &trace.kernels()[run.id.kernel]
}

fn holdings(trace: &Trace, blocks: &[BlockRun]) -> String {
    let warps: u32 = blocks
        .iter()
        .map(|run| kernel_of(trace, run).occupancy.warps_per_block)
        .sum();
    format!(
        "{}, {warps} of {} warps",
        text::plural(blocks.len() as u64, "block"),
        trace.gpu().limits.warps_per_sm()
    )
}

fn draw_warp(
    scene: &mut Scene,
    trace: &Trace,
    run: &BlockRun,
    warp: u32,
    state: Option<WarpState>,
    mut seat: Rect,
) {
    let ink = |tone| kernel_ink(trace, run.id.kernel, tone);
    scene.target(seat, Target::Block(run.id));
    let is_even = run.slot.is_multiple_of(2);
    scene.fill(
        seat,
        2.0,
        ink(if is_even { Tone::Pale } else { Tone::Soft }),
    );
    if state == Some(WarpState::Issuing) {
        scene.outline(seat, 2.0, Ink::Text, 1.5);
    }
    if let Some(state) = state {
        let size = (seat.height * 0.7).min(LARGEST_MARK);
        let centre = Point::new(seat.right() - 4.0 - size / 2.0, seat.centre().y);
        draw_mark(scene, state, centre, size);
        seat.width -= size + 4.0;
    }
    let name_width = (seat.width * 0.33).min(62.0);
    let name = Label::unplaced(format!("{} w{warp}", block_label(trace, run.id)))
        .size(seat.height.clamp(8.0, 10.0).floor())
        .ink(Ink::Text);
    let is_named = scene.place_inside(
        Rect {
            width: name_width,
            ..seat
        },
        name,
    );
    let start = if is_named {
        name_width / seat.width
    } else {
        0.02
    };
    let lanes = seat.across(start, 0.98).down(0.2, 0.8);
    let is_waiting = state.is_some_and(|state| state != WarpState::Issuing);
    let thread_ink = ink(if is_waiting {
        Tone::Middle
    } else {
        Tone::Strong
    });
    let step = 1.0 / f64::from(WARP_SIZE);
    for lane in 0..WARP_SIZE {
        let cell = lanes.across(f64::from(lane) * step, (f64::from(lane) + 0.75) * step);
        draw_lane(
            scene,
            cell,
            lane_kind(trace, run, warp * WARP_SIZE + lane),
            thread_ink,
        );
    }
}

/// Lanes without work are shorter as well as another colour.
fn draw_lane(scene: &mut Scene, cell: Rect, kind: Lane, thread_ink: Ink) {
    match kind {
        Lane::Thread => scene.fill(cell, 0.0, thread_ink),
        Lane::Surplus => scene.fill(cell.down(0.45, 1.0), 0.0, Ink::Warn),
        Lane::Idle => scene.fill(cell.down(0.82, 1.0), 0.0, Ink::Muted),
    }
}

fn draw_key(scene: &mut Scene, y: f64) {
    let mut x = 2.0;
    for (kind, name) in [
        (Lane::Thread, "thread"),
        (Lane::Surplus, "surplus thread"),
        (Lane::Idle, "idle lane"),
    ] {
        draw_lane(
            scene,
            Rect::new(x, y - 5.0, 5.0, 10.0),
            kind,
            Ink::series(0, Tone::Strong),
        );
        let label = Label::new(name, x + 9.0, y).size(11.0);
        x += label.width() + 22.0;
        scene.place(label);
    }
    let note = Label::new(
        "Each bar is a warp of 32 lanes: block, then warp number",
        scene.size.width - 2.0,
        y,
    )
    .size(11.0);
    if x + note.width() < scene.size.width {
        scene.place(note.anchor(Anchor::End));
    }
}
