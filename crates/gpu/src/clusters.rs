//! Where thread block clusters fit. Each block of a cluster takes another SM of one GPC, in whole TPCs as far as
//! that can be.

use crate::device::Gpu;
use crate::floorplan::{ASSUMED_GPC_SMS, Floorplan};

/// Larger ones need an opt-in.
pub const LARGEST_PORTABLE: u32 = 8;
pub const LARGEST: u32 = 16;
/// Of a kernel in clusters, however small its blocks are. Measured on the H100.
pub const MOST_BLOCKS_PER_SM: u32 = 8;

/// The groups of allowed SMs that can each hold a cluster of this size. A cluster that fits in a TPC
/// stays in one.
pub fn homes(gpu: &Gpu, allowed: &[bool], size: u32) -> Vec<Vec<usize>> {
    let floorplan = Floorplan::of(gpu);
    let home_of = |sm: usize| match &floorplan {
        _ if size <= gpu.sms_per_tpc => Some(sm / gpu.sms_per_tpc as usize),
        Some(floorplan) => floorplan.gpc_of(sm),
        None => Some(sm / ASSUMED_GPC_SMS as usize),
    };
    let mut homes = vec![Vec::new(); allowed.len()];
    for sm in (0..allowed.len()).filter(|&sm| allowed[sm]) {
        if let Some(home) = home_of(sm) {
            homes[home].push(sm);
        }
    }
    let (size, tpc) = (size as usize, gpu.sms_per_tpc as usize);
    homes.retain(|sms| {
        let whole_tpcs = sms.chunk_by(|a, b| a / tpc == b / tpc).filter(|it| it.len() == tpc);
        sms.len() >= size && whole_tpcs.count() >= size / tpc
    });
    homes
}

/// How many clusters the homes hold at a time.
pub fn at_once(homes: &[Vec<usize>], size: u32, blocks_per_sm: u32) -> u32 {
    let per_sm = blocks_per_sm.min(MOST_BLOCKS_PER_SM);
    homes
        .iter()
        .map(|sms| sms.len() as u32 * per_sm / size)
        .sum()
}
