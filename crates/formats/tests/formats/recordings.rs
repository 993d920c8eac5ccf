use blockwave_formats::FormatError;
use blockwave_formats::recording::{self, Archive, Comparison, Recording};
use blockwave_formats::scenario_file;

use crate::assert_refused;

/// As the recorder wrote it on an H100.
pub const JSON: &str = include_str!("../fixtures/recording-v1.json");
pub const PACKED: &[u8] = include_bytes!("../fixtures/recording-v1.bwrec");
pub const EXAMINER: &str = include_str!("../fixtures/examiner-stream.json");

fn read(files: &[&str]) -> Result<Vec<Recording>, FormatError> {
    recording::read(
        &files
            .iter()
            .map(|text| ("run.json", text))
            .collect::<Vec<_>>(),
    )
}

fn one(files: &[&str]) -> Recording {
    let [recording] = read(files)
        .expect("they read")
        .try_into()
        .expect("one recording");
    recording
}

pub fn error(recording: &Recording) -> Option<f64> {
    let simulated = blockwave_sim::simulate(&recording.scenario).ok()?;
    Some(Comparison::new(recording, &simulated).ok()?.0.error)
}

fn second_stream() -> String {
    let later = EXAMINER
        .replace("First", "Second")
        .replace("[1.0, 1.00002", "[1.1, 1.10002");
    later.replace(
        "1.0001, 1.5001, 1.0001, 1.5001, 1.0001, 1.2501",
        "1.1001, 1.2001, 1.2001, 1.3001, 1.2501, 1.3501",
    )
}

#[test]
fn version_1_opens_in_both_forms() {
    let json = one(&[JSON]);
    let packed = Archive::open(PACKED)
        .and_then(|it| it.get("009"))
        .expect("it unpacks");
    assert_eq!(json.device.as_deref(), Some("NVIDIA H100 80GB HBM3"));
    assert_eq!(json.scenario.gpu.preset.as_deref(), Some("h100-sxm"));
    assert_eq!(
        (
            json.block_runs[0].len(),
            json.kernel_spans_us_by_repeat.len()
        ),
        (9, 6)
    );
    assert_eq!(packed.block_runs[0].len(), 9);
    for (exact, kept) in json.block_runs[0].iter().zip(&packed.block_runs[0]) {
        assert_eq!(exact.0, kept.0);
        assert!((exact.1 - kept.1).abs().max((exact.2 - kept.2).abs()) <= 0.005);
    }
    assert_eq!(
        Recording {
            block_runs: json.block_runs.clone(),
            ..packed
        },
        json
    );
    assert_eq!(
        scenario_file::read(JSON.as_bytes()).map(|it| it.kernels),
        Ok(json.scenario.kernels)
    );
}

#[test]
fn packing_what_was_packed_loses_nothing() {
    let unpack = |bytes: &[u8]| {
        Archive::open(bytes)
            .and_then(|it| it.all())
            .expect("it unpacks")
    };
    assert_eq!(unpack(&recording::pack(&unpack(PACKED))), unpack(PACKED));
}

#[test]
fn a_newer_version_says_so() {
    assert_refused(
        read(&[&JSON.replacen("\"version\":1", "\"version\":2", 1)]),
        "newer",
    );
    let mut packed = PACKED.to_vec();
    packed[6] = 2;
    assert_refused(Archive::open(&packed), "newer");
}

#[test]
fn a_bad_recording_names_its_file_and_field() {
    let with_runs = |runs: &str| {
        let head = JSON.split("\"block_runs\"").next().expect("a start");
        read(&[&format!("{head}\"block_runs\": {runs}}}")])
    };
    assert_refused(with_runs("[[[0, 5, 1]]]"), "run.json: block_runs[0][0]");
    assert_refused(
        with_runs("[[[0, 0, 1]], [[0, 0, 1]]]"),
        "kernel_spans_us: Expected 2 spans",
    );
    assert_refused(
        with_runs("[[[0, 5]]]"),
        "block_runs[0][0]: Expected a list of 3 values, but found 2.",
    );
    assert_refused(
        with_runs("[[[0, 0, 1, 2]]]"),
        "Expected a list of 3 values, but found 4.",
    );
    assert_refused(read(&["{\"a\": 1}"]), "neither a Blockwave recording");
    assert_refused(Archive::open(&PACKED[..PACKED.len() - 1]), "cut short");
}

