//! What the program printed, or why it never started.

use blockwave_runtime::Report;
use blockwave_sim::text::{bytes, plural};
use blockwave_state::Shared;
use blockwave_state::work::{Executed, Executing, Refusal};
use yew::prelude::*;

use super::draft::Draft;
use super::editor::line_button;
use super::runner::Runner;
use super::verdict;
use super::zoom::Zoom;
use crate::ui::{UnderWay, files, with_code};

/// Of the start and of the end of a long output. More would take the browser too long to lay out.
const SHOWN_BYTES: usize = 30_000;
/// Of the end of the output, while it still grows.
const LIVE_BYTES: usize = 1000;
/// Of a faulty line, on each side of the error.
const QUOTED_CHARACTERS: usize = 40;

pub fn view(draft: &Draft, runner: &Runner, zoom: Option<&Zoom>) -> Html {
    let (state, before, log, after) = match (&runner.job, &runner.executed) {
        (Some(job), _) => {
            let progress = job.progress().unwrap_or(1.0);
            let state = html!(<UnderWay label={activity(&job.work())} {progress} on_stop={runner.stops()} />);
            (state, None, so_far(&job.work()), None)
        }
        (None, Some(executed)) => (
            verdict::headline(draft, executed),
            Some(verdict::details(draft, runner, executed, zoom)),
            printed(draft, executed),
            Some(downloads(executed)),
        ),
        (None, None) => {
            let state =
                html!(<span class="hint">{"Press Run to see what the program prints."}</span>);
            (state, None, Html::default(), None)
        }
    };
    let is_running = runner.job.is_some();
    html! {
        <div class="card output">
            <header>
                <h2>{"Output"}</h2>
                <div aria-live={if is_running { "off" } else { "polite" }}>{state}</div>
            </header>
            <div class="output-body" tabindex="0" role="group" aria-label="The run's report">
                <div>{before}</div>
                <div role="log" aria-label="Output" aria-busy={is_running.to_string()}>{log}</div>
                <div class="links">{after}</div>
            </div>
        </div>
    }
}

fn activity(work: &Executing) -> String {
    match work
        .execution()
        .map(|execution| execution.progress().kernel)
    {
        None => "Compiling".to_owned(),
        Some(None) => "Running on the host".to_owned(),
        Some(Some((name, _))) => format!("Running {name}"),
    }
}

fn so_far(work: &Executing) -> Html {
    let stdout = work.execution().map_or(&[][..], |it| it.stdout());
    let end = &stdout[stdout.len().saturating_sub(LIVE_BYTES)..];
    html!(<pre>{String::from_utf8_lossy(end).into_owned()}</pre>)
}

fn printed(draft: &Draft, executed: &Executed) -> Html {
    match &executed.result {
        Ok(report) => html! {
            <>
                <pre>{shortened(&report.stdout)}</pre>
                if !report.stderr.is_empty() { <pre class="stderr" title="Standard error">{shortened(&report.stderr)}</pre> }
            </>
        },
        Err(Refusal::Setup(message)) => html!(<p class="fault">{message}</p>),
        Err(Refusal::Source(error)) => html! {
            <div class="fault">
                <p>{line_button(draft, &error.file, error.line, error.column)}{format!(", column {}: ", error.column)}{with_code(&error.message)}</p>
                {quotation(&error.source_line, error.column)}
            </div>
        },
    }
}

/// The faulty line, with the character at `column` picked out.
fn quotation(line: &str, column: u32) -> Html {
    let characters: Vec<char> = line.chars().collect();
    let (before, rest) = characters.split_at((column.max(1) as usize - 1).min(characters.len()));
    let before = String::from_iter(&before[before.len().saturating_sub(QUOTED_CHARACTERS)..]);
    let after = String::from_iter(rest.iter().skip(1).take(QUOTED_CHARACTERS));
    let culprit = rest.first().unwrap_or(&' ').to_string();
    html!(<pre>{before.trim_start()}<mark>{culprit}</mark>{after}</pre>)
}

fn is_long(text: &str) -> bool {
    text.len() > 3 * SHOWN_BYTES
}

fn shortened(text: &str) -> Html {
    if !is_long(text) {
        return html!({ text });
    }
    let (start, rest) = text.split_at(text.floor_char_boundary(SHOWN_BYTES));
    let (middle, end) = rest.split_at(rest.floor_char_boundary(rest.len() - SHOWN_BYTES));
    let gap = plural(middle.chars().count() as u64, "character");
    html!(<>{start}<em>{format!("\n… {gap} are left out here …\n")}</em>{end}</>)
}

fn downloads(executed: &Shared<Executed>) -> Html {
    let Ok(report) = &executed.result else {
        return Html::default();
    };
    let button = |label: String, save: Box<dyn Fn(&Report)>| {
        let executed = executed.clone();
        let onclick = move |_| executed.result.iter().for_each(&save);
        html!(<button type="button" class="link" {onclick}>{label}</button>)
    };
    let written = report
        .files_written
        .iter()
        .enumerate()
        .map(|(index, file)| {
            let size = bytes(file.bytes.len() as u64);
            let save = move |report: &Report| {
                let file = &report.files_written[index];
                files::save(&file.name, "application/octet-stream", &file.bytes);
            };
            button(format!("Save {} ({size})", file.name), Box::new(save))
        });
    let whole = (is_long(&report.stdout) || is_long(&report.stderr)).then(|| {
        let save = |report: &Report| {
            let text = [&*report.stdout, &*report.stderr].concat();
            files::save("output.txt", "text/plain", text.as_bytes());
        };
        button("Save the whole output".to_owned(), Box::new(save))
    });
    whole.into_iter().chain(written).collect()
}
