//! "Start here": from a `for` loop to blocks on SMs, with a picture at each step.

mod array;
mod empty_chip;
mod landing;

use blockwave_course::lesson::{Step, catalog, start};
use blockwave_state::{Action, Prepared};
use yew::prelude::*;

use self::array::{Launch, Looping};
use self::empty_chip::EmptyChip;
use self::landing::Landing;
use super::spotlight::use_spotlight;
use super::{frame, lesson_href, prose};
use crate::route::{Route, use_route};
use crate::ui::Icon;

/// In the order of the steps in `assets/start-here.toml`.
const PICTURES: [fn(&Step) -> Html; 6] = [
    |step| html!(<Looping launch={Launch::of(&step.scenario)} />),
    |step| array::threads(Launch::of(&step.scenario)),
    |step| array::blocks(Launch::of(&step.scenario)),
    |step| html!(<EmptyChip scenario={prepared(step)} />),
    |step| html!(<Landing scenario={prepared(step)} has_array=true />),
    |step| html!(<Landing scenario={prepared(step)} />),
];

#[derive(Properties, PartialEq)]
pub struct StartProps {
    /// Counts from 0, and may lie past the end.
    pub step: usize,
}

/// It needs a key for each step, as a lesson's step does.
#[component]
pub fn Start(props: &StartProps) -> Html {
    let (route, lesson) = (use_route(), use_memo((), |()| start()));
    let last = PICTURES.len() - 1;
    let index = props.step.min(last);
    let step = &lesson.steps[index];
    let picture = use_memo(index, |index| PICTURES[*index](step));
    use_spotlight(Vec::new(), false, false);
    html! {
        <div class="lesson-frame start">
            <section class="lesson" aria-label="Lesson">
                {frame::heading(&lesson.title, index, PICTURES.len(), &route)}
                <div class="lesson-text">
                    <h3 tabindex="-1">{&step.title}</h3>
                    {prose(&step.text)}
                    if index == last { {ways_on(step, &route)} }
                </div>
                <footer>
                    {frame::back(index, &route)}
                    <span class="hint" />
                    if index < last {
                        <button type="button" class="primary" onclick={route.does(Action::GoToStep(index + 1))}>{"Next"}{Icon::Right}</button>
                    }
                </footer>
            </section>
            <main class="stage plain">{(*picture).clone()}</main>
        </div>
    }
}

fn ways_on(step: &Step, route: &Route) -> Html {
    let explore = route.does(Action::OpenRuns {
        scenario: prepared(step),
        pinned: None,
    });
    html! {
        <div class="actions">
            <button type="button" class="primary" onclick={explore}>{"Open it in the playground"}</button>
            <a class="button" href={lesson_href(route, catalog()[0].id)}>{"Go to lesson 1"}</a>
        </div>
    }
}

fn prepared(step: &Step) -> Prepared {
    step.scenario.clone().into()
}
