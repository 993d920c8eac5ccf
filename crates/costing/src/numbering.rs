//! Goes through a function once, and finds the value that each instruction uses and makes.

use std::collections::BTreeMap;

use blockwave_program::{Access, Address, Instruction, Register, Special};

use crate::Subject;
use crate::loops::Loops;
use crate::memory::{self, Spot};
use crate::values::{AtomId, Made, Operation, Root, Source, SumId, Values};

/// How many places are remembered whose values are in registers.
const MOST_HELD: usize = 64;

#[derive(Default)]
pub struct Numbered {
    pub values: Values,
    /// For each instruction: what it reads, other than an address.
    pub inputs: Vec<Vec<Made>>,
    pub results: Vec<Option<SumId>>,
    /// For each load, store and atomic.
    pub spots: Vec<Option<Spot>>,
    /// For each instruction, whether it is a load of a value that is in a register.
    pub is_held: Vec<bool>,
    /// For each loop, its variables.
    pub carried: Vec<Vec<(Register, AtomId)>>,
}

/// What is known at one point of the code.
#[derive(Clone)]
struct State {
    registers: Vec<Made>,
    held: Vec<(Spot, Made)>,
}

struct Numbering<'a> {
    subject: &'a Subject<'a>,
    found: Numbered,
    state: State,
    at: usize,
}

pub fn number(subject: &Subject, loops: &Loops) -> Numbered {
    let mut numbering = Numbering::at_entry(subject, loops);
    let mut arriving: BTreeMap<usize, Vec<State>> = BTreeMap::new();
    let mut falls_through = true;
    for (at, &instruction) in subject.code.iter().enumerate() {
        numbering.at = at;
        if let Some(mut states) = arriving.remove(&at) {
            states.extend(falls_through.then(|| numbering.state.clone()));
            numbering.merge(&states);
        }
        for number in loops.around(at).rev().filter(|&it| loops.all[it].top == at) {
            numbering.enter(number, &subject.code[at..=loops.all[number].back]);
        }
        numbering.step(instruction);
        if let Some(number) = loops.around(at).find(|&it| loops.all[it].back == at) {
            numbering.go_back(number);
        }
        if let Some(target) = subject.target(at).filter(|&target| target > at) {
            (arriving.entry(target).or_default()).push(numbering.state.clone());
        }
        falls_through = !matches!(
            instruction,
            Instruction::Jump { .. } | Instruction::Return { .. }
        );
    }
    numbering.found
}

impl<'a> Numbering<'a> {
    fn at_entry(subject: &'a Subject, loops: &Loops) -> Self {
        let (function, mut values) = (subject.function, Values::default());
        let mut sums = vec![values.constant(0); usize::from(function.registers)];
        for (number, sum) in sums.iter_mut().enumerate().take(function.parameters.into()) {
            *sum = values.fresh(Source::Parameter(number), Vec::new(), 0);
            let declared = subject.kernel.and_then(|it| it.parameters.get(number));
            if declared.is_some_and(|it| it.scalar.is_none() || it.element_bytes.is_some()) {
                values.atoms[number].root = Some(Root::Parameter(number));
            }
        }
        for (sum, &bits) in sums.iter_mut().rev().zip(function.constants.iter().rev()) {
            *sum = values.constant(bits);
        }
        Self {
            subject,
            found: Numbered {
                values,
                carried: vec![Vec::new(); loops.all.len()],
                ..Numbered::default()
            },
            state: State {
                registers: sums.into_iter().map(|sum| Made { sum, at: 0 }).collect(),
                held: Vec::new(),
            },
            at: 0,
        }
    }

    fn get(&self, register: Register) -> Made {
        self.state.registers[usize::from(register)]
    }

    fn made(&self, sum: SumId) -> Made {
        Made { sum, at: self.at }
    }

    /// A variable that has one of several values. A pointer keeps pointing into its array.
    fn variable(&mut self, source: Source, inputs: Vec<Made>) -> Made {
        let values = &mut self.found.values;
        let root = memory::root(self.subject, values, inputs[0].sum);
        let sum = values.fresh(source, inputs, self.at);
        (values.atoms.last_mut().into_iter()).for_each(|atom| atom.root = root);
        self.made(sum)
    }

    fn merge(&mut self, states: &[State]) {
        self.state = states[0].clone();
        for register in 0..self.state.registers.len() {
            let each = states.iter().map(|state| state.registers[register]);
            if each
                .clone()
                .any(|it| it.sum != self.state.registers[register].sum)
            {
                self.state.registers[register] = self.variable(Source::Merged, each.collect());
            }
        }
        (self.state.held).retain(|held| states.iter().all(|state| state.held.contains(held)));
    }

    fn enter(&mut self, number: usize, body: &[Instruction]) {
        let mut changed: Vec<Register> = body.iter().filter_map(|it| it.result()).collect();
        changed.sort_unstable();
        changed.dedup();
        for register in changed {
            let made = self.variable(Source::Carried(number), vec![self.get(register)]);
            self.state.registers[usize::from(register)] = made;
            self.found.carried[number].push((register, self.found.values.atoms.len() - 1));
        }
        if body.iter().any(|it| memory::may_write(*it)) {
            self.state.held.clear();
        }
    }

