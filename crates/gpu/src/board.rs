//! What the driver says about a card's name and memory.

use crate::device::Gpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub driver_name: &'static str,
    pub memory_mib: u32,
    pub bus_bits: u32,
    /// Memory moves data twice in each cycle.
    pub memory_clock_mhz: u32,
}

/// The figures of the H100, and the H200's memory and bus, are measured. The others are nominal, so a real driver reports a little less
/// memory.
#[rustfmt::skip]
const BOARDS: &[(&str, &str, [u32; 3])] = &[
    ("classroom",       "Classroom GPU",                      [ 16_384,  128,  2_000]),
    ("8800-gtx",        "GeForce 8800 GTX",                   [    768,  384,    900]),
    ("9600-gt",         "GeForce 9600 GT",                    [    512,  256,    900]),
    ("gtx-280",         "GeForce GTX 280",                    [  1_024,  512,  1_107]),
    ("gtx-480",         "GeForce GTX 480",                    [  1_536,  384,  1_848]),
    ("gtx-770",         "GeForce GTX 770",                    [  2_048,  256,  3_505]),
    ("maxwell-5sm",     "Five-SM Maxwell",                    [  2_048,  128,  2_700]),
    ("jetson-tx2",      "NVIDIA Tegra X2",                    [  8_192,  128,  1_866]),
    ("p100",            "Tesla P100-PCIE-16GB",               [ 16_384, 4096,    715]),
    ("v100",            "Tesla V100-PCIE-16GB",               [ 16_384, 4096,    877]),
    ("t4",              "Tesla T4",                           [ 15_360,  256,  5_001]),
    ("a100",            "NVIDIA A100-SXM4-40GB",              [ 40_960, 5120,  1_215]),
    ("a100-80gb",       "NVIDIA A100-SXM4-80GB",              [ 81_920, 5120,  1_593]),
    ("rtx-3060",        "NVIDIA GeForce RTX 3060",            [ 12_288,  192,  7_501]),
    ("rtx-3090",        "NVIDIA GeForce RTX 3090",            [ 24_576,  384,  9_751]),
    ("l4",              "NVIDIA L4",                          [ 23_040,  192,  6_251]),
    ("rtx-4060-laptop", "NVIDIA GeForce RTX 4060 Laptop GPU", [  8_192,  128,  8_001]),
    ("rtx-4090",        "NVIDIA GeForce RTX 4090",            [ 24_576,  384, 10_501]),
    ("h100-sxm",        "NVIDIA H100 80GB HBM3",              [ 81_079, 5120,  2_619]),
    ("h200",            "NVIDIA H200",                        [143_156, 6016,  3_201]),
    ("b200",            "NVIDIA B200",                        [184_320, 8192,  3_906]),
    ("rtx-5090",        "NVIDIA GeForce RTX 5090",            [ 32_768,  512, 14_001]),
    ("dgx-spark",       "NVIDIA GB10",                        [122_880,  256,  4_267]),
];

impl Board {
    /// A GPU that is no preset has the board of the nearest stand-in that is no newer.
    pub fn of(gpu: &Gpu) -> Self {
        let id = gpu.preset.or_else(|| {
            let mut stand_ins = Gpu::stand_ins().into_iter();
            stand_ins
                .rfind(|other| other.capability <= gpu.capability)?
                .preset
        });
        let row = BOARDS.iter().find(|row| Some(row.0) == id);
        let &(_, driver_name, [memory_mib, bus_bits, memory_clock_mhz]) = row.unwrap_or(&BOARDS[0]);
        Self {
            driver_name,
            memory_mib,
            bus_bits,
            memory_clock_mhz,
        }
    }

    pub fn memory_bytes(&self) -> u64 {
        u64::from(self.memory_mib) << 20
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_preset_has_a_board_that_gives_its_bandwidth() {
        for gpu in Gpu::presets() {
            let board = Board::of(&gpu);
            let gb_s = f64::from(2 * board.memory_clock_mhz * board.bus_bits) / 8000.0;
            let ratio = gb_s / f64::from(gpu.bandwidth_gb_s);
            assert!((ratio - 1.0).abs() < 0.01, "{}: {gb_s}", gpu.name);
        }
    }
}
