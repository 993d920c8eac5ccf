//! Where variables and temporaries live: in registers if they can, and else in the frame.

use blockwave_program::{Instruction, Register, Scalar, Storage};

use super::builder::{Label, Value, ZERO};
use super::function::Lowering;
use super::places::Place;
use crate::tree::Local;
use crate::types::{Kind, Length, Type, Types};

/// The most scalars of a structure that is kept in registers.
const MOST_LEAVES: usize = 16;

/// A chain of inlined calls, and a variable or a node of the tree within the last of them.
pub(super) type Key = (usize, usize);

/// From the cheapest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Home {
    /// A parameter that is only another name for its argument.
    Alias,
    Registers,
    Memory,
}

/// An object in registers.
pub(super) struct Object {
    key: Key,
    leaves: Vec<(u64, Scalar, Value)>,
    is_alias: bool,
    /// For a scalar that was declared without a value: a register that says whether it has one
    /// now, and its name.
    flag: Option<(Register, u32)>,
}

impl Object {
    pub fn holds(&self, offset: u64) -> bool {
        self.leaves.iter().any(|leaf| leaf.0 == offset)
    }

    pub fn value_at(&self, offset: u64, scalar: Scalar) -> Option<Value> {
        let mut leaves = self.leaves.iter();
        (leaves.find(|leaf| (leaf.0, leaf.1) == (offset, scalar))).map(|leaf| leaf.2)
    }
}

/// The scalars that a type is made of, with their offsets. `None` if it has too many, or a union.
pub(super) fn leaves(types: &Types, ty: Type) -> Option<Vec<(u64, Scalar)>> {
    fn add(types: &Types, ty: Type, start: u64, all: &mut Vec<(u64, Scalar)>) -> Option<()> {
        match types.kind(ty) {
            Kind::Class(class) if !types.classes[class].is_union => types.classes[class]
                .fields
                .iter()
                .try_for_each(|it| add(types, it.ty, start + it.offset, all))?,
            Kind::Array(element, Length::Fixed(length)) => (0..length).try_for_each(|index| {
                add(types, element, start + index * types.bytes(element)?, all)
            })?,
            _ => all.push((start, types.scalar(ty)?)),
        }
        (all.len() <= MOST_LEAVES).then_some(())
    }
    let mut all = Vec::new();
    types
        .bytes(ty)
        .filter(|&bytes| bytes <= 8 * MOST_LEAVES as u64)?;
    add(types, ty, 0, &mut all).map(|()| all)
}

impl Lowering<'_, '_> {
    fn home(&self, key: Key) -> Home {
        self.lessons.homes.get(&key).copied().unwrap_or(Home::Alias)
    }

    /// This pass's code is thrown away.
    pub fn needs_home(&mut self, object: usize, home: Home) {
        let key = self.objects[object].key;
        self.lessons.homes.insert(key, home.max(self.home(key)));
        self.must_repeat = true;
    }

    fn add_object(&mut self, key: Key, leaves: Vec<(u64, Scalar, Value)>, is_alias: bool) -> Place {
        self.objects.push(Object {
            key,
            leaves,
            is_alias,
            flag: None,
        });
        Place::Object {
            object: self.objects.len() - 1,
            offset: 0,
        }
    }

