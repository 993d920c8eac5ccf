//! The sentence that sums up a run.

use blockwave_base::Ps;
use blockwave_base::text::{Sentence, count, duration, percent, plural};
use blockwave_gpu::{Scheduler, Sharing};
use blockwave_scenario::{ItemSchedule, Items};
use blockwave_trace::{Deadlock, KernelRun, Pace, Reasons, Trace};

use super::cause::chief_clauses;
use super::{agree, is_capped, kernel_label};

/// Always has the total time.
pub fn summary(trace: &Trace) -> Sentence {
    let kernels = trace.kernels();
    let mut processes: Vec<usize> = kernels.iter().map(|kernel| kernel.process).collect();
    processes.sort_unstable();
    processes.dedup();
    match (trace.deadlock(), kernels) {
        (Some(deadlock), _) => deadlocked(trace, deadlock),
        _ if processes.len() == 1 && trace.has_cpu_work() => with_cpu_work(trace),
        (_, [kernel]) => one_kernel(trace, kernel),
        _ if processes.len() > 1 => several_processes(trace, processes.len() as u64),
        _ => one_process(trace),
    }
}

fn deadlocked(trace: &Trace, deadlock: &Deadlock) -> Sentence {
    let spinning = (deadlock.waiting).min(trace.started_by(deadlock.kernel, trace.end_ps()));
    Sentence::default()
        .strong("Deadlock")
        .text(format!(
            ": {} {} on a flag that ",
            plural(spinning, "block"),
            agree(spinning, "spins", "spin")
        ))
        .block(deadlock.setter, format!("block {}", deadlock.setter.index))
        .text(format!(
            " must set, but block {} can never start. The picture stops after {}; a real GPU \
             would hang.",
            deadlock.setter.index,
            duration(trace.elapsed_ps())
        ))
}

fn one_kernel(trace: &Trace, kernel: &KernelRun) -> Sentence {
    let written = &trace.scenario().kernels[kernel.source];
    let sms = trace.processes()[kernel.process].sm_count;
    let (blocks, wave) = (
        kernel.grid.count(),
        u64::from(kernel.occupancy.blocks_per_sm * sms),
    );
    let cap = match is_capped(trace, kernel.process) {
        true => format!(" on the {} that MPS allows", plural(sms, "SM")),
        false => String::new(),
    };
    let fit = format!(
        "{} {} at once{cap}",
        plural(wave, "block"),
        agree(wave, "fits", "fit")
    );
    let waves = blocks.div_ceil(wave);
    let take = agree(waves, "takes", "take");
    let lead = match (written.items, trace.scheduler()) {
        _ if trace.is_recorded() => {
            format!("{fit}. On the real GPU, {} took ", plural(blocks, "block"))
        }
        (Some(items), _) if items.schedule != ItemSchedule::BlockPerItem => {
            format!("{} ", shared_items(items, blocks))
        }
        _ if let Some(flag_ps) = trace.flag_ps(0).filter(|&it| Some(it) > kernel.start_ps) => {
            format!(
                "{fit}, and some spin on a flag until {}, so {} take ",
                duration(flag_ps),
                plural(blocks, "block")
            )
        }
        _ if blocks < wave => format!("{fit}, so a grid of {} takes ", count(blocks)),
        (_, Scheduler::Batch) if waves > 1 => format!(
            "{fit}, and each batch waits for the slowest block of the last, so {} batches take ",
            count(waves)
        ),
        (_, Scheduler::BatchPerTpc) if waves > 1 => format!(
            "{fit}, and each TPC waits for its own slowest block, so {} take ",
            plural(blocks, "block")
        ),
        _ if is_dispatch_bound(trace, blocks - wave) => format!(
            "{fit}, but they end faster than the GPU can hand them out, so {} take ",
            count(blocks)
        ),
        _ if waves == 1 || !is_uneven(trace) => {
            let last = match blocks % wave {
                0 => String::new(),
                rest => format!(", the last {} full,", percent(rest as f64 / wave as f64)),
            };
            format!("{fit}, so {}{last} {take} ", plural(waves, "wave"))
        }
        _ => format!(
            "{fit}, and a slot is refilled as soon as it is free, so {} uneven blocks take ",
            count(blocks)
        ),
    };
    with_total(trace, lead).text(empty_slots(trace, blocks, wave))
}

fn empty_slots(trace: &Trace, blocks: u64, wave: u64) -> String {
    match trace.tail_start_ps() {
        _ if blocks > wave && is_uneven(trace) && trace.scheduler() != Scheduler::Dynamic => {
            format!(
                ". Slots stand empty until their batch ends, so on average {} are in use.",
                percent(trace.slot_use())
            )
        }
        _ if blocks < wave => {
            let empty = wave - blocks;
            format!(
                ". {} {} empty.",
                plural(empty, "slot"),
                agree(empty, "stays", "stay")
            )
        }
        Some(tail_ps) if duration(tail_ps) == duration(trace.end_ps()) => {
            ". The tail is too short to matter.".to_owned()
        }
        Some(tail_ps) => format!(
            ". From {} on, slots stand empty: that is the tail.",
            duration(tail_ps)
        ),
        None => ". All slots finish together, so there is no tail.".to_owned(),
    }
}

fn is_uneven(trace: &Trace) -> bool {
    Reasons(trace).log(0).pace == Pace::Uneven
}

fn shared_items(items: Items, blocks: u64) -> String {
    let (all, who) = (plural(items.count, "item"), plural(blocks, "block"));
    let take = agree(blocks, "takes", "take");
    match items.schedule {
        ItemSchedule::Atomic => format!("Drawing {all} from an atomic counter, {who} {take}"),
        ItemSchedule::PerSm => format!("With {all} split evenly among the SMs, {who} {take}"),
        _ => format!("With {all} shared out by a fixed stride, {who} {take}"),
    }
}

/// Whether handing out the blocks after the first wave is nearly all of the time.
fn is_dispatch_bound(trace: &Trace, later_blocks: u64) -> bool {
    let dispatch_ps = later_blocks as f64 * trace.overheads().dispatch_ps as f64;
    dispatch_ps > 0.9 * trace.total_ps() as f64
}

fn with_cpu_work(trace: &Trace) -> Sentence {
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

fn one_process(trace: &Trace) -> Sentence {
    let kernels = trace.kernels();
    let rounds = kernels.last().map_or(1, |last| last.round + 1);
    if rounds > 1 {
        let lead = format!("{} take ", plural(rounds, "round"));
        let busy = percent(trace.smi_utilisation());
        return with_total(trace, lead).text(format!(". A kernel is running {busy} of the time."));
    }
    let take = if trace.is_recorded() { "took" } else { "take" };
    let mut ending = match overlap_ps(kernels) {
        0 => ", with no overlap.".to_owned(),
        overlap_ps => format!(", overlapping for {} of that.", duration(overlap_ps)),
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
    Some(format!(" {label} waited {wait}: {why}."))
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

fn several_processes(trace: &Trace, processes: u64) -> Sentence {
    let lead = match trace.sharing() {
        Sharing::Mps => format!("{processes} MPS clients share the GPU's SMs and finish in "),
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
            percent(trace.smi_utilisation())
        ),
    };
    with_total(trace, lead).text(ending)
}

fn with_total(trace: &Trace, lead: String) -> Sentence {
    Sentence::new(lead).strong(duration(trace.elapsed_ps()))
}
