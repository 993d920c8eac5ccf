//! The causes of a wait, as parts of a sentence.

use blockwave_base::Ps;
use blockwave_base::text::{bytes, count, duration, plural};
use blockwave_gpu::Scheduler;
use blockwave_gpu::clusters::grain;
use blockwave_gpu::design::Design;
use blockwave_host::Kind;
use blockwave_trace::{Cause, Reasons, Trace, Wait};

use super::{is_capped, kernel_label};
use crate::schedule::wait_clause;

/// A cause that matters less than this share would mislead where it is not one of a full list.
const SHARE_WORTH_NAMING: f64 = 0.05;

/// Of the kernels ahead in a long queue.
const MOST_NAMED: usize = 3;

/// Every reason for which a kernel's blocks waited until a time, in turn. The dispatcher and a full
/// GPU take turns at holding up almost every block of a long grid, so a slight one of those is left out.
pub(super) fn all_clauses(trace: &Trace, kernel: usize, until_ps: Ps) -> String {
    let mut waits = Reasons(trace).waits(kernel, until_ps);
    let dispatch = waits.iter().find(|wait| wait.cause == Cause::Dispatch);
    let dispatch_ps = dispatch.map_or(0, |wait| wait.total_ps);
    waits.retain(|wait| match wait.cause {
        Cause::Dispatch => matters(wait, until_ps - trace.kernels()[kernel].launch_ps),
        Cause::OwnBlocks => matters(wait, dispatch_ps),
        _ => true,
    });
    in_turn(trace, kernel, &waits)
}

/// Only the reasons that account for much of the wait.
pub(super) fn chief_clauses(trace: &Trace, kernel: usize, until_ps: Ps) -> String {
    let mut waits = Reasons(trace).waits(kernel, until_ps);
    let longest_ps = waits.iter().map(|wait| wait.total_ps).max().unwrap_or(0);
    waits.retain(|wait| matters(wait, longest_ps));
    in_turn(trace, kernel, &waits)
}

fn matters(wait: &Wait, beside_ps: Ps) -> bool {
    wait.total_ps as f64 >= SHARE_WORTH_NAMING * beside_ps as f64
}

fn in_turn(trace: &Trace, kernel: usize, waits: &[Wait]) -> String {
    let ahead = |wait: &Wait| match wait.cause {
        Cause::Behind(other) if !outranks(trace, other, kernel) => Some(other as usize),
        _ => None,
    };
    let groups = waits.chunk_by(|a, b| ahead(a).and(ahead(b)).is_some());
    let clauses = groups.map(|group| {
        let mut parts = vec![clause(group[0].cause, trace, kernel, false)];
        let named = group.iter().take(MOST_NAMED).skip(1).filter_map(ahead);
        parts.extend(named.map(|other| kernel_label(trace, other)));
        let unnamed = group.len().saturating_sub(MOST_NAMED) as u64;
        parts.extend((unnamed > 0).then(|| format!("{} more", count(unnamed))));
        parts.join(", then ")
    });
    clauses
        .collect::<Vec<_>>()
        .join(". Then it waited because ")
}

fn outranks(trace: &Trace, other: u32, kernel: usize) -> bool {
    let [other, own] = [other as usize, kernel].map(|it| trace.kernels()[it].priority);
    other < own && Design::of(trace.gpu()).has_stream_priorities
}

/// What holds back a launched kernel's next block at a time, in the present tense.
pub(super) fn clause_at(trace: &Trace, kernel: usize, time_ps: Ps) -> Option<String> {
    Some(clause(
        Reasons(trace).cause(kernel, time_ps)?,
        trace,
        kernel,
        true,
    ))
}

