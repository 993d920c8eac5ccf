//! Changing one setting of a launch until it meets a goal. Every setting that does is right.

mod budget;
mod untuned;

use blockwave_sim::Scenario;
use blockwave_sim::occupancy::occupancy;
use blockwave_sim::scenario::{Arithmetic, Kernel};
use blockwave_sim::text::{count, percent, plural};

use self::budget::{Budget, for_one_more_block};
use self::untuned::{UNTUNED, before_tuning};
use super::blocks_per_sm::{gpu, sm_limits, workings};
use crate::exercise::machine::{KIB, Machine, WARP, ceil_sum, floor_sum, joined, timed};
use crate::exercise::{Dice, Part, Passage, Problem};

const BLOCK_SIZE: &str = "Give a block size that does it: a multiple of 32, up to 1,024.";
const MOST_RIGHT_SIZES: usize = 6;
const REGISTERS_PER_SM: u64 = 65_536;

pub(super) const FORMS: &[&str] = &[
    "Block size for occupancy",
    "Block size for a deadline",
    "Fewer registers",
    "Less shared memory",
];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    match dice.form {
        0 => for_occupancy(dice),
        1 => for_a_deadline(dice),
        2 => for_one_more_block(dice, Budget::Registers),
        _ => for_one_more_block(dice, Budget::SharedMemory),
    }
}

fn block_sizes() -> impl Iterator<Item = u64> {
    (1..=32).map(|warps| warps * WARP)
}

/// Whether few sizes are right, and not those that a student would guess.
fn takes_thought(right: &[u64], start: u64) -> bool {
    let guesses = [start, 256, 512];
    (1..=MOST_RIGHT_SIZES).contains(&right.len())
        && !guesses.iter().any(|size| right.contains(size))
}

/// Any size in `right` is right, and each of the others is answered with what it gives.
fn block_size_part(right: &[u64], outcome: impl Fn(u64) -> String) -> Part {
    let part = Part::any_of(BLOCK_SIZE, "threads", right.iter().copied());
    block_sizes().fold(part, |part, threads| part.slip(threads, outcome(threads)))
}

fn all_sizes(right: &[u64]) -> String {
    let sizes = joined(right.iter().map(u64::to_string), ", ");
    format!("These block sizes meet the goal: {sizes}.")
}

fn for_occupancy(dice: &mut Dice) -> Problem {
    let preset = dice.pick(&["v100", "a100", "rtx-3090", "rtx-4090", "h100-sxm"]);
    let gpu = gpu(preset);
    let fit = |kernel: &Kernel, threads: u64| {
        let kernel = Kernel {
            threads: threads.into(),
            ..kernel.clone()
        };
        occupancy(&gpu, &kernel.needs(), Arithmetic::Textbook)
    };
    let warps =
        |kernel: &Kernel, threads| u64::from(fit(kernel, threads).blocks_per_sm) * threads / WARP;
    let (kernel, goal, right) = dice.until(|dice| {
        let kernel = Kernel {
            registers: Some(dice.within(24..=64) as u32),
            shared_bytes: (dice.within(4..=32) * KIB) as u32,
            ..timed(
                u64::from(gpu.sm_count) * 16,
                dice.pick(&[32, 64, 96, 128]),
                100,
            )
        };
        let goal = block_sizes().map(|threads| warps(&kernel, threads)).max()?;
        let right: Vec<u64> = block_sizes()
            .filter(|&threads| warps(&kernel, threads) == goal)
            .collect();
        takes_thought(&right, kernel.threads.x).then_some((kernel, goal, right))
    });
    let outcome = |threads| {
        let fit = fit(&kernel, threads);
        format!(
            "With {threads} threads, an SM holds {} and {} ({}).",
            plural(fit.blocks_per_sm, "block"),
            plural(warps(&kernel, threads), "warp"),
            percent(fit.share)
        )
    };
    let mut statement = vec![Passage::Text(format!(
        "A kernel uses {} registers for each thread, and {} KiB of shared memory for each block \
         whatever its size. Its blocks have {} threads. Change the block size so that {goal} warps \
         are resident on each SM of this GPU: {}.",
        kernel.registers.unwrap_or(0),
        u64::from(kernel.shared_bytes) / KIB,
        kernel.threads,
        gpu.name
    ))];
    statement.extend(sm_limits(&gpu, Arithmetic::Textbook));
    let tuned = Kernel {
        threads: right[0].into(),
        ..kernel.clone()
    };
    let mut solution = vec![format!(
        "{} To reach {goal}, a block's warps must divide {goal}, with few enough blocks for the \
         shared memory. Try {} threads.",
        outcome(kernel.threads.x),
        right[0]
    )];
    solution.extend(workings(&gpu, &tuned, Arithmetic::Textbook));
    solution.push(format!("{} {}", outcome(right[0]), all_sizes(&right)));
    Problem {
        statement,
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![block_size_part(&right, outcome)],
        hint: format!(
            "Shared memory allows only so many blocks. Split {goal} warps evenly among that many \
             blocks, or fewer."
        ),
        solution,
        scenario: Some(before_tuning(preset, Arithmetic::Textbook, kernel.clone())),
    }
}

