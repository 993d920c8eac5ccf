//! Where each resident block sits within its SM.

use blockwave_sim::{Activity, BlockRun, Trace};

use super::view::Resident;
use crate::Rect;
use crate::geometry::Grid;

/// The share of an SM's box given to blocks that are switched out.
const PAUSED_SHELF: f64 = 0.26;

/// Where blocks would be smaller than this, or more, an SM is drawn as a gauge.
const SMALLEST_BLOCK: f64 = 9.0;
const MOST_BLOCKS: u32 = 400;

pub(super) struct Place {
    pub block: Resident,
    pub rect: Rect,
}

pub(super) enum Seating {
    /// Blocks of one size each take a fixed seat.
    Seats(Grid),
    /// Mixed blocks are stacked, each as large as its share of the warps, so that room shows.
    Stack { has_shelf: bool },
    /// Single blocks don't show.
    Gauge,
}

impl Seating {
    pub fn new(trace: &Trace, interior: Rect, sms: u32) -> Self {
        let seats = Grid::fitting(Self::seat_count(trace), interior, 1.25);
        let seat = seats.cell(0);
        let is_crowded = seat.width.min(seat.height) < SMALLEST_BLOCK
            || sms * Self::seat_count(trace) > MOST_BLOCKS;
        if is_crowded && sms > super::floor::MOST_ZOOMED_SMS {
            return Self::Gauge;
        }
        let has_shelf = trace.processes().len() > 1 && !trace.turns().is_empty();
        let mut sizes = trace.kernels().iter().map(|kernel| {
            (
                kernel.occupancy.warps_per_block,
                kernel.occupancy.blocks_per_sm,
            )
        });
        let first = sizes.next().unwrap_or_default();
        if has_shelf || sizes.any(|size| size != first) {
            return Self::Stack { has_shelf };
        }
        Self::Seats(seats)
    }

    pub fn seat_count(trace: &Trace) -> u32 {
        trace
            .kernels()
            .first()
            .map_or(1, |kernel| kernel.occupancy.blocks_per_sm)
            .max(trace.slots_per_sm())
    }

    pub fn places(&self, trace: &Trace, residents: &[Resident], interior: Rect) -> Vec<Place> {
        let place = |block: &Resident| Place {
            block: *block,
            rect: match *self {
                Self::Seats(grid) => seat(grid, interior, block.run.slot),
                _ => interior,
            },
        };
        let mut places: Vec<Place> = residents.iter().map(place).collect();
        if let Self::Stack { has_shelf } = *self {
            stack(trace, &mut places, interior, has_shelf);
        }
        places
    }

    /// Where a block sits, or will once it has landed among these.
    pub fn place_of(
        &self,
        trace: &Trace,
        run: BlockRun,
        residents: &[Resident],
        interior: Rect,
    ) -> Rect {
        let others = residents.iter().filter(|it| it.run.id != run.id);
        let block = Resident {
            run,
            activity: Activity::Running,
            is_finished: false,
        };
        let all: Vec<Resident> = others.copied().chain([block]).collect();
        let places = self.places(trace, &all, interior);
        (places.iter().find(|place| place.block.run.id == run.id))
            .map_or(interior, |place| place.rect)
    }

    pub fn empty_seats(&self, trace: &Trace, interior: Rect, residents: &[Resident]) -> Vec<Rect> {
        let Self::Seats(grid) = *self else {
            return Vec::new();
        };
        let is_empty = |slot: &u32| residents.iter().all(|it| it.run.slot != *slot);
        (0..Self::seat_count(trace))
            .filter(is_empty)
            .map(|slot| seat(grid, interior, slot))
            .collect()
    }
}

fn seat(grid: Grid, area: Rect, slot: u32) -> Rect {
    Grid { area, ..grid }.spaced_cell(slot, 2.0)
}

fn stack(trace: &Trace, places: &mut [Place], interior: Rect, has_shelf: bool) {
    places.sort_by_key(|place| (place.block.run.start_ps, place.block.run.id));
    let split = if has_shelf { 1.0 - PAUSED_SHELF } else { 1.0 };
    let room = interior.down(0.0, split);
    let paused = places
        .iter()
        .filter(|place| place.block.activity == Activity::Paused)
        .count() as u32;
    let shelf = Grid::fitting(paused, interior.down(split + 0.03, 1.0), 2.5);
    let warps_per_sm = f64::from(trace.gpu().limits.warps_per_sm());
    let (mut filled, mut shelved) = (0.0, 0);
    for place in places {
        if place.block.activity == Activity::Paused {
            place.rect = shelf.spaced_cell(shelved, 1.0);
            shelved += 1;
            continue;
        }
        let share = f64::from(
            trace.kernels()[place.block.run.id.kernel]
                .occupancy
                .warps_per_block,
        ) / warps_per_sm;
        let (from, to) = (f64::min(filled, 1.0), f64::min(filled + share, 1.0));
        let rect = if room.width > 1.7 * room.height {
            room.across(from, to)
        } else {
            room.down(from, to)
        };
        place.rect = rect.inset((rect.width.min(rect.height) * 0.08).min(1.2));
        filled += share;
    }
}
