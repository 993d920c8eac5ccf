//! The playground: knobs on the left, the run in the middle, and its reasons on the right.

mod controls;
mod editor;
mod examples;
mod headline;
mod inspector;
mod sweep;
mod tab;
mod toolbar;

use std::rc::Rc;

use blockwave_sim::Scenario;
use yew::prelude::*;

use self::controls::Controls;
use self::editor::Editor;
use self::headline::Headline;
use self::inspector::Inspector;
pub use self::tab::PlaygroundTab;
use crate::route::Step;
use crate::run::{Clock, Reveal, Run, Selection, Stage, use_clock, use_concealed};
use crate::ui::stores;

#[derive(Properties, PartialEq)]
pub struct PlaygroundProps {
    pub scenario: Rc<Scenario>,
    /// Always with a usable scenario.
    pub on_edit: Callback<(Scenario, Step)>,
    /// Plays beside `scenario`.
    #[prop_or_default]
    pub pinned: Option<Rc<Scenario>>,
    #[prop_or_default]
    pub reveal: Reveal,
    /// The name of the view to turn to beneath the chip.
    #[prop_or_default]
    pub view: Option<&'static str>,
    /// Goes above the run.
    #[prop_or_default]
    pub notice: Html,
    /// Goes above the inspector.
    #[prop_or_default]
    pub aside: Html,
    #[prop_or_default]
    pub class: Classes,
    /// Is told of each finished run and its clock.
    #[prop_or_default]
    pub on_run: Callback<Option<(Run, Clock)>>,
}

#[component]
pub fn Playground(props: &PlaygroundProps) -> Html {
    let is_hidden = props.reveal == Reveal::Nothing;
    let outcome = use_concealed(Some(props.scenario.clone()), is_hidden);
    let pinned = use_concealed(props.pinned.clone(), is_hidden);
    let named = [
        ("This run", outcome.run.as_ref()),
        ("Pinned", pinned.current()),
    ];
    let runs: Vec<(AttrValue, Run)> = named
        .into_iter()
        .filter_map(|(name, run)| Some((name.into(), run?.clone())))
        .collect();
    let autoplay = !is_hidden && outcome.error.is_none();
    let clock = use_clock(runs.iter().map(|(_, run)| run.clone()).collect(), autoplay);
    use_effect_with((outcome.current().cloned(), clock.clone()), {
        let on_run = props.on_run.clone();
        move |(run, clock)| on_run.emit(run.clone().map(|run| (run, clock.clone())))
    });

    let picked = use_state_eq(Selection::default);
    let selection = runs
        .get(picked.run)
        .map_or_else(Selection::default, |(_, run)| picked.within(run));
    let kernel = use_state_eq(|| 0);
    let editor = Editor::new(
        props.scenario.clone(),
        *kernel,
        props.on_edit.clone(),
        stores(&kernel),
        use_mut_ref(|| props.scenario.clone()),
    );
    let sweep_view = sweep::use_sweep_view(&editor);
    let on_select = {
        let (picked, kernel, run) = (picked.clone(), kernel.clone(), outcome.run.clone());
        Callback::from(move |selection: Selection| {
            if let Some((id, run)) = selection
                .block
                .filter(|_| selection.run == 0)
                .zip(run.as_ref())
            {
                kernel.set(
                    run.kernels()
                        .get(id.kernel)
                        .map_or(0, |kernel| kernel.source),
                );
            }
            picked.set(selection);
        })
    };
    html! {
        <main class={classes!("playground", props.class.clone())}>
            <Controls editor={editor.clone()} reveal={props.reveal} />
            <div class={classes!("stage", outcome.error.is_some().then_some("stale"))}>
                {props.notice.clone()}
                <Headline editor={editor.clone()} run={outcome.run.clone()} error={outcome.error.clone().map(headline::Failure)}
                    progress={outcome.progress.or(pinned.progress)} reveal={props.reveal} />
                if let Some(error) = &pinned.error {
                    <p class="problem" role="alert">{format!("The pinned scenario doesn't run: {error}")}</p>
                }
                if !runs.is_empty() {
                    <Stage runs={runs.clone()} clock={clock.clone()} {selection} on_select={on_select.clone()} reveal={props.reveal} view={props.view} more_views={vec![sweep_view]} />
                }
            </div>
            <aside class="inspector" aria-label="Explanation">
                {props.aside.clone()}
                if props.reveal == Reveal::All {
                    <Inspector {editor} runs={runs.into_iter().map(|(_, run)| run).collect::<Vec<_>>()}
                        is_current={outcome.current().is_some()} {clock} {selection} {on_select} />
                }
            </aside>
        </main>
    }
}
