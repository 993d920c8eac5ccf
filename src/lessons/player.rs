//! Shows a step of a lesson, and notes when the last has been passed.

use std::rc::Rc;

use yew::prelude::*;

use super::Script;
use super::step::StepView;
use crate::progress;

#[derive(Properties, PartialEq)]
pub struct PlayerProps {
    pub script: Rc<Script>,
    /// Counts from 0, and may lie past the ending.
    pub step: usize,
    pub notices: Html,
}

#[component]
pub fn Player(
    PlayerProps {
        script,
        step,
        notices,
    }: &PlayerProps,
) -> Html {
    let steps = script.lesson.steps.len();
    let index = (*step).min(steps);
    let finished = script.listing.filter(|_| index == steps);
    use_effect_with(finished.map(|listing| listing.id), |id| {
        if let Some(id) = id {
            progress::change(|progress| progress.complete_lesson(id));
        }
    });
    // The key gives each step a fresh playground, with its own clock, folds and selection.
    html! {
        <div class="contents">
            <StepView key={index} script={script.clone()} {index} notices={notices.clone()} />
        </div>
    }
}
