//! One function's instructions as they are written: registers, constants and labels.

use std::collections::HashMap;

use blockwave_program::{Function, Instruction, Program, Register, Shown, Variable};

use super::fusion;

/// Until the function is finished, these two kinds of register are numbered apart from the rest.
const FIRST_FRAME_ADDRESS: Register = 0x4000;
const FIRST_CONSTANT: Register = 0x8000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Constant(u64),
    Register(Register),
}

pub(super) const ZERO: Value = Value::Constant(0);

#[derive(Clone, Copy)]
pub(super) struct Label(pub u32);

#[derive(Default)]
pub(super) struct Builder {
    code: Vec<(Instruction, u32)>,
    /// The site of the instructions that come next.
    pub site: u32,
    /// For each label, its position and that of the first jump to it.
    labels: Vec<(usize, Option<usize>)>,
    latest_label: usize,
    /// For each register in use, whether it is a variable's and so may change.
    is_mutable: Vec<bool>,
    most_registers: usize,
    constants: Vec<u64>,
    constant_registers: HashMap<u64, Register>,
    frame: Vec<Variable>,
    /// Of variables that lie in registers, for messages.
    names: Vec<Variable>,
    shown: Vec<Shown>,
    /// The positions in `shown` of those whose scope has not ended.
    in_scope: Vec<usize>,
    pub loop_steps: Vec<usize>,
}

impl Builder {
    pub fn position(&self) -> usize {
        self.code.len()
    }

    pub fn is_too_large(&self) -> bool {
        let room = usize::from(FIRST_FRAME_ADDRESS);
        self.most_registers >= room
            || self.frame.len() >= room
            || self.constants.len() >= 2 * room - 1
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.code.push((instruction, self.site));
    }

    /// Emits an instruction that gives its result to a new register.
    pub fn compute(&mut self, instruction: impl FnOnce(Register) -> Instruction) -> Value {
        let to = self.temporary();
        self.emit(instruction(to));
        Value::Register(to)
    }

    pub fn temporary(&mut self) -> Register {
        self.allocate(false)
    }

    pub fn variable(&mut self) -> Register {
        self.allocate(true)
    }

    fn allocate(&mut self, is_mutable: bool) -> Register {
        self.is_mutable.push(is_mutable);
        self.most_registers = self.most_registers.max(self.is_mutable.len());
        (self.is_mutable.len() - 1).min(usize::from(FIRST_FRAME_ADDRESS - 1)) as Register
    }

    pub fn registers_in_use(&self) -> usize {
        self.is_mutable.len()
    }

    pub fn release(&mut self, in_use: usize) {
        self.is_mutable.truncate(in_use);
    }

    pub fn may_change(&self, value: Value) -> bool {
        matches!(value, Value::Register(register) if self.is_mutable.get(usize::from(register)) == Some(&true))
    }

    /// The value as it is now, whatever later happens to its variable.
    pub fn snapshot(&mut self, value: Value) -> Value {
        match value {
            Value::Register(from) if self.may_change(value) => {
                self.compute(|to| Instruction::Move { to, from })
            }
            _ => value,
        }
    }

    pub fn register(&mut self, value: Value) -> Register {
        match value {
            Value::Register(register) => register,
            Value::Constant(bits) => *self.constant_registers.entry(bits).or_insert_with(|| {
                self.constants.push(bits);
                FIRST_CONSTANT | (self.constants.len() - 1) as Register
            }),
        }
    }

    /// If the last instruction made the value, and did so at or after `since`, it is made in place.
    pub fn copy(&mut self, to: Register, value: Value, since: usize) {
        let (from, is_own) = (self.register(value), !self.may_change(value));
        let is_straight = self.code.len() > since.max(self.latest_label);
        if let Some((last, _)) = self.code.last_mut().filter(|_| is_own && is_straight)
            && !matches!(
                last,
                Instruction::Shuffle { .. }
                    | Instruction::Vote { .. }
                    | Instruction::Barrier { .. }
                    | Instruction::Atomic { .. }
            )
            && let Some(result) = last.result_mut().filter(|result| **result == from)
        {
            *result = to;
        } else if to != from {
            self.emit(Instruction::Move { to, from });
        }
    }

    /// Puts values in neighbouring registers, and gives the first.
    pub fn in_a_row(&mut self, values: &[Value]) -> Register {
        let first = self.registers_in_use() as Register;
        for &value in values {
            let (to, now) = (self.temporary(), self.position());
            self.copy(to, value, now);
        }
        if values.is_empty() { 0 } else { first }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push((0, None));
        Label(self.labels.len() as u32 - 1)
    }

    /// Puts it here, and gives the position of the first jump to it so far.
    pub fn place_label(&mut self, label: Label) -> Option<usize> {
        self.latest_label = self.code.len();
        self.labels[label.0 as usize].0 = self.code.len();
        self.labels[label.0 as usize].1
    }

