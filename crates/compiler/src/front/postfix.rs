//! Reads what follows an operand: calls, launches, subscripts and members.

use super::Front;
use super::cursor::{BRACES, BRACKETS, PARENTHESES};
use super::expressions::not_too_long;
use crate::error::{Result, fail, unsupported};
use crate::tree::{Expression, Form};
use crate::types::Type;

impl Front {
    pub(super) fn postfix(&mut self) -> Result<Expression> {
        let operand = self.primary()?;
        self.suffix_operators(operand)
    }

    pub(super) fn suffix_operators(&mut self, mut operand: Expression) -> Result<Expression> {
        loop {
            let (operator, at) = (self.peek().fixed(), self.at());
            operand = match operator {
                "(" => {
                    let arguments = self.arguments()?;
                    self.call(operand, arguments)?
                }
                "[" => {
                    let index = self.bracketed(BRACKETS, Self::expression)?;
                    self.binary("[]", operand, index, at)?
                }
                "." | "->" => self.member_access(operand)?,
                "++" | "--" => {
                    self.advance();
                    self.suffix(operator, operand, at)?
                }
                "<<" if self.ahead(1).is("<") => self.launch_expression(operand)?,
                ".*" | "->*" => return unsupported(at, "pointers to members"),
                _ => return Ok(operand),
            };
            operand = not_too_long(operand)?;
        }
    }

    pub(super) fn arguments(&mut self) -> Result<Vec<Expression>> {
        self.bracketed(PARENTHESES, |front| front.list(")", Self::assignment))
    }

    pub(super) fn braces(&mut self) -> Result<Expression> {
        let at = self.at();
        let items = self.bracketed(BRACES, |front| {
            front.list("}", |front| {
                if !front.eat(".") {
                    return front.assignment();
                }
                let name = front.expect_name()?;
                front.eat("=");
                Ok(Expression::value(
                    Form::Designated(name.symbol, Box::new(front.assignment()?)),
                    Type::UNRESOLVED,
                    name.at,
                ))
            })
        })?;
        Ok(Expression::value(Form::Braces(items), Type::UNRESOLVED, at))
    }

    fn launch_expression(&mut self, kernel: Expression) -> Result<Expression> {
        let at = self.advance().at;
        self.advance();
        let shape = self.list(">", Self::assignment)?;
        if !(self.eat(">") && self.eat(">") && self.eat(">")) {
            return self.unexpected("`>>>`");
        }
        if !(2..=4).contains(&shape.len()) {
            return fail(
                at,
                "A launch needs the blocks and the threads, as in `<<<blocks, threads>>>`. Shared memory and a stream may follow.",
            );
        }
        if self
            .body
            .function
            .is_some_and(|id| self.functions[id].runs_on_device())
        {
            return unsupported(at, "launches from within a kernel");
        }
        let configuration = self.library_call("__configure_launch", shape, at)?;
        let arguments = self.arguments()?;
        self.launch(kernel, configuration, arguments)
    }
}
