//! The tasks that have not ended, from their waits through the copy engines or the SMs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use blockwave_base::Ps;

use crate::request::TaskId;
use crate::schedule::{Cause, Direction};

/// Shares that add up to exactly the whole GPU may do so with a rounding error.
const WHOLE_GPU: f64 = 1.0 + 1e-6;

#[derive(Clone, Debug)]
pub(crate) struct Queues {
    now_ps: Ps,
    pub pending: BTreeMap<TaskId, Pending>,
    /// When a task becomes ready or, if it has started, when it ends.
    agenda: BinaryHeap<Reverse<(Ps, TaskId)>>,
    engines: [Engine; 2],
    both_ways_share: f64,
    kernels_in_line: VecDeque<TaskId>,
    taken_share: f64,
    /// Kernels that are ready, for someone else to run.
    pub released: Vec<TaskId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Pending {
    pub needs: Needs,
    pub time_ps: Ps,
    /// From the end of what it waits for until it is ready.
    pub gap_ps: Ps,
    pub ready_ps: Ps,
    pub cause: Cause,
    pub start_ps: Option<Ps>,
    pub was_slowed: bool,
    pub unmet: usize,
    /// Each with the cause that this task would be to it.
    pub followers: Vec<(TaskId, Cause)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Needs {
    Nothing,
    /// The CPU feeds a copy of pageable memory too slowly to fill the bus.
    Engine {
        direction: Direction,
        fills_bus: bool,
    },
    /// This share of the GPU's room for blocks.
    Room(f64),
    /// Someone else places its blocks, and says when it has ended.
    Placing,
}

#[derive(Clone, Debug, Default)]
struct Engine {
    /// The first is under way.
    line: VecDeque<TaskId>,
    /// Of that one, at full speed.
    left_ps: f64,
}

impl Pending {
    /// It can't be ready before what ends at `end_ps`. A copy follows another in its engine with no gap.
    pub fn wait_for(&mut self, end_ps: Ps, cause: Cause, other: Option<Needs>) {
        let is_same_engine =
            matches!(self.needs, Needs::Engine { .. }) && other == Some(self.needs);
        let ready_ps = end_ps.saturating_add(if is_same_engine { 0 } else { self.gap_ps });
        if ready_ps > self.ready_ps {
            (self.ready_ps, self.cause) = (ready_ps, cause);
        }
    }
}

impl Queues {
    pub fn new(both_ways_share: f64) -> Self {
        Self {
            now_ps: 0,
            pending: BTreeMap::new(),
            agenda: BinaryHeap::new(),
            engines: Default::default(),
            both_ways_share,
            kernels_in_line: VecDeque::new(),
            taken_share: 0.0,
            released: Vec::new(),
        }
    }

    pub fn add(&mut self, id: TaskId, task: Pending) {
        if task.unmet == 0 {
            self.agenda.push(Reverse((task.ready_ps, id)));
        }
        self.pending.insert(id, task);
    }

    pub fn next_event_ps(&self) -> Option<Ps> {
        self.next_event().map(|(at_ps, _)| at_ps)
    }

    fn next_event(&self) -> Option<(Ps, TaskId)> {
        let speed = self.copy_speed();
        let copies = self.engines.iter().filter_map(|engine| {
            let left_ps = (engine.left_ps / speed).round() as Ps;
            Some((self.now_ps.saturating_add(left_ps), *engine.line.front()?))
        });
        copies.chain(self.agenda.peek().map(|next| next.0)).min()
    }

    /// Handles the next event. If a task ends with it, gives that task and its end.
    pub fn step(&mut self) -> Option<(TaskId, Pending, Ps)> {
        let (at_ps, id) = self.next_event()?;
        self.move_to(at_ps);
        if self.agenda.peek() == Some(&Reverse((at_ps, id))) {
            self.agenda.pop();
        }
        if self.task(id).start_ps.is_some() {
            return Some((id, self.end(id, self.now_ps), self.now_ps));
        }
        match self.task(id).needs {
            Needs::Nothing => self.start(id),
            Needs::Engine { direction, .. } => {
                let line = &mut self.engines[direction as usize].line;
                line.push_back(id);
                if line.len() == 1 {
                    self.start(id);
                }
            }
            Needs::Room(_) => {
                self.kernels_in_line.push_back(id);
                self.start_kernels(None);
            }
            Needs::Placing => self.released.push(id),
        }
        None
    }

    pub fn end(&mut self, id: TaskId, end_ps: Ps) -> Pending {
        let task = self.pending.remove(&id).expect("a task ends once");
        match task.needs {
            Needs::Engine { direction, .. } => {
                let line = &mut self.engines[direction as usize].line;
                line.pop_front();
                if let Some(&next) = line.front() {
                    self.task(next).cause = Cause::Engine(id);
                    self.start(next);
                }
            }
            Needs::Room(share) => {
                self.taken_share -= share;
                self.start_kernels(Some(id));
            }
            Needs::Nothing | Needs::Placing => {}
        }
        for &(next, cause) in &task.followers {
            let follower = self.task(next);
            follower.wait_for(end_ps, cause, Some(task.needs));
            follower.unmet -= 1;
            if follower.unmet == 0 {
                let ready = (follower.ready_ps, next);
                self.agenda.push(Reverse(ready));
            }
        }
        task
    }

    fn task(&mut self, id: TaskId) -> &mut Pending {
        self.pending
            .get_mut(&id)
            .expect("only pending tasks are queued")
    }

    fn start(&mut self, id: TaskId) {
        let now_ps = self.now_ps;
        let task = self.task(id);
        task.start_ps = Some(now_ps);
        match (task.needs, task.time_ps) {
            (Needs::Engine { direction, .. }, time_ps) => {
                self.engines[direction as usize].left_ps = time_ps as f64
            }
            (_, time_ps) => self
                .agenda
                .push(Reverse((now_ps.saturating_add(time_ps), id))),
        }
    }

    /// Only the first in line may start, and only once all its share is free.
    fn start_kernels(&mut self, after: Option<TaskId>) {
        while let Some(&id) = self.kernels_in_line.front()
            && let Needs::Room(share) = self.pending[&id].needs
            && self.taken_share + share <= WHOLE_GPU
        {
            self.kernels_in_line.pop_front();
            self.taken_share += share;
            if let Some(ended) = after {
                self.task(id).cause = Cause::Room(ended);
            }
            self.start(id);
        }
    }

    fn copy_speed(&self) -> f64 {
        let fills_bus = |engine: &Engine| {
            let needs = engine.line.front().map(|id| self.pending[id].needs);
            matches!(
                needs,
                Some(Needs::Engine {
                    fills_bus: true,
                    ..
                })
            )
        };
        match self.engines.iter().all(fills_bus) {
            true => self.both_ways_share,
            false => 1.0,
        }
    }

    fn move_to(&mut self, at_ps: Ps) {
        let (speed, elapsed_ps) = (self.copy_speed(), at_ps.saturating_sub(self.now_ps));
        self.now_ps += elapsed_ps;
        for direction in 0..self.engines.len() {
            self.engines[direction].left_ps -= elapsed_ps as f64 * speed;
            if let Some(&id) = self.engines[direction].line.front() {
                self.task(id).was_slowed |= speed < 1.0 && elapsed_ps > 0;
            }
        }
    }
}
