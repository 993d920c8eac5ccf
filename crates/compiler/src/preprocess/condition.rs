//! Works out the condition of an `#if`.

use super::Preprocessor;
use crate::error::{Result, fail, past_limit};
use crate::limits;
use crate::literals::{self, Literal};
use crate::precedence::{LOGICAL_OR, precedence};
use crate::token::{Sources, Token, TokenKind};

impl Preprocessor<'_> {
    pub(super) fn condition(&mut self, directive: Token, mut line: &[Token]) -> Result<bool> {
        let mut plain = Vec::new();
        while let Some((&token, rest)) = line.split_first() {
            let close = rest.iter().position(|it| it.is(")"));
            let (answer, used) = match (self.sources.spelling(token.symbol), rest, close) {
                ("defined", [open, name, ..], Some(2)) if open.is("(") => {
                    (self.is_defined(name.symbol), 3)
                }
                ("defined", [name, ..], _) if name.kind == TokenKind::Word => {
                    (self.is_defined(name.symbol), 1)
                }
                ("__has_include", _, Some(close @ 2..)) => {
                    (self.find_header(token, &rest[1..close]).is_ok(), close + 1)
                }
                _ => {
                    plain.push(token);
                    line = rest;
                    continue;
                }
            };
            let symbol = self.sources.symbol(if answer { "1" } else { "0" });
            plain.push(Token {
                kind: TokenKind::Number,
                symbol,
                ..token
            });
            line = &rest[used..];
        }
        let tokens = self.expand(&plain, 0)?;
        let mut reader = Reader {
            tokens: &tokens,
            sources: self.sources,
            directive,
            depth: 0,
        };
        let value = reader.conditional()?;
        if reader.tokens.is_empty() {
            Ok(value != 0)
        } else {
            reader.malformed()
        }
    }
}

struct Reader<'a> {
    tokens: &'a [Token],
    sources: &'a Sources,
    directive: Token,
    depth: u32,
}

impl Reader<'_> {
    fn eat(&mut self, fixed: &str) -> bool {
        let is_next = self.tokens.first().is_some_and(|next| next.is(fixed));
        self.tokens = &self.tokens[usize::from(is_next)..];
        is_next
    }

    fn malformed<T>(&self) -> Result<T> {
        let at = self.tokens.first().unwrap_or(&self.directive).at;
        fail(
            at,
            "This condition can't be read. `#if` takes whole numbers, macros, `defined` and operators.",
        )
    }

    fn deeper(&mut self, read: fn(&mut Self) -> Result<i128>) -> Result<i128> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return past_limit(self.directive.at, "This condition is nested too deeply.");
        }
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self) -> Result<i128> {
        let test = self.binary(LOGICAL_OR)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let then = self.deeper(Self::conditional)?;
        if !self.eat(":") {
            return self.malformed();
        }
        let otherwise = self.deeper(Self::conditional)?;
        Ok(if test != 0 { then } else { otherwise })
    }

    fn binary(&mut self, weakest: u8) -> Result<i128> {
        let mut left = self.deeper(Self::unary)?;
        while let Some(operator) = self.tokens.first().map(|token| token.fixed())
            && let Some(strength) = precedence(operator).filter(|&it| it >= weakest)
        {
            self.eat(operator);
            let right = self.binary(strength + 1)?;
            left = match operator {
                "||" => (left != 0 || right != 0).into(),
                "&&" => (left != 0 && right != 0).into(),
                "|" => left | right,
                "^" => left ^ right,
                "&" => left & right,
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                "<=" => (left <= right).into(),
                ">=" => (left >= right).into(),
                "<<" => left.wrapping_shl(right as u32),
                ">>" => left.wrapping_shr(right as u32),
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                "*" => left.wrapping_mul(right),
                "/" => left.checked_div(right).unwrap_or(0),
                _ => left.checked_rem(right).unwrap_or(0),
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<i128> {
        let Some((&token, rest)) = self.tokens.split_first() else {
            return self.malformed();
        };
        self.tokens = rest;
        let text = self.sources.spelling(token.symbol);
        Ok(match (token.kind, text) {
            (_, "!") => (self.deeper(Self::unary)? == 0).into(),
            (_, "~") => !self.deeper(Self::unary)?,
            (_, "-") => self.deeper(Self::unary)?.wrapping_neg(),
            (_, "+") => self.deeper(Self::unary)?,
            (_, "(") => {
                let value = self.conditional()?;
                if !self.eat(")") {
                    return self.malformed();
                }
                value
            }
            (TokenKind::Word, _) => (text == "true").into(),
            (TokenKind::Character, _) => literals::character(text, token.at)?.into(),
            (TokenKind::Number, _) => match literals::number(text, token.at)? {
                Literal { number, bits } if !number.scalar().is_float() => bits.into(),
                _ => return self.malformed(),
            },
            _ => return self.malformed(),
        })
    }
}
