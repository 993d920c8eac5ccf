//! Finds the launches in a text that need not compile, and works out what is certain of their sizes.
//!
//! Declarations and expressions are read as in any program, one at a time, and what fails is passed
//! over. A variable's `constant` holds its value for as long as that is certain.

mod launches;
mod outline;
mod values;
mod walk;

use std::ops::Range;

use self::outline::Outline;
use super::scopes::{ScopeId, ScopeKind};
use super::{Front, LIBRARY_SCOPE, USER_SCOPE};
use crate::error::Result;
use crate::preprocess::{Mode, preprocess};
use crate::{Options, SourceFile, limits};

/// Far less than a program may have, so that an ordinary thread's stack is enough.
const NESTING: u32 = 40;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// In the order of the text.
    pub launches: Vec<WrittenLaunch>,
    /// The lines of launches and of `#if`s that could not be read.
    pub unread_lines: Vec<u32>,
    /// `main` looks at `argc`, and was taken to have no arguments.
    pub has_arguments: bool,
    /// The text passed a limit, and its end was not read.
    pub is_cut: bool,
}

/// What is not certain is an `Err`, with its source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenLaunch {
    pub name: Option<String>,
    pub grid: std::result::Result<[u64; 3], String>,
    pub block: std::result::Result<[u64; 3], String>,
    pub shared_bytes: std::result::Result<u64, String>,
    /// What tells it from other streams, or `None` for the default stream.
    pub stream: std::result::Result<Option<String>, String>,
    /// Its blocks.
    pub cluster: Option<u64>,
    pub is_in_loop: bool,
}

struct Surveyor<'a> {
    front: Front,
    lines: Vec<&'a str>,
    outline: Outline,
    survey: Survey,
    /// The tokens of the function under way, and how many variables were declared before it.
    function: (Range<usize>, usize),
    /// The tokens of the innermost `switch`.
    switch: Range<usize>,
    /// The depth at which statements declare the members of a class.
    members_depth: u32,
    loops: u32,
    depth: u32,
}

pub fn survey(text: &str) -> Survey {
    // In a build log, `src/*.cu` starts no comment.
    let (closed, rest) = text.split_at(text.rfind("*/").map_or(0, |end| end + 2));
    let main = SourceFile {
        name: String::new(),
        text: closed.to_owned() + &rest.replace("/*", "/ "),
    };
    let options = Options {
        architecture: 0,
        find_header: &|_, _| None,
    };
    let mut front = Front::new();
    let Ok(preprocessed) = preprocess(&main, &options, Mode::Fragment, &mut front.sources) else {
        return Survey {
            is_cut: true,
            ..Survey::default()
        };
    };
    (front.tokens, front.is_surveying) = (preprocessed.tokens, true);
    let end = front.tokens.len() - 1;
    let start = front
        .tokens
        .iter()
        .position(|it| !it.at.is_library)
        .unwrap_or(end);
    let mut surveyor = Surveyor {
        outline: Outline::of(&front, start..end),
        front,
        lines: main.text.lines().collect(),
        survey: Survey {
            unread_lines: preprocessed.unread_lines,
            ..Survey::default()
        },
        function: (start..end, 0),
        switch: 0..0,
        members_depth: 0,
        loops: 0,
        depth: 0,
    };
    surveyor.declare_outer(0..start, LIBRARY_SCOPE);
    surveyor.declare_outer(start..end, USER_SCOPE);
    surveyor.front.here.scope = USER_SCOPE;
    surveyor.block(start..end);
    surveyor.survey
}

impl Surveyor<'_> {
    /// Types, constants and functions come first, so that a helper may be defined after its use.
    fn declare_outer(&mut self, tokens: Range<usize>, scope: ScopeId) {
        self.front.here.scope = scope;
        let mut at = tokens.start;
        while at < tokens.end && !self.is_spent() {
            let is_declaration = scope == LIBRARY_SCOPE
                || matches!(self.fixed(at), "namespace" | "template" | "using")
                || self.starts_declaration(at);
            let read = |front: &mut Front| front.outer_declaration().map(|()| front.here.index);
            let end = is_declaration.then(|| self.attempt(at, read)).flatten();
            at = end
                .unwrap_or_else(|| self.simple_end(at..tokens.end))
                .max(at + 1);
        }
    }

    fn attempt<T>(&mut self, at: usize, read: impl FnOnce(&mut Front) -> Result<T>) -> Option<T> {
        let front = &mut self.front;
        (front.here.index, front.depth, front.limit_passed) = (at, limits::NESTING - NESTING, None);
        front.attempt(read)
    }

    fn is_spent(&mut self) -> bool {
        self.survey.is_cut |= self.front.steps > limits::STEPS;
        self.survey.is_cut
    }

    fn fixed(&self, at: usize) -> &'static str {
        self.front.tokens.get(at).map_or("", |token| token.fixed())
    }

    fn starts_declaration(&mut self, at: usize) -> bool {
        self.attempt(at, |front| Ok(front.starts_declaration())) == Some(true)
    }

    fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.front.here.scope;
        self.front.here.scope = self.front.new_scope(Some(outer), ScopeKind::Block);
        let result = work(self);
        self.front.here.scope = outer;
        result
    }
}
