//! What a block is really given, and how many such blocks each resource has room for.

use super::{BlockNeeds, Resource};
use crate::{Arithmetic, Gpu, Limits, RegisterAllocation, WARP_SIZE};

const WARP: u64 = WARP_SIZE as u64;

/// On 6.0 a launch must also fit the four register partitions of the other Pascal chips.
const PASCAL_PARTITIONS: u64 = 4;

/// Wide enough for any request, however far over the limits.
pub(super) struct Allocation<'a> {
    pub limits: &'a Limits,
    pub needs: &'a BlockNeeds,
    pub registers: RegisterRule,
    pub warps: u64,
    pub registers_per_warp: u64,
    pub registers_per_block: u64,
    pub shared_bytes: u64,
}

#[derive(Clone, Copy)]
pub(super) enum RegisterRule {
    Unlimited,
    Textbook,
    PerBlock,
    /// A launch is checked with its warps rounded up to `checked_partitions`.
    PerWarp {
        checked_partitions: u64,
    },
}

impl<'a> Allocation<'a> {
    pub fn new(gpu: &'a Gpu, needs: &'a BlockNeeds, arithmetic: Arithmetic) -> Self {
        let limits = &gpu.limits;
        let warps = u64::from(needs.threads).div_ceil(WARP);
        // Anything over the limit is refused, so the cap only keeps the products in range.
        let per_thread = u64::from(needs.registers.unwrap_or(0)).min(1 << 24);
        let unit = u64::from(limits.register_unit);
        let rule = match (arithmetic, limits.register_allocation) {
            _ if per_thread == 0 => RegisterRule::Unlimited,
            (Arithmetic::Textbook, _) => RegisterRule::Textbook,
            (_, RegisterAllocation::PerBlock) => RegisterRule::PerBlock,
            (_, RegisterAllocation::PerWarp) => RegisterRule::PerWarp {
                checked_partitions: match gpu.capability.major() {
                    6 => PASCAL_PARTITIONS,
                    _ => limits.register_partitions.into(),
                },
            },
        };
        let per_warp = per_thread * WARP;
        let (registers_per_warp, registers_per_block) = match rule {
            RegisterRule::Unlimited | RegisterRule::Textbook => {
                (per_warp, per_thread * u64::from(needs.threads))
            }
            RegisterRule::PerBlock => {
                let per_block = per_warp * warps.next_multiple_of(2);
                (per_warp, per_block.next_multiple_of(unit))
            }
            RegisterRule::PerWarp { .. } => {
                let per_warp = per_warp.next_multiple_of(unit);
                (per_warp, per_warp * warps)
            }
        };
        let asked_bytes = u64::from(needs.shared_bytes);
        Self {
            limits,
            needs,
            registers: rule,
            warps,
            registers_per_warp,
            registers_per_block,
            shared_bytes: match arithmetic {
                Arithmetic::Textbook => asked_bytes,
                Arithmetic::Hardware => (asked_bytes + u64::from(limits.shared_reserve_bytes))
                    .next_multiple_of(limits.shared_unit_bytes.into()),
            },
        }
    }

    /// `None` where the block takes none of the resource.
    pub fn blocks(&self, resource: Resource) -> Option<u32> {
        let (limits, needs) = (self.limits, self.needs);
        let blocks = match resource {
            Resource::Warps if !(1..=limits.threads_per_block).contains(&needs.threads) => 0,
            Resource::Warps => u64::from(limits.warps_per_sm()) / self.warps,
            Resource::Registers => self.blocks_by_registers()?,
            Resource::SharedMemory if needs.shared_bytes > limits.shared_bytes_per_block => 0,
            Resource::SharedMemory => {
                u64::from(limits.shared_bytes_per_sm).checked_div(self.shared_bytes)?
            }
            Resource::BlockCap => limits.blocks_per_sm.into(),
            Resource::Barriers if needs.barriers <= 1 => return None,
            Resource::Barriers if needs.barriers > limits.barriers_per_block => 0,
            Resource::Barriers => (limits.barriers_per_sm? / needs.barriers).into(),
        };
        u32::try_from(blocks).ok()
    }

    fn blocks_by_registers(&self) -> Option<u64> {
        let limits = self.limits;
        if self.registers_per_block == 0 {
            return None;
        }
        let refused = self.needs.registers > Some(limits.registers_per_thread)
            || self.registers_checked() > limits.registers_per_block.into();
        Some(match self.registers {
            _ if refused => 0,
            RegisterRule::PerWarp { .. } => {
                u64::from(limits.register_partitions) * self.warps_per_partition() / self.warps
            }
            _ => u64::from(limits.registers_per_sm) / self.registers_per_block,
        })
    }

    /// The registers that a launch is held to the per-block limit with.
    pub fn registers_checked(&self) -> u64 {
        match self.registers {
            RegisterRule::PerWarp { checked_partitions } => {
                self.registers_per_warp * self.warps.next_multiple_of(checked_partitions)
            }
            _ => self.registers_per_block,
        }
    }

    pub fn registers_per_partition(&self) -> u64 {
        (self.limits.registers_per_sm / self.limits.register_partitions).into()
    }

    pub fn warps_per_partition(&self) -> u64 {
        self.registers_per_partition() / self.registers_per_warp.max(1)
    }
}
