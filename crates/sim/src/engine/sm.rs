//! One SM's resources: what a block takes, and how many more blocks would fit.

use crate::gpu::{Gpu, RegisterAllocation};
use crate::occupancy::{BlockNeeds, Occupancy};
use crate::scenario::Arithmetic;

const MAX_PARTITIONS: usize = 4;

/// Fitted to the H100: kernels that need next to no shared memory all mix with each other.
const SMALLEST_CARVE_OUT_BYTES: u32 = 16 * 1024;

/// What one block of a kernel takes from an SM.
#[derive(Clone, Debug)]
pub(crate) struct Footprint {
    warps: u32,
    /// Registers come in pieces that each lie in one partition: a warp's, or a whole block's.
    register_pieces: u32,
    registers_per_piece: u32,
    shared_bytes: u32,
    barriers: u32,
    /// The shared memory that the kernel sets an empty SM to.
    carve_out_bytes: u32,
}

/// An empty SM must have room for exactly the kernel's blocks per SM, and each of a lone kernel's
/// blocks must take exactly one of that room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sm {
    blocks: u32,
    free_slots: u32,
    free_warps: u32,
    free_barriers: u32,
    free_registers: [u32; MAX_PARTITIONS],
    used_shared_bytes: u32,
    /// 0 while the SM is empty.
    carve_out_bytes: u32,
    /// How many register pieces the block in each slot has in each partition.
    pieces_by_slot: Vec<[u16; MAX_PARTITIONS]>,
}

impl Footprint {
    pub fn new(gpu: &Gpu, needs: &BlockNeeds, fit: &Occupancy, arithmetic: Arithmetic) -> Self {
        let (register_pieces, registers_per_piece) = match has_partitions(gpu, arithmetic) {
            _ if fit.registers_per_block == 0 => (0, 0),
            true => (fit.warps_per_block, fit.registers_per_warp),
            false => (1, fit.registers_per_block),
        };
        let wanted = (fit.blocks_per_sm * fit.shared_bytes_per_block).max(SMALLEST_CARVE_OUT_BYTES);
        let mut carve_outs = gpu.limits.carve_outs_bytes.iter().copied();
        Self {
            warps: fit.warps_per_block,
            register_pieces,
            registers_per_piece,
            shared_bytes: fit.shared_bytes_per_block,
            barriers: match (gpu.limits.barriers_per_sm, needs.barriers) {
                (Some(_), several @ 2..) => several,
                _ => 0,
            },
            carve_out_bytes: (carve_outs.find(|&size| size >= wanted))
                .unwrap_or(u32::MAX)
                .min(gpu.limits.shared_bytes_per_sm),
        }
    }
}

impl Sm {
    pub fn new(gpu: &Gpu, arithmetic: Arithmetic) -> Self {
        let limits = &gpu.limits;
        let partitions = match has_partitions(gpu, arithmetic) {
            true => limits.register_partitions,
            false => 1,
        };
        let mut free_registers = [0; MAX_PARTITIONS];
        free_registers[..partitions as usize].fill(limits.registers_per_sm / partitions);
        Self {
            blocks: 0,
            free_slots: limits.blocks_per_sm,
            free_warps: limits.warps_per_sm(),
            free_barriers: limits.barriers_per_sm.unwrap_or(0),
            free_registers,
            used_shared_bytes: 0,
            carve_out_bytes: 0,
            pieces_by_slot: vec![[0; MAX_PARTITIONS]; limits.blocks_per_sm as usize],
        }
    }

    /// How many more such blocks would fit.
    pub fn room(&self, block: &Footprint) -> u32 {
        if self.free_warps < block.warps || self.refuses_carve_out(block) {
            return 0;
        }
        let fit = |free: u32, each: u32| free.checked_div(each).unwrap_or(u32::MAX);
        let by_registers = match block.register_pieces {
            0 => u32::MAX,
            pieces => {
                let free = self.free_registers.iter();
                let room: u32 = free.map(|free| free / block.registers_per_piece).sum();
                room / pieces
            }
        };
        let shared_bytes = self.carve_out_bytes.max(block.carve_out_bytes);
        (self.free_slots.min(by_registers))
            .min(self.free_warps / block.warps)
            .min(fit(
                shared_bytes - self.used_shared_bytes,
                block.shared_bytes,
            ))
            .min(fit(self.free_barriers, block.barriers))
    }

    /// An SM changes its split between cache and shared memory only when it is empty.
    pub fn refuses_carve_out(&self, block: &Footprint) -> bool {
        self.blocks > 0 && self.carve_out_bytes < block.carve_out_bytes
    }

    pub fn admit(&mut self, slot: usize, block: &Footprint) {
        self.carve_out_bytes = self.carve_out_bytes.max(block.carve_out_bytes);
        self.blocks += 1;
        self.free_slots -= 1;
        self.free_warps -= block.warps;
        self.free_barriers -= block.barriers;
        self.used_shared_bytes += block.shared_bytes;
        for _ in 0..block.register_pieces {
            let free = &mut self.free_registers;
            let emptiest =
                (1..MAX_PARTITIONS).fold(
                    0,
                    |best, next| if free[next] > free[best] { next } else { best },
                );
            free[emptiest] -= block.registers_per_piece;
            self.pieces_by_slot[slot][emptiest] += 1;
        }
    }

    pub fn release(&mut self, slot: usize, block: &Footprint) {
        self.blocks -= 1;
        self.free_slots += 1;
        self.free_warps += block.warps;
        self.free_barriers += block.barriers;
        self.used_shared_bytes -= block.shared_bytes;
        let pieces = std::mem::take(&mut self.pieces_by_slot[slot]);
        for (free, pieces) in self.free_registers.iter_mut().zip(pieces) {
            *free += u32::from(pieces) * block.registers_per_piece;
        }
        if self.blocks == 0 {
            self.carve_out_bytes = 0;
        }
    }
}

fn has_partitions(gpu: &Gpu, arithmetic: Arithmetic) -> bool {
    arithmetic == Arithmetic::Hardware
        && gpu.limits.register_allocation == RegisterAllocation::PerWarp
}
