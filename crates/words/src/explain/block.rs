//! One block's story: why it waited, why it went to its SM, and when it ran.

use blockwave_base::text::{Sentence, duration, plural};
use blockwave_base::{BlockId, Ps};
use blockwave_trace::{BlockRun, ItemOrder, Pace, Reasons, Trace};

use super::block_label;
use super::cause::{all_clauses, clause_at};
use super::placement::{layout_rule, placement};

/// Empty for a block that doesn't exist, or of which nothing is known.
pub fn block_story(trace: &Trace, id: BlockId) -> Vec<Sentence> {
    let kernel = trace.kernels().get(id.kernel);
    if kernel.is_none_or(|kernel| id.index >= kernel.grid.count()) {
        return Vec::new();
    }
    let Some(run) = trace.block(id) else {
        let why = match Reasons(trace).log(id.kernel).host_launch_ps {
            Some(_) => clause_at(trace, id.kernel, trace.end_ps()),
            None => Some("an earlier round of its process never ends".to_owned()),
        };
        let never = |why| {
            Sentence::new("This block ")
                .strong("never starts")
                .text(format!(", because {why}."))
        };
        return why.map(never).into_iter().collect();
    };
    let mut story = vec![
        waiting(trace, &run),
        placement(trace, &run),
        residence(trace, &run),
    ];
    story.extend(layout_rule(trace, &run));
    story.extend(flag(trace, &run));
    story.extend(items(trace, &run));
    story
}

fn waiting(trace: &Trace, run: &BlockRun) -> Sentence {
    let kernel = run.id.kernel;
    let launch_ps = trace.kernels()[kernel].launch_ps;
    if run.start_ps <= launch_ps {
        return Sentence::new("This block started as soon as its kernel was launched.");
    }
    let waited = Sentence::new("This block waited ").strong(duration(run.start_ps - launch_ps));
    match trace.is_recorded() {
        true => waited.text(" after its kernel's launch."),
        false => waited.text(format!(
            ", because {}.",
            all_clauses(trace, kernel, run.start_ps)
        )),
    }
}

fn residence(trace: &Trace, run: &BlockRun) -> Sentence {
    if !run.finished {
        return Sentence::new(format!(
            "It stays there for ever, from {} on.",
            duration(run.start_ps)
        ));
    }
    let mut text = span(run.start_ps, run.end_ps);
    let paused_ps = trace.paused_ps(run);
    if paused_ps > 0 {
        text += &format!(
            ". For {} of that time it was paused, because its process had to wait for its turn",
            duration(paused_ps)
        );
    }
    let is_paced = Reasons(trace).log(run.id.kernel).pace == Pace::Work;
    let pace = if is_paced {
        " Its speed depends on the blocks around it."
    } else {
        ""
    };
    Sentence::new(format!("It was resident there {text}.{pace}"))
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
    let flag = Reasons(trace).log(run.id.kernel).flag?;
    if run.id.index == flag.setter {
        return Some(Sentence::new(
            "As it starts, it sets the flag that blocks wait for.",
        ));
    }
    let (lead, ending) = match Reasons(trace).working_from(run) {
        Some(from_ps) if from_ps == run.start_ps => return None,
        Some(from_ps) => (
            format!(
                "It kept its slot and waited in a loop for {}, until ",
                duration(from_ps - run.start_ps)
            ),
            " set the flag.",
        ),
        None => (
            "It keeps its slot and waits in a loop, for a flag that ".to_owned(),
            " never gets to set.",
        ),
    };
    let setter = BlockId {
        index: flag.setter,
        ..run.id
    };
    let label = block_label(trace, setter, run.id.kernel);
    Some(Sentence::new(lead).block(setter, label).text(ending))
}

fn items(trace: &Trace, run: &BlockRun) -> Option<Sentence> {
    let how = match Reasons(trace).log(run.id.kernel).items.as_ref()?.order {
        ItemOrder::BlockEach => return None,
        ItemOrder::Strided => "which the stride fixed in advance",
        ItemOrder::Drawn { per_sm: true, .. } => "which it took from its own SM's list",
        ItemOrder::Drawn { .. } => "which it took from the counter that all blocks share",
    };
    Some(match trace.items(run).len() as u64 {
        0 => Sentence::new("It found no item to do, and ended at once."),
        items => Sentence::new("It did ")
            .strong(plural(items, "item"))
            .text(format!(", {how}.")),
    })
}
