//! A student's answer: the words and working around a number, and what to ask if it is unclear.

use blockwave_formats::typed;
use blockwave_sim::text::decimal;

use super::unit::{Unit, is_counted, singular};

/// In the unit that was asked for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    pub value: f64,
    /// What else the text could mean, and how to write that plainly.
    pub other: Option<(f64, String)>,
    /// As in `32K`, which has too many meanings to be called wrong.
    pub is_abbreviated: bool,
}

const LONGEST_CHARS: usize = 200;
const OPENINGS: [&str; 7] = ["=", "≈", "~", "about", "approx.", "approximately", "at "];

/// Reads `1,024`, `2,5`, `9/4`, `75 %`, `0.2 ms` and `4 blocks`. An error is a question to ask.
pub(crate) fn read(text: &str, unit: &Unit, is_whole: bool) -> Result<Reading, String> {
    if text.chars().count() > LONGEST_CHARS {
        return Err("That is too long for an answer. Which number do you mean?".to_owned());
    }
    let typed_unit = typed::split_unit(text)
        .1
        .trim_end_matches(['.', '!'])
        .trim();
    let text = text.to_lowercase();
    let digits = typed::split_unit(without_opening(&text, &unit.shown)).0;
    let (digits, typed_unit) = match digits.strip_prefix(['×', 'x']) {
        Some(factor) if typed_unit.is_empty() => (factor, "×"),
        _ => (digits, typed_unit),
    };
    let number = number(digits).ok_or_else(|| {
        let example = if is_whole { "12" } else { "12 or 2.5" };
        format!("Which number do you mean? Write just one, such as {example}.")
    })?;
    if let Some(scale) = unit.scale(typed_unit) {
        return scaled(digits, number, (typed_unit, scale), &unit.shown, is_whole);
    }
    let in_full = abbreviation(typed_unit).and_then(|(usual, other, rest)| {
        let [value, other] = [usual, other].map(|size| Some(number * size * unit.scale(rest)?));
        let other = other?;
        Some(Reading {
            value: value.filter(|value| value.is_finite())?,
            other: Some((other, with_unit(plain(other), &unit.shown))),
            is_abbreviated: true,
        })
    });
    in_full.ok_or_else(|| match unit.shown.as_str() {
        "" => format!("What does “{typed_unit}” mean here? Write just the number."),
        unit => format!("What does “{typed_unit}” mean here? Give the answer in {unit}."),
    })
}

fn scaled(
    digits: &str,
    number: f64,
    (typed_unit, scale): (&str, f64),
    unit: &str,
    is_whole: bool,
) -> Result<Reading, String> {
    let written = |number: f64| format!("{} {typed_unit}", plain(number)).trim().to_owned();
    let other = match typed::other_meaning(digits) {
        Some(other) => Some((other * scale, written(other))),
        None if is_percent(unit) && typed_unit.is_empty() && number > 0.0 && number <= 1.0 => {
            Some((number * 100.0, format!("{}%", plain(number * 100.0))))
        }
        None => None,
    };
    let value = number * scale;
    if !value.is_finite() {
        return Err("That number is too large. Which do you mean?".to_owned());
    }
    if !is_whole {
        return Ok(Reading {
            value,
            other,
            is_abbreviated: false,
        });
    }
    let whole = |value: f64| (value - value.round()).abs() < 1e-6;
    match other {
        Some((other, plainly)) if whole(other) && (digits.contains('.') || !whole(value)) => {
            Err(format!("Do you mean {plainly}? If so, write it that way."))
        }
        _ if !whole(value) => Err("This asks for a whole number. Which do you mean?".to_owned()),
        _ => Ok(Reading {
            value: value.round(),
            other: None,
            is_abbreviated: false,
        }),
    }
}

/// `1,200 µs`, `75%`.
pub(crate) fn with_unit(number: String, unit: &str) -> String {
    match unit {
        "" | "%" => number + unit,
        _ if number == "1" && is_counted(unit) => format!("1 {}", singular(unit)),
        _ => format!("{number} {unit}"),
    }
}

/// Without grouping, so that it has one meaning everywhere.
pub(crate) fn plain(number: f64) -> String {
    decimal(number, 9).replace(',', "")
}

fn without_opening<'a>(text: &'a str, unit: &str) -> &'a str {
    let noun = singular(unit).to_lowercase();
    let openings =
        (OPENINGS.into_iter()).chain(["block", "thread", "warp", "lane", "element", &noun]);
    // Working such as "32 / 8 = 4" ends in its result.
    let result = text.rsplit('=').next().unwrap_or(text);
    openings.fold(result.trim(), |text, opening| {
        text.strip_prefix(opening).unwrap_or(text).trim_start()
    })
}

fn number(digits: &str) -> Option<f64> {
    match digits.split_once('/') {
        Some((top, bottom)) => {
            let quotient = typed::number(top).ok()? / typed::number(bottom).ok()?;
            quotient.is_finite().then_some(quotient)
        }
        None => typed::number(digits).ok(),
    }
}

/// `32K` and `1M registers`: the usual size of the letter, its other size, and the unit after it.
fn abbreviation(typed_unit: &str) -> Option<(f64, f64, &str)> {
    let (letter, rest) = typed_unit.split_once(' ').unwrap_or((typed_unit, ""));
    match letter {
        "k" => Some((1e3, 1024.0, rest)),
        // NVIDIA writes 64K for 65,536 registers.
        "K" => Some((1024.0, 1e3, rest)),
        "M" => Some((1024.0 * 1024.0, 1e6, rest)),
        _ => None,
    }
}

fn is_percent(unit: &str) -> bool {
    typed::conversion(unit, "%").is_some()
}
