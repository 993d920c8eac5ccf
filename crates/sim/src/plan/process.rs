//! The processes of a scenario, and how they share the GPU.

use super::times::time_ps;
use crate::engine::client_sms;
use crate::gpu::Gpu;
use crate::limits::{MAX_PROCESSES, too_many};
use crate::scenario::{Process, Sharing};
use crate::{Ps, Scenario, ScenarioError};

#[derive(Clone, Debug)]
pub(crate) struct ProcessPlan {
    pub name: String,
    /// `None` also where the percentage has no effect.
    pub mps_percent: Option<f64>,
    /// Whether it may use each SM.
    pub sms: Vec<bool>,
    pub sm_count: u32,
    pub cpu_ps: Ps,
    pub rounds: u32,
}

impl Scenario {
    /// The sharing that the scenario asks for, which its GPU may lack.
    pub fn wanted_sharing(&self) -> Sharing {
        let has_percent = self.processes.iter().any(|it| it.mps_percent.is_some());
        self.sharing.unwrap_or(match has_percent {
            true => Sharing::Mps,
            false => Sharing::TimeSlice,
        })
    }

    /// The name by which kernels refer to a process: its own, or else `p0`, `p1`, …
    pub fn process_name(&self, index: usize) -> String {
        let own = self.processes.get(index).and_then(|it| it.name.clone());
        own.unwrap_or_else(|| format!("p{index}"))
    }

    /// The position of a kernel's process.
    pub fn process_of(&self, kernel: usize) -> Result<usize, ScenarioError> {
        let Some(wanted) = self.kernels.get(kernel).and_then(|it| it.process.as_ref()) else {
            return Ok(0);
        };
        let names = (0..self.processes.len().max(1)).map(|index| self.process_name(index));
        names.clone().position(|it| it == *wanted).ok_or_else(|| {
            let known = names.collect::<Vec<_>>().join(", ");
            let message = format!("No process is named \"{wanted}\". Choose from {known}.");
            ScenarioError::new(format!("kernels[{kernel}].process"), message)
        })
    }
}

pub(super) fn plan_processes(
    scenario: &Scenario,
    gpu: &Gpu,
    sharing: Sharing,
) -> Result<Vec<ProcessPlan>, ScenarioError> {
    let lone = [Process::default()];
    let processes = match &scenario.processes[..] {
        [] => &lone,
        listed => listed,
    };
    check_count(processes.len(), gpu, sharing)?;
    let mut plans: Vec<ProcessPlan> = Vec::new();
    for (index, process) in processes.iter().enumerate() {
        let invalid = |field: &str, message: String| {
            ScenarioError::new(format!("processes[{index}].{field}"), message)
        };
        let name = scenario.process_name(index);
        if plans.iter().any(|earlier| earlier.name == name) {
            let message = format!("Two processes are named \"{name}\".");
            return Err(invalid("name", message));
        }
        if let Some(percent) = process
            .mps_percent
            .filter(|it| !(*it > 0.0 && *it <= 100.0))
        {
            let message = format!("A percentage is above 0 and at most 100, not {percent}.");
            return Err(invalid("mps_percent", message));
        }
        if process.repeat == Some(0) {
            let message = "A process runs at least 1 round.".to_owned();
            return Err(invalid("repeat", message));
        }
        let has_effect = sharing == Sharing::Mps && gpu.has_mps_percent();
        let mps_percent = process.mps_percent.filter(|_| has_effect);
        plans.push(ProcessPlan {
            name,
            mps_percent,
            sms: Vec::new(),
            sm_count: mps_percent.map_or(gpu.sm_count, |percent| gpu.mps_sm_count(percent)),
            cpu_ps: time_ps(process.cpu_us).map_err(|why| invalid("cpu_us", why))?,
            rounds: process.repeat.unwrap_or(1),
        });
    }
    let counts: Vec<u32> = plans.iter().map(|plan| plan.sm_count).collect();
    for (plan, sms) in plans.iter_mut().zip(client_sms(gpu, &counts)) {
        plan.sms = sms;
    }
    Ok(plans)
}

fn check_count(processes: usize, gpu: &Gpu, sharing: Sharing) -> Result<(), ScenarioError> {
    let clients = gpu.mps_client_limit();
    if sharing == Sharing::Mps && processes > clients as usize {
        let message = format!(
            "MPS serves at most {clients} clients on this GPU, and the scenario has {processes}."
        );
        return Err(ScenarioError::new("processes", message));
    }
    if processes > MAX_PROCESSES {
        let asked = processes as u64;
        return Err(too_many("processes", "processes", asked, MAX_PROCESSES));
    }
    Ok(())
}
