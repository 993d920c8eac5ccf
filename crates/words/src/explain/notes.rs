//! What a run did differently from what was asked, and what its overheads rest on.

use blockwave_base::text::{count, duration};
use blockwave_gpu::design::Design;
use blockwave_gpu::overheads::{Overhead, Switching};
use blockwave_gpu::{Basis, Scheduler, Sharing};
use blockwave_scenario::Way;
use blockwave_trace::{ItemOrder, Reasons, Trace};

use super::released::released_together;
use super::{division, kernel_subject};

/// Features that this GPU lacks and what was done instead, and other things not to overlook. Empty
/// for a plain run.
pub fn notes(trace: &Trace) -> Vec<String> {
    if trace.is_recorded() {
        return released_together(trace).into_iter().collect();
    }
    let notes = [
        guessed_speed,
        sharing,
        division::partitions,
        division::clusters,
        division::short_competition,
        switching,
        scheduler,
        priorities,
        streams,
        released_together,
        undone_items,
    ];
    notes.into_iter().filter_map(|note| note(trace)).collect()
}

/// The overheads that this run was charged, with their grades.
pub fn overhead_notes(trace: &Trace) -> Vec<String> {
    let mut by_basis: Vec<(Basis, Vec<String>)> = Vec::new();
    for &overhead in Reasons(trace).charges() {
        let (time_ps @ 1.., basis) = overhead.within(trace.overheads()) else {
            continue;
        };
        let charge = format!("{} {}", duration(time_ps), purpose(overhead));
        match by_basis.iter_mut().find(|(known, _)| *known == basis) {
            Some((_, charges)) => charges.push(charge),
            None => by_basis.push((basis, vec![charge])),
        }
    }
    let host = Reasons(trace)
        .schedule()
        .map(|_| crate::schedule::costs(trace.gpu()));
    if by_basis.is_empty() && !trace.is_recorded() && host.is_none() {
        return vec!["This run has no overheads, so you can check its times by hand.".to_owned()];
    }
    let lines = by_basis.into_iter();
    lines
        .map(|(basis, charges)| format!("The simulation adds {} ({basis}).", charges.join(", ")))
        .chain(host)
        .collect()
}

fn purpose(overhead: Overhead) -> &'static str {
    match overhead {
        Overhead::Refill => "between blocks in a slot",
        Overhead::Dispatch => "to hand out each block after the first wave",
        Overhead::KernelGap => "between dependent kernels",
        Overhead::Atomic => "to draw an item",
        Overhead::Switch => "to switch processes",
        Overhead::FullSwitchExtra => "more to switch processes that fill the GPU",
    }
}

pub(crate) fn guessed_speed(trace: &Trace) -> Option<String> {
    let has_work = trace.scenario().kernels.iter().any(|it| it.work.is_some());
    blockwave_model::guesses(trace.gpu()).filter(|_| has_work)
}

fn sharing(trace: &Trace) -> Option<String> {
    let (scenario, gpu) = (trace.scenario(), trace.gpu());
    let has_cap = (scenario.processes.iter()).any(|it| it.mps_percent.is_some_and(|it| it < 100.0));
    let is_several = scenario.processes.len() > 1;
    let has = format!("and this GPU has {}", gpu.capability);
    match scenario.wanted_sharing() {
        _ if Way::of(scenario).reserves_sms() => None,
        Sharing::Mps if !gpu.has_mps() && is_several => Some(format!(
            "{}, so the processes take turns instead.",
            gpu.why_no_mps()?
        )),
        Sharing::Mps
            if is_several && scenario.processes.len() > gpu.mps_client_limit() as usize =>
        {
            Some(format!(
                "{}, so this run needs a newer driver.",
                gpu.mps_client_rule()
            ))
        }
        Sharing::Mps if !gpu.has_mps_percent() && has_cap => Some(format!(
            "MPS percentages need compute capability 7.0 {has}, so no SMs are held back."
        )),
        Sharing::TimeSlice if has_cap => Some(
            "A percentage does nothing without MPS. During its turn, a process has every SM."
                .to_owned(),
        ),
        _ => None,
    }
}

fn switching(trace: &Trace) -> Option<String> {
    trace.turns().first()?;
    let overheads = trace.overheads();
    let rule = match overheads.switching {
        Switching::Anytime => {
            "Then its blocks are paused where they are. GPUs can do this from the Pascal generation on."
        }
        Switching::BetweenBlocks => {
            "A Maxwell GPU can't pause a block, so the resident blocks end first (reported)."
        }
        Switching::BetweenKernels => {
            "Before Maxwell a kernel can't be interrupted, so started kernels end first (assumed)."
        }
    };
    Some(format!(
        "While another process waits, one keeps the GPU for a slice of {} ({}). {rule}",
        duration(overheads.slice_ps),
        overheads.slice_grade
    ))
}

fn scheduler(trace: &Trace) -> Option<String> {
    let note = match (trace.scheduler(), trace.gpu().scheduler()) {
        (Scheduler::BatchPerTpc, _) => {
            "Here each TPC (texture processing cluster, a group of SMs) runs its own batches. That \
             is a refuted theory of the first CUDA GPUs. It fits the 9600 GT's timings, but it \
             can't explain why the 8800 GTX hung."
        }
        (used, own) if used == own || trace.gpu().is_classroom() => return None,
        (Scheduler::Batch, _) => {
            "This run is only an experiment. The real GPU refills each slot as soon as it is free. Only GPUs \
             before Fermi ran blocks in batches."
        }
        (Scheduler::Dynamic, _) => {
            "This run is only an experiment. The real GPU runs blocks in batches. Refilling each slot as soon \
             as it is free came with Fermi."
        }
    };
    Some(note.to_owned())
}

fn priorities(trace: &Trace) -> Option<String> {
    let is_asked = trace.kernels().iter().any(|kernel| kernel.priority != 0);
    (is_asked && !Design::of(trace.gpu()).has_stream_priorities).then(|| {
        format!(
            "Stream priorities need compute capability 3.5 and this GPU has {}, so kernels go in \
             the order in which they become ready.",
            trace.gpu().capability
        )
    })
}

fn streams(trace: &Trace) -> Option<String> {
    let first = trace.kernels().first()?;
    let is_asked = trace.kernels().iter().any(|it| it.stream != first.stream);
    (is_asked && trace.gpu().limits.resident_kernels == 1).then(|| {
        "Before Fermi a GPU runs one kernel at a time, so kernels in different streams can't overlap."
            .to_owned()
    })
}

/// The hazard of assigning work by `%smid`.
fn undone_items(trace: &Trace) -> Option<String> {
    let mut kernels = trace.kernels().iter().enumerate();
    kernels.find_map(|(index, kernel)| {
        let items = Reasons(trace).log(index).items.as_ref()?;
        let items = matches!(items.order, ItemOrder::Drawn { .. }).then_some(items.count)?;
        let done: u64 = trace.items_by_sm(index)?.iter().sum();
        (done < items && kernel.end_ps.is_some()).then(|| {
            format!(
                "{} left {} of its {} items undone. They belong to SMs that got none of its blocks. \
                 CUDA does not promise that every SM gets a block.",
                kernel_subject(trace, index),
                count(items - done),
                count(items)
            )
        })
    })
}
