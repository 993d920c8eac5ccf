//! The left column: four knobs, and everything else folded away beneath them.

mod copies;
pub(super) mod gpu;
mod launch;
mod launches;
mod partitions;
pub(super) mod resources;
mod scheduling;
mod shapes;
mod sharing;
mod timing;

use blockwave_sim::SimError;
use blockwave_state::Shared;
use blockwave_state::unfolded::is_needed;
use web_sys::HtmlDetailsElement;
use yew::prelude::*;

use super::book_question::BookQuestionButton;
use super::disclosure::{Layout, use_disclosure};
use super::editor::Editor;
use crate::console::ConsoleDialog;
use crate::lessons::start_href;
use crate::paste::PasteDialog;
use crate::route::{use_route, use_scratch};
use crate::run::Reveal;
use crate::ui::{Field, Icon, Setter};

#[derive(Properties, PartialEq)]
pub struct ControlsProps {
    pub editor: Editor,
    pub reveal: Reveal,
    pub layout: Layout,
    pub refusal: Option<Shared<SimError>>,
}

#[component]
pub fn Controls(props: &ControlsProps) -> Html {
    let ControlsProps { editor, layout, .. } = props;
    let (route, is_revealed) = (use_route(), props.reveal == Reveal::All);
    // What the user has just typed is no news to them, so only a link, a file or an example opens a part.
    let is_arrival = use_scratch().bench.before_edit.is_none();
    let needs = |part| is_arrival && is_needed(part, &editor.scenario);
    let (is_open, open) = use_disclosure(
        "settings",
        layout,
        needs("settings") || route.place.wants_console,
    );
    let is_calm = *layout == Layout::Calm;
    let has_more = is_open || !is_calm;
    let has_several = editor.scenario.kernels.len() > 1;
    let has_rounds = editor.process().cpu_us > 0.0 || editor.process().repeat.is_some();
    let fold = |part: &'static str, summary: &'static str, body: fn(&Editor) -> Html| html!(if layout.shows(part) { <Fold {part} {summary} layout={layout.clone()} is_needed={needs(part)}>{body(editor)}</Fold> });
    html! {
        <section class="controls" aria-label="Settings">
            if has_several && layout.shows("kernels") { {launches::chooser(editor)} }
            <div class="knobs">
                if layout.shows("sms") { {gpu::sm_count(editor)} }
                <launch::Launch editor={editor.clone()} {is_revealed} layout={layout.clone()} {has_more} refusal={props.refusal.clone()} />
                if layout.shows("mps") { {sharing::percentage(editor, is_revealed)} }
            </div>
            if is_calm {
                <div class="ways-on">
                    <button type="button" class="link" aria-expanded={is_open.to_string()} onclick={move |_| open.emit(!is_open)}>
                        {if is_open { Icon::Down } else { Icon::Right }}{"More settings"}
                    </button>
                    <a href={start_href(&route)}>{"New to CUDA? Start here"}</a>
                </div>
            }
            <div class="more" hidden={!has_more}>
                <div class="chief-choices">
                    if layout.shows("gpu") { {gpu::choice(editor)} }
                    if layout.shows("timing") { {timing::view(editor)} }
                    if layout.shows("sharing") { {sharing::mode(editor)} }
                </div>
                <div>if has_several { {fold("streams", "Stream and process", launches::settings)} }</div>
                <div>if has_several || has_rounds { {fold("rounds", "CPU work and rounds", launches::rounds)} }</div>
                <div>{fold("copies", "Copies and chunks", copies::view)}</div>
                <div>{fold("resources", "Registers and shared memory", resources::view)}</div>
                <div>{fold("shapes", "2-D and 3-D shapes", shapes::view)}</div>
                <div>{fold("limits", "This GPU's limits", gpu::limits)}</div>
                <div>{fold("partitions", "Partitions and clusters", partitions::view)}</div>
                <div>{fold("scheduler", "Scheduler", scheduling::view)}</div>
                <div>if layout.shows("add") { <launches::Additions editor={editor.clone()} /> }</div>
                if !matches!(layout, Layout::Only(_)) { {dialogs(editor)} }
            </div>
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct FoldProps {
    part: &'static str,
    summary: &'static str,
    layout: Layout,
    is_needed: bool,
    children: Html,
}

#[component]
fn Fold(props: &FoldProps) -> Html {
    let (open, set_open) = use_disclosure(props.part, &props.layout, props.is_needed);
    let ontoggle =
        set_open.reform(|event: Event| event.target_unchecked_into::<HtmlDetailsElement>().open());
    html! {
        <details data-control={props.part} {open} {ontoggle}>
            <summary>{props.summary}</summary>
            <div class="fold">{props.children.clone()}</div>
        </details>
    }
}

fn dialogs(editor: &Editor) -> Html {
    html! {
        <div class="additions">
            <PasteDialog scenario={editor.scenario.clone()} gpu={editor.gpu.clone()} index={editor.index}
                on_scenario={editor.replaces("The paste changed your launch.")} />
            <BookQuestionButton class="link">{Html::from(Icon::Right)}</BookQuestionButton>
            <ConsoleDialog scenario={editor.scenario.clone()} kernel={editor.kernel().clone()}
                on_scenario={editor.replaces("The console's clients have replaced your run.")} />
        </div>
    }
}

fn field(label: &'static str, value: impl ToString, unit: &'static str, set: Setter) -> Html {
    html!(<Field {label} value={value.to_string()} {unit} {set} has_letters={!unit.is_empty()} />)
}

/// A field that may be left empty, which means `placeholder`.
fn optional_field(
    label: &'static str,
    value: Option<u32>,
    placeholder: impl ToString,
    set: Setter,
) -> Html {
    html!(<Field {label} value={value.map(|value| value.to_string()).unwrap_or_default()} placeholder={placeholder.to_string()} {set} has_letters=true />)
}

fn hint(text: impl Into<AttrValue>) -> Html {
    html!(<p class="hint">{text.into()}</p>)
}

/// The option that a list's entry names by its position.
fn picked<T: Clone>(options: &[T], text: &str) -> Result<T, String> {
    let option = text
        .parse()
        .ok()
        .and_then(|index: usize| options.get(index));
    option
        .cloned()
        .ok_or_else(|| "Pick one of the choices.".to_owned())
}

/// Why a click was refused, for as long as the scenario stays the same.
#[hook]
fn use_problem(editor: &Editor) -> UseStateHandle<Option<String>> {
    let problem = use_state_eq(|| None);
    let forget = problem.setter();
    use_effect_with(editor.scenario.clone(), move |_| forget.set(None));
    problem
}
