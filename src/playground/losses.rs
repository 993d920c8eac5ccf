//! Says what the last edit threw away, and offers it back.

use blockwave_sim::differences;
use yew::prelude::*;

use super::editor::EditorProps;
use crate::route::use_scratch;
use crate::ui::{UndoNotice, sets};

#[component]
pub fn Losses(EditorProps { editor }: &EditorProps) -> Html {
    let dismissed = use_state_eq(|| None);
    let bench = use_scratch().bench;
    let edit = (bench.before_edit).map(|before| (before, editor.scenario.clone()));
    let lost = match (
        edit.as_ref().filter(|_| *dismissed != edit),
        bench.edit_note,
    ) {
        (None, _) => Vec::new(),
        (_, Some(note)) => vec![note],
        (Some((before, after)), None) => differences::losses(before, after),
    };
    let editor = editor.clone();
    html! {
        if !lost.is_empty() {
            <UndoNotice on_undo={move |()| editor.undo()} on_dismiss={sets(&dismissed, edit)}>{lost.join(" ")}</UndoNotice>
        }
    }
}
