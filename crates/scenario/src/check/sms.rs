//! Which SMs each process may use.

use blockwave_base::ScenarioError;
use blockwave_gpu::partitions::{Partition, reserve};
use blockwave_gpu::{Gpu, sms_by_whole_gpcs};

use crate::{Process, Scenario, Way};

/// Empty unless the scenario reserves SMs. Otherwise it has each process's partition and SMs.
pub(super) fn partitions(
    scenario: &Scenario,
    gpu: &Gpu,
) -> Result<Vec<(Partition, Vec<u32>)>, ScenarioError> {
    let (way, processes) = (Way::of(scenario), &scenario.processes);
    if !way.reserves_sms() {
        return Ok(Vec::new());
    }
    let field = if way == Way::Mig { "mig" } else { "green_sms" };
    let invalid = |(index, why): (usize, String)| {
        ScenarioError::new(format!("processes[{index}].{field}"), why)
    };
    let each = processes.iter().enumerate().map(|(index, process)| {
        partition(way, process).map_err(|why| invalid((index, why.to_owned())))
    });
    let partitions = each.collect::<Result<Vec<_>, _>>()?;
    let sms = reserve(gpu, &partitions).map_err(invalid)?;
    Ok(partitions.into_iter().zip(sms).collect())
}

fn partition(way: Way, process: &Process) -> Result<Partition, &'static str> {
    let is_capped = process.mps_percent.is_some_and(|percent| percent != 100.0);
    match (process.green_sms, process.mig) {
        (green_sms, _) if is_capped || (way == Way::Mig && green_sms.is_some()) => Err(
            "Blockwave shares a GPU in one way at a time. Use only one of `mps_percent`, `green_sms` and `mig`.",
        ),
        (_, Some(mig)) => Ok(Partition::Mig(mig)),
        (Some(asked), _) => Ok(Partition::Green(asked)),
        _ if way == Way::Mig => {
            Err("With MIG, every process runs in an instance. Give this one a size too.")
        }
        _ => Ok(Partition::Rest),
    }
}

/// For MPS clients that see `counts` SMs. A GPU doesn't tell which, so this is an illustration. A capped client starts
/// where the one before it stopped, so clients overlap only once their caps add up to more than the GPU.
pub(super) fn of_clients(
    scenario: &Scenario,
    gpu: &Gpu,
    counts: impl Iterator<Item = u32>,
) -> Vec<Vec<u32>> {
    let order = match scenario
        .kernels
        .iter()
        .any(|kernel| kernel.cluster > Some(1))
    {
        true => sms_by_whole_gpcs(gpu),
        false => (0..gpu.sm_count).collect(),
    };
    let mut next = order.iter().copied().cycle();
    counts
        .map(|count| next.by_ref().take(count as usize).collect())
        .collect()
}
