//! Takes the host's calls as they come, and works out the times of their tasks once someone needs them.
//!
//! A later copy can overtake an earlier one or slow it down. So a task's times stay open until the host's own
//! clock has passed them, or the host waits for it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use blockwave_base::Ps;
use blockwave_gpu::Gpu;
use blockwave_gpu::design::Design;

use crate::order::{Stream, StreamOrder};
use crate::queues::{Needs, Pending, Queues};
use crate::request::{Request, TaskId};
use crate::schedule::{Call, Cause, Kind, Schedule, Task};

/// Of calls, and of tasks. Later ones are timed, but are not in the schedule.
pub const MOST_LOGGED: usize = 50_000;
/// The order of two tasks is known if they were asked for within so many of each other.
pub const ORDER_KNOWN_WITHIN: usize = u128::BITS as usize;
const NOT_ENDED: Ps = Ps::MAX;

#[derive(Clone, Debug)]
pub struct Timeline {
    gpu: Gpu,
    order: StreamOrder,
    queues: Queues,
    /// For every task.
    ends: Vec<Ps>,
    last_ended: Option<TaskId>,
    /// For the latest tasks, the last first: bit n says whether it must follow the task n places before it.
    ancestors: VecDeque<u128>,
    schedule: Schedule,
    /// Whether the last call in the schedule has yet to return.
    is_in_call: bool,
    places_blocks: bool,
}

