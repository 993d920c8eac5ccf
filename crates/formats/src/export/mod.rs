//! A run for other tools: a spreadsheet, or Perfetto's trace viewer.

mod blocks_csv;
mod perfetto;
mod sweep;

use blockwave_sim::text::count;
use blockwave_sim::{BlockId, PS_PER_US, Ps, Trace};

use self::blocks_csv::BlocksCsv;
use self::perfetto::Events;
pub use self::sweep::sweep_csv;
use crate::{FormatError, limits};

/// A row for each block that started. A block that is stuck has no end.
pub fn csv(trace: &Trace) -> Result<String, FormatError> {
    Ok(Export::csv(trace)?.whole(trace))
}

pub fn perfetto(trace: &Trace) -> Result<String, FormatError> {
    Ok(Export::perfetto(trace)?.whole(trace))
}

/// Times in every file and JSON output are microseconds.
pub fn microseconds(time_ps: Ps) -> f64 {
    time_ps as f64 / PS_PER_US as f64
}

/// A file that is written some blocks at a time.
pub struct Export {
    format: Box<dyn Format>,
    /// `None` once the file has been closed.
    next: Option<BlockId>,
    written: u64,
    blocks: u64,
}

trait Format {
    fn opening(&mut self, trace: &Trace) -> String;
    fn blocks(&mut self, trace: &Trace, blocks: &mut dyn Iterator<Item = BlockId>) -> String;
    fn closing(&self) -> &'static str;
}

impl Export {
    pub fn csv(trace: &Trace) -> Result<Self, FormatError> {
        check_size(trace.kernels().iter().map(|kernel| kernel.grid.count()))?;
        Ok(Self::new(trace, Box::new(BlocksCsv)))
    }

    pub fn perfetto(trace: &Trace) -> Result<Self, FormatError> {
        check_size(trace.kernels().iter().map(|kernel| {
            let items = trace.scenario().kernels[kernel.source].items;
            (kernel.grid.count()).max(items.map_or(0, |items| items.count))
        }))?;
        Ok(Self::new(trace, Box::<Events>::default()))
    }

    /// The text for up to so many more blocks of the same trace, or `None` after the end.
    pub fn next_part(&mut self, trace: &Trace, most_blocks: u64) -> Option<String> {
        let BlockId { kernel, index } = self.next?;
        let Some(run) = trace.kernels().get(kernel) else {
            self.next = None;
            return Some(self.format.closing().to_owned());
        };
        let mut text = match (kernel, index) {
            (0, 0) => self.format.opening(trace),
            _ => String::new(),
        };
        let end = run
            .grid
            .count()
            .min(index.saturating_add(most_blocks.max(1)));
        let mut blocks = (index..end).map(|index| BlockId { kernel, index });
        text += &self.format.blocks(trace, &mut blocks);
        self.written += end - index;
        let (kernel, index) = match end == run.grid.count() {
            true => (kernel + 1, 0),
            false => (kernel, end),
        };
        self.next = Some(BlockId { kernel, index });
        Some(text)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        self.written as f64 / self.blocks.max(1) as f64
    }

    fn new(trace: &Trace, format: Box<dyn Format>) -> Self {
        Self {
            format,
            next: Some(BlockId {
                kernel: 0,
                index: 0,
            }),
            written: 0,
            blocks: trace.kernels().iter().map(|it| it.grid.count()).sum(),
        }
    }

    fn whole(mut self, trace: &Trace) -> String {
        std::iter::from_fn(|| self.next_part(trace, u64::MAX)).collect()
    }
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
