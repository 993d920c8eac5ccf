//! Reads expressions, from the comma down to the prefix operators.

use super::Front;
use super::cursor::PARENTHESES;
use super::initialisers::Initialiser;
use crate::error::{Result, fail, past_limit, unsupported};
use crate::limits;
use crate::precedence::{LOGICAL_OR, precedence};
use crate::token::Position;
use crate::tree::{Expression, Form};
use crate::types::{Kind, Length, Type};

impl Front {
    pub(super) fn expression(&mut self) -> Result<Expression> {
        let mut left = self.assignment()?;
        while self.sees(",") {
            let at = self.advance().at;
            let right = self.assignment()?;
            left = self.binary(",", left, right, at).and_then(not_too_long)?;
        }
        Ok(left)
    }

    /// An expression or a list in braces.
    pub(super) fn assignment(&mut self) -> Result<Expression> {
        self.nested(|front| {
            match front.peek().fixed() {
                "{" => return front.braces(),
                "throw" => return front.throw(),
                _ => {}
            }
            let left = front.conditional()?;
            let operator = front.peek().fixed();
            if !operator.ends_with('=') || precedence(operator).is_some() {
                return Ok(left);
            }
            let at = front.advance().at;
            let right = front.assignment()?;
            front.binary(operator, left, right, at)
        })
    }

    pub(super) fn conditional(&mut self) -> Result<Expression> {
        let test = self.binary_chain(LOGICAL_OR)?;
        if !self.sees("?") {
            return Ok(test);
        }
        let at = self.advance().at;
        let then = self.bracketless(Self::expression)?;
        self.expect(":")?;
        let otherwise = self.assignment()?;
        self.choice(test, then, otherwise, at)
    }

    fn bracketless(&mut self, read: fn(&mut Self) -> Result<Expression>) -> Result<Expression> {
        let saved = std::mem::take(&mut self.here.stops_at_greater);
        let result = read(self);
        self.here.stops_at_greater = saved;
        result
    }

    fn binary_chain(&mut self, weakest: u8) -> Result<Expression> {
        let mut left = self.unary()?;
        while let Some(operator) = self.binary_operator()
            && let Some(strength) = precedence(operator).filter(|&it| it >= weakest)
        {
            let at = self.advance().at;
            self.here.index += usize::from(operator == ">>");
            let right = self.binary_chain(strength + 1)?;
            left = self
                .binary(operator, left, right, at)
                .and_then(not_too_long)?;
        }
        Ok(left)
    }

