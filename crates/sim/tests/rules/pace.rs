//! The work model's rules, apart from the engine.

use blockwave_sim::gpu::{Gpu, Grade};
use blockwave_sim::occupancy::occupancy;
use blockwave_sim::scenario::{Arithmetic, Kernel};
use blockwave_sim::simulate;
use blockwave_sim::work::{
    Analysis, BlockCost, Bottleneck, Demand, Model, Resident, Work, analyse, calibration,
    constants, constants_with_bases, warp_times,
};

use crate::{parse, preset};

const FMA: &str = r#""kernel": "fma", "n": 1048576, "iterations": 4096"#;
const VECTOR_ADD: &str = r#""kernel": "vector-add", "n": 134217728"#;
const MATMUL: &str = r#""kernel": "matmul", "n": 1000"#;

fn kernel(work: &str, threads: u32) -> Kernel {
    parse(&format!(r#"{{"threads": {threads}, "work": {{{work}}}}}"#))
}

fn cost(model: &Model, work: &str, threads: u32) -> BlockCost {
    model
        .cost(&kernel(work, threads))
        .expect("a kernel with work")
}

fn analysis(gpu: &Gpu, kernel: &Kernel, sm_count: u32) -> Analysis {
    let fit = occupancy(gpu, &kernel.needs(), Arithmetic::Hardware).blocks_per_sm;
    Model::new(gpu)
        .analyse(kernel, fit, sm_count)
        .expect("an analysis")
}

#[test]
fn resident_warps_hide_latency_until_the_cores_are_busy() {
    let model = Model::new(&Gpu::default());
    let cost = &cost(&model, FMA, 128);
    let times = [1, 2, 4, 8].map(|blocks| model.block_ps(&[Resident { cost, blocks }], 0));
    let relative = times.map(|time| (10.0 * time / times[0]).round() / 10.0);
    assert_eq!(relative, [1.0, 1.0, 2.0, 4.0]);
}

#[test]
fn a_block_is_slowed_by_neighbours_that_want_the_same_thing() {
    let model = Model::new(&preset("h100-sxm"));
    let (fma, add) = (cost(&model, FMA, 256), cost(&model, VECTOR_ADD, 256));
    let half = |cost| Resident { cost, blocks: 4 };
    let alone = model.block_ps(&[half(&fma)], 0);
    let beside_its_like = model.block_ps(&[half(&fma), half(&fma)], 0);
    let beside_memory_work = model.block_ps(&[half(&fma), half(&add)], 0);
    let as_one_kernel = model.block_ps(
        &[Resident {
            cost: &fma,
            blocks: 8,
        }],
        0,
    );
    assert!((beside_its_like / as_one_kernel - 1.0).abs() < 1e-9);
    assert!(beside_its_like > 1.9 * alone);
    assert!(alone < beside_memory_work && beside_memory_work < 1.2 * alone);
}

#[test]
fn kernels_share_the_bandwidth_and_never_exceed_it() {
    let model = Model::new(&Gpu::default());
    let (add, fma) = (cost(&model, VECTOR_ADD, 256), cost(&model, FMA, 256));
    let block_bytes = 256.0 * 12.0;
    let asking = |cost, gb_s: f64| Demand {
        cost,
        blocks: 8,
        blocks_per_ps: gb_s / 1e3 / block_bytes,
    };
    let mut factors = Vec::new();
    model.slowdowns(
        &[asking(&add, 14.0), asking(&add, 200.0), asking(&fma, 200.0)],
        &mut factors,
    );
    let rounded: Vec<f64> = factors
        .iter()
        .map(|factor| (factor * 1e6).round() / 1e6)
        .collect();
    // Of 64 GB/s, the modest kernel keeps its 14 and the greedy one gets the other 50.
    assert_eq!(rounded, [1.0, 4.0, 1.0]);
}

#[test]
fn each_run_names_its_bottleneck() {
    let h100 = preset("h100-sxm");
    let one_warp_per_sm = r#""kernel": "fma", "n": 4224, "iterations": 65536"#;
    for (work, threads, sm_count, expected) in [
        (FMA, 256, 132, Bottleneck::Issue),
        (one_warp_per_sm, 32, 132, Bottleneck::ChainLatency),
        (VECTOR_ADD, 256, 132, Bottleneck::MainMemory),
        (VECTOR_ADD, 256, 32, Bottleneck::MemoryLatency),
        (VECTOR_ADD, 32, 132, Bottleneck::Dispatch),
        (VECTOR_ADD, 32, 32, Bottleneck::Turnover),
        (MATMUL, 1, 132, Bottleneck::L1Cache),
        (MATMUL, 256, 132, Bottleneck::L2Cache),
    ] {
        let found = analysis(&h100, &kernel(work, threads), sm_count).bottleneck;
        assert_eq!(found, expected, "{work}, {threads} threads, {sm_count} SMs");
    }
}

#[test]
fn the_classroom_working_checks_by_hand() {
    let found = analysis(
        &Gpu::default(),
        &kernel(r#""kernel": "vector-add", "n": 1600000"#, 256),
        8,
    );
    assert_eq!(
        found.sentence.to_string(),
        "The bottleneck is memory bandwidth. All SMs share one main memory, so more SMs would help little."
    );
    assert_eq!(
        found.terms[0].working,
        "All SMs together move 19.2 MB ÷ 64 GB/s = 300 µs."
    );
    let narrow = analysis(&Gpu::default(), &kernel(FMA, 8), 8);
    assert!(
        narrow
            .sentence
            .to_string()
            .contains("leave 75% of the lanes idle")
    );
}

#[test]
fn a_scheduler_never_issues_for_more_than_all_of_the_time() {
    for gpu in Gpu::presets() {
        let model = Model::new(&gpu);
        for work in Work::choices(1 << 20) {
            let kernel = Kernel {
                work: Some(work),
                ..kernel(FMA, 128)
            };
            let (cost, blocks) = (&model.cost(&kernel).unwrap(), 6);
            let time = model.warp_time(&[Resident { cost, blocks }], 0, 1.5);
            let shares = time.shares().map(|(_, share)| share);
            assert!(
                shares.iter().all(|share| (0.0..=1.0).contains(share)),
                "{time:?}"
            );
            assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{time:?}");
            assert!(time.issuing * f64::from(blocks * 4 / model.schedulers()) <= 1.0);
        }
    }
}

#[test]
fn warps_wait_their_turn_in_arithmetic_and_for_memory_in_a_copy() {
    let model = Model::new(&preset("h100-sxm"));
    let time = |work| {
        model.warp_time(
            &[Resident {
                cost: &cost(&model, work, 256),
                blocks: 8,
            }],
            0,
            1.0,
        )
    };
    assert!(time(FMA).waiting_for_turn > 0.7);
    assert!(time(VECTOR_ADD).stalled_on_memory > 0.7);
}

#[test]
fn only_the_h100_claims_measured_constants() {
    for gpu in Gpu::presets() {
        let all = constants(&gpu, &Work::Matmul { n: 1000 });
        let has_measured = all.iter().any(|constant| constant.grade == Grade::Measured);
        assert_eq!(has_measured, gpu.preset == Some("h100-sxm"));
    }
    assert!(calibration(&preset("a100")).starts_with("This GPU is uncalibrated"));
}

#[test]
fn fitted_constants_are_graded_fitted() {
    let basis = |id: &str, name: &str| {
        let all = constants_with_bases(&preset(id), &Work::Matmul { n: 1000 });
        let found = all.into_iter().find(|(constant, _)| constant.name == name);
        found.map(|(_, basis)| basis.to_string())
    };
    for (id, name, wanted) in [
        ("h100-sxm", "Memory latency", "fitted"),
        ("h100-sxm", "Dispatch", "measured"),
        ("h100-sxm", "Clock", "reported"),
        ("maxwell-5sm", "Iterations whose loads overlap", "fitted"),
        ("a100", "Memory latency", "assumed"),
    ] {
        assert_eq!(basis(id, name).as_deref(), Some(wanted), "{name} of {id}");
    }
}

#[test]
fn a_custom_kernel_that_contradicts_itself_is_refused() {
    let refused_field = |fields: &str| {
        let work: Work = parse(&format!(r#"{{"kernel": "custom", "n": 64, {fields}}}"#));
        work.validate("work").err().map(|error| error.field)
    };
    assert_eq!(
        refused_field(r#""operations": 5, "dependent_operations": 5"#),
        None
    );
    assert_eq!(
        refused_field(r#""dependent_operations": 5"#).unwrap(),
        "work.dependent_operations"
    );
    assert_eq!(
        refused_field(r#""bytes": 8, "dependent_loads": 3"#).unwrap(),
        "work.dependent_loads"
    );
    assert_eq!(
        refused_field(r#""cached_percent": 101"#).unwrap(),
        "work.cached_percent"
    );
    assert!(serde_json::from_str::<Work>(r#"{"kernel": "custom", "n": 1, "flops": 2}"#).is_err());
}

#[test]
fn a_trace_tells_each_kernels_bottleneck_and_what_its_warps_do() {
    let trace = simulate(&parse(
        r#"{"version": 1, "kernels": [
            {"stream": 1, "threads": 256, "work": {"kernel": "fma", "n": 4096, "iterations": 100000}},
            {"stream": 2, "threads": 256, "work": {"kernel": "vector-add", "n": 1000000}},
            {"stream": 3, "threads": 32, "blocks": 1, "block_us": 10}]}"#,
    ))
    .unwrap();
    let sentence = analyse(&trace, 1).unwrap().sentence.to_string();
    assert!(
        sentence.ends_with("here it also shares the GPU."),
        "{sentence}"
    );
    assert_eq!(analyse(&trace, 2), None);

    let [(0, fma), (1, add)] = warp_times(&trace, 0, 50_000_000)[..] else {
        panic!("both kernels are on SM 0");
    };
    assert!(fma.issuing > 0.1 && fma.stalled_on_memory == 0.0, "{fma:?}");
    assert!(add.stalled_on_memory > 0.7, "{add:?}");
    assert_eq!(warp_times(&trace, 0, trace.end_ps()), []);
}
