//! Works through a sweep in slices, so that the page never freezes.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use blockwave_sim::Scenario;
use blockwave_sim::sweep::{Knob, Sweep};
use gloo::timers::callback::Timeout;
use yew::prelude::*;

/// Short, since it delays the picture of the edit. Small sweeps end within it and never flicker.
const FIRST_SLICE_MS: f64 = 12.0;
const SLICE_MS: f64 = 25.0;
const EVENTS_BETWEEN_LOOKS_AT_THE_CLOCK: u64 = 2000;

/// A sweep under way or done. Two are equal only if they are the same.
#[derive(Clone)]
pub struct Job(Rc<RefCell<Sweep>>);

/// Starts over when its arguments change, keeping the points that are still right.
#[hook]
pub fn use_job(scenario: Rc<Scenario>, kernel: usize, knob: Knob) -> Option<Job> {
    let redraw = use_force_update();
    let last = use_mut_ref(|| None::<Job>);
    let job = use_memo((scenario, kernel, knob), |(scenario, ..)| {
        let mut sweep = Sweep::new(scenario, kernel, knob).ok()?;
        if let Some(earlier) = last.take() {
            sweep.reuse(&earlier.sweep());
        }
        let job = Job(Rc::new(RefCell::new(sweep)));
        job.work(FIRST_SLICE_MS);
        last.replace(Some(job.clone()));
        Some(job)
    });
    // Each render books one more slice, which the next render or leaving the view cancels.
    let unfinished = (*job).clone().filter(|job| !job.sweep().is_done());
    use_effect(move || {
        let slice = unfinished.map(|job| {
            Timeout::new(0, move || {
                job.work(SLICE_MS);
                redraw.force_update();
            })
        });
        || drop(slice)
    });
    (*job).clone()
}

impl Job {
    pub fn sweep(&self) -> Ref<'_, Sweep> {
        self.0.borrow()
    }

    fn work(&self, for_ms: f64) {
        let deadline_ms = js_sys::Date::now() + for_ms;
        let mut sweep = self.0.borrow_mut();
        while !sweep.advance(EVENTS_BETWEEN_LOOKS_AT_THE_CLOCK) && js_sys::Date::now() < deadline_ms
        {
        }
    }
}

impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
