//! The engine places the blocks, so a program and its picture agree.

use blockwave_runtime::{Outcome, Setup};
use blockwave_sim::{BlockId, simulate};

use crate::{h100, on, run};

/// Blocks of uneven lengths, which also wait for their turn at a counter.
const WHERE_AM_I: &str = r#"
    __device__ int drawn;
    __global__ void work(unsigned *sms, float *out) {
      float x = atomicAdd(&drawn, 1);
      for (int i = 0; i < blockIdx.x * 7 % 23; i++) x = x * x + 1;
      out[blockIdx.x] = x;
      asm("mov.u32 %0, %%smid;" : "=r"(sms[blockIdx.x]));
    }
    int main() {
      unsigned *sms, host[5000];
      float *out;
      cudaMalloc(&sms, sizeof host);
      cudaMalloc(&out, sizeof host);
      work<<<5000, 1>>>(sms, out);
      cudaMemcpy(host, sms, sizeof host, cudaMemcpyDeviceToHost);
      for (unsigned sm : host) printf("%u\n", sm);
    }"#;

const WAIT_FOR_LAST: &str = include_str!("../../../../assets/programs/wait_for_last.cu");

#[test]
fn a_block_reads_the_sm_that_it_is_drawn_on() {
    let capped = |preset| Setup {
        mps_percent: Some(25.0),
        ..on(preset)
    };
    for setup in [h100(), on("9600-gt"), capped("v100"), capped("h100-sxm")] {
        let report = run(WHERE_AM_I, setup);
        let launch = &report.launches[0];
        let trace = simulate(launch.scenario.as_ref().unwrap()).unwrap();
        let drawn_on = |index| trace.block(BlockId { kernel: 0, index }).unwrap().sm;
        let read = report.stdout.lines().map(|sm| sm.parse::<u32>().unwrap());
        assert!(read.eq((0..5000).map(drawn_on)), "{}", trace.gpu().name);
    }
}

#[test]
fn waiting_for_the_last_block_ends_unless_blocks_go_in_batches() {
    let report = run(WAIT_FOR_LAST, h100());
    assert_eq!(report.stdout, "8448 blocks, block 0 finished\n");

    let report = run(WAIT_FOR_LAST, on("9600-gt"));
    assert_eq!(report.outcome, Outcome::Deadlock);
    let message = report.ending.unwrap().message;
    let story =
        "Block 0 waits on line 6 for element 511 of `flags` to change. Block 511 would change it";
    assert!(message.contains(story), "{message}");
}

#[test]
fn persistent_blocks_share_the_items() {
    let source = r#"
        __device__ int next;
        __global__ void work(int *done) {
          while (atomicAdd(&next, 1) < 1000) done[blockIdx.x]++;
        }
        int main() {
          int *done;
          cudaMallocManaged(&done, 10 * sizeof(int));
          cudaMemset(done, 0, 10 * sizeof(int));
          work<<<10, 1>>>(done);
          cudaDeviceSynchronize();
          for (int block = 0; block < 10; block++) printf("%d ", done[block]);
        }"#;
    assert_eq!(run(source, h100()).stdout, "100 ".repeat(10));
}
