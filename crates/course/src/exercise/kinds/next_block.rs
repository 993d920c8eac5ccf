//! Which SM of a busy GPU takes the next block.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Arithmetic, Kernel};
use blockwave_sim::text::plural;

use crate::exercise::machine::{Machine, WARP, floor_sum, joined, listed, timed};
use crate::exercise::{Chip, Dice, Part, Passage, Problem, Resident};

const LEAVES_US: u64 = 20;
const B_LAUNCH_US: f64 = 30.0;
const C_LAUNCH_US: f64 = 60.0;
const STAYS_US: u64 = 150;

/// Kernel A filled the GPU and some of its blocks left. Then came B, and now comes C.
struct Situation {
    machine: Machine,
    a_threads: u64,
    /// For each SM.
    a_staying: Vec<u64>,
    b_threads: u64,
    b_blocks: u64,
    c_threads: u64,
    chip: Chip,
}

pub(super) const FORMS: &[&str] = &["Any SM with room", "Most room", "Most room, again"];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    let by_most_room = dice.form != 0;
    let must_wait = dice.one_in(14);
    let (situation, rooms, right) = dice.until(|dice| {
        let situation = Situation::draw(dice)?;
        let rooms = situation.rooms(situation.c_threads);
        let most = rooms.iter().copied().max()?;
        let least = if by_most_room { most.max(1) } else { 1 };
        let right: Vec<usize> = (0..rooms.len()).filter(|&sm| rooms[sm] >= least).collect();
        let is_worth_it = right.is_empty() == must_wait && 2 * right.len() <= rooms.len();
        is_worth_it.then_some((situation, rooms, right))
    });
    let Situation {
        machine, c_threads, ..
    } = situation;
    let rule = if by_most_room {
        "Use the rule observed on real GPUs: a block goes to the SM that could take the most \
         further blocks of its kernel. If SMs tie, any of them is right."
    } else {
        "Use only what CUDA promises: a block goes, whole, to some SM with room for it. Any such \
         SM is right."
    };
    let mut options: Vec<String> = (0..machine.sms).map(|sm| format!("SM {sm}")).collect();
    let names = joined(right.iter().map(|&sm| options[sm].clone()), " or ");
    let right = if must_wait {
        vec![options.len()]
    } else {
        right
    };
    options.push("None: it waits".to_owned());
    let total: u64 = rooms.iter().sum();
    let free_warps: u64 = situation
        .chip
        .sms
        .iter()
        .map(|sm| situation.free_warps(sm))
        .sum();

    let mut solution = situation.room_workings();
    solution.push(match (must_wait, by_most_room) {
        (true, _) => "A block can't be split between SMs, so it waits for a block to end.".into(),
        (_, true) => format!("The most room is on {names}."),
        (_, false) => format!("It may go to {names}. Correct code depends on no such choice."),
    });
    solution.push(format!(
        "So {} = {total} blocks of C could start now.",
        joined(rooms.iter().map(u64::to_string), " + ")
    ));
    Problem {
        statement: vec![
            Passage::Text(format!(
                "Kernels A and B are running. Kernel C now launches from another stream, with \
                 {c_threads} threads in a block. An SM holds at most {} warps and {} blocks, and \
                 nothing else limits.",
                machine.warps_per_sm(),
                machine.block_cap
            )),
            Passage::text(rule),
            Passage::Chip(situation.chip.clone()),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::choice("Which SM takes the first block of C?", &options, right)
                .explained(rooms.iter().map(why_not)),
            Part::count(
                "How many blocks of C could start now, on all SMs together?",
                "blocks",
                total,
            )
            .slip(
                free_warps / c_threads.div_ceil(WARP),
                "Free warps on different SMs can't be pooled, and the block cap counts too.",
            ),
        ],
        hint: "Turn C's threads into whole warps. For each SM, count the free warps and see how \
               many blocks of C they hold. Then check the block cap."
            .into(),
        solution,
        scenario: Some(situation.scenario(total + 1)),
    }
}

