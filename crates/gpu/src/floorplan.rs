//! Which TPC and GPC each SM is in, at any SM count.
//!
//! An SM keeps its place whatever the count. So fewer SMs than the real chip has leave out its last
//! ones, and further TPCs go round the GPCs.

use crate::design::Layout;
use crate::device::Gpu;

/// Where the layout is not known, neighbouring SMs are taken to form GPCs of this size.
pub(crate) const ASSUMED_GPC_SMS: u32 = 16;

#[derive(Clone, Debug)]
pub struct Floorplan {
    layout: Layout,
    sms_per_tpc: u32,
    whole_tpcs: usize,
    gpc_by_tpc: Vec<Option<usize>>,
}

impl Floorplan {
    /// `None` for a GPU whose layout is not known.
    pub fn of(gpu: &Gpu) -> Option<Self> {
        let layout = gpu.design.layout?;
        let sizes = layout.tpcs_by_gpc;
        // TPC numbers go round the GPCs that still have one to give.
        let row = |row| (0..sizes.len()).filter(move |&gpc| sizes[gpc] > row);
        let in_gpcs = (0..*sizes.iter().max()?).flat_map(row).map(Some);
        let lone = (0..layout.lone_tpcs).map(|_| None);
        let further = (0..sizes.len()).cycle().map(Some);
        let tpcs = gpu.sm_count.div_ceil(gpu.sms_per_tpc) as usize;
        Some(Self {
            layout,
            sms_per_tpc: gpu.sms_per_tpc,
            whole_tpcs: (gpu.sm_count / gpu.sms_per_tpc) as usize,
            gpc_by_tpc: in_gpcs.chain(lone).chain(further).take(tpcs).collect(),
        })
    }

    /// How many GPCs have an SM.
    pub fn gpcs(&self) -> usize {
        self.layout.tpcs_by_gpc.len().min(self.gpc_by_tpc.len())
    }

    pub fn has_lone_tpcs(&self) -> bool {
        self.gpc_by_tpc.contains(&None)
    }

    /// `None` for the SM that an odd count leaves over.
    #[inline]
    pub fn whole_tpc_of(&self, sm: usize) -> Option<usize> {
        Some(sm / self.sms_per_tpc as usize).filter(|&tpc| tpc < self.whole_tpcs)
    }

    /// `None` for the SMs of the lone TPCs.
    #[inline]
    pub fn gpc_of(&self, sm: usize) -> Option<usize> {
        self.gpc_by_tpc[sm / self.sms_per_tpc as usize]
    }

    /// How many GPCs it takes to be sure of so many SMs in whole TPCs, whichever GPCs they are.
    pub fn gpcs_to_hold(&self, sms: u32) -> u32 {
        let mut sizes = vec![0; self.gpcs()];
        for &gpc in self.gpc_by_tpc[..self.whole_tpcs].iter().flatten() {
            sizes[gpc] += self.sms_per_tpc;
        }
        sizes.retain(|&size| size > 0);
        sizes.sort_unstable();
        let holds = |gpcs: &usize| sizes[..*gpcs].iter().sum::<u32>() >= sms;
        (1..sizes.len()).find(holds).unwrap_or(sizes.len()) as u32
    }

    /// Blocks placed in one burst get their indices in the order of this key. `round` counts how
    /// far the most room had fallen when the SM was chosen.
    pub fn numbering_key(&self, round: usize, sm: usize) -> (usize, usize) {
        let turn = match self.gpc_of(sm) {
            Some(gpc) => 2 * (round * self.layout.tpcs_by_gpc.len() + gpc) + 1,
            None => 2 * (round * self.layout.gpc_turns_per_lone_turn).saturating_sub(1),
        };
        (turn, sm)
    }
}

/// For a GPU whose layout is not known, in the form of [`Gpu::sms_by_gpc`].
pub fn assumed_gpcs(gpu: &Gpu) -> Vec<Vec<u32>> {
    let all: Vec<u32> = (0..gpu.sm_count).collect();
    all.chunks(ASSUMED_GPC_SMS as usize)
        .map(<[u32]>::to_vec)
        .chain([Vec::new()])
        .collect()
}

/// Every SM, in an order in which each run of `size` lies within one GPC for as long as that can be.
/// An H100 hands SMs to green contexts in this order.
pub(crate) fn sms_in_groups(gpu: &Gpu, size: u32) -> Vec<u32> {
    let gpcs = gpu.sms_by_gpc().unwrap_or_default();
    let mut keys = vec![(usize::MAX, 0); gpu.sm_count as usize];
    for (gpc, sms) in gpcs.iter().enumerate().rev().skip(1) {
        for (turn, group) in sms.chunks_exact(size as usize).enumerate() {
            group.iter().for_each(|&sm| keys[sm as usize] = (turn, gpc));
        }
    }
    let mut order: Vec<u32> = (0..gpu.sm_count).collect();
    order.sort_by_key(|&sm| keys[sm as usize]);
    order
}

/// Every SM, in an order that leaves the most room for clusters in any first part of it.
pub fn sms_by_whole_gpcs(gpu: &Gpu) -> Vec<u32> {
    sms_in_groups(gpu, ASSUMED_GPC_SMS)
}

impl Gpu {
    /// The SMs of each GPC, where the layout is known. The last list has those outside any GPC.
    pub fn sms_by_gpc(&self) -> Option<Vec<Vec<u32>>> {
        let floorplan = Floorplan::of(self)?;
        let mut groups = vec![Vec::new(); floorplan.gpcs() + 1];
        for sm in 0..self.sm_count {
            groups[floorplan.gpc_of(sm as usize).unwrap_or(floorplan.gpcs())].push(sm);
        }
        Some(groups)
    }
}
