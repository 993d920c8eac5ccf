//! The same limits for a launch whose code was run, in that code's terms.

use blockwave_base::Ps;
use blockwave_base::text::{decimal, plural};

use super::{Bottleneck, Spread, Term, cycles};
use crate::counted::{BlockWork, Crowd, Unit};
use crate::pace::Model;

/// How long the launch would take if only one limit counted.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub resource: Resource,
    pub time_ps: Ps,
    pub working: String,
}

/// [`Bottleneck`] is released, so it can't get the cases that only programs have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Common(Bottleneck),
    Instructions(Unit),
    Passes,
    Atomics,
    Launch,
}

impl Resource {
    pub fn label(self) -> &'static str {
        match self {
            Self::Common(bottleneck) => bottleneck.label(),
            Self::Instructions(Unit::Any) => "Instructions",
            Self::Instructions(Unit::Integer) => "Integer instructions",
            Self::Instructions(Unit::Double) => "Double precision",
            Self::Instructions(Unit::Special) => "Special functions",
            Self::Passes => "L1 and shared memory",
            Self::Atomics => "Atomics",
            Self::Launch => "Starting the launch",
        }
    }
}

impl Model {
    /// Longest first. `work` is that of the mean block.
    pub fn limits(&self, work: &BlockWork, crowd: &Crowd) -> Vec<Limit> {
        let (cost, blocks) = (
            self.counted_cost(work, crowd),
            crowd.blocks.div_ceil(crowd.sm_count.into()),
        );
        let spread = Spread {
            machine: &self.machine,
            cost: &cost,
            grid_blocks: crowd.blocks,
            sm_count: crowd.sm_count,
            blocks,
            resident: blocks.min(crowd.room.into()) as u32,
        };
        let (unit, instructions, turns) = self.busiest_unit(work);
        let terms = spread.sm_terms().into_iter().chain(spread.gpu_terms());
        let renamed = terms.map(|term| match term.bottleneck {
            Bottleneck::Issue => (
                Resource::Instructions(unit),
                spread.issue(unit, instructions, turns),
            ),
            Bottleneck::L1Cache => (Resource::Passes, spread.passes(work.passes)),
            Bottleneck::L2Cache => (Resource::Common(Bottleneck::L2Cache), scattered(term, work)),
            bottleneck => (Resource::Common(bottleneck), term),
        });
        let all = renamed.chain([(Resource::Atomics, spread.atomics(work.atomic_cycles))]);
        let all = all.map(|(resource, term)| Limit {
            resource,
            time_ps: term.time_ps,
            working: term.working,
        });
        let start = Limit {
            resource: Resource::Launch,
            time_ps: self.launch_overhead_ps(),
            working: "Even an empty kernel takes this long. It is added to the rest.".to_owned(),
        };
        let mut limits: Vec<Limit> = all.chain([start]).filter(|it| it.time_ps > 0).collect();
        limits.sort_by_key(|limit| std::cmp::Reverse(limit.time_ps));
        limits
    }
}

fn scattered(mut term: Term, work: &BlockWork) -> Term {
    if work.l2_sectors > work.link_sectors {
        term.working +=
            " Stores and scattered sectors cost L2 more, so they count as more bytes here.";
    }
    term
}

impl Spread<'_> {
    fn issue(&self, unit: Unit, instructions: f64, turns: f64) -> Term {
        let (machine, block_warps) = (self.machine, self.cost.warps);
        let warps =
            (self.blocks.saturating_mul(block_warps.into())).div_ceil(machine.schedulers.into());
        let (each, cycles_each) = (
            instructions / f64::from(block_warps),
            turns * machine.issue_cycles,
        );
        let kind = match unit {
            Unit::Any => "instructions",
            Unit::Integer => "instructions on integers",
            Unit::Double => "instructions on doubles",
            Unit::Special => "special functions and conversions",
        };
        let product = format!(
            "The busiest of an SM's {} runs {} × {} {kind} × {}",
            plural(machine.schedulers, "scheduler"),
            plural(warps, "warp"),
            decimal(each, 0),
            cycles(cycles_each)
        );
        self.term(
            Bottleneck::Issue,
            warps as f64 * each * cycles_each,
            product,
        )
    }

    fn passes(&self, passes: f64) -> Term {
        let product = format!(
            "Each pass through L1 or shared memory takes a cycle. The busiest SM runs {} × {} passes",
            plural(self.blocks, "block"),
            decimal(passes, 0)
        );
        self.term(Bottleneck::L1Cache, self.blocks as f64 * passes, product)
    }

    fn atomics(&self, each: f64) -> Term {
        let product = format!(
            "L2 does the atomics on a small array one after another: {} × {}",
            plural(self.grid_blocks, "block"),
            cycles(each)
        );
        self.term(Bottleneck::L2Cache, self.grid_blocks as f64 * each, product)
    }
}
