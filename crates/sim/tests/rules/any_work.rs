//! What holds for every kernel with work, on every preset.

use blockwave_sim::gpu::Gpu;
use blockwave_sim::scenario::Kernel;
use blockwave_sim::work::{CustomWork, Model, Resident, Work, analyse};
use blockwave_sim::{Scenario, simulate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `size` gives each field.
fn any_work(size: impl Strategy<Value = u64> + Clone + 'static) -> impl Strategy<Value = Work> {
    let fields = (size.clone(), size.clone(), size, 0..=100u32, 0..5usize);
    fields.prop_map(|(n, operations, bytes, cached_percent, kind)| match kind {
        0 => Work::Matmul { n: n.isqrt() },
        1 => Work::VectorAdd { n },
        2 => Work::Fma {
            n,
            iterations: operations,
        },
        3 => Work::Empty {},
        _ => Work::Custom(CustomWork {
            n,
            operations,
            bytes,
            dependent_operations: operations / 2,
            dependent_loads: bytes / 64,
            cached_percent,
        }),
    })
}

fn launch(work: Work, threads: u64) -> Kernel {
    let mut kernel = Kernel::timed(100, threads, 1.0);
    kernel.set_work(work);
    kernel
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(400) })]

    #[test]
    fn the_longest_term_of_the_working_is_about_the_simulated_time(
        gpu in prop::sample::select(Gpu::presets()),
        work in any_work(1..60_000u64),
        threads in 1..=256u64,
    ) {
        let mut scenario = Scenario { kernels: vec![launch(work, threads)], ..Scenario::default() };
        scenario.gpu.preset = gpu.preset.map(str::to_owned);
        let trace = simulate(&scenario).unwrap();
        let analysis = analyse(&trace, 0).unwrap();
        let ratio = trace.total_ps() as f64 / analysis.terms[0].time_ps as f64;
        prop_assert!((0.8..2.0).contains(&ratio), "{ratio}: {analysis:?}");
    }

    #[test]
    fn no_size_breaks_the_arithmetic(
        gpu in prop::sample::select(Gpu::presets()),
        work in any_work(prop::sample::select(&[0, 1, 33, 1 << 32, u64::MAX])),
        threads in 1..=512u64,
    ) {
        let (model, kernel) = (Model::new(&gpu), launch(work, threads));
        let cost = model.cost(&kernel).unwrap();
        let residents = [Resident { cost: &cost, blocks: 1 }];
        prop_assert!((999.0..f64::INFINITY).contains(&model.block_ps(&residents, 0)));
        prop_assert!(model.warp_time(&residents, 0, 1.0).shares().iter().all(|(_, share)| share.is_finite()));
        let words = format!("{:?}", model.analyse(&kernel, 1, gpu.sm_count));
        prop_assert!(!words.contains("NaN") && !words.contains("inf"), "{words}");
    }
}
