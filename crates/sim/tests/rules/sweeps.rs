use blockwave_sim::measured::{nearest, starting_works};
use blockwave_sim::scenario::{Kernel, Work};
use blockwave_sim::sweep::{Knob, Metric, Outcome, Point, Sweep};
use blockwave_sim::{PS_PER_US, Scenario, simulate};

use crate::{parse, preset};

fn finished(scenario: &Scenario, knob: Knob) -> Sweep {
    let mut sweep = Sweep::new(scenario, 0, knob).expect("a usable scenario");
    while !sweep.advance(100_000) {}
    sweep
}

fn point(sweep: &Sweep, value: u64) -> &Point {
    sweep
        .points()
        .iter()
        .find(|point| point.value == value)
        .expect("a swept value")
}

fn total_us(sweep: &Sweep, value: u64) -> u64 {
    point(sweep, value)
        .figures()
        .expect("a finished run")
        .total_ps
        / PS_PER_US
}

fn matmul(preset: &str, n: u64) -> Scenario {
    let kernel = format!(r#"{{"threads": 256, "work": {{"kernel": "matmul", "n": {n}}}}}"#);
    parse(&format!(
        r#"{{"version": 1, "gpu": {{"preset": "{preset}"}}, "kernels": [{kernel}]}}"#
    ))
}

#[test]
fn each_knob_gives_the_blackboard_answers() {
    for (knob, values, expected_us) in [
        (Knob::Threads, [1, 32, 256], [14_400, 500, 300]),
        (Knob::Blocks, [32, 33, 128], [100, 200, 400]),
        (Knob::Sms, [1, 8, 9], [1800, 300, 200]),
        (Knob::MpsPercent, [25, 50, 100], [900, 500, 300]),
        (Knob::Registers, [64, 128, 255], [300, 500, 900]),
        (
            Knob::SharedBytes,
            [0, 32 * 1024, 64 * 1024],
            [300, 500, 900],
        ),
        (Knob::Tasks, [1, 2, 8], [300, 600, 2400]),
    ] {
        let sweep = finished(&Scenario::default(), knob);
        assert_eq!(
            values.map(|value| total_us(&sweep, value)),
            expected_us,
            "{knob:?}"
        );
    }
}

#[test]
fn a_loaded_point_is_the_current_one_and_runs_as_plotted() {
    for knob in Knob::ALL {
        let sweep = finished(&matmul("classroom", 100), knob);
        let loaded = &sweep.points()[2];
        assert_eq!(
            simulate(&loaded.scenario).unwrap().total_ps(),
            loaded.figures().unwrap().total_ps
        );
        let next = Sweep::new(&loaded.scenario, 0, knob).unwrap();
        assert_eq!(
            next.points()[next.current().unwrap()].value,
            loaded.value,
            "{knob:?}"
        );
    }
}

#[test]
fn loading_a_block_size_needs_no_new_runs() {
    let sweep = finished(&matmul("classroom", 100), Knob::Threads);
    let mut next = Sweep::new(&point(&sweep, 64).scenario, 0, Knob::Threads).unwrap();
    next.reuse(&sweep);
    assert!(next.is_done());
    let mut other = Sweep::new(&matmul("classroom", 101), 0, Knob::Threads).unwrap();
    other.reuse(&sweep);
    assert_eq!(other.progress(), 0.0);
}

#[test]
fn the_block_size_sweep_marks_the_suggestion_the_plateau_and_the_reports() {
    let sweep = finished(&matmul("maxwell-5sm", 1000), Knob::Threads);
    let suggested = &sweep.points()[sweep.suggested().unwrap()];
    assert_eq!(
        (suggested.value, suggested.figures().unwrap().blocks),
        (1024, 977)
    );
    let plateau: Vec<u64> = sweep
        .plateau()
        .into_iter()
        .flatten()
        .map(|at| sweep.points()[at].value)
        .collect();
    assert!(
        [128, 256, 512, 1024]
            .iter()
            .all(|size| plateau.contains(size)),
        "{plateau:?}"
    );
    assert!(plateau.iter().all(|&size| size >= 64), "{plateau:?}");
    assert_eq!(
        sweep
            .points()
            .iter()
            .filter(|point| point.measured_ps.is_some())
            .count(),
        8
    );
    assert!(
        sweep
            .describe_point(suggested, Metric::Time)
            .ends_with("(reported: 43.4 ms)")
    );
}

#[test]
fn measurements_show_only_for_the_runs_that_were_timed() {
    let measured = |scenario: &Scenario, knob| {
        let sweep = Sweep::new(scenario, 0, knob).unwrap();
        let timed = sweep
            .points()
            .iter()
            .filter(|point| point.measured_ps.is_some());
        timed.map(|point| point.value).collect::<Vec<_>>()
    };
    let (timed, other) = (matmul("h100-sxm", 1000), matmul("h100-sxm", 900));
    assert_eq!(measured(&timed, Knob::MpsPercent), [25, 50, 75, 100]);
    assert_eq!(measured(&timed, Knob::Sms), [132]);
    assert_eq!(measured(&timed, Knob::Threads).len(), 16);
    assert_eq!(measured(&other, Knob::Threads), [0; 0]);
    assert_eq!(
        nearest(&other).unwrap().kernels[0].work,
        Some(Work::Matmul { n: 1000 })
    );
    assert_eq!(nearest(&timed), None);
}

#[test]
fn a_point_that_fails_leaves_the_others() {
    let heavy = Kernel {
        registers: Some(128),
        ..Kernel::timed(72, 256, 100.0)
    };
    let sweep = finished(
        &Scenario {
            kernels: vec![heavy],
            ..Scenario::default()
        },
        Knob::Threads,
    );
    assert!(matches!(
        point(&sweep, 1024).outcome,
        Some(Outcome::LaunchError(_))
    ));
    assert_eq!(total_us(&sweep, 512), 500);

    let waiting =
        r#"{"blocks": 40, "threads": 256, "block_us": 1, "wait": {"blocks": 39, "for_block": 39}}"#;
    let sweep = finished(
        &parse(&format!(r#"{{"version": 1, "kernels": [{waiting}]}}"#)),
        Knob::Sms,
    );
    assert_eq!(point(&sweep, 9).outcome, Some(Outcome::Deadlock));
    assert!(point(&sweep, 10).figures().is_some());
}

#[test]
fn tasks_are_compared_with_uncapped_runs_in_turn() {
    let process = parse(r#"{"mps_percent": 50, "cpu_us": 1000}"#);
    let sweep = finished(
        &Scenario {
            processes: vec![process],
            ..Scenario::default()
        },
        Knob::Tasks,
    );
    assert_eq!(total_us(&sweep, 2), 1500);
    assert_eq!(sweep.serial_ps(point(&sweep, 2)), Some(2600 * PS_PER_US));
}

#[test]
fn small_slices_give_the_same_sweep() {
    let scenario = matmul("classroom", 64);
    let mut sliced = Sweep::new(&scenario, 0, Knob::Sms).unwrap();
    let mut slices = 0;
    while !sliced.advance(5) {
        slices += 1;
    }
    assert!(slices > sliced.points().len());
    assert_eq!(sliced.points(), finished(&scenario, Knob::Sms).points());
}

#[test]
fn a_newly_chosen_kernel_fills_the_gpu_at_a_timed_size_where_there_is_one() {
    let first_two = |id| starting_works(&preset(id), 18_432)[..2].to_vec();
    assert_eq!(
        first_two("classroom"),
        [Work::VectorAdd { n: 18_432 }, Work::Matmul { n: 135 }]
    );
    assert_eq!(
        first_two("a100"),
        [Work::VectorAdd { n: 442_368 }, Work::Matmul { n: 665 }]
    );
    assert_eq!(
        first_two("h100-sxm"),
        [Work::VectorAdd { n: 1 << 24 }, Work::Matmul { n: 1000 }]
    );
}
