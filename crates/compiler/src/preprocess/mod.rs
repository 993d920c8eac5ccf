//! The preprocessor: files go in, and one list of tokens comes out.

mod condition;
mod lexer;
mod macros;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use self::macros::Macro;
use crate::error::{Cause, Result, fail, past_limit, unsupported};
use crate::token::{File, Position, Sources, Symbol, Token, TokenKind};
use crate::{Options, SourceFile, library, limits};

const PREDEFINED: &str = include_str!("predefined.h");
/// What sizes are commonly worked out with. All of `<string>` would take too long to read.
const FRAGMENT_OPENING: &str = "#include <cmath>\n#include <cstdint>\n#include <cstdlib>\n\
    namespace std { int stoi(...); long stol(...); size_t stoul(...); size_t stoull(...); }\n";
const ARCHITECTURE: &str = "__CUDA_ARCH__";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Host,
    Device,
    /// For a survey: the text's own `#include`s and its mistakes are passed over.
    Fragment,
}

pub(crate) struct Preprocessed {
    /// They end with a token of the kind `End`.
    pub tokens: Vec<Token>,
    /// Whether the device's code may differ from the host's.
    pub asks_for_architecture: bool,
    /// Of a fragment's `#if`s that were passed over, and of launches that are switched off.
    pub unread_lines: Vec<u32>,
}

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    options: &'a Options<'a>,
    mode: Mode,
    unread_lines: Vec<u32>,
    /// `None` for a macro that was undefined.
    user_macros: HashMap<Symbol, Option<Rc<Macro>>>,
    library_macros: HashMap<Symbol, Option<Rc<Macro>>>,
    expanding: Vec<Symbol>,
    included_once: HashSet<(bool, String)>,
    architecture: Symbol,
    asks_for_architecture: bool,
    counter: u32,
    tokens_made: usize,
    output: Vec<Token>,
}

/// An `#if` whose `#endif` has not come yet.
struct Conditional {
    at: Position,
    is_active: bool,
    /// One of its branches was taken, or none may be.
    is_settled: bool,
}

pub(crate) fn preprocess(
    main: &SourceFile,
    options: &Options,
    mode: Mode,
    sources: &mut Sources,
) -> Result<Preprocessed> {
    let mut preprocessor = Preprocessor {
        architecture: sources.symbol(ARCHITECTURE),
        sources,
        options,
        mode,
        unread_lines: Vec::new(),
        user_macros: HashMap::new(),
        library_macros: HashMap::new(),
        expanding: Vec::new(),
        included_once: HashSet::new(),
        asks_for_architecture: false,
        counter: 0,
        tokens_made: 0,
        output: Vec::new(),
    };
    let start = preprocessor.add_file(main.name.clone(), main.text.clone().into(), false);
    let mut opening = PREDEFINED.to_owned();
    if mode == Mode::Device {
        opening += &format!("#define {ARCHITECTURE} {}\n", options.architecture);
    }
    opening += &format!("#include <{}>\n", library::PRELUDE);
    if mode == Mode::Fragment {
        opening += FRAGMENT_OPENING;
    }
    let opening = preprocessor.add_file("predefined".to_owned(), opening.into(), true);
    preprocessor.read(opening, 0)?;
    preprocessor.read(start, 0)?;
    Ok(preprocessor.finish(start))
}

