//! A run for each value of a knob, or for each way of sharing.

use blockwave_scenario::Way;
use blockwave_sim::sweep::Sweep;
use blockwave_studies::ways::FourWays;

use super::job::Work;

/// Few, since a step may also have to set a point's run up.
const EVENTS_IN_A_STEP: u64 = 2000;

impl Work for Sweep {
    const NAME: &'static str = "sweep";

    fn step(&mut self) {
        self.advance(EVENTS_IN_A_STEP);
    }

    fn is_done(&self) -> bool {
        Sweep::is_done(self)
    }

    fn progress(&self) -> f64 {
        Sweep::progress(self)
    }
}

impl Work for FourWays {
    const NAME: &'static str = "four ways";

    fn step(&mut self) {
        self.advance(EVENTS_IN_A_STEP);
    }

    fn is_done(&self) -> bool {
        FourWays::is_done(self)
    }

    fn progress(&self) -> f64 {
        self.rows().len() as f64 / Way::ALL.len() as f64
    }
}
