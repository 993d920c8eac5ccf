//! `run --json`. Scripts rely on these names.

use blockwave_formats::export::microseconds;
use blockwave_sim::launch::LaunchError;
use blockwave_sim::scenario::{Dim, Scheduler};
use blockwave_sim::tasks::TaskRow;
use blockwave_sim::{BlockId, Trace, explain};
use blockwave_studies::ways::{Row, way_of};
use blockwave_trace::Reasons;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Args;

#[derive(Serialize)]
pub(super) struct Run<'a> {
    outcome: &'static str,
    total_us: Option<f64>,
    scheduler: Scheduler,
    sharing: &'static str,
    processes: Vec<Value>,
    kernels: Vec<Kernel<'a>>,
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deadlock: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    figures: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tasks: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ways: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    elapsed_us: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeline: Option<Value>,
}

#[derive(Serialize)]
struct Kernel<'a> {
    name: &'a str,
    process: &'a str,
    round: u32,
    blocks: Dim,
    threads: Dim,
    blocks_per_sm: u32,
    occupancy: f64,
    waves: f64,
    start_us: Option<f64>,
    end_us: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    block_runs: Option<BlockRuns<'a>>,
}

/// Written straight from the trace, since there may be millions.
struct BlockRuns<'a> {
    trace: &'a Trace,
    kernel: usize,
}

impl<'a> Run<'a> {
    pub fn new(trace: &'a Trace, task_rows: &[TaskRow], ways: &[Row], args: &Args) -> Self {
        let processes = trace.processes().iter().map(|process| {
            json!({
                "name": process.name,
                "sm_count": process.sm_count,
                "mps_percent": process.mps_percent,
            })
        });
        let kernels = trace
            .kernels()
            .iter()
            .enumerate()
            .map(|(kernel, run)| Kernel {
                name: &run.name,
                process: &trace.processes()[run.process].name,
                round: run.round,
                blocks: run.grid,
                threads: run.block,
                blocks_per_sm: run.occupancy.blocks_per_sm,
                occupancy: run.occupancy.share,
                waves: run.waves,
                start_us: run.start_ps.map(microseconds),
                end_us: run.end_ps.map(microseconds),
                block_runs: args.blocks.then_some(BlockRuns { trace, kernel }),
            });
        let deadlock = trace.deadlock().map(|deadlock| {
            json!({
                "kernel": deadlock.kernel,
                "waiting_blocks": deadlock.waiting,
                "setter": deadlock.setter.index,
                "at_us": microseconds(deadlock.at_ps),
            })
        });
        Self {
            outcome: if deadlock.is_some() {
                "deadlock"
            } else {
                "finished"
            },
            total_us: deadlock.is_none().then(|| microseconds(trace.total_ps())),
            scheduler: trace.scheduler(),
            sharing: way_of(trace).id(),
            processes: processes.collect(),
            kernels: kernels.collect(),
            notes: explain::notes(trace),
            deadlock,
            figures: args.figures.then(|| figures(trace)),
            tasks: task_rows.iter().map(task_row).collect(),
            ways: ways.iter().map(way).collect(),
            elapsed_us: Reasons(trace)
                .schedule()
                .map(|_| microseconds(trace.elapsed_ps())),
            timeline: Reasons(trace).schedule().map(crate::schedule::to_json),
        }
    }
}

impl Serialize for BlockRuns<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kernel = self.kernel;
        serializer.collect_seq((0..self.trace.kernels()[kernel].grid.count()).map(|index| {
            let run = self.trace.block(BlockId { kernel, index })?;
            let end_us = run.finished.then(|| microseconds(run.end_ps));
            Some((run.sm, microseconds(run.start_ps), end_us))
        }))
    }
}

pub(super) fn launch_error(error: &LaunchError) -> Value {
    json!({
        "outcome": "launch-error",
        "total_us": null,
        "processes": [],
        "kernels": [],
        "error": {
            "kernel": error.kernel,
            "name": error.name,
            "also_named": error.also_named,
            "message": error.message,
            "nearest": error.nearest,
        },
    })
}

fn figures(trace: &Trace) -> Value {
    let (kernels, processes) = (0..trace.kernels().len(), 0..trace.processes().len());
    json!({
        "summary": explain::summary(trace).to_string(),
        "tail_start_us": trace.tail_start_ps().map(microseconds),
        "slot_use": trace.slot_use(),
        "sm_use": trace.sm_use(),
        "smi_utilisation": trace.smi_utilisation(),
        "process_shares": processes.map(|it| trace.process_share(it)).collect::<Vec<_>>(),
        "blocks_by_sm": kernels.clone().map(|it| trace.blocks_by_sm(it)).collect::<Vec<_>>(),
        "items_by_sm": kernels.map(|it| trace.items_by_sm(it)).collect::<Vec<_>>(),
    })
}

fn task_row(row: &TaskRow) -> Value {
    json!({
        "tasks": row.tasks,
        "total_us": microseconds(row.total_ps),
        "serial_us": microseconds(row.serial_ps),
        "throughput": row.throughput,
        "shares": row.shares,
    })
}

fn way(row: &Row) -> Value {
    let finish = row.result.as_ref().ok();
    let process =
        |&(sm_count, end_ps)| json!({"sm_count": sm_count, "end_us": microseconds(end_ps)});
    json!({
        "sharing": row.way.id(),
        "processes": finish.map(|it| it.processes.iter().map(process).collect::<Vec<_>>()),
        "total_us": finish.map(|it| microseconds(it.total_ps)),
        "throughput": finish.and_then(|it| it.throughput),
        "error": row.result.as_ref().err(),
    })
}
