//! Each faulty line here ends in a comment that names its kind of finding.

use crate::{clean, example, run};

#[track_caller]
fn finds_what_is_marked(source: &str) {
    let marked = (1..).zip(source.lines());
    let marked = marked.filter_map(|(number, line)| Some((number, line.split_once(";  // ")?.1)));
    let report = run(source);
    let mut found: Vec<_> = (report.findings.iter())
        .map(|finding| {
            (
                finding.line.as_ref().map_or(0, |line| line.number),
                finding.kind,
            )
        })
        .collect();
    found.sort_unstable();
    assert_eq!(found, marked.collect::<Vec<_>>(), "{:#?}", report.findings);
}

#[test]
fn the_examples_of_mistakes() {
    let names = [
        "barrier_in_branch",
        "host_pointer",
        "lost_update",
        "never_copied",
        "no_barrier",
        "no_guard",
    ];
    for name in names {
        finds_what_is_marked(&example(&format!("mistakes/{name}.cu")));
    }
}

#[test]
fn wrong_copies() {
    finds_what_is_marked(
        "__constant__ float weights[4];
        int main() {
          float host[10] = {}, small[2], *device, *null = 0;
          cudaMalloc(&device, sizeof host);
          cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
          cudaMemcpy(host, device, sizeof host, cudaMemcpyHostToDevice);  // wrong-copy
          cudaMemcpy(device, host, 10, cudaMemcpyHostToDevice);  // wrong-copy
          cudaMemcpy(small, device, sizeof host, cudaMemcpyDeviceToHost);  // wrong-copy
          cudaMemcpy(null, host, 4, cudaMemcpyHostToDevice);  // wrong-copy
          cudaMemcpy(weights, host, 16, cudaMemcpyHostToDevice);  // wrong-copy
          cudaMemcpyToSymbol(weights, host, sizeof host);  // wrong-copy
          cudaFree(device);
          cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost);  // use-after-free
          cudaFree(device);  // bad-free
        }",
    );
}

#[test]
fn launches_that_nobody_checks_or_waits_for() {
    finds_what_is_marked(
        r#"__global__ void greet() { printf("hello\n"); }
        int main() {
          greet<<<1, 2000>>>();
          cudaGetLastError();
          greet<<<1, 2000>>>();  // unchecked-launch
          cudaDeviceSynchronize();
          greet<<<1, 1>>>();  // lost-output
        }"#,
    );
}

#[test]
fn results_read_too_early() {
    finds_what_is_marked(
        r#"__global__ void set(int *to) { *to = 1; }
        int main() {
          int *managed, *pinned, *device;
          cudaMallocManaged(&managed, 4), cudaMallocHost(&pinned, 4), cudaMalloc(&device, 4);
          set<<<1, 1>>>(managed), set<<<1, 1>>>(device);
          printf("%d", *managed);  // not-synchronised
          cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost);
          printf("%d", *pinned);  // not-synchronised
          while (cudaStreamQuery(0) == cudaErrorNotReady) {}
          printf("%d %d", *managed, *pinned);
        }"#,
    );
}

#[test]
fn pointers_on_the_wrong_side() {
    finds_what_is_marked(
        "__device__ int table[4];
        __global__ void set(int *to) { *to = 1; }
        int main() {
          int *device;
          cudaMalloc(&device, 4);
          set<<<1, 1>>>(table);  // host-pointer
          free(device);  // bad-free
        }",
    );
    finds_what_is_marked(
        "#include <cublas_v2.h>
        int main() {
          float host[4] = {}, *device, one = 1;
          cublasHandle_t handle;
          cublasCreate(&handle), cudaMalloc(&device, 16);
          cublasSaxpy(handle, 4, &one, host, 1, device, 1);  // host-pointer
        }",
    );
}

#[test]
fn checking_a_result_with_the_helpers_is_no_mistake() {
    let source = r#"#include <helper_cuda.h>
        #include <helper_functions.h>
        #include <helper_math.h>
        #include "../common/book.h"
        int main(int argc, char **argv) {
          StopWatchInterface *timer = NULL;
          sdkCreateTimer(&timer), sdkStartTimer(&timer);
          findCudaDevice(argc, (const char **)argv);
          checkCudaErrors(cudaThreadSynchronize());
          HANDLE_ERROR(cudaSetDevice(0));
          sdkStopTimer(&timer);
          printf("%d %g", sdkGetTimerValue(&timer) > 0, length(2 * make_float3(1, 2, 2)));
          sdkDeleteTimer(&timer);
        }"#;
    let expected = "GPU Device 0: \"Hopper\" with compute capability 9.0\n\n1 6";
    assert_eq!(clean(run(source)), expected);
}
