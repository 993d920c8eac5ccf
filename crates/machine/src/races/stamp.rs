//! The record of one access, in one word, and the rule for whether two are ordered.

const THREAD_BITS: u32 = 10;
const LANE_BITS: u32 = 5;
/// Blocks whose indices differ by a multiple of 2 to this power are taken for one.
pub(crate) const BLOCK_BITS: u32 = 20;
const USE_SHIFT: u32 = THREAD_BITS + BLOCK_BITS;
const SITE_SHIFT: u32 = USE_SHIFT + 3;
const TICK_SHIFT: u32 = SITE_SHIFT + 13;
const WHO: u64 = (1 << USE_SHIFT) - 1;
const LAST_SITE: u32 = (1 << (TICK_SHIFT - SITE_SHIFT)) - 1;
/// A block that has synchronised so often is checked only against other blocks.
pub(crate) const LAST_TICK: u32 = (1 << (u64::BITS - TICK_SHIFT)) - 1;

/// What an access did. None is 0, which is an empty record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Read = 1,
    /// A read whose value is only compared.
    Test,
    Write,
    /// A write of the value that was there, or that another thread writes too.
    Rewrite,
    Atomic,
    /// `atomicAdd` in shared memory, whose sum should be read only after a barrier.
    SharedAdd,
}

impl Use {
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp(u64);

impl Stamp {
    #[inline]
    pub fn new(block: u64, thread: u32, usage: Use, site: u32, tick: u32) -> Self {
        let site = if site > LAST_SITE { 0 } else { site };
        Self(
            u64::from(thread)
                | (block % (1 << BLOCK_BITS)) << THREAD_BITS
                | (usage as u64) << USE_SHIFT
                | u64::from(site) << SITE_SHIFT
                | u64::from(tick) << TICK_SHIFT,
        )
    }

    pub fn thread(self) -> u32 {
        self.0 as u32 % (1 << THREAD_BITS)
    }

    pub fn block(self) -> u64 {
        (self.0 & WHO) >> THREAD_BITS
    }

    pub fn site(self) -> u32 {
        (self.0 >> SITE_SHIFT) as u32 & LAST_SITE
    }

    /// Whether its use is among these bits.
    #[inline]
    pub fn is_any(self, uses: u32) -> bool {
        uses >> (self.0 >> USE_SHIFT & 7) & 1 != 0
    }

    pub fn usage(self) -> Use {
        let all = [
            Use::Test,
            Use::Write,
            Use::Rewrite,
            Use::Atomic,
            Use::SharedAdd,
        ];
        let found = all.into_iter().find(|usage| self.is_any(usage.bit()));
        found.unwrap_or(Use::Read)
    }

    #[inline]
    pub fn with_use(self, usage: Use) -> Self {
        Self(self.0 & !(7 << USE_SHIFT) | (usage as u64) << USE_SHIFT)
    }

    #[inline]
    pub fn of_lane(self, lane: usize) -> Self {
        Self(self.0 | lane as u64)
    }

    #[inline]
    pub fn is_same_thread(self, other: Self) -> bool {
        (self.0 ^ other.0) & WHO == 0
    }
}

/// A warp's access, and which earlier ones are certain to be before it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visitor {
    /// Of its lane 0.
    pub stamp: Stamp,
    /// Accesses before these ticks are ordered: those of its own warp, and of its block's others.
    pub warp_tick: u32,
    pub block_tick: u32,
    pub follows_other_blocks: bool,
}

impl Visitor {
    #[inline(always)]
    pub fn is_concurrent(&self, own: Stamp, earlier: Stamp) -> bool {
        let difference = (own.0 ^ earlier.0) & WHO;
        if earlier.0 == 0 || difference == 0 {
            return false;
        }
        if difference >> THREAD_BITS != 0 {
            return !self.follows_other_blocks;
        }
        let is_same_warp = difference >> LANE_BITS == 0;
        let ordered_before = if is_same_warp {
            self.warp_tick
        } else {
            self.block_tick
        };
        (earlier.0 >> TICK_SHIFT) as u32 >= ordered_before
    }
}
