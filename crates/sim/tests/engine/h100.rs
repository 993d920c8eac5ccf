//! The H100's own rules. `docs/hardware.md` gives the evidence for each.

use blockwave_sim::explain::kernel_state;
use blockwave_sim::scenario::{Kernel, Process};
use blockwave_sim::{BlockId, PS_PER_US, Scenario, Simulation, Trace, simulate};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::generate::config;
use crate::queries::{all_runs, check_all};
use crate::support::{run, story};

fn on_h100(kernels: Value) -> Trace {
    run(json!({"gpu": {"preset": "h100-sxm"}, "kernels": kernels}))
}

fn kernel(stream: u32, blocks: u32, [threads, registers, shared_bytes]: [u32; 3]) -> Value {
    json!({"stream": stream, "launch_us": 30 * (stream - 1), "block_us": 90, "blocks": blocks,
           "threads": threads, "registers": registers, "shared_bytes": shared_bytes})
}

/// How many blocks of the second shape join one of the first on an SM.
fn joiners(preset: &str, sms: u32, first: [u32; 3], second: [u32; 3]) -> u64 {
    let kernels = [kernel(1, sms, first), kernel(2, sms * 32, second)];
    let trace = run(json!({"gpu": {"preset": preset}, "kernels": kernels}));
    trace.started_by(1, 80 * PS_PER_US) / u64::from(sms)
}

/// Clients that each launch one GPU-filling kernel, 300 µs apart.
fn clients(percents: &[u32]) -> Trace {
    let processes = percents.iter().map(|it| json!({"mps_percent": it}));
    let kernels = (0..percents.len()).map(|index| {
        json!({"process": format!("p{index}"),
        "launch_us": 300 * index, "blocks": 528, "threads": 1024, "block_us": 5000})
    });
    run(
        json!({"gpu": {"preset": "h100-sxm"}, "processes": processes.collect::<Value>(),
               "kernels": kernels.collect::<Value>()}),
    )
}

#[test]
fn a_kernel_joins_only_an_sm_with_a_large_enough_carve_out() {
    for (first, second, joined) in [
        ([128, 22, 0], [32, 22, 0], 31),
        ([128, 22, 0], [128, 22, 2000], 0),
        ([512, 22, 0], [128, 22, 0], 12),
        ([768, 22, 0], [128, 22, 0], 0),
        ([128, 22, 4096], [256, 22, 12_000], 7),
        ([1024, 22, 32_768], [256, 22, 12_000], 0),
        ([256, 168, 12_000], [256, 22, 2000], 0),
        ([1024, 22, 12_000], [32, 22, 0], 19),
    ] {
        assert_eq!(
            joiners("h100-sxm", 132, first, second),
            joined,
            "{first:?} {second:?}"
        );
    }
}

#[test]
fn the_classroom_gpu_has_no_carve_outs() {
    assert_eq!(joiners("classroom", 8, [128, 22, 0], [128, 22, 24_000]), 2);
}

#[test]
fn a_slot_stays_empty_while_the_partitions_in_turn_are_full() {
    // Two blocks of six warps fill an SM's registers, and the second ends first.
    let third_start_us = |gpu: Value| {
        let trace = run(json!({"gpu": gpu, "kernels": [
            {"blocks": 3, "threads": 192, "registers": 168, "block_us": [124, 56, 30]}]}));
        let third = trace
            .block(BlockId {
                kernel: 0,
                index: 2,
            })
            .expect("it runs");
        (
            third.start_ps / PS_PER_US,
            story(&trace, 0, 2).contains("strict rotation"),
        )
    };
    assert_eq!(
        third_start_us(json!({"preset": "h100-sxm", "sm_count": 1})),
        (124, true)
    );
    assert_eq!(third_start_us(json!({"sm_count": 1})), (56, false));
}

#[test]
fn a_block_waits_for_shared_memory_in_one_stretch() {
    let trace = run(
        json!({"gpu": {"preset": "h100-sxm", "sm_count": 1}, "kernels": [
            {"stream": 1, "blocks": 6, "threads": 128, "shared_bytes": 32_768,
             "block_us": [90, 10, 90, 10, 90, 90]},
            kernel(2, 1, [128, 22, 70_000]),
        ]}),
    );
    assert_eq!(trace.started_by(1, 89 * PS_PER_US), 0);
    assert!(
        story(&trace, 1, 0).contains("in one stretch"),
        "{}",
        story(&trace, 1, 0)
    );
}

