use crate::blockwave;

const RECORDING: &str = r#"{"name": "two waves",
  "scenario": {"version": 1, "gpu": {"sm_count": 1},
               "kernels": [{"blocks": 2, "threads": 1024, "block_us": 100, "launch_us": 7}]},
  "block_runs": [[[0, 0, 100], [0, 150, 250]]]}"#;

#[test]
fn the_error_is_the_largest_gap_as_a_share_of_the_measured_total() {
    let row = &blockwave("validate - --json", RECORDING).json(0)["recordings"][0];
    assert_eq!(
        (&row["measured_us"], &row["simulated_us"]),
        (&250.0.into(), &200.0.into())
    );
    assert_eq!(row["error"], 0.2);
    blockwave("validate -", RECORDING).says(&["two waves", "20%", "MISSES 2%", "ends 50 µs early"]);
}

#[test]
fn what_is_not_a_recording_is_refused() {
    blockwave("validate -", r#"{"kernels": []}"#).is_refused_with("not a recording");
    blockwave("validate src", "").is_refused_with("holds no .json");
    let wrong_sm = RECORDING.replace("[0, 150", "[3, 150");
    blockwave("validate -", &wrong_sm).is_refused_with("There is no SM 3");
}

#[test]
fn recordings_of_kernels_released_together_say_that_their_order_varies() {
    blockwave("validate tests/data/released-together.bwrec", "").says(&[
        "released-together-1: Kernels C and D become ready at the same instant",
        "Against the nearest repeat, it is 1.6",
        "released-together-2: Kernels F and G become ready at the same instant",
    ]);
}
