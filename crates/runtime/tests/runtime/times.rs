//! Counters and times against real GPUs, and the reasons that are given for them.
//! `benches/model.py` does the same for all the timed programs, at their full size.

use std::collections::BTreeMap;

use blockwave_insight::{Comparison, Insight};
use blockwave_runtime::{Launch, Setup};

use crate::{example, h100, on, read, run, run_with};

/// Small enough to be quick, so large launches are sampled.
const BUDGET: u64 = 250_000_000;

type Row = BTreeMap<String, String>;

fn recorded(gpu: &str, program: &str, arguments: &str) -> Vec<Row> {
    let table = read(&format!("../../assets/timings/programs/{gpu}.csv"));
    let mut lines = table.lines().map(|line| line.split(',').map(str::to_owned));
    let names: Vec<String> = lines.next().expect("a heading").collect();
    let rows = lines.map(|line| names.iter().cloned().zip(line).collect::<Row>());
    let path = format!("assets/programs/{program}");
    rows.filter(|row| row["program"] == path && row["arguments"] == arguments)
        .collect()
}

fn launches(gpu: &str, program: &str, arguments: &str) -> Vec<Launch> {
    let setup = Setup {
        arguments: arguments.split_whitespace().map(str::to_owned).collect(),
        budget: Some(BUDGET),
        ..on(gpu)
    };
    run_with(&example(program), setup).launches
}

fn insight(launch: &Launch) -> Insight {
    Insight::of(launch).expect("a profile")
}

#[test]
fn the_examples_counters_are_exactly_the_h100_s() {
    for name in [
        "vector_add",
        "stride_copy",
        "layout",
        "transpose",
        "matmul",
        "reduce",
        "stencil",
        "histogram",
    ] {
        let program = format!("{name}.cu");
        let (launches, rows) = (
            run(&example(&program)).launches,
            recorded("h100-sxm", &program, ""),
        );
        assert_eq!(launches.len(), rows.len(), "{name}");
        for (launch, row) in launches.iter().zip(rows) {
            for (counter, count) in launch
                .counters
                .iter()
                .filter(|it| it.0 != "warp_instructions")
            {
                assert_eq!(
                    count.to_string(),
                    row[*counter],
                    "{counter} of {}",
                    launch.name
                );
            }
        }
    }
}

#[test]
fn the_classic_kernels_come_in_the_real_order_and_near_the_real_times() {
    for (gpu, program, arguments) in [
        ("h100-sxm", "transpose.cu", "2048"),
        ("h100-sxm", "matmul.cu", "512"),
        ("h100-sxm", "reduce.cu", "1000000 256"),
        ("h100-sxm", "grid_stride.cu", ""),
        ("h200", "grid_stride.cu", ""),
    ] {
        let real = recorded(gpu, program, arguments)
            .into_iter()
            .map(|row| row["us"].parse::<f64>().expect("a time"));
        let ours = launches(gpu, program, arguments)
            .into_iter()
            .map(|it| (it.end_ps - it.start_ps) as f64 / 1e6);
        let times: Vec<(f64, f64)> = real.zip(ours).collect();
        assert!(times.len() >= 3, "{program}");
        for &(real, ours) in &times {
            assert!(
                real < 20.0 || (ours / real - 1.0).abs() < 0.4,
                "{program}: {times:?}"
            );
            let is_in_order = |other: &(f64, f64)| other.0 < 1.4 * real || other.1 > ours;
            assert!(times.iter().all(is_in_order), "{program}: {times:?}");
        }
    }
}

#[test]
fn each_transpose_names_its_bottleneck_and_the_line_to_mend() {
    let launches = launches("h100-sxm", "transpose.cu", "1024");
    let [naive, tiled, padded] = [0, 1, 2].map(|it| insight(&launches[it]));
    assert_eq!(
        [naive.bottleneck, tiled.bottleneck],
        ["L2 bandwidth", "L1 and shared memory"]
    );
    let first = |insight: &Insight| {
        (
            insight.advice[0].site.map(|it| it.line),
            insight.advice[0].fault.clone(),
        )
    };
    assert_eq!(
        first(&naive),
        (
            Some(10),
            "Each store of a warp needs 32 sectors, where 4 would do.".to_owned()
        )
    );
    assert_eq!(
        first(&tiled),
        (
            Some(21),
            "Each shared load of a warp needs 32 passes, where 1 would do.".to_owned()
        )
    );
    assert_eq!(padded.advice, []);
    // The padded kernel is the tiled one, mended.
    assert!((tiled.advice[0].time_ps as f64 / padded.time_ps as f64 - 1.0).abs() < 0.1);
    let conflicts = tiled
        .lines
        .iter()
        .find(|it| it.site.line == 21)
        .expect("the line");
    assert_eq!(
        (
            conflicts.runs,
            conflicts.active_lanes,
            conflicts.is_wasteful
        ),
        (32768.0, 32.0, true)
    );
    assert_eq!(
        conflicts.requests,
        ["store 4 sectors", "shared load 32 passes"]
    );
    assert!(conflicts.share > 0.8);
    assert!((tiled.lines.iter().map(|it| it.share).sum::<f64>() - 1.0).abs() < 0.01);
    let comparison =
        Comparison::of([("tiled", &launches[1]), ("padded", &launches[2])]).expect("profiles");
    let cause = comparison.sentence.to_string();
    assert!(
        cause.starts_with("padded is ") && cause.contains("cause is L1 and shared memory"),
        "{cause}"
    );
}

