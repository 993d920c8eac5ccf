//! What all long work has in common: a budget, progress, and an end whenever its owner likes.

use std::cell::{Ref, RefCell};

/// Work that can pause after any step. To cancel it, drop it.
pub trait Work {
    /// Names its slices in the browser's profiler.
    const NAME: &'static str;

    /// The first slice delays the picture of the edit that started it. Work that ends within it
    /// shows in the same frame, and so never flickers.
    const FIRST_SLICE_MS: f64 = 12.0;

    /// For work whose cost is the render that follows each step.
    const HAS_ONE_STEP_A_SLICE: bool = false;

    /// Does about a millisecond's worth. It is called only while there is work left.
    fn step(&mut self);

    fn is_done(&self) -> bool;

    /// From 0 to 1.
    fn progress(&self) -> f64;
}

/// Work that views can read between its slices.
pub struct Job<W>(RefCell<W>);

impl<W: Work> Job<W> {
    const LATER_SLICE_MS: f64 = 30.0;

    /// Starts the work, and does its first slice.
    pub fn start(work: W, now_ms: impl Fn() -> f64) -> Self {
        let job = Self(RefCell::new(work));
        job.spend(W::FIRST_SLICE_MS, now_ms);
        job
    }

    /// Does one more slice.
    pub fn resume(&self, now_ms: impl Fn() -> f64) {
        self.spend(Self::LATER_SLICE_MS, now_ms);
    }

    pub fn work(&self) -> Ref<'_, W> {
        self.0.borrow()
    }

    /// From 0 to 1, while it is under way.
    pub fn progress(&self) -> Option<f64> {
        let work = self.work();
        (!work.is_done()).then(|| work.progress())
    }

    fn spend(&self, budget_ms: f64, now_ms: impl Fn() -> f64) {
        let deadline_ms = now_ms() + budget_ms;
        let mut work = self.0.borrow_mut();
        while !work.is_done() {
            work.step();
            if W::HAS_ONE_STEP_A_SLICE || now_ms() >= deadline_ms {
                break;
            }
        }
    }
}
