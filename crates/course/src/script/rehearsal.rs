//! The run that a text quotes, simulated a little at a time.

use blockwave_sim::{Scenario, SimError, Simulation, Trace};

const EVENTS_IN_A_STEP: u64 = 10_000;
/// A text waits for its runs, so each must take well under a second.
const MOST_STEPS: u32 = 500;

/// The run, or `None` for a launch that CUDA would refuse.
pub(crate) type Rehearsed = Result<Option<Trace>, String>;

pub(crate) struct Rehearsal {
    simulation: Result<Simulation, SimError>,
    steps: u32,
}

impl Rehearsal {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            simulation: Simulation::new(scenario),
            steps: 0,
        }
    }

    /// Does about a millisecond's worth. Gives the result at the end.
    pub fn advance(&mut self) -> Option<Rehearsed> {
        self.steps += 1;
        let simulation = self.simulation.as_mut().map_err(|error| error.clone());
        Some(
            match simulation.and_then(|run| run.advance(EVENTS_IN_A_STEP)) {
                Ok(None) if self.steps < MOST_STEPS => return None,
                Ok(None) => {
                    Err("This run takes too long to simulate. Use fewer blocks.".to_owned())
                }
                Ok(trace) => Ok(trace),
                Err(SimError::Launch(_)) => Ok(None),
                Err(SimError::Invalid(error)) => Err(error.to_string()),
            },
        )
    }

    pub fn finish(mut self) -> Rehearsed {
        loop {
            if let Some(result) = self.advance() {
                return result;
            }
        }
    }
}
