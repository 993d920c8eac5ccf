//! Where each resident block sits within its SM.

use blockwave_sim::{Activity, BlockRun, Ps, Trace};

use crate::Rect;
use crate::geometry::Grid;

/// The share of an SM's box given to blocks that are switched out.
const PAUSED_SHELF: f64 = 0.26;

/// Seats smaller than this are not outlined while empty.
const SMALLEST_OUTLINED_SEAT: f64 = 9.0;

pub(super) struct Place {
    pub run: BlockRun,
    pub rect: Rect,
    pub activity: Activity,
}

pub(super) enum Seating {
    /// Blocks of one size each take a fixed seat.
    Seats(Grid),
    /// Mixed blocks are stacked, each as large as its share of the warps, so that room shows.
    Stack { has_shelf: bool },
}

impl Seating {
    pub fn new(trace: &Trace, interior: Rect) -> Self {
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
        Self::Seats(Grid::fitting(Self::seat_count(trace), interior, 1.25))
    }

    fn seat_count(trace: &Trace) -> u32 {
        trace
            .kernels()
            .first()
            .map_or(1, |kernel| kernel.occupancy.blocks_per_sm)
            .max(trace.slots_per_sm())
    }

    pub fn places(&self, trace: &Trace, sm: u32, interior: Rect, time_ps: Ps) -> Vec<Place> {
        let place = |run: BlockRun| Place {
            run,
            rect: interior,
            activity: trace.activity(&run, time_ps),
        };
        let mut places: Vec<Place> = trace.resident(sm, time_ps).into_iter().map(place).collect();
        match *self {
            Self::Seats(grid) => places
                .iter_mut()
                .for_each(|place| place.rect = seat(grid, interior, place.run.slot)),
            Self::Stack { has_shelf } => stack(trace, &mut places, interior, has_shelf),
        }
        places
    }

    /// Where a block sat just before it ended.
    pub fn last_seat(&self, trace: &Trace, run: &BlockRun, interior: Rect) -> Rect {
        if let Self::Seats(grid) = *self {
            return seat(grid, interior, run.slot);
        }
        let places = self.places(trace, run.sm, interior, run.end_ps.saturating_sub(1));
        places
            .iter()
            .find(|place| place.run.id == run.id)
            .map_or(interior, |place| place.rect)
    }

    pub fn empty_seats(&self, trace: &Trace, interior: Rect, places: &[Place]) -> Vec<Rect> {
        let Self::Seats(grid) = *self else {
            return Vec::new();
        };
        let first = seat(grid, interior, 0);
        if first.width.min(first.height) < SMALLEST_OUTLINED_SEAT {
            return Vec::new();
        }
        let is_empty = |slot: &u32| places.iter().all(|place| place.run.slot != *slot);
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
    places.sort_by_key(|place| (place.run.start_ps, place.run.id));
    let split = if has_shelf { 1.0 - PAUSED_SHELF } else { 1.0 };
    let room = interior.down(0.0, split);
    let paused = places
        .iter()
        .filter(|place| place.activity == Activity::Paused)
        .count() as u32;
    let shelf = Grid::fitting(paused, interior.down(split + 0.03, 1.0), 2.5);
    let warps_per_sm = f64::from(trace.gpu().limits.warps_per_sm());
    let (mut filled, mut shelved) = (0.0, 0);
    for place in places {
        if place.activity == Activity::Paused {
            place.rect = shelf.spaced_cell(shelved, 1.0);
            shelved += 1;
            continue;
        }
        let share = f64::from(
            trace.kernels()[place.run.id.kernel]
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
