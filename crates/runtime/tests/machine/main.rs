//! Small CUDA programs that try the machine: its checks, its counters, its placement and its limits.

mod compiled;
mod counters;
mod placement;
mod programs;

use std::rc::Rc;

use blockwave_compiler::{Options, SourceFile, compile};
use blockwave_runtime::{Execution, Report, Setup};

/// About a tenth of a second.
const BUDGET: u64 = 100_000_000;

fn on(preset: &str) -> Setup {
    let gpu = serde_json::json!({ "preset": preset });
    Setup {
        gpu: serde_json::from_value(gpu).expect("a GPU"),
        budget: Some(BUDGET),
        ..Setup::default()
    }
}

fn h100() -> Setup {
    on("h100-sxm")
}

fn run(source: &str, setup: Setup) -> Report {
    let main = SourceFile {
        name: "main.cu".into(),
        text: source.into(),
    };
    let options = Options {
        architecture: 900,
        find_header: &|_, _| None,
    };
    let program = compile(&main, &options).unwrap_or_else(|error| panic!("{error}"));
    let mut execution = Execution::new(Rc::new(program), setup).expect("a usable setup");
    while !execution.step() {}
    execution.report()
}
