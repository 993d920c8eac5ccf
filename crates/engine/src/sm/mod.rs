//! One SM's resources: what a block takes, and how many more blocks would fit.

mod carve_out;
mod partitions;
mod shared_ring;

use blockwave_gpu::design::{Design, SmRules};
use blockwave_gpu::occupancy::{BlockNeeds, Occupancy};
use blockwave_gpu::{Arithmetic, Gpu, Limits};

use self::carve_out::CarveOut;
use self::partitions::{Partitions, Pieces};
use self::shared_ring::SharedRing;

/// What one block of a kernel takes from an SM.
#[derive(Clone, Debug)]
pub(crate) struct Footprint {
    warps: u32,
    pieces: Pieces,
    shared_bytes: u32,
    barriers: u32,
    blocks_per_sm: u32,
    pub carve_out: CarveOut,
    /// Whether, among its own blocks only, any that ends makes room for the next.
    pub refills_in_place: bool,
}

/// An empty SM must have room for exactly the kernel's blocks per SM, and each block placed must
/// take exactly one of that room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sm {
    blocks: u32,
    free_slots: u32,
    free_warps: u32,
    free_barriers: u32,
    partitions: Partitions,
    used_shared_bytes: u32,
    /// 0 while the SM is empty.
    carve_out_bytes: u32,
    /// `None` where only the total of shared memory counts.
    ring: Option<SharedRing>,
}

/// What keeps a block off an SM whose totals have room for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Snag {
    /// The partitions whose turn it is are full.
    Rotation,
    /// No free stretch of shared memory is long enough.
    SharedStretch,
    /// It is set to too little shared memory.
    CarveOut,
}

impl Footprint {
    pub fn new(gpu: &Gpu, needs: &BlockNeeds, fit: &Occupancy, arithmetic: Arithmetic) -> Self {
        let rules = rules(gpu, arithmetic);
        let pieces = Pieces::new(gpu, fit, arithmetic, rules);
        Self {
            warps: fit.warps_per_block,
            pieces,
            shared_bytes: fit.shared_bytes_per_block,
            barriers: match (gpu.limits.barriers_per_sm, needs.barriers) {
                (Some(_), several @ 2..) => several,
                _ => 0,
            },
            blocks_per_sm: fit.blocks_per_sm,
            carve_out: CarveOut::new(gpu, needs, fit, rules.carve_outs),
            refills_in_place: Partitions::new(gpu, arithmetic, rules)
                .always_fit(pieces, fit.blocks_per_sm),
        }
    }
}

impl Sm {
    pub fn new(gpu: &Gpu, arithmetic: Arithmetic) -> Self {
        let (limits, rules) = (&gpu.limits, rules(gpu, arithmetic));
        Self {
            blocks: 0,
            free_slots: limits.blocks_per_sm,
            free_warps: limits.warps_per_sm(),
            free_barriers: limits.barriers_per_sm.unwrap_or(0),
            partitions: Partitions::new(gpu, arithmetic, rules),
            used_shared_bytes: 0,
            carve_out_bytes: 0,
            ring: (rules.shared_in_one_stretch).then(|| SharedRing::new(limits.blocks_per_sm)),
        }
    }

    /// How many more such blocks would fit.
    pub fn room(&self, block: &Footprint) -> u32 {
        if self.is_plainly_full(block) {
            return 0;
        }
        (self.free_slots.min(self.free_warps / block.warps))
            .min(self.partitions.room(block.pieces))
            .min(self.shared_room(block))
            .min(fit(self.free_barriers, block.barriers))
    }

    /// Why an SM that has no room for such a block has none, if it is not simply full.
    #[inline]
    pub fn snag(&self, block: &Footprint, limits: &Limits) -> Option<Snag> {
        let is_full = self.free_warps < block.warps
            || self.free_slots == 0
            || self.free_barriers < block.barriers
            || !self.partitions.have_room_anywhere(block.pieces);
        let shared_bytes = self.used_shared_bytes + block.shared_bytes;
        if is_full {
            None
        } else if self.refuses_carve_out(block) {
            (shared_bytes <= limits.shared_bytes_per_sm).then_some(Snag::CarveOut)
        } else if shared_bytes > self.carve_out_bytes {
            None
        } else if self.shared_room(block) == 0 {
            Some(Snag::SharedStretch)
        } else {
            Some(Snag::Rotation)
        }
    }

    #[inline]
    pub fn blocks(&self) -> u32 {
        self.blocks
    }

    /// An SM changes its split between cache and shared memory only when it is empty.
    fn refuses_carve_out(&self, block: &Footprint) -> bool {
        self.blocks > 0 && self.carve_out_bytes < block.carve_out.needs_bytes
    }

    pub fn admit(&mut self, slot: usize, block: &Footprint) {
        if self.blocks == 0 {
            self.carve_out_bytes = block.carve_out.sets_bytes;
        }
        self.blocks += 1;
        self.free_slots -= 1;
        self.free_warps -= block.warps;
        self.free_barriers -= block.barriers;
        self.used_shared_bytes += block.shared_bytes;
        self.partitions.admit(slot, block.pieces);
        if let Some(ring) = &mut self.ring {
            ring.admit(slot, block.shared_bytes, self.carve_out_bytes);
        }
    }

    pub fn release(&mut self, slot: usize, block: &Footprint) {
        self.blocks -= 1;
        self.free_slots += 1;
        self.free_warps += block.warps;
        self.free_barriers += block.barriers;
        self.used_shared_bytes -= block.shared_bytes;
        self.partitions.release(slot, block.pieces);
        if let Some(ring) = &mut self.ring {
            ring.release(slot, block.shared_bytes);
        }
        if self.blocks == 0 {
            self.carve_out_bytes = 0;
            self.partitions.restart();
        }
    }

    /// Among a lone kernel's blocks: lets the next take the place of the one in `slot`, if that is
    /// sure to be all that would happen.
    #[inline]
    pub fn refill(&mut self, slot: usize, block: &Footprint) -> bool {
        block.refills_in_place
            || (self.blocks == block.blocks_per_sm && self.partitions.refill(slot, block.pieces))
    }

    fn is_plainly_full(&self, block: &Footprint) -> bool {
        self.free_warps < block.warps || self.free_slots == 0 || self.refuses_carve_out(block)
    }

    fn shared_room(&self, block: &Footprint) -> u32 {
        match &self.ring {
            _ if self.blocks == 0 => fit(block.carve_out.sets_bytes, block.shared_bytes),
            Some(ring) => ring.room(block.shared_bytes),
            None => fit(
                self.carve_out_bytes - self.used_shared_bytes,
                block.shared_bytes,
            ),
        }
    }
}

/// A textbook's SM has only totals.
fn rules(gpu: &Gpu, arithmetic: Arithmetic) -> SmRules {
    let rules = Design::of(gpu).quirks.sm;
    match arithmetic {
        Arithmetic::Hardware => rules,
        Arithmetic::Textbook => rules.by_totals(),
    }
}

fn fit(free: u32, each: u32) -> u32 {
    free.checked_div(each).unwrap_or(u32::MAX)
}
