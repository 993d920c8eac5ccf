//! Which SM gets a block when several have the same room.

use blockwave_gpu::Gpu;

use crate::plan::Plan;

/// Every SM, the most favoured first. Lone TPCs come before the rest.
pub(crate) fn tie_order(plan: &Plan) -> Vec<u32> {
    let mut order = tpcs_in_turn(&plan.gpu);
    if let Some(floorplan) = &plan.floorplan {
        order.sort_by_key(|&sm| floorplan.gpc_of(sm as usize).is_some());
    }
    order
}

/// The first SM of each TPC, then the second of each, and so on.
pub(crate) fn tpcs_in_turn(gpu: &Gpu) -> Vec<u32> {
    let mut order: Vec<u32> = (0..gpu.sm_count).collect();
    order.sort_by_key(|sm| sm % gpu.sms_per_tpc);
    order
}
