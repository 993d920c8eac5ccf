//! Where a kernel stands at a given moment.

use blockwave_base::Ps;
use blockwave_base::text::{Sentence, count, duration, plural};
use blockwave_trace::{Cause, Reasons, Trace};

use super::cause::clause_at;
use super::kernel_subject;

/// Not launched yet, waiting and why, placing its blocks, or done.
pub fn kernel_state(trace: &Trace, kernel: usize, time_ps: Ps) -> Sentence {
    let Some(run) = trace.kernels().get(kernel) else {
        return Sentence::default();
    };
    let state = |word: &str, rest: String| says(trace, kernel, word, &rest);
    let (blocks, started) = (run.grid.count(), trace.started_by(kernel, time_ps));
    if let Some(end_ps) = run.end_ps.filter(|&end_ps| end_ps <= time_ps) {
        return state("done", format!(". It ended at {}.", duration(end_ps)));
    }
    if Reasons(trace).log(kernel).host_launch_ps.is_none() {
        let why = ", because an earlier round of its process never ends.";
        return state("never launched", why.to_owned());
    }
    if time_ps < run.launch_ps {
        let when = format!(". The host launches it at {}.", duration(run.launch_ps));
        return state("not launched yet", when);
    }
    let is_paused = matches!(
        Reasons(trace).cause(kernel, time_ps),
        Some(Cause::Turn(_) | Cause::Switch)
    );
    // A recording doesn't say why.
    let why =
        clause_at(trace, kernel, time_ps).map_or(String::new(), |why| format!(", because {why}"));
    let is_stuck = run.end_ps.is_none()
        && trace
            .deadlock()
            .is_some_and(|deadlock| deadlock.at_ps <= time_ps);
    let so_far = format!("{} of {} started", count(started), plural(blocks, "block"));
    match started {
        _ if is_stuck => state("stuck", format!(" with {so_far}{why}.")),
        0 => state("waiting", format!("{why}.")),
        _ if is_paused => state("paused", format!("{why}.")),
        _ if started == blocks => state(
            "running",
            ", and all of its blocks have started.".to_owned(),
        ),
        _ => state("running", format!(", with {so_far}. The rest wait{why}.")),
    }
}

/// For a kernel whose blocks the picture is dealing out, too fast for a count to be read.
pub fn kernel_placing(trace: &Trace, kernel: usize) -> Sentence {
    says(trace, kernel, "placing blocks", " on the SMs.")
}

/// For a kernel that has just been launched, until the picture gets to it.
pub fn kernel_queued(trace: &Trace, kernel: usize) -> Sentence {
    says(trace, kernel, "launched", ", and has joined its queue.")
}

fn says(trace: &Trace, kernel: usize, word: &str, rest: &str) -> Sentence {
    Sentence::new(format!("{} is ", kernel_subject(trace, kernel)))
        .strong(word)
        .text(rest)
}

/// One line for a moment at which taking turns holds some process back.
pub fn turn_taking(trace: &Trace, time_ps: Ps) -> Option<String> {
    if trace.turns().is_empty() {
        return None;
    }
    let is_live = |kernel: &usize| {
        let run = &trace.kernels()[*kernel];
        run.launch_ps <= time_ps && run.end_ps.is_none_or(|end_ps| end_ps > time_ps)
    };
    let mut live = trace.current_rounds(time_ps).into_iter().filter(is_live);
    live.find_map(|kernel| match Reasons(trace).cause(kernel, time_ps)? {
        Cause::Switch => {
            Some("The GPU is switching between processes, so no block runs now.".to_owned())
        }
        Cause::Turn(holder) => Some(format!(
            "Process “{}” has its turn on the GPU. The blocks of other processes wait.",
            trace.processes()[holder as usize].name
        )),
        _ => None,
    })
}
