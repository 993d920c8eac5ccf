//! The figures and the sentence above the chip, or the reason that there are none.

use blockwave_sim::figures::{self, Figure};
use blockwave_sim::launch::LaunchError;
use blockwave_sim::text::{Span, duration};
use blockwave_sim::{SimError, coverage, explain, work};
use blockwave_state::{Run, Shared};
use yew::prelude::*;

use super::disclosure::Layout;
use super::editor::Editor;
use crate::run::Reveal;
use crate::ui::{sentence, sets};

#[derive(Properties, PartialEq)]
pub struct HeadlineProps {
    pub editor: Editor,
    pub run: Option<Run>,
    pub error: Option<Shared<SimError>>,
    pub progress: Option<f64>,
    pub reveal: Reveal,
    pub layout: Layout,
    pub is_detailed: bool,
    pub open_details: Callback<bool>,
}

/// The figure whose working is open, by its position among the cards or in the sentence.
#[derive(Clone, Copy, PartialEq)]
enum Opened {
    Card(usize),
    InSentence(usize),
}

/// The names by which a lesson asks for the cards.
const CARDS: [&str; 4] = ["time", "per-sm", "waves", "fullness"];

#[component]
pub fn Headline(props: &HeadlineProps) -> Html {
    let opened = use_state_eq(|| None::<Opened>);
    let (editor, is_revealed) = (&props.editor, props.reveal == Reveal::All);
    let error = (props.error.as_deref()).filter(|_| props.reveal != Reveal::Nothing);
    let run = props.run.as_ref().filter(|_| error.is_none());
    let figures = (run.filter(|_| props.is_detailed))
        .map(|run| figures::headline(run, editor.index.min(run.scenario().kernels.len() - 1)))
        .unwrap_or_default();
    let shown = (figures.iter().enumerate()).filter(|(index, _)| props.layout.shows(CARDS[*index]));
    let cards: Vec<Html> = shown
        .map(|(index, figure)| card(props, &opened, index, figure))
        .collect();
    let worked = run
        .filter(|_| is_revealed && props.progress.is_none())
        .map(|run| (run, explain::worked_summary(run)));
    let status = match (error, &worked) {
        (Some(SimError::Launch(refusal)), _) => refusal_in_words(refusal, editor),
        (Some(SimError::Invalid(error)), _) => {
            html!(<><strong>{"This can't be simulated. "}</strong>{&error.message}</>)
        }
        _ if !is_revealed => html!("The results are hidden for now."),
        (_, Some((run, worked))) => summary(run, worked, &props.layout, &opened),
        _ => html!("Simulating…"),
    };
    let working = match opened.filter(|_| is_revealed) {
        Some(Opened::Card(index)) => {
            (figures.get(index)).map(|it| html!(<><strong>{it.name}{". "}</strong>{&it.working}</>))
        }
        Some(Opened::InSentence(index)) => worked
            .as_ref()
            .and_then(|it| it.1.workings.get(index))
            .map(Html::from),
        None => None,
    };
    let premise = (worked.as_ref().map(|it| it.1.premise.as_str()))
        .filter(|premise| !props.is_detailed && !premise.is_empty());
    let (is_detailed, open_details) = (props.is_detailed, props.open_details.clone());
    html! {
        <div class={classes!("headline", error.is_some().then_some("refused"))} data-control="figures">
            if let Some(title) = &editor.scenario.title { <h2 class="title">{title}</h2> }
            <div class="summary">
                <div>
                    <p role="status">{status}</p>
                    if let Some(premise) = premise { <p class="premise">{premise}</p> }
                    if editor.scenario.kernels.len() == 1 && editor.kernel().host.as_ref().is_none_or(|host| host.chunks <= Some(1)) { <code class="launch detail">{coverage::launch(editor.kernel())}</code> }
                    if let Some(progress) = props.progress { <progress value={progress.to_string()} aria-label="Simulation" /> }
                </div>
                if props.layout == Layout::Calm {
                    <button type="button" class="details-switch" aria-expanded={is_detailed.to_string()} onclick={move |_| open_details.emit(!is_detailed)}>{"Details"}</button>
                }
            </div>
            if !cards.is_empty() { <div class="figures">{for cards}</div> }
            if let Some(working) = working { <p class="working">{working}</p> }
            if let Some(SimError::Launch(refusal)) = error { {way_out(refusal, editor)} }
            if error.is_some() && props.run.is_some() { <p class="hint">{"Below is the last launch that ran."}</p> }
        </div>
    }
}

