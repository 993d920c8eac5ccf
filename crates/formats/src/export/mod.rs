//! A run for other tools: a spreadsheet, or Perfetto's trace viewer.

mod perfetto;
mod sweep;

use blockwave_sim::text::count;
use blockwave_sim::{BlockId, BlockRun, PS_PER_US, Ps, Trace};

pub use self::perfetto::perfetto;
pub use self::sweep::sweep_csv;
use crate::{FormatError, limits, sheet};

const COLUMNS: [&str; 9] = [
    "process", "kernel", "round", "stream", "block", "sm", "slot", "start_us", "end_us",
];

/// A row for each block that started. A block that is stuck has no end.
pub fn csv(trace: &Trace) -> Result<String, FormatError> {
    check_size(trace.kernels().iter().map(|kernel| kernel.grid.count()))?;
    let rows = block_runs(trace).map(|run| {
        let kernel = &trace.kernels()[run.id.kernel];
        let end_us = run.finished.then(|| microseconds(run.end_ps).to_string());
        [
            trace.processes()[kernel.process].name.clone(),
            kernel.name.clone(),
            kernel.round.to_string(),
            kernel.stream.to_string(),
            run.id.index.to_string(),
            run.sm.to_string(),
            run.slot.to_string(),
            microseconds(run.start_ps).to_string(),
            end_us.unwrap_or_default(),
        ]
    });
    Ok(sheet::to_csv(
        std::iter::once(COLUMNS.map(str::to_owned)).chain(rows),
    ))
}

/// Times in every file and JSON output are microseconds.
pub fn microseconds(time_ps: Ps) -> f64 {
    time_ps as f64 / PS_PER_US as f64
}

fn block_runs(trace: &Trace) -> impl Iterator<Item = BlockRun> {
    let ids = (trace.kernels().iter().enumerate()).flat_map(|(kernel, run)| {
        (0..run.grid.count()).map(move |index| BlockId { kernel, index })
    });
    ids.filter_map(|id| trace.block(id))
}

fn check_size(counts: impl Iterator<Item = u64>) -> Result<(), FormatError> {
    let runs = counts.fold(0, u64::saturating_add);
    if runs > limits::EXPORTED_RUNS {
        return Err(FormatError::new(format!(
            "This run has {} blocks or items, and an export holds at most {}. Use a smaller grid.",
            count(runs),
            count(limits::EXPORTED_RUNS)
        )));
    }
    Ok(())
}
