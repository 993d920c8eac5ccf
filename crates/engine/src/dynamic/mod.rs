//! The scheduler from Fermi on: each block goes to the SM with the most room, as soon as one has.

mod claims;
mod head;
mod homes;
mod in_place;
mod obstacles;
mod rooms;

use blockwave_base::Ps;
use blockwave_trace::Rule;

use self::claims::Claims;
use self::head::Head;
use crate::bits::set_bits;
use crate::chip::{Chip, Choice};
use crate::plan::Plan;
use crate::queue::Queue;
use crate::tie_order::tie_order;

pub(crate) use self::in_place::Leeway;

#[derive(Clone, Debug)]
pub(crate) struct Dynamic {
    sm_by_rank: Vec<u32>,
    rank_by_sm: Vec<usize>,
    heads: Vec<Head>,
    /// For each SM, a bit for each head that may place blocks on it.
    heads_by_sm: Vec<u64>,
    /// A bit for each head whose wait may have another cause than was last written down.
    heads_with_news: u64,
    /// For each process.
    claims: Vec<Option<Claims>>,
    /// The ranks that the rest of an opening burst goes to, the last block's first.
    burst: Vec<usize>,
    streak: Option<Streak>,
    /// Refills since the GPU was last full, up to one for each slot.
    refills_behind: u32,
    /// When the dispatcher can hand out its next block.
    free_at_ps: Ps,
    /// Whether a block has room and waits only for the dispatcher.
    has_backlog: bool,
    /// Since when one has, without a break.
    backlog_from_ps: Option<Ps>,
    last_served_process: usize,
}

/// What a repeat of the steady state must find the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dispatcher {
    busy_ps: Ps,
    last_served_process: usize,
    streak: Option<Streak>,
    refills_behind: u32,
}

/// Blocks of one launch that have just gone to the same SM, one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Streak {
    launch: usize,
    rank: usize,
    blocks: u32,
}

impl Dynamic {
    pub fn new(plan: &Plan) -> Self {
        let sm_by_rank = tie_order(plan);
        let mut rank_by_sm = vec![0; sm_by_rank.len()];
        for (rank, &sm) in sm_by_rank.iter().enumerate() {
            rank_by_sm[sm as usize] = rank;
        }
        Self {
            heads_by_sm: vec![0; sm_by_rank.len()],
            sm_by_rank,
            rank_by_sm,
            heads: Vec::new(),
            heads_with_news: 0,
            claims: (0..plan.processes.len())
                .map(|process| Claims::new(plan, process))
                .collect(),
            burst: Vec::new(),
            streak: None,
            refills_behind: 0,
            free_at_ps: 0,
            has_backlog: false,
            backlog_from_ps: None,
            last_served_process: plan.processes.len() - 1,
        }
    }

    #[inline]
    pub fn next_event_ps(&self) -> Ps {
        if self.has_backlog {
            self.free_at_ps
        } else {
            Ps::MAX
        }
    }

    pub fn set_heads(&mut self, plan: &Plan, chip: &mut Chip, queue: &mut Queue, heads: &[usize]) {
        // What one client may use can depend on its claims, and on the clients ahead of it.
        let clients_interact = plan.processes.len() > 1
            && (plan.floorplan.is_some() || plan.design.quirks.waiting_clients_hold_sms);
        if !clients_interact && self.heads.iter().map(|head| &head.launch).eq(heads) {
            return;
        }
        let mut before = std::mem::take(&mut self.heads);
        for &launch in heads {
            let kept = before.iter().position(|head| head.launch == launch);
            chip.prepare(plan, queue, launch, 1);
            self.heads.push(match kept {
                Some(kept) => before.swap_remove(kept),
                None => Head::new(plan, launch, &queue.launches[launch], &self.rank_by_sm),
            });
        }
        self.heads.iter_mut().for_each(|head| head.holder = None);
        self.heads_with_news = u64::MAX.unbounded_shr(u64::BITS - heads.len() as u32);
        self.heads_by_sm.fill(0);
        if !heads.is_empty() {
            (0..chip.sms.len()).for_each(|sm| self.share_out(plan, chip, sm));
        }
    }

