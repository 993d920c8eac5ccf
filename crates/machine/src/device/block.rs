//! One block: its shared memory, and the order in which its warps run.

use blockwave_base::Ps;
use blockwave_model::BlockWork;
use blockwave_program::{Program, Site, pointer};
use blockwave_replay::coordinates;

use super::footprint::Footprint;
use super::grid::Grid;
use super::polls::Polled;
use super::rows::{ALL_LANES, LANES};
use super::traffic::WarpTime;
use super::warp::{KERNEL_BASE, Path, Wait, Warp};
use super::{Context, Core, Stop, site_of};
use crate::halt::{Halt, Limit};
use crate::memory::{Memory, Page};
use crate::races::{BLOCK_BITS, LAST_TICK, Shadow};

/// Of the budget, for each warp that is looked at.
const WARP_UNITS: u64 = 20;

/// It is used again for block after block.
#[derive(Debug, Default)]
pub(crate) struct Block {
    pub(super) common: Common,
    pub(super) warps: Vec<Warp>,
    /// The warp that runs next.
    next_warp: usize,
}

/// What its warps share.
#[derive(Debug, Default)]
pub(super) struct Common {
    pub index: u64,
    pub coordinates: [u32; 3],
    pub sm: u32,
    pub start_ps: Ps,
    /// What the clock reads for a warp that has taken no cycles.
    pub clock_origin: u64,
    pub shared: Vec<Shared>,
    pub work: BlockWork,
    pub footprint: Footprint,
    /// Counts its barriers and its warps' meetings.
    pub tick: u32,
    pub barrier_tick: u32,
    /// It may have heard from another block, through an atomic, a volatile load or a fence.
    pub has_acquired: bool,
    /// Of the threads that have ended since the last barrier: the furthest work, and who did it.
    pub furthest_exit: Option<(u32, u32)>,
}

#[derive(Debug)]
pub(super) struct Shared {
    pub object: u32,
    pub page: Page,
    pub shadow: Shadow,
}

/// Why a block has nothing more to do for now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rest {
    Ended,
    /// It goes on when the time of its work so far has passed.
    Pauses,
    /// It goes on when something that it polls has changed.
    Spins,
}

impl Common {
    pub fn next_tick(&mut self) -> u32 {
        self.tick = LAST_TICK.min(self.tick + 1);
        self.tick
    }

    pub fn add_shared(&mut self, object: u32, page: Page) -> usize {
        let shadow = Shadow::default();
        self.shared.push(Shared {
            object,
            page,
            shadow,
        });
        self.shared.len() - 1
    }

    /// From `pointer` to the end of its variable.
    pub fn shared_bytes(&self, pointer: u64) -> Option<&[u8]> {
        let shared = self
            .shared
            .iter()
            .find(|it| it.object == pointer::object(pointer))?;
        shared
            .page
            .data
            .get(usize::try_from(pointer::offset(pointer)).ok()?..)
    }
}

impl Block {
    pub fn start(&mut self, context: &mut Context, index: u64, sm: u32, start_ps: Ps) {
        let (program, grid) = (context.program, &mut *context.grid);
        let mut footprint = std::mem::take(&mut self.common.footprint);
        context.machine.blocks += 1;
        footprint.start(context.machine.blocks);
        let (shape, threads) = (grid.shape, grid.shape.threads());
        let mut shared = std::mem::take(&mut self.common.shared);
        for shared in &mut shared {
            shared.page.set_written(0..shared.page.data.len(), false);
            shared.shadow.start_phase();
            if index >> BLOCK_BITS != self.common.index >> BLOCK_BITS {
                shared.shadow.clear(&mut grid.chunks_left);
            }
        }
        self.common = Common {
            index,
            coordinates: coordinates(index, shape.grid),
            sm,
            start_ps,
            clock_origin: shape.cycles(shape.start_ps.saturating_add(start_ps)),
            shared,
            footprint,
            ..Common::default()
        };
        self.next_warp = 0;
        (self.warps).resize_with(threads.div_ceil(LANES as u32) as usize, Warp::default);
        for (number, warp) in (0..).zip(&mut self.warps) {
            let alive = ALL_LANES >> ((number + 1) * LANES as u32).saturating_sub(threads);
            if !warp.storage.rows.is_empty() {
                grid.spare.push(std::mem::take(&mut warp.storage));
            }
            let mut paths = std::mem::take(&mut warp.paths);
            paths.clear();
            paths.push(Path {
                pc: program.functions[grid.function as usize].entry,
                mask: alive,
                base: KERNEL_BASE,
                function: grid.function,
                ..Path::default()
            });
            *warp = Warp {
                number,
                alive,
                paths,
                ..Warp::default()
            };
        }
    }

    pub fn index(&self) -> u64 {
        self.common.index
    }

    pub fn start_ps(&self) -> Ps {
        self.common.start_ps
    }

