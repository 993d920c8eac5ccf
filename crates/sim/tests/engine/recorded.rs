//! Measured runs answer the same questions as simulated ones.

use blockwave_sim::{Ps, Trace, explain};
use serde_json::json;

use crate::queries::check_all;
use crate::support::scenario;

fn recorded(runs: &[(u32, Ps, Ps)]) -> Result<Trace, String> {
    let written = json!({"kernels": [{"blocks": 4, "threads": 256, "block_us": 1}]});
    Trace::from_recording(&scenario(written), &[runs.to_vec()]).map_err(|error| error.to_string())
}

#[test]
fn blocks_may_start_out_of_order() {
    let trace = recorded(&[(0, 30, 900), (0, 0, 500), (1, 60, 700), (0, 500, 800)]).unwrap();
    check_all(&trace);
    assert_eq!(trace.slots_per_sm(), 2);
    assert!(trace.waiting(0, 10).eq([0, 2, 3]));
    assert!(
        explain::summary(&trace)
            .to_string()
            .contains("On the real GPU")
    );
}

#[test]
fn a_recording_that_contradicts_its_scenario_is_refused() {
    let refusal = |runs: &[(u32, Ps, Ps)]| recorded(runs).unwrap_err();
    assert!(refusal(&[(0, 0, 1)]).contains("has 4 blocks"));
    assert!(refusal(&[(8, 0, 1); 4]).contains("no SM 8"));
    assert!(refusal(&[(0, 2, 1); 4]).contains("end after it starts"));
}
