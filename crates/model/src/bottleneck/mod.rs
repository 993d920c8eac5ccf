//! Names what holds a kernel back, with the working.

mod limits;
mod sentence;

use blockwave_base::Ps;
use blockwave_base::text::{Sentence, count, decimal, duration, plural};
use blockwave_scenario::Kernel;
use blockwave_scenario::work::Work;

use crate::cost::{BlockCost, row_offset_bytes};
use crate::machine::Machine;
use crate::pace::Model;

pub use self::limits::{Limit, Resource};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bottleneck {
    /// Too few warps to hide the wait for memory.
    MemoryLatency,
    /// Too few warps to hide the wait for the instruction before.
    ChainLatency,
    /// Blocks so short that they mostly start and end.
    StartLatency,
    Issue,
    L1Cache,
    Link,
    L2Cache,
    MainMemory,
    Turnover,
    Dispatch,
}

/// How long the kernel would take if only one limit counted.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub bottleneck: Bottleneck,
    pub time_ps: Ps,
    pub working: String,
}

/// Why a kernel takes as long as it does when it has its SMs to itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    pub bottleneck: Bottleneck,
    pub sentence: Sentence,
    /// Longest first.
    pub terms: Vec<Term>,
    /// How the terms make the run's time.
    pub rule: &'static str,
}

/// A kernel's blocks, dealt evenly to its SMs.
struct Spread<'a> {
    machine: &'a Machine,
    cost: &'a BlockCost,
    /// With those that `if (i < n)` turns away.
    grid_blocks: u64,
    sm_count: u32,
    /// What the busiest SM runs in all, and holds at once.
    blocks: u64,
    resident: u32,
}

impl Model {
    /// `None` without `work`, or where no block has any to do.
    pub fn analyse(&self, kernel: &Kernel, blocks_per_sm: u32, sm_count: u32) -> Option<Analysis> {
        let cost = self.cost(kernel)?;
        if cost.busy_blocks == 0 || blocks_per_sm == 0 || sm_count == 0 {
            return None;
        }
        let blocks = cost.busy_blocks.div_ceil(sm_count.into());
        let spread = Spread {
            machine: &self.machine,
            cost: &cost,
            grid_blocks: kernel.grid()?.count(),
            sm_count,
            blocks,
            resident: blocks.min(blocks_per_sm.into()) as u32,
        };
        let mut terms = spread.sm_terms();
        terms.extend(spread.gpu_terms());
        terms.retain(|term| term.time_ps > 0);
        terms.sort_by_key(|term| std::cmp::Reverse(term.time_ps));
        if kernel.work == Some(Work::Empty {}) {
            count_issue_as_turnover(&mut terms);
        }
        let bottleneck = terms.first()?.bottleneck;
        let mut sentence = sentence::sentence(&spread, &terms);
        if matches!(kernel.work, Some(Work::Matmul { n }) if row_offset_bytes(&self.machine, n) > 0)
        {
            sentence = sentence.text(
                " A multiple of 8 for n can be faster. Memory moves in pieces of 32 bytes, and these \
                 rows start in the middle of one.",
            );
        }
        Some(Analysis {
            bottleneck,
            sentence,
            terms,
            rule: if self.machine.has_queueing {
                "The longest of these sets the time. Others that come close add to it, because work \
                 must queue at each of them. A last wave that is partly empty adds to it too."
            } else {
                "The longest of these sets the time. A last wave that is partly empty can add to it."
            },
        })
    }
}

/// An empty kernel's warps issue only their exit, which no student would call arithmetic.
fn count_issue_as_turnover(terms: &mut Vec<Term>) {
    let mut is_counted = false;
    terms.retain_mut(|term| {
        if !matches!(term.bottleneck, Bottleneck::Issue | Bottleneck::Turnover) {
            return true;
        }
        term.bottleneck = Bottleneck::Turnover;
        !std::mem::replace(&mut is_counted, true)
    });
}

