//! Gathers a trace's events in any order, and puts them on one clock.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use blockwave_host::{Call, Cause, Direction, Kind, Schedule, Task};
use blockwave_sim::limits::MAX_TIME_PS;
use blockwave_sim::text::count;
use blockwave_sim::{PS_PER_US, Ps};

use super::{Launch, Traced};
use crate::paste::{Device, Streams, names};

#[derive(Default)]
pub(crate) struct Collector {
    pub devices: Vec<Device>,
    launches: Vec<(When, Launch)>,
    others: Vec<(When, Kind)>,
    calls: Vec<(When, Arc<str>)>,
    /// Each name as printed, with its short form.
    names: HashMap<Arc<str>, Arc<str>>,
    notes: Vec<String>,
}

/// When and where something happened, by the profiler's own clock and numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct When {
    pub start_us: Option<f64>,
    pub duration_us: Option<f64>,
    pub stream: Option<u32>,
    /// A call and the work that it asked for have the same.
    pub correlation: Option<u64>,
}

impl Collector {
    pub fn events(&self) -> usize {
        self.launches.len() + self.others.len() + self.calls.len()
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn add_launch(&mut self, when: When, name: Option<&str>, launch: Launch) {
        let (name, short_name) = name.map(|name| self.names_of(name)).unzip();
        let short_name = short_name.unwrap_or_else(|| "unnamed kernel".into());
        self.launches.push((
            when,
            Launch {
                name,
                short_name,
                duration_us: when.duration_us,
                ..launch
            },
        ));
    }

    pub fn add_call(&mut self, when: When, name: &str) {
        let (_, name) = self.names_of(name);
        self.calls.push((when, name));
    }

    /// `words` are the profiler's, such as `Memcpy HtoD (Pageable -> Device)`.
    pub fn add_transfer(&mut self, when: When, words: &str, bytes: Option<u64>) {
        let says = |any: &[&str]| any.iter().any(|it| words.contains(it));
        let copy = |direction| Kind::Copy {
            direction,
            bytes,
            is_pageable: says(&["Pageable"]),
        };
        let kind = if says(&["emset"]) {
            Kind::Memset(bytes)
        } else if says(&["HtoD", "HtoA", "Host-to-"]) {
            copy(Direction::ToGpu)
        } else if says(&["DtoH", "AtoH", "-to-Host"]) {
            copy(Direction::ToHost)
        } else {
            Kind::CopyWithinGpu(bytes)
        };
        self.others.push((when, kind));
    }

    fn names_of(&mut self, name: &str) -> (Arc<str>, Arc<str>) {
        if let Some((name, short)) = self.names.get_key_value(name) {
            return (name.clone(), short.clone());
        }
        let (name, short): (Arc<str>, Arc<str>) = (name.into(), names::brief(name).into());
        self.names.insert(name.clone(), short.clone());
        (name, short)
    }

    /// A table's rows are in order already, and two tables have different clocks.
    pub fn sort_launches(&mut self) {
        self.launches.sort_by(|one, other| one.0.order(&other.0));
    }

    pub fn launches_mut(&mut self) -> impl Iterator<Item = &mut Launch> {
        self.launches.iter_mut().map(|it| &mut it.1)
    }

    pub fn note_untimed(&mut self) {
        let all = (self.launches.iter().map(|it| it.0)).chain(self.others.iter().map(|it| it.0));
        let untimed = all
            .filter(|it| it.start_us.and(it.duration_us).is_none())
            .count() as u64;
        if untimed > 0 {
            self.note(format!("The trace lacks a start or a duration for {} of its launches and copies. These count as 0.", count(untimed)));
        }
    }

    pub fn finish(mut self) -> Traced {
        self.calls.sort_by(|one, other| one.0.order(&other.0));
        let all = (self.launches.iter().map(|it| &it.0)).chain(self.others.iter().map(|it| &it.0));
        let starts = all
            .chain(self.calls.iter().map(|it| &it.0))
            .filter_map(|it| it.start_us);
        let zero_us = starts.fold(f64::INFINITY, f64::min);
        let correlated = self.calls.iter().enumerate();
        let callers: HashMap<u64, usize> = correlated
            .filter_map(|(call, it)| Some((it.0.correlation?, call)))
            .collect();
        let mut streams = Streams::default();
        let mut task = |when: When, kind: Kind| Task {
            kind,
            stream: when.stream.map_or(0, |id| streams.number_of_profiled(id)),
            span: when.span(zero_us),
            call: when.correlation.and_then(|it| callers.get(&it).copied()),
            cause: Cause::Unknown,
            was_slowed: false,
        };
        let (mut tasks, mut launches) = (Vec::new(), Vec::new());
        for (position, (when, launch)) in self.launches.into_iter().enumerate() {
            let kernel = task(
                when,
                Kind::kernel(launch.short_name.clone(), Some(position), 1.0),
            );
            launches.push(Launch {
                stream: when.stream.map(|_| kernel.stream),
                task: position,
                ..launch
            });
            tasks.push(kernel);
        }
        tasks.extend(self.others.into_iter().map(|(when, kind)| task(when, kind)));
        let call = |(when, name): (When, Arc<str>)| Call {
            name,
            span: when.span(zero_us),
            line: None,
            awaited: None,
        };
        let calls = self.calls.into_iter().map(call).collect();
        Traced {
            devices: self.devices,
            launches,
            schedule: Schedule {
                calls,
                tasks,
                is_cut: false,
            },
            notes: self.notes,
        }
    }
}

impl When {
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.start_us
            .unwrap_or(0.0)
            .total_cmp(&other.start_us.unwrap_or(0.0))
    }

    /// No profiler tells parts of a nanosecond.
    fn span(self, zero_us: f64) -> Range<Ps> {
        let ps = |us: f64| {
            ((us * 1e3).round() as Ps)
                .saturating_mul(PS_PER_US / 1000)
                .min(MAX_TIME_PS)
        };
        let start_ps = ps(self.start_us.map_or(0.0, |us| us - zero_us));
        start_ps..start_ps + ps(self.duration_us.unwrap_or(0.0))
    }
}
