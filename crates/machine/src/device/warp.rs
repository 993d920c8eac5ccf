//! A warp: its registers, and the paths that its lanes have taken.

use blockwave_program::Register;

use super::forms::Form;
use super::polls::{Polled, Watch};
use super::rows::Row;
use super::traffic::WarpTime;
use crate::memory::Page;
use crate::taint::Taints;

/// The row for a result that only some lanes keep. Its form is always unknown.
pub(super) const SCRATCH: usize = 0;
/// The row for the addresses of a request. The kernel's registers follow it.
pub(super) const POINTERS: usize = 1;
pub(super) const KERNEL_BASE: usize = 2;

/// Lanes that are at the same instruction, in the same calls.
#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    pub pc: u32,
    pub mask: u32,
    /// The row of the running function's first register. Paths may share rows, but not lanes.
    pub base: usize,
    pub function: u32,
    pub callers: Vec<Caller>,
    /// Its last instruction that did more than jump.
    pub last_work: u32,
    pub wait: Wait,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Caller {
    pub pc: u32,
    pub base: usize,
    pub function: u32,
    pub to: Register,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Wait {
    #[default]
    Nothing,
    /// It waited for lanes that will not come, and goes on without them.
    GaveUp,
    /// At a shuffle, a vote or `__syncwarp`.
    Lanes,
    Barrier,
    /// It has polled for long, and lets the others run.
    Turn,
    /// It would repeat itself until one of these changes.
    Change(Vec<Polled>),
}

/// What a warp holds while it runs. The next warp takes it over, with the constants filled in.
#[derive(Debug, Default)]
pub(super) struct Storage {
    pub rows: Vec<Row>,
    /// One for each row.
    pub forms: Vec<Form>,
    /// Each frame variable's object, and its 32 copies.
    pub locals: Vec<(u32, Page)>,
}

#[derive(Debug, Default)]
pub(super) struct Warp {
    pub number: u32,
    /// The lanes that have not ended.
    pub alive: u32,
    /// All but the one that is running.
    pub paths: Vec<Path>,
    pub storage: Storage,
    pub taints: Taints,
    pub watch: Watch,
    /// It must let the blocks that are earlier in time run first, or it may use that right once.
    pub awaits_turn: bool,
    pub has_turn: bool,
    /// Its own accesses before this tick are ordered.
    pub synced_tick: u32,
    pub has_accessed: bool,
    /// Since the last barrier, it may have taken a lock or seen a flag.
    pub has_locked: bool,
    pub native_calls: u32,
    pub time: WarpTime,
    /// How many times it has changed memory.
    pub changes: u64,
    /// Where it last read a clock, its changes then, and its cycles at the first such reading.
    pub clock_reading: Option<(u32, u64, f64)>,
}

impl Path {
    /// From the kernel's instruction inwards. The earliest path is the least by this.
    pub fn position(&self) -> impl DoubleEndedIterator<Item = u32> {
        (self.callers.iter().map(|caller| caller.pc)).chain([self.pc])
    }

    pub fn kernel_pc(&self) -> u32 {
        self.callers.first().map_or(self.pc, |caller| caller.pc)
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        self.pc == other.pc && self.callers == other.callers
    }

    fn can_run(&self) -> bool {
        matches!(self.wait, Wait::Nothing | Wait::GaveUp)
    }
}

impl Warp {
    /// Puts a path among the others, as one with any that it has met.
    pub fn put(&mut self, path: Path) {
        let met = self.paths.iter_mut().find(|other| {
            other.is_beside(&path)
                && other.wait == path.wait
                && matches!(path.wait, Wait::Nothing | Wait::Lanes | Wait::Barrier)
        });
        let Some(met) = met else {
            return self.paths.push(path);
        };
        met.mask |= path.mask;
        met.last_work = met.last_work.max(path.last_work);
        if met.wait == Wait::Lanes {
            met.wait = Wait::Nothing;
        }
    }

    /// The earliest path that can run, and the instruction at which it would catch up with another.
    pub fn take(&mut self) -> Option<(Path, u32)> {
        if !self.paths.iter().any(Path::can_run) {
            self.give_up_on_lanes();
        }
        let runnable = self.paths.iter().enumerate().filter(|it| it.1.can_run());
        let (earliest, _) = runnable.min_by(|a, b| a.1.position().cmp(b.1.position()))?;
        let mut path = self.paths.swap_remove(earliest);
        let mut meets_at = u32::MAX;
        self.paths.retain(|other| {
            let is_peer = other.can_run() && other.callers == path.callers;
            if is_peer && other.pc == path.pc {
                path.mask |= other.mask;
                return false;
            }
            if is_peer {
                meets_at = meets_at.min(other.pc);
            }
            true
        });
        Some((path, meets_at))
    }

    /// The lanes that are awaited have ended, or wait elsewhere. Only ones that poll may still come.
    fn give_up_on_lanes(&mut self) {
        let polls = |path: &Path| matches!(path.wait, Wait::Turn | Wait::Change(_));
        if !self.paths.iter().any(polls) {
            let waiting = self.paths.iter_mut().filter(|it| it.wait == Wait::Lanes);
            waiting.for_each(|path| path.wait = Wait::GaveUp);
        }
    }

    pub fn thread(&self, lane: usize) -> u32 {
        self.number * super::rows::LANES as u32 + lane as u32
    }
}
