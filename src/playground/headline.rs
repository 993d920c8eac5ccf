//! The figures and the sentence above the chip, or the reason that there are none.

use blockwave_sim::figures::{self, Figure};
use blockwave_sim::launch::LaunchError;
use blockwave_sim::{SimError, coverage, explain, work};
use blockwave_state::{Run, Shared};
use yew::prelude::*;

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
}

#[component]
pub fn Headline(props: &HeadlineProps) -> Html {
    let opened = use_state_eq(|| None::<usize>);
    let (editor, is_revealed) = (&props.editor, props.reveal == Reveal::All);
    let error = props
        .error
        .as_deref()
        .filter(|_| props.reveal != Reveal::Nothing);
    let run = props.run.as_ref().filter(|_| error.is_none());
    let figures = run
        .map(|run| figures::headline(run, editor.index.min(run.scenario().kernels.len() - 1)))
        .unwrap_or_default();
    let card = |(index, figure): (usize, &Figure)| {
        let is_open = is_revealed && *opened == Some(index);
        html! {
            <button type="button" class="card figure" title="Show the working" disabled={!is_revealed} aria-expanded={is_open.to_string()}
                onclick={sets(&opened, (!is_open).then_some(index))}>
                <span class="name">{figure.name}</span>
                <span class="value">{if is_revealed { &figure.value } else { "?" }}</span>
                if is_revealed && !figure.note.is_empty() { <span class="note">{&figure.note}</span> }
            </button>
        }
    };
    let status = match (error, run) {
        (Some(SimError::Launch(refusal)), _) => refusal_in_words(refusal, editor),
        (Some(SimError::Invalid(error)), _) => {
            html!(<><strong>{"This can't be simulated. "}</strong>{&error.message}</>)
        }
        _ if !is_revealed => html!("The results are hidden for now."),
        (_, Some(run)) if props.progress.is_none() => summary(run),
        _ => html!("Simulating…"),
    };
    let kernel = editor.kernel();
    html! {
        <div class={classes!("headline", error.is_some().then_some("refused"))} data-control="figures">
            if let Some(title) = &editor.scenario.title { <h2 class="title">{title}</h2> }
            if !figures.is_empty() { <div class="figures">{for figures.iter().enumerate().map(card)}</div> }
            if let Some(figure) = opened.filter(|_| is_revealed).and_then(|index| figures.get(index)) {
                <p class="working"><strong>{figure.name}{". "}</strong>{&figure.working}</p>
            }
            <div class="summary">
                if editor.scenario.kernels.len() == 1 {
                    <code class="launch">{coverage::launch(kernel)}</code>
                }
                <p role="status">{status}</p>
                if let Some(progress) = props.progress { <progress value={progress.to_string()} aria-label="Simulation" /> }
            </div>
            if let Some(SimError::Launch(refusal)) = error { {way_out(refusal, editor)} }
            if error.is_some() && props.run.is_some() { <p class="hint">{"Below is the last launch that ran."}</p> }
        </div>
    }
}

fn summary(run: &Run) -> Html {
    let analysis = work::analyse(run, 0).filter(|_| run.scenario().kernels.len() == 1);
    html! {
        <>
            {sentence(&explain::summary(run), None)}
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
