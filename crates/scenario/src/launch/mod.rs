//! A launch's shape, and whether CUDA would accept it.

pub(crate) mod cluster;
mod nearest;

use std::fmt;

use blockwave_base::ScenarioError;
use blockwave_base::text::{bytes, count};
use blockwave_gpu::occupancy::{BlockNeeds, Resource, occupancy, working};
use blockwave_gpu::{Arithmetic, Gpu, Limits, SHARED_BYTES_WITHOUT_OPT_IN};

use crate::work::Work;
use crate::{Dim, ItemSchedule, Items, Kernel};

const INVALID_CONFIGURATION: &str = "cudaErrorInvalidConfiguration";
const INVALID_VALUE: &str = "cudaErrorInvalidValue";
const OUT_OF_RESOURCES: &str = "cudaErrorLaunchOutOfResources";
/// In place of an error's name, where no launch could even be tried.
const COMPILE_ERROR: &str = "compile error";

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

impl LaunchError {
    /// Whether the kernel can't even be compiled, so that CUDA has no name for the error.
    pub fn is_compile_error(&self) -> bool {
        self.name == COMPILE_ERROR
    }
}

impl Kernel {
    /// How many threads have work to do, where the scenario says so.
    pub fn problem_size(&self) -> Option<u64> {
        let from_work = self.work.as_ref().and_then(Work::elements);
        from_work.or(self.elements).or(self.image.map(Dim::count))
    }

    /// `blocks`, or else as many as cover the problem.
    pub fn grid(&self) -> Option<Dim> {
        let threads = self.threads.count().max(1);
        let per_item =
            |items: Items| (items.schedule == ItemSchedule::BlockPerItem).then_some(items.count);
        let over_image = self.image.map(|image| self.threads.covering(image));
        self.blocks.or(over_image).or_else(|| {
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
    let (needs, limits) = (kernel.needs(), &gpu.limits);
    let because = |resource, more: &str| working(gpu, &needs, arithmetic, resource) + more;
    if needs.registers > Some(limits.registers_per_thread) {
        let more = " The compiler never makes such a kernel. It keeps the other values in memory.";
        return Some((COMPILE_ERROR, because(Resource::Registers, more)));
    }
    if needs.barriers > limits.barriers_per_block {
        let more = " The compiler refuses such a kernel, so it never gets to a launch.";
        return Some((COMPILE_ERROR, because(Resource::Barriers, more)));
    }
    let bad_shape = block_fault(limits, kernel.threads).or_else(|| grid_fault(gpu, kernel.grid()?));
    if let Some(message) = bad_shape {
        return Some((INVALID_CONFIGURATION, message));
    }
    let fit = occupancy(gpu, &needs, arithmetic);
    let Some(resource) = fit
        .limits
        .iter()
        .find(|it| it.blocks == 0)
        .map(|it| it.resource)
    else {
        return cluster::fault(gpu, kernel).map(|why| (cluster::INVALID_SIZE, why));
    };
    Some(match resource {
        Resource::SharedMemory => (INVALID_VALUE, because(resource, &opting_in(limits))),
        _ => (OUT_OF_RESOURCES, because(resource, "")),
    })
}

fn opting_in(limits: &Limits) -> String {
    if limits.shared_bytes_per_block <= SHARED_BYTES_WITHOUT_OPT_IN {
        return String::new();
    }
    format!(
        " Above {}, the memory must be dynamic, and you must opt in before the launch: call \
         cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize.",
        bytes(SHARED_BYTES_WITHOUT_OPT_IN)
    )
}

fn block_fault(limits: &Limits, block: Dim) -> Option<String> {
    let threads = block.count();
    if threads == 0 {
        Some(empty_fault("block", "thread", block))
    } else if threads > limits.threads_per_block.into() {
        Some(format!(
            "A block has at most {} threads, and this one asks for {}.",
            count(limits.threads_per_block),
            product(block)
        ))
    } else {
        axis_fault("block", 'z', block.z, limits.block_z.into())
    }
}

fn grid_fault(gpu: &Gpu, grid: Dim) -> Option<String> {
    if grid.count() == 0 {
        return Some(empty_fault("grid", "block", grid));
    }
    let most = largest_grid(gpu);
    axis_fault("grid", 'x', grid.x, most.x)
        .or_else(|| axis_fault("grid", 'y', grid.y, most.y))
        .or_else(|| axis_fault("grid", 'z', grid.z, most.z))
}

fn empty_fault(whole: &str, part: &str, dim: Dim) -> String {
    format!(
        "A {whole} needs at least 1 {part}, and this one asks for {}.",
        product(dim)
    )
}

/// `256`, or `16 × 16 = 256`.
fn product(dim: Dim) -> String {
    match dim.axes().len() {
        1 => count(dim.count()),
        _ => format!("{} = {}", shape(dim), count(dim.count())),
    }
}

fn largest_grid(gpu: &Gpu) -> Dim {
    let (x, y) = (gpu.limits.grid_x, gpu.limits.grid_y_and_z);
    let z = if gpu.capability.at_least(2, 0) { y } else { 1 };
    Dim { x, y, z }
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
