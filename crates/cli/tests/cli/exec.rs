use serde_json::json;

use crate::blockwave;

const EXAMPLES: &str = "../../assets/programs";

#[test]
fn the_program_s_output_and_the_report_stay_apart() {
    let run = blockwave(&format!("exec {EXAMPLES}/mistakes/no_guard.cu"), "");
    assert_eq!((run.status, &*run.stdout), (Some(0), "cudaSuccess\n"));
    assert!(
        run.stderr.contains("no_guard.cu:5: out-of-bounds: "),
        "{}",
        run.stderr
    );
}

#[test]
fn the_json_has_launches_and_findings() {
    let run = blockwave(
        &format!("exec {EXAMPLES}/mistakes/no_barrier.cu --json"),
        "",
    )
    .json(0);
    let (kernel, finding) = (&run["kernels"][0], &run["findings"][0]);
    let summary = json!([
        run["outcome"],
        run["exit_code"],
        run["sampled"],
        kernel["threads"]
    ]);
    assert_eq!(summary, json!(["finished", 0, false, 128]));
    assert_eq!(kernel["counters"]["shared_load_requests"], 4);
    assert!(kernel["start_us"].as_f64() < kernel["end_us"].as_f64());
    let places = json!([finding["kind"], finding["line"], finding["other_line"]]);
    assert_eq!(places, json!(["race", 6, 5]));
}

#[test]
fn a_deadlock_is_a_result() {
    let run = blockwave(
        &format!("exec {EXAMPLES}/wait_for_last.cu --gpu 9600-gt --json"),
        "",
    );
    assert_eq!(run.json(0)["outcome"], "deadlock");
}

#[test]
fn headers_input_files_and_arguments_reach_the_program() {
    let folder = "tests/data/program";
    let command =
        format!("exec {folder}/main.cu --stdin - --file {folder}/common/factor.h -- --last");
    blockwave(&command, "14").says(&["42 --last #\n"]);
}

#[test]
fn a_compile_error_shows_its_line() {
    let run = blockwave("exec -", "int main() {\n  return missing;\n}\n");
    assert!(run.stderr.starts_with("main.cu:2:10: "), "{}", run.stderr);
    run.is_refused_with("\n    return missing;\n           ^\n");
}

#[test]
fn only_source_code_can_be_included() {
    let run = blockwave("exec -", "#include \"Cargo.toml\"\nint main() {}\n");
    run.is_refused_with("main.cu:1:");
    assert!(!run.stderr.contains("package"));
}

#[test]
fn a_kernel_without_a_main_gets_one() {
    let source =
        "__global__ void twice(float *a, int n) { if (threadIdx.x < n) a[threadIdx.x] = 2; }";
    let run = blockwave("exec - --json", source).json(0);
    assert_eq!(run["kernels"][0]["name"], "twice");
}

#[test]
fn a_bad_percentage_is_refused() {
    blockwave("exec - --mps 0", "int main() {}").is_refused_with("above 0");
}

#[test]
fn a_launch_has_its_bottleneck_its_advice_and_the_registers_that_were_given() {
    let command = format!("exec {EXAMPLES}/transpose.cu --gpu h100-sxm --registers naive=72");
    let run = blockwave(&format!("{command} --json -- 1024"), "").json(0);
    let kernel = &run["kernels"][0];
    let summary = json!([
        kernel["bottleneck"],
        kernel["advice"][0]["line"],
        kernel["counters"]["registers"]
    ]);
    assert_eq!(summary, json!(["L2 bandwidth", 10, 72]));
    blockwave(&format!("{command}0"), "").is_refused_with("from 1 to 255 registers");
}
