//! Which step of a lesson is on show, and the predictions made so far.

use std::collections::BTreeMap;
use std::rc::Rc;

use yew::prelude::*;

use super::step::StepView;
use super::{STEP_KEY, Script};
use crate::progress;
use crate::route::{Step, use_route};

#[derive(Properties, PartialEq)]
pub struct PlayerProps {
    pub script: Rc<Script>,
    pub notices: Html,
}

#[component]
pub fn Player(PlayerProps { script, notices }: &PlayerProps) -> Html {
    let route = use_route();
    let steps = script.lesson.steps.len();
    let index = route.position(STEP_KEY).min(steps);
    let answers = use_state(BTreeMap::<usize, usize>::new);
    let finished = script.listing.filter(|_| index == steps);
    use_effect_with(finished.map(|listing| listing.id), |id| {
        if let Some(id) = id {
            progress::change(|progress| progress.complete_lesson(id));
        }
    });
    let on_answer = {
        let answers = answers.clone();
        move |choice: usize| {
            let mut all = (*answers).clone();
            all.insert(index, choice);
            answers.set(all);
        }
    };
    let on_go = move |index: usize| route.set_position(Step::New, STEP_KEY, index);
    // The key gives each step a fresh playground, with its own clock, folds and selection.
    html! {
        <div class="contents">
            <StepView key={index} script={script.clone()} {index} answer={answers.get(&index).copied()} {on_answer} {on_go} notices={notices.clone()} />
        </div>
    }
}
