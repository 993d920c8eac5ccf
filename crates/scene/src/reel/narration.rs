//! The line under the chip, which says what the picture is showing.

use blockwave_host::Kind;
use blockwave_sim::scenario::Scheduler;
use blockwave_sim::{Ps, Trace, explain};
use blockwave_trace::Reasons;

use super::{Cue, Move, Way};

const REFILLING: &str = "A waiting block starts as soon as an SM has room for it.";
const CLUSTERING: &str = "A cluster starts only when one group of SMs has room for all its blocks.";
const BATCHING: &str = "The next batch of blocks starts only when the last one has finished.";
const PLACING: &str = "Blocks go to the SMs that have room for them.";
const NONE_WAITING: &str = "No block is waiting, so any room on an SM stays empty.";

/// Between single moves, it names no count, which would change too fast to be read.
/// `zoomed` has the SMs on show, where that is not all of them.
pub fn narrate(trace: &Trace, cue: Cue, zoomed: Option<&[u32]>) -> String {
    let moves = cue
        .moved
        .map_or_else(Vec::new, |_| Move::all_at(trace, cue.time_ps));
    let leaves = |position: usize| moves.get(position).is_some_and(|it| it.way == Way::ToDone);
    let featured = cue.featured().filter(|_| !cue.is_hurried);
    match featured.and_then(|it| moves.get(it).copied()) {
        Some(Move { way, run }) if zoomed.is_some_and(|sms| !sms.contains(&run.sm)) => {
            explain::unseen_move(trace, &run, way == Way::ToSm)
        }
        Some(Move {
            way: Way::ToSm,
            run,
        }) => explain::arrival(trace, &run),
        Some(Move {
            way: Way::ToDone,
            run,
        }) => explain::departure(trace, &run),
        None if leaves(1) && cue.moved.is_some_and(leaves) => {
            "The blocks that have finished leave their SMs.".to_owned()
        }
        None if cue.moved == Some(0) && cue.time_ps == 0 => {
            "The GPU is empty. Blocks wait in the queue until they are placed.".to_owned()
        }
        None if moves.iter().any(|it| it.way == Way::ToSm) => placing(trace).to_owned(),
        None if cue.time_ps == trace.end_ps() && cue.moved.is_some_and(leaves) => {
            NONE_WAITING.to_owned()
        }
        None => standing(trace, cue.time_ps),
    }
}

/// With several kernels, room alone is not enough for a block to start.
fn placing(trace: &Trace) -> &'static str {
    match trace.scheduler() {
        Scheduler::Dynamic if trace.kernels().len() > 1 => PLACING,
        Scheduler::Dynamic if Reasons(trace).cluster(0).is_some() => CLUSTERING,
        Scheduler::Dynamic => REFILLING,
        _ => BATCHING,
    }
}

fn standing(trace: &Trace, time_ps: Ps) -> String {
    if trace
        .deadlock()
        .is_some_and(|deadlock| deadlock.at_ps <= time_ps)
    {
        return "The blocks on the GPU can't finish, so the one that they wait for never starts."
            .to_owned();
    }
    if time_ps >= trace.end_ps() {
        return match trace.is_recorded() {
            true => "This is one recorded run. The next may put the blocks on other SMs.",
            false => {
                "All blocks are done. A real GPU may run them in another order, and on other SMs."
            }
        }
        .to_owned();
    }
    if let Some(line) = explain::turn_taking(trace, time_ps) {
        return line;
    }
    if let Some(line) = between_kernels(trace, time_ps) {
        return line.to_owned();
    }
    let is_launching = trace
        .kernels()
        .iter()
        .any(|kernel| kernel.launch_ps > time_ps);
    match waiting(trace, time_ps) {
        0 if is_launching => "No block is waiting. The CPU has more to launch later.".to_owned(),
        0 => NONE_WAITING.to_owned(),
        _ if trace.kernels().len() > 1 => {
            "Some blocks are waiting. Select one to see why.".to_owned()
        }
        _ => placing(trace).to_owned(),
    }
}

/// Where the host is simulated and no kernel runs.
fn between_kernels(trace: &Trace, time_ps: Ps) -> Option<&'static str> {
    let tasks = &Reasons(trace).schedule()?.tasks;
    let kinds = tasks
        .iter()
        .filter(|task| task.span.contains(&time_ps))
        .map(|task| &task.kind);
    match [
        kinds.clone().any(|it| matches!(it, Kind::Kernel { .. })),
        kinds.clone().any(|it| matches!(it, Kind::Copy { .. })),
    ] {
        [true, _] => None,
        [_, true] => Some("The SMs are idle while the data is copied."),
        _ => Some("The SMs are idle, because no kernel is ready to start."),
    }
}

fn waiting(trace: &Trace, time_ps: Ps) -> u64 {
    let kernels = trace.kernels().iter().enumerate();
    let launched = kernels.filter(|(_, kernel)| kernel.launch_ps <= time_ps);
    (launched.map(|(index, kernel)| kernel.grid.count() - trace.started_by(index, time_ps))).sum()
}
