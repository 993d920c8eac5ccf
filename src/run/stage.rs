//! One run, or two on one clock: the chip, playback, and the charts beneath.

use blockwave_scene::axis::Window;
use blockwave_state::Run;
use yew::prelude::*;

use super::block_table::BlockTable;
use super::chip_view::ChipView;
use super::clock::Clock;
use super::per_sm_view::PerSmView;
use super::props::{Reveal, RunProps};
use super::selection::Selection;
use super::timeline_view::TimelineView;
use super::transport::Transport;
use super::zoom::use_zoom;
use crate::ui::sets;

/// A further choice beside the timeline and the table.
#[derive(Clone, PartialEq)]
pub struct View {
    pub name: &'static str,
    pub body: Html,
}

#[derive(Properties, PartialEq)]
pub struct StageProps {
    /// Each with its name, which shows where there are two.
    pub runs: Vec<(AttrValue, Run)>,
    pub clock: Clock,
    pub selection: Selection,
    pub on_select: Callback<Selection>,
    #[prop_or_default]
    pub reveal: Reveal,
    #[prop_or_default]
    pub more_views: Vec<View>,
    /// The name of the view to turn to whenever this changes.
    #[prop_or_default]
    pub view: Option<&'static str>,
    /// Only the timeline and the chief buttons.
    #[prop_or_default]
    pub is_plain: bool,
    #[prop_or(true)]
    pub has_charts: bool,
}

#[component]
pub fn Stage(props: &StageProps) -> Html {
    let chosen = use_state_eq(|| props.view);
    use_effect_with(props.view, {
        let chosen = chosen.clone();
        move |view| {
            if view.is_some() {
                chosen.set(*view);
            }
        }
    });
    let followed = props.selection.block.map(|id| (props.selection.run, id));
    use_effect_with((props.clock.clone(), followed), |(clock, followed)| {
        clock.follow(*followed)
    });
    let whole = Window::up_to(
        props
            .runs
            .iter()
            .map(|(_, run)| run.end_ps())
            .max()
            .unwrap_or(0),
    );
    let zoom = use_zoom(whole, Some(props.clock.clone()));

    let runs: Vec<RunProps> = (0..props.runs.len())
        .map(|index| run_props(props, index))
        .collect();
    let each = |view: &dyn Fn(RunProps) -> Html| html!(for run in &runs { <div class="pane">{named(run)}{view(run.clone())}</div> });
    let mut views = vec![
        View {
            name: "Timeline",
            body: each(&|of| html!(<TimelineView {of} zoom={zoom.clone()} />)),
        },
        View {
            name: "Blocks by SM",
            body: each(&|of| html!(<PerSmView ..of />)),
        },
        View {
            name: "Table",
            body: each(&|of| html!(<BlockTable ..of />)),
        },
    ];
    views.extend(props.more_views.iter().cloned());
    let current = views
        .iter()
        .position(|view| Some(view.name) == *chosen && !props.is_plain)
        .unwrap_or(0);
    let is_pair = (runs.len() > 1).then_some("pair");
    html! {
        <>
            <div class={classes!("card", "chips", is_pair)} data-control="chip">{each(&|of| html!(<ChipView ..of />))}</div>
            if props.reveal != Reveal::Nothing { <Transport clock={props.clock.clone()} /> }
            if props.reveal == Reveal::All && props.has_charts {
                <div class={classes!("card", "charts", is_pair)} data-control="charts">
                    <h2 class="chart-title">{"When each SM is busy"}</h2>
                    <div class="chart-bar detail">
                        <div class="tabs" role="group" aria-label="View">
                            for (index, view) in views.iter().enumerate() {
                                <button type="button" aria-pressed={(index == current).to_string()} onclick={sets(&chosen, Some(view.name))}>{view.name}</button>
                            }
                        </div>
                        if current == 0 { {zoom.buttons()} }
                    </div>
                    {views[current].body.clone()}
                </div>
            }
        </>
    }
}

fn run_props(props: &StageProps, index: usize) -> RunProps {
    let (name, run) = &props.runs[index];
    RunProps {
        name: if props.runs.len() > 1 {
            name.clone()
        } else {
            AttrValue::default()
        },
        run: run.clone(),
        clock: props.clock.clone(),
        selection: if props.selection.run == index {
            props.selection.within(run)
        } else {
            Selection {
                run: index,
                ..Selection::default()
            }
        },
        on_select: props.on_select.clone(),
        reveal: props.reveal,
    }
}

fn named(run: &RunProps) -> Html {
    html!(if !run.name.is_empty() { <h2 class="run-name">{&run.name}</h2> })
}
