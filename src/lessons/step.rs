//! One step of a lesson: its words beside the playground that it drives.

use std::rc::Rc;

use blockwave_course::lesson::{Activity, Step, Verdict};
use blockwave_course::script::Subject;
use blockwave_sim::console::Console;
use blockwave_sim::{Scenario, SimError, Simulation};
use yew::prelude::*;

use super::spotlight::{self, use_pause, use_spotlight};
use super::{Script, ending, list_href, prediction, prose, task, transcript};
use crate::console::MpsConsole;
use crate::playground::Playground;
use crate::route::{Route, use_route};
use crate::run::{Clock, Reveal, Run};
use crate::ui::{Icon, sets, stores};

#[derive(Properties, PartialEq)]
pub struct StepProps {
    pub script: Rc<Script>,
    /// One past the last step for the ending.
    pub index: usize,
    pub answer: Option<usize>,
    pub on_answer: Callback<usize>,
    pub on_go: Callback<usize>,
    pub notices: Html,
}

/// A try at a task. Each gets a fresh console.
#[derive(Clone, Copy, Default, PartialEq)]
struct Attempt {
    number: u32,
    is_solved: bool,
}

#[component]
pub fn StepView(props: &StepProps) -> Html {
    let (route, lesson) = (use_route(), &props.script.lesson);
    let is_ending = props.index == lesson.steps.len();
    let step = &lesson.steps[props.index.min(lesson.steps.len() - 1)];
    let activity = if is_ending {
        &Activity::Read
    } else {
        &step.activity
    };
    let original = use_memo((), |()| step.scenario.clone());
    let scenario = use_state(|| original.clone());
    let shown = use_state_eq(|| None::<(Run, Clock)>);
    let attempt = use_state_eq(Attempt::default);
    let is_hidden = matches!(activity, Activity::Predict(_)) && props.answer.is_none();
    let is_changed = *scenario != original;
    let highlight = if is_ending { &[][..] } else { &step.highlight };
    use_spotlight(highlight.to_vec(), is_hidden, shown.is_some());
    use_pause((*shown).clone().filter(|_| !is_hidden), step.pause_ps);
    let verdict = use_memo(
        ((*scenario).clone(), (*shown).clone()),
        |(scenario, shown)| {
            judge(
                &props.script,
                step,
                scenario,
                shown.as_ref().map(|(run, _)| run),
            )
        },
    );
    let is_open_task = matches!(activity, Activity::Do(_)) && !matches!(*verdict, Verdict::Done(_));

    let restore = sets(&scenario, original.clone());
    let body = match activity {
        Activity::Read => Html::default(),
        Activity::Predict(asked) => {
            // The answer is about the step's own run, whatever was tried while it was hidden.
            let restore = sets(&scenario, original.clone());
            let on_answer = props.on_answer.reform(move |choice| {
                restore.emit(());
                choice
            });
            prediction::view(asked, props.answer, &on_answer)
        }
        Activity::Do(task) => {
            let starts = |from: Rc<Scenario>, is_solved| {
                let number = attempt.number + 1;
                let begin = sets(&attempt, Attempt { number, is_solved });
                sets(&scenario, from).reform(move |_| begin.emit(()))
            };
            let on_solve = starts(Rc::new(task.solution.clone()), true);
            task::view(
                task,
                &verdict,
                highlight,
                on_solve,
                starts(original.clone(), false),
            )
        }
    };
    let console = live_console(step, activity, *attempt, stores(&scenario));
    html! {
        <div class={classes!("lesson-frame", is_hidden.then_some("predicting"), step.session.is_some().then_some("at-console"))} data-highlight={highlight.join(" ")}>
            <section class="lesson" aria-label="Lesson">
                {heading(props, &route)}
                <div class="lesson-text">
                    {props.notices.clone()}
                    if props.index == 0 { <blockquote>{&lesson.question}</blockquote> }
                    <h3 tabindex="-1">{if is_ending { "What to remember" } else { &step.title }}</h3>
                    if is_ending {
                        {ending::view(lesson, &route, (*scenario).clone())}
                    } else {
                        {prose(&step.text)}
                        if let Some(session) = step.session.as_ref().filter(|_| console.is_none()) { {transcript::view(session, is_hidden)} }
                        {body}
                        if is_changed && !matches!(activity, Activity::Do(_)) {
                            <p class="aside-note">{"You have changed the run, and this text is about the original. "}
                                <button type="button" class="link" onclick={restore}>{"Put it back"}</button></p>
                        }
                    }
                </div>
                {navigation(props, &route, is_hidden, is_open_task)}
            </section>
            <Playground scenario={(*scenario).clone()} on_edit={stores(&scenario).reform(|(edited, _)| Rc::new(edited))}
                reveal={if is_hidden { Reveal::Nothing } else { Reveal::All }} view={step.view}
                notice={console.unwrap_or_default()} on_run={stores(&shown)} />
            {spotlight::jumps(highlight, shown.as_ref().map(|(_, clock)| clock.clone()), matches!(*verdict, Verdict::Done(_)) && !is_ending)}
        </div>
    }
}

