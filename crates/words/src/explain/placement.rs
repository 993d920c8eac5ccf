//! Why a block went to its SM.

use blockwave_base::text::{Sentence, plural};
use blockwave_gpu::design::Design;
use blockwave_gpu::{Floorplan, Scheduler};
use blockwave_trace::{BlockRun, Placement, Reasons, Rule, Trace};

use super::cause::home_name;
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
        Rule::Dealt if trace.gpu().sms_per_tpc > 1 => {
            "because the groups of SMs get blocks in turn".to_owned()
        }
        Rule::Dealt => "because the SMs get blocks in turn".to_owned(),
        Rule::Cluster => "together with the rest of its cluster".to_owned(),
        Rule::Streak => "because a block has just made room there".to_owned(),
        _ => format!("which has {}", most_room(trace, run)),
    };
    format!("{} goes to SM {}, {why}.", subject(trace, run), run.sm)
}

/// It holds where several SMs have equally much, too.
fn most_room(trace: &Trace, run: &BlockRun) -> &'static str {
    match is_capped(trace, trace.kernels()[run.id.kernel].process) {
        true => "the most free room among the allowed SMs",
        false => "the most free room",
    }
}

/// One line for a block whose SM the picture doesn't show.
pub fn unseen_move(trace: &Trace, run: &BlockRun, is_arrival: bool) -> String {
    let verb = match is_arrival {
        true => "goes to",
        false => "has finished, and leaves",
    };
    format!("{} {verb} an SM outside this view.", subject(trace, run))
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
        1 if !Reasons(trace).has_chunks() => format!("Block {}", run.id.index),
        _ => format!(
            "Block {} of {}",
            run.id.index,
            kernel_label(trace, run.id.kernel)
        ),
    }
}

pub(super) fn placement(trace: &Trace, run: &BlockRun) -> Sentence {
    let went = Sentence::new("It went to ").strong(format!("SM {}", run.sm));
    let Some(Placement { rule, after }) = Reasons(trace).placement(run) else {
        return went.text(".");
    };
    let room = most_room(trace, run);
    match (rule, after) {
        (Rule::Unknown, _) => went.text(" on the real GPU."),
        (Rule::Cluster, _) => {
            let size = Reasons(trace).cluster(run.id.kernel).unwrap_or(1);
            let first = run.id.index - run.id.index % u64::from(size);
            went.text(format!(
                ". Blocks {first} to {} are one cluster, so they started together, on {size} SMs of one {}.",
                first + u64::from(size) - 1,
                home_name(trace, run.id.kernel)
            ))
        }
        (Rule::Dealt, _) => went.text(dealt(trace, run)),
        (_, Some(before)) => {
            let label = block_label(trace, before.id, run.id.kernel);
            went.text(" when ")
                .block(before.id, label)
                .text(match rule {
                    Rule::MostRoom => format!(" finished there. That SM then had {room}."),
                    _ => " finished there.".to_owned(),
                })
        }
        (Rule::Streak, None) => went.text(", which had room for it."),
        (_, None) => went.text(format!(
            ", which had {room}. Among equal SMs, the GPU follows a fixed order."
        )),
    }
}

fn dealt(trace: &Trace, run: &BlockRun) -> String {
    let (unit, tpc) = match trace.gpu().sms_per_tpc {
        1 => ("SM", String::new()),
        sms => (
            "TPC",
            format!(
                ", in TPC {} (a texture processing cluster is a group of {sms} SMs)",
                run.sm / sms
            ),
        ),
    };
    match trace.scheduler() {
        Scheduler::BatchPerTpc => {
            format!("{tpc}. The whole grid is dealt to the {unit}s in turn, before any block runs.")
        }
        _ => format!("{tpc}. Each batch is dealt to the {unit}s in turn."),
    }
}

/// How the grouping of SMs into GPCs bore on where a block went.
pub(super) fn layout_rule(trace: &Trace, run: &BlockRun) -> Option<Sentence> {
    let floorplan = Floorplan::of(trace.gpu())?;
    let process = trace.kernels()[run.id.kernel].process;
    let ties = match floorplan.has_lone_tpcs() {
        true => {
            "Among SMs with equal room, an H100 takes those outside the GPCs first, then the even ones, then the odd ones"
        }
        false => "Among SMs with equal room, an H100 takes the even ones first, then the odd ones",
    };
    let rule = match (
        Reasons(trace).placement(run)?.rule,
        Reasons(trace).claimed_gpcs(process),
    ) {
        (Rule::Unknown | Rule::Dealt, _) => return None,
        (Rule::Cluster, _) => {
            "The blocks of a cluster always stay within one (measured).".to_owned()
        }
        (_, Some(most_gpcs)) => format!(
            "This MPS client claims SMs in pairs as its blocks land. It may claim up to {} in at most {}, \
             so it can't use free SMs elsewhere (measured).",
            trace.processes()[process].sm_count,
            plural(most_gpcs, "GPC")
        ),
        (Rule::MostRoom, _) => format!("{ties} (measured)."),
        (Rule::Burst, _) => {
            format!("{ties}. A kernel's first blocks are then numbered GPC by GPC (measured).")
        }
        (Rule::Streak, _) => format!(
            "When many blocks end at once, an H100 refills the SMs that it hears from first. Here \
             one SM gets up to {} blocks in a row, so some SMs run more than others (fitted to measurements).",
            Design::of(trace.gpu()).quirks.refills_in_a_row?
        ),
    };
    let place = match (floorplan.gpc_of(run.sm as usize), floorplan.gpcs()) {
        (None, _) => "one of the few outside the GPCs".to_owned(),
        (Some(gpc), 1) => format!("in GPC {gpc}, the only one"),
        (Some(gpc), gpcs) => format!("in GPC {gpc}, one of {gpcs}"),
    };
    Some(Sentence::new(format!(
        "SM {} is {place}. A GPC (graphics processing cluster) is a group of SMs. {rule}",
        run.sm
    )))
}
