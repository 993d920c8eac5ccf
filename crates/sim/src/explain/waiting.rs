//! Why a kernel's next block is not running at a given moment.

use super::{is_capped, kernel_label};
use crate::engine::Floorplan;
use crate::scenario::Scheduler;
use crate::text::{Sentence, bytes, count, duration, plural};
use crate::{BlockRun, KernelRun, Ps, Trace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wait {
    /// For this kernel, by the rules of streams.
    Stream(usize),
    KernelGap,
    /// This process has the GPU, or none has.
    Turn(Option<usize>),
    KernelLimit,
    /// This kernel is ahead in the queue and still has blocks to place.
    Behind(usize),
    Batch,
    CarveOut,
    /// Room is free in total, but not in the partitions whose turn it is.
    Rotation,
    /// Shared memory is free in total, but not in one stretch.
    SharedRing,
    /// Whether only its own blocks take up the room.
    NoRoom {
        own_blocks: bool,
    },
    Dispatch,
    SliceIsUp,
}

/// Not launched yet, waiting and why, placing its blocks, or done.
pub fn kernel_state(trace: &Trace, kernel: usize, time_ps: Ps) -> Sentence {
    let Some(run) = trace.kernels().get(kernel) else {
        return Sentence::default();
    };
    let state = |word: &str, rest: String| Sentence::default().strong(word).text(rest);
    let (blocks, started) = (run.grid.count(), trace.started_by(kernel, time_ps));
    if let Some(end_ps) = run.end_ps.filter(|&end_ps| end_ps <= time_ps) {
        return state("Done", format!(" at {}.", duration(end_ps)));
    }
    if trace.launch(kernel).host_launch_ps.is_none() {
        let why = ": an earlier round of its process never ends.";
        return state("Never launched", why.to_owned());
    }
    if time_ps < run.launch_ps {
        let when = format!(": the host launches it at {}.", duration(run.launch_ps));
        return state("Not launched yet", when);
    }
    let wait = reason(trace, kernel, time_ps);
    let why = wait.clause(trace, kernel, true);
    let is_stuck = run.end_ps.is_none()
        && trace
            .deadlock()
            .is_some_and(|deadlock| deadlock.at_ps <= time_ps);
    let so_far = format!("{} of {} started", count(started), plural(blocks, "block"));
    match wait {
        _ if is_stuck => state("Stuck", format!(" with {so_far}: {why}.")),
        _ if started == 0 => state("Waiting", format!(": {why}.")),
        Wait::Turn(_) => state("Paused", format!(": {why}.")),
        _ if started == blocks => state("Running", ": no block is left waiting.".to_owned()),
        _ => state("Running", format!(", with {so_far}. The rest wait: {why}.")),
    }
}

/// The first rule that holds a launched kernel back.
pub(super) fn reason(trace: &Trace, kernel: usize, time_ps: Ps) -> Wait {
    let time_ps = time_ps.min(trace.end_ps().saturating_sub(1));
    let run = &trace.kernels()[kernel];
    let has_started = |it: &KernelRun| it.start_ps.is_some_and(|start_ps| start_ps <= time_ps);
    let awaited = last_awaited(trace, kernel).filter(|_| !has_started(run));
    let awaited_end_ps = awaited.map(|it| trace.kernels()[it].end_ps.unwrap_or(Ps::MAX));
    if let Some(awaited) = awaited.filter(|_| awaited_end_ps > Some(time_ps)) {
        return Wait::Stream(awaited);
    }
    if let Some(wait) = out_of_turn(trace, run.process, time_ps) {
        return wait;
    }
    if awaited_end_ps.is_some_and(|end_ps| time_ps - end_ps < trace.overheads().kernel_gap_ps) {
        return Wait::KernelGap;
    }
    let shares_gpu = |it: &KernelRun| trace.turns().is_empty() || it.process == run.process;
    let resident = (trace.kernels().iter()).filter(|it| {
        shares_gpu(it) && has_started(it) && it.end_ps.is_none_or(|end| end > time_ps)
    });
    let is_at_limit = resident.count() >= trace.gpu().limits.resident_kernels as usize;
    if is_at_limit && !has_started(run) {
        return Wait::KernelLimit;
    }
    let may_place = |it: &KernelRun| it.process == run.process && (!is_at_limit || has_started(it));
    let ahead = (trace.kernels().iter().enumerate()).filter(|&(other, it)| {
        may_place(it)
            && is_ahead(trace, other, kernel, time_ps)
            && trace.started_by(other, time_ps) < it.grid.count()
    });
    match ahead.min_by_key(|&(other, _)| trace.launch(other).rank) {
        Some((head, _)) => Wait::Behind(head),
        None => obstacle_on_chip(trace, kernel, time_ps),
    }
}

/// Of the kernels that it has to wait for, the one that ends last.
pub(super) fn last_awaited(trace: &Trace, kernel: usize) -> Option<usize> {
    let (kernels, round) = (trace.kernels(), trace.kernels()[kernel].round);
    let after = trace.plan_of(kernel).after.iter();
    let launches =
        after.map(|&source| kernels.partition_point(|it| (it.round, it.source) < (round, source)));
    launches.max_by_key(|&it| kernels[it].end_ps.unwrap_or(Ps::MAX))
}

fn is_ahead(trace: &Trace, other: usize, kernel: usize, time_ps: Ps) -> bool {
    let ranks = trace.launch(other).rank.zip(trace.launch(kernel).rank);
    ranks.is_some_and(|(other, own)| other < own)
        && trace
            .ready_ps(other)
            .is_some_and(|ready_ps| ready_ps <= time_ps)
}

fn out_of_turn(trace: &Trace, process: usize, time_ps: Ps) -> Option<Wait> {
    let turns = trace.turns();
    let turn = turns.get(turns.partition_point(|turn| turn.end_ps <= time_ps))?;
    let holder = (turn.start_ps <= time_ps).then_some(turn.process);
    (holder != Some(process)).then_some(Wait::Turn(holder))
}

fn obstacle_on_chip(trace: &Trace, kernel: usize, time_ps: Ps) -> Wait {
    let run = &trace.kernels()[kernel];
    let process = &trace.processes()[run.process];
    let rivals = clients_ahead(trace, kernel, time_ps);
    let is_held = |sm: u32| {
        rivals
            .iter()
            .any(|&it| trace.processes()[trace.kernels()[it].process].may_use(sm))
    };
    let sms = (0..trace.gpu().sm_count).filter(|&sm| process.may_use(sm) && !is_held(sm));
    if let (Some(&rival), None) = (rivals.first(), sms.clone().next()) {
        return Wait::Behind(rival);
    }
    // A block's room is taken until a moment after it ends.
    let held_ps = time_ps.saturating_sub(trace.overheads().refill_ps);
    let residents: Vec<Vec<BlockRun>> = sms
        .map(|sm| {
            let runs = (process.slots.clone()).filter_map(|slot| trace.next_run(sm, slot, held_ps));
            runs.filter(|it| it.start_ps <= time_ps).collect()
        })
        .collect();
    let is_own = |it: &BlockRun| it.id.kernel == kernel;
    let own_blocks = residents.iter().flatten().all(is_own);
    let mut roomy = residents.iter().filter(|on_sm| has_room(trace, run, on_sm));
    if trace.scheduler() != Scheduler::Dynamic && residents.iter().any(|it| !it.is_empty()) {
        Wait::Batch
    } else if let Some(snag) = snag(trace, kernel, time_ps, roomy.clone()) {
        snag
    } else if roomy.clone().any(|on_sm| on_sm.iter().all(is_own)) {
        match trace.is_draining(run.process, time_ps) {
            true => Wait::SliceIsUp,
            false => Wait::Dispatch,
        }
    } else if trace.launch(kernel).met_carve_out && roomy.next().is_some() {
        Wait::CarveOut
    } else {
        Wait::NoRoom { own_blocks }
    }
}

/// On the H100: other MPS clients' kernels that are ahead in the queue, with blocks still to place.
fn clients_ahead(trace: &Trace, kernel: usize, time_ps: Ps) -> Vec<usize> {
    if Floorplan::of(trace.gpu()).is_none() || !trace.turns().is_empty() {
        return Vec::new();
    }
    let kernels = trace.kernels();
    let is_rival = |&other: &usize| {
        kernels[other].process != kernels[kernel].process
            && is_ahead(trace, other, kernel, time_ps)
            && trace.started_by(other, time_ps) < kernels[other].grid.count()
    };
    (0..kernels.len()).filter(is_rival).collect()
}

/// What keeps a block off the SMs that have room for it by plain sums, where the H100's finer rules
/// do. `roomy` has each such SM's blocks.
fn snag<'a>(
    trace: &Trace,
    kernel: usize,
    time_ps: Ps,
    mut roomy: impl Iterator<Item = &'a Vec<BlockRun>>,
) -> Option<Wait> {
    let carve_out = |kernel: usize| trace.plan_of(kernel).footprint.carve_out;
    let is_set_to_hold =
        |it: &BlockRun| carve_out(it.id.kernel).sets_bytes >= carve_out(kernel).needs_bytes;
    let on_sm = roomy.find(|on_sm| on_sm.iter().any(is_set_to_hold))?;
    let just_before_ps =
        time_ps.saturating_sub(trace.overheads().dispatch_ps * trace.processes().len() as Ps);
    let is_dispatching =
        trace.started_by(kernel, just_before_ps) < trace.started_by(kernel, time_ps);
    let (snags, is_mixed) = (
        trace.launch(kernel).snags,
        on_sm.iter().any(|it| it.id.kernel != kernel),
    );
    match (snags.rotation, snags.shared_ring && is_mixed) {
        _ if is_dispatching => None,
        (true, _) => Some(Wait::Rotation),
        (_, true) => Some(Wait::SharedRing),
        _ => None,
    }
}

