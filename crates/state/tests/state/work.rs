//! Long work, on a clock that the tests move.

use std::cell::Cell;

use blockwave_formats::examples;
use blockwave_sim::sweep::{Knob, Sweep};
use blockwave_sim::{Scenario, simulate, tasks};
use blockwave_state::work::{Job, Simulating, TaskTable, Work};
use blockwave_state::{Place, Prepared};

/// A clock that goes on by so much at each look.
fn clock(tick_ms: f64) -> impl Fn() -> f64 {
    let now_ms = Cell::new(0.0);
    move || now_ms.replace(now_ms.get() + tick_ms)
}

/// Gives each slice time for one step, and notes the progress after each but the last.
fn in_slices<W: Work>(work: W) -> (Job<W>, Vec<f64>) {
    let (job, mut progress) = (Job::start(work, clock(1000.0)), Vec::new());
    while let Some(share) = job.progress() {
        progress.push(share);
        job.resume(clock(1000.0));
    }
    assert!(progress.len() > 1 && progress.is_sorted(), "{progress:?}");
    (job, progress)
}

fn scenario(fragment: &str) -> Prepared {
    let place = Place::read(fragment).ok();
    place
        .and_then(|it| it.scenario)
        .expect("it holds a scenario")
}

#[test]
fn a_slice_ends_with_its_budget_or_with_the_work() {
    struct Steps(u32);
    impl Work for Steps {
        const NAME: &'static str = "count";
        const FIRST_SLICE_MS: f64 = 5.0;

        fn step(&mut self) {
            self.0 += 1;
        }

        fn is_done(&self) -> bool {
            self.0 == 20
        }

        fn progress(&self) -> f64 {
            f64::from(self.0) / 20.0
        }
    }

    let job = Job::start(Steps(0), clock(1.0));
    assert_eq!(job.progress(), Some(0.25));
    job.resume(clock(1.0));
    assert_eq!((job.progress(), job.work().0), (None, 20));
}

#[test]
fn a_run_in_slices_is_the_run() {
    let scenario = scenario("blocks=100000&us=50..150");
    let (job, progress) = in_slices(Simulating::new(&scenario));
    assert!(progress[0] > 0.0 && progress[0] < 0.5);
    let whole = simulate(&scenario).unwrap();
    assert!(matches!(&*job.work(), Simulating::Done(run) if run.end_ps() == whole.end_ps()));
}

#[test]
fn a_refused_launch_ends_at_once() {
    let job = Job::start(Simulating::new(&scenario("threads=2048")), clock(1000.0));
    assert_eq!(job.progress(), None);
    assert!(matches!(*job.work(), Simulating::Failed(_)));
}

#[test]
fn a_sweep_in_slices_fills_every_point() {
    let (job, _) = in_slices(Sweep::new(&Scenario::default(), 0, Knob::Threads).unwrap());
    assert!(job.work().points().iter().all(|it| it.outcome.is_some()));
}

#[test]
fn a_table_of_tasks_in_slices_has_the_rows_of_the_whole() {
    let example = examples::find("tasks-with-cpu-work").unwrap();
    let scenario = example.scenario().unwrap();
    let (job, _) = in_slices(TaskTable::new(&scenario, 6));
    assert_eq!(job.work().rows(), tasks::compare(&scenario, 6).unwrap());
}

#[test]
fn a_table_of_tasks_says_why_it_is_cut_short() {
    let job = Job::start(TaskTable::new(&scenario("threads=2048"), 6), clock(1.0));
    assert_eq!(job.progress(), None);
    assert!(job.work().rows().is_empty() && job.work().error().is_some());
}
