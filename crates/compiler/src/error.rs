//! Why a program can't be compiled.

use crate::token::{Position, Sources};

/// The first thing that keeps a program from being compiled. It shows as `FILE:LINE:COLUMN: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    pub file: String,
    /// From 1, like the column, which counts characters.
    pub line: u32,
    pub column: u32,
    pub message: String,
    /// The text of that line.
    pub source_line: String,
    /// The program may be valid CUDA, and uses something that Blockwave doesn't have.
    pub is_unsupported: bool,
}

impl std::fmt::Display for CompileError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{}:{}:{}: {}",
            self.file, self.line, self.column, self.message
        )
    }
}

impl std::error::Error for CompileError {}

pub(crate) type Result<T> = std::result::Result<T, Box<Failure>>;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub at: Position,
    pub message: String,
    pub cause: Cause,
    /// Where it arose, if that is in the library and `at` is the user's line that led there.
    pub within: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Mistake,
    Unsupported,
    /// Unlike the others, this ends the compilation even while a template is only being tried.
    Limit,
}

fn failure<T>(at: Position, message: String, cause: Cause) -> Result<T> {
    Err(Box::new(Failure {
        at,
        message,
        cause,
        within: None,
    }))
}

pub(crate) fn fail<T>(at: Position, message: impl Into<String>) -> Result<T> {
    failure(at, message.into(), Cause::Mistake)
}

/// `what` is a noun, such as "virtual functions".
pub(crate) fn unsupported<T>(at: Position, what: &str) -> Result<T> {
    let message = format!("This may be valid CUDA, but Blockwave doesn't support it: {what}.");
    failure(at, message, Cause::Unsupported)
}

pub(crate) fn past_limit<T>(at: Position, message: impl Into<String>) -> Result<T> {
    failure(at, message.into(), Cause::Limit)
}

impl Failure {
    /// A student can do nothing about a line of the library, so the error goes to their own.
    pub fn blamed_on(mut self: Box<Self>, user: Position) -> Box<Self> {
        if self.at.is_library && !user.is_library {
            self.within = Some(std::mem::replace(&mut self.at, user));
        }
        self
    }

    pub fn into_error(self, sources: &Sources) -> CompileError {
        let file = &sources.files[usize::from(self.at.file)];
        let line = file
            .text
            .lines()
            .nth(self.at.line.saturating_sub(1) as usize);
        let within = self.within.map(|at| {
            let header = &sources.files[usize::from(at.file)].name;
            format!(
                " This line uses the header {header}, and the error is on its line {}.",
                at.line
            )
        });
        CompileError {
            file: file.name.clone(),
            line: self.at.line,
            column: self.at.column,
            message: self.message + &within.unwrap_or_default(),
            source_line: line.unwrap_or_default().to_owned(),
            is_unsupported: self.cause == Cause::Unsupported,
        }
    }
}
