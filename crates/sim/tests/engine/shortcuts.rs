//! The one contract of the engine's shortcuts: each gives the trace that the plain path gives.

use blockwave_engine::Shortcuts;
use blockwave_sim::{Ps, Scenario, Trace};
use blockwave_trace::Reasons;
use proptest::prelude::*;
use serde_json::json;

use crate::generate::{PRESETS, config, divided, long, small, wide, with_host, with_work};
use crate::queries::{all_runs, check_all};
use crate::support::{assert_within, run as simulated, us};

const NONE: Shortcuts = Shortcuts::NONE;

/// Each on its own, then all together.
const EXACT_WITH_WORK: [Shortcuts; 3] = [
    Shortcuts {
        timer_tree: true,
        ..NONE
    },
    Shortcuts {
        room_sets: true,
        ..NONE
    },
    Shortcuts {
        refill_in_place: true,
        ..NONE
    },
];
const NEAR_WITH_WORK: [Shortcuts; 3] = [
    Shortcuts {
        kernel_clocks: true,
        ..NONE
    },
    Shortcuts {
        skip_steady_state: true,
        ..NONE
    },
    Shortcuts::ALL,
];

fn run(scenario: &Scenario, shortcuts: Shortcuts) -> Trace {
    let trace = blockwave_simulation::start(scenario, shortcuts).and_then(|it| it.finish());
    trace.expect("it runs")
}

fn check_same(fast: &Trace, plain: &Trace) -> Result<(), TestCaseError> {
    prop_assert_eq!(fast.kernels(), plain.kernels());
    prop_assert_eq!(fast.processes(), plain.processes());
    prop_assert_eq!(fast.turns(), plain.turns());
    prop_assert_eq!(fast.deadlock(), plain.deadlock());
    prop_assert_eq!(fast.tail_start_ps(), plain.tail_start_ps());
    prop_assert_eq!(
        (fast.sm_use(), fast.slot_use()),
        (plain.sm_use(), plain.slot_use())
    );
    for from_ps in [0, plain.end_ps() / 2] {
        prop_assert!(
            fast.batch_ends(from_ps, Ps::MAX)
                .eq(plain.batch_ends(from_ps, Ps::MAX))
        );
    }
    let (runs, plain_runs) = (all_runs(fast), all_runs(plain));
    prop_assert_eq!(runs.len(), plain_runs.len());
    let (fast, plain) = (Reasons(fast), Reasons(plain));
    for (run, wanted) in runs.iter().zip(&plain_runs) {
        prop_assert_eq!(run, wanted);
        prop_assert_eq!(fast.placement(run), plain.placement(run), "{:?}", run);
        for at_ps in [run.start_ps.saturating_sub(1), run.start_ps] {
            prop_assert_eq!(
                fast.cause(run.id.kernel, at_ps),
                plain.cause(run.id.kernel, at_ps)
            );
        }
    }
    for run in runs.iter().step_by(runs.len() / 20 + 1) {
        prop_assert_eq!(
            fast.waits(run.id.kernel, run.start_ps),
            plain.waits(run.id.kernel, run.start_ps)
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn no_shortcut_changes_a_run_of_timed_blocks(
        scenario in prop_oneof![3 => long(), 1 => small(PRESETS), 1 => small(&["h100-sxm"]), 1 => wide(), 1 => divided(), 2 => with_host()],
    ) {
        let plain = run(&scenario, NONE);
        for shortcuts in EXACT_WITH_WORK.into_iter().chain(NEAR_WITH_WORK) {
            check_same(&run(&scenario, shortcuts), &plain)
                .map_err(|error| TestCaseError::fail(format!("{shortcuts:?}: {error}")))?;
        }
        check_all(&run(&scenario, Shortcuts::ALL));
    }

    #[test]
    fn only_two_shortcuts_change_a_run_with_work(scenario in with_work(1500)) {
        let plain = run(&scenario, NONE);
        for shortcuts in EXACT_WITH_WORK {
            check_same(&run(&scenario, shortcuts), &plain)?;
        }
    }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn those_two_move_no_end_by_more_than_the_tolerance(scenario in with_work(20_000)) {
        let plain = run(&scenario, NONE);
        let most_ps = (plain.total_ps() as f64 * Shortcuts::WORK_TOLERANCE) as Ps;
        for shortcuts in NEAR_WITH_WORK {
            for (got, wanted) in run(&scenario, shortcuts).kernels().iter().zip(plain.kernels()) {
                let (got, wanted) = got.end_ps.zip(wanted.end_ps).expect("both kernels end");
                prop_assert!(got.abs_diff(wanted) <= most_ps, "{shortcuts:?}: {got}, not {wanted}");
            }
        }
        check_all(&run(&scenario, Shortcuts::ALL));
    }
}

/// Each has SMs of its own, so a thousand times the blocks take a thousand times as long.
#[test]
fn huge_mps_clients_that_never_repeat_together_keep_their_pace() {
    let ends_us = |blocks: u64| {
        let kernels = [("p0", 256, 100.0), ("p1", 1024, 73.3), ("p2", 128, 51.77)].map(
            |(process, threads, us)| json!({"process": process, "blocks": blocks, "threads": threads, "block_us": us}),
        );
        let processes = [25; 3].map(|percent| json!({"mps_percent": percent}));
        let trace = simulated(
            json!({"gpu": {"preset": "v100"}, "processes": processes, "kernels": kernels}),
        );
        [0, 1, 2].map(|kernel| us(trace.kernels()[kernel].end_ps.unwrap()))
    };
    for (huge_us, small_us) in ends_us(96_000_000).into_iter().zip(ends_us(96_000)) {
        assert_within(Shortcuts::WORK_TOLERANCE, huge_us, 1000.0 * small_us);
    }
}
