//! Several processes on one GPU: one after another, time-sliced, or under MPS.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Arithmetic, Kernel, Process, Sharing};
use blockwave_sim::text::{count, plural};

use super::mps_sms::client;
use crate::exercise::machine::{Machine, ceil_sum, joined, timed};
use crate::exercise::{Dice, Part, Passage, Problem};

const NAMES: [&str; 4] = ["A", "B", "C", "D"];
const SLICE_US: u64 = 1000;
const SERIAL: &str = "How long do they take, run one after another?";
const SLICED: &str = "How long do they take, started together and time-sliced?";
const SLICING_RULE: &str = "Time-slicing gives one process the whole GPU for 1,000 µs, or until it \
    has no kernel left. Then its blocks pause and the next has a turn. A goes first, and \
    switching is free.";
const MPS_RULE: &str = "MPS (Multi-Process Service) lets blocks of different processes be \
    resident together, in any free slots.";

pub(super) const FORMS: &[&str] = &[
    "All three ways",
    "Taking turns",
    "Tasks with CPU work",
    "Capped clients",
];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    let machine = Machine::small(dice.pick(&[4, 8, 12]));
    let threads = dice.pick(&[256, 512]);
    match dice.form {
        0 => three_ways(dice, machine, threads),
        1 => taking_turns(dice, machine, threads),
        2 => with_cpu_work(dice, machine, threads),
        _ => with_caps(dice, machine, threads),
    }
}

fn three_ways(dice: &mut Dice, machine: Machine, threads: u64) -> Problem {
    let slots = machine.slots(threads);
    let (tasks, blocks) = (dice.within(2..=4), dice.within(2..=slots + slots / 2));
    let block_us = dice.pick(&[100, 150, 200, 250, 400]);
    let serial_us = tasks * blocks.div_ceil(slots) * block_us;
    let mps_us = (tasks * blocks).div_ceil(slots) * block_us;
    let kernels = vec![timed(blocks, threads, block_us); tasks as usize];
    Problem {
        statement: vec![
            Passage::Text(format!(
                "{tasks} processes each run `kernel<<<{blocks}, {threads}>>>` once, and every \
                 block takes {block_us} µs."
            )),
            machine.passage(),
            Passage::rules(&[SLICING_RULE, MPS_RULE]),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::time(SERIAL, serial_us),
            Part::time(SLICED, serial_us).slip(mps_us, "Time-sliced processes never overlap."),
            Part::time("How long do they take, started together under MPS?", mps_us),
        ],
        hint:
            "Find one process's time alone. Under which scheme can another process use the slots \
               that it leaves empty?"
                .into(),
        solution: vec![
            machine.slots_working(threads),
            format!(
                "The number of waves for one process is {}. So {tasks} in a row take {} µs.",
                ceil_sum(blocks, slots),
                count(serial_us)
            ),
            "With time-slicing, a process has the whole GPU even if it fills little of it, so the total \
             is the same."
                .into(),
            format!(
                "Under MPS all the blocks share waves: {}, which take {} µs.",
                ceil_sum(tasks * blocks, slots),
                count(mps_us)
            ),
        ],
        scenario: Some(shared(machine, Sharing::Mps, &Process::default(), kernels)),
    }
}

