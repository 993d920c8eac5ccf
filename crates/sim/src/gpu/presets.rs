//! The GPUs that can be chosen by name.

use super::{Capability, Gpu};

pub(super) const CLASSROOM: &str = "classroom";
pub(crate) const MAXWELL: &str = "maxwell-5sm";
pub(crate) const H100: &str = "h100-sxm";

/// Measured: however low its percentage, an H100's MPS client gets this many SMs.
const H100_MPS_FLOOR_SMS: u32 = 8;

/// Id, name, compute capability, then SMs, SMs per TPC, MHz, GB/s and KiB of L2 cache.
type Preset = (&'static str, &'static str, Capability, [u32; 5]);

#[rustfmt::skip]
const PRESETS: &[Preset] = &[
    (CLASSROOM,     "Classroom GPU",     Capability(7, 5),  [  8, 1, 1000,   64,       0]),
    ("8800-gtx",    "GeForce 8800 GTX",  Capability(1, 0),  [ 16, 2, 1350,   86,       0]),
    ("9600-gt",     "GeForce 9600 GT",   Capability(1, 1),  [  8, 2, 1625,   58,       0]),
    ("gtx-280",     "GeForce GTX 280",   Capability(1, 3),  [ 30, 3, 1296,  142,       0]),
    ("gtx-480",     "GeForce GTX 480",   Capability(2, 0),  [ 15, 1, 1401,  177,     768]),
    ("gtx-770",     "GeForce GTX 770",   Capability(3, 0),  [  8, 1, 1085,  224,     512]),
    (MAXWELL,       "Five-SM Maxwell",   Capability(5, 0),  [  5, 1, 1085,   86,   2_048]),
    ("jetson-tx2",  "Jetson TX2",        Capability(6, 2),  [  2, 1, 1300,   60,     512]),
    ("v100",        "Tesla V100 PCIe",   Capability(7, 0),  [ 80, 2, 1380,  897,   6_144]),
    ("t4",          "Tesla T4",          Capability(7, 5),  [ 40, 2, 1590,  320,   4_096]),
    ("a100",        "A100 SXM4 40 GB",   Capability(8, 0),  [108, 2, 1410, 1555,  40_960]),
    ("rtx-3090",    "GeForce RTX 3090",  Capability(8, 6),  [ 82, 2, 1695,  936,   6_144]),
    ("l4",          "L4",                Capability(8, 9),  [ 58, 2, 2040,  300,  49_152]),
    ("rtx-4090",    "GeForce RTX 4090",  Capability(8, 9),  [128, 2, 2520, 1010,  73_728]),
    (H100,          "H100 SXM",          Capability(9, 0),  [132, 2, 1980, 3350,  51_200]),
    ("b200",        "B200",              Capability(10, 0), [148, 2, 1965, 8000, 129_024]),
    ("rtx-5090",    "GeForce RTX 5090",  Capability(12, 0), [170, 2, 2407, 1790,  98_304]),
];

impl Gpu {
    /// The classroom GPU, then real ones from the oldest.
    pub fn presets() -> Vec<Self> {
        PRESETS.iter().map(build).collect()
    }

    /// The preset with exactly this id.
    pub fn preset(id: &str) -> Option<Self> {
        PRESETS.iter().find(|preset| preset.0 == id).map(build)
    }

    /// A GPU of this capability, with the size and speed of the nearest real preset that is no newer.
    pub fn with_capability(capability: Capability) -> Self {
        let real = &PRESETS[1..];
        let nearest = real.iter().rfind(|preset| preset.2 <= capability);
        Self {
            preset: None,
            name: format!("Compute capability {capability} GPU"),
            capability,
            limits: capability.limits(),
            cores_per_sm: capability.cores_per_sm(),
            ..build(nearest.unwrap_or(&real[0]))
        }
    }
}

/// The classroom GPU.
impl Default for Gpu {
    fn default() -> Self {
        build(&PRESETS[0])
    }
}

fn build(&(id, name, capability, figures): &Preset) -> Gpu {
    let [sm_count, sms_per_tpc, clock_mhz, bandwidth_gb_s, l2_kib] = figures;
    Gpu {
        preset: Some(id),
        name: name.to_owned(),
        capability,
        sm_count,
        sms_per_tpc,
        limits: capability.limits(),
        cores_per_sm: capability.cores_per_sm(),
        clock_mhz,
        bandwidth_gb_s,
        l2_bytes: u64::from(l2_kib) * 1024,
        stock_sm_count: sm_count,
        mps_floor_sms: match id {
            H100 => H100_MPS_FLOOR_SMS,
            _ => sms_per_tpc,
        },
    }
}
