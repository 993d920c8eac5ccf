//! The numbers of a project that a sweep can vary.

use std::ops::Range;

use blockwave_sim::gpu::{Gpu, MAX_SM_COUNT};

use super::Project;
use crate::FormatError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Knob {
    /// From 1, as in `argv`.
    Argument(usize),
    /// A `#define` or a `const` that is set to a whole number, by its name.
    Constant(String),
    SmCount,
    MpsPercent,
}

impl Knob {
    pub fn label(&self) -> String {
        match self {
            Self::Argument(number) => format!("Argument {number}"),
            Self::Constant(name) => name.clone(),
            Self::SmCount => "SM count".to_owned(),
            Self::MpsPercent => "MPS percentage".to_owned(),
        }
    }
}

/// The name that a line defines, and where its number stands.
fn constant_on(line: &str) -> Option<(&str, Range<usize>)> {
    let code = line.split("//").next()?.split("/*").next()?.trim_end();
    let (before, number) = match code.trim_start().strip_prefix("#define") {
        Some(rest) => rest
            .rsplit_once([' ', '\t'])
            .filter(|it| it.0.split_whitespace().count() == 1)?,
        None => code
            .strip_suffix(';')?
            .split_once('=')
            .filter(|it| it.0.contains("const"))?,
    };
    let (name, number) = (
        before.split_whitespace().last()?,
        number.trim().trim_matches(['(', ')']),
    );
    let is_name = name
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || it == '_');
    let start = code.rfind(number)?;
    (is_name && number.parse::<u64>().is_ok()).then_some((name, start..start + number.len()))
}

impl Project {
    /// Each with the values to suggest.
    pub fn knobs(&self) -> Vec<(Knob, Vec<u64>)> {
        let around = |value: u64| {
            let mut values = [value / 4, value / 2, value, value.saturating_mul(2)].to_vec();
            values.retain(|&it| it > 0);
            values
        };
        let given = self.argument_list().unwrap_or_default();
        let numbers = (1..)
            .zip(&given)
            .filter_map(|(number, it)| Some((number, around(it.parse().ok()?))));
        let next =
            Some(given.len() + 1).filter(|next| self.source.contains(&format!("argv[{next}]")));
        let arguments = numbers.chain(next.map(|next| (next, Vec::new())));
        let mut knobs: Vec<_> = arguments
            .map(|(number, values)| (Knob::Argument(number), values))
            .collect();
        for line in self.source.lines() {
            if let Some((name, place)) = constant_on(line)
                && knobs.iter().all(|it| it.0.label() != name)
            {
                knobs.push((
                    Knob::Constant(name.to_owned()),
                    around(line[place].parse().unwrap_or(0)),
                ));
            }
        }
        let sms = u64::from(Gpu::from_spec(&self.gpu).unwrap_or_default().sm_count);
        let fewer = [16, 8, 4, 2, 1]
            .map(|part| sms / part)
            .into_iter()
            .filter(|&it| it > 0);
        knobs.extend([
            (Knob::SmCount, fewer.collect()),
            (Knob::MpsPercent, vec![10, 25, 50, 75, 100]),
        ]);
        knobs
    }

    pub fn with(&self, knob: &Knob, value: u64) -> Result<Self, FormatError> {
        let mut project = self.clone();
        let within = |most: u32| match u32::try_from(value) {
            Ok(value) if (1..=most).contains(&value) => Ok(value),
            _ => Err(FormatError::new(format!(
                "{} must be from 1 to {most}.",
                knob.label()
            ))),
        };
        match knob {
            Knob::Argument(number) => {
                let mut arguments = self.argument_list()?;
                arguments.resize(arguments.len().max(*number), String::new());
                arguments[number - 1] = value.to_string();
                project.arguments = shlex::try_join(arguments.iter().map(String::as_str))
                    .map_err(|error| FormatError::new(error.to_string()))?;
            }
            Knob::Constant(wanted) => {
                let changed = |line: &str| match constant_on(line) {
                    Some((name, place)) if name == wanted => {
                        format!("{}{value}{}", &line[..place.start], &line[place.end..])
                    }
                    _ => line.to_owned(),
                };
                project.source = self.source.split_inclusive('\n').map(changed).collect();
            }
            Knob::SmCount => project.gpu.sm_count = Some(within(MAX_SM_COUNT)?),
            Knob::MpsPercent => {
                project.mps_percent = Some(within(100)?.into()).filter(|&it| it < 100.0)
            }
        }
        Ok(project)
    }
}
