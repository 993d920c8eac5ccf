//! The largest runs work, and what can't be used is refused with its cause.

use blockwave_sim::{BlockId, PS_PER_US, SimError, Simulation, simulate};
use serde_json::{Value, json};

use crate::support::{run, runs_of, scenario};

const LARGEST_GRID: u64 = (1 << 31) - 1;

#[test]
fn the_largest_grid_is_exact_at_every_moment() {
    let trace =
        run(json!({"kernels": [{"blocks": LARGEST_GRID, "threads": 256, "block_us": 100}]}));
    let wave_ps = 100 * PS_PER_US;
    assert_eq!(trace.total_ps(), LARGEST_GRID.div_ceil(32) * wave_ps);
    assert_eq!(trace.blocks_by_sm(0).iter().sum::<u64>(), LARGEST_GRID);
    let index = 1_234_567_891;
    let run = trace.block(BlockId { kernel: 0, index }).unwrap();
    assert_eq!((run.sm, run.start_ps), (3, index / 32 * wave_ps));
    assert_eq!(trace.resident(3, run.start_ps)[run.slot as usize], run);
    assert_eq!(trace.finished_by(0, run.start_ps), index / 32 * 32);
    assert_eq!(trace.next_event(run.start_ps), Some(run.end_ps));
}

#[test]
fn huge_steady_grids_take_few_events() {
    let timed = json!({"blocks": LARGEST_GRID, "threads": 32, "block_us": 100});
    let short = json!({"blocks": LARGEST_GRID, "threads": 32, "block_us": 2});
    let added = json!({"threads": 1, "work": {"kernel": "vector-add", "n": 100_000_000}});
    let product = json!({"threads": 256, "work": {"kernel": "matmul", "n": 40_000}});
    for scheduler in ["dynamic", "batch", "batch-per-tpc"] {
        for kernel in [&timed, &short, &added, &product] {
            let written =
                json!({"gpu": {"preset": "h100-sxm"}, "scheduler": scheduler, "kernels": [kernel]});
            let mut simulation = Simulation::new(&scenario(written)).unwrap();
            assert!(
                simulation.advance(1_000_000).unwrap().is_some(),
                "{scheduler}: {kernel}"
            );
        }
    }
}

fn refused_field(written: Value) -> String {
    match simulate(&scenario(written)) {
        Err(SimError::Invalid(error)) => error.field,
        other => format!("{:?}", other.map(|trace| trace.total_ps())),
    }
}

#[test]
fn a_bad_kernel_field_is_named() {
    let cases = [
        ("block_us", json!({"block_us": null})),
        ("block_us", json!({"block_us": 0})),
        ("block_us", json!({"block_us": 1e300})),
        ("block_us", json!({"block_us": [1, 2]})),
        ("block_us", json!({"block_us": {"min": 2, "max": 1}})),
        (
            "block_us",
            json!({"block_us": {"every": 0, "slow": 1, "others": 1}}),
        ),
        ("blocks", json!({"blocks": null})),
        (
            "blocks",
            json!({"items": {"count": 9, "schedule": "block-per-item"}}),
        ),
        (
            "items.count",
            json!({"items": {"count": 0, "schedule": "atomic"}}),
        ),
        ("launch_us", json!({"launch_us": -1})),
        ("process", json!({"process": "nobody"})),
        (
            "wait.blocks",
            json!({"wait": {"blocks": 5, "for_block": 0}}),
        ),
        (
            "wait.for_block",
            json!({"wait": {"blocks": 1, "for_block": 4}}),
        ),
        ("work", json!({"work": {"kernel": "empty"}})),
    ];
    for (field, changes) in cases {
        let mut kernel = json!({"blocks": 4, "threads": 32, "block_us": 1});
        for (key, value) in changes.as_object().unwrap() {
            kernel[key] = value.clone();
        }
        assert_eq!(
            refused_field(json!({"kernels": [kernel]})),
            format!("kernels[0].{field}")
        );
    }
}

#[test]
fn a_bad_process_field_is_named() {
    let cases = [
        ("processes[0].mps_percent", json!([{"mps_percent": 0}])),
        ("processes[0].mps_percent", json!([{"mps_percent": 101}])),
        ("processes[0].repeat", json!([{"repeat": 0}])),
        ("processes[0].cpu_us", json!([{"cpu_us": -1}])),
        ("processes[1].name", json!([{"name": "a"}, {"name": "a"}])),
        ("processes", json!([{"repeat": u32::MAX}])),
        ("processes", json!(vec![json!({}); 65])),
    ];
    for (field, processes) in cases {
        let kernel = json!({"blocks": 4, "threads": 32, "block_us": 1});
        assert_eq!(
            refused_field(json!({"processes": processes, "kernels": [kernel]})),
            field
        );
    }
}

#[test]
fn runs_past_the_limits_are_refused() {
    let refusal = |written: Value| simulate(&scenario(written)).unwrap_err().to_string();
    let kernel = |blocks: u64, block_us: Value| json!({"blocks": blocks, "threads": 1024, "block_us": block_us});
    let uneven = kernel(LARGEST_GRID, json!({"min": 1, "max": 2}));
    assert!(refusal(json!({"kernels": [uneven]})).contains("one by one"));
    assert!(refusal(json!({"kernels": [kernel(LARGEST_GRID, json!(1e9))]})).contains("100 days"));
    assert!(
        refusal(json!({"kernels": vec![kernel(1, json!(1)); 1001]})).contains("limit is 1,000")
    );
    assert!(refusal(json!({"kernels": []})).contains("at least 1 kernel"));
    let mut kernels = vec![kernel(1, json!(1e12)); 2];
    kernels[1]["process"] = json!("p1");
    assert!(refusal(json!({"processes": [{}, {}], "kernels": kernels})).contains("turns"));
    let mut late = kernel(1, json!(1));
    late["launch_us"] = json!(8e12);
    assert!(
        refusal(json!({"processes": [{"cpu_us": 8e12}], "kernels": [late]})).contains("100 days")
    );
}

#[test]
fn a_launch_that_cuda_refuses_is_told_apart() {
    let written = json!({"kernels": [{"blocks": 1, "threads": 1025, "block_us": 1}]});
    assert!(matches!(
        simulate(&scenario(written)),
        Err(SimError::Launch(_))
    ));
}

/// The random scenarios that are long enough to be skipped have few SMs.
#[test]
fn skipping_is_exact_on_a_whole_h100() {
    for (threads, block_us) in [(32, 2.0), (160, 0.3), (256, 100.0)] {
        let kernel = json!({"blocks": 100_000, "threads": threads, "block_us": block_us});
        let written = json!({"gpu": {"preset": "h100-sxm"}, "kernels": [kernel]});
        let plain = Simulation::plain(&scenario(written.clone())).unwrap();
        assert!(runs_of(&run(written), 0) == runs_of(&plain.finish().unwrap(), 0));
    }
}