impl Spread<'_> {
    fn sm_terms(&self) -> Vec<Term> {
        let (machine, cost) = (self.machine, self.cost);
        let warps = self.blocks.saturating_mul(cost.warps.into());
        let per_scheduler = warps.div_ceil(machine.schedulers.into());
        let turnover = machine.turnover_with(self.resident);
        let (blocks, blocks_text) = (self.blocks as f64, plural(self.blocks, "block"));
        vec![
            self.latency_term(),
            self.term(
                Bottleneck::Issue,
                per_scheduler as f64 * cost.instructions * machine.issue_cycles,
                format!(
                    "The busiest SM runs {} on {}: {} × {} × {}",
                    plural(warps, "warp"),
                    plural(machine.schedulers, "scheduler"),
                    count(per_scheduler),
                    plural(cost.instructions.round() as u64, "instruction"),
                    cycles(machine.issue_cycles)
                ),
            ),
            self.term(
                Bottleneck::L1Cache,
                warps as f64 * cost.requests * machine.l1_cycles_per_request,
                format!(
                    "The busiest SM's cache serves {} × {} loads and stores × {}",
                    plural(warps, "warp"),
                    decimal(cost.requests, 0),
                    cycles(machine.l1_cycles_per_request)
                ),
            ),
            self.term(
                Bottleneck::Link,
                blocks * cost.link_bytes / machine.link_bytes_per_cycle,
                format!(
                    "The busiest SM moves {blocks_text} × {} ÷ {} bytes a cycle",
                    volume(cost.link_bytes),
                    decimal(machine.link_bytes_per_cycle, 0)
                ),
            ),
            self.term(
                Bottleneck::Turnover,
                blocks * turnover,
                format!("The busiest SM starts {blocks_text} × {}", cycles(turnover)),
            ),
        ]
    }

    fn latency_term(&self) -> Term {
        let cost = self.cost;
        let parts = [
            (
                Bottleneck::StartLatency,
                (cost.latency - cost.chain_latency - cost.memory_latency)
                    .round()
                    .min(self.machine.longest_start()),
                "to start",
            ),
            (
                Bottleneck::ChainLatency,
                cost.chain_latency,
                "for dependent instructions",
            ),
            (Bottleneck::MemoryLatency, cost.memory_latency, "for memory"),
        ];
        let present = parts.iter().filter(|part| part.1 > 0.0);
        let longest = present.clone().max_by(|a, b| a.1.total_cmp(&b.1));
        let waits: Vec<String> = present
            .map(|(_, time, why)| format!("{} {why}", cycles(*time)))
            .collect();
        let opening = match waits[..] {
            [] => String::new(),
            _ => format!("Even alone, a block waits {}. ", waits.join(" and ")),
        };
        let waves = self.blocks.div_ceil(self.resident.into());
        self.term(
            longest.map_or(Bottleneck::StartLatency, |part| part.0),
            waves as f64 * cost.latency,
            format!(
                "{opening}The busiest SM runs {}, {} at once: {} × {}",
                plural(self.blocks, "block"),
                self.resident,
                plural(waves, "wave"),
                cycles(cost.latency)
            ),
        )
    }

    fn term(&self, bottleneck: Bottleneck, time_cycles: f64, product: String) -> Term {
        let clock_mhz = decimal(1e6 / self.machine.ps_per_cycle, 0);
        let time_ps = time_cycles * self.machine.ps_per_cycle;
        Term::new(
            bottleneck,
            time_ps,
            &format!("{product} at {clock_mhz} MHz"),
        )
    }

    fn gpu_terms(&self) -> [Term; 3] {
        let (machine, cost) = (self.machine, self.cost);
        let transfer = |bottleneck, block_bytes: f64, bytes_per_cycle: f64| {
            let bytes = cost.busy_blocks as f64 * block_bytes;
            let bytes_per_ps = bytes_per_cycle / machine.ps_per_cycle;
            let rate = decimal(bytes_per_ps * 1e3, 0);
            let quotient = format!("All SMs together move {} ÷ {rate} GB/s", volume(bytes));
            Term::new(bottleneck, bytes / bytes_per_ps, &quotient)
        };
        let first_wave = u64::from(self.resident) * u64::from(self.sm_count);
        let later_blocks = self.grid_blocks.saturating_sub(first_wave);
        let dispatched = format!(
            "After the first wave, the GPU hands out {} × {} ns",
            plural(later_blocks, "block"),
            decimal(machine.dispatch_ps / 1e3, 2)
        );
        [
            transfer(
                Bottleneck::L2Cache,
                cost.l2_bytes,
                machine.l2_bytes_per_cycle,
            ),
            transfer(
                Bottleneck::MainMemory,
                cost.dram_bytes,
                machine.dram_bytes_per_cycle,
            ),
            Term::new(
                Bottleneck::Dispatch,
                later_blocks as f64 * machine.dispatch_ps,
                &dispatched,
            ),
        ]
    }
}

impl Term {
    fn new(bottleneck: Bottleneck, time_ps: f64, sum: &str) -> Self {
        let time_ps = time_ps.round() as Ps;
        Self {
            bottleneck,
            time_ps,
            working: format!("{sum} = {}.", duration(time_ps)),
        }
    }
}

impl Bottleneck {
    /// Only names it, where [`Analysis::sentence`] also gives the reason.
    pub fn sentence(self) -> Sentence {
        sentence::naming(self).text(".")
    }

    /// As a sentence has it.
    pub fn name(self) -> &'static str {
        sentence::name(self)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::MemoryLatency => "Memory latency",
            Self::ChainLatency => "Instruction latency",
            Self::StartLatency => "Block start-up",
            Self::Issue => "Arithmetic",
            Self::L1Cache => "L1 cache",
            Self::Link => "SM's link to memory",
            Self::L2Cache => "L2 bandwidth",
            Self::MainMemory => "Memory bandwidth",
            Self::Turnover => "Block turnover",
            Self::Dispatch => "Dispatch rate",
        }
    }
}

pub(super) fn cycles(value: f64) -> String {
    match decimal(value, if value < 10.0 { 2 } else { 0 }) {
        one if one == "1" => "1 cycle".to_owned(),
        many => format!("{many} cycles"),
    }
}

/// In the decimal units that bandwidths use.
fn volume(bytes: f64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    let (size, unit) = units
        .into_iter()
        .find(|unit| bytes >= unit.0)
        .unwrap_or((1.0, "bytes"));
    format!("{} {unit}", decimal(bytes / size, 2))
}
