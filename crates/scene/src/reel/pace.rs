//! How long things take on the screen.

use blockwave_sim::Trace;

use super::moves::{Move, Way};
use super::waves::wave_size;

/// Beyond these nobody could follow single blocks, so the SMs just fill and drain.
const MOST_DEALT_BLOCKS: u64 = 1000;
pub(crate) const MOST_DEALT_SMS: u32 = 64;

const WAVE_MS: f64 = 2200.0;
const SHORTEST_RUN_MS: f64 = 3000.0;
const SHORTEST_UNDEALT_RUN_MS: f64 = 5000.0;
const LONGEST_RUN_MS: f64 = 15_000.0;

/// The first block's flight, and that of a block that the user follows.
pub(super) const SLOWEST_MOVE_MS: f64 = 900.0;
pub(super) const STEP_MS: f64 = 450.0;

/// A quicker flight would be only a flicker, so the block just appears.
pub(super) const QUICKEST_FLIGHT_MS: f64 = 60.0;

/// Each move takes this share of the time of the one before, until all of a run's blocks together
/// would take `DEALING_MS`.
const QUICKENING: f64 = 0.75;
const DEALING_MS: f64 = 8000.0;
const QUICKEST_MOVES_MS: (f64, f64) = (8.0, 130.0);

/// Only so many launches, and so many waves of each, start slowly.
const SLOW_STARTS: u64 = 3;

/// A later wave starts as fast as the first was after so many blocks.
const HEAD_START: u64 = 2;

/// Leaving is less of a lesson than arriving.
const LEAVING_SHARE: f64 = 0.3;

/// Where a wave passes more quickly, nobody can read its blocks' numbers.
pub(super) const QUICKEST_READABLE_WAVE_MS: f64 = 250.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// Whether the clock holds for each move.
    pub deals: bool,
    pub ps_per_ms: f64,
    pub wave_ms: f64,
    quickest_ms: f64,
}

impl Pace {
    pub fn of(runs: &[&Trace]) -> Self {
        let sum = |run: &Trace, of: fn(&blockwave_sim::KernelRun) -> f64| {
            run.kernels().iter().map(of).sum::<f64>()
        };
        let most = |of| runs.iter().map(|run| sum(run, of)).fold(1.0, f64::max);
        let blocks = most(|kernel| kernel.grid.count() as f64);
        let deals = blocks <= MOST_DEALT_BLOCKS as f64
            && runs.iter().all(|run| run.gpu().sm_count <= MOST_DEALT_SMS);
        let shortest_ms = if deals {
            SHORTEST_RUN_MS
        } else {
            SHORTEST_UNDEALT_RUN_MS
        };
        let waves = most(|kernel| kernel.waves.ceil());
        let run_ms = (waves * WAVE_MS).clamp(shortest_ms, LONGEST_RUN_MS);
        let end_ps = runs.iter().map(|run| run.end_ps()).max().unwrap_or(0);
        Self {
            deals,
            ps_per_ms: end_ps.max(1) as f64 / run_ms,
            wave_ms: run_ms / waves,
            quickest_ms: (DEALING_MS / blocks).clamp(QUICKEST_MOVES_MS.0, QUICKEST_MOVES_MS.1),
        }
    }

    /// For the move at `position` among those of its instant.
    pub fn move_ms(self, trace: &Trace, moves: &[Move], position: usize) -> f64 {
        let Move { way, run } = moves[position];
        let quickened = |times: u64| SLOWEST_MOVE_MS * QUICKENING.powi(times.min(100) as i32);
        let wave = wave_size(trace, run.id.kernel);
        let (lap, place) = (run.id.index / wave, run.id.index % wave);
        let is_early = lap.max(run.id.kernel as u64) < SLOW_STARTS;
        match way {
            Way::ToSm if lap == 0 && run.id.kernel == 0 => quickened(place).max(self.quickest_ms),
            Way::ToSm if is_early => quickened(place + HEAD_START).max(self.quickest_ms),
            Way::ToSm => self.quickest_ms,
            Way::ToDone => {
                let slow_ms = if is_early {
                    quickened(place + 2 * HEAD_START)
                } else {
                    0.0
                };
                let leaves_alone =
                    position == 0 && moves.get(1).is_none_or(|next| next.way == Way::ToSm);
                slow_ms.max(self.quickest_ms * if leaves_alone { 1.0 } else { LEAVING_SHARE })
            }
        }
    }
}
