//! What holds for every scenario.

use blockwave_sim::gpu::Gpu;
use blockwave_sim::scenario::{BlockTimes, GpuSpec, Kernel, Process};
use blockwave_sim::{BlockId, Ps, Scenario, Simulation, simulate};
use proptest::prelude::*;

use crate::generate::{PRESETS, config, long, small, wide, with_work};
use crate::queries::{all_runs, check_all};
use crate::reference;

/// Each block has the naive engine's SM, and its times to within `slack_ps`.
fn agrees_with_the_naive_engine(scenario: &Scenario, slack_ps: Ps) -> Result<(), TestCaseError> {
    let trace = simulate(scenario)?;
    for (kernel, runs) in reference::simulate(&trace).into_iter().enumerate() {
        for (index, wanted) in (0..).zip(runs) {
            let run = trace.block(BlockId { kernel, index });
            let got = run.map(|it| (it.sm, it.finished.then_some((it.start_ps, it.end_ps))));
            let agrees = match (got, wanted) {
                (Some((sm, Some(got))), Some((wanted_sm, Some(wanted)))) => {
                    sm == wanted_sm
                        && got.0.abs_diff(wanted.0).max(got.1.abs_diff(wanted.1)) <= slack_ps
                }
                _ => got == wanted,
            };
            prop_assert!(
                agrees,
                "block {index} of launch {kernel}: {got:?}, not {wanted:?}"
            );
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn the_engine_agrees_with_the_naive_one(
        scenario in prop_oneof![3 => small(PRESETS), 1 => small(&["h100-sxm"])],
    ) {
        agrees_with_the_naive_engine(&scenario, 0)?;
    }

    #[test]
    fn it_agrees_on_kernels_with_work(scenario in with_work(150)) {
        agrees_with_the_naive_engine(&scenario, 10)?;
    }

    #[test]
    fn every_run_ends_and_keeps_the_rules(
        scenario in prop_oneof![small(PRESETS), small(&["h100-sxm", "rtx-3090"])],
    ) {
        let trace = simulate(&scenario)?;
        check_all(&trace);
        if let Some(deadlock) = trace.deadlock() {
            let first = trace.block(BlockId { index: 0, ..deadlock.setter });
            prop_assert_eq!(trace.block(deadlock.setter), None);
            prop_assert!(first.is_some_and(|run| !run.finished));
        }
    }

    #[test]
    fn no_block_waits_while_it_could_be_placed(
        (sms, blocks, threads) in (1..12u32, 1..300u64, 1..1025u64),
        (percent, max, seed) in (1.0..100.0, 10.0..200.0, any::<u64>()),
    ) {
        let trace = simulate(&Scenario {
            gpu: GpuSpec { sm_count: Some(sms), ..GpuSpec::default() },
            seed: Some(seed),
            processes: vec![Process { mps_percent: Some(percent), ..Process::default() }],
            kernels: vec![Kernel {
                block_us: Some(BlockTimes::Range { min: 10.0, max }),
                ..Kernel::timed(blocks, threads, 1.0)
            }],
            ..Scenario::default()
        })?;
        let runs = all_runs(&trace);
        let allowed = Gpu::from_spec(&trace.scenario().gpu)?.mps_sm_count(percent);
        let slots = trace.kernels()[0].occupancy.blocks_per_sm * allowed;
        let last_start_ps = runs[runs.len() - 1].start_ps;
        for now_ps in runs.iter().map(|run| run.end_ps).chain([0]).filter(|&it| it < last_start_ps) {
            let resident = runs.iter().filter(|run| (run.start_ps..run.end_ps).contains(&now_ps));
            prop_assert_eq!(resident.count(), slots as usize);
        }
    }
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn it_agrees_on_large_chips(scenario in wide()) {
        agrees_with_the_naive_engine(&scenario, 0)?;
    }

    #[test]
    fn stopping_and_going_on_changes_nothing(
        scenario in prop_oneof![small(PRESETS), long(), with_work(2000)],
        events in 1..200u64,
    ) {
        let mut simulation = Simulation::new(&scenario)?;
        let mut progress = 0.0;
        let trace = loop {
            if let Some(trace) = simulation.advance(events)? {
                break trace;
            }
            prop_assert!((progress..=1.0).contains(&simulation.progress()));
            progress = simulation.progress();
        };
        prop_assert!(all_runs(&trace) == all_runs(&simulate(&scenario)?));
    }
}