impl Timeline {
    /// A kernel takes the time that it is [given](Self::set_time), and runs beside others while their shares fit.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            order: StreamOrder::default(),
            queues: Queues::new(Design::of(gpu).bus.both_ways_share),
            ends: Vec::new(),
            last_ended: None,
            ancestors: VecDeque::new(),
            schedule: Schedule::default(),
            is_in_call: false,
            places_blocks: false,
        }
    }

    /// Kernels that are ready are released to the caller, who places their blocks.
    pub(crate) fn placing_blocks(gpu: &Gpu) -> Self {
        Self {
            places_blocks: true,
            ..Self::new(gpu)
        }
    }

    pub fn begin_call(&mut self, name: &Arc<str>, now_ps: Ps, line: Option<u32>) {
        self.schedule.is_cut |= self.schedule.calls.len() == MOST_LOGGED;
        self.is_in_call = !self.schedule.is_cut;
        self.schedule.calls.extend(self.is_in_call.then(|| Call {
            name: name.clone(),
            span: now_ps..now_ps,
            line,
            awaited: None,
        }));
    }

    /// A call that is shorter than `least_ps`, and that neither asked for a task nor waited, is left out.
    pub fn end_call(&mut self, now_ps: Ps, least_ps: Ps) {
        let Schedule { calls, tasks, .. } = &mut self.schedule;
        let position = calls.len().checked_sub(1);
        if let Some(call) = calls
            .last_mut()
            .filter(|_| std::mem::take(&mut self.is_in_call))
        {
            call.span.end = now_ps;
            let has_asked = tasks.last().is_some_and(|task| task.call == position);
            if now_ps - call.span.start < least_ps && !has_asked && call.awaited.is_none() {
                calls.pop();
            }
        }
    }

    /// Takes a task that the host has finished asking for at `now_ps`.
    pub fn submit(&mut self, request: Request, now_ps: Ps) -> TaskId {
        let (id, Request { kind, stream, .. }) = (self.ends.len(), &request);
        let mut task = self.pending(&request, now_ps);
        let mut awaited: Vec<Cause> = request.follows.iter().copied().map(Cause::Graph).collect();
        if request.is_in_line {
            let order = self.order.add(*stream, request.is_blocking, id);
            awaited.extend(order.into_iter().map(Cause::Order));
        }
        awaited.extend(request.events.iter().copied().map(Cause::Event));
        let mut ancestors = 1;
        for (other, cause) in awaited.into_iter().filter_map(|it| Some((it.task()?, it))) {
            if let Some(theirs) = self.ancestors.get(id - other - 1) {
                ancestors |= theirs << (id - other);
            }
            match self.queues.pending.get_mut(&other) {
                Some(awaited) => {
                    awaited.followers.push((id, cause));
                    task.unmet += 1;
                }
                None => task.wait_for(self.ends[other], cause, None),
            }
        }
        self.ancestors.push_front(ancestors);
        self.ancestors.truncate(ORDER_KNOWN_WITHIN - 1);
        self.queues.add(id, task);
        self.ends.push(NOT_ENDED);
        self.schedule.is_cut |= id == MOST_LOGGED;
        if !self.schedule.is_cut {
            self.schedule.tasks.push(Task {
                kind: kind.clone(),
                stream: *stream,
                span: now_ps..now_ps,
                call: self.schedule.calls.len().checked_sub(1),
                cause: Cause::Call,
                was_slowed: false,
            });
        }
        id
    }

    fn pending(&self, request: &Request, now_ps: Ps) -> Pending {
        let Design { bus, overheads, .. } = Design::of(&self.gpu);
        let kind = &request.kind;
        let (needs, delay_ps) = match (kind, kind.direction()) {
            (Kind::Kernel { .. }, _) if self.places_blocks => (Needs::Placing, bus.kernel_delay_ps),
            (Kind::Kernel { share, .. }, _) => (Needs::Room((*share).into()), bus.kernel_delay_ps),
            (_, Some(direction)) => {
                let fills_bus = matches!(
                    kind,
                    Kind::Copy {
                        is_pageable: false,
                        ..
                    }
                );
                (
                    Needs::Engine {
                        direction,
                        fills_bus,
                    },
                    bus.delay_ps,
                )
            }
            (Kind::Join, _) => (Needs::Nothing, 0),
            _ => (Needs::Nothing, bus.delay_ps),
        };
        Pending {
            needs,
            time_ps: kind.time_ps(&self.gpu),
            gap_ps: match request.is_in_graph {
                _ if kind.is_marker() => 0,
                true => bus.graph_gap_ps,
                false => overheads.kernel_gap_ps.saturating_sub(request.lead_ps),
            },
            ready_ps: now_ps.saturating_add(delay_ps.saturating_sub(request.lead_ps)),
            cause: Cause::Call,
            start_ps: None,
            was_slowed: false,
            unmet: 0,
            followers: Vec::new(),
        }
    }

    /// For a kernel that has just been submitted.
    pub fn set_time(&mut self, kernel: TaskId, time_ps: Ps) {
        if let Some(task) = self.queues.pending.get_mut(&kernel) {
            task.time_ps = time_ps;
        }
    }

    /// When a kernel whose time is not set yet would start, if the host asked for nothing more.
    pub fn forecast_start(&self, kernel: TaskId) -> Ps {
        let mut queues = self.queues.clone();
        while queues.next_event_ps().is_some() {
            if let Some((_, _, end_ps)) = queues.step().filter(|ended| ended.0 == kernel) {
                return end_ps;
            }
        }
        self.ends[kernel]
    }

    /// Whether it is known that no stream, event or graph makes the last task wait for an earlier one.
    pub fn may_overtake(&self, earlier: TaskId) -> bool {
        let distance = self.ends.len() - 1 - earlier;
        distance < ORDER_KNOWN_WITHIN && self.ancestors[0] >> distance & 1 == 0
    }

    /// What a host that waits for a stream waits for.
    pub fn awaited(&self, stream: Stream, is_blocking: bool) -> Vec<TaskId> {
        self.order.awaited(stream, is_blocking)
    }

    /// What a host that waits for the whole GPU waits for.
    pub fn everything(&self) -> Vec<TaskId> {
        self.unfinished().chain(self.last_ended).collect()
    }

    /// The oldest comes first.
    pub fn unfinished(&self) -> impl ExactSizeIterator<Item = TaskId> {
        self.queues.pending.keys().copied()
    }

    /// `None` until the timeline has got that far.
    pub fn end_of(&self, task: TaskId) -> Option<Ps> {
        Some(self.ends[task]).filter(|_| !self.queues.pending.contains_key(&task))
    }

    /// The host must ask for nothing more before `until_ps`.
    pub fn advance(&mut self, until_ps: Ps) {
        while self
            .next_event_ps()
            .is_some_and(|next_ps| next_ps <= until_ps)
        {
            self.step();
        }
    }

    /// The current call waits for these tasks, from `now_ps`. Gives the end of the last, and when the host goes
    /// on. Only released kernels can keep that from being known yet.
    pub fn wait(&mut self, tasks: &[TaskId], now_ps: Ps) -> Option<[Ps; 2]> {
        for &task in tasks {
            while self.end_of(task).is_none() {
                self.next_event_ps().filter(|_| !self.places_blocks)?;
                self.step();
            }
        }
        let last = tasks.iter().copied().max_by_key(|&task| self.ends[task]);
        let end_ps = last.map_or(0, |task| self.ends[task]);
        if end_ps <= now_ps {
            return Some([end_ps, now_ps]);
        }
        if let Some(call) = self.schedule.calls.last_mut().filter(|_| self.is_in_call) {
            call.awaited = last.filter(|&task| task < self.schedule.tasks.len());
        }
        Some([
            end_ps,
            end_ps.saturating_add(Design::of(&self.gpu).bus.waking_ps),
        ])
    }

    pub(crate) fn next_event_ps(&self) -> Option<Ps> {
        self.queues.next_event_ps()
    }

    pub(crate) fn step(&mut self) {
        if let Some((id, task, end_ps)) = self.queues.step() {
            self.log(id, &task, task.start_ps.unwrap_or(end_ps)..end_ps);
        }
    }

    pub(crate) fn take_released(&mut self) -> Vec<TaskId> {
        std::mem::take(&mut self.queues.released)
    }

    /// A released kernel ran for this span. If it started late, it waited for the room of `behind`.
    pub(crate) fn kernel_ran(&mut self, id: TaskId, span: Range<Ps>, behind: Option<TaskId>) {
        let mut task = self.queues.end(id, span.end);
        if let Some(other) = behind.filter(|_| span.start > task.ready_ps) {
            task.cause = Cause::Room(other);
        }
        self.log(id, &task, span);
    }

    fn log(&mut self, id: TaskId, ended: &Pending, span: Range<Ps>) {
        (self.ends[id], self.last_ended) = (span.end, Some(id));
        let logged = self.schedule.tasks.len();
        if let Some(task) = self.schedule.tasks.get_mut(id) {
            (task.span, task.was_slowed) = (span, ended.was_slowed);
            let is_logged = ended.cause.task().is_none_or(|other| other < logged);
            task.cause = if is_logged {
                ended.cause
            } else {
                Cause::Unknown
            };
        }
    }

    /// The times of tasks that have not ended mean nothing yet.
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }
}
