//! The built-in operators on numbers and pointers, and conversions between numbers.

use blockwave_program::Scalar;
use blockwave_program::arithmetic::{Binary, Comparison, Unary};

use super::Front;
use crate::error::{Result, fail};
use crate::token::Position;
use crate::tree::{Expression, Form};
use crate::types::{Kind, Number, Type};

impl Front {
    /// Both sides are values that a register holds.
    pub(super) fn convert_scalar(&mut self, value: Expression, to: Type) -> Expression {
        let to = to.unqualified();
        let (Some(from), Some(target)) = (self.types.scalar(value.ty), self.types.scalar(to))
        else {
            return value;
        };
        if to == Type::BOOL && value.ty != Type::BOOL {
            let zero = Expression::constant(0, value.ty, value.at);
            return compare(comparison("!=", from), value, zero);
        }
        steps(from, target)
            .into_iter()
            .fold(value, |value, op| unary(op, value, to))
            .retyped(to)
    }

    /// The usual arithmetic conversions.
    pub(super) fn common_number(&self, left: Type, right: Type) -> Option<Type> {
        let [left, right] =
            [self.types.number(left)?, self.types.number(right)?].map(|it| it.max(Number::Int));
        let needs_unsigned =
            left.min(right) == Number::UnsignedLong && left.max(right) == Number::LongLong;
        Some(
            if needs_unsigned {
                Number::UnsignedLongLong
            } else {
                left.max(right)
            }
            .ty(),
        )
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: &str,
        left: Expression,
        right: Expression,
        at: Position,
    ) -> Result<Expression> {
        let shown = [left.ty, right.ty];
        let left = self.scalar_operand(left, Some(right.ty))?;
        let right = self.scalar_operand(right, Some(left.ty))?;
        let is_whole = |ty: Type| self.types.number(ty).is_some_and(|it| it < Number::Float);
        let is_pointer = |ty: Type| matches!(self.types.kind(ty), Kind::Pointer(_) | Kind::Null);
        let is_comparison = matches!(operator, "==" | "!=" | "<" | ">" | "<=" | ">=");
        let is_address =
            |it: &Expression| is_pointer(it.ty) || (it.as_constant() == Some(0) && is_whole(it.ty));
        let are_whole = is_whole(left.ty) && is_whole(right.ty);
        let result = match (operator, self.common_number(left.ty, right.ty)) {
            ("<<" | ">>", _) if are_whole => {
                let (left, right) = (self.integer(left)?, self.integer(right)?);
                self.on_numbers(operator, left, right)
            }
            (_, Some(ty))
                if are_whole || is_comparison || matches!(operator, "+" | "-" | "*" | "/") =>
            {
                let (left, right) = (
                    self.convert_scalar(left, ty),
                    self.convert_scalar(right, ty),
                );
                self.on_numbers(operator, left, right)
            }
            _ if is_comparison && is_address(&left) && is_address(&right) => self.on_numbers(
                operator,
                left.retyped(Type::SIZE),
                right.retyped(Type::SIZE),
            ),
            ("+" | "-", _) if self.types.pointee(left.ty).is_some() && is_whole(right.ty) => {
                self.offset(left, right, operator == "-")?
            }
            ("+", _) if self.types.pointee(right.ty).is_some() && is_whole(left.ty) => {
                self.offset(right, left, false)?
            }
            ("-", _)
                if self
                    .types
                    .pointee(left.ty)
                    .zip(self.types.pointee(right.ty))
                    .is_some_and(|(a, b)| a.is(b)) =>
            {
                let size =
                    self.size_expression(self.types.pointee(left.ty).unwrap_or(Type::VOID), at)?;
                let bytes =
                    self.on_numbers("-", left.retyped(Type::LONG), right.retyped(Type::LONG));
                self.on_numbers("/", bytes, size.retyped(Type::LONG))
            }
            (_, common) => {
                let [left, right] = shown.map(|ty| self.show(ty));
                let advice = match (operator, common) {
                    ("%", Some(_)) => " It takes whole numbers. For others, use `fmodf`.",
                    ("^", Some(_)) => {
                        " It takes whole numbers, and is not a power. For that, use `powf`."
                    }
                    _ => "",
                };
                return fail(
                    at,
                    format!(
                        "The operator `{operator}` doesn't work on `{left}` and `{right}`.{advice}"
                    ),
                );
            }
        };
        Ok(Expression { at, ..result })
    }

    fn offset(
        &mut self,
        pointer: Expression,
        index: Expression,
        is_backwards: bool,
    ) -> Result<Expression> {
        let (ty, at) = (pointer.ty, pointer.at);
        let size = self.size_expression(self.types.pointee(ty).unwrap_or(Type::VOID), at)?;
        let mut index = self.convert_scalar(index, Type::LONG);
        if is_backwards {
            index = self.on_numbers("-", Expression::constant(0, Type::LONG, at), index);
        }
        let (index, size) = match size.as_constant() {
            Some(size) => (index, size),
            None => (self.on_numbers("*", index, size.retyped(Type::LONG)), 1),
        };
        Ok(Expression::value(
            Form::Offset(Box::new(pointer), Box::new(index), size),
            ty,
            at,
        ))
    }

    /// The operands have been converted, and the left one has the result's type.
    fn on_numbers(&self, operator: &str, left: Expression, right: Expression) -> Expression {
        let (ty, at, scalar) = (
            left.ty,
            left.at,
            self.types.scalar(left.ty).unwrap_or(Scalar::U64),
        );
        let Some(op) = binary(operator, scalar) else {
            let op = comparison(operator, scalar);
            return if operator.starts_with('>') {
                swapped(op, left, right)
            } else {
                compare(op, left, right)
            };
        };
        match (left.as_constant(), right.as_constant()) {
            (Some(a), Some(b)) if b != 0 || !op.is_integer_division() => {
                Expression::constant(op.run([a, b, 0]), ty, at)
            }
            _ => Expression::value(Form::Binary(op, Box::new(left), Box::new(right)), ty, at),
        }
    }

