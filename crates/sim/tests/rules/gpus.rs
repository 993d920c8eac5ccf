use blockwave_sim::gpu::{Capability, Gpu};
use blockwave_sim::scenario::Scheduler;

use crate::{capability, parse, preset, rows};

fn from_json(json: &str) -> Result<Gpu, String> {
    Gpu::from_spec(&parse(json)).map_err(|error| error.to_string())
}

#[test]
fn every_measured_mps_percentage_gives_its_sm_count() {
    let measured: Vec<(f64, u32)> = rows(include_str!("../data/h100-mps-percent.csv"));
    assert_eq!(measured.len(), 100);
    let h100 = preset("h100-sxm");
    for (percent, sm_count) in measured {
        assert_eq!(h100.mps_sm_count(percent), sm_count, "{percent}%");
    }
}

#[test]
fn mps_rounds_down_to_whole_tpcs_within_the_gpu() {
    assert_eq!(preset("v100").mps_sm_count(25.0), 20);
    let t4 = [1.0, 5.0, 10.0].map(|percent| preset("t4").mps_sm_count(percent));
    assert_eq!(t4, [2, 2, 4]);
    let odd = from_json(r#"{"preset": "h100-sxm", "sm_count": 5}"#).unwrap();
    assert_eq!([odd.mps_sm_count(1.0), odd.mps_sm_count(100.0)], [5, 5]);
    assert_eq!(preset("maxwell-5sm").mps_sm_count(20.0), 5);
    assert_eq!(
        preset("h100-sxm").mps_working(25.0),
        "25% of 132 SMs is 33, rounded down to whole TPCs of 2 SMs: 32."
    );
    assert!(
        preset("h100-sxm")
            .mps_working(1.0)
            .ends_with("at least 8 SMs.")
    );
}

#[test]
fn presets_have_their_published_core_counts() {
    let cores: Vec<u32> = Gpu::presets()
        .iter()
        .map(|gpu| gpu.sm_count * gpu.cores_per_sm)
        .collect();
    let published = [
        512, 128, 64, 240, 480, 1536, 640, 256, 5120, 2560, 6912, 10496, 7424, 16384, 16896, 18944,
        21760,
    ];
    assert_eq!(cores, published);
}

#[test]
fn features_follow_the_generation() {
    let features = |version| {
        let gpu = capability(version);
        (
            gpu.scheduler(),
            gpu.mps_client_limit(),
            gpu.has_mps_percent(),
        )
    };
    assert_eq!(features("1.3"), (Scheduler::Batch, 0, false));
    assert_eq!(features("3.0"), (Scheduler::Dynamic, 0, false));
    assert_eq!(features("3.5"), (Scheduler::Dynamic, 16, false));
    assert_eq!(features("6.1"), (Scheduler::Dynamic, 16, false));
    assert_eq!(features("6.2"), (Scheduler::Dynamic, 0, false));
    assert_eq!(features("7.0"), (Scheduler::Dynamic, 48, true));
}

#[test]
fn the_largest_carve_out_is_all_of_the_shared_memory() {
    for version in Capability::all() {
        let limits = version.limits();
        let expected = version
            .at_least(7, 0)
            .then_some(&limits.shared_bytes_per_sm);
        assert_eq!(limits.carve_outs_bytes.last(), expected, "{version}");
    }
}

#[test]
fn capabilities_read_as_people_write_them() {
    let read = |text: &str| {
        text.parse::<Capability>()
            .map(|version| version.to_string())
    };
    for text in ["8.6", " 8,6 ", "86", "sm_86", "compute_86"] {
        assert_eq!(read(text).unwrap(), "8.6");
    }
    let others = ["sm_90a", "12", "sm_12", "sm_120"].map(|text| read(text).unwrap());
    assert_eq!(others, ["9.0", "12.0", "1.2", "12.0"]);
    assert!(read("4.0").unwrap_err().contains("3.7, 5.0"));
}

#[test]
fn a_misspelt_preset_gets_a_suggestion() {
    assert_eq!(
        from_json(r#"{"preset": "RTX 4090"}"#),
        Ok(preset("rtx-4090"))
    );
    for (typed, meant) in [
        ("h100", "h100-sxm"),
        ("clasroom", "classroom"),
        ("tesla-v100", "v100"),
    ] {
        let message = from_json(&format!(r#"{{"preset": "{typed}"}}"#)).unwrap_err();
        assert!(
            message.ends_with(&format!("Did you mean \"{meant}\"?")),
            "{message}"
        );
    }
    assert!(
        from_json(r#"{"preset": "radeon"}"#)
            .unwrap_err()
            .contains("Choose from classroom,")
    );
}

#[test]
fn impossible_gpus_are_refused_by_field() {
    for (json, start) in [
        (
            r#"{"sm_count": 0}"#,
            "gpu.sm_count: SM count must be from 1 to 1,024, not 0.",
        ),
        (r#"{"sm_count": 1025}"#, "gpu.sm_count:"),
        (
            r#"{"threads_per_sm": 1000}"#,
            "gpu.threads_per_sm: An SM holds whole warps",
        ),
        (
            r#"{"threads_per_block": 2048}"#,
            "gpu.threads_per_block: A block runs on one SM",
        ),
        (r#"{"blocks_per_sm": 65}"#, "gpu.blocks_per_sm:"),
        (
            r#"{"preset": "t4", "compute_capability": "7.5"}"#,
            "gpu.compute_capability:",
        ),
    ] {
        let message = from_json(json).unwrap_err();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn an_invented_gpu_has_no_hidden_block_limits() {
    let json = r#"{"preset": "gtx-770", "threads_per_sm": 512, "registers_per_sm": 100000,
                   "shared_bytes_per_sm": 65536}"#;
    let limits = from_json(json).unwrap().limits;
    let per_block = [
        limits.threads_per_block,
        limits.registers_per_block,
        limits.shared_bytes_per_block,
    ];
    assert_eq!(per_block, [512, 100_000, 65_536]);
}
