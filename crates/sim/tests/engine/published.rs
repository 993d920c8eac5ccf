//! Numbers that others have published, or that we measured, about placement and sharing.

use blockwave_sim::{Activity, BlockId, PS_PER_US, Scenario, Trace, simulate, tasks};
use serde_json::{Value, json};

use crate::support::{assert_within, run, runs_of, scenario, spans_us, us};

fn sms_of(trace: &Trace, kernel: usize) -> Vec<u32> {
    runs_of(trace, kernel).iter().map(|run| run.sm).collect()
}

#[test]
fn the_opening_run_checks_on_a_blackboard() {
    let trace = simulate(&Scenario::default()).unwrap();
    assert_eq!(us(trace.total_ps()), 300.0);
    assert_eq!(trace.kernels()[0].waves, 2.25);
    assert_eq!(trace.slot_use(), 0.75);
    assert_eq!(trace.tail_start_ps().map(us), Some(200.0));
    assert_eq!(trace.blocks_by_sm(0), [9; 8]);
}

/// Gilman et al. 2020: SM 0's block has ended, and each other SM still holds one.
#[test]
fn blocks_go_to_the_sm_with_the_most_room() {
    let behind = |first_threads: u32, threads: u32| {
        let trace = run(json!({
            "gpu": {"compute_capability": "6.1", "sm_count": 5},
            "kernels": [
                {"blocks": 5, "threads": first_threads, "stream": 1, "block_us": [10, 99, 99, 99, 99]},
                {"blocks": 3, "threads": threads, "stream": 2, "launch_us": 20, "block_us": 10},
            ],
        }));
        sms_of(&trace, 1)
    };
    assert_eq!(behind(256, 160), [0, 0, 1]);
    assert_eq!(behind(1024, 32), [0, 0, 1]);
    assert_eq!(behind(1024, 33), [0, 0, 0]);
}

/// Amert et al. 2017.
#[test]
fn only_the_head_of_the_queue_places_blocks_on_a_tx2() {
    let kernels = [(7, 6e6), (2, 6e6), (5, 5e6), (2, 4e6)]
        .into_iter()
        .zip(1..);
    let kernels = kernels.map(|((blocks, block_us), stream)| {
        json!({"blocks": blocks, "threads": 512, "block_us": block_us, "stream": stream})
    });
    let trace =
        run(json!({"gpu": {"preset": "jetson-tx2"}, "kernels": kernels.collect::<Value>()}));
    for ((_, end_us), wanted_us) in spans_us(&trace).into_iter().zip([6e6, 12e6, 11e6, 10e6]) {
        assert_within(1e-6, end_us, wanted_us);
    }
}

#[test]
fn a_higher_priority_goes_first_and_evicts_nothing() {
    let trace = run(json!({"kernels": [
        {"blocks": 64, "threads": 256, "block_us": 100, "stream": 1},
        {"blocks": 32, "threads": 256, "block_us": 50, "stream": 2, "priority": -1, "launch_us": 10},
    ]}));
    assert_eq!(spans_us(&trace), [(0.0, 250.0), (100.0, 150.0)]);
}

#[test]
fn the_default_stream_waits_for_earlier_work_and_holds_back_later_work() {
    let kernel =
        |stream: u32| json!({"blocks": 1, "threads": 32, "block_us": 100, "stream": stream});
    let trace = run(json!({"kernels": [kernel(1), kernel(2), kernel(0), kernel(3)]}));
    let wanted = [(0.0, 100.0), (0.0, 100.0), (100.0, 200.0), (200.0, 300.0)];
    assert_eq!(spans_us(&trace), wanted);
}

#[test]
fn a_larger_carve_out_waits_for_an_empty_sm() {
    let trace = run(json!({"gpu": {"preset": "h100-sxm"}, "kernels": [
        {"blocks": 132, "threads": 128, "block_us": 400, "stream": 1},
        {"blocks": 132, "threads": 128, "block_us": 200, "stream": 2, "shared_bytes": 49152, "launch_us": 30},
    ]}));
    assert_within(0.001, spans_us(&trace)[1].0, 400.38);
}

#[test]
fn no_more_kernels_are_resident_than_the_generation_allows() {
    for (preset, limit) in [
        ("gtx-280", 1),
        ("gtx-480", 16),
        ("maxwell-5sm", 32),
        ("v100", 128),
    ] {
        let kernels = (1..=limit + 1)
            .map(|stream| json!({"blocks": 1, "threads": 32, "block_us": 100, "stream": stream}));
        let trace = run(json!({"gpu": {"preset": preset}, "kernels": kernels.collect::<Value>()}));
        let at_once = spans_us(&trace).iter().filter(|span| span.0 == 0.0).count();
        assert_eq!(at_once, limit, "{preset}");
    }
}

