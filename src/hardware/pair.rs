//! One recording and its simulation on one clock, under the figures that compare them.

use blockwave_formats::recording::{Comparison, Recording};
use blockwave_sim::text;
use blockwave_state::{Action, Prepared, Run, Shared};
use yew::prelude::*;

use super::differences::DifferencesView;
use super::report::{self, microseconds};
use crate::route::use_route;
use crate::run::{Selection, Stage, View, use_clock, use_simulation};
use crate::ui::{Notice, stores};

const RUN_NAMES: [&str; 2] = ["Measured", "Simulated"];

#[derive(Properties, PartialEq)]
pub(super) struct PairProps {
    pub recording: Shared<Recording>,
    pub title: AttrValue,
    pub caption: &'static str,
    pub notice: Html,
}

/// Give it a new key for each recording.
#[component]
pub(super) fn Pair(props: &PairProps) -> Html {
    let (route, recording) = (use_route(), &*props.recording);
    let scenario = use_memo((), |()| Prepared::from(recording.scenario.clone()));
    let outcome = use_simulation(Some((*scenario).clone()));
    let compared = use_memo(outcome.current().cloned(), |run| {
        let simulated = run.clone()?;
        Some(
            Comparison::new(recording, &simulated)
                .map(|(comparison, measured)| (comparison, [measured.into(), simulated])),
        )
    });
    let ready: Option<&(Comparison, [Run; 2])> = compared.iter().flatten().next();
    let runs: Vec<Run> = ready.map(|it| it.1.to_vec()).unwrap_or_default();
    let clock = use_clock(runs.clone(), true);
    let selection = use_state_eq(Selection::default);
    let refusal =
        (outcome.error.as_deref()).or((*compared).as_ref().and_then(|it| it.as_ref().err()));
    let open = route.does(Action::OpenRuns {
        scenario: (*scenario).clone(),
        pinned: None,
    });
    let named: Vec<(AttrValue, Run)> = RUN_NAMES
        .map(AttrValue::from)
        .into_iter()
        .zip(runs)
        .collect();
    html! {
        <>
            <div class="stage">
                {props.notice.clone()}
                <div class="headline">
                    <h2 class="title">{&props.title}</h2>
                    if let Some((comparison, _)) = ready { {figures(recording, comparison)} }
                    if !props.caption.is_empty() { <p>{props.caption}</p> }
                    if let Some(progress) = outcome.progress { <progress value={progress.to_string()} aria-label="Simulation" /> }
                </div>
                if let Some(error) = refusal { <Notice>{format!("This recording can't be compared. {error}")}</Notice> }
                if let Some((_, pair)) = ready {
                    <Stage runs={named} clock={clock.clone()} selection={*selection} on_select={stores(&selection)}
                        more_views={vec![View { name: "Differences", body: html!(<DifferencesView runs={pair.clone()} {clock} />) }]} />
                }
            </div>
            <aside class="inspector" aria-label="Explanation">
                if let Some((comparison, pair)) = ready {
                    if let Some(id) = selection.block { {report::block(RUN_NAMES, pair, id)} }
                    {report::error(recording, comparison, pair)}
                    {report::launches(recording, &pair[1])}
                    <div class="links"><button type="button" class="link" onclick={open}>{"Change it in the playground"}</button></div>
                }
                {report::record_your_own()}
            </aside>
        </>
    }
}

fn figures(recording: &Recording, comparison: &Comparison) -> Html {
    let (class, verdict) = match comparison.meets_target() {
        true => ("met", "within"),
        false => ("missed", "misses"),
    };
    let verdict = format!("{verdict} the {} target", text::percent(comparison.target));
    let card = |class: &'static str, name: &str, value: String, note: &str| {
        html! {
            <div class={classes!("card", "figure", class)}>
                <span class="name">{name}</span>{" "}<span class="value">{value}</span>{" "}<span class="note">{note}</span>
            </div>
        }
    };
    html! {
        <div class="figures" role="status">
            {card("", "Measured total", microseconds(recording.total_us()), "")}
            {card("", "Simulated total", microseconds(comparison.simulated_total_us()), "")}
            {card(class, "Error", Comparison::percent(comparison.error), &verdict)}
        </div>
    }
}
