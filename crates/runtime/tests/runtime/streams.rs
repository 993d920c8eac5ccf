//! When a program's kernels and copies run, and what its clocks then say.

use blockwave_host::{Kind, Task};
use blockwave_runtime::{Outcome, Setup};

use crate::{clean, example, h100, read, run, run_with};

/// The kernels and copies of `body`. `wait` takes 1 ms, and so
/// does a pinned copy of `N` bytes.
fn work(body: &str) -> Vec<Task> {
    let source = format!(
        "__global__ void wait() {{ __nanosleep(1000000); }}
        int main() {{
          const int N = 51000000;
          char *host, *gpu;
          cudaMallocHost(&host, 3 * N);
          cudaMalloc(&gpu, 3 * N);
          cudaStream_t a, b, c, apart;
          cudaStreamCreate(&a); cudaStreamCreate(&b); cudaStreamCreate(&c);
          cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
          cudaEvent_t event;
          cudaEventCreate(&event);
          {body}
          cudaDeviceSynchronize();
        }}"
    );
    let is_work = |task: &&Task| matches!(task.kind, Kind::Kernel { .. } | Kind::Copy { .. });
    run(&source)
        .schedule
        .tasks
        .iter()
        .filter(is_work)
        .cloned()
        .collect()
}

/// In whole milliseconds from the first start.
fn spans_ms(body: &str) -> Vec<[u64; 2]> {
    let work = work(body);
    let ms = |ps: u64| (ps.abs_diff(work[0].span.start) as f64 / 1e9).round() as u64;
    work.iter()
        .map(|task| [task.span.start, task.span.end].map(ms))
        .collect()
}

#[test]
fn kernels_overlap_while_their_blocks_fit() {
    let body =
        "wait<<<132, 1024, 0, a>>>(); wait<<<132, 1024, 0, b>>>(); wait<<<132, 1024, 0, c>>>();";
    assert_eq!(spans_ms(body), [[0, 1], [0, 1], [1, 2]]);
}

#[test]
fn the_default_stream_parts_blocking_streams_only() {
    let body = "wait<<<1, 1, 0, a>>>(); wait<<<1, 1>>>(); wait<<<1, 1, 0, b>>>(); wait<<<1, 1, 0, apart>>>();";
    assert_eq!(spans_ms(body), [[0, 1], [1, 2], [2, 3], [0, 1]]);
}

#[test]
fn an_event_holds_back_a_stream_and_a_synchronising_call_the_host() {
    let body = "wait<<<1, 1, 0, a>>>(); cudaEventRecord(event, a); cudaStreamWaitEvent(b, event, 0);
        wait<<<1, 1, 0, b>>>(); wait<<<1, 1, 0, c>>>(); cudaStreamSynchronize(b); wait<<<1, 1, 0, c>>>();";
    assert_eq!(spans_ms(body), [[0, 1], [1, 2], [0, 1], [2, 3]]);
}

#[test]
fn only_opposite_copies_overlap() {
    let body = "cudaMemcpyAsync(gpu, host, N, cudaMemcpyHostToDevice, a);
        cudaMemcpyAsync(host + N, gpu + N, N, cudaMemcpyDeviceToHost, b);
        cudaMemcpyAsync(gpu + 2 * N, host + 2 * N, N, cudaMemcpyHostToDevice, c);";
    assert_eq!(spans_ms(body), [[0, 1], [0, 1], [1, 2]]);
}

fn printed_ms(stdout: &str) -> Vec<f64> {
    let figures = stdout
        .lines()
        .filter_map(|line| line.strip_suffix(" ms")?.rsplit(' ').next()?.parse().ok());
    figures.collect()
}

/// `benches/model.py` checks the other rows of the table.
#[test]
fn a_program_that_times_its_copies_prints_nearly_the_h100_s_figures() {
    let setup = Setup {
        budget: Some(250_000_000),
        ..h100()
    };
    let ours = printed_ms(&run_with(&example("overlap.cu"), setup).stdout);
    let table = read("../../assets/timings/programs/overlap.csv");
    let rows: Vec<&str> = table
        .lines()
        .filter(|row| row.starts_with("16 4 2000,"))
        .collect();
    assert_eq!((ours.len(), rows.len()), (4, 4));
    for (row, our_ms) in rows.into_iter().zip(ours) {
        let real_ms: f64 = row.rsplit(',').next().unwrap().parse().unwrap();
        let most = if row.contains("pinned") { 0.15 } else { 0.35 };
        assert!((our_ms / real_ms - 1.0).abs() <= most, "{row}: {our_ms}");
    }
}

/// An H100 printed 0.159 to 0.175 ms, and 0.041 ms.
#[test]
fn a_graph_is_launched_for_less_than_its_kernels() {
    let ours = printed_ms(&clean(run(&example("graph.cu"))));
    assert_eq!(ours.len(), 2);
    for (our_ms, real_ms) in ours.into_iter().zip([0.167, 0.041]) {
        assert!((our_ms / real_ms - 1.0).abs() <= 0.2, "{our_ms}");
    }
}

