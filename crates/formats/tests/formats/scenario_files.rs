use blockwave_formats::scenario_file::{line_of, read, to_json, to_toml};
use blockwave_sim::scenario::{BlockTimes, Dim, Sharing, Work};

use crate::{SCENARIO_JSON, SCENARIO_TOML, assert_refused};

#[test]
fn version_1_opens_in_both_syntaxes() {
    let scenario = read(SCENARIO_JSON.as_bytes()).unwrap();
    assert_eq!(read(SCENARIO_TOML.as_bytes()).unwrap(), scenario);
    assert_eq!(scenario.gpu.sm_count, Some(40));
    assert_eq!(scenario.sharing, Some(Sharing::Mps));
    assert_eq!(scenario.processes[1].mps_percent, Some(12.5));
    let [_, b, c, d] = &scenario.kernels[..] else {
        panic!("expected four kernels");
    };
    assert_eq!((b.threads, b.priority), (Dim { x: 16, y: 8, z: 2 }, -1));
    assert_eq!(c.block_us, Some(BlockTimes::Listed(vec![1.0, 2.5, 3.0])));
    assert_eq!(d.work, Some(Work::Matmul { n: 1000 }));
}

#[test]
fn saved_files_open_unchanged() {
    let mut scenario = read(SCENARIO_JSON.as_bytes()).unwrap();
    scenario.seed = Some(u64::MAX);
    scenario.title = Some("“Grüße” \"1\" \\ \n // 😀".to_owned());
    assert_eq!(read(to_json(&scenario).as_bytes()).unwrap(), scenario);
    assert_eq!(read(to_toml(&scenario).as_bytes()).unwrap(), scenario);
}

fn curled(text: &str) -> String {
    let parts = text
        .split('"')
        .zip(["", "“"].into_iter().chain(["”", "“"].into_iter().cycle()));
    parts.flat_map(|(part, quote)| [quote, part]).collect()
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let clean = read(SCENARIO_JSON.as_bytes()).unwrap();
    for text in [SCENARIO_JSON, SCENARIO_TOML] {
        let marked = format!("\u{feff}{text}");
        let variants: [Vec<u8>; 14] = [
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            curled(text).into(),
            text.replace('"', "'").into(),
            text.replace("256", "256.0").replace("1000", "1e3").into(),
            text.replace("256", "\"256\"").into(),
            text.replace("4096", "\"4,096\"").into(),
            text.replace("\"mps\"", "\" MPS\"").into(),
            format!("```json\n{text}```\n").into(),
            format!("# A comment\n{text}\u{1a}").into(),
        ];
        for (index, bytes) in variants.iter().enumerate() {
            assert_ne!(bytes, text.as_bytes(), "variant {index}");
            assert_eq!(read(bytes).as_ref(), Ok(&clean), "variant {index}");
        }
    }
}

#[test]
fn hand_written_json_opens() {
    let text = b"// mine\n{\"$schema\": \"x\", title: \"\xb5s\", gpu: {compute_capability: 8.0},\n\
        /* one */ kernels: [{blocks: 2, threads: 32, stream: null, block_us: .5,},],}";
    let scenario = read(text).unwrap();
    assert_eq!(scenario.version, 1);
    assert_eq!(scenario.title.as_deref(), Some("µs"));
    assert_eq!(scenario.gpu.compute_capability.as_deref(), Some("8.0"));
    assert_eq!(scenario.kernels[0].block_us, Some(BlockTimes::Equal(0.5)));
}

#[test]
fn a_recording_gives_its_scenario() {
    let recording = format!("{{\"scenario\": {SCENARIO_JSON}, \"block_runs\": []}}");
    assert_eq!(read(recording.as_bytes()), read(SCENARIO_JSON.as_bytes()));
}

