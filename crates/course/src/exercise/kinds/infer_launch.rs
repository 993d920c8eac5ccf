//! From a timeline back to the launch that made it.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Arithmetic, Kernel, Scheduler};
use blockwave_sim::text::{count, plural};

use super::batch_time::{BATCH_RULE, DYNAMIC_RULE};
use super::mps_sms::client;
use crate::exercise::machine::{KIB, Machine, WARP, floor_sum, joined, listed, timed};
use crate::exercise::{Dice, Part, Passage, Problem, Timeline};

const SHARED_KIB_PER_SM: u64 = 64;
const GRID: &str = "How many blocks does the grid have?";

pub(super) const FORMS: &[&str] = &["Block size", "Scheduler", "MPS cap", "Shared memory"];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    match dice.form {
        0 => block_size(dice),
        1 => scheduler(dice),
        2 => mps_cap(dice),
        _ => shared_memory(dice),
    }
}

/// Two to four waves of equal blocks on the SMs of `used`.
fn equal_blocks(dice: &mut Dice, used: Machine, threads: u64) -> (Timeline, Kernel) {
    let slots = used.slots(threads);
    let blocks = dice.within(slots + 1..=4 * slots);
    let block_us = dice.pick(&[20, 30, 40, 50, 80, 100]);
    let timeline = Timeline {
        sms: used.sms,
        slots: used.fit(threads),
        tick_us: block_us,
        bars: used.place(threads, &vec![block_us; blocks as usize], false),
    };
    (timeline, timed(blocks, threads, block_us))
}

fn block_size(dice: &mut Dice) -> Problem {
    let (threads_per_sm, fit) = dice.pick(&[
        (1024, 2),
        (1024, 4),
        (1536, 2),
        (1536, 3),
        (1536, 4),
        (2048, 2),
        (2048, 4),
    ]);
    let machine = Machine {
        threads_per_sm,
        ..Machine::small(dice.within(2..=4))
    };
    let threads = threads_per_sm / fit;
    let (timeline, kernel) = equal_blocks(dice, machine, threads);
    let clue = format!(
        "An SM holds {} threads, and a full SM here has none to spare.",
        count(threads_per_sm)
    );
    let parts = vec![
        Part::count("How many threads does a block have?", "threads", threads),
        Part::time("How long does one block take?", timeline.tick_us),
    ];
    let steps = vec![
        format!(
            "At most {fit} blocks share an SM, so the threads in each are {}.",
            floor_sum(threads_per_sm, fit)
        ),
        format!("Each bar is {} µs long.", timeline.tick_us),
    ];
    let hint = "Bars stacked in one SM are resident together, and share its threads.";
    problem(
        &clue,
        timeline,
        parts,
        hint,
        steps,
        machine.running(vec![kernel]),
    )
}

fn scheduler(dice: &mut Dice) -> Problem {
    let (machine, threads) = (Machine::small(dice.within(2..=3)), dice.pick(&[512, 1024]));
    let (slots, is_batch) = (machine.slots(threads), dice.one_in(2));
    let blocks = dice.within(2 * slots..=3 * slots);
    let times_us = dice.until(|dice| {
        let times_us: Vec<u64> = (0..blocks).map(|_| dice.within(1..=4) * 10).collect();
        (times_us[0] != times_us[1]).then_some(times_us)
    });
    let bars = machine.place(threads, &times_us, is_batch);
    let first_end_us = times_us.iter().take(slots as usize).min().unwrap_or(&0);
    let why = if is_batch {
        let next_us = bars[slots as usize].start_us;
        format!(
            "its slot stays empty until the whole GPU has drained at {next_us} µs, so the scheduler is batch"
        )
    } else {
        "another takes its slot at once, while others still run, so the scheduler is dynamic"
            .to_owned()
    };
    let timeline = Timeline {
        sms: machine.sms,
        slots: machine.fit(threads),
        tick_us: 10,
        bars,
    };
    let clue = format!("{BATCH_RULE} {DYNAMIC_RULE}");
    let parts = vec![
        Part::count(
            "How many blocks fit on one SM at once?",
            "blocks",
            timeline.slots,
        ),
        Part::choice(
            "Which scheduler placed them?",
            &["Batch", "Dynamic"],
            [usize::from(!is_batch)],
        ),
    ];
    let steps = vec![
        format!(
            "Each SM starts with {}, while others wait.",
            plural(timeline.slots, "block")
        ),
        format!("The first block to end does so at {first_end_us} µs, and {why}."),
    ];
    let scenario = Scenario {
        scheduler: is_batch.then_some(Scheduler::Batch),
        ..machine.running(vec![listed(threads, &times_us)])
    };
    let hint = "Look at the first block to end. Is its slot refilled straight away?";
    problem(&clue, timeline, parts, hint, steps, scenario)
}

