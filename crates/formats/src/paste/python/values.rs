//! The arithmetic, tuples and array shapes that a grid is made of.

use std::collections::BTreeMap;

use super::lines::{Tokens, bracketed, outermost, parts};

/// Loosest first.
const PRECEDENCE: [&[&str]; 4] = [&["<<", ">>"], &["+", "-"], &["*", "/", "//", "%"], &["**"]];
const DEEPEST: u32 = 40;
const MOST_AXES: usize = 8;

#[derive(Clone, Debug)]
pub(super) enum Value<'a> {
    Number(f64),
    Tuple(Vec<Option<f64>>),
    /// With its shape.
    Array(Vec<Option<f64>>),
    /// Its parameter and its body.
    Lambda(&'a str, Tokens<'a>),
    /// From CuPy or PyCUDA, with its name if that is written out.
    Kernel(Option<&'a str>),
}

#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    pub variables: BTreeMap<&'a str, Value<'a>>,
    /// Within a Triton grid's lambda: its parameter, and the launch's arguments.
    pub meta: Option<(&'a str, Vec<Tokens<'a>>)>,
}

pub(super) fn keyword<'a>(arguments: &[Tokens<'a>], name: &'a str) -> Option<Tokens<'a>> {
    arguments
        .iter()
        .find_map(|it| it.strip_prefix(&[name, "="]))
}

fn text<'a>(tokens: Tokens<'a>) -> Option<&'a str> {
    let [token] = tokens else { return None };
    token.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
}

impl<'a> Value<'a> {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// A number is a shape with one axis.
    pub fn axes(self) -> Option<Vec<Option<f64>>> {
        match self {
            Self::Number(number) => Some(vec![Some(number)]),
            Self::Tuple(axes) => Some(axes),
            _ => None,
        }
    }
}

