//! A launch's shape, and whether CUDA would accept it.

mod nearest;

use std::fmt;

use blockwave_base::ScenarioError;
use blockwave_base::text::count;
use blockwave_gpu::occupancy::{BlockNeeds, Resource, occupancy, working};
use blockwave_gpu::{Arithmetic, Gpu, Limits};

use crate::work::Work;
use crate::{Dim, ItemSchedule, Items, Kernel};

const INVALID_CONFIGURATION: &str = "cudaErrorInvalidConfiguration";
const INVALID_VALUE: &str = "cudaErrorInvalidValue";
const OUT_OF_RESOURCES: &str = "cudaErrorLaunchOutOfResources";

/// A launch that CUDA would refuse.
#[derive(Clone, Debug, PartialEq)]
pub struct LaunchError {
    /// Position in the scenario's kernels.
    pub kernel: usize,
    pub name: &'static str,
    /// What CUDA 13.0 calls it, where that differs.
    pub also_named: Option<&'static str>,
    /// The limit that was broken.
    pub message: String,
    /// The least changed launch that works, over the same problem where that is possible.
    pub nearest: Option<Kernel>,
    /// Such as `73 blocks of 1,024 threads`. Empty without `nearest`.
    pub nearest_label: String,
}

/// Why a scenario has no trace. A deadlock is a result, not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SimError {
    /// The scenario can't be used, or is past one of the simulator's limits.
    #[error(transparent)]
    Invalid(#[from] ScenarioError),
    /// CUDA would refuse one of its launches.
    #[error(transparent)]
    Launch(#[from] Box<LaunchError>),
}

/// Refuses what CUDA would. `index` is the kernel's position in its scenario.
pub fn check(
    gpu: &Gpu,
    index: usize,
    kernel: &Kernel,
    arithmetic: Arithmetic,
) -> Result<(), Box<LaunchError>> {
    let Some((name, message)) = fault(gpu, kernel, arithmetic) else {
        return Ok(());
    };
    let nearest = nearest::nearest(gpu, kernel, arithmetic)
        .filter(|nearest| fault(gpu, nearest, arithmetic).is_none());
    let label = nearest.as_ref().map(|new| nearest::label(kernel, new));
    Err(Box::new(LaunchError {
        kernel: index,
        name,
        also_named: (name == INVALID_CONFIGURATION).then_some(INVALID_VALUE),
        message,
        nearest,
        nearest_label: label.unwrap_or_default(),
    }))
}

impl Kernel {
    /// How many threads have work to do, where the scenario says so.
    pub fn problem_size(&self) -> Option<u64> {
        let from_work = self.work.as_ref().and_then(Work::elements);
        from_work.or(self.elements)
    }

    /// `blocks`, or else as many as cover the problem.
    pub fn grid(&self) -> Option<Dim> {
        let threads = self.threads.count().max(1);
        let per_item =
            |items: Items| (items.schedule == ItemSchedule::BlockPerItem).then_some(items.count);
        self.blocks.or_else(|| {
            let blocks = (self.items.and_then(per_item))
                .or_else(|| Some(self.problem_size()?.div_ceil(threads)))
                .or(self.work.as_ref().map(|_| 1));
            blocks.map(Dim::from)
        })
    }

    pub fn needs(&self) -> BlockNeeds {
        let built_in = self.work.as_ref().and_then(Work::registers);
        BlockNeeds {
            threads: u32::try_from(self.threads.count()).unwrap_or(u32::MAX),
            registers: self.registers.or(built_in),
            shared_bytes: self.shared_bytes,
            barriers: self.barriers.unwrap_or(1),
        }
    }
}

/// The first limit that the launch breaks: CUDA's name for the error, and the cause.
fn fault(gpu: &Gpu, kernel: &Kernel, arithmetic: Arithmetic) -> Option<(&'static str, String)> {
    let bad_shape = block_fault(&gpu.limits, kernel.threads)
        .or_else(|| grid_fault(&gpu.limits, kernel.grid()?));
    if let Some(message) = bad_shape {
        return Some((INVALID_CONFIGURATION, message));
    }
    let needs = kernel.needs();
    let fit = occupancy(gpu, &needs, arithmetic);
    let resource = fit.limits.iter().find(|limit| limit.blocks == 0)?.resource;
    let name = match resource {
        Resource::SharedMemory => INVALID_VALUE,
        _ => OUT_OF_RESOURCES,
    };
    Some((name, working(gpu, &needs, arithmetic, resource)))
}

fn block_fault(limits: &Limits, block: Dim) -> Option<String> {
    let threads = block.count();
    if threads == 0 {
        Some("A block needs at least 1 thread along each axis.".to_owned())
    } else if threads > limits.threads_per_block.into() {
        let product = match block.axes().len() {
            1 => String::new(),
            _ => format!("{} = ", shape(block)),
        };
        Some(format!(
            "A block has at most {} threads, and this one asks for {product}{}.",
            count(limits.threads_per_block),
            count(threads)
        ))
    } else {
        axis_fault("block", 'z', block.z, limits.block_z.into())
    }
}

fn grid_fault(limits: &Limits, grid: Dim) -> Option<String> {
    if grid.count() == 0 {
        return Some("A grid needs at least 1 block along each axis.".to_owned());
    }
    axis_fault("grid", 'x', grid.x, limits.grid_x)
        .or_else(|| axis_fault("grid", 'y', grid.y, limits.grid_y_and_z))
        .or_else(|| axis_fault("grid", 'z', grid.z, limits.grid_y_and_z))
}

fn axis_fault(whole: &str, axis: char, asked: u64, most: u64) -> Option<String> {
    (asked > most).then(|| {
        let [most, asked] = [most, asked].map(count);
        format!("A {whole}'s {axis} is at most {most}, and this one asks for {asked}.")
    })
}

/// `16 × 16`.
fn shape(dim: Dim) -> String {
    let axes: Vec<String> = dim.axes().into_iter().map(count).collect();
    axes.join(" × ")
}

impl fmt::Display for LaunchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        if let Some(other) = self.also_named {
            write!(f, " ({other} in CUDA 13.0)")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for LaunchError {}
