use std::io::{self, Write};
use std::path::{Path, PathBuf};

use blockwave_course::exercise::{KINDS, Kind, Problem};
use blockwave_course::pack::Pack;
use blockwave_formats::typed;
use blockwave_sim::Scenario;
use blockwave_sim::text::decimal;
use serde::Serialize;

use crate::failure::Failure;
use crate::input;
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Picks the problems. The page shows the same one under this number
    #[arg(long, value_name = "N", default_value = "1", value_parser = typed::whole)]
    seed: u64,
    /// Only this kind, such as waves
    #[arg(long, value_parser = Kind::named)]
    kind: Option<&'static Kind>,
    /// Problems of each kind, from successive seeds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    count: u32,
    /// A pack's problems instead: its file, page or link
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "kind", "count"])]
    pack: Option<PathBuf>,
    /// Whose variant of the pack
    #[arg(long, value_name = "ID", requires = "pack")]
    student: Option<String>,
    /// Add the answers and worked solutions, which JSON always has
    #[arg(long)]
    answers: bool,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

struct Listed {
    kind: Option<&'static Kind>,
    seed: Option<u64>,
    points: Option<f64>,
    problem: Problem,
}

#[derive(Serialize)]
struct ProblemJson<'a> {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<f64>,
    question: String,
    answer: String,
    solution: String,
    hint: &'a str,
    parts: Vec<PartJson<'a>>,
    scenario: &'a Option<Scenario>,
}

#[derive(Serialize)]
struct PartJson<'a> {
    label: &'a str,
    choices: &'a [String],
    answer: String,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<(), Failure> {
    let problems = match &args.pack {
        Some(path) => from_pack(&read_pack(path)?, args.student.as_deref())?,
        None => from_seeds(args),
    };
    if args.json {
        return Ok(out.json(&problems.iter().map(Listed::json).collect::<Vec<_>>())?);
    }
    for (listed, position) in problems.iter().zip(1..) {
        listed.print(position, args.answers, out)?;
    }
    Ok(())
}

/// From a file, a page with a pack inside, or a link.
pub(super) fn read_pack(path: &Path) -> Result<Pack, Failure> {
    let address = path.to_string_lossy();
    if address.contains('#') && address.contains("pack=") && !path.exists() {
        return Ok(Pack::read(address.as_bytes())?);
    }
    input::read(path, Pack::read)
}

fn from_pack(pack: &Pack, student: Option<&str>) -> Result<Vec<Listed>, Failure> {
    if pack.varies() && student.is_none() {
        let message = "Each student gets their own variant of this pack. Add --student ID.";
        return Err(Failure::Input(message.to_owned()));
    }
    let variant = pack.variant(student.unwrap_or_default()).into_iter();
    let listed = variant.map(|assigned| Listed {
        kind: assigned.kind,
        seed: None,
        points: Some(assigned.points),
        problem: assigned.problem,
    });
    Ok(listed.collect())
}

fn from_seeds(args: &Args) -> Vec<Listed> {
    let kinds = KINDS
        .iter()
        .filter(|&kind| args.kind.is_none_or(|wanted| wanted == kind));
    let listed = kinds.flat_map(|kind| {
        let seeds = (0..args.count).map(|nth| args.seed.wrapping_add(nth.into()));
        seeds.map(move |seed| Listed {
            kind: Some(kind),
            seed: Some(seed),
            points: None,
            problem: kind.problem(seed),
        })
    });
    listed.collect()
}

impl Listed {
    fn json(&self) -> ProblemJson<'_> {
        let parts = self.problem.parts.iter().map(|part| PartJson {
            label: &part.label,
            choices: part.options(),
            answer: part.worked(),
        });
        ProblemJson {
            kind: self.kind.map_or("own", |kind| kind.id),
            seed: self.seed,
            points: self.points,
            question: self.problem.question(),
            answer: self.problem.answer(),
            solution: self.problem.solution.join("\n"),
            hint: &self.problem.hint,
            parts: parts.collect(),
            scenario: &self.problem.scenario,
        }
    }

    fn print(&self, position: u32, with_answers: bool, out: &mut Output) -> io::Result<()> {
        write!(
            out,
            "{position}. {}",
            self.kind.map_or("Problem", |kind| kind.title)
        )?;
        if let Some((kind, seed)) = self.kind.zip(self.seed) {
            write!(out, " ({}, seed {seed})", kind.id)?;
        }
        if let Some(points) = self.points {
            write!(out, " (points: {})", decimal(points, 2))?;
        }
        writeln!(out, "\n\n{}\n", self.problem.question())?;
        if with_answers {
            writeln!(out, "Answer: {}", self.problem.answer())?;
            for step in &self.problem.solution {
                writeln!(out, "  {step}")?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
