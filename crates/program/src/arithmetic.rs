//! What each operation does to registers' bits. The compiler's folding, the host and the warps all
//! use these definitions, so they can't disagree.

/// Is handed an operation as a closure, so that a loop over lanes is compiled for each operation.
pub trait Apply {
    type Output;
    /// An operation ignores the operands that it doesn't have.
    fn apply(self, operation: impl Fn(u64, u64, u64) -> u64) -> Self::Output;
}

/// One set of operands.
impl Apply for [u64; 3] {
    type Output = u64;

    #[inline(always)]
    fn apply(self, operation: impl Fn(u64, u64, u64) -> u64) -> u64 {
        operation(self[0], self[1], self[2])
    }
}

macro_rules! operations {
    ($(#[$doc:meta])* $name:ident($a:tt, $b:tt, $c:tt) { $($(#[$each:meta])* $op:ident => $body:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$each])* $op,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$op,)*];

            #[inline(always)]
            pub fn run<A: Apply>(self, operands: A) -> A::Output {
                match self { $(Self::$op => operands.apply(|$a, $b, $c| $body),)* }
            }
        }
    };
}

#[inline(always)]
pub fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

#[inline(always)]
pub fn double(bits: u64) -> f64 {
    f64::from_bits(bits)
}

#[inline(always)]
pub fn of_single(value: f32) -> u64 {
    value.to_bits().into()
}

#[inline(always)]
fn signed(low: u32) -> u64 {
    low as i32 as u64
}

operations! {
    Unary(a, _, _) {
        ToI8 => a as i8 as u64,
        ToU8 => a as u8 as u64,
        ToI16 => a as i16 as u64,
        ToU16 => a as u16 as u64,
        ToI32 => a as i32 as u64,
        ToU32 => a as u32 as u64,
        NegateF32 => a ^ (1 << 31),
        NegateF64 => a ^ (1 << 63),
        I32ToF32 => of_single(a as i32 as f32),
        I64ToF32 => of_single(a as i64 as f32),
        U64ToF32 => of_single(a as f32),
        I64ToF64 => (a as i64 as f64).to_bits(),
        U64ToF64 => (a as f64).to_bits(),
        F32ToF64 => f64::from(single(a)).to_bits(),
        F64ToF32 => of_single(double(a) as f32),
        /// These four saturate, as on a GPU.
        F64ToI32 => double(a) as i32 as u64,
        F64ToU32 => double(a) as u32 as u64,
        F64ToI64 => double(a) as i64 as u64,
        F64ToU64 => double(a) as u64,
        /// These two give the least integer for what is out of range, as on x86.
        HostF64ToI32 => if double(a) < 2_147_483_648.0 { double(a) as i32 as u64 } else { i32::MIN as u64 },
        HostF64ToI64 => if double(a) < i64::MAX as f64 { double(a) as i64 as u64 } else { i64::MIN as u64 },
    }
}