impl Preprocessor<'_> {
    fn add_file(&mut self, name: String, text: Cow<'static, str>, is_library: bool) -> Position {
        self.sources.files.push(File { name, text });
        let file = (self.sources.files.len() - 1) as u16;
        Position {
            file,
            is_library,
            line: 1,
            column: 1,
        }
    }

    /// `>>` becomes two tokens, since it may close two templates.
    fn finish(self, start: Position) -> Preprocessed {
        let (greater, mut tokens) = (
            self.sources.symbol(">"),
            Vec::with_capacity(self.output.len() + 1),
        );
        let last = self
            .output
            .last()
            .map(|it| it.at)
            .filter(|at| !at.is_library);
        for token in self.output {
            if token.is(">>") {
                tokens.push(Token {
                    symbol: greater,
                    ..token
                });
                tokens.push(Token {
                    symbol: greater,
                    follows_space: false,
                    ..token
                });
            } else {
                tokens.push(token);
            }
        }
        tokens.push(Token {
            kind: TokenKind::End,
            symbol: Symbol::NONE,
            at: last.unwrap_or(start),
            follows_space: true,
            starts_line: true,
            is_frozen: false,
        });
        Preprocessed {
            tokens,
            asks_for_architecture: self.asks_for_architecture,
            unread_lines: self.unread_lines,
        }
    }

    fn read(&mut self, start: Position, depth: usize) -> Result<()> {
        let text = self.sources.files[usize::from(start.file)].text.clone();
        if text.len() > limits::SOURCE_BYTES {
            let most = blockwave_base::text::bytes(limits::SOURCE_BYTES as u64);
            return past_limit(
                start,
                format!("The file is too large. The limit is {most}."),
            );
        }
        let tokens = lexer::lex(&text, start, self.sources)?;
        // Lines are expanded together, since a macro's arguments may run over several.
        let (mut lines, mut conditionals) = (Vec::new(), Vec::<Conditional>::new());
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            self.spend(line[0], line.len())?;
            let is_active = conditionals.last().is_none_or(|it| it.is_active);
            match line {
                [hash] if hash.is("#") => {}
                [hash, directive, rest @ ..] if hash.is("#") => {
                    let read = self.conditional(*directive, rest, &mut conditionals);
                    match self.forgiven(read)? {
                        Some(false) if is_active => {
                            let read = self.directive(*directive, rest, &mut lines, depth);
                            self.forgiven(read)?;
                        }
                        Some(_) => {}
                        None => self.unread_lines.push(hash.at.line),
                    }
                }
                _ if is_active => lines.extend_from_slice(line),
                _ if line
                    .windows(2)
                    .any(|pair| pair[0].is("<<") && pair[1].is("<")) =>
                {
                    self.unread_lines.push(line[0].at.line)
                }
                _ => {}
            }
        }
        match conditionals.last() {
            Some(open) if self.mode != Mode::Fragment => {
                fail(open.at, "This `#if` has no `#endif`.")
            }
            _ => self.flush(&mut lines),
        }
    }

    /// `None` for a mistake in a fragment.
    fn forgiven<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(failure) if self.mode == Mode::Fragment && failure.cause != Cause::Limit => {
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    fn flush(&mut self, lines: &mut Vec<Token>) -> Result<()> {
        let lines = std::mem::take(lines);
        let expanded = self.expand(&lines, 0);
        self.expanding.clear();
        self.output
            .append(&mut self.forgiven(expanded)?.unwrap_or(lines));
        Ok(())
    }

    /// Says whether the directive was `#if` or one of its kin.
    fn conditional(
        &mut self,
        directive: Token,
        rest: &[Token],
        open: &mut Vec<Conditional>,
    ) -> Result<bool> {
        let name = self.sources.spelling(directive.symbol).to_owned();
        let is_settled = match name.as_str() {
            "if" | "ifdef" | "ifndef" => open.last().is_some_and(|outer| !outer.is_active),
            "elif" | "else" | "endif" => match open.pop() {
                Some(earlier) => earlier.is_settled,
                None => {
                    return fail(
                        directive.at,
                        format!("This `#{name}` has no `#if` before it."),
                    );
                }
            },
            _ => return Ok(false),
        };
        let is_active = match (name.as_str(), rest.first()) {
            ("endif", _) => return Ok(true),
            _ if is_settled => false,
            ("else", _) => true,
            ("if" | "elif", _) => self.condition(directive, rest)?,
            (_, Some(tested)) => self.is_defined(tested.symbol) == (name == "ifdef"),
            (_, None) => return fail(directive.at, format!("`#{name}` needs a name after it.")),
        };
        open.push(Conditional {
            at: directive.at,
            is_active,
            is_settled: is_settled || is_active,
        });
        Ok(true)
    }

    fn directive(
        &mut self,
        directive: Token,
        rest: &[Token],
        lines: &mut Vec<Token>,
        depth: usize,
    ) -> Result<()> {
        let name = self.sources.spelling(directive.symbol).to_owned();
        if matches!(name.as_str(), "define" | "undef" | "include") {
            self.flush(lines)?;
        }
        match (name.as_str(), rest.first()) {
            ("define", _) => self.define(directive, rest)?,
            ("undef", Some(name)) => self.set_macro(*name, None),
            ("include", _) if self.mode == Mode::Fragment && !directive.at.is_library => {}
            ("include", _) => self.include(directive, rest, depth)?,
            ("pragma", _) => self.pragma(directive, rest)?,
            ("error", _) => {
                let text = self.sources.spell(rest);
                return fail(
                    directive.at,
                    format!("The program stops its own compilation: `#error {text}`."),
                );
            }
            ("warning" | "line" | "ident", _) => {}
            _ if directive.kind == TokenKind::Number => {}
            _ => {
                return fail(
                    directive.at,
                    format!("`#{name}` is not something that the preprocessor knows."),
                );
            }
        }
        Ok(())
    }

    /// Others, such as `unroll`, don't change what a program does.
    fn pragma(&mut self, directive: Token, rest: &[Token]) -> Result<()> {
        let text = self.sources.spell(rest);
        if text == "once" {
            let name = self.sources.files[usize::from(directive.at.file)]
                .name
                .clone();
            self.included_once.insert((directive.at.is_library, name));
        } else if let Some(what) = text.strip_prefix("blockwave unsupported ") {
            return unsupported(directive.at, what.trim_matches('"'));
        } else if text.starts_with("pack") {
            return unsupported(directive.at, "`#pragma pack`");
        }
        Ok(())
    }

    fn include(&mut self, directive: Token, rest: &[Token], depth: usize) -> Result<()> {
        if depth >= limits::INCLUDE_DEPTH || self.sources.files.len() > limits::INCLUDES {
            return past_limit(
                directive.at,
                "Headers include each other without end. Put `#pragma once` at the top of each.",
            );
        }
        let is_macro = rest.first().is_some_and(|first| first.is_name());
        let written = if is_macro {
            self.expand(rest, 0)?
        } else {
            rest.to_vec()
        };
        let (name, text, is_library) = self.find_header(directive, &written)?;
        if self.included_once.contains(&(is_library, name.clone())) {
            return Ok(());
        }
        let start = self.add_file(name, text, is_library);
        self.read(start, depth + 1)
            .map_err(|failure| match failure.cause {
                Cause::Unsupported if failure.at.is_library => Box::new(crate::error::Failure {
                    at: directive.at,
                    ..*failure
                }),
                _ => failure.blamed_on(directive.at),
            })
    }

    /// Its name, its text, and whether it is the library's.
    fn find_header(
        &self,
        directive: Token,
        written: &[Token],
    ) -> Result<(String, Cow<'static, str>, bool)> {
        let text = self.sources.spell(written);
        let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let angled = text.strip_prefix('<').and_then(|rest| rest.split_once('>'));
        let Some((path, _)) = quoted.or(angled) else {
            return fail(
                directive.at,
                "`#include` needs a file's name, as in `<stdio.h>` or `\"mine.h\"`.",
            );
        };
        let path = path.trim();
        let from = &self.sources.files[usize::from(directive.at.file)].name;
        let own = || {
            let found =
                (!directive.at.is_library).then(|| (self.options.find_header)(from, path))?;
            found.map(|file| (file.name, Cow::Owned(file.text), false))
        };
        let ours = || {
            library::header(path).map(|(name, text)| (name.to_owned(), Cow::Borrowed(text), true))
        };
        let found = if quoted.is_some() {
            own().or_else(ours)
        } else {
            ours().or_else(own)
        };
        match found {
            Some(found) => Ok(found),
            None if quoted.is_some() => fail(
                written[0].at,
                format!("The header `{path}` was not found. Add it beside the program."),
            ),
            None => unsupported(written[0].at, &format!("the header `<{path}>`")),
        }
    }
}
