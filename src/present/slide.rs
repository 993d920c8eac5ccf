//! One slide: its question, what the class needs to know, and as much of the run as is revealed.

use blockwave_course::script::Subject;
use blockwave_course::sequence::{Slide, setup};
use blockwave_sim::{BlockId, Ps, Trace};
use blockwave_state::{Phase, Prepared};
use yew::prelude::*;

use super::sweep;
use crate::lessons::prose;
use crate::playground::{Playground, use_playing};
use crate::route::use_route;
use crate::run::{Clock, Reveal};
use crate::ui::prefers_reduced_motion;

#[derive(Properties, PartialEq)]
pub(super) struct SlideProps {
    pub slide: Slide,
    pub phase: Phase,
    pub shows_chip: bool,
}

#[component]
pub(super) fn SlideView(props: &SlideProps) -> Html {
    let (slide, phase) = (&props.slide, props.phase);
    let reveal = match phase {
        Phase::Question => Reveal::Nothing,
        Phase::Playing => Reveal::AsPlayed,
        Phase::Results => Reveal::All,
    };
    let original = use_memo(slide.scenario.clone(), |it| Prepared::from(it.clone()));
    let pinned = use_memo(slide.pinned.clone(), |it| it.clone().map(Prepared::from));
    let playing = use_playing((*original).clone(), (*pinned).clone(), reveal);
    let route = use_route();
    use_effect_with(slide.sweep, move |it| sweep::show(*it, &route));
    let scenario = &playing.scenario;
    use_effect_with(
        (phase, props.shows_chip, playing.shown()),
        |(phase, shows_chip, shown)| {
            if let Some((run, clock)) = shown {
                cue(*phase, *shows_chip, run, clock);
            }
        },
    );
    // The slide's words were written for its own run, and may not hold once a knob is turned.
    let (is_own, has_results) = (*scenario == *original, phase == Phase::Results);
    let trace = playing.outcome.current().map(|run| &**run);
    let answer = (is_own && has_results && !slide.answer.trim().is_empty())
        .then(|| slide.answer_for(Subject { scenario, trace }));
    let is_unfit = matches!(answer, Some(Err(_))) && playing.outcome.progress.is_none();
    let answer = answer.and_then(Result::ok);
    let question = match &scenario.title {
        _ if is_own && !slide.question.trim().is_empty() => &slide.question,
        Some(title) if is_own && has_results => title,
        _ => "What will happen?",
    };
    let class = classes!(
        has_results.then_some("with-results"),
        answer.is_some().then_some("with-answer"),
        if props.shows_chip {
            "on-chip"
        } else {
            "on-chart"
        },
    );
    let notice = html! {
        <div class="answer" aria-live="polite">
            if let Some(answer) = &answer { {prose(answer)} }
            if is_unfit { <p class="hint">{"This slide's answer doesn't fit its run. Open the sequence under Present to see why."}</p> }
        </div>
    };
    html! {
        <div class="contents">
            <header aria-live="polite">
                <h1>{question}</h1>
                <ul>for line in setup(scenario) { <li>{line}</li> }</ul>
            </header>
            <Playground playing={playing.clone()} {class} {notice} view={Some(slide.view())} />
        </div>
    }
}

fn cue(phase: Phase, shows_chip: bool, run: &Trace, clock: &Clock) {
    match phase {
        Phase::Question => {}
        Phase::Playing if !prefers_reduced_motion() => clock.play_from_start(),
        _ if shows_chip => clock.seek(telling_moment_ps(run)),
        _ => clock.seek(clock.end_ps()),
    }
}

/// What fits on the chip shows best in the middle of the first block, unless the run is stuck.
fn telling_moment_ps(run: &Trace) -> Ps {
    let first = run.block(BlockId {
        kernel: 0,
        index: 0,
    });
    match first.filter(|_| run.deadlock().is_none()) {
        Some(first) => first.start_ps.midpoint(first.end_ps),
        None => run.end_ps(),
    }
}
