use crate::blockwave;

const ENCODER: &str = "../../assets/traces/encoder.pt.trace.json.gz";

#[test]
fn a_trace_is_ranked_and_says_what_was_measured() {
    blockwave(&format!("trace {ENCODER} --top 2"), "").says(&[
        "132 SMs",
        "Possible loss",
        "The profiler measured the times",
    ]);
}

#[test]
fn any_launch_becomes_a_scenario_with_the_same_waves() {
    let listed = blockwave(&format!("trace {ENCODER} --json"), "").json(0);
    let scenario = blockwave(&format!("trace {ENCODER} --scenario 3"), "").stdout;
    let run = blockwave("run - --json", &scenario).json(0);
    assert_eq!(run["kernels"][0]["waves"], listed["kernels"][2]["waves"]);
    blockwave(&format!("trace {ENCODER} --scenario 9999"), "").is_refused_with("counts from 1");
}

#[test]
fn import_lists_a_packed_trace_s_launches() {
    let read = blockwave(&format!("import {ENCODER} --json"), "").json(0);
    assert_eq!(read["kernels"].as_array().unwrap().len(), 76);
    assert_eq!(read["devices"][0]["sm_count"], 132);
}

#[test]
fn a_gpu_that_the_trace_doesn_t_describe_must_be_named() {
    let table = include_str!("../../../formats/tests/fixtures/pastes/hard/nvprof-trace.txt")
        .replace("Tesla T4", "Quadro X");
    blockwave("trace -", &table).is_refused_with("Name the GPU with --gpu");
    blockwave("trace - --gpu v100", &table).says(&["80 SMs"]);
}
