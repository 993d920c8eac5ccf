//! A function's loops, and how far a compiler would unroll each.

use blockwave_program::Instruction;
use blockwave_program::arithmetic::{Binary, MulAdd, Unary};

use crate::Subject;
use crate::numbering::Numbered;
use crate::values::{AtomId, LoopSet, Operation, Source, SumId, Term, Values, run};

/// A loop with a known number of rounds disappears if it has at most so many, and so many
/// instructions in all.
const MOST_UNROLLED_ROUNDS: u32 = 128;
const MOST_UNROLLED_INSTRUCTIONS: usize = 6_000;
/// Another counted loop becomes 4 copies of its body. A very short one with a constant step becomes 16.
const COPIES: [(usize, u32); 2] = [(10, 16), (60, 4)];

#[derive(Clone, Debug)]
pub struct Loop {
    /// Its first instruction, and the jump back to it.
    pub top: usize,
    pub back: usize,
    parent: Option<usize>,
    pub copies: u32,
    /// There is a copy for every round, so no loop is left.
    pub is_gone: bool,
    /// Its instructions, with the copies of the loops within it.
    length: usize,
}

pub struct Loops {
    /// Each after those within it.
    pub all: Vec<Loop>,
    /// For each instruction.
    innermost: Vec<Option<usize>>,
}

pub fn bit(number: usize) -> LoopSet {
    1 << number.min(LoopSet::BITS as usize - 1)
}

impl Loops {
    pub fn find(subject: &Subject) -> Self {
        let (mut all, mut innermost) = (Vec::<Loop>::new(), vec![None; subject.code.len()]);
        let mut outermost: Vec<usize> = Vec::new();
        for back in 0..subject.code.len() {
            let Some(top) = subject.target(back).filter(|&top| top <= back) else {
                continue;
            };
            // A `goto` back into the middle of another loop makes no loop that a compiler would use.
            let mut earlier = outermost.iter().map(|&it| &all[it]);
            if earlier.any(|it| it.top < top && top <= it.back) {
                continue;
            }
            let number = all.len();
            while let Some(inner) = outermost.pop_if(|inner| all[*inner].top >= top) {
                all[inner].parent = Some(number);
            }
            outermost.push(number);
            (innermost[top..=back].iter_mut()).for_each(|it| *it = it.or(Some(number)));
            all.push(Loop {
                top,
                back,
                parent: None,
                copies: 1,
                is_gone: false,
                length: back + 1 - top,
            });
        }
        Self { all, innermost }
    }

    /// The loops that hold an instruction, from the innermost.
    pub fn around(&self, position: usize) -> std::vec::IntoIter<usize> {
        let numbers = std::iter::successors(self.innermost[position], |&it| self.all[it].parent);
        numbers.collect::<Vec<_>>().into_iter()
    }

    pub fn set_around(&self, position: usize) -> LoopSet {
        self.around(position)
            .fold(0, |all, number| all | bit(number))
    }

    /// Decides the copies, and marks the atoms that thereby become constants.
    pub fn unroll(&mut self, subject: &Subject, numbered: &mut Numbered) {
        let mut holds_loop = vec![false; self.all.len()];
        for (number, variables) in numbered.carried.iter().enumerate() {
            let own = &mut self.all[number];
            let counters = known_counters(&numbered.values, variables.iter().map(|it| it.1));
            let rounds = rounds(subject, numbered, own, counters.clone());
            match rounds.filter(|&it| it as usize * own.length <= MOST_UNROLLED_INSTRUCTIONS) {
                Some(rounds) => {
                    (own.copies, own.is_gone) = (rounds, true);
                    (counters.iter()).for_each(|it| numbered.values.atoms[it.0].folds = true);
                }
                None if holds_loop[number] => {}
                None => own.copies = partial_copies(subject, numbered, own, number),
            }
            let (added, is_gone) = (own.length * (own.copies as usize - 1), own.is_gone);
            for outer in self.around(self.all[number].back).skip(1) {
                self.all[outer].length += added;
                holds_loop[outer] |= !is_gone;
            }
        }
    }
}

/// The variables that start with a constant and go on by constants, with their first values.
fn known_counters(values: &Values, variables: impl Iterator<Item = AtomId>) -> Vec<Term> {
    let first = |atom: AtomId| Some((atom, values.as_constant(values.atoms[atom].inputs[0].sum)?));
    let mut known: Vec<Term> = variables.filter_map(first).collect();
    loop {
        let before = known.clone();
        known.retain(|it| values.evaluate(next(values, it.0), &before, 0).is_some());
        if known.len() == before.len() {
            return known;
        }
    }
}

