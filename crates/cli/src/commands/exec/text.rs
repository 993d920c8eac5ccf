//! The report for people.

use blockwave_insight::Insight;
use blockwave_runtime::{Finding, Launch, Line, Outcome, Report};
use blockwave_sim::gpu::Gpu;
use blockwave_sim::text::{count, duration, plural};

/// Later launches are only counted.
const MOST_ROWS: usize = 20;

pub(super) fn report(report: &Report, gpu: &Gpu, has_saved_files: bool) -> String {
    let mut parts = vec![ending(report, gpu)];
    if !report.launches.is_empty() {
        parts.push(launches(&report.launches));
    }
    if report.sampled {
        parts.push(
            "The program is too large to execute in full, so only a sample of its blocks ran. The \
             times are for whole grids, but the values that it computed can't be trusted. To \
             execute every block, add --all."
                .to_owned(),
        );
    }
    parts.extend(report.notes.iter().map(|note| format!("Note: {note}")));
    if !report.files_written.is_empty() && !has_saved_files {
        let names: Vec<_> = report.files_written.iter().map(|it| &*it.name).collect();
        let names = names.join(", ");
        parts.push(format!(
            "The program wrote {names}. To keep its files, add --save-files FOLDER."
        ));
    }
    parts.extend(report.findings.iter().map(finding));
    parts.extend(match report.findings.len() as u64 {
        0 => (report.outcome == Outcome::Finished).then(|| "No mistakes were found.".to_owned()),
        1 => Some("1 mistake was found.".to_owned()),
        several => Some(format!("{} mistakes were found.", count(several))),
    });
    format!("\n{}", parts.join("\n\n"))
}

fn place(line: &Option<Line>) -> String {
    (line.as_ref()).map_or_else(String::new, |line| {
        format!("{}:{}: ", line.file, line.number)
    })
}

fn ending(report: &Report, gpu: &Gpu) -> String {
    let did = match report.outcome {
        Outcome::Finished => "finished",
        Outcome::Crashed => "crashed",
        Outcome::Deadlock => "ran into a deadlock",
        Outcome::Stopped => "was stopped",
    };
    let code = report
        .exit_code
        .map(|code| format!(", with exit code {code}"));
    let (time, code) = (duration(report.total_ps), code.unwrap_or_default());
    let mut text = format!(
        "{}: the program {did} after {time} of simulated time{code}.",
        gpu.name
    );
    if let Some(ending) = &report.ending {
        text += &format!("\n{}{}", place(&ending.line), ending.message);
        if ending.is_over_budget && !report.sampled {
            text += " To let it go on without a limit, add --all.";
        }
    }
    text
}

/// Like launches that follow one another share a row.
fn launches(all: &[Launch]) -> String {
    let shape = |it: &Launch| (it.blocks, it.threads, it.sampled);
    let groups = all.chunk_by(|one, next| one.name == next.name && shape(one) == shape(next));
    let groups: Vec<_> = groups.take(MOST_ROWS).collect();
    let mut rows = vec![format!(
        "{}, with estimated times:",
        launches_in_words(all.len())
    )];
    rows.extend(groups.iter().map(|group| row(group)));
    let rest = all.len() - groups.iter().map(|group| group.len()).sum::<usize>();
    if rest > 0 {
        rows.push(format!(
            "  and {} more, which --json lists",
            count(rest as u64)
        ));
    }
    rows.join("\n")
}

fn launches_in_words(launches: usize) -> String {
    match launches {
        1 => plural(1u32, "launch"),
        _ => format!("{} launches", count(launches as u64)),
    }
}

fn row(group: &[Launch]) -> String {
    let (first, launches) = (&group[0], group.len() as u64);
    let mean = duration(
        group
            .iter()
            .map(|it| (it.end_ps - it.start_ps) / launches)
            .sum(),
    );
    let time = match launches {
        1 => mean,
        _ => format!("{} times, {mean} on average", count(launches)),
    };
    let sampled = if first.sampled { " (sampled)" } else { "" };
    let reasons = Insight::of(first)
        .map(|it| reasons(&it))
        .unwrap_or_default();
    format!(
        "  {}<<<{}, {}>>>  {time}{sampled}{reasons}",
        first.name, first.blocks, first.threads
    )
}

/// The bottleneck, and the advice that gains most.
fn reasons(insight: &Insight) -> String {
    let advice = insight.advice.first().map(|advice| {
        let line = advice.site.map(|site| format!("Line {}: ", site.line));
        format!(
            "\n    {}{}",
            line.unwrap_or_default(),
            advice.in_words(insight.time_ps)
        )
    });
    format!("\n    {}{}", insight.sentence, advice.unwrap_or_default())
}

fn finding(finding: &Finding) -> String {
    let again = match finding.count {
        0 | 1 => String::new(),
        times => format!(" This was seen {} times on this line.", count(times)),
    };
    let (place, kind) = (place(&finding.line), finding.kind);
    format!(
        "{place}{kind}: {}{again}\n  {}",
        finding.message, finding.advice
    )
}
