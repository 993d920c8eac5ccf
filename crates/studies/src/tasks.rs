//! How many copies of a task are worth running at once.

use blockwave_base::Ps;
use blockwave_base::limits::{MAX_PROCESSES, too_many};
use blockwave_scenario::launch::SimError;
use blockwave_scenario::{Kernel, Process, Scenario};
use blockwave_simulation::simulate;
use blockwave_trace::Trace;

#[derive(Clone, Debug, PartialEq)]
pub struct TaskRow {
    pub tasks: u32,
    /// Until all are done, CPU work included.
    pub total_ps: Ps,
    /// The same tasks one after another.
    pub serial_ps: Ps,
    /// `serial_ps` over `total_ps`: above 1, running them together pays. 0 for a deadlock.
    pub throughput: f64,
    /// Each task's part of the GPU.
    pub shares: Vec<f64>,
}

/// A row for each of 1 to `max_tasks` copies of the first process.
pub fn compare(scenario: &Scenario, max_tasks: u32) -> Result<Vec<TaskRow>, SimError> {
    if max_tasks as usize > MAX_PROCESSES {
        return Err(too_many("processes", "tasks", max_tasks.into(), MAX_PROCESSES).into());
    }
    let alone_ps = simulate(&alone(scenario))?.end_ps();
    (1..=max_tasks)
        .map(|tasks| {
            Ok(TaskRow::new(
                &simulate(&with_copies(scenario, tasks))?,
                alone_ps,
            ))
        })
        .collect()
}

/// The first process and its kernels, `tasks` times over.
pub fn with_copies(scenario: &Scenario, tasks: u32) -> Scenario {
    let process = scenario.processes.first().cloned().unwrap_or_default();
    let kernels = scenario.kernels.iter().enumerate();
    let kernels = kernels.filter(|&(index, _)| scenario.process_of(index) == Ok(0));
    // One over the limit is enough to be refused.
    let names = (1..=tasks.min(MAX_PROCESSES as u32 + 1)).map(|task| Some(format!("task {task}")));
    let copies = names.clone().flat_map(|name| {
        kernels.clone().map(move |(_, kernel)| Kernel {
            process: name.clone(),
            ..kernel.clone()
        })
    });
    let processes = names.map(|name| Process {
        name,
        ..process.clone()
    });
    Scenario {
        sharing: Some(scenario.wanted_sharing()),
        processes: processes.collect(),
        kernels: copies.collect(),
        ..scenario.clone()
    }
}

/// One task with the whole GPU to itself, as it would run if the tasks went one after another.
pub fn alone(scenario: &Scenario) -> Scenario {
    let mut alone = with_copies(scenario, 1);
    let process = &mut alone.processes[0];
    (process.mps_percent, process.green_sms, process.mig) = (None, None, None);
    alone
}

impl TaskRow {
    /// From the trace of [`with_copies`] and the end of the trace of [`alone`].
    pub fn new(together: &Trace, alone_ps: Ps) -> Self {
        let tasks = together.processes().len();
        let (total_ps, serial_ps) = (together.end_ps(), alone_ps.saturating_mul(tasks as u64));
        Self {
            tasks: tasks as u32,
            total_ps,
            serial_ps,
            throughput: match together.deadlock() {
                Some(_) => 0.0,
                None => serial_ps as f64 / total_ps as f64,
            },
            shares: (0..tasks).map(|it| together.process_share(it)).collect(),
        }
    }
}
