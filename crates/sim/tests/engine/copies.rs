//! The host's calls and the copies in a scenario. On the classroom GPU, a pinned megabyte takes 100 µs.

use blockwave_host::{Direction, Item, Kind, Schedule, Task};
use blockwave_sim::{Trace, simulate};
use blockwave_trace::Reasons;
use blockwave_words::schedule::{gap_story, story};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::generate::{config, with_host};
use crate::queries::check_all;
use crate::support::{assert_within, refusal, run, spans_us, us};

const MB: u64 = 1_000_000;

/// Four waves of 100 µs, between two copies of 4 MB.
fn pipeline(mut host: Value) -> Trace {
    (host["to_gpu_bytes"], host["to_host_bytes"]) = (json!(4 * MB), json!(4 * MB));
    run(json!({"kernels": [{"blocks": 128, "threads": 256, "block_us": 100, "host": host}]}))
}

/// One small kernel of 100 µs for each stream and host.
fn in_streams<const N: usize>(parts: [(u32, Value); N]) -> Trace {
    let kernels = parts.map(|(stream, host)| json!({"blocks": 1, "threads": 32, "block_us": 100, "stream": stream, "host": host}));
    run(json!({"kernels": kernels.to_vec()}))
}

fn schedule(trace: &Trace) -> &Schedule {
    Reasons(trace).schedule().expect("it has a host")
}

fn starts_us(trace: &Trace) -> Vec<f64> {
    spans_us(trace).into_iter().map(|span| span.0).collect()
}

fn kernel_story(trace: &Trace, launch: usize) -> String {
    let is_it =
        |task: &Task| matches!(task.kind, Kind::Kernel { launch: Some(it), .. } if it == launch);
    let task = schedule(trace)
        .tasks
        .iter()
        .position(is_it)
        .expect("it was launched");
    story(schedule(trace), Item::Task(task))
}

#[test]
fn chunks_gain_only_with_streams_and_pinned_memory() {
    let elapsed_us = [
        json!({}),
        json!({"chunks": 4}),
        json!({"chunks": 4, "streams": 2}),
        json!({"chunks": 4, "streams": 4}),
        json!({"chunks": 4, "streams": 4, "pageable": true}),
    ];
    let elapsed_us = elapsed_us.map(|host| us(pipeline(host).elapsed_ps()));
    assert_eq!(elapsed_us, [1200.0, 1200.0, 700.0, 600.0, 2000.0]);
    assert_eq!(us(pipeline(json!({})).total_ps()), 400.0);
}

#[test]
fn copies_in_one_direction_take_turns() {
    let copy = json!({"to_gpu_bytes": MB});
    let trace = in_streams([(1, copy.clone()), (2, copy)]);
    assert_eq!(starts_us(&trace), [100.0, 200.0]);
    let gap = gap_story(schedule(&trace), Item::Task(2), 1);
    assert!(gap.contains("copies in one direction take turns"), "{gap}");
}

#[test]
fn each_kind_of_wait_holds_a_kernel_back_and_is_named() {
    let none = || json!({});
    for (first, second, start_us, why) in [
        ((1, none()), (2, none()), 0.0, "starts at 0"),
        (
            (1, none()),
            (1, none()),
            100.0,
            "a stream does its work in order",
        ),
        ((1, none()), (0, none()), 100.0, "the default stream waits"),
        (
            (0, none()),
            (1, none()),
            100.0,
            "the default stream holds back",
        ),
        (
            (0, none()),
            (1, json!({"non_blocking": true})),
            0.0,
            "starts at 0",
        ),
        (
            (1, none()),
            (2, json!({"after": "A"})),
            100.0,
            "waited for an event",
        ),
        (
            (1, json!({"synchronise": true})),
            (2, none()),
            100.0,
            "cudaDeviceSynchronize held the host",
        ),
    ] {
        let trace = in_streams([first, second]);
        assert_eq!(starts_us(&trace), [0.0, start_us], "{why}");
        assert!(
            kernel_story(&trace, 1).contains(why),
            "{}",
            kernel_story(&trace, 1)
        );
    }
}

