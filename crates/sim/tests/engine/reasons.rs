//! What the engine writes down about waits and placements.

use blockwave_sim::{BlockId, PS_PER_US, Ps, Trace, explain, simulate};
use blockwave_trace::{Cause, Reasons, Rule};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::generate::{PRESETS, config, long, small, with_work};
use crate::queries::all_runs;
use crate::support::{run, story, us};

/// Each cause of a block's wait, with its microseconds.
fn waits(trace: &Trace, kernel: usize, index: u64) -> Vec<(Cause, f64)> {
    let run = trace.block(BlockId { kernel, index }).expect("it runs");
    let waits = Reasons(trace).waits(kernel, run.start_ps).into_iter();
    waits.map(|wait| (wait.cause, us(wait.total_ps))).collect()
}

fn rule(trace: &Trace, kernel: usize, index: u64) -> Rule {
    let run = trace.block(BlockId { kernel, index }).expect("it runs");
    Reasons(trace).placement(&run).expect("it was placed").rule
}

fn timed(stream: u32, blocks: u64) -> Value {
    json!({"stream": stream, "blocks": blocks, "threads": 1024, "block_us": 100})
}

#[test]
fn a_wait_keeps_each_of_its_causes_in_turn() {
    let trace = run(json!({"gpu": {"preset": "t4", "sm_count": 2},
        "kernels": [timed(1, 1), timed(2, 4), timed(1, 2)]}));
    assert_eq!(
        waits(&trace, 2, 0),
        [
            (Cause::Stream(0), 100.0),
            (Cause::KernelGap, 2.0),
            (Cause::Behind(1), 98.5),
            (Cause::OtherBlocks, 0.000602)
        ]
    );
    assert!(story(&trace, 2, 0).starts_with(
        "This block waited 201 µs, because stream 1 runs its kernels in order, and A had not ended. \
         Then it waited because a kernel starts 2 µs after the one that it waits for. Then it waited because only the kernel \
         at the head of the queue places blocks, and that was B. Then it waited because \
         no SM had room beside the blocks on it."
    ));
}

#[test]
fn the_gap_before_a_later_round_is_not_put_down_to_the_dispatcher() {
    let trace = run(
        json!({"gpu": {"preset": "t4"}, "processes": [{"repeat": 2}], "kernels": [timed(0, 1)]}),
    );
    assert_eq!(waits(&trace, 1, 0), [(Cause::KernelGap, 2.0)]);
    let state = explain::kernel_state(&trace, 1, 101 * PS_PER_US).to_string();
    assert_eq!(
        state,
        "The kernel (round 2) is waiting, because a kernel starts 2 µs after the one that it waits for."
    );
}

#[test]
fn the_gap_between_dependent_kernels_is_named_among_other_processes() {
    let trace = run(serde_json::from_str(include_str!("../data/gap-reason-why.json")).unwrap());
    let dependent =
        (trace.kernels().iter().enumerate()).filter(|(_, it)| it.name == "K0" && it.round > 0);
    let stories: Vec<String> = dependent
        .map(|(launch, _)| story(&trace, launch, 0))
        .collect();
    assert_eq!(stories.len(), 2);
    for story in stories {
        assert!(
            story.contains("a kernel starts 2 µs after the one that it waits for"),
            "{story}"
        );
    }
}

#[test]
fn a_kernel_far_down_the_queue_waits_for_each_before_it() {
    let kernels: Vec<Value> = (1..=10).map(|stream| timed(stream, 1)).collect();
    let trace = run(json!({"gpu": {"sm_count": 1}, "kernels": kernels}));
    let mut wanted: Vec<_> = (1..9).map(|ahead| (Cause::Behind(ahead), 100.0)).collect();
    wanted.push((Cause::OtherBlocks, 100.0));
    assert_eq!(waits(&trace, 9, 0), wanted);
    assert!(
        story(&trace, 9, 0)
            .contains("that was B, then C, then D, then 5 more. Then it waited because no SM")
    );
}

#[test]
fn only_the_rule_that_placed_a_block_is_named() {
    let on_h100 = |processes: Value, kernels: Value| {
        run(
            json!({"gpu": {"preset": "h100-sxm"}, "sharing": "mps", "processes": processes, "kernels": kernels}),
        )
    };
    let lone = on_h100(json!([{}]), json!([timed(0, 600)]));
    assert_eq!(
        [0, 599].map(|index| rule(&lone, 0, index)),
        [Rule::Burst, Rule::Streak]
    );

    let work = json!({"threads": 1024, "work": {"kernel": "vector-add", "n": 600 * 1024}});
    let paced = on_h100(json!([{}]), json!([work]));
    assert_eq!(rule(&paced, 0, 599), Rule::MostRoom);
    assert!(!story(&paced, 0, 599).contains("blocks at a time"));

    let second = json!({"process": "p1", "blocks": 9, "threads": 32, "block_us": 1});
    let together = on_h100(json!([{}, {}]), json!([timed(0, 9), second]));
    assert_eq!(rule(&together, 0, 3), Rule::MostRoom);
    assert!(!story(&together, 0, 3).contains("GPC by GPC"));
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn every_moment_of_every_wait_has_a_cause(
        scenario in prop_oneof![3 => small(PRESETS), 2 => small(&["h100-sxm"]), 1 => long(), 1 => with_work(2000)],
    ) {
        let trace = simulate(&scenario)?;
        let runs = all_runs(&trace);
        for run in runs.iter().step_by(runs.len() / 40 + 1) {
            let (kernel, launch_ps) = (run.id.kernel, trace.kernels()[run.id.kernel].launch_ps);
            let waits = Reasons(&trace).waits(kernel, run.start_ps);
            let explained_ps: Ps = waits.iter().map(|wait| wait.total_ps).sum();
            prop_assert_eq!(explained_ps, run.start_ps - launch_ps, "{:?} {:?}", run, waits);
            for wait in waits {
                prop_assert_eq!(Reasons(&trace).cause(kernel, wait.first_ps), Some(wait.cause));
                if let Cause::Behind(other) | Cause::Stream(other) = wait.cause {
                    let end_ps = trace.kernels()[other as usize].end_ps;
                    prop_assert!(other as usize != kernel && end_ps.is_none_or(|it| it > wait.first_ps));
                }
            }
            if let Some(before) = Reasons(&trace).placement(run).and_then(|it| it.after) {
                prop_assert!(before.sm == run.sm && (launch_ps.saturating_sub(PS_PER_US)..=run.start_ps).contains(&before.end_ps));
            }
        }
    }
}
