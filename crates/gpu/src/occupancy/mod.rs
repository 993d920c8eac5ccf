//! How many blocks of a kernel fit on an SM at once, and what stops one more.

mod allocation;
mod working;

pub use working::working;

use crate::{Arithmetic, Gpu, WARP_SIZE};
use allocation::Allocation;

/// What one block asks of an SM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockNeeds {
    pub threads: u32,
    /// Per thread. `None` never limits.
    pub registers: Option<u32>,
    /// Without the driver's reserve.
    pub shared_bytes: u32,
    pub barriers: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Warps,
    Registers,
    SharedMemory,
    BlockCap,
    Barriers,
}

/// The blocks that would fit if only this resource counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub resource: Resource,
    pub blocks: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Occupancy {
    /// 0 if the block can't be launched.
    pub blocks_per_sm: u32,
    pub warps_per_block: u32,
    /// Resources that the block doesn't use are left out.
    pub limits: Vec<Limit>,
    /// Resident warps over the most that an SM holds.
    pub share: f64,
    /// As allocated, like the two below. 0 where registers never limit.
    pub registers_per_warp: u32,
    pub registers_per_block: u32,
    /// With the driver's reserve.
    pub shared_bytes_per_block: u32,
}

/// What `cudaOccupancyMaxPotentialBlockSize` returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub block_size: u32,
    pub min_grid: u32,
}

pub fn occupancy(gpu: &Gpu, needs: &BlockNeeds, arithmetic: Arithmetic) -> Occupancy {
    let allocation = Allocation::new(gpu, needs, arithmetic);
    let mut limits: Vec<Limit> = Resource::ALL
        .into_iter()
        .filter_map(|resource| {
            let blocks = allocation.blocks(resource)?;
            Some(Limit { resource, blocks })
        })
        .collect();
    let blocks_per_sm = limits.iter().map(|limit| limit.blocks).min().unwrap_or(0);
    // The driver's reserve alone is worth a line only where nothing else is as tight.
    let ties = limits.iter().filter(|limit| limit.blocks == blocks_per_sm);
    let has_tie = ties.count() > 1;
    limits.retain(|limit| {
        let only_reserve = limit.resource == Resource::SharedMemory && needs.shared_bytes == 0;
        !only_reserve || (limit.blocks == blocks_per_sm && !has_tie)
    });
    let narrow = |value: u64| u32::try_from(value).unwrap_or(u32::MAX);
    let warps_per_block = narrow(allocation.warps);
    Occupancy {
        blocks_per_sm,
        warps_per_block,
        limits,
        share: f64::from(blocks_per_sm * warps_per_block) / f64::from(gpu.limits.warps_per_sm()),
        registers_per_warp: narrow(allocation.registers_per_warp),
        registers_per_block: narrow(allocation.registers_per_block),
        shared_bytes_per_block: narrow(allocation.shared_bytes),
    }
}

/// The largest block size with the most resident threads, whatever `needs.threads` is. `None` if
/// no size launches.
pub fn suggest(gpu: &Gpu, needs: &BlockNeeds) -> Option<Suggestion> {
    let largest = gpu.limits.threads_per_block;
    let (block_size, blocks) = (1..=largest.div_ceil(WARP_SIZE))
        .map(|warps| {
            let threads = largest.min(warps * WARP_SIZE);
            let needs = BlockNeeds { threads, ..*needs };
            let fit = occupancy(gpu, &needs, Arithmetic::Hardware);
            (threads, fit.blocks_per_sm)
        })
        .max_by_key(|&(threads, blocks)| (threads * blocks, threads))?;
    (blocks > 0).then_some(Suggestion {
        block_size,
        min_grid: blocks * gpu.sm_count,
    })
}

impl Occupancy {
    /// Every resource that stops one more block from fitting.
    pub fn limiters(&self) -> Vec<Resource> {
        let limits = self.limits.iter();
        let tightest = limits.filter(|limit| limit.blocks == self.blocks_per_sm);
        tightest.map(|limit| limit.resource).collect()
    }

    /// Such as `warps and the block cap`.
    pub fn limiters_in_words(&self) -> String {
        let name = |resource: Resource| match resource {
            Resource::BlockCap => "the block cap".to_owned(),
            other => other.label().to_lowercase(),
        };
        let names: Vec<String> = self.limiters().into_iter().map(name).collect();
        names.join(" and ")
    }
}

impl Resource {
    const ALL: [Self; 5] = [
        Self::Warps,
        Self::Registers,
        Self::SharedMemory,
        Self::BlockCap,
        Self::Barriers,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Warps => "Warps",
            Self::Registers => "Registers",
            Self::SharedMemory => "Shared memory",
            Self::BlockCap => "Block cap",
            Self::Barriers => "Barriers",
        }
    }
}
