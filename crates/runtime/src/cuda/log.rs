//! The launches as the report has them.

use blockwave_base::text::count;
use blockwave_base::times::Times;
use blockwave_base::{PS_PER_US, Ps};
use blockwave_host::{TaskId, Timeline};
use blockwave_machine::{LaunchEnd, LaunchResult, Profile, Route};
use blockwave_scenario::{self as scenario, BlockTimes, FlagWait, Scenario};

use super::admission::Accepted;
use super::device::Device;
use crate::Launch;
use crate::limits::{DRAWN_BLOCKS, DRAWN_LAUNCHES, LISTED_LAUNCHES};
use crate::process::Process;

#[derive(Default)]
pub struct Log {
    /// Their times count from their own starts, since the timeline may not know those yet.
    pub listed: Vec<Launch>,
    tasks: Vec<TaskId>,
    /// With those that aren't listed.
    pub count: usize,
    drawn_blocks: usize,
}

impl Log {
    /// With the times of a timeline that has come to its end.
    pub fn timed(&self, timeline: &Timeline) -> Vec<Launch> {
        let timed = |(launch, &task): (&Launch, _)| {
            let end_ps = timeline.end_of(task).unwrap_or_default();
            Launch {
                start_ps: end_ps.saturating_sub(launch.end_ps),
                end_ps,
                ..launch.clone()
            }
        };
        self.listed.iter().zip(&self.tasks).map(timed).collect()
    }
}

pub fn add(process: &mut Process, accepted: &Accepted, task: TaskId, result: &LaunchResult) {
    let line = process.line(accepted.site);
    let log = &mut process.cuda.log;
    log.count += 1;
    if log.count > LISTED_LAUNCHES {
        let most = count(LISTED_LAUNCHES as u64);
        return process.note(format!("Only the first {most} launches are listed."));
    }
    if let Times::Listed(times) = &result.block_times {
        log.drawn_blocks = log.drawn_blocks.saturating_add(times.len());
    }
    let is_drawn = log.count <= DRAWN_LAUNCHES && log.drawn_blocks <= DRAWN_BLOCKS;
    log.tasks.push(task);
    log.listed.push(Launch {
        name: accepted.name(),
        line,
        blocks: accepted.shape.blocks.unwrap_or(1.into()),
        threads: accepted.shape.threads,
        shared_bytes: accepted.shape.shared_bytes,
        stream: accepted.stream,
        start_ps: 0,
        end_ps: result.duration_ps,
        sampled: result.is_sampled,
        counters: named(&result.profile),
        active_lanes: result.profile.active_lanes(),
        registers: result.profile.registers,
        profile: (log.count <= DRAWN_LAUNCHES).then(|| result.profile.clone().into()),
        scenario: is_drawn.then(|| alone(&process.cuda.device, accepted, result)),
    });
}

fn named(profile: &Profile) -> Vec<(&'static str, u64)> {
    let routes = [
        (
            Route::GlobalLoad,
            "global_load_requests",
            "global_load_sectors",
        ),
        (
            Route::GlobalStore,
            "global_store_requests",
            "global_store_sectors",
        ),
        (
            Route::SharedLoad,
            "shared_load_requests",
            "shared_load_wavefronts",
        ),
        (
            Route::SharedStore,
            "shared_store_requests",
            "shared_store_wavefronts",
        ),
    ];
    let counts = routes.into_iter().flat_map(|(route, requests, cost)| {
        let traffic = profile.traffic(route);
        [(requests, traffic.requests), (cost, traffic.cost)]
    });
    (counts.chain([("warp_instructions", profile.instructions())]))
        .map(|(name, count)| (name, count.round() as u64))
        .collect()
}

fn alone(device: &Device, accepted: &Accepted, result: &LaunchResult) -> Scenario {
    let microseconds = |time: Ps| time.max(1) as f64 / PS_PER_US as f64;
    let block_us = match &result.block_times {
        Times::Listed(times) if times.windows(2).any(|pair| pair[0] != pair[1]) => {
            BlockTimes::Listed(times.iter().copied().map(microseconds).collect())
        }
        times => BlockTimes::Equal(microseconds(times.at(0))),
    };
    let process = device.mps_percent.map(|percent| scenario::Process {
        mps_percent: Some(percent),
        ..Default::default()
    });
    Scenario {
        gpu: device.spec.clone(),
        processes: process.into_iter().collect(),
        kernels: vec![scenario::Kernel {
            block_us: Some(block_us),
            wait: wait(&result.end),
            ..accepted.shape.clone()
        }],
        ..Scenario::default()
    }
}

/// A scenario can only say that the first blocks wait for a later one.
fn wait(end: &LaunchEnd) -> Option<FlagWait> {
    let LaunchEnd::Deadlocked(deadlock) = end else {
        return None;
    };
    Some(FlagWait {
        blocks: deadlock.waiting_blocks.last()? + 1,
        for_block: deadlock.for_block?,
    })
}
