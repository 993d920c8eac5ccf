//! The buttons that take a warp through its steps.

use blockwave_replay::{Replay, Step};
use blockwave_sim::text::count;
use blockwave_state::Shared;
use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::code::editor;
use crate::code::zoom::Zoom;
use crate::ui::{Icon, sets};

/// Long enough to read a line.
const STEP_MS: u32 = 900;

#[derive(Properties, PartialEq)]
pub struct TransportProps {
    pub zoom: Zoom,
    pub replay: Shared<Replay>,
    pub step: usize,
    pub on_step: Callback<usize>,
}

fn has_breakpoint(zoom: &Zoom, step: &Step) -> bool {
    let (file, line) = zoom.line(step.site);
    editor::has_breakpoint(file, line)
}

#[component]
pub fn Transport(
    TransportProps {
        zoom,
        replay,
        step,
        on_step,
    }: &TransportProps,
) -> Html {
    let (is_playing, missed) = (use_state_eq(|| false), use_state_eq(|| None::<usize>));
    let (step, next) = (*step, replay.next(*step));
    use_effect_with((*is_playing, step), {
        let (zoom, replay, on_step, is_playing) = (
            zoom.clone(),
            replay.clone(),
            on_step.clone(),
            is_playing.clone(),
        );
        move |&(plays, _)| {
            let timer = plays.then(|| {
                Timeout::new(STEP_MS, move || {
                    let goes_on = |&next: &usize| {
                        replay.next(next).is_some() && !has_breakpoint(&zoom, &replay.steps[next])
                    };
                    is_playing.set(next.as_ref().is_some_and(goes_on));
                    next.inspect(|&next| on_step.emit(next));
                })
            });
            || drop(timer)
        }
    });
    // A disabled button would lose the focus, so one that leads nowhere only says so.
    let goes = |name: Html, target: Option<usize>| {
        let (on_step, is_playing) = (on_step.clone(), is_playing.clone());
        let onclick = move |_| {
            is_playing.set(false);
            target.inspect(|&target| on_step.emit(target));
        };
        html!(<button type="button" aria-disabled={target.is_none().to_string()} {onclick}>{name}</button>)
    };
    let to_breakpoint = {
        let (zoom, replay, on_step, missed) = (
            zoom.clone(),
            replay.clone(),
            on_step.clone(),
            missed.clone(),
        );
        move |_| match replay.next_where(step, |it| has_breakpoint(&zoom, it)) {
            Some(target) => on_step.emit(target),
            None => missed.set(Some(step)),
        }
    };
    let ((own, place), warps) = (replay.place_of(step), replay.warps.len());
    let barrier = replay.next_where(step, |it| it.ends_at_barrier);
    let onward = if barrier.is_some() {
        "To the next barrier"
    } else {
        "To the end"
    };
    let next_warp = replay
        .in_warp(step, (replay.steps[step].warp + 1) % warps)
        .filter(|_| warps > 1);
    html! {
        <div class="stepping" role="group" aria-label="Steps of the warp">
            <button type="button" class="primary" aria-disabled={next.is_none().to_string()} onclick={sets(&is_playing, !*is_playing && next.is_some())}>
                if *is_playing { {Icon::Pause}{"Pause"} } else { {Icon::Play}{"Play"} }
            </button>
            {goes(html!("Back"), replay.previous(step))}
            {goes(html!("Step"), next)}
            {goes(html!({onward}), barrier.or(next.and(own.last().copied())))}
            <button type="button" onclick={to_breakpoint}>{"To a breakpoint"}</button>
            {goes(html!("Next warp"), next_warp)}
            <span class="hint">{format!("Step {} of {}", count(place as u64 + 1), count(own.len() as u64))}</span>
            if *missed == Some(step) {
                <p class="problem" role="alert">{"This warp comes to no breakpoint after this step. To set one, click a line's number, or press F9 on the line."}</p>
            }
        </div>
    }
}
