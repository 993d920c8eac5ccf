use blockwave_scene::chip::{self, Counts};
use blockwave_scene::{Moment, Rect, Scene, Target, sm_detail};
use blockwave_sim::{BlockId, Trace};
use serde_json::json;

use crate::{DESK, PHONE, assert_says, block, opening_run, run, us, words};

fn paused(trace: &Trace, time_us: u64) -> Scene {
    chip::draw(
        trace,
        DESK,
        Moment {
            time_ps: us(time_us),
            travel_ps: 0,
        },
        None,
    )
}

fn place(scene: &Scene, target: Target) -> Rect {
    scene.place_of(target).expect("it is drawn")
}

#[test]
fn the_opening_run_shows_each_stage() {
    let scene = paused(&opening_run(), 138);
    assert_says(
        &scene,
        &[
            "Waiting 8",
            "Resident 32",
            "Done 32",
            "SM 7",
            "32/32 warps",
            "43",
            "71",
        ],
    );
    let x = |index| place(&scene, Target::Block(block(index))).x;
    assert!(x(64) < x(43) && x(43) < x(31));
}

#[test]
fn every_resident_block_can_be_picked_inside_its_sm() {
    for (sms, threads) in [(1, 1024), (8, 256), (40, 96), (132, 256), (170, 32)] {
        let trace = run(json!({
            "gpu": {"preset": "h100-sxm", "sm_count": sms},
            "kernels": [{"blocks": 9000, "threads": threads, "block_us": {"min": 80, "max": 120}}],
        }));
        let sampled_sms = (0..sms).step_by(7);
        let residents: Vec<_> = sampled_sms
            .flat_map(|sm| trace.resident(sm, us(90)))
            .collect();
        assert!(!residents.is_empty(), "{sms} SMs");
        for size in [DESK, PHONE] {
            let scene = chip::draw(
                &trace,
                size,
                Moment {
                    time_ps: us(90),
                    travel_ps: 0,
                },
                None,
            );
            for resident in &residents {
                let centre = place(&scene, Target::Block(resident.id)).centre();
                assert!(scene.bounds().contains(centre));
                assert!(place(&scene, Target::Sm(resident.sm)).contains(centre));
                assert_eq!(scene.target_at(centre), Some(Target::Block(resident.id)));
            }
        }
    }
}

#[test]
fn a_block_travels_from_the_queue_to_its_sm_and_on_to_done() {
    let trace = opening_run();
    let x_at = |time_us| {
        let scene = chip::draw(
            &trace,
            DESK,
            Moment {
                time_ps: us(time_us),
                travel_ps: us(20),
            },
            None,
        );
        place(&scene, Target::Block(block(35))).centre().x
    };
    let path = [90, 107, 150, 207, 215].map(x_at);
    assert!(path.is_sorted_by(|a, b| a < b), "{path:?}");
}

#[test]
fn counts_add_up_throughout() {
    let trace = opening_run();
    let counts = |time_us| {
        let Counts {
            waiting,
            resident,
            done,
            ..
        } = Counts::at(&trace, us(time_us));
        [waiting, resident, done]
    };
    assert_eq!(
        [0, 100, 250, 300].map(counts),
        [[40, 32, 0], [8, 32, 32], [0, 8, 64], [0, 0, 72]]
    );
}

#[test]
fn sms_over_the_mps_limit_say_so() {
    let trace = run(
        json!({"processes": [{"mps_percent": 25}], "kernels": [{"blocks": 72, "threads": 256, "block_us": 100}]}),
    );
    let scene = paused(&trace, 50);
    assert_eq!(
        words(&scene)
            .iter()
            .filter(|text| **text == "over MPS limit")
            .count(),
        6
    );
    assert!(!words(&chip::before_launch(&trace, DESK)).contains(&"over MPS limit"));
}

#[test]
fn a_batch_shows_tpcs_and_the_wait() {
    let trace = run(json!({
        "gpu": {"preset": "9600-gt"},
        "kernels": [{"blocks": 128, "threads": 32, "block_us": {"every": 64, "slow": 900, "others": 10}}],
    }));
    assert_says(
        &paused(&trace, 400),
        &["TPC 3", "waits for the batch", "Resident 1"],
    );
}

#[test]
fn a_deadlocks_setter_stays_in_sight() {
    let trace = run(
        json!({"kernels": [{"blocks": 900, "threads": 256, "block_us": 100, "wait": {"blocks": 32, "for_block": 899}}]}),
    );
    assert_says(&paused(&trace, 50), &["899", "waits"]);
}

#[test]
fn mixed_blocks_are_as_large_as_their_warps() {
    let trace = run(json!({"kernels": [
        {"blocks": 8, "threads": 768, "block_us": 100, "stream": 1},
        {"blocks": 8, "threads": 256, "block_us": 100, "stream": 2},
    ]}));
    let scene = paused(&trace, 50);
    let height = |kernel| place(&scene, Target::Block(BlockId { kernel, index: 0 })).height;
    assert!((2.8..3.3).contains(&(height(0) / height(1))));
    assert_says(&scene, &["A0", "B7", "A, stream 1", "B, stream 2"]);
}

#[test]
fn a_frame_of_two_billion_blocks_costs_only_the_screen() {
    let trace = run(json!({"kernels": [{"blocks": 2_147_483_647, "threads": 256, "block_us": 1}]}));
    let scene = paused(&trace, 1_000_000);
    assert_says(&scene, &["Done 32,000,000"]);
    assert!(scene.shapes.len() < 2000);
}

#[test]
fn an_opened_sm_adds_up_its_resources() {
    let trace = run(
        json!({"kernels": [{"blocks": 72, "threads": 100, "registers": 40, "shared_bytes": 16384, "block_us": 100}]}),
    );
    assert_eq!(
        sm_detail::describe(&trace, 0, us(50)),
        "SM 0 holds 4 blocks, 16 of 32 warps. Registers: 20,480 of 65,536. Shared memory: 64 KiB of 64 KiB."
    );
}

#[test]
fn paused_blocks_are_not_counted_as_resident() {
    let kernel =
        |process| json!({"process": process, "blocks": 32, "threads": 256, "block_us": 3000});
    let trace = run(json!({"processes": [{}, {}], "kernels": [kernel("p0"), kernel("p1")]}));
    assert_says(&paused(&trace, 1500), &["Resident 32, paused 32"]);
}
