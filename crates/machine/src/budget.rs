//! How much work a run may do. It is counted, not timed, so a run ends the same way everywhere.

/// A unit is a nanosecond or two of a desktop computer's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    limit: u64,
    spent: u64,
}

impl Budget {
    /// Every block is executed, however long that takes.
    pub const UNLIMITED: Self = Self::of(u64::MAX);
    pub const TOOL: Self = Self::of(5_000_000_000);
    pub const PAGE: Self = Self::of(1_000_000_000);

    pub const fn of(units: u64) -> Self {
        Self {
            limit: units,
            spent: 0,
        }
    }

    #[inline]
    pub fn spend(&mut self, units: u64) {
        self.spent = self.spent.saturating_add(units);
    }

    #[inline]
    pub fn spent(&self) -> u64 {
        self.spent
    }

    #[inline]
    pub const fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    pub fn is_unlimited(&self) -> bool {
        self.limit == Self::UNLIMITED.limit
    }

    /// From 0 to 1.
    pub fn share_spent(&self) -> f64 {
        (self.spent as f64 / self.limit as f64).min(1.0)
    }
}
