//! Runs a kernel's blocks, each instruction for a warp's lanes at once.

mod access;
mod atomics;
mod barrier;
mod block;
mod calls;
mod counting;
mod exchange;
mod grid;
mod pattern;
mod polls;
mod rows;
mod run;
mod special;
mod tracking;
mod transfer;
mod warp;

use blockwave_program::{Program, Register, Site};

use self::block::Common;
use self::rows::Row;
use self::warp::{Path, SCRATCH, Warp};
use crate::findings::Thread;
use crate::halt::{Halt, Limit};
use crate::launch::Fault;
use crate::machine::{Machine, site_at, users_site};

pub(crate) use self::block::{Block, Rest};
pub use self::calls::{DeviceCall, DeviceNatives};
pub(crate) use self::grid::{Grid, Shape};
pub(crate) use self::pattern::{Patterns, Spread};
pub(crate) use self::polls::Polled;
pub(crate) use self::rows::lanes;

/// Why a block was left in the middle of its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It can go on later.
    SliceOver,
    Faulted(Fault, Site),
    Halted(Halt),
}

/// What a block needs in order to run.
pub(crate) struct Context<'a, 'n> {
    pub program: &'a Program,
    pub machine: &'a mut Machine,
    pub grid: &'a mut Grid,
    pub natives: &'a mut DeviceNatives<'n>,
    /// The slice is over when so much of the budget is spent.
    pub until: u64,
}

/// One path of one warp, as it runs.
struct Core<'a, 'n> {
    program: &'a Program,
    machine: &'a mut Machine,
    grid: &'a mut Grid,
    natives: &'a mut DeviceNatives<'n>,
    until: u64,
    block: &'a mut Common,
    warp: &'a mut Warp,
    path: Path,
    /// At this instruction or beyond, another path has to go first.
    meets_at: u32,
    /// Instructions that are not yet in the counters.
    steps: u64,
}

/// What follows an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flow {
    Next,
    /// The path has been moved to its next instruction.
    Moved,
    /// The warp must choose a path again.
    Switch,
}

fn site_of(program: &Program, path: &Path) -> Site {
    site_at(program, users_site(program, path.position().rev()))
}

impl Core<'_, '_> {
    #[inline(always)]
    fn at(&self, register: Register) -> usize {
        self.path.base + usize::from(register)
    }

    #[inline(always)]
    fn row(&self, register: Register) -> &Row {
        &self.warp.storage.rows[self.at(register)]
    }

    /// Whether a result may be written to every lane. What ended lanes hold doesn't matter.
    #[inline(always)]
    fn is_whole(&self) -> bool {
        self.path.mask == self.warp.alive
    }

    /// Sets a row in the path's lanes.
    #[inline]
    fn set(&mut self, to: usize, values: &Row) {
        let is_whole = self.is_whole();
        let row = &mut self.warp.storage.rows[to];
        match is_whole {
            true => *row = *values,
            false => lanes(self.path.mask).for_each(|lane| row[lane] = values[lane]),
        }
    }

    #[inline]
    fn copy_row(&mut self, to: usize, from: usize) {
        let is_whole = self.is_whole();
        if let Ok([to, from]) = self.warp.storage.rows.get_disjoint_mut([to, from]) {
            match is_whole {
                true => *to = *from,
                false => lanes(self.path.mask).for_each(|lane| to[lane] = from[lane]),
            }
        }
    }

    #[inline]
    fn keep_scratch(&mut self, to: usize) {
        self.copy_row(to, SCRATCH);
    }

    fn site(&self) -> Site {
        site_of(self.program, &self.path)
    }

    fn thread(&self, lane: usize) -> Thread {
        (self.grid.shape).thread(self.block.index, self.warp.thread(lane))
    }

    fn fault(&self, fault: Fault) -> Stop {
        Stop::Faulted(fault, self.site())
    }

    fn stop_at(&self, limit: Limit) -> Stop {
        Stop::Halted(Halt::Stopped(limit, self.site()))
    }
}
