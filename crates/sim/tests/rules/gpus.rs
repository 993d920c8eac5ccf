use blockwave_sim::gpu::{Capability, Gpu};
use blockwave_sim::scenario::Scheduler;
use blockwave_sim::{PS_PER_US, explain, simulate};
use serde_json::{Value, json};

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
        "25% of 132 SMs is 33. MPS gives out whole TPCs (texture processing clusters) of 2 SMs, so it rounds that down to 32."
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
        512, 128, 64, 240, 480, 1536, 640, 3584, 256, 5120, 2560, 6912, 6912, 10496, 3584, 7424,
        16384, 3072, 16896, 16896, 18944, 21760, 6144,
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
        ("4090", "rtx-4090"),
        ("NVIDIA H200", "h200"),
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
        (r#"{"bandwidth_gbs": -5}"#, "gpu.bandwidth_gbs:"),
        (r#"{"clock_mhz": 0}"#, "gpu.clock_mhz:"),
        (r#"{"cores_per_sm": 0}"#, "gpu.cores_per_sm:"),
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

#[test]
fn a_real_cards_name_is_never_taken_for_another_card() {
    let cards = "h20 h800 h100-pcie gh200 b100 b300 gb200 a10 a1000 a800 p1000 p4 v100s t400 l40 l40s \
                 rtx-3060-ti rtx-3080 rtx-3090-ti rtx-4060 rtx-4090-laptop rtx-5080 gtx-780 8800-gt \
                 rx-480 jetson-tx1";
    for card in cards.split(' ') {
        let message = from_json(&json!({"preset": card}).to_string()).unwrap_err();
        assert!(message.contains("For another card"), "{message}");
    }
}

#[test]
fn the_rarer_capabilities_have_their_limits() {
    let limits = |version| {
        let limits = capability(version).limits;
        let per_sm = [limits.threads_per_sm, limits.blocks_per_sm];
        (per_sm, limits.registers_per_block, limits.barriers_per_sm)
    };
    assert_eq!(limits("3.2"), ([2048, 16], 32_768, None));
    assert_eq!(limits("10.1"), ([1536, 24], 65_536, Some(24)));
    assert_eq!(limits("10.7"), ([1024, 16], 65_536, Some(16)));
    assert_eq!(capability("8.8").limits, capability("8.6").limits);
}

#[test]
fn new_presets_leave_the_speed_of_bare_capabilities_as_it_was() {
    let lent = ["6.0", "8.0", "8.6", "8.9", "9.0", "12.1"].map(|it| capability(it).bandwidth_gb_s);
    assert_eq!(lent, [86, 1555, 936, 1010, 3350, 1790]);
}

/// The GB/s that a long vector add reaches, and the notes on its run.
fn streamed(gpu: &Value) -> (f64, String) {
    let n = 50_000_000u32;
    let kernel = json!({"threads": 256, "work": {"kernel": "vector-add", "n": n}});
    let trace = simulate(&parse(
        &json!({"version": 1, "gpu": gpu, "kernels": [kernel]}).to_string(),
    ))
    .expect("a run");
    let total_us = trace.total_ps() as f64 / PS_PER_US as f64;
    (
        12.0 * f64::from(n) / total_us / 1e3,
        explain::notes(&trace).concat(),
    )
}

#[test]
fn a_card_runs_at_its_own_bandwidth_whether_named_or_described() {
    for (id, peak) in [("p100", 732.0), ("dgx-spark", 273.0), ("rtx-3060", 360.0)] {
        let card = preset(id);
        let described = json!({
            "compute_capability": card.capability.to_string(), "sm_count": card.sm_count,
            "bandwidth_gbs": peak, "clock_mhz": card.clock_mhz, "cores_per_sm": card.cores_per_sm,
        });
        for gpu in [json!({"preset": id}), described] {
            let (reached, notes) = streamed(&gpu);
            assert!((0.7..0.9).contains(&(reached / peak)), "{gpu}: {reached}");
            assert_eq!(notes, "");
        }
    }
}

#[test]
fn a_time_that_rests_on_a_guess_says_so() {
    let notes = |gpu| streamed(&gpu).1;
    let bare = notes(json!({"compute_capability": "6.0", "sm_count": 56}));
    assert!(
        bare.contains("guess at this GPU's memory bandwidth (86 GB/s), clock"),
        "{bare}"
    );
    assert!(notes(json!({"preset": "l4", "clock_mhz": 2040})).contains("(300 GB/s). You can"));
    assert_eq!(notes(json!({})), "");
    let timed = json!({"version": 1, "gpu": {"compute_capability": "6.0"}, "kernels": [{"blocks": 1, "threads": 32, "block_us": 1}]});
    assert!(explain::notes(&simulate(&parse(&timed.to_string())).unwrap()).is_empty());
}
