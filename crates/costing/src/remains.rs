//! Prices the values that a function needs. Each is paid for once, in the outermost loop that changes it.

use std::collections::{HashMap, HashSet};

use blockwave_program::Instruction;
use blockwave_program::arithmetic::{Binary, Unary, double, single};

use crate::loops::{Loops, Stride, bit, stride};
use crate::memory::{Plan, Region, Spot};
use crate::numbering::Numbered;
use crate::prices::{self, Divisor, Price};
use crate::values::{Atom, AtomId, LoopSet, Made, Operation, Source, SumId, Term, Values};
use crate::{Step, Subject};

pub struct Remains {
    /// With the latencies of their operations.
    pub steps: Vec<Step>,
    pub lives: Vec<Life>,
}

/// The stretch of code in which a value needs registers.
#[derive(Clone, Copy)]
pub struct Life {
    pub from: usize,
    pub to: usize,
    pub registers: u32,
}

struct Finder<'a> {
    loops: &'a Loops,
    values: &'a Values,
    steps: Vec<Step>,
    /// For each atom that is needed, where it is last used.
    last_use: Vec<Option<usize>>,
    to_visit: Vec<AtomId>,
    /// The beginnings of sums that have been paid for, with the constant that ends a whole one.
    added: HashSet<(Vec<Term>, i64)>,
    /// For each divisor, the first division by it.
    first_division: HashMap<SumId, usize>,
}

pub fn find(subject: &Subject, loops: &Loops, numbered: &Numbered, plan: &Plan) -> Remains {
    let values = &numbered.values;
    let divisions = values
        .atoms
        .iter()
        .rev()
        .filter_map(|atom| match atom.source {
            Source::Operation(Operation::Binary(op)) if op.is_integer_division() => {
                Some((atom.inputs[1].sum, atom.at))
            }
            _ => None,
        });
    let mut finder = Finder {
        loops,
        values,
        steps: vec![Step::default(); subject.code.len()],
        last_use: vec![None; values.atoms.len()],
        to_visit: Vec::new(),
        added: HashSet::new(),
        first_division: divisions.collect(),
    };
    finder.steps[0].price = prices::PROLOGUE;
    for (at, &instruction) in subject.code.iter().enumerate() {
        let is_kept = match numbered.spots[at] {
            Some(spot) => finder.access(at, spot, plan),
            None => finder.effect(at, instruction, &numbered.inputs[at]),
        };
        for &input in numbered.inputs[at].iter().filter(|_| is_kept) {
            finder.need(input, at, false);
        }
    }
    while let Some(atom) = finder.to_visit.pop() {
        finder.visit(atom);
    }
    Remains {
        lives: finder.lives(numbered),
        steps: finder.steps,
    }
}

