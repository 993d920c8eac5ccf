//! A scenario's run, as a view sees it while it is being simulated.

use blockwave_sim::SimError;
use blockwave_state::work::Simulating;
use blockwave_state::{Prepared, Run, Shared};
use yew::prelude::*;

use crate::work::use_job;

#[derive(Clone, Default, PartialEq)]
pub struct Outcome {
    /// This scenario's run or, while it is under way or has failed, the last good one.
    pub run: Option<Run>,
    pub error: Option<Shared<SimError>>,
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

#[hook]
pub fn use_simulation(scenario: Option<Prepared>) -> Outcome {
    use_edited_simulation(scenario, None)
}

/// An edit that fails leaves the run from before it, and not that of 200 on the way to typing 2000.
#[hook]
pub(super) fn use_edited_simulation(
    scenario: Option<Prepared>,
    before_edit: Option<Prepared>,
) -> Outcome {
    let last_good = use_mut_ref(|| None::<Run>);
    let edit_start = use_mut_ref(|| None::<(Prepared, Run)>);
    use_memo(before_edit.clone(), |before_edit| {
        if let Some(before) = before_edit {
            edit_start.replace(last_good.borrow().clone().map(|run| (before.clone(), run)));
        }
    });
    // An edit that is taken back leads to where it started, which may be a failure too.
    let origin = before_edit.or(scenario.clone());
    let job = use_job(scenario, |scenario, _| {
        scenario.as_ref().map(Simulating::new)
    });
    let Some(job) = job else {
        last_good.take();
        return Outcome::default();
    };
    let mut error = None;
    match &*job.work() {
        Simulating::Running(_) => {}
        Simulating::Done(run) => *last_good.borrow_mut() = Some(run.clone()),
        Simulating::Failed(failure) => {
            error = Some(failure.clone());
            if let Some((start, run)) = &*edit_start.borrow()
                && origin.as_ref() == Some(start)
            {
                last_good.replace(Some(run.clone()));
            }
        }
    }
    Outcome {
        run: last_good.borrow().clone(),
        error,
        progress: job.progress(),
    }
}
