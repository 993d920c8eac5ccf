//! Mends a refused launch with as little change as will do.

use blockwave_base::text::{bytes, count, plural};
use blockwave_gpu::occupancy::{BlockNeeds, occupancy};
use blockwave_gpu::{Arithmetic, Gpu, Limits, SHARED_BYTES_WITHOUT_OPT_IN, WARP_SIZE};

use super::{cluster, grid_fault, largest_grid, shape};
use crate::{BlockTimes, Dim, ItemSchedule, Kernel};

/// How many row counts to try for a folded grid with no block left over.
const EXACT_FOLD_TRIES: u64 = 4096;
/// For a block of no threads, where neither the grid nor the problem says how many were meant.
const USUAL_THREADS: u64 = 256;

pub(super) fn nearest(gpu: &Gpu, kernel: &Kernel, arithmetic: Arithmetic) -> Option<Kernel> {
    let kernel = &without_zeros(kernel);
    let mut mended = kernel.clone();
    mend_resources(gpu, &mut mended, arithmetic)?;
    let needs = mended.needs();
    let fits = |threads: u64| {
        u32::try_from(threads).is_ok_and(|threads| {
            occupancy(gpu, &BlockNeeds { threads, ..needs }, arithmetic).blocks_per_sm > 0
        })
    };
    mended.threads = shrunk_block(&gpu.limits, kernel.threads, fits)?;
    mend_grid(gpu, kernel, &mut mended);
    cluster::mend(gpu, &mut mended);
    Some(mended)
}

/// Such as `73 blocks of 1,024 threads`, with any other change after it.
pub(super) fn label(refused: &Kernel, mended: &Kernel) -> String {
    let counted = |dim: Dim, noun: &str| match dim.axes().len() {
        1 => plural(dim.x, noun),
        _ => format!("{} {noun}s", shape(dim)),
    };
    let threads = counted(mended.threads, "thread");
    let mut label = match mended.grid() {
        Some(grid) => format!("{} of {threads}", counted(grid, "block")),
        None => threads,
    };
    if let Some(registers) = mended
        .registers
        .filter(|_| mended.registers != refused.registers)
    {
        label += &format!(", {} a thread", plural(registers, "register"));
    }
    if mended.shared_bytes > SHARED_BYTES_WITHOUT_OPT_IN {
        label += &format!(
            ", opting in to {} of shared memory",
            bytes(mended.shared_bytes)
        );
    } else if mended.shared_bytes != refused.shared_bytes {
        label += &format!(", {} of shared memory", bytes(mended.shared_bytes));
    }
    if let Some(barriers) = mended
        .barriers
        .filter(|_| mended.barriers != refused.barriers)
    {
        label += &format!(", {}", plural(barriers, "barrier"));
    }
    match mended.cluster {
        size if size == refused.cluster => {}
        Some(size) => label += &format!(", in clusters of {size}"),
        None => label += ", without clusters",
    }
    let launched = mended
        .grid()
        .map_or(0, |grid| threads_in(grid, mended.threads));
    if let Some(size) = mended.problem_size().filter(|size| launched < *size) {
        label += &format!(
            ", for {} of the {}",
            count(launched),
            plural(size, "element")
        );
    }
    label
}

/// Gives each axis of 0 the length that the rest of the kernel calls for.
fn without_zeros(kernel: &Kernel) -> Kernel {
    let size = kernel.problem_size();
    let filled = |dim: Dim, other: Dim, wanted: Option<u64>| {
        let missing = wanted.map_or(1, |it| it.div_ceil(threads_in(at_least_one(dim), other)));
        let mut axes = [dim.x, dim.y, dim.z];
        if let Some(zero) = axes.iter_mut().find(|axis| **axis == 0) {
            *zero = missing;
        }
        let [x, y, z] = axes;
        at_least_one(Dim { x, y, z })
    };
    let threads = match kernel.blocks.filter(|grid| grid.count() > 0) {
        Some(grid) => filled(kernel.threads, grid, size),
        None => filled(kernel.threads, 1.into(), Some(USUAL_THREADS)),
    };
    let blocks = kernel.blocks.map(|grid| match fixed_blocks(kernel) {
        Some(blocks) => filled(grid, 1.into(), Some(blocks)),
        None => filled(grid, threads, size),
    });
    Kernel {
        blocks,
        threads,
        ..kernel.clone()
    }
}

/// The number of blocks that a kernel's items or list of times ask for.
fn fixed_blocks(kernel: &Kernel) -> Option<u64> {
    match (kernel.items, &kernel.block_us) {
        (Some(items), _) => (items.schedule == ItemSchedule::BlockPerItem).then_some(items.count),
        (None, Some(BlockTimes::Listed(times))) => Some(times.len() as u64),
        _ => None,
    }
}

fn threads_in(grid: Dim, block: Dim) -> u64 {
    grid.count().saturating_mul(block.count())
}

