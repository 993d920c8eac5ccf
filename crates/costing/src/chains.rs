//! How long a warp alone takes over the instructions that are left, and which branches are dropped.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use blockwave_program::{Instruction, Register};

use crate::loops::{Loops, bit};
use crate::memory::{Region, Spot, may_write};
use crate::numbering::Numbered;
use crate::prices::{self, Price};
use crate::{Step, Subject};

/// A branch over at most so many instructions is dropped. Every warp then issues them, and the
/// lanes that would have jumped are switched off.
const MOST_PREDICATED: f32 = 8.0;
/// A warp that is alone issues an instruction about this often, even if none waits for another.
const LONE_WARP_CYCLES: f32 = 1.8;
/// The copies of a loop's body that overlap, where one doesn't need the other's result.
const MOST_OVERLAPPING: u32 = 4;
/// The loads that a thread has under way at once.
const MOST_IN_FLIGHT: u32 = 18;

struct Chains<'a> {
    subject: &'a Subject<'a>,
    loops: &'a Loops,
    numbered: &'a Numbered,
    steps: &'a mut [Step],
}

/// Turns each step's latency into what it adds to a warp's time, and says where loads wait. Gives
/// the most loads that are under way at once.
pub fn add(subject: &Subject, loops: &Loops, numbered: &Numbered, steps: &mut [Step]) -> u32 {
    let mut chains = Chains {
        subject,
        loops,
        numbered,
        steps,
    };
    let issued: Vec<f32> = chains.steps.iter().map(|step| step.price.issued).collect();
    let mut starts = BTreeSet::from([0, subject.code.len()]);
    for at in chains.drop_short_branches() {
        starts.extend(subject.target(at).into_iter().chain([at + 1]));
    }
    let barriers =
        (0..issued.len()).filter(|&at| matches!(subject.code[at], Instruction::Barrier { .. }));
    starts.extend(barriers.map(|at| at + 1));
    let stretches = starts.iter().zip(starts.iter().skip(1));
    let each = stretches.map(|(&start, &end)| {
        chains.time(start..end, &issued);
        chains.overlap_loads(start..end)
    });
    each.max().unwrap_or(0)
}

