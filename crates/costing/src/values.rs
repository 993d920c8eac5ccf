//! Values in a form in which two that must be equal are the same.
//!
//! A value is a *sum* of *atoms*, each with a factor, plus a constant. So `a[i + 1]` and `a[i]` are
//! seen to be neighbours, however their addresses were written.

use std::collections::HashMap;

use blockwave_program::Special;
use blockwave_program::arithmetic::{Binary, Comparison, MulAdd, Unary};
use blockwave_program::maths::Maths;

/// A longer sum is rare, and becomes one atom.
const MOST_TERMS: usize = 12;
/// How deep an expression is followed to find a constant.
const DEEPEST_EVALUATED: u32 = 6;

/// Positions in [`Values`]. An atom comes after those that it is worked out from.
pub type AtomId = usize;
pub type SumId = usize;

/// One bit for each loop. Those past the last bit share it.
pub type LoopSet = u64;

pub type Term = (AtomId, i64);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    /// In the order of their atoms.
    pub terms: Vec<Term>,
    pub constant: i64,
}

/// A value, with the position of the instruction that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Made {
    pub sum: SumId,
    pub at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Unary(Unary),
    Binary(Binary),
    MulAdd(MulAdd),
    Compare(Comparison),
    Maths(Maths),
    Special(Special),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Parameter(usize),
    Frame(u16),
    Operation(Operation),
    /// A variable at the top of this loop. Its inputs are its first value and its next one.
    Carried(usize),
    /// A variable where paths meet.
    Merged,
    /// Its input is the address.
    Loaded,
    /// Of a call, an atomic, a shuffle or the like.
    Unknown,
}

/// What a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Parameter(usize),
    Variable(u32),
    Frame(u16),
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub source: Source,
    pub inputs: Vec<Made>,
    pub at: usize,
    pub root: Option<Root>,
    /// It is the same in all lanes.
    pub is_uniform: bool,
    /// It is a constant once loops are unrolled.
    pub folds: bool,
    /// The loops whose rounds may give it different values.
    pub varies: LoopSet,
    /// The loops in which it depends on an earlier round's result, and not only on a counter.
    pub recurs: LoopSet,
}

#[derive(Default)]
pub struct Values {
    pub atoms: Vec<Atom>,
    pub sums: Vec<Sum>,
    by_sum: HashMap<Sum, SumId>,
    by_operation: HashMap<(Operation, Vec<SumId>), SumId>,
}

impl Values {
    fn intern(&mut self, sum: Sum) -> SumId {
        *self.by_sum.entry(sum).or_insert_with_key(|sum| {
            self.sums.push(sum.clone());
            self.sums.len() - 1
        })
    }

    pub fn constant(&mut self, bits: u64) -> SumId {
        self.intern(Sum {
            terms: Vec::new(),
            constant: bits as i64,
        })
    }

    pub fn as_constant(&self, sum: SumId) -> Option<i64> {
        let sum = &self.sums[sum];
        sum.terms.is_empty().then_some(sum.constant)
    }

    pub fn atoms_of(&self, sum: SumId) -> impl Iterator<Item = &Atom> + Clone {
        self.sums[sum].terms.iter().map(|term| &self.atoms[term.0])
    }

    pub fn varies(&self, sum: SumId) -> LoopSet {
        self.atoms_of(sum).fold(0, |all, atom| all | atom.varies)
    }

    pub fn recurs(&self, sum: SumId) -> LoopSet {
        self.atoms_of(sum).fold(0, |all, atom| all | atom.recurs)
    }

    pub fn folds(&self, sum: SumId) -> bool {
        self.atoms_of(sum).all(|atom| atom.folds)
    }

    pub fn is_uniform(&self, sum: SumId) -> bool {
        self.atoms_of(sum).all(|atom| atom.is_uniform)
    }

    /// A value that equals no other.
    pub fn fresh(&mut self, source: Source, inputs: Vec<Made>, at: usize) -> SumId {
        let is_uniform = match source {
            Source::Operation(Operation::Special(which)) => {
                !matches!(which, Special::ThreadIndex(_) | Special::Lane)
            }
            Source::Merged | Source::Unknown | Source::Frame(_) => false,
            _ => inputs.iter().all(|input| self.is_uniform(input.sum)),
        };
        self.atoms.push(Atom {
            source,
            inputs,
            at,
            root: None,
            is_uniform,
            folds: false,
            varies: 0,
            recurs: 0,
        });
        self.intern(Sum {
            terms: vec![(self.atoms.len() - 1, 1)],
            constant: 0,
        })
    }