#[test]
fn sleeping_between_polls_doesn_t_hide_a_deadlock() {
    let report = run("__device__ volatile int flag;
        __global__ void wait() { while (!flag) __nanosleep(100); }
        int main() { wait<<<1, 32>>>(); cudaDeviceSynchronize(); }");
    assert_eq!(report.outcome, Outcome::Deadlock);
}

/// The lines of each race in `body`, which starts on line 2.
fn races(body: &str) -> Vec<[u32; 2]> {
    let prelude = "__global__ void add(int *a, int step) { a[threadIdx.x * step] += 1; } \
        __global__ void count(int *a) { atomicAdd(a, 1); } \
        int main() { int *host, *gpu, value; cudaMallocHost(&host, 1024); cudaMalloc(&gpu, 1024); \
        cudaMemset(host, 0, 1024); cudaMemset(gpu, 0, 1024); cudaEvent_t event; cudaEventCreate(&event); \
        cudaStream_t a, b, apart; cudaStreamCreate(&a); cudaStreamCreate(&b); \
        cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking); cudaDeviceSynchronize();";
    let report = run(&format!("{prelude}\n{body}\ncudaDeviceSynchronize(); }}"));
    assert!(
        report.findings.iter().all(|it| it.kind == "race"),
        "{:?}",
        report.findings
    );
    let lines = report
        .findings
        .into_iter()
        .map(|it| [it.other_line, it.line].map(|line| line.expect("it has a line").number));
    lines.collect()
}

#[test]
fn a_missing_wait_between_streams_is_a_race() {
    let copy_in = "cudaMemcpyAsync(gpu, host, 128, cudaMemcpyHostToDevice, a);";
    let copy_out = "cudaMemcpy(&value, gpu, 4, cudaMemcpyDeviceToHost);";
    for [first, second] in [
        [copy_in, "add<<<1, 32, 0, b>>>(gpu, 1);"],
        [
            "add<<<1, 32, 0, a>>>(gpu, 1);",
            "add<<<1, 32, 0, b>>>(gpu + 31, 1);",
        ],
        ["add<<<1, 32, 0, apart>>>(gpu, 1);", copy_out],
    ] {
        assert_eq!(races(&format!("{first}\n{second}")), [[2, 3]], "{first}");
    }
}

#[test]
fn ordered_work_and_separate_parts_of_an_array_are_no_race() {
    for body in [
        "add<<<1, 32, 0, a>>>(gpu, 1); add<<<1, 32, 0, b>>>(gpu + 32, 1);",
        "add<<<1, 32, 0, a>>>(gpu, 2); add<<<1, 32, 0, b>>>(gpu + 1, 2);",
        "count<<<1, 32, 0, a>>>(gpu); count<<<1, 32, 0, b>>>(gpu);",
        "add<<<1, 32, 0, a>>>(gpu, 1); cudaStreamSynchronize(a); add<<<1, 32, 0, b>>>(gpu, 1);",
        "add<<<1, 32, 0, a>>>(gpu, 1); cudaEventRecord(event, a); cudaStreamWaitEvent(b, event, 0); add<<<1, 32, 0, b>>>(gpu, 1);",
        "add<<<1, 32, 0, a>>>(gpu, 1); count<<<1, 1>>>(gpu + 99); add<<<1, 32, 0, b>>>(gpu, 1);",
        "for (int i = 0; i < 300; i++) add<<<1, 32, 0, a>>>(gpu, 1);",
    ] {
        assert_eq!(races(body), [[0; 2]; 0], "{body}");
    }
}

#[test]
fn the_per_thread_stream_is_not_the_default_stream() {
    let body = "wait<<<1, 1, 0, a>>>(); wait<<<1, 1, 0, cudaStreamPerThread>>>(); wait<<<1, 1, 0, cudaStreamPerThread>>>();";
    assert_eq!(spans_ms(body), [[0, 1], [0, 1], [1, 2]]);
}

#[test]
fn only_a_small_pageable_copy_to_the_gpu_lets_the_host_go_on() {
    for (bytes, start_ms) in [(65_536, 0), (65_537, 1)] {
        let body = format!(
            "wait<<<1, 1, 0, a>>>(); cudaMemcpyAsync(gpu, calloc({bytes}, 1), {bytes}, cudaMemcpyHostToDevice, a); wait<<<1, 1, 0, b>>>();"
        );
        assert_eq!(spans_ms(&body)[2][0], start_ms);
    }
}

#[test]
fn a_graph_s_branches_run_side_by_side_in_rows_of_their_own() {
    let body = "cudaGraph_t graph; cudaGraphExec_t ready; cudaGraphCreate(&graph, 0);
        cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
        cudaEventRecord(event, a); cudaStreamWaitEvent(b, event, 0); wait<<<1, 1, 0, a>>>(); wait<<<1, 1, 0, b>>>();
        cudaEventRecord(event, b); cudaStreamWaitEvent(a, event, 0); wait<<<1, 1, 0, a>>>();
        cudaStreamEndCapture(a, &graph); cudaGraphInstantiate(&ready, graph, 0); cudaGraphLaunch(ready, c);";
    assert_eq!(spans_ms(body), [[0, 1], [0, 1], [1, 2]]);
    assert_eq!(
        work(body)
            .iter()
            .map(|task| task.stream)
            .collect::<Vec<_>>(),
        [3, 2, 3]
    );
}
