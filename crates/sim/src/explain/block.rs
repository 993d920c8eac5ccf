//! One block's story: why it waited, why it went to its SM, and when it ran.

use super::waiting::{Wait, last_awaited, reason};
use super::{block_label, is_capped};
use crate::engine::{Claims, Floorplan};
use crate::plan::Timing;
use crate::scenario::Scheduler;
use crate::text::{Sentence, duration, plural};
use crate::{BlockId, BlockRun, Ps, Trace};

/// Empty for a block that doesn't exist.
pub fn block_story(trace: &Trace, id: BlockId) -> Vec<Sentence> {
    let kernel = trace.kernels().get(id.kernel);
    if kernel.is_none_or(|kernel| id.index >= kernel.grid.count()) {
        return Vec::new();
    }
    let Some(run) = trace.block(id) else {
        let why = match trace.launch(id.kernel).host_launch_ps {
            Some(_) => reason(trace, id.kernel, trace.end_ps()).clause(trace, id.kernel, true),
            None => "an earlier round of its process never ends".to_owned(),
        };
        return vec![
            Sentence::default()
                .strong("Never starts")
                .text(format!(": {why}.")),
        ];
    };
    let mut story = vec![
        waiting(trace, &run),
        placement(trace, &run),
        residence(trace, &run),
    ];
    story.extend(floorplan_rule(trace, &run));
    story.extend(flag(trace, &run));
    story.extend(items(trace, &run));
    story
}

fn waiting(trace: &Trace, run: &BlockRun) -> Sentence {
    let kernel = run.id.kernel;
    let launch_ps = trace.kernels()[kernel].launch_ps;
    if run.start_ps <= launch_ps {
        return Sentence::new("Started as soon as its kernel was launched.");
    }
    let waited = Sentence::new("Waited ").strong(duration(run.start_ps - launch_ps));
    if trace.is_recorded() {
        return waited.text(" after its kernel's launch.");
    }
    // The reason can change when the kernel becomes ready, and when it starts.
    let moments = [
        Some(launch_ps),
        trace.ready_ps(kernel),
        trace.kernels()[kernel].start_ps,
    ];
    let mut reasons: Vec<Wait> = (moments.into_iter().flatten())
        .filter(|&at_ps| at_ps < run.start_ps)
        .map(|at_ps| reason(trace, kernel, at_ps))
        .collect();
    let last = reason(trace, kernel, run.start_ps - 1);
    let is_brief = matches!(last, Wait::Dispatch | Wait::KernelGap | Wait::Turn(None));
    reasons.extend((!is_brief).then_some(last));
    if last == Wait::Dispatch && is_paced(trace, run) {
        reasons.retain(|reason| *reason != Wait::NoRoom { own_blocks: true });
        reasons.push(last);
    }
    reasons.dedup();
    if reasons.is_empty() {
        reasons.extend(last_awaited(trace, kernel).map(Wait::Stream).or(Some(last)));
    }
    let clauses: Vec<String> = (reasons.iter())
        .map(|reason| reason.clause(trace, kernel, false))
        .collect();
    waited.text(format!(": {}.", clauses.join("; then ")))
}

/// Whether the dispatch rate accounts for most of the time since the kernel started.
fn is_paced(trace: &Trace, run: &BlockRun) -> bool {
    let started_ps = trace.kernels()[run.id.kernel].start_ps.unwrap_or(0);
    run.id.index.saturating_mul(trace.overheads().dispatch_ps) > (run.start_ps - started_ps) / 2
}

fn placement(trace: &Trace, run: &BlockRun) -> Sentence {
    let went = Sentence::new("Went to ").strong(format!("SM {}", run.sm));
    let gpu = trace.gpu();
    let (unit, tpc) = match gpu.sms_per_tpc {
        1 => ("SM", String::new()),
        sms => ("TPC", format!(", in TPC {}", run.sm / sms)),
    };
    let process = trace.kernels()[run.id.kernel].process;
    let rival = if is_capped(trace, process) {
        "allowed SM"
    } else {
        "SM"
    };
    match (trace.scheduler(), made_room(trace, run)) {
        _ if trace.is_recorded() => went.text(" on the real GPU."),
        (Scheduler::Batch, _) => {
            went.text(format!("{tpc}: a batch is dealt to the {unit}s in turn."))
        }
        (Scheduler::BatchPerTpc, _) => went.text(format!(
            "{tpc}: the grid is dealt to the {unit}s in turn, before any block runs."
        )),
        (_, Some(before)) if Floorplan::of(gpu).is_some() => went
            .text(" when ")
            .block(before.id, block_label(trace, before.id, run.id.kernel))
            .text(" finished there."),
        (_, Some(before)) => went
            .text(" when ")
            .block(before.id, block_label(trace, before.id, run.id.kernel))
            .text(format!(" finished there; no {rival} had more room.")),
        (_, None) => went.text(format!(
            ": no {rival} had more room, and ties go by a fixed order."
        )),
    }
}

