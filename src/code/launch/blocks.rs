//! One launch on the chip and the timeline.

use blockwave_sim::text::Sentence;
use blockwave_sim::{BlockId, explain};
use blockwave_state::{Action, Prepared, Run};
use yew::prelude::*;

use crate::code::zoom::{Aim, Zoom};
use crate::route::use_route;
use crate::run::{Selection, Stage, use_clock};
use crate::ui::{Icon, sentence, stores};

#[derive(Properties, PartialEq)]
pub struct BlocksProps {
    pub zoom: Zoom,
    pub run: Run,
    pub scenario: Prepared,
}

#[component]
pub fn Blocks(
    BlocksProps {
        zoom,
        run,
        scenario,
    }: &BlocksProps,
) -> Html {
    let route = use_route();
    let clock = use_clock(vec![run.clone()], true);
    let picked = use_state_eq(Selection::default);
    let (selection, on_select) = (picked.within(run), stores(&picked));
    let on_block = on_select.reform(move |id| selection.with_block(id));
    let open = route.does(Action::OpenRuns {
        scenario: scenario.clone(),
        pinned: None,
    });
    let runs = vec![(AttrValue::default(), run.clone())];
    html! {
        <>
            <div class="launch-summary">
                <p>{sentence(&explain::summary(run), Some(&on_block))}</p>
                <button type="button" onclick={open}>{"Open in the playground"}</button>
            </div>
            <div class="contents">
                <Stage {runs} {clock} {selection} on_select={on_select.clone()} is_plain=true />
            </div>
            <div class="contents">{story(zoom, run, selection, &on_select, &on_block)}</div>
        </>
    }
}

fn story(
    zoom: &Zoom,
    run: &Run,
    selection: Selection,
    on_select: &Callback<Selection>,
    on_block: &Callback<BlockId>,
) -> Html {
    let paragraphs = |sentences: Vec<Sentence>| html!(for words in &sentences { <p>{sentence(words, Some(on_block))}</p> });
    let deselect = on_select.reform(move |_| Selection {
        block: None,
        ..selection
    });
    html! {
        if let Some(id) = selection.block {
            <section class="card headed selected-block" aria-label="Selected block" aria-live="polite">
                <h2>{format!("Block {}", id.index)}</h2>
                {Icon::Close.button("Deselect", deselect)}
                {paragraphs(explain::block_story(run, id))}
                <p><button type="button" onclick={zoom.opens(id.index, Aim::Start)}>{format!("Look inside block {}", id.index)}</button></p>
            </section>
        } else if run.deadlock().is_some() {
            <section class="card headed">
                <h2>{"Who waits for whom?"}</h2>
                {paragraphs(explain::deadlock_story(run))}
            </section>
        }
    }
}
