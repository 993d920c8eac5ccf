//! Launches in Python. It goes through the statements in order, and forgets what a loop or a branch may change.

mod launches;
mod lines;
mod values;

use std::collections::BTreeMap;

use self::lines::{Line, Tokens, is_name, outermost, parts};
use self::values::{Scope, Value};
use super::Reading;
use super::reading::Streams;

const DEEPEST: u32 = 32;
/// Each function gets a copy of them.
const MOST_VARIABLES: usize = 200;
const HEADS: [&str; 12] = [
    "async", "class", "def", "elif", "else", "except", "finally", "for", "if", "try", "while",
    "with",
];

struct Script<'a> {
    scope: Scope<'a>,
    /// How often each name is given a value.
    assignments: BTreeMap<&'a str, u32>,
    mentions: Mentions,
    streams: Streams,
    loops: u32,
    reading: &'a mut Reading,
}

struct Mentions {
    triton: bool,
    cupy: bool,
    autotuning: bool,
    streams: bool,
}

pub(super) fn read(source: &str, reading: &mut Reading) {
    let has = |words: &[&str]| words.iter().any(|word| source.contains(word));
    let mentions = Mentions {
        triton: has(&["triton", "num_warps"]),
        cupy: has(&["cupy", "pycuda", "RawKernel", "get_function", "block=("]),
        autotuning: has(&["autotune"]),
        streams: has(&["Stream"]),
    };
    if !mentions.cupy && !source.contains("](") {
        return;
    }
    let (lines, mut assignments) = (lines::split(source), BTreeMap::new());
    for name in lines.iter().flat_map(|line| assigned(&line.tokens)) {
        *assignments.entry(name).or_default() += 1;
    }
    let (scope, streams) = (Scope::default(), Streams::default());
    Script {
        scope,
        assignments,
        mentions,
        streams,
        loops: 0,
        reading,
    }
    .block(&lines, 0);
}

/// The names that a statement may give a value to.
fn assigned<'a>(tokens: Tokens<'a>) -> impl Iterator<Item = &'a str> {
    let last_sign = outermost(tokens).filter(|&at| tokens[at] == "=").last();
    let end = match tokens[0] {
        "def" | "async" | "global" | "nonlocal" => tokens.len(),
        "for" => last_sign
            .or(tokens.iter().position(|it| *it == "in"))
            .unwrap_or(0),
        _ => last_sign.unwrap_or(0),
    };
    let is_target = move |&at: &usize| {
        at < end || at > 0 && tokens[at - 1] == "as" || tokens[at + 1..].starts_with(&[":", "="])
    };
    // `a[i] = 0` changes neither `i` nor the shape of `a`.
    let is_indexing =
        move |&at: &usize| tokens[0] != "def" && tokens[..(at + 2).min(end)].contains(&"[");
    let names = (0..tokens.len())
        .filter(is_target)
        .filter(move |at| *at == 0 || *at >= end || !is_indexing(at) || HEADS.contains(&tokens[0]));
    names.map(|at| tokens[at]).filter(|it| is_name(it))
}

impl<'a> Script<'a> {
    fn block(&mut self, mut lines: &'a [Line<'a>], depth: u32) {
        while let [line, rest @ ..] = lines {
            let tokens = &line.tokens[..];
            if !HEADS.contains(&tokens[0]) || !tokens.contains(&":") || depth >= DEEPEST {
                self.launches(tokens);
                self.assign(tokens);
                lines = rest;
                continue;
            }
            let (whole, after) =
                lines.split_at(1 + rest.iter().take_while(|it| it.indent > line.indent).count());
            let outer = matches!(tokens[0], "def" | "async").then(|| self.scope.clone());
            let is_loop = matches!(tokens[0], "for" | "while");
            if outer.is_some() {
                // A function may be called at any time.
                self.scope
                    .variables
                    .retain(|name, _| self.assignments.get(name) == Some(&1));
            }
            self.forget(if is_loop { whole } else { &whole[..1] });
            self.loops += u32::from(is_loop);
            self.launches(tokens);
            self.block(&whole[1..], depth + 1);
            self.loops -= u32::from(is_loop);
            match outer {
                Some(outer) => self.scope = outer,
                None => self.forget(whole),
            }
            lines = after;
        }
    }

    fn forget(&mut self, lines: &'a [Line<'a>]) {
        for name in lines.iter().flat_map(|line| assigned(&line.tokens)) {
            self.scope.variables.remove(name);
        }
    }

    fn assign(&mut self, tokens: Tokens<'a>) {
        let sides = parts(tokens, "=");
        let value = sides
            .last()
            .filter(|_| sides.len() > 1)
            .and_then(|it| self.scope.value(it));
        let variables = &mut self.scope.variables;
        for name in assigned(tokens) {
            if tokens.get(1) != Some(&"[") || !matches!(variables.get(name), Some(Value::Array(_)))
            {
                variables.remove(name);
            }
        }
        let Some(value) = value.filter(|_| variables.len() < MOST_VARIABLES) else {
            return;
        };
        for targets in &sides[..sides.len() - 1] {
            match (targets, &value, parts(targets, ",")) {
                ([name] | [name, ":", _], ..) if is_name(name) => {
                    drop(variables.insert(name, value.clone()))
                }
                (_, Value::Tuple(items), names)
                    if names.len() == items.len() && names.iter().all(|it| it.len() == 1) =>
                {
                    let known = names
                        .iter()
                        .zip(items)
                        .filter_map(|(name, item)| Some((name[0], Value::Number((*item)?))));
                    variables.extend(known);
                }
                _ => {}
            }
        }
    }
}