    #[inline]
    pub fn sm_changed(&mut self, plan: &Plan, chip: &Chip, sm: usize) {
        self.heads_with_news |= self.heads_by_sm[sm];
        for position in set_bits(self.heads_by_sm[sm]) {
            self.heads[position].look_at(plan, chip, sm, self.rank_by_sm[sm]);
        }
    }

    /// Decides which heads may place blocks on an SM.
    fn share_out(&mut self, plan: &Plan, chip: &Chip, sm: usize) {
        let (rank, mut holder) = (self.rank_by_sm[sm], None);
        for (position, head) in self.heads.iter_mut().enumerate() {
            let is_allowed = match &self.claims[head.process] {
                Some(claims) => claims.allow(sm),
                None if let Some(homes) = &head.homes => homes.include(rank),
                None => plan.processes[head.process].sms[sm],
            };
            if is_allowed && holder.is_none() {
                head.look_at(plan, chip, sm, rank);
                self.heads_by_sm[sm] |= 1 << position;
                holder =
                    (plan.design.quirks.waiting_clients_hold_sms).then_some((position, head.id));
            } else {
                head.keep_off(sm, rank, holder.filter(|_| is_allowed));
            }
        }
    }

    /// Writes down why each head still waits, once nothing more can be placed at this instant.
    #[inline]
    pub fn note_waits(&mut self, plan: &Plan, queue: &mut Queue, now_ps: Ps) {
        self.backlog_from_ps = self
            .has_backlog
            .then(|| self.backlog_from_ps.unwrap_or(now_ps));
        for position in set_bits(std::mem::take(&mut self.heads_with_news)) {
            self.heads[position].note_wait(plan, queue, now_ps);
        }
    }

    /// For each client that claimed its SMs, whether it may use each SM, and its most GPCs.
    pub fn claimed_sms(&self, plan: &Plan) -> Vec<Option<(Vec<bool>, u32)>> {
        Claims::completed(&self.claims, plan)
    }

    /// Places one block or one cluster, if one can be placed now, and gives the last seat taken.
    pub fn place_next(
        &mut self,
        plan: &Plan,
        chip: &mut Chip,
        queue: &mut Queue,
        now_ps: Ps,
    ) -> Option<usize> {
        self.has_backlog = false;
        let Some((position, best_rank)) = self.choose() else {
            (self.streak, self.refills_behind) = (None, 0);
            return None;
        };
        let launch = &queue.launches[self.heads[position].launch];
        // A kernel fills the room that it finds in one burst. Only later blocks go one by one.
        let is_refill = launch.start_ps.is_some_and(|start_ps| start_ps < now_ps);
        if is_refill {
            if now_ps < self.free_at_ps {
                self.has_backlog = true;
                return None;
            }
            self.free_at_ps = now_ps + plan.design.overheads.dispatch_ps;
        }
        self.last_served_process = launch.process;
        if let Some(homes) = &self.heads[position].homes {
            let ranks = homes.best(&self.heads[position].rooms);
            let others = u64::from(is_refill) * (ranks.len() as u64 - 1);
            self.free_at_ps += others * plan.design.overheads.dispatch_ps;
            let place =
                |rank| self.place(plan, chip, queue, (position, rank, Rule::Cluster), now_ps);
            return ranks
                .into_iter()
                .map(place)
                .fold(None, |_, seat| Some(seat));
        }
        if launch.start_ps.is_none() {
            self.plan_burst(plan, launch.unplaced);
        }
        // Streaks were fitted to timed blocks. Real timings of kernels with work fit better without.
        let is_timed = plan.kernels[launch.kernel].paced_blocks() == 0;
        // They even nothing out, so on a GPU that never fills they would prevent a steady state.
        let is_recent = self.refills_behind < plan.gpu.sm_count * plan.gpu.limits.blocks_per_sm;
        let (rank, rule) = match (self.burst.pop(), plan.design.quirks.refills_in_a_row) {
            (Some(rank), _) => (rank, Rule::Burst),
            (_, Some(most)) if is_refill && is_timed && is_recent => {
                self.refills_behind += 1;
                (self.extend_streak(position, best_rank, most), Rule::Streak)
            }
            _ => (best_rank, Rule::MostRoom),
        };
        Some(self.place(plan, chip, queue, (position, rank, rule), now_ps))
    }

