//! Data in, trace out.

use blockwave_sim::explain::block_story;
use blockwave_sim::{BlockId, BlockRun, PS_PER_US, Ps, Scenario, Trace, simulate};
use serde_json::{Value, json};

/// A scenario written as JSON, less its version.
pub fn scenario(mut written: Value) -> Scenario {
    written["version"] = json!(1);
    serde_json::from_value(written).expect("the test's scenario parses")
}

pub fn run(written: Value) -> Trace {
    simulate(&scenario(written)).expect("the test's scenario runs")
}

pub fn us(time_ps: Ps) -> f64 {
    time_ps as f64 / PS_PER_US as f64
}

/// The runs of a kernel's blocks that started, in index order.
pub fn runs_of(trace: &Trace, kernel: usize) -> Vec<BlockRun> {
    let ids = (0..trace.kernels()[kernel].grid.count()).map(|index| BlockId { kernel, index });
    ids.filter_map(|id| trace.block(id)).collect()
}

/// Each kernel's start and end, in microseconds.
pub fn spans_us(trace: &Trace) -> Vec<(f64, f64)> {
    let time = |at_ps: Option<Ps>| us(at_ps.expect("the kernel ran"));
    let kernels = trace.kernels().iter();
    (kernels.map(|kernel| (time(kernel.start_ps), time(kernel.end_ps)))).collect()
}

/// All that is said about a block.
pub fn story(trace: &Trace, kernel: usize, index: u64) -> String {
    let sentences = block_story(trace, BlockId { kernel, index });
    sentences.iter().map(ToString::to_string).collect()
}

#[track_caller]
pub fn assert_within(share: f64, got: f64, wanted: f64) {
    let error = (got - wanted).abs() / wanted;
    assert!(error <= share, "{got} is off {wanted} by {error:.4}");
}

/// Why a scenario doesn't run.
pub fn refusal(written: Value) -> String {
    simulate(&scenario(written))
        .expect_err("it is refused")
        .to_string()
}
