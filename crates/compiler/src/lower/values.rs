//! Arithmetic and tests, as each side's compiler would make them.

use blockwave_program::Instruction;
use blockwave_program::arithmetic::{Binary, Comparison, MulAdd, Unary};

use super::builder::{Label, Value, ZERO};
use super::function::Lowering;
use crate::error::Result;
use crate::tree::{Expression, Form};

/// An addition or a subtraction that can take in a product: that product's operation, the joint
/// one, and for a subtraction the negation.
fn fusion(op: Binary, is_device: bool) -> Option<(Binary, MulAdd, Option<Unary>)> {
    Some(match op {
        Binary::AddI32 => (Binary::MultiplyI32, MulAdd::I32, None),
        Binary::AddU32 => (Binary::MultiplyU32, MulAdd::U32, None),
        Binary::Add64 => (Binary::Multiply64, MulAdd::Wide, None),
        // g++ rounds the product first, and nvcc doesn't.
        _ if !is_device => return None,
        Binary::AddF32 => (Binary::MultiplyF32, MulAdd::F32, None),
        Binary::AddF64 => (Binary::MultiplyF64, MulAdd::F64, None),
        Binary::SubtractF32 => (Binary::MultiplyF32, MulAdd::F32, Some(Unary::NegateF32)),
        Binary::SubtractF64 => (Binary::MultiplyF64, MulAdd::F64, Some(Unary::NegateF64)),
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    pub fn unary(&mut self, op: Unary, value: Value) -> Value {
        let op = match op {
            _ if self.job.is_device => op,
            Unary::F64ToI32 => Unary::HostF64ToI32,
            Unary::F64ToI64 => Unary::HostF64ToI64,
            Unary::F64ToU32 => {
                let wide = self.unary(Unary::F64ToI64, value);
                return self.unary(Unary::ToU32, wide);
            }
            _ => op,
        };
        match value {
            Value::Constant(bits) => Value::Constant(op.run([bits, 0, 0])),
            Value::Register(from) => self.out.compute(|to| Instruction::Unary { op, to, from }),
        }
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        match (op, left, right) {
            (_, Value::Constant(a), Value::Constant(b)) if b != 0 || !op.is_integer_division() => {
                Value::Constant(op.run([a, b, 0]))
            }
            (Binary::Add64, _, ZERO) => left,
            _ => {
                let [left, right] = [left, right].map(|it| self.out.register(it));
                self.out.compute(|to| Instruction::Binary {
                    op,
                    to,
                    left,
                    right,
                })
            }
        }
    }

    pub fn multiply_add(&mut self, op: MulAdd, operands: [Value; 3]) -> Value {
        if let [Value::Constant(a), Value::Constant(b), Value::Constant(c)] = operands {
            return Value::Constant(op.run([a, b, c]));
        }
        let [left, right, addend] = operands.map(|it| self.out.register(it));
        self.out.compute(|to| Instruction::MulAdd {
            op,
            to,
            left,
            right,
            addend,
        })
    }

    pub fn compare(&mut self, op: Comparison, operands: [Value; 2]) -> Value {
        if let [Value::Constant(a), Value::Constant(b)] = operands {
            return Value::Constant(op.run([a, b, 0]));
        }
        let [left, right] = operands.map(|it| self.out.register(it));
        self.out.compute(|to| Instruction::Compare {
            op,
            to,
            left,
            right,
        })
    }

    pub fn binary_expression(
        &mut self,
        whole: &Expression,
        op: Binary,
        left: &Expression,
        right: &Expression,
    ) -> Result<Value> {
        if let Some((product, fused, negation)) = fusion(op, self.job.is_device) {
            let factors = |side| factors(side, product);
            let negated = |this: &mut Self, value| {
                negation.map_or(value, |negation| this.unary(negation, value))
            };
            if let Some((a, b)) = factors(left) {
                let [a, b, c] = [self.value(a)?, self.value(b)?, self.value(right)?];
                self.mark(whole.at);
                let c = negated(self, c);
                return Ok(self.multiply_add(fused, [a, b, c]));
            }
            if let Some((a, b)) = factors(right) {
                let early = (!matches!(left.form, Form::Old))
                    .then(|| self.value(left))
                    .transpose()?;
                let [a, b, c] = [
                    self.value(a)?,
                    self.value(b)?,
                    early.map_or_else(|| self.value(left), Ok)?,
                ];
                self.mark(whole.at);
                let a = negated(self, a);
                return Ok(self.multiply_add(fused, [a, b, c]));
            }
        }
        // In `x += f()`, C++ calls `f` before it reads `x`.
        let early = matches!(left.form, Form::Old)
            .then(|| self.value(right))
            .transpose()?;
        let (left, mut right) = (
            self.value(left)?,
            early.map_or_else(|| self.value(right), Ok)?,
        );
        self.mark(whole.at);
        let is_shift = matches!(
            op,
            Binary::ShiftLeftI32
                | Binary::ShiftLeftU32
                | Binary::ShiftLeft64
                | Binary::ShiftRightSigned
                | Binary::ShiftRightUnsigned
        );
        if is_shift && !self.job.is_device {
            right = self.binary(
                Binary::And,
                right,
                Value::Constant(8 * self.bytes_of(whole.ty) - 1),
            );
        }
        Ok(self.binary(op, left, right))
    }

    /// The comparison that a test comes down to.
    pub fn comparison(&mut self, test: &Expression) -> Result<(Comparison, [Value; 2])> {
        let Form::Compare {
            op,
            is_swapped,
            left,
            right,
        } = &test.form
        else {
            return Ok((Comparison::NotEqual, [self.value(test)?, ZERO]));
        };
        let (left, right) = (self.value(left)?, self.value(right)?);
        self.mark(test.at);
        Ok((
            *op,
            if *is_swapped {
                [right, left]
            } else {
                [left, right]
            },
        ))
    }

    /// Jumps if the test's result is `when`. Where that result is already known, it is given
    /// instead, and nothing jumps.
    pub fn branch(&mut self, test: &Expression, when: bool, label: Label) -> Result<Option<bool>> {
        self.deeper(|this| match &test.form {
            Form::Not(inner) => Ok(this.branch(inner, !when, label)?.map(|known| !known)),
            Form::And(left, right) => this.branch_on_both(left, right, false, when, label),
            Form::Or(left, right) => this.branch_on_both(left, right, true, when, label),
            _ => this.branch_on_one(test, when, label),
        })
    }

    /// The same, and a known result jumps too.
    pub fn jump_when(&mut self, test: &Expression, when: bool, label: Label) -> Result<()> {
        if self.branch(test, when, label)? == Some(when) {
            self.out.jump(label);
        }
        Ok(())
    }

    /// If the left one's result is `deciding`, so is the whole's.
    fn branch_on_both(
        &mut self,
        left: &Expression,
        right: &Expression,
        deciding: bool,
        when: bool,
        label: Label,
    ) -> Result<Option<bool>> {
        let past = self.out.label();
        match self.branch(left, deciding, if when == deciding { label } else { past })? {
            Some(known) if known == deciding => return Ok(Some(known)),
            Some(_) => return self.branch(right, when, label),
            None => self.jump_when(right, when, label)?,
        }
        self.place_label(past);
        Ok(None)
    }

    fn branch_on_one(
        &mut self,
        test: &Expression,
        when: bool,
        label: Label,
    ) -> Result<Option<bool>> {
        let cleanups = self.cleanups.len();
        let (mut op, mut operands) = self.comparison(test)?;
        if self.cleanups.len() > cleanups
            || matches!(operands, [Value::Constant(_), Value::Constant(_)])
        {
            (op, operands) = (Comparison::NotEqual, [self.compare(op, operands), ZERO]);
            self.clean_up(cleanups)?;
        }
        if let [Value::Constant(bits), ZERO] = operands {
            return Ok(Some(bits != 0));
        }
        let ([left, right], target) = (
            operands.map(|it| self.out.register(it)),
            self.out.target(label),
        );
        self.out.emit(Instruction::Branch {
            op,
            left,
            right,
            when,
            target,
        });
        Ok(None)
    }

    /// Lowers one of two arms, or both with the jumps between them.
    pub fn choose<T>(
        &mut self,
        test: &Expression,
        arms: [&T; 2],
        mut arm: impl FnMut(&mut Self, &T) -> Result<()>,
    ) -> Result<()> {
        let (otherwise, end) = (self.out.label(), self.out.label());
        let mut whole_arm = |this: &mut Self, which: usize| {
            let cleanups = this.cleanups.len();
            arm(this, arms[which]).and_then(|()| this.clean_up(cleanups))
        };
        if let Some(known) = self.branch(test, false, otherwise)? {
            return whole_arm(self, usize::from(!known));
        }
        whole_arm(self, 0)?;
        self.out.jump(end);
        self.place_label(otherwise);
        whole_arm(self, 1)?;
        self.place_label(end);
        Ok(())
    }
}

fn factors(side: &Expression, product: Binary) -> Option<(&Expression, &Expression)> {
    match &side.form {
        Form::Binary(op, a, b) if *op == product => Some((a, b)),
        _ => None,
    }
}
