//! Timings from real GPUs, to lay over a sweep. The model itself never reads them.

use std::sync::LazyLock;

use blockwave_base::{PS_PER_US, Ps};
use blockwave_gpu::{Gpu, Grade, Scheduler};
use blockwave_scenario::work::Work;
use blockwave_scenario::{Kernel, Scenario};

/// A preset's timings, as lines of CSV.
struct Table {
    preset: &'static str,
    lines: &'static str,
    /// What the times include for the launch.
    launch_us: f64,
    grade: Grade,
}

const TABLES: [Table; 2] = [
    Table {
        preset: "h100-sxm",
        lines: include_str!("../../../assets/timings/h100-sxm.csv"),
        launch_us: 6.0,
        grade: Grade::Measured,
    },
    Table {
        preset: "maxwell-5sm",
        lines: include_str!("../../../assets/timings/maxwell-5sm.csv"),
        launch_us: 0.0,
        grade: Grade::Reported,
    },
];

static TIMINGS: LazyLock<Vec<Timing>> = LazyLock::new(|| {
    let rows = TABLES.iter().flat_map(|table| {
        (table.lines.lines()).filter_map(|line| Timing::read(table.preset, line, table.launch_us))
    });
    rows.collect()
});

struct Timing {
    preset: &'static str,
    mps_percent: f64,
    work: Work,
    blocks: u64,
    threads: u64,
    time_ps: Ps,
}

/// What this very scenario took on real hardware.
pub(crate) fn time_ps(scenario: &Scenario) -> Option<Ps> {
    let (preset, kernel) = comparable(scenario)?;
    let percent = scenario
        .processes
        .first()
        .and_then(|process| process.mps_percent);
    let is_same = |timing: &&Timing| {
        timing.preset == preset
            && timing.mps_percent == percent.unwrap_or(100.0)
            && Some(&timing.work) == kernel.work.as_ref()
            && kernel.threads == timing.threads.into()
            && kernel.grid() == Some(timing.blocks.into())
    };
    TIMINGS.iter().find(is_same).map(|timing| timing.time_ps)
}

/// What a GPU's timings rest on, if it has any.
pub(crate) fn grade(gpu: &Gpu) -> Option<Grade> {
    let table = TABLES.iter().find(|table| Some(table.preset) == gpu.preset);
    table.map(|table| table.grade)
}

/// The scenario with the nearest problem size that was timed on its GPU, if that is another size.
pub fn nearest(scenario: &Scenario) -> Option<Scenario> {
    let (preset, kernel) = comparable(scenario)?;
    let work = kernel.work.as_ref()?;
    let timed = nearest_work(preset, work).filter(|timed| timed != work)?;
    let mut changed = scenario.clone();
    changed.kernels[0].set_work(timed);
    Some(changed)
}

/// One kernel of each kind, for a student who switches from a problem of `elements` threads. Each
/// fills the GPU a few times over, at a size that was timed where there is one.
pub fn starting_works(gpu: &Gpu, elements: u64) -> Vec<Work> {
    let two_waves = 2 * u64::from(gpu.sm_count) * u64::from(gpu.limits.threads_per_sm);
    let timed_or_same = |work: Work| {
        gpu.preset
            .and_then(|preset| nearest_work(preset, &work))
            .unwrap_or(work)
    };
    Work::choices(elements.max(two_waves))
        .into_iter()
        .map(timed_or_same)
        .collect()
}

fn nearest_work(preset: &str, work: &Work) -> Option<Work> {
    let elements = work.elements()?.max(1) as f64;
    let alike = TIMINGS
        .iter()
        .filter(|timing| timing.preset == preset && timing.work.id() == work.id());
    let ratio = |timing: &Timing| timing.work.elements().unwrap_or(1) as f64 / elements;
    let distance = |timing: &Timing| ratio(timing).max(1.0 / ratio(timing));
    alike
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .map(|timing| timing.work.clone())
}

/// The preset and the only kernel, if nothing sets the scenario apart from how timings were made.
fn comparable(scenario: &Scenario) -> Option<(&'static str, &Kernel)> {
    let [kernel] = &scenario.kernels[..] else {
        return None;
    };
    let gpu = Gpu::from_spec(&scenario.gpu).ok()?;
    let preset = gpu.preset?;
    let is_plain = kernel.needs().registers == kernel.work.as_ref()?.registers()
        && kernel.shared_bytes == 0
        && kernel.barriers.is_none()
        && scenario.processes.len() <= 1
        && scenario
            .scheduler
            .is_none_or(|scheduler| scheduler == Scheduler::Dynamic)
        && scenario
            .processes
            .iter()
            .all(|process| process.repeat.unwrap_or(1) == 1)
        && Gpu::preset(preset) == Some(gpu);
    is_plain.then_some((preset, kernel))
}

impl Timing {
    /// `None` for the heading, and for a run so short that it is mostly launch.
    fn read(preset: &'static str, line: &str, launch_us: f64) -> Option<Self> {
        let fields: Vec<&str> = line.split(',').collect();
        let [percent, kernel, n, iterations, blocks, threads, _, time_us] = fields[..] else {
            return None;
        };
        let (n, iterations) = (n.parse().ok()?, iterations.parse().ok()?);
        let kinds = [
            Work::Matmul { n },
            Work::VectorAdd { n },
            Work::Fma { n, iterations },
            Work::Empty {},
        ];
        let run_us = time_us.parse::<f64>().ok()? - launch_us;
        (run_us > launch_us).then_some(Self {
            preset,
            mps_percent: percent.parse().unwrap_or(100.0),
            work: kinds.into_iter().find(|work| work.id() == kernel)?,
            blocks: blocks.parse().ok()?,
            threads: threads.parse().ok()?,
            time_ps: (run_us * PS_PER_US as f64).round() as Ps,
        })
    }
}
