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
            Ok(value.bits != 0)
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

    fn deeper(&mut self, read: fn(&mut Self) -> Result<Whole>) -> Result<Whole> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return past_limit(self.directive.at, "This condition is nested too deeply.");
        }
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self) -> Result<Whole> {
        let test = self.binary(LOGICAL_OR)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let then = self.deeper(Self::conditional)?;
        if !self.eat(":") {
            return self.malformed();
        }
        let otherwise = self.deeper(Self::conditional)?;
        Ok(if test.bits != 0 { then } else { otherwise })
    }

    fn binary(&mut self, weakest: u8) -> Result<Whole> {
        let mut left = self.deeper(Self::unary)?;
        while let Some(operator) = self.tokens.first().map(|token| token.fixed())
            && let Some(strength) = precedence(operator).filter(|&it| it >= weakest)
        {
            self.eat(operator);
            let right = self.binary(strength + 1)?;
            left = left.with(operator, right);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Whole> {
        let Some((&token, rest)) = self.tokens.split_first() else {
            return self.malformed();
        };
        self.tokens = rest;
        let text = self.sources.spelling(token.symbol);
        Ok(match (token.kind, text) {
            (_, "!") => Whole::signed(self.deeper(Self::unary)?.bits == 0),
            (_, "~") => Whole::signed(-1).with("^", self.deeper(Self::unary)?),
            (_, "-") => Whole::signed(0).with("-", self.deeper(Self::unary)?),
            (_, "+") => self.deeper(Self::unary)?,
            (_, "(") => {
                let value = self.conditional()?;
                if !self.eat(")") {
                    return self.malformed();
                }
                value
            }
            (TokenKind::Word, _) => Whole::signed(text == "true"),
            (TokenKind::Character, _) => Whole::signed(literals::character(text, token.at)?),
            (TokenKind::Number, _) => match literals::number(text, token.at)? {
                Literal { number, bits } if !number.scalar().is_float() => Whole {
                    bits,
                    is_unsigned: !number.scalar().is_signed(),
                },
                _ => return self.malformed(),
            },
            _ => return self.malformed(),
        })
    }
}

/// The preprocessor has two types, both of 64 bits.
#[derive(Clone, Copy)]
struct Whole {
    bits: u64,
    is_unsigned: bool,
}

impl Whole {
    fn signed(value: impl Into<i64>) -> Self {
        Self {
            bits: value.into() as u64,
            is_unsigned: false,
        }
    }

    fn with(self, operator: &str, other: Self) -> Self {
        let is_unsigned = self.is_unsigned || other.is_unsigned;
        let [left, right] = [self.bits, other.bits].map(|bits| {
            if is_unsigned {
                i128::from(bits)
            } else {
                i128::from(bits as i64)
            }
        });
        let value = match operator {
            "||" => return Self::signed(left != 0 || right != 0),
            "&&" => return Self::signed(left != 0 && right != 0),
            "==" => return Self::signed(left == right),
            "!=" => return Self::signed(left != right),
            "<" => return Self::signed(left < right),
            ">" => return Self::signed(left > right),
            "<=" => return Self::signed(left <= right),
            ">=" => return Self::signed(left >= right),
            "|" => left | right,
            "^" => left ^ right,
            "&" => left & right,
            "<<" => left.wrapping_shl(right as u32),
            ">>" => left.wrapping_shr(right as u32),
            "+" => left + right,
            "-" => left - right,
            "*" => left.wrapping_mul(right),
            "/" => left.checked_div(right).unwrap_or(0),
            _ => left.checked_rem(right).unwrap_or(0),
        };
        Self {
            bits: value as u64,
            is_unsigned,
        }
    }
}
