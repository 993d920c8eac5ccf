//! Waves, the tail and the finish time of one kernel.

use blockwave_sim::scenario::Arithmetic;
use blockwave_sim::text::{count, decimal, percent};

use crate::exercise::machine::{Machine, ceil_sum, end_us, listed, stays, timed, times_table};
use crate::exercise::{Dice, Part, Passage, Problem};

const FINISH: &str = "When does the kernel finish?";

struct Launch {
    machine: Machine,
    blocks: u64,
    threads: u64,
    block_us: u64,
    slots: u64,
    waves: u64,
}

pub(super) const FORMS: &[&str] = &[
    "Finish time",
    "Fractional waves and the tail",
    "Uneven blocks",
    "A deadline",
];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    let machine = Machine::draw(dice, 3..=16);
    let threads = dice.pick(&[64, 128, 192, 200, 256, 384, 512, 1024]);
    let (slots, waves) = (machine.slots(threads), dice.within(2..=6));
    let anywhere = dice.within(1..=slots);
    let launch = Launch {
        machine,
        blocks: (waves - 1) * slots
            + dice.pick(&[1, slots, anywhere, anywhere, anywhere, anywhere]),
        threads,
        block_us: dice.pick(&[20, 25, 40, 50, 80, 100, 150, 200]),
        slots,
        waves,
    };
    match dice.form {
        0 => launch.finish_time(),
        1 => launch.tail(),
        2 => uneven(dice),
        _ => launch.deadline(dice.within(1..=waves - 1)),
    }
}

impl Launch {
    fn finish_time(&self) -> Problem {
        let parts = vec![
            Part::count(
                "How many blocks can be resident at once?",
                "blocks",
                self.slots,
            )
            .slip(
                self.machine.fit(self.threads),
                "That is for one SM. Count them all.",
            ),
            Part::count(
                "How many waves run, counting a partial one?",
                "waves",
                self.waves,
            )
            .slip(
                self.blocks / self.slots,
                "The blocks that are left over need a wave too.",
            ),
            self.finish_part(),
        ];
        let hint = "A wave is as many blocks as the whole GPU holds at once. A partial wave takes \
                    as long as a full one.";
        self.problem(parts, hint, Vec::new())
    }

    fn tail(&self) -> Problem {
        let last = self.blocks - (self.waves - 1) * self.slots;
        let exact = self.blocks as f64 / self.slots as f64;
        let label = "A profiler gives waves as blocks ÷ blocks resident at once. What does it \
                     give, to two decimals?";
        let parts = vec![
            Part::quantity(label, "waves", exact, 0.01),
            Part::share(
                "How full is the GPU in the last wave, as a share of the blocks that it could hold?",
                last,
                self.slots,
            ),
            self.finish_part(),
        ];
        let more = vec![format!(
            "A profiler gives {} ÷ {} = {} waves. The last wave fills {last} of the {1} slots, or \
             {}.",
            count(self.blocks),
            self.slots,
            decimal(exact, 2),
            percent(last as f64 / self.slots as f64)
        )];
        let hint = "A slot is room for one block. Find the slots on the whole GPU, then see what \
                    the full waves leave over.";
        self.problem(parts, hint, more)
    }

    fn deadline(&self, waves: u64) -> Problem {
        let (fit, largest) = (self.machine.fit(self.threads), self.waves * self.slots);
        let deadline = count(waves * self.block_us);
        let parts = vec![
            self.finish_part(),
            Part::count(
                "What is the largest grid that finishes at that same time?",
                "blocks",
                largest,
            ),
            Part::count(
                format!(
                    "With the grid as launched, what is the fewest SMs that finish by {deadline} µs?"
                ),
                "SMs",
                self.blocks.div_ceil(waves * fit),
            ),
        ];
        let more = vec![
            format!(
                "Filling the last wave takes no more time, so the grid can have {} × {} = {} blocks.",
                self.waves,
                self.slots,
                count(largest)
            ),
            format!(
                "By {deadline} µs each slot runs {waves}, so each SM runs {waves} × {fit} = {}. \
                 The number of SMs needed is {}.",
                waves * fit,
                ceil_sum(self.blocks, waves * fit)
            ),
        ];
        let hint = "Time goes up in whole waves. For the last part, ask how many blocks one SM \
                    gets through by the deadline.";
        self.problem(parts, hint, more)
    }

    fn finish_part(&self) -> Part {
        Part::time(FINISH, self.waves * self.block_us)
            .slip(
                self.blocks * self.block_us,
                "Resident blocks run at the same time.",
            )
            .slip(
                (self.waves - 1) * self.block_us,
                "The last wave takes a whole block's time too.",
            )
    }

    fn problem(&self, parts: Vec<Part>, hint: &str, more: Vec<String>) -> Problem {
        let Self {
            machine,
            blocks,
            threads,
            block_us,
            slots,
            waves,
        } = *self;
        let mut solution = vec![
            machine.slots_working(threads),
            format!(
                "The number of waves, rounded up, is {}. Each takes {block_us} µs however full it is, so the kernel \
                 finishes at {waves} × {block_us} = {} µs.",
                ceil_sum(blocks, slots),
                count(waves * block_us)
            ),
        ];
        solution.extend(more);
        Problem {
            statement: vec![
                Passage::Text(format!(
                    "`kernel<<<{blocks}, {threads}>>>` starts at 0 on the GPU below. Every block \
                     takes {block_us} µs. Registers and shared memory don't limit."
                )),
                machine.passage(),
            ],
            arithmetic: Some(Arithmetic::Textbook),
            parts,
            hint: hint.to_owned(),
            solution,
            scenario: Some(machine.running(vec![timed(blocks, threads, block_us)])),
        }
    }
}

fn uneven(dice: &mut Dice) -> Problem {
    let (sms, threads) = dice.pick(&[(2, 1024), (3, 1024), (2, 512), (4, 1024)]);
    let machine = Machine::small(sms);
    let blocks = machine.slots(threads) + dice.within(3..=5);
    let times_us: Vec<u64> = (0..blocks).map(|_| dice.within(1..=9) * 10).collect();
    let bars = machine.place(threads, &times_us, false);
    let last = blocks - 1;
    Problem {
        statement: vec![
            Passage::Text(format!(
                "`kernel<<<{blocks}, {threads}>>>` starts at 0, and its blocks take the times \
                 below. They start in index order, each as soon as any SM has room."
            )),
            times_table(&times_us),
            machine.passage(),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::time(
                format!("When does block {last} start?"),
                bars[last as usize].start_us,
            ),
            Part::time(FINISH, end_us(&bars)).slip(
                end_us(&machine.place(threads, &times_us, true)),
                "That makes each wave wait for its slowest block. A slot is refilled at once.",
            ),
        ],
        hint: "Draw a row for each slot, and put each block in the row that ends first.".into(),
        solution: vec![
            machine.slots_working(threads),
            format!(
                "Each block takes the slot that is free first: {}.",
                stays(&bars)
            ),
            format!(
                "The last to end does so at {} µs. Waves are a way of counting, not a barrier.",
                end_us(&bars)
            ),
        ],
        scenario: Some(machine.running(vec![listed(threads, &times_us)])),
    }
}
