//! The sentence that sums up a run.

use blockwave_base::Ps;
use blockwave_base::text::{Sentence, count, duration, percent, plural};
use blockwave_gpu::Sharing;
use blockwave_scenario::Way;
use blockwave_trace::{Deadlock, KernelRun, Reasons, Trace};

use super::cause::chief_clauses;
use super::one_kernel::one_kernel;
use super::worked::Worked;
use super::{agree, kernel_label};
use crate::figures::{sharing, total_working};

/// Always has the total time.
pub fn summary(trace: &Trace) -> Sentence {
    worked_summary(trace).sentence
}

pub fn worked_summary(trace: &Trace) -> Worked {
    let kernels = trace.kernels();
    let mut processes: Vec<usize> = kernels.iter().map(|kernel| kernel.process).collect();
    processes.sort_unstable();
    processes.dedup();
    match (trace.deadlock(), kernels) {
        (Some(deadlock), _) => deadlocked(trace, deadlock),
        _ if let Some(schedule) = Reasons(trace).schedule() => {
            let lead = match Reasons(trace).has_chunks() {
                true => format!(
                    "In {} chunks, the whole job takes ",
                    count(kernels.len() as u64)
                ),
                false => "The whole job takes ".to_owned(),
            };
            with_total(trace, lead).text(format!(". {}", crate::schedule::shares(schedule)))
        }
        _ if processes.len() == 1 && trace.has_cpu_work() => with_cpu_work(trace),
        (_, [kernel]) => one_kernel(trace, kernel),
        _ if processes.len() > 1 => several_processes(trace, processes.len() as u64),
        _ => one_process(trace),
    }
}

fn deadlocked(trace: &Trace, deadlock: &Deadlock) -> Worked {
    let spinning = (deadlock.waiting).min(trace.started_by(deadlock.kernel, trace.end_ps()));
    let sentence = Sentence::default()
        .strong("Deadlock")
        .text(format!(
            ": {} {} on a flag that ",
            plural(spinning, "block"),
            agree(spinning, "spins", "spin")
        ))
        .block(deadlock.setter, format!("block {}", deadlock.setter.index))
        .text(format!(
            " must set, but block {} can never start. The picture stops after {}, but a real GPU \
             would hang.",
            deadlock.setter.index,
            duration(trace.elapsed_ps())
        ));
    Worked {
        sentence,
        workings: vec![total_working(trace)],
        ..Worked::default()
    }
}

fn with_cpu_work(trace: &Trace) -> Worked {
    let spans = trace.cpu_spans(trace.kernels()[0].process);
    let cpu_ps: Ps = spans.iter().map(|span| span.end - span.start).sum();
    let lead = match spans.len() {
        0 | 1 => "The program takes ".to_owned(),
        rounds => format!("{} rounds take ", count(rounds as u64)),
    };
    with_total(trace, lead).text(format!(
        ". The CPU works for {} of that, and a kernel is running {} of the time.",
        duration(cpu_ps),
        percent(trace.smi_utilisation())
    ))
}

fn one_process(trace: &Trace) -> Worked {
    let kernels = trace.kernels();
    let rounds = kernels.last().map_or(1, |last| last.round + 1);
    if rounds > 1 {
        let lead = format!("{} take ", plural(rounds, "round"));
        let busy = percent(trace.smi_utilisation());
        return with_total(trace, lead).text(format!(". A kernel is running {busy} of the time."));
    }
    let take = if trace.is_recorded() { "took" } else { "take" };
    let mut ending = match overlap_ps(kernels) {
        0 => ", and they never overlap.".to_owned(),
        overlap_ps => format!(". They overlap for {} of that time.", duration(overlap_ps)),
    };
    ending.extend(longest_wait(trace));
    with_total(
        trace,
        format!("{} kernels {take} ", count(kernels.len() as u64)),
    )
    .text(ending)
}

/// Why the kernel that waited longest for its first block did, if any waited.
fn longest_wait(trace: &Trace) -> Option<String> {
    let kernels = trace.kernels().iter().enumerate();
    let waits = kernels.filter_map(|(index, it)| Some((it.start_ps? - it.launch_ps, index)));
    let (wait_ps, kernel) = waits.max().filter(|it| it.0 > 0 && !trace.is_recorded())?;
    let why = chief_clauses(trace, kernel, trace.kernels()[kernel].launch_ps + wait_ps);
    let (label, wait) = (kernel_label(trace, kernel), duration(wait_ps));
    Some(format!(" {label} waited {wait}, because {why}."))
}

/// The time during which two or more kernels have started and not ended.
fn overlap_ps(kernels: &[KernelRun]) -> Ps {
    let spans = kernels.iter().filter_map(|it| it.start_ps.zip(it.end_ps));
    let mut edges: Vec<(Ps, i32)> = spans
        .flat_map(|(start, end)| [(start, 1), (end, -1)])
        .collect();
    edges.sort_unstable();
    let mut running = 0;
    let stretches = edges.windows(2).map(|pair| {
        running += pair[0].1;
        if running > 1 {
            pair[1].0 - pair[0].0
        } else {
            0
        }
    });
    stretches.sum()
}

fn several_processes(trace: &Trace, processes: u64) -> Worked {
    let way = Way::of(trace.scenario());
    let lead = match trace.sharing() {
        _ if way == Way::Green => format!(
            "{processes} processes have SMs reserved through green contexts, and finish in "
        ),
        _ if way == Way::Mig => {
            format!("{processes} processes each have a MIG instance of their own, and finish in ")
        }
        Sharing::Mps => {
            format!("{processes} processes share the GPU's SMs through MPS, and finish in ")
        }
        Sharing::TimeSlice => {
            format!("{processes} processes take turns at the whole GPU and finish in ")
        }
    };
    let ending = match trace.is_recorded() {
        // A recording shows neither pauses nor which SMs a capped client really had.
        true => ", as recorded on a real GPU.".to_owned(),
        false => format!(
            ". On average {} of the SMs are in use, while nvidia-smi would show {}.",
            percent(trace.sm_use()),
            sharing(trace)[1].value
        ),
    };
    with_total(trace, lead).text(ending)
}

fn with_total(trace: &Trace, lead: String) -> Worked {
    Worked::new(lead).figure(duration(trace.elapsed_ps()), total_working(trace))
}