    /// One that `is_unset` is watched for reads before it has a value.
    pub fn new_object(&mut self, key: Key, local: &Local, is_unset: bool) -> Place {
        let name = self.front().spelling(local.name).to_owned();
        let describe = |lowering: &mut Self| {
            lowering
                .linker
                .variable(lowering.job.front, name, local.ty, Storage::Frame, local.at)
        };
        let Some(scalars) =
            leaves(self.types(), local.ty).filter(|_| self.home(key) < Home::Memory)
        else {
            let variable = describe(self);
            let (slot, address) = self.out.frame_variable(variable);
            if is_unset {
                self.out.emit(Instruction::Undefine { slot });
            }
            return Place::at(Value::Register(address));
        };
        let registers: Vec<_> = scalars
            .into_iter()
            .map(|(offset, scalar)| (offset, scalar, self.out.variable()))
            .collect();
        let is_watched = is_unset && self.is_passed_by_value(local.ty);
        let flag = is_watched.then(|| self.out.variable());
        // What a program reads by mistake must not depend on what ran before.
        for register in registers
            .iter()
            .map(|it| it.2)
            .chain(flag)
            .filter(|_| is_unset)
        {
            self.out.copy(register, ZERO, usize::MAX);
        }
        let place = self.add_object(
            key,
            registers
                .into_iter()
                .map(|it| (it.0, it.1, Value::Register(it.2)))
                .collect(),
            false,
        );
        if let Some(flag) = flag {
            let variable = describe(self);
            let name = self.out.name(variable);
            self.objects
                .last_mut()
                .into_iter()
                .for_each(|it| it.flag = Some((flag, name)));
        }
        place
    }

    pub fn parameter_object(
        &mut self,
        key: Key,
        local: &Local,
        value: Value,
        is_own: bool,
    ) -> Place {
        let leaf = vec![(0, self.scalar_of(local.ty), value)];
        match self.home(key) {
            Home::Alias | Home::Registers if is_own => self.add_object(key, leaf, false),
            Home::Alias => {
                self.aliases.push(self.objects.len());
                self.add_object(key, leaf, true)
            }
            _ => {
                let place = self.new_object(key, local, false);
                self.store(place, local.ty.unqualified(), value, usize::MAX);
                place
            }
        }
    }

    /// `None` if the object has no such scalar, and so must move to memory.
    fn leaf(&mut self, object: usize, offset: u64, scalar: Scalar) -> Option<Value> {
        let found = self.objects[object].value_at(offset, scalar);
        if found.is_none() {
            self.needs_home(object, Home::Memory);
        }
        found
    }

    fn unsure_flag(&self, object: usize) -> Option<(Register, u32)> {
        self.objects[object]
            .flag
            .filter(|_| self.surely_set.iter().all(|it| it.0 != object))
    }

    pub fn read_leaf(&mut self, object: usize, offset: u64, scalar: Scalar) -> Value {
        let value = self
            .leaf(object, offset, scalar)
            .unwrap_or_else(|| Value::Register(self.out.temporary()));
        if let (Some((flag, name)), Value::Register(value)) = (self.unsure_flag(object), value) {
            self.out.emit(Instruction::Unset { value, flag, name });
        }
        value
    }

    pub fn write_leaf(
        &mut self,
        object: usize,
        offset: u64,
        scalar: Scalar,
        value: Value,
        since: usize,
    ) {
        let Some(leaf) = self.leaf(object, offset, scalar) else {
            return;
        };
        let (Value::Register(to), false) = (leaf, self.objects[object].is_alias) else {
            return self.needs_home(object, Home::Registers);
        };
        let stale: Vec<usize> = self
            .aliases
            .iter()
            .copied()
            .filter(|&alias| self.objects[alias].leaves[0].2 == leaf)
            .collect();
        stale
            .into_iter()
            .for_each(|alias| self.needs_home(alias, Home::Registers));
        self.out.copy(to, value, since);
        if let Some((flag, _)) = self.unsure_flag(object) {
            self.out.copy(flag, Value::Constant(1), usize::MAX);
            self.surely_set.push((object, self.out.position()));
        }
    }

    pub fn zero_leaves(&mut self, object: usize, bytes: std::ops::Range<u64>) {
        let inside: Vec<_> = self.objects[object]
            .leaves
            .iter()
            .filter(|leaf| bytes.contains(&leaf.0))
            .copied()
            .collect();
        inside.into_iter().for_each(|(offset, scalar, _)| {
            self.write_leaf(object, offset, scalar, ZERO, usize::MAX)
        });
    }

    /// A jump to here may have passed over the assignments since it.
    pub fn place_label(&mut self, label: Label) {
        if let Some(jump) = self.out.place_label(label) {
            self.surely_set.retain(|&(_, position)| position <= jump);
        }
    }
}
