mod listing;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use blockwave_formats::paste::{Field, Paste, Reading, Setup};
use blockwave_formats::{FormatError, profiled, scenario_file};
use blockwave_sim::gpu::{Capability, Gpu};

use crate::arguments::GpuChoice;
use crate::failure::Failure;
use crate::input;
use crate::output::{self, Output};

const FROM_OPTION: &str = "command line";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files of tool output. They add up: a GPU from one, registers from another
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print what was read as JSON
    #[arg(long, conflicts_with = "scenario")]
    json: bool,
    /// Print a scenario for `blockwave run`
    #[arg(long)]
    scenario: bool,
    /// Use this kernel, by its number in the listing. Repeat it for several kernels, or for what several tools say of one
    #[arg(long, value_name = "N")]
    kernel: Vec<usize>,
    /// Use this GPU, by its number in the listing
    #[arg(long, value_name = "N")]
    device: Option<usize>,
    #[command(flatten, next_help_heading = "What the text doesn't say")]
    gpu: GpuChoice,
    #[arg(long)]
    blocks: Option<String>,
    #[arg(long)]
    threads: Option<String>,
    #[arg(long)]
    registers: Option<String>,
    #[arg(long)]
    static_shared_bytes: Option<String>,
    #[arg(long)]
    dynamic_shared_bytes: Option<String>,
    #[arg(long)]
    block_us: Option<String>,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<(), Failure> {
    let mut reading = Reading::default();
    for path in &args.files {
        let bytes = input::large_bytes(path)?;
        reading.append(read(bytes).map_err(|error| input::unusable(path, error))?);
    }
    let setups = setups(args, &reading)?;
    let (setup, paste) = (&setups[0], &reading.paste);
    if args.json {
        let capability: Option<Capability> = setup.get(Field::Capability).text.parse().ok();
        return Ok(out.json(&listing::to_json(&reading, capability))?);
    }
    let questions = questions(args, paste, &setups);
    if !args.scenario {
        return Ok(listing::print(&reading, setup, &questions, out)?);
    }
    if !questions.is_empty() {
        let questions = questions.join("\n  ");
        return Err(Failure::Input(format!(
            "A scenario still needs:\n  {questions}"
        )));
    }
    let warnings: Vec<String> = setups.iter().filter_map(Setup::warning).collect();
    paste.notes.iter().chain(&warnings).for_each(output::aside);
    let mut scenario = setup.scenario()?;
    for other in &setups[1..] {
        let other = other.scenario()?;
        if other.gpu != scenario.gpu {
            return Err(Failure::Input(
                "These kernels ran on different GPUs. Choose one with --device N.".to_owned(),
            ));
        }
        scenario.kernels.extend(other.kernels);
    }
    Ok(write!(out, "{}", scenario_file::to_toml(&scenario))?)
}

fn read(bytes: Vec<u8>) -> Result<Reading, FormatError> {
    if !profiled::needs_own_reader(&bytes) {
        return Reading::of(&bytes);
    }
    let mut reading = Reading::default();
    reading.add_traced(profiled::Reader::new(bytes)?.finish()?);
    Ok(reading)
}

/// One for each of the scenario's kernels, and at least one.
fn setups(args: &Args, reading: &Reading) -> Result<Vec<Setup>, Failure> {
    let position =
        |&number: &usize| numbered(&reading.paste.kernels, number, "--kernel").map(|_| number - 1);
    let groups = match args.kernel[..] {
        [] => vec![reading.paste.undisputed_positions()],
        _ => reading.grouped(
            &args
                .kernel
                .iter()
                .map(position)
                .collect::<Result<Vec<_>, _>>()?,
        ),
    };
    groups
        .iter()
        .map(|group| setup(args, reading, group))
        .collect()
}

fn setup(args: &Args, reading: &Reading, kernels: &[usize]) -> Result<Setup, Failure> {
    let (mut setup, paste) = (Setup::default(), &reading.paste);
    match args.device {
        Some(number) => {
            numbered(&paste.devices, number, "--device")?;
            setup.take_read_device(reading, number - 1);
        }
        None => {
            let ran_on = kernels.iter().filter_map(|&it| paste.kernels[it].device);
            let devices = (0..paste.undisputed_devices().count()).chain(ran_on);
            devices.for_each(|position| setup.take_read_device(reading, position));
        }
    }
    kernels
        .iter()
        .for_each(|&position| setup.take_read_kernel(reading, position));

    let spec = args.gpu.spec();
    let gpu = Gpu::from_spec(&spec)?;
    if spec.preset.is_some() {
        setup.take_gpu(&gpu, FROM_OPTION);
    }
    let sm_count = spec.sm_count.map(|sms| sms.to_string());
    let given = [
        &spec.compute_capability,
        &sm_count,
        &args.blocks,
        &args.threads,
        &args.registers,
        &args.static_shared_bytes,
        &args.dynamic_shared_bytes,
        &args.block_us,
    ];
    for (field, text) in Field::ALL.into_iter().zip(given) {
        if let Some(text) = text {
            setup.set(field, text, FROM_OPTION);
        }
    }
    Ok(setup)
}

fn numbered<'a, T>(items: &'a [T], number: usize, option: &str) -> Result<&'a T, Failure> {
    items.get(number.wrapping_sub(1)).ok_or_else(|| {
        let listed = items.len();
        Failure::Input(format!(
            "{option} {number} is not in the listing, which has {listed}."
        ))
    })
}

/// What stands between the pastes and a scenario.
fn questions(args: &Args, paste: &Paste, setups: &[Setup]) -> Vec<String> {
    let missing: BTreeSet<Field> = setups.iter().flat_map(Setup::missing).collect();
    let mut questions = Vec::new();
    if missing.contains(&Field::Capability) && paste.devices.len() > 1 {
        questions.push("--device N, to choose among the GPUs".to_owned());
    }
    let settled: Vec<_> = paste.undisputed_kernels().map(|it| it.tool).collect();
    if args.kernel.is_empty() && paste.kernels.iter().any(|it| !settled.contains(&it.tool)) {
        questions.push("--kernel N, to choose among the kernels".to_owned());
    }
    if !questions.is_empty() {
        return questions;
    }
    let question = |field: Field| {
        let option = match field {
            Field::Capability => "--cc or --gpu",
            Field::SmCount => "--sm-count or --gpu",
            Field::Blocks => "--blocks",
            Field::Threads => "--threads",
            Field::Registers => "--registers",
            Field::StaticShared => "--static-shared-bytes",
            Field::DynamicShared => "--dynamic-shared-bytes",
            Field::BlockTime => "--block-us",
        };
        format!("{option} ({})", field.hint())
    };
    missing.into_iter().map(question).collect()
}
