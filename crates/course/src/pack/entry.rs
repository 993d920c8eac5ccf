//! One line of a pack: generated problems of a kind, or a problem of the teacher's own.

use blockwave_formats::typed;
use blockwave_sim::scenario::{self, Arithmetic};
use blockwave_sim::{Scenario, SimError, Simulation};
use serde::{Deserialize, Serialize};

use crate::exercise::{Kind, Part, Passage, Problem, Verdict};

/// In a whole pack, and so in any one entry.
pub(super) const MOST_PROBLEMS: u32 = 100;

const MOST_POINTS: f64 = 1000.0;
const MOST_CHOICES: usize = 26;

/// The field at fault, and a message.
type Fault = (&'static str, String);

/// Either `kind`, or `question` and `answer`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The id of an exercise kind.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Option<String>,
    /// How many of that kind; one when absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub count: Option<u32>,
    /// Which of the kind's forms, from 1. They take turns when absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub form: Option<u32>,
    /// Plain text. Backticks mark code.
    #[serde(default, skip_serializing_if = "is_default")]
    pub question: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub choices: Vec<String>,
    /// A number with its unit, if any, or else one of `choices`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(extend("type" = ["string", "number"])))]
    pub answer: String,
    /// For each problem, shared equally by its parts; one when absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub points: Option<f64>,
    /// How far off a number may be, in the unit of `answer`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tolerance: Option<f64>,
    /// In place of the pack's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tolerance_percent: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub arithmetic: Option<Arithmetic>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hint: String,
    /// A step on each line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub solution: String,
    /// What "Watch it run" plays.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scenario: Option<Scenario>,
}

impl Entry {
    pub fn count(&self) -> u32 {
        self.count.unwrap_or(1)
    }

    pub fn points(&self) -> f64 {
        self.points.unwrap_or(1.0)
    }

    /// An error holds the field at fault, and a message.
    pub fn check(&self) -> Result<(), (&'static str, String)> {
        if !(0.0..=MOST_POINTS).contains(&self.points()) {
            return fault("points", &format!("Points run from 0 to {MOST_POINTS}."));
        }
        (self.tolerance_percent.map_or(Ok(()), check_percent))
            .map_err(|message| ("tolerance_percent", message))?;
        match &self.kind {
            Some(id) => self.check_generated(Kind::named(id).map_err(|message| ("kind", message))?),
            None => self.own_problem().and_then(|_| self.check_scenario()),
        }
    }

    pub(super) fn identity(&self) -> String {
        match self.kind.as_deref().map(Kind::named) {
            Some(Ok(kind)) => format!("{}/{}", kind.id, self.form.unwrap_or(0)),
            _ => squeezed(&format!(
                "{} {}",
                self.question,
                self.listed_choices().join(" | ")
            )),
        }
    }

    pub(super) fn own_problem(&self) -> Result<Problem, Fault> {
        if self.question.trim().is_empty() {
            return fault("question", "A problem needs a question, or else a kind.");
        }
        if self.count() != 1 || self.form.is_some() {
            let field = if self.form.is_some() { "form" } else { "count" };
            return fault(
                field,
                "This is only for generated problems, which have a kind.",
            );
        }
        let steps = self
            .solution
            .lines()
            .map(str::trim)
            .filter(|step| !step.is_empty());
        Ok(Problem {
            statement: passages(&self.question),
            arithmetic: self.arithmetic,
            parts: vec![match self.listed_choices()[..] {
                _ if self.answer.trim().is_empty() => fault("answer", "Give the right answer."),
                [] => self.number_part(),
                _ => self.choice_part(),
            }?],
            hint: self.hint.trim().to_owned(),
            solution: steps.map(str::to_owned).collect(),
            scenario: self.scenario.clone(),
        })
    }

