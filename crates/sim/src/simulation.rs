//! From a scenario to its trace, at once or a little at a time.

use crate::engine::Engine;
use crate::launch::LaunchError;
use crate::plan::Plan;
use crate::{Scenario, ScenarioError, Trace};

/// Why a scenario has no trace. A deadlock is a result, not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SimError {
    /// The scenario can't be used, or is past one of the [`limits`](crate::limits).
    #[error(transparent)]
    Invalid(#[from] ScenarioError),
    /// CUDA would refuse one of its launches.
    #[error(transparent)]
    Launch(#[from] Box<LaunchError>),
}

pub fn simulate(scenario: &Scenario) -> Result<Trace, SimError> {
    Simulation::new(scenario)?.finish()
}

/// A run in progress, for callers that must not freeze.
#[derive(Clone, Debug)]
pub struct Simulation {
    /// `None` once it has given its trace or an error.
    running: Option<(Plan, Engine)>,
}

impl Simulation {
    pub fn new(scenario: &Scenario) -> Result<Self, SimError> {
        Self::start(scenario, true)
    }

    /// Simulates every block, with no steady state skipped: the yardstick for skipping.
    pub fn plain(scenario: &Scenario) -> Result<Self, SimError> {
        Self::start(scenario, false)
    }

    fn start(scenario: &Scenario, may_skip: bool) -> Result<Self, SimError> {
        let plan = Plan::new(scenario)?;
        let engine = Engine::new(&plan, may_skip);
        Ok(Self {
            running: Some((plan, engine)),
        })
    }

    /// Does about `events` events' worth of work, ten million to the second or more. Gives the
    /// trace when the run is over, and must not be called again after that or after an error.
    pub fn advance(&mut self, events: u64) -> Result<Option<Trace>, SimError> {
        let over = || ScenarioError::new("scenario", "This simulation is already over.");
        let (plan, mut engine) = self.running.take().ok_or_else(over)?;
        if engine.advance(&plan, events)? {
            let outcome = engine.into_outcome(&plan);
            return Ok(Some(Trace::new(plan, outcome)));
        }
        self.running = Some((plan, engine));
        Ok(None)
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Result<Trace, SimError> {
        loop {
            if let Some(trace) = self.advance(u64::MAX)? {
                return Ok(trace);
            }
        }
    }

    /// The share of blocks placed so far.
    pub fn progress(&self) -> f64 {
        let running = self.running.as_ref();
        running.map_or(1.0, |(_, engine)| engine.progress())
    }
}