impl Finder<'_> {
    /// Moves a price out of the loops that don't change its value, and gives the position that pays
    /// and the share that it pays each time.
    fn payer(&self, mut at: usize, varies: LoopSet) -> (usize, f32) {
        let mut share = 1.0;
        for number in self.loops.around(at) {
            let own = &self.loops.all[number];
            let copies = own.copies as f32;
            match (varies & bit(number) != 0, own.is_gone) {
                (true, false) => break,
                (true, true) => {}
                (false, true) => share /= copies,
                (false, false) => {
                    // What was inside the unrolled loops is now paid for all their copies at once.
                    let inner = self.loops.around(at).take_while(|&it| it != number);
                    share *= inner
                        .map(|it| self.loops.all[it].copies as f32)
                        .product::<f32>();
                    at = own.top.saturating_sub(1);
                }
            }
        }
        (at, share)
    }

    fn charge(&mut self, at: usize, varies: LoopSet, price: Price) -> (usize, f32) {
        let (at, share) = self.payer(at, varies);
        self.steps[at].price += price * share;
        (at, share)
    }

    /// The copies of the innermost loop share one counter, one test and one jump.
    fn share_of_a_copy(&self, number: usize) -> f32 {
        1.0 / self.loops.all[number].copies as f32
    }

    /// Says that what it stores is needed.
    fn access(&mut self, at: usize, spot: Spot, plan: &Plan) -> bool {
        let (request, anew) = plan.requests[at];
        self.steps[at].request = request;
        if request.share > 0.0 {
            let mut price = prices::MEMORY * request.share;
            price.passes *= f32::from(u8::from(spot.region != Region::Constant));
            let payer = if request.skips_repeats {
                self.payer(at, anew).0
            } else {
                at
            };
            self.steps[payer].price += price;
            self.need(spot.address, at, true);
        }
        true
    }

    /// Says whether the instruction is kept for what it does.
    fn effect(&mut self, at: usize, instruction: Instruction, inputs: &[Made]) -> bool {
        let closed = self
            .loops
            .around(at)
            .find(|&it| self.loops.all[it].back == at);
        if closed.is_some_and(|number| self.loops.all[number].is_gone) {
            return false;
        }
        let share = closed.map_or(1.0, |number| self.share_of_a_copy(number));
        match instruction {
            Instruction::Jump { .. } => self.steps[at].price += prices::JUMP * share,
            Instruction::Branch { .. } if inputs.iter().all(|it| self.values.folds(it.sum)) => {
                return false;
            }
            Instruction::Branch { op, .. } => {
                let varies = inputs
                    .iter()
                    .fold(0, |all, it| all | self.values.varies(it.sum));
                self.charge(at, varies, prices::of_comparison(op) * share);
                self.steps[at].price += prices::JUMP * share;
            }
            Instruction::Copy { .. } | Instruction::Zero { .. } => {
                let Step { price, request, .. } = prices::as_written(&instruction);
                self.steps[at].price += price;
                self.steps[at].request = request;
            }
            other => match prices::of_effect(other) {
                Some(price) => self.steps[at].price += price,
                None => return false,
            },
        }
        true
    }

    /// Pays for the additions of a sum. An address takes its constant part for nothing.
    fn need(&mut self, made: Made, user: usize, is_address: bool) {
        let (values, sum) = (self.values, &self.values.sums[made.sum]);
        let mut terms: Vec<Term> = sum.terms.clone();
        terms.retain(|term| !values.atoms[term.0].folds);
        for &(atom, _) in &terms {
            let last = &mut self.last_use[atom];
            self.to_visit.extend(last.is_none().then_some(atom));
            *last = (*last).max(Some(user));
        }
        // What changes least is added first, so that it can leave the loops.
        let around = self.loops.set_around(made.at);
        let counter = |atom: AtomId| match (values.atoms[atom].source, stride(values, atom)) {
            (Source::Carried(number), Some(Stride::Constant(_))) if around & bit(number) != 0 => {
                Some(number)
            }
            _ => None,
        };
        let depth = |atom: AtomId| (values.atoms[atom].varies & around).count_ones();
        terms.sort_by_key(|term| (depth(term.0), counter(term.0).is_some()));
        let mut varies = 0;
        for (position, &(atom, factor)) in terms.iter().enumerate() {
            let share = match counter(atom) {
                Some(number) if varies & bit(number) == 0 => self.share_of_a_copy(number),
                _ => 1.0,
            };
            varies |= values.atoms[atom].varies;
            let is_alone = terms.len() == 1;
            let has_offset = sum.constant != 0 || sum.terms.len() > terms.len();
            let (constant, is_paid) = match is_alone && !is_address && has_offset {
                true => (sum.constant, true),
                false => (0, position > 0 || is_alone && factor != 1),
            };
            if is_paid && self.added.insert((terms[..=position].to_vec(), constant)) {
                let is_whole = position + 1 == terms.len() && !is_address;
                let varies = if is_whole {
                    values.varies(made.sum)
                } else {
                    varies
                };
                let share = if is_whole && !self.is_counting(made, atom) {
                    1.0
                } else {
                    share
                };
                let is_shift = factor.unsigned_abs().is_power_of_two();
                let price = if is_shift {
                    prices::ADDITION
                } else {
                    prices::PLAIN
                };
                self.charge(made.at, varies, price * share);
            }
        }
    }

    /// Whether this is the next value of the counter `atom`.
    fn is_counting(&self, made: Made, atom: AtomId) -> bool {
        let next = self.values.atoms[atom].inputs.get(1);
        next.is_some_and(|next| next.sum == made.sum)
    }

    fn visit(&mut self, id: AtomId) {
        let atom = &self.values.atoms[id];
        match atom.source {
            Source::Parameter(_) => self.steps[0].price += prices::ARGUMENT,
            Source::Operation(operation) => self.operation(id, operation),
            Source::Loaded => return,
            _ => {}
        }
        for (position, &input) in atom.inputs.iter().enumerate() {
            let user = match (atom.source, position) {
                (Source::Carried(number), 1) => self.loops.all[number].back,
                _ => atom.at,
            };
            self.need(input, user, false);
        }
    }

    fn operation(&mut self, id: AtomId, operation: Operation) {
        let (values, atom) = (self.values, &self.values.atoms[id]);
        // A conversion between a float and an integer is written as one through a double.
        let converts =
            |source| matches!(source, Source::Operation(Operation::Unary(Unary::F32ToF64)));
        if matches!(operation, Operation::Unary(_))
            && values
                .atoms_of(atom.inputs[0].sum)
                .any(|it| converts(it.source))
        {
            return;
        }
        let divisor = match (operation, atom.inputs.get(1)) {
            (Operation::Binary(op), Some(input)) => self.divisor(op, input.sum, atom.at),
            _ => Divisor::New,
        };
        let price = prices::of_operation(operation, divisor);
        let (payer, share) = self.charge(atom.at, atom.varies, price);
        if matches!(operation, Operation::Binary(op) if op.is_integer_division())
            && matches!(divisor, Divisor::Known | Divisor::New)
        {
            self.steps[payer].division += price.issued * share;
        }
    }

    fn divisor(&self, op: Binary, sum: SumId, at: usize) -> Divisor {
        let is_power =
            |value: f64| value.abs().to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
        let constant = self.values.as_constant(sum).map(|bits| match op {
            Binary::DivideF32 => single(bits as u64).into(),
            Binary::DivideF64 => double(bits as u64),
            _ => bits as f64,
        });
        let innermost = self.loops.around(at).next();
        match constant {
            Some(value) if is_power(value) => Divisor::PowerOfTwo,
            _ if self.values.folds(sum) => Divisor::Constant,
            _ if self
                .first_division
                .get(&sum)
                .is_some_and(|&first| first < at) =>
            {
                Divisor::Known
            }
            _ if innermost.is_some_and(|it| self.values.varies(sum) & bit(it) == 0) => {
                Divisor::Known
            }
            _ => Divisor::New,
        }
    }

    fn lives(&self, numbered: &Numbered) -> Vec<Life> {
        let life = |(atom, last): (&Atom, &Option<usize>)| {
            let is_double = match atom.source {
                // These stay in constant memory.
                Source::Parameter(_) | Source::Frame(_) => return None,
                Source::Operation(it) => prices::of_operation(it, Divisor::New).double > 0.0,
                Source::Loaded => numbered.spots[atom.at].is_some_and(|it| it.scalar.bytes() > 4),
                _ => false,
            };
            Some(Life {
                from: self.payer(atom.at, atom.varies).0,
                to: (*last)?,
                registers: 1 + u32::from(is_double),
            })
        };
        self.values
            .atoms
            .iter()
            .zip(&self.last_use)
            .filter_map(life)
            .collect()
    }
}
