//! The playground cut down for an iframe in course notes: four knobs and the run.

use blockwave_state::place::Frame;
use blockwave_state::{Action, Place};
use yew::prelude::*;

use crate::address;
use crate::playground::{Playground, use_playing};
use crate::route::use_route;
use crate::run::Reveal;
use crate::ui::Icon;

/// Edits here are trials, or the notes' own Back button would step through them.
#[component]
pub fn Embedded() -> Html {
    let route = use_route();
    let place = &route.place;
    let playing = use_playing(
        place.scenario.clone().unwrap_or_default(),
        place.pinned.clone(),
        Reveal::All,
    );
    let whole = Place {
        scenario: Some(playing.scenario.clone()),
        ..place.framed(Frame::Tabs)
    };
    html! {
        <div class="embedded">
            <Playground {playing} />
            <footer>
                <button type="button" class="link" onclick={route.does(Action::EndTrial)}>{"Reset"}</button>
                <a href={address::of(&whole)} target="_blank" rel="noopener" onclick={crate::ui::blocked::opens_tab(address::of(&whole))}>{Icon::Logo}{"Open in Blockwave"}</a>
            </footer>
        </div>
    }
}