#[test]
fn a_hair_of_difference_gives_uneven_shares() {
    let trace = run(json!({"gpu": {"preset": "h100-sxm"}, "kernels": [
        {"blocks": 1320, "threads": 256, "block_us": {"min": 99.9, "max": 100.1}},
    ]}));
    let counts = trace.blocks_by_sm(0);
    assert_eq!(counts.iter().min(), Some(&8));
    assert!(counts.iter().max() >= Some(&12));
}

#[test]
fn a_batch_is_dealt_to_tpcs_in_turn_and_then_to_their_sms() {
    let trace = run(json!({"gpu": {"preset": "8800-gtx"}, "kernels": [
        {"blocks": 256, "threads": 32, "block_us": 10},
    ]}));
    let wanted: Vec<u32> = (0..256)
        .map(|block| block % 8 * 2 + block / 8 % 2)
        .collect();
    assert_eq!(sms_of(&trace, 0), wanted);
}

#[test]
fn both_batch_theories_give_the_9600_gts_four_timings() {
    for scheduler in ["batch", "batch-per-tpc"] {
        for (blocks, wanted_us) in [(64, 8540.0), (65, 17290.0), (128, 17310.0), (256, 34310.0)] {
            let trace = run(
                json!({"gpu": {"preset": "9600-gt"}, "scheduler": scheduler, "kernels": [
                    {"blocks": blocks, "threads": 32, "block_us": {"every": 64, "slow": 8540, "others": 41}},
                ]}),
            );
            assert_within(0.02, us(trace.total_ps()), wanted_us);
        }
    }
}

#[test]
fn any_one_slow_block_in_each_batch_takes_as_long() {
    let times = (0..256).map(|block| {
        if [5, 100, 131, 255].contains(&block) {
            8540
        } else {
            41
        }
    });
    let trace = run(json!({"gpu": {"preset": "9600-gt"}, "kernels": [
        {"blocks": 256, "threads": 32, "block_us": times.collect::<Value>()},
    ]}));
    assert_within(0.02, us(trace.total_ps()), 34310.0);
}

#[test]
fn the_8800_gtx_hangs_only_when_the_setter_is_in_a_later_batch() {
    let hangs = |scheduler: &str, setter: u64| {
        let trace = run(
            json!({"gpu": {"preset": "8800-gtx"}, "scheduler": scheduler, "kernels": [
                {"blocks": 256, "threads": 32, "block_us": 10, "wait": {"blocks": 1, "for_block": setter}},
            ]}),
        );
        trace.deadlock().is_some()
    };
    assert!(hangs("batch", 255));
    assert!(hangs("batch", 128));
    assert!(!hangs("batch", 127));
    assert!(!hangs("batch-per-tpc", 255), "which is what refutes it");
}

#[test]
fn the_h100_hangs_only_when_every_resident_block_waits() {
    let cases = [
        (1056, 1, false),
        (2112, 1, false),
        (1056, 1056, false),
        (1057, 1056, true),
        (1057, 1055, false),
    ];
    for (blocks, waiting, hangs) in cases {
        let trace = run(json!({"gpu": {"preset": "h100-sxm"}, "kernels": [
            {"blocks": blocks, "threads": 256, "block_us": 10, "wait": {"blocks": waiting, "for_block": blocks - 1}},
        ]}));
        assert_eq!(trace.deadlock().is_some(), hangs, "{waiting} of {blocks}");
    }
}

fn uneven_items_us(preset: &str, schedule: &str, blocks: u64) -> f64 {
    let trace = run(json!({"gpu": {"preset": preset}, "kernels": [{
        "blocks": blocks, "threads": 256,
        "block_us": {"one_in": 10, "slow": 200, "others": 10},
        "items": {"count": 20000, "schedule": schedule},
    }]}));
    us(trace.total_ps())
}

#[test]
fn uneven_work_takes_the_h100s_three_times() {
    let [per_item, atomic, stride] = [
        ("block-per-item", 20000),
        ("atomic", 1056),
        ("stride", 1056),
    ]
    .map(|(schedule, blocks)| uneven_items_us("h100-sxm", schedule, blocks));
    assert_within(0.02, per_item, 700.1);
    assert_within(0.02, atomic, 703.6);
    assert_within(0.02, stride, 1337.8);
}

#[test]
fn persistent_blocks_help_on_gt200_and_not_on_fermi() {
    let gain = |preset: &str, resident: u64| {
        uneven_items_us(preset, "block-per-item", 20000)
            / uneven_items_us(preset, "atomic", resident)
    };
    assert!(gain("gtx-280", 120) > 2.0);
    assert!(gain("gtx-480", 90) <= 1.0);
}

fn two_processes(preset: &str, kernel: Value) -> Trace {
    let one = scenario(json!({"gpu": {"preset": preset}, "kernels": [kernel]}));
    simulate(&tasks::with_copies(&one, 2)).expect("both run")
}