impl<'a> Scope<'a> {
    pub fn value(&self, tokens: Tokens<'a>) -> Option<Value<'a>> {
        self.nested(tokens, 0)
    }

    fn nested(&self, tokens: Tokens<'a>, depth: u32) -> Option<Value<'a>> {
        (depth < DEEPEST).then_some(())?;
        let value = |tokens| self.nested(tokens, depth + 1);
        let number = |tokens| value(tokens)?.number();
        let outer: Vec<usize> = outermost(tokens).collect();
        if let ["lambda", parameter, ":", body @ ..] = tokens {
            return Some(Value::Lambda(parameter, body));
        }
        if outer.iter().any(|&at| tokens[at] == ",") {
            let axes = Some(parts(tokens, ",")).filter(|it| it.len() <= MOST_AXES)?;
            return Some(Value::Tuple(axes.into_iter().map(number).collect()));
        }
        let is_operator = |at: usize| PRECEDENCE.iter().any(|level| level.contains(&tokens[at]));
        for level in PRECEDENCE {
            if let ("**", ["-", rest @ ..]) = (level[0], tokens) {
                return Some(Value::Number(-number(rest)?));
            }
            let mut found = outer
                .iter()
                .filter(|&&at| at > 0 && level.contains(&tokens[at]) && !is_operator(at - 1));
            if let Some(&at) = if level[0] == "**" {
                found.next()
            } else {
                found.next_back()
            } {
                return combined(
                    number(&tokens[..at])?,
                    tokens[at],
                    number(&tokens[at + 1..])?,
                )
                .map(Value::Number);
            }
        }
        let (before, last) = tokens.split_at(*outer.last()?);
        let inner = bracketed(last).map(|it| it.0);
        match (before, last[0]) {
            ([], "(") => value(inner?),
            ([], "[") => value(inner?)?.axes().map(Value::Tuple),
            ([], word) => self
                .variables
                .get(word)
                .cloned()
                .or_else(|| Some(Value::Number(literal(word)?))),
            ([name], "[")
                if let Some((_, arguments)) = self.meta.as_ref().filter(|it| it.0 == *name) =>
            {
                value(keyword(arguments, text(inner?)?)?)
            }
            (_, "[") => match value(before)? {
                Value::Tuple(axes) => item(&axes, number(inner?)?),
                _ => None,
            },
            ([owner @ .., name], "(") => self
                .call(
                    owner.strip_suffix(&["."]),
                    name,
                    &parts(inner?, ","),
                    depth + 1,
                )
                .filter(|_| owner.last().is_none_or(|it| *it == ".")),
            ([owner @ .., "."], attribute) => match (value(owner)?, attribute) {
                (Value::Array(shape), "shape") => Some(Value::Tuple(shape)),
                (Value::Array(shape), "size") => shape
                    .into_iter()
                    .product::<Option<f64>>()
                    .map(Value::Number),
                _ => None,
            },
            _ => None,
        }
    }

    fn call(
        &self,
        owner: Option<Tokens<'a>>,
        name: &str,
        arguments: &[Tokens<'a>],
        depth: u32,
    ) -> Option<Value<'a>> {
        match name {
            "get_function" => {
                return Some(Value::Kernel(arguments.first().and_then(|it| text(it))));
            }
            "RawKernel" => {
                return Some(Value::Kernel(
                    keyword(arguments, "name")
                        .or(arguments.get(1).copied())
                        .and_then(text),
                ));
            }
            _ => {}
        }
        let positional = arguments.iter().filter(|it| it.get(1) != Some(&"="));
        let values: Vec<Option<Value>> = positional.map(|it| self.nested(it, depth)).collect();
        let numbers: Vec<Option<f64>> = values.iter().map(|it| it.as_ref()?.number()).collect();
        // Anything else than a module, as in `np.ceil`, must be an array.
        let is_module = |owner: Tokens| {
            owner
                .iter()
                .enumerate()
                .all(|(at, token)| (at % 2 == 1) == (*token == "."))
        };
        if let Some(owner) = owner
            && let own = self.nested(owner, depth)
            && (own.is_some() || !is_module(owner))
        {
            return match (own?, name, &numbers[..]) {
                (array @ Value::Array(_), "astype" | "contiguous" | "copy" | "cuda" | "to", _) => {
                    Some(array)
                }
                (Value::Array(shape), "numel", []) => shape
                    .into_iter()
                    .product::<Option<f64>>()
                    .map(Value::Number),
                (Value::Array(shape), "size", &[axis]) => item(&shape, axis?),
                _ => None,
            };
        }
        let first = values.into_iter().next().flatten();
        Some(Value::Number(match (name, &numbers[..], first) {
            ("int" | "int32" | "int64" | "uint32", &[value], _) => value?.trunc(),
            ("float", &[value], _) => value?,
            ("ceil", &[value], _) => value?.ceil(),
            ("floor", &[value], _) => value?.floor(),
            ("min", &[one, other], _) => one?.min(other?),
            ("max", &[one, other], _) => one?.max(other?),
            ("cdiv", &[top, bottom], _) => combined(top?, "/", bottom?)?.ceil(),
            ("next_power_of_2", &[value], _) => (value? as u64).checked_next_power_of_two()? as f64,
            ("len", [_], Some(Value::Array(shape))) => (*shape.first()?)?,
            ("arange", &[length], _) => return Some(Value::Array(vec![length.map(f64::ceil)])),
            ("zeros" | "ones" | "empty" | "rand" | "randn", _, Some(Value::Number(_))) => {
                return Some(Value::Array(numbers));
            }
            (
                "zeros" | "ones" | "empty" | "rand" | "randn" | "random" | "full" | "device_array",
                _,
                Some(shape),
            ) => return shape.axes().map(Value::Array),
            (_, _, Some(array @ Value::Array(_)))
                if name.ends_with("_like") || matches!(name, "to_device" | "asarray") =>
            {
                return Some(array);
            }
            _ => return None,
        }))
    }
}

fn literal(word: &str) -> Option<f64> {
    word.starts_with(|c: char| c.is_ascii_digit())
        .then(|| word.replace('_', "").parse().ok())?
}

fn item<'a>(axes: &[Option<f64>], index: f64) -> Option<Value<'a>> {
    let index = if index < 0.0 {
        index + axes.len() as f64
    } else {
        index
    };
    (*axes.get(index as usize).filter(|_| index >= 0.0)?).map(Value::Number)
}

/// Whole numbers are exact up to 2⁵³, and past that nothing is known.
fn combined(left: f64, operator: &str, right: f64) -> Option<f64> {
    let value = match operator {
        "<<" => left * right.exp2(),
        ">>" => (left / right.exp2()).floor(),
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "//" => (left / right).floor(),
        "%" => left - right * (left / right).floor(),
        _ => left.powf(right),
    };
    (value.abs() < f64::from(f64::MANTISSA_DIGITS).exp2()).then_some(value)
}
