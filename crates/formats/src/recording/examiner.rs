//! Result files of cuda_scheduling_examiner: one for each stream, with times in seconds.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{BlockTimes, Dim, Kernel, Process};
use blockwave_sim::text::{count, plural};
use serde::Deserialize;

use super::examiner_gpu::guess_gpu;
use super::{BlockRecord, Recording, span_of};
use crate::FormatError;
use crate::document::Document;

/// The examiner's timer may move in steps of a microsecond, so a block can seem to take no time.
const SHORTEST_BLOCK_US: f64 = 0.001;

/// Only a benchmark's name or its label tells that it launched into the default stream.
const DEFAULT_STREAM_MARKS: [&str; 2] = ["(default stream)", "(null stream)"];

#[derive(Debug, Deserialize)]
struct File {
    scenario_name: Option<String>,
    benchmark_name: Option<String>,
    label: Option<String>,
    max_resident_threads: u64,
    #[serde(rename = "PID")]
    pid: Option<i64>,
    times: Vec<Entry>,
}

/// A kernel, or else CPU times or nothing.
#[derive(Debug, Deserialize)]
struct Entry {
    kernel_name: Option<String>,
    block_count: Option<Dim>,
    thread_count: Option<Dim>,
    shared_memory: Option<u32>,
    #[serde(default)]
    cuda_launch_times: Vec<f64>,
    block_times: Option<Vec<f64>>,
    #[serde(default)]
    block_smids: Vec<u32>,
}

#[derive(Debug)]
pub(super) struct Stream {
    file_name: String,
    scenario_name: Option<String>,
    resident_threads: u64,
    pid: Option<i64>,
    is_default: bool,
    launches: Vec<Launch>,
}

/// Its times are microseconds on the examiner's clock.
#[derive(Debug)]
pub(super) struct Launch {
    pub kernel: Kernel,
    pub blocks: Vec<BlockRecord>,
}

impl Stream {
    pub fn read(document: &Document, file_name: &str) -> Result<Self, FormatError> {
        let file: File = document.read(u32::MAX)?;
        let mut launches: Vec<Launch> = Vec::new();
        for (position, entry) in file.times.into_iter().enumerate() {
            if entry.block_times.is_none() && entry.block_count.is_none() {
                continue;
            }
            let mut launch = entry.into_launch().map_err(|(field, message)| {
                FormatError::new(message).in_field(format!("times[{position}].{field}"))
            })?;
            let kernel = &mut launch.kernel;
            kernel.name = match (&file.label, kernel.name.take()) {
                (Some(label), Some(name)) if *label != name => Some(format!("{label}: {name}")),
                (label, name) => name.or(label.clone()),
            };
            let earlier_us = launches.last().map_or(f64::MIN, |it| it.kernel.launch_us);
            kernel.launch_us = kernel.launch_us.max(earlier_us);
            launches.push(launch);
        }
        let names = [&file.benchmark_name, &file.label];
        let is_default = names.into_iter().flatten().any(|name| {
            let name = name.to_lowercase();
            DEFAULT_STREAM_MARKS.iter().any(|mark| name.contains(mark))
        });
        Ok(Self {
            file_name: file_name.to_owned(),
            scenario_name: file.scenario_name,
            resident_threads: file.max_resident_threads,
            pid: file.pid,
            is_default,
            launches,
        })
    }
}

impl Entry {
    /// An error is a field and what is wrong with it.
    fn into_launch(self) -> Result<Launch, (&'static str, String)> {
        let missing = |field| (field, "A kernel's entry needs this field.".to_owned());
        let grid = self.block_count.ok_or_else(|| missing("block_count"))?;
        let threads = self.thread_count.ok_or_else(|| missing("thread_count"))?;
        let times = self.block_times.ok_or_else(|| missing("block_times"))?;
        let blocks = plural(grid.count(), "block");
        if grid.count() == 0 || times.len() as u64 != grid.count().saturating_mul(2) {
            let found = plural(times.len() as u64, "time");
            let message = format!("Expected a start and an end for {blocks}, and found {found}.");
            return Err(("block_times", message));
        }
        if self.block_smids.len() as u64 != grid.count() {
            let found = count(self.block_smids.len() as u64);
            let message = format!("Expected an SM for each of {blocks}, and found {found}.");
            return Err(("block_smids", message));
        }
        let blocks: Vec<BlockRecord> = (self.block_smids.iter().zip(times.as_chunks().0))
            .map(|(&sm, [start, end])| (sm, start * 1e6, end * 1e6))
            .collect();
        if let Some(block) = blocks.iter().position(|block| block.2 < block.1) {
            return Err((
                "block_times",
                format!("Block {block} ends before it starts."),
            ));
        }
        let length_us = |block: &BlockRecord| to_ns(block.2 - block.1).max(SHORTEST_BLOCK_US);
        let first_start_us = span_of(&blocks)[0];
        // A time that a benchmark never set is printed as long before the run began.
        let called = self.cuda_launch_times.first().filter(|it| **it > -1.0);
        let called_us = called.map(|seconds| seconds * 1e6);
        let kernel = Kernel {
            name: self.kernel_name,
            blocks: Some(grid),
            threads,
            shared_bytes: self.shared_memory.unwrap_or(0),
            launch_us: called_us.unwrap_or(first_start_us),
            block_us: Some(BlockTimes::Listed(blocks.iter().map(length_us).collect())),
            ..Kernel::timed(1, 1, 1.0)
        };
        Ok(Launch { kernel, blocks })
    }
}

