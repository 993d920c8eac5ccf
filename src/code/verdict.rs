//! How a run ended, the mistakes that it found, and how far its values can be trusted.

use blockwave_runtime::{Finding, Line, Outcome, Report};
use blockwave_sim::text::plural;
use blockwave_state::work::{Executed, Refusal};
use yew::prelude::*;

use super::draft::Draft;
use super::editor::line_button;
use super::runner::Runner;
use super::zoom::{Aim, Zoom};
use crate::ui::with_code;

const ADDED_MAIN: &str = "Your code had a kernel but no main, so Blockwave has added one at the \
                          end. You can edit it like the rest.";

/// One short line, beside the heading.
pub fn headline(draft: &Draft, executed: &Executed) -> Html {
    let (words, is_well) = match &executed.result {
        Ok(report) => (
            summary(report),
            report.outcome == Outcome::Finished && report.findings.is_empty(),
        ),
        Err(Refusal::Source(error)) if error.is_unsupported => (
            "The program uses something that Blockwave doesn't support.".to_owned(),
            false,
        ),
        Err(Refusal::Source(_)) => ("The program doesn't compile.".to_owned(), false),
        Err(Refusal::Setup(_)) => ("The program could not start.".to_owned(), false),
    };
    html! {
        <p class="verdict">
            <span class={classes!((!is_well).then_some("unwell"))}>{words}</span>
            if *draft.project != *executed.project { <em>{" You have made changes since this run."}</em> }
        </p>
    }
}

fn summary(report: &Report) -> String {
    let ending = match (report.outcome, report.exit_code) {
        (Outcome::Finished, None | Some(0)) => "The program finished.".to_owned(),
        (Outcome::Finished, Some(code)) => format!("The program ended with exit code {code}."),
        (Outcome::Crashed, _) => "The program crashed.".to_owned(),
        (Outcome::Deadlock, _) => "The program is in a deadlock.".to_owned(),
        (Outcome::Stopped, _) => "The program was stopped.".to_owned(),
    };
    match report.findings.len() as u64 {
        0 if report.outcome != Outcome::Finished || report.sampled => ending,
        0 => format!("{ending} Blockwave found no mistakes."),
        found => format!("{ending} Blockwave found {}.", plural(found, "mistake")),
    }
}

/// What must be read before the output.
pub fn details(draft: &Draft, runner: &Runner, executed: &Executed, zoom: Option<&Zoom>) -> Html {
    let report = executed.result.as_ref().ok();
    let added = executed.has_added_main().then_some(ADDED_MAIN);
    let notes = report.iter().flat_map(|report| &report.notes);
    html! {
        <div class="remarks">
            if let Some(report) = report {
                {sampling(runner, report)}
                {findings(draft, report, zoom)}
                {ending(draft, runner, report)}
            }
            for note in added.into_iter().chain(notes.map(String::as_str)) { <p class="aside-note">{with_code(note)}</p> }
        </div>
    }
}

/// Such as "out of bounds".
pub fn kind(finding: &Finding) -> String {
    finding.kind.replace('-', " ")
}

fn sampling(runner: &Runner, report: &Report) -> Html {
    html! {
        if report.sampled {
            <div class="fault offer">
                <p>
                    <strong>{"The computed values can't be trusted. "}</strong>
                    {"This program does a lot of work, so Blockwave ran only a sample of its blocks. The times are still for the whole grid."}
                </p>
                <button type="button" onclick={runner.runs(true)}>{"Run all blocks"}</button>
            </div>
        }
    }
}

fn findings(draft: &Draft, report: &Report, zoom: Option<&Zoom>) -> Html {
    let item = |(position, finding): (usize, &Finding)| {
        let opening = zoom.zip(finding.parties.first()).map(|(zoom, &party)| {
            let zoom = zoom.clone();
            move |_| zoom.open_party(&party, Aim::Mistake(position, 0))
        });
        let other = (finding.other_line.as_ref()).filter(|_| finding.other_line != finding.line);
        html! {
            <li class="fault">
                <p>
                    {place(draft, finding.line.as_ref())}
                    <strong>{kind(finding)}</strong>
                    if let Some(other) = other { {", with "}{line_button(draft, &other.file, other.number, 1)} }
                </p>
                <p>{with_code(&finding.message)}</p>
                <p>{with_code(&finding.advice)}</p>
                if let Some(onclick) = opening { <p><button type="button" {onclick}>{"Show the moment"}</button></p> }
            </li>
        }
    };
    html!(if !report.findings.is_empty() { <ul aria-label="Mistakes">{for report.findings.iter().enumerate().map(item)}</ul> })
}

fn ending(draft: &Draft, runner: &Runner, report: &Report) -> Html {
    html! {
        if let Some(ending) = &report.ending {
            <div class="fault offer">
                <p>{place(draft, ending.line.as_ref())}{with_code(&ending.message)}</p>
                if ending.is_over_budget && !report.sampled {
                    <button type="button" onclick={runner.runs(true)}>{"Run with no limit"}</button>
                }
            </div>
        }
    }
}

fn place(draft: &Draft, line: Option<&Line>) -> Html {
    html!(if let Some(line) = line {
        {
            line_button(draft, &line.file, line.number, 1)
        }
        { ": " }
    })
}