fn card(
    props: &HeadlineProps,
    opened: &UseStateHandle<Option<Opened>>,
    index: usize,
    figure: &Figure,
) -> Html {
    let is_revealed = props.reveal == Reveal::All;
    let is_open = is_revealed && **opened == Some(Opened::Card(index));
    let has_note = is_revealed
        && !figure.note.is_empty()
        && (CARDS[index] != "per-sm" || props.layout.shows("occupancy"));
    html! {
        <button type="button" class="card figure" title="Show the working" disabled={!is_revealed} aria-expanded={is_open.to_string()}
            onclick={sets(opened, (!is_open).then_some(Opened::Card(index)))}>
            <span class="name">{figure.name}</span>
            <span class="value">{if is_revealed { &figure.value } else { "?" }}</span>
            if has_note { <span class="note">{&figure.note}</span> }
        </button>
    }
}

fn summary(
    run: &Run,
    worked: &explain::Worked,
    layout: &Layout,
    opened: &UseStateHandle<Option<Opened>>,
) -> Html {
    let is_lone = run.kernels().len() == 1 && run.deadlock().is_none();
    if is_lone && !layout.shows("waves") {
        return html!(<>{"This launch takes "}<strong>{duration(run.elapsed_ps())}</strong>{"."}</>);
    }
    let spans = &worked.sentence.0;
    // A line may break after any button, so each figure takes its punctuation with it.
    let split = |index: usize| match spans.get(index) {
        Some(Span::Text(text))
            if index > 0
                && text.starts_with(['.', ',', ':'])
                && matches!(spans[index - 1], Span::Strong(_)) =>
        {
            text.split_at(1)
        }
        Some(Span::Text(text) | Span::Strong(text) | Span::Code(text) | Span::Block(_, text)) => {
            ("", text.as_str())
        }
        None => ("", ""),
    };
    let mut figures = 0..;
    let span = |(index, span): (usize, &Span)| {
        let Span::Strong(text) = span else {
            return html!({ split(index).1 });
        };
        let this = figures.next().map(Opened::InSentence);
        let is_open = **opened == this;
        html! {
            <span class="unbroken">
                <button type="button" class="term" title="Show the working" aria-expanded={is_open.to_string()}
                    onclick={sets(opened, this.filter(|_| !is_open))}>{text}</button>
                {split(index + 1).0}
            </span>
        }
    };
    // With copies, the kernel's bottleneck need not be the job's.
    let is_whole_job = matches!(&run.scenario().kernels[..], [kernel] if kernel.host.is_none());
    let analysis = work::analyse(run, 0).filter(|_| is_whole_job);
    html! {
        <>
            {spans.iter().enumerate().map(span).collect::<Html>()}
            if let Some(analysis) = analysis { {" "}{sentence(&analysis.bottleneck.sentence(), None)} }
        </>
    }
}

fn refusal_in_words(refusal: &LaunchError, editor: &Editor) -> Html {
    let name = editor
        .scenario
        .kernels
        .get(refusal.kernel)
        .and_then(|kernel| kernel.name.as_ref());
    let which = name
        .filter(|_| editor.scenario.kernels.len() > 1)
        .map_or("this launch".to_owned(), |name| format!("kernel {name}"));
    html! {
        <>
            if refusal.is_compile_error() {
                {format!("The code for {which} can't be compiled")}
            } else {
                {format!("CUDA refuses {which} with ")}<code><strong>{refusal.name}</strong></code>
            }
            if let Some(other) = refusal.also_named { {" ("}<code>{other}</code>{" under CUDA 13.0)"} }
            {". "}{&refusal.message}
        </>
    }
}

fn way_out(refusal: &LaunchError, editor: &Editor) -> Html {
    let Some(nearest) = refusal.nearest.clone() else {
        return Html::default();
    };
    let mut mended = (*editor.scenario).clone();
    mended.kernels[refusal.kernel] = nearest;
    html!(<button type="button" class="primary" onclick={editor.opens(mended)}>{format!("Launch {}", refusal.nearest_label)}</button>)
}