operations! {
    /// A division by zero gives all ones, as on a GPU. The host must look for it first.
    Binary(a, b, _) {
        AddI32 => signed((a as u32).wrapping_add(b as u32)),
        AddU32 => (a as u32).wrapping_add(b as u32).into(),
        Add64 => a.wrapping_add(b),
        SubtractI32 => signed((a as u32).wrapping_sub(b as u32)),
        SubtractU32 => (a as u32).wrapping_sub(b as u32).into(),
        Subtract64 => a.wrapping_sub(b),
        MultiplyI32 => signed((a as u32).wrapping_mul(b as u32)),
        MultiplyU32 => (a as u32).wrapping_mul(b as u32).into(),
        Multiply64 => a.wrapping_mul(b),
        DivideI32 => if b as u32 == 0 { u64::MAX } else { (a as i32).wrapping_div(b as i32) as u64 },
        DivideU32 => (a as u32).checked_div(b as u32).unwrap_or(u32::MAX).into(),
        DivideI64 => if b == 0 { u64::MAX } else { (a as i64).wrapping_div(b as i64) as u64 },
        DivideU64 => a.checked_div(b).unwrap_or(u64::MAX),
        RemainderI32 => if b as u32 == 0 { u64::MAX } else { (a as i32).wrapping_rem(b as i32) as u64 },
        RemainderU32 => (a as u32).checked_rem(b as u32).unwrap_or(u32::MAX).into(),
        RemainderI64 => if b == 0 { u64::MAX } else { (a as i64).wrapping_rem(b as i64) as u64 },
        RemainderU64 => a.checked_rem(b).unwrap_or(u64::MAX),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        /// A shift by the width or more pushes out every bit, as on a GPU. Host code masks the count.
        ShiftLeftI32 => signed((a as u32).unbounded_shl(b as u32)),
        ShiftLeftU32 => (a as u32).unbounded_shl(b as u32).into(),
        ShiftLeft64 => a.unbounded_shl(b as u32),
        ShiftRightSigned => (a as i64).unbounded_shr(b as u32) as u64,
        ShiftRightUnsigned => a.unbounded_shr(b as u32),
        AddF32 => of_single(single(a) + single(b)),
        SubtractF32 => of_single(single(a) - single(b)),
        MultiplyF32 => of_single(single(a) * single(b)),
        DivideF32 => of_single(single(a) / single(b)),
        AddF64 => (double(a) + double(b)).to_bits(),
        SubtractF64 => (double(a) - double(b)).to_bits(),
        MultiplyF64 => (double(a) * double(b)).to_bits(),
        DivideF64 => (double(a) / double(b)).to_bits(),
    }
}

operations! {
    /// The floating-point ones round once.
    MulAdd(a, b, c) {
        I32 => signed((a as u32).wrapping_mul(b as u32).wrapping_add(c as u32)),
        U32 => (a as u32).wrapping_mul(b as u32).wrapping_add(c as u32).into(),
        Wide => a.wrapping_mul(b).wrapping_add(c),
        F32 => of_single(fused(single(a), single(b), single(c))),
        F64 => double(a).mul_add(double(b), double(c)).to_bits(),
    }
}

operations! {
    /// Gives 0 or 1. The 32-bit ones are only quicker than those of 64 bits.
    Comparison(a, b, _) {
        Equal => (a == b).into(),
        NotEqual => (a != b).into(),
        LessI32 => ((a as i32) < b as i32).into(),
        AtMostI32 => (a as i32 <= b as i32).into(),
        LessI64 => ((a as i64) < b as i64).into(),
        AtMostI64 => (a as i64 <= b as i64).into(),
        LessU64 => (a < b).into(),
        AtMostU64 => (a <= b).into(),
        EqualF32 => (single(a) == single(b)).into(),
        NotEqualF32 => (single(a) != single(b)).into(),
        LessF32 => (single(a) < single(b)).into(),
        AtMostF32 => (single(a) <= single(b)).into(),
        EqualF64 => (double(a) == double(b)).into(),
        NotEqualF64 => (double(a) != double(b)).into(),
        LessF64 => (double(a) < double(b)).into(),
        AtMostF64 => (double(a) <= double(b)).into(),
    }
}

/// A double holds the product exactly. Rounding the sum twice goes wrong only where it lands
/// halfway between two floats, or among the subnormal ones, and only there is the slow call made.
#[inline(always)]
fn fused(a: f32, b: f32, c: f32) -> f32 {
    const DROPPED_BITS: u64 = (1 << 29) - 1;
    let sum = f64::from(a) * f64::from(b) + f64::from(c);
    let is_halfway = sum.to_bits() & DROPPED_BITS == DROPPED_BITS / 2 + 1;
    if is_halfway || (sum != 0.0 && sum.abs() < f64::from(f32::MIN_POSITIVE)) {
        return a.mul_add(b, c);
    }
    sum as f32
}

impl Binary {
    /// Whether the host crashes if the right operand is 0.
    #[inline(always)]
    pub fn is_integer_division(self) -> bool {
        (Self::DivideI32 as u8..=Self::RemainderU64 as u8).contains(&(self as u8))
    }
}
