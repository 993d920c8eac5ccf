//! Notices when a run has become periodic.
//!
//! A snapshot is compared with the chip each time that one of its slots is refilled, and is taken
//! anew at growing intervals. Timed blocks must match exactly, so skipping them changes nothing.
//! Blocks with work rarely fall back into the very same step, so two windows in a row must show the
//! same throughput instead. So must the timed blocks of several clients whose common period is too long.

use blockwave_base::Ps;
use blockwave_base::limits::MAX_EVENTS;

use crate::budget::Budget;
use crate::chip::{Chip, Phase, Seat};
use crate::dynamic;
use crate::plan::Plan;
use crate::queue::Queue;
use crate::sm::Sm;
use crate::state::{Placer, State};

/// Of the 0.1% promised for a run with work: how far the blocks that a window starts may be from the
/// work that it does, and how far its pace may be from that of the window before.
const BALANCE_TOLERANCE: f64 = 3e-4;
const DRIFT_TOLERANCE: f64 = 1e-4;

/// With fewer waves left, there is nothing to gain.
const WAVES_WORTH_WATCHING: u64 = 5;

/// How many blocks several clients are given to repeat exactly, if they have too many to simulate.
const PATIENCE_FOR_AN_EXACT_REPEAT: u64 = 200_000;
const BLOCKS_WORTH_SKIPPING: u64 = 100_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Watch {
    /// The logs that can grow. Empty if no skip is possible until the heads change.
    logs: Vec<usize>,
    snapshot: Option<Snapshot>,
    /// The count of stored blocks at which to take the next snapshot.
    renew_at: u64,
    /// The count of stored blocks before which comparing is no use.
    compare_from: u64,
    /// How many blocks the last snapshot was given to recur.
    patience: u64,
    last_seat: usize,
    anchor_refilled: bool,
    /// Blocks per picosecond of each log, in the window before.
    throughputs: Vec<f64>,
    /// The count of stored blocks from which timed blocks too are matched by their throughput.
    loose_from: Option<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub at_ps: Ps,
    /// Whether timed blocks are matched like those with work.
    pub is_loose: bool,
    pub seats: Vec<Seat>,
    /// The share of work left in each seat, where blocks have work.
    pub work_left: Vec<f64>,
    /// Each watched log, and how many runs it had stored.
    pub log_lengths: Vec<(usize, usize)>,
    taken_seats: Vec<usize>,
    stored: u64,
    sms: Vec<Sm>,
    dispatcher: dynamic::Dispatcher,
    anchor: usize,
}

impl Watch {
    pub fn new(plan: &Plan, chip: &Chip, queue: &Queue, heads: &[usize]) -> Self {
        let launches = heads.iter().map(|&head| &queue.launches[head]);
        let wave = launches.clone().filter_map(|launch| {
            let kernel = &plan.kernels[launch.kernel];
            let wave = kernel.occupancy.blocks_per_sm * plan.processes[launch.process].sm_count;
            let is_long = launch.unplaced / WAVES_WORTH_WATCHING > wave.into();
            (is_long && kernel.period().is_some()).then_some(u64::from(wave))
        });
        let Some(wave) = wave.max() else {
            return Self::default();
        };
        let blocks: f64 = launches
            .clone()
            .map(|it| plan.kernels[it.kernel].blocks as f64)
            .sum();
        let is_too_much =
            heads.len() > 1 && blocks * (2 + heads.len()) as f64 > MAX_EVENTS as f64 / 2.0;
        Self {
            loose_from: is_too_much.then_some(chip.stored + PATIENCE_FOR_AN_EXACT_REPEAT),
            logs: launches.flat_map(|launch| launch.logs.clone()).collect(),
            renew_at: chip.stored + wave + 1,
            patience: wave,
            ..Self::default()
        }
    }

    #[inline]
    pub fn placed(&mut self, seat: usize) {
        self.last_seat = seat;
        self.anchor_refilled |= self.anchor() == Some(seat);
    }

    /// The seat whose refills are the moments to compare.
    #[inline]
    pub fn anchor(&self) -> Option<usize> {
        self.snapshot.as_ref().map(|snapshot| snapshot.anchor)
    }

    /// How many blocks may be placed before the next snapshot.
    #[inline]
    pub fn blocks_to_go(&self, chip: &Chip) -> u64 {
        match self.logs.is_empty() {
            true => u64::MAX,
            false => self.renew_at.saturating_sub(chip.stored),
        }
    }

