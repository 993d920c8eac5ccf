//! Defines macros and expands them.

use std::rc::Rc;

use super::Preprocessor;
use super::lexer::lex;
use crate::error::{Result, fail, past_limit};
use crate::limits;
use crate::token::{Symbol, Token, TokenKind};

pub(super) struct Macro {
    /// `None` for a macro that takes no brackets.
    parameters: Option<Vec<Symbol>>,
    /// The last parameter takes all further arguments.
    is_variadic: bool,
    body: Vec<Token>,
}

/// What is still to be expanded, with the next item last.
enum Pending {
    Token(Token),
    /// From here on, the latest macro may be expanded again.
    EndOfMacro,
}

impl Preprocessor<'_> {
    /// `line` is what follows `#define`.
    pub(super) fn define(&mut self, directive: Token, line: &[Token]) -> Result<()> {
        let Some((name, mut body)) = line.split_first().filter(|it| it.0.kind == TokenKind::Word)
        else {
            return fail(directive.at, "`#define` needs a name after it.");
        };
        let (mut parameters, mut is_variadic) = (None, false);
        if body
            .first()
            .is_some_and(|open| open.is("(") && !open.follows_space)
        {
            let Some(close) = body.iter().position(|token| token.is(")")) else {
                return fail(body[0].at, "The macro's parameters need a `)` after them.");
            };
            let mut names = Vec::new();
            for parameter in body[1..close]
                .split(|token| token.is(","))
                .filter(|_| close > 1)
            {
                is_variadic = parameter.last().is_some_and(|last| last.is("..."));
                names.push(match parameter {
                    [_] if is_variadic => self.sources.symbol("__VA_ARGS__"),
                    [name, more @ ..]
                        if name.kind == TokenKind::Word
                            && more.len() == usize::from(is_variadic) =>
                    {
                        name.symbol
                    }
                    _ => {
                        return fail(
                            body[0].at,
                            "A macro's parameters are names with commas between them.",
                        );
                    }
                });
            }
            (parameters, body) = (Some(names), &body[close + 1..]);
        }
        let definition = Rc::new(Macro {
            parameters,
            is_variadic,
            body: body.to_vec(),
        });
        self.set_macro(*name, Some(definition));
        Ok(())
    }

    pub(super) fn set_macro(&mut self, name: Token, definition: Option<Rc<Macro>>) {
        let table = if name.at.is_library {
            &mut self.library_macros
        } else {
            &mut self.user_macros
        };
        table.insert(name.symbol, definition);
    }

    pub(super) fn is_defined(&mut self, name: Symbol) -> bool {
        self.asks_for_architecture |= name == self.architecture;
        let found = self
            .user_macros
            .get(&name)
            .or(self.library_macros.get(&name));
        found.is_some_and(Option::is_some)
    }

    /// The library doesn't see the user's macros, so that `#define N 10` can't break a header.
    fn macro_for(&mut self, token: Token) -> Option<Rc<Macro>> {
        if token.kind != TokenKind::Word || token.is_frozen {
            return None;
        }
        self.asks_for_architecture |= token.symbol == self.architecture;
        let own = self
            .user_macros
            .get(&token.symbol)
            .filter(|_| !token.at.is_library);
        own.or(self.library_macros.get(&token.symbol))?.clone()
    }

    pub(super) fn expand(&mut self, tokens: &[Token], depth: u32) -> Result<Vec<Token>> {
        let mut pending: Vec<Pending> = tokens.iter().rev().copied().map(Pending::Token).collect();
        let mut output = Vec::with_capacity(tokens.len());
        while let Some(mut token) = self.take(&mut pending) {
            let Some(definition) = self.macro_for(token) else {
                output.push(self.built_in(token));
                continue;
            };
            token.is_frozen = self.expanding.contains(&token.symbol);
            let mut later = pending.iter().rev();
            let is_called = later
                .find_map(Pending::token)
                .is_some_and(|next| next.is("("));
            if token.is_frozen || (definition.parameters.is_some() && !is_called) {
                output.push(token);
                continue;
            }
            if depth + self.expanding.len() as u32 > limits::NESTING {
                return past_limit(token.at, "Macros are nested too deeply here.");
            }
            let arguments = self.arguments(token, &definition, &mut pending)?;
            let mut replacement = self.substitute(token, &definition, &arguments, depth)?;
            if let Some(first) = replacement.first_mut() {
                first.follows_space = token.follows_space;
            }
            self.expanding.push(token.symbol);
            pending.push(Pending::EndOfMacro);
            pending.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(output)
    }

    fn take(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOfMacro => self.expanding.pop(),
            };
        }
    }

    fn built_in(&mut self, token: Token) -> Token {
        if token.kind != TokenKind::Word {
            return token;
        }
        let (kind, text) = match self.sources.spelling(token.symbol) {
            "__LINE__" => (TokenKind::Number, token.at.line.to_string()),
            "__FILE__" => (
                TokenKind::Text,
                quote(&self.sources.files[usize::from(token.at.file)].name),
            ),
            "__COUNTER__" => {
                self.counter += 1;
                (TokenKind::Number, (self.counter - 1).to_string())
            }
            _ => return token,
        };
        Token {
            kind,
            symbol: self.sources.symbol(&text),
            ..token
        }
    }

    fn arguments(
        &mut self,
        name: Token,
        definition: &Macro,
        pending: &mut Vec<Pending>,
    ) -> Result<Vec<Vec<Token>>> {
        let Some(wanted) = definition.parameters.as_ref().map(Vec::len) else {
            return Ok(Vec::new());
        };
        self.take(pending);
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let Some(token) = self.take(pending) else {
                let name_text = self.sources.spelling(name.symbol);
                return fail(
                    name.at,
                    format!("This use of the macro `{name_text}` has no closing `)`."),
                );
            };
            let is_last = definition.is_variadic && arguments.len() + 1 == wanted;
            match token.fixed() {
                ")" if depth == 0 => break,
                "," if depth == 0 && !is_last => arguments.push(std::mem::take(&mut argument)),
                bracket => {
                    depth += i32::from(bracket == "(") - i32::from(bracket == ")");
                    argument.push(token);
                }
            }
            self.spend(name, 1)?;
        }
        if wanted > 0 || !argument.is_empty() {
            arguments.push(argument);
        }
        if definition.is_variadic && arguments.len() + 1 == wanted {
            arguments.push(Vec::new());
        }
        if arguments.len() != wanted {
            let (name_text, given) = (self.sources.spelling(name.symbol), arguments.len());
            let wanted = blockwave_base::text::plural(wanted as u64, "argument");
            return fail(
                name.at,
                format!("The macro `{name_text}` takes {wanted}, and here it gets {given}."),
            );
        }
        Ok(arguments)
    }

    /// The body's own tokens take the position of the macro's use, where a student can see them.
    fn substitute(
        &mut self,
        name: Token,
        definition: &Macro,
        arguments: &[Vec<Token>],
        depth: u32,
    ) -> Result<Vec<Token>> {
        let argument = |token: &Token| {
            let position = definition
                .parameters
                .as_ref()?
                .iter()
                .position(|it| *it == token.symbol)?;
            Some(&arguments[position])
        };
        let mut body = definition.body.iter().peekable();
        let mut output: Vec<Token> = Vec::new();
        let (mut pastes, mut has_left) = (false, false);
        while let Some(token) = body.next() {
            let here = Token {
                at: name.at,
                ..*token
            };
            let mut piece = if token.is("##") {
                pastes = true;
                continue;
            } else if let Some(raw) = body
                .peek()
                .filter(|_| token.is("#"))
                .and_then(|next| argument(next))
            {
                body.next();
                let text = quote(&self.sources.spell(raw));
                self.spend(name, text.len())?;
                let symbol = self.sources.symbol(&text);
                vec![Token {
                    kind: TokenKind::Text,
                    symbol,
                    ..here
                }]
            } else if let Some(raw) = argument(token) {
                let is_pasted = pastes || body.peek().is_some_and(|next| next.is("##"));
                if is_pasted {
                    raw.clone()
                } else {
                    self.expand(raw, depth + 1)?
                }
            } else {
                vec![here]
            };
            if let Some(first) = piece.first_mut() {
                first.follows_space = token.follows_space;
            }
            let had_left = std::mem::take(&mut pastes) && has_left;
            has_left = had_left || !piece.is_empty();
            if had_left && let Some(left) = output.pop() {
                match piece.first_mut() {
                    // In `, ## __VA_ARGS__`, the comma goes if there are no such arguments.
                    None if left.is(",") => {}
                    Some(right) if !left.is(",") => *right = self.paste(left, *right)?,
                    _ => output.push(left),
                }
            }
            self.spend(name, piece.len() + 1)?;
            output.append(&mut piece);
        }
        Ok(output)
    }

    fn paste(&mut self, left: Token, right: Token) -> Result<Token> {
        let text = [left, right]
            .map(|it| self.sources.spelling(it.symbol))
            .concat();
        self.spend(left, text.len())?;
        match lex(&text, left.at, self.sources)?[..] {
            [token] => Ok(Token {
                follows_space: left.follows_space,
                ..token
            }),
            _ => fail(
                left.at,
                format!("`##` makes `{text}` here, which is not one token."),
            ),
        }
    }

    pub(super) fn spend(&mut self, near: Token, tokens: usize) -> Result<()> {
        self.tokens_made += tokens;
        if self.tokens_made > limits::TOKENS {
            return past_limit(
                near.at,
                "The program grows too large as its macros and headers are expanded.",
            );
        }
        Ok(())
    }
}

impl Pending {
    fn token(&self) -> Option<Token> {
        match self {
            Self::Token(token) => Some(*token),
            Self::EndOfMacro => None,
        }
    }
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
