//! Who waits for whom in a deadlock, and why the setter can't start.

use blockwave_base::BlockId;
use blockwave_base::text::{Sentence, plural};
use blockwave_trace::{Cause, Reasons, Trace};

use super::cause::clause_at;
use super::{agree, kernel_label};

/// Empty for a run that finishes.
pub fn deadlock_story(trace: &Trace) -> Vec<Sentence> {
    let Some(deadlock) = trace.deadlock() else {
        return Vec::new();
    };
    let (kernel, setter) = (deadlock.kernel, deadlock.setter);
    let spinning = deadlock
        .waiting
        .min(trace.started_by(kernel, trace.end_ps()));
    let of_kernel = match trace.kernels().len() {
        1 => String::new(),
        _ => format!(" of {}", kernel_label(trace, kernel)),
    };
    let first = Sentence::default().block(BlockId { kernel, index: 0 }, "Block 0");
    let others = match spinning - 1 {
        0 => String::new(),
        others => format!(" and {}", plural(others, "other")),
    };
    let who = first
        .text(format!(
            "{of_kernel}{others} {} on a flag, and a block keeps its slot until it ends. ",
            agree(spinning, "spins", "spin")
        ))
        .block(setter, format!("Block {}", setter.index))
        .text(" would set the flag as it starts.");
    let why = |kernel: usize| clause_at(trace, kernel, trace.end_ps()).unwrap_or_default();
    let mut story = vec![
        who,
        Sentence::new(format!("It can't start, because {}.", why(kernel))),
    ];
    if let Some(Cause::Behind(head)) = Reasons(trace).cause(kernel, trace.end_ps()) {
        let (label, why) = (kernel_label(trace, head as usize), why(head as usize));
        story.push(Sentence::new(format!(
            "{label} can't go on either, because {why}."
        )));
    }
    story.push(Sentence::new(
        "A GPU may run blocks in any order. So one block can safely wait for another only if the \
         whole grid is on the GPU at once. A cooperative launch makes sure of that.",
    ));
    story.push(Sentence::new(
        "If the GPU also drives a display, a watchdog may end the kernel after a few seconds, with \
         cudaErrorLaunchTimeout.",
    ));
    story
}
