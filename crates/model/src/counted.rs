//! The time of a block whose code was run, from what was counted as it ran.

use blockwave_base::Ps;

use crate::cost::{BlockCost, SECTOR_BYTES, SHORTEST_BLOCK_PS};
use crate::pace::{Demand, Model, Resident};

/// A real compiler unrolls loops and folds addresses, so it issues fewer instructions than are counted.
const ISSUED_SHARE: f64 = 0.8;
/// The share of instructions that wait for the result of the one before.
const DEPENDENT_SHARE: f64 = 0.75;
/// L2 does the atomics on a small array one after another. This is the time of each on an H100.
const ATOMIC_CYCLES: f64 = 0.6;
const BARRIER_CYCLES: u64 = 30;

/// What one block did, added up over its warps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BlockWork {
    pub threads: u32,
    /// A division or a special function counts as several.
    pub instructions: u64,
    /// Passes through L1 and shared memory.
    pub wavefronts: u64,
    /// The sectors that went to or from L2.
    pub far_sectors: u64,
    /// Atomics in global memory, each divided by how many places share them.
    pub serial_atomics: f64,
    /// The time of its slowest warp, by [`Latencies`].
    pub chain_cycles: u64,
}

/// What a block's time depends on besides its own work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crowd {
    pub grid_blocks: u64,
    /// How many of them run at once, on one SM and on the GPU.
    pub blocks_on_sm: u32,
    pub blocks_on_gpu: u64,
    /// The size of the arrays that the kernel is given.
    pub footprint_bytes: u64,
}

/// The cycles that each step adds to a warp that has its SM to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Latencies {
    pub instruction: u64,
    pub barrier: u64,
    /// A load from L1 or shared memory, and one from further away.
    pub near: u64,
    pub far: u64,
    /// The same two, where they overlap with an earlier load.
    pub overlapped_near: u64,
    pub overlapped_far: u64,
}

impl Model {
    pub fn latencies(&self, footprint_bytes: u64) -> Latencies {
        let machine = &self.machine;
        let far = machine.far_latency(machine.l2_miss_share(footprint_bytes as f64));
        let overlapped = |latency: f64| (latency / machine.iterations_in_flight / 2.0) as u64;
        Latencies {
            instruction: (machine.operation_latency * DEPENDENT_SHARE) as u64,
            barrier: BARRIER_CYCLES,
            near: machine.l1_latency as u64,
            far: far as u64,
            overlapped_near: overlapped(machine.l1_latency),
            overlapped_far: overlapped(far),
        }
    }

    /// How long the block takes among neighbours that are like it.
    pub fn counted_ps(&self, work: &BlockWork, crowd: &Crowd) -> Ps {
        let cost = &self.counted_cost(work, crowd);
        let blocks = crowd.blocks_on_sm;
        let on_sm_ps = self.block_ps(&[Resident { cost, blocks }], 0);
        let demand = Demand {
            cost,
            blocks: crowd.blocks_on_gpu,
            blocks_per_ps: crowd.blocks_on_gpu as f64 / on_sm_ps,
        };
        let mut slowdown = Vec::new();
        self.slowdowns(&[demand], &mut slowdown);
        let atomic_cycles = work.serial_atomics * crowd.blocks_on_gpu as f64 * ATOMIC_CYCLES;
        let limits = [
            on_sm_ps * slowdown[0],
            atomic_cycles * self.machine.ps_per_cycle,
        ];
        self.machine.soft_max(limits) as Ps
    }

    fn counted_cost(&self, work: &BlockWork, crowd: &Crowd) -> BlockCost {
        let machine = &self.machine;
        let warps = work.threads.div_ceil(blockwave_gpu::WARP_SIZE);
        let link_bytes = (work.far_sectors * SECTOR_BYTES) as f64;
        let footprint_bytes = crowd.footprint_bytes as f64;
        // Blocks that share data find it in L2, so main memory moves each byte about once.
        let own_bytes = link_bytes.min(footprint_bytes / crowd.grid_blocks as f64);
        let has_l2 = machine.l2_bytes > 0.0;
        let chain_latency = work.chain_cycles as f64;
        BlockCost {
            busy_blocks: crowd.grid_blocks,
            idle_ps: 0,
            threads: work.threads,
            warps,
            instructions: work.instructions as f64 * ISSUED_SHARE / f64::from(warps),
            requests: work.wavefronts as f64 / f64::from(warps),
            link_bytes,
            l2_bytes: if has_l2 { link_bytes } else { 0.0 },
            dram_bytes: match has_l2 {
                true => machine.l2_miss_share(footprint_bytes) * own_bytes,
                false => link_bytes,
            },
            chain_latency,
            memory_latency: 0.0,
            latency: (machine.block_start + chain_latency)
                .max(SHORTEST_BLOCK_PS / machine.ps_per_cycle),
        }
    }
}
