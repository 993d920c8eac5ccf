//! Green contexts and MIG, and the four ways of sharing side by side.

use blockwave_scenario::Way;
use blockwave_sim::{Trace, explain, simulate};
use blockwave_studies::ways::FourWays;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::generate::{config, divided};
use crate::queries::check_all;
use crate::support::{assert_within, refusal, run, scenario, spans_us, us};

fn each_running(preset: &str, processes: Value, kernel: Value) -> Value {
    let kernels = (0..processes.as_array().expect("a list").len()).map(|index| {
        let mut kernel = kernel.clone();
        kernel["process"] = json!(format!("p{index}"));
        kernel
    });
    json!({"gpu": {"preset": preset}, "processes": processes, "kernels": kernels.collect::<Vec<_>>()})
}

fn timed(preset: &str, processes: Value) -> Value {
    each_running(
        preset,
        processes,
        json!({"blocks": 16, "threads": 256, "block_us": 100}),
    )
}

fn sm_counts(trace: &Trace) -> Vec<u32> {
    trace.processes().iter().map(|it| it.sm_count).collect()
}

#[test]
fn green_contexts_are_rounded_up_and_the_rest_goes_to_the_others() {
    for (preset, asked, wanted) in [
        ("h100-sxm", 1, [8, 124]),
        ("h100-sxm", 20, [24, 108]),
        ("h100-sxm", 64, [64, 68]),
        ("a100", 1, [4, 104]),
        ("v100", 5, [6, 74]),
    ] {
        let trace = run(timed(preset, json!([{"green_sms": asked}, {}])));
        assert_eq!(sm_counts(&trace), wanted, "{asked} on {preset}");
        assert!(trace.turns().is_empty());
    }
}

#[test]
fn mig_instances_have_the_published_sizes() {
    let sizes = |preset| {
        ["1g", "2g", "3g", "4g", "7g"]
            .map(|mig| sm_counts(&run(timed(preset, json!([{"mig": mig}]))))[0])
    };
    assert_eq!(sizes("h100-sxm"), [16, 32, 60, 64, 132]);
    assert_eq!(sizes("a100"), [14, 28, 42, 56, 98]);
}

#[test]
fn what_does_not_fit_is_refused_with_its_cause() {
    for (preset, processes, why) in [
        (
            "h100-sxm",
            json!([{"green_sms": 65}, {"green_sms": 65}]),
            "need 144 SMs",
        ),
        ("h100-sxm", json!([{"green_sms": 132}, {}]), "none is left"),
        (
            "h100-sxm",
            json!([{"green_sms": 0}]),
            "asks for 1 to 132 SMs",
        ),
        (
            "h100-sxm",
            json!([{"mig": "4g"}, {"mig": "4g"}]),
            "add up to 8g",
        ),
        (
            "h100-sxm",
            json!([{"mig": "3g"}, {"mig": "3g"}, {"mig": "1g"}]),
            "9 eighths",
        ),
        (
            "h100-sxm",
            json!([{"mig": "1g"}, {}]),
            "every process runs in an instance",
        ),
        (
            "h100-sxm",
            json!([{"green_sms": 8}, {"mps_percent": 50}]),
            "one way at a time",
        ),
        ("t4", json!([{"mig": "1g"}]), "has no MIG"),
        (
            "gtx-770",
            json!([{"green_sms": 2}]),
            "from compute capability 7.0",
        ),
    ] {
        let message = refusal(timed(preset, processes));
        assert!(message.contains(why), "{message}");
    }
}

#[test]
fn only_mig_keeps_a_neighbour_from_taking_bandwidth() {
    let slowdown = |process: Value| {
        let kernel = json!({"threads": 256, "work": {"kernel": "vector-add", "n": 1 << 26}});
        let end_us =
            |processes| spans_us(&run(each_running("h100-sxm", processes, kernel.clone())))[0].1;
        end_us(json!([process, process])) / end_us(json!([process]))
    };
    assert_within(0.002, slowdown(json!({"mig": "3g"})), 1.0);
    assert!(slowdown(json!({"green_sms": 64})) > 1.15);
}

#[test]
fn nvidia_smi_has_no_utilisation_under_mig() {
    let summary = explain::summary(&run(timed("a100", json!([{"mig": "1g"}, {"mig": "2g"}]))));
    assert!(summary.to_string().ends_with("nvidia-smi would show N/A."));
}

#[test]
fn four_ways_give_each_process_s_end_and_the_throughput() {
    let mut ways = FourWays::new(&scenario(timed("classroom", json!([{}, {}]))));
    while !ways.is_done() {
        ways.advance(10);
    }
    let [sliced, mps, green, mig] = ways.rows() else {
        panic!("there are four rows");
    };
    let figures = [sliced, mps, green].map(|row| {
        let finish = row.result.as_ref().unwrap();
        let each = finish
            .processes
            .iter()
            .map(|&(sms, end_ps)| (sms, us(end_ps)));
        (each.collect::<Vec<_>>(), finish.throughput.unwrap())
    });
    let wanted = [
        (vec![(8, 100.0), (8, 200.0)], 1.0),
        (vec![(8, 100.0), (8, 100.0)], 2.0),
        (vec![(4, 100.0), (4, 100.0)], 2.0),
    ];
    assert_eq!(figures, wanted);
    assert_eq!(Way::of(&mig.scenario), Way::Mig);
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn no_other_process_may_use_a_reserved_sm(scenario in divided()) {
        let trace = simulate(&scenario)?;
        check_all(&trace);
        let reserves = |index: usize| scenario.processes[index].green_sms.is_some() || scenario.processes[index].mig.is_some();
        for sm in 0..trace.gpu().sm_count {
            let users: Vec<usize> = (0..scenario.processes.len()).filter(|&it| trace.processes()[it].may_use(sm)).collect();
            prop_assert!(users.len() < 2 || !users.into_iter().any(reserves), "SM {sm}");
        }
    }
}
