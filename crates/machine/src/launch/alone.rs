//! Runs blocks one at a time without the engine: a sample of a grid, or all of a giant one.

use std::ops::Range;

use blockwave_base::Ps;
use blockwave_base::limits::MAX_TIME_PS;
use blockwave_base::times::{Times, draw};
use blockwave_model::BlockWork;

use super::setup::Hardware;
use crate::device::{Block, Context, Lines, Rest, Stop};

/// A block that is alone may be waiting for one that never runs, so it is given up after so many pauses.
const MOST_PAUSES: u32 = 1 << 12;
const SEED: u64 = 1;
/// A sampled grid of up to so many blocks has a time for each, if the longest is this much longer than the shortest.
const MOST_LISTED: u64 = 1 << 16;
const UNEVEN: f64 = 1.1;

pub(super) struct Alone {
    /// The blocks that it stands for, and how many of them it runs.
    pub blocks: Range<u64>,
    pub planned: u64,
    pub done: u64,
    pub block: Block,
    /// How often the running block has paused, if one is running.
    pub pauses: Option<u32>,
    /// Of the blocks that it has run: their work added up, and in a small grid that of each.
    pub work: BlockWork,
    samples: Vec<BlockWork>,
    pub before: Before,
}

/// The blocks before its own, which all ran.
#[derive(Default)]
pub(super) struct Before {
    pub lines: Lines,
    pub work: BlockWork,
    pub times: Vec<Ps>,
}

impl Alone {
    pub fn new(blocks: Range<u64>, planned: u64, before: Before) -> Self {
        Self {
            blocks,
            planned,
            done: 0,
            block: Block::default(),
            pauses: None,
            work: BlockWork::default(),
            samples: Vec::new(),
            before,
        }
    }

    /// Where a stretch starts.
    fn edge(&self, stretch: u64) -> u64 {
        let count = u128::from(self.blocks.end - self.blocks.start);
        self.blocks.start + (count * u128::from(stretch) / u128::from(self.planned)) as u64
    }

    /// One block from each of `planned` equal stretches. Which one is drawn, so that the sample doesn't
    /// fall into step with the grid's width. The last block, which is often special, is always among them.
    pub fn next_index(&self) -> Option<u64> {
        let (start, end) =
            (self.done < self.planned).then(|| (self.edge(self.done), self.edge(self.done + 1)))?;
        Some(match end == self.blocks.end && self.planned > 2 {
            true => end - 1,
            false => start + draw(SEED, self.done) % (end - start),
        })
    }

    /// How many blocks each one that ran stands for.
    pub fn weight(&self) -> f64 {
        (self.blocks.end - self.blocks.start) as f64 / self.done.max(1) as f64
    }

    /// After the running block's end.
    pub fn finish_block(&mut self) {
        let work = self.block.work(self.blocks.end);
        (self.work, self.pauses, self.done) = (self.work + work, None, self.done + 1);
        self.samples
            .extend((self.blocks.end <= MOST_LISTED).then_some(work));
    }

    pub fn mean_work(&self) -> BlockWork {
        (self.before.work + self.work * self.weight()) * (1.0 / self.blocks.end as f64)
    }

    /// Each block takes the time of the one that ran from its stretch, unless they are all alike.
    pub fn times(&self, hardware: &mut Hardware) -> Times {
        let mut times = self.before.times.clone();
        for (stretch, &work) in (0..).zip(&self.samples) {
            let blocks = self.edge(stretch)..self.edge(stretch + 1);
            times.extend(blocks.map(|block| hardware.time_ps(work, block).min(MAX_TIME_PS)));
        }
        let [least, most] =
            [times.iter().min(), times.iter().max()].map(|it| *it.unwrap_or(&0) as f64);
        match times.len() as u64 == self.blocks.end && most > least * UNEVEN {
            true => Times::Listed(times.into()),
            false => Times::Equal(hardware.time_ps(self.mean_work(), 0).min(MAX_TIME_PS)),
        }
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
