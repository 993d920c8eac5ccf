//! What an SM, a block and a grid may hold, for each compute capability.

pub const WARP_SIZE: u32 = 32;

/// A block gets more shared memory than this only if it is dynamic, and its kernel has opted in.
pub const SHARED_BYTES_WITHOUT_OPT_IN: u32 = 48 * KI;

const KI: u32 = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    pub threads_per_sm: u32,
    pub blocks_per_sm: u32,
    pub registers_per_sm: u32,
    pub registers_per_block: u32,
    pub registers_per_thread: u32,
    pub shared_bytes_per_sm: u32,
    /// With the opt-in above 48 KiB, and without the reserve.
    pub shared_bytes_per_block: u32,
    pub threads_per_block: u32,
    pub resident_kernels: u32,
    pub register_allocation: RegisterAllocation,
    /// Registers are handed out in multiples of this.
    pub register_unit: u32,
    /// The register file is split into this many parts, and a warp's registers lie in one.
    pub register_partitions: u32,
    /// Shared memory is handed out in multiples of this.
    pub shared_unit_bytes: u32,
    /// What the driver adds to every block's shared memory.
    pub shared_reserve_bytes: u32,
    /// The sizes that an SM's shared memory can be set to, smallest first. Empty where it is fixed.
    pub carve_outs_bytes: Vec<u32>,
    /// `None` where barriers never limit.
    pub barriers_per_sm: Option<u32>,
    pub barriers_per_block: u32,
    pub block_z: u32,
    pub grid_x: u64,
    /// On 1.x it holds only for y, since a grid has no z there.
    pub grid_y_and_z: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterAllocation {
    /// To a whole block, with its warps counted in pairs (1.x).
    PerBlock,
    PerWarp,
}

/// Threads and blocks per SM; Ki registers per SM and per block; registers per thread; KiB of
/// shared memory per SM and per block.
type Row = [u32; 7];

#[rustfmt::skip]
const TABLE: &[(&[(u8, u8)], Row)] = &[
    (&[(1, 0), (1, 1)],           [ 768,  8,   8,  8, 124,  16,  16]),
    (&[(1, 2), (1, 3)],           [1024,  8,  16, 16, 124,  16,  16]),
    (&[(2, 0), (2, 1)],           [1536,  8,  32, 32,  63,  48,  48]),
    (&[(3, 0)],                   [2048, 16,  64, 64,  63,  48,  48]),
    (&[(3, 2)],                   [2048, 16,  64, 32, 255,  48,  48]),
    (&[(3, 5)],                   [2048, 16,  64, 64, 255,  48,  48]),
    (&[(3, 7)],                   [2048, 16, 128, 64, 255, 112,  48]),
    (&[(5, 0), (6, 0)],           [2048, 32,  64, 64, 255,  64,  48]),
    (&[(5, 2), (6, 1)],           [2048, 32,  64, 64, 255,  96,  48]),
    (&[(5, 3), (6, 2)],           [2048, 32,  64, 32, 255,  64,  48]),
    (&[(7, 0), (7, 2)],           [2048, 32,  64, 64, 255,  96,  96]),
    (&[(7, 5)],                   [1024, 16,  64, 64, 255,  64,  64]),
    (&[(8, 0)],                   [2048, 32,  64, 64, 255, 164, 163]),
    (&[(8, 6), (8, 8)],           [1536, 16,  64, 64, 255, 100,  99]),
    (&[(8, 7)],                   [1536, 16,  64, 64, 255, 164, 163]),
    (&[(8, 9), (12, 0), (12, 1)], [1536, 24,  64, 64, 255, 100,  99]),
    (&[(9, 0), (10, 0), (10, 3)], [2048, 32,  64, 64, 255, 228, 227]),
    (&[(10, 7)],                  [1024, 16,  64, 64, 255, 228, 227]),
    (&[(10, 1), (11, 0)],         [1536, 24,  64, 64, 255, 228, 227]),
];

/// Each known capability's major and minor number, oldest first.
pub(crate) fn versions() -> Vec<(u8, u8)> {
    let mut all: Vec<_> = TABLE
        .iter()
        .flat_map(|(versions, _)| *versions)
        .copied()
        .collect();
    all.sort_unstable();
    all
}

impl Limits {
    pub fn warps_per_sm(&self) -> u32 {
        self.threads_per_sm / WARP_SIZE
    }

    pub(crate) fn of(major: u8, minor: u8) -> Self {
        let version = (major, minor);
        let (_, row) = TABLE
            .iter()
            .find(|(versions, _)| versions.contains(&version))
            .expect("every Capability comes from the table");
        Self {
            threads_per_sm: row[0],
            blocks_per_sm: row[1],
            registers_per_sm: row[2] * KI,
            registers_per_block: row[3] * KI,
            registers_per_thread: row[4],
            shared_bytes_per_sm: row[5] * KI,
            shared_bytes_per_block: row[6] * KI,
            threads_per_block: if major == 1 { 512 } else { 1024 },
            resident_kernels: match version {
                (1, _) => 1,
                (3, 2) => 4,
                (2, _) | (3, 0) | (5, 3) | (6 | 7, 2) => 16,
                (3 | 5, _) | (6, 1) => 32,
                _ => 128,
            },
            register_allocation: match major {
                1 => RegisterAllocation::PerBlock,
                _ => RegisterAllocation::PerWarp,
            },
            register_unit: match version {
                (1, 2 | 3) => 512,
                (2, _) => 64,
                _ => 256,
            },
            register_partitions: match version {
                (1, _) => 1,
                (2, _) | (6, 0) => 2,
                _ => 4,
            },
            shared_unit_bytes: match major {
                1 => 512,
                3..=7 => 256,
                _ => 128,
            },
            shared_reserve_bytes: if major >= 8 { KI } else { 0 },
            carve_outs_bytes: carve_outs_kib(version).iter().map(|kib| kib * KI).collect(),
            barriers_per_sm: match version {
                (..9, _) => None,
                (9, _) | (10, 0 | 3) => Some(64),
                (10, 7) => Some(16),
                _ => Some(24),
            },
            barriers_per_block: 16,
            block_z: 64,
            grid_x: if major < 3 { 65_535 } else { (1 << 31) - 1 },
            grid_y_and_z: 65_535,
        }
    }
}

fn carve_outs_kib(version: (u8, u8)) -> &'static [u32] {
    match version {
        (..7, _) => &[],
        (7, 5) => &[32, 64],
        (7, _) => &[0, 8, 16, 32, 64, 96],
        (8, 6 | 8 | 9) | (12, _) => &[0, 8, 16, 32, 64, 100],
        (8, _) => &[0, 8, 16, 32, 64, 100, 132, 164],
        _ => &[0, 8, 16, 32, 64, 100, 132, 164, 196, 228],
    }
}
