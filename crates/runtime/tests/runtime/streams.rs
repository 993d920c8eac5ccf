//! When a program's kernels and copies run, and what its clocks then say.

use blockwave_host::{Kind, Task};
use blockwave_runtime::{Outcome, Setup};

use crate::{clean, example, h100, read, run, run_with};

/// The kernels and copies of `body`, each with its start and end in whole milliseconds. `wait` takes 1 ms, and so
/// does a pinned copy of `N` bytes.
fn spans_ms(body: &str) -> Vec<[u64; 2]> {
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
    let schedule = run(&source).schedule;
    let zero_ps = schedule.busy_span().start;
    let ms = |ps: u64| ((ps - zero_ps) as f64 / 1e9).round() as u64;
    let is_work = |task: &&Task| matches!(task.kind, Kind::Kernel { .. } | Kind::Copy { .. });
    let work = schedule.tasks.iter().filter(is_work);
    work.map(|task| [task.span.start, task.span.end].map(ms))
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
