//! Reads `while`, `do` and both kinds of `for`.

use super::Front;
use super::cursor::PARENTHESES;
use super::initialisers::Initialiser;
use crate::error::{Result, fail};
use crate::token::{Position, Symbol, Token};
use crate::tree::{Expression, Form, Statement};
use crate::types::{Kind, Length, Type};

impl Front {
    pub(super) fn loop_statement(&mut self, out: &mut Vec<Statement>) -> Result<()> {
        let keyword = self.advance();
        let statement = match keyword.fixed() {
            "while" => self.while_loop(keyword.at)?,
            "do" => {
                let body = self.loop_body()?;
                self.expect("while")?;
                let condition = self.bracketed(PARENTHESES, Self::expression)?;
                self.expect(";")?;
                Statement::Loop {
                    tests_first: false,
                    condition: self.condition(condition)?,
                    step: None,
                    body,
                }
            }
            _ => {
                self.expect("(")?;
                match self.look_ahead(Self::range_colon).flatten() {
                    Some(colon) => self.range_loop(colon, out)?,
                    None => self.for_loop(keyword.at, out)?,
                }
            }
        };
        out.push(statement);
        Ok(())
    }

    fn loop_body(&mut self) -> Result<Box<Statement>> {
        self.body.loops += 1;
        let body = self.inner_statement()?;
        self.body.loops -= 1;
        Ok(body)
    }

    fn while_loop(&mut self, at: Position) -> Result<Statement> {
        let mut each_time = Vec::new();
        let condition = self.tested(&mut each_time)?;
        let (mut condition, mut body) = (self.condition(condition)?, self.loop_body()?);
        if !each_time.is_empty() {
            let test = std::mem::replace(&mut condition, Expression::constant(1, Type::BOOL, at));
            each_time.push(Statement::If(test, body, Box::new(Statement::Break)));
            body = Box::new(Statement::Block(each_time));
        }
        Ok(Statement::Loop {
            tests_first: true,
            condition,
            step: None,
            body,
        })
    }

    fn for_loop(&mut self, at: Position, out: &mut Vec<Statement>) -> Result<Statement> {
        self.simple_statement(out)?;
        let condition = if self.sees(";") {
            Expression::constant(1, Type::BOOL, at)
        } else {
            self.expression()?
        };
        let condition = self.condition(condition)?;
        self.expect(";")?;
        let step = (!self.sees(")"))
            .then(|| self.expression().and_then(|step| self.resolved(step)))
            .transpose()?;
        self.expect(")")?;
        Ok(Statement::Loop {
            tests_first: true,
            condition,
            step,
            body: self.loop_body()?,
        })
    }

    fn range_colon(&mut self) -> Result<Option<usize>> {
        while !matches!(self.peek().fixed(), ":" | ";" | "?" | ")") {
            self.skip()?;
        }
        Ok(self.sees(":").then_some(self.here.index))
    }

    fn range_loop(&mut self, colon: usize, out: &mut Vec<Statement>) -> Result<Statement> {
        let (start, at) = (
            std::mem::replace(&mut self.here.index, colon + 1),
            self.tokens[colon].at,
        );
        let hidden = Token {
            symbol: Symbol::NONE,
            ..self.tokens[colon]
        };
        let mut hold = |front: &mut Self, ty: Type, value: Expression| {
            let ty = if front.has_auto(ty) {
                front.deduce_auto(ty, &value)?
            } else {
                ty
            };
            front
                .declare_local(hidden, ty, Some(Initialiser::Copy(value)), out)
                .map(|id| front.local(id, at))
        };
        let range = self.expression()?;
        self.expect(")")?;
        let ty = match &range.form {
            Form::Braces(items) if !items.is_empty() => {
                let first = self.resolved(items[0].clone())?;
                let element = self.types.decayed(first.ty);
                self.types
                    .array_of(element, Length::Fixed(items.len() as u64))
            }
            _ => self.types.moving(Type::AUTO),
        };
        let range = hold(self, ty, range)?;
        let (first, last) = self.ends_of(range, at)?;
        let (cursor, last) = (
            hold(self, Type::AUTO, first)?,
            hold(self, Type::AUTO, last)?,
        );
        let condition = self
            .binary("!=", cursor.clone(), last, at)
            .and_then(|test| self.condition(test))?;
        let (step, element) = (
            self.prefix("++", cursor.clone(), at)?,
            self.prefix("*", cursor, at)?,
        );
        let after = std::mem::replace(&mut self.here.index, start);
        let body = self.block(|front, out| {
            let mut specifiers = front.specifiers()?;
            if front.sees("[") || front.ahead(1).is("[") {
                front.structured_binding(&specifiers, out, |_| Ok(element))?;
            } else {
                let declarator =
                    front.declarator(specifiers.ty.unwrap_or(Type::VOID), &mut specifiers.marks)?;
                let ty = if front.has_auto(declarator.ty) {
                    front.deduce_auto(declarator.ty, &element)?
                } else {
                    declarator.ty
                };
                front.declare_local(declarator.name, ty, Some(Initialiser::Copy(element)), out)?;
            }
            front.expect(":")?;
            front.here.index = after;
            front.loop_body().map(|body| out.push(*body))
        })?;
        Ok(Statement::Loop {
            tests_first: true,
            condition,
            step: Some(step),
            body: Box::new(body),
        })
    }

    fn ends_of(&mut self, range: Expression, at: Position) -> Result<(Expression, Expression)> {
        let length = match self.types.kind(range.ty) {
            Kind::Array(_, Length::Fixed(length)) => Expression::constant(length, Type::SIZE, at),
            Kind::Array(_, Length::Variable(local)) => self.local(local, at),
            _ => {
                let ends = self
                    .method_call(&range, "begin", Vec::new(), at)?
                    .zip(self.method_call(&range, "end", Vec::new(), at)?);
                return ends.map_or_else(
                    || {
                        fail(
                            at,
                            format!(
                                "A `for` can't go through a `{}`, whose length is not known.",
                                self.show(range.ty)
                            ),
                        )
                    },
                    Ok,
                );
            }
        };
        Ok((range.clone(), self.arithmetic("+", range, length, at)?))
    }
}
