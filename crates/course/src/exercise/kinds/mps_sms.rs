//! From an MPS percentage to SMs, and back.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Arithmetic, Kernel, Process};
use blockwave_sim::text::{count, decimal, plural};

use crate::exercise::machine::{Machine, ceil_sum, on_preset, timed};
use crate::exercise::{Dice, Part, Passage, Problem};

const SMS_PER_TPC: u64 = 2;
const AFTER_TWO_WAVES_US: f64 = 220.0;

#[derive(Clone, Copy)]
pub(super) struct Card {
    preset: &'static str,
    pub name: &'static str,
    pub sms: u64,
    /// The fewest SMs that a client gets.
    floor: u64,
}

#[rustfmt::skip]
pub(super) const CARDS: [Card; 5] = [
    Card { preset: "v100", name: "a Tesla V100", sms: 80, floor: 2 },
    Card { preset: "t4", name: "a Tesla T4", sms: 40, floor: 2 },
    Card { preset: "a100", name: "an A100", sms: 108, floor: 2 },
    Card { preset: "l4", name: "an L4", sms: 58, floor: 2 },
    Card { preset: "h100-sxm", name: "an H100", sms: 132, floor: 8 },
];

pub(super) const FORMS: &[&str] = &[
    "Two clients",
    "Time under a cap",
    "The percentage for some SMs",
    "A cap reserves nothing",
];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    let card = dice.pick(&CARDS);
    match dice.form {
        0 => two_clients(card, [dice.within(2..=45), dice.within(30..=95)]),
        1 => time_under_a_cap(dice),
        2 => percentage_for(card, dice.within(card.floor + 1..=card.sms - 4)),
        _ => only_a_cap(card, dice.within(10..=70)),
    }
}

fn two_clients(card: Card, percents: [u64; 2]) -> Problem {
    let part = |name, percent| card.part(format!("How many SMs does {name} see?"), percent);
    // Side by side, B would find some of its SMs full of A's blocks, and seem to have fewer.
    let mut scenario = card.running(&percents);
    scenario.kernels[0].blocks = Some((2 * card.sms_at(percents[0])).into());
    scenario.kernels[1].launch_us = AFTER_TWO_WAVES_US;
    scenario.title =
        Some("B runs after A here, so that each fills all the SMs that it sees".to_owned());
    Problem {
        statement: card.statement(&format!(
            "Client A is capped at {}% and client B at {}%.",
            percents[0], percents[1]
        )),
        arithmetic: Some(Arithmetic::Hardware),
        parts: vec![part("A", percents[0]), part("B", percents[1])],
        hint: "Take each client alone: the caps need not add up to 100.".into(),
        solution: vec![
            format!("A: {}", card.working(percents[0])),
            format!("B: {}", card.working(percents[1])),
            "Each cap stands alone. It reserves nothing, and clients can share an SM.".into(),
        ],
        scenario: Some(scenario),
    }
}

fn percentage_for(card: Card, wanted: u64) -> Problem {
    let needed = wanted.next_multiple_of(SMS_PER_TPC);
    let percent = (100 * needed).div_ceil(card.sms);
    Problem {
        statement: card.statement(&format!("A client must see at least {wanted} SMs.")),
        arithmetic: Some(Arithmetic::Hardware),
        parts: vec![
            Part::count(
                "What is the smallest whole percentage that does it?",
                "%",
                percent,
            )
            .slip(
                (100 * wanted).div_ceil(card.sms),
                "That is rounded down, and gives one TPC too few.",
            ),
            card.part("How many SMs does it then see?".into(), percent),
        ],
        hint: "First round the SMs up to whole TPCs. Then find the percentage, and round that up."
            .into(),
        solution: vec![
            format!("SMs come in pairs, so the share must reach {needed}."),
            format!(
                "As a whole percentage, that is {}.",
                ceil_sum(100 * needed, card.sms)
            ),
            card.working(percent),
            format!("One less falls short. {}", card.working(percent - 1)),
        ],
        scenario: Some(card.running(&[percent])),
    }
}

fn only_a_cap(card: Card, percent: u64) -> Problem {
    let mut scenario = card.running(&[percent, 100]);
    scenario.kernels.remove(0);
    // The controls and the table of tasks are about the first process.
    scenario.processes.reverse();
    scenario.processes[0].mps_percent = None;
    scenario.title = Some("Only B runs, because A has launched nothing".to_owned());
    Problem {
        statement: card.statement(&format!(
            "Client A is capped at {percent}%. It is connected, but has launched nothing. Client B \
             has no cap, and launches a very large grid."
        )),
        arithmetic: Some(Arithmetic::Hardware),
        parts: vec![
            card.part("How many SMs does A see?".into(), percent),
            Part::count("How many SMs can B's blocks use?", "SMs", card.sms).slip(
                card.sms - card.sms_at(percent),
                "That treats A's SMs as set aside for it.",
            ),
        ],
        hint: "Does a cap say what a client is sure to get, or the most that it may take?".into(),
        solution: vec![
            card.working(percent),
            format!(
                "A cap only holds A back. Nothing is reserved, so B can use all {}.",
                card.sms
            ),
        ],
        scenario: Some(scenario),
    }
}

