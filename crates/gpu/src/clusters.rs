//! Where thread block clusters fit. Each block of a cluster takes another SM of one GPC, in whole TPCs as far as
//! that can be.

use crate::device::Gpu;
use crate::floorplan::{ASSUMED_GPC_SMS, Floorplan};

/// Larger ones need an opt-in.
pub const LARGEST_PORTABLE: u32 = 8;
pub const LARGEST: u32 = 16;
/// Of a kernel in clusters, however small its blocks are. Measured on the H100.
pub const MOST_BLOCKS_PER_SM: u32 = 8;

/// How many neighbouring SMs a cluster takes at a time. Blocks that need a whole SM take them one by one.
pub fn grain(gpu: &Gpu, blocks_per_sm: u32) -> u32 {
    if blocks_per_sm > 1 {
        gpu.sms_per_tpc
    } else {
        1
    }
}

/// The groups of allowed SMs that can each hold a cluster of this size. One that takes a single TPC has that as its
/// home, and a TPC outside the GPCs is a group of its own.
pub fn homes(gpu: &Gpu, allowed: &[bool], size: u32, blocks_per_sm: u32) -> Vec<Vec<usize>> {
    let (floorplan, grain) = (Floorplan::of(gpu), grain(gpu, blocks_per_sm));
    let tpc_of = |sm: usize| sm / gpu.sms_per_tpc as usize;
    let home_of = |sm: usize| match &floorplan {
        _ if size <= grain => tpc_of(sm),
        Some(floorplan) => floorplan.gpc_of(sm).unwrap_or(tpc_of(sm)),
        None => sm / ASSUMED_GPC_SMS as usize,
    };
    let mut homes = vec![Vec::new(); allowed.len()];
    for sm in (0..allowed.len()).filter(|&sm| allowed[sm]) {
        homes[home_of(sm)].push(sm);
    }
    let (size, tpc) = (size as usize, grain as usize);
    homes.retain(|sms| {
        let whole_tpcs = sms
            .chunk_by(|a, b| a / tpc == b / tpc)
            .filter(|it| it.len() == tpc);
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
