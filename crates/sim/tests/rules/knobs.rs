//! Turning knobs, and the figures and words that follow from it.

use blockwave_sim::scenario::{BlockTimes, Dim, FlagWait, Kernel, Sharing};
use blockwave_sim::work::{self, Work};
use blockwave_sim::{PS_PER_US, Scenario, coverage, differences, figures, simulate};

fn opening_kernel() -> Kernel {
    Scenario::default().kernels.remove(0)
}

fn story(kernel: &Kernel, index: u64) -> Vec<String> {
    coverage::story(kernel, index)
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn the_threads_knob_keeps_the_problem_through_any_detour() {
    let mut kernel = opening_kernel();
    kernel.set_threads(100.into(), true);
    assert_eq!(
        kernel.grid_working().unwrap(),
        "⌈18,432 ÷ 100⌉ = 185 blocks"
    );
    for threads in [0, 1, 5000, 256] {
        kernel.set_threads(threads.into(), true);
    }
    assert_eq!(kernel, opening_kernel());
}

#[test]
fn freed_threads_and_the_blocks_knob_change_the_problem() {
    let mut kernel = opening_kernel();
    kernel.set_threads(32.into(), false);
    assert_eq!(
        (kernel.grid(), kernel.kept_size()),
        (Some(72.into()), Some(2304))
    );
    kernel.set_work(Work::VectorAdd { n: 1000 });
    kernel.set_blocks(10.into());
    assert_eq!(kernel.work, Some(Work::VectorAdd { n: 320 }));
}

#[test]
fn a_flat_picture_stays_covered_along_each_axis() {
    let mut kernel = opening_kernel();
    kernel.set_threads(Dim { x: 16, y: 16, z: 1 }, false);
    kernel.set_blocks(Dim { x: 8, y: 4, z: 1 });
    kernel.set_threads(Dim { x: 32, y: 8, z: 1 }, true);
    assert_eq!(kernel.grid(), Some(Dim { x: 4, y: 8, z: 1 }));
    assert_eq!(
        story(&kernel, 5),
        ["blockIdx = (1, 1, 0) covers x from 32 to 63, y from 8 to 15."]
    );
}

fn square(side: u64) -> Dim {
    Dim {
        x: side,
        y: side,
        z: 1,
    }
}

fn ten_by_ten() -> Kernel {
    Kernel {
        blocks: Some(square(10)),
        threads: square(16),
        ..opening_kernel()
    }
}

#[test]
fn a_picture_keeps_its_size_whatever_the_block() {
    for (threads, grid) in [
        (512.into(), 50.into()),
        (96.into(), 267.into()),
        (square(32), square(5)),
        (square(24), square(7)),
    ] {
        let mut kernel = ten_by_ten();
        kernel.set_threads(threads, true);
        assert_eq!(
            (kernel.grid(), kernel.kept_size()),
            (Some(grid), Some(25_600))
        );
    }
    let mut kernel = ten_by_ten();
    for side in [24, 7, 31, 16] {
        kernel.set_threads(square(side), true);
    }
    assert_eq!(kernel, ten_by_ten());
}

#[test]
fn a_block_at_the_edge_of_a_picture_has_idle_threads() {
    let mut kernel = ten_by_ten();
    kernel.set_threads(square(24), true);
    assert_eq!(
        kernel.grid_working().unwrap(),
        "⌈160 ÷ 24⌉ × ⌈160 ÷ 24⌉ = 49 blocks"
    );
    assert_eq!(
        story(&kernel, 6),
        [
            "blockIdx = (6, 0, 0) covers x from 144 to 159, y from 0 to 23.",
            "The block hangs over the edge of the image, so it has 192 idle threads."
        ]
    );
}

#[test]
fn an_edit_names_what_it_throws_away() {
    let losses = |before: &Scenario, edit: &dyn Fn(&mut Scenario)| {
        let mut after = before.clone();
        edit(&mut after);
        differences::losses(before, &after).join(" ")
    };
    let mut listed = Scenario::default();
    listed.kernels[0].set_times(BlockTimes::Listed(vec![1.0, 2.0, 3.0]));
    let resized = |blocks: u64| losses(&listed, &|it| it.kernels[0].set_blocks(blocks.into()));
    assert_eq!(
        resized(2),
        "Your list was cut to its first 2 times, to fit the grid."
    );
    assert_eq!(resized(3) + &resized(400), "");
    let work = |it: &mut Scenario| it.kernels[0].set_work(Work::Empty {});
    assert_eq!(losses(&listed, &work), "Your list of times was replaced.");
    assert_eq!(losses(&Scenario::default(), &work), "");

    let mut shared = Scenario::default();
    shared.add_process(0);
    shared.set_mps_percent(1, 25.0);
    assert!(losses(&shared, &|it| it.set_sharing(Sharing::TimeSlice)).contains("percentages"));
    assert_eq!(
        losses(&shared, &|it| it.remove_kernel(1)),
        "One kernel was removed. One process was removed."
    );
}

#[test]
fn removing_a_process_renames_no_other() {
    let mut scenario = Scenario {
        processes: vec![Default::default(); 3],
        ..Scenario::default()
    };
    scenario.kernels[0].process = Some("p2".to_owned());
    for process in [2, 0, 0] {
        scenario.remove_process(process);
    }
    assert_eq!(simulate(&scenario).unwrap().processes()[0].name, "p2");
}

#[test]
fn the_headline_and_the_table_of_tasks_count_the_first_cpu_phase() {
    let mut scenario = Scenario::default();
    scenario.edit_process(0, |process| {
        (process.cpu_us, process.repeat) = (500.0, Some(2))
    });
    let trace = simulate(&scenario).unwrap();
    assert_eq!(figures::headline(&trace, 0)[0].value, "1,600 µs");
    assert_eq!(
        blockwave_sim::explain::summary(&trace).to_string(),
        "2 rounds take 1,600 µs. The CPU works for 1,000 µs of that, and a kernel is running 37.5% of the time."
    );
    let alone = &blockwave_sim::tasks::compare(&scenario, 1).unwrap()[0];
    assert_eq!(
        (alone.total_ps, trace.total_ps()),
        (1600 * PS_PER_US, 1100 * PS_PER_US)
    );
}

#[test]
fn a_list_of_times_follows_the_grid() {
    let mut kernel = Kernel::timed(3, 32, 1.0);
    kernel.set_times(BlockTimes::Listed(vec![1.0, 2.0]));
    assert_eq!(
        kernel.block_us,
        Some(BlockTimes::Listed(vec![1.0, 2.0, 1.0]))
    );
}

#[test]
fn the_last_block_turns_its_surplus_away() {
    let mut kernel = opening_kernel();
    kernel.set_threads(100.into(), true);
    assert_eq!(
        story(&kernel, 184),
        [
            "blockIdx.x = 184, so i = 184 * 100 + threadIdx.x covers elements 18,400 to 18,431.",
            "if (i < n) turns away 68 surplus threads, since there are only 18,432 elements."
        ]
    );
    assert!(coverage::code(&kernel).ends_with("kernel<<<185, 100>>>(a, 18432);"));
}

#[test]
fn mps_at_100_leaves_no_mark_on_one_process() {
    let mut scenario = Scenario::default();
    scenario.set_mps_percent(0, 50.0);
    assert_eq!(simulate(&scenario).unwrap().total_ps(), 500 * PS_PER_US);
    scenario.set_mps_percent(0, 100.0);
    assert_eq!(scenario, Scenario::default());
}

#[test]
fn several_processes_keep_mps_when_a_cap_is_lifted() {
    let mut scenario = Scenario::default();
    scenario.add_process(0);
    scenario.set_mps_percent(1, 50.0);
    scenario.set_mps_percent(1, 100.0);
    assert_eq!(simulate(&scenario).unwrap().sharing(), Sharing::Mps);
}

#[test]
fn a_process_goes_with_its_last_kernel() {
    let mut scenario = Scenario::default();
    scenario.add_kernel(0);
    scenario.add_process(1);
    scenario.remove_kernel(0);
    assert_eq!(scenario.processes.len(), 2);
    scenario.remove_kernel(0);
    let trace = simulate(&scenario).unwrap();
    assert_eq!(
        (
            trace.kernels()[0].name.as_str(),
            trace.processes()[0].name.as_str()
        ),
        ("C", "p1")
    );
}

#[test]
fn one_block_over_a_wave_shows_in_the_figure() {
    let mut scenario = Scenario::default();
    scenario.gpu.sm_count = Some(66);
    scenario.kernels[0].set_blocks(265.into());
    let values: Vec<String> = figures::headline(&simulate(&scenario).unwrap(), 0)
        .into_iter()
        .map(|figure| figure.value)
        .collect();
    assert_eq!(values, ["200 µs", "4", "1.004", "50.2%"]);
}

#[test]
fn differences_name_only_what_changed() {
    let pinned = simulate(&Scenario::default()).unwrap();
    let (label, lowered) = figures::try_next(&pinned, 0).pop().unwrap();
    assert_eq!(label, "Lower MPS to 50%");
    let runs = [&pinned, &simulate(&lowered).unwrap()];
    let settings: Vec<_> = differences::settings(runs)
        .into_iter()
        .map(|it| (it.name, it.values))
        .collect();
    assert_eq!(
        settings,
        [(
            "MPS percentage".to_owned(),
            ["100", "50"].map(str::to_owned)
        )]
    );
    assert_eq!(
        differences::verdict(runs).unwrap(),
        "This run takes 1.67 times as long as the pinned one."
    );
}

#[test]
fn a_wait_for_the_last_block_follows_the_grid() {
    let mut scenario = Scenario::default();
    scenario.kernels[0].set_blocks(32.into());
    scenario.kernels[0].wait = Some(FlagWait {
        blocks: 32,
        for_block: 31,
    });
    assert!(simulate(&scenario).unwrap().deadlock().is_none());
    scenario.kernels[0].set_blocks(33.into());
    assert_eq!(
        simulate(&scenario)
            .unwrap()
            .deadlock()
            .unwrap()
            .setter
            .index,
        32
    );
}

#[test]
fn the_code_is_right_for_its_shape_size_and_shared_memory() {
    let mut kernel = opening_kernel();
    assert_eq!(coverage::code(&kernel).lines().count(), 6);
    kernel.set_work(Work::VectorAdd { n: 1 });
    kernel.set_blocks(Dim {
        x: 65_535,
        y: 1000,
        z: 1,
    });
    kernel.shared_bytes = 1024;
    assert_eq!(
        coverage::code(&kernel),
        "__global__ void vector_add(
  float *a, float *b, float *c, size_t n
) {
  __shared__ char tile[1024];
  int blk = blockIdx.y * gridDim.x
          + blockIdx.x;
  int thr = threadIdx.x;
  size_t i = (size_t)blk * 256 + thr;
  if (i < n)
    c[i] = a[i] + b[i];
}
vector_add<<<dim3(65535, 1000), 256>>>(a, b, c, 16776960000);"
    );
    kernel.shared_bytes = 60_000;
    assert!(coverage::launch(&kernel).ends_with("256, 60000>>>"));
}

#[test]
fn an_empty_kernel_is_not_said_to_do_arithmetic() {
    let mut scenario = Scenario::default();
    scenario.kernels[0].set_work(Work::Empty {});
    let analysis = work::analyse(&simulate(&scenario).unwrap(), 0).unwrap();
    assert_eq!(analysis.bottleneck, work::Bottleneck::Turnover);
}