    /// The target for a jump that comes next.
    pub fn target(&mut self, label: Label) -> u32 {
        self.labels[label.0 as usize]
            .1
            .get_or_insert(self.code.len());
        label.0
    }

    pub fn jump(&mut self, label: Label) {
        let target = self.target(label);
        self.emit(Instruction::Jump { target });
    }

    /// Gives its slot, and the register that holds its address.
    pub fn frame_variable(&mut self, variable: Variable) -> (u16, Register) {
        self.frame.push(variable);
        let slot = (self.frame.len() - 1) as u16 % FIRST_FRAME_ADDRESS;
        (slot, FIRST_FRAME_ADDRESS + slot)
    }

    pub fn name(&mut self, variable: Variable) -> u32 {
        self.names.push(variable);
        self.names.len() as u32 - 1
    }

    /// Its scope starts here.
    pub fn show(&mut self, shown: Shown) {
        self.in_scope.push(self.shown.len());
        let scope = self.code.len() as u32..0;
        self.shown.push(Shown { scope, ..shown });
    }

    pub fn shown_in_scope(&self) -> usize {
        self.in_scope.len()
    }

    /// An inlined function's parameters may need no instruction, and must not show on the line before the call.
    pub fn start_later(&mut self, keep: usize) {
        for &position in &self.in_scope[keep..] {
            self.shown[position].scope.start += 1;
        }
    }

    pub fn end_scope(&mut self, keep: usize) {
        for position in self.in_scope.drain(keep..) {
            let (scope, end) = (&mut self.shown[position].scope, self.code.len() as u32);
            *scope = scope.start.min(end)..end;
        }
    }

    /// When all the code has been written.
    pub fn fuse_products(&mut self) {
        self.end_scope(0);
        let jumped_to = self.labels.iter().filter(|label| label.1.is_some());
        let joins = jumped_to.map(|label| label.0).collect();
        let mut additions = fusion::fuse(&mut self.code, &joins, self.most_registers as Register);
        self.most_registers += additions.registers;
        let mut moved_to = Vec::new();
        for (position, (instruction, site)) in
            std::mem::take(&mut self.code).into_iter().enumerate()
        {
            moved_to.push(self.code.len());
            let added = additions.before.remove(&position).unwrap_or_default();
            (self.code).extend(added.into_iter().chain([instruction]).map(|it| (it, site)));
        }
        moved_to.push(self.code.len());
        (self.labels.iter_mut()).for_each(|label| label.0 = moved_to[label.0]);
        (self.loop_steps.iter_mut()).for_each(|position| *position = moved_to[*position]);
        for Shown { scope, .. } in &mut self.shown {
            *scope = moved_to[scope.start as usize] as u32..moved_to[scope.end as usize] as u32;
        }
    }

    /// `function` has its name, its site and its count of parameters.
    pub fn finish(self, mut function: Function, program: &mut Program) -> Function {
        let (own, slots) = (
            self.most_registers as Register,
            self.frame.len() as Register,
        );
        let renumber = |register: &mut Register| match *register {
            FIRST_CONSTANT.. => *register = *register - FIRST_CONSTANT + own + slots,
            FIRST_FRAME_ADDRESS.. => *register = *register - FIRST_FRAME_ADDRESS + own,
            _ => {}
        };
        let (first_variable, first_name) = (
            program.variables.len() as u32,
            program.variables.len() + self.frame.len(),
        );
        program
            .variables
            .extend(self.frame.into_iter().chain(self.names));
        function.entry = program.code.len() as u32;
        let body = function.entry + u32::from(slots);
        let prologue = (0..slots).map(|slot| {
            (
                Instruction::Frame {
                    to: own + slot,
                    slot,
                },
                function.site,
            )
        });
        for (mut instruction, site) in prologue.chain(self.code) {
            instruction.each_operand(renumber);
            match &mut instruction {
                Instruction::Jump { target } | Instruction::Branch { target, .. } => {
                    *target = body + self.labels[*target as usize].0 as u32
                }
                Instruction::Unset { name, .. } => *name += first_name as u32,
                _ => {}
            }
            program.code.push(instruction);
            program.site_of.push(site);
        }
        function.end = program.code.len() as u32;
        function.registers = own + slots + self.constants.len() as Register;
        function.constants = self.constants;
        function.shown = self.shown;
        function.loop_steps = self.loop_steps.iter().map(|&it| body + it as u32).collect();
        for shown in &mut function.shown {
            renumber(&mut shown.register);
            shown.scope = body + shown.scope.start..body + shown.scope.end;
        }
        function.frame = (first_variable..first_variable + u32::from(slots)).collect();
        function
    }
}
