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
