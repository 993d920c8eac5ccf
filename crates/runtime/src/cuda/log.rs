//! The launches as the report has them.

use blockwave_base::text::count;
use blockwave_base::times::Times;
use blockwave_base::{PS_PER_US, Ps};
use blockwave_machine::{Counters, LaunchEnd, LaunchResult};
use blockwave_scenario::{self as scenario, BlockTimes, FlagWait, Scenario};

use super::admission::Accepted;
use super::device::Device;
use crate::Launch;
use crate::limits::{DRAWN_BLOCKS, DRAWN_LAUNCHES, LISTED_LAUNCHES};
use crate::process::Process;

#[derive(Default)]
pub struct Log {
    pub listed: Vec<Launch>,
    /// With those that aren't listed.
    pub count: usize,
    drawn_blocks: usize,
}

pub fn add(process: &mut Process, accepted: &Accepted, result: &LaunchResult) {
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
    log.listed.push(Launch {
        name: accepted.name(),
        line,
        blocks: accepted.shape.blocks.unwrap_or(1.into()),
        threads: accepted.shape.threads,
        shared_bytes: accepted.shape.shared_bytes,
        stream: accepted.stream,
        start_ps: accepted.start,
        end_ps: accepted.start.saturating_add(result.duration_ps),
        sampled: result.is_sampled,
        counters: named(&result.counters),
        active_lanes: result.counters.active_lanes,
        scenario: is_drawn.then(|| alone(&process.cuda.device, accepted, result)),
    });
}

fn named(counters: &Counters) -> Vec<(&'static str, u64)> {
    vec![
        ("global_load_requests", counters.global_load_requests),
        ("global_load_sectors", counters.global_load_sectors),
        ("global_store_requests", counters.global_store_requests),
        ("global_store_sectors", counters.global_store_sectors),
        ("shared_load_requests", counters.shared_load_requests),
        ("shared_load_wavefronts", counters.shared_load_wavefronts),
        ("shared_store_requests", counters.shared_store_requests),
        ("shared_store_wavefronts", counters.shared_store_wavefronts),
        ("warp_instructions", counters.warp_instructions),
    ]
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
