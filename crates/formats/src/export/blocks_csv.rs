//! A run as CSV: a row for each block.

use blockwave_sim::{BlockId, Trace};

use super::{Format, microseconds};
use crate::sheet;

const COLUMNS: [&str; 9] = [
    "process", "kernel", "round", "stream", "block", "sm", "slot", "start_us", "end_us",
];

pub(super) struct BlocksCsv;

impl Format for BlocksCsv {
    fn opening(&mut self, trace: &Trace) -> String {
        let started = trace.kernels().iter().filter(|it| it.start_ps.is_some());
        let names = started.flat_map(|it| [&it.name, &trace.processes()[it.process].name]);
        sheet::mark_for(names).to_owned() + &sheet::rows([COLUMNS])
    }

    fn blocks(&mut self, trace: &Trace, blocks: &mut dyn Iterator<Item = BlockId>) -> String {
        sheet::rows(blocks.filter_map(|id| trace.block(id)).map(|run| {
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
        }))
    }

    fn closing(&self) -> &'static str {
        ""
    }
}
