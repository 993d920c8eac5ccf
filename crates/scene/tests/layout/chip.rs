use blockwave_scene::chip::{self, Chip, Counts};
use blockwave_scene::{Cue, Moment, Rect, Scene, Target, sm_detail};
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
            "Waiting: 8",
            "On the GPU: 32",
            "Done: 32",
            "SM 7",
            "4 of 4 blocks",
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
        for (size, sm) in [(DESK, 0), (PHONE, sms - 1), (DESK, sms / 2)] {
            let mut chip = Chip::new(&trace);
            chip.zoom = Some(sm);
            let (scene, residents) = (chip.draw(size, Cue::at(us(90))), trace.resident(sm, us(90)));
            assert!(!residents.is_empty(), "{sms} SMs");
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
fn a_large_chip_is_grouped_and_its_zooms_have_every_sm_once() {
    let trace = run(
        json!({"gpu": {"preset": "h100-sxm"}, "kernels": [{"blocks": 3000, "threads": 256, "block_us": 100}]}),
    );
    assert_says(&paused(&trace, 50), &["GPC 0", "GPC 6", "8"]);
    let mut zoomed = chip::zooms(&trace).concat();
    zoomed.sort_unstable();
    assert_eq!(zoomed, (0..132).collect::<Vec<_>>());
    let mut chip = Chip::new(&trace);
    chip.zoom = Some(0);
    let first = trace.resident(0, us(50))[0].id.index.to_string();
    assert_says(&chip.draw(DESK, Cue::at(us(50))), &["SM 0", &first]);
}

#[test]
fn an_ended_run_shows_the_blocks_that_each_sm_ran() {
    let trace = opening_run();
    let scene = paused(&trace, 300);
    assert_says(&scene, &["ran 9 blocks", "Done: 72"]);
    for run in (0..72).filter_map(|index| trace.block(block(index))) {
        let centre = place(&scene, Target::Block(run.id)).centre();
        assert!(place(&scene, Target::Sm(run.sm)).contains(centre));
    }
}

#[test]
fn a_selected_block_is_in_sight_at_every_stage() {
    let trace = run(json!({"kernels": [{"blocks": 900, "threads": 256, "block_us": 100}]}));
    let mut chip = Chip::new(&trace);
    chip.selected = Some(block(450));
    let x = |time_us| {
        place(
            &chip.draw(DESK, Cue::at(us(time_us))),
            Target::Block(block(450)),
        )
        .x
    };
    assert!(x(50) < x(1450) && x(1450) < x(2750));
}

#[test]
fn forty_sms_each_have_their_number_and_their_count() {
    let trace = run(
        json!({"gpu": {"sm_count": 40}, "kernels": [{"blocks": 439, "threads": 256, "block_us": 100}]}),
    );
    let tally = blockwave_scene::per_sm::Tally::blocks(&trace);
    let scene = tally.draw_pointed(DESK, Some(39));
    assert_says(&scene, &["SM 39 ran 10 blocks.", "37", "38", "39"]);
    // SM 11's own number is one of them.
    assert_eq!(
        words(&scene).iter().filter(|it| **it == "11").count(),
        39 + 1
    );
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
            .filter(|text| text.contains("MPS limit"))
            .count(),
        6
    );
    assert!(
        !words(&chip::before_launch(&trace, DESK))
            .concat()
            .contains("MPS limit")
    );
}

#[test]
fn a_batch_shows_tpcs_and_the_wait() {
    let trace = run(json!({
        "gpu": {"preset": "9600-gt"},
        "kernels": [{"blocks": 128, "threads": 32, "block_us": {"every": 64, "slow": 900, "others": 10}}],
    }));
    assert_says(
        &paused(&trace, 400),
        &["TPC 3", "waits for the batch", "On the GPU: 1"],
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
    assert_says(&scene, &["Done: 32,000,000"]);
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
    assert_says(&paused(&trace, 1500), &["On the GPU: 32, paused: 32"]);
}

#[test]
fn the_queue_shows_the_next_chunk_and_done_the_last() {
    let host = json!({"to_gpu_bytes": 4_000_000, "chunks": 4, "streams": 4});
    let trace =
        run(json!({"kernels": [{"blocks": 128, "threads": 256, "block_us": 100, "host": host}]}));
    let scene = paused(&trace, 250);
    assert_says(&scene, &["chunk 3", "chunk 1"]);
    let x = |kernel, index| place(&scene, Target::Block(BlockId { kernel, index })).x;
    assert!(x(2, 0) < x(1, 0) && x(1, 0) < x(0, 31));
}

#[test]
fn a_narrow_queue_keeps_its_chunk_s_number() {
    let kernel = json!({"blocks": 40_000, "threads": 256, "block_us": 10, "host": {"chunks": 4}});
    let trace = run(json!({"gpu": {"preset": "h100-sxm"}, "kernels": [kernel]}));
    let scene = Chip::new(&trace).draw(PHONE, Cue::at(us(150)));
    assert!(
        words(&scene)
            .iter()
            .any(|it| ["2/4", "chunk 2"].contains(it)),
        "{:?}",
        words(&scene)
    );
}
