use std::io::{self, BufRead, IsTerminal, Read, Write};

use blockwave_sim::console::{Console, Reply};

use crate::arguments::GpuChoice;
use crate::failure::Failure;
use crate::output::{self, Output};

const LONGEST_LINE_BYTES: u64 = 1 << 16;

#[derive(clap::Args)]
#[command(after_help = "Replies go to standard output, and their explanations to standard error.")]
pub(crate) struct Args {
    #[command(flatten)]
    gpu: GpuChoice,
    /// Leave out the explanations
    #[arg(long, short)]
    quiet: bool,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<(), Failure> {
    let mut console = Console::new(&args.gpu.spec())?;
    if io::stdin().is_terminal() {
        output::aside(format!(
            "{}, on Linux. Try nvidia-cuda-mps-control -d, a control command, or ./a.out. Ctrl-D ends.",
            console.gpu().name
        ));
    }
    while let Some(text) = next_line()? {
        for line in text.split('\r') {
            print(&console.run(line), args, out)?;
        }
    }
    Ok(())
}

fn print(reply: &Reply, args: &Args, out: &mut Output) -> io::Result<()> {
    for line in &reply.lines {
        writeln!(out, "{line}")?;
    }
    // A script may need this reply, such as a process id, to write its next line.
    out.flush()?;
    if !args.quiet && !reply.explanation.0.is_empty() {
        let grade = reply.grade.map(|grade| format!(" ({grade})"));
        output::aside(format!(
            "# {}{}",
            reply.explanation,
            grade.unwrap_or_default()
        ));
    }
    Ok(())
}

fn next_line() -> Result<Option<String>, Failure> {
    let mut line = Vec::new();
    let read = (io::stdin().lock().take(LONGEST_LINE_BYTES)).read_until(b'\n', &mut line);
    match read {
        Ok(0) => Ok(None),
        Ok(length) if length as u64 == LONGEST_LINE_BYTES => Err(Failure::Input(
            "A line is too long: the limit is 64 KiB.".to_owned(),
        )),
        Ok(_) => {
            // Commands are ASCII, so this also reads the UTF-16 that PowerShell writes.
            line.retain(|byte| !matches!(byte, 0 | 0xFE | 0xFF));
            Ok(Some(String::from_utf8_lossy(&line).into_owned()))
        }
        Err(error) => Err(Failure::Input(format!(
            "Standard input can't be read: {error}."
        ))),
    }
}
