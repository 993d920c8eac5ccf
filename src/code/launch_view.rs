//! One launch on the chip and the timeline.

use blockwave_sim::text::Sentence;
use blockwave_sim::{BlockId, explain};
use blockwave_state::work::Executed;
use blockwave_state::{Action, Prepared, Run, Shared};
use yew::prelude::*;

use crate::route::use_route;
use crate::run::{Selection, Stage, use_clock, use_simulation};
use crate::ui::{Icon, sentence, stores};

#[derive(Properties, PartialEq)]
pub struct LaunchViewProps {
    pub executed: Shared<Executed>,
    /// The launch's position in the report.
    pub index: usize,
}

#[component]
pub fn LaunchView(props: &LaunchViewProps) -> Html {
    let route = use_route();
    let scenario = use_memo(
        (props.executed.clone(), props.index),
        |(executed, index)| {
            let launch = executed.result.as_ref().ok()?.launches.get(*index)?;
            launch.scenario.clone().map(Prepared::from)
        },
    );
    let outcome = use_simulation((*scenario).clone());
    let clock = use_clock(outcome.current().into_iter().cloned().collect(), true);
    let picked = use_state_eq(Selection::default);
    let (Some(run), Some(scenario)) = (outcome.current(), &*scenario) else {
        let words = match (&outcome.error, outcome.progress) {
            (Some(error), _) => format!("This launch can't be drawn. {}", **error),
            (None, Some(_)) => "Placing the blocks…".to_owned(),
            (None, None) => "Blockwave has kept no picture of this launch.".to_owned(),
        };
        return html!(<div class="card no-launches"><p>{words}</p></div>);
    };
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
            <div class="contents">{story(run, selection, &on_select, &on_block)}</div>
        </>
    }
}

fn story(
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
            </section>
        } else if run.deadlock().is_some() {
            <section class="card headed">
                <h2>{"Who waits for whom?"}</h2>
                {paragraphs(explain::deadlock_story(run))}
            </section>
        }
    }
}
