//! Launches' times, and their scenarios.

use blockwave_runtime::{Outcome, Setup};
use blockwave_sim::{BlockId, simulate};

use crate::{clean, example, h100, on, run, run_with};

#[test]
fn a_launch_s_scenario_puts_each_block_on_the_sm_that_it_ran_on() {
    let source = r#"__global__ void uneven(unsigned *sms, float *sums) {
          float sum = 0;
          for (int i = 0; i < blockIdx.x * 37 % 200; i++) sum = sum * 0.5f + i;
          sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
          unsigned sm;
          asm("mov.u32 %0, %%smid;" : "=r"(sm));
          if (threadIdx.x == 0) sms[blockIdx.x] = sm;
        }
        int main() {
          unsigned *sms;
          float *sums;
          cudaMallocManaged(&sms, 300 * 4), cudaMalloc(&sums, 300 * 1024 * 4);
          uneven<<<300, 1024>>>(sms, sums);
          cudaDeviceSynchronize();
          for (int block = 0; block < 300; block++) printf("%u ", sms[block]);
        }"#;
    for (preset, mps_percent) in [
        ("classroom", None),
        ("h100-sxm", None),
        ("v100", Some(25.0)),
    ] {
        let report = run_with(
            source,
            Setup {
                mps_percent,
                ..on(preset)
            },
        );
        let trace = simulate(report.launches[0].scenario.as_ref().unwrap()).unwrap();
        let sm_of = |index| trace.block(BlockId { kernel: 0, index }).unwrap().sm;
        let drawn: String = (0..300).map(|index| format!("{} ", sm_of(index))).collect();
        assert_eq!(clean(report), drawn, "{preset}");
    }
}

#[test]
fn a_deadlock_is_one_in_its_scenario_too() {
    let report = run_with(&example("wait_for_last.cu"), on("9600-gt"));
    assert_eq!(
        (report.outcome, report.exit_code),
        (Outcome::Deadlock, None)
    );
    let trace = simulate(report.launches[0].scenario.as_ref().unwrap()).unwrap();
    assert!(trace.deadlock().is_some());
}

#[test]
fn only_pinned_copies_overlap_with_kernels() {
    let arguments = ["4", "4", "100"].map(str::to_owned).to_vec();
    let output = clean(run_with(
        &example("overlap.cu"),
        Setup {
            arguments,
            ..h100()
        },
    ));
    let times: Vec<f64> = (output.split(' ').filter_map(|word| word.parse().ok())).collect();
    let [pinned, pinned_in_chunks, pageable, pageable_in_chunks] = times[..] else {
        panic!("{output}");
    };
    assert!(
        pinned_in_chunks < 0.85 * pinned && 3.0 * pinned < pageable,
        "{output}"
    );
    assert!(pageable <= pageable_in_chunks, "{output}");
}

#[test]
fn every_clock_shows_the_same_time() {
    let source = r#"#include <unistd.h>
        int main() {
          cudaEvent_t start, stop;
          timeval before, after;
          float ms;
          cudaEventCreate(&start), cudaEventCreate(&stop);
          clock_t ticks = clock();
          gettimeofday(&before, NULL), cudaEventRecord(start);
          usleep(250000);
          gettimeofday(&after, NULL), cudaEventRecord(stop), cudaEventSynchronize(stop);
          cudaEventElapsedTime(&ms, start, stop);
          printf("%.0f %ld %ld", ms, (after.tv_usec - before.tv_usec) / 1000, (clock() - ticks) / 1000);
        }"#;
    assert_eq!(clean(run(source)), "250 250 250");
}

#[test]
fn a_host_clock_misses_a_kernel_that_it_doesn_t_wait_for() {
    let source = r#"__global__ void slow(float *x) { for (int i = 0; i < 100000; i++) *x = *x * 0.5f + 1; }
        int main() {
          float *x;
          cudaMalloc(&x, 4), cudaMemset(x, 0, 4);
          clock_t start = clock();
          slow<<<1, 1>>>(x);
          clock_t launched = clock();
          cudaDeviceSynchronize();
          printf("%d %d", launched - start < 10, clock() - start > 100);
        }"#;
    assert_eq!(clean(run(source)), "1 1");
}
