mod listing;

use std::io::Write;
use std::path::PathBuf;

use blockwave_formats::paste::{Field, Paste, PastedKernel, Reading, Setup};
use blockwave_formats::scenario_file;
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
    /// Use this kernel, by its number in the listing; may be repeated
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
        reading.append(input::read(path, Reading::of)?);
    }
    let (setup, paste) = (setup(args, &reading)?, &reading.paste);
    if args.json {
        let capability: Option<Capability> = setup.get(Field::Capability).text.parse().ok();
        return Ok(out.json(&listing::to_json(&reading, capability))?);
    }
    let questions = questions(args, paste, &setup);
    if !args.scenario {
        return Ok(listing::print(&reading, &setup, &questions, out)?);
    }
    if !questions.is_empty() {
        let questions = questions.join("\n  ");
        return Err(Failure::Input(format!(
            "A scenario still needs:\n  {questions}"
        )));
    }
    paste
        .notes
        .iter()
        .chain(&setup.warning())
        .for_each(output::aside);
    Ok(write!(
        out,
        "{}",
        scenario_file::to_toml(&setup.scenario()?)
    )?)
}

fn setup(args: &Args, reading: &Reading) -> Result<Setup, Failure> {
    let (mut setup, paste) = (Setup::default(), &reading.paste);
    let chosen_kernels: Vec<&PastedKernel> = match args.kernel[..] {
        [] => paste.undisputed_kernels().collect(),
        _ => (args.kernel.iter())
            .map(|&number| numbered(&paste.kernels, number, "--kernel"))
            .collect::<Result<_, _>>()?,
    };
    match args.device {
        Some(number) => {
            numbered(&paste.devices, number, "--device")?;
            setup.take_read_device(reading, number - 1);
        }
        None => (0..paste.undisputed_devices().count())
            .for_each(|position| setup.take_read_device(reading, position)),
    }
    chosen_kernels
        .into_iter()
        .for_each(|kernel| setup.take_kernel(kernel));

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
fn questions(args: &Args, paste: &Paste, setup: &Setup) -> Vec<String> {
    let missing = setup.missing();
    let mut questions = Vec::new();
    if missing.contains(&Field::Capability) && paste.devices.len() > 1 {
        questions.push("--device N, to choose among the GPUs".to_owned());
    }
    if args.kernel.is_empty() && paste.undisputed_kernels().count() < paste.kernels.len() {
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
