//! The list of recordings, which folds into a drop-down on a phone.

use yew::prelude::*;

use super::own::{self, OwnRecordings};
use super::{showcase, traces};
use crate::ui::{Choice, Entry, Select, section};

#[derive(Properties, PartialEq)]
pub(super) struct ChooserProps {
    pub own: OwnRecordings,
    /// A recording's id.
    pub shown: String,
    pub on_pick: Callback<String>,
}

#[component]
pub(super) fn Chooser(props: &ChooserProps) -> Html {
    let own = (props.own.iter())
        .map(|it| Choice::new(own::id(it), it.name.clone()).under("Your recordings"));
    let shipped = showcase::GROUPS.into_iter().flat_map(|(group, exhibits)| {
        (exhibits.iter()).map(move |it| Choice::new(it.id, it.title).under(group))
    });
    let own_trace =
        traces::own().map(|it| Choice::new(it.id(), it.name.clone()).under("Your trace"));
    let example =
        Choice::new(traces::EXAMPLE_ID, traces::EXAMPLE_TITLE).under("A profiler's trace");
    let choices: Vec<Choice> = own
        .chain(own_trace)
        .chain(shipped)
        .chain([example])
        .collect();
    let button = |choice: &Choice| {
        let id = choice.value.to_string();
        html! {
            <li><button type="button" aria-current={(id == props.shown).then_some("true")}
                onclick={props.on_pick.reform(move |_| id.clone())}>{&choice.label}</button></li>
        }
    };
    let groups: Html = (choices.chunk_by(|a, b| a.group == b.group))
        .map(|group| {
            section(
                group[0].group.unwrap_or_default(),
                html!(<ul>{for group.iter().map(button)}</ul>),
            )
        })
        .collect();
    let on_pick = props.on_pick.clone();
    let set = move |entry: Entry| {
        on_pick.emit(entry.text);
        Ok(())
    };
    html! {
        <nav class="controls recordings" aria-label="Recordings">
            <Select label="Recording" {choices} value={props.shown.clone()} {set} />
            {groups}
        </nav>
    }
}
