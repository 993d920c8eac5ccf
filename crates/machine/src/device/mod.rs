//! Runs a kernel's blocks, each instruction for a warp's lanes at once.

mod access;
mod atomics;
mod barrier;
mod block;
mod calls;
mod compute;
mod counting;
mod exchange;
mod footprint;
mod forms;
mod grid;
mod ledger;
mod pattern;
mod polls;
mod registers;
mod rows;
mod run;
mod special;
mod spread;
mod tracking;
mod traffic;
mod transfer;
mod warp;
mod watch;

use blockwave_program::{Program, Site};

use self::block::Common;
use self::warp::{Path, Warp};
use crate::findings::Thread;
use crate::halt::{Halt, Limit};
use crate::launch::Fault;
use crate::machine::{Machine, site_at, users_site};

pub(crate) use self::block::{Block, Rest};
pub use self::calls::{DeviceCall, DeviceNatives};
pub(crate) use self::footprint::Chunks;
pub(crate) use self::forms::Slopes;
pub(crate) use self::grid::{Grid, Shape};
pub(crate) use self::ledger::{Ledger, Lines};
pub(crate) use self::pattern::Patterns;
pub(crate) use self::polls::Polled;
pub(crate) use self::rows::lanes;
pub(crate) use self::spread::Spread;
pub(crate) use self::watch::Watcher;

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
    /// The first instruction that the path has not been counted for.
    uncounted: u32,
    /// A replay is being made of its block.
    is_watched: bool,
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
