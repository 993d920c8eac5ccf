//! A kernel at the head of its process's queue: where it has room, and why it has none elsewhere.

use blockwave_base::Ps;
use blockwave_gpu::clusters::MOST_BLOCKS_PER_SM;
use blockwave_trace::Cause;

use super::homes::Homes;
use super::obstacles::{Obstacle, Obstacles};
use super::rooms::Rooms;
use crate::chip::Chip;
use crate::plan::Plan;
use crate::queue::{Launch, Queue};

#[derive(Clone, Debug)]
pub(crate) struct Head {
    pub launch: usize,
    pub id: u32,
    pub kernel: usize,
    pub process: usize,
    pub rooms: Rooms,
    /// Only for a kernel in clusters.
    pub homes: Option<Homes>,
    /// The position and id of the first head that holds an SM which this one may use.
    pub holder: Option<(usize, u32)>,
    obstacles: Obstacles,
    /// What its wait was last put down to.
    noted: Option<Obstacle>,
}

impl Head {
    pub fn new(plan: &Plan, index: usize, launch: &Launch, rank_by_sm: &[usize]) -> Self {
        let sm_count = plan.gpu.sm_count as usize;
        Self {
            launch: index,
            id: launch.id as u32,
            kernel: launch.kernel,
            process: launch.process,
            rooms: Rooms::new(sm_count, plan.shortcuts.room_sets),
            homes: Homes::new(plan, &plan.kernels[launch.kernel], rank_by_sm),
            holder: None,
            obstacles: Obstacles::new(sm_count),
            noted: None,
        }
    }

    /// The rank of the SM for its next block, if that can start.
    #[inline]
    pub fn best(&self) -> Option<usize> {
        match &self.homes {
            None => self.rooms.best(),
            Some(homes) => homes.best(&self.rooms).first().copied(),
        }
    }

    /// Looks again at an SM that it may use.
    pub fn look_at(&mut self, plan: &Plan, chip: &Chip, sm: usize, rank: usize) {
        let (state, block) = (&chip.sms[sm], &plan.kernels[self.kernel].footprint);
        let mut room = state.room(block);
        if let Some(homes) = &mut self.homes {
            room = room.min(MOST_BLOCKS_PER_SM - chip.blocks_of(self.launch, sm));
            homes.room_changed(rank, self.rooms.room(rank), room);
            self.noted = None;
        }
        let obstacle = match room {
            1.. => Obstacle::None,
            0 => match state.snag(block, &plan.gpu.limits) {
                Some(snag) => snag.into(),
                None if chip.blocks_of(self.launch, sm) == state.blocks() => Obstacle::OwnBlocks,
                None => Obstacle::OtherBlocks,
            },
        };
        self.rooms.set(rank, room);
        self.obstacles.set(sm, obstacle);
    }

    /// Gives up an SM that it may not use, or that `holder` keeps from it.
    pub fn keep_off(&mut self, sm: usize, rank: usize, holder: Option<(usize, u32)>) {
        if let Some(homes) = &mut self.homes {
            homes.room_changed(rank, self.rooms.room(rank), 0);
        }
        self.rooms.set(rank, 0);
        self.obstacles
            .set(sm, holder.map_or(Obstacle::Barred, |_| Obstacle::Held));
        if let Some(holder) = holder.filter(|&new| self.holder.is_none_or(|old| new < old)) {
            (self.holder, self.noted) = (Some(holder), None);
        }
    }

    /// Writes down why its next block waits, once nothing more can be placed at this instant.
    #[inline]
    pub fn note_wait(&mut self, plan: &Plan, queue: &mut Queue, now_ps: Ps) {
        let obstacle = self.obstacles.chief();
        if self.noted.replace(obstacle) == Some(obstacle) {
            return;
        }
        let cause = match obstacle {
            Obstacle::None if self.homes.as_ref().is_some_and(|it| !it.have_room()) => {
                Cause::Cluster
            }
            Obstacle::None => Cause::Dispatch,
            Obstacle::Rotation => Cause::Rotation,
            Obstacle::SharedStretch => Cause::SharedStretch,
            Obstacle::CarveOut => {
                Cause::CarveOut(plan.kernels[self.kernel].footprint.carve_out.needs_bytes)
            }
            Obstacle::OtherBlocks => Cause::OtherBlocks,
            Obstacle::OwnBlocks => Cause::OwnBlocks,
            Obstacle::Held | Obstacle::Barred => self
                .holder
                .map_or(Cause::OtherBlocks, |(_, id)| Cause::Behind(id)),
        };
        queue.launches[self.launch].waits.hold(now_ps, cause);
    }
}
