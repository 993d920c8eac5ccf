//! What one block of a kernel asks of the GPU.

use blockwave_base::Ps;
use blockwave_gpu::WARP_SIZE;
use blockwave_scenario::Kernel;
use blockwave_scenario::work::{BYTES_PER_ACCESS, CustomWork, Work};

use crate::machine::Machine;

/// Finding `i`, testing it and storing a result.
pub(super) const SETUP_INSTRUCTIONS: f64 = 27.0;
/// A multiply-add and its share of the unrolled loop around it.
pub(super) const FMA_INSTRUCTIONS: f64 = 1.11;
/// Two loads, a multiply-add, and their share of the addresses and the loop.
pub(super) const MATMUL_INSTRUCTIONS: f64 = 4.5;
/// The narrower the matrix, the likelier that another warp of the SM has just read the same part of
/// it. At this width, half of the reads are found in L1.
pub(super) const MATMUL_HALF_CACHED_WIDTH: f64 = 320.0;

/// Caches move memory in aligned pieces of this size.
pub(super) const SECTOR_BYTES: u64 = 32;
const FLOAT_BYTES: f64 = BYTES_PER_ACCESS as f64;
/// Keeps time moving for a block that does nothing on a GPU without overheads.
pub(super) const SHORTEST_BLOCK_PS: f64 = 1000.0;

/// Times are in cycles.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockCost {
    /// Blocks from this index on are wholly turned away by `if (i < n)`.
    pub busy_blocks: u64,
    /// How long such a block holds its slot.
    pub idle_ps: Ps,
    /// Threads and warps that have work.
    pub(super) threads: u32,
    pub(super) warps: u32,
    /// For each warp, like `requests`: a warp costs the same however many of its lanes are idle.
    pub(super) instructions: f64,
    pub(super) requests: f64,
    pub(super) link_bytes: f64,
    pub(super) l2_bytes: f64,
    pub(super) dram_bytes: f64,
    pub(super) chain_latency: f64,
    pub(super) memory_latency: f64,
    /// How long the block would take if nothing had a limited rate.
    pub(super) latency: f64,
}

/// A kernel's work, before the GPU's latencies are applied.
#[derive(Default)]
struct Traffic {
    instructions: f64,
    dependent_operations: f64,
    requests: f64,
    /// Times that a thread waits for a load from beyond its SM, and for one from L1.
    far_waits: f64,
    near_waits: f64,
    /// For the block: what crosses the link to L2, and what main memory moves if L2 keeps nothing.
    link_bytes: f64,
    uncached_bytes: f64,
    /// For the kernel: what L2 would have to keep.
    footprint_bytes: f64,
}

impl BlockCost {
    /// `concurrent_threads` is how many of the kernel's threads the GPU holds at once.
    pub(super) fn new(machine: &Machine, kernel: &Kernel, concurrent_threads: u64) -> Option<Self> {
        let work = kernel.work.as_ref()?;
        let (blocks, block_size) = (kernel.grid()?.count(), kernel.threads.count().max(1));
        let launched = blocks.saturating_mul(block_size);
        let elements = kernel.problem_size().map_or(launched, |n| n.min(launched));
        let threads = u32::try_from(block_size.min(elements.max(1))).ok()?;
        let traffic = match *work {
            Work::Matmul { n } => matmul(machine, n, threads, concurrent_threads),
            Work::VectorAdd { .. } => streaming(3.0, 0.0, threads, elements),
            Work::Fma { iterations, .. } => Traffic {
                instructions: SETUP_INSTRUCTIONS + FMA_INSTRUCTIONS * iterations as f64,
                // A warp issues in order, so the loop's own instructions lengthen the chain too.
                dependent_operations: FMA_INSTRUCTIONS * iterations as f64,
                ..Traffic::default()
            },
            Work::Empty {} => Traffic {
                instructions: 1.0,
                ..Traffic::default()
            },
            Work::Custom(work) => custom(work, threads, elements),
        };

        let has_l2 = machine.l2_bytes > 0.0;
        let miss_share = machine.l2_miss_share(traffic.footprint_bytes);
        let far_latency = machine.far_latency(miss_share);
        // The block ends with its last warp, whose last load queues behind those of the others.
        let last_transfer =
            traffic.link_bytes / traffic.far_waits.max(1.0) / machine.link_bytes_per_cycle;
        let memory_latency = traffic.far_waits * far_latency
            + traffic.near_waits * machine.l1_latency
            + last_transfer;
        let chain_latency = traffic.dependent_operations * machine.operation_latency;
        let shortest = SHORTEST_BLOCK_PS / machine.ps_per_cycle;
        Some(Self {
            busy_blocks: elements.div_ceil(block_size),
            idle_ps: (machine.block_start.max(shortest) * machine.ps_per_cycle).round() as Ps,
            threads,
            warps: threads.div_ceil(WARP_SIZE),
            instructions: traffic.instructions,
            requests: traffic.requests,
            link_bytes: traffic.link_bytes,
            l2_bytes: if has_l2 { traffic.link_bytes } else { 0.0 },
            dram_bytes: if has_l2 {
                miss_share * traffic.uncached_bytes
            } else {
                traffic.link_bytes
            },
            chain_latency,
            memory_latency,
            latency: (machine.block_start + chain_latency + memory_latency).max(shortest),
        })
    }
}

