//! A position in one run, or in two on one clock, and the ways to change it.

use std::ops::Deref;

use blockwave_sim::{BlockId, Ps, Trace};

use super::Cue;
use super::moves::Move;
use super::pace::{Pace, QUICKEST_FLIGHT_MS, QUICKEST_READABLE_WAVE_MS, SLOWEST_MOVE_MS, STEP_MS};
use super::waves::marks_near;

/// It has no clock of its own: whoever plays it says how much time has passed.
pub struct Reel<R> {
    runs: Vec<R>,
    pace: Pace,
    has_motion: bool,
    /// A block that flies slowly, and which run it is in.
    pub followed: Option<(usize, BlockId)>,
    /// The speed as a power of two.
    pub doublings: i32,
    time_ps: Ps,
    is_blurred: bool,
    /// `None` shows the time with all of its moves made.
    instant: Option<Instant>,
}

/// The moves of several runs go side by side.
struct Instant {
    moves: Vec<Vec<Move>>,
    moved: usize,
    /// How far the next move has come, from 0 to 1.
    share: f64,
    is_hurried: bool,
}

impl Instant {
    fn count(&self) -> usize {
        self.moves.iter().map(Vec::len).max().unwrap_or(0)
    }

    fn is_over(&self) -> bool {
        self.moved >= self.count()
    }

    fn finish_move(&mut self) {
        (self.moved, self.share) = (self.moved + 1, 0.0);
    }
}

impl<R> Default for Reel<R> {
    fn default() -> Self {
        Self {
            runs: Vec::new(),
            pace: Pace::default(),
            has_motion: false,
            followed: None,
            doublings: 0,
            time_ps: 0,
            is_blurred: false,
            instant: None,
        }
    }
}

impl<R: Deref<Target = Trace>> Reel<R> {
    /// It starts at time 0, with the first blocks in their places. Without motion, nothing flies.
    pub fn new(runs: Vec<R>, has_motion: bool) -> Self {
        let pace = Pace::of(&runs.iter().map(Deref::deref).collect::<Vec<_>>());
        Self {
            runs,
            pace,
            has_motion,
            ..Self::default()
        }
    }

    pub fn cue(&self) -> Cue {
        match self.instant.as_ref().filter(|_| !self.has_ended()) {
            None => Cue {
                is_hurried: self.is_blurred && !self.has_ended(),
                ..Cue::at(self.time_ps)
            },
            Some(instant) => Cue {
                time_ps: self.time_ps,
                moved: Some(instant.moved),
                flight: Some(instant.share)
                    .filter(|it| *it > 0.0 && self.flies() && !instant.is_hurried),
                is_hurried: instant.is_hurried,
            },
        }
    }

    pub fn end_ps(&self) -> Ps {
        self.runs.iter().map(|run| run.end_ps()).max().unwrap_or(0)
    }

    pub fn has_ended(&self) -> bool {
        self.time_ps == self.end_ps() && !self.holds_clock()
    }

    /// Whether playing shows the blocks' moves one at a time.
    pub fn deals(&self) -> bool {
        self.pace.deals
    }

    /// Whether blocks have still to move before time goes on.
    pub fn holds_clock(&self) -> bool {
        self.instant.as_ref().is_some_and(|it| !it.is_over())
    }

    pub fn seek(&mut self, time_ps: Ps) {
        (self.time_ps, self.instant) = (time_ps.min(self.end_ps()), None);
        self.rest();
    }

    /// Goes to before the first block is placed.
    pub fn rewind(&mut self) {
        self.arrive(0);
    }

    /// For a picture that has stopped, which has time to name its block.
    pub fn rest(&mut self) {
        self.is_blurred = false;
        if let Some(instant) = self.instant.as_mut().filter(|it| it.is_hurried) {
            (instant.is_hurried, instant.share) = (false, 0.0);
        }
    }

    pub fn play(&mut self, real_ms: f64) {
        let mut elapsed_ms = real_ms * self.speed();
        if !self.pace.deals {
            self.seek(self.time_after(elapsed_ms));
            self.is_blurred = self.pace.wave_ms / self.speed() < QUICKEST_READABLE_WAVE_MS;
            return;
        }
        while elapsed_ms > 0.0 && !self.has_ended() {
            if let Some(move_ms) = self.move_ms() {
                elapsed_ms = self.fly(elapsed_ms, move_ms);
                continue;
            }
            let times = self
                .runs
                .iter()
                .filter_map(|run| Move::next_time(run, self.time_ps));
            let next_ps = times.min().unwrap_or(self.end_ps());
            if self.time_after(elapsed_ms) < next_ps {
                return self.seek(self.time_after(elapsed_ms));
            }
            elapsed_ms -= (next_ps - self.time_ps) as f64 / self.pace.ps_per_ms;
            self.arrive(next_ps);
        }
    }

