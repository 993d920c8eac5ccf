//! Nsight Compute. `report` and `table` find its launches in text and in CSV; this turns their
//! metrics into kernels and GPUs.

mod report;
mod table;

use std::collections::BTreeMap;

use blockwave_sim::scenario::Dim;

use super::reading::Streams;
use super::{Details, Device, PastedKernel, Profile, Reading, Speed, Tool, text};
use crate::profiled::tables::microseconds_in;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Metric {
    BlockSize,
    GridSize,
    Registers,
    StaticShared,
    DynamicShared,
    CarveOut,
    ClusterSize,
    SmCount,
    Waves,
    LimitSm,
    LimitRegisters,
    LimitShared,
    LimitWarps,
    LimitBarriers,
    Theoretical,
    Achieved,
    Duration,
    GridAxis(u8),
    BlockAxis(u8),
    DeviceSms,
    Major,
    Minor,
}

/// Each metric's label on the details page, and its name on the raw page.
#[rustfmt::skip]
const METRICS: [(Metric, &str, &str); 26] = [
    (Metric::BlockSize, "Block Size", "launch__block_size"),
    (Metric::GridSize, "Grid Size", "launch__grid_size"),
    (Metric::Registers, "Registers Per Thread", "launch__registers_per_thread"),
    (Metric::StaticShared, "Static Shared Memory Per Block", "launch__shared_mem_per_block_static"),
    (Metric::DynamicShared, "Dynamic Shared Memory Per Block", "launch__shared_mem_per_block_dynamic"),
    (Metric::CarveOut, "Shared Memory Configuration Size", "launch__shared_mem_config_size"),
    (Metric::ClusterSize, "Cluster Size", "launch__cluster_size"),
    (Metric::SmCount, "SMs", "launch__sm_count"),
    (Metric::Waves, "Waves Per SM", "launch__waves_per_multiprocessor"),
    (Metric::LimitSm, "Block Limit SM", "launch__occupancy_limit_blocks"),
    (Metric::LimitRegisters, "Block Limit Registers", "launch__occupancy_limit_registers"),
    (Metric::LimitShared, "Block Limit Shared Mem", "launch__occupancy_limit_shared_mem"),
    (Metric::LimitWarps, "Block Limit Warps", "launch__occupancy_limit_warps"),
    (Metric::LimitBarriers, "Block Limit Barriers", "launch__occupancy_limit_barriers"),
    (Metric::Theoretical, "Theoretical Occupancy", "sm__maximum_warps_per_active_cycle_pct"),
    (Metric::Achieved, "Achieved Occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active"),
    (Metric::Duration, "Duration", "gpu__time_duration.sum"),
    (Metric::GridAxis(0), "", "launch__grid_dim_x"),
    (Metric::GridAxis(1), "", "launch__grid_dim_y"),
    (Metric::GridAxis(2), "", "launch__grid_dim_z"),
    (Metric::BlockAxis(0), "", "launch__block_dim_x"),
    (Metric::BlockAxis(1), "", "launch__block_dim_y"),
    (Metric::BlockAxis(2), "", "launch__block_dim_z"),
    (Metric::Major, "", "device__attribute_compute_capability_major"),
    (Metric::Minor, "", "device__attribute_compute_capability_minor"),
    (Metric::DeviceSms, "", "device__attribute_multiprocessor_count"),
];

/// Half of the last digit that is printed.
const ROUNDING: f64 = 0.005;

/// One profiled launch, as printed.
#[derive(Debug, Default)]
struct Record {
    name: Option<String>,
    capability: Option<String>,
    grid: Option<Dim>,
    block: Option<Dim>,
    stream: Option<u32>,
    metrics: BTreeMap<Metric, f64>,
    /// Whether it sums up launches of different sizes.
    varies: bool,
    has_rounded_bytes: bool,
}

pub(super) fn read(output: &str, reading: &mut Reading) {
    let mut streams = Streams::default();
    for record in table::records(output)
        .into_iter()
        .chain(report::records(output))
    {
        if reading.paste.has_too_many_devices() {
            return;
        }
        record.add_to(reading, &mut streams);
    }
}

