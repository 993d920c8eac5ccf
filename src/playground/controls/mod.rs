//! The left column: four knobs, and everything else folded away beneath them.

mod gpu;
mod launch;
mod launches;
mod resources;
mod scheduling;
mod sharing;
mod timing;

use yew::prelude::*;

use super::editor::Editor;
use crate::console::ConsoleDialog;
use crate::paste::PasteDialog;
use crate::run::Reveal;
use crate::ui::{Field, Setter, section};

#[derive(Properties, PartialEq)]
pub struct ControlsProps {
    pub editor: Editor,
    pub reveal: Reveal,
}

#[component]
pub fn Controls(ControlsProps { editor, reveal }: &ControlsProps) -> Html {
    let is_revealed = *reveal == Reveal::All;
    let has_several = editor.scenario.kernels.len() > 1;
    let has_rounds = editor.process().cpu_us > 0.0 || editor.process().repeat.is_some();
    html! {
        <section class="controls" aria-label="Settings">
            {section("GPU", gpu::choice(editor))}
            {section("Launch", html!(<>
                if has_several { {launches::chooser(editor)} }
                <launch::Launch editor={editor.clone()} {is_revealed} />
                {timing::view(editor)}
            </>))}
            {section("Sharing", sharing::view(editor, is_revealed))}
            <div class="more">
                if has_several { {fold("streams", "Stream and process", launches::settings(editor))} }
                if has_several || has_rounds { {fold("rounds", "CPU work and rounds", launches::rounds(editor))} }
                {fold("resources", "Registers and shared memory", resources::view(editor))}
                {fold("shapes", "2-D and 3-D shapes", launch::shapes(editor))}
                {fold("limits", "This GPU's limits", gpu::limits(editor))}
                {fold("scheduler", "Scheduler", scheduling::view(editor))}
                <launches::Additions editor={editor.clone()} />
                {dialogs(editor)}
            </div>
        </section>
    }
}

fn dialogs(editor: &Editor) -> Html {
    html! {
        <div class="additions">
            <PasteDialog scenario={editor.scenario.clone()} gpu={editor.gpu.clone()} index={editor.index}
                on_scenario={editor.replaces("The paste changed your launch.")} />
            <ConsoleDialog scenario={editor.scenario.clone()} kernel={editor.kernel().clone()}
                on_scenario={editor.replaces("The console's clients have replaced your run.")} />
        </div>
    }
}

fn fold(control: &'static str, summary: &'static str, body: Html) -> Html {
    html!(<details key={control} data-control={control}><summary>{summary}</summary><div class="fold">{body}</div></details>)
}

fn field(label: &'static str, value: impl ToString, unit: &'static str, set: Setter) -> Html {
    html!(<Field {label} value={value.to_string()} {unit} {set} />)
}

/// A field that may be left empty, which means `placeholder`.
fn optional_field(
    label: &'static str,
    value: Option<u32>,
    placeholder: impl ToString,
    set: Setter,
) -> Html {
    html!(<Field {label} value={value.map(|value| value.to_string()).unwrap_or_default()} placeholder={placeholder.to_string()} {set} />)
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
