//! The host's calls and the GPU's tasks, as `run` and `exec` print them.

use std::collections::BTreeSet;

use blockwave_formats::export::microseconds;
use blockwave_host::{Direction, Item, Kind, Schedule, Task};
use blockwave_sim::text::{count, duration};
use blockwave_words::schedule::{critical_path, label, wait_clause};
use serde_json::{Value, json};

const MOST_ROWS: usize = 40;

pub(crate) fn to_json(schedule: &Schedule) -> Value {
    let critical: BTreeSet<Item> = schedule.critical_path().into_iter().collect();
    let calls = schedule.calls.iter().enumerate().map(|(position, call)| {
        json!({
            "name": &*call.name,
            "line": call.line,
            "start_us": microseconds(call.span.start),
            "end_us": microseconds(call.span.end),
            "critical": critical.contains(&Item::Call(position)),
        })
    });
    let tasks = work(schedule).map(|(id, task)| {
        let (kind, bytes) = match task.kind {
            Kind::Copy {
                direction: Direction::ToGpu,
                bytes,
                ..
            } => ("copy-to-gpu", bytes),
            Kind::Copy { bytes, .. } => ("copy-to-host", bytes),
            Kind::CopyWithinGpu(bytes) => ("copy-within-gpu", bytes),
            Kind::Memset(bytes) => ("memset", bytes),
            _ => ("kernel", None),
        };
        json!({
            "kind": kind,
            "label": label(schedule, Item::Task(id)),
            "bytes": bytes,
            "stream": task.stream,
            "start_us": microseconds(task.span.start),
            "end_us": microseconds(task.span.end),
            "waited_because": wait_clause(schedule, id),
            "critical": critical.contains(&Item::Task(id)),
        })
    });
    json!({"calls": calls.collect::<Vec<_>>(), "tasks": tasks.collect::<Vec<_>>(), "cut": schedule.is_cut})
}

/// A line for each of the first tasks, with a star on those of the critical path.
pub(crate) fn in_words(schedule: &Schedule) -> String {
    let path = schedule.critical_path();
    let line = |(id, task): (usize, &Task)| {
        format!(
            "  {} {} to {}, stream {}: {}.{}\n",
            if path.contains(&Item::Task(id)) {
                '*'
            } else {
                ' '
            },
            duration(task.span.start),
            duration(task.span.end),
            task.stream,
            label(schedule, Item::Task(id)),
            wait_clause(schedule, id)
                .map_or(String::new(), |why| format!(" It waited because {why}."))
        )
    };
    let mut text: String = work(schedule).take(MOST_ROWS).map(line).collect();
    if let Some(left @ 1..) = work(schedule).count().checked_sub(MOST_ROWS) {
        text += &format!("    and {} more, which --json lists\n", count(left as u64));
    }
    format!("{text}* {}", critical_path(schedule, &path))
}

fn work(schedule: &Schedule) -> impl Iterator<Item = (usize, &Task)> {
    schedule
        .tasks
        .iter()
        .enumerate()
        .filter(|(_, task)| !task.kind.is_marker())
}