fn judge(script: &Script, step: &Step, scenario: &Scenario, run: Option<&Run>) -> Verdict {
    let now = match run {
        Some(run) if run.scenario() == scenario => Subject::of(run),
        _ if matches!(Simulation::new(scenario), Err(SimError::Launch(_))) => Subject {
            scenario,
            trace: None,
        },
        // The run for an edit comes a render later. Judging the last one avoids a flicker.
        Some(run) => Subject::of(run),
        None => return Verdict::NotYet,
    };
    script.lesson.judge(step, now)
}

/// For a task that is done by typing commands.
fn live_console(
    step: &Step,
    activity: &Activity,
    attempt: Attempt,
    show: Callback<Rc<Scenario>>,
) -> Option<Html> {
    let Activity::Do(task) = activity else {
        return None;
    };
    let solved = task.solution_session.as_ref().filter(|_| attempt.is_solved);
    let session = solved.or(step.session.as_ref())?;
    let kernel = session.program.kernels.first()?.clone();
    let on_launch = move |console: Console| {
        if let Some(scenario) = console.scenario(&kernel) {
            show.emit(Rc::new(scenario));
        }
    };
    Some(html! {
        <div class="card lesson-console" data-control="console">
            <MpsConsole key={attempt.number} gpu={session.program.gpu.clone()} script={session.lines.clone()} {on_launch} />
        </div>
    })
}

fn heading(props: &StepProps, route: &Route) -> Html {
    let steps = props.script.lesson.steps.len() + 1;
    html! {
        <header>
            <a class="button icon-button" href={list_href(route)} aria-label="All lessons" title="All lessons">{Html::from(Icon::Close)}</a>
            <h2>{&props.script.lesson.title}</h2>
            <div class="lesson-progress" role="img" aria-label={format!("Step {} of {steps}", props.index + 1)}>
                for index in 0..steps { <span class={classes!((index <= props.index).then_some("reached"))} /> }
            </div>
        </header>
    }
}

fn navigation(props: &StepProps, route: &Route, is_hidden: bool, is_open_task: bool) -> Html {
    let (index, steps) = (props.index, props.script.lesson.steps.len());
    let goes = |index: usize| props.on_go.reform(move |_| index);
    html! {
        <footer>
            if index > 0 { <button type="button" onclick={goes(index - 1)}>{Icon::Left}{"Back"}</button> }
            <span class="hint">if is_hidden { {"Choose an answer to go on."} }</span>
            if index == steps {
                {ending::onward(&props.script, route)}
            } else if !is_hidden {
                <button type="button" class={classes!((!is_open_task).then_some("primary"))} onclick={goes(index + 1)}>
                    {if is_open_task { "Skip" } else { "Next" }}{Icon::Right}
                </button>
            }
        </footer>
    }
}