#[test]
fn advice_finds_divisions_reuse_few_threads_atomics_and_idle_lanes() {
    for (program, arguments, fault) in [
        ("reduce.cu", "2000000 256", "A GPU has no instruction for"),
        (
            "matmul.cu",
            "256",
            "The threads of a block load each value from global memory about 16",
        ),
        ("grid_stride.cu", "", "The launch has 1 thread,"),
        (
            "histogram.cu",
            "500000 2",
            "Many threads update the same few places",
        ),
        (
            "divergence.cu",
            "262144 200",
            "On average, only 16 of a warp's lanes",
        ),
        (
            "vector_add.cu",
            "1000000 32",
            "Blocks of 32 threads are too small",
        ),
    ] {
        let advice = insight(&launches("h100-sxm", program, arguments)[0]).advice;
        assert!(
            advice.first().is_some_and(|it| it.fault.starts_with(fault)),
            "{program}: {advice:?}"
        );
    }
}

#[test]
fn rates_are_the_kernel_s_bytes_and_operations_over_its_time() {
    let insight = insight(&launches("h100-sxm", "vector_add.cu", "262144")[0]);
    let per_element =
        |rate: f64| (rate * insight.time_ps as f64 / 1e3 / 262_144.0 * 100.0).round() / 100.0;
    let rates = insight.rates;
    assert_eq!(
        [rates.moved, rates.asked, rates.operations].map(per_element),
        [12.0, 12.0, 1.0]
    );
    assert_eq!(
        [rates.peak_moved, rates.peak_operations].map(f64::round),
        [3350.0, 66908.0]
    );
}

#[test]
fn a_nearly_empty_last_wave_is_quicker_than_a_full_one() {
    let time = |blocks: u32| {
        let source = format!(
            "__global__ void busy(float *out) {{
               float x = threadIdx.x;
               for (int r = 0; r < 2000; r++) x = x * 0.5f + 1;
               out[blockIdx.x * blockDim.x + threadIdx.x] = x;
             }}
             int main() {{ float *out; cudaMalloc(&out, 4 << 20); busy<<<{blocks}, 256>>>(out); }}"
        );
        let launch = &run_with(
            &source,
            Setup {
                budget: Some(BUDGET),
                ..h100()
            },
        )
        .launches[0];
        (launch.end_ps - launch.start_ps) as f64
    };
    let [one_wave, a_little_more, two_waves] = [1056, 1100, 2112].map(time);
    assert!((1.1..1.4).contains(&(a_little_more / one_wave)));
    assert!((1.8..2.0).contains(&(two_waves / one_wave)));
}

fn insight_of(kernel: &str, blocks: u32) -> Insight {
    let source = format!(
        "{kernel}
        int main() {{ int *a, *b; cudaMallocManaged(&a, 8 << 20); cudaMallocManaged(&b, 8 << 20);
          cudaMemset(a, 0, 8 << 20); cudaMemset(b, 0, 8 << 20); kernel<<<{blocks}, 256>>>(a, b); }}"
    );
    insight(&run(&source).launches[0])
}

#[test]
fn a_line_s_note_tells_its_accesses_apart_and_leaves_out_its_test() {
    let kernel = "__global__ void kernel(int *a, int *b) {
          int i = blockIdx.x * 256 + threadIdx.x;
          int x = a[i];
          int y = b[i];
          int z = a[8192 + i] + b[8192 + 32 * i];
          if (i >= 0 && threadIdx.x % 32 < 2) a[i] = x + y + z;
        }";
    let insight = insight_of(kernel, 8);
    let line = |number| {
        insight
            .lines
            .iter()
            .find(|it| it.site.line == number)
            .expect("the line")
    };
    assert_eq!(line(5).requests, ["load 32 sectors", "load 4 sectors"]);
    assert_eq!(line(6).active_lanes, 2.0);
    assert!(
        (line(3).share / line(4).share - 1.0).abs() < 0.3,
        "{:?}",
        insight.lines
    );
    assert_eq!(
        [insight.bottleneck, insight.limits[0].resource.label()],
        ["Starting the launch"; 2]
    );
}

#[test]
fn a_block_that_combines_its_atomics_is_not_told_to() {
    let kernel = "__global__ void kernel(int *a, int *bins) {
          __shared__ int mine[256];
          mine[threadIdx.x] = 1;
          __syncthreads();
          atomicAdd(&mine[a[blockIdx.x * 256 + threadIdx.x]], 1);
          __syncthreads();
          atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
        }";
    let advice = insight_of(kernel, 8192).advice;
    assert!(
        advice[0].remedy.starts_with("Launch fewer blocks"),
        "{advice:?}"
    );
}

#[test]
fn wide_loads_from_a_tile_are_not_shown_as_conflicts() {
    let lines = insight(&launches("h100-sxm", "matmul.cu", "64")[2]).lines;
    let hottest = lines
        .iter()
        .max_by(|a, b| a.runs.total_cmp(&b.runs))
        .expect("a line");
    assert!(
        hottest.brief.starts_with("no conflict") && !hottest.is_wasteful,
        "{hottest:?}"
    );
}