    #[inline]
    pub fn is_due(&mut self, chip: &Chip) -> bool {
        self.anchor_refilled &= chip.stored >= self.compare_from;
        !self.logs.is_empty() && (self.anchor_refilled || chip.stored >= self.renew_at)
    }

    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot.as_ref()
    }

    /// One client's short repeats between another's blocks must not keep the watch from seeing those of both.
    pub fn is_worth_skipping(&self, chip: &Chip, repeats: u64) -> bool {
        let window = self
            .snapshot
            .as_ref()
            .map_or(0, |then| chip.stored - then.stored);
        self.loose_from.is_none() || repeats.saturating_mul(window) >= BLOCKS_WORTH_SKIPPING
    }

    /// Whether the run will go on repeating the window since the snapshot.
    pub fn look(&mut self, plan: &Plan, state: &State, budget: &mut Budget) -> bool {
        let chip = &state.chip;
        budget.spend(1 + (chip.resident + chip.sms.len() as u64) / 8);
        let is_refilled = std::mem::take(&mut self.anchor_refilled);
        self.compare_from = chip.stored + chip.resident / 4;
        let recurring =
            (self.snapshot.as_ref()).filter(|then| is_refilled && then.recurs(plan, state));
        let Some(then) = recurring else {
            if chip.stored >= self.renew_at {
                self.renew(state, 2 * self.patience, budget);
            }
            return false;
        };
        if then.loose_logs(plan, state).is_empty() {
            return true;
        }
        let (work, period) = (then.work_done(state), (state.now_ps - then.at_ps) as f64);
        let is_near =
            |value: f64, wanted: f64, share: f64| (value - wanted).abs() <= share * wanted;
        let is_settled = self.throughputs.len() == work.len()
            && (self.throughputs.iter().zip(&work))
                .all(|(before, &work)| is_near(before * period, work, DRIFT_TOLERANCE));
        let is_balanced = (then.growth(chip).zip(&work)).all(|((_, blocks), &work)| {
            blocks == 0 || is_near(blocks as f64, work, BALANCE_TOLERANCE)
        });
        let window = chip.stored - then.stored;
        if is_settled && is_balanced {
            return true;
        } else if is_settled {
            self.renew_at = self.renew_at.max(chip.stored + window);
        } else if window >= self.patience / 2 {
            self.throughputs = work.iter().map(|work| work / period).collect();
            self.renew(state, 3 * window, budget);
        }
        false
    }

    fn renew(&mut self, state: &State, patience: u64, budget: &mut Budget) {
        let chip = &state.chip;
        budget.spend((4 * chip.sms.len() + chip.seats.len() / 4) as u64);
        let is_loose = self.loose_from.is_some_and(|from| chip.stored >= from);
        self.patience = match self
            .snapshot
            .as_ref()
            .is_some_and(|then| then.is_loose != is_loose)
        {
            true => patience.min(PATIENCE_FOR_AN_EXACT_REPEAT / 4),
            false => patience,
        };
        self.renew_at = chip.stored + self.patience;
        self.snapshot = Some(Snapshot {
            at_ps: state.now_ps,
            seats: chip.seats.clone(),
            is_loose,
            work_left: work_left(state, is_loose),
            log_lengths: (self
                .logs
                .iter()
                .map(|&log| (log, chip.logs[log].runs.len())))
            .collect(),
            taken_seats: chip.taken_seats().collect(),
            stored: chip.stored,
            sms: chip.sms.clone(),
            dispatcher: dispatcher_state(state),
            anchor: self.last_seat,
        });
    }
}

impl Snapshot {
    /// Each watched log, and how many blocks it has started since.
    pub fn growth(&self, chip: &Chip) -> impl Iterator<Item = (usize, usize)> {
        (self.log_lengths.iter()).map(|&(log, length)| (log, chip.logs[log].runs.len() - length))
    }

    /// The logs that have started blocks since, and that need not repeat exactly.
    fn loose_logs(&self, plan: &Plan, state: &State) -> Vec<usize> {
        let grown = self.growth(&state.chip).filter(|&(log, blocks)| {
            let log = &state.chip.logs[log];
            let kernel = &plan.kernels[state.queue.launches[log.launch].kernel];
            blocks > 0 && (self.is_loose || log.next_block() - log.stride < kernel.paced_blocks())
        });
        let mut logs: Vec<usize> = grown.map(|(log, _)| log).collect();
        logs.sort_unstable();
        logs
    }

