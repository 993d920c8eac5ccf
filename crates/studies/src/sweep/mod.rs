//! Runs a scenario at many values of one knob, a slice of work at a time.

mod axis;
mod knob;
mod reading;

pub use axis::Axis;
pub use knob::Knob;
pub use reading::{Metric, PLATEAU_TOLERANCE};

use blockwave_base::{Ps, ScenarioError};
use blockwave_gpu::Gpu;
use blockwave_scenario::launch::SimError;
use blockwave_scenario::{Kernel, Scenario};
use blockwave_simulation::Simulation;
use blockwave_trace::Trace;

use crate::{measured, tasks};

pub struct Sweep {
    scenario: Scenario,
    gpu: Gpu,
    kernel: usize,
    axis: Axis,
    points: Vec<Point>,
    /// In a sweep of tasks, one task with the whole GPU.
    alone: Option<Point>,
    /// The point being simulated, by its position in `all_runs`.
    running: Option<(usize, Simulation)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub value: u64,
    /// The swept scenario with the knob at `value`.
    pub scenario: Scenario,
    /// `None` until it has been simulated.
    pub outcome: Option<Outcome>,
    /// What real hardware took, less the launch.
    pub measured_ps: Option<Ps>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Finished(Figures),
    Deadlock,
    /// CUDA would refuse the launch, for this reason.
    LaunchError(String),
    /// The simulator can't run it, for this reason.
    NotSimulated(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures {
    /// In a sweep of tasks it counts from time 0, so that all CPU work is in it.
    pub total_ps: Ps,
    /// Of the swept kernel, like `blocks_per_sm` and `occupancy`.
    pub blocks: u64,
    pub blocks_per_sm: u32,
    pub occupancy: f64,
    pub slot_use: f64,
}

impl Sweep {
    /// Sweeps a knob of `scenario.kernels[kernel]` over its usual values.
    pub fn new(scenario: &Scenario, kernel: usize, knob: Knob) -> Result<Self, ScenarioError> {
        Self::along(scenario, kernel, Axis::Knob(knob), None)
    }

    pub fn over(
        scenario: &Scenario,
        kernel: usize,
        knob: Knob,
        values: &[u64],
    ) -> Result<Self, ScenarioError> {
        Self::along(scenario, kernel, Axis::Knob(knob), Some(values))
    }

    /// Without `values`, over the usual ones.
    pub fn along(
        scenario: &Scenario,
        kernel: usize,
        axis: Axis,
        values: Option<&[u64]>,
    ) -> Result<Self, ScenarioError> {
        if kernel >= scenario.kernels.len() {
            return Err(ScenarioError::new(
                "kernels",
                format!("There is no kernel {kernel} to sweep."),
            ));
        }
        if let Some(why) = values
            .into_iter()
            .flatten()
            .find_map(|&value| axis.refusal(value))
        {
            return Err(ScenarioError::new("values", why));
        }
        let mut sweep = Self {
            scenario: scenario.clone(),
            gpu: Gpu::from_spec(&scenario.gpu)?,
            kernel,
            axis,
            points: Vec::new(),
            alone: (axis == Axis::Knob(Knob::Tasks)).then(|| Point::new(1, tasks::alone(scenario))),
            running: None,
        };
        sweep.lay_out(values.map_or_else(
            || axis.values(scenario, &sweep.gpu, kernel),
            <[u64]>::to_vec,
        ));
        Ok(sweep)
    }

    /// Takes over the results that an earlier sweep has for the same runs, as after loading a point.
    pub fn reuse(&mut self, earlier: &Self) {
        if earlier.kernel != self.kernel {
            return;
        }
        for point in &mut self.points {
            let is_same =
                |other: &&Point| other.value == point.value && other.scenario == point.scenario;
            if let Some(other) = earlier.points.iter().find(is_same) {
                point.outcome.clone_from(&other.outcome);
            }
        }
    }

    /// Simulates about `events` events of one point at most, and says whether the sweep is done.
    pub fn advance(&mut self, events: u64) -> bool {
        let (position, simulation) = match self.running.take() {
            Some((position, simulation)) => (position, Ok(simulation)),
            None => match self.smallest_waiting() {
                Some((position, point)) => (position, Simulation::new(&point.scenario)),
                None => return true,
            },
        };
        let outcome = match simulation.and_then(|mut run| Ok((run.advance(events)?, run))) {
            Ok((Some(trace), _)) => self.outcome_of(&trace),
            Ok((None, simulation)) => {
                self.running = Some((position, simulation));
                return false;
            }
            Err(SimError::Launch(error)) => Outcome::LaunchError(error.message),
            Err(SimError::Invalid(error)) => Outcome::NotSimulated(error.message),
        };
        if let Some(point) = self.points.iter_mut().chain(&mut self.alone).nth(position) {
            point.outcome = Some(outcome);
        }
        self.is_done()
    }

    pub fn is_done(&self) -> bool {
        self.all_runs().all(|point| point.outcome.is_some())
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        let done = self
            .all_runs()
            .filter(|point| point.outcome.is_some())
            .count();
        let partly = self
            .running
            .as_ref()
            .map_or(0.0, |(_, simulation)| simulation.progress());
        (done as f64 + partly) / self.all_runs().count().max(1) as f64
    }

    pub fn axis(&self) -> Axis {
        self.axis
    }

    /// For an axis that is no knob, this is the SM count, whose plot is drawn in the same way.
    pub fn knob(&self) -> Knob {
        match self.axis {
            Axis::Knob(knob) => knob,
            _ => Knob::Sms,
        }
    }

    /// In rising order of value.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The position of the point that the scenario is at.
    pub fn current(&self) -> Option<usize> {
        let value = self.axis.value(&self.scenario, &self.gpu, self.kernel)?;
        self.points.iter().position(|point| point.value == value)
    }

    fn lay_out(&mut self, mut values: Vec<u64>) {
        values.sort_unstable();
        values.dedup();
        let point =
            |value| Point::new(value, self.axis.applied(&self.scenario, self.kernel, value));
        self.points = values.into_iter().map(point).collect();
    }

    fn all_runs(&self) -> impl Iterator<Item = &Point> {
        self.points.iter().chain(&self.alone)
    }

    /// Small grids go first, so that most of a plot appears at once.
    fn smallest_waiting(&self) -> Option<(usize, &Point)> {
        let blocks = |point: &Point| {
            let grids = point.scenario.kernels.iter().filter_map(Kernel::grid);
            grids.fold(0, |sum: u64, grid| sum.saturating_add(grid.count()))
        };
        let waiting = self
            .all_runs()
            .enumerate()
            .filter(|(_, point)| point.outcome.is_none());
        waiting.min_by_key(|(_, point)| blocks(point))
    }

    fn outcome_of(&self, trace: &Trace) -> Outcome {
        // A sweep of tasks keeps only the first process, which may not hold the chosen kernel.
        let runs = trace.kernels();
        match runs
            .iter()
            .find(|run| run.source == self.kernel)
            .or(runs.first())
        {
            Some(run) if trace.deadlock().is_none() => Outcome::Finished(Figures {
                total_ps: match self.knob() {
                    Knob::Tasks => trace.end_ps(),
                    _ => trace.elapsed_ps(),
                },
                blocks: run.grid.count(),
                blocks_per_sm: run.occupancy.blocks_per_sm,
                occupancy: run.occupancy.share,
                slot_use: trace.slot_use(),
            }),
            _ => Outcome::Deadlock,
        }
    }
}

impl Point {
    fn new(value: u64, scenario: Scenario) -> Self {
        Self {
            value,
            measured_ps: measured::time_ps(&scenario),
            scenario,
            outcome: None,
        }
    }

    pub fn figures(&self) -> Option<Figures> {
        match self.outcome {
            Some(Outcome::Finished(figures)) => Some(figures),
            _ => None,
        }
    }
}
