//! Sizing, fitting and tuning one launch.

use blockwave_course::exercise::Verdict;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::launch;
use blockwave_sim::occupancy::occupancy;

use super::{cases, end_us};

#[test]
fn grids_and_warps() {
    for case in cases("grid-size") {
        let derived = blockwave_sim::scenario::Kernel {
            blocks: None,
            ..case.scenario.kernels[0].clone()
        }
        .grid();
        let grid = case.run().kernels()[0].grid;
        match case.form {
            1 => case.takes(0, derived.unwrap().x),
            2 => [grid.x, grid.y]
                .iter()
                .enumerate()
                .for_each(|(part, blocks)| case.takes(part, blocks)),
            3 => case.takes(1, derived.unwrap().x),
            _ => case.takes(0, derived.unwrap().x - 1),
        }
    }
    for case in cases("thread-index") {
        let warps = case.run().kernels()[0].occupancy.warps_per_block;
        match case.form {
            1 => case.takes(2, warps),
            2 => case.takes(0, warps),
            _ => {}
        }
    }
}

#[test]
fn blocks_per_sm() {
    for case in cases("blocks-per-sm") {
        let fit = case.run().kernels()[0].occupancy.clone();
        case.takes(0, fit.blocks_per_sm);
        assert!(!fit.limiters().is_empty(), "seed {}", case.seed);
        fit.limiters()
            .iter()
            .for_each(|limiter| case.takes(1, limiter.label()));
        case.takes(2, format!("{:.0}%", fit.share * 100.0));
    }
}

#[test]
fn legal_launches() {
    for case in cases("legal-launch") {
        let gpu = Gpu::from_spec(&case.scenario.gpu).unwrap();
        let result = launch::check(&gpu, 0, &case.scenario.kernels[0], case.scenario.arithmetic);
        let causes = [
            ("registers", 4),
            ("shared memory", 5),
            ("grid's", 3),
            ("block's z", 2),
            ("threads", 1),
        ];
        let outcome = result.map_or_else(
            |error| {
                causes
                    .iter()
                    .find(|(words, _)| error.message.contains(words))
                    .unwrap()
                    .1
            },
            |()| 0,
        );
        case.takes(1, &case.problem.parts[1].options()[outcome]);
    }
}

#[test]
fn a_tuned_launch_is_right_exactly_if_it_meets_the_goal() {
    for case in cases("tune-launch") {
        let gpu = Gpu::from_spec(&case.scenario.gpu).unwrap();
        let meets_goal = |value: u64| {
            let mut kernel = case.scenario.kernels[0].clone();
            match case.form {
                1 | 2 => kernel.threads = value.into(),
                3 => kernel.registers = Some(value as u32),
                _ => kernel.shared_bytes = value as u32 * 1024,
            }
            let fit = occupancy(&gpu, &kernel.needs(), case.scenario.arithmetic);
            match case.form {
                1 => {
                    u64::from(fit.blocks_per_sm * fit.warps_per_block)
                        >= case.stated_after("so that ")
                }
                2 => {
                    end_us(&case.run_with(|s| s.kernels = vec![kernel]))
                        <= case.stated_after("within ")
                }
                _ => u64::from(fit.blocks_per_sm) >= case.stated_after("at least "),
            }
        };
        if case.form > 2 {
            assert!(
                meets_goal(case.worked(0)) && !meets_goal(case.worked(0) + 1),
                "seed {}",
                case.seed
            );
            continue;
        }
        assert!(meets_goal(case.worked(0)), "seed {}", case.seed);
        for threads in (32..=1024).step_by(32) {
            let is_right = case.problem.parts[0].check(&threads.to_string()) == Verdict::Right;
            assert_eq!(
                is_right,
                meets_goal(threads),
                "seed {}: {threads}",
                case.seed
            );
        }
    }
}