fn mps_cap(dice: &mut Dice) -> Problem {
    let machine = Machine::small(dice.within(4..=8));
    let used = Machine::small(dice.within(2..=machine.sms - 1));
    let threads = dice.pick(&[512, 1024]);
    let (timeline, kernel) = equal_blocks(dice, used, threads);
    let [least, beyond] = [used.sms, used.sms + 1].map(|sms| (100 * sms).div_ceil(machine.sms));
    let clue = "The process has an MPS (Multi-Process Service) cap: a percentage of the SMs, which \
                this GPU rounds down to whole SMs.";
    let parts = vec![Part::any_of(
        "Give a whole percentage that explains the picture.",
        "%",
        least..beyond,
    )];
    let steps = vec![format!(
        "Blocks wait while only {} of the {} SMs work, so that is the cap. Any percentage from \
         {least} to {} rounds down to it.",
        used.sms,
        machine.sms,
        beyond - 1
    )];
    let scenario = Scenario {
        processes: vec![client("A", least)],
        ..machine.running(vec![kernel])
    };
    let hint = "Count the SMs that get blocks. The percentage must reach that share of the GPU, \
                but not one SM more.";
    problem(
        clue,
        Timeline {
            sms: machine.sms,
            ..timeline
        },
        parts,
        hint,
        steps,
        scenario,
    )
}

fn shared_memory(dice: &mut Dice) -> Problem {
    let machine = Machine::small(dice.within(2..=4));
    let (threads, fit) = (dice.pick(&[64, 96, 128]), dice.within(2..=5));
    let (timeline, kernel) = equal_blocks(
        dice,
        Machine {
            block_cap: fit,
            ..machine
        },
        threads,
    );
    let (least, most) = (SHARED_KIB_PER_SM / (fit + 1) + 1, SHARED_KIB_PER_SM / fit);
    let clue = format!(
        "A block has {threads} threads and few registers. An SM holds 1,024 threads, 16 blocks and \
         {SHARED_KIB_PER_SM} KiB of shared memory."
    );
    let label = "Give a block's shared memory, in whole KiB, that explains the picture.";
    let steps = vec![
        format!(
            "Warps would leave room for {} blocks, but only {fit} share an SM. So shared memory \
             limits.",
            floor_sum(machine.warps_per_sm(), threads / WARP)
        ),
        format!(
            "{fit} blocks fit in {SHARED_KIB_PER_SM} KiB and {} don't, so each has from {least} to \
             {most} KiB.",
            fit + 1
        ),
    ];
    let kernel = Kernel {
        shared_bytes: (most * KIB) as u32,
        ..kernel
    };
    let hint = "Count the bars stacked in one SM. That many blocks fit in its shared memory, and \
                one more doesn't.";
    let parts = vec![Part::any_of(label, "KiB", least..=most)];
    problem(
        &clue,
        timeline,
        parts,
        hint,
        steps,
        machine.running(vec![kernel]),
    )
}

/// Every form asks for the grid first.
fn problem(
    clue: &str,
    timeline: Timeline,
    mut parts: Vec<Part>,
    hint: &str,
    mut solution: Vec<String>,
    scenario: Scenario,
) -> Problem {
    let blocks = timeline.bars.len() as u64;
    let on = |sm| {
        timeline
            .bars
            .iter()
            .filter(|bar| bar.sm == sm)
            .count()
            .to_string()
    };
    let sum = joined((0..timeline.sms).map(on), " + ");
    solution.insert(
        0,
        format!("Each bar is a block. SM by SM, there are {sum} = {blocks}."),
    );
    parts.insert(0, Part::count(GRID, "blocks", blocks));
    Problem {
        statement: vec![
            Passage::Text(format!(
                "This timeline shows one whole kernel, with a bar for each block. {clue}"
            )),
            Passage::Timeline(timeline),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts,
        hint: hint.to_owned(),
        solution,
        scenario: Some(scenario),
    }
}
