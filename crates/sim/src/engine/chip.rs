//! The SMs and the blocks on them, from placement to release.

use super::items::ItemDraws;
use super::paced::Paced;
use super::queue::Queue;
use super::sm::Sm;
use super::timers::Timers;
use crate::Ps;
use crate::plan::{EMPTY_BLOCK_PS, KernelPlan, Plan, Timing};
use crate::trace::{BlockLog, StoredRun, UNFINISHED};

#[derive(Clone, Debug)]
pub(super) struct Chip {
    pub sms: Vec<Sm>,
    /// A bit for each slot of each SM.
    pub taken_slots: Vec<u64>,
    /// Every slot of every SM, at SM × `slots_per_sm` + slot.
    pub lanes: Vec<Lane>,
    pub logs: Vec<BlockLog>,
    pub timers: Timers,
    pub paced: Paced,
    pub resident: u64,
    pub spinning: u64,
    /// Blocks simulated one by one so far.
    pub stored: u64,
    /// The most slots that one SM has had in use.
    pub most_slots: u32,
    slots_per_sm: usize,
}

/// The block in a slot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lane {
    pub sm: u16,
    pub slot: u16,
    pub log: u32,
    /// Position among the log's stored runs.
    pub record: u32,
    pub phase: Phase,
    /// When its timer fires, if it has one.
    pub due_ps: Ps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Phase {
    #[default]
    Free,
    /// Its end is known, and the timer frees its room.
    Timed,
    /// It waits for a flag.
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
            sms: vec![Sm::new(&plan.gpu, plan.scenario.arithmetic); sm_count],
            taken_slots: vec![0; sm_count],
            lanes: vec![Lane::default(); sm_count * slots_per_sm],
            logs: Vec::new(),
            timers: Timers::new(sm_count * slots_per_sm),
            paced: Paced::default(),
            resident: 0,
            spinning: 0,
            stored: 0,
            most_slots: 0,
            slots_per_sm,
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
        launch.met_carve_out = (self.sms.iter()).any(|sm| sm.refuses_carve_out(&kernel.footprint));
        if let Timing::Drawn { items, per_sm, .. } = kernel.timing {
            let process = &plan.processes[kernel.process];
            launch.draws = Some(ItemDraws::new(kernel.blocks, items, per_sm, process));
        }
    }

    /// Starts a log's next block in the lowest free slot of an SM that has room, and gives its lane.
    pub fn place(
        &mut self,
        plan: &Plan,
        queue: &mut Queue,
        log: usize,
        sm: usize,
        now: Ps,
    ) -> usize {
        let index = self.logs[log].launch;
        let kernel = &plan.kernels[queue.launches[index].kernel];
        let block = self.logs[log].next_block();
        let slot = self.taken_slots[sm].trailing_ones();
        let lane = sm * self.slots_per_sm + slot as usize;
        self.taken_slots[sm] |= 1 << slot;
        self.sms[sm].admit(slot as usize, &kernel.footprint);
        self.most_slots = self.most_slots.max(slot + 1);
        self.resident += 1;
        self.stored += 1;
        self.lanes[lane] = Lane {
            sm: sm as u16,
            slot: slot as u16,
            log: log as u32,
            record: self.logs[log].runs.len() as u32,
            phase: Phase::Spinning,
            due_ps: Ps::MAX,
        };
        self.logs[log].runs.push(StoredRun {
            start_ps: now,
            end_ps: UNFINISHED,
            sm: sm as u16,
            slot: slot as u16,
        });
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
                Some(time_ps) => self.end_at(kernel, lane, now + time_ps),
                None if matches!(kernel.timing, Timing::Work(_)) => {
                    self.lanes[lane].phase = Phase::Paced;
                    self.paced
                        .add(plan, index, queue.launches[index].kernel, sm, lane);
                }
                None => self.draw_item(plan, queue, lane, None, now),
            },
        }
        lane
    }

    /// Handles what is due, up to the next block that frees its room, and gives its SM and its end.
    pub fn release_next(
        &mut self,
        plan: &Plan,
        queue: &mut Queue,
        now_ps: Ps,
    ) -> Option<(usize, Ps)> {
        loop {
            let lane = self.timers.pop_due(now_ps)?;
            let Lane { sm, slot, log, .. } = self.lanes[lane];
            if let Phase::OnItem(item) = self.lanes[lane].phase {
                self.draw_item(plan, queue, lane, Some(item), now_ps);
                continue;
            }
            let (sm, index) = (usize::from(sm), self.logs[log as usize].launch);
            let kernel = &plan.kernels[queue.launches[index].kernel];
            self.sms[sm].release(slot.into(), &kernel.footprint);
            self.taken_slots[sm] &= !(1 << slot);
            self.lanes[lane].phase = Phase::Free;
            self.resident -= 1;
            queue.block_left(plan, index, now_ps);
            return Some((sm, now_ps - kernel.refill_ps));
        }
    }

    /// Ends the blocks whose work is done.
    pub fn end_paced(&mut self, plan: &Plan, now_ps: Ps) {
        for (kernel, lane) in self.paced.advance(now_ps) {
            self.end_at(&plan.kernels[kernel], lane, now_ps);
        }
    }

    /// The size of its logs, counted in stored blocks.
    pub fn memory_in_blocks(&self) -> u64 {
        let per_log = size_of::<BlockLog>().div_ceil(size_of::<StoredRun>());
        self.stored + (self.logs.len() * per_log) as u64
    }

    /// The lanes that hold a block.
    pub fn taken_lanes(&self) -> impl Iterator<Item = usize> {
        (self.taken_slots.iter().enumerate()).flat_map(move |(sm, &slots)| {
            let rest = |slots: &u64| Some(slots & slots.wrapping_sub(1));
            std::iter::successors(Some(slots), rest)
                .take_while(|&slots| slots != 0)
                .map(move |slots| sm * self.slots_per_sm + slots.trailing_zeros() as usize)
        })
    }

    fn end_at(&mut self, kernel: &KernelPlan, index: usize, end_ps: Ps) {
        let lane = &mut self.lanes[index];
        self.logs[lane.log as usize].runs[lane.record as usize].end_ps = end_ps;
        lane.phase = Phase::Timed;
        lane.due_ps = end_ps + kernel.refill_ps;
        self.timers.set(index, lane.due_ps);
    }

    fn set_flag(&mut self, plan: &Plan, queue: &mut Queue, index: usize, now_ps: Ps) {
        queue.launches[index].flag_ps = Some(now_ps);
        queue.changed = true;
        let kernel = &plan.kernels[queue.launches[index].kernel];
        for lane in self.taken_lanes().collect::<Vec<_>>() {
            let Lane { log, record, .. } = self.lanes[lane];
            let log = &self.logs[log as usize];
            if self.lanes[lane].phase == Phase::Spinning && log.launch == index {
                let time_ps = kernel.set_time_ps(log.block_of(record as usize, 0));
                self.spinning -= 1;
                self.end_at(kernel, lane, now_ps + time_ps.unwrap_or(EMPTY_BLOCK_PS));
            }
        }
    }

    fn draw_item(&mut self, plan: &Plan, queue: &mut Queue, at: usize, done: Option<u32>, now: Ps) {
        let lane = &mut self.lanes[at];
        let log = &self.logs[lane.log as usize];
        let launch = &mut queue.launches[log.launch];
        let block = log.block_of(lane.record as usize, 0);
        let item =
            (launch.draws.as_mut()).and_then(|draws| draws.draw(block, lane.sm.into(), done));
        let kernel = &plan.kernels[launch.kernel];
        match item.zip(kernel.timing.times()) {
            Some((item, times)) => {
                lane.phase = Phase::OnItem(item);
                lane.due_ps = now + plan.overheads.atomic_ps + times.at(item.into());
                self.timers.set(at, lane.due_ps);
            }
            None if done.is_some() => self.end_at(kernel, at, now),
            None => self.end_at(kernel, at, now + EMPTY_BLOCK_PS),
        }
    }
}
