//! One kernel of a scenario, checked and in picoseconds.

use blockwave_base::text::{count, plural};
use blockwave_base::times::{Times, draw};
use blockwave_base::{Ps, ScenarioError};
use blockwave_gpu::occupancy::{Occupancy, occupancy};
use blockwave_gpu::{Gpu, Scheduler};

use super::CheckedProcess;
use super::host::check_host;
use super::times::{time_ps, times};
use crate::host::{Chunk, chunks};
use crate::launch::{self, SimError};
use crate::{Dim, ItemSchedule, Items, Kernel, Scenario};

const DEFAULT_SEED: u64 = 1;

#[derive(Clone, Debug)]
pub struct CheckedKernel {
    pub process: usize,
    /// From the end of its round's CPU work.
    pub launch_ps: Ps,
    pub grid: Dim,
    pub occupancy: Occupancy,
    /// Of its items if it has any, else of its blocks. `None` for a kernel with work.
    pub times: Option<Times>,
    /// Just one, unless the host splits the grid.
    pub chunks: Vec<Chunk>,
    /// The position of the kernel that it waits for through events.
    pub awaited: Option<usize>,
}

impl CheckedKernel {
    pub(super) fn new(
        scenario: &Scenario,
        gpu: &Gpu,
        processes: &[CheckedProcess],
        index: usize,
    ) -> Result<Self, SimError> {
        let (kernel, process) = (&scenario.kernels[index], scenario.process_of(index)?);
        let invalid = |(field, message): Fault| {
            ScenarioError::new(format!("kernels[{index}].{field}"), message)
        };
        if let Some(work) = &kernel.work {
            work.validate(&format!("kernels[{index}].work"))?;
        }
        let no_grid = || invalid(("blocks", "Say how many blocks the grid has.".to_owned()));
        let grid = kernel.grid().ok_or_else(no_grid)?;
        launch::check(gpu, index, kernel, scenario.arithmetic)?;
        let occupancy = occupancy(gpu, &kernel.needs(), scenario.arithmetic);
        launch::cluster::check_room(
            gpu,
            index,
            kernel,
            &processes[process].sms,
            occupancy.blocks_per_sm,
        )?;
        if kernel.cluster > Some(1)
            && scenario
                .scheduler
                .is_some_and(|it| it != Scheduler::Dynamic)
        {
            return Err(
                invalid(("cluster", "Clusters need the dynamic scheduler.".to_owned())).into(),
            );
        }
        check_idioms(kernel, grid.count()).map_err(invalid)?;
        check_image(kernel).map_err(invalid)?;
        let seed = draw(scenario.seed.unwrap_or(DEFAULT_SEED), index as u64);
        Ok(Self {
            process,
            awaited: check_host(scenario, index).map_err(invalid)?,
            chunks: chunks(kernel, grid.count()),
            times: set_times(kernel, grid.count(), seed).map_err(invalid)?,
            launch_ps: time_ps(kernel.launch_us).map_err(|why| invalid(("launch_us", why)))?,
            grid,
            occupancy,
        })
    }
}

/// A kernel's field, and what is wrong with it.
pub(super) type Fault = (&'static str, String);

fn set_times(kernel: &Kernel, blocks: u64, seed: u64) -> Result<Option<Times>, Fault> {
    let block_us = match (&kernel.block_us, &kernel.work) {
        (Some(block_us), None) => block_us,
        (None, Some(_)) => return Ok(None),
        (Some(_), Some(_)) => {
            return Err(("work", "Give `block_us` or `work`, not both.".to_owned()));
        }
        (None, None) => {
            let message = "Say how long a block takes, with `block_us` or `work`.";
            return Err(("block_us", message.to_owned()));
        }
    };
    let (wanted, noun) = (kernel.items).map_or((blocks, "block"), |items| (items.count, "item"));
    let times = times(block_us, wanted, noun, seed);
    times.map(Some).map_err(|why| ("block_us", why))
}

fn check_image(kernel: &Kernel) -> Result<(), Fault> {
    let has_other_size =
        kernel.elements.is_some() || kernel.work.is_some() || kernel.items.is_some();
    let message = match kernel.image {
        Some(_) if has_other_size => "An image goes in place of `elements`, `work` and `items`.",
        Some(image) if image.count() == 0 => "An image is at least 1 element along each axis.",
        _ => return Ok(()),
    };
    Err(("image", message.to_owned()))
}

fn check_idioms(kernel: &Kernel, blocks: u64) -> Result<(), Fault> {
    let grid = plural(blocks, "block");
    let needs_set_times = "This needs blocks with a set time (`block_us`), in place of `work`.";
    match (kernel.wait, kernel.items) {
        (Some(_), _) if kernel.work.is_some() => Err(("wait", needs_set_times.to_owned())),
        (_, Some(_)) if kernel.work.is_some() => Err(("items", needs_set_times.to_owned())),
        (Some(_), Some(_)) => Err((
            "wait",
            "A kernel can wait on a flag or share out items, not both.".to_owned(),
        )),
        (Some(wait), _) if wait.for_block >= blocks => Err((
            "wait.for_block",
            format!(
                "There is no block {}: the grid has {grid}, numbered from 0.",
                wait.for_block
            ),
        )),
        (Some(wait), _) if wait.blocks > blocks => Err((
            "wait.blocks",
            format!("{} can't wait in a grid of {grid}.", count(wait.blocks)),
        )),
        (_, Some(Items { count: 0, .. })) => {
            Err(("items.count", "There must be at least 1 item.".to_owned()))
        }
        (_, Some(items))
            if items.schedule == ItemSchedule::BlockPerItem && items.count != blocks =>
        {
            let items = plural(items.count, "item");
            let message = format!("A block per item needs as many blocks as {items}, not {grid}.");
            Err(("blocks", message))
        }
        _ => Ok(()),
    }
}
