//! The scheduler from Fermi on: each block goes to the SM with the most room, as soon as one has.

mod in_place;

pub(super) use in_place::Leeway;

use super::chip::Chip;
use super::claims::Claims;
use super::floorplan::Floorplan;
use super::queue::Queue;
use super::rooms::Rooms;
use super::sm::Snags;
use super::tie_order::tie_order;
use crate::Ps;
use crate::plan::Plan;

#[derive(Clone, Debug)]
pub(super) struct Dynamic {
    sm_by_rank: Vec<u32>,
    rank_by_sm: Vec<usize>,
    heads: Vec<Head>,
    floorplan: Option<Floorplan>,
    /// For each process.
    pub claims: Vec<Option<Claims>>,
    /// The ranks that the rest of an opening burst goes to, the last block's first.
    burst: Vec<usize>,
    streak: Option<Streak>,
    /// Refills since the GPU was last full, up to one for each slot.
    refills_behind: u32,
    /// When the dispatcher can hand out its next block.
    free_at_ps: Ps,
    /// Whether a block has room and waits only for the dispatcher.
    has_backlog: bool,
    last_served_process: usize,
}

/// What a repeat of the steady state must find the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct State {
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

/// A kernel at the head of its process's queue.
#[derive(Clone, Debug)]
struct Head {
    launch: usize,
    kernel: usize,
    process: usize,
    rooms: Rooms,
    snags: Snags,
}

impl Dynamic {
    pub fn new(plan: &Plan) -> Self {
        let sm_by_rank = tie_order(&plan.gpu);
        let mut rank_by_sm = vec![0; sm_by_rank.len()];
        for (rank, &sm) in sm_by_rank.iter().enumerate() {
            rank_by_sm[sm as usize] = rank;
        }
        Self {
            sm_by_rank,
            rank_by_sm,
            heads: Vec::new(),
            floorplan: Floorplan::of(&plan.gpu),
            claims: (0..plan.processes.len())
                .map(|process| Claims::new(plan, process))
                .collect(),
            burst: Vec::new(),
            streak: None,
            refills_behind: 0,
            free_at_ps: 0,
            has_backlog: false,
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
        let mut before = std::mem::take(&mut self.heads);
        let mut has_new = false;
        for &launch in heads {
            if let Some(kept) = before.iter().position(|head| head.launch == launch) {
                self.heads.push(before.swap_remove(kept));
                continue;
            }
            chip.prepare(plan, queue, launch, 1);
            self.heads.push(Head {
                launch,
                kernel: queue.launches[launch].kernel,
                process: queue.launches[launch].process,
                rooms: Rooms::new(chip.sms.len()),
                snags: Snags::default(),
            });
            has_new = true;
        }
        // On the H100, what one client may use depends on the clients ahead of it.
        if has_new || (self.floorplan.is_some() && plan.processes.len() > 1) {
            for sm in 0..chip.sms.len() {
                self.sm_changed(plan, chip, sm);
            }
        }
    }

    /// Measured on the H100: a client's waiting kernel holds back those behind it on every SM that it
    /// may use, even where only theirs would fit.
    pub fn sm_changed(&mut self, plan: &Plan, chip: &Chip, sm: usize) {
        let mut is_held = false;
        for head in &mut self.heads {
            let is_allowed = !is_held
                && match &self.claims[head.process] {
                    Some(claims) => claims.allow(sm),
                    None => plan.processes[head.process].sms[sm],
                };
            is_held |= is_allowed && self.floorplan.is_some();
            let block = &plan.kernels[head.kernel].footprint;
            let room = if is_allowed {
                chip.sms[sm].room(block)
            } else {
                0
            };
            if is_allowed && room == 0 {
                chip.sms[sm].note_snags(block, &mut head.snags);
            }
            head.rooms.set(self.rank_by_sm[sm], room);
        }
    }

    /// Places one block, if one can be placed now, and gives its lane.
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
        let launch = &mut queue.launches[self.heads[position].launch];
        launch.snags = self.heads[position].snags;
        // A kernel fills the room that it finds in one burst. Only later blocks go one by one.
        let is_refill = launch.start_ps.is_some_and(|start_ps| start_ps < now_ps);
        if is_refill {
            if now_ps < self.free_at_ps {
                self.has_backlog = true;
                return None;
            }
            self.free_at_ps = now_ps + plan.overheads.dispatch_ps;
        }
        if launch.start_ps.is_none() {
            self.plan_burst(launch.unplaced);
        }
        self.last_served_process = launch.process;
        // Streaks were fitted to timed blocks. Real timings of kernels with work fit better without.
        let is_timed = plan.kernels[launch.kernel].paced_blocks() == 0;
        // They even nothing out, so on a GPU that never fills they would prevent a steady state.
        let is_recent = self.refills_behind < plan.gpu.sm_count * plan.gpu.limits.blocks_per_sm;
        let rank = match self.burst.pop() {
            Some(rank) => rank,
            None if self.floorplan.is_some() && is_refill && is_timed && is_recent => {
                self.refills_behind += 1;
                self.extend_streak(position, best_rank)
            }
            None => best_rank,
        };
        let (log, sm) = (launch.logs.start, self.sm_by_rank[rank] as usize);
        let lane = chip.place(plan, queue, log, sm, now_ps);
        self.sm_changed(plan, chip, sm);
        let claims = self.claims[self.last_served_process].as_mut();
        queue.changed |= claims.is_some_and(|claims| claims.claim(sm));
        Some(lane)
    }

    /// The rank for a refill on the H100: the last one again if it may be, or else the best.
    fn extend_streak(&mut self, position: usize, best_rank: usize) -> usize {
        let Head {
            launch, ref rooms, ..
        } = self.heads[position];
        let goes_on = |it: &Streak| {
            it.launch == launch
                && it.blocks < Floorplan::REFILLS_IN_A_ROW
                && rooms.room(it.rank) > 0
        };
        let (rank, blocks) =
            (self.streak.filter(goes_on)).map_or((best_rank, 1), |it| (it.rank, it.blocks + 1));
        self.streak = Some(Streak {
            launch,
            rank,
            blocks,
        });
        rank
    }

    /// The H100 first chooses the SMs for a kernel's opening burst, by most room, and then gives out
    /// the block indices GPC by GPC.
    fn plan_burst(&mut self, blocks: u64) {
        let (Some(floorplan), [head]) = (&self.floorplan, &self.heads[..]) else {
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
                let rank = head.rooms.best()?;
                let ahead = &self.heads[..position];
                (ahead.iter().all(|other| other.rooms.room(rank) == 0)).then_some((position, rank))
            });
        able.min_by_key(|&(position, _)| {
            let process = self.heads[position].process;
            (process <= self.last_served_process, process)
        })
    }

    pub fn state(&self, now_ps: Ps) -> State {
        State {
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
