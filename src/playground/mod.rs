//! The playground: knobs on the left, the run in the middle, and its reasons on the right.

mod book_question;
mod controls;
mod disclosure;
mod editor;
mod examples;
mod headline;
mod inspector;
mod losses;
mod playing;
mod run_export;
mod sweep;
mod tab;
mod tiling;
mod toolbar;
mod ways;

use blockwave_state::Action;
use blockwave_state::unfolded::is_needed;
use yew::prelude::*;

use self::controls::Controls;
pub use self::controls::gpu::presets as gpu_choices;
pub use self::disclosure::Layout;
use self::disclosure::use_disclosure;
use self::editor::Editor;
use self::headline::Headline;
use self::inspector::Inspector;
use self::losses::Losses;
pub use self::playing::{Playing, use_playing};
pub use self::tab::PlaygroundTab;
use crate::route::{use_route, use_scratch};
use crate::run::{Reveal, Selection, Stage};
use crate::ui::Occasion;

#[derive(Properties, PartialEq)]
pub struct PlaygroundProps {
    pub playing: Playing,
    #[prop_or_default]
    pub layout: Layout,
    /// The name of the view to turn to beneath the chip.
    #[prop_or_default]
    pub view: Option<&'static str>,
    /// Goes above the run.
    #[prop_or_default]
    pub notice: Html,
    /// Goes above the inspector, and opens it.
    #[prop_or_default]
    pub aside: Option<Html>,
    #[prop_or_default]
    pub class: Classes,
    /// Is told of each edit.
    #[prop_or_default]
    pub on_edit: Callback<()>,
}

#[component]
pub fn Playground(props: &PlaygroundProps) -> Html {
    let (route, scratch) = (use_route(), use_scratch());
    let Playing {
        scenario,
        outcome,
        pinned,
        runs,
        clock,
        reveal,
    } = props.playing.clone();
    let picked = use_state_eq(Selection::default);
    let selection = runs
        .get(picked.run)
        .map_or_else(Selection::default, |(_, run)| picked.within(run));
    let layout = &props.layout;
    let wants_details = is_needed("details", &scenario) || runs.len() > 1 || props.aside.is_some();
    let (is_open, open_details) = use_disclosure("details", layout, wants_details);
    let is_detailed = is_open || *layout != Layout::Calm;
    let editor = Editor::new(
        scenario,
        &scratch.bench,
        route.clone(),
        props.on_edit.clone(),
    );
    let sweep_view = sweep::view(&editor);
    let on_select = {
        let (picked, run) = (picked.clone(), outcome.run.clone());
        Callback::from(move |selection: Selection| {
            if let Some((id, run)) = selection
                .block
                .filter(|_| selection.run == 0)
                .zip(run.as_ref())
            {
                let kernel = run.kernels().get(id.kernel);
                route.act(Action::ChooseKernel(
                    kernel.map_or(0, |kernel| kernel.source),
                ));
            }
            picked.set(selection);
        })
    };
    let tiling_view = (outcome.run.as_ref())
        .and_then(|run| tiling::view(run, editor.index, selection, &on_select));
    let more_views: Vec<_> = [sweep_view]
        .into_iter()
        .chain(tiling_view)
        .chain(ways::view(&editor))
        .collect();
    let view = props.view.or(editor.kernel().image.map(|_| tiling::NAME));
    let has_inspector = is_detailed || selection.block.is_some();
    let refusal = outcome.error.clone().filter(|_| reveal != Reveal::Nothing);
    html! {
        <main class={classes!("playground", props.class.clone(), (!is_detailed).then_some("plain"), (!has_inspector).then_some("uninspected"))}>
            <ContextProvider<Occasion> context={Occasion(scratch.actions)}>
                <Controls editor={editor.clone()} {reveal} layout={layout.clone()} {refusal} />
            </ContextProvider<Occasion>>
            <div class={classes!("stage", outcome.error.is_some().then_some("stale"))}>
                <Losses editor={editor.clone()} />
                {props.notice.clone()}
                <Headline editor={editor.clone()} run={outcome.run.clone()} error={outcome.error.clone()}
                    progress={outcome.progress.or(pinned.progress)} {reveal} layout={layout.clone()} {is_detailed} {open_details} />
                if let Some(error) = pinned.error.as_deref() {
                    <p class="problem" role="alert">{format!("The pinned scenario doesn't run: {error}")}</p>
                }
                if !runs.is_empty() {
                    <Stage runs={runs.clone()} clock={clock.clone()} {selection} on_select={on_select.clone()} {reveal} {view}
                        {more_views} is_plain={!is_detailed} has_charts={layout.shows("charts")} />
                }
            </div>
            <aside class="inspector" aria-label="Explanation">
                if is_detailed { {props.aside.clone()} }
                if reveal == Reveal::All && has_inspector {
                    <Inspector {editor} runs={runs.into_iter().map(|(_, run)| run).collect::<Vec<_>>()}
                        is_current={outcome.current().is_some()} {is_detailed} {clock} {selection} {on_select} />
                }
            </aside>
        </main>
    }
}
