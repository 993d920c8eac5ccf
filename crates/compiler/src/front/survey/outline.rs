//! What the tokens alone show: where brackets close, where launches stand, and which names are written to.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Front;
use crate::token::{Symbol, Token};

pub(super) const LAUNCH_CALLS: [&str; 2] = ["cudaLaunchKernel", "cudaLaunchCooperativeKernel"];

/// In tokens, as in `a.b[i].c`.
const LONGEST_PLACE: usize = 64;

pub(super) struct Outline {
    /// For each token, the position after it, or after the bracket that closes it.
    after: Vec<usize>,
    /// The positions of each `<<<`, and of each call that launches a kernel.
    launches: Vec<usize>,
    /// The positions of the names that may be given a new value there.
    writes: Vec<usize>,
    /// For each such name, its first and its last.
    pub written: HashMap<Symbol, [usize; 2]>,
    /// For a kernel's name, where its `__cluster_dims__` opens its bracket.
    pub clusters: HashMap<Symbol, usize>,
    /// Those that a `goto` names.
    pub labels: HashSet<Symbol>,
}

fn within(positions: &[usize], range: Range<usize>) -> &[usize] {
    let [start, end] = [range.start, range.end.max(range.start)]
        .map(|at| positions.partition_point(|&it| it < at));
    &positions[start..end]
}

pub(super) fn is_assignment(fixed: &str) -> bool {
    fixed.ends_with('=') && !matches!(fixed, "==" | "!=" | "<=" | ">=")
        || matches!(fixed, "++" | "--")
}

/// A name after this is being declared.
pub(super) fn may_end_type(token: Token) -> bool {
    const WORDS: [&str; 11] = [
        "auto", "bool", "char", "const", "double", "float", "int", "long", "short", "signed",
        "unsigned",
    ];
    token.is_name() || WORDS.contains(&token.fixed())
}

impl Outline {
    /// The library's tokens come before `own`, and the end's token after it.
    pub fn of(front: &Front, own: Range<usize>) -> Self {
        let tokens = &front.tokens;
        let is_launch = |&at: &usize| match tokens[at].fixed() {
            "<<" => tokens[at + 1].is("<") && !matches!(tokens[at - 1].fixed(), "<<" | "operator"),
            _ => {
                tokens[at + 1].is("(") && LAUNCH_CALLS.contains(&front.spelling(tokens[at].symbol))
            }
        };
        let mut outline = Self {
            after: brackets(tokens),
            launches: own.clone().filter(is_launch).collect(),
            writes: Vec::new(),
            written: HashMap::new(),
            clusters: HashMap::new(),
            labels: HashSet::new(),
        };
        outline.find_writes(front, own.clone());
        let mut cluster = None;
        for at in own {
            match tokens[at].fixed() {
                "__cluster_dims__" => cluster = Some(at + 1),
                ";" | "{" => cluster = None,
                "goto" => outline.labels.extend([tokens[at + 1].symbol]),
                "(" if tokens[at - 1].is_name() => outline
                    .clusters
                    .extend(cluster.take().map(|it| (tokens[at - 1].symbol, it))),
                _ => {}
            }
        }
        outline
    }

    pub fn after(&self, at: usize) -> usize {
        self.after.get(at).copied().unwrap_or(at + 1)
    }

    /// The positions in a range that are outside its brackets, with those that open one.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.after(at)))
            .take_while(move |&at| at < range.end)
    }

    pub fn launches(&self, range: Range<usize>) -> &[usize] {
        within(&self.launches, range)
    }

    pub fn writes(&self, range: Range<usize>) -> &[usize] {
        within(&self.writes, range)
    }

    fn find_writes(&mut self, front: &Front, own: Range<usize>) {
        let tokens = &front.tokens;
        let fixed = |at: usize| tokens.get(at).map_or("", |it| it.fixed());
        let changers = self.functions_with_references(front, own.clone());
        // The end of a call that may change its arguments, and whether the statement reads input.
        let (mut changing_until, mut is_input) = (0, false);
        for at in own {
            is_input &= fixed(at) != ";";
            if !tokens[at].is_name() || matches!(fixed(at - 1), "." | "->") {
                continue;
            }
            let mut next = at + 1;
            while matches!(fixed(next), "." | "[") && next < at + LONGEST_PLACE {
                next = if fixed(next) == "." {
                    next + 2
                } else {
                    self.after(next)
                };
            }
            let is_written = match fixed(at - 1) {
                "++" | "--" => true,
                "&" if matches!(fixed(at - 2), "(" | ")" | "," | "=" | "{") => true,
                ">" if is_input => true,
                "=" if fixed(at - 3) == "&" => true,
                "(" | "," if at < changing_until && matches!(fixed(next), "," | ")") => true,
                _ => is_assignment(fixed(next)) && !may_end_type(tokens[at - 1]),
            };
            if is_written {
                self.writes.push(at);
                self.written.entry(tokens[at].symbol).or_insert([at; 2])[1] = at;
            }
            let starts_statement = matches!(fixed(at - 1), ";" | "{" | "}" | ")")
                || front.spelling(tokens[at].symbol) == "cin";
            is_input |= starts_statement && [fixed(at + 1), fixed(at + 2)] == [">"; 2];
            if fixed(at + 1) == "(" && changers.contains(&tokens[at].symbol) {
                changing_until = changing_until.max(self.after(at + 1));
            }
        }
    }

    /// One that the text doesn't declare is taken to have none.
    fn functions_with_references(&self, front: &Front, own: Range<usize>) -> HashSet<Symbol> {
        let tokens = &front.tokens;
        let has_reference = |&open: &usize| {
            let mut is_constant = false;
            self.outermost(open + 1..self.after(open) - 1).any(|at| {
                is_constant = tokens[at].is("const") || is_constant && !tokens[at].is(",");
                tokens[at].is("&") && may_end_type(tokens[at - 1]) && !is_constant
            })
        };
        let calls = own.filter(|&at| tokens[at].is("(") && tokens[at - 1].is_name());
        let found = calls.filter(has_reference).map(|at| tokens[at - 1].symbol);
        found
            .chain(
                ["swap", "tie"]
                    .into_iter()
                    .filter_map(|it| front.sources.known(it)),
            )
            .collect()
    }
}

/// A `{` that is never closed reaches to the end, and any other such bracket is a token like the rest.
fn brackets(tokens: &[Token]) -> Vec<usize> {
    let (mut after, mut open): (Vec<usize>, Vec<usize>) =
        ((1..=tokens.len()).collect(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let opener = match token.fixed() {
            "(" | "[" | "{" => {
                open.push(at);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        while opener == "{" && open.pop_if(|it| !tokens[*it].is("{")).is_some() {}
        if let Some(start) = open.pop_if(|it| tokens[*it].is(opener)) {
            after[start] = at + 1;
        }
    }
    for start in open.into_iter().filter(|&it| tokens[it].is("{")) {
        after[start] = tokens.len();
    }
    after
}
