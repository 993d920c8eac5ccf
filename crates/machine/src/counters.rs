//! What a launch did, counted as Nsight Compute counts it.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counters {
    pub global_load_requests: u64,
    pub global_load_sectors: u64,
    pub global_store_requests: u64,
    pub global_store_sectors: u64,
    pub shared_load_requests: u64,
    pub shared_load_wavefronts: u64,
    pub shared_store_requests: u64,
    pub shared_store_wavefronts: u64,
    /// Of this machine's instructions, so only a guide to a real GPU's.
    pub warp_instructions: u64,
    /// The mean for each instruction.
    pub active_lanes: f64,
}

impl Counters {
    /// With what was counted since `before` taken `factor` times.
    pub(crate) fn scaled_since(self, before: Self, factor: f64) -> Self {
        let scaled = |field: fn(&Self) -> u64| {
            let since = (field(&self) - field(&before)) as f64;
            field(&before).saturating_add((since * factor).round() as u64)
        };
        Self {
            global_load_requests: scaled(|it| it.global_load_requests),
            global_load_sectors: scaled(|it| it.global_load_sectors),
            global_store_requests: scaled(|it| it.global_store_requests),
            global_store_sectors: scaled(|it| it.global_store_sectors),
            shared_load_requests: scaled(|it| it.shared_load_requests),
            shared_load_wavefronts: scaled(|it| it.shared_load_wavefronts),
            shared_store_requests: scaled(|it| it.shared_store_requests),
            shared_store_wavefronts: scaled(|it| it.shared_store_wavefronts),
            warp_instructions: scaled(|it| it.warp_instructions),
            active_lanes: self.active_lanes,
        }
    }
}
