//! The host's instructions in a form that takes one jump to dispatch, not one for the kind of
//! instruction and another for its operation.

use blockwave_program::arithmetic::{Binary, Comparison, MulAdd, Unary};
use blockwave_program::{Address, Instruction, Register, Scalar};

/// The meaning of each operand depends on the kind.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(super) struct Decoded {
    /// A position in [`KINDS`].
    pub opcode: u8,
    pub operands: [Register; 5],
    pub target: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Left to the loop around the inner one.
    Rare,
    Move,
    Jump,
    Frame,
    Unset,
    Unary(Unary),
    Binary(Binary),
    MulAdd(MulAdd),
    Compare(Comparison),
    Branch(Comparison, bool),
    Load(Scalar),
    Store(Scalar),
    /// The end of a counting loop: this operation, and then the branch that follows it.
    Count(Binary, Comparison),
}

const SCALARS: [Scalar; 7] = [
    Scalar::I8,
    Scalar::U8,
    Scalar::I16,
    Scalar::U16,
    Scalar::I32,
    Scalar::U32,
    Scalar::U64,
];

const OTHERS: [Kind; 9] = [
    Kind::Move,
    Kind::Jump,
    Kind::Frame,
    Kind::Unset,
    Kind::Count(Binary::AddI32, Comparison::LessI32),
    Kind::Count(Binary::AddI32, Comparison::AtMostI32),
    Kind::Count(Binary::AddI32, Comparison::LessU64),
    Kind::Count(Binary::Add64, Comparison::LessI64),
    Kind::Count(Binary::Add64, Comparison::LessU64),
];

/// As many as the inner loop has arms for.
pub(super) const KINDS: [Kind; 144] = {
    let (mut kinds, mut next) = ([Kind::Rare; _], 1);
    macro_rules! add {
        ($list:expr, $kind:expr $(, $more:expr)?) => {
            let mut index = 0;
            while index < $list.len() {
                kinds[next] = $kind($list[index] $(, $more)?);
                (next, index) = (next + 1, index + 1);
            }
        };
    }
    add!(OTHERS, std::convert::identity);
    add!(Unary::ALL, Kind::Unary);
    add!(Binary::ALL, Kind::Binary);
    add!(MulAdd::ALL, Kind::MulAdd);
    add!(Comparison::ALL, Kind::Compare);
    add!(Comparison::ALL, Kind::Branch, false);
    add!(Comparison::ALL, Kind::Branch, true);
    add!(SCALARS, Kind::Load);
    add!(SCALARS, Kind::Store);
    kinds
};

pub(super) fn decode(code: &[Instruction]) -> Vec<Decoded> {
    let opcode = |kind: Kind| KINDS.iter().position(|it| *it == kind);
    let decode_at = |(pc, instruction): (usize, &Instruction)| {
        let (kind, operands, target) = parts(*instruction);
        let joined = match (kind, code.get(pc + 1)) {
            (Kind::Binary(step), Some(&Instruction::Branch { op, when: true, .. })) => {
                opcode(Kind::Count(step, op))
            }
            _ => None,
        };
        Decoded {
            opcode: joined.or_else(|| opcode(kind)).unwrap_or(0) as u8,
            operands,
            target,
        }
    };
    code.iter().enumerate().map(decode_at).collect()
}

#[rustfmt::skip]
fn parts(instruction: Instruction) -> (Kind, [Register; 5], u32) {
    let by_bits = |scalar| match scalar {
        Scalar::F32 => Scalar::U32,
        Scalar::I64 | Scalar::F64 => Scalar::U64,
        other => other,
    };
    let with = |value, at: Address| [value, at.base, at.index, at.scale, at.offset];
    match instruction {
        Instruction::Move { to, from } => (Kind::Move, [to, from, 0, 0, 0], 0),
        Instruction::Unary { op, to, from } => (Kind::Unary(op), [to, from, 0, 0, 0], 0),
        Instruction::Binary { op, to, left, right } => (Kind::Binary(op), [to, left, right, 0, 0], 0),
        Instruction::MulAdd { op, to, left, right, addend } => (Kind::MulAdd(op), [to, left, right, addend, 0], 0),
        Instruction::Compare { op, to, left, right } => (Kind::Compare(op), [to, left, right, 0, 0], 0),
        Instruction::Jump { target } => (Kind::Jump, [0; 5], target),
        Instruction::Branch { op, left, right, when, target } => (Kind::Branch(op, when), [0, left, right, 0, 0], target),
        Instruction::Frame { to, slot } => (Kind::Frame, [to, slot, 0, 0, 0], 0),
        Instruction::Load { access, to, at } => (Kind::Load(by_bits(access.scalar)), with(to, at), 0),
        Instruction::Store { access, from, at } => (Kind::Store(by_bits(access.scalar)), with(from, at), 0),
        Instruction::Unset { flag, .. } => (Kind::Unset, [flag, 0, 0, 0, 0], 0),
        _ => (Kind::Rare, [0; 5], 0),
    }
}
