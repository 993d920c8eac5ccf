//! Why a block went to its SM.

use blockwave_base::text::{Sentence, plural};
use blockwave_gpu::design::Design;
use blockwave_gpu::{Floorplan, Scheduler};
use blockwave_trace::{BlockRun, Placement, Reasons, Rule, Trace};

use super::{block_label, is_capped, kernel_label};

/// One line for a block on its way to its SM.
pub fn arrival(trace: &Trace, run: &BlockRun) -> String {
    let why = match Reasons(trace)
        .placement(run)
        .map_or(Rule::Unknown, |it| it.rule)
    {
        Rule::Unknown => {
            return format!(
                "{} went to SM {} on the real GPU.",
                subject(trace, run),
                run.sm
            );
        }
        Rule::Dealt if trace.gpu().sms_per_tpc > 1 => "the groups of SMs get blocks in turn",
        Rule::Dealt => "the SMs get blocks in turn",
        Rule::Streak => "a block has just made room there",
        _ if is_capped(trace, trace.kernels()[run.id.kernel].process) => {
            "no SM that it may use has more room"
        }
        _ => "no SM has more room",
    };
    format!(
        "{} goes to SM {}, because {why}.",
        subject(trace, run),
        run.sm
    )
}

/// One line for a block on its way from its SM.
pub fn departure(trace: &Trace, run: &BlockRun) -> String {
    format!(
        "{} has finished, and leaves SM {}.",
        subject(trace, run),
        run.sm
    )
}

fn subject(trace: &Trace, run: &BlockRun) -> String {
    match trace.scenario().kernels.len() {
        1 => format!("Block {}", run.id.index),
        _ => format!(
            "Block {} of {}",
            run.id.index,
            kernel_label(trace, run.id.kernel)
        ),
    }
}

pub(super) fn placement(trace: &Trace, run: &BlockRun) -> Sentence {
    let went = Sentence::new("Went to ").strong(format!("SM {}", run.sm));
    let Some(Placement { rule, after }) = Reasons(trace).placement(run) else {
        return went.text(".");
    };
    let rival = match is_capped(trace, trace.kernels()[run.id.kernel].process) {
        true => "allowed SM",
        false => "SM",
    };
    match (rule, after) {
        (Rule::Unknown, _) => went.text(" on the real GPU."),
        (Rule::Dealt, _) => went.text(dealt(trace, run)),
        (_, Some(before)) => {
            let label = block_label(trace, before.id, run.id.kernel);
            went.text(" when ")
                .block(before.id, label)
                .text(match rule {
                    Rule::MostRoom => format!(" finished there; no {rival} had more room."),
                    _ => " finished there.".to_owned(),
                })
        }
        (Rule::Streak, None) => went.text(", which had room for it."),
        (_, None) => went.text(format!(
            ": no {rival} had more room, and ties go by a fixed order."
        )),
    }
}

fn dealt(trace: &Trace, run: &BlockRun) -> String {
    let (unit, tpc) = match trace.gpu().sms_per_tpc {
        1 => ("SM", String::new()),
        sms => ("TPC", format!(", in TPC {}", run.sm / sms)),
    };
    match trace.scheduler() {
        Scheduler::BatchPerTpc => {
            format!("{tpc}: the grid is dealt to the {unit}s in turn, before any block runs.")
        }
        _ => format!("{tpc}: a batch is dealt to the {unit}s in turn."),
    }
}

/// How the grouping of SMs into GPCs bore on where a block went.
pub(super) fn layout_rule(trace: &Trace, run: &BlockRun) -> Option<Sentence> {
    let floorplan = Floorplan::of(trace.gpu())?;
    let process = trace.kernels()[run.id.kernel].process;
    let ties = match floorplan.has_lone_tpcs() {
        true => {
            "On an H100, ties go first to the SMs outside the GPCs, then to even SMs, then to odd ones"
        }
        false => "On an H100, ties go first to even SMs, then to odd ones",
    };
    let rule = match (
        Reasons(trace).placement(run)?.rule,
        Reasons(trace).claimed_gpcs(process),
    ) {
        (Rule::Unknown | Rule::Dealt, _) => return None,
        (_, Some(most_gpcs)) => format!(
            "This MPS client claims SMs in pairs as its blocks land, up to {} in at most {}, so free \
             SMs elsewhere are of no use to it (measured).",
            trace.processes()[process].sm_count,
            plural(most_gpcs, "GPC")
        ),
        (Rule::MostRoom, _) => format!("{ties} (measured)."),
        (Rule::Burst, _) => {
            format!("{ties}. A kernel's first blocks are then numbered GPC by GPC (measured).")
        }
        (Rule::Streak, _) => format!(
            "When many blocks end at once, an H100 refills the SMs that it hears from first, here \
             up to {} blocks at a time, so SMs run unequal counts (fitted to measurements).",
            Design::of(trace.gpu()).quirks.refills_in_a_row?
        ),
    };
    let place = match (floorplan.gpc_of(run.sm as usize), floorplan.gpcs()) {
        (None, _) => "one of the few outside the GPCs, the groups of SMs".to_owned(),
        (Some(gpc), 1) => format!("in GPC {gpc}, the only group of SMs"),
        (Some(gpc), gpcs) => format!("in GPC {gpc}, one of {gpcs} groups of SMs"),
    };
    Some(Sentence::new(format!("SM {} is {place}. {rule}", run.sm)))
}
