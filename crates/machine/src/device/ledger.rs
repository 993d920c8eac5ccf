//! For each instruction: what it would cost on a GPU, and how often the running launch has done it.

use std::collections::BTreeMap;

use blockwave_costing::{Costing, Price, Request, Step, flops};
use blockwave_model::BlockWork;
use blockwave_program::{Instruction, Program, Site};

use super::pattern::Patterns;
use crate::machine::site_at;
use crate::profile::LineProfile;

/// Of the budget, for each instruction that is priced.
const PRICING_UNITS: u64 = 1500;

pub(crate) type Lines = BTreeMap<(u32, u32), LineProfile>;

/// The fields of a [`Price`].
pub(super) type Amounts = [f64; 6];

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    /// For each position in the code and one more. Empty until a kernel runs.
    entries: Vec<Entry>,
    steps: Vec<Step>,
    /// For each function that has been priced, its registers.
    registers: BTreeMap<u32, u32>,
    /// The functions that the running launch has entered.
    entered: Vec<u32>,
}

/// A stretch of instructions is counted at its two ends, however long it is.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// The prices of the function's instructions before this one, and with this one.
    before: Amounts,
    through: Amounts,
    /// The warps and the lanes that began a stretch here, and those that ended one here.
    began: [u64; 2],
    ended: [u64; 2],
}

fn amounts(price: Price) -> Amounts {
    let Price {
        issued,
        integer,
        double,
        special,
        passes,
        latency,
    } = price;
    [issued, integer, double, special, passes, latency].map(f64::from)
}

pub(super) fn as_work(
    [issued, integer, double, special, passes, chain_cycles]: Amounts,
) -> BlockWork {
    BlockWork {
        issued,
        integer,
        double,
        special,
        passes,
        chain_cycles,
        ..BlockWork::default()
    }
}

impl Ledger {
    /// Before a function's instructions are counted. Gives the units of the budget that this took.
    pub fn enter(&mut self, program: &Program, function: u32) -> u64 {
        if self.entered.contains(&function) {
            return 0;
        }
        self.entered.push(function);
        self.price(program, function)
    }

    pub fn registers(&mut self, program: &Program, function: u32) -> u32 {
        self.price(program, function);
        self.registers[&function]
    }

    fn price(&mut self, program: &Program, function: u32) -> u64 {
        if self.registers.contains_key(&function) {
            return 0;
        }
        let Costing { steps, registers } = Costing::of(program, function);
        let entry = program.functions[function as usize].entry as usize;
        let end = self.entries.len().max(entry + steps.len());
        self.entries.resize(end, Entry::default());
        self.steps.resize(end, Step::default());
        let mut total = Amounts::default();
        for (position, &step) in (entry..).zip(&steps) {
            self.entries[position].before = total;
            (total.iter_mut().zip(amounts(step.price))).for_each(|(total, own)| *total += own);
            (self.entries[position].through, self.steps[position]) = (total, step);
        }
        self.registers.insert(function, registers);
        steps.len() as u64 * PRICING_UNITS
    }

    pub(super) fn request(&self, pc: u32) -> Request {
        self.steps[pc as usize].request
    }

    /// Counts the instructions from `first` to `last`, and gives their price.
    #[inline(always)]
    pub(super) fn count(&mut self, first: u32, last: u32, lanes: u32) -> Amounts {
        let add = |counts: &mut [u64; 2]| *counts = [counts[0] + 1, counts[1] + u64::from(lanes)];
        let first = &mut self.entries[first as usize];
        add(&mut first.began);
        let before = first.before;
        let last = &mut self.entries[last as usize];
        add(&mut last.ended);
        std::array::from_fn(|field| last.through[field] - before[field])
    }

    /// All that has been counted since the last time. The library's own code counts for `kernel`'s line.
    pub fn harvest(&mut self, program: &Program, patterns: &mut Patterns, kernel: Site) -> Lines {
        let mut lines = Lines::new();
        for &function in &self.entered {
            let (function, mut counts) = (&program.functions[function as usize], [0; 2]);
            let code = function.entry as usize..function.end as usize;
            patterns.share_waits(program, code.clone());
            // The line of the last test, and what has been counted on that line since.
            let mut tested: Option<(Site, [f64; 2])> = None;
            for pc in code {
                let entry = &mut self.entries[pc];
                let [began, ended] = [&mut entry.began, &mut entry.ended].map(std::mem::take);
                counts = [0, 1].map(|it| counts[it] + began[it]);
                let [runs, lanes] = counts.map(|it| it as f64);
                counts = [0, 1].map(|it| counts[it] - ended[it]);
                if runs == 0.0 {
                    continue;
                }
                let site = Some(site_at(program, program.site_of[pc])).filter(|it| it.line > 0);
                let (site, step) = (site.unwrap_or(kernel), self.steps[pc]);
                let line = lines.entry((site.file, site.line)).or_default();
                (line.site, line.work) = (site, line.work + as_work(amounts(step.price)) * runs);
                line.division += f64::from(step.division) * runs;
                // A function's last return has the line of the statement before it.
                if pc + 1 < function.end as usize {
                    (line.runs, line.steps, line.lanes) =
                        (line.runs.max(runs), line.steps + runs, line.lanes + lanes);
                }
                tested.take_if(|it| it.0 != site);
                match (program.code[pc], &mut tested) {
                    (Instruction::Branch { target, .. }, _) if target as usize > pc => {
                        // What came before it was only a part of the test.
                        let part = tested.replace((site, [0.0; 2])).map_or([0.0; 2], |it| it.1);
                        line.body = [0, 1].map(|it| line.body[it] - part[it]);
                    }
                    (Instruction::Jump { .. } | Instruction::Return { .. }, _) | (_, None) => {}
                    (_, Some((_, since))) => {
                        for counts in [since, &mut line.body] {
                            *counts = [counts[0] + runs, counts[1] + lanes];
                        }
                    }
                }
                let flops = flops(program.code[pc]);
                line.flops = [0, 1].map(|kind| line.flops[kind] + f64::from(flops[kind]) * lanes);
                patterns.harvest(program, pc, line);
            }
        }
        lines
    }

    pub fn end_launch(&mut self) {
        self.entered.clear();
    }
}
