//! The knobs that can be swept, and the values worth trying for each.

use blockwave_base::text::{bytes, count, plural};
use blockwave_gpu::design::Design;
use blockwave_gpu::occupancy::{occupancy, suggest};
use blockwave_gpu::partitions::{green_sm_count, mig_sm_count};
use blockwave_gpu::{Gpu, MAX_SM_COUNT};
use blockwave_scenario::Scenario;

use crate::tasks::with_copies;

/// Up to this many waves, a sweep of blocks shows every step of the staircase.
const STAIRCASE_WAVES: u64 = 8;
const MOST_TASKS: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knob {
    /// Keeps the problem size.
    Threads,
    Blocks,
    Sms,
    MpsPercent,
    Registers,
    SharedBytes,
    /// Copies of the first process.
    Tasks,
}

impl Knob {
    pub const ALL: [Self; 7] = [
        Self::Threads,
        Self::Blocks,
        Self::Sms,
        Self::MpsPercent,
        Self::Registers,
        Self::SharedBytes,
        Self::Tasks,
    ];

    /// Its name on the command line and in CSV.
    pub fn id(self) -> &'static str {
        match self {
            Self::Threads => "threads",
            Self::Blocks => "blocks",
            Self::Sms => "sms",
            Self::MpsPercent => "mps",
            Self::Registers => "registers",
            Self::SharedBytes => "shared",
            Self::Tasks => "tasks",
        }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|knob| knob.id() == id)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Threads => "Threads per block",
            Self::Blocks => "Blocks per grid",
            Self::Sms => "SM count",
            Self::MpsPercent => "MPS percentage",
            Self::Registers => "Registers per thread",
            Self::SharedBytes => "Shared memory per block",
            Self::Tasks => "Number of tasks",
        }
    }

    /// A value with its unit, such as `256 threads`.
    pub fn show(self, value: u64) -> String {
        match self {
            Self::Threads => plural(value, "thread"),
            Self::Blocks => plural(value, "block"),
            Self::Sms => plural(value, "SM"),
            Self::MpsPercent => format!("{}%", count(value)),
            Self::Registers => plural(value, "register"),
            Self::SharedBytes => bytes(value),
            Self::Tasks => plural(value, "task"),
        }
    }

    /// Where the scenario has this knob. `None` where that is no single whole number.
    pub(super) fn value(self, scenario: &Scenario, gpu: &Gpu, kernel: usize) -> Option<u64> {
        let launch = &scenario.kernels[kernel];
        match self {
            Self::Threads => Some(launch.threads.count()),
            Self::Blocks => Some(launch.grid()?.count()),
            Self::Sms => Some(gpu.sm_count.into()),
            Self::MpsPercent => {
                let percent = mps_percent(scenario, kernel);
                (percent.fract() == 0.0).then_some(percent as u64)
            }
            Self::Registers => launch.needs().registers.map(u64::from),
            Self::SharedBytes => Some(launch.shared_bytes.into()),
            Self::Tasks => {
                let tasks = scenario.processes.len().max(1) as u32;
                (tasks == 1 || with_copies(scenario, tasks) == *scenario).then_some(tasks.into())
            }
        }
    }

    pub(super) fn applied(self, scenario: &Scenario, kernel: usize, value: u64) -> Scenario {
        let narrow = u32::try_from(value).unwrap_or(u32::MAX);
        let mut changed = scenario.clone();
        let launch = &mut changed.kernels[kernel];
        match self {
            // At its own value, a launch keeps its 2-D or 3-D shape.
            Self::Threads if value == launch.threads.count() && launch.threads.y > 1 => {}
            Self::Threads => launch.set_threads(value.into(), true),
            Self::Blocks if launch.grid().is_some_and(|grid| grid.count() == value) => {}
            Self::Blocks => launch.set_blocks(value.into()),
            Self::Sms => changed.gpu.sm_count = Some(narrow),
            Self::MpsPercent => {
                changed.set_mps_percent(process_of(scenario, kernel), narrow.into())
            }
            Self::Registers => launch.registers = Some(narrow),
            Self::SharedBytes => launch.shared_bytes = narrow,
            Self::Tasks => return with_copies(scenario, narrow),
        }
        changed
    }

    /// In any order, and with the scenario's own value among them.
    pub(super) fn values(self, scenario: &Scenario, gpu: &Gpu, kernel: usize) -> Vec<u64> {
        let (limits, own) = (&gpu.limits, self.value(scenario, gpu, kernel));
        let needs = scenario.kernels[kernel].needs();
        let mut values: Vec<u64> = match self {
            Self::Threads => {
                let most = limits.threads_per_block.into();
                // 33 shows what one thread over a whole warp costs.
                let between = doublings(16, most).map(|size| size * 3).chain([33]);
                let suggested = suggest(gpu, &needs).map(|found| found.block_size.into());
                let sizes = doublings(1, most).chain(between).chain(suggested);
                sizes.filter(|&size| size <= most).chain([most]).collect()
            }
            Self::Blocks => {
                let sms = allowed_sms(scenario, gpu, kernel);
                let wave = occupancy(gpu, &needs, scenario.arithmetic)
                    .blocks_per_sm
                    .max(1)
                    * sms;
                let cluster = scenario.kernels[kernel].cluster.unwrap_or(1).max(1).into();
                let counts = block_counts(wave.into(), own.unwrap_or(1)).into_iter();
                counts
                    .filter_map(|blocks| blocks.checked_next_multiple_of(cluster))
                    .collect()
            }
            Self::Sms => {
                let most = (2 * Design::of(gpu).stock_sm_count)
                    .max(gpu.sm_count)
                    .clamp(16, MAX_SM_COUNT);
                steps(most.div_ceil(32).into(), most.into())
                    .chain([1, Design::of(gpu).stock_sm_count.into()])
                    .collect()
            }
            Self::MpsPercent => steps(5, 100).chain([1]).collect(),
            Self::Registers => steps(8, limits.registers_per_thread.into()).collect(),
            Self::SharedBytes => {
                let most = u64::from(limits.shared_bytes_per_block);
                steps(most.div_ceil(64).next_power_of_two(), most)
                    .chain([0])
                    .collect()
            }
            Self::Tasks => steps(1, MOST_TASKS).collect(),
        };
        values.extend(own);
        values
    }
}