    fn recurs(&self, plan: &Plan, state: &State) -> bool {
        let chip = &state.chip;
        let times_recur = self.growth(chip).all(|(log, blocks)| {
            let log = &chip.logs[log];
            let period = plan.kernels[state.queue.launches[log.launch].kernel].period();
            let indices = blocks as u64 * log.stride;
            blocks == 0 || period.is_some_and(|period| indices.is_multiple_of(period))
        });
        let period_ps = state.now_ps - self.at_ps;
        if !times_recur || period_ps == 0 {
            return false;
        }
        let loose = self.loose_logs(plan, state);
        let is_loose = |seat: &Seat| {
            seat.phase == Phase::Free || loose.binary_search(&(seat.log as usize)).is_ok()
        };
        let seat_recurs = |seat: usize| {
            let (then, now) = (&self.seats[seat], &chip.seats[seat]);
            if is_same_block(then, now) {
                return !is_loose(now) && then.phase == now.phase;
            }
            (is_loose(then) && is_loose(now))
                || ((then.log, then.phase, now.phase) == (now.log, Phase::Timed, Phase::Timed)
                    && then.due_ps.checked_add(period_ps) == Some(now.due_ps))
        };
        let mut seats = self.taken_seats.iter().copied().chain(chip.taken_seats());
        if !seats.all(seat_recurs) {
            return false;
        }
        if loose.is_empty() {
            // Where on an SM such a kernel's blocks lie changes nothing, if it is alone.
            let refills_in_place = |&(log, _): &(usize, usize)| {
                let launch = &state.queue.launches[chip.logs[log].launch];
                plan.kernels[launch.kernel].footprint.refills_in_place
            };
            let is_lone =
                state.queue.unfinished == 1 && self.log_lengths.iter().all(refills_in_place);
            return self.dispatcher == dispatcher_state(state) && (is_lone || self.sms == chip.sms);
        }
        true
    }

    /// How many blocks' worth of work each watched log has done since.
    fn work_done(&self, state: &State) -> Vec<f64> {
        let chip = &state.chip;
        let mut by_log = vec![0.0; chip.logs.len()];
        for &seat in &self.taken_seats {
            by_log[self.seats[seat].log as usize] += self.work_left.get(seat).unwrap_or(&0.0);
        }
        for (seat, left) in shares_left(state, self.is_loose) {
            by_log[chip.seats[seat].log as usize] -= left;
        }
        (self
            .growth(chip)
            .map(|(log, blocks)| blocks as f64 + by_log[log]))
        .collect()
    }
}

pub(super) fn is_same_block(then: &Seat, now: &Seat) -> bool {
    then.phase != Phase::Free
        && now.phase != Phase::Free
        && (then.log, then.record) == (now.log, now.record)
}

/// By seat, or empty if no block has work and timed ones don't count.
pub(super) fn work_left(state: &State, with_timed: bool) -> Vec<f64> {
    let mut by_seat = Vec::new();
    for (seat, left) in shares_left(state, with_timed) {
        by_seat.resize(state.chip.seats.len(), 0.0);
        by_seat[seat] = left;
    }
    by_seat
}

fn shares_left(state: &State, with_timed: bool) -> impl Iterator<Item = (usize, f64)> {
    let chip = &state.chip;
    let seats = chip.taken_seats().take_while(move |_| with_timed);
    let timed = seats
        .filter(|&seat| chip.seats[seat].phase == Phase::Timed)
        .map(|index| {
            let seat = &chip.seats[index];
            let start_ps = chip.logs[seat.log as usize].runs[seat.record as usize].start_ps;
            (
                index,
                (seat.due_ps - state.now_ps) as f64 / (seat.due_ps - start_ps) as f64,
            )
        });
    chip.paced.work_left().chain(timed)
}

fn dispatcher_state(state: &State) -> dynamic::Dispatcher {
    match &state.placer {
        Placer::Dynamic(dynamic) => dynamic.dispatcher(state.now_ps),
        Placer::Batch(_) => dynamic::Dispatcher::default(),
    }
}
