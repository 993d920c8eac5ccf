//! Notices when a run has become periodic.
//!
//! A snapshot is compared with the chip each time that one of its slots is refilled, and is taken
//! anew at growing intervals. Timed blocks must match exactly, so skipping them changes nothing.
//! Blocks with work rarely fall back into the very same step, so two windows in a row must show the
//! same throughput instead.

use super::chip::{Chip, Lane, Phase};
use super::context::{Context, Placer};
use super::dynamic;
use super::queue::Queue;
use super::skip::Cycle;
use super::sm::Sm;
use crate::Ps;
use crate::plan::Plan;

/// How far a window's throughput may be off, against the 0.1% promised for the whole run.
const TOLERANCE: f64 = 1e-4;

/// With fewer waves left, there is nothing to gain.
const WAVES_WORTH_WATCHING: u64 = 5;

#[derive(Clone, Debug, Default)]
pub(super) struct Watch {
    /// The logs that can grow. Empty if no skip is possible until the heads change.
    logs: Vec<usize>,
    snapshot: Option<Snapshot>,
    /// The count of stored blocks at which to take the next snapshot.
    renew_at: u64,
    /// The count of stored blocks before which comparing is no use.
    compare_from: u64,
    /// How many blocks the last snapshot was given to recur.
    patience: u64,
    last_lane: usize,
    anchor_refilled: bool,
    /// Blocks per picosecond of each log, in the window before.
    throughputs: Vec<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct Snapshot {
    pub at_ps: Ps,
    pub lanes: Vec<Lane>,
    /// The share of work left in each lane, where blocks have work.
    pub work_left: Vec<f64>,
    /// Each watched log, and how many runs it had stored.
    pub log_lengths: Vec<(usize, usize)>,
    taken_lanes: Vec<usize>,
    stored: u64,
    sms: Vec<Sm>,
    dispatcher: dynamic::State,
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
        Self {
            logs: launches.flat_map(|launch| launch.logs.clone()).collect(),
            renew_at: chip.stored + wave + 1,
            patience: wave,
            ..Self::default()
        }
    }

    #[inline]
    pub fn placed(&mut self, lane: usize) {
        self.last_lane = lane;
        self.anchor_refilled |= self.snapshot.as_ref().is_some_and(|it| it.anchor == lane);
    }

    #[inline]
    pub fn is_due(&mut self, chip: &Chip) -> bool {
        self.anchor_refilled &= chip.stored >= self.compare_from;
        !self.logs.is_empty() && (self.anchor_refilled || chip.stored >= self.renew_at)
    }

    /// The window since the snapshot, if the run will go on repeating it.
    pub fn look(&mut self, plan: &Plan, context: &Context) -> Option<Cycle> {
        let chip = &context.chip;
        let is_refilled = std::mem::take(&mut self.anchor_refilled);
        self.compare_from = chip.stored + chip.resident / 4;
        if let Some(then) = self
            .snapshot
            .take_if(|then| is_refilled && then.recurs(plan, context))
        {
            let period = (context.now_ps - then.at_ps) as f64;
            let throughputs = then.growth(chip).map(|(_, blocks)| blocks as f64 / period);
            let before = std::mem::replace(&mut self.throughputs, throughputs.collect());
            let is_settled = before.len() == self.throughputs.len()
                && (before.iter().zip(&self.throughputs))
                    .all(|(before, now)| (before - now).abs() <= TOLERANCE * now);
            if is_settled || then.paced_logs(plan, context).is_empty() {
                return Some(Cycle::new(then));
            }
            let window = chip.stored - then.stored;
            self.renew(context, self.patience.max(3 * window));
            self.compare_from = chip.stored + window + window / 2;
        } else if chip.stored >= self.renew_at {
            self.renew(context, 2 * self.patience);
        }
        None
    }

    fn renew(&mut self, context: &Context, patience: u64) {
        let chip = &context.chip;
        self.patience = patience;
        self.renew_at = chip.stored + patience;
        self.snapshot = Some(Snapshot {
            at_ps: context.now_ps,
            lanes: chip.lanes.clone(),
            work_left: work_left(chip),
            log_lengths: (self
                .logs
                .iter()
                .map(|&log| (log, chip.logs[log].runs.len())))
            .collect(),
            taken_lanes: chip.taken_lanes().collect(),
            stored: chip.stored,
            sms: chip.sms.clone(),
            dispatcher: dispatcher_state(context),
            anchor: self.last_lane,
        });
    }
}

