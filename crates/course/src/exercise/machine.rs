//! The classroom GPU with limits that a problem states, and the sums that several kinds share.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Arithmetic, BlockTimes, GpuSpec, Kernel};
use blockwave_sim::text::{count, plural};

use super::dice::Dice;
use super::{Bar, Passage};

pub(super) const WARP: u64 = 32;
pub(super) const KIB: u64 = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) struct Machine {
    pub sms: u64,
    pub threads_per_sm: u64,
    pub block_cap: u64,
}

impl Machine {
    pub fn draw(dice: &mut Dice, sms: std::ops::RangeInclusive<u64>) -> Self {
        Self {
            sms: dice.within(sms),
            threads_per_sm: dice.pick(&[1024, 1536, 2048]),
            block_cap: dice.pick(&[8, 16]),
        }
    }

    /// Small enough to follow block by block. It holds `1024 / threads` blocks on each SM.
    pub fn small(sms: u64) -> Self {
        Self {
            sms,
            threads_per_sm: 1024,
            block_cap: 16,
        }
    }

    pub fn warps_per_sm(self) -> u64 {
        self.threads_per_sm / WARP
    }

    pub fn fit(self, threads: u64) -> u64 {
        (self.warps_per_sm() / threads.div_ceil(WARP)).min(self.block_cap)
    }

    pub fn slots(self, threads: u64) -> u64 {
        self.sms * self.fit(threads)
    }

    pub fn facts(self) -> Vec<(&'static str, String)> {
        vec![
            ("SMs", count(self.sms)),
            ("Threads per SM", count(self.threads_per_sm)),
            ("Blocks per SM, at most", count(self.block_cap)),
        ]
    }

    pub fn passage(self) -> Passage {
        Passage::Facts(self.facts())
    }

    pub fn fit_working(self, threads: u64) -> String {
        let (room, warps) = (self.warps_per_sm(), threads.div_ceil(WARP));
        let cap = match self.block_cap {
            cap if cap < room / warps => format!(" But an SM takes at most {cap} blocks."),
            _ => String::new(),
        };
        format!(
            "An SM holds {} ÷ 32 = {room} warps and a block needs {warps}, which leaves room for \
             {}.{cap}",
            count(self.threads_per_sm),
            floor_sum(room, warps),
        )
    }

    pub fn slots_working(self, threads: u64) -> String {
        format!(
            "{} So {} × {} = {} can be resident at once.",
            self.fit_working(threads),
            plural(self.sms, "SM"),
            self.fit(threads),
            plural(self.slots(threads), "block")
        )
    }

    pub fn running(self, kernels: Vec<Kernel>) -> Scenario {
        Scenario {
            gpu: GpuSpec {
                sm_count: Some(self.sms as u32),
                threads_per_sm: Some(self.threads_per_sm as u32),
                blocks_per_sm: Some(self.block_cap as u32),
                ..GpuSpec::default()
            },
            arithmetic: Arithmetic::Textbook,
            kernels,
            ..Scenario::default()
        }
    }

    /// Each block in turn takes the slot that is free first or, in batches, waits for all of them.
    pub fn place(self, threads: u64, times_us: &[u64], in_batches: bool) -> Vec<Bar> {
        let mut free_us = vec![0; self.slots(threads) as usize];
        let mut bars = Vec::new();
        for batch in times_us.chunks(free_us.len()) {
            if in_batches {
                let drained_us = free_us.iter().copied().max().unwrap_or(0);
                free_us.fill(drained_us);
            }
            for time_us in batch {
                let first = (0..free_us.len()).min_by_key(|&slot| free_us[slot]);
                let slot = first.unwrap_or(0);
                let start_us = free_us[slot];
                free_us[slot] += time_us;
                bars.push(Bar {
                    sm: slot as u64 % self.sms,
                    slot: slot as u64 / self.sms,
                    start_us,
                    end_us: free_us[slot],
                });
            }
        }
        bars
    }
}

pub(super) fn end_us(bars: &[Bar]) -> u64 {
    bars.iter().map(|bar| bar.end_us).max().unwrap_or(0)
}

/// `block 0 from 0 to 30 µs, block 1 from …`.
pub(super) fn stays(bars: &[Bar]) -> String {
    let stay = |(block, bar): (usize, &Bar)| {
        format!("block {block} from {} to {}", bar.start_us, bar.end_us)
    };
    joined(bars.iter().enumerate().map(stay), ", ") + " µs"
}

pub(super) fn times_table(times_us: &[u64]) -> Passage {
    let row = |name: &str, cells: Vec<u64>| {
        let cells = cells.into_iter().map(count);
        [name.to_owned()].into_iter().chain(cells).collect()
    };
    Passage::Table(vec![
        row("Block", (0..times_us.len() as u64).collect()),
        row("µs", times_us.to_vec()),
    ])
}

pub(super) fn timed(blocks: u64, threads: u64, block_us: u64) -> Kernel {
    Kernel::timed(blocks, threads, block_us as f64)
}

pub(super) fn listed(threads: u64, times_us: &[u64]) -> Kernel {
    let times = times_us.iter().map(|&time_us| time_us as f64).collect();
    Kernel {
        block_us: Some(BlockTimes::Listed(times)),
        ..timed(times_us.len() as u64, threads, 0)
    }
}

/// A run on the classroom GPU as it comes.
pub(super) fn in_classroom(kernel: Kernel) -> Option<Scenario> {
    Some(Scenario {
        arithmetic: Arithmetic::Textbook,
        kernels: vec![kernel],
        ..Scenario::default()
    })
}

pub(super) fn on_preset(preset: &str) -> GpuSpec {
    GpuSpec {
        preset: Some(preset.to_owned()),
        ..GpuSpec::default()
    }
}

/// `32 ÷ 8 = 4`, or `⌊32 ÷ 5⌋ = 6`.
pub(super) fn floor_sum(total: u64, each: u64) -> String {
    division(total, each, total / each, ['⌊', '⌋'])
}

/// `32 ÷ 8 = 4`, or `⌈32 ÷ 5⌉ = 7`.
pub(super) fn ceil_sum(total: u64, each: u64) -> String {
    division(total, each, total.div_ceil(each), ['⌈', '⌉'])
}

fn division(total: u64, each: u64, result: u64, [open, close]: [char; 2]) -> String {
    let [top, bottom, result] = [total, each, result].map(count);
    if total.is_multiple_of(each) {
        format!("{top} ÷ {bottom} = {result}")
    } else {
        format!("{open}{top} ÷ {bottom}{close} = {result}")
    }
}

pub(super) fn joined(items: impl IntoIterator<Item = String>, between: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(between)
}
