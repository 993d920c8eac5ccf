//! The GPUs that can be chosen by name. Each is one entry.

use crate::capability::Capability;
use crate::design::{Calibration, Design, Sources};
use crate::device::{CLASSROOM_ID, Gpu};
use crate::generations::{CLASSROOM, OTHER_HOPPER, design_of};
use crate::grade::{Basis, Grade};

#[derive(Clone, Copy)]
struct Preset {
    id: &'static str,
    name: &'static str,
    capability: Capability,
    /// SMs, SMs per TPC, MHz, GB/s and KiB of L2 cache.
    figures: [u32; 5],
    sources: Sources,
    /// In place of its generation's.
    design: Option<&'static Design>,
}

#[rustfmt::skip]
const CLASSROOM_GPU: Preset = Preset {
    design: Some(&CLASSROOM),
    ..card(CLASSROOM_ID, "Classroom GPU", (7, 5), [8, 1, 1000, 64, 0])
        .resting_on(Sources { calibration: Calibration::Invented, ..Sources::ASSUMED })
};

/// These also stand in for cards that a file doesn't name. Saved runs rest on which one does, so
/// a new card goes in `OTHER_CARDS`.
#[rustfmt::skip]
const STAND_INS: &[Preset] = &[
    card("8800-gtx",    "GeForce 8800 GTX",  (1, 0),  [ 16, 2, 1350,   86,       0]),
    card("9600-gt",     "GeForce 9600 GT",   (1, 1),  [  8, 2, 1625,   58,       0]),
    card("gtx-280",     "GeForce GTX 280",   (1, 3),  [ 30, 3, 1296,  142,       0]),
    card("gtx-480",     "GeForce GTX 480",   (2, 0),  [ 15, 1, 1401,  177,     768]),
    card("gtx-770",     "GeForce GTX 770",   (3, 0),  [  8, 1, 1085,  224,     512]),
    card("maxwell-5sm", "Five-SM Maxwell",   (5, 0),  [  5, 1, 1085,   86,   2_048])
        .resting_on(Sources {
            iterations_in_flight: Basis::fitted_to(Grade::Reported),
            calibration: Calibration::OneReportedProduct,
            ..Sources::DATA_SHEET
        }),
    card("jetson-tx2",  "Jetson TX2",        (6, 2),  [  2, 1, 1300,   60,     512]),
    card("v100",        "Tesla V100 PCIe",   (7, 0),  [ 80, 2, 1380,  897,   6_144]),
    card("t4",          "Tesla T4",          (7, 5),  [ 40, 2, 1590,  320,   4_096]),
    card("a100",        "A100 SXM4 40 GB",   (8, 0),  [108, 2, 1410, 1555,  40_960]),
    card("rtx-3090",    "GeForce RTX 3090",  (8, 6),  [ 82, 2, 1695,  936,   6_144]),
    card("l4",          "L4",                (8, 9),  [ 58, 2, 2040,  300,  49_152])
        .resting_on(Sources { clock: Basis::ASSUMED, bandwidth: Basis::ASSUMED, ..Sources::DATA_SHEET }),
    card("rtx-4090",    "GeForce RTX 4090",  (8, 9),  [128, 2, 2520, 1010,  73_728]),
    card("h100-sxm",    "H100 SXM",          (9, 0),  [132, 2, 1980, 3350,  51_200])
        .resting_on(Sources {
            l2_size: Basis::MEASURED,
            rates: Basis::fitted_to(Grade::Measured),
            iterations_in_flight: Basis::fitted_to(Grade::Measured),
            calibration: Calibration::Timed("H100"),
            ..Sources::DATA_SHEET
        }),
    card("b200",        "B200",              (10, 0), [148, 2, 1965, 8000, 129_024])
        .resting_on(Sources { bandwidth: Basis::ASSUMED, ..Sources::DATA_SHEET }),
    card("rtx-5090",    "GeForce RTX 5090",  (12, 0), [170, 2, 2407, 1790,  98_304]),
];

