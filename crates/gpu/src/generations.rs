//! The design of each generation. Only Hopper was measured, so the others are written as what they
//! are known or assumed to do differently.

use blockwave_base::{PS_PER_US, Ps};

use crate::bus::Bus;
use crate::capability::Capability;
use crate::design::{
    CarveOuts, Design, GreenSizes, Headroom, Layout, Mps, Quirks, Rates, SmRules, Sources,
};
use crate::grade::Grade;
use crate::modes::Scheduler;
use crate::overheads::{Overheads, Switching};

const NS: Ps = PS_PER_US / 1000;
const KIB: u32 = 1024;

/// Each design holds from its capability until the next.
const GENERATIONS: &[(Capability, Design)] = &[
    (Capability(1, 0), with_doubles(TESLA, 1)),
    (Capability(2, 0), with_doubles(with_cores(FERMI, 32, 2), 16)),
    (Capability(2, 1), with_doubles(FERMI, 4)),
    (Capability(3, 0), with_doubles(FIRST_KEPLER, 8)),
    (Capability(3, 5), with_doubles(KEPLER, 64)),
    (Capability(5, 0), MAXWELL),
    (Capability(5, 3), JETSON_TX1),
    (
        Capability(6, 0),
        with_doubles(with_cores(PASCAL, 64, 2), 32),
    ),
    (Capability(6, 1), PASCAL),
    (Capability(6, 2), JETSON_TX2),
    (Capability(7, 0), VOLTA),
    (Capability(7, 5), with_doubles(VOLTA, 2)),
    (Capability(8, 0), A100),
    (Capability(8, 6), with_doubles(AMPERE, 2)),
    (Capability(9, 0), HOPPER),
    (Capability(10, 0), RECENT),
    (Capability(10, 3), with_doubles(RECENT, 2)),
];

/// Measured on an H100 SXM, or fitted to its timings. `docs/hardware.md` gives the evidence.
const HOPPER: Design = Design {
    scheduler: Scheduler::Dynamic,
    has_stream_priorities: true,
    has_clusters: true,
    green: Some(GreenSizes { least: 8, step: 8 }),
    // Reported.
    mig_sms: Some([16, 32, 60, 64, 132]),
    bus: Bus::MEASURED,
    mps: Mps {
        clients: 48,
        clients_with_newer_drivers: 60,
        has_percentages: true,
        fewest_tpcs: 4,
    },
    layout: Some(Layout {
        tpcs_by_gpc: &[4, 8, 8, 8, 8, 8, 9, 9],
        lone_tpcs: 4,
        gpc_turns_per_lone_turn: 6,
    }),
    quirks: Quirks {
        sm: SmRules {
            rotates_warps: true,
            shared_in_one_stretch: true,
            carve_outs: CarveOuts::WithHeadroom(Headroom {
                factor: 2,
                most_bytes: 132 * KIB,
                without_shared: &[(16, 32 * KIB), (24, 16 * KIB)],
            }),
        },
        // Fitted to how many SMs a last, partial wave leaves empty.
        refills_in_a_row: Some(3),
        waiting_clients_hold_sms: true,
    },
    overheads: Overheads {
        refill_ps: 250 * NS,
        dispatch_ps: 602,
        kernel_gap_ps: 2 * PS_PER_US,
        atomic_ps: 550 * NS,
        switch_ps: 170 * PS_PER_US,
        full_switch_extra_ps: 50 * PS_PER_US,
        grade: Grade::Measured,
        slice_ps: 2080 * PS_PER_US,
        slice_grade: Grade::Measured,
        switching: Switching::Anytime,
    },
    rates: Rates {
        cores_per_sm: 128,
        double_lanes: 64.0,
        schedulers: 4,
        operation_latency: 4.0,
        l1_cycles_per_request: 1.13,
        l1_caches_globals: true,
        l1_latency: 32.0,
        link_bytes_per_cycle: 44.0,
        l2_bytes_per_cycle_per_sm: 32.5,
        l2_latency: 455.0,
        // An H100 keeps a copy in each half of its L2.
        l2_fit: [0.37, 0.69],
        dram_share_of_peak: 0.87,
        dram_latency: 1150.0,
        iterations_in_flight: 9.0,
        block_start: 340.0,
        turnover: 33.0,
        turnover_per_resident: 2.1,
        aligns_rows: false,
        has_queueing: true,
    },
    // A preset fills these in.
    sources: Sources::ASSUMED,
    stock_sm_count: 0,
};

/// For a Hopper card other than the one that was measured.
pub(crate) const OTHER_HOPPER: Design = Design {
    bus: Bus::assumed(5),
    overheads: Overheads {
        grade: Grade::Assumed,
        slice_grade: Grade::Assumed,
        ..HOPPER.overheads
    },
    ..HOPPER
};