#[test]
fn examiner_files_of_one_scenario_become_streams_in_launch_order() {
    let recording = one(&[&second_stream(), EXAMINER]);
    let kernels = recording.scenario.kernels.iter();
    let launches: Vec<_> = kernels
        .map(|it| (it.name.as_deref(), it.stream, it.launch_us))
        .collect();
    assert_eq!(
        launches,
        [
            (Some("First: Spin"), 2, 0.0),
            (Some("Second: Spin"), 1, 1e5)
        ]
    );
    assert_eq!(recording.scenario.gpu.preset.as_deref(), Some("jetson-tx2"));
    assert_eq!(recording.kernel_spans_us, [[0.0, 5e5], [1e5, 3.5e5]]);
    assert!(recording.assumptions[0].contains("Jetson TX2"));
    assert!(error(&recording).is_some_and(|error| error < 1e-4));
}

#[test]
fn examiner_files_tell_processes_scenarios_and_gpus_apart() {
    let other_process = second_stream().replace("4242", "4300");
    assert_eq!(one(&[EXAMINER, &other_process]).scenario.processes.len(), 2);
    let other_scenario = EXAMINER.replace("Two streams", "Another");
    assert_eq!(read(&[EXAMINER, &other_scenario]).map(|it| it.len()), Ok(2));
    assert_eq!(
        one(&[&EXAMINER.replace("4096", "30720")])
            .scenario
            .gpu
            .sm_count,
        Some(15)
    );
}

#[test]
fn a_bad_examiner_file_names_its_field() {
    assert_refused(
        read(&[&EXAMINER.replace("[0, 1, 0]", "[0, 1]")]),
        "times[2].block_smids",
    );
    assert_refused(
        read(&[&EXAMINER.replace(", 1.2501", "")]),
        "times[2].block_times",
    );
    assert_refused(
        read(&[&EXAMINER.replace("[0, 1, 0]", "[0, 1, 9]")]),
        "has an SM 9",
    );
    assert_refused(
        read(&[r#"{"max_resident_threads": 4096, "times": [{}]}"#]),
        "no kernel",
    );
}

#[test]
fn the_examiner_counts_2048_threads_for_an_sm_of_any_card() {
    let gpu = |sms: u32, file: &str| {
        let spec = one(&[&file.replace("4096", &(sms * 2048).to_string())])
            .scenario
            .gpu;
        (
            spec.preset.or(spec.compute_capability).unwrap(),
            spec.sm_count,
        )
    };
    let apart = EXAMINER.replace("[0, 1, 0]", "[0, 1, 2]");
    assert_eq!(gpu(40, &apart), ("t4".to_owned(), None));
    assert_eq!(gpu(82, &apart), ("rtx-3090".to_owned(), None));
    assert_eq!(gpu(20, &apart), ("6.1".to_owned(), Some(20)));
    // No SM of a T4 holds two of these blocks.
    assert_eq!(gpu(40, EXAMINER), ("6.1".to_owned(), Some(40)));
    let in_turn = EXAMINER.replace("1.0001, 1.2501", "1.5001, 1.7501");
    assert_eq!(gpu(20, &in_turn), ("7.5".to_owned(), Some(20)));
}

#[test]
fn the_examiners_default_stream_waits_for_other_streams() {
    let default = (EXAMINER.replace("Timer Spin", "Timer Spin (default stream)"))
        .replace("[1.0, 1.00002, 1.6]", "[1.1, 1.10002, 0.0]")
        .replace(
            "1.0001, 1.5001, 1.0001, 1.5001, 1.0001, 1.2501",
            "1.5001, 1.6001, 1.5001, 1.6001, 1.5001, 1.6001",
        );
    let unset = default.replace("[1.1, 1.10002", "[-1700000000.5, -1700000000.5");
    let only_copies =
        r#"{"scenario_name": "Two streams", "max_resident_threads": 4096, "times": [{}]}"#;
    for file in [default, unset] {
        let recording = one(&[only_copies, EXAMINER, &file]);
        assert_eq!(recording.scenario.kernels[1].stream, 0);
        assert!(error(&recording).is_some_and(|error| error < 1e-3));
    }
}

#[test]
fn a_recordings_gpu_is_not_taken_for_a_newer_preset() {
    let recording = one(&[&JSON.replace("\"9.0\"", "\"6.0\"").replace(":132", ":56")]);
    assert_eq!(
        recording.scenario.gpu.compute_capability.as_deref(),
        Some("6.0")
    );
}
