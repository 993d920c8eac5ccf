//! Counters and registers follow what a compiler would make of the code.

use blockwave_runtime::{Launch, Setup};

use crate::counters::counter;
use crate::{h100, run};

/// One warp runs `body`, with arrays of 4,096 floats and `n` = 40.
fn launch_with(qualifier: &str, body: &str, setup: Setup) -> Launch {
    let source = format!(
        "__global__ void kernel(float *{qualifier} a, float *{qualifier} b, float4 *wide, int n) {{
           __shared__ float s[1024];
           int t = threadIdx.x;
           {body}
         }}
         int main() {{
           float *a, *b;
           cudaMalloc(&a, 4096 * 4), cudaMalloc(&b, 4096 * 4);
           cudaMemset(a, 0, 4096 * 4), cudaMemset(b, 0, 4096 * 4);
           kernel<<<1, 32>>>(a, b, (float4 *)b, 40);
         }}"
    );
    let report = run(&source, setup);
    assert_eq!(report.findings, [], "{body}");
    report.launches[0].clone()
}

fn launch(body: &str) -> Launch {
    launch_with("", body, h100())
}

fn global_requests(launch: &Launch) -> [u64; 2] {
    ["global_load_requests", "global_store_requests"].map(|name| counter(launch, name))
}

#[test]
fn a_value_that_stays_in_a_register_is_loaded_once() {
    let requests = |body| global_requests(&launch(body));
    assert_eq!(requests("b[t] = a[t] * a[t] + a[t];"), [1, 1]);
    assert_eq!(requests("b[t] = 1; s[t] = b[t] + 1;"), [0, 1]);
    assert_eq!(
        requests("float x = 0; for (int k = 0; k < n; k++) x += a[t]; b[t] = x;"),
        [1, 1]
    );
    assert_eq!(requests("for (int k = 0; k < n; k++) b[t] += k;"), [1, 1]);
}

#[test]
fn a_store_that_may_be_to_the_same_place_makes_a_load_happen_again() {
    let twice = "b[t] = a[t]; b[t + 32] = a[t];";
    assert_eq!(global_requests(&launch(twice)), [2, 2]);
    assert_eq!(
        global_requests(&launch_with("__restrict__", twice, h100())),
        [1, 2]
    );
    let sum = "for (int k = 0; k < n; k++) b[t] += a[32 * k + t];";
    assert_eq!(global_requests(&launch(sum))[1], 40);
    assert_eq!(
        global_requests(&launch_with("__restrict__", sum, h100())),
        [41, 1]
    );
    assert_eq!(
        global_requests(&launch("float x = a[t]; __syncthreads(); b[t] = x + a[t];")),
        [2, 1]
    );
    assert_eq!(
        global_requests(&launch("volatile float *v = a; b[t] = v[t] + v[t];")),
        [2, 1]
    );
}

#[test]
fn neighbouring_loads_are_joined_only_where_they_are_known_to_be_aligned() {
    let shared = |sum: &str| {
        let launch = launch(&format!(
            "for (int k = t; k < 1024; k += 32) s[k] = k;
             __syncthreads();
             float x = 0;
             for (int k = 0; k < 16; k++) x += {sum};
             b[t] = x;"
        ));
        ["shared_load_requests", "shared_load_wavefronts"].map(|name| counter(&launch, name))
    };
    assert_eq!(shared("s[t / 16 * 16 + k]"), [4, 8]);
    assert_eq!(shared("s[t / 16 * 17 + k]"), [16, 16]);
    assert_eq!(shared("s[32 * k + t]"), [16, 16]);
    let fields = launch("a[t] = wide[t].x + wide[t].y + wide[t].z + wide[t].w;");
    assert_eq!(global_requests(&fields), [1, 1]);
    let floats = launch("a[t] = b[4 * t] + b[4 * t + 1] + b[4 * t + 2] + b[4 * t + 3];");
    assert_eq!(global_requests(&floats), [4, 1]);
}

#[test]
fn an_array_with_constant_indices_takes_registers_and_the_user_can_say_how_many() {
    let with_array = "float own[60];
        for (int k = 0; k < 60; k++) own[k] = a[32 * k + t];
        for (int k = 0; k < 60; k++) b[32 * k + t] = own[59 - k];";
    assert_eq!(launch("b[t] = a[t];").registers, 16);
    assert!((64..100).contains(&launch(with_array).registers));
    let registers = [("kernel".to_owned(), 200)].into();
    let given = launch_with(
        "",
        "b[t] = a[t];",
        Setup {
            registers,
            ..h100()
        },
    );
    let profile = given.profile.expect("a profile");
    assert_eq!(
        (
            profile.registers,
            profile.are_registers_estimated,
            profile.crowd.room
        ),
        (200, false, 8)
    );
}

#[test]
fn jumps_into_and_out_of_loops_are_counted_like_any_other() {
    let launch = launch(
        "int k = 0;
         if (t % 2) goto middle;
         top: b[t] = a[32 * k + t];
         middle: if (++k == 5) goto end;
         for (int j = 0; j < n; j++) if (j == 2) goto top;
         goto middle;
         end:;",
    );
    assert_eq!(global_requests(&launch), [5, 5]);
}