/// How the H100's grouping of SMs bore on where this block went.
fn floorplan_rule(trace: &Trace, run: &BlockRun) -> Option<Sentence> {
    let is_simulated = !trace.is_recorded() && trace.scheduler() == Scheduler::Dynamic;
    let floorplan = Floorplan::of(trace.gpu()).filter(|_| is_simulated)?;
    let kernel = &trace.kernels()[run.id.kernel];
    let place = match floorplan.gpc_of(run.sm as usize) {
        Some(gpc) => format!(
            "SM {} is in GPC {gpc}, one of {} groups of SMs.",
            run.sm,
            Floorplan::GPCS
        ),
        None => format!(
            "SM {} is one of the few outside the GPCs, the groups of SMs.",
            run.sm
        ),
    };
    let rule = match Claims::new(trace.plan(), kernel.process) {
        Some(claims) => format!(
            "This MPS client claims SMs in pairs as its blocks land, up to {} in at most {}, so free \
             SMs elsewhere are of no use to it (measured).",
            trace.processes()[kernel.process].sm_count,
            plural(claims.most_gpcs, "GPC")
        ),
        None if kernel.start_ps == Some(run.start_ps) => {
            "On an H100, ties go first to the SMs outside the GPCs, then to even SMs, then to odd \
             ones. A kernel's first blocks are then numbered GPC by GPC (measured)."
                .to_owned()
        }
        None => format!(
            "When many blocks end at once, an H100 refills the SMs that it hears from first, here \
             up to {} blocks at a time, so SMs run unequal counts (fitted to measurements).",
            Floorplan::REFILLS_IN_A_ROW
        ),
    };
    Some(Sentence::new(format!("{place} {rule}")))
}

/// The block whose end on this SM let this one in, if one did: best of all, the one in its slot.
fn made_room(trace: &Trace, run: &BlockRun) -> Option<BlockRun> {
    let kernel = &trace.kernels()[run.id.kernel];
    let process = &trace.processes()[kernel.process];
    let overheads = trace.overheads();
    let wave = u64::from(kernel.occupancy.blocks_per_sm * process.sm_count);
    let delay_ps = overheads.refill_ps + wave * overheads.dispatch_ps;
    let ready_ps = trace.ready_ps(run.id.kernel)?;
    let ended =
        (process.slots.clone()).filter_map(|slot| trace.previous_run(run.sm, slot, run.start_ps));
    ended
        .filter(|before| before.end_ps > ready_ps && run.start_ps - before.end_ps <= delay_ps)
        .max_by_key(|before| (before.slot == run.slot, before.end_ps))
}

fn residence(trace: &Trace, run: &BlockRun) -> Sentence {
    if !run.finished {
        return Sentence::new(format!(
            "Resident from {} on, for ever.",
            duration(run.start_ps)
        ));
    }
    let mut text = span(run.start_ps, run.end_ps);
    let paused_ps = trace.paused_ps(run);
    if paused_ps > 0 {
        text += &format!(
            ", and paused for {} of that while it was not its process's turn",
            duration(paused_ps)
        );
    }
    let is_paced = matches!(trace.plan_of(run.id.kernel).timing, Timing::Work(_));
    let pace = if is_paced {
        " Its speed depends on the blocks around it."
    } else {
        ""
    };
    Sentence::new(format!("Resident {text}.{pace}"))
}

/// `from 100 to 200 µs`, or `for 2 µs from 17.3 s` where rounding would hide the difference.
fn span(start_ps: Ps, end_ps: Ps) -> String {
    let (start, end) = (duration(start_ps), duration(end_ps));
    if end_ps - start_ps < end_ps / 20 {
        return format!("for {} from {start}", duration(end_ps - start_ps));
    }
    match (start.split_once(' '), end.split_once(' ')) {
        (Some((number, unit)), Some((_, end_unit))) if unit == end_unit || start_ps == 0 => {
            format!("from {number} to {end}")
        }
        _ => format!("from {start} to {end}"),
    }
}

fn flag(trace: &Trace, run: &BlockRun) -> Option<Sentence> {
    let wait = trace
        .plan_of(run.id.kernel)
        .wait
        .filter(|_| !trace.is_recorded())?;
    if run.id.index == wait.for_block {
        return Some(Sentence::new(
            "As it starts, it sets the flag that blocks wait for.",
        ));
    }
    let (lead, ending) = match trace.working_from(run) {
        Some(from_ps) if from_ps == run.start_ps => return None,
        Some(from_ps) => (
            format!(
                "Spun for {}, holding its slot, until ",
                duration(from_ps - run.start_ps)
            ),
            " set the flag.",
        ),
        None => (
            "Spins, holding its slot, on a flag that ".to_owned(),
            " never gets to set.",
        ),
    };
    let setter = BlockId {
        index: wait.for_block,
        ..run.id
    };
    let label = block_label(trace, setter, run.id.kernel);
    Some(Sentence::new(lead).block(setter, label).text(ending))
}

fn items(trace: &Trace, run: &BlockRun) -> Option<Sentence> {
    let how = match trace.plan_of(run.id.kernel).timing {
        _ if trace.is_recorded() => return None,
        Timing::Strided { .. } => "fixed in advance by the stride",
        Timing::Drawn { per_sm: true, .. } => "drawn from its own SM's list",
        Timing::Drawn { .. } => "drawn from the counter that all blocks share",
        Timing::Set(_) | Timing::Work(_) => return None,
    };
    Some(match trace.items(run).len() as u64 {
        0 => Sentence::new("It found no item to do, and ended at once."),
        items => Sentence::new("Did ")
            .strong(plural(items, "item"))
            .text(format!(", {how}.")),
    })
}
