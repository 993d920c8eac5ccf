//! The figures of a pasted GPU that set how fast it is.

use blockwave_sim::text::{bytes, count, decimal};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Speed {
    /// Peak.
    pub bandwidth_gbs: Option<f64>,
    pub clock_mhz: Option<u32>,
    pub cores_per_sm: Option<u32>,
    pub l2_bytes: Option<u32>,
}

impl Speed {
    /// Such as `256.3 GB/s, 1,683 MHz`, if anything is known.
    pub fn label(&self) -> Option<String> {
        let facts = [
            (self.bandwidth_gbs).map(|gbs| format!("{} GB/s", decimal(gbs, 1))),
            self.clock_mhz.map(|mhz| format!("{} MHz", count(mhz))),
            (self.cores_per_sm).map(|cores| format!("{} cores per SM", count(cores))),
            (self.l2_bytes).map(|size| format!("{} of L2 cache", bytes(size))),
        ];
        let facts: Vec<String> = facts.into_iter().flatten().collect();
        (!facts.is_empty()).then(|| facts.join(", "))
    }
}
