//! What a GPU needs for each operation. The figures are from `assets/timings/programs/fitted/arithmetic.cu`.

use std::ops::{AddAssign, Mul};

use blockwave_program::arithmetic::{Binary, Comparison, MulAdd, Unary};
use blockwave_program::maths::{Effort, Maths};
use blockwave_program::{Instruction, Special};

use crate::numbering::operation;
use crate::values::Operation;
use crate::{Request, Step};

/// In instructions of one warp.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Price {
    pub issued: f32,
    /// How many of them need the units for integers, for doubles and for special functions.
    pub integer: f32,
    pub double: f32,
    pub special: f32,
    /// Passes through L1 and shared memory, if no request needs more than one.
    pub passes: f32,
    /// In cycles: of an operation, until its result. Of a step, what it adds to its warp's time.
    pub latency: f32,
}

const fn price(issued: f32, [integer, double, special]: [f32; 3], latency: f32) -> Price {
    Price {
        issued,
        integer,
        double,
        special,
        passes: 0.0,
        latency,
    }
}

const FREE: Price = price(0.0, [0.0; 3], 0.0);
pub const PLAIN: Price = price(1.0, [0.0; 3], 4.0);
/// Either of two units can do it, and one of them is not the integer unit.
pub const ADDITION: Price = price(1.0, [0.5, 0.0, 0.0], 4.5);
pub const LOGIC: Price = price(1.0, [1.0, 0.0, 0.0], 5.0);
/// It nearly always shares its instruction with an addition.
const PRODUCT: Price = price(0.4, [0.2, 0.0, 0.0], 2.0);
const WIDE_PRODUCT: Price = price(2.0, [2.0, 0.0, 0.0], 8.0);
const DOUBLE: Price = price(1.0, [0.0, 1.0, 0.0], 8.0);
const CONVERSION: Price = price(1.0, [0.0, 0.0, 1.0], 19.0);
const THREAD_REGISTER: Price = price(1.0, [0.0; 3], 25.0);
const GRID_CONSTANT: Price = price(1.0, [0.0; 3], 0.0);
/// Of a kernel's parameter.
pub const ARGUMENT: Price = price(0.8, [0.0; 3], 0.0);
/// What every kernel does first and last.
pub const PROLOGUE: Price = price(2.0, [0.0; 3], 0.0);
pub const JUMP: Price = price(1.0, [0.0; 3], 12.0);
pub const MEMORY: Price = Price {
    passes: 1.0,
    ..price(1.0, [0.0; 3], 0.0)
};
const SHUFFLE: Price = Price {
    latency: 22.0,
    ..MEMORY
};
const CALL: Price = price(12.0, [3.0, 0.0, 0.0], 60.0);
/// Such as `printf`. It is a guess.
const SERVICE: Price = price(300.0, [100.0, 0.0, 0.0], 3000.0);

/// What the compiler knows of a divisor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Divisor {
    PowerOfTwo,
    Constant,
    /// Its reciprocal was worked out before.
    Known,
    New,
}