fn taking_turns(dice: &mut Dice, machine: Machine, threads: u64) -> Problem {
    let tasks = dice.within(2..=3) as usize;
    let first_us = dice.within(11..=29) * 100;
    let mut times_us = vec![first_us];
    times_us.extend((1..tasks).map(|_| dice.within(3..=28) * 100));
    let blocks = machine.slots(threads) / tasks as u64;
    let (mut left_us, mut ends_us) = (times_us.clone(), vec![0; tasks]);
    let (mut now_us, mut turns) = (0, Vec::new());
    while left_us.iter().any(|&left| left > 0) {
        for (task, left) in left_us
            .iter_mut()
            .enumerate()
            .filter(|(_, left)| **left > 0)
        {
            let turn_us = SLICE_US.min(*left);
            (*left, now_us) = (*left - turn_us, now_us + turn_us);
            ends_us[task] = now_us;
            let done = if *left == 0 { " (done)" } else { "" };
            turns.push(format!("{} until {}{done}", NAMES[task], count(now_us)));
        }
    }
    let longest_us = times_us.iter().copied().max().unwrap_or(0);
    let each =
        (NAMES.iter().zip(&times_us)).map(|(name, &us)| format!("{} µs for {name}", count(us)));
    let kernels = times_us
        .iter()
        .map(|&us| timed(blocks, threads, us))
        .collect();
    Problem {
        statement: vec![
            Passage::Text(format!(
                "{tasks} processes each launch `kernel<<<{blocks}, {threads}>>>` at time 0. A \
                 block needs {}.",
                joined(each, ", ")
            )),
            machine.passage(),
            Passage::rules(&[SLICING_RULE, MPS_RULE]),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::time("Time-sliced, when does A finish?", ends_us[0]).slip(
                first_us,
                "A's blocks make no progress during the others' turns.",
            ),
            Part::time("Time-sliced, when does B finish?", ends_us[1]),
            Part::time("Under MPS, when have all finished?", longest_us),
        ],
        hint: "Write down the turns in order, with the time that each process still needs.".into(),
        solution: vec![
            format!("These are the turns, in µs: {}.", turns.join("; ")),
            machine.slots_working(threads),
            format!(
                "Under MPS all {} blocks are resident from the start, so the longest decides: {} \
                 µs.",
                blocks * tasks as u64,
                count(longest_us)
            ),
        ],
        scenario: Some(shared(
            machine,
            Sharing::TimeSlice,
            &Process::default(),
            kernels,
        )),
    }
}

fn with_cpu_work(dice: &mut Dice, machine: Machine, threads: u64) -> Problem {
    let (tasks, rounds) = (dice.within(2..=3), dice.within(2..=4));
    let (cpu_us, gpu_us) = (dice.within(1..=9) * 100, dice.within(1..=6) * 100);
    let serial_us = tasks * rounds * (cpu_us + gpu_us);
    let others_us = (tasks - 1) * gpu_us;
    let (sliced_us, sum) = if cpu_us >= others_us {
        let why =
            "fit inside one task's CPU work, so only the first round waits. The last task ends at";
        let sum = format!(
            "{why} {} + {rounds} × ({cpu_us} + {gpu_us})",
            count(others_us)
        );
        (others_us + rounds * (cpu_us + gpu_us), sum)
    } else {
        let why = "outlast one task's CPU work, so once started the GPU never idles. That makes";
        let sum = format!("{why} {cpu_us} + {tasks} × {rounds} × {gpu_us}");
        (cpu_us + tasks * rounds * gpu_us, sum)
    };
    let process = Process {
        cpu_us: cpu_us as f64,
        repeat: Some(rounds as u32),
        ..Process::default()
    };
    let kernels = vec![timed(machine.slots(threads), threads, gpu_us); tasks as usize];
    Problem {
        statement: vec![
            Passage::Text(format!(
                "There are {tasks} tasks, each a process with a CPU core of its own. A task does \
                 {rounds} rounds. In a round it works on the CPU for {cpu_us} µs, then runs a \
                 kernel that fills the GPU for {gpu_us} µs, and waits for it. Count from the start \
                 of the first CPU work."
            )),
            Passage::rules(&[SLICING_RULE]),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::time(SERIAL, serial_us),
            Part::time(SLICED, sliced_us).slip(
                serial_us,
                "One task can use the GPU while another works on its CPU.",
            ),
        ],
        hint: "Draw a row for each task. CPU work overlaps freely, but only one kernel runs at a \
               time."
            .into(),
        solution: vec![
            format!(
                "In a row, they take {tasks} × {rounds} × ({cpu_us} + {gpu_us}) = {} µs.",
                count(serial_us)
            ),
            format!(
                "Together, the others' {} µs of kernels in a round {sum} = {} µs.",
                count(others_us),
                count(sliced_us)
            ),
            "The gain comes only from filling the GPU's idle time. No kernel runs faster.".into(),
        ],
        scenario: Some(shared(machine, Sharing::TimeSlice, &process, kernels)),
    }
}