    fn check_generated(&self, kind: &Kind) -> Result<(), Fault> {
        let own_fields = [
            ("question", self.question.is_empty()),
            ("choices", self.choices.is_empty()),
            ("answer", self.answer.is_empty()),
            ("arithmetic", self.arithmetic.is_none()),
            ("hint", self.hint.is_empty()),
            ("solution", self.solution.is_empty()),
            ("scenario", self.scenario.is_none()),
        ];
        if let Some((field, _)) = own_fields.iter().find(|(_, is_absent)| !is_absent) {
            return fault(
                field,
                "This is only for your own problems, which have no kind.",
            );
        }
        if self.tolerance.is_some() {
            return fault("tolerance", "A generated problem takes tolerance_percent.");
        }
        if !(1..=MOST_PROBLEMS).contains(&self.count()) {
            return fault(
                "count",
                &format!("The count runs from 1 to {MOST_PROBLEMS}."),
            );
        }
        if !(1..=kind.forms.len() as u32).contains(&self.form.unwrap_or(1)) {
            return fault(
                "form",
                &format!("This kind's forms run from 1 to {}.", kind.forms.len()),
            );
        }
        Ok(())
    }

    fn check_scenario(&self) -> Result<(), Fault> {
        match self
            .scenario
            .as_ref()
            .map(|scenario| (scenario.version, Simulation::new(scenario)))
        {
            Some((version, _)) if version > scenario::VERSION => fault(
                "scenario",
                "This scenario is for a newer release of Blockwave.",
            ),
            Some((_, Err(SimError::Invalid(error)))) => fault("scenario", &error.to_string()),
            _ => Ok(()),
        }
    }

    fn number_part(&self) -> Result<Part, Fault> {
        let (digits, unit) = typed::split_unit(&self.answer);
        let Ok(value) = typed::number(digits) else {
            return fault(
                "answer",
                "The answer must be a number, such as 4 or 300 µs. For words, list choices.",
            );
        };
        let tolerance = self.tolerance.unwrap_or(0.0);
        if !(0.0..f64::INFINITY).contains(&tolerance) {
            return fault("tolerance", "A tolerance is a number from 0 up.");
        }
        let part = Part::quantity("Your answer", unit.trim_end_matches('.'), value, tolerance);
        if part.check(&part.worked()) != Verdict::Right {
            return fault(
                "answer",
                "A student couldn't type this. Give an everyday number and a short unit.",
            );
        }
        Ok(part.asked_by(&self.question))
    }

    fn listed_choices(&self) -> Vec<String> {
        let choices = self.choices.iter().map(|choice| squeezed(choice));
        choices.filter(|choice| !choice.is_empty()).collect()
    }

    fn choice_part(&self) -> Result<Part, Fault> {
        let choices = self.listed_choices();
        if !(2..=MOST_CHOICES).contains(&choices.len()) {
            return fault(
                "choices",
                &format!("List from 2 to {MOST_CHOICES} choices, or none."),
            );
        }
        let is_bad = |(index, choice): (usize, &String)| choices[..index].contains(choice);
        if choices.iter().enumerate().any(is_bad) {
            return fault("choices", "Two choices are the same.");
        }
        let answer = squeezed(&self.answer);
        let right = (choices.iter().position(|choice| *choice == answer)).or_else(|| {
            (choices.iter()).position(|choice| choice.to_lowercase() == answer.to_lowercase())
        });
        match right {
            Some(right) => Ok(Part::choice("Your answer", &choices, [right])),
            None => fault(
                "answer",
                "The answer must be one of the choices, written out.",
            ),
        }
    }
}

pub(super) fn check_percent(percent: f64) -> Result<(), String> {
    let message = || "A tolerance runs from 0 to 100 percent.".to_owned();
    (0.0..=100.0)
        .contains(&percent)
        .then_some(())
        .ok_or_else(message)
}

fn fault<T>(field: &'static str, message: &str) -> Result<T, Fault> {
    Err((field, message.to_owned()))
}

/// Blank lines part paragraphs, and three backticks fence code.
fn passages(question: &str) -> Vec<Passage> {
    let mut passages = Vec::new();
    for (index, stretch) in question.replace('\r', "").split("```").enumerate() {
        if index % 2 == 1 {
            let after_language = stretch.split_once('\n').map_or(stretch, |(_, code)| code);
            passages.push(Passage::Code(after_language.trim_end().to_owned()));
        } else {
            let paragraphs = stretch
                .split("\n\n")
                .map(str::trim)
                .filter(|text| !text.is_empty());
            passages.extend(paragraphs.map(|text| Passage::Text(text.to_owned())));
        }
    }
    passages
}

/// Editors change line ends and indentation, which must not change a pack.
pub(super) fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