pub fn of_operation(operation: Operation, divisor: Divisor) -> Price {
    use Binary::*;
    match operation {
        Operation::Unary(Unary::NegateF32 | Unary::NegateF64 | Unary::ToI32 | Unary::ToU32) => FREE,
        Operation::Unary(
            Unary::ToI8
            | Unary::ToU8
            | Unary::ToI16
            | Unary::ToU16
            | Unary::I32ToF32
            | Unary::I64ToF32
            | Unary::U64ToF32,
        ) => LOGIC,
        Operation::Unary(_) => CONVERSION,
        Operation::Binary(op) if op.is_integer_division() => integer_division(op, divisor),
        Operation::Binary(DivideF32) if divisor == Divisor::PowerOfTwo => PLAIN,
        Operation::Binary(DivideF64) if divisor == Divisor::PowerOfTwo => DOUBLE,
        Operation::Binary(DivideF32) => price(11.5, [1.0, 0.0, 2.0], 58.0),
        Operation::Binary(DivideF64) => price(16.5, [2.0, 12.0, 1.0], 125.0),
        Operation::Binary(AddF32 | SubtractF32 | MultiplyF32) | Operation::MulAdd(MulAdd::F32) => {
            PLAIN
        }
        Operation::Binary(AddF64 | SubtractF64 | MultiplyF64) | Operation::MulAdd(MulAdd::F64) => {
            DOUBLE
        }
        Operation::Binary(MultiplyI32 | MultiplyU32) => PRODUCT,
        Operation::Binary(Multiply64) => WIDE_PRODUCT,
        Operation::Binary(And | Or | Xor | ShiftRightSigned | ShiftRightUnsigned) => LOGIC,
        Operation::Binary(_) | Operation::MulAdd(_) => ADDITION,
        Operation::Compare(op) => of_comparison(op),
        Operation::Maths(op) => of_function(op),
        Operation::Special(Special::BlockSize(_) | Special::GridSize(_)) => GRID_CONSTANT,
        Operation::Special(_) => THREAD_REGISTER,
    }
}

pub fn of_comparison(op: Comparison) -> Price {
    use Comparison::*;
    match op {
        EqualF64 | NotEqualF64 | LessF64 | AtMostF64 => DOUBLE,
        _ => LOGIC,
    }
}

/// A GPU has no instruction for it.
fn integer_division(op: Binary, divisor: Divisor) -> Price {
    use Binary::*;
    let is_wide = matches!(op, DivideI64 | DivideU64 | RemainderI64 | RemainderU64);
    let is_signed = matches!(op, DivideI32 | RemainderI32 | DivideI64 | RemainderI64);
    let mut total = match divisor {
        Divisor::PowerOfTwo => LOGIC,
        Divisor::Constant if is_wide => price(10.0, [7.0, 0.0, 0.0], 40.0),
        Divisor::Constant => price(3.0, [2.0, 0.0, 0.0], 16.0),
        // A value that fits in 32 bits takes a quick path, and one that doesn't takes 75.
        _ if is_wide => price(45.0, [30.0, 0.0, 3.0], 220.0),
        Divisor::Known => price(8.0, [5.5, 0.0, 0.0], 50.0),
        Divisor::New => price(17.0, [8.0, 0.0, 3.0], 127.0),
    };
    if is_signed {
        let is_variable = matches!(divisor, Divisor::Known | Divisor::New);
        total += ADDITION * if is_variable { 4.0 } else { 1.5 };
    }
    total
}

fn of_function(op: Maths) -> Price {
    match (op.effort(), op.name()) {
        (Effort::Simple, "fabs" | "fabsf") => FREE,
        (Effort::Simple, "floorf" | "ceilf" | "truncf" | "rintf" | "roundf" | "floor" | "ceil") => {
            CONVERSION
        }
        (Effort::Simple, _) => LOGIC,
        (Effort::Quick, "__sinf" | "__cosf") => price(2.0, [0.0, 0.0, 1.0], 21.0),
        (Effort::Quick, "__powf" | "__tanf") => price(8.0, [2.0, 0.0, 2.0], 80.0),
        (Effort::Quick, _) => price(4.5, [1.0, 0.0, 1.0], 42.0),
        (Effort::Single, "sqrtf") => price(10.5, [2.0, 0.0, 1.0], 57.0),
        (Effort::Single, "expf" | "exp2f" | "exp10f") => price(8.0, [1.0, 0.0, 1.0], 42.0),
        (Effort::Single, "tanhf") => price(16.0, [4.0, 0.0, 2.0], 64.0),
        (Effort::Single, "powf" | "tgammaf" | "lgammaf") => price(78.0, [20.0, 0.0, 2.0], 257.0),
        (Effort::Single, _) => price(28.0, [8.0, 0.0, 1.0], 98.0),
        (Effort::Double, "sqrt") => price(18.0, [3.0, 13.0, 1.0], 93.0),
        (Effort::Double, "exp" | "exp2" | "exp10") => price(29.0, [4.0, 20.0, 0.0], 152.0),
        (Effort::Double, "sin" | "cos") => price(42.0, [8.0, 27.0, 2.0], 233.0),
        (Effort::Double, "pow" | "tgamma" | "lgamma") => price(188.0, [40.0, 110.0, 2.0], 770.0),
        (Effort::Double, _) => price(84.0, [16.0, 46.0, 1.0], 290.0),
    }
}

