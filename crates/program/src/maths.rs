//! Library functions of one or two numbers, which a header declares `__native__`.
//!
//! They come from `libm`, so that they give the same bits natively and in wasm.

use crate::arithmetic::{double, of_single, single};

type Function = fn(u64, u64) -> u64;

/// A position in the table below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Maths(u8);

/// What a GPU needs for a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// About one instruction.
    Simple,
    /// One of the special function unit's own operations, with little around it.
    Quick,
    /// A routine on floats.
    Single,
    /// A routine on doubles.
    Double,
}

macro_rules! table {
    (exact: $($exact:ident $exact_f:ident),*; exact_pairs: $($two:ident $two_f:ident),*;
     rounded: $($one:ident $one_f:ident),*; rounded_pairs: $($pair:ident $pair_f:ident),*;
     quick: $($quick:literal => $exact_version:expr),*;
     others: $($name:literal => $function:expr),* $(,)?) => {
        &[
            $((stringify!($exact), Effort::Simple, |a, _| libm::$exact(double(a)).to_bits()),
              (stringify!($exact_f), Effort::Simple, |a, _| of_single(libm::$exact_f(single(a)))),)*
            $((stringify!($two), Effort::Simple, |a, b| libm::$two(double(a), double(b)).to_bits()),
              (stringify!($two_f), Effort::Simple, |a, b| of_single(libm::$two_f(single(a), single(b)))),)*
            // glibc rounds nearly all its float results correctly, and so does going through a double.
            $((stringify!($one), Effort::Double, |a, _| libm::$one(double(a)).to_bits()),
              (stringify!($one_f), Effort::Single, |a, _| of_single(libm::$one(single(a).into()) as f32)),)*
            $((stringify!($pair), Effort::Double, |a, b| libm::$pair(double(a), double(b)).to_bits()),
              (stringify!($pair_f), Effort::Single,
               |a, b| of_single(libm::$pair(single(a).into(), single(b).into()) as f32)),)*
            $(($quick, Effort::Quick, |a, b| of_single(in_doubles($exact_version, a, b))),)*
            $(($name, Effort::Simple, $function),)*
        ]
    };
}

fn in_doubles(function: fn(f64, f64) -> f64, a: u64, b: u64) -> f32 {
    function(single(a).into(), single(b).into()) as f32
}

static TABLE: &[(&str, Effort, Function)] = table! {
    exact: fabs fabsf, floor floorf, ceil ceilf, trunc truncf, round roundf, rint rintf;
    exact_pairs: fmin fminf, fmax fmaxf, copysign copysignf, fdim fdimf, nextafter nextafterf;
    rounded: sqrt sqrtf, cbrt cbrtf, exp expf, exp2 exp2f, exp10 exp10f, expm1 expm1f, log logf,
        log2 log2f, log10 log10f, log1p log1pf, sin sinf, cos cosf, tan tanf, asin asinf, acos acosf,
        atan atanf, sinh sinhf, cosh coshf, tanh tanhf, asinh asinhf, acosh acoshf, atanh atanhf,
        erf erff, erfc erfcf, tgamma tgammaf, lgamma lgammaf;
    rounded_pairs: pow powf, atan2 atan2f, hypot hypotf, fmod fmodf, remainder remainderf;
    // A GPU's versions are a few bits less exact than these.
    quick: "rsqrtf" => |a, _| 1.0 / f64::from(libm::sqrt(a) as f32), "__fdividef" => |a, b| a / b,
        "__expf" => |a, _| libm::exp(a), "__exp10f" => |a, _| libm::exp10(a), "__powf" => libm::pow,
        "__logf" => |a, _| libm::log(a), "__log2f" => |a, _| libm::log2(a),
        "__log10f" => |a, _| libm::log10(a), "__sinf" => |a, _| libm::sin(a),
        "__cosf" => |a, _| libm::cos(a), "__tanf" => |a, _| libm::tan(a),
        "__tanhf" => |a, _| libm::tanh(a);
    others:
        "ldexp" => |a, b| libm::ldexp(double(a), b as i32).to_bits(),
        "ilogb" => |a, _| libm::ilogb(double(a)) as u64,
        "__popcll" => |a, _| a.count_ones().into(),
        "__clzll" => |a, _| a.leading_zeros().into(),
        "__ffsll" => |a, _| if a == 0 { 0 } else { u64::from(a.trailing_zeros()) + 1 },
        "__brevll" => |a, _| a.reverse_bits(),
        "__umul64hi" => |a, b| ((u128::from(a) * u128::from(b)) >> 64) as u64,
        "__mul64hi" => |a, b| ((i128::from(a as i64) * i128::from(b as i64)) >> 64) as u64,
        "__min_signed" => |a, b| (a as i64).min(b as i64) as u64,
        "__max_signed" => |a, b| (a as i64).max(b as i64) as u64,
        "__min_unsigned" => |a, b| a.min(b),
        "__max_unsigned" => |a, b| a.max(b),
        // These two are never fused into a multiply-add.
        "__fmul_rn" => |a, b| of_single(single(a) * single(b)),
        "__fadd_rn" => |a, b| of_single(single(a) + single(b)),
        "__dmul_rn" => |a, b| (double(a) * double(b)).to_bits(),
        "__dadd_rn" => |a, b| (double(a) + double(b)).to_bits(),
        "__half_bits" => |a, _| half::f16::from_f64(double(a)).to_bits().into(),
        "__half_value" => |a, _| of_single(half::f16::from_bits(a as u16).to_f32()),
        "__bfloat16_bits" => |a, _| half::bf16::from_f64(double(a)).to_bits().into(),
        "__bfloat16_value" => |a, _| of_single(half::bf16::from_bits(a as u16).to_f32()),
};

impl Maths {
    pub fn named(name: &str) -> Option<Self> {
        let position = TABLE.iter().position(|entry| entry.0 == name)?;
        u8::try_from(position).ok().map(Self)
    }

    pub fn name(self) -> &'static str {
        TABLE[usize::from(self.0)].0
    }

    pub fn effort(self) -> Effort {
        TABLE[usize::from(self.0)].1
    }

    #[inline]
    pub fn function(self) -> Function {
        TABLE[usize::from(self.0)].2
    }
}
