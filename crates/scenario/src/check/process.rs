//! The processes of a scenario, and how they share the GPU.

use blockwave_base::limits::{MAX_PROCESSES, too_many};
use blockwave_base::{Ps, ScenarioError};
use blockwave_gpu::partitions::Partition;
use blockwave_gpu::{Gpu, Sharing};

use super::sms;
use super::times::time_ps;
use crate::{Process, Scenario, Way};

#[derive(Clone, Debug)]
pub struct CheckedProcess {
    pub name: String,
    /// `None` also where the percentage has no effect.
    pub mps_percent: Option<f64>,
    pub partition: Option<Partition>,
    pub sm_count: u32,
    /// Whether it may use each SM.
    pub sms: Vec<bool>,
    pub cpu_ps: Ps,
    pub rounds: u32,
}

pub(super) fn check_processes(
    scenario: &Scenario,
    gpu: &Gpu,
    sharing: Sharing,
) -> Result<Vec<CheckedProcess>, ScenarioError> {
    let lone = [Process::default()];
    let processes = match &scenario.processes[..] {
        [] => &lone,
        listed => listed,
    };
    let are_clients = sharing == Sharing::Mps && !Way::of(scenario).reserves_sms();
    check_count(processes.len(), gpu, are_clients)?;
    let mut checked: Vec<CheckedProcess> = Vec::new();
    for (index, process) in processes.iter().enumerate() {
        let invalid = |field: &str, message: String| {
            ScenarioError::new(format!("processes[{index}].{field}"), message)
        };
        let name = scenario.process_name(index);
        if checked.iter().any(|earlier| earlier.name == name) {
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
        let has_effect = are_clients && gpu.has_mps_percent();
        let mps_percent = process.mps_percent.filter(|_| has_effect);
        checked.push(CheckedProcess {
            name,
            mps_percent,
            partition: None,
            sms: vec![false; gpu.sm_count as usize],
            sm_count: mps_percent.map_or(gpu.sm_count, |percent| gpu.mps_sm_count(percent)),
            cpu_ps: time_ps(process.cpu_us).map_err(|why| invalid("cpu_us", why))?,
            rounds: process.repeat.unwrap_or(1),
        });
    }
    give_sms(scenario, gpu, &mut checked)?;
    Ok(checked)
}

fn give_sms(
    scenario: &Scenario,
    gpu: &Gpu,
    processes: &mut [CheckedProcess],
) -> Result<(), ScenarioError> {
    let (partitions, mut sets): (Vec<_>, Vec<_>) =
        sms::partitions(scenario, gpu)?.into_iter().unzip();
    if partitions.is_empty() {
        sets = sms::of_clients(scenario, gpu, processes.iter().map(|it| it.sm_count));
    }
    for (index, (process, sms)) in processes.iter_mut().zip(sets).enumerate() {
        (process.partition, process.sm_count) = (partitions.get(index).copied(), sms.len() as u32);
        sms.into_iter()
            .for_each(|sm| process.sms[sm as usize] = true);
    }
    Ok(())
}

fn check_count(processes: usize, gpu: &Gpu, are_clients: bool) -> Result<(), ScenarioError> {
    let clients = gpu.mps_client_limit_of_newer_drivers();
    if are_clients && processes > clients as usize {
        let message = format!(
            "{}, and the scenario has {processes}.",
            gpu.mps_client_rule()
        );
        return Err(ScenarioError::new("processes", message));
    }
    if processes > MAX_PROCESSES {
        let asked = processes as u64;
        return Err(too_many("processes", "processes", asked, MAX_PROCESSES));
    }
    Ok(())
}
