//! A problem's run in the playground, with the problem beside it.

use std::rc::Rc;

use blockwave_course::exercise::Problem;
use blockwave_state::{Action, Prepared};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::figures;
use super::statement::statement;
use crate::playground::{Playground, use_playing};
use crate::route::use_route;
use crate::run::Reveal;
use crate::ui::with_code;

#[derive(Properties, PartialEq)]
pub struct WatchProps {
    pub problem: Rc<Problem>,
    pub back_href: AttrValue,
}

#[component]
pub fn Watch(props: &WatchProps) -> Html {
    let (route, problem) = (use_route(), &props.problem);
    let original = Prepared::from(problem.scenario.clone().unwrap_or_default());
    let playing = use_playing(original.clone(), None, Reveal::All);
    let back = use_node_ref();
    use_effect_with(back.clone(), |back| {
        back.cast::<HtmlElement>().map(|link| link.focus());
    });
    let notice = html! {
        <div class="actions">
            <a class="button primary" ref={back} href={&props.back_href}>{"Back to the problem"}</a>
            if playing.scenario == original {
                <span class="hint">{"Try any change here. Your answers are kept."}</span>
            } else {
                <button type="button" onclick={route.does(Action::EndTrial)}>{"Undo my changes"}</button>
            }
        </div>
    };
    let question = html! {
        <details open=true class="asked">
            <summary>{"The problem"}</summary>
            {statement(problem, &figures::chip)}
            for (index, part) in problem.parts.iter().enumerate() { <p>{problem.letter(index)}{with_code(&part.label)}</p> }
        </details>
    };
    html! {
        <Playground {playing} {notice} aside={Some(question)} class="watching" />
    }
}