    /// Sets the next block off, and says whether it is in the air. If so, go on with `land`.
    pub fn step_forward(&mut self) -> bool {
        if !self.holds_clock() {
            let events = self
                .runs
                .iter()
                .filter_map(|run| run.next_event(self.time_ps));
            match events.min() {
                Some(time_ps) => self.arrive(time_ps),
                None => self.seek(self.end_ps()),
            }
        }
        let flies = self.flies();
        let Some(instant) = self.instant.as_mut().filter(|it| !it.is_over()) else {
            return false;
        };
        instant.is_hurried = false;
        if !flies {
            instant.finish_move();
        }
        flies
    }

    /// Carries one step's block on, and says whether it is still in the air.
    pub fn land(&mut self, real_ms: f64) -> bool {
        let elapsed_ms = real_ms * self.speed();
        self.holds_clock() && self.fly(elapsed_ms, STEP_MS) == 0.0 && self.is_in_flight()
    }

    pub fn step_back(&mut self) {
        if self.instant.is_none() {
            self.arrive_after_moves(self.time_ps);
        }
        let is_in_flight = self.is_in_flight();
        if self
            .instant
            .as_ref()
            .is_some_and(|it| it.moved == 0 && !is_in_flight)
        {
            let events = self
                .runs
                .iter()
                .filter_map(|run| run.previous_event(self.time_ps));
            match events.max() {
                Some(time_ps) => self.arrive_after_moves(time_ps),
                None => return,
            }
        }
        if let Some(instant) = &mut self.instant {
            instant.moved = instant.moved.saturating_sub(usize::from(!is_in_flight));
            (instant.share, instant.is_hurried) = (0.0, false);
        }
    }

    /// Goes to where the next wave has just been placed, or else to the end.
    pub fn wave_forward(&mut self) {
        let from_ps = self.time_ps + Ps::from(!self.holds_clock());
        let next_ps = self.wave_marks().filter(|it| *it >= from_ps).min();
        self.seek(next_ps.unwrap_or(self.end_ps()));
    }

    pub fn wave_back(&mut self) {
        match self.wave_marks().filter(|it| *it < self.time_ps).max() {
            Some(time_ps) => self.seek(time_ps),
            None => self.rewind(),
        }
    }

    fn wave_marks(&self) -> impl Iterator<Item = Ps> {
        self.runs
            .iter()
            .flat_map(|run| marks_near(run, self.time_ps))
    }

    fn speed(&self) -> f64 {
        2f64.powi(self.doublings)
    }

    fn flies(&self) -> bool {
        self.has_motion && self.pace.deals
    }

    fn is_in_flight(&self) -> bool {
        self.instant.as_ref().is_some_and(|it| it.share > 0.0)
    }

    fn time_after(&self, elapsed_ms: f64) -> Ps {
        (self.time_ps).saturating_add((elapsed_ms * self.pace.ps_per_ms).ceil() as Ps)
    }

    fn arrive(&mut self, time_ps: Ps) {
        (self.time_ps, self.is_blurred) = (time_ps, false);
        self.instant = Some(Instant {
            moves: self
                .runs
                .iter()
                .map(|run| Move::all_at(run, time_ps))
                .collect(),
            moved: 0,
            share: 0.0,
            is_hurried: false,
        });
    }

    fn arrive_after_moves(&mut self, time_ps: Ps) {
        self.arrive(time_ps);
        if let Some(instant) = &mut self.instant {
            instant.moved = instant.count();
        }
    }

    /// How long the next move takes, if the instant has one left.
    fn move_ms(&self) -> Option<f64> {
        let instant = self.instant.as_ref()?;
        let each = (self.runs.iter().zip(&instant.moves).enumerate()).filter_map(
            |(index, (run, moves))| {
                Some(
                    match self.followed == Some((index, moves.get(instant.moved)?.run.id)) {
                        true => SLOWEST_MOVE_MS,
                        false => self.pace.move_ms(run, moves, instant.moved),
                    },
                )
            },
        );
        each.reduce(f64::max)
    }

    /// Gives back the time that is left over once the block has landed.
    fn fly(&mut self, elapsed_ms: f64, move_ms: f64) -> f64 {
        let Some(instant) = &mut self.instant else {
            return elapsed_ms;
        };
        instant.is_hurried = move_ms < QUICKEST_FLIGHT_MS;
        instant.share += elapsed_ms / move_ms;
        let over = instant.share - 1.0;
        if over >= 0.0 {
            instant.finish_move();
        }
        over.max(0.0) * move_ms
    }
}
