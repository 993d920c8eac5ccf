//! What a placeholder comes to, and arithmetic that keeps track of units.

use blockwave_sim::{Ps, text};

/// How far apart `~` lets two figures be, as a share of the larger.
const ABOUT: f64 = 0.05;
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Number(f64, Unit),
    Text(String),
    Truth(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Plain,
    Picoseconds,
    Share,
    Bytes,
}

impl Value {
    /// In code, numbers have no thousands separators.
    pub fn show(&self, is_in_code: bool) -> String {
        match *self {
            Self::Number(value, Unit::Plain) if is_in_code => {
                text::decimal(value, 2).replace(',', "")
            }
            Self::Number(value, Unit::Plain) => text::decimal(value, 2),
            Self::Number(value, unit) if value < 0.0 => {
                format!("-{}", Self::Number(-value, unit).show(is_in_code))
            }
            Self::Number(value, Unit::Picoseconds) => text::duration(value.round() as Ps),
            Self::Number(value, Unit::Share) => text::percent(value),
            Self::Number(value, Unit::Bytes) => text::bytes(value.round() as u64),
            Self::Text(ref words) => words.clone(),
            Self::Truth(holds) => if holds { "yes" } else { "no" }.to_owned(),
        }
    }

    pub fn time_ps(&self) -> Option<Ps> {
        match *self {
            Self::Number(value, Unit::Picoseconds) => Some(value.round() as Ps),
            _ => None,
        }
    }

    pub(super) fn call(self, function: &str) -> Result<Self, String> {
        let Self::Number(value, Unit::Plain) = self else {
            return Err(format!("{function}( ) takes a number with no unit."));
        };
        Ok(match function {
            "ceil" => Self::Number((value - ROUNDING).ceil(), Unit::Plain),
            "floor" => Self::Number((value + ROUNDING).floor(), Unit::Plain),
            "round" => Self::Number(value.round(), Unit::Plain),
            "percent" => Self::Number(value, Unit::Share),
            _ => {
                return Err(format!(
                    "There is no function \"{function}\". The choices are: ceil, floor, round, percent."
                ));
            }
        })
    }

    pub(super) fn combine(self, operator: &str, other: Self) -> Result<Self, String> {
        let combined = match (&self, operator, &other) {
            (_, "/", Self::Number(0.0, _)) => return Err("This divides by zero.".to_owned()),
            (&Self::Number(a, left), _, &Self::Number(b, right)) => {
                numbers((a, left), operator, (b, right))
            }
            (Self::Truth(a), "and", Self::Truth(b)) => Some(Self::Truth(*a && *b)),
            (Self::Truth(a), "or", Self::Truth(b)) => Some(Self::Truth(*a || *b)),
            (Self::Text(a), "=" | "!=", Self::Text(b)) => {
                Some(Self::Truth((a == b) == (operator == "=")))
            }
            _ => None,
        };
        combined.ok_or_else(|| {
            format!(
                "\"{} {operator} {}\" mixes units or kinds. Write a time as 300us, a share as 50% and a word as 'deadlock'.",
                self.show(false),
                other.show(false)
            )
        })
    }
}

fn numbers((a, left): (f64, Unit), operator: &str, (b, right): (f64, Unit)) -> Option<Value> {
    let is_within = |share: f64| (a - b).abs() <= share * a.abs().max(b.abs());
    let is_equal = is_within(ROUNDING);
    Some(match (operator, left, right) {
        ("*", unit, Unit::Plain | Unit::Share) | ("*", Unit::Plain | Unit::Share, unit) => {
            Value::Number(a * b, unit)
        }
        ("/", unit, Unit::Plain) => Value::Number(a / b, unit),
        _ if left != right => return None,
        ("/", ..) => Value::Number(a / b, Unit::Plain),
        ("+", ..) => Value::Number(a + b, left),
        ("-", ..) => Value::Number(a - b, left),
        ("=", ..) => Value::Truth(is_equal),
        ("!=", ..) => Value::Truth(!is_equal),
        ("~", ..) => Value::Truth(is_within(ABOUT)),
        ("<", ..) => Value::Truth(a < b && !is_equal),
        (">", ..) => Value::Truth(a > b && !is_equal),
        ("<=", ..) => Value::Truth(a < b || is_equal),
        (">=", ..) => Value::Truth(a > b || is_equal),
        _ => return None,
    })
}
