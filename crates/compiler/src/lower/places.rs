//! Places that hold values, and the loads, stores and copies that reach them.

use blockwave_program::arithmetic::{Binary, MulAdd};
use blockwave_program::{Access, Address, Instruction, Register, Scalar};

use super::builder::{Value, ZERO};
use super::function::Lowering;
use super::objects::{Home, leaves};
use crate::types::Type;

/// The most that a GPU moves for one lane in one request.
const WIDEST_REQUEST: u64 = 16;

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    /// In registers.
    Object { object: usize, offset: u64 },
    Memory {
        base: Value,
        index: Option<(Register, u16)>,
        offset: u16,
    },
}

impl Place {
    pub fn at(base: Value) -> Self {
        Self::Memory {
            base,
            index: None,
            offset: 0,
        }
    }
}

impl Lowering<'_, '_> {
    pub fn scalar_of(&self, ty: Type) -> Scalar {
        self.types().scalar(ty).unwrap_or(Scalar::U64)
    }

    pub fn bytes_of(&self, ty: Type) -> u64 {
        self.types().bytes(ty).unwrap_or(0)
    }

    /// A number of bytes further on, wrapping.
    pub fn moved(&mut self, place: Place, bytes: u64) -> Place {
        match place {
            Place::Object { object, offset } => Place::Object {
                object,
                offset: offset.wrapping_add(bytes),
            },
            Place::Memory {
                base,
                index,
                offset,
            } => match u16::try_from(bytes.wrapping_add(offset.into())) {
                Ok(offset) => Place::Memory {
                    base,
                    index,
                    offset,
                },
                Err(_) => Place::Memory {
                    base: self.binary(Binary::Add64, base, Value::Constant(bytes)),
                    index,
                    offset,
                },
            },
        }
    }

    pub fn indexed(&mut self, place: Place, index: Value, scale: u64) -> Place {
        match (index, place, u16::try_from(scale)) {
            (Value::Constant(index), ..) => self.moved(place, index.wrapping_mul(scale)),
            (
                Value::Register(index),
                Place::Memory {
                    base,
                    index: None,
                    offset,
                },
                Ok(scale),
            ) => Place::Memory {
                base,
                index: Some((index, scale)),
                offset,
            },
            (Value::Register(index), _, Ok(scale)) => Place::Memory {
                base: self.address(place),
                index: Some((index, scale)),
                offset: 0,
            },
            _ => {
                let base = self.address(place);
                Place::at(self.multiply_add(MulAdd::Wide, [index, Value::Constant(scale), base]))
            }
        }
    }

    pub fn address(&mut self, place: Place) -> Value {
        match place {
            Place::Object { object, .. } => {
                self.needs_home(object, Home::Memory);
                Value::Register(self.out.temporary())
            }
            Place::Memory {
                base,
                index,
                offset,
            } => {
                let start = self.binary(Binary::Add64, base, Value::Constant(offset.into()));
                index.map_or(start, |(index, scale)| {
                    self.multiply_add(
                        MulAdd::Wide,
                        [Value::Register(index), Value::Constant(scale.into()), start],
                    )
                })
            }
        }
    }

    /// The same place, in terms that later assignments can't change. A reference that outlives the
    /// statement gives a `home` for its address.
    pub fn settled(&mut self, place: Place, home: Option<Register>) -> Place {
        let Place::Memory { base, index, .. } = place else {
            return place;
        };
        let is_temporary = |value| matches!((value, home), (Value::Register(it), Some(home)) if (usize::from(home)..self.out.registers_in_use()).contains(&it.into()));
        let is_fleeting = |value| self.out.may_change(value) || is_temporary(value);
        if !is_fleeting(base) && !index.is_some_and(|it| is_fleeting(Value::Register(it.0))) {
            return place;
        }
        let (since, address) = (self.out.position(), self.address(place));
        let home = home.unwrap_or_else(|| self.out.temporary());
        self.out.copy(home, address, since);
        Place::at(Value::Register(home))
    }

    fn operand(&mut self, base: Value, index: Option<(Register, u16)>, offset: u16) -> Address {
        let (index, scale) = index.unwrap_or_else(|| (self.out.register(ZERO), 0));
        Address {
            base: self.out.register(base),
            index,
            scale,
            offset,
        }
    }

    fn access(&self, ty: Type) -> Access {
        let scalar = self.scalar_of(ty);
        Access {
            scalar,
            is_volatile: ty.is_volatile,
            request_bytes: scalar.bytes() as u8,
        }
    }

    pub fn load(&mut self, place: Place, ty: Type) -> Value {
        self.read(place, self.access(ty))
    }

    /// `since` is where the value began to be worked out, if nothing else will use it.
    pub fn store(&mut self, place: Place, ty: Type, value: Value, since: usize) {
        self.write(place, self.access(ty), value, since);
    }

    fn read(&mut self, place: Place, access: Access) -> Value {
        match place {
            Place::Object { object, offset } => self.read_leaf(object, offset, access.scalar),
            Place::Memory {
                base,
                index,
                offset,
            } => {
                let at = self.operand(base, index, offset);
                self.out.compute(|to| Instruction::Load { access, to, at })
            }
        }
    }

    fn write(&mut self, place: Place, access: Access, value: Value, since: usize) {
        match place {
            Place::Object { object, offset } => {
                self.write_leaf(object, offset, access.scalar, value, since)
            }
            Place::Memory {
                base,
                index,
                offset,
            } => {
                let (from, at) = (self.out.register(value), self.operand(base, index, offset));
                self.out.emit(Instruction::Store { access, from, at });
            }
        }
    }

    /// A small structure moves in requests as wide as its alignment allows, as on a GPU.
    pub fn copy_object(&mut self, to: Place, from: Place, ty: Type, is_volatile: bool) {
        let Some(scalars) = leaves(self.types(), ty) else {
            let [destination, source] = [to, from].map(|place| self.address_register(place));
            return self.out.emit(Instruction::Copy {
                destination,
                source,
                bytes: self.bytes_of(ty) as u32,
            });
        };
        let (width, in_use) = (
            self.types().alignment(ty).min(WIDEST_REQUEST),
            self.out.registers_in_use(),
        );
        let access = |offset: u64, scalar| Access {
            scalar,
            is_volatile,
            request_bytes: if offset.is_multiple_of(width) {
                width as u8
            } else {
                0
            },
        };
        for (offset, scalar) in scalars {
            let (to, from) = (self.moved(to, offset), self.moved(from, offset));
            let (since, value) = (self.out.position(), self.read(from, access(offset, scalar)));
            self.write(to, access(offset, scalar), value, since);
            self.out.release(in_use);
        }
    }

    pub fn zero(&mut self, place: Place, ty: Type) {
        let bytes = self.bytes_of(ty);
        if let Place::Object { object, offset } = place {
            return self.zero_leaves(object, offset..offset.saturating_add(bytes));
        }
        for start in (0..bytes).step_by(1 << 30) {
            let part = self.moved(place, start);
            let destination = self.address_register(part);
            self.out.emit(Instruction::Zero {
                destination,
                bytes: (bytes - start).min(1 << 30) as u32,
            });
        }
    }

    pub fn address_register(&mut self, place: Place) -> Register {
        let address = self.address(place);
        self.out.register(address)
    }
}
