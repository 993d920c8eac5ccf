//! What a student reads, as snapshots.

use std::fmt::Write;

use blockwave_sim::{BlockId, PS_PER_US, explain};
use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::run;

/// All that is said about a run, its kernels at `at_us`, and some of its blocks.
fn told(written: Value, at_us: u64, blocks: &[(usize, u64)]) -> String {
    let trace = run(written);
    let mut lines = vec![explain::summary(&trace).to_string()];
    lines.extend(
        explain::deadlock_story(&trace)
            .iter()
            .map(ToString::to_string),
    );
    lines.extend(explain::notes(&trace));
    lines.extend(explain::overhead_notes(&trace));
    lines.extend((0..trace.kernels().len()).map(|kernel| {
        let state = explain::kernel_state(&trace, kernel, at_us * PS_PER_US);
        format!(
            "{} at {at_us} µs: {state}",
            explain::kernel_label(&trace, kernel)
        )
    }));
    for &(kernel, index) in blocks {
        let mut story = format!(
            "Block {index} of {}:",
            explain::kernel_label(&trace, kernel)
        );
        for sentence in explain::block_story(&trace, BlockId { kernel, index }) {
            write!(story, "\n  {sentence}").expect("a string takes text");
        }
        lines.push(story);
    }
    lines.join("\n")
}

#[test]
fn the_opening_run() {
    let written = json!({"kernels": [{"blocks": 72, "threads": 256, "block_us": 100}]});
    assert_snapshot!(told(written, 138, &[(0, 0), (0, 43)]));
}

#[test]
fn a_capped_process_on_a_real_gpu() {
    let written = json!({"gpu": {"preset": "v100"}, "processes": [{"mps_percent": 25}], "kernels": [
        {"blocks": 400, "threads": 256, "block_us": {"min": 80, "max": 120}},
    ]});
    assert_snapshot!(told(written, 50, &[(0, 399)]));
}

#[test]
fn a_billion_tiny_blocks() {
    let written = json!({"gpu": {"preset": "a100"}, "kernels": [
        {"blocks": 1_000_000_000, "threads": 32, "block_us": 1},
    ]});
    assert_snapshot!(told(written, 5000, &[(0, 500_000_000)]));
}

#[test]
fn a_deadlock_at_the_batch_barrier() {
    let written = json!({"gpu": {"preset": "8800-gtx"}, "kernels": [
        {"blocks": 256, "threads": 32, "block_us": 100, "wait": {"blocks": 1, "for_block": 255}},
    ]});
    assert_snapshot!(told(written, 200, &[(0, 0), (0, 9), (0, 255)]));
}

#[test]
fn a_deadlock_behind_a_higher_priority() {
    let written = json!({"gpu": {"sm_count": 1}, "kernels": [
        {"blocks": 9, "threads": 256, "block_us": 100, "stream": 1, "wait": {"blocks": 1, "for_block": 8}},
        {"blocks": 1, "threads": 1024, "block_us": 100, "stream": 2, "priority": -1, "launch_us": 50},
    ]});
    assert_snapshot!(told(written, 150, &[(0, 8)]));
}

#[test]
fn a_wait_that_ends() {
    let written = json!({"kernels": [
        {"blocks": 36, "threads": 256, "block_us": 50, "wait": {"blocks": 31, "for_block": 35}},
    ]});
    assert_snapshot!(told(written, 60, &[(0, 0), (0, 35)]));
}

#[test]
fn streams_and_their_queue() {
    let written = json!({"kernels": [
        {"blocks": 80, "threads": 256, "block_us": 100, "stream": 1},
        {"blocks": 40, "threads": 256, "block_us": 100, "stream": 2, "launch_us": 10},
        {"blocks": 8, "threads": 256, "block_us": 100, "launch_us": 20},
        {"blocks": 8, "threads": 256, "block_us": 100, "stream": 3, "launch_us": 900},
    ]});
    assert_snapshot!(told(written, 50, &[(1, 0), (1, 39), (2, 0)]));
}

#[test]
fn processes_that_take_turns() {
    let written = json!({
        "processes": [{"name": "solver", "cpu_us": 500, "repeat": 2}, {"name": "viewer"}],
        "kernels": [
            {"process": "solver", "blocks": 4, "threads": 256, "block_us": 1500},
            {"process": "viewer", "blocks": 4, "threads": 256, "block_us": 3000},
        ],
    });
    assert_snapshot!(told(written, 1200, &[(0, 0), (1, 0)]));
}

#[test]
fn features_that_an_old_gpu_lacks() {
    let written = json!({
        "gpu": {"preset": "gtx-280"},
        "scheduler": "dynamic",
        "processes": [{"mps_percent": 50}, {"mps_percent": 50}],
        "kernels": [
            {"blocks": 1, "threads": 32, "block_us": 100, "stream": 1},
            {"blocks": 1, "threads": 32, "block_us": 100, "stream": 2, "priority": -1},
            {"blocks": 1, "threads": 32, "block_us": 100, "process": "p1"},
        ],
    });
    assert_snapshot!(told(written, 50, &[]));
}

#[test]
fn items_left_on_sms_that_got_no_block() {
    let written = json!({"kernels": [
        {"blocks": 6, "threads": 256, "block_us": 10, "items": {"count": 80, "schedule": "per-sm"}},
    ]});
    assert_snapshot!(told(written, 50, &[(0, 5)]));
}

#[test]
fn an_overhead_that_was_fitted_says_so() {
    let trace = run(json!({"gpu": {"preset": "h100-sxm"}, "kernels": [
        {"blocks": 6, "threads": 256, "block_us": 10, "items": {"count": 80, "schedule": "atomic"}},
    ]}));
    let notes = explain::overhead_notes(&trace);
    assert!(
        notes[0].starts_with("The simulation adds 0.25 µs") && notes[0].ends_with("(measured).")
    );
    assert_eq!(
        notes[1..],
        ["The simulation adds 0.55 µs to draw an item (fitted)."]
    );
}

#[test]
fn only_kernels_that_are_released_together_get_the_note_on_their_order() {
    let is_noted = |kernels: &[(u32, i32, u32)]| {
        let kernel = |&(stream, priority, launch_us)| json!({"blocks": 8, "threads": 256, "block_us": 100, "stream": stream, "priority": priority, "launch_us": launch_us});
        let trace = run(json!({"kernels": kernels.iter().map(kernel).collect::<Vec<_>>()}));
        explain::notes(&trace)
            .concat()
            .contains("priority doesn't decide it")
    };
    assert!(is_noted(&[(0, 0, 0), (1, 0, 10), (2, 0, 20)]));
    assert!(is_noted(&[(1, 0, 0), (2, -1, 0)]));
    assert!(!is_noted(&[(0, 0, 0), (1, 0, 10), (1, 0, 20)]));
    assert!(!is_noted(&[(0, 0, 0), (1, 0, 10), (2, -1, 150)]));
    assert!(!is_noted(&[(1, 0, 0), (2, 0, 0)]));
}
