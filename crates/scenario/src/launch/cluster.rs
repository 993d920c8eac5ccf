//! What CUDA refuses of a launch in thread block clusters.

use blockwave_base::text::{count, plural};
use blockwave_gpu::Gpu;
use blockwave_gpu::clusters::{LARGEST, LARGEST_PORTABLE, homes};
use blockwave_gpu::design::Design;

use super::{LaunchError, nearest};
use crate::{Kernel, set_cluster};

pub(super) const INVALID_SIZE: &str = "cudaErrorInvalidClusterSize";

pub(super) fn fault(gpu: &Gpu, kernel: &Kernel) -> Option<String> {
    let (size, blocks) = (
        kernel.cluster.filter(|&size| size != 1)?,
        kernel.grid()?.count(),
    );
    if !Design::of(gpu).has_clusters {
        Some(format!(
            "Thread block clusters need compute capability 9.0, and this GPU has {}.",
            gpu.capability
        ))
    } else if !(1..=LARGEST).contains(&size) {
        Some(format!(
            "A cluster has 1 to {LARGEST_PORTABLE} blocks, or up to {LARGEST} with an opt-in. This one asks for {}.",
            count(size)
        ))
    } else {
        (!blocks.is_multiple_of(size.into())).then(|| {
            format!(
                "A grid is made of whole clusters, and {} is not a multiple of {size}.",
                plural(blocks, "block")
            )
        })
    }
}

pub(super) fn mend(gpu: &Gpu, kernel: &mut Kernel) {
    let largest = if Design::of(gpu).has_clusters {
        LARGEST
    } else {
        1
    };
    if let Some(size) = kernel.cluster {
        set_cluster(kernel, size.clamp(1, largest));
    }
}

/// Refuses a cluster that is too large for the SMs that its process may use.
pub(crate) fn check_room(
    gpu: &Gpu,
    index: usize,
    kernel: &Kernel,
    allowed: &[bool],
    blocks_per_sm: u32,
) -> Result<(), Box<LaunchError>> {
    let size = kernel.cluster.unwrap_or(1);
    let fits = |size: u32| size == 1 || !homes(gpu, allowed, size, blocks_per_sm).is_empty();
    if fits(size) {
        return Ok(());
    }
    let mut mended = kernel.clone();
    set_cluster(
        &mut mended,
        (1..size).rfind(|&size| fits(size)).unwrap_or(1),
    );
    Err(Box::new(LaunchError {
        kernel: index,
        name: INVALID_SIZE,
        also_named: None,
        message: format!(
            "A cluster of {size} blocks needs {size} SMs in one GPC (graphics processing cluster). No GPC has that many SMs that this process may use."
        ),
        nearest_label: nearest::label(kernel, &mended),
        nearest: Some(mended),
    }))
}
