//! The instructions.
//!
//! Code is laid out in the order of the source, and a loop's way back is its last instruction. So
//! lanes that have parted meet again if those at the earliest instruction always go first.

use crate::Scalar;
use crate::arithmetic::{Binary, Comparison, MulAdd, Unary};
use crate::maths::Maths;

/// Counted from the start of the running function's registers.
pub type Register = u16;

#[derive(Clone, Copy, Debug, PartialEq)]
#[rustfmt::skip]
pub enum Instruction {
    Move { to: Register, from: Register },
    Unary { op: Unary, to: Register, from: Register },
    Binary { op: Binary, to: Register, left: Register, right: Register },
    /// `left` × `right` + `addend`.
    MulAdd { op: MulAdd, to: Register, left: Register, right: Register, addend: Register },
    Compare { op: Comparison, to: Register, left: Register, right: Register },
    /// A function of one argument has it twice.
    Maths { op: Maths, to: Register, left: Register, right: Register },

    Jump { target: u32 },
    /// Jumps if the comparison's result is `when`.
    Branch { op: Comparison, left: Register, right: Register, when: bool, target: u32 },
    /// The arguments are in as many registers from `first` as the function has parameters.
    Call { function: u32, first: Register, to: Register },
    CallPointer { pointer: Register, first: Register, to: Register },
    /// `call` is a position in the program's native calls.
    Native { call: u32, first: Register, to: Register },
    /// In a kernel, the thread ends. A function without a result returns 0.
    Return { value: Register },

    /// The address of a variable in this call's frame.
    Frame { to: Register, slot: u16 },
    Load { access: Access, to: Register, at: Address },
    Store { access: Access, from: Register, at: Address },
    /// Copies a large structure, with the record of which bytes have a value.
    Copy { destination: Register, source: Register, bytes: u32 },
    Zero { destination: Register, bytes: u32 },
    /// A frame variable is declared without a value.
    Undefine { slot: u16 },
    /// Where `flag` is 0, the variable in `value` was never given one. `name` is a position in the
    /// program's variables.
    Unset { value: Register, flag: Register, name: u32 },

    // The rest are for device code only.
    Special { which: Special, to: Register },
    Barrier { kind: Barrier, to: Register, predicate: Register },
    SyncWarp { mask: Register },
    Fence,
    Shuffle { mode: Shuffle, to: Register, mask: Register, value: Register, lane: Register, width: Register },
    Vote { kind: Vote, to: Register, mask: Register, value: Register },
    /// `to` gets the old value, and is `None` where the program doesn't look at that.
    Atomic { op: Atomic, scalar: Scalar, to: Option<Register>, pointer: Register, value: Register, expected: Register },
}

/// `base` + `index` × `scale` + `offset`, wrapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Register,
    pub index: Register,
    pub scale: u16,
    pub offset: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub scalar: Scalar,
    pub is_volatile: bool,
    /// The bytes that a GPU would move for each lane in this request, and so the alignment that it
    /// needs. A `float4` is four instructions, of which the first has 16 here and the others 0.
    pub request_bytes: u8,
}

/// The number is the axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    ThreadIndex(u8),
    BlockIndex(u8),
    BlockSize(u8),
    GridSize(u8),
    Sm,
    SmCount,
    Lane,
    Warp,
    ActiveMask,
    /// In cycles.
    Clock,
    /// In nanoseconds.
    GlobalTimer,
}

/// What `__syncthreads` and its variants give, from the predicates of the block's threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    Plain,
    Count,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Index,
    Up,
    Down,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vote {
    Ballot,
    All,
    Any,
    /// The lanes whose value equals this lane's.
    Match,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Add,
    Exchange,
    Min,
    Max,
    Increment,
    Decrement,
    And,
    Or,
    Xor,
    CompareAndSwap,
}

impl Instruction {
    /// The register that gets its result.
    pub fn result_mut(&mut self) -> Option<&mut Register> {
        match self {
            Self::Move { to, .. }
            | Self::Unary { to, .. }
            | Self::Binary { to, .. }
            | Self::MulAdd { to, .. }
            | Self::Compare { to, .. }
            | Self::Maths { to, .. }
            | Self::Call { to, .. }
            | Self::CallPointer { to, .. }
            | Self::Native { to, .. }
            | Self::Frame { to, .. }
            | Self::Load { to, .. }
            | Self::Special { to, .. }
            | Self::Barrier { to, .. }
            | Self::Shuffle { to, .. }
            | Self::Vote { to, .. } => Some(to),
            Self::Atomic { to, .. } => to.as_mut(),
            _ => None,
        }
    }

    /// Where it may jump to.
    pub fn target(self) -> Option<u32> {
        match self {
            Self::Jump { target } | Self::Branch { target, .. } => Some(target),
            _ => None,
        }
    }

    pub fn result(mut self) -> Option<Register> {
        self.result_mut().copied()
    }

    /// Visits the registers that it reads, other than a call's arguments.
    #[rustfmt::skip]
    pub fn each_operand(&mut self, visit: impl FnMut(&mut Register)) {
        match self {
            Self::Move { from: one, .. }
            | Self::Unary { from: one, .. }
            | Self::CallPointer { pointer: one, .. }
            | Self::Return { value: one }
            | Self::Zero { destination: one, .. }
            | Self::Barrier { predicate: one, .. }
            | Self::SyncWarp { mask: one } => [one].into_iter().for_each(visit),
            Self::Binary { left, right, .. }
            | Self::Compare { left, right, .. }
            | Self::Maths { left, right, .. }
            | Self::Branch { left, right, .. }
            | Self::Copy { destination: left, source: right, .. }
            | Self::Unset { value: left, flag: right, .. }
            | Self::Vote { mask: left, value: right, .. } => [left, right].into_iter().for_each(visit),
            Self::MulAdd { left, right, addend, .. } => [left, right, addend].into_iter().for_each(visit),
            Self::Load { at, .. } => [&mut at.base, &mut at.index].into_iter().for_each(visit),
            Self::Store { from, at, .. } => [from, &mut at.base, &mut at.index].into_iter().for_each(visit),
            Self::Shuffle { mask, value, lane, width, .. } => [mask, value, lane, width].into_iter().for_each(visit),
            Self::Atomic { pointer, value, expected, .. } => [pointer, value, expected].into_iter().for_each(visit),
            Self::Jump { .. }
            | Self::Call { .. }
            | Self::Native { .. }
            | Self::Frame { .. }
            | Self::Undefine { .. }
            | Self::Special { .. }
            | Self::Fence => {}
        }
    }
}
