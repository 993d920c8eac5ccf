//! Which SM gets a block when several have the same room.

use crate::gpu::Gpu;

/// Every SM, the most favoured first.
pub(crate) fn tie_order(gpu: &Gpu) -> Vec<u32> {
    tpcs_in_turn(gpu)
}

/// The first SM of each TPC, then the second of each, and so on.
pub(crate) fn tpcs_in_turn(gpu: &Gpu) -> Vec<u32> {
    let mut order: Vec<u32> = (0..gpu.sm_count).collect();
    order.sort_by_key(|sm| sm % gpu.sms_per_tpc);
    order
}
