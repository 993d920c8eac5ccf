//! The report for scripts.

use blockwave_insight::Insight;
use blockwave_runtime::{Finding, Launch, Line, Report};
use blockwave_sim::scenario::Dim;
use blockwave_sim::{PS_PER_US, Ps};
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Serialize)]
pub(super) struct Run<'a> {
    outcome: &'static str,
    exit_code: Option<i32>,
    ending: Option<Ending<'a>>,
    stdout: &'a str,
    stderr: &'a str,
    sampled: bool,
    total_us: f64,
    kernels: Vec<Kernel<'a>>,
    findings: Vec<Mistake<'a>>,
    notes: &'a [String],
    files_written: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeline: Option<Value>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: Option<&'a str>,
    line: Option<u32>,
}

#[derive(Serialize)]
struct Ending<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
}

#[derive(Serialize)]
struct Kernel<'a> {
    name: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
    blocks: u64,
    threads: u64,
    grid_dim: [u64; 3],
    block_dim: [u64; 3],
    shared_bytes: u32,
    stream: u32,
    start_us: f64,
    end_us: f64,
    sampled: bool,
    counters: Map<String, Value>,
    bottleneck: Option<&'static str>,
    gb_per_s: Option<f64>,
    gflop_per_s: Option<f64>,
    advice: Vec<Advice>,
}

#[derive(Serialize)]
struct Advice {
    line: Option<u32>,
    message: String,
    mended_us: f64,
}

#[derive(Serialize)]
struct Mistake<'a> {
    kind: &'static str,
    #[serde(flatten)]
    place: Place<'a>,
    other_file: Option<&'a str>,
    other_line: Option<u32>,
    block: Option<[u32; 3]>,
    thread: Option<[u32; 3]>,
    array: Option<&'a str>,
    message: &'a str,
    advice: &'a str,
    count: u64,
}

impl<'a> Run<'a> {
    pub fn of(report: &'a Report, with_timeline: bool) -> Self {
        Self {
            outcome: report.outcome.id(),
            exit_code: report.exit_code,
            ending: report.ending.as_ref().map(|ending| Ending {
                message: &ending.message,
                place: place(&ending.line),
            }),
            stdout: &report.stdout,
            stderr: &report.stderr,
            sampled: report.sampled,
            total_us: microseconds(report.total_ps),
            kernels: report.launches.iter().map(kernel).collect(),
            findings: report.findings.iter().map(mistake).collect(),
            notes: &report.notes,
            timeline: with_timeline.then(|| crate::schedule::to_json(&report.schedule)),
            files_written: report.files_written.iter().map(|it| &*it.name).collect(),
        }
    }
}

fn microseconds(time: Ps) -> f64 {
    time as f64 / PS_PER_US as f64
}

fn place(line: &Option<Line>) -> Place<'_> {
    Place {
        file: line.as_ref().map(|line| &*line.file),
        line: line.as_ref().map(|line| line.number),
    }
}

fn kernel(launch: &Launch) -> Kernel<'_> {
    let axes = |dim: Dim| [dim.x, dim.y, dim.z];
    let counts = (launch.counters.iter()).map(|&(name, count)| (name.to_owned(), count.into()));
    let lanes = ("active_lanes".to_owned(), launch.active_lanes.into());
    let registers = ("registers".to_owned(), launch.registers.into());
    let insight = Insight::of(launch);
    let advice = insight.iter().flat_map(|insight| {
        insight.advice.iter().map(|advice| Advice {
            line: advice.site.map(|it| it.line).or(place(&launch.line).line),
            message: advice.in_words(insight.time_ps),
            mended_us: microseconds(advice.time_ps),
        })
    });
    Kernel {
        name: &launch.name,
        place: place(&launch.line),
        blocks: launch.blocks.count(),
        threads: launch.threads.count(),
        grid_dim: axes(launch.blocks),
        block_dim: axes(launch.threads),
        shared_bytes: launch.shared_bytes,
        stream: launch.stream,
        start_us: microseconds(launch.start_ps),
        end_us: microseconds(launch.end_ps),
        sampled: launch.sampled,
        counters: counts.chain([lanes, registers]).collect(),
        bottleneck: insight.as_ref().map(|it| it.bottleneck),
        gb_per_s: insight.as_ref().map(|it| it.rates.moved),
        gflop_per_s: insight.as_ref().map(|it| it.rates.operations),
        advice: advice.collect(),
    }
}

fn mistake(finding: &Finding) -> Mistake<'_> {
    let other = place(&finding.other_line);
    Mistake {
        kind: finding.kind,
        place: place(&finding.line),
        other_file: other.file,
        other_line: other.line,
        block: finding.block,
        thread: finding.thread,
        array: finding.array.as_deref(),
        message: &finding.message,
        advice: &finding.advice,
        count: finding.count,
    }
}
