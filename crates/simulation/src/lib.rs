//! From a scenario to its trace, at once or a little at a time.

mod calls;
mod workload;

use blockwave_base::ScenarioError;
use blockwave_engine::{Engine, Shortcuts};
use blockwave_scenario::Scenario;
use blockwave_scenario::check::Checked;
use blockwave_scenario::launch::SimError;
use blockwave_trace::{Builder, Trace};

pub fn simulate(scenario: &Scenario) -> Result<Trace, SimError> {
    Simulation::new(scenario)?.finish()
}

/// A run that takes only some of the engine's shortcuts, for holding them to their contract.
pub fn start(scenario: &Scenario, shortcuts: Shortcuts) -> Result<Simulation, SimError> {
    let checked = Checked::new(scenario)?;
    let trace = Builder::for_scenario(scenario, &checked);
    let engine = Engine::new(workload::workload(scenario, checked), shortcuts);
    Ok(Simulation {
        running: Some((trace, engine.map_err(ScenarioError::from)?)),
    })
}

/// A run in progress, for callers that must not freeze.
#[derive(Clone, Debug)]
pub struct Simulation {
    /// `None` once it has given its trace or an error.
    running: Option<(Builder, Engine)>,
}

impl Simulation {
    pub fn new(scenario: &Scenario) -> Result<Self, SimError> {
        start(scenario, Shortcuts::ALL)
    }

    /// Simulates every block, with no steady state skipped: the yardstick for skipping.
    pub fn plain(scenario: &Scenario) -> Result<Self, SimError> {
        start(
            scenario,
            Shortcuts {
                skip_steady_state: false,
                ..Shortcuts::ALL
            },
        )
    }

    /// Does about `events` events' worth of work, ten million to the second or more. Gives the
    /// trace when the run is over, and must not be called again after that or after an error.
    pub fn advance(&mut self, events: u64) -> Result<Option<Trace>, SimError> {
        let over = || ScenarioError::new("scenario", "This simulation is already over.");
        let (mut trace, mut engine) = self.running.take().ok_or_else(over)?;
        if engine.advance(events).map_err(ScenarioError::from)? {
            engine.report(&mut trace);
            return Ok(Some(trace.finish()));
        }
        self.running = Some((trace, engine));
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