/// The reason as half a sentence, in the present tense or the past.
fn clause(cause: Cause, trace: &Trace, kernel: usize, is_now: bool) -> String {
    let tense = |now: &'static str, then: &'static str| if is_now { now } else { then };
    let (is, has) = (tense("is", "was"), tense("has", "had"));
    let run = &trace.kernels()[kernel];
    let label = |other: u32| kernel_label(trace, other as usize);
    let allowed = if is_capped(trace, run.process) {
        "allowed SM"
    } else {
        "SM"
    };
    match cause {
        Cause::Stream(other) => {
            let rule = match (run.stream, trace.kernels()[other as usize].stream) {
                (own, theirs) if own == theirs => {
                    format!("stream {own} runs its kernels in order")
                }
                (0, _) => "the default stream waits for all earlier work".to_owned(),
                _ => "the default stream holds back all later work".to_owned(),
            };
            format!("{rule}, and {} {has} not ended", label(other))
        }
        Cause::KernelGap => format!(
            "a kernel starts {} after the one that it waits for",
            duration(trace.overheads().kernel_gap_ps)
        ),
        Cause::Turn(holder) => {
            format!(
                "process “{}” {has} its turn on the GPU",
                trace.processes()[holder as usize].name
            )
        }
        Cause::Switch => format!("the GPU {is} switching between processes"),
        Cause::KernelLimit => format!(
            "this GPU holds only {} at a time",
            plural(trace.gpu().limits.resident_kernels, "kernel")
        ),
        Cause::Behind(head) if outranks(trace, head, kernel) => {
            format!(
                "{} {has} a higher priority and blocks still to place",
                label(head)
            )
        }
        Cause::Behind(head) => format!(
            "only the kernel at the head of the queue places blocks, and that {is} {}",
            label(head)
        ),
        Cause::Batch if trace.scheduler() == Scheduler::BatchPerTpc => {
            "a TPC (texture processing cluster, a group of SMs) gets its next batch only when all of its blocks have ended".to_owned()
        }
        Cause::Batch => "the next batch starts only when the whole GPU is empty".to_owned(),
        Cause::CarveOut(needs_bytes) => format!(
            "its blocks need a carve-out of {}. That is the part of an SM's cache that serves as \
                 shared memory, and an SM can enlarge it only when it is empty",
            bytes(needs_bytes)
        ),
        Cause::Rotation => format!(
            "an SM deals warps to its four partitions in strict rotation. Some SM {has} enough \
                 room in total, but its next partition {is} full (measured)"
        ),
        Cause::SharedStretch => format!(
            "a block needs {} of an SM's shared memory in one stretch, and no free stretch {is} \
                 that long (measured)",
            bytes(run.occupancy.shared_bytes_per_block)
        ),
        Cause::OwnBlocks if trace.kernels().len() > 1 && run.occupancy.share < 1.0 => {
            format!("no {allowed} {has} room for another block of this kernel")
        }
        Cause::OwnBlocks => {
            format!("earlier blocks {} every {allowed}", tense("fill", "filled"))
        }
        Cause::OtherBlocks => format!("no {allowed} {has} room beside the blocks on it"),
        Cause::Dispatch => format!(
            "the GPU hands out one block every {}",
            duration(trace.overheads().dispatch_ps)
        ),
        Cause::SliceIsUp => format!("its process's time slice {is} up"),
        Cause::Cluster => cluster_clause(trace, kernel, has),
        Cause::Host => host_clause(trace, kernel).unwrap_or_default(),
    }
}

fn cluster_clause(trace: &Trace, kernel: usize, has: &str) -> String {
    let (size, home) = (
        Reasons(trace).cluster(kernel).unwrap_or(1),
        home_name(trace, kernel),
    );
    let grain = grain(trace.gpu(), trace.kernels()[kernel].occupancy.blocks_per_sm);
    let pairs = if (2..size).contains(&grain) {
        ", in pairs"
    } else {
        ""
    };
    format!("a cluster starts as a whole, and no {home} {has} room on {size} of its SMs{pairs}")
}

/// What holds each of a launch's clusters.
pub(super) fn home_name(trace: &Trace, kernel: usize) -> &'static str {
    let grain = grain(trace.gpu(), trace.kernels()[kernel].occupancy.blocks_per_sm);
    match Reasons(trace).cluster(kernel) <= Some(grain) {
        true => "TPC (a pair of SMs)",
        false => "GPC (a group of SMs)",
    }
}

/// What a launch waits for before it gets to the GPU's queue.
fn host_clause(trace: &Trace, kernel: usize) -> Option<String> {
    let schedule = Reasons(trace).schedule()?;
    let is_launch =
        |kind: &Kind| matches!(kind, Kind::Kernel { launch, .. } if *launch == Some(kernel));
    let task = schedule
        .tasks
        .iter()
        .position(|task| is_launch(&task.kind))?;
    match schedule.tasks[task].cause {
        blockwave_host::Cause::Call => Some("a launch takes a moment to reach the GPU".to_owned()),
        blockwave_host::Cause::Room(_) => Some("it was not yet its turn in its stream".to_owned()),
        _ => wait_clause(schedule, task),
    }
}
