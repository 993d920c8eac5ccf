//! `blockwave validate`: the simulator's error on recordings from real GPUs.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use blockwave_formats::recording::{self, Archive, Comparison, Recording};
use blockwave_scenario::Way;
use blockwave_sim::scenario::Sharing;
use blockwave_sim::text::{decimal, percent};
use blockwave_sim::{SimError, Trace, explain, simulate};
use serde::Serialize;

use crate::failure::Failure;
use crate::input;
use crate::output::Output;

const BUILT_IN: [(&str, &[u8]); 4] = [
    (
        "Reference",
        include_bytes!("../../../../assets/recordings/reference.bwrec"),
    ),
    (
        "Fresh",
        include_bytes!("../../../../assets/recordings/fresh.bwrec"),
    ),
    (
        "Divided",
        include_bytes!("../../../../assets/recordings/divided.bwrec"),
    ),
    (
        "Competing",
        include_bytes!("../../../../assets/recordings/competing.bwrec"),
    ),
];

const KINDS: [&str; 6] = [
    "One kernel",
    "Several kernels",
    "Time-sliced",
    "MPS",
    "Green contexts",
    "Clusters",
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Recordings, results of cuda_scheduling_examiner, or folders of them [default: the built-in
    /// H100 recordings]
    files: Vec<PathBuf>,
    /// Print only the accuracy table, as Markdown
    #[arg(long, conflicts_with = "json")]
    table: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    set: &'static str,
    name: String,
    kind: &'static str,
    measured_us: f64,
    simulated_us: f64,
    error: f64,
    target: f64,
    meets_target: bool,
    largest_gap: String,
    assumptions: Vec<String>,
    notes: Vec<String>,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<(), Failure> {
    let mut rows = Vec::new();
    for (set, recordings) in sets(&args.files)? {
        for recording in recordings {
            let refusal = |error| Failure::Input(format!("{}: {error}", recording.name));
            rows.push(Row::new(set, &recording).map_err(refusal)?);
        }
    }
    if args.json {
        out.json(&serde_json::json!({ "recordings": rows }))?;
    } else {
        if !args.table {
            print_rows(&rows, out)?;
        }
        print_summary(&rows, out)?;
    }
    Ok(())
}

fn sets(paths: &[PathBuf]) -> Result<Vec<(&'static str, Vec<Recording>)>, Failure> {
    if paths.is_empty() {
        let unpack = |(set, bytes)| Ok((set, Archive::open(bytes)?.all()?));
        return BUILT_IN.into_iter().map(unpack).collect();
    }
    let mut files = Vec::new();
    for path in paths {
        for path in files_at(path)? {
            files.push((path.display().to_string(), input::bytes(&path)?));
        }
    }
    Ok(vec![("Given", recording::read(&files)?)])
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| input::unusable(path, error))?;
    files.retain(|file| {
        file.extension()
            .is_some_and(|it| it == "json" || it == "bwrec")
    });
    files.sort();
    match files.is_empty() {
        true => Err(input::unusable(path, "It holds no .json or .bwrec file.")),
        false => Ok(files),
    }
}

impl Row {
    fn new(set: &'static str, recording: &Recording) -> Result<Self, SimError> {
        let simulated = simulate(&recording.scenario)?;
        let (comparison, measured) = Comparison::new(recording, &simulated)?;
        let mut notes = explain::notes(&measured);
        notes.extend(comparison.nearest_repeat(recording));
        Ok(Self {
            set,
            name: recording.name.clone(),
            kind: kind(&simulated),
            measured_us: recording.total_us(),
            simulated_us: comparison.simulated_total_us(),
            error: comparison.error,
            target: comparison.target,
            meets_target: comparison.meets_target(),
            largest_gap: comparison.largest_gap,
            assumptions: recording.assumptions.clone(),
            notes,
        })
    }
}

fn kind(trace: &Trace) -> &'static str {
    let [
        one_kernel,
        several_kernels,
        time_sliced,
        mps,
        green,
        clusters,
    ] = KINDS;
    match (
        trace.sharing(),
        trace.processes().len(),
        trace.kernels().len(),
    ) {
        _ if Way::of(trace.scenario()).reserves_sms() => green,
        _ if trace
            .scenario()
            .kernels
            .iter()
            .any(|it| it.cluster.is_some()) =>
        {
            clusters
        }
        (Sharing::Mps, ..) => mps,
        (_, 2.., _) => time_sliced,
        (_, _, 1) => one_kernel,
        _ => several_kernels,
    }
}

fn print_rows(rows: &[Row], out: &mut Output) -> io::Result<()> {
    let headings = [
        "Recording",
        "Measured µs",
        "Simulated µs",
        "Error",
        "Target",
        "Largest gap",
    ];
    let cells = rows.iter().map(|row| {
        let verdict = if row.meets_target { "within" } else { "MISSES" };
        [
            row.name.clone(),
            decimal(row.measured_us, 2),
            decimal(row.simulated_us, 2),
            Comparison::percent(row.error),
            format!("{verdict} {}", percent(row.target)),
            row.largest_gap.clone(),
        ]
    });
    out.table(
        &[headings.map(str::to_owned)]
            .into_iter()
            .chain(cells)
            .collect::<Vec<_>>(),
    )?;
    for row in rows {
        for remark in row.assumptions.iter().chain(&row.notes) {
            writeln!(out, "\n{}: {remark}", row.name)?;
        }
    }
    writeln!(out)
}

fn print_summary(rows: &[Row], out: &mut Output) -> io::Result<()> {
    writeln!(
        out,
        "| Set | Runs | Within target | Median error | Largest error |"
    )?;
    writeln!(out, "|---|---|---|---|---|")?;
    for set in rows.chunk_by(|a, b| a.set == b.set) {
        for kind in KINDS.map(Some).into_iter().chain([None]) {
            let group = set
                .iter()
                .filter(|row| kind.is_none_or(|kind| kind == row.kind));
            let met = group.clone().filter(|row| row.meets_target).count();
            let mut errors: Vec<f64> = group.map(|row| row.error).collect();
            errors.sort_by(f64::total_cmp);
            let (Some(&largest), runs) = (errors.last(), errors.len()) else {
                continue;
            };
            let median = errors[(runs - 1) / 2].midpoint(errors[runs / 2]);
            writeln!(
                out,
                "| {} | {} | {met} of {runs} | {} | {} |",
                set[0].set,
                kind.unwrap_or("All"),
                Comparison::percent(median),
                Comparison::percent(largest)
            )?;
        }
    }
    Ok(())
}