/// Of an instruction that is kept for what it does, and is no branch, load, store or atomic.
pub fn of_effect(instruction: Instruction) -> Option<Price> {
    Some(match instruction {
        Instruction::Call { .. } | Instruction::CallPointer { .. } => CALL,
        Instruction::Native { .. } => SERVICE,
        Instruction::Return { .. } => PLAIN,
        Instruction::Barrier { .. } => MEMORY,
        Instruction::Shuffle { .. } => SHUFFLE,
        Instruction::Vote { .. } | Instruction::SyncWarp { .. } => LOGIC,
        Instruction::Fence => CALL,
        Instruction::Special { .. } if operation(instruction).is_none() => THREAD_REGISTER,
        _ => return None,
    })
}

/// With no optimisation at all.
pub fn as_written(instruction: &Instruction) -> Step {
    /// The bytes that one instruction of a large copy moves.
    const PIECE: u8 = 4;
    let request = |width: u8, times: u32| Step {
        price: MEMORY * (u32::from(width.min(1)) * times) as f32,
        request: Request {
            share: width.min(1).into(),
            width,
            waits: 1.0 / times.max(1) as f32,
            ..Request::default()
        },
        ..Step::default()
    };
    let price = match *instruction {
        Instruction::Load { access, .. } | Instruction::Store { access, .. } => {
            return request(access.request_bytes, 1);
        }
        Instruction::Atomic { scalar, .. } => return request(scalar.bytes() as u8, 1),
        Instruction::Copy { bytes, .. } => return request(PIECE, 2 * bytes.div_ceil(PIECE.into())),
        Instruction::Zero { bytes, .. } => return request(PIECE, bytes.div_ceil(PIECE.into())),
        Instruction::Jump { .. } | Instruction::Branch { .. } => JUMP,
        other => (operation(other).map(|it| of_operation(it, Divisor::New)))
            .or(of_effect(other))
            .unwrap_or(FREE),
    };
    Step {
        price,
        ..Step::default()
    }
}

/// The operations on floats, and on doubles, that a lane does in an instruction.
pub fn flops(instruction: Instruction) -> [u32; 2] {
    use Binary::*;
    match operation(instruction) {
        Some(Operation::Binary(AddF32 | SubtractF32 | MultiplyF32 | DivideF32)) => [1, 0],
        Some(Operation::Binary(AddF64 | SubtractF64 | MultiplyF64 | DivideF64)) => [0, 1],
        Some(Operation::MulAdd(MulAdd::F32)) => [2, 0],
        Some(Operation::MulAdd(MulAdd::F64)) => [0, 2],
        Some(Operation::Maths(op)) => match op.effort() {
            Effort::Simple => [0, 0],
            Effort::Quick | Effort::Single => [1, 0],
            Effort::Double => [0, 1],
        },
        _ => [0, 0],
    }
}

impl AddAssign for Price {
    fn add_assign(&mut self, other: Self) {
        self.issued += other.issued;
        self.integer += other.integer;
        self.double += other.double;
        self.special += other.special;
        self.passes += other.passes;
        self.latency += other.latency;
    }
}

impl Mul<f32> for Price {
    type Output = Self;

    fn mul(self, share: f32) -> Self {
        Self {
            issued: self.issued * share,
            integer: self.integer * share,
            double: self.double * share,
            special: self.special * share,
            passes: self.passes * share,
            latency: self.latency * share,
        }
    }
}
