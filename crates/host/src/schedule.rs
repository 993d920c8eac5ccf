//! What the host and the GPU did, when, and what each waited for. A simulation and a profiler's trace both
//! give one.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use blockwave_base::Ps;

use crate::order::Stream;
use crate::request::TaskId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schedule {
    /// In the order of their starts. Between them, the host computes.
    pub calls: Vec<Call>,
    /// In the order in which they were asked for. A [`TaskId`] is a position here.
    pub tasks: Vec<Task>,
    /// Whether there was more than it holds.
    pub is_cut: bool,
}

/// One of the host's calls.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: Arc<str>,
    pub span: Range<Ps>,
    /// Of a program.
    pub line: Option<u32>,
    /// The task whose end let it return.
    pub awaited: Option<TaskId>,
}

/// One piece of work in a stream.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub kind: Kind,
    pub stream: Stream,
    pub span: Range<Ps>,
    /// The position of the call that asked for it.
    pub call: Option<usize>,
    /// What it waited for last.
    pub cause: Cause,
    /// Whether a copy in the other direction slowed it down.
    pub was_slowed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Kernel {
        name: Arc<str>,
        /// Its position among the launches of its run, if it is listed there.
        launch: Option<usize>,
        /// Of the GPU's room for blocks.
        share: f32,
    },
    Copy {
        direction: Direction,
        bytes: Option<u64>,
        is_pageable: bool,
    },
    CopyWithinGpu(Option<u64>),
    Memset(Option<u64>),
    /// The point in a stream at which an event is recorded.
    Event,
    /// A point at which a stream waits for other work, or at which a graph starts or ends.
    Join,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    ToGpu,
    ToHost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Only for the host to ask for it.
    Call,
    /// By the order of streams.
    Order(TaskId),
    Graph(TaskId),
    Event(TaskId),
    /// That copy had the engine.
    Engine(TaskId),
    /// That kernel had the SMs.
    Room(TaskId),
    /// A profiler doesn't say.
    Unknown,
}

/// A position in the calls or in the tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Call(usize),
    Task(TaskId),
}

impl Kind {
    /// Whether it takes no time, and only orders other work.
    pub fn is_marker(&self) -> bool {
        matches!(self, Self::Event | Self::Join)
    }
}

impl Cause {
    pub fn task(self) -> Option<TaskId> {
        match self {
            Self::Order(task)
            | Self::Graph(task)
            | Self::Event(task)
            | Self::Engine(task)
            | Self::Room(task) => Some(task),
            Self::Call | Self::Unknown => None,
        }
    }
}

impl Schedule {
    pub fn span(&self, item: Item) -> Range<Ps> {
        match item {
            Item::Call(call) => self.calls[call].span.clone(),
            Item::Task(task) => self.tasks[task].span.clone(),
        }
    }

    /// From the call that asks for the first task, until the last task has ended.
    pub fn busy_span(&self) -> Range<Ps> {
        let asked_ps = |task: &Task| {
            task.call
                .map_or(task.span.start, |it| self.calls[it].span.start)
        };
        let starts = self
            .tasks
            .iter()
            .map(|task| asked_ps(task).min(task.span.start));
        let ends = self.tasks.iter().map(|task| task.span.end);
        starts.min().unwrap_or(0)..ends.max().unwrap_or(0)
    }

    /// The calls and the tasks that take time, from the first that asks for work, in the order of their starts.
    pub fn items_in_order(&self) -> Vec<Item> {
        let first_ps = self.busy_span().start;
        let calls = (0..self.calls.len()).filter(|&it| self.calls[it].span.start >= first_ps);
        let calls = calls
            .filter(|&it| !self.calls[it].span.is_empty())
            .map(Item::Call);
        let tasks = (0..self.tasks.len()).filter(|&it| !self.tasks[it].kind.is_marker());
        let mut items: Vec<Item> = calls.chain(tasks.map(Item::Task)).collect();
        items.sort_by_key(|&item| self.span(item).start);
        items
    }

    pub fn streams(&self) -> Vec<Stream> {
        let streams: BTreeSet<Stream> = self.tasks.iter().map(|task| task.stream).collect();
        streams.into_iter().collect()
    }

    /// For how long at least one task of such a kind is under way.
    pub fn time_with(&self, is_such: impl Fn(&Kind) -> bool) -> Ps {
        let such = self.tasks.iter().filter(|task| is_such(&task.kind));
        let mut spans: Vec<(Ps, Ps)> = such.map(|task| (task.span.start, task.span.end)).collect();
        spans.sort_unstable();
        let mut until_ps = 0;
        let fresh = spans.into_iter().map(|(start_ps, end_ps)| {
            let from_ps = start_ps.max(until_ps);
            until_ps = until_ps.max(end_ps);
            end_ps.saturating_sub(from_ps)
        });
        fresh.sum()
    }

    /// The chain of waits that ends with the last task, from its start. Only a change to one of these
    /// items can make that task end sooner.
    pub fn critical_path(&self) -> Vec<Item> {
        let work = (0..self.tasks.len()).filter(|&task| !self.tasks[task].kind.is_marker());
        let last = work.max_by_key(|&task| self.tasks[task].span.end);
        let first_ps = self.busy_span().start;
        let before = |item: &Item| match *item {
            Item::Task(task) => match self.tasks[task].cause {
                Cause::Call => self.tasks[task].call.map(Item::Call),
                cause => cause.task().map(Item::Task),
            },
            Item::Call(call) => call.checked_sub(1).map(Item::Call),
        };
        let mut path = Vec::new();
        let mut next = last.map(Item::Task);
        while let Some(item) = next.filter(|&item| self.span(item).start >= first_ps) {
            // A call that holds the host for its own copy is on the path twice: it asks, and it waits.
            let has_asked = matches!(path.last(), Some(Item::Task(_)));
            next = match item {
                Item::Call(call) if !has_asked => self.calls[call]
                    .awaited
                    .map(Item::Task)
                    .or_else(|| before(&item)),
                _ => before(&item),
            };
            path.push(item);
        }
        path.reverse();
        path
    }
}