    fn go_back(&mut self, number: usize) {
        for &(register, atom) in &self.found.carried[number] {
            let next = self.state.registers[usize::from(register)];
            self.found.values.atoms[atom].inputs.push(next);
        }
    }

    fn step(&mut self, mut instruction: Instruction) {
        let mut inputs = Vec::new();
        instruction.each_operand(|register| inputs.push(self.get(*register)));
        inputs.extend(self.arguments(instruction).map(|it| self.get(it)));
        let (mut spot, mut held) = (None, None);
        match instruction {
            Instruction::Load { access, at, .. } => {
                let read = *spot.insert(self.spot(access, at));
                let mut known = self.state.held.iter().filter(|it| it.0.is_same_place(read));
                held = known.next().map(|it| it.1).filter(|_| !access.is_volatile);
                inputs.clear();
            }
            Instruction::Store { access, at, .. } => {
                spot = Some(self.spot(access, at));
                inputs.truncate(1);
            }
            Instruction::Atomic { scalar, .. } => {
                let address = inputs.remove(0);
                spot = Some(Spot::new(
                    self.subject,
                    &self.found.values,
                    address,
                    scalar,
                    true,
                ));
            }
            _ => {}
        }
        let result = held.or_else(|| self.result(instruction, &inputs, spot));
        match (instruction, spot) {
            (Instruction::Load { .. }, Some(spot)) if held.is_none() => self.hold(spot, result),
            (Instruction::Store { .. }, Some(spot)) => {
                let (subject, values) = (self.subject, &self.found.values);
                (self.state.held).retain(|it| !it.0.may_overlap(spot, subject, values));
                self.hold(spot, Some(inputs[0]));
            }
            _ if memory::may_write(instruction) => self.state.held.clear(),
            _ => {}
        }
        if let Some((to, result)) = instruction.result().zip(result) {
            self.state.registers[usize::from(to)] = result;
        }
        let found = &mut self.found;
        found.inputs.push(inputs);
        found.results.push(result.map(|it| it.sum));
        found.spots.push(spot);
        found.is_held.push(held.is_some());
    }

    fn arguments(&self, instruction: Instruction) -> std::ops::Range<Register> {
        let program = self.subject.program;
        let (first, count) = match instruction {
            Instruction::Call {
                function, first, ..
            } => (first, program.functions[function as usize].parameters),
            Instruction::Native { call, first, .. } => (
                first,
                program.native_calls[call as usize].arguments.len() as u16,
            ),
            Instruction::CallPointer { first, to, .. } => (first, to.saturating_sub(first)),
            _ => (0, 0),
        };
        first..(first + count).min(self.subject.function.registers)
    }

    fn hold(&mut self, spot: Spot, value: Option<Made>) {
        let has_room = self.state.held.len() < MOST_HELD && !spot.is_volatile;
        (self.state.held).extend(value.filter(|_| has_room).map(|value| (spot, value)));
    }

    fn spot(&mut self, access: Access, at: Address) -> Spot {
        let (base, index) = (self.get(at.base), self.get(at.index));
        let values = &mut self.found.values;
        let offset = values.constant(at.offset.into());
        let sum = (values.combine(base.sum, index.sum, at.scale.into()))
            .and_then(|sum| values.combine(sum, offset, 1))
            .unwrap_or_else(|| values.fresh(Source::Merged, vec![base, index], self.at));
        let address = Made { sum, at: self.at };
        Spot::new(
            self.subject,
            values,
            address,
            access.scalar,
            access.is_volatile,
        )
    }

    fn result(
        &mut self,
        instruction: Instruction,
        inputs: &[Made],
        spot: Option<Spot>,
    ) -> Option<Made> {
        instruction.result()?;
        let (values, at) = (&mut self.found.values, self.at);
        let sum = match (instruction, operation(instruction)) {
            (Instruction::Move { .. }, _) => return Some(inputs[0]),
            (_, Some(operation)) => values.apply(operation, inputs.to_vec(), at),
            (Instruction::Load { .. }, _) => values.fresh(Source::Loaded, vec![spot?.address], at),
            (Instruction::Frame { slot, .. }, _) => {
                let sum = values.fresh(Source::Frame(slot), Vec::new(), at);
                values.atoms.last_mut()?.root = Some(Root::Frame(slot));
                sum
            }
            _ => values.fresh(Source::Unknown, inputs.to_vec(), at),
        };
        // A conversion that changes nothing makes nothing.
        let unchanged = inputs.iter().find(|input| input.sum == sum).copied();
        Some(unchanged.unwrap_or(self.made(sum)))
    }
}

/// For an instruction whose result follows from its operands alone.
pub fn operation(instruction: Instruction) -> Option<Operation> {
    Some(match instruction {
        Instruction::Unary { op, .. } => Operation::Unary(op),
        Instruction::Binary { op, .. } => Operation::Binary(op),
        Instruction::MulAdd { op, .. } => Operation::MulAdd(op),
        Instruction::Compare { op, .. } => Operation::Compare(op),
        Instruction::Maths { op, .. } => Operation::Maths(op),
        Instruction::Special {
            which: Special::Clock | Special::GlobalTimer | Special::ActiveMask,
            ..
        } => return None,
        Instruction::Special { which, .. } => Operation::Special(which),
        _ => return None,
    })
}
