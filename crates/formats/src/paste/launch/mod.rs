//! `kernel<<<blocks, threads, bytes>>>` in source code, with the constants declared before it.

mod expression;
mod tokens;

use std::collections::BTreeMap;

use blockwave_sim::scenario::Dim;

use self::expression::{Scope, Value, evaluate};
use super::{Paste, PastedKernel, Tool};
use crate::error::quoted;

/// Tokens in one expression or template argument list; longer ones count as unknown.
const LONGEST: usize = 200;

const MOST_NOTES: usize = 100;

const TYPES: [&str; 13] = [
    "auto", "dim3", "int", "int32_t", "int64_t", "long", "short", "size_t", "uint", "uint32_t",
    "uint64_t", "unsigned", "define",
];

pub(super) fn read(source: &str, paste: &mut Paste) {
    if !source.contains("<<") {
        return;
    }
    let code = tokens::without_quoting(source);
    let tokens = tokens::split(&code);
    let mut scope: Scope = BTreeMap::new();
    let mut declaring = None;
    for at in 0..tokens.len() {
        let (before, rest) = tokens.split_at(at);
        match *rest {
            ["<", "<", "<", ref rest @ ..] => read_launch(before, rest, &scope, paste),
            [";" | "{" | "}" | tokens::END_OF_DIRECTIVE, ..] => declaring = None,
            [word, ..] if TYPES.contains(&word) => declaring = Some(word),
            [name, ref rest @ ..] if tokens::is_name(name) => {
                let is_new = before
                    .last()
                    .is_some_and(|&t| t == "," || TYPES.contains(&t));
                match declaring.filter(|_| is_new) {
                    Some(kind) => declare(kind, name, rest, &mut scope),
                    None => change(before.last().copied(), name, rest, &mut scope),
                }
            }
            _ => {}
        }
    }
}

fn declare<'a>(kind: &str, name: &'a str, rest: &[&'a str], scope: &mut Scope<'a>) {
    let initialiser = match (kind, rest) {
        (_, ["=", rest @ ..]) => argument(rest),
        ("define", _) | (_, ["(" | "{", ..]) => argument(rest),
        ("dim3", [";", ..]) => &["1"],
        // An argument in a call, as `b` is in `int a = max(a0, b)`, declares nothing.
        (_, ["," | ")", ..]) => return,
        _ => &[],
    };
    match evaluate(initialiser, scope) {
        Some(value) if kind == "define" => scope.insert(name, value),
        Some(value) => scope.insert(name, value.truncated()),
        None => scope.remove(name),
    };
}

/// Sets one axis of a `dim3`. Any other change may depend on a loop or a branch, so the variable
/// is forgotten.
fn change<'a>(previous: Option<&str>, name: &'a str, rest: &[&'a str], scope: &mut Scope<'a>) {
    match (previous, rest) {
        (Some("."), _) | (_, ["=", "=", ..] | [".", _, "=", "=", ..]) => {}
        (_, [".", axis, "=", rest @ ..]) => {
            let changed = (scope.get(name).zip(evaluate(argument(rest), scope)))
                .and_then(|(shape, size)| shape.with_axis(axis, size));
            match changed {
                Some(shape) => scope.insert(name, shape),
                None => scope.remove(name),
            };
        }
        (Some("&"), ["," | ")", ..])
        | (
            _,
            ["=", ..]
            | ["+" | "-" | "*" | "/", "=", ..]
            | [".", _, "+" | "-" | "*" | "/", "=", ..]
            | ["+", "+", ..]
            | ["-", "-", ..]
            | ["<", "<", "=", ..]
            | [">", ">", "=", ..],
        ) => _ = scope.remove(name),
        _ => {}
    }
}

fn read_launch(before: &[&str], rest: &[&str], scope: &Scope, paste: &mut Paste) {
    let rest = &rest[..rest.len().min(LONGEST)];
    let Some(end) = rest.windows(3).position(|three| three == [">"; 3]) else {
        return;
    };
    let mut arguments = Vec::new();
    let mut rest = &rest[..end];
    while let first @ [_, ..] = argument(rest) {
        arguments.push(first);
        rest = rest.get(first.len() + 1..).unwrap_or_default();
    }
    if arguments.len() < 2 {
        return;
    }
    let mut value_of = |position: usize, what: &str| -> Option<Dim> {
        let Some(tokens) = arguments.get(position) else {
            return Some(0.into());
        };
        let value = evaluate(tokens, scope).and_then(Value::as_dim);
        if value.is_none() && paste.notes.len() < MOST_NOTES {
            paste.notes.push(format!(
                "The {what}, {}, can't be worked out from this text alone. Give it as a number.",
                quoted(&tokens.concat())
            ));
        }
        value
    };
    let kernel = PastedKernel {
        blocks: value_of(0, "grid"),
        threads: value_of(1, "block size"),
        dynamic_shared_bytes: value_of(2, "dynamic shared memory")
            .and_then(|bytes| bytes.count().try_into().ok()),
        ..PastedKernel::new(Tool::LaunchCode, kernel_name(before).as_deref())
    };
    paste.kernels.push(kernel);
}

/// The tokens up to the first comma or end of statement outside brackets.
fn argument<'t, 'a>(tokens: &'t [&'a str]) -> &'t [&'a str] {
    let mut depth = 0i32;
    let end = tokens.iter().take(LONGEST).position(|&token| {
        depth += i32::from(matches!(token, "(" | "{")) - i32::from(matches!(token, ")" | "}"));
        depth < 0 || (depth == 0 && matches!(token, "," | ";" | tokens::END_OF_DIRECTIVE))
    });
    &tokens[..end.unwrap_or(tokens.len().min(LONGEST))]
}

/// `scan<int, 4>`, from the tokens before `<<<`.
fn kernel_name(before: &[&str]) -> Option<String> {
    let before = &before[before.len().saturating_sub(LONGEST)..];
    let mut depth = 0i32;
    let start = before.iter().rposition(|&token| {
        depth += i32::from(token == ">") - i32::from(token == "<");
        depth == 0 && token != "<"
    })?;
    tokens::is_name(before[start]).then(|| before[start..].concat().replace(',', ", "))
}
