//! One scenario's run.

use blockwave_sim::{SimError, Simulation};

use super::job::Work;
use crate::prepared::Prepared;
use crate::shared::{Run, Shared};

const EVENTS_IN_A_STEP: u64 = 10_000;

pub enum Simulating {
    Running(Box<Simulation>),
    Done(Run),
    Failed(Shared<SimError>),
}

impl Simulating {
    pub fn new(scenario: &Prepared) -> Self {
        (scenario.simulation()).map_or_else(|error| Self::Failed(error.into()), Self::Running)
    }
}

impl Work for Simulating {
    const NAME: &'static str = "simulate";
    /// The run is the picture of the edit, so there is nothing to show before it.
    const FIRST_SLICE_MS: f64 = 30.0;

    fn step(&mut self) {
        if let Self::Running(simulation) = self {
            match simulation.advance(EVENTS_IN_A_STEP) {
                Ok(None) => {}
                Ok(Some(trace)) => *self = Self::Done(trace.into()),
                Err(error) => *self = Self::Failed(error.into()),
            }
        }
    }

    fn is_done(&self) -> bool {
        !matches!(self, Self::Running(_))
    }

    fn progress(&self) -> f64 {
        match self {
            Self::Running(simulation) => simulation.progress(),
            _ => 1.0,
        }
    }
}
