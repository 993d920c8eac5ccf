//! Turns the `gpu` field of a scenario into a GPU, with its changes checked.

use std::ops::RangeInclusive;

use blockwave_base::ScenarioError;
use blockwave_base::text::count;
use serde::{Deserialize, Serialize};

use crate::device::{Gpu, MAX_SM_COUNT};
use crate::grade::Basis;
use crate::limits::{Limits, WARP_SIZE};
use crate::preset_names::named;

const THREADS_PER_SM: RangeInclusive<u32> = WARP_SIZE..=16_384;
const BLOCKS_PER_SM: RangeInclusive<u32> = 1..=64;
const REGISTERS_PER_SM: RangeInclusive<u32> = 1024..=1 << 22;
const SHARED_BYTES_PER_SM: RangeInclusive<u32> = 1024..=1 << 24;
const THREADS_PER_BLOCK: RangeInclusive<u32> = 1..=4096;
const BANDWIDTH_GBS: RangeInclusive<u32> = 1..=100_000;
const CLOCK_MHZ: RangeInclusive<u32> = 10..=10_000;
const CORES_PER_SM: RangeInclusive<u32> = 1..=1024;
const L2_BYTES: RangeInclusive<u32> = 0..=1 << 30;

/// A preset or a compute capability, with any figures changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct GpuSpec {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preset: Option<String>,
    /// In place of a preset, such as `"8.6"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compute_capability: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sm_count: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threads_per_sm: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocks_per_sm: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub registers_per_sm: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shared_bytes_per_sm: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threads_per_block: Option<u32>,
    /// Peak memory bandwidth, which is taken to the nearest whole GB/s.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bandwidth_gbs: Option<f64>,
    /// The SMs' clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock_mhz: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cores_per_sm: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub l2_bytes: Option<u32>,
}

impl Gpu {
    pub fn from_spec(spec: &GpuSpec) -> Result<Self, ScenarioError> {
        let mut gpu = match (&spec.preset, &spec.compute_capability) {
            (Some(_), Some(_)) => {
                let message = "Give a preset or a compute capability, not both.";
                return Err(error("compute_capability", message));
            }
            (Some(id), None) => named(id).map_err(|message| error("preset", message))?,
            (None, Some(text)) => match text.parse() {
                Ok(capability) => Self::with_capability(capability),
                Err(message) => return Err(error("compute_capability", message)),
            },
            (None, None) => Self::default(),
        };
        if let Some(sms) = within("sm_count", "SM count", spec.sm_count, 1..=MAX_SM_COUNT)? {
            gpu.sm_count = sms;
        }
        change_threads_and_blocks(&mut gpu.limits, spec)?;
        change_storage(&mut gpu.limits, spec)?;
        change_speed(&mut gpu, spec)?;
        if gpu.limits != gpu.capability.limits() {
            // Such an SM is invented, and what was measured inside the real one says nothing of it.
            gpu.design.quirks.sm = gpu.design.quirks.sm.by_totals();
        }
        Ok(gpu)
    }
}

fn change_speed(gpu: &mut Gpu, spec: &GpuSpec) -> Result<(), ScenarioError> {
    let sources = &mut gpu.design.sources;
    let whole_gbs = spec.bandwidth_gbs.map(|gbs| gbs.round() as u32);
    let (field, label) = ("bandwidth_gbs", "Memory bandwidth in GB/s");
    if let Some(gbs) = within(field, label, whole_gbs, BANDWIDTH_GBS)? {
        (gpu.bandwidth_gb_s, sources.bandwidth) = (gbs, Basis::REPORTED);
        if gpu.preset.is_none() {
            // The L2 cache of a smaller stand-in would keep this card from its own bandwidth.
            gpu.design.stock_sm_count = gpu.sm_count;
        }
    }
    if let Some(mhz) = within("clock_mhz", "The clock in MHz", spec.clock_mhz, CLOCK_MHZ)? {
        (gpu.clock_mhz, sources.clock) = (mhz, Basis::REPORTED);
    }
    let (field, label) = ("cores_per_sm", "Cores per SM");
    if let Some(cores) = within(field, label, spec.cores_per_sm, CORES_PER_SM)? {
        (gpu.cores_per_sm, sources.cores) = (cores, Basis::REPORTED);
    }
    if let Some(bytes) = within("l2_bytes", "Bytes of L2 cache", spec.l2_bytes, L2_BYTES)? {
        (gpu.l2_bytes, sources.l2_size) = (bytes.into(), Basis::REPORTED);
    }
    Ok(())
}

fn change_threads_and_blocks(limits: &mut Limits, spec: &GpuSpec) -> Result<(), ScenarioError> {
    let (field, label) = ("threads_per_sm", "Threads per SM");
    if let Some(threads) = within(field, label, spec.threads_per_sm, THREADS_PER_SM)? {
        if !threads.is_multiple_of(WARP_SIZE) {
            let below = threads - threads % WARP_SIZE;
            let message = format!(
                "An SM holds whole warps of {WARP_SIZE} threads, so choose {} or {}.",
                count(below),
                count(below + WARP_SIZE)
            );
            return Err(error(field, message));
        }
        limits.threads_per_sm = threads;
        limits.threads_per_block = limits.threads_per_block.min(threads);
    }
    let (field, label) = ("threads_per_block", "Threads per block");
    if let Some(threads) = within(field, label, spec.threads_per_block, THREADS_PER_BLOCK)? {
        if threads > limits.threads_per_sm {
            let message = format!(
                "A block runs on one SM, which holds {} threads, so it can't have {}.",
                count(limits.threads_per_sm),
                count(threads)
            );
            return Err(error(field, message));
        }
        limits.threads_per_block = threads;
    }
    let (field, label) = ("blocks_per_sm", "Blocks per SM");
    if let Some(blocks) = within(field, label, spec.blocks_per_sm, BLOCKS_PER_SM)? {
        limits.blocks_per_sm = blocks;
        limits.barriers_per_sm = limits.barriers_per_sm.map(|barriers| barriers.max(blocks));
    }
    Ok(())
}

/// One block may take all of a changed resource, so an invented GPU has no limit that its author
/// can't see.
fn change_storage(limits: &mut Limits, spec: &GpuSpec) -> Result<(), ScenarioError> {
    let (field, label) = ("registers_per_sm", "Registers per SM");
    if let Some(registers) = within(field, label, spec.registers_per_sm, REGISTERS_PER_SM)?
        && registers != limits.registers_per_sm
    {
        limits.registers_per_sm = registers;
        limits.registers_per_block = registers;
    }
    let (field, label) = ("shared_bytes_per_sm", "Bytes of shared memory per SM");
    if let Some(bytes) = within(field, label, spec.shared_bytes_per_sm, SHARED_BYTES_PER_SM)?
        && bytes != limits.shared_bytes_per_sm
    {
        limits.shared_bytes_per_sm = bytes;
        limits.shared_bytes_per_block = bytes - limits.shared_reserve_bytes;
        limits.carve_outs_bytes.clear();
    }
    Ok(())
}

fn within(
    field: &str,
    label: &str,
    value: Option<u32>,
    range: RangeInclusive<u32>,
) -> Result<Option<u32>, ScenarioError> {
    match value {
        Some(value) if !range.contains(&value) => {
            let [least, most, value] = [*range.start(), *range.end(), value].map(count);
            let message = format!("{label} must be from {least} to {most}, not {value}.");
            Err(error(field, message))
        }
        _ => Ok(value),
    }
}

fn error(field: &str, message: impl Into<String>) -> ScenarioError {
    ScenarioError::new(format!("gpu.{field}"), message)
}
