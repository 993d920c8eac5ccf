use blockwave_sim::coverage::code;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::launch::{LaunchError, check};
use blockwave_sim::scenario::{Arithmetic, Dim, Kernel};
use proptest::prelude::*;

use crate::{capability, parse, preset};

/// `fields` are a kernel's, in JSON.
fn refusal(gpu: &Gpu, fields: &str) -> Option<Box<LaunchError>> {
    check(
        gpu,
        0,
        &parse(&format!("{{{fields}}}")),
        Arithmetic::Hardware,
    )
    .err()
}

fn nearest(gpu: &Gpu, fields: &str) -> String {
    refusal(gpu, fields).expect("a refusal").nearest_label
}

#[test]
fn errors_have_the_names_measured_under_cuda_13() {
    let invalid = Some("cudaErrorInvalidValue");
    let out_of_resources = Some("cudaErrorLaunchOutOfResources");
    for (fields, measured) in [
        (r#""blocks": 1, "threads": 1025"#, invalid),
        (r#""blocks": 1, "threads": 0"#, invalid),
        (r#""blocks": 0, "threads": 32"#, invalid),
        (r#""blocks": 1, "threads": [1, 1, 65]"#, invalid),
        (r#""blocks": [1, 65536], "threads": 32"#, invalid),
        // A scenario's shared memory counts as opted in, so it fails only past the opt-in limit.
        (
            r#""blocks": 1, "threads": 32, "shared_bytes": 232449"#,
            invalid,
        ),
        (r#""blocks": 1, "threads": 32, "shared_bytes": 49152"#, None),
        (
            r#""blocks": 1, "threads": 1024, "registers": 128"#,
            out_of_resources,
        ),
        (r#""blocks": 1, "threads": 512, "registers": 128"#, None),
    ] {
        let error = refusal(&preset("h100-sxm"), fields);
        let name = error.map(|error| error.also_named.unwrap_or(error.name));
        assert_eq!(name, measured, "{fields}");
    }
}

#[test]
fn reported_failures_fail_and_name_the_launch_that_works() {
    let heavy = r#""blocks": 30, "threads": 512, "registers": 162"#;
    assert_eq!(
        nearest(&capability("8.9"), heavy),
        "40 blocks of 384 threads"
    );

    let tx2 = preset("jetson-tx2");
    assert!(refusal(&tx2, r#""blocks": 1, "threads": 1024, "registers": 35"#).is_some());
    assert!(refusal(&tx2, r#""blocks": 1, "threads": 512, "registers": 35"#).is_none());

    let ampere = capability("8.6");
    assert!(refusal(&ampere, r#""blocks": [318750, 1], "threads": 32"#).is_none());
    let tall = r#""blocks": [1, 318750], "threads": 32"#;
    assert_eq!(nearest(&ampere, tall), "318,750 blocks of 32 threads");
    assert_eq!(
        nearest(&capability("2.0"), tall),
        "63,750 × 5 blocks of 32 threads"
    );

    let error = refusal(
        &ampere,
        r#""blocks": 1, "threads": 32, "shared_bytes": 110592"#,
    )
    .unwrap();
    assert!(error.message.contains("at most 101,376 bytes"), "{error}");
    assert_eq!(error.nearest.unwrap().shared_bytes, 101_376);
}

#[test]
fn the_nearest_launch_keeps_the_problem() {
    let gpu = Gpu::default();
    let error = refusal(&gpu, r#""blocks": 72, "threads": 1025"#).unwrap();
    assert_eq!(
        error.to_string(),
        "cudaErrorInvalidConfiguration (cudaErrorInvalidValue in CUDA 13.0): A block has at most \
         1,024 threads, and this one asks for 1,025."
    );
    assert_eq!(error.nearest_label, "73 blocks of 1,024 threads");
    assert_eq!(error.nearest.unwrap().elements, Some(72 * 1025));

    let square = r#""blocks": [4, 4], "threads": [64, 64]"#;
    assert_eq!(nearest(&gpu, square), "8 × 8 blocks of 32 × 32 threads");
    let derived = r#""threads": 2000, "work": {"kernel": "matmul", "n": 1000}"#;
    assert_eq!(nearest(&gpu, derived), "977 blocks of 1,024 threads");
    let listed = r#""blocks": 2, "threads": 2048, "block_us": [1, 2]"#;
    assert_eq!(nearest(&gpu, listed), "2 blocks of 1,024 threads");
}

#[test]
fn a_fix_for_an_axis_of_0_covers_the_problem() {
    let gpu = Gpu::default();
    for (fields, fix) in [
        (
            r#""blocks": 72, "threads": 0, "elements": 18432"#,
            "72 blocks of 256 threads",
        ),
        (
            r#""blocks": 2, "threads": 0, "elements": 18432"#,
            "18 blocks of 1,024 threads",
        ),
        (
            r#""blocks": 0, "threads": 128, "elements": 1000"#,
            "8 blocks of 128 threads",
        ),
        (
            r#""blocks": 0, "threads": 0, "elements": 1000"#,
            "4 blocks of 256 threads",
        ),
        (
            r#""threads": 0, "work": {"kernel": "matmul", "n": 1000}"#,
            "3,907 blocks of 256 threads",
        ),
        (
            r#""blocks": [10, 10], "threads": [16, 0], "elements": 25600"#,
            "10 × 10 blocks of 16 × 16 threads",
        ),
        (
            r#""blocks": 0, "threads": 32, "block_us": [1, 2, 3]"#,
            "3 blocks of 32 threads",
        ),
        (
            r#""blocks": 4, "threads": 2048, "wait": {"blocks": 2, "for_block": 3}"#,
            "8 blocks of 1,024 threads",
        ),
        (
            r#""blocks": 2, "threads": 2048, "elements": 4096, "block_us": [1, 2]"#,
            "2 blocks of 1,024 threads, for 2,048 of the 4,096 elements",
        ),
    ] {
        assert_eq!(nearest(&gpu, fields), fix);
    }
}

#[test]
fn a_fix_above_48_kib_of_shared_memory_says_to_opt_in() {
    let greedy = r#""blocks": 1, "threads": 32, "shared_bytes": 110592"#;
    let error = refusal(&capability("8.6"), greedy).unwrap();
    assert!(
        error
            .nearest_label
            .ends_with("opting in to 99 KiB of shared memory")
    );
    assert!(error.message.contains("cudaFuncSetAttribute"), "{error}");
    assert!(code(&error.nearest.unwrap()).contains("cudaFuncSetAttribute"));
    let error = refusal(&capability("6.1"), greedy).unwrap();
    assert!(!format!("{error}{}", error.nearest_label).contains("opt"));
}

#[test]
fn a_grid_has_no_z_before_fermi() {
    let cube = r#""blocks": [4, 4, 4], "threads": 32"#;
    assert_eq!(nearest(&capability("1.3"), cube), "64 blocks of 32 threads");
    assert!(refusal(&capability("2.0"), cube).is_none());
}

#[test]
fn too_many_registers_for_a_thread_or_barriers_is_no_error_of_launching() {
    let is_compile_error = |fields: &str| {
        let fields = format!(r#""blocks": 1, "threads": 512, {fields}"#);
        refusal(&preset("h100-sxm"), &fields)
            .unwrap()
            .is_compile_error()
    };
    assert!(is_compile_error(r#""registers": 256"#) && is_compile_error(r#""barriers": 17"#));
    assert!(!is_compile_error(r#""registers": 255"#));
}

#[test]
fn the_code_of_a_wait_uses_atomics_and_counts_blocks_in_the_whole_grid() {
    let written = r#"{"blocks": [4, 2], "threads": 32, "wait": {"blocks": 2, "for_block": 7}}"#;
    let code = code(&parse(written));
    assert!(
        code.contains("if (me == 7)\n    atomicExch(&flag, 1);"),
        "{code}"
    );
    assert!(code.contains("while (atomicAdd(&flag, 0) == 0)"), "{code}");
}

fn any_dim() -> impl Strategy<Value = Dim> {
    let axis = || prop_oneof![4 => Just(1), 3 => 0..2000u64, 1 => any::<u64>()];
    (axis(), axis(), axis()).prop_map(|(x, y, z)| Dim { x, y, z })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn every_fix_covers_a_problem_that_the_refused_launch_did_not_fall_short_of(
        gpu in prop::sample::select(Gpu::presets()),
        blocks in [0..40u64, 0..3u64, 0..3u64],
        threads in [0..2000u64, 0..3u64, 0..3u64],
        size in 1..100_000u64,
    ) {
        let [blocks, threads] = [blocks, threads].map(|[x, y, z]| Dim { x, y, z });
        let size = Some(blocks.count() * threads.count()).filter(|it| *it > 0).map_or(size, |it| it.min(size));
        let kernel = Kernel { blocks: Some(blocks), threads, elements: Some(size), ..Kernel::timed(1, 1, 1.0) };
        if let Err(error) = check(&gpu, 0, &kernel, Arithmetic::Hardware) {
            let fix = error.nearest.expect("a nearest launch");
            prop_assert_eq!(fix.problem_size(), Some(size));
            prop_assert!(fix.grid().unwrap().count() * fix.threads.count() >= size);
        }
    }

    #[test]
    fn every_refused_launch_has_a_nearest_one_that_works(
        gpu in prop::sample::select(Gpu::presets()),
        arithmetic in prop::sample::select(&[Arithmetic::Hardware, Arithmetic::Textbook]),
        (blocks, threads) in (any_dim(), any_dim()),
        registers in prop::option::of(prop_oneof![0..300u32, any::<u32>()]),
        shared_bytes in prop_oneof![0..70_000u32, any::<u32>()],
        barriers in prop::option::of(0..100u32),
    ) {
        let blocks = Some(blocks);
        let kernel = Kernel { blocks, threads, registers, shared_bytes, barriers, ..Kernel::timed(1, 1, 1.0) };
        if let Err(error) = check(&gpu, 0, &kernel, arithmetic) {
            let nearest = error.nearest.expect("a nearest launch");
            prop_assert_eq!(check(&gpu, 0, &nearest, arithmetic), Ok(()));
        }
    }
}
