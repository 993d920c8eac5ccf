//! How the H100's SMs are grouped: pairs of them into TPCs, and TPCs into GPCs.

use crate::gpu::Gpu;

/// Measured on two H100 SXM cards, which number their SMs alike. Smallest first.
const TPCS_BY_GPC: [u32; 8] = [4, 8, 8, 8, 8, 8, 9, 9];

/// Measured: TPCs that count as part of no GPC. They have the last SM numbers.
const LONE_TPCS: u32 = 4;

const SMS_PER_TPC: u32 = 2;

/// Measured: as a burst of blocks is numbered, the lone TPCs get a turn for every six GPCs that do.
const GPC_TURNS_PER_LONE_TURN: usize = 6;

#[derive(Clone, Debug)]
pub(crate) struct Floorplan {
    gpc_by_tpc: Vec<Option<usize>>,
}

impl Floorplan {
    pub const GPCS: usize = TPCS_BY_GPC.len();

    /// When many blocks end at once, the dispatcher hears from some SMs before others, and refills
    /// those first. Measured: a last, partial wave then leaves some SMs empty. Fitted to that: an SM
    /// gets up to this many blocks before the next gets any.
    pub const REFILLS_IN_A_ROW: u32 = 3;

    /// `None` for any GPU but a whole H100.
    pub fn of(gpu: &Gpu) -> Option<Self> {
        // TPC numbers go round the GPCs that still have one to give.
        let row = |row| (0..Self::GPCS).filter(move |&gpc| TPCS_BY_GPC[gpc] > row);
        let in_gpcs = (0..TPCS_BY_GPC[Self::GPCS - 1]).flat_map(row).map(Some);
        let tpcs = TPCS_BY_GPC.iter().sum::<u32>() + LONE_TPCS;
        let is_h100 = gpu.capability.major() == 9 && gpu.sm_count == tpcs * SMS_PER_TPC;
        is_h100.then(|| Self {
            gpc_by_tpc: in_gpcs.chain((0..LONE_TPCS).map(|_| None)).collect(),
        })
    }

    pub fn tpc_of(sm: usize) -> usize {
        sm / SMS_PER_TPC as usize
    }

    /// `None` for the SMs of the lone TPCs.
    pub fn gpc_of(&self, sm: usize) -> Option<usize> {
        self.gpc_by_tpc[Self::tpc_of(sm)]
    }

    /// How many GPCs it takes to be sure of so many SMs, whichever GPCs they are.
    pub fn gpcs_to_hold(sms: u32) -> u32 {
        let smallest = |gpcs: usize| TPCS_BY_GPC[..gpcs].iter().sum::<u32>() * SMS_PER_TPC;
        (1..Self::GPCS)
            .find(|&gpcs| smallest(gpcs) >= sms)
            .unwrap_or(Self::GPCS) as u32
    }

    /// Blocks placed in one burst get their indices in the order of this key. `round` counts how
    /// far the most room had fallen when the SM was chosen.
    pub fn numbering_key(&self, round: usize, sm: usize) -> (usize, usize) {
        let turn = match self.gpc_of(sm) {
            Some(gpc) => 2 * (round * Self::GPCS + gpc) + 1,
            None => 2 * (round * GPC_TURNS_PER_LONE_TURN).saturating_sub(1),
        };
        (turn, sm)
    }
}
