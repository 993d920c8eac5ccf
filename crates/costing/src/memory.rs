//! Which loads and stores are left, and which of them are joined into wider ones.

use std::collections::BTreeMap;

use blockwave_program::arithmetic::Binary;
use blockwave_program::{Atomic, Instruction, Scalar, Special, Storage, pointer};

use crate::loops::{Loops, Stride, bit, stride};
use crate::numbering::Numbered;
use crate::values::{LoopSet, Made, Operation, Root, Source, SumId, Term, Values};
use crate::{Request, Subject};

/// The widths that neighbouring accesses can be joined to, in bytes.
const JOINED_WIDTHS: [i64; 2] = [16, 8];
/// How many instructions apart two accesses may be, and still be joined.
const JOINING_REACH: usize = 64;
/// A larger array of a thread's own stays in memory.
const MOST_ARRAY_REGISTERS: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Global,
    Shared,
    Constant,
    Local,
}

/// The place that an instruction reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub address: Made,
    pub scalar: Scalar,
    pub is_volatile: bool,
    pub root: Option<Root>,
    pub region: Region,
}

pub struct Plan {
    /// For each instruction, with the loops in whose rounds it must be done anew.
    pub requests: Vec<(Request, LoopSet)>,
    /// For the threads' own arrays that need no memory.
    pub array_registers: u32,
}

pub fn root(subject: &Subject, values: &Values, sum: SumId) -> Option<Root> {
    let variable = pointer::object(values.sums[sum].constant as u64).checked_sub(1);
    let variable = variable.filter(|&it| (it as usize) < subject.program.variables.len());
    let mut pointers = values.sums[sum].terms.iter().filter(|term| term.1 == 1);
    (pointers.find_map(|term| values.atoms[term.0].root)).or(variable.map(Root::Variable))
}

/// Whether memory may hold something else after it, for all that a compiler knows.
pub fn may_write(instruction: Instruction) -> bool {
    use Instruction::*;
    matches!(
        instruction,
        Store { .. }
            | Atomic { .. }
            | Copy { .. }
            | Zero { .. }
            | Call { .. }
            | CallPointer { .. }
            | Native { .. }
            | Barrier { .. }
            | SyncWarp { .. }
            | Fence
    )
}

impl Spot {
    pub fn new(
        subject: &Subject,
        values: &Values,
        address: Made,
        scalar: Scalar,
        is_volatile: bool,
    ) -> Self {
        let root = root(subject, values, address.sum);
        let is_structure = |number: usize| {
            (subject.kernel).is_some_and(|kernel| kernel.parameters[number].scalar.is_none())
        };
        let region = match root {
            Some(Root::Frame(_)) => Region::Local,
            Some(Root::Parameter(number)) if is_structure(number) => Region::Constant,
            Some(Root::Variable(number)) => {
                match subject.program.variables[number as usize].storage {
                    Storage::Shared | Storage::DynamicShared => Region::Shared,
                    Storage::Constant | Storage::Text(_) => Region::Constant,
                    _ => Region::Global,
                }
            }
            _ => Region::Global,
        };
        Self {
            address,
            scalar,
            is_volatile,
            root,
            region,
        }
    }

    pub fn is_same_place(self, other: Self) -> bool {
        (self.address.sum, self.scalar) == (other.address.sum, other.scalar)
    }

    pub fn may_overlap(self, other: Self, subject: &Subject, values: &Values) -> bool {
        let [own, others] = [self, other].map(|it| &values.sums[it.address.sum]);
        let is_restricted = |root| match (root, subject.kernel) {
            (Root::Parameter(number), Some(kernel)) => kernel.parameters[number].is_restricted,
            _ => false,
        };
        match (self.root, other.root) {
            _ if self.region != other.region => false,
            _ if own.terms == others.terms => {
                let gap = others.constant.wrapping_sub(own.constant);
                -i64::from(other.scalar.bytes()) < gap && gap < self.scalar.bytes().into()
            }
            (Some(one), Some(another)) if one != another => match (one, another) {
                (Root::Parameter(_), _) | (_, Root::Parameter(_)) => {
                    !is_restricted(one) && !is_restricted(another)
                }
                _ => false,
            },
            _ => true,
        }
    }
}

