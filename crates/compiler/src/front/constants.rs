//! Works out constant expressions while compiling, with calls of `constexpr` functions.
//!
//! It knows numbers only. A reference is read as the value that it refers to, and never written through.

use blockwave_program::maths::Maths;

use super::Front;
use crate::error::{Result, fail};
use crate::tree::{Callee, Expression, Form, FunctionId, Statement};

/// Of one constant. What takes longer is worked out when the program runs.
const MOST_STEPS: u32 = 1_000_000;
const DEEPEST: u32 = 800;
/// A survey may have only an ordinary thread's stack.
const DEEPEST_IN_SURVEY: u32 = 150;

pub(super) struct Evaluator<'a> {
    pub front: &'a mut Front,
    /// `None` outside any call, where only the constants of the function being read have values.
    pub locals: Option<Vec<Option<u64>>>,
    pub old: Option<u64>,
    pub steps: u32,
    depth: u32,
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(u64),
}

impl Front {
    pub(super) fn evaluate(&mut self, expression: &Expression) -> Option<u64> {
        self.evaluator(|evaluator| evaluator.value(expression))
    }

    pub(super) fn evaluator<T>(
        &mut self,
        work: impl FnOnce(&mut Evaluator) -> Option<T>,
    ) -> Option<T> {
        let depth = if self.is_surveying {
            DEEPEST - DEEPEST_IN_SURVEY
        } else {
            0
        };
        let mut evaluator = Evaluator {
            front: self,
            locals: None,
            old: None,
            steps: 0,
            depth,
        };
        let value = work(&mut evaluator);
        self.steps += u64::from(evaluator.steps);
        value
    }

