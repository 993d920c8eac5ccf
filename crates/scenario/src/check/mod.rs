//! A scenario checked, with its defaults filled in and its times in picoseconds.

mod host;
mod kernel;
mod process;
mod sms;
mod times;

use blockwave_base::ScenarioError;
use blockwave_base::limits::{MAX_KERNELS, MAX_LAUNCHES, MAX_NAME_BYTES, too_many};
use blockwave_gpu::{Gpu, Scheduler, Sharing};

use crate::launch::SimError;
use crate::{Scenario, VERSION, Way};

pub use self::kernel::CheckedKernel;
pub use self::process::CheckedProcess;

#[derive(Clone, Debug)]
pub struct Checked {
    pub gpu: Gpu,
    pub scheduler: Scheduler,
    /// Time-slicing on a GPU without MPS. Processes in partitions run side by side, as under MPS.
    pub sharing: Sharing,
    pub processes: Vec<CheckedProcess>,
    pub kernels: Vec<CheckedKernel>,
    /// Every launch as (round, kernel), in that order. A launch's position here is its id. Where the host's calls are
    /// simulated, a kernel's chunks take the place of its rounds.
    pub launches: Vec<(u32, usize)>,
}

impl Checked {
    pub fn new(scenario: &Scenario) -> Result<Self, SimError> {
        check_outline(scenario)?;
        check_names(scenario)?;
        let gpu = Gpu::from_spec(&scenario.gpu)?;
        let sharing = match gpu.has_mps() {
            _ if Way::of(scenario).reserves_sms() => Sharing::Mps,
            true => scenario.wanted_sharing(),
            false => Sharing::TimeSlice,
        };
        let processes = process::check_processes(scenario, &gpu, sharing)?;
        let kernels = (0..scenario.kernels.len())
            .map(|index| CheckedKernel::new(scenario, &gpu, &processes, index))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            launches: list_launches(&kernels, &processes)?,
            scheduler: scenario.scheduler.unwrap_or(gpu.scheduler()),
            sharing,
            gpu,
            processes,
            kernels,
        })
    }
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

fn list_launches(
    kernels: &[CheckedKernel],
    processes: &[CheckedProcess],
) -> Result<Vec<(u32, usize)>, ScenarioError> {
    let rounds = |kernel: &CheckedKernel| {
        processes[kernel.process]
            .rounds
            .max(kernel.chunks.len() as u32)
    };
    let chunks: usize = kernels.iter().map(|kernel| kernel.chunks.len()).sum();
    if chunks > MAX_KERNELS {
        return Err(too_many("kernels", "chunks", chunks as u64, MAX_KERNELS));
    }
    let total: u64 = kernels.iter().map(|it| u64::from(rounds(it))).sum();
    if total > MAX_LAUNCHES as u64 {
        let what = "kernel launches over all rounds";
        return Err(too_many("processes", what, total, MAX_LAUNCHES));
    }
    let mut launches: Vec<(u32, usize)> = (kernels.iter().enumerate())
        .flat_map(|(index, kernel)| (0..rounds(kernel)).map(move |round| (round, index)))
        .collect();
    launches.sort_unstable();
    Ok(launches)
}