struct Planner<'a> {
    subject: &'a Subject<'a>,
    loops: &'a Loops,
    /// For each loop, the positions of its instructions that use memory or may change it.
    users: Vec<Vec<usize>>,
}

pub fn plan(subject: &Subject, loops: &Loops, numbered: &mut Numbered) -> Plan {
    let uses_memory = |&at: &usize| numbered.spots[at].is_some() || may_write(subject.code[at]);
    let users = loops
        .all
        .iter()
        .map(|it| (it.top..=it.back).filter(uses_memory).collect::<Vec<_>>());
    let planner = Planner {
        subject,
        loops,
        users: users.collect(),
    };
    planner.mark_atoms(numbered);
    let arrays = arrays_in_registers(subject, numbered);
    let request = |at: usize| match numbered.spots[at] {
        Some(Spot {
            root: Some(Root::Frame(slot)),
            ..
        }) if arrays.contains_key(&slot) => None,
        Some(spot) if !numbered.is_held[at] => Some(planner.request(numbered, at, spot)),
        _ => None,
    };
    let mut requests: Vec<_> = (0..subject.code.len())
        .map(|at| request(at).unwrap_or_default())
        .collect();
    for at in 0..requests.len() {
        planner.join(numbered, &mut requests, at);
    }
    Plan {
        requests,
        array_registers: arrays.values().sum(),
    }
}

fn follows_block(values: &Values, sum: SumId, depth: u32) -> bool {
    const DEEPEST: u32 = 3;
    values.atoms_of(sum).any(|atom| match atom.source {
        Source::Operation(Operation::Special(which)) => matches!(which, Special::BlockIndex(_)),
        Source::Operation(Operation::Binary(
            Binary::And | Binary::RemainderI32 | Binary::RemainderU32,
        )) => false,
        Source::Operation(_) | Source::Carried(_) if depth < DEEPEST => {
            (atom.inputs.iter()).any(|input| follows_block(values, input.sum, depth + 1))
        }
        _ => false,
    })
}

/// A thread's own array lies in registers if all its indices are constants after unrolling.
fn arrays_in_registers(subject: &Subject, numbered: &Numbered) -> BTreeMap<u16, u32> {
    let words = |&it: &u32| subject.program.variables[it as usize].bytes.div_ceil(4);
    let mut arrays: BTreeMap<u16, u32> = ((0..).zip(subject.function.frame.iter().map(words)))
        .filter_map(|(slot, words)| (words <= MOST_ARRAY_REGISTERS).then_some((slot, words as u32)))
        .collect();
    for spot in numbered.spots.iter().flatten() {
        if let Some(Root::Frame(slot)) = spot.root
            && !is_fixed(&numbered.values, spot.address.sum)
        {
            arrays.remove(&slot);
        }
    }
    arrays
}

/// Whether an address is a constant distance into its array, once loops are unrolled.
pub fn is_fixed(values: &Values, address: SumId) -> bool {
    let is_start = |source| matches!(source, Source::Frame(_) | Source::Parameter(_));
    (values.atoms_of(address)).all(|it| it.folds || it.root.is_some() && is_start(it.source))
}