    pub(super) fn constant_integer(&mut self) -> Result<u64> {
        let value = self.conditional()?;
        let value = self.integer(value)?;
        match self.evaluate(&value) {
            Some(bits) => Ok(bits),
            None => fail(
                value.at,
                "This must be a number that is known when compiling.",
            ),
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        let result = (self.steps < MOST_STEPS && self.depth < DEEPEST).then(|| work(self));
        self.depth -= 1;
        result?
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Option<u64> {
        self.deeper(|this| this.form(expression))
    }

    fn form(&mut self, expression: &Expression) -> Option<u64> {
        Some(match &expression.form {
            Form::Constant(bits) => *bits,
            Form::Local(id) => match &self.locals {
                Some(locals) => locals[*id]?,
                None => self.front.body.locals.get(*id)?.constant?,
            },
            Form::Global(id) => self.front.globals[*id].constant?,
            Form::Load(inner) | Form::Temporary(inner) => self.value(inner)?,
            Form::Retyped(inner) if !inner.is_place() || inner.ty.is(expression.ty) => {
                self.value(inner)?
            }
            Form::Unary(op, inner) => op.run([self.value(inner)?, 0, 0]),
            Form::Binary(op, left, right) => op.run([
                self.value(left)?,
                self.value(right)
                    .filter(|&it| it != 0 || !op.is_integer_division())?,
                0,
            ]),
            Form::Compare {
                op,
                is_swapped,
                left,
                right,
            } => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                op.run(if *is_swapped {
                    [right, left, 0]
                } else {
                    [left, right, 0]
                })
            }
            Form::Not(inner) => (self.value(inner)? == 0).into(),
            Form::And(left, right) => (self.value(left)? != 0 && self.value(right)? != 0).into(),
            Form::Or(left, right) => (self.value(left)? != 0 || self.value(right)? != 0).into(),
            Form::Conditional(test, then, otherwise) => self
                .value(test)
                .and_then(|test| self.value(if test != 0 { then } else { otherwise }))?,
            Form::Comma(left, right) => self.value(left).and_then(|_| self.value(right))?,
            Form::Assign(place, value) => {
                self.value(value).and_then(|bits| self.store(place, bits))?
            }
            Form::Update {
                place,
                value,
                gives_old,
            } => {
                let old = self.value(place)?;
                let outer = self.old.replace(old);
                let new = self.value(value)?;
                self.old = outer;
                self.store(place, new)
                    .map(|new| if *gives_old { old } else { new })?
            }
            Form::Member(..) | Form::Dereference(_) => self.part(expression)?,
            Form::Old => self.old?,
            Form::Call(call) => match call.callee {
                Callee::Function(id) => self.call(id, &call.arguments)?,
                _ => return None,
            },
            _ => return None,
        })
    }

    fn store(&mut self, place: &Expression, bits: u64) -> Option<u64> {
        let Form::Local(id) = place.form else {
            return None;
        };
        self.locals.as_mut()?[id] = Some(bits);
        Some(bits)
    }

    fn call(&mut self, id: FunctionId, arguments: &[Expression]) -> Option<u64> {
        // An object has no value here, but a method that ignores its own still works.
        let function = Some(&self.front.functions[id])
            .filter(|it| it.marks.is_constexpr || self.front.is_surveying)?;
        if function.marks.is_native {
            let maths = Maths::named(self.front.spelling(function.name))?;
            return Some(maths.function()(
                self.value(arguments.first()?)?,
                self.value(arguments.last()?)?,
            ));
        }
        match self.within_call(
            id,
            &arguments[usize::from(function.object.is_some())..],
            Self::block,
        )? {
            Flow::Return(bits) => Some(bits),
            _ => None,
        }
    }

    /// The arguments are those after any object.
    pub(super) fn within_call<T>(
        &mut self,
        id: FunctionId,
        arguments: &[Expression],
        run: impl FnOnce(&mut Self, &[Statement]) -> Option<T>,
    ) -> Option<T> {
        let mut locals = vec![None; usize::from(self.front.functions[id].object.is_some())];
        let objects = locals.len();
        for argument in arguments {
            locals.push(Some(self.value(argument)?));
        }
        let body = self.front.attempt(|front| front.body_of(id))??;
        let types = &self.front.types;
        if body
            .locals
            .iter()
            .skip(objects)
            .any(|it| types.is_reference(it.ty) && !types.referent(it.ty).is_const)
        {
            return None;
        }
        locals.resize(body.locals.len(), None);
        let outer = self.locals.replace(locals);
        let result = run(self, &body.statements);
        self.locals = outer;
        result
    }

    fn block(&mut self, statements: &[Statement]) -> Option<Flow> {
        for statement in statements {
            match self.deeper(|this| this.statement(statement))? {
                Flow::Next => {}
                leaving => return Some(leaving),
            }
        }
        Some(Flow::Next)
    }

    fn statement(&mut self, statement: &Statement) -> Option<Flow> {
        match statement {
            Statement::Expression(expression) => drop(self.value(expression)?),
            Statement::Declare(id, value) => {
                self.locals.as_mut()?[*id] = if matches!(value.form, Form::Unset) {
                    None
                } else {
                    Some(self.value(value)?)
                }
            }
            Statement::Block(statements) => return self.block(statements),
            Statement::If(test, then, otherwise) => {
                return self.value(test).and_then(|test| {
                    self.block(std::slice::from_ref(if test != 0 {
                        then
                    } else {
                        otherwise
                    }))
                });
            }
            Statement::Loop {
                tests_first,
                condition,
                step,
                body,
            } => {
                let mut skips_test = !tests_first;
                while std::mem::take(&mut skips_test) || self.value(condition)? != 0 {
                    match self.block(std::slice::from_ref(body))? {
                        Flow::Break => break,
                        leaving @ Flow::Return(_) => return Some(leaving),
                        _ => step
                            .iter()
                            .try_for_each(|step| self.value(step).map(drop))?,
                    }
                }
            }
            Statement::Break => return Some(Flow::Break),
            Statement::Continue => return Some(Flow::Continue),
            Statement::Return(value, _) => return Some(Flow::Return(self.value(value.as_ref()?)?)),
            _ => return None,
        }
        Some(Flow::Next)
    }
}