fn with_caps(dice: &mut Dice, machine: Machine, threads: u64) -> Problem {
    let percent = dice.pick(&[25, 50, 75]);
    let (slots, block_us) = (machine.slots(threads), dice.pick(&[50, 100, 200]));
    let tasks = [percent, 100 - percent].map(|percent| (percent, dice.within(2..=2 * slots)));
    let room = |percent| slots * percent / 100;
    let capped_us = tasks.map(|(percent, blocks)| blocks.div_ceil(room(percent)) * block_us);
    let alone_us = tasks.map(|(_, blocks)| blocks.div_ceil(slots) * block_us);
    let (sliced_us, mps_us) = (alone_us[0] + alone_us[1], capped_us[0].max(capped_us[1]));
    let [(_, a_blocks), (b_percent, b_blocks)] = tasks;
    let mut solution = vec![
        machine.slots_working(threads),
        format!(
            "With time-slicing, their times add up. Their waves are {} and {}, which take {} µs.",
            ceil_sum(a_blocks, slots),
            ceil_sum(b_blocks, slots),
            count(sliced_us)
        ),
    ];
    solution.extend((0..2).map(|task| {
        let (percent, blocks) = tasks[task];
        format!(
            "Under MPS, {} has {} with {} slots. Its waves are {}, which take {} µs.",
            NAMES[task],
            plural(machine.sms * percent / 100, "SM"),
            room(percent),
            ceil_sum(blocks, room(percent)),
            count(capped_us[task])
        )
    }));
    solution.push("They run side by side, so the slower decides. Its cap holds to the end.".into());
    let kernels = tasks
        .map(|(_, blocks)| timed(blocks, threads, block_us))
        .into();
    Problem {
        statement: vec![
            Passage::Text(format!(
                "Process A runs {a_blocks} blocks and process B runs {b_blocks}. Every block has \
                 {threads} threads and takes {block_us} µs. Under MPS (Multi-Process Service), A \
                 is capped at {percent}% of the SMs and B at {b_percent}%, and they get different \
                 SMs."
            )),
            machine.passage(),
            Passage::rules(&[SLICING_RULE]),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::time(
                "How long do they take time-sliced, with no caps?",
                sliced_us,
            ),
            Part::time("How long do they take under MPS, with the caps?", mps_us).slip(
                capped_us[0] + capped_us[1],
                "Under MPS they run at the same time.",
            ),
        ],
        hint: "Under MPS, treat each process as alone on a smaller GPU.".into(),
        solution,
        scenario: Some(Scenario {
            processes: vec![client("A", percent), client("B", b_percent)],
            ..shared(machine, Sharing::Mps, &Process::default(), kernels)
        }),
    }
}

/// A process like `process` for each kernel.
fn shared(machine: Machine, sharing: Sharing, process: &Process, kernels: Vec<Kernel>) -> Scenario {
    let mut scenario = machine.running(kernels);
    scenario.sharing = Some(sharing);
    let way = match sharing {
        Sharing::Mps => "under MPS",
        Sharing::TimeSlice => "time-sliced",
    };
    scenario.title = Some(format!("It starts {way}. Change the sharing to compare"));
    for (kernel, name) in scenario.kernels.iter_mut().zip(NAMES) {
        let name = Some(name.to_owned());
        (kernel.name, kernel.process) = (name.clone(), name.clone());
        scenario.processes.push(Process {
            name,
            ..process.clone()
        });
    }
    scenario
}