    /// `left` + `right` × `factor`.
    pub fn combine(&mut self, left: SumId, right: SumId, factor: i64) -> Option<SumId> {
        let (mut sum, right) = (self.sums[left].clone(), &self.sums[right]);
        sum.constant = (sum.constant).wrapping_add(right.constant.wrapping_mul(factor));
        for &(atom, own) in &right.terms {
            let added = own.wrapping_mul(factor);
            match sum.terms.binary_search_by_key(&atom, |term| term.0) {
                Ok(known) => sum.terms[known].1 = sum.terms[known].1.wrapping_add(added),
                Err(place) => sum.terms.insert(place, (atom, added)),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        (sum.terms.len() <= MOST_TERMS).then(|| self.intern(sum))
    }

    pub fn apply(&mut self, operation: Operation, inputs: Vec<Made>, at: usize) -> SumId {
        let sums: Vec<SumId> = inputs.iter().map(|input| input.sum).collect();
        if let Some(sum) = self.linear(operation, &inputs, at) {
            return sum;
        }
        if let Some(bits) = run(operation, sums.iter().map(|&it| self.as_constant(it))) {
            return self.constant(bits as u64);
        }
        let key = (operation, sums);
        if let Some(&known) = self.by_operation.get(&key) {
            return known;
        }
        let sum = self.fresh(Source::Operation(operation), inputs, at);
        self.by_operation.insert(key, sum);
        sum
    }

    /// Integers are taken not to wrap, as a compiler takes the signed ones.
    fn linear(&mut self, operation: Operation, inputs: &[Made], at: usize) -> Option<SumId> {
        use Binary::*;
        let (zero, input) = (self.constant(0), |which: usize| inputs[which].sum);
        match operation {
            Operation::Unary(Unary::ToI32 | Unary::ToU32) => Some(input(0)),
            Operation::Binary(AddI32 | AddU32 | Add64) => self.combine(input(0), input(1), 1),
            Operation::Binary(SubtractI32 | SubtractU32 | Subtract64) => {
                self.combine(input(0), input(1), -1)
            }
            Operation::Binary(MultiplyI32 | MultiplyU32 | Multiply64) => {
                let scaled = |by: usize| Some((input(1 - by), self.as_constant(input(by))?));
                let (sum, factor) = scaled(1).or_else(|| scaled(0))?;
                self.combine(zero, sum, factor)
            }
            Operation::Binary(ShiftLeftI32 | ShiftLeftU32 | ShiftLeft64) => {
                let bits = u32::try_from(self.as_constant(input(1))?).ok()?;
                self.combine(zero, input(0), 1i64.checked_shl(bits)?)
            }
            Operation::MulAdd(op @ (MulAdd::I32 | MulAdd::U32 | MulAdd::Wide)) => {
                let multiply = if op == MulAdd::Wide {
                    Multiply64
                } else {
                    MultiplyI32
                };
                let product = self.apply(Operation::Binary(multiply), inputs[..2].to_vec(), at);
                self.combine(input(2), product, 1)
            }
            _ => None,
        }
    }

    /// Its value, if that follows from the values of these atoms.
    pub fn evaluate(&self, sum: SumId, known: &[Term], depth: u32) -> Option<i64> {
        let Sum { terms, constant } = &self.sums[sum];
        terms.iter().try_fold(*constant, |total, &(id, factor)| {
            let atom = &self.atoms[id];
            let value = match atom.source {
                Source::Operation(operation) if depth < DEEPEST_EVALUATED => {
                    let inputs = atom.inputs.iter();
                    run(
                        operation,
                        inputs.map(|it| self.evaluate(it.sum, known, depth + 1)),
                    )?
                }
                _ => known.iter().find(|known| known.0 == id)?.1,
            };
            Some(total.wrapping_add(value.wrapping_mul(factor)))
        })
    }
}

pub fn run(operation: Operation, inputs: impl Iterator<Item = Option<i64>>) -> Option<i64> {
    let mut operands = [0; 3];
    for (operand, input) in operands.iter_mut().zip(inputs) {
        *operand = input? as u64;
    }
    Some(match operation {
        Operation::Unary(op) => op.run(operands),
        Operation::Binary(op) => op.run(operands),
        Operation::MulAdd(op) => op.run(operands),
        Operation::Compare(op) => op.run(operands),
        Operation::Maths(op) => op.function()(operands[0], operands[1]),
        Operation::Special(_) => return None,
    } as i64)
}
