//! A lesson's last page.

use std::rc::Rc;

use blockwave_course::lesson::{Lesson, catalog};
use blockwave_sim::Scenario;
use yew::prelude::*;

use super::{LESSON_KEY, Script, href, list_href, prose};
use crate::route::Route;
use crate::ui::Icon;

pub fn view(lesson: &Lesson, route: &Route, scenario: Rc<Scenario>) -> Html {
    let explore = {
        let route = route.clone();
        move |_| route.open_in_playground((*scenario).clone())
    };
    html! {
        <>
            {prose(&lesson.remember)}
            if !lesson.limits.0.is_empty() {
                <h3>{"Where the model stops"}</h3>
                {prose(&lesson.limits)}
            }
            <h3>{"Go further"}</h3>
            <div class="links stacked">
                for recording in &lesson.recordings {
                    <a href={route.href(&[("tab", "hardware"), ("recording", &recording.id)])}>{format!("On a real H100: {}", recording.label)}</a>
                }
                if let Some(kind) = &lesson.exercise {
                    <a href={route.href(&[("tab", "exercises"), ("kind", kind)])}>{"Practise with exercises"}</a>
                }
                <button type="button" class="link" onclick={explore}>{"Open this run in the playground"}</button>
            </div>
        </>
    }
}

/// The next lesson or, after the last, the list.
pub fn onward(script: &Script, route: &Route) -> Html {
    let mut from_here = catalog()
        .iter()
        .skip_while(|it| Some(*it) != script.listing);
    let (href, label) = match from_here.nth(1) {
        Some(next) => (href(route, LESSON_KEY, next.id), "Next lesson"),
        None => (list_href(route), "All lessons"),
    };
    html!(<a class="button primary" {href}>{label}{Icon::Right}</a>)
}