/// Hopper's times without its peculiarities.
const RECENT: Design = Design {
    mps: Mps {
        fewest_tpcs: 1,
        ..HOPPER.mps
    },
    mig_sms: None,
    bus: Bus::assumed(5),
    layout: None,
    quirks: Quirks {
        sm: SmRules::BY_TOTALS,
        refills_in_a_row: None,
        waiting_clients_hold_sms: false,
    },
    overheads: Overheads {
        full_switch_extra_ps: 0,
        grade: Grade::Assumed,
        slice_grade: Grade::Assumed,
        ..HOPPER.overheads
    },
    ..HOPPER
};

const AMPERE: Design = Design {
    has_clusters: false,
    green: Some(GreenSizes { least: 4, step: 2 }),
    bus: Bus::assumed(4),
    ..RECENT
};

const A100: Design = Design {
    mig_sms: Some([14, 28, 42, 56, 98]),
    ..with_doubles(with_cores(AMPERE, 64, 4), 32)
};

const VOLTA: Design = Design {
    green: Some(GreenSizes { least: 2, step: 2 }),
    mig_sms: None,
    bus: Bus::assumed(3),
    ..A100
};

const PASCAL: Design = Design {
    has_clusters: false,
    green: None,
    bus: Bus::assumed(3),
    mps: Mps {
        clients: 16,
        clients_with_newer_drivers: 16,
        has_percentages: false,
        ..RECENT.mps
    },
    rates: Rates {
        double_lanes: 4.0,
        operation_latency: 6.0,
        // Fitted to the matrix product reported for a Maxwell card.
        iterations_in_flight: 3.0,
        ..RECENT.rates
    },
    ..RECENT
};

const JETSON_TX2: Design = Design {
    mps: Mps::NONE,
    overheads: Overheads {
        slice_ps: 1024 * PS_PER_US,
        slice_grade: Grade::Reported,
        ..PASCAL.overheads
    },
    ..PASCAL
};

const JETSON_TX1: Design = Design {
    mps: Mps::NONE,
    ..MAXWELL
};

const MAXWELL: Design = Design {
    overheads: Overheads {
        switching: Switching::BetweenBlocks,
        ..PASCAL.overheads
    },
    rates: Rates {
        l1_caches_globals: false,
        ..PASCAL.rates
    },
    ..PASCAL
};

const KEPLER: Design = Design {
    overheads: Overheads {
        switching: Switching::BetweenKernels,
        ..MAXWELL.overheads
    },
    rates: Rates {
        cores_per_sm: 192,
        operation_latency: 9.0,
        ..MAXWELL.rates
    },
    ..MAXWELL
};

const FIRST_KEPLER: Design = Design {
    has_stream_priorities: false,
    mps: Mps::NONE,
    ..KEPLER
};

const FERMI: Design = Design {
    bus: Bus::assumed(2),
    rates: Rates {
        cores_per_sm: 48,
        schedulers: 2,
        operation_latency: 18.0,
        l1_caches_globals: true,
        ..FIRST_KEPLER.rates
    },
    ..FIRST_KEPLER
};

const TESLA: Design = Design {
    scheduler: Scheduler::Batch,
    bus: Bus::assumed(2),
    rates: Rates {
        cores_per_sm: 8,
        schedulers: 1,
        operation_latency: 24.0,
        ..FIRST_KEPLER.rates
    },
    ..FIRST_KEPLER
};

/// Round numbers and no overheads, so that a run's time is its largest term and checks by hand.
pub(crate) const CLASSROOM: Design = Design {
    bus: Bus::CLASSROOM,
    quirks: Quirks {
        sm: SmRules {
            carve_outs: CarveOuts::Fixed,
            ..SmRules::BY_TOTALS
        },
        ..VOLTA.quirks
    },
    overheads: Overheads {
        refill_ps: 0,
        dispatch_ps: 0,
        kernel_gap_ps: 0,
        atomic_ps: 0,
        switch_ps: 0,
        slice_ps: 1000 * PS_PER_US,
        ..VOLTA.overheads
    },
    rates: Rates {
        l1_cycles_per_request: 1.0,
        link_bytes_per_cycle: 32.0,
        dram_share_of_peak: 1.0,
        dram_latency: 500.0,
        iterations_in_flight: 8.0,
        block_start: 0.0,
        turnover: 0.0,
        turnover_per_resident: 0.0,
        aligns_rows: true,
        has_queueing: false,
        ..VOLTA.rates
    },
    ..VOLTA
};

pub(crate) fn design_of(capability: Capability) -> &'static Design {
    let generation = GENERATIONS.iter().rfind(|(first, _)| *first <= capability);
    &generation.unwrap_or(&GENERATIONS[0]).1
}

const fn with_cores(design: Design, cores_per_sm: u32, schedulers: u32) -> Design {
    Design {
        rates: Rates {
            cores_per_sm,
            schedulers,
            ..design.rates
        },
        ..design
    }
}

const fn with_doubles(design: Design, lanes: u32) -> Design {
    Design {
        rates: Rates {
            double_lanes: lanes as f64,
            ..design.rates
        },
        ..design
    }
}
