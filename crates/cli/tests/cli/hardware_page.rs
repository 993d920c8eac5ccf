//! `docs/hardware.md` against the recordings that it cites.

use std::fs;

use blockwave_formats::recording::Archive;
use serde_json::{Value, json};

use crate::blockwave;

const PAGE: &str = include_str!("../../../../docs/hardware.md");
const RELEASED_TOGETHER: &str = "tests/data/released-together.bwrec";

fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().expect("a list")
}

fn simulated_kernels(scenario: &Value) -> Vec<Value> {
    let run = blockwave("run - --json --blocks", &scenario.to_string()).json(0);
    list(&run["kernels"]).to_vec()
}

#[test]
fn it_holds_the_accuracy_table() {
    let table = blockwave("validate --table", "");
    table.says(&["| Reference | All |", "| Fresh | All |"]);
    assert!(
        PAGE.contains(&table.stdout),
        "put this in docs/hardware.md:\n{}",
        table.stdout
    );
}

#[test]
fn it_names_every_recording_that_misses_its_target() {
    let (_, where_wrong) = PAGE.split_once("## Where it is wrong").unwrap();
    for files in [
        "",
        " ../../assets/recordings/showcase.bwrec",
        &format!(" {RELEASED_TOGETHER}"),
    ] {
        let report = blockwave(&format!("validate --json{files}"), "").json(0);
        let rows = list(&report["recordings"]);
        let misses: Vec<_> = rows
            .iter()
            .filter(|row| row["meets_target"] == false)
            .collect();
        assert!(!misses.is_empty(), "the page names misses in{files}");
        for miss in misses {
            let name = miss["name"].as_str().unwrap();
            assert!(where_wrong.contains(&format!("`{name}`")), "{name}");
        }
    }
}

#[test]
fn the_runs_that_test_one_rule_each_meet_their_targets() {
    let files = "tests/data/h100-rules.bwrec tests/data/h100-clusters.bwrec";
    let report = blockwave(&format!("validate --json {files}"), "").json(0);
    let rows = list(&report["recordings"]);
    assert_eq!(rows.len(), 14 + 33);
    for row in rows {
        assert_eq!(row["meets_target"], true, "{}", row["name"]);
    }
}

#[test]
fn kernels_released_together_run_as_in_one_of_the_cards_repeats() {
    let packed = fs::read(RELEASED_TOGETHER).unwrap();
    let recordings = Archive::open(&packed).unwrap().all().unwrap();
    assert_eq!(recordings.len(), 2);
    for recording in recordings {
        let kernels = simulated_kernels(&json!(recording.scenario));
        let zero_us = number(&kernels[0]["start_us"]);
        let is_within_target = |repeat: &Value| {
            let spans = list(repeat);
            assert_eq!(spans.len(), kernels.len());
            let total_us = spans
                .iter()
                .map(|span| number(&span[1]))
                .fold(0.0, f64::max);
            let is_near = |simulated, measured| {
                (number(simulated) - zero_us - number(measured)).abs() <= 0.02 * total_us
            };
            kernels.iter().zip(spans).all(|(kernel, span)| {
                is_near(&kernel["start_us"], &span[0]) && is_near(&kernel["end_us"], &span[1])
            })
        };
        let repeats = json!(recording.kernel_spans_us_by_repeat);
        assert!(
            list(&repeats).iter().any(is_within_target),
            "{}",
            recording.name
        );
    }
}

#[test]
fn a_first_wave_is_numbered_through_the_measured_gpcs() {
    let measured: Value = serde_json::from_str(include_str!("../data/h100-gpcs.json")).unwrap();
    let in_gpcs = list(&measured["gpcs"]).iter().flat_map(list);
    let expected: Vec<&Value> = list(&measured["lone_sms"]).iter().chain(in_gpcs).collect();
    let kernels = simulated_kernels(&json!({
        "gpu": {"preset": "h100-sxm"},
        "kernels": [{"blocks": 132, "threads": 1024, "block_us": 100}],
    }));
    let sms: Vec<&Value> = list(&kernels[0]["block_runs"])
        .iter()
        .map(|run| &run[0])
        .collect();
    assert_eq!(sms, expected);
}
