//! A run that is still to be predicted.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Kernel, Process};
use blockwave_state::Prepared;
use yew::prelude::*;

use super::simulation::{Outcome, use_edited_simulation, use_simulation};

/// Every GPU takes a grid this long.
const ALWAYS_LAUNCHES_BLOCKS: u64 = 65_535;

/// While hidden, gives the run of a stand-in. The real one would give itself away even undrawn: by
/// the time that it takes to simulate, or by having no chip to show if CUDA refuses it.
#[hook]
pub fn use_concealed(
    scenario: Option<Prepared>,
    before_edit: Option<Prepared>,
    is_hidden: bool,
) -> Outcome {
    let shown = use_edited_simulation(scenario.clone().filter(|_| !is_hidden), before_edit);
    let stand_in = use_memo(scenario.filter(|_| is_hidden), |scenario| {
        scenario.as_deref().map(stand_in).map(Prepared::from)
    });
    let hidden = use_simulation((*stand_in).clone());
    if is_hidden { hidden } else { shown }
}

/// The same GPU and the same queue, of blocks that always launch.
fn stand_in(scenario: &Scenario) -> Scenario {
    let most_blocks = blockwave_sim::gpu::Gpu::from_spec(&scenario.gpu)
        .map_or(ALWAYS_LAUNCHES_BLOCKS, |gpu| gpu.limits.grid_x);
    let kernel = |kernel: &Kernel| {
        let blocks = kernel.grid().map_or(1, |grid| grid.count());
        Kernel {
            name: kernel.name.clone(),
            process: kernel.process.clone(),
            ..Kernel::timed(blocks.clamp(1, most_blocks), 1, 1.0)
        }
    };
    let process = |process: &Process| Process {
        name: process.name.clone(),
        ..Process::default()
    };
    Scenario {
        gpu: scenario.gpu.clone(),
        scheduler: scenario.scheduler,
        processes: scenario.processes.iter().map(process).collect(),
        kernels: scenario.kernels.iter().map(kernel).collect(),
        ..Scenario::default()
    }
}
