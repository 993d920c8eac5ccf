//! The calls that a scenario's host makes.

use std::collections::BTreeSet;

use blockwave_host::{Direction, Kind, Request, Step, Stream, TaskId};
use blockwave_scenario::Scenario;
use blockwave_scenario::check::Checked;
use blockwave_scenario::host::{Host, part_before};

#[derive(Default)]
struct Calls {
    steps: Vec<Step>,
    tasks: usize,
    /// A stream has its flag for good, whichever kernel gave it.
    non_blocking: BTreeSet<Stream>,
}

pub(crate) fn steps(scenario: &Scenario, checked: &Checked) -> Vec<Step> {
    let flagged = (scenario.kernels.iter().zip(&checked.kernels))
        .filter(|(written, _)| written.host.as_ref().is_some_and(|host| host.non_blocking));
    let chunks = flagged.flat_map(|(_, kernel)| &kernel.chunks);
    let mut calls = Calls {
        non_blocking: chunks.map(|chunk| chunk.stream).collect(),
        ..Calls::default()
    };
    let mut events: Vec<Vec<TaskId>> = Vec::new();
    for (index, kernel) in checked.kernels.iter().enumerate() {
        let host = scenario.kernels[index].host.clone().unwrap_or_default();
        if index == 0 || kernel.launch_ps > 0 {
            let cpu_ps = checked.processes[kernel.process].cpu_ps;
            calls
                .steps
                .push(Step::NotBefore(cpu_ps.saturating_add(kernel.launch_ps)));
        }
        let streams = kernel
            .chunks
            .iter()
            .take(host.streams.unwrap_or(1) as usize)
            .map(|it| it.stream);
        if let Some(awaited) = kernel.awaited {
            for stream in streams.clone() {
                let events = events[awaited].clone();
                calls.ask(
                    &host,
                    Request {
                        events,
                        ..Request::new(Kind::Join, stream)
                    },
                );
            }
        }
        for (number, chunk) in kernel.chunks.iter().enumerate() {
            for kind in work_of_chunk(scenario, checked, index, number) {
                calls.ask(&host, Request::new(kind, chunk.stream));
            }
        }
        let is_awaited = checked.kernels.iter().any(|it| it.awaited == Some(index));
        let record = |stream| calls.ask(&host, Request::new(Kind::Event, stream));
        events.push(streams.filter(|_| is_awaited).map(record).collect());
        calls
            .steps
            .extend(host.synchronise.then_some(Step::Synchronise));
    }
    calls.steps
}

fn work_of_chunk(scenario: &Scenario, checked: &Checked, index: usize, number: usize) -> Vec<Kind> {
    let (kernel, host) = (
        &checked.kernels[index],
        scenario.kernels[index].host.clone().unwrap_or_default(),
    );
    let chunks = kernel.chunks.len() as u64;
    let part = |whole: u64| {
        let [before, after] = [0, 1].map(|next| part_before(whole, number as u64 + next, chunks));
        Some(after - before).filter(|&bytes| bytes > 0)
    };
    let copy = |direction, whole| {
        part(whole).map(|bytes| Kind::Copy {
            direction,
            bytes: Some(bytes),
            is_pageable: host.pageable,
        })
    };
    let name = match chunks {
        1 => scenario.kernel_name(index),
        _ => format!("{} (chunk {})", scenario.kernel_name(index), number + 1),
    };
    let launch = checked.launches.binary_search(&(number as u32, index)).ok();
    let room = kernel.occupancy.blocks_per_sm * checked.gpu.sm_count;
    let share = (kernel.chunks[number].blocks as f64 / f64::from(room)).min(1.0);
    let work = [
        part(host.memset_bytes).map(|bytes| Kind::Memset(Some(bytes))),
        copy(Direction::ToGpu, host.to_gpu_bytes),
        Some(Kind::kernel(name, launch, share)),
        copy(Direction::ToHost, host.to_host_bytes),
    ];
    work.into_iter().flatten().collect()
}

impl Calls {
    fn ask(&mut self, host: &Host, request: Request) -> TaskId {
        let request = Request {
            is_blocking: !self.non_blocking.contains(&request.stream),
            is_in_graph: host.graph,
            ..request
        };
        match self.steps.last_mut() {
            Some(Step::Graph(requests)) if host.graph => requests.push(request),
            _ if host.graph => self.steps.push(Step::Graph(vec![request])),
            _ => self.steps.push(Step::Ask(request)),
        }
        self.tasks += 1;
        self.tasks - 1
    }
}