#[test]
fn later_mps_clients_get_what_their_gpcs_have_left() {
    for (percents, sms) in [
        (&[50, 50][..], &[66, 60][..]),
        (&[25, 25, 25, 25], &[32, 32, 32, 20]),
        (&[25, 75], &[32, 98]),
        (&[75, 25], &[98, 26]),
        (&[75, 75], &[98, 34]),
        (&[40, 60], &[52, 76]),
        (&[90, 10], &[118, 4]),
        (&[50, 100], &[66, 66]),
    ] {
        let trace = clients(percents);
        let got = (0..percents.len()).map(|kernel| trace.started_by(kernel, 4000 * PS_PER_US) / 2);
        assert_eq!(got.collect::<Vec<_>>(), sms, "{percents:?}");
    }
    assert!(story(&clients(&[50, 50]), 1, 0).contains("up to 66 in at most 5 GPCs"));
}

#[test]
fn a_waiting_client_holds_back_one_that_would_fit() {
    let trace = run(json!({"gpu": {"preset": "h100-sxm"},
        "processes": [{"mps_percent": 100}, {"mps_percent": 10}], "kernels": [
        {"name": "A", "process": "p0", "blocks": 660, "threads": 768, "block_us": 500},
        {"process": "p1", "launch_us": 100, "blocks": 137, "threads": 256, "block_us": 400},
    ]}));
    assert_eq!(
        trace.kernels()[1].start_ps.map(|it| it / PS_PER_US),
        Some(1000)
    );
    let state = kernel_state(&trace, 1, 200 * PS_PER_US).to_string();
    assert!(state.ends_with("and that is A."), "{state}");
}

#[test]
fn equal_blocks_give_unequal_counts() {
    let counts = on_h100(json!([kernel(1, 1320, [256, 22, 0])])).blocks_by_sm(0);
    assert!(counts.iter().all(|count| (8..=12).contains(count)));
    assert!(counts.iter().any(|&count| count != 10));
}

#[test]
fn another_sm_count_keeps_the_rules() {
    for sms in [64, 131, 133] {
        let gpu = json!({"preset": "h100-sxm", "sm_count": sms});
        let trace = run(json!({"gpu": gpu, "kernels": [kernel(1, 10 * sms, [256, 22, 0])]}));
        assert!(story(&trace, 0, 0).contains("GPC by GPC"), "{sms}");
        assert!(
            trace.blocks_by_sm(0).iter().any(|&count| count != 10),
            "{sms}"
        );
        let first = trace
            .block(BlockId {
                kernel: 0,
                index: 0,
            })
            .expect("it runs");
        assert_eq!(first.sm, if sms > 124 { 124 } else { 0 });

        let second =
            json!({"process": "p1", "launch_us": 10, "blocks": 1, "threads": 32, "block_us": 1});
        let trace = run(
            json!({"gpu": gpu, "processes": [{"mps_percent": 100}, {"mps_percent": 50}],
            "kernels": [kernel(1, 5 * sms, [768, 22, 0]), second]}),
        );
        assert!(story(&trace, 1, 0).contains("head of the queue"), "{sms}");
        assert!(story(&trace, 1, 0).contains("claims SMs in pairs"), "{sms}");
    }
}

fn whole_h100() -> impl Strategy<Value = Scenario> {
    let percents = prop::sample::select(&[10.0, 25.0, 50.0, 75.0, 100.0]);
    let shared_bytes = prop::sample::select(&[0, 4096, 32_768]);
    let client = (percents, 1..3000u64, 200..1025u64, shared_bytes, 1..9u32);
    prop::collection::vec(client, 1..4).prop_map(|clients| {
        let mut scenario = on_h100(json!([kernel(1, 1, [32, 22, 0])]))
            .scenario()
            .clone();
        scenario.kernels.clear();
        for (index, (percent, blocks, threads, shared_bytes, us)) in clients.into_iter().enumerate()
        {
            scenario.processes.push(Process {
                mps_percent: Some(percent),
                ..Process::default()
            });
            scenario.kernels.push(Kernel {
                process: Some(format!("p{index}")),
                shared_bytes,
                ..Kernel::timed(blocks, threads, us.into())
            });
        }
        scenario
    })
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn clients_of_a_whole_h100_keep_the_rules(scenario in whole_h100()) {
        let trace = simulate(&scenario)?;
        check_all(&trace);
        prop_assert!(all_runs(&trace) == all_runs(&Simulation::plain(&scenario)?.finish()?));
        for process in trace.processes() {
            let allowed = (0..132).filter(|&sm| process.may_use(sm));
            prop_assert_eq!(allowed.count(), process.sm_count as usize);
        }
    }
}