    fn binary_operator(&self) -> Option<&'static str> {
        match [0, 1, 2].map(|by| self.ahead(by).fixed()) {
            [">", ">", ">"] | [_, "...", _] => None,
            [">", ..] if self.here.stops_at_greater => None,
            [">", ">", _] => Some(">>"),
            [operator, ..] => Some(operator),
        }
    }

    pub(super) fn unary(&mut self) -> Result<Expression> {
        let (operator, at) = (self.peek().fixed(), self.at());
        match operator {
            "+" | "-" | "!" | "~" | "*" | "&" | "++" | "--" => {
                self.advance();
                let operand = self.nested(Self::unary)?;
                self.prefix(operator, operand, at)
            }
            "sizeof" | "alignof" => self.nested(Self::size_operator),
            "new" => self.nested(Self::new_expression),
            "delete" => self.nested(Self::delete_expression),
            "::" if matches!(self.ahead(1).fixed(), "new" | "delete") => {
                self.advance();
                self.unary()
            }
            "(" if self.sees_type_in_parentheses() => self.nested(Self::c_cast),
            _ => self.postfix(),
        }
    }

    fn sees_type_in_parentheses(&mut self) -> bool {
        self.look_ahead(|front| Ok(front.eat("(") && front.starts_declaration())) == Some(true)
    }

    fn c_cast(&mut self) -> Result<Expression> {
        let at = self.at();
        let ty = self.bracketed(PARENTHESES, Self::type_name)?;
        if self.sees("{") {
            let initialiser = Initialiser::Copy(self.braces()?);
            let is_open = matches!(self.types.kind(ty), Kind::Array(_, Length::Unknown));
            let ty = if is_open {
                self.array_type_for(ty, &initialiser, at)?
            } else {
                ty
            };
            let value = self.initialise(ty, initialiser, at)?;
            return self.suffix_operators(value);
        }
        let operand = self.unary()?;
        self.cast(operand, ty, at)
    }

    fn size_operator(&mut self) -> Result<Expression> {
        let operator = self.advance();
        if self.eat("...") {
            let start = self.here.index;
            self.skip()?;
            return match self.pack_length(start..self.here.index) {
                Some(length) => Ok(Expression::constant(length as u64, Type::SIZE, operator.at)),
                None => fail(operator.at, "`sizeof...` needs the name of a pack."),
            };
        }
        let ty = match self.sees_type_in_parentheses() {
            true => self.bracketed(PARENTHESES, Self::type_name)?,
            false => self.unary()?.ty,
        };
        if !self.body.lengths.is_empty() {
            return unsupported(
                operator.at,
                "`sizeof` of an array type whose size is a variable",
            );
        }
        let ty = self.types.referent(ty);
        let size = self.size_expression(ty, operator.at)?;
        Ok(if operator.is("sizeof") {
            size
        } else {
            Expression::constant(self.types.alignment(ty), Type::SIZE, operator.at)
        })
    }

    pub(super) fn has_variable_length(&self, ty: Type) -> bool {
        matches!(self.types.kind(ty), Kind::Array(element, length) if matches!(length, Length::Variable(_)) || self.has_variable_length(element))
    }

    pub(super) fn size_expression(&mut self, ty: Type, at: Position) -> Result<Expression> {
        let (element, length) = match self.types.kind(ty) {
            Kind::Array(element, Length::Variable(local)) => (element, self.local(local, at)),
            Kind::Array(element, Length::Fixed(length)) if self.has_variable_length(element) => {
                (element, Expression::constant(length, Type::SIZE, at))
            }
            // As g++ has it.
            Kind::Void => return Ok(Expression::constant(1, Type::SIZE, at)),
            _ => return Ok(Expression::constant(self.size_of(ty, at)?, Type::SIZE, at)),
        };
        let each = self.size_expression(element, at)?;
        self.arithmetic("*", length, each, at)
    }

    /// Nothing is ever caught, so the runtime is told only what to report.
    fn throw(&mut self) -> Result<Expression> {
        let at = self.advance().at;
        let thrown = if matches!(self.peek().fixed(), ";" | ")") {
            Expression::nothing(at)
        } else {
            self.assignment()?
        };
        let ty = self.types.decayed(thrown.ty);
        let is_standard = self.types.class(ty).is_some_and(|class| {
            Some(self.namespace_around(self.members[class].scope)) == self.standard_namespace()
        });
        let name = self.text_literal(
            format!(
                "{}{}",
                if is_standard { "std::" } else { "" },
                self.show(ty)
            )
            .into_bytes(),
            at,
        );
        let what = match self.method_call(&thrown, "what", Vec::new(), at)? {
            Some(what) => what,
            None => self.binary(",", thrown, Expression::constant(0, Type::NULL, at), at)?,
        };
        self.library_call("__throw", vec![name, what], at)
    }
}

pub(super) fn not_too_long(expression: Expression) -> Result<Expression> {
    if expression.height > limits::EXPRESSION_HEIGHT {
        return past_limit(
            expression.at,
            "This expression is too long. Split it into several statements.",
        );
    }
    Ok(expression)
}

impl Form {
    pub(super) fn is_unresolved(&self) -> bool {
        matches!(
            self,
            Self::Overloads(_) | Self::Braces(_) | Self::Designated(..)
        )
    }
}
