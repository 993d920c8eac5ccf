//! Which of an SM's warps execute at an instant, and what the others wait for.
//!
//! The shares of time are the work model's. The order is an illustration, slowed for the eye.

use blockwave_sim::work::{self, Model, WarpState, WarpTime};
use blockwave_sim::{Ps, Trace, text};

use crate::{Ink, Label, Point, Rect, Scene};

/// How often the picture changes over a whole run.
const STEPS_PER_RUN: f64 = 32.0;
/// Turns that pass in a step. An irrational number, so that every state shows for its share.
const TURNS_PER_STEP: f64 = 0.618_034;
/// Keeps the schedulers out of step with each other.
const TURNS_BETWEEN_SCHEDULERS: f64 = 0.29;
const KEY_MARK: f64 = 9.0;

/// How the warps of each kernel with work on one SM spend their time.
pub(crate) struct Turns {
    times: Vec<(usize, WarpTime)>,
    schedulers: usize,
    step: f64,
}

impl Turns {
    pub fn at(trace: &Trace, sm: u32, time_ps: Ps) -> Self {
        Self {
            times: work::warp_times(trace, sm, time_ps),
            schedulers: Model::new(trace.gpu()).schedulers() as usize,
            step: (STEPS_PER_RUN * time_ps as f64 / trace.end_ps().max(1) as f64).floor(),
        }
    }

    /// `seats` gives each warp's kernel, or `None` for a warp with nothing to do. Warps are dealt
    /// to the schedulers in turn, and each scheduler issues for one at most.
    pub fn states(&self, seats: &[Option<usize>]) -> Vec<Option<WarpState>> {
        let mut states = vec![None; seats.len()];
        for scheduler in 0..self.schedulers {
            let own = (scheduler..seats.len()).step_by(self.schedulers);
            let own: Vec<_> = own
                .filter_map(|seat| Some((seat, self.time_of(seats[seat]?)?)))
                .collect();
            let turn = TURNS_PER_STEP * self.step + TURNS_BETWEEN_SCHEDULERS * scheduler as f64;
            for (position, (seat, time)) in own.iter().enumerate() {
                states[*seat] = Some(time.state_at((turn - position as f64) / own.len() as f64));
            }
            let first = |state| {
                own.iter()
                    .map(|(seat, _)| *seat)
                    .find(|&seat| states[seat] == Some(state))
            };
            let issuing = first(WarpState::Issuing).or(first(WarpState::WaitingForTurn));
            for (seat, _) in own {
                if Some(seat) == issuing {
                    states[seat] = Some(WarpState::Issuing);
                } else if states[seat] == Some(WarpState::Issuing) {
                    states[seat] = Some(WarpState::WaitingForTurn);
                }
            }
        }
        states
    }

    /// Such as `executing 12%`, for each state: the mean over the warps in `seats`.
    pub fn readings(&self, seats: &[Option<usize>]) -> Vec<(WarpState, String)> {
        let times: Vec<&WarpTime> = seats
            .iter()
            .filter_map(|kernel| self.time_of((*kernel)?))
            .collect();
        let states = times
            .first()
            .into_iter()
            .flat_map(|time| time.shares())
            .enumerate();
        let reading = |(index, (state, _)): (usize, (WarpState, f64))| {
            let mean =
                times.iter().map(|time| time.shares()[index].1).sum::<f64>() / times.len() as f64;
            (state, format!("{} {}", state.label(), text::percent(mean)))
        };
        states.map(reading).collect()
    }

    /// One line, or two where the picture is narrow.
    pub fn draw_key(&self, scene: &mut Scene, seats: &[Option<usize>], area: Rect, lines: u32) {
        let columns = 4 / lines;
        for (index, (state, reading)) in (0..).zip(self.readings(seats)) {
            let [column, line] = [index % columns, index / columns].map(f64::from);
            let x = area.x + 2.0 + column * area.width / f64::from(columns);
            let y = area.y + (line + 0.5) * area.height / f64::from(lines);
            draw_mark(scene, state, Point::new(x + KEY_MARK / 2.0, y), KEY_MARK);
            scene.place(
                Label::new(reading, x + KEY_MARK + 4.0, y)
                    .size(11.0)
                    .ink(Ink::Text),
            );
        }
    }

    fn time_of(&self, kernel: usize) -> Option<&WarpTime> {
        self.times
            .iter()
            .find(|(other, _)| *other == kernel)
            .map(|(_, time)| time)
    }
}

/// Each state has its own shape, so that colour is not the only cue.
pub(crate) fn draw_mark(scene: &mut Scene, state: WarpState, centre: Point, size: f64) {
    let square = Rect::new(centre.x - size / 2.0, centre.y - size / 2.0, size, size);
    match state {
        WarpState::Issuing => scene.fill(square, 1.0, Ink::Text),
        WarpState::WaitingForTurn => scene.outline(square.inset(0.5), 1.0, Ink::Text, 1.0),
        WarpState::StalledOnMemory => scene.fill(square.inset(0.5), size, Ink::Warn),
        WarpState::StalledOnDependency => scene.fill(square.down(0.38, 0.62), 0.0, Ink::Text),
    }
}

#[cfg(test)]
mod tests {
    use blockwave_sim::scenario::{Kernel, Work};
    use blockwave_sim::{Scenario, simulate};

    use super::*;

    /// The states of SM 0's 32 warps at moments through the first half of a run.
    fn snapshots(work: Work) -> Vec<Vec<Option<WarpState>>> {
        let mut kernel = Kernel::timed(1, 256, 1.0);
        kernel.set_work(work);
        let trace = simulate(&Scenario {
            kernels: vec![kernel],
            ..Scenario::default()
        })
        .unwrap();
        let at = |step| Turns::at(&trace, 0, trace.end_ps() * step / 32 + 1).states(&[Some(0); 32]);
        (0..16).map(at).collect()
    }

    fn count(states: &[Option<WarpState>], wanted: WarpState) -> usize {
        states
            .iter()
            .filter(|state| **state == Some(wanted))
            .count()
    }

    #[test]
    fn in_arithmetic_each_scheduler_has_one_warp_executing_and_they_take_turns() {
        let seen = snapshots(Work::Fma {
            n: 1 << 16,
            iterations: 1000,
        });
        assert!(
            seen.iter()
                .all(|states| count(states, WarpState::Issuing) == 4)
        );
        assert!((0..32).all(|seat| {
            seen.iter()
                .any(|states| states[seat] == Some(WarpState::Issuing))
        }));
    }

    #[test]
    fn in_a_vector_add_most_warps_wait_for_memory() {
        let seen = snapshots(Work::VectorAdd { n: 1 << 16 });
        assert!(
            seen.iter()
                .all(|states| count(states, WarpState::StalledOnMemory) >= 24)
        );
    }
}
