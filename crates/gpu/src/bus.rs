//! What it costs the host to give a GPU work, and how fast data moves between the two.

use blockwave_base::{PS_PER_US, Ps};

use crate::grade::{Basis, Grade};

const NS: Ps = PS_PER_US / 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bus {
    /// Until each kind of call returns.
    pub launch_call_ps: Ps,
    pub copy_call_ps: Ps,
    pub event_call_ps: Ps,
    pub graph_call_ps: Ps,
    /// From the end of a call until an idle GPU starts a kernel, and until it starts other work.
    pub kernel_delay_ps: Ps,
    pub delay_ps: Ps,
    /// In a graph, in place of the gap between two kernels.
    pub graph_gap_ps: Ps,
    /// From the end of the GPU's work until a waiting host goes on.
    pub waking_ps: Ps,
    /// What a copy or a memset takes besides moving its bytes.
    pub copy_start_ps: Ps,
    pub pinned_gb_s: f64,
    /// To the GPU, and to the host. The CPU copies such memory into a pinned buffer first.
    pub pageable_gb_s: [f64; 2],
    /// The share of its speed that each copy keeps while both directions are busy.
    pub both_ways_share: f64,
    pub basis: Basis,
}

impl Bus {
    /// Fitted to the computers that held the H100s. `docs/host.md` gives the evidence.
    pub(crate) const MEASURED: Self = Self {
        launch_call_ps: 4600 * NS,
        copy_call_ps: 2000 * NS,
        event_call_ps: 1000 * NS,
        graph_call_ps: 1400 * NS,
        kernel_delay_ps: 2500 * NS,
        delay_ps: 1500 * NS,
        graph_gap_ps: 700 * NS,
        waking_ps: 2500 * NS,
        copy_start_ps: 2000 * NS,
        pinned_gb_s: 51.0,
        pageable_gb_s: [6.3, 9.5],
        both_ways_share: 0.77,
        basis: Basis::fitted_to(Grade::Measured),
    };

    /// Round numbers and no overheads.
    pub(crate) const CLASSROOM: Self = Self {
        launch_call_ps: 0,
        copy_call_ps: 0,
        event_call_ps: 0,
        graph_call_ps: 0,
        kernel_delay_ps: 0,
        delay_ps: 0,
        graph_gap_ps: 0,
        waking_ps: 0,
        copy_start_ps: 0,
        pinned_gb_s: 10.0,
        pageable_gb_s: [5.0, 5.0],
        both_ways_share: 1.0,
        basis: Basis::ASSUMED,
    };

    /// Sixteen lanes of this version of PCI Express, each of which is twice as fast as the one before.
    pub(crate) const fn assumed(version: u32) -> Self {
        let measured = Self::MEASURED;
        let pinned_gb_s = measured.pinned_gb_s / (1 << (5 - version)) as f64;
        let [to_gpu, to_host] = measured.pageable_gb_s;
        let most = 0.7 * pinned_gb_s;
        Self {
            pinned_gb_s,
            pageable_gb_s: [to_gpu.min(most), to_host.min(most)],
            basis: Basis::ASSUMED,
            ..measured
        }
    }
}
