//! Requests, sectors and bank passes, and what sampling makes of them.

use blockwave_runtime::{Launch, Setup};

use crate::{h100, run};

pub fn counter(launch: &Launch, name: &str) -> u64 {
    let found = launch.counters.iter().find(|counter| counter.0 == name);
    found.expect("a counter of that name").1
}

/// One warp stores to `a[index]` and to `s[index]`. Gives its sectors and its passes.
fn costs(element: &str, index: &str) -> (u64, u64) {
    let source = format!(
        "__global__ void store({element} *a) {{
           __shared__ {element} s[2048];
           int t = threadIdx.x;
           a[{index}] = 1;
           s[{index}] = 1;
         }}
         int main() {{
           {element} *a;
           cudaMalloc(&a, 2048 * sizeof *a);
           store<<<1, 32>>>(a);
         }}"
    );
    let launch = &run(&source, h100()).launches[0];
    assert_eq!(counter(launch, "global_store_requests"), 1);
    assert_eq!(counter(launch, "shared_store_requests"), 1);
    (
        counter(launch, "global_store_sectors"),
        counter(launch, "shared_store_wavefronts"),
    )
}

#[test]
fn sectors_and_passes_follow_the_addresses() {
    assert_eq!(costs("float", "t"), (4, 1));
    assert_eq!(costs("float", "t + 1"), (5, 1));
    assert_eq!(costs("float", "31 - t"), (4, 1));
    assert_eq!(costs("float", "7"), (1, 1));
    assert_eq!(costs("float", "2 * t"), (8, 2));
    assert_eq!(costs("float", "32 * t"), (32, 32));
    assert_eq!(costs("float", "33 * t"), (32, 1));
    assert_eq!(costs("char", "t"), (1, 1));
    assert_eq!(costs("double", "t"), (8, 2));
}

#[test]
fn a_sample_counts_and_times_the_whole_grid() {
    let source = "
        __global__ void fill(int *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
        int main() {
          int *a;
          cudaMalloc(&a, 8000 * 256 * sizeof(int));
          fill<<<8000, 256>>>(a);
        }";
    let [whole, sampled] =
        [None, Some(5_000_000)].map(|budget| run(source, Setup { budget, ..h100() }));
    assert_eq!((whole.sampled, sampled.sampled), (false, true));
    let (whole, sampled) = (&whole.launches[0], &sampled.launches[0]);
    assert_eq!(whole.counters, sampled.counters);
    assert_eq!(
        whole.end_ps - whole.start_ps,
        sampled.end_ps - sampled.start_ps
    );
}
