//! Runs blocks as the engine places them, so that the program and the picture agree.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use blockwave_base::Ps;
use blockwave_base::limits::{MAX_TIME_PS, Overrun};
use blockwave_engine::Live;
use blockwave_model::BlockWork;

use super::setup::Hardware;
use crate::device::{Block, Context, Polled, Rest};
use crate::machine::Machine;

/// From a store until a block that polls sees it. About a trip to L2.
const NOTICE_PS: Ps = 250_000;
/// Of the budget: for placing or waking a block, and for looking at a polled place.
const EVENT_UNITS: u64 = 200;
const POLLED_UNITS: u64 = 15;

pub(super) struct Placed {
    engine: Live,
    /// By seat, the blocks that have started and are not running.
    resting: BTreeMap<usize, Resident>,
    /// When each of those goes on, unless it spins. The second number keeps ties in order.
    due: BinaryHeap<Reverse<(Ps, u64, usize)>>,
    pauses: u64,
    /// The seats that spin on each place.
    watchers: BTreeMap<Polled, Vec<usize>>,
    now_ps: Ps,
    spare: Vec<Block>,
    /// For each block that has started, in the order of their indices.
    pub times: Vec<Ps>,
    pub end_ps: Ps,
    /// Of the blocks that have ended.
    pub work: BlockWork,
}

pub(super) struct Resident {
    pub block: Block,
    seat: usize,
    /// The time of its work so far, and when that has passed.
    worked_ps: Ps,
    ready_ps: Ps,
    is_spinning: bool,
}

impl Placed {
    pub fn new(engine: Live) -> Self {
        Self {
            engine,
            resting: BTreeMap::new(),
            due: BinaryHeap::new(),
            pauses: 0,
            watchers: BTreeMap::new(),
            now_ps: 0,
            spare: Vec::new(),
            times: Vec::new(),
            end_ps: 0,
            work: BlockWork::default(),
        }
    }

    /// The block that is next in time. `None` if all have ended, or all that can start spin.
    pub fn next(&mut self, context: &mut Context) -> Result<Option<Resident>, Overrun> {
        context.machine.budget.spend(EVENT_UNITS);
        let due_ps = self.due.peek().map_or(Ps::MAX, |due| due.0.0);
        if let Some(start) = self.engine.next_start(due_ps)? {
            let mut block = self.spare.pop().unwrap_or_default();
            block.start(context, start.block, start.sm, start.at_ps);
            self.now_ps = start.at_ps;
            self.times
                .resize(self.times.len().max(start.block as usize + 1), 0);
            return Ok(Some(Resident {
                block,
                seat: start.seat,
                worked_ps: 0,
                ready_ps: start.at_ps,
                is_spinning: false,
            }));
        }
        let Some(Reverse((now_ps, _, seat))) = self.due.pop() else {
            return Ok(None);
        };
        if now_ps > MAX_TIME_PS {
            return Err(Overrun::Time);
        }
        self.now_ps = now_ps;
        let mut resident = self.resting.remove(&seat);
        if let Some(resident) = &mut resident {
            resident.block.resume(context.grid, now_ps);
        }
        Ok(resident)
    }

    /// Takes back a block that has run as far as it can for now.
    pub fn rest(
        &mut self,
        mut resident: Resident,
        rest: Rest,
        hardware: &mut Hardware,
        context: &mut Context,
    ) {
        let work = resident.block.work(hardware.crowd.blocks);
        let worked_ps = hardware
            .time_ps(work, resident.block.index())
            .min(MAX_TIME_PS);
        resident.ready_ps = self.now_ps + worked_ps.saturating_sub(resident.worked_ps).max(1);
        resident.worked_ps = resident.worked_ps.max(worked_ps);
        let Resident { seat, ready_ps, .. } = resident;
        if std::mem::take(&mut context.grid.has_stored) {
            self.wake(context.machine);
        }
        self.times[resident.block.index() as usize] = ready_ps - resident.block.start_ps();
        self.end_ps = self.end_ps.max(ready_ps);
        match rest {
            Rest::Ended => {
                self.work = self.work + work;
                self.engine.end(seat, ready_ps);
                return self.spare.push(resident.block);
            }
            Rest::Pauses => self.schedule(seat, ready_ps),
            Rest::Spins => {
                resident.is_spinning = true;
                for polled in resident.block.polled() {
                    let seats = self.watchers.entry(polled).or_default();
                    seats.extend((seats.last() != Some(&seat)).then_some(seat));
                }
            }
        }
        self.resting.insert(seat, resident);
    }

    fn schedule(&mut self, seat: usize, at_ps: Ps) {
        self.pauses += 1;
        self.due.push(Reverse((at_ps, self.pauses, seat)));
    }

    fn wake(&mut self, machine: &mut Machine) {
        machine
            .budget
            .spend(self.watchers.len() as u64 * POLLED_UNITS);
        let mut woken = Vec::new();
        self.watchers.retain(|polled, seats| {
            let has_changed = polled.has_changed(&machine.memory);
            if has_changed {
                woken.append(seats);
            }
            !has_changed
        });
        for seat in woken {
            if let Some(resident) = self.resting.get_mut(&seat)
                && std::mem::take(&mut resident.is_spinning)
            {
                let at_ps = resident.ready_ps.max(self.now_ps + NOTICE_PS);
                self.schedule(seat, at_ps);
            }
        }
    }

    /// The blocks that have started and not ended, by index.
    pub fn unfinished(&self) -> Vec<&Block> {
        let mut blocks: Vec<_> = self.resting.values().map(|it| &it.block).collect();
        blocks.sort_by_key(|block| block.index());
        blocks
    }
}