/// Lowers whatever would stop even a block of one thread.
fn mend_resources(gpu: &Gpu, kernel: &mut Kernel, arithmetic: Arithmetic) -> Option<()> {
    let limits = &gpu.limits;
    let lightest = BlockNeeds {
        threads: 1,
        registers: None,
        shared_bytes: 0,
        barriers: 1,
    };
    let fits = |needs: BlockNeeds| occupancy(gpu, &needs, arithmetic).blocks_per_sm > 0;
    kernel.barriers = kernel
        .barriers
        .map(|used| used.min(limits.barriers_per_block));
    kernel.shared_bytes =
        (0..=kernel.shared_bytes.min(limits.shared_bytes_per_block)).rfind(|&shared_bytes| {
            fits(BlockNeeds {
                shared_bytes,
                ..lightest
            })
        })?;
    if let Some(asked) = kernel.needs().registers.filter(|&asked| asked > 0) {
        let most = (1..=asked.min(limits.registers_per_thread)).rfind(|&count| {
            fits(BlockNeeds {
                registers: Some(count),
                ..lightest
            })
        })?;
        if most < asked {
            kernel.registers = Some(most);
        }
    }
    Some(())
}

fn shrunk_block(limits: &Limits, mut block: Dim, fits: impl Fn(u64) -> bool) -> Option<Dim> {
    block.z = block.z.min(limits.block_z.into());
    if block.axes().len() == 1 && !fits(block.x) {
        let largest = block.x.min(limits.threads_per_block.into());
        let warp = u64::from(WARP_SIZE);
        let whole_warps = (1..=largest / warp).map(|warps| warps * warp);
        let mut sizes = (1..=largest.min(warp)).chain(whole_warps);
        return sizes.rfind(|&threads| fits(threads)).map(Dim::from);
    }
    while !fits(block.count()) {
        // Ties go to the later axis, which leaves neighbouring threads along x.
        let axes = [&mut block.x, &mut block.y, &mut block.z];
        let longest = axes.into_iter().max_by_key(|axis| **axis)?;
        if *longest == 1 {
            return None;
        }
        *longest = longest.div_ceil(2);
    }
    Some(block)
}

/// Gives `mended` a legal grid that covers what `refused` meant to.
fn mend_grid(gpu: &Gpu, refused: &Kernel, mended: &mut Kernel) {
    let Some(mut grid) = refused.grid().map(at_least_one) else {
        return;
    };
    let (old_block, block) = (refused.threads, mended.threads);
    let launched = threads_in(grid, old_block);
    let problem = refused
        .problem_size()
        .map_or(launched, |size| size.min(launched));
    // Items are the problem, whatever the threads.
    let is_count_fixed = fixed_blocks(refused).is_some() || refused.items.is_some();
    if block != old_block && !is_count_fixed {
        let scaled = |blocks: u64, old: u64, new: u64| blocks.saturating_mul(old).div_ceil(new);
        grid = match (grid.axes().len(), old_block.axes().len()) {
            (1, 1) => {
                // A block that waits or is waited for has to stay in the grid.
                let fewest = refused.wait.map_or(1, |_| grid.x);
                problem.div_ceil(block.x).max(fewest).into()
            }
            _ => Dim {
                x: scaled(grid.x, old_block.x, block.x),
                y: scaled(grid.y, old_block.y, block.y),
                z: scaled(grid.z, old_block.z, block.z),
            },
        };
    }
    if grid_fault(gpu, grid).is_some() {
        grid = folded(largest_grid(gpu), grid.count());
        // A folded grid no longer lies over the image, so its threads are numbered in a row.
        mended.elements = mended.image.take().map(Dim::count).or(mended.elements);
    }
    if mended.grid() != Some(grid) {
        mended.blocks = Some(grid);
    }
    let has_surplus = threads_in(grid, block) > problem;
    if has_surplus && !is_count_fixed && mended.problem_size().is_none() && mended.work.is_none() {
        mended.elements = Some(problem);
    }
}

/// The flattest legal grid of at least `blocks`, or the largest there is.
fn folded(most: Dim, blocks: u64) -> Dim {
    let z = blocks.div_ceil(most.x * most.y).min(most.z);
    let layer = blocks.div_ceil(z);
    let fewest_rows = layer.div_ceil(most.x).min(most.y);
    let y = (fewest_rows..=most.y.min(fewest_rows + EXACT_FOLD_TRIES))
        .find(|&rows| layer.is_multiple_of(rows))
        .unwrap_or(fewest_rows);
    let x = layer.div_ceil(y).min(most.x);
    Dim { x, y, z }
}

fn at_least_one(Dim { x, y, z }: Dim) -> Dim {
    let [x, y, z] = [x, y, z].map(|axis| axis.max(1));
    Dim { x, y, z }
}