/// Quarter waves, and the first block of each new wave; or doublings, for a grid of many waves.
fn block_counts(wave: u64, own: u64) -> Vec<u64> {
    if own > STAIRCASE_WAVES * wave {
        return doublings(1, own.saturating_mul(2)).collect();
    }
    let waves = own.div_ceil(wave).next_power_of_two().max(4);
    let quarters = (1..=4 * waves).map(|quarter| (quarter * wave).div_ceil(4));
    quarters
        .chain((0..waves).map(|full| full * wave + 1))
        .collect()
}

/// Multiples of `step`, ending on `most`.
pub(super) fn steps(step: u64, most: u64) -> impl Iterator<Item = u64> {
    (1..=most.div_ceil(step)).map(move |multiple| most.min(multiple * step))
}

pub(super) fn doublings(least: u64, most: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(least), |value| value.checked_mul(2))
        .take_while(move |&value| value <= most)
}

pub(super) fn process_of(scenario: &Scenario, kernel: usize) -> usize {
    scenario.process_of(kernel).unwrap_or(0)
}

fn allowed_sms(scenario: &Scenario, gpu: &Gpu, kernel: usize) -> u32 {
    let process = scenario.processes.get(process_of(scenario, kernel));
    let green = process.and_then(|it| green_sm_count(gpu, it.green_sms?).ok());
    let mig = process.and_then(|it| mig_sm_count(gpu, it.mig?).ok());
    green
        .or(mig)
        .unwrap_or_else(|| gpu.mps_sm_count(mps_percent(scenario, kernel)))
}

fn mps_percent(scenario: &Scenario, kernel: usize) -> f64 {
    let process = scenario.processes.get(process_of(scenario, kernel));
    process
        .and_then(|process| process.mps_percent)
        .unwrap_or(100.0)
}
