//! Runs the engine in slices, so that a long run never freezes the page.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use blockwave_sim::{Scenario, SimError, Simulation};
use gloo::timers::callback::Timeout;
use web_sys::Performance;
use yew::prelude::*;

use super::Run;

/// Most runs end within their first slice, and so show in the same frame as the edit.
const SLICE_MS: f64 = 30.0;
const EVENTS_BETWEEN_LOOKS_AT_THE_CLOCK: u64 = 10_000;

#[derive(Clone, Default)]
pub struct Outcome {
    /// This scenario's run or, while it is under way or has failed, the last good one.
    pub run: Option<Run>,
    pub error: Option<Rc<SimError>>,
    /// From 0 to 1, while under way.
    pub progress: Option<f64>,
}

impl Outcome {
    /// The run, only if it is this scenario's.
    pub fn current(&self) -> Option<&Run> {
        self.run
            .as_ref()
            .filter(|_| self.error.is_none() && self.progress.is_none())
    }
}

/// Says why a scenario can't be used. A launch that CUDA would refuse can: the refusal is its result.
pub fn check_usable(scenario: &Scenario) -> Result<(), String> {
    match Simulation::new(scenario) {
        Err(SimError::Invalid(error)) => Err(error.to_string()),
        _ => Ok(()),
    }
}

#[hook]
pub fn use_simulation(scenario: Option<Rc<Scenario>>) -> Outcome {
    let redraw = use_force_update();
    let last_good = use_mut_ref(|| None::<Run>);
    let job = use_memo(scenario, |scenario| {
        scenario
            .as_ref()
            .map(|scenario| Job::start(scenario, redraw))
    });
    let Some(job) = &*job else {
        last_good.take();
        return Outcome::default();
    };
    let mut outcome = Outcome::default();
    match &*job.0.borrow() {
        State::Running(simulation) => outcome.progress = Some(simulation.progress()),
        State::Done(run) => *last_good.borrow_mut() = Some(run.clone()),
        State::Failed(error) => outcome.error = Some(error.clone()),
    }
    Outcome {
        run: last_good.borrow().clone(),
        ..outcome
    }
}

/// Dropping a job, as the next edit does, stops it.
struct Job(RefCell<State>);

enum State {
    Running(Box<Simulation>),
    Done(Run),
    Failed(Rc<SimError>),
}

impl Job {
    fn start(scenario: &Scenario, redraw: UseForceUpdateHandle) -> Rc<Self> {
        let state = Simulation::new(scenario).map_or_else(
            |error| State::Failed(error.into()),
            |new| State::Running(new.into()),
        );
        let job = Rc::new(Self(RefCell::new(state)));
        job.work(redraw);
        job
    }

    fn work(self: &Rc<Self>, redraw: UseForceUpdateHandle) {
        let _span = ProfilerSpan::start();
        let deadline_ms = js_sys::Date::now() + SLICE_MS;
        let mut state = self.0.borrow_mut();
        while let State::Running(simulation) = &mut *state {
            match simulation.advance(EVENTS_BETWEEN_LOOKS_AT_THE_CLOCK) {
                Ok(Some(trace)) => *state = State::Done(trace.into()),
                Err(error) => *state = State::Failed(error.into()),
                Ok(None) if js_sys::Date::now() < deadline_ms => {}
                Ok(None) => return Self::resume_soon(Rc::downgrade(self), redraw),
            }
        }
    }

    fn resume_soon(job: Weak<Self>, redraw: UseForceUpdateHandle) {
        let resume = move || {
            if let Some(job) = job.upgrade() {
                job.work(redraw.clone());
                redraw.force_update();
            }
        };
        Timeout::new(0, resume).forget();
    }
}

/// Shows a slice as "simulate" in the browser's profiler, and to the benchmark.
struct ProfilerSpan(Option<Performance>);

impl ProfilerSpan {
    const NAME: &str = "simulate";

    fn start() -> Self {
        Self(
            gloo::utils::window()
                .performance()
                .filter(|performance| performance.mark(Self::NAME).is_ok()),
        )
    }
}

impl Drop for ProfilerSpan {
    fn drop(&mut self) {
        if let Some(performance) = &self.0 {
            let _ = performance.measure_with_start_mark(Self::NAME, Self::NAME);
            performance.clear_marks();
            performance.clear_measures();
        }
    }
}