#[test]
fn the_critical_path_leaves_out_work_that_has_time_to_spare() {
    let trace = in_streams([
        (1, json!({"to_gpu_bytes": 2 * MB})),
        (2, json!({})),
        (3, json!({"after": "A"})),
    ]);
    let schedule = schedule(&trace);
    let work = schedule
        .critical_path()
        .into_iter()
        .filter_map(|item| match item {
            Item::Task(task) => Some(&schedule.tasks[task]).filter(|it| !it.kind.is_marker()),
            Item::Call(_) => None,
        });
    let work: Vec<_> = work.map(|task| (task.stream, us(task.span.end))).collect();
    assert_eq!(work, [(1, 200.0), (1, 300.0), (3, 400.0)]);
}

/// An H100 took 4.63 µs for each of 200 empty launches, and 0.82 µs in a graph.
#[test]
fn a_graph_saves_the_cost_of_launching() {
    for (graph, each_us) in [(false, 4.63), (true, 0.82)] {
        let kernel = json!({"blocks": 200, "threads": 32, "block_us": 0.01, "host": {"chunks": 200, "graph": graph}});
        let trace = run(json!({"gpu": {"preset": "h100-sxm"}, "kernels": [kernel]}));
        assert_within(0.2, us(trace.elapsed_ps()) / 200.0, each_us);
    }
}

#[test]
fn what_is_not_simulated_is_refused() {
    for (host, processes, why) in [
        (json!({}), json!([{}, {}]), "for one process with one round"),
        (json!({"chunks": 257}), json!([]), "Choose 1 to 256 chunks"),
        (json!({"streams": 0}), json!([]), "Choose 1 to 256 streams"),
        (
            json!({"after": "B"}),
            json!([]),
            "No earlier kernel is named",
        ),
        (
            json!({"graph": true, "pageable": true}),
            json!([]),
            "only with pinned memory",
        ),
        (json!({"to_gpu_bytes": u64::MAX}), json!([]), "The limit is"),
    ] {
        let kernel = json!({"blocks": 1, "threads": 32, "block_us": 1, "host": host});
        let message = refusal(json!({"processes": processes, "kernels": [kernel]}));
        assert!(message.contains(why), "{message}");
    }
}

fn direction(task: &Task) -> Option<(Direction, u64)> {
    match task.kind {
        Kind::Copy {
            direction, bytes, ..
        } => Some((direction, bytes?)),
        _ => None,
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn all_work_is_done_once_in_its_stream_s_order_and_after_its_call(scenario in with_host()) {
        let trace = simulate(&scenario)?;
        check_all(&trace);
        let Schedule { calls, tasks, .. } = schedule(&trace);
        for (id, task) in tasks.iter().enumerate() {
            prop_assert!(calls[task.call.unwrap()].span.start <= task.span.start);
            prop_assert!(task.span.end <= trace.end_ps() || task.kind.is_marker());
            prop_assert!(!story(schedule(&trace), Item::Task(id)).is_empty());
            for earlier in &tasks[..id] {
                let is_before = earlier.span.end <= task.span.start;
                prop_assert!(is_before || earlier.stream != task.stream, "{earlier:?}, {task:?}");
                let engines = direction(earlier).zip(direction(task));
                let is_apart = is_before || task.span.end <= earlier.span.start;
                prop_assert!(is_apart || engines.is_none_or(|(one, other)| one.0 != other.0));
            }
        }
        let hosts = scenario.kernels.iter().flat_map(|kernel| &kernel.host);
        let copied: u64 = tasks.iter().filter_map(direction).map(|copy| copy.1).sum();
        prop_assert_eq!(copied, hosts.map(|it| it.to_gpu_bytes + it.to_host_bytes).sum::<u64>());
        let blocks: u64 = trace.kernels().iter().map(|it| it.grid.count()).sum();
        prop_assert_eq!(blocks, scenario.kernels.iter().map(|it| it.blocks.unwrap().count()).sum::<u64>());
    }
}
