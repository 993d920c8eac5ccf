use serde_json::json;

use crate::blockwave;

const THREE_WAVES: &str =
    r#"{"version": 1, "kernels": [{"blocks": 72, "threads": 256, "block_us": 100}]}"#;

#[test]
fn json_has_the_promised_fields() {
    let run = blockwave("run - --json --blocks --figures", THREE_WAVES).json(0);
    assert_eq!(
        (&run["outcome"], &run["total_us"]),
        (&json!("finished"), &json!(300.0))
    );
    assert_eq!(run["processes"][0]["sm_count"], 8);
    let kernel = &run["kernels"][0];
    assert_eq!(
        (&kernel["blocks_per_sm"], &kernel["waves"]),
        (&json!(4), &json!(2.25))
    );
    assert_eq!(
        (&kernel["start_us"], &kernel["end_us"]),
        (&json!(0.0), &json!(300.0))
    );
    assert_eq!(kernel["block_runs"][1], json!([1, 0.0, 100.0]));
    assert_eq!(kernel["block_runs"].as_array().unwrap().len(), 72);
    assert_eq!(run["figures"]["slot_use"], 0.75);
}

#[test]
fn people_get_words_from_a_file_or_a_link() {
    let wanted = [
        "300 µs",
        "4 blocks (limited by warps)",
        "8 SMs with 9",
        "the allowed SMs were 75% full",
    ];
    blockwave("run -", THREE_WAVES).says(&wanted);
    blockwave("run blockwave.html#v=1&blocks=72&threads=256", "").says(&wanted);
    blockwave("run - --why 40 --blocks", THREE_WAVES)
        .says(&["This block waited 100 µs", "block 71: SM"]);
}

#[test]
fn a_capped_process_sees_fewer_sms() {
    let scenario = "[gpu]\npreset = 'v100'\n[[processes]]\nmps_percent = 25\n\
                    [[kernels]]\nblocks = 400\nthreads = 256\nblock_us = 100";
    let run = blockwave("run - --json", scenario).json(0);
    assert_eq!(
        (
            &run["processes"][0]["sm_count"],
            &run["kernels"][0]["waves"]
        ),
        (&json!(20), &json!(2.5))
    );
    blockwave("run -", scenario).says(&["25% of 80 SMs is 20", "nvidia-smi"]);
}

#[test]
fn a_deadlock_is_a_result() {
    let scenario = "{gpu: {preset: '8800-gtx'},
        kernels: [{blocks: 256, threads: 32, block_us: 10, wait: {blocks: 1, for_block: 255}}]}";
    let run = blockwave("run - --json --blocks", scenario).json(0);
    assert_eq!(
        (&run["outcome"], &run["deadlock"]["setter"]),
        (&json!("deadlock"), &json!(255))
    );
    let runs = run["kernels"][0]["block_runs"].as_array().unwrap();
    assert_eq!(
        [&runs[0], &runs[255]],
        [&json!([0, 0.0, null]), &json!(null)]
    );
    blockwave("run -", scenario).says(&["block 255"]);
}

#[test]
fn tasks_that_idle_the_gpu_gain_from_company() {
    let scenario = "{processes: [{cpu_us: 10000, repeat: 5}],
        kernels: [{blocks: 32, threads: 256, block_us: 1000}]}";
    let run = blockwave("run - --json --tasks 3", scenario).json(0);
    assert!(run["tasks"][2]["throughput"].as_f64().unwrap() > 2.0);
    blockwave("run - --tasks 3", scenario).says(&["One after another"]);
}

#[test]
fn a_refused_launch_exits_with_1() {
    let scenario = THREE_WAVES.replace("256", "2048");
    let run = blockwave("run - --json", &scenario).json(1);
    assert_eq!(run["outcome"], "launch-error");
    assert_eq!(run["error"]["name"], "cudaErrorInvalidConfiguration");
    assert_eq!(run["error"]["nearest"]["threads"], 1024);
}

#[test]
fn unusable_input_exits_with_2_and_names_the_place() {
    blockwave("run absent.json", "").is_refused_with("absent.json: It can't be read");
    blockwave("run -", "").is_refused_with("empty");
    blockwave("run - --json", &THREE_WAVES.replace("threads", "thread"))
        .is_refused_with("Did you mean \"threads\"?");
    let misspelt = THREE_WAVES.replace("1, ", "1,\n\"gpu\": {\"preset\": \"h100\"},");
    blockwave("run -", &misspelt).is_refused_with("Line 2, gpu.preset: There is no preset");
    blockwave("run - --blocks", &THREE_WAVES.replace("72", "2e9")).is_refused_with("at most");
    let long_name = THREE_WAVES.replace(
        "\"blocks",
        &format!("name: '{}', \"blocks", "x".repeat(300)),
    );
    blockwave("run -", &long_name).is_refused_with("kernels[0].name: The name is too long");
    blockwave("run - --why 72", THREE_WAVES).is_refused_with("no block 72");
}

#[test]
fn exports_and_reports_keep_names_as_text() {
    let named = THREE_WAVES.replace("{\"blocks", r#"{"name": "=A\u001b[2J", "blocks"#);
    blockwave("run - --csv", &named).says(&["p0,'=A[2J,0,0,71,"]);
    blockwave("run -", &named).says(&["=A[2J<<<72, 256>>>"]);
    let perfetto = blockwave("run - --perfetto", &named).json(0);
    let events = perfetto["traceEvents"].as_array().unwrap();
    let last_block = events.iter().find(|event| event["args"]["block"] == 71);
    assert_eq!(last_block.unwrap()["name"], "=A\u{1b}[2J");
}

#[test]
fn a_lone_unnamed_kernel_is_also_a() {
    let by_number = blockwave("run - --why 40", THREE_WAVES).stdout;
    blockwave("run - --why A:40", THREE_WAVES).says(&[&by_number]);
    blockwave("run - --why kernel:40", THREE_WAVES).says(&[&by_number]);
    blockwave("run - --why B:40", THREE_WAVES).is_refused_with("no block B:40");
}

#[test]
fn a_link_in_a_file_runs() {
    for saved in [
        "https://example.org/blockwave/#v=1&sms=3&blocks=50\r\n",
        "\u{feff}#v=1&sms=3&blocks=50",
        "sms=3&blocks=50\n",
        "[InternetShortcut]\r\nURL=file:///C:/blockwave.html#v=1&sms=3&blocks=50\r\n",
    ] {
        blockwave("run -", saved).says(&["3 SMs", "<<<50, 256>>>"]);
    }
    blockwave("run -", "#v=1&blocks=many").is_refused_with("The link's \"blocks\"");
    blockwave("run -", "#v=1&tab=lessons").is_refused_with("holds no scenario");
    blockwave("run -", "kernels=[{blocks=5,threads=32,block_us=1}]").says(&["<<<5, 32>>>"]);
}

#[test]
fn a_run_with_copies_has_its_timeline() {
    let run = blockwave("run ../../assets/scenarios/copies-at-once.toml --json", "").json(0);
    assert_eq!(
        (&run["total_us"], &run["elapsed_us"]),
        (&400.0.into(), &1200.0.into())
    );
    let last = &run["timeline"]["tasks"][2];
    assert_eq!(
        json!([last["kind"], last["start_us"], last["critical"]]),
        json!(["copy-to-host", 800.0, true])
    );
}

#[test]
fn the_four_ways_are_compared() {
    blockwave("run ../../assets/scenarios/slices-two.toml --ways", "").says(&[
        "Time-slicing",
        "Green contexts",
        "MIG",
        "2×",
    ]);
}
