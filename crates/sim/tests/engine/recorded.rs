//! Measured runs answer the same questions as simulated ones.

use blockwave_scenario::check::Checked;
use blockwave_sim::{BlockId, Ps, Trace, explain};
use blockwave_trace::{Builder, MeasuredLaunch};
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

#[test]
fn a_launch_may_be_known_by_its_span_alone() {
    let kernel = json!({"blocks": 2, "threads": 256, "block_us": 1});
    let scenario = scenario(json!({"kernels": [kernel, kernel]}));
    let mut builder = Builder::for_scenario(&scenario, &Checked::new(&scenario).unwrap());
    let launch = |span, blocks| MeasuredLaunch {
        launch_ps: 50,
        span,
        blocks,
    };
    let launches = [
        launch(100..300, &[][..]),
        launch(400..500, &[(3, 400, 500), (4, 410, 480)]),
    ];
    builder.add_measured(&launches).unwrap();
    let trace = builder.finish();

    let counts = |at_ps| {
        (
            trace.waiting(0, at_ps).count(),
            trace.started_by(0, at_ps),
            trace.finished_by(0, at_ps),
        )
    };
    assert_eq!(
        [99, 100, 300].map(counts),
        [(2, 0, 0), (0, 2, 0), (0, 2, 2)]
    );
    assert_eq!(
        explain::block_story(
            &trace,
            BlockId {
                kernel: 0,
                index: 0
            }
        ),
        []
    );
    assert_eq!(
        trace.resident(3, 450)[0].id,
        BlockId {
            kernel: 1,
            index: 0
        }
    );
    assert_eq!(trace.end_ps(), 500);
}
