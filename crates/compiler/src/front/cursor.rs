//! Moving through the tokens.

use super::Front;
use super::scopes::{ScopeId, ScopeKind};
use crate::error::{Cause, Result, fail, past_limit};
use crate::limits;
use crate::token::{Position, Token, TokenKind};

#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub index: usize,
    pub scope: ScopeId,
    /// Which element each pack stands for, within an expansion.
    pub pack_index: Option<usize>,
    /// A template's declaration is being read without arguments, to learn what can be deduced.
    pub is_pattern: bool,
    /// Within a template's `<…>`, where `>` is no operator.
    pub stops_at_greater: bool,
}

impl Front {
    pub(super) fn peek(&self) -> Token {
        self.ahead(0)
    }

    pub(super) fn ahead(&self, by: usize) -> Token {
        self.tokens[(self.here.index + by).min(self.tokens.len() - 1)]
    }

    pub(super) fn at(&self) -> Position {
        self.peek().at
    }

    pub(super) fn sees(&self, fixed: &str) -> bool {
        self.peek().is(fixed)
    }

    pub(super) fn advance(&mut self) -> Token {
        let token = self.peek();
        self.here.index += usize::from(token.kind != TokenKind::End);
        self.steps += 1;
        token
    }

    pub(super) fn eat(&mut self, fixed: &str) -> bool {
        self.sees(fixed) && self.advance().kind != TokenKind::End
    }

    /// For a word that is special only in some places, such as `override`.
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.spelling(self.peek().symbol) == word && self.advance().is_name()
    }

    pub(super) fn expect(&mut self, fixed: &str) -> Result<()> {
        if self.eat(fixed) {
            return Ok(());
        }
        let (previous, next) = (self.tokens[self.here.index.saturating_sub(1)], self.peek());
        let ends_line = next.at.line > previous.at.line || next.kind == TokenKind::End;
        if matches!(fixed, ";" | ")")
            && ends_line
            && next.kind != TokenKind::Stray
            && !previous.at.is_library
        {
            let text = self.spelling(previous.symbol);
            let at = Position {
                column: previous.at.column + text.chars().count() as u32,
                ..previous.at
            };
            return fail(at, format!("A `{fixed}` is missing after `{text}`."));
        }
        self.unexpected(&format!("`{fixed}`"))
    }

    pub(super) fn expect_name(&mut self) -> Result<Token> {
        if self.peek().is_name() {
            Ok(self.advance())
        } else {
            self.unexpected("a name")
        }
    }

    pub(super) fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        let token = self.peek();
        fail(
            token.at,
            match (token.kind, self.spelling(token.symbol)) {
                (TokenKind::End, _) => {
                    format!("The program ends where {wanted} should come. A `}}` may be missing.")
                }
                (TokenKind::Stray, quote @ ("\"" | "'")) => {
                    format!("This `{quote}` is not closed on its line.")
                }
                (TokenKind::Stray, text @ ("“" | "”" | "‘" | "’")) => {
                    format!("`{text}` is a curly quote. C++ needs straight ones: `\"` or `'`.")
                }
                (TokenKind::Stray, text) => format!(
                    "The character `{}` can't be used outside a string or a comment.",
                    text.escape_debug()
                ),
                (_, text) => format!("There should be {wanted} here, but there is `{text}`."),
            },
        )
    }

    /// Moves past one token, or past a whole pair of brackets.
    pub(super) fn skip(&mut self) -> Result<()> {
        let (open, mut depth) = (self.peek(), 0);
        loop {
            let token = self.advance();
            depth += match token.fixed() {
                "(" | "[" | "{" => 1,
                ")" | "]" | "}" => -1,
                _ if token.kind == TokenKind::End && depth == 0 => return self.unexpected("more"),
                _ if token.kind == TokenKind::End => {
                    return fail(open.at, format!("This `{}` is never closed.", open.fixed()));
                }
                _ => 0,
            };
            if depth <= 0 {
                return Ok(());
            }
        }
    }

    /// Moves to the end of an expression or a template's argument without reading it. A `<` counts
    /// as a bracket after the name of a template.
    pub(super) fn skip_element(&mut self) -> Result<()> {
        let mut angles = 0;
        loop {
            match self.peek().fixed() {
                ")" | "]" | "}" | ";" => return Ok(()),
                "," if angles == 0 => return Ok(()),
                ">" if angles == 0 && self.here.stops_at_greater => return Ok(()),
                ">" if angles > 0 => angles -= 1,
                "<" if self.may_be_template(self.here.index - 1) => angles += 1,
                _ => {}
            }
            self.skip()?;
        }
    }

    /// Every rule that can hold itself goes through here, so that no source can exhaust the stack.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if let Some(failure) = &self.limit_passed {
            return Err(failure.clone());
        }
        if self.depth >= limits::NESTING {
            return past_limit(
                self.at(),
                "Brackets, statements or templates are nested too deeply here.",
            );
        }
        if self.steps > limits::STEPS {
            return past_limit(
                self.at(),
                "The program takes too long to compile. A template or a constant may call itself without end.",
            );
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        // An error that follows a limit is only its echo.
        result.map_err(|failure| self.limit_passed.clone().unwrap_or(failure))
    }

    /// Reads other tokens in another scope, and comes back.
    pub(super) fn elsewhere<T>(
        &mut self,
        index: usize,
        scope: ScopeId,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let user = self.tokens[self.here.index.saturating_sub(1)].at;
        let saved = std::mem::replace(
            &mut self.here,
            Cursor {
                index,
                scope,
                ..Cursor::default()
            },
        );
        let result = self.nested(read);
        self.here = saved;
        result.map_err(|failure| failure.blamed_on(user))
    }

    /// `None` if it fails, and then the cursor is back where it was.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let saved = self.here;
        let result = read(self);
        if let Err(failure) = &result {
            self.here = saved;
            if failure.cause == Cause::Limit {
                self.limit_passed = Some(failure.clone());
            }
        }
        result.ok()
    }

    /// The same, but the cursor always goes back.
    pub(super) fn look_ahead<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let saved = self.here;
        let result = self.attempt(read);
        self.here = saved;
        result
    }

    pub(super) fn bracketed<T>(
        &mut self,
        [open, close]: [&str; 2],
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(open)?;
        let saved = std::mem::replace(&mut self.here.stops_at_greater, open == "<");
        let result = self.nested(read);
        self.here.stops_at_greater = saved;
        let value = result?;
        self.expect(close)?;
        Ok(value)
    }

    pub(super) fn in_block_scope<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.here.scope;
        self.here.scope = self.new_scope(Some(outer), ScopeKind::Block);
        let result = self.nested(read);
        self.here.scope = outer;
        result
    }
}

pub(super) const PARENTHESES: [&str; 2] = ["(", ")"];
pub(super) const BRACKETS: [&str; 2] = ["[", "]"];
pub(super) const BRACES: [&str; 2] = ["{", "}"];
pub(super) const ANGLES: [&str; 2] = ["<", ">"];
