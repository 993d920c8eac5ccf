//! Each ready scenario makes the point that its file says it does.

use blockwave_formats::examples;
use blockwave_sim::{BlockId, PS_PER_US, Ps, Trace, explain, simulate, tasks};

fn run(id: &str) -> Trace {
    let scenario = examples::find(id).expect("it is listed").scenario();
    simulate(&scenario.expect("it reads")).expect("it runs")
}

fn us(time_ps: Ps) -> u64 {
    (time_ps + PS_PER_US / 2) / PS_PER_US
}

fn total_us(id: &str) -> u64 {
    us(run(id).total_ps())
}

fn starts_us(id: &str) -> Vec<u64> {
    let trace = run(id);
    (trace.kernels().iter().filter_map(|it| it.start_ps.map(us))).collect()
}

/// Why the last kernel waits, 50 µs in.
fn reason(id: &str) -> String {
    let trace = run(id);
    explain::kernel_state(&trace, trace.kernels().len() - 1, 50 * PS_PER_US).to_string()
}

#[test]
fn every_file_is_listed_with_a_title_and_a_point() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/scenarios");
    assert_eq!(
        std::fs::read_dir(folder).unwrap().count(),
        examples::all().count()
    );
    for example in examples::all() {
        assert!(run(example.id).scenario().title.is_some(), "{}", example.id);
        assert!(example.point().ends_with('.'), "{}", example.id);
    }
}

#[test]
fn a_slow_block_holds_up_the_rest_only_in_batches() {
    assert_eq!(total_us("slow-block-dynamic"), 400);
    assert_eq!(total_us("slow-block-batch-per-tpc"), 400);
    assert_eq!(total_us("slow-block-batch"), 900);
    let ends: Vec<u64> = (run("slow-block-batch")
        .batch_ends(0, Ps::MAX)
        .map(|it| us(it.at_ps)))
    .collect();
    assert_eq!(ends, [300, 600]);
    for id in ["slow-block-9600-gt", "slow-block-9600-gt-per-tpc"] {
        assert!(total_us(id).abs_diff(34_310) < 34_310 / 50);
    }
}

#[test]
fn waiting_hangs_when_the_setter_can_never_start() {
    let waits = examples::all().filter(|example| example.id.starts_with("wait-"));
    let hung = waits.filter(|example| run(example.id).deadlock().is_some());
    let ids: Vec<&str> = hung.map(|example| example.id).collect();
    assert_eq!(
        ids,
        ["wait-deadlock", "wait-8800-gtx-hang", "wait-h100-hang"]
    );
}

#[test]
fn persistence_wins_under_batch_and_not_under_dynamic() {
    assert_eq!(total_us("items-atomic"), total_us("items-block-each"));
    assert!(total_us("items-stride") > total_us("items-block-each"));
    assert!(2 * total_us("items-atomic-batch") < total_us("items-block-each-batch"));
    assert!(total_us("items-h100-atomic").abs_diff(704) < 704 / 50);
}

#[test]
fn equal_shares_take_a_workaround_and_gain_nothing() {
    assert_eq!(run("shares-equal").blocks_by_sm(0), [10; 40]);
    assert_ne!(run("shares-hair").blocks_by_sm(0), [10; 40]);
    assert_eq!(total_us("shares-hair"), total_us("shares-equal"));
    for id in ["shares-smid", "shares-uneven-smid"] {
        assert_eq!(run(id).items_by_sm(0), Some(vec![10; 40]));
    }
    assert!(total_us("shares-smid") >= total_us("shares-hair"));
    assert!(total_us("shares-uneven-smid") > total_us("shares-uneven") * 6 / 5);
}

#[test]
fn kernels_overlap_or_say_why_not() {
    assert_eq!(starts_us("streams-overlap"), [0, 20]);
    let waits = [
        ("streams-same", 200, "stream 1 runs its kernels in order"),
        ("streams-default", 200, "the default stream holds back"),
        ("streams-leftover", 200, "head of the queue"),
        ("streams-head-of-queue", 200, "head of the queue"),
        ("streams-priority", 100, "no SM has room"),
        ("streams-carve-out", 200, "carve-out"),
        ("streams-kernel-limit", 100, "only 16 kernels"),
    ];
    for (id, start_us, why) in waits {
        assert_eq!(starts_us(id).last(), Some(&start_us), "{id}");
        assert!(reason(id).contains(why), "{id}: {}", reason(id));
    }
    let trace = run("streams-most-room");
    let sms = (0..12).filter_map(|index| Some(trace.block(BlockId { kernel: 1, index })?.sm));
    assert!(sms.eq([4, 5, 6, 7, 4, 5, 6, 7, 0, 1, 2, 3]));
    let trace = run("streams-jetson-tx2");
    let ends_s = (trace.kernels().iter()).filter_map(|it| Some(us(it.end_ps?) / 1_000_000));
    assert!(ends_s.eq([6, 12, 11, 10]));
}

#[test]
fn programs_take_turns_by_their_generations_rule() {
    assert_eq!(total_us("slices-two"), 6000);
    let second_starts_ms =
        ["slices-h100", "slices-maxwell", "slices-kepler"].map(|id| starts_us(id)[1] / 1000);
    assert_eq!(second_starts_ms, [2, 3, 6]);
}

#[test]
fn more_tasks_pay_while_the_gpu_has_idle_time() {
    let rows = tasks::compare(run("tasks-with-cpu-work").scenario(), 4).unwrap();
    assert!((2.55..2.65).contains(&rows[2].throughput));
    assert!(rows[3].throughput < 1.1 * rows[2].throughput);
    let rows = tasks::compare(run("tasks-gpu-bound").scenario(), 2).unwrap();
    assert!((0.9..1.0).contains(&rows[1].throughput));
    assert_eq!(run("tasks-bursts").process_share(0), 0.8);
}

#[test]
fn mps_shares_leftover_room_and_reserves_nothing() {
    assert_eq!(2 * total_us("mps-side-by-side"), total_us("slices-two"));
    assert_eq!(starts_us("mps-uncapped"), [0, 300]);
    assert_eq!(starts_us("mps-halves"), [0, 0]);
    assert_eq!(total_us("mps-halves"), total_us("mps-uncapped"));
    assert_eq!(run("mps-oversubscribed").started_by(1, 0), 8);
    assert_eq!(starts_us("mps-reserves-nothing"), [0, 300]);
    let trace = run("mps-nvidia-smi");
    assert!(trace.smi_utilisation() == 1.0 && trace.sm_use() <= 2.0 / 80.0);
}

#[test]
fn copies_overlap_only_in_pinned_chunks_and_streams() {
    let elapsed_us = |id: &str| us(run(&format!("copies-{id}")).elapsed_ps());
    assert_eq!(
        ["at-once", "one-stream", "overlap", "pageable"].map(elapsed_us),
        [1200, 1200, 600, 2000]
    );
    assert_eq!(starts_us("copies-event"), [200, 400, 0]);
    assert!(2 * elapsed_us("graph") < elapsed_us("launches"));
}
