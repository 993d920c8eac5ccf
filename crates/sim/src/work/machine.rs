//! The rates and latencies of a GPU. All times are in SM clock cycles.

use crate::gpu::{Gpu, WARP_SIZE};
use crate::overheads::Overheads;

// Fitted to H100 timings. Other GPUs borrow them.
const L1_CYCLES_PER_REQUEST: f64 = 1.13;
const LINK_BYTES_PER_CYCLE: f64 = 44.0;
const L2_BYTES_PER_CYCLE_PER_SM: f64 = 32.5;
const DRAM_SHARE_OF_PEAK: f64 = 0.87;
const L2_LATENCY: f64 = 455.0;
const DRAM_LATENCY: f64 = 1150.0;
const BLOCK_START: f64 = 340.0;
const TURNOVER: f64 = 33.0;
const TURNOVER_PER_RESIDENT: f64 = 2.1;
const ITERATIONS_IN_FLIGHT: f64 = 9.0;
/// Data stays in L2 up to the first share of its size, and none does from the second. An H100
/// keeps a copy in each half of its L2.
pub(super) const L2_FIT: [f64; 2] = [0.37, 0.69];

/// Fitted to the matrix product reported for a Maxwell card, and used before 7.0.
const OLDER_ITERATIONS_IN_FLIGHT: f64 = 3.0;
const L1_LATENCY: f64 = 32.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Machine {
    pub ps_per_cycle: f64,
    pub schedulers: u32,
    /// How long a warp's instruction holds its scheduler's cores.
    pub issue_cycles: f64,
    /// From an arithmetic instruction to one that needs its result.
    pub operation_latency: f64,
    /// How long a warp's load or store holds the L1 cache.
    pub l1_cycles_per_request: f64,
    pub l1_caches_globals: bool,
    pub l1_latency: f64,
    /// Between one SM and the L2 cache.
    pub link_bytes_per_cycle: f64,
    pub l2_bytes: f64,
    pub l2_bytes_per_cycle: f64,
    pub l2_latency: f64,
    pub dram_share_of_peak: f64,
    pub dram_bytes_per_cycle: f64,
    pub dram_latency: f64,
    /// Iterations of a loop whose loads a thread has under way at once.
    pub iterations_in_flight: f64,
    /// How long a block that does nothing holds its slot.
    pub block_start: f64,
    /// An SM starts a block every `turnover + turnover_per_resident × resident blocks` at best.
    pub turnover: f64,
    pub turnover_per_resident: f64,
    /// Between block starts on the whole GPU.
    pub dispatch_ps: f64,
    /// Whether limits that are close add up, as queues make them do on real hardware.
    pub has_queueing: bool,
}

impl Machine {
    pub fn of(gpu: &Gpu) -> Self {
        let major = gpu.capability.major();
        let schedulers = match (major, gpu.capability.minor()) {
            (1, _) => 1,
            (2, _) | (6, 0) => 2,
            _ => 4,
        };
        let peak_bytes_per_cycle = f64::from(gpu.bandwidth_gb_s) * 1e3 / f64::from(gpu.clock_mhz);
        let real = Self {
            ps_per_cycle: 1e6 / f64::from(gpu.clock_mhz),
            schedulers,
            issue_cycles: f64::from(WARP_SIZE * schedulers) / f64::from(gpu.cores_per_sm),
            operation_latency: match major {
                1 => 24.0,
                2 => 18.0,
                3 => 9.0,
                5 | 6 => 6.0,
                _ => 4.0,
            },
            l1_cycles_per_request: L1_CYCLES_PER_REQUEST,
            l1_caches_globals: !matches!(major, 1 | 3 | 5),
            l1_latency: L1_LATENCY,
            link_bytes_per_cycle: LINK_BYTES_PER_CYCLE,
            l2_bytes: gpu.l2_bytes as f64,
            l2_bytes_per_cycle: L2_BYTES_PER_CYCLE_PER_SM * f64::from(gpu.stock_sm_count),
            l2_latency: L2_LATENCY,
            dram_share_of_peak: DRAM_SHARE_OF_PEAK,
            dram_bytes_per_cycle: DRAM_SHARE_OF_PEAK * peak_bytes_per_cycle,
            dram_latency: DRAM_LATENCY,
            iterations_in_flight: match major {
                ..7 => OLDER_ITERATIONS_IN_FLIGHT,
                _ => ITERATIONS_IN_FLIGHT,
            },
            block_start: BLOCK_START,
            turnover: TURNOVER,
            turnover_per_resident: TURNOVER_PER_RESIDENT,
            dispatch_ps: Overheads::of(gpu).dispatch_ps as f64,
            has_queueing: true,
        };
        if !gpu.is_classroom() {
            return real;
        }
        // Round numbers and no overheads, so that a run's time is its largest term.
        Self {
            l1_cycles_per_request: 1.0,
            link_bytes_per_cycle: 32.0,
            dram_share_of_peak: 1.0,
            dram_bytes_per_cycle: peak_bytes_per_cycle,
            dram_latency: 500.0,
            iterations_in_flight: 8.0,
            block_start: 0.0,
            turnover: 0.0,
            turnover_per_resident: 0.0,
            has_queueing: false,
            ..real
        }
    }

    /// The share of accesses to `footprint_bytes` of data that go on to main memory.
    pub fn l2_miss_share(&self, footprint_bytes: f64) -> f64 {
        if self.l2_bytes == 0.0 {
            return 1.0;
        }
        let [all_fit, none_fit] = L2_FIT;
        ((footprint_bytes / self.l2_bytes - all_fit) / (none_fit - all_fit)).clamp(0.0, 1.0)
    }

    pub fn turnover_with(&self, resident_blocks: u32) -> f64 {
        self.turnover + self.turnover_per_resident * f64::from(resident_blocks)
    }

    /// The fourth root of the sum of fourth powers: the largest value if it stands alone, and 19%
    /// more if two tie. Square roots give the same bits on every platform, which `powf` does not.
    pub fn soft_max(&self, values: impl IntoIterator<Item = f64>) -> f64 {
        let values = values.into_iter();
        if self.has_queueing {
            values.map(fourth_power).sum::<f64>().sqrt().sqrt()
        } else {
            values.fold(0.0, f64::max)
        }
    }
}

pub(super) fn fourth_power(value: f64) -> f64 {
    (value * value) * (value * value)
}
