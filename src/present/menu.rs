//! The toolbar's way into present mode.

use std::rc::Rc;

use blockwave_course::sequence::{READY, Slide};
use blockwave_sim::Scenario;
use yew::prelude::*;

use super::builder::Builder;
use super::draft::use_draft;
use super::{THIS_RUN, start};
use crate::route::use_route;
use crate::ui::{Dialog, Menu, sets};

#[derive(Properties, PartialEq)]
pub struct PresentMenuProps {
    pub scenario: Rc<Scenario>,
}

#[component]
pub fn PresentMenu(PresentMenuProps { scenario }: &PresentMenuProps) -> Html {
    let (route, draft) = (use_route(), use_draft());
    let is_open = use_state_eq(|| false);
    let current = Slide {
        scenario: (**scenario).clone(),
        pinned: route.link().pinned.clone(),
        ..Slide::default()
    };
    let presents = |what: &'static str| {
        let route = route.clone();
        move |_| start(&route, what)
    };
    let add = {
        let (draft, current) = (draft.clone(), current.clone());
        sets(&is_open, true).reform(move |_| draft.add(current.clone()))
    };
    html! {
        <>
            <Menu label="Present">
                <button type="button" onclick={presents(THIS_RUN)}>{"Present this run"}</button>
                for (id, name, _) in READY { <button type="button" onclick={presents(id)}>{name}</button> }
                <h2>{"Your own sequence"}</h2>
                <button type="button" onclick={add}>{"Add this run"}</button>
                <button type="button" onclick={sets(&is_open, true)}>{"Edit, open or present it"}</button>
            </Menu>
            <Dialog title="Your sequence" class="builder" is_open={*is_open} on_close={sets(&is_open, false)}>
                if *is_open { <Builder {draft} {current} on_close={sets(&is_open, false)} /> }
            </Dialog>
        </>
    }
}
