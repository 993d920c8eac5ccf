//! The right column: why the run went as it did. What was just asked about comes first.

mod bottleneck;
mod comparison;
pub(super) mod fit;
mod queues;
mod sharing;

use blockwave_sim::text::Sentence;
use blockwave_sim::{BlockId, coverage, explain, figures};
use blockwave_state::{Prepared, Run};
use yew::prelude::*;

use super::editor::Editor;
use crate::run::{Clock, Selection};
use crate::ui::{Icon, section, sentence};

#[derive(Properties, PartialEq)]
pub struct InspectorProps {
    pub editor: Editor,
    /// This run, then any pinned one.
    pub runs: Vec<Run>,
    /// Whether the first run is the editor's scenario's.
    pub is_current: bool,
    /// Otherwise only the selected block is explained.
    pub is_detailed: bool,
    pub clock: Clock,
    pub selection: Selection,
    pub on_select: Callback<Selection>,
}

#[component]
pub fn Inspector(props: &InspectorProps) -> Html {
    let (editor, selection) = (&props.editor, props.selection);
    let run = props.runs.first().filter(|_| props.is_current);
    let on_block = props.on_select.reform(move |id| {
        Selection {
            run: 0,
            ..selection
        }
        .with_block(id)
    });
    let selected = selection.block.zip(props.runs.get(selection.run));
    let selected = selected.map(|(id, run)| block(props, run, id));
    if !props.is_detailed {
        return selected.unwrap_or_default();
    }
    html! {
        <>
            {selected}
            if let Some(run) = run {
                {lacks(run)}
                if let Some(pinned) = props.runs.get(1) { {comparison::view(pinned, run)} }
                if run.deadlock().is_some() { {section("Who waits for whom?", html!(<div data-control="deadlock">{paragraphs(&explain::deadlock_story(run), &on_block)}</div>))} }
                if run.kernels().len() > 1 { <queues::Queues run={run.clone()} clock={props.clock.clone()} /> }
                {sharing::view(run, editor.process_index())}
                {bottleneck::view(run, editor.index)}
            }
            {fit::view(editor, fit::suggestion(editor))}
            {section("The kernel", html!(<>
                <pre data-control="code"><code>{coverage::code(editor.kernel())}</code></pre>
                if editor.kernel().host.is_some() { <p class="hint">{"This code has one launch, and leaves out the copies and the chunks. The Code tab has an example with both."}</p> }
                if editor.kernel().cluster.is_some() { <p class="hint">{"This code leaves out the clusters. CUDA sets them with __cluster_dims__."}</p> }
                <div class="links">{editor.code_button()}</div>
                if selection.block.is_none() { <p class="hint">{"Select a block to see its elements, and why it ran where and when it did."}</p> }
            </>))}
            if let Some(run) = run { {next_steps(editor, run)}{overheads(run)} }
        </>
    }
}

fn block(props: &InspectorProps, run: &Run, id: BlockId) -> Html {
    let (selection, kernel) = (props.selection, &run.kernels()[id.kernel]);
    let on_block = props.on_select.reform(move |id| selection.with_block(id));
    let owner = if run.kernels().len() > 1 {
        format!(" of {}", explain::kernel_label(run, id.kernel))
    } else {
        String::new()
    };
    let story = [
        explain::block_story(run, id),
        coverage::story(&run.scenario().kernels[kernel.source], id.index),
    ]
    .concat();
    let actions = run.block(id).map(|placed| {
        let clock = props.clock.clone();
        let middle_ps = placed.start_ps.midpoint(placed.end_ps);
        let open = {
            let (clock, on_select) = (clock.clone(), props.on_select.clone());
            move |_| {
                if !(placed.start_ps..placed.end_ps).contains(&clock.time_ps()) {
                    clock.seek(middle_ps);
                }
                on_select.emit(Selection { sm: Some(placed.sm), ..selection });
            }
        };
        html! {
            <div class="links">
                <button type="button" class="link" onclick={move |_| clock.seek(placed.start_ps)}>{"Go to its start"}</button>
                <button type="button" class="link" onclick={open}>{format!("Open SM {}", placed.sm)}</button>
            </div>
        }
    });
    html! {
        <section class="headed selected-block" aria-label="Selected block" aria-live="polite">
            <h2>{format!("Block {}{owner}", id.index)}</h2>
            {Icon::Close.button("Deselect", props.on_select.reform(move |_| Selection { block: None, ..selection }))}
            {paragraphs(&story, &on_block)}
            {actions}
        </section>
    }
}

fn paragraphs(sentences: &[Sentence], on_block: &Callback<BlockId>) -> Html {
    html!(for words in sentences { <p>{sentence(words, Some(on_block))}</p> })
}

fn next_steps(editor: &Editor, run: &Run) -> Html {
    let steps: Vec<_> = (figures::try_next(run, editor.index).into_iter())
        .filter_map(|(label, scenario)| Some((label, Prepared::checked(scenario).ok()?)))
        .collect();
    if steps.is_empty() {
        return Html::default();
    }
    section(
        "Try next",
        html! {
            <div class="links stacked">
                for (label, scenario) in steps { <button type="button" class="link" onclick={editor.opens(scenario)}>{label}</button> }
            </div>
        },
    )
}

fn lacks(run: &Run) -> Html {
    html!(for note in explain::notes(run) { <p class="aside-note">{note}</p> })
}

fn overheads(run: &Run) -> Html {
    let notes = explain::overhead_notes(run);
    html! {
        if !notes.is_empty() {
            <details>
                <summary>{"What these times rest on"}</summary>
                <div class="fold">for note in notes { <p class="hint">{note}</p> }</div>
            </details>
        }
    }
}
