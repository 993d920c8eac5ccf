//! Which of the playground's folded parts are open: those that a user has opened, and those that a
//! scenario needs.

use std::collections::BTreeSet;

use blockwave_formats::{FormatError, document};
use blockwave_scenario::Way;
use blockwave_scenario::host::has_host;
use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Arithmetic, GpuSpec, Kernel};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// The names of the parts that a user has opened. The browser keeps it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unfolded {
    version: u32,
    pub parts: BTreeSet<String>,
}

impl Default for Unfolded {
    fn default() -> Self {
        Self {
            version: VERSION,
            parts: BTreeSet::new(),
        }
    }
}

impl Unfolded {
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        document::read_strict(bytes, "list of open parts", VERSION)
    }

    pub fn to_json(&self) -> String {
        document::to_json(self)
    }
}

/// Whether a scenario has something that shows only in the part of this name.
pub fn is_needed(part: &str, scenario: &Scenario) -> bool {
    const FOLDS: [&str; 8] = [
        "copies",
        "partitions",
        "streams",
        "rounds",
        "resources",
        "shapes",
        "limits",
        "scheduler",
    ];
    let any = |has: fn(&Kernel) -> bool| scenario.kernels.iter().any(has);
    let has_several = scenario.kernels.len() > 1 || scenario.processes.len() > 1;
    let gpu = &scenario.gpu;
    match part {
        "settings" => {
            let is_other_gpu = gpu.preset.as_ref().is_some_and(|it| it != "classroom")
                || gpu.compute_capability.is_some();
            let has_own_times = any(|it| it.block_us != Scenario::default().kernels[0].block_us);
            is_other_gpu
                || has_several
                || has_own_times
                || FOLDS.iter().any(|fold| is_needed(fold, scenario))
        }
        "details" => {
            has_several
                || is_needed("rounds", scenario)
                || is_needed("copies", scenario)
                || is_needed("partitions", scenario)
                || is_needed("resources", scenario)
                || is_needed("limits", scenario)
                || any(|it| {
                    it.work.is_some()
                        || it.wait.is_some()
                        || it.items.is_some()
                        || it.image.is_some()
                })
        }
        "copies" => has_host(scenario),
        "partitions" => Way::of(scenario).reserves_sms() || any(|it| it.cluster.is_some()),
        "streams" => any(|it| it.stream != 0 || it.priority != 0 || it.launch_us != 0.0),
        "rounds" => scenario
            .processes
            .iter()
            .any(|it| it.cpu_us > 0.0 || it.repeat.is_some()),
        "resources" => {
            scenario.arithmetic != Arithmetic::Hardware
                || any(|it| it.registers.is_some() || it.shared_bytes > 0 || it.barriers.is_some())
        }
        "shapes" => any(|it| {
            it.image.is_some()
                || it.threads.axes().len() > 1
                || it.grid().is_some_and(|grid| grid.axes().len() > 1)
        }),
        "limits" => {
            let stock = GpuSpec {
                preset: gpu.preset.clone(),
                compute_capability: gpu.compute_capability.clone(),
                sm_count: gpu.sm_count,
                ..GpuSpec::default()
            };
            *gpu != stock
        }
        "scheduler" => {
            scenario.scheduler.is_some() || any(|it| it.wait.is_some() || it.items.is_some())
        }
        _ => false,
    }
}