#[rustfmt::skip]
const OTHER_CARDS: &[Preset] = &[
    card("p100",            "Tesla P100 PCIe 16 GB",   (6, 0),  [ 56, 2, 1303,  732,  4_096]),
    card("a100-80gb",       "A100 SXM4 80 GB",         (8, 0),  [108, 2, 1410, 2039, 40_960]),
    card("rtx-3060",        "GeForce RTX 3060",        (8, 6),  [ 28, 2, 1777,  360,  2_304]),
    card("rtx-4060-laptop", "GeForce RTX 4060 Laptop", (8, 9),  [ 24, 2, 1890,  256, 32_768])
        // Each laptop's maker sets the clock.
        .resting_on(Sources { clock: Basis::ASSUMED, ..Sources::DATA_SHEET }),
    Preset {
        design: Some(&OTHER_HOPPER),
        ..card("h200",      "H200",                    (9, 0),  [132, 2, 1980, 4800, 51_200])
    },
    card("dgx-spark",       "DGX Spark (GB10)",        (12, 1), [ 48, 2, 2418,  273, 24_576]),
];

impl Gpu {
    /// The classroom GPU, then real ones from the oldest.
    pub fn presets() -> Vec<Self> {
        let mut all: Vec<Self> = all_presets().map(Preset::build).collect();
        all[1..].sort_by_key(|gpu| gpu.capability);
        all
    }

    /// The presets that a card of unknown name may be taken for. New presets don't join them.
    pub fn stand_ins() -> Vec<Self> {
        STAND_INS.iter().map(Preset::build).collect()
    }

    /// The preset with exactly this id.
    pub fn preset(id: &str) -> Option<Self> {
        all_presets()
            .find(|preset| preset.id == id)
            .map(Preset::build)
    }

    /// A GPU of this capability, with the size and speed of the nearest stand-in that is no newer.
    pub fn with_capability(capability: Capability) -> Self {
        let nearest = STAND_INS
            .iter()
            .rfind(|preset| preset.capability <= capability);
        let alike = Preset {
            capability,
            sources: Sources::ASSUMED,
            design: None,
            ..*nearest.unwrap_or(&STAND_INS[0])
        };
        Self {
            preset: None,
            name: format!("Compute capability {capability} GPU"),
            ..alike.build()
        }
    }
}

/// The classroom GPU.
impl Default for Gpu {
    fn default() -> Self {
        CLASSROOM_GPU.build()
    }
}

fn all_presets() -> impl Iterator<Item = &'static Preset> {
    [&CLASSROOM_GPU]
        .into_iter()
        .chain(STAND_INS)
        .chain(OTHER_CARDS)
}

const fn card(
    id: &'static str,
    name: &'static str,
    (major, minor): (u8, u8),
    figures: [u32; 5],
) -> Preset {
    Preset {
        id,
        name,
        capability: Capability(major, minor),
        figures,
        sources: Sources::DATA_SHEET,
        design: None,
    }
}

impl Preset {
    const fn resting_on(self, sources: Sources) -> Self {
        Self { sources, ..self }
    }

    fn build(&self) -> Gpu {
        let [sm_count, sms_per_tpc, clock_mhz, bandwidth_gb_s, l2_kib] = self.figures;
        let design = self.design.unwrap_or(design_of(self.capability));
        Gpu {
            preset: Some(self.id),
            name: self.name.to_owned(),
            capability: self.capability,
            sm_count,
            sms_per_tpc,
            limits: self.capability.limits(),
            cores_per_sm: design.rates.cores_per_sm,
            clock_mhz,
            bandwidth_gb_s,
            l2_bytes: u64::from(l2_kib) * 1024,
            design: Design {
                sources: self.sources,
                stock_sm_count: sm_count,
                ..*design
            },
        }
    }
}