fn time_under_a_cap(dice: &mut Dice) -> Problem {
    let machine = Machine::draw(dice, 8..=20);
    let (threads, block_us) = (dice.pick(&[256, 512, 1024]), dice.pick(&[20, 50, 100, 200]));
    let (percent, blocks) = (dice.within(3..=18) * 5, dice.within(4..=30) * 5);
    let capped = Machine {
        sms: machine.sms * percent / 100,
        ..machine
    };
    let time_us = |machine: Machine| blocks.div_ceil(machine.slots(threads)) * block_us;
    Problem {
        statement: vec![
            Passage::Text(format!(
                "A client of MPS (Multi-Process Service) is capped at {percent}%, which on this \
                 GPU is rounded down to whole SMs. It runs `kernel<<<{blocks}, {threads}>>>` \
                 alone, and every block takes {block_us} µs."
            )),
            machine.passage(),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count("How many SMs may it use?", "SMs", capped.sms),
            Part::time("How long does the kernel take?", time_us(capped)).slip(
                time_us(machine),
                "The cap holds even when the other SMs are idle.",
            ),
        ],
        hint: "Once you have the SMs, it is a waves problem on a smaller GPU.".into(),
        solution: vec![
            format!(
                "{percent}% of {} SMs, rounded down, is {}.",
                machine.sms, capped.sms
            ),
            capped.slots_working(threads),
            format!(
                "The number of waves is {}, so it takes {} µs. With no cap it would take {} µs.",
                ceil_sum(blocks, capped.slots(threads)),
                count(time_us(capped)),
                count(time_us(machine))
            ),
        ],
        scenario: Some(Scenario {
            processes: vec![client("A", percent)],
            ..machine.running(vec![timed(blocks, threads, block_us)])
        }),
    }
}

impl Card {
    pub fn sms_at(self, percent: u64) -> u64 {
        self.in_whole_tpcs(percent).max(self.floor)
    }

    fn in_whole_tpcs(self, percent: u64) -> u64 {
        percent * self.sms / (100 * SMS_PER_TPC) * SMS_PER_TPC
    }

    pub fn rule(self) -> String {
        format!(
            "A percentage of the SMs is rounded down to whole TPCs (pairs of SMs), but never below \
             {} SMs.",
            self.floor
        )
    }

    pub fn working(self, percent: u64) -> String {
        let exact = decimal((percent * self.sms) as f64 / 100.0, 2);
        let rounded = self.in_whole_tpcs(percent);
        let floor = match self.floor {
            floor if rounded < floor => format!(" A client gets at least {floor}."),
            _ => String::new(),
        };
        let (all, rounded) = (self.sms, plural(rounded, "SM"));
        format!("{percent}% of {all} is {exact}, which in whole pairs is {rounded}.{floor}")
    }

    fn part(self, label: String, percent: u64) -> Part {
        Part::count(label, "SMs", self.sms_at(percent))
            .slip(
                self.in_whole_tpcs(percent),
                "That is below the least that a client gets.",
            )
            .slip(percent * self.sms / 100, "SMs are handed out in pairs.")
    }

    fn statement(self, situation: &str) -> Vec<Passage> {
        vec![
            Passage::Text(format!(
                "MPS (Multi-Process Service) runs under Linux, on {} with {} SMs. {situation}",
                self.name, self.sms
            )),
            Passage::Rules(vec![self.rule()]),
        ]
    }

    /// A client for each percentage, each with blocks enough to show its cap.
    pub fn running(self, percents: &[u64]) -> Scenario {
        let names = ["A", "B"].into_iter().zip(percents);
        let processes: Vec<Process> = names
            .map(|(name, &percent)| client(name, percent))
            .collect();
        let kernel = |process: &Process| Kernel {
            name: process.name.clone(),
            process: process.name.clone(),
            ..timed(2 * self.sms, 1024, 100)
        };
        Scenario {
            gpu: on_preset(self.preset),
            kernels: processes.iter().map(kernel).collect(),
            processes,
            ..Scenario::default()
        }
    }
}

pub(super) fn client(name: &str, percent: u64) -> Process {
    Process {
        name: Some(name.to_owned()),
        mps_percent: Some(percent as f64),
        ..Process::default()
    }
}