fn for_a_deadline(dice: &mut Dice) -> Problem {
    let waves =
        |machine: Machine, n: u64, threads| n.div_ceil(threads).div_ceil(machine.slots(threads));
    let (machine, registers, n, start, goal, right) = dice.until(|dice| {
        let registers = dice.within(33..=62);
        // Registers limit, so the SM acts as one that holds fewer threads.
        let machine = Machine {
            threads_per_sm: REGISTERS_PER_SM / registers / WARP * WARP,
            ..Machine::draw(dice, 4..=12)
        };
        let goal = dice.within(1..=4);
        let n = (goal * machine.sms * machine.threads_per_sm / 100 - dice.within(0..=3)) * 100;
        let start = dice.pick(&[32, 64, 256, 512, 1024]);
        let right: Vec<u64> = block_sizes()
            .filter(|&size| waves(machine, n, size) <= goal)
            .collect();
        takes_thought(&right, start).then_some((machine, registers, n, start, goal, right))
    });
    let block_us = dice.pick(&[20, 50, 100]);
    let outcome = |threads: u64| {
        format!(
            "With {threads} threads there are {} blocks and {} slots, so it takes {} µs.",
            count(n.div_ceil(threads)),
            machine.slots(threads),
            count(waves(machine, n, threads) * block_us)
        )
    };
    let stated = Machine {
        threads_per_sm: 2048,
        ..machine
    };
    let mut facts = stated.facts();
    facts.push(("Registers per SM", count(REGISTERS_PER_SM)));
    let kernel = Kernel {
        blocks: None,
        elements: Some(n),
        registers: Some(registers as u32),
        ..timed(1, start, block_us)
    };
    Problem {
        statement: vec![
            Passage::Text(format!(
                "A kernel gives each of {} elements a thread, in the smallest grid that covers \
                 them. A thread uses {registers} registers. Take it that a block needs {block_us} \
                 µs whatever its size. With {start} threads in a block it is too slow: change the \
                 block size so that it finishes within {} µs.",
                count(n),
                goal * block_us
            )),
            Passage::Facts(facts),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![block_size_part(&right, outcome)],
        hint: "How many warps do the registers allow on an SM? Look for a block size that leaves \
               few of them unused, without running into the block cap."
            .into(),
        solution: vec![
            outcome(start),
            format!(
                "A warp takes 32 × {registers} registers, so an SM has room for {} warps. The goal \
                 allows {} on {} SMs, so the threads that an SM must hold at once are {}.",
                floor_sum(REGISTERS_PER_SM, registers * WARP),
                plural(goal, "wave"),
                machine.sms,
                ceil_sum(n, goal * machine.sms)
            ),
            format!(
                "So look for a block whose warps divide {}, or nearly. Blocks of {} threads fit {} \
                 to an SM, and hold {} threads.",
                machine.warps_per_sm(),
                right[0],
                machine.fit(right[0]),
                count(machine.fit(right[0]) * right[0])
            ),
            format!("{} {}", outcome(right[0]), all_sizes(&right)),
        ],
        scenario: Some(Scenario {
            title: Some(UNTUNED.to_owned()),
            ..stated.running(vec![kernel])
        }),
    }
}
