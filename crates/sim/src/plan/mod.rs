//! A scenario checked, with its defaults filled in and its times in picoseconds.

mod kernel;
mod process;
mod times;

use std::collections::BTreeMap;

pub(crate) use kernel::{EMPTY_BLOCK_PS, KernelPlan, Timing, strided};
pub(crate) use process::ProcessPlan;

use crate::gpu::Gpu;
use crate::limits::{
    MAX_KERNELS, MAX_LAUNCHES, MAX_NAME_BYTES, MAX_STORED_BLOCKS, too_many, too_many_blocks,
};
use crate::overheads::Overheads;
use crate::scenario::{Scheduler, Sharing, VERSION};
use crate::work::Model;
use crate::{Scenario, ScenarioError, SimError};

const DEFAULT_STREAM: u32 = 0;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub scenario: Scenario,
    pub gpu: Gpu,
    pub scheduler: Scheduler,
    pub sharing: Sharing,
    pub overheads: Overheads,
    pub model: Model,
    pub processes: Vec<ProcessPlan>,
    pub kernels: Vec<KernelPlan>,
    /// Every launch as (round, kernel), in that order. A launch's position here is its id.
    pub launches: Vec<(u32, usize)>,
}

impl Plan {
    pub fn new(scenario: &Scenario) -> Result<Self, SimError> {
        check_outline(scenario)?;
        check_names(scenario)?;
        let gpu = Gpu::from_spec(&scenario.gpu)?;
        let sharing = match gpu.has_mps() {
            true => scenario.wanted_sharing(),
            false => Sharing::TimeSlice,
        };
        let processes = process::plan_processes(scenario, &gpu, sharing)?;
        let mut kernels = (0..scenario.kernels.len())
            .map(|index| KernelPlan::new(scenario, &gpu, index, scenario.process_of(index)?))
            .collect::<Result<Vec<_>, _>>()?;
        order_streams(&mut kernels);
        Ok(Self {
            launches: list_launches(&kernels, &processes)?,
            scenario: scenario.clone(),
            scheduler: scenario.scheduler.unwrap_or(gpu.scheduler()),
            sharing,
            overheads: Overheads::of(&gpu),
            model: Model::new(&gpu),
            gpu,
            processes,
            kernels,
        })
    }

    /// The processes that have kernels.
    pub fn active_processes(&self) -> Vec<usize> {
        let has_kernels = |&process: &usize| self.kernels.iter().any(|it| it.process == process);
        (0..self.processes.len()).filter(has_kernels).collect()
    }

    /// Whether processes take turns.
    pub fn is_sliced(&self) -> bool {
        self.sharing == Sharing::TimeSlice && self.active_processes().len() > 1
    }
}

pub(crate) fn has_priorities(gpu: &Gpu) -> bool {
    gpu.capability.at_least(3, 5)
}

fn check_names(scenario: &Scenario) -> Result<(), ScenarioError> {
    let is_long = |name: &Option<String>| name.as_ref().is_some_and(|it| it.len() > MAX_NAME_BYTES);
    let process = scenario.processes.iter().position(|it| is_long(&it.name));
    let kernel = scenario.kernels.iter().position(|it| is_long(&it.name));
    let field = match (process, kernel) {
        (Some(index), _) => format!("processes[{index}].name"),
        (_, Some(index)) => format!("kernels[{index}].name"),
        _ => return Ok(()),
    };
    let message = format!("The name is too long: the limit is {MAX_NAME_BYTES} bytes.");
    Err(ScenarioError::new(field, message))
}

fn check_outline(scenario: &Scenario) -> Result<(), ScenarioError> {
    let kernels = scenario.kernels.len();
    if !(1..=VERSION).contains(&scenario.version) {
        let message = format!(
            "This release reads scenarios up to version {VERSION}, and this one says {}.",
            scenario.version
        );
        Err(ScenarioError::new("version", message))
    } else if kernels == 0 {
        let message = "A scenario needs at least 1 kernel.";
        Err(ScenarioError::new("kernels", message))
    } else if kernels > MAX_KERNELS {
        Err(too_many("kernels", "kernels", kernels as u64, MAX_KERNELS))
    } else {
        Ok(())
    }
}

/// A stream is first in, first out. The default stream also waits for all of its process's earlier
/// work, and holds back all later work.
fn order_streams(kernels: &mut [KernelPlan]) {
    let mut order: Vec<usize> = (0..kernels.len()).collect();
    order.sort_by_key(|&index| kernels[index].launch_ps);
    let mut latest_by_process: BTreeMap<usize, BTreeMap<u32, usize>> = BTreeMap::new();
    for index in order {
        let stream = kernels[index].stream;
        let latest = latest_by_process.entry(kernels[index].process).or_default();
        let after: Vec<usize> = if stream == DEFAULT_STREAM {
            std::mem::take(latest).into_values().collect()
        } else {
            let earlier = latest.get(&stream).or(latest.get(&DEFAULT_STREAM));
            earlier.copied().into_iter().collect()
        };
        latest.insert(stream, index);
        for &earlier in &after {
            kernels[earlier].followers.push(index);
        }
        kernels[index].after = after;
    }
}

fn list_launches(
    kernels: &[KernelPlan],
    processes: &[ProcessPlan],
) -> Result<Vec<(u32, usize)>, ScenarioError> {
    let rounds = |kernel: &KernelPlan| processes[kernel.process].rounds;
    let total: u64 = kernels.iter().map(|it| u64::from(rounds(it))).sum();
    if total > MAX_LAUNCHES as u64 {
        let what = "kernel launches over all rounds";
        return Err(too_many("processes", what, total, MAX_LAUNCHES));
    }
    let stored = kernels
        .iter()
        .map(|it| it.least_stored().saturating_mul(rounds(it).into()));
    if stored.fold(0, u64::saturating_add) > MAX_STORED_BLOCKS {
        return Err(too_many_blocks());
    }
    let mut launches: Vec<(u32, usize)> = (kernels.iter().enumerate())
        .flat_map(|(index, kernel)| (0..rounds(kernel)).map(move |round| (round, index)))
        .collect();
    launches.sort_unstable();
    Ok(launches)
}
