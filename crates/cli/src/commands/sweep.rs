use std::io::Write;
use std::path::PathBuf;

use blockwave_formats::{FormatError, export, typed};
use blockwave_sim::gpu::Gpu;
use blockwave_sim::sweep::{Axis, Sweep};
use blockwave_sim::text::plural;
use blockwave_sim::{SimError, Simulation, work};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::failure::Failure;
use crate::input::ScenarioInput;
use crate::output::{self, Output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A scenario, in JSON or TOML, or an address from the page
    file: PathBuf,
    /// What to vary. Threads keep the problem size; shared memory is in bytes
    #[arg(long, default_value = "threads", value_parser = knob_parser())]
    knob: Axis,
    /// The values to try, such as "32 64 128", in place of the usual ones
    #[arg(long, value_parser = whole_numbers)]
    values: Option<Values>,
    /// Which kernel's knob, counting from 0
    #[arg(long, default_value_t = 0)]
    kernel: usize,
}

#[derive(Clone)]
struct Values(Vec<u64>);

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<(), Failure> {
    let input = ScenarioInput::read(&args.file)?;
    let scenario = &input.scenario;
    // A refused launch is worth sweeping: other values may work.
    if let Err(SimError::Invalid(error)) = Simulation::new(scenario) {
        return Err(input.refusal(error));
    }
    if args.kernel >= scenario.kernels.len() {
        let kernels = plural(scenario.kernels.len() as u64, "kernel");
        let message = format!("--kernel counts from 0, and the scenario has {kernels}.");
        return Err(Failure::Input(message));
    }
    let values = args.values.as_ref().map(|Values(values)| &values[..]);
    let mut sweep = Sweep::along(scenario, args.kernel, args.knob, values)?;
    if scenario.kernels.iter().any(|kernel| kernel.work.is_some()) {
        let gpu = Gpu::from_spec(&scenario.gpu)?;
        work::guesses(&gpu).iter().for_each(output::aside);
    }
    while !sweep.advance(u64::MAX) {}
    Ok(out.write_all(export::sweep_csv(&sweep).as_bytes())?)
}

fn knob_parser() -> impl TypedValueParser<Value = Axis> {
    PossibleValuesParser::new(Axis::all().map(Axis::id)).try_map(|id| {
        Axis::all()
            .find(|axis| axis.id() == id)
            .ok_or("unknown knob")
    })
}

fn whole_numbers(text: &str) -> Result<Values, FormatError> {
    let whole = |number: f64| typed::whole(&number.to_string());
    typed::number_list(text)?
        .into_iter()
        .map(whole)
        .collect::<Result<_, _>>()
        .map(Values)
}
