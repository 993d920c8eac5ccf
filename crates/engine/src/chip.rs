//! The SMs and the blocks on them, from placement to release.

use std::collections::VecDeque;

use blockwave_base::Ps;
use blockwave_trace::{BlockLog, Rule, StoredRun, UNFINISHED};

use crate::bits::set_bits;
use crate::items::ItemDraws;
use crate::paced::Paced;
use crate::plan::{EMPTY_BLOCK_PS, KernelPlan, Plan};
use crate::queue::Queue;
use crate::sm::Sm;
use crate::timers::Timers;
use crate::workload::Timing;

#[derive(Clone, Debug)]
pub(crate) struct Chip {
    pub sms: Vec<Sm>,
    /// A bit for each slot of each SM.
    pub taken_slots: Vec<u64>,
    /// A seat is a slot as the whole chip numbers it: SM × `slots_per_sm` + slot.
    pub seats: Vec<Seat>,
    pub logs: Vec<BlockLog>,
    pub timers: Timers,
    pub paced: Paced,
    pub resident: u64,
    pub spinning: u64,
    /// Blocks simulated one by one so far.
    pub stored: u64,
    /// The most slots that one SM has had in use.
    pub most_slots: u32,
    /// The seats of live blocks that their runner has not yet been told of.
    pub started: VecDeque<usize>,
    slots_per_sm: usize,
    /// For each SM, the slot that was last freed, and when.
    last_freed: Vec<(u16, Ps)>,
    /// For each launch that may have blocks on the chip, how many each SM holds.
    blocks_by_launch: Vec<Vec<u8>>,
}

/// Where a block is to go, and why.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub sm: usize,
    pub rule: Rule,
    /// A block that has left the SM at or after this time is the one that made room.
    pub credit_from_ps: Ps,
}

/// The block in a slot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seat {
    pub sm: u16,
    pub slot: u16,
    pub log: u32,
    /// Position among the log's stored runs.
    pub record: u32,
    pub phase: Phase,
    /// When its timer fires, if it has one. In a free seat, when it last did.
    pub due_ps: Ps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    #[default]
    Free,
    /// Its end is known, and the timer frees its room.
    Timed,
    /// It waits for a flag, or it is live and its end is not known yet.
    Spinning,
    /// The timer ends this item.
    OnItem(u32),
    /// Its end depends on its neighbours.
    Paced,
}

impl Chip {
    pub fn new(plan: &Plan) -> Self {
        let sm_count = plan.gpu.sm_count as usize;
        let most_blocks: u32 = (plan.kernels.iter().map(|it| it.occupancy.blocks_per_sm)).sum();
        let slots_per_sm = most_blocks.min(plan.gpu.limits.blocks_per_sm) as usize;
        Self {
            sms: vec![Sm::new(&plan.gpu, plan.arithmetic); sm_count],
            taken_slots: vec![0; sm_count],
            seats: vec![Seat::default(); sm_count * slots_per_sm],
            logs: Vec::new(),
            timers: Timers::new(sm_count * slots_per_sm, plan.shortcuts.timer_tree),
            paced: Paced::default(),
            resident: 0,
            spinning: 0,
            stored: 0,
            most_slots: 0,
            started: VecDeque::new(),
            slots_per_sm,
            last_freed: vec![(0, 0); sm_count],
            blocks_by_launch: Vec::new(),
        }
    }

