//! Blocks that wait for another block.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Arithmetic, FlagWait, Kernel, Scheduler};
use blockwave_sim::text::plural;

use super::batch_time::{BATCH_RULE, DYNAMIC_RULE};
use crate::exercise::machine::{Machine, ceil_sum, timed};
use crate::exercise::{Dice, Part, Passage, Problem};

pub(super) const FORMS: &[&str] = &["Dynamic scheduler", "Dynamic, again", "Batch scheduler"];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    let is_batch = dice.form == 2;
    let machine = Machine::draw(dice, 3..=10);
    let threads = dice.pick(&[128, 192, 256, 384, 512, 1024]);
    let (fit, slots) = (machine.fit(threads), machine.slots(threads));
    let blocks = dice.within(2 * slots + 2..=3 * slots);
    let (below, above) = (
        dice.within(slots / 2..=slots - 1),
        dice.within(slots..=2 * slots),
    );
    let near_the_limit = dice.pick(&[below, slots - 1, slots, above]);
    let (waiting, setter) = if is_batch {
        (dice.within(1..=near_the_limit.min(4)), near_the_limit)
    } else {
        (near_the_limit, dice.within(near_the_limit..=blocks - 1))
    };
    let slots_needed = 1 + if is_batch { setter } else { waiting };
    let hangs = slots < slots_needed;
    let (name, rule, scheduler) = if is_batch {
        ("batch", BATCH_RULE, Scheduler::Batch)
    } else {
        ("dynamic", DYNAMIC_RULE, Scheduler::Dynamic)
    };
    Problem {
        statement: vec![
            Passage::Text(format!(
                "`kernel<<<{blocks}, {threads}>>>` runs under a {name} scheduler. A block keeps \
                 its place on an SM until it ends, even while it spins."
            )),
            Passage::Code(format!(
                "if (blockIdx.x == {setter}) atomicExch(&flag, 1);\n\
                 if (blockIdx.x < {waiting}) while (atomicAdd(&flag, 0) == 0) {{}}\nwork();"
            )),
            machine.passage(),
            Passage::rules(&[rule]),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count("How many blocks can be resident at once?", "blocks", slots),
            Part::choice(
                "What happens?",
                &["It finishes", "It deadlocks"],
                [usize::from(hangs)],
            ),
            Part::count(
                "What is the fewest such SMs on which it finishes?",
                "SMs",
                slots_needed.div_ceil(fit),
            ),
        ],
        hint: format!(
            "The spinning blocks never leave until block {setter} starts. Is there any way for it \
             to get a slot?"
        ),
        solution: vec![
            machine.slots_working(threads),
            reason(is_batch, hangs, [slots, waiting, setter]),
            format!(
                "It needs {slots_needed} slots, {}. The number of SMs is {}.",
                if is_batch {
                    "to bring the setter into the first batch"
                } else {
                    "one more than the blocks that spin"
                },
                ceil_sum(slots_needed, fit)
            ),
            "A GPU may run blocks in any order, so such code is unsafe even where it finishes."
                .into(),
        ],
        scenario: Some(Scenario {
            scheduler: Some(scheduler),
            ..machine.running(vec![Kernel {
                wait: Some(FlagWait {
                    blocks: waiting,
                    for_block: setter,
                }),
                ..timed(blocks, threads, 100)
            }])
        }),
    }
}

fn reason(is_batch: bool, hangs: bool, [slots, waiting, setter]: [u64; 3]) -> String {
    let last = slots - 1;
    match (is_batch, hangs) {
        (true, true) => format!(
            "The first batch is blocks 0 to {last}. Block {setter} is in a later one, which can't \
             start while block 0 spins. That is a deadlock."
        ),
        (true, false) => format!(
            "The first batch is blocks 0 to {last}. Block {setter} is in it and sets the flag, so \
             the kernel finishes."
        ),
        (false, true) => format!(
            "Blocks 0 to {last} take every slot, and all of them spin. None ends, so block \
             {setter} never starts. That is a deadlock."
        ),
        (false, false) => format!(
            "The spinning blocks hold {waiting} of the slots, which leaves {}. The other blocks \
             pass through there until block {setter} sets the flag, so the kernel finishes.",
            plural(slots - waiting, "slot")
        ),
    }
}