    pub(super) fn negated(&mut self, value: Expression) -> Expression {
        let (ty, at) = (value.ty, value.at);
        match self.types.scalar(ty) {
            Some(Scalar::F32) => unary(Unary::NegateF32, value, ty),
            Some(Scalar::F64) => unary(Unary::NegateF64, value, ty),
            _ => self.on_numbers("-", Expression::constant(0, ty, at), value),
        }
    }
}

fn unary(op: Unary, value: Expression, ty: Type) -> Expression {
    let at = value.at;
    match value.as_constant() {
        Some(bits) => Expression::constant(op.run([bits, 0, 0]), ty, at),
        None => Expression::value(Form::Unary(op, Box::new(value)), ty, at),
    }
}

fn compare(op: Comparison, left: Expression, right: Expression) -> Expression {
    let at = left.at;
    match (left.as_constant(), right.as_constant()) {
        (Some(a), Some(b)) => Expression::constant(op.run([a, b, 0]), Type::BOOL, at),
        _ => Expression::value(
            Form::Compare {
                op,
                is_swapped: false,
                left: Box::new(left),
                right: Box::new(right),
            },
            Type::BOOL,
            at,
        ),
    }
}

/// `a > b` is `b < a`, with `a` still worked out first.
fn swapped(op: Comparison, left: Expression, right: Expression) -> Expression {
    if left.as_constant().is_some() || right.as_constant().is_some() {
        return compare(op, right, left);
    }
    let at = left.at;
    Expression::value(
        Form::Compare {
            op,
            is_swapped: true,
            left: Box::new(left),
            right: Box::new(right),
        },
        Type::BOOL,
        at,
    )
}

fn steps(from: Scalar, to: Scalar) -> Vec<Unary> {
    use Scalar::{F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
    let holds_all =
        to.bytes() == 8 || (from.bytes() < to.bytes() && (to.is_signed() || !from.is_signed()));
    match (from, to) {
        _ if from == to => vec![],
        (F32, F64) => vec![Unary::F32ToF64],
        (F32, _) => [vec![Unary::F32ToF64], steps(F64, to)].concat(),
        (F64, F32) => vec![Unary::F64ToF32],
        (F64, U32) => vec![Unary::F64ToU32],
        (F64, I64) => vec![Unary::F64ToI64],
        (F64, U64) => vec![Unary::F64ToU64],
        (F64, _) => [vec![Unary::F64ToI32], steps(I32, to)].concat(),
        (U64, F32) => vec![Unary::U64ToF32],
        (U32 | I64, F32) => vec![Unary::I64ToF32],
        (_, F32) => vec![Unary::I32ToF32],
        (U64, F64) => vec![Unary::U64ToF64],
        (_, F64) => vec![Unary::I64ToF64],
        _ if holds_all => vec![],
        (_, I8) => vec![Unary::ToI8],
        (_, U8) => vec![Unary::ToU8],
        (_, I16) => vec![Unary::ToI16],
        (_, U16) => vec![Unary::ToU16],
        (_, I32) => vec![Unary::ToI32],
        _ => vec![Unary::ToU32],
    }
}

/// `None` for a comparison.
#[rustfmt::skip]
fn binary(operator: &str, scalar: Scalar) -> Option<Binary> {
    use Binary::*;
    let by_type = match operator {
        "+" => [AddI32, AddU32, Add64, Add64, AddF32, AddF64],
        "-" => [SubtractI32, SubtractU32, Subtract64, Subtract64, SubtractF32, SubtractF64],
        "*" => [MultiplyI32, MultiplyU32, Multiply64, Multiply64, MultiplyF32, MultiplyF64],
        "/" => [DivideI32, DivideU32, DivideI64, DivideU64, DivideF32, DivideF64],
        "%" => return Some([RemainderI32, RemainderU32, RemainderI64, RemainderU64][column(scalar)]),
        "<<" => return Some([ShiftLeftI32, ShiftLeftU32, ShiftLeft64, ShiftLeft64][column(scalar)]),
        ">>" => return Some(if scalar.is_signed() { ShiftRightSigned } else { ShiftRightUnsigned }),
        "&" => return Some(And),
        "|" => return Some(Or),
        "^" => return Some(Xor),
        _ => return None,
    };
    Some(by_type[column(scalar)])
}

/// `>` and `>=` give the comparison for swapped operands.
#[rustfmt::skip]
fn comparison(operator: &str, scalar: Scalar) -> Comparison {
    use Comparison::*;
    let by_type = match operator {
        "==" => [Equal, Equal, Equal, Equal, EqualF32, EqualF64],
        "!=" => [NotEqual, NotEqual, NotEqual, NotEqual, NotEqualF32, NotEqualF64],
        "<" | ">" => [LessI32, LessI64, LessI64, LessU64, LessF32, LessF64],
        _ => [AtMostI32, AtMostI64, AtMostI64, AtMostU64, AtMostF32, AtMostF64],
    };
    by_type[column(scalar)]
}

fn column(scalar: Scalar) -> usize {
    match scalar {
        Scalar::U32 => 1,
        Scalar::I64 => 2,
        Scalar::U64 => 3,
        Scalar::F32 => 4,
        Scalar::F64 => 5,
        _ => 0,
    }
}