impl Snapshot {
    /// Each watched log, and how many blocks it has started since.
    pub fn growth(&self, chip: &Chip) -> impl Iterator<Item = (usize, usize)> {
        (self.log_lengths.iter()).map(|&(log, length)| (log, chip.logs[log].runs.len() - length))
    }

    /// The logs that have started blocks with work since.
    fn paced_logs(&self, plan: &Plan, context: &Context) -> Vec<usize> {
        let grown = self.growth(&context.chip).filter(|&(log, blocks)| {
            let log = &context.chip.logs[log];
            let kernel = &plan.kernels[context.queue.launches[log.launch].kernel];
            blocks > 0 && log.next_block() - log.stride < kernel.paced_blocks()
        });
        let mut logs: Vec<usize> = grown.map(|(log, _)| log).collect();
        logs.sort_unstable();
        logs
    }

    fn recurs(&self, plan: &Plan, context: &Context) -> bool {
        let chip = &context.chip;
        let times_recur = self.growth(chip).all(|(log, blocks)| {
            let log = &chip.logs[log];
            let period = plan.kernels[context.queue.launches[log.launch].kernel].period();
            let indices = blocks as u64 * log.stride;
            blocks == 0 || period.is_some_and(|period| indices.is_multiple_of(period))
        });
        let period_ps = context.now_ps - self.at_ps;
        if !times_recur || period_ps == 0 {
            return false;
        }
        let paced = self.paced_logs(plan, context);
        let is_loose = |lane: &Lane| {
            lane.phase == Phase::Free || paced.binary_search(&(lane.log as usize)).is_ok()
        };
        let lane_recurs = |lane: usize| {
            let (then, now) = (&self.lanes[lane], &chip.lanes[lane]);
            if is_same_block(then, now) {
                return !is_loose(now) && then.phase == now.phase;
            }
            (is_loose(then) && is_loose(now))
                || ((then.log, then.phase, now.phase) == (now.log, Phase::Timed, Phase::Timed)
                    && then.due_ps.checked_add(period_ps) == Some(now.due_ps))
        };
        let mut lanes = self.taken_lanes.iter().copied().chain(chip.taken_lanes());
        if !lanes.all(lane_recurs) {
            return false;
        }
        if paced.is_empty() {
            // Where on an SM such a kernel's blocks lie changes nothing, if it is alone.
            let refills_in_place = |&(log, _): &(usize, usize)| {
                let launch = &context.queue.launches[chip.logs[log].launch];
                plan.kernels[launch.kernel].footprint.refills_in_place
            };
            let is_lone =
                context.queue.unfinished == 1 && self.log_lengths.iter().all(refills_in_place);
            return self.dispatcher == dispatcher_state(context)
                && (is_lone || self.sms == chip.sms);
        }
        self.work_balances(chip, &paced)
    }

    /// Whether each log did as much work as the blocks that it started hold.
    fn work_balances(&self, chip: &Chip, paced: &[usize]) -> bool {
        let mut surplus = vec![0.0; paced.len()];
        let then = (self.taken_lanes.iter()).map(|&lane| {
            let left = self.work_left.get(lane).copied().unwrap_or(0.0);
            (self.lanes[lane].log, left)
        });
        let now = (chip.paced.work_left()).map(|(lane, left)| (chip.lanes[lane].log, -left));
        for (log, left) in then.chain(now) {
            if let Ok(position) = paced.binary_search(&(log as usize)) {
                surplus[position] += left;
            }
        }
        self.growth(chip).all(|(log, blocks)| {
            let surplus = paced.binary_search(&log).map_or(0.0, |at| surplus[at]);
            surplus.abs() <= TOLERANCE * blocks as f64
        })
    }
}

pub(super) fn is_same_block(then: &Lane, now: &Lane) -> bool {
    then.phase != Phase::Free
        && now.phase != Phase::Free
        && (then.log, then.record) == (now.log, now.record)
}

/// By lane, or empty if no block has work.
pub(super) fn work_left(chip: &Chip) -> Vec<f64> {
    let mut by_lane = Vec::new();
    for (lane, left) in chip.paced.work_left() {
        by_lane.resize(chip.lanes.len(), 0.0);
        by_lane[lane] = left;
    }
    by_lane
}

fn dispatcher_state(context: &Context) -> dynamic::State {
    match &context.placer {
        Placer::Dynamic(dynamic) => dynamic.state(context.now_ps),
        Placer::Batch(_) => dynamic::State::default(),
    }
}
