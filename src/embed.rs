//! The playground cut down for an iframe in course notes: four knobs and the run.

use std::rc::Rc;

use blockwave_formats::link::Link;
use blockwave_sim::Scenario;
use yew::prelude::*;

use crate::playground::Playground;
use crate::route::{address_of, use_route};
use crate::ui::{Icon, sets, stores};

#[component]
pub fn Embedded() -> Html {
    let route = use_route();
    let original = use_memo(route.link().scenario.clone(), |scenario| {
        scenario.clone().unwrap_or_default()
    });
    let pinned = route.link().pinned.clone();
    // Edits stay out of the address, or the notes' own Back button would step through them.
    let edited = use_state(|| None::<Rc<Scenario>>);
    use_effect_with(original.clone(), {
        let edited = edited.setter();
        move |_| edited.set(None)
    });
    let scenario = (*edited).clone().unwrap_or(original);
    let whole = Link {
        scenario: Some((*scenario).clone()),
        pinned: pinned.clone(),
        ..Link::default()
    };
    html! {
        <div class="embedded">
            <Playground {scenario} pinned={pinned.map(Rc::new)} on_edit={stores(&edited).reform(|(scenario, _)| Some(Rc::new(scenario)))} />
            <footer>
                <button type="button" class="link" onclick={sets(&edited, None)}>{"Reset"}</button>
                <a href={address_of(&whole)} target="_blank" rel="noopener">{Icon::Logo}{"Open in Blockwave"}</a>
            </footer>
        </div>
    }
}

pub fn snippet(scenario: &Scenario, link: &Link) -> String {
    let address = address_of(&Link {
        scenario: Some(scenario.clone()),
        pinned: link.pinned.clone(),
        page: [("embed".to_owned(), "1".to_owned())].into(),
    });
    let source = address.replace('&', "&amp;").replace('"', "&quot;");
    format!(
        r#"<iframe src="{source}" title="Blockwave: blocks on a GPU" width="100%" height="600" loading="lazy"></iframe>"#
    )
}