fn next(values: &Values, variable: AtomId) -> SumId {
    values.atoms[variable].inputs[1].sum
}

fn rounds(subject: &Subject, numbered: &Numbered, own: &Loop, mut known: Vec<Term>) -> Option<u32> {
    let Instruction::Branch { op, when, .. } = subject.code[own.back] else {
        return None;
    };
    let values = &numbered.values;
    for round in 1..=MOST_UNROLLED_ROUNDS {
        let inputs = numbered.inputs[own.back].iter();
        let inputs = inputs.map(|input| values.evaluate(input.sum, &known, 0));
        if (run(Operation::Compare(op), inputs)? != 0) != when {
            return Some(round);
        }
        let advanced = |it: &Term| Some((it.0, values.evaluate(next(values, it.0), &known, 0)?));
        known = known.iter().map(advanced).collect::<Option<_>>()?;
    }
    None
}

/// How much a loop's variable gains in each round, if that is always the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Constant(i64),
    Variable,
}

pub fn stride(values: &Values, variable: AtomId) -> Option<Stride> {
    let atom = &values.atoms[variable];
    matches!(atom.source, Source::Carried(_)).then_some(())?;
    let next = &values.sums[next(values, variable)];
    next.terms.contains(&(variable, 1)).then_some(())?;
    let mut others = next
        .terms
        .iter()
        .filter(|term| term.0 != variable)
        .peekable();
    match others.peek() {
        None => Some(Stride::Constant(next.constant)),
        Some(_) => others
            .all(|it| is_from_before(values, it.0, atom.at, 0))
            .then_some(Stride::Variable),
    }
}

/// Whether it could be worked out before the instruction at `top`.
fn is_from_before(values: &Values, atom: AtomId, top: usize, depth: u32) -> bool {
    const DEEPEST: u32 = 3;
    let atom = &values.atoms[atom];
    let mut terms = (atom.inputs.iter()).flat_map(|input| &values.sums[input.sum].terms);
    match atom.source {
        Source::Parameter(_) => true,
        _ if atom.at < top => true,
        Source::Operation(_) if depth < DEEPEST => {
            terms.all(|term| is_from_before(values, term.0, top, depth + 1))
        }
        _ => false,
    }
}

/// A loop is copied only if its number of rounds can be worked out before it starts.
fn partial_copies(subject: &Subject, numbered: &Numbered, own: &Loop, number: usize) -> u32 {
    let (values, body) = (&numbered.values, own.top..own.back);
    let hinders = |position: usize| match subject.code[position] {
        Instruction::Call { .. } | Instruction::Native { .. } | Instruction::Return { .. } => true,
        _ => subject
            .target(position)
            .is_some_and(|target| target > own.back),
    };
    let tested = numbered.inputs[own.back].iter();
    let mut changing = (tested.flat_map(|input| &values.sums[input.sum].terms))
        .filter(|term| !is_from_before(values, term.0, own.top, 0));
    let (Some(&(counter, _)), None) = (changing.next(), changing.next()) else {
        return 1;
    };
    if values.atoms[counter].source != Source::Carried(number) || body.clone().any(hinders) {
        return 1;
    }
    // An unsigned counter might wrap past its limit, unless it goes by a constant.
    let may_wrap = || {
        let stepped = subject.code[values.atoms[counter].inputs[1].at];
        let converts = |it: &Instruction| {
            matches!(
                it,
                Instruction::Unary {
                    op: Unary::ToI32,
                    ..
                }
            )
        };
        subject.code[body.clone()].last().is_some_and(converts)
            || matches!(
                stepped,
                Instruction::Binary {
                    op: Binary::AddU32 | Binary::Add64,
                    ..
                } | Instruction::MulAdd {
                    op: MulAdd::U32,
                    ..
                }
            )
    };
    let choices = match stride(values, counter) {
        Some(Stride::Constant(_)) => &COPIES[..],
        Some(Stride::Variable) if !may_wrap() => &COPIES[1..],
        _ => &[],
    };
    let mut fitting = choices.iter().filter(|(longest, _)| own.length <= *longest);
    fitting.next().map_or(1, |choice| choice.1)
}
