//! Programs that end early, or never.

use blockwave_runtime::{Outcome, Report, Setup};

use crate::{h100, run, run_with};

fn with_small_budget(source: &str) -> Report {
    let budget = Some(20_000_000);
    run_with(source, Setup { budget, ..h100() })
}

#[test]
fn exit_codes_are_a_shell_s() {
    let cases = [
        ("exit(-1);", Outcome::Finished, 255),
        ("assert(1 + 1 == 3);", Outcome::Crashed, 134),
        (
            "int *p = new int; delete p; delete p;",
            Outcome::Crashed,
            134,
        ),
        ("fclose(fopen(\"none\", \"r\"));", Outcome::Crashed, 139),
        ("printf(\"%s\", 12345);", Outcome::Crashed, 139),
    ];
    for (body, outcome, code) in cases {
        let report = run(&format!("int main() {{ {body} }}"));
        assert_eq!(
            (report.outcome, report.exit_code),
            (outcome, Some(code)),
            "{body}"
        );
    }
}

#[test]
fn an_assertion_in_a_kernel_prints_for_each_thread_and_sticks() {
    let report = run("__global__ void check(int n) { assert(threadIdx.x < n); }
        int main() { check<<<1, 4>>>(2); return cudaDeviceSynchronize() == cudaErrorAssert; }");
    assert_eq!(
        (report.exit_code, report.stderr.lines().count()),
        (Some(1), 2)
    );
    let end = "block: [0,0,0], thread: [3,0,0] Assertion `threadIdx.x < n` failed.\n";
    assert!(report.stderr.ends_with(end), "{}", report.stderr);
}

#[test]
fn endless_output_is_stopped() {
    let endless = r#"for (;;) printf("%100000d", 1);"#;
    let sources = [
        format!("int main() {{ {endless} }}"),
        format!("__global__ void k() {{ {endless} }} int main() {{ k<<<1, 1>>>(); }}"),
    ];
    for source in sources {
        let report = run(&source);
        assert_eq!(
            (report.outcome, report.stdout.len()),
            (Outcome::Stopped, 16 << 20)
        );
    }
}

#[test]
fn endless_calls_are_stopped() {
    let calls = [
        "k<<<1, 1>>>()",
        "cudaDeviceSynchronize()",
        "rand()",
        "__sleep(1e9)",
    ];
    for call in calls {
        let source = format!("__global__ void k() {{}} int main() {{ for (;;) {call}; }}");
        let report = with_small_budget(&source);
        assert!(report.ending.unwrap().is_over_budget, "{call}");
    }
}

#[test]
fn an_assertion_that_sampling_broke_is_no_crash() {
    let report = with_small_budget(
        "__global__ void count(int *blocks) { if (threadIdx.x == 0) atomicAdd(blocks, 1); }
        int main() {
          int *blocks;
          cudaMallocManaged(&blocks, 4), *blocks = 0;
          count<<<1000000, 256>>>(blocks), cudaDeviceSynchronize();
          assert(*blocks == 1000000);
        }",
    );
    assert!(report.sampled && report.findings.is_empty());
    assert_eq!(report.outcome, Outcome::Stopped);
}

#[test]
fn a_product_past_the_budget_is_only_timed() {
    let report = with_small_budget(
        "#include <cublas_v2.h>
        int main() {
          float *a, one = 1;
          cublasHandle_t handle;
          cublasCreate(&handle), cudaMalloc(&a, 8192 * 8192 * 4);
          cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 8192, 8192, 8192, &one, a, 8192, a, 8192, &one, a, 8192);
          cudaDeviceSynchronize();
        }",
    );
    assert!(report.sampled && report.outcome == Outcome::Finished);
    assert!((15..30).contains(&(report.total_ps / 1_000_000_000)));
}