#[test]
fn errors_name_the_line_the_field_and_a_fix() {
    let cases = [
        (
            "registers",
            "regsiters",
            "Line 24, kernels[0].regsiters: Unknown field \"regsiters\". Did you mean \"registers\"?",
        ),
        ("\"dynamic\"", "\"dinamic\"", "Did you mean \"dynamic\"?"),
        ("\"matmul\"", "\"matmull\"", "Did you mean \"matmul\"?"),
        (
            "= 40\n",
            "= 40.5\n",
            "gpu.sm_count: Expected a whole number",
        ),
        ("= 40\n", "= -4\n", "but found -4."),
        ("= 12.5", "= \"1,250\"", "could be 1250 or 1.250"),
        ("= 12.5", "= 12,5", "Line 17: \"mps_percent = 12,5\" is not"),
        ("= 12.5", "= nan", "Line 17: Expected a finite number."),
        (", n = 1000", "", "work: The field \"n\" is missing"),
        ("version = 1", "version = 2\nnew = 1", "newer release"),
        ("threads = 256", "", "The field \"threads\" is missing"),
        ("max = 120", "most = 120", "{min, max}"),
        ("version = 1", "version = 0", "Expected a format version"),
    ];
    for (old, new, wanted) in cases {
        assert_refused(read(SCENARIO_TOML.replace(old, new).as_bytes()), wanted);
    }
}

#[test]
fn broken_json_is_explained() {
    let cases = [
        ("", "is empty"),
        ("hello", "neither JSON nor TOML"),
        ("[1, 2]", "not a scenario"),
        ("PK\u{3}\u{4}\0\0x", "not plain text"),
        ("{\"kernels\": [", "cut short"),
        ("{\"seed\": 1\n\"kernels\": []}", "Line 2: Expected a comma"),
        ("{\"seed\": 1,024}", "without commas"),
        ("{\"kernels\": [{\"threads\": [1,024]}]}", "without commas"),
        ("{\"seed\": 1e999}", "a finite number"),
        ("{\"seed\": 1, \"seed\": 2}", "given twice"),
        ("{\"kernels\": []} {}", "Expected the end of the file"),
    ];
    for (text, wanted) in cases {
        assert_refused(read(text.as_bytes()), wanted);
    }
}

#[test]
fn limits_are_enforced() {
    assert_refused(read(&vec![b' '; 33 << 20]), "the limit is 32 MiB");
    assert_refused(read(&vec![b'='; 5 << 20]), "the limit is 4 MiB");
    assert_refused(read("[".repeat(100_000).as_bytes()), "nested too deeply");
    for pattern in ["{title: 'X'}", "title = 'X'"] {
        let long_text = pattern.replace('X', &"x".repeat(70_000));
        assert_refused(read(long_text.as_bytes()), "Line 1: A text is too long");
    }
    let many_tables = format!("a = [{}]", "{a.b.c.d = 1},".repeat(70_000));
    assert_refused(read(many_tables.as_bytes()), "too many fields");
    let deep_toml = format!("a = {}{}", "[".repeat(40), "]".repeat(40));
    assert_refused(read(deep_toml.as_bytes()), "nested too deeply");
    assert!(read(format!("a = {}", "[".repeat(100_000)).as_bytes()).is_err());
    assert!(read(format!("{}a = 1", "a.".repeat(100_000)).as_bytes()).is_err());
}

#[test]
fn a_field_leads_to_its_line() {
    let line_of = |field| line_of(SCENARIO_TOML.as_bytes(), field);
    assert_eq!(line_of("kernels[0].threads"), Some(23));
    assert_eq!(line_of("kernels[0].absent"), Some(19));
    assert_eq!(line_of("absent"), None);
}

#[test]
fn partitions_clusters_and_copies_open_and_are_saved_unchanged() {
    let scenario = read(include_bytes!("../fixtures/scenario-v1-copies.toml")).unwrap();
    let [a, b] = [0, 1].map(|kernel| scenario.kernels[kernel].host.clone().unwrap());
    assert_eq!(
        (scenario.processes[0].green_sms, scenario.kernels[0].cluster),
        (Some(20), Some(4))
    );
    assert_eq!(
        [a.memset_bytes, a.to_gpu_bytes, b.to_host_bytes],
        [1000, 2000, 3000]
    );
    assert_eq!(
        (a.chunks, a.streams, b.after.as_deref()),
        (Some(4), Some(2), Some("A"))
    );
    assert!(a.graph && a.non_blocking && b.pageable && b.synchronise);
    for saved in [to_json(&scenario), to_toml(&scenario)] {
        assert_eq!(read(saved.as_bytes()).unwrap(), scenario);
    }
    assert_eq!(
        blockwave_sim::simulate(&scenario).unwrap().kernels().len(),
        5
    );
}
