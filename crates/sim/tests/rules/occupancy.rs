use blockwave_sim::gpu::Gpu;
use blockwave_sim::occupancy::{BlockNeeds, Resource, Suggestion, occupancy, suggest, working};
use blockwave_sim::scenario::Arithmetic::{Hardware, Textbook};

use crate::{capability, parse, preset, rows};

fn needs(threads: u32, registers: u32, shared_bytes: u32) -> BlockNeeds {
    BlockNeeds {
        threads,
        registers: Some(registers),
        shared_bytes,
        barriers: 1,
    }
}

#[test]
fn every_answer_of_nvidias_calculator_matches() {
    let answers: Vec<(String, u32, u32, u32, u32, u32)> =
        rows(include_str!("../data/occupancy.csv"));
    assert_eq!(answers.len(), 3600);
    for (version, threads, registers, shared_bytes, blocks, block_size) in answers {
        let (gpu, needs) = (
            capability(&version),
            needs(threads, registers, shared_bytes),
        );
        let ours = (
            occupancy(&gpu, &needs, Hardware).blocks_per_sm,
            suggest(&gpu, &needs).map_or(0, |suggestion| suggestion.block_size),
        );
        assert_eq!(ours, (blocks, block_size), "{version} {needs:?}");
    }
}

#[test]
fn reported_launches_have_their_blocks_and_waves() {
    let hundredths_of_waves = |gpu: &Gpu, blocks: f64, blocks_per_sm: u32| {
        (100.0 * blocks / f64::from(blocks_per_sm * gpu.sm_count)).round()
    };
    let (a100, t4) = (preset("a100"), preset("t4"));
    let fit = occupancy(&a100, &needs(256, 16, 0), Hardware);
    assert_eq!(fit.blocks_per_sm, 8);
    assert_eq!(hundredths_of_waves(&a100, 4096.0, fit.blocks_per_sm), 474.0);

    let fit = occupancy(&t4, &needs(32 * 8, 74, 16 * 1024), Hardware);
    assert_eq!((fit.blocks_per_sm, fit.share), (3, 0.75));
    assert_eq!(fit.limiters(), [Resource::Registers]);
    assert_eq!(hundredths_of_waves(&t4, 256.0, fit.blocks_per_sm), 213.0);
}

#[test]
fn textbooks_skip_the_rounding() {
    let both = |gpu: Gpu, needs| {
        [Textbook, Hardware].map(|way| occupancy(&gpu, &needs, way).blocks_per_sm)
    };
    assert_eq!(both(preset("v100"), needs(256, 34, 0)), [7, 6]);
    assert_eq!(both(preset("h100-sxm"), needs(64, 16, 12 * 1024)), [19, 17]);
    assert_eq!(both(capability("2.0"), needs(224, 48, 0)), [3, 2]);
    assert_eq!(both(capability("1.0"), needs(96, 20, 0)), [4, 3]);
}

#[test]
fn reported_suggestions_match() {
    let suggestion = |block_size, min_grid| {
        Some(Suggestion {
            block_size,
            min_grid,
        })
    };
    let pascal = Gpu::from_spec(&parse(r#"{"compute_capability": "6.1", "sm_count": 3}"#)).unwrap();
    assert_eq!(suggest(&pascal, &needs(1, 36, 0)), suggestion(768, 6));
    assert_eq!(
        suggest(&preset("maxwell-5sm"), &needs(1, 32, 0)),
        suggestion(1024, 10)
    );
    assert_eq!(
        suggest(&preset("h100-sxm"), &needs(1, 32, 0)),
        suggestion(1024, 264)
    );
    assert_eq!(suggest(&preset("t4"), &needs(1, 32, 1 << 20)), None);
}

#[test]
fn ties_are_all_named_and_unused_resources_left_out() {
    let h100 = preset("h100-sxm");
    let tied = occupancy(&h100, &needs(64, 32, 0), Hardware);
    assert_eq!(
        tied.limiters(),
        [Resource::Warps, Resource::Registers, Resource::BlockCap]
    );
    assert_eq!(tied.limits.len(), 3);
    let many_barriers = BlockNeeds {
        barriers: 16,
        ..needs(64, 32, 0)
    };
    let fit = occupancy(&h100, &many_barriers, Hardware);
    assert_eq!(
        (fit.blocks_per_sm, fit.limiters()),
        (4, vec![Resource::Barriers])
    );
}

#[test]
fn each_limit_shows_its_working() {
    let (h100, block) = (preset("h100-sxm"), needs(250, 34, 12_000));
    let shown = |resource, arithmetic| working(&h100, &block, arithmetic, resource);
    assert_eq!(
        shown(Resource::Warps, Hardware),
        "An SM holds 64 warps and a block needs 8 (250 threads, in whole warps of 32), so 64 ÷ 8 = 8."
    );
    assert_eq!(
        shown(Resource::Registers, Hardware),
        "A warp takes 32 × 34 = 1,088 registers, rounded up to 1,280 (a multiple of 256). Each of \
         the SM's 4 partitions has 16,384 registers, enough for 12 warps, which makes 48. A block \
         needs 8, so 48 ÷ 8 = 6."
    );
    assert_eq!(
        shown(Resource::Registers, Textbook),
        "A block takes 250 × 34 = 8,500 registers. An SM has 65,536, so ⌊65,536 ÷ 8,500⌋ = 7."
    );
    assert_eq!(
        shown(Resource::SharedMemory, Hardware),
        "A block takes 12,000 + 1,024 reserved by the driver = 13,024 bytes, rounded up to 13,056 \
         (a multiple of 128). An SM has 228 KiB, so ⌊233,472 ÷ 13,056⌋ = 17."
    );
}