    /// Gets a launch ready to place blocks, dealt into `strands` logs.
    pub fn prepare(&mut self, plan: &Plan, queue: &mut Queue, index: usize, strands: u64) {
        let launch = &mut queue.launches[index];
        let kernel = &plan.kernels[launch.kernel];
        if !launch.logs.is_empty() {
            return;
        }
        let strands = strands.min(kernel.blocks);
        launch.logs = self.logs.len()..self.logs.len() + strands as usize;
        self.logs.extend((0..strands).map(|strand| {
            let mut log = BlockLog::new(index, strand, strands);
            if kernel.period().is_none() {
                log.runs.reserve_exact(log.left_of(kernel.blocks) as usize);
            }
            log
        }));
        self.blocks_by_launch
            .resize(self.blocks_by_launch.len().max(index + 1), Vec::new());
        self.blocks_by_launch[index] = vec![0; self.sms.len()];
        if let Timing::Drawn { items, per_sm, .. } = kernel.timing {
            let process = &plan.processes[kernel.process];
            launch.draws = Some(ItemDraws::new(kernel.blocks, items, per_sm, process));
        }
    }

    /// Starts a log's next block in the lowest free slot of an SM that has room, and gives its seat.
    pub fn place(
        &mut self,
        plan: &Plan,
        queue: &mut Queue,
        log: usize,
        choice: Choice,
        now: Ps,
    ) -> usize {
        let (sm, index) = (choice.sm, self.logs[log].launch);
        let kernel = &plan.kernels[queue.launches[index].kernel];
        let block = self.logs[log].next_block();
        let slot = self.taken_slots[sm].trailing_ones();
        let seat = sm * self.slots_per_sm + slot as usize;
        self.taken_slots[sm] |= 1 << slot;
        self.sms[sm].admit(slot as usize, &kernel.footprint);
        self.most_slots = self.most_slots.max(slot + 1);
        self.resident += 1;
        self.stored += 1;
        self.blocks_by_launch[index][sm] += 1;
        let freed = [(slot as u16, self.seats[seat].due_ps), self.last_freed[sm]];
        let after = freed
            .into_iter()
            .find(|freed| freed.1 >= choice.credit_from_ps);
        self.seats[seat] = Seat {
            sm: sm as u16,
            slot: slot as u16,
            log: log as u32,
            record: self.logs[log].runs.len() as u32,
            phase: Phase::Spinning,
            due_ps: Ps::MAX,
        };
        let (place, after_slot) = ([sm as u16, slot as u16], after.map(|freed| freed.0));
        (self.logs[log].runs).push(StoredRun::new(
            [now, UNFINISHED],
            place,
            choice.rule,
            after_slot,
        ));
        queue.block_placed(index, now);
        // The first block with no work to do ends any steady state.
        let past_work = block.checked_sub(kernel.paced_blocks());
        queue.changed |=
            kernel.paced_blocks() > 0 && past_work.is_some_and(|past| past < self.logs[log].stride);
        let unset_flag = (kernel.wait).filter(|_| queue.launches[index].flag_ps.is_none());
        match unset_flag {
            Some(wait) if block == wait.for_block => {
                self.spinning += 1;
                self.set_flag(plan, queue, index, now);
            }
            Some(wait) if block < wait.blocks => self.spinning += 1,
            _ => match kernel.set_time_ps(block) {
                Some(time_ps) => self.end_at(kernel, seat, now + time_ps),
                None if matches!(kernel.timing, Timing::Work(_)) => {
                    self.seats[seat].phase = Phase::Paced;
                    self.paced
                        .add(plan, index, queue.launches[index].kernel, sm, seat);
                }
                None if matches!(kernel.timing, Timing::Live) => self.started.push_back(seat),
                None => self.draw_item(plan, queue, seat, None, now),
            },
        }
        seat
    }

