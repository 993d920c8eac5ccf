//! The list of recordings, which folds into a drop-down on a phone.

use blockwave_formats::recording::Recording;
use blockwave_state::Shared;
use yew::prelude::*;

use super::showcase;
use crate::ui::{Choice, Entry, Select, section};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pick {
    Shipped(&'static str),
    /// Position among the files that the user has opened.
    Own(usize),
}

impl Pick {
    pub fn key(self) -> String {
        match self {
            Self::Shipped(id) => id.to_owned(),
            Self::Own(index) => index.to_string(),
        }
    }
}

#[derive(Properties, PartialEq)]
pub(super) struct ChooserProps {
    pub own: Vec<Shared<Recording>>,
    pub pick: Pick,
    pub on_pick: Callback<Pick>,
}

/// A group's heading, a recording's title, and the recording.
type Item = (&'static str, AttrValue, Pick);

#[component]
pub(super) fn Chooser(props: &ChooserProps) -> Html {
    let own = (props.own.iter().enumerate()).map(|(index, recording)| {
        (
            "Your recordings",
            recording.name.clone().into(),
            Pick::Own(index),
        )
    });
    let shipped = showcase::GROUPS.into_iter().flat_map(|(group, exhibits)| {
        exhibits
            .iter()
            .map(move |it| (group, it.title.into(), Pick::Shipped(it.id)))
    });
    let items: Vec<Item> = own.chain(shipped).collect();
    let button = |(_, title, pick): &Item| {
        let pick = *pick;
        html! {
            <li><button type="button" aria-current={(pick == props.pick).then_some("true")}
                onclick={props.on_pick.reform(move |_| pick)}>{title}</button></li>
        }
    };
    let groups = (items.chunk_by(|a, b| a.0 == b.0))
        .map(|group| section(group[0].0, html!(<ul>{for group.iter().map(button)}</ul>)));
    let choices: Vec<Choice> = (items.iter())
        .map(|(group, title, pick)| Choice::new(pick.key(), title.clone()).under(group))
        .collect();
    let set = {
        let (items, on_pick) = (items.clone(), props.on_pick.clone());
        Callback::from(move |entry: Entry| {
            let item = items.iter().find(|item| item.2.key() == entry.text);
            on_pick.emit(item.ok_or("There is no such recording.")?.2);
            Ok(())
        })
    };
    html! {
        <nav class="controls recordings" aria-label="Recordings">
            <Select label="Recording" {choices} value={props.pick.key()} {set} />
            {for groups}
        </nav>
    }
}
