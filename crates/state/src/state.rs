//! What each action does.

use std::rc::Rc;

use blockwave_formats::examples::Example;
use blockwave_sim::Scenario;

use crate::action::{Action, Step};
use crate::desk::Command;
use crate::place::{Exercises, Frame, LessonSource, Place, Tab};
use crate::prepared::Prepared;
use crate::scratch::{Bench, Scratch};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    place: Rc<Place>,
    problem: Option<String>,
    scratch: Scratch,
    /// The pack or problem to come back to after a visit to another tab.
    last_exercises: Exercises,
}

impl State {
    /// The last place that could be opened.
    pub fn place(&self) -> &Rc<Place> {
        &self.place
    }

    /// What is wrong with the browser's address.
    pub fn problem(&self) -> Option<String> {
        let unknown_tab = self.place.unknown_tab();
        (self.problem.clone())
            .or_else(|| unknown_tab.map(|name| format!("There is no tab called “{name}”.")))
    }

    pub fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    /// Says how to write the place into the browser's history, if the address is now out of date.
    pub fn apply(&mut self, action: Action) -> Option<Step> {
        let is_in_playground = matches!(self.place.shown_tab(), Some(Tab::Playground { .. }));
        let bench = &mut self.scratch.bench;
        match action {
            Action::Arrive(fragment) => return self.arrive(&fragment),
            Action::Press { command, slides } => return self.press(command, slides),
            Action::Edit(scenario, _) if !is_in_playground => bench.trial = Some(scenario),
            Action::Try(scenario) => bench.trial = Some(scenario),
            Action::EndTrial => bench.trial = None,
            Action::ChooseKernel(kernel) => bench.kernel = kernel,
            Action::SweepKnob(knob) => bench.swept_knob = knob,
            Action::PlotMetric(metric) => bench.plotted_metric = metric,
            Action::Predict { step, choice } => {
                // The answer is about the step's own run, whatever was tried while it was hidden.
                bench.trial = None;
                self.scratch.predictions.insert(step, choice);
            }
            action => {
                let (place, step) = destination(&self.place, action)?;
                return self.go(place, step);
            }
        }
        None
    }

    fn arrive(&mut self, fragment: &str) -> Option<Step> {
        let mut place = match Place::read(fragment) {
            Ok(place) => place,
            Err(problem) => {
                self.problem = Some(problem);
                return None;
            }
        };
        let returns_to_exercises = !matches!(self.place.shown_tab(), Some(Tab::Exercises(_)))
            && place == place.at(Tab::Exercises(Exercises::default()))
            && self.last_exercises != Exercises::default();
        if returns_to_exercises {
            place.tab = Tab::Exercises(self.last_exercises.clone());
        }
        self.settle(place);
        returns_to_exercises.then_some(Step::Replace)
    }

    fn press(&mut self, command: Command, slides: usize) -> Option<Step> {
        let mut place = (*self.place).clone();
        let Frame::Presenting { slide, .. } = &mut place.frame else {
            return None;
        };
        // A link may name a slide past the last, so only here is it known whether this one is left.
        let shown = slide.unwrap_or(0).min(slides.saturating_sub(1));
        let (next, desk) = self.scratch.desk.after(command, shown, slides);
        let bench = (next == shown).then(|| self.scratch.bench.clone());
        *slide = Some(next);
        let step = self.go(place, Step::Replace);
        self.scratch.desk = desk;
        self.scratch.bench = bench.unwrap_or_else(Bench::default);
        step
    }

    fn go(&mut self, place: Place, step: Step) -> Option<Step> {
        let is_news = place != *self.place || self.problem.is_some();
        self.settle(place);
        is_news.then_some(step)
    }

    fn settle(&mut self, place: Place) {
        self.scratch.follow(&self.place, &place);
        if let Some(Tab::Exercises(exercises)) = place.shown_tab() {
            self.last_exercises = Exercises {
                watched: None,
                ..exercises.clone()
            };
        }
        self.place = Rc::new(place);
        self.problem = None;
    }
}

/// Where an action that only moves the user leads.
fn destination(from: &Place, action: Action) -> Option<(Place, Step)> {
    let step = match action {
        Action::Edit(_, step) => step,
        Action::DismissProblem | Action::ConsoleOpened | Action::NameProblem { .. } => {
            Step::Replace
        }
        _ => Step::New,
    };
    let playground = |scenario, wants_console| Place {
        scenario: Some(scenario),
        wants_console,
        ..from.at(Tab::default())
    };
    let mut to = from.clone();
    match (action, &mut to.tab) {
        (Action::DismissProblem, _) => to.forget_unknown_tab(),
        (Action::Visit(tab), _) => to = from.at(tab),
        (Action::Present(show), _) => to = from.framed(Frame::Presenting { show, slide: None }),
        (Action::OpenRuns { scenario, pinned }, _) => {
            to = playground(scenario, false);
            to.pinned = pinned;
        }
        (Action::OpenScenario(scenario), _) => to = playground(scenario, false),
        (Action::OpenConsole(scenario), _) => to = playground(scenario, true),
        (Action::ConsoleOpened, _) => to.wants_console = false,
        (Action::Edit(scenario, _), Tab::Playground { example }) => {
            to.scenario = Some(without_title_of(*example, scenario));
        }
        (Action::OpenExample(opened), Tab::Playground { example }) => {
            *example = Some(opened);
            to.scenario = Some(opened.scenario().ok()?.into());
        }
        (Action::CloseExample, Tab::Playground { example }) => *example = None,
        (Action::TogglePin, Tab::Playground { .. }) => {
            let shown = || from.scenario.clone().unwrap_or_default();
            to.pinned = from.pinned.is_none().then(shown);
        }
        (Action::OpenOwnLesson(packed), Tab::Lessons(lessons)) => {
            lessons.lesson = Some(LessonSource::Own(packed));
            lessons.step = None;
        }
        (Action::GoToStep(index), Tab::Lessons(lessons)) => lessons.step = Some(index),
        (Action::NameProblem { kind, number }, Tab::Exercises(exercises)) => {
            exercises.kind = Some(kind.to_owned());
            exercises.problem = Some(Ok(number));
        }
        (Action::Teach(step), Tab::Exercises(exercises)) => exercises.teacher_step = Some(step),
        (Action::ShowRecording(id), Tab::Hardware { recording }) => {
            *recording = Some(id.to_owned());
        }
        _ => return None,
    }
    Some((to, step))
}

/// An example's title describes it as it came, so it goes with the first edit.
fn without_title_of(example: Option<&Example>, edited: Prepared) -> Prepared {
    let original = example
        .filter(|_| edited.title.is_some())
        .and_then(|example| example.scenario().ok());
    match original {
        Some(original) if original.title == edited.title => Prepared::from(Scenario {
            title: None,
            ..Scenario::clone(&edited)
        }),
        _ => edited,
    }
}