impl Planner<'_> {
    /// Finds what each atom varies with, from those that it is made of.
    fn mark_atoms(&self, numbered: &mut Numbered) {
        for id in 0..numbered.values.atoms.len() {
            let (values, atom) = (&numbered.values, &numbered.values.atoms[id]);
            let inputs = || atom.inputs.iter().map(|input| input.sum);
            let varies = inputs().fold(0, |all, sum| all | values.varies(sum));
            let recurs = inputs().fold(0, |all, sum| all | values.recurs(sum));
            let around = self.loops.set_around(atom.at);
            let marks = match (atom.source, numbered.spots[atom.at]) {
                (Source::Parameter(_) | Source::Frame(_), _) => continue,
                (Source::Operation(_), _) => {
                    let folds = !atom.inputs.is_empty() && inputs().all(|it| values.folds(it));
                    (folds, varies, recurs)
                }
                (Source::Carried(number), _) if atom.folds => (true, bit(number), 0),
                (Source::Carried(_), _) if stride(values, id).is_some() => (false, around, recurs),
                (Source::Carried(number), _) => (false, around, recurs | bit(number)),
                (Source::Loaded, Some(spot)) => (
                    false,
                    varies | self.disturbing(numbered, atom.at, spot, |_| true),
                    recurs,
                ),
                _ => (false, around, recurs),
            };
            let atom = &mut numbered.values.atoms[id];
            (atom.folds, atom.varies, atom.recurs) = marks;
        }
    }

    /// The loops around an access in which something else may write its place, or may read what it
    /// writes. Only the other accesses that pass `counts` are looked at.
    fn disturbing(
        &self,
        numbered: &Numbered,
        at: usize,
        spot: Spot,
        counts: impl Fn(Spot) -> bool,
    ) -> LoopSet {
        let is_write = may_write(self.subject.code[at]);
        let disturbs = |&other: &usize| match numbered.spots[other] {
            _ if spot.is_volatile => true,
            _ if spot.region == Region::Constant || other == at => false,
            None => spot.region != Region::Local,
            Some(_) if !is_write && !may_write(self.subject.code[other]) => false,
            Some(other) => counts(other) && spot.may_overlap(other, self.subject, &numbered.values),
        };
        let loops = self.loops.around(at);
        let disturbed = loops.filter(|&number| self.users[number].iter().any(disturbs));
        disturbed.fold(0, |all, number| all | bit(number))
    }

    fn request(&self, numbered: &Numbered, at: usize, spot: Spot) -> (Request, LoopSet) {
        let (values, address) = (&numbered.values, spot.address.sum);
        let mut request = Request {
            share: 1.0,
            width: spot.scalar.bytes() as u8,
            ..Request::default()
        };
        match self.subject.code[at] {
            Instruction::Load { access, .. } | Instruction::Store { access, .. } => {
                request.width = access.request_bytes;
            }
            Instruction::Atomic { op, scalar, .. } => {
                let adds_one = values.as_constant(numbered.inputs[at][0].sum) == Some(1);
                request.is_count = op == Atomic::Add && !scalar.is_float() && adds_one;
                request.is_uniform = values.is_uniform(address);
                request.follows_block = follows_block(values, address, 0);
            }
            _ => {}
        }
        // An instruction takes a constant at a fixed place as its operand.
        if request.width == 0 || spot.region == Region::Constant && is_fixed(values, address) {
            request.share = 0.0;
        }
        // A place that is only ever stored from a register can be loaded once, before the loop.
        let elsewhere = |other: Spot| !other.is_same_place(spot);
        let is_write = may_write(self.subject.code[at]);
        let anew = values.varies(address)
            | self.disturbing(numbered, at, spot, elsewhere)
            | if is_write {
                0
            } else {
                self.changed_by_others(at)
            };
        for number in self.loops.around(at) {
            let own = &self.loops.all[number];
            match (anew & bit(number) != 0, own.is_gone) {
                (false, true) => request.share /= own.copies as f32,
                (false, false) => request.skips_repeats = true,
                (true, true) => {}
                (true, false) => break,
            }
        }
        (request, anew)
    }

    /// The loops around a load that have an atomic, whose result no register can stand in for.
    fn changed_by_others(&self, at: usize) -> LoopSet {
        let is_atomic = |&at: &usize| matches!(self.subject.code[at], Instruction::Atomic { .. });
        let loops = self.loops.around(at);
        (loops.filter(|&it| self.users[it].iter().any(is_atomic))).fold(0, |all, it| all | bit(it))
    }

    /// Joins an access with those of its later rounds, or with its neighbours in the code.
    fn join(&self, numbered: &Numbered, requests: &mut [(Request, LoopSet)], at: usize) {
        let (request, Some(spot)) = (requests[at].0, numbered.spots[at]) else {
            return;
        };
        let bytes = i64::from(spot.scalar.bytes());
        if request.share == 0.0 || spot.is_volatile || i64::from(request.width) != bytes {
            return;
        }
        for width in JOINED_WIDTHS
            .into_iter()
            .filter(|&width| width > bytes && bytes >= 4)
        {
            let count = width / bytes;
            if self.runs_along(numbered, at, spot, width) {
                requests[at].0.share /= count as f32;
            } else if let Some(others) = self.neighbours(numbered, requests, at, spot, width) {
                others
                    .into_iter()
                    .for_each(|other| requests[other].0.share = 0.0);
            } else {
                continue;
            }
            requests[at].0.width = width as u8;
            return;
        }
    }

    /// Whether these terms of an address always add up to a multiple of `width`.
    fn is_aligned<'t>(
        &self,
        values: &Values,
        spot: Spot,
        mut terms: impl Iterator<Item = &'t Term>,
        width: i64,
    ) -> bool {
        let start = match (spot.root, self.subject.kernel) {
            _ if spot.region == Region::Shared => width,
            (Some(Root::Parameter(number)), Some(kernel)) => {
                kernel.parameters[number].alignment.into()
            }
            _ => 1,
        };
        let divides = |factor: i64, value: i64| factor.wrapping_mul(value) % width == 0;
        let is_multiple = |&(id, factor): &Term| {
            let atom = &values.atoms[id];
            let first = || values.as_constant(atom.inputs[0].sum);
            divides(factor, 1)
                || matches!(atom.source, Source::Parameter(_)) && atom.root.is_some()
                || matches!(stride(values, id), Some(Stride::Constant(step))
                    if divides(factor, step) && first().is_some_and(|it| divides(factor, it)))
        };
        start >= width && terms.all(is_multiple)
    }

    /// Whether an unrolled loop takes the access through neighbouring places, from an aligned one.
    fn runs_along(&self, numbered: &Numbered, at: usize, spot: Spot, width: i64) -> bool {
        let (values, bytes) = (&numbered.values, i64::from(spot.scalar.bytes()));
        let address = &values.sums[spot.address.sum];
        let disturbed = self.disturbing(numbered, at, spot, |_| true);
        address.terms.iter().any(|&(id, factor)| {
            let (Source::Carried(number), Some(Stride::Constant(step))) =
                (values.atoms[id].source, stride(values, id))
            else {
                return false;
            };
            let first = values.as_constant(values.atoms[id].inputs[0].sum);
            let start = first.map(|it| address.constant.wrapping_add(it.wrapping_mul(factor)));
            step.wrapping_mul(factor) == bytes
                && i64::from(self.loops.all[number].copies) >= width / bytes
                && (self.loops.set_around(at) & !disturbed) & bit(number) != 0
                && start.is_some_and(|start| start % width == 0)
                && self.is_aligned(
                    values,
                    spot,
                    address.terms.iter().filter(|it| it.0 != id),
                    width,
                )
        })
    }

    /// The later accesses that make up more than half of an aligned piece together with this one.
    fn neighbours(
        &self,
        numbered: &Numbered,
        requests: &[(Request, LoopSet)],
        at: usize,
        spot: Spot,
        width: i64,
    ) -> Option<Vec<usize>> {
        let (values, code) = (&numbered.values, self.subject.code);
        let own = &values.sums[spot.address.sum];
        self.is_aligned(values, spot, own.terms.iter(), width)
            .then_some(())?;
        let is_write = may_write(code[at]);
        let is_in_the_way = |other: usize| match numbered.spots[other] {
            Some(it) => !is_write && may_write(code[other]) && it.region == spot.region,
            None => may_write(code[other]) || code[other].target().is_some(),
        };
        let is_neighbour = |&other: &usize| {
            numbered.spots[other].is_some_and(|it| {
                let theirs = &values.sums[it.address.sum];
                (it.scalar, may_write(code[other]), it.is_volatile)
                    == (spot.scalar, is_write, false)
                    && requests[other].0.share > 0.0
                    && theirs.terms == own.terms
                    && theirs.constant.div_euclid(width) == own.constant.div_euclid(width)
            })
        };
        let later = (at + 1..code.len()).take(JOINING_REACH);
        let others: Vec<usize> = later
            .take_while(|&it| !is_in_the_way(it))
            .filter(is_neighbour)
            .collect();
        let covered = (others.len() as i64 + 1) * i64::from(spot.scalar.bytes());
        // A store may write no byte that the program doesn't.
        (covered > width / 2 && (!is_write || covered == width)).then_some(others)
    }
}
