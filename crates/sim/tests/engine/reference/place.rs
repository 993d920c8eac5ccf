//! The naive engine's three schedulers.

use std::cmp::Reverse;

use blockwave_sim::overheads::Switching;
use blockwave_sim::scenario::{ItemSchedule, Scheduler};

use super::work::Progress;
use super::{Block, Naive, h100_chip, sm};

impl Naive<'_> {
    /// Whether it placed anything.
    pub(super) fn place(&mut self, context: usize, is_draining: bool) -> bool {
        let heads = self.heads(context, is_draining);
        match self.setting.scheduler() {
            Scheduler::Dynamic => self.place_on_most_room(context, &heads),
            Scheduler::Batch => self.deal(context, &heads, self.setting.gpu().sm_count),
            Scheduler::BatchPerTpc => self.deal(context, &heads, self.setting.gpu().sms_per_tpc),
        }
    }

    fn heads(&self, context: usize, is_draining: bool) -> Vec<usize> {
        let (gpu, kernels) = (self.setting.gpu(), self.setting.kernels());
        let stops_blocks = self.setting.overheads().switching == Switching::BetweenBlocks;
        if is_draining && stops_blocks && !self.blocks_of(context).any(|it| self.is_spinning(it)) {
            return Vec::new();
        }
        let may_start =
            !is_draining && self.resident_kernels(context) < gpu.limits.resident_kernels as usize;
        let mut ready: Vec<usize> = (self.launches_of(context))
            .filter(|&it| self.launches[it].ready_ps.is_some() && self.runs[it].contains(&None))
            .filter(|&it| may_start || self.launches[it].start_ps.is_some())
            .collect();
        ready.sort_by_key(|&it| {
            let priority = kernels[it].priority * i32::from(gpu.capability.at_least(3, 5));
            (
                priority,
                self.launches[it].ready_ps,
                self.launches[it].host_ps,
            )
        });
        let first_of = |process: usize| ready.iter().find(|&&it| kernels[it].process == process);
        let heads = ready
            .iter()
            .filter(|it| first_of(kernels[**it].process) == Some(it));
        heads.copied().collect()
    }

    fn place_on_most_room(&mut self, context: usize, heads: &[usize]) -> bool {
        let rooms: Vec<_> = (0..heads.len())
            .map(|position| self.rooms(heads, position))
            .collect();
        let able = heads.iter().enumerate().filter_map(|(position, &head)| {
            let (rank, &(sm, room)) =
                (rooms[position].iter().enumerate()).min_by_key(|it| Reverse(it.1.1))?;
            let is_taken = rooms[..position].iter().any(|ahead| ahead[rank].1 > 0);
            (room > 0 && !is_taken).then_some((head, sm, &rooms[position]))
        });
        let process = |launch: usize| Some(self.setting.kernels()[launch].process);
        let last_served = self.contexts[context].last_served;
        let Some((head, mut sm, rooms)) =
            able.min_by_key(|it| (process(it.0) <= last_served, process(it.0)))
        else {
            self.contexts[context].refills = h100_chip::Refills::default();
            return false;
        };
        let served = process(head);
        let own = &mut self.contexts[context];
        if self.launches[head]
            .start_ps
            .is_some_and(|at_ps| at_ps < own.clock_ps)
        {
            if own.clock_ps < own.dispatcher_free_ps {
                return false;
            }
            own.dispatcher_free_ps = own.clock_ps + self.setting.overheads().dispatch_ps;
            sm = self.refilled_sm(head, sm, rooms);
        }
        self.contexts[context].last_served = served;
        let burst = self.burst(head, rooms.clone()).filter(|_| heads.len() == 1);
        for sm in burst.unwrap_or(vec![sm]) {
            let block = self.runs[head].iter().position(Option::is_none);
            self.start(head, block.expect("a head has blocks"), sm);
        }
        true
    }

    /// Each SM, in the order of ties, with its room for one of the heads.
    fn rooms(&self, heads: &[usize], position: usize) -> Vec<(u32, usize)> {
        let mut sms = self.sms_in_order();
        sms.sort_by_key(|&sm| !self.is_h100() || h100_chip::gpc(sm).is_some());
        let room = |sm: u32| match self.is_h100()
            && heads[..position].iter().any(|&it| self.may_use(it, sm))
        {
            true => (sm, 0),
            false => (sm, self.room(heads[position], sm)),
        };
        sms.into_iter().map(room).collect()
    }

    /// Deals to the first group of `size` SMs that has drained and can take something.
    fn deal(&mut self, context: usize, heads: &[usize], size: u32) -> bool {
        let now = Some(self.contexts[context].clock_ps);
        let groups = 0..self.setting.gpu().sm_count.div_ceil(size);
        for group in groups.clone() {
            let mut sms = self.sms_in_order();
            sms.retain(|sm| sm / size == group);
            let is_empty = self.blocks_of(context).all(|it| !sms.contains(&it.sm));
            if !is_empty && self.contexts[context].dealt_ps[sms[0] as usize] != now {
                continue;
            }
            for &head in heads {
                let process = &self.setting.processes()[self.setting.kernels()[head].process];
                let may_use = |group: &u32| (0..size).any(|sm| process.may_use(group * size + sm));
                let own: Vec<u32> = groups.clone().filter(may_use).collect();
                let before = self.blocks.len();
                for &sm in sms.iter().cycle().take(sms.len() * 32) {
                    let mut blocks = 0..self.runs[head].len();
                    let next = blocks
                        .find(|&it| self.runs[head][it].is_none() && own[it % own.len()] == group);
                    if let Some(block) = next.filter(|_| self.room(head, sm) > 0) {
                        self.start(head, block, sm);
                    }
                }
                if self.blocks.len() > before {
                    self.contexts[context].dealt_ps[sms[0] as usize] = now;
                    return true;
                }
            }
        }
        false
    }

    fn start(&mut self, launch: usize, block: usize, sm: u32) {
        let (context, index) = (self.context_of(launch), block as u64);
        let (written, kernel) = (self.written(launch), &self.setting.kernels()[launch]);
        let is_free = |slot: &usize| {
            self.blocks_of(context)
                .all(|it| (it.sm, it.slot) != (sm, *slot))
        };
        let schedule = written.items.map(|items| items.schedule);
        let draws = matches!(schedule, Some(ItemSchedule::Atomic | ItemSchedule::PerSm));
        let items = (index..written.items.map_or(index + 1, |items| items.count))
            .step_by(kernel.grid.count() as usize)
            .filter(|_| !draws);
        self.blocks.push(Block {
            launch,
            index,
            sm,
            slot: (0..).find(is_free).expect("a free slot"),
            grant: sm::grant(
                self.setting.gpu(),
                &self.held(context, sm),
                self.warps_dealt(context, sm),
                kernel,
            )
            .expect("room"),
            start_ps: None,
            left_ps: items
                .map(|item| self.time_ps(launch, item))
                .sum::<u64>()
                .max(1),
            has_ended: false,
            draws_more: false,
            progress: (self.costs[launch].as_ref())
                .and_then(|cost| (index < cost.busy_blocks).then_some(Progress::AT_START)),
        });
        self.claimed_tpcs[kernel.process].insert(sm / 2);
        let at = self.blocks.len() - 1;
        self.blocks[at].draws_more = draws && self.draw(at);
        self.runs[launch][block] = Some((sm, None));
        let launch = &mut self.launches[launch];
        launch
            .start_ps
            .get_or_insert(self.contexts[context].clock_ps);
        launch.is_flag_set |= written.wait.is_some_and(|wait| wait.for_block == index);
    }

    fn room(&self, launch: usize, sm: u32) -> usize {
        let kernel = &self.setting.kernels()[launch];
        match self.may_use(launch, sm) {
            true => sm::room(
                self.setting.gpu(),
                self.held(self.context_of(launch), sm),
                self.warps_dealt(self.context_of(launch), sm),
                kernel,
            ),
            false => 0,
        }
    }

    fn held(&self, context: usize, sm: u32) -> Vec<sm::Grant> {
        let mut blocks: Vec<&Block> = self
            .blocks_of(context)
            .filter(|block| block.sm == sm)
            .collect();
        blocks.sort_by_key(|block| block.slot);
        blocks.iter().map(|block| block.grant.clone()).collect()
    }

    fn warps_dealt(&self, context: usize, sm: u32) -> u32 {
        let of_launch = |launch: usize| {
            let blocks = self.runs[launch].iter().flatten().filter(|run| run.0 == sm);
            blocks.count() as u32 * self.setting.kernels()[launch].occupancy.warps_per_block
        };
        self.launches_of(context).map(of_launch).sum()
    }

    fn sms_in_order(&self) -> Vec<u32> {
        let gpu = self.setting.gpu();
        let nth_of_each_tpc = |nth: u32| (nth..gpu.sm_count).step_by(gpu.sms_per_tpc as usize);
        (0..gpu.sms_per_tpc).flat_map(nth_of_each_tpc).collect()
    }
}