impl Chains<'_> {
    /// Gives the jumps that are left.
    fn drop_short_branches(&mut self) -> BTreeSet<usize> {
        let (subject, mut left) = (self.subject, BTreeSet::new());
        for at in (0..subject.code.len()).rev() {
            let Some(target) = subject.target(at) else {
                continue;
            };
            let is_jump = |at: usize| matches!(subject.code[at], Instruction::Jump { .. });
            // The first arm of an `if` with an `else` ends with a jump over the second.
            let arm_end = target.checked_sub(1).filter(|&it| it > at && is_jump(it));
            let arm_end = arm_end.filter(|&it| subject.target(it) >= Some(target));
            let end = arm_end.and_then(|it| subject.target(it)).unwrap_or(target);
            let skipped = at + 1..end.max(at + 1);
            let mut moved = Price::default();
            let is_short = skipped.clone().all(|it| {
                moved += self.steps[it].price * f32::from(u8::from(Some(it) != arm_end));
                moved.issued <= MOST_PREDICATED
                    && (Some(it) == arm_end || !left.contains(&it))
                    && !matches!(
                        subject.code[it],
                        Instruction::Barrier { .. } | Instruction::Atomic { .. }
                    )
            });
            let has_folded = self.steps[at].price.issued == 0.0;
            if target <= at || is_jump(at) || !is_short && !has_folded {
                left.insert(at);
            } else if !has_folded {
                if let Some(jump) = arm_end {
                    left.remove(&jump);
                    self.steps[jump].price = Price::default();
                }
                for step in &mut self.steps[skipped] {
                    let latency = step.price.latency;
                    step.price = Price {
                        latency,
                        ..Price::default()
                    };
                }
                self.steps[at].price += Price {
                    latency: 0.0,
                    ..moved
                };
                self.steps[at].price += prices::JUMP * -1.0;
            }
        }
        left
    }

    fn time(&mut self, stretch: Range<usize>, issued: &[f32]) {
        let innermost = self.loops.around(stretch.start).next();
        let overlapping = innermost.map_or(1, |it| self.loops.all[it].copies.min(MOST_OVERLAPPING));
        let (mut ready, mut longest) = (HashMap::<Register, f32>::new(), 0.0f32);
        for at in stretch.clone() {
            let mut instruction = self.subject.code[at];
            let result = self.numbered.results[at];
            let recurs = result.map_or(u64::MAX, |sum| self.numbered.values.recurs(sum));
            let is_serial = innermost.is_none_or(|number| recurs & bit(number) != 0);
            let price = &mut self.steps[at].price;
            let mut start = 0.0f32;
            instruction.each_operand(|it| start = start.max(ready.get(it).copied().unwrap_or(0.0)));
            let end = start + price.latency / if is_serial { 1.0 } else { overlapping as f32 };
            ready.extend(instruction.result().map(|to| (to, end)));
            price.latency = (end - longest).max(0.0);
            longest = longest.max(end);
        }
        if longest < LONE_WARP_CYCLES * issued[stretch.clone()].iter().sum::<f32>() {
            stretch.for_each(|at| self.steps[at].price.latency = LONE_WARP_CYCLES * issued[at]);
        }
    }

    /// Loads start together unless one needs another's result, or must follow a store.
    fn overlap_loads(&mut self, stretch: Range<usize>) -> u32 {
        let (code, numbered) = (self.subject.code, self.numbered);
        let is_load = |at: usize, steps: &[Step]| {
            let request = steps[at].request;
            code[at].result().is_some() && request.share > 0.0 && !request.skips_repeats
        };
        let loads = stretch
            .clone()
            .filter(|&at| is_load(at, self.steps))
            .count() as u32;
        // For each register, how many loads in a row its value waits for.
        let mut depths = HashMap::<Register, u32>::new();
        let (mut stored, mut deepest, mut most) = (Vec::<(Spot, u32)>::new(), 0, 0);
        for at in stretch {
            let (mut instruction, mut depth) = (code[at], 0);
            instruction.each_operand(|it| depth = depth.max(depths.get(it).copied().unwrap_or(0)));
            match numbered.spots[at] {
                Some(spot) if is_load(at, self.steps) => {
                    let before = stored.iter().filter(|it| self.overlap(it.0, spot));
                    depth = 1 + before.map(|it| it.1).fold(depth, u32::max);
                    let rounds = self.rounds_in_flight(at, spot, MOST_IN_FLIGHT / loads);
                    if depth > deepest || spot.is_volatile {
                        self.steps[at].request.waits = 1.0 / rounds as f32;
                    }
                    (deepest, most) = (deepest.max(depth), most.max(rounds * loads));
                }
                Some(spot) if may_write(instruction) => stored.push((spot, depth)),
                _ => {}
            }
            depths.extend(instruction.result().map(|to| (to, depth)));
        }
        most
    }

    fn overlap(&self, one: Spot, other: Spot) -> bool {
        one.region != Region::Local && one.may_overlap(other, self.subject, &self.numbered.values)
    }

    /// In how many rounds of the loops around it a load is under way at once.
    fn rounds_in_flight(&self, at: usize, spot: Spot, most: u32) -> u32 {
        let (code, numbered, mut rounds) = (self.subject.code, self.numbered, 1u32);
        for number in self.loops.around(at) {
            let own = &self.loops.all[number];
            let holds_back = |other: usize| match numbered.spots[other] {
                Some(it) => {
                    may_write(code[other]) && !it.is_same_place(spot) && self.overlap(it, spot)
                }
                None => may_write(code[other]),
            };
            if spot.is_volatile
                || numbered.values.recurs(spot.address.sum) & bit(number) != 0
                || (own.top..own.back).any(holds_back)
            {
                break;
            }
            rounds = rounds.saturating_mul(own.copies);
            if !own.is_gone {
                break;
            }
        }
        rounds.min(most).max(1)
    }
}
