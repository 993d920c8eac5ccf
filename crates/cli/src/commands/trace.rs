//! `blockwave trace`: what tails and small grids may cost in a profiler's trace.

use std::io::{self, Write};
use std::path::PathBuf;

use blockwave_formats::export::microseconds;
use blockwave_formats::profiled::{MEASURED_AND_SIMULATED, Reader, Tails, Traced};
use blockwave_formats::scenario_file;
use blockwave_sim::scenario::GpuSpec;
use blockwave_sim::text::{count, plural};
use blockwave_words::schedule::measured_summary;
use serde::Serialize;
use serde_json::{Value, json};

use crate::arguments::{self, GpuChoice};
use crate::failure::Failure;
use crate::input;
use crate::output::{Each, Output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// PyTorch's JSON, or the GPU trace of nsys stats or nvprof as text or CSV. It may be gzipped
    file: PathBuf,
    /// Print every launch as JSON
    #[arg(long, conflicts_with = "scenario")]
    json: bool,
    /// How many kernels to list
    #[arg(long, value_name = "N", default_value = "20", value_parser = arguments::count)]
    top: u32,
    /// Print launch N, counting from 1, as a scenario for `blockwave run`
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    scenario: Option<u32>,
    #[command(flatten, next_help_heading = "In place of the trace's GPU")]
    gpu: GpuChoice,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<(), Failure> {
    let read = Reader::new(input::large_bytes(&args.file)?).and_then(Reader::finish);
    let mut traced = read.map_err(|error| input::unusable(&args.file, error))?;
    let spec = match (args.gpu.spec(), traced.gpu()) {
        (given, _) if given.preset.is_some() || given.compute_capability.is_some() => given,
        (given, (Some(own), doubt)) => {
            traced.notes.extend(doubt);
            GpuSpec {
                sm_count: given.sm_count.or(own.sm_count),
                ..own
            }
        }
        (_, (None, doubt)) => {
            let doubt = doubt.unwrap_or_default();
            return Err(Failure::Input(format!(
                "{doubt} Name the GPU with --gpu, or with --cc and --sm-count."
            )));
        }
    };
    let tails = Tails::new(&traced, spec)?;
    let Some(number) = args.scenario else {
        return Ok(match args.json {
            true => out.json(&to_json(&traced, &tails)),
            false => print(&traced, &tails, args.top as usize, out),
        }?);
    };
    let launch = (number as usize)
        .checked_sub(1)
        .filter(|&it| it < traced.launches.len());
    let launches = plural(traced.launches.len() as u64, "launch");
    let launch = launch.ok_or_else(|| {
        Failure::Input(format!(
            "--scenario counts from 1, and the trace has {launches}."
        ))
    })?;
    let scenario = tails
        .scenario(&traced, launch)
        .ok_or_else(|| Failure::Input(tails.working(&traced, launch)))?;
    Ok(write!(out, "{}", scenario_file::to_toml(&scenario))?)
}

fn print(traced: &Traced, tails: &Tails, top: usize, out: &mut Output) -> io::Result<()> {
    writeln!(
        out,
        "{}: {}.",
        tails.gpu.name,
        plural(tails.gpu.sm_count, "SM")
    )?;
    writeln!(
        out,
        "{}\n{}\n",
        measured_summary(&traced.schedule),
        tails.summary()
    )?;
    let row = |first: String, [a, b, c, d, e, f]: [String; 6], kernel: String| {
        [first, a, b, c, d, e, f, kernel]
    };
    let mut rows = vec![row(
        "First".to_owned(),
        Tails::HEADINGS.map(str::to_owned),
        "Kernel".to_owned(),
    )];
    rows.extend(tails.groups.iter().take(top).map(|group| {
        let (first, launch) = (group.launches[0], &traced.launches[group.launches[0]]);
        row(
            (first + 1).to_string(),
            tails.cells(group),
            format!("{} {}", launch.short_name, launch.shape()),
        )
    }));
    out.table(&rows)?;
    if let Some(left @ 1..) = tails.groups.len().checked_sub(top) {
        writeln!(
            out,
            "  and {} more, which --top or --json lists",
            count(left as u64)
        )?;
    }
    writeln!(out, "\n{MEASURED_AND_SIMULATED}")?;
    traced
        .notes
        .iter()
        .try_for_each(|note| writeln!(out, "Note: {note}"))
}

fn to_json<'a>(traced: &'a Traced, tails: &'a Tails) -> impl Serialize {
    #[derive(Serialize)]
    struct Listing<'a, K> {
        gpu: Value,
        kernels: K,
        notes: &'a [String],
    }
    let kernels = traced
        .launches
        .iter()
        .zip(&tails.fits)
        .map(|(launch, fit)| {
            json!({
                "name": &*launch.short_name,
                "blocks": launch.blocks,
                "threads": launch.threads,
                "stream": launch.stream,
                "start_us": microseconds(traced.schedule.tasks[launch.task].span.start),
                "duration_us": launch.duration_us,
                "blocks_per_sm": fit.map(|it| it.blocks_per_sm),
                "occupancy": fit.map(|it| it.occupancy),
                "waves": fit.map(|it| it.waves),
                "idle_sms": fit.map(|it| it.idle_sms),
                "possible_loss_us": fit.map(|it| microseconds(it.loss_ps)),
            })
        });
    Listing {
        gpu: json!({"name": tails.gpu.name, "sm_count": tails.gpu.sm_count}),
        kernels: Each(kernels),
        notes: &traced.notes,
    }
}
