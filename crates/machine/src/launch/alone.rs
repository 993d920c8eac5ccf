//! Runs blocks one at a time without the engine: a sample of a grid, or all of a giant one.

use std::ops::Range;

use blockwave_base::Ps;
use blockwave_base::times::draw;

use crate::counters::Counters;
use crate::device::{Block, Context, Grid, Rest, Stop};

/// A block that is alone may be waiting for one that never runs, so it is given up after so many pauses.
const MOST_PAUSES: u32 = 1 << 12;
const SEED: u64 = 1;

pub(super) struct Alone {
    /// The blocks that it stands for, and how many of them it runs.
    pub blocks: Range<u64>,
    pub planned: u64,
    pub done: u64,
    pub block: Block,
    /// How often the running block has paused, if one is running.
    pub pauses: Option<u32>,
    /// Of the blocks that it has run.
    pub total_ps: f64,
    /// Of the blocks before its own, which all ran.
    pub counters_before: Counters,
    pub total_before_ps: f64,
}

impl Alone {
    pub fn new(blocks: Range<u64>, planned: u64, grid: &Grid, total_before_ps: f64) -> Self {
        Self {
            blocks,
            planned,
            done: 0,
            block: Block::default(),
            pauses: None,
            total_ps: 0.0,
            counters_before: grid.counters,
            total_before_ps,
        }
    }

    /// One block from each of `planned` equal stretches. Which one is drawn, so that the sample doesn't
    /// fall into step with the grid's width. The last block, which is often special, is always among them.
    pub fn next_index(&self) -> Option<u64> {
        let count = u128::from(self.blocks.end - self.blocks.start);
        let edge = |stretch: u64| {
            self.blocks.start + (count * u128::from(stretch) / u128::from(self.planned)) as u64
        };
        let (start, end) =
            (self.done < self.planned).then(|| (edge(self.done), edge(self.done + 1)))?;
        Some(match end == self.blocks.end && self.planned > 2 {
            true => end - 1,
            false => start + draw(SEED, self.done) % (end - start),
        })
    }

    /// How many blocks each one that ran stands for.
    pub fn weight(&self) -> f64 {
        (self.blocks.end - self.blocks.start) as f64 / self.done.max(1) as f64
    }

    pub fn mean_ps(&self) -> Ps {
        let total_ps = self.total_before_ps + self.total_ps * self.weight();
        ((total_ps / self.blocks.end as f64) as Ps).max(1)
    }
}

/// Until it ends, or waits for another block.
pub(super) fn run(block: &mut Block, context: &mut Context, pauses: &mut u32) -> Result<(), Stop> {
    while block.run(context)? == Rest::Pauses
        && (*pauses < MOST_PAUSES || !context.machine.is_sampled())
    {
        *pauses = pauses.saturating_add(1);
        block.resume(context.grid, 0);
    }
    Ok(())
}
