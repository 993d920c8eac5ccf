//! Says what the last edit threw away, and offers it back.

use blockwave_sim::differences;
use yew::prelude::*;

use super::editor::EditorProps;
use crate::route::use_scratch;
use crate::ui::{UndoNotice, sets};

#[component]
pub fn Losses(EditorProps { editor }: &EditorProps) -> Html {
    let dismissed = use_state_eq(|| None);
    let before_edit = use_scratch().bench.before_edit;
    let edit = before_edit.map(|before| (before, editor.scenario.clone()));
    let lost = (edit.as_ref().filter(|_| *dismissed != edit))
        .map(|(before, after)| differences::losses(before, after))
        .unwrap_or_default();
    let editor = editor.clone();
    html! {
        if !lost.is_empty() {
            <UndoNotice on_undo={move |()| editor.undo()} on_dismiss={sets(&dismissed, edit)}>{lost.join(" ")}</UndoNotice>
        }
    }
}
