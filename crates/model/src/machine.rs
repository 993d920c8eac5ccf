//! The rates and latencies of a GPU. All times are in SM clock cycles.

use std::ops::Deref;

use blockwave_gpu::design::{Design, Rates};
use blockwave_gpu::{Gpu, WARP_SIZE};

/// A design's rates, and those that follow from them on one GPU.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Machine {
    rates: Rates,
    pub cores: f64,
    pub ps_per_cycle: f64,
    /// How long a warp's instruction holds its scheduler's cores.
    pub issue_cycles: f64,
    pub l2_bytes: f64,
    pub l2_bytes_per_cycle: f64,
    pub dram_bytes_per_cycle: f64,
    /// Between block starts on the whole GPU.
    pub dispatch_ps: f64,
    /// From one block's end until the next has its place.
    pub refill_ps: f64,
}

impl Deref for Machine {
    type Target = Rates;

    fn deref(&self) -> &Rates {
        &self.rates
    }
}

impl Machine {
    pub fn of(gpu: &Gpu) -> Self {
        let design = Design::of(gpu);
        let rates = design.rates;
        let peak_bytes_per_cycle = f64::from(gpu.bandwidth_gb_s) * 1e3 / f64::from(gpu.clock_mhz);
        Self {
            rates,
            cores: gpu.cores_per_sm.into(),
            ps_per_cycle: 1e6 / f64::from(gpu.clock_mhz),
            issue_cycles: f64::from(WARP_SIZE * rates.schedulers) / f64::from(gpu.cores_per_sm),
            l2_bytes: gpu.l2_bytes as f64,
            l2_bytes_per_cycle: rates.l2_bytes_per_cycle_per_sm * f64::from(design.stock_sm_count),
            dram_bytes_per_cycle: rates.dram_share_of_peak * peak_bytes_per_cycle,
            dispatch_ps: design.overheads.dispatch_ps as f64,
            refill_ps: design.overheads.refill_ps as f64,
        }
    }

    /// The share of accesses to `footprint_bytes` of data that go on to main memory.
    pub fn l2_miss_share(&self, footprint_bytes: f64) -> f64 {
        if self.l2_bytes == 0.0 {
            return 1.0;
        }
        let [all_fit, none_fit] = self.l2_fit;
        ((footprint_bytes / self.l2_bytes - all_fit) / (none_fit - all_fit)).clamp(0.0, 1.0)
    }

    /// Of a load from beyond the SM.
    pub fn far_latency(&self, l2_miss_share: f64) -> f64 {
        self.l2_latency + l2_miss_share * (self.dram_latency - self.l2_latency)
    }

    /// A block that takes another's place must first wait for that place.
    pub fn longest_start(&self) -> f64 {
        self.block_start.max(self.refill_ps / self.ps_per_cycle)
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