    /// Handles what is due, up to the next block that frees its room, and gives its SM and its end.
    pub fn release_next(
        &mut self,
        plan: &Plan,
        queue: &mut Queue,
        now_ps: Ps,
    ) -> Option<(usize, Ps)> {
        loop {
            let seat = self.timers.pop_due(now_ps)?;
            let Seat { sm, slot, log, .. } = self.seats[seat];
            if let Phase::OnItem(item) = self.seats[seat].phase {
                self.draw_item(plan, queue, seat, Some(item), now_ps);
                continue;
            }
            let (sm, index) = (usize::from(sm), self.logs[log as usize].launch);
            let kernel = &plan.kernels[queue.launches[index].kernel];
            self.sms[sm].release(slot.into(), &kernel.footprint);
            self.taken_slots[sm] &= !(1 << slot);
            self.seats[seat].phase = Phase::Free;
            self.resident -= 1;
            self.last_freed[sm] = (slot, now_ps);
            self.blocks_by_launch[index][sm] -= 1;
            queue.block_left(plan, index, now_ps);
            if queue.launches[index].has_ended() {
                self.blocks_by_launch[index] = Vec::new();
            }
            return Some((sm, now_ps - kernel.refill_ps));
        }
    }

    /// Ends the blocks whose work is done.
    pub fn end_paced(&mut self, plan: &Plan, now_ps: Ps) {
        for (kernel, seat) in self.paced.advance(plan, now_ps) {
            self.end_at(&plan.kernels[kernel], seat, now_ps);
        }
    }

    /// How many blocks a prepared launch has on an SM.
    #[inline]
    pub fn blocks_of(&self, launch: usize, sm: usize) -> u32 {
        self.blocks_by_launch[launch][sm].into()
    }

    /// The size of its logs, counted in stored blocks.
    pub fn memory_in_blocks(&self) -> u64 {
        let per_log = size_of::<BlockLog>().div_ceil(size_of::<StoredRun>());
        self.stored + (self.logs.len() * per_log) as u64
    }

    /// The seats that hold a block.
    pub fn taken_seats(&self) -> impl Iterator<Item = usize> {
        (self.taken_slots.iter().enumerate()).flat_map(move |(sm, &slots)| {
            set_bits(slots).map(move |slot| sm * self.slots_per_sm + slot)
        })
    }

    pub fn end_at(&mut self, kernel: &KernelPlan, index: usize, end_ps: Ps) {
        let seat = &mut self.seats[index];
        self.logs[seat.log as usize].runs[seat.record as usize].end_ps = end_ps;
        seat.phase = Phase::Timed;
        seat.due_ps = end_ps + kernel.refill_ps;
        self.timers.start(index, seat.due_ps);
    }

    fn set_flag(&mut self, plan: &Plan, queue: &mut Queue, index: usize, now_ps: Ps) {
        queue.launches[index].flag_ps = Some(now_ps);
        queue.changed = true;
        let kernel = &plan.kernels[queue.launches[index].kernel];
        for seat in self.taken_seats().collect::<Vec<_>>() {
            let Seat { log, record, .. } = self.seats[seat];
            let log = &self.logs[log as usize];
            if self.seats[seat].phase == Phase::Spinning && log.launch == index {
                let time_ps = kernel.set_time_ps(log.block_of(record as usize, 0));
                self.spinning -= 1;
                self.end_at(kernel, seat, now_ps + time_ps.unwrap_or(EMPTY_BLOCK_PS));
            }
        }
    }

    fn draw_item(&mut self, plan: &Plan, queue: &mut Queue, at: usize, done: Option<u32>, now: Ps) {
        let seat = &mut self.seats[at];
        let log = &self.logs[seat.log as usize];
        let launch = &mut queue.launches[log.launch];
        let block = log.block_of(seat.record as usize, 0);
        let item =
            (launch.draws.as_mut()).and_then(|draws| draws.draw(block, seat.sm.into(), done));
        let kernel = &plan.kernels[launch.kernel];
        match (item, &kernel.timing) {
            (Some(item), Timing::Drawn { times, .. }) => {
                seat.phase = Phase::OnItem(item);
                seat.due_ps = now + plan.design.overheads.atomic_ps + times.at(item.into());
                self.timers.start(at, seat.due_ps);
            }
            _ if done.is_some() => self.end_at(kernel, at, now),
            _ => self.end_at(kernel, at, now + EMPTY_BLOCK_PS),
        }
    }
}
