//! An SM's sub-partitions, each with its own warp scheduler and its own share of the registers.
//!
//! Where warps go to the partitions in strict rotation, each block goes on from where the last
//! stopped, and fits only if every warp fits where the rotation puts it. Elsewhere a warp takes the
//! partition with the most free registers.

use blockwave_gpu::design::SmRules;
use blockwave_gpu::occupancy::Occupancy;
use blockwave_gpu::{Arithmetic, Gpu, RegisterAllocation};

use super::fit;

const MAX_PARTITIONS: usize = 4;

/// The parts of a block that each lie in one partition: its warps, or else the whole block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pieces {
    count: u32,
    registers_each: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Partitions {
    free_registers: [u32; MAX_PARTITIONS],
    rotation: Option<Rotation>,
    /// How many pieces the block in each slot has in each partition.
    pieces_by_slot: Vec<[u16; MAX_PARTITIONS]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Rotation {
    /// The partition that gets the next warp.
    next: usize,
    free_warps: [u32; MAX_PARTITIONS],
}

impl Pieces {
    pub fn new(gpu: &Gpu, fit: &Occupancy, arithmetic: Arithmetic, rules: SmRules) -> Self {
        let has_registers = fit.registers_per_block > 0;
        let (count, registers_each) = match has_partitions(gpu, arithmetic) {
            _ if !has_registers && !rules.rotates_warps => (0, 0),
            true => (fit.warps_per_block, fit.registers_per_warp),
            false => (1, fit.registers_per_block),
        };
        Self {
            count,
            registers_each,
        }
    }
}

impl Partitions {
    pub fn new(gpu: &Gpu, arithmetic: Arithmetic, rules: SmRules) -> Self {
        let limits = &gpu.limits;
        let partitions = match has_partitions(gpu, arithmetic) {
            true => limits.register_partitions,
            false => 1,
        };
        let mut free_registers = [0; MAX_PARTITIONS];
        free_registers[..partitions as usize].fill(limits.registers_per_sm / partitions);
        Self {
            free_registers,
            rotation: rules.rotates_warps.then(|| Rotation {
                next: 0,
                free_warps: [limits.warps_per_sm() / partitions; MAX_PARTITIONS],
            }),
            pieces_by_slot: vec![[0; MAX_PARTITIONS]; limits.blocks_per_sm as usize],
        }
    }

    /// How many more blocks of such pieces would fit.
    pub fn room(&self, pieces: Pieces) -> u32 {
        let room_for_pieces = match self.rotation {
            _ if pieces.count == 0 => return u32::MAX,
            // The rotation stops at the first partition to fill up.
            Some(rotation) => (0..MAX_PARTITIONS).fold(u32::MAX, |least, turn| {
                let partition = (rotation.next + turn) % MAX_PARTITIONS;
                let by_registers = fit(self.free_registers[partition], pieces.registers_each);
                let rounds = rotation.free_warps[partition].min(by_registers);
                least.min(rounds * MAX_PARTITIONS as u32 + turn as u32)
            }),
            None => (self.free_registers.iter())
                .map(|free| free / pieces.registers_each)
                .sum(),
        };
        room_for_pieces / pieces.count
    }

    /// Whether the pieces would fit if each could choose its partition.
    pub fn have_room_anywhere(&self, pieces: Pieces) -> bool {
        let room = |partition: usize| {
            let warps = self
                .rotation
                .map_or(u32::MAX, |it| it.free_warps[partition]);
            warps.min(fit(self.free_registers[partition], pieces.registers_each))
        };
        (0..MAX_PARTITIONS).map(room).fold(0, u32::saturating_add) >= pieces.count
    }

    /// Of empty partitions: whether so many blocks fit wherever the rotation stands for each.
    pub fn always_fit(&self, pieces: Pieces, blocks: u32) -> bool {
        let count = pieces.count.next_multiple_of(MAX_PARTITIONS as u32);
        self.rotation.is_none() || self.room(Pieces { count, ..pieces }) >= blocks
    }

    pub fn admit(&mut self, slot: usize, pieces: Pieces) {
        let (free, taken) = (&mut self.free_registers, &mut self.pieces_by_slot[slot]);
        let Some(rotation) = &mut self.rotation else {
            for _ in 0..pieces.count {
                let emptier =
                    |best: usize, next: usize| if free[next] > free[best] { next } else { best };
                let emptiest = (1..MAX_PARTITIONS).fold(0, emptier);
                free[emptiest] -= pieces.registers_each;
                taken[emptiest] += 1;
            }
            return;
        };
        let count = pieces.count as usize;
        for turn in 0..MAX_PARTITIONS {
            let partition = (rotation.next + turn) % MAX_PARTITIONS;
            let warps = count.saturating_sub(turn).div_ceil(MAX_PARTITIONS) as u32;
            free[partition] -= warps * pieces.registers_each;
            rotation.free_warps[partition] -= warps;
            taken[partition] = warps as u16;
        }
        rotation.next = (rotation.next + count) % MAX_PARTITIONS;
    }

    pub fn release(&mut self, slot: usize, pieces: Pieces) {
        let taken = std::mem::take(&mut self.pieces_by_slot[slot]).map(u32::from);
        for (partition, count) in taken.into_iter().enumerate() {
            self.free_registers[partition] += count * pieces.registers_each;
            if let Some(rotation) = &mut self.rotation {
                rotation.free_warps[partition] += count;
            }
        }
    }

    /// Releases a slot and admits the like into it, or changes nothing if that wouldn't fit.
    pub fn refill(&mut self, slot: usize, pieces: Pieces) -> bool {
        let before = (
            self.free_registers,
            self.rotation,
            self.pieces_by_slot[slot],
        );
        self.release(slot, pieces);
        let fits = self.room(pieces) > 0;
        match fits {
            true => self.admit(slot, pieces),
            false => {
                (
                    self.free_registers,
                    self.rotation,
                    self.pieces_by_slot[slot],
                ) = before
            }
        }
        fits
    }

    /// Empty partitions are all alike, so this changes no result. It lets empty SMs compare equal.
    pub fn restart(&mut self) {
        if let Some(rotation) = &mut self.rotation {
            rotation.next = 0;
        }
    }
}

fn has_partitions(gpu: &Gpu, arithmetic: Arithmetic) -> bool {
    arithmetic == Arithmetic::Hardware
        && gpu.limits.register_allocation == RegisterAllocation::PerWarp
}