    /// All that it has done so far, as one of so many blocks.
    pub fn work(&self, blocks: u64) -> BlockWork {
        let ([dram_bytes, footprint_bytes], time) =
            (self.common.footprint.bytes(blocks), self.time());
        BlockWork {
            dram_bytes,
            footprint_bytes,
            chain_cycles: time.cycles,
            load_cycles: time.load_cycles,
            far_waits: time.far_waits,
            ..self.common.work
        }
    }

    /// Of its slowest warp.
    pub(super) fn time(&self) -> WarpTime {
        let times = self.warps.iter().map(|warp| warp.time);
        times
            .max_by(|a, b| a.cycles.total_cmp(&b.cycles))
            .unwrap_or_default()
    }

    /// Gives a turn to all that wait for one.
    pub fn resume(&mut self, grid: &Grid, now_ps: Ps) {
        let now = grid
            .shape
            .cycles(grid.shape.start_ps.saturating_add(now_ps));
        self.common.clock_origin = self
            .common
            .clock_origin
            .max(now.saturating_sub(self.time().cycles as u64));
        for warp in &mut self.warps {
            warp.has_turn = std::mem::take(&mut warp.awaits_turn);
            let waiting = warp.paths.iter_mut().filter(|path| path.wait == Wait::Turn);
            waiting.for_each(|path| path.wait = Wait::Nothing);
        }
    }

    /// Runs its warps in order, each as far as it can go, again and again.
    pub fn run(&mut self, context: &mut Context) -> Result<Rest, Stop> {
        loop {
            while self.next_warp < self.warps.len() {
                self.run_warp(self.next_warp, context)?;
                self.next_warp += 1;
            }
            self.next_warp = 0;
            if self.warps.iter().all(|warp| warp.alive == 0) {
                return Ok(Rest::Ended);
            }
            if !self.wake(&context.machine.memory) {
                if let Some(rest) = self.reason_to_rest() {
                    // Thousands of blocks may rest at once.
                    (self.common.shared.iter_mut()).for_each(|it| it.shadow.drop_log());
                    return Ok(rest);
                }
                self.pass_barrier(context);
            }
        }
    }

    fn run_warp(&mut self, number: usize, context: &mut Context) -> Result<(), Stop> {
        let Context {
            program,
            machine,
            grid,
            natives,
            until,
        } = context;
        let warp = &mut self.warps[number];
        machine.budget.spend(WARP_UNITS);
        let Some(path) = warp.paths.first() else {
            return Ok(());
        };
        if warp.storage.rows.is_empty() {
            let full = |_| Stop::Halted(Halt::Stopped(Limit::Memory, site_of(program, path)));
            warp.storage = grid
                .storage(program, &mut machine.memory.quota)
                .map_err(full)?;
        }
        let is_watched = (grid.watcher.as_ref()).is_some_and(|it| it.block() == self.common.index);
        let mut core = Core {
            program,
            machine,
            grid,
            natives,
            until: *until,
            block: &mut self.common,
            warp,
            path: Path::default(),
            meets_at: 0,
            uncounted: 0,
            is_watched,
        };
        core.run_warp()?;
        if warp.alive == 0 {
            grid.spare.push(std::mem::take(&mut warp.storage));
        }
        Ok(())
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = (&Warp, &Path)> {
        (self.warps.iter()).flat_map(|warp| warp.paths.iter().map(move |path| (warp, path)))
    }

    /// Lets the paths go on whose polled places have changed, and says whether there were any.
    fn wake(&mut self, memory: &Memory) -> bool {
        let mut has_woken = false;
        for path in self.warps.iter_mut().flat_map(|warp| &mut warp.paths) {
            if let Wait::Change(polled) = &path.wait
                && polled
                    .iter()
                    .any(|it| it.has_changed_in(memory, Some(&self.common)))
            {
                (path.wait, has_woken) = (Wait::Nothing, true);
            }
        }
        has_woken
    }

    fn reason_to_rest(&self) -> Option<Rest> {
        if self
            .paths()
            .any(|(warp, path)| warp.awaits_turn || path.wait == Wait::Turn)
        {
            return Some(Rest::Pauses);
        }
        let spins = |(_, path): (&Warp, &Path)| matches!(path.wait, Wait::Change(_));
        self.paths().any(spins).then_some(Rest::Spins)
    }

    pub fn polled(&self) -> impl Iterator<Item = Polled> {
        let lists = self.paths().filter_map(|(_, path)| match &path.wait {
            Wait::Change(polled) => Some(polled),
            _ => None,
        });
        lists.flatten().copied()
    }

    /// The line that it spins on, or else one that it is on.
    pub fn site(&self, program: &Program) -> Site {
        let paths = self.paths().map(|(_, path)| path);
        let path = paths.min_by_key(|path| !matches!(path.wait, Wait::Change(_)));
        path.map(|path| site_of(program, path)).unwrap_or_default()
    }
}
