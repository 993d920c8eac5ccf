//! Whether CUDA accepts a launch that sits near its limits.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Arithmetic, Dim, Kernel};
use blockwave_sim::text::count;

use super::blocks_per_sm::{PRESETS, gpu};
use crate::exercise::machine::{KIB, WARP, ceil_sum, on_preset, timed};
use crate::exercise::{Dice, Part, Passage, Problem};

const THREADS_PER_BLOCK: u64 = 1024;
const BLOCK_Z: u64 = 64;
const GRID_Y: u64 = 65_535;
const REGISTERS_PER_BLOCK: u64 = 65_536;

/// The refusals are in the order of [`Launch::demands`].
const OUTCOMES: [&str; 6] = [
    "It launches",
    "Refused: too many threads in a block",
    "Refused: the block's z is too large",
    "Refused: the grid is too large",
    "Refused: too many registers",
    "Refused: too much shared memory",
];

struct Launch {
    grid: Dim,
    block: Dim,
    registers: u64,
    shared_bytes: u64,
    shared_limit: u64,
}

pub(super) const FORMS: &[&str] = &["Near CUDA's limits"];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    let preset = dice.pick(&PRESETS);
    let gpu = gpu(preset);
    let shared_limit = gpu.limits.shared_bytes_per_block.into();
    let outcome = dice.pick(&[0, 0, 0, 1, 2, 3, 4, 4, 5]);
    let launch = dice.until(|dice| {
        let launch = Launch::draw(dice, shared_limit);
        let mut demands = launch.demands().into_iter().zip(1..);
        let is_wanted = demands.all(|((_, asked, most), at)| (asked > most) == (at == outcome));
        is_wanted.then_some(launch)
    });
    let Launch {
        grid,
        block,
        registers,
        shared_bytes,
        ..
    } = launch;
    Problem {
        statement: vec![
            Passage::Text(format!(
                "A kernel uses {registers} registers for each thread. It is launched as below, on \
                 this GPU: {}. The third number is its shared memory in bytes, and it has opted \
                 in to as much as the GPU allows.",
                gpu.name
            )),
            Passage::Code(format!("kernel<<<{grid}, {block}, {shared_bytes}>>>();")),
            Passage::Facts(vec![
                ("Threads per block", count(THREADS_PER_BLOCK)),
                ("Block's z", count(BLOCK_Z)),
                ("Grid's x", "2,147,483,647".into()),
                ("Grid's y and z", count(GRID_Y)),
                ("Registers per block", count(REGISTERS_PER_BLOCK)),
                ("Shared bytes per block", count(shared_limit)),
            ]),
            Passage::rules(&[
                "Each figure above is the most that is allowed.",
                "A warp's registers (32 × those of a thread) are rounded up to a multiple of 256.",
                "A block is charged registers for its warps rounded up to a multiple of 4.",
            ]),
        ],
        arithmetic: Some(Arithmetic::Hardware),
        parts: vec![
            Part::count(
                "How many registers is one block charged?",
                "registers",
                launch.charged(),
            )
            .slip(
                block.count() * registers,
                "That is threads × registers, with no rounding.",
            ),
            Part::choice("What happens?", &OUTCOMES, [outcome]),
        ],
        hint: "The launch reads `<<<grid, block, shared bytes>>>`. A block's threads are x × y × \
               z. Go through the limits one by one: at most one is broken."
            .into(),
        solution: launch.solution(outcome),
        scenario: Some(Scenario {
            gpu: on_preset(preset),
            kernels: vec![Kernel {
                blocks: Some(grid),
                threads: block,
                registers: Some(registers as u32),
                shared_bytes: shared_bytes as u32,
                ..timed(1, 1, 100)
            }],
            ..Scenario::default()
        }),
    }
}

impl Launch {
    fn draw(dice: &mut Dice, shared_limit: u64) -> Self {
        let block = match dice.within(0..=2) {
            0 => [
                dice.pick(&[256, 384, 400, 512, 640, 768, 1000, 1024, 1056, 2048]),
                1,
                1,
            ],
            1 => [
                dice.pick(&[16, 24, 32, 33, 64]),
                dice.pick(&[8, 16, 20, 32]),
                1,
            ],
            _ => [
                dice.pick(&[2, 4, 8]),
                dice.pick(&[1, 2, 4]),
                dice.pick(&[16, 32, 64, 65, 128]),
            ],
        };
        let (long, short) = (
            dice.pick(&[4096, 50_000, 65_535, 65_536, 80_000]),
            dice.within(1..=2),
        );
        let grid = dice.pick(&[[long, short, 1], [short, long, 1]]);
        let [grid, block] = [grid, block].map(|[x, y, z]| Dim { x, y, z });
        let near_limit = shared_limit + dice.within(0..=16) * KIB - 8 * KIB;
        Self {
            grid,
            block,
            registers: dice.within(20..=168),
            shared_bytes: dice.pick(&[0, 16 * KIB, 48 * KIB, near_limit, near_limit]),
            shared_limit,
        }
    }

    fn per_warp(&self) -> u64 {
        (self.registers * WARP).next_multiple_of(256)
    }

    fn charged(&self) -> u64 {
        self.block.count().div_ceil(WARP).next_multiple_of(4) * self.per_warp()
    }

    fn demands(&self) -> [(&'static str, u64, u64); 5] {
        [
            ("Threads in a block", self.block.count(), THREADS_PER_BLOCK),
            ("The block's z", self.block.z, BLOCK_Z),
            ("The grid's y", self.grid.y, GRID_Y),
            ("Registers", self.charged(), REGISTERS_PER_BLOCK),
            (
                "Bytes of shared memory",
                self.shared_bytes,
                self.shared_limit,
            ),
        ]
    }

    fn solution(&self, outcome: usize) -> Vec<String> {
        let mut steps = vec![format!(
            "A warp asks for 32 × {} = {} registers and gets {}. The block's warps, {}, are \
             charged as {}, which makes {} registers.",
            self.registers,
            count(self.registers * WARP),
            count(self.per_warp()),
            ceil_sum(self.block.count(), WARP),
            self.charged() / self.per_warp(),
            count(self.charged())
        )];
        steps.extend(self.demands().map(|(name, asked, most)| {
            let verdict = if asked > most { "over" } else { "within" };
            format!(
                "{name}: {}, {verdict} the limit of {}.",
                count(asked),
                count(most)
            )
        }));
        steps.push(match outcome {
            0 => "No limit is broken, so it launches.".to_owned(),
            _ => "So CUDA refuses it. No block runs, and nothing tells you unless you call \
                  `cudaGetLastError()`."
                .to_owned(),
        });
        steps
    }
}