/// By plain sums, which know nothing of carve-outs.
fn has_room(trace: &Trace, kernel: &KernelRun, residents: &[BlockRun]) -> bool {
    let limits = &trace.gpu().limits;
    let others = residents.iter().map(|it| &trace.kernels()[it.id.kernel]);
    let all = others.chain([kernel]);
    let sum = |of: fn(&KernelRun) -> u32| all.clone().map(of).sum::<u32>();
    let alike = all.clone().filter(|it| it.needs == kernel.needs).count();
    alike <= kernel.occupancy.blocks_per_sm as usize
        && sum(|_| 1) <= limits.blocks_per_sm
        && sum(|it| it.occupancy.warps_per_block) <= limits.warps_per_sm()
        && sum(|it| it.occupancy.registers_per_block) <= limits.registers_per_sm
        && sum(|it| it.occupancy.shared_bytes_per_block) <= limits.shared_bytes_per_sm
}

impl Wait {
    /// The reason as half a sentence, in the present tense or the past.
    pub fn clause(self, trace: &Trace, kernel: usize, is_now: bool) -> String {
        let tense = |now: &'static str, then: &'static str| if is_now { now } else { then };
        let (is, has) = (tense("is", "was"), tense("has", "had"));
        let run = &trace.kernels()[kernel];
        let label = |other: usize| kernel_label(trace, other);
        let allowed = if is_capped(trace, run.process) {
            "allowed SM"
        } else {
            "SM"
        };
        match self {
            Self::Stream(other) => {
                let rule = match (run.stream, trace.kernels()[other].stream) {
                    (own, theirs) if own == theirs => {
                        format!("stream {own} runs its kernels in order")
                    }
                    (0, _) => "the default stream waits for all earlier work".to_owned(),
                    _ => "the default stream holds back all later work".to_owned(),
                };
                format!("{rule}, and {} {has} not ended", label(other))
            }
            Self::KernelGap => format!(
                "a kernel starts {} after the one that it waits for",
                duration(trace.overheads().kernel_gap_ps)
            ),
            Self::Turn(Some(holder)) => {
                format!(
                    "it {is} {}'s turn on the GPU",
                    trace.processes()[holder].name
                )
            }
            Self::Turn(None) => format!("the GPU {is} switching between processes"),
            Self::KernelLimit => format!(
                "this GPU holds only {} at a time",
                plural(trace.gpu().limits.resident_kernels, "kernel")
            ),
            Self::Behind(head) if trace.plan_of(head).priority < trace.plan_of(kernel).priority => {
                format!(
                    "{} {has} a higher priority and blocks still to place",
                    label(head)
                )
            }
            Self::Behind(head) => format!(
                "only the kernel at the head of the queue places blocks, and that {is} {}",
                label(head)
            ),
            Self::Batch if trace.scheduler() == Scheduler::BatchPerTpc => {
                "a TPC gets its next batch only when all of its blocks have ended".to_owned()
            }
            Self::Batch => "the next batch starts only when the whole GPU has drained".to_owned(),
            Self::CarveOut => format!(
                "its blocks need a carve-out of {}, the part of an SM's cache set aside as shared \
                 memory, and an SM that is set to less changes that only when it is empty",
                bytes(trace.plan_of(kernel).footprint.carve_out.needs_bytes)
            ),
            Self::Rotation => format!(
                "an SM deals warps to its four partitions in strict rotation, and where there {is} \
                 room in total, the next partition in turn {is} full (measured)"
            ),
            Self::SharedRing => format!(
                "a block needs {} of an SM's shared memory in one stretch, and no free stretch {is} \
                 that long (measured)",
                bytes(run.occupancy.shared_bytes_per_block)
            ),
            Self::NoRoom { own_blocks: true }
                if trace.kernels().len() > 1 && run.occupancy.share < 1.0 =>
            {
                format!("no {allowed} {has} room for another block of this kernel")
            }
            Self::NoRoom { own_blocks: true } => {
                format!("earlier blocks {} every {allowed}", tense("fill", "filled"))
            }
            Self::NoRoom { .. } => format!("no {allowed} {has} room beside the blocks on it"),
            Self::Dispatch => format!(
                "the GPU hands out one block every {}",
                duration(trace.overheads().dispatch_ps)
            ),
            Self::SliceIsUp => format!("its process's time slice {is} up"),
        }
    }
}