#[test]
fn slices_and_switches_have_their_published_lengths() {
    let long = json!({"blocks": 1, "threads": 32, "block_us": 20000});
    let trace = two_processes("h100-sxm", long.clone());
    let [first, second] = [trace.turns()[0], trace.turns()[1]];
    assert_within(0.02, us(first.end_ps - first.start_ps), 2080.0);
    assert_within(0.1, us(second.start_ps - first.end_ps), 170.0);
    assert!(
        us(trace.total_ps()) > 40000.0,
        "one block each, and still no overlap"
    );
    assert_eq!(
        us(two_processes("jetson-tx2", long).turns()[0].end_ps),
        1024.0
    );
}

#[test]
fn mps_says_which_gpus_and_drivers_it_needs() {
    let clients = |preset: &str, count: u32| {
        let kernel = json!({"blocks": 1, "threads": 32, "block_us": 100});
        let one = scenario(json!({"gpu": {"preset": preset}, "kernels": [kernel]}));
        let mut several = tasks::with_copies(&one, count as _);
        several.sharing = Some(blockwave_sim::scenario::Sharing::Mps);
        simulate(&several)
    };
    let notes = |preset, count| {
        let notes = blockwave_sim::explain::notes(&clients(preset, count).expect("a run"));
        notes.iter().map(ToString::to_string).collect::<String>()
    };
    assert!(notes("jetson-tx2", 2).contains("take turns instead"));
    assert!(!notes("v100", 48).contains("newer driver"));
    assert!(notes("v100", 60).contains("newer driver"));
}

#[test]
fn each_generation_switches_at_its_own_points() {
    let first_turn_us = |preset: &str, wave: u64| {
        let trace = two_processes(
            preset,
            json!({"blocks": 3 * wave, "threads": 1024, "block_us": 5000}),
        );
        let run = trace
            .block(BlockId {
                kernel: 0,
                index: 0,
            })
            .unwrap();
        let is_paused = trace.activity(&run, 3000 * PS_PER_US) == Activity::Paused;
        (us(trace.turns()[0].end_ps).round(), is_paused)
    };
    assert_eq!(first_turn_us("v100", 160), (2080.0, true));
    assert_eq!(first_turn_us("maxwell-5sm", 10), (5000.0, false));
    assert_eq!(first_turn_us("gtx-770", 16), (15001.0, false));
    assert_eq!(first_turn_us("gtx-480", 15), (15001.0, false));
}

#[test]
fn more_tasks_pay_only_while_each_leaves_the_gpu_idle() {
    let throughputs = |cpu_us: f64| {
        let task = scenario(json!({
            "gpu": {"preset": "rtx-3090"},
            "processes": [{"cpu_us": cpu_us, "repeat": 20}],
            "kernels": [{"blocks": 492, "threads": 256, "block_us": 5000}],
        }));
        let rows = tasks::compare(&task, 5).unwrap();
        rows.iter().map(|row| row.throughput).collect::<Vec<_>>()
    };
    assert!((0.9..1.0).contains(&throughputs(0.0)[1]));
    let idle = throughputs(15000.0);
    assert!(idle[0] == 1.0 && idle[1] > 1.5 && idle[2] > idle[1] && idle[3] > idle[2]);
    assert!(idle[4] < 4.0, "no more than a GPU that is never idle");
}

#[test]
fn mps_runs_clients_side_by_side_and_a_cap_hides_from_nvidia_smi() {
    let trace = run(json!({
        "gpu": {"preset": "v100"},
        "processes": [{"name": "a", "mps_percent": 25}, {"name": "b", "mps_percent": 1}],
        "kernels": [
            {"process": "a", "blocks": 400, "threads": 1024, "block_us": 1000},
            {"process": "b", "blocks": 40, "threads": 1024, "block_us": 1000},
        ],
    }));
    let used = |kernel: usize| {
        trace
            .blocks_by_sm(kernel)
            .iter()
            .filter(|&&it| it > 0)
            .count()
    };
    assert_eq!((used(0), used(1)), (20, 2));
    assert_within(0.001, us(trace.total_ps()), 10000.0);
    assert!(trace.smi_utilisation() > 0.99);
    assert_within(0.001, trace.sm_use(), 22.0 / 80.0);
}

#[test]
fn mps_serves_16_clients_before_volta_and_up_to_60_from_it() {
    for (preset, limit, words) in [
        ("maxwell-5sm", 16, "at most 16 clients"),
        ("v100", 60, "at most 48 clients on this GPU (60 with"),
    ] {
        let one = scenario(
            json!({"gpu": {"preset": preset}, "sharing": "mps", "kernels": [
                {"blocks": 1, "threads": 32, "block_us": 10},
            ]}),
        );
        assert!(simulate(&tasks::with_copies(&one, limit)).is_ok());
        let refusal = simulate(&tasks::with_copies(&one, limit + 1)).unwrap_err();
        assert!(refusal.to_string().contains(words));
    }
}