fn why_not(room: &u64) -> String {
    match room {
        0 => "That SM has no room for a whole block of C.".to_owned(),
        _ => format!(
            "That SM has room for {} of C, but another has room for more.",
            plural(*room, "block")
        ),
    }
}

impl Situation {
    fn draw(dice: &mut Dice) -> Option<Self> {
        let machine = Machine {
            sms: dice.pick(&[4, 4, 6]),
            threads_per_sm: dice.pick(&[1024, 1536]),
            block_cap: dice.pick(&[6, 8]),
        };
        let a_threads = dice.pick(&[128, 192, 256, 320, 384]);
        let a_fit = machine.fit(a_threads);
        let a_staying: Vec<u64> = (0..machine.sms).map(|_| dice.within(1..=a_fit)).collect();
        let a_block = Resident {
            kernel: 0,
            warps: a_threads / WARP,
        };
        let mut situation = Self {
            machine,
            a_threads,
            b_threads: dice.pick(&[96, 160, 224, 288]),
            b_blocks: dice.within(2..=machine.sms),
            c_threads: dice.pick(&[64, 100, 128, 150, 192, 200, 256, 300, 384, 512]),
            chip: Chip {
                warps_per_sm: machine.warps_per_sm(),
                sms: a_staying
                    .iter()
                    .map(|&blocks| vec![a_block; blocks as usize])
                    .collect(),
            },
            a_staying,
        };
        for _ in 0..situation.b_blocks {
            let rooms = situation.rooms(situation.b_threads);
            let most = rooms.iter().max().filter(|&&most| most > 0)?;
            let sm = rooms.iter().position(|room| room == most)?;
            let warps = situation.b_threads / WARP;
            situation.chip.sms[sm].push(Resident { kernel: 1, warps });
        }
        Some(situation)
    }

    fn free_warps(&self, sm: &[Resident]) -> u64 {
        self.chip.warps_per_sm - sm.iter().map(|block| block.warps).sum::<u64>()
    }

    /// How many more such blocks each SM could take.
    fn rooms(&self, threads: u64) -> Vec<u64> {
        let room = |sm: &Vec<Resident>| {
            let by_warps = self.free_warps(sm) / threads.div_ceil(WARP);
            by_warps.min(self.machine.block_cap - sm.len() as u64)
        };
        self.chip.sms.iter().map(room).collect()
    }

    fn room_workings(&self) -> Vec<String> {
        let warps = self.c_threads.div_ceil(WARP);
        let mut steps = vec![format!("A block of C needs {warps} whole warps.")];
        for (index, (sm, room)) in self
            .chip
            .sms
            .iter()
            .zip(self.rooms(self.c_threads))
            .enumerate()
        {
            let free = self.free_warps(sm);
            let cap = if room < free / warps {
                format!(", but the block cap leaves room for {room}")
            } else {
                String::new()
            };
            let (free, sum) = (plural(free, "free warp"), floor_sum(free, warps));
            steps.push(format!("SM {index} has {free}: {sum}{cap}."));
        }
        steps
    }

    fn scenario(&self, c_blocks: u64) -> Scenario {
        let a_times: Vec<u64> = (0..self.machine.fit(self.a_threads))
            .flat_map(|slot| {
                let time = move |&staying| if slot < staying { STAYS_US } else { LEAVES_US };
                self.a_staying.iter().map(time)
            })
            .collect();
        let launch = |name: &str, stream, launch_us, kernel| Kernel {
            name: Some(name.to_owned()),
            stream,
            launch_us,
            ..kernel
        };
        Scenario {
            title: Some(format!(
                "A and B set the scene. Watch C launch at {C_LAUNCH_US} µs"
            )),
            ..self.machine.running(vec![
                launch("A", 1, 0.0, listed(self.a_threads, &a_times)),
                launch(
                    "B",
                    2,
                    B_LAUNCH_US,
                    timed(self.b_blocks, self.b_threads, 120),
                ),
                launch("C", 3, C_LAUNCH_US, timed(c_blocks, self.c_threads, 100)),
            ])
        }
    }
}