impl Metric {
    fn named(name: &str) -> Option<Self> {
        // With `--print-metric-name label-name` it has both.
        let raw = name
            .split([' ', '(', ')', '[', ']'])
            .rfind(|word| word.contains("__"));
        let name = raw.unwrap_or(name.trim_start_matches(['#', ' ']).trim_end());
        let mut known = METRICS.into_iter();
        Some(
            known
                .find(|(_, label, raw)| {
                    name == *label && !name.is_empty() || name.eq_ignore_ascii_case(raw)
                })?
                .0,
        )
    }
}

impl Record {
    /// Takes one value, or a summary's minimum, maximum and average.
    fn set(&mut self, metric: Metric, unit: &str, values: &[f64]) {
        let value = match *values {
            [_, _, average] if matches!(metric, Metric::Achieved | Metric::Duration) => average,
            [least, most, _] => {
                self.varies |= least != most;
                most
            }
            [value, ..] => value,
            [] => return,
        };
        if metric == Metric::Duration {
            let rounded = |scale: f64| (value * scale * 1e3).round() / 1e3;
            return self
                .metrics
                .extend(microseconds_in(unit).map(|it| (metric, rounded(it))));
        }
        let scale = match unit.split('/').next() {
            Some("Kbyte" | "KB") => 1e3,
            Some("Mbyte" | "MB") => 1e6,
            Some("KiB") => 1024.0,
            _ => {
                self.metrics.insert(metric, value);
                return;
            }
        };
        let is_kernels_own = matches!(metric, Metric::StaticShared | Metric::DynamicShared);
        self.has_rounded_bytes |= is_kernels_own && value > 0.0;
        self.metrics.insert(metric, roundest_bytes(value, scale));
    }

    fn whole(&self, metric: Metric) -> Option<u32> {
        text::to_whole(*self.metrics.get(&metric)?)
    }

    fn add_to(self, reading: &mut Reading, streams: &mut Streams) {
        let shape = |axis: fn(u8) -> Metric| {
            let [x, y, z] = [0, 1, 2].map(|it| self.whole(axis(it)).map(u64::from));
            Some(Dim {
                x: x?,
                y: y?,
                z: z?,
            })
        };
        let size = |metric| Some(Dim::from(*self.metrics.get(&metric)? as u64));
        let mut kernel = PastedKernel {
            registers: self.whole(Metric::Registers),
            printed_shared_bytes: self.whole(Metric::StaticShared),
            dynamic_shared_bytes: self.whole(Metric::DynamicShared),
            blocks: self
                .grid
                .or(shape(Metric::GridAxis))
                .or(size(Metric::GridSize)),
            threads: self
                .block
                .or(shape(Metric::BlockAxis))
                .or(size(Metric::BlockSize)),
            profile: Some(self.profile()).filter(|profile| *profile != Profile::default()),
            ..PastedKernel::new(Tool::NsightCompute, self.name.as_deref())
        };
        if kernel.blocks.or(kernel.threads).is_none() && kernel.registers.is_none() {
            if kernel.profile.is_some() {
                reading.paste.loose_profile = kernel.profile;
                reading.note(
                    "These are Nsight Compute's results without their inputs: the block size, \
                     grid size, registers and shared memory are missing. Paste the Launch \
                     Statistics section too.",
                );
            }
            return;
        }
        let device = self.device(&kernel);
        self.notes(device.as_ref())
            .for_each(|note| reading.note(note));
        kernel.device = device.map(|device| position_of(device, reading));
        let details = Details {
            stream: self.stream.map(|id| streams.number_of_profiled(id)),
            cluster: self.whole(Metric::ClusterSize).filter(|&blocks| blocks > 0),
            duration_us: self.metrics.get(&Metric::Duration).copied(),
            ..Details::of(Tool::NsightCompute.label())
        };
        reading.add_kernel(kernel, details);
    }

    fn profile(&self) -> Profile {
        Profile {
            block_limit_sm: self.whole(Metric::LimitSm),
            block_limit_registers: self.whole(Metric::LimitRegisters),
            block_limit_shared_mem: self.whole(Metric::LimitShared),
            block_limit_warps: self.whole(Metric::LimitWarps),
            block_limit_barriers: self.whole(Metric::LimitBarriers),
            carve_out_bytes: self.whole(Metric::CarveOut),
            cluster_size: self.whole(Metric::ClusterSize),
            waves: self.metrics.get(&Metric::Waves).copied(),
            theoretical_occupancy_percent: self.metrics.get(&Metric::Theoretical).copied(),
            achieved_occupancy_percent: self.metrics.get(&Metric::Achieved).copied(),
        }
    }

