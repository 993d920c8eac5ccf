//! The model's constants for people to read, each with what it rests on.

use blockwave_base::text::{bytes, count, decimal, percent};
use blockwave_gpu::design::{Calibration, Design};
use blockwave_gpu::overheads::Overhead;
use blockwave_gpu::{Basis, Gpu, Grade};
use blockwave_scenario::work::Work;

use crate::bottleneck::cycles;
use crate::cost::{
    FMA_INSTRUCTIONS, MATMUL_HALF_CACHED_WIDTH, MATMUL_INSTRUCTIONS, SETUP_INSTRUCTIONS,
};
use crate::machine::Machine;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    pub name: &'static str,
    pub value: String,
    pub grade: Grade,
}

/// How far to trust the model's times on this GPU.
pub fn calibration(gpu: &Gpu) -> String {
    let is_stock = gpu.preset.and_then(Gpu::preset).as_ref() == Some(gpu);
    match Design::of(gpu).sources.calibration {
        Calibration::Invented => {
            "The classroom GPU is invented, with round figures and no overheads, so that you can check its times by hand."
                .to_owned()
        }
        Calibration::Timed(card) if is_stock => {
            format!("The model is calibrated on timings of the built-in kernels on a real {card}.")
        }
        Calibration::Timed(card) => {
            format!("The model is calibrated on a real {card}, but not with the figures that you changed.")
        }
        Calibration::OneReportedProduct => {
            "The model is calibrated only on one reported matrix product. Other kernels' times are rough.".to_owned()
        }
        Calibration::Borrowed if guesses(gpu).is_some() => {
            "This GPU is uncalibrated. It borrows its constants from other GPUs, and its speed is partly \
             a guess. Trust the trends more than the times."
                .to_owned()
        }
        Calibration::Borrowed => {
            "This GPU is uncalibrated. It has its own cores, clock and bandwidth, and borrows the rest from \
             other GPUs. Trust the trends more than the times."
                .to_owned()
        }
    }
}

/// Which of a real GPU's data-sheet figures are only guessed, if any are.
pub fn guesses(gpu: &Gpu) -> Option<String> {
    let sources = &Design::of(gpu).sources;
    let figures = [
        (
            sources.bandwidth,
            "memory bandwidth",
            gpu.bandwidth_gb_s,
            " GB/s",
        ),
        (sources.clock, "clock", gpu.clock_mhz, " MHz"),
        (sources.cores, "cores per SM", gpu.cores_per_sm, ""),
    ];
    let guessed: Vec<String> = (figures.into_iter())
        .filter(|(basis, ..)| *basis == Basis::ASSUMED && !gpu.is_classroom())
        .map(|(_, name, value, unit)| format!("{name} ({}{unit})", count(value)))
        .collect();
    let listed = match guessed.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} and {last}", others.join(", ")),
    };
    Some(format!(
        "The times rest on a guess at this GPU's {listed}. You can set your card's own figures, \
         or paste what deviceQuery prints."
    ))
}

/// The GPU's constants, then the kernel's.
pub fn constants(gpu: &Gpu, work: &Work) -> Vec<Constant> {
    let all = constants_with_bases(gpu, work).into_iter();
    all.map(|(constant, _)| constant).collect()
}

/// The same, each with whether it was only fitted to its evidence.
pub fn constants_with_bases(gpu: &Gpu, work: &Work) -> Vec<(Constant, Basis)> {
    let (machine, design) = (Machine::of(gpu), Design::of(gpu));
    let fitted = design.sources.rates;
    let mut all = published(gpu, &machine);
    all.extend(
        rates(&machine)
            .into_iter()
            .map(|(name, value)| constant(name, value, fitted)),
    );
    if let (time_ps @ 1.., basis) = Overhead::Dispatch.within(&design.overheads) {
        let value = format!("{} ns a block", decimal(time_ps as f64 / 1e3, 2));
        all.push(constant("Dispatch", value, basis));
    }
    let setup = constant(
        "Instructions to set up a thread",
        decimal(SETUP_INSTRUCTIONS, 0),
        fitted,
    );
    let per_iteration =
        |value, basis| constant("Instructions per iteration", decimal(value, 2), basis);
    match work {
        Work::Matmul { .. } => all.extend([
            setup,
            per_iteration(MATMUL_INSTRUCTIONS, Basis::ASSUMED),
            constant(
                "Iterations whose loads overlap",
                decimal(machine.iterations_in_flight, 0),
                design.sources.iterations_in_flight,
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
            Basis::ASSUMED,
        )),
        Work::Empty {} => {}
    }
    all
}

/// What a data sheet gives.
fn published(gpu: &Gpu, machine: &Machine) -> Vec<(Constant, Basis)> {
    let sources = &Design::of(gpu).sources;
    let l2 = match gpu.l2_bytes {
        0 => "none".to_owned(),
        size => bytes(size),
    };
    vec![
        constant(
            "Clock",
            format!("{} MHz", count(gpu.clock_mhz)),
            sources.clock,
        ),
        constant("Cores per SM", count(gpu.cores_per_sm), sources.cores),
        constant("Warp schedulers", count(machine.schedulers), sources.cores),
        constant(
            "Peak memory bandwidth",
            format!("{} GB/s", count(gpu.bandwidth_gb_s)),
            sources.bandwidth,
        ),
        constant("L2 cache", l2, sources.l2_size),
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
        let [all_fit, none_fit] = machine.l2_fit.map(percent);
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
        ]);
    }
    rates
}

fn constant(name: &'static str, value: String, basis: Basis) -> (Constant, Basis) {
    let grade = basis.grade();
    (Constant { name, value, grade }, basis)
}