    /// Starts the next block of the head at a position, on the SM of a rank.
    #[inline]
    fn place(
        &mut self,
        plan: &Plan,
        chip: &mut Chip,
        queue: &mut Queue,
        (position, rank, rule): (usize, usize, Rule),
        now_ps: Ps,
    ) -> usize {
        let launch = &queue.launches[self.heads[position].launch];
        let (log, sm) = (launch.logs.start, self.sm_by_rank[rank] as usize);
        let ready_ps = launch.rank.map_or(0, |rank| rank.ready_ps);
        let credit_from_ps = self.backlog_from_ps.unwrap_or(now_ps).max(ready_ps + 1);
        let seat = chip.place(
            plan,
            queue,
            log,
            Choice {
                sm,
                rule,
                credit_from_ps,
            },
            now_ps,
        );
        self.sm_changed(plan, chip, sm);
        let claims = self.claims[self.last_served_process].as_mut();
        queue.changed |= claims.is_some_and(|claims| claims.claim(sm));
        seat
    }

    /// The rank for a refill: the last one again if it has had fewer than `most`, or else the best.
    fn extend_streak(&mut self, position: usize, best_rank: usize, most: u32) -> usize {
        let Head {
            launch, ref rooms, ..
        } = self.heads[position];
        let goes_on =
            |it: &Streak| it.launch == launch && it.blocks < most && rooms.room(it.rank) > 0;
        let (rank, blocks) =
            (self.streak.filter(goes_on)).map_or((best_rank, 1), |it| (it.rank, it.blocks + 1));
        self.streak = Some(Streak {
            launch,
            rank,
            blocks,
        });
        rank
    }

    /// A GPU with GPCs first chooses the SMs for a kernel's opening burst, by most room, and then gives
    /// out the block indices GPC by GPC.
    fn plan_burst(&mut self, plan: &Plan, blocks: u64) {
        let (Some(floorplan), [head]) = (&plan.floorplan, &self.heads[..]) else {
            return;
        };
        if self.claims[head.process].is_some() {
            return;
        }
        let mut rooms = head.rooms.clone();
        let most_room = rooms.best().map_or(0, |rank| rooms.room(rank));
        let choose = |_| {
            let rank = rooms.best()?;
            let room = rooms.room(rank);
            rooms.set(rank, room - 1);
            Some(
                floorplan
                    .numbering_key((most_room - room) as usize, self.sm_by_rank[rank] as usize),
            )
        };
        let mut chosen: Vec<_> = (0..blocks).map_while(choose).collect();
        chosen.sort_unstable();
        self.burst
            .extend(chosen.iter().rev().map(|&(_, sm)| self.rank_by_sm[sm]));
    }

    /// A kernel leaves an SM to any kernel ahead of it that has room there too. Clients that don't
    /// compete for an SM take turns at the dispatcher.
    fn choose(&self) -> Option<(usize, usize)> {
        let able = self
            .heads
            .iter()
            .enumerate()
            .filter_map(|(position, head)| {
                let rank = head.best()?;
                let ahead = &self.heads[..position];
                (ahead.iter().all(|other| other.rooms.room(rank) == 0)).then_some((position, rank))
            });
        able.min_by_key(|&(position, _)| {
            let process = self.heads[position].process;
            (process <= self.last_served_process, process)
        })
    }

    pub fn dispatcher(&self, now_ps: Ps) -> Dispatcher {
        Dispatcher {
            busy_ps: self.free_at_ps.saturating_sub(now_ps),
            last_served_process: self.last_served_process,
            streak: self.streak,
            refills_behind: self.refills_behind,
        }
    }

    pub fn jump(&mut self, by_ps: Ps) {
        self.free_at_ps += by_ps;
    }
}
