//! Thread block clusters.

use std::collections::BTreeSet;

use blockwave_sim::{SimError, simulate};
use blockwave_trace::Reasons;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::generate::{config, divided};
use crate::support::{refusal, run, runs_of, scenario};

fn in_clusters(preset: &str, blocks: u64, threads: u32, size: u32) -> Value {
    let kernel = json!({"blocks": blocks, "threads": threads, "cluster": size, "block_us": 100});
    json!({"gpu": {"preset": preset}, "kernels": [kernel]})
}

/// The counts are those of `cudaOccupancyMaxActiveClusters` on an H100.
#[test]
fn as_many_clusters_start_at_once_as_on_the_card() {
    for (size, clusters) in [(2, 132), (3, 79), (4, 62), (6, 39), (8, 30), (16, 14)] {
        let trace = run(in_clusters("h100-sxm", 960, 1024, size));
        let wanted = u64::from(size) * clusters;
        assert_eq!(
            (trace.started_by(0, 0), Reasons(&trace).wave(0)),
            (wanted, wanted),
            "{size}"
        );
    }
}

#[test]
fn a_refused_cluster_has_cuda_s_error_and_a_nearest_launch_that_runs() {
    let mut reserved = in_clusters("h100-sxm", 32, 256, 16);
    reserved["processes"] = json!([{"green_sms": 8}]);
    for (written, why) in [
        (
            in_clusters("a100", 32, 256, 2),
            "need compute capability 9.0",
        ),
        (
            in_clusters("h100-sxm", 34, 256, 17),
            "up to 16 with an opt-in",
        ),
        (in_clusters("h100-sxm", 33, 256, 2), "not a multiple of 2"),
        (reserved, "needs 16 SMs in one GPC"),
    ] {
        assert!(refusal(written.clone()).contains(why), "{why}");
        let mut scenario = scenario(written);
        let Err(SimError::Launch(error)) = simulate(&scenario) else {
            panic!("CUDA refuses it");
        };
        assert_eq!(error.name, "cudaErrorInvalidClusterSize");
        scenario.kernels[0] = error.nearest.unwrap();
        assert!(simulate(&scenario).is_ok(), "{why}");
    }
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn a_cluster_starts_together_on_different_sms_of_one_home(scenario in divided()) {
        let trace = simulate(&scenario)?;
        for kernel in 0..trace.kernels().len() {
            let Some(size) = Reasons(&trace).cluster(kernel) else { continue };
            let homes = Reasons(&trace).homes(kernel);
            for cluster in runs_of(&trace, kernel).chunks(size as usize) {
                let sms: BTreeSet<usize> = cluster.iter().map(|run| run.sm as usize).collect();
                prop_assert_eq!(sms.len(), size as usize);
                prop_assert!(cluster.iter().all(|run| run.start_ps == cluster[0].start_ps));
                prop_assert!(homes.iter().any(|home| sms.iter().all(|sm| home.contains(sm))));
            }
        }
    }
}