    fn device(&self, kernel: &PastedKernel) -> Option<Device> {
        let sm_count = self
            .whole(Metric::SmCount)
            .or(self.whole(Metric::DeviceSms));
        let version = || {
            Some(format!(
                "{}.{}",
                self.whole(Metric::Major)?,
                self.whole(Metric::Minor)?
            ))
        };
        let capability = self.capability.clone().or_else(version);
        (sm_count.is_some() || capability.is_some()).then(|| Device {
            capability,
            sm_count,
            inferred_sm_count: inferred_sm_count(kernel).filter(|_| sm_count.is_none()),
            ..Device::new(Tool::NsightCompute)
        })
    }

    fn notes(&self, device: Option<&Device>) -> impl Iterator<Item = String> {
        let inferred = device.and_then(|device| device.inferred_sm_count).map(|sms| {
            format!(
                "The text has no SM count. Only {sms} fits its figures, since waves are blocks ÷ \
                 (blocks per SM × SMs)."
            )
        });
        let rounded = self.has_rounded_bytes.then_some(
            "Nsight Compute rounds sizes, and its Kbyte is 1,000 bytes. The roundest size that \
             prints the same was taken; ncu --print-units base gives exact bytes.",
        );
        let varies = (self.varies)
            .then_some("A summary covers launches that differ. Its maximum was taken.");
        (inferred.into_iter()).chain(rounded.into_iter().chain(varies).map(str::to_owned))
    }
}

impl Profile {
    /// The least of the block limits, if the four that every release prints are there.
    pub(super) fn blocks_per_sm(&self) -> Option<u32> {
        let limits = [
            self.block_limit_sm?,
            self.block_limit_registers?,
            self.block_limit_shared_mem?,
            self.block_limit_warps?,
        ];
        limits.into_iter().chain(self.block_limit_barriers).min()
    }
}

/// Launches on one GPU share its entry, even if only some of them give away its SM count.
fn position_of(device: Device, reading: &mut Reading) -> usize {
    let devices = &mut reading.paste.devices;
    let sms = |device: &Device| device.sm_count.or(device.inferred_sm_count);
    let same = devices.iter().position(|known| {
        known.capability == device.capability
            && (sms(known).zip(sms(&device))).is_none_or(|(one, other)| one == other)
    });
    let Some(position) = same else {
        return reading.add_device(device, Speed::default(), Tool::NsightCompute.label());
    };
    let known = &mut devices[position];
    known.sm_count = known.sm_count.or(device.sm_count);
    known.inferred_sm_count = known.inferred_sm_count.or(device.inferred_sm_count);
    position
}

fn inferred_sm_count(kernel: &PastedKernel) -> Option<u32> {
    let profile = kernel.profile.as_ref()?;
    let waves = profile.waves.filter(|&waves| waves > ROUNDING)?;
    let sm_waves = kernel.blocks?.count() as f64 / f64::from(profile.blocks_per_sm()?);
    let fewest = (sm_waves / (waves + ROUNDING)).ceil();
    let most = (sm_waves / (waves - ROUNDING)).floor();
    text::to_whole(most).filter(|&sms| fewest == most && sms > 0)
}

/// Of the sizes that print as `value`, the one that the largest power of two divides.
fn roundest_bytes(value: f64, unit_bytes: f64) -> f64 {
    let exact = value * unit_bytes;
    let candidates = (0..20).rev().map(|power| {
        let step = f64::from(1u32 << power);
        (exact / step).round() * step
    });
    let mut fitting = candidates.filter(|bytes| (bytes - exact).abs() <= ROUNDING * unit_bytes);
    fitting.next().unwrap_or(exact.round())
}

/// `4096, 1, 1`, with or without its brackets.
fn shape(text: &str) -> Option<Dim> {
    let axes = text.trim().trim_matches(['(', ')']).split(',');
    let axes: Option<Vec<u64>> = axes.map(|axis| axis.trim().parse().ok()).collect();
    Dim::from_axes(&axes.filter(|axes| axes.len() == 3)?)
}