/// Each thread touches `accesses` floats of its own, next to those of its neighbours.
fn streaming(accesses: f64, cached_share: f64, threads: u32, elements: u64) -> Traffic {
    let far_accesses = accesses * (1.0 - cached_share);
    let block_bytes = u64::from(threads) * BYTES_PER_ACCESS;
    Traffic {
        instructions: SETUP_INSTRUCTIONS,
        requests: accesses,
        far_waits: 1.0,
        link_bytes: far_accesses * (block_bytes + sector_waste(block_bytes)) as f64,
        uncached_bytes: far_accesses * block_bytes as f64,
        footprint_bytes: far_accesses * FLOAT_BYTES * elements as f64,
        ..Traffic::default()
    }
}

fn custom(work: CustomWork, threads: u32, elements: u64) -> Traffic {
    let accesses = work.bytes.div_ceil(BYTES_PER_ACCESS) as f64;
    let cached_share = f64::from(work.cached_percent.min(100)) / 100.0;
    let waits = work.dependent_loads.max(work.bytes.min(1)) as f64;
    Traffic {
        instructions: (work.operations as f64 + accesses).max(1.0),
        dependent_operations: work.dependent_operations as f64,
        far_waits: waits * (1.0 - cached_share),
        near_waits: waits * cached_share,
        ..streaming(accesses, cached_share, threads, elements)
    }
}

/// In each of n iterations, a warp reads one value of A and a float for each lane from a row of B.
fn matmul(machine: &Machine, width: u64, threads: u32, concurrent_threads: u64) -> Traffic {
    let n = width as f64;
    let warps = f64::from(threads.div_ceil(WARP_SIZE));
    let block_bytes = u64::from(threads) * BYTES_PER_ACCESS;
    let waste = sector_waste(block_bytes | row_offset_bytes(machine, width));
    let from_b = block_bytes as f64 + warps * waste as f64;
    let far_bytes = if machine.l1_caches_globals {
        from_b * n / (n + MATMUL_HALF_CACHED_WIDTH)
    } else {
        from_b + warps * SECTOR_BYTES as f64
    };
    // Rows of C that are computed at the same time share one pass over B.
    let rows_at_once = (concurrent_threads as f64 / n.max(1.0)).max(1.0);
    Traffic {
        instructions: SETUP_INSTRUCTIONS + MATMUL_INSTRUCTIONS * n,
        requests: 2.0 * n,
        far_waits: (n / machine.iterations_in_flight).max(1.0),
        link_bytes: n * far_bytes,
        uncached_bytes: n * block_bytes as f64 / rows_at_once,
        footprint_bytes: FLOAT_BYTES * n * n,
        ..Traffic::default()
    }
}

/// How much further into a sector each row starts than the one before.
pub(super) fn row_offset_bytes(machine: &Machine, width: u64) -> u64 {
    match machine.aligns_rows {
        true => 0,
        false => width.wrapping_mul(BYTES_PER_ACCESS) % SECTOR_BYTES,
    }
}

/// The mean bytes fetched in vain around a run of memory that starts at a multiple of `stride_bytes`.
fn sector_waste(stride_bytes: u64) -> u64 {
    let alignment = 1 << (stride_bytes | SECTOR_BYTES).trailing_zeros();
    SECTOR_BYTES - alignment
}