/// A recording for each scenario that the files name.
pub(super) fn combine(mut streams: Vec<Stream>) -> Result<Vec<Recording>, FormatError> {
    let mut recordings = Vec::new();
    while let Some(first) = streams.first() {
        let scenario = (first.scenario_name.clone(), first.resident_threads);
        let (together, rest) = (streams.into_iter())
            .partition(|it| (&it.scenario_name, it.resident_threads) == (&scenario.0, scenario.1));
        recordings.push(recording(together)?);
        streams = rest;
    }
    Ok(recordings)
}

fn recording(mut streams: Vec<Stream>) -> Result<Recording, FormatError> {
    let first = &streams[0];
    let name = (first.scenario_name.clone()).unwrap_or_else(|| first.file_name.clone());
    let resident_threads = first.resident_threads;
    // A benchmark that only copies or allocates has a file too.
    let file_name = first.file_name.clone();
    streams.retain(|stream| !stream.launches.is_empty());
    if streams.is_empty() {
        return Err(FormatError::new(format!(
            "{file_name}: No entry of \"times\" has \"block_times\", so this run records no kernel."
        )));
    }
    let mut pids: Vec<Option<i64>> = streams.iter().map(|stream| stream.pid).collect();
    pids.sort_unstable();
    pids.dedup();
    let process_name = |pid: Option<i64>| Some(format!("PID {}", pid.unwrap_or(0)));
    if pids.len() == 1 {
        pids.clear();
    }

    let mut launches = Vec::new();
    for (number, stream) in (1..).zip(streams) {
        for mut launch in stream.launches {
            launch.kernel.stream = if stream.is_default { 0 } else { number };
            launch.kernel.process = process_name(stream.pid).filter(|_| !pids.is_empty());
            launches.push(launch);
        }
    }
    launches.sort_by(|a, b| a.kernel.launch_us.total_cmp(&b.kernel.launch_us));
    count_from_zero(&mut launches);

    let (gpu, gpu_assumption) = guess_gpu(resident_threads, &launches)?;
    let mut assumptions = vec![
        gpu_assumption,
        "The files give no registers or stream priorities, so neither plays a part here. Each \
         block is simulated with the time that it took."
            .to_owned(),
    ];
    if !pids.is_empty() {
        assumptions.push(
            "The files come from several processes, which are taken to be time-sliced. A block's \
             time includes any pause that it sat through."
                .to_owned(),
        );
    }
    let (kernels, block_runs): (_, Vec<Vec<BlockRecord>>) =
        (launches.into_iter().map(|it| (it.kernel, it.blocks))).unzip();
    let process = |&pid| Process {
        name: process_name(pid),
        ..Process::default()
    };
    let processes = pids.iter().map(process).collect();
    Ok(Recording {
        name,
        device: None,
        scenario: Scenario {
            gpu,
            processes,
            kernels,
            ..Scenario::default()
        },
        kernel_spans_us: block_runs.iter().map(|runs| span_of(runs)).collect(),
        kernel_spans_us_by_repeat: Vec::new(),
        block_runs,
        assumptions,
    })
}

/// Launches are on the CPU's clock and blocks on the GPU's, so each counts from its own first.
fn count_from_zero(launches: &mut [Launch]) {
    let first_launch_us = launches[0].kernel.launch_us;
    let starts = launches.iter().map(|it| span_of(&it.blocks)[0]);
    let first_start_us = starts.fold(f64::INFINITY, f64::min);
    for launch in launches {
        launch.kernel.launch_us = to_ns(launch.kernel.launch_us - first_launch_us);
        for (_, start, end) in &mut launch.blocks {
            (*start, *end) = (to_ns(*start - first_start_us), to_ns(*end - first_start_us));
        }
    }
}

fn to_ns(us: f64) -> f64 {
    (us * 1e3).round() / 1e3
}
