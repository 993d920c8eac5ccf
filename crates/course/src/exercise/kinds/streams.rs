//! When kernels in several streams start and end.

use blockwave_sim::scenario::{Arithmetic, Kernel};
use blockwave_sim::text::plural;

use crate::exercise::machine::{Machine, joined, timed};
use crate::exercise::{Dice, Part, Passage, Problem};

const NAMES: [&str; 4] = ["A", "B", "C", "D"];
const THREADS: u64 = 512;

#[derive(Clone, Copy)]
struct Launch {
    stream: u32,
    blocks: u64,
    block_us: u64,
}

/// Some blocks of one kernel that start together.
struct Start {
    kernel: usize,
    blocks: u64,
    start_us: u64,
    end_us: u64,
}

pub(super) const FORMS: &[&str] = &[
    "Three kernels",
    "Queues that interleave",
    "The default stream",
];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    let machine = Machine::small(dice.within(2..=4));
    let slots = machine.slots(THREADS);
    let streams: &[u32] = match dice.form {
        0 => dice.pick(&[&[1, 2, 3][..], &[1, 2, 2], &[1, 2, 1]]),
        1 => dice.pick(&[&[1, 1, 2][..], &[1, 1, 2, 2], &[1, 2, 1, 2], &[1, 2, 2, 3]]),
        _ => dice.pick(&[&[1, 0, 2][..], &[1, 2, 0, 1], &[0, 1, 2], &[1, 0, 2, 3]]),
    };
    let launch = |&stream| Launch {
        stream,
        blocks: dice.within(1..=slots + 2),
        block_us: dice.within(2..=9) * 10,
    };
    let launches: Vec<Launch> = streams.iter().map(launch).collect();
    let starts = schedule(&launches, slots);
    let of = |kernel| starts.iter().filter(move |start| start.kernel == kernel);
    let end_us = |kernel| of(kernel).map(|start| start.end_us).max().unwrap_or(0);
    let last = launches.len() - 1;
    let last_start_us = of(last).map(|start| start.start_us).min().unwrap_or(0);
    let total_us = (0..=last).map(end_us).max().unwrap_or(0);

    let mut solution = vec![machine.slots_working(THREADS)];
    solution.extend(
        starts
            .chunk_by(|a, b| a.start_us == b.start_us)
            .map(narrate),
    );
    let ends = (0..=last).map(|kernel| format!("{} at {} µs", NAMES[kernel], end_us(kernel)));
    solution.push(format!("So the kernels end: {}.", joined(ends, ", ")));
    let kernels = launches.iter().zip(NAMES).map(|(launch, name)| Kernel {
        name: Some(name.to_owned()),
        stream: launch.stream,
        ..timed(launch.blocks, THREADS, launch.block_us)
    });
    Problem {
        statement: statement(machine, &launches),
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::time("When does B end?", end_us(1)),
            Part::time(
                format!("When does the first block of {} start?", NAMES[last]),
                last_start_us,
            ),
            Part::time("When has everything ended?", total_us),
        ],
        hint: "Draw a row for each slot. Each time that blocks end, ask which kernels have become \
               ready, and hand the free slots to the head of the queue."
            .into(),
        solution,
        scenario: Some(machine.running(kernels.collect())),
    }
}

fn statement(machine: Machine, launches: &[Launch]) -> Vec<Passage> {
    let mut rows = vec![
        ["Kernel", "Stream", "Blocks", "µs a block"]
            .map(String::from)
            .to_vec(),
    ];
    rows.extend(launches.iter().zip(NAMES).map(|(launch, name)| {
        let figures = [launch.stream.into(), launch.blocks, launch.block_us].map(|n| n.to_string());
        [name.to_owned()].into_iter().chain(figures).collect()
    }));
    let mut rules = vec![
        "A kernel is ready once the earlier kernels of its stream have ended.",
        "Ready kernels queue in the order in which they became ready, or in launch order if at the \
         same time. The head of the queue takes all the room that comes free until its blocks have started.",
    ];
    if launches.iter().any(|launch| launch.stream == 0) {
        rules.push(
            "Stream 0 is the default stream. Its kernel waits for all earlier kernels, and all \
             later ones wait for it.",
        );
    }
    vec![
        Passage::Text(format!(
            "A program launches these kernels at time 0, in this order. Every block has {THREADS} \
             threads."
        )),
        Passage::Table(rows),
        machine.passage(),
        Passage::rules(&rules),
    ]
}

fn schedule(launches: &[Launch], slots: u64) -> Vec<Start> {
    let mut left: Vec<u64> = launches.iter().map(|launch| launch.blocks).collect();
    let (mut starts, mut queue, mut now_us) = (Vec::<Start>::new(), Vec::new(), 0);
    loop {
        let resident = || starts.iter().filter(|start| start.end_us > now_us);
        for (kernel, launch) in launches.iter().enumerate() {
            let is_held = (0..kernel).any(|earlier| {
                let stream = launches[earlier].stream;
                let is_open = left[earlier] > 0 || resident().any(|start| start.kernel == earlier);
                is_open && (stream == launch.stream || stream == 0 || launch.stream == 0)
            });
            if !is_held && !queue.contains(&kernel) {
                queue.push(kernel);
            }
        }
        let mut free = slots - resident().map(|start| start.blocks).sum::<u64>();
        for &kernel in &queue {
            let blocks = left[kernel].min(free);
            if blocks > 0 {
                let end_us = now_us + launches[kernel].block_us;
                starts.push(Start {
                    kernel,
                    blocks,
                    start_us: now_us,
                    end_us,
                });
                left[kernel] -= blocks;
                free -= blocks;
            }
        }
        let ends = starts.iter().map(|start| start.end_us);
        match ends.filter(|&end_us| end_us > now_us).min() {
            Some(next_us) => now_us = next_us,
            None => return starts,
        }
    }
}

fn narrate(together: &[Start]) -> String {
    let clause = |start: &Start| {
        let blocks = plural(start.blocks, "block");
        format!(
            "{} starts {blocks} (until {} µs)",
            NAMES[start.kernel], start.end_us
        )
    };
    let clauses = joined(together.iter().map(clause), ", then ");
    format!("At {} µs, {clauses}.", together[0].start_us)
}
