//! Uneven blocks under the batch scheduler and the dynamic one.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Arithmetic, BlockTimes, Kernel, Scheduler};
use blockwave_sim::text::{count, plural};

use crate::exercise::machine::{
    Machine, ceil_sum, end_us, joined, listed, stays, timed, times_table,
};
use crate::exercise::{Dice, Part, Passage, Problem};

pub(super) const BATCH_RULE: &str = "A batch scheduler (before Fermi) fills the GPU in index \
    order, and starts the next batch only when every block has ended.";
pub(super) const DYNAMIC_RULE: &str = "A dynamic scheduler (Fermi and later) starts the next \
    block, in index order, as soon as any SM has room.";

pub(super) const FORMS: &[&str] = &["Both schedulers", "A few slow blocks"];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    match dice.form {
        0 => both_schedulers(dice),
        _ => a_few_slow_blocks(dice),
    }
}

fn both_schedulers(dice: &mut Dice) -> Problem {
    let (sms, threads) = dice.pick(&[(2, 1024), (3, 1024), (2, 512), (4, 1024)]);
    let machine = Machine::small(sms);
    let slots = machine.slots(threads);
    let blocks = 2 * slots + dice.within(0..=2);
    let (times_us, batch_us, dynamic) = dice.until(|dice| {
        let times_us: Vec<u64> = (0..blocks)
            .map(|_| dice.pick(&[10, 10, 20, 30, 50, 80]))
            .collect();
        let batch_us = end_us(&machine.place(threads, &times_us, true));
        let dynamic = machine.place(threads, &times_us, false);
        (end_us(&dynamic) < batch_us).then_some((times_us, batch_us, dynamic))
    });
    let slowest = (times_us.chunks(slots as usize)).filter_map(|batch| batch.iter().max());
    Problem {
        statement: vec![
            Passage::Text(format!(
                "`kernel<<<{blocks}, {threads}>>>` starts at 0, and its blocks take these times."
            )),
            times_table(&times_us),
            machine.passage(),
            Passage::rules(&[BATCH_RULE, DYNAMIC_RULE]),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::time("When does it finish under the batch scheduler?", batch_us).slip(
                end_us(&dynamic),
                "That refills a slot before the whole batch has ended.",
            ),
            Part::time(
                "When does it finish under the dynamic one?",
                end_us(&dynamic),
            )
            .slip(batch_us, "That leaves a free slot waiting for the others."),
        ],
        hint: "A batch lasts as long as its slowest block. For the dynamic scheduler, draw a row \
               for each slot and put each block in the row that ends first."
            .into(),
        solution: vec![
            machine.slots_working(threads),
            format!(
                "Each batch of {slots} lasts as long as its slowest block: {} = {batch_us} µs.",
                joined(slowest.map(u64::to_string), " + ")
            ),
            format!(
                "The dynamic scheduler runs {}. So it finishes at {} µs.",
                stays(&dynamic),
                end_us(&dynamic)
            ),
        ],
        scenario: Some(in_batches(machine, listed(threads, &times_us))),
    }
}

fn a_few_slow_blocks(dice: &mut Dice) -> Problem {
    let (machine, threads) = (
        Machine::small(dice.within(4..=8)),
        dice.pick(&[128, 256, 512]),
    );
    let slots = machine.slots(threads);
    let blocks = dice.within(2 * slots + 1..=6 * slots);
    let every = dice.within(slots / 2..=2 * slots);
    let (fast_us, slow_us) = (dice.pick(&[10, 20, 25]), dice.pick(&[100, 150, 200, 300]));
    let slow: Vec<u64> = (0..blocks.div_ceil(every)).map(|nth| nth * every).collect();
    let mut held_up: Vec<u64> = slow.iter().map(|block| block / slots).collect();
    held_up.dedup();
    let (batches, slow_batches) = (blocks.div_ceil(slots), held_up.len() as u64);
    let total_us = slow_batches * slow_us + (batches - slow_batches) * fast_us;
    let times = BlockTimes::SlowEvery {
        every,
        slow: slow_us as f64,
        others: fast_us as f64,
    };
    Problem {
        statement: vec![
            Passage::Text(format!(
                "`kernel<<<{blocks}, {threads}>>>` starts at 0 under a batch scheduler. A block \
                 takes {slow_us} µs if `blockIdx.x % {every} == 0`, and {fast_us} µs otherwise."
            )),
            machine.passage(),
            Passage::rules(&[BATCH_RULE]),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count("How many batches run?", "batches", batches),
            Part::count(
                "How many of them hold a slow block?",
                "batches",
                slow_batches,
            )
            .slip(
                slow.len() as u64,
                "Slow blocks in one batch run side by side.",
            ),
            Part::time("When does the kernel finish?", total_us),
        ],
        hint: "List the slow blocks, starting with block 0, and see which batch each falls in."
            .into(),
        solution: vec![
            machine.slots_working(threads),
            format!("Batches: {}.", ceil_sum(blocks, slots)),
            format!(
                "The slow blocks are {}. Counting from 0, they fall in batches {}.",
                joined(slow.iter().map(u64::to_string), ", "),
                joined(held_up.iter().map(u64::to_string), ", ")
            ),
            format!(
                "One slow block holds up its whole batch: {slow_batches} × {slow_us} + {} × \
                 {fast_us} = {} µs, all for {}.",
                batches - slow_batches,
                count(total_us),
                plural(slow.len() as u64, "slow block")
            ),
        ],
        scenario: Some(in_batches(
            machine,
            Kernel {
                block_us: Some(times),
                ..timed(blocks, threads, 0)
            },
        )),
    }
}

fn in_batches(machine: Machine, kernel: Kernel) -> Scenario {
    Scenario {
        title: Some("It starts in batches. Change the scheduler to compare".to_owned()),
        scheduler: Some(Scheduler::Batch),
        ..machine.running(vec![kernel])
    }
}
