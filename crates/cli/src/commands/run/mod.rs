mod json;
mod report;

use std::io::Write;
use std::path::PathBuf;

use blockwave_formats::export;
use blockwave_sim::launch::LaunchError;
use blockwave_sim::limits::MAX_STORED_BLOCKS;
use blockwave_sim::text::count;
use blockwave_sim::{BlockId, SimError, Trace, simulate, tasks};
use blockwave_studies::ways::FourWays;

use crate::arguments;
use crate::failure::Failure;
use crate::input::ScenarioInput;
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A scenario in JSON or TOML, a recording, or an address copied from the page
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Add every block's SM, start and end
    #[arg(long)]
    blocks: bool,
    /// Add to the JSON the figures that take a pass over the run: average fullness, blocks by SM and others
    #[arg(long, requires = "json")]
    figures: bool,
    /// Compare 1 to N copies of the first process with running them one after another
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    tasks: Option<u32>,
    /// Also run the processes under time-slicing, MPS, green contexts and MIG
    #[arg(long)]
    ways: bool,
    /// Tell why one block waited, where it ran and when: 40, or KERNEL:40
    #[arg(long, value_name = "BLOCK", conflicts_with = "json")]
    why: Option<String>,
    /// Print only a CSV with a row for each block
    #[arg(long, conflicts_with_all = ["json", "tasks", "ways", "why"])]
    csv: bool,
    /// Print only a trace that Perfetto opens
    #[arg(long, conflicts_with_all = ["json", "tasks", "ways", "why", "csv"])]
    perfetto: bool,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<(), Failure> {
    let input = ScenarioInput::read(&args.file)?;
    let simulated = simulate(&input.scenario).and_then(|trace| {
        let rows = args.tasks.map(|most| tasks::compare(&input.scenario, most));
        Ok((trace, rows.transpose()?.unwrap_or_default()))
    });
    let (trace, task_rows) = match simulated {
        Ok(simulated) => simulated,
        Err(SimError::Invalid(error)) => return Err(input.refusal(error)),
        Err(SimError::Launch(error)) => return refuse_launch(args, &error, out),
    };
    if args.csv || args.perfetto {
        let export = if args.csv {
            export::csv
        } else {
            export::perfetto
        };
        return Ok(out.write_all(export(&trace)?.as_bytes())?);
    }
    if args.blocks {
        check_listable(&trace)?;
    }
    let mut ways = FourWays::new(&input.scenario);
    while args.ways && !ways.is_done() {
        ways.advance(u64::MAX);
    }
    if args.json {
        let run = json::Run::new(&trace, &task_rows, ways.rows(), args);
        return Ok(match args.blocks {
            true => out.compact_json(&run),
            false => out.json(&run),
        }?);
    }
    let asked_about = args
        .why
        .as_deref()
        .map(|name| block_named(name, &trace))
        .transpose()?;
    report::run(&trace, out)?;
    report::tasks(&task_rows, out)?;
    if args.ways {
        report::ways(&trace, &ways, out)?;
    }
    if let Some(id) = asked_about {
        report::block_story(&trace, id, out)?;
    }
    if args.blocks {
        report::blocks(&trace, out)?;
    }
    Ok(())
}

fn refuse_launch(args: &Args, error: &LaunchError, out: &mut Output) -> Result<(), Failure> {
    if args.json {
        out.json(&json::launch_error(error))?;
    } else if args.csv || args.perfetto {
        crate::output::aside(report::launch_error(error));
    } else {
        writeln!(out, "{}", report::launch_error(error))?;
    }
    Err(Failure::LaunchRefused)
}

fn check_listable(trace: &Trace) -> Result<(), Failure> {
    let grids = trace.kernels().iter().map(|kernel| kernel.grid.count());
    match grids.fold(0, u64::saturating_add) {
        ..=MAX_STORED_BLOCKS => Ok(()),
        blocks => Err(Failure::Input(format!(
            "--blocks lists at most {} blocks, and this run has {}.",
            count(MAX_STORED_BLOCKS),
            count(blocks)
        ))),
    }
}

fn block_named(name: &str, trace: &Trace) -> Result<BlockId, Failure> {
    let (kernel, index) = match name.rsplit_once(':') {
        None => (Some(0), name),
        Some((kernel, index)) => (kernel_named(kernel, trace), index),
    };
    let index = blockwave_formats::typed::whole(index)?;
    let id = kernel.map(|kernel| BlockId { kernel, index });
    id.filter(|id| index < trace.kernels()[id.kernel].grid.count())
        .ok_or_else(|| Failure::Input(format!("--why: this run has no block {name}.")))
}

/// A lone kernel without a name is shown as `kernel`, and is also the first of A, B, C.
fn kernel_named(name: &str, trace: &Trace) -> Option<usize> {
    let is_lone_and_unnamed =
        matches!(&trace.scenario().kernels[..], [only] if only.name.is_none());
    let position = trace.kernels().iter().position(|it| it.name == name);
    position.or((is_lone_and_unnamed && name == "A").then_some(0))
}
