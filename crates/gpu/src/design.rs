//! How a GPU behaves, beyond its limits and its data sheet. The engine, the timing model and the
//! words read these fields, and never ask which GPU they have.

use crate::bus::Bus;
use crate::grade::Basis;
use crate::modes::Scheduler;
use crate::overheads::Overheads;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design {
    pub scheduler: Scheduler,
    pub has_stream_priorities: bool,
    pub has_clusters: bool,
    pub mps: Mps,
    /// `None` without green contexts.
    pub green: Option<GreenSizes>,
    /// The SMs of a 1g, 2g, 3g, 4g and 7g instance. `None` without MIG, or where they are not known.
    pub mig_sms: Option<[u32; 5]>,
    pub bus: Bus,
    /// `None` where it is not known how the TPCs are grouped.
    pub layout: Option<Layout>,
    pub quirks: Quirks,
    pub overheads: Overheads,
    pub rates: Rates,
    pub sources: Sources,
    /// The SM count before any change, which sizes the parts that all SMs share.
    pub stock_sm_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mps {
    /// How many one server takes up to CUDA 13.0. 0 without MPS.
    pub clients: u32,
    pub clients_with_newer_drivers: u32,
    pub has_percentages: bool,
    /// What a client gets however low its percentage is.
    pub fewest_tpcs: u32,
}

/// A green context's SMs are rounded up to at least `least`, and to a multiple of `step`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GreenSizes {
    pub least: u32,
    pub step: u32,
}

impl Mps {
    pub(crate) const NONE: Self = Self {
        clients: 0,
        clients_with_newer_drivers: 0,
        has_percentages: false,
        fewest_tpcs: 1,
    };
}

/// How TPCs are grouped into GPCs. Ties go to the lone TPCs, a kernel's first blocks are numbered GPC
/// by GPC, and capped MPS clients claim TPCs in as few GPCs as they can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub tpcs_by_gpc: &'static [u32],
    /// TPCs that count as part of no GPC. They have the last SM numbers.
    pub lone_tpcs: u32,
    /// As a burst of blocks is numbered, the lone TPCs get a turn for every so many GPCs that do.
    pub gpc_turns_per_lone_turn: usize,
}

/// Where the scheduler does something else than to give each block to the SM with the most room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quirks {
    pub sm: SmRules,
    /// When many timed blocks end at once, the dispatcher hears from some SMs before others. An SM
    /// then gets up to this many blocks before the next gets any.
    pub refills_in_a_row: Option<u32>,
    /// Whether an MPS client's waiting kernel holds back those behind it on every SM that it may use,
    /// even where only theirs would fit.
    pub waiting_clients_hold_sms: bool,
}

/// What decides whether a block fits on an SM, beyond the totals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SmRules {
    /// Whether warps go to the partitions in strict rotation, rather than where most registers are free.
    pub rotates_warps: bool,
    /// Whether a block's shared memory must be one unbroken stretch.
    pub shared_in_one_stretch: bool,
    pub carve_outs: CarveOuts,
}

/// How a kernel sets an empty SM's split between shared memory and cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CarveOuts {
    /// All of it is shared memory, always.
    Fixed,
    /// To what its blocks need, and at least to this, so that kernels that need next to none all mix.
    AtLeast(u32),
    WithHeadroom(Headroom),
}

/// What a kernel sets aside beyond its need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Headroom {
    /// It makes room for this many times the blocks that fit,
    pub factor: u32,
    /// but not past this.
    pub most_bytes: u32,
    /// The bytes for a kernel without shared memory, if its blocks have fewer warps than the first number.
    pub without_shared: &'static [(u32, u32)],
}

/// The timing model's constants. Times are in SM clock cycles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    pub cores_per_sm: u32,
    /// How many multiply-adds on doubles an SM does in a cycle.
    pub double_lanes: f64,
    pub schedulers: u32,
    /// From an arithmetic instruction to one that needs its result.
    pub operation_latency: f64,
    /// How long a warp's load or store holds the L1 cache.
    pub l1_cycles_per_request: f64,
    pub l1_caches_globals: bool,
    pub l1_latency: f64,
    /// Between one SM and the L2 cache.
    pub link_bytes_per_cycle: f64,
    pub l2_bytes_per_cycle_per_sm: f64,
    pub l2_latency: f64,
    /// Data stays in L2 up to the first share of its size, and none does from the second.
    pub l2_fit: [f64; 2],
    pub dram_share_of_peak: f64,
    pub dram_latency: f64,
    /// Iterations of a loop whose loads a thread has under way at once.
    pub iterations_in_flight: f64,
    /// How long a block that does nothing holds its slot.
    pub block_start: f64,
    /// An SM starts a block every `turnover + turnover_per_resident × resident blocks` at best.
    pub turnover: f64,
    pub turnover_per_resident: f64,
    /// Whether a matrix's rows start on a sector of memory whatever its width, as on no real GPU.
    pub aligns_rows: bool,
    /// Whether limits that are close add up, as queues make them do on real hardware.
    pub has_queueing: bool,
}

/// What a GPU's figures rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sources {
    pub clock: Basis,
    /// And its warp schedulers.
    pub cores: Basis,
    pub bandwidth: Basis,
    pub l2_size: Basis,
    pub rates: Basis,
    pub iterations_in_flight: Basis,
    pub calibration: Calibration,
}

/// What the timing model was held against on a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calibration {
    Invented,
    /// The built-in kernels, timed on a card of this name.
    Timed(&'static str),
    OneReportedProduct,
    Borrowed,
}

impl SmRules {
    /// Assumed wherever the inside of an SM was not measured.
    pub(crate) const BY_TOTALS: Self = Self {
        rotates_warps: false,
        shared_in_one_stretch: false,
        carve_outs: CarveOuts::AtLeast(16 * 1024),
    };

    /// Without the rules that only hold for the real SM.
    pub fn by_totals(self) -> Self {
        match self.carve_outs {
            CarveOuts::Fixed => Self {
                carve_outs: CarveOuts::Fixed,
                ..Self::BY_TOTALS
            },
            _ => Self::BY_TOTALS,
        }
    }
}

impl Sources {
    pub(crate) const ASSUMED: Self = Self {
        clock: Basis::ASSUMED,
        cores: Basis::ASSUMED,
        bandwidth: Basis::ASSUMED,
        l2_size: Basis::ASSUMED,
        rates: Basis::ASSUMED,
        iterations_in_flight: Basis::ASSUMED,
        calibration: Calibration::Borrowed,
    };

    pub(crate) const DATA_SHEET: Self = Self {
        clock: Basis::REPORTED,
        cores: Basis::REPORTED,
        bandwidth: Basis::REPORTED,
        ..Self::ASSUMED
    };
}
