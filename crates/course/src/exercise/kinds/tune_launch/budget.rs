//! Cutting registers or shared memory until more blocks fit.

use blockwave_sim::gpu::Gpu;
use blockwave_sim::occupancy::occupancy;
use blockwave_sim::scenario::{Arithmetic, Kernel};
use blockwave_sim::text::plural;

use super::untuned::before_tuning;
use crate::exercise::kinds::blocks_per_sm::{PRESETS, gpu, sm_limits, workings};
use crate::exercise::machine::{KIB, timed};
use crate::exercise::{Dice, Part, Passage, Problem};

#[derive(Clone, Copy)]
pub(super) enum Budget {
    Registers,
    SharedMemory,
}

impl Budget {
    /// The kernel with this many registers, or KiB of shared memory.
    fn spent(self, threads: u64, amount: u64) -> Kernel {
        let (registers, shared_bytes) = match self {
            Self::Registers => (amount as u32, 0),
            Self::SharedMemory => (24, (amount * KIB) as u32),
        };
        Kernel {
            registers: Some(registers),
            shared_bytes,
            ..timed(1000, threads, 100)
        }
    }

    fn fit(self, gpu: &Gpu, threads: u64, amount: u64) -> u32 {
        let needs = self.spent(threads, amount).needs();
        occupancy(gpu, &needs, Arithmetic::Hardware).blocks_per_sm
    }
}

pub(super) fn for_one_more_block(dice: &mut Dice, budget: Budget) -> Problem {
    let preset = dice.pick(&PRESETS);
    let gpu = gpu(preset);
    let (range, unit, what, rest) = match budget {
        Budget::Registers => (
            40..=200,
            "registers",
            "registers for each thread",
            "no shared memory",
        ),
        Budget::SharedMemory => (
            10..=64,
            "KiB",
            "KiB of shared memory for each block",
            "24 registers for each thread",
        ),
    };
    let (threads, start, goal, most) = dice.until(|dice| {
        let (threads, start) = (
            dice.pick(&[96, 128, 192, 256, 384, 512]),
            dice.within(range.clone()),
        );
        let goal = budget.fit(&gpu, threads, start) + dice.pick(&[1, 1, 2]);
        let most = (1..start)
            .rev()
            .find(|&amount| budget.fit(&gpu, threads, amount) >= goal)?;
        (budget.fit(&gpu, threads, start) > 0).then_some((threads, start, goal, most))
    });
    let outcome = |amount| {
        let blocks = plural(budget.fit(&gpu, threads, amount), "block");
        format!("With {amount} {unit}, an SM holds {blocks}.")
    };
    let label = "What is the most that it may use, as a whole number?";
    let part = (1..=start).fold(Part::count(label, unit, most), |part, amount| {
        let more = if amount < most {
            " That meets the goal, but it may use more."
        } else {
            ""
        };
        part.slip(amount, outcome(amount) + more)
    });
    let mut statement = vec![Passage::Text(format!(
        "A kernel has blocks of {threads} threads, and uses {rest} and {start} {what}. Cut the \
         {start} until at least {} fit on each SM of this GPU: {}.",
        plural(goal, "block"),
        gpu.name
    ))];
    statement.extend(sm_limits(&gpu, Arithmetic::Hardware));
    let working = |amount| {
        let line = 1 + budget as usize;
        let sums =
            workings(&gpu, &budget.spent(threads, amount), Arithmetic::Hardware).swap_remove(line);
        let sums = sums.split_once(". ").map_or("", |(_, sums)| sums);
        format!("Try {amount} {unit}. {sums}")
    };
    Problem {
        statement,
        arithmetic: Some(Arithmetic::Hardware),
        parts: vec![part],
        hint: "Work backwards. Share out what the SM has among the blocks or warps that must fit, \
               then round down so that the GPU's rounding up can't undo it."
            .into(),
        solution: vec![
            format!(
                "{} Share out what the SM has among {} to get near the answer.",
                outcome(start),
                plural(goal, "block")
            ),
            working(most),
            working(most + 1),
            format!("So {most} {unit} is the most that meets the goal."),
        ],
        scenario: Some(before_tuning(
            preset,
            Arithmetic::Hardware,
            budget.spent(threads, start),
        )),
    }
}
