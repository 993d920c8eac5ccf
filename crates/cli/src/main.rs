//! The `blockwave` tool. Each command parses its arguments, calls the libraries and prints.

mod arguments;
mod commands;
mod failure;
mod input;
mod output;
mod schedule;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::output::Output;

/// Simulates how a GPU places CUDA blocks on its SMs (streaming multiprocessors).
#[derive(Parser)]
#[command(
    name = "blockwave",
    version,
    after_help = "A file may be - for standard input.\n\
        Exit status: 0 for a result, 1 for a launch that CUDA would refuse, 2 for unusable input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let mut out = Output::new();
    let result = Cli::parse().command.run(&mut out);
    let flushed = out.flush().map_err(Into::into);
    match result.and(flushed) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
