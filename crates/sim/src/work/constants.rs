//! The model's constants for people to read, each with what it rests on.

use super::bottleneck::cycles;
use super::cost::{
    FMA_INSTRUCTIONS, MATMUL_HALF_CACHED_WIDTH, MATMUL_INSTRUCTIONS, SETUP_INSTRUCTIONS,
};
use super::kernels::Work;
use super::machine::{L2_FIT, Machine};
use crate::gpu::{Gpu, Grade, H100, MAXWELL};
use crate::text::{bytes, count, decimal, percent};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    pub name: &'static str,
    pub value: String,
    pub grade: Grade,
}

/// How far to trust the model's times on this GPU.
pub fn calibration(gpu: &Gpu) -> String {
    let is_stock = gpu.preset.and_then(Gpu::preset).as_ref() == Some(gpu);
    match gpu.preset {
        _ if gpu.is_classroom() => {
            "The classroom GPU is invented, with round figures and no overheads, so that times check by hand."
        }
        Some(H100) if is_stock => "Calibrated on timings of the built-in kernels on a real H100.",
        Some(H100) => "Calibrated on a real H100, but not with this SM count or these limits.",
        Some(MAXWELL) => {
            "Calibrated only on one reported matrix product. Other kernels' times are rough."
        }
        _ => {
            "Uncalibrated: this GPU has its own cores, clock and bandwidth, and borrows the rest from \
             other GPUs. Trust the trends more than the times."
        }
    }
    .to_owned()
}

/// The GPU's constants, then the kernel's.
pub fn constants(gpu: &Gpu, work: &Work) -> Vec<Constant> {
    let machine = Machine::of(gpu);
    let fitted = grade_if(gpu.preset == Some(H100), Grade::Measured);
    let mut all = published(gpu, &machine);
    all.extend(
        rates(&machine)
            .into_iter()
            .map(|(name, value)| constant(name, value, fitted)),
    );
    let setup = constant(
        "Instructions to set up a thread",
        decimal(SETUP_INSTRUCTIONS, 0),
        fitted,
    );
    let per_iteration =
        |value, grade| constant("Instructions per iteration", decimal(value, 2), grade);
    match work {
        Work::Matmul { .. } => all.extend([
            setup,
            per_iteration(MATMUL_INSTRUCTIONS, Grade::Assumed),
            constant(
                "Iterations whose loads overlap",
                decimal(machine.iterations_in_flight, 0),
                if gpu.preset == Some(MAXWELL) {
                    Grade::Reported
                } else {
                    fitted
                },
            ),
            constant(
                "Width at which L1 serves half of B",
                decimal(MATMUL_HALF_CACHED_WIDTH, 0),
                fitted,
            ),
        ]),
        Work::Fma { .. } => all.extend([setup, per_iteration(FMA_INSTRUCTIONS, fitted)]),
        Work::VectorAdd { .. } => all.push(setup),
        Work::Custom(_) => all.push(constant(
            "L1 latency",
            cycles(machine.l1_latency),
            Grade::Assumed,
        )),
        Work::Empty {} => {}
    }
    all
}

/// What a data sheet gives.
fn published(gpu: &Gpu, machine: &Machine) -> Vec<Constant> {
    let is_real = gpu.preset.is_some() && !gpu.is_classroom();
    let is_h100 = gpu.preset == Some(H100);
    let clock = grade_if(is_real && gpu.preset != Some("l4"), Grade::Reported);
    let bandwidth = grade_if(
        is_real && !matches!(gpu.preset, Some("l4" | "b200")),
        Grade::Reported,
    );
    let reported = grade_if(is_real, Grade::Reported);
    let l2 = match gpu.l2_bytes {
        0 => "none".to_owned(),
        size => bytes(size),
    };
    vec![
        constant("Clock", format!("{} MHz", count(gpu.clock_mhz)), clock),
        constant("Cores per SM", count(gpu.cores_per_sm), reported),
        constant("Warp schedulers", count(machine.schedulers), reported),
        constant(
            "Peak memory bandwidth",
            format!("{} GB/s", count(gpu.bandwidth_gb_s)),
            bandwidth,
        ),
        constant("L2 cache", l2, grade_if(is_h100, Grade::Measured)),
    ]
}

fn rates(machine: &Machine) -> Vec<(&'static str, String)> {
    let per_cycle = |rate: f64| format!("{} bytes a cycle", decimal(rate, 0));
    let mut rates = vec![
        ("Instruction latency", cycles(machine.operation_latency)),
        (
            "L1 time for a warp's load or store",
            cycles(machine.l1_cycles_per_request),
        ),
        (
            "SM's link to memory",
            per_cycle(machine.link_bytes_per_cycle),
        ),
        (
            "Usable share of memory bandwidth",
            percent(machine.dram_share_of_peak),
        ),
        ("Memory latency", cycles(machine.dram_latency)),
    ];
    if machine.l2_bytes > 0.0 {
        let [all_fit, none_fit] = L2_FIT.map(percent);
        rates.extend([
            ("L2 bandwidth", per_cycle(machine.l2_bytes_per_cycle)),
            ("L2 latency", cycles(machine.l2_latency)),
            (
                "Data stays in L2",
                format!("up to {all_fit} of its size, and not from {none_fit}"),
            ),
        ]);
    }
    if machine.block_start > 0.0 {
        let more = decimal(machine.turnover_per_resident, 1);
        rates.extend([
            ("Block start-up", cycles(machine.block_start)),
            (
                "Block turnover",
                format!(
                    "{}, plus {more} per resident block",
                    cycles(machine.turnover)
                ),
            ),
            (
                "Dispatch",
                format!("{} ns a block", decimal(machine.dispatch_ps / 1e3, 2)),
            ),
        ]);
    }
    rates
}

fn grade_if(applies: bool, grade: Grade) -> Grade {
    if applies { grade } else { Grade::Assumed }
}

fn constant(name: &'static str, value: String, grade: Grade) -> Constant {
    Constant { name, value, grade }
}
