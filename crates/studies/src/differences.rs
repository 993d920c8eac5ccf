//! What differs between two runs, in settings and in results.

use blockwave_base::text::{bytes, count, decimal, percent};
use blockwave_scenario::host::Host;
use blockwave_scenario::work::Work;
use blockwave_scenario::{BlockTimes, Kernel};
use blockwave_trace::Trace;
use blockwave_words::figures;
use blockwave_words::schedule::size;

use crate::ways::way_of;

/// One thing, as it is in each of two runs.
pub use crate::losses::losses;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub name: String,
    pub values: [String; 2],
}

type Facts = Vec<(String, String)>;

pub fn settings(runs: [&Trace; 2]) -> Vec<Difference> {
    let names_kernels = runs.iter().any(|run| run.scenario().kernels.len() > 1);
    differing(runs.map(|run| settings_of(run, names_kernels)))
}

pub fn results(runs: [&Trace; 2]) -> Vec<Difference> {
    differing(runs.map(|run| {
        let figures = figures::headline(run, 0)
            .into_iter()
            .map(|figure| (figure.name.to_owned(), figure.value));
        figures
            .chain([(
                "Occupancy".to_owned(),
                percent(run.kernels()[0].occupancy.share),
            )])
            .collect()
    }))
}

/// Such as `This run takes 1.67 times as long as the pinned one.`
pub fn verdict([pinned, this]: [&Trace; 2]) -> Option<String> {
    if pinned.deadlock().or(this.deadlock()).is_some() || pinned.elapsed_ps() == 0 {
        return None;
    }
    Some(
        match decimal(this.elapsed_ps() as f64 / pinned.elapsed_ps() as f64, 2).as_str() {
            "1" => "This run takes as long as the pinned one.".to_owned(),
            "0" => "This run takes under a hundredth of the pinned one's time.".to_owned(),
            ratio => format!("This run takes {ratio} times as long as the pinned one."),
        },
    )
}

fn differing(facts: [Facts; 2]) -> Vec<Difference> {
    let mut differences: Vec<Difference> = Vec::new();
    for (name, _) in facts.iter().flatten() {
        let values = facts.each_ref().map(|facts| {
            facts
                .iter()
                .find(|fact| fact.0 == *name)
                .map_or("–", |fact| &fact.1)
                .to_owned()
        });
        if values[0] != values[1] && differences.iter().all(|known| known.name != *name) {
            differences.push(Difference {
                name: name.clone(),
                values,
            });
        }
    }
    differences
}

fn settings_of(trace: &Trace, names_kernels: bool) -> Facts {
    let (scenario, gpu) = (trace.scenario(), trace.gpu());
    let mut facts: Facts = [
        ("GPU", gpu.name.clone()),
        ("SM count", count(gpu.sm_count)),
        ("Threads per SM", count(gpu.limits.threads_per_sm)),
        ("Block cap", count(gpu.limits.blocks_per_sm)),
        ("Registers per SM", count(gpu.limits.registers_per_sm)),
        (
            "Shared memory per SM",
            bytes(gpu.limits.shared_bytes_per_sm),
        ),
        ("Scheduler", trace.scheduler().label().to_owned()),
        ("Arithmetic", format!("{:?}", scenario.arithmetic)),
        (
            "Seed",
            scenario
                .seed
                .map_or("default".to_owned(), |seed| seed.to_string()),
        ),
        ("Kernels", scenario.kernels.len().to_string()),
        ("Processes", trace.processes().len().to_string()),
    ]
    .map(|(name, value)| (name.to_owned(), value))
    .into();
    if scenario.kernels.iter().any(|kernel| kernel.work.is_some()) {
        let speed = [
            (
                "Memory bandwidth",
                format!("{} GB/s", count(gpu.bandwidth_gb_s)),
            ),
            ("Clock", format!("{} MHz", count(gpu.clock_mhz))),
            ("Cores per SM", count(gpu.cores_per_sm)),
            ("L2 cache", bytes(gpu.l2_bytes)),
        ];
        facts.extend(speed.map(|(name, value)| (name.to_owned(), value)));
    }
    if trace.processes().len() > 1 {
        facts.push(("Sharing".to_owned(), way_of(trace).label().to_owned()));
    }
    for (index, process) in trace.processes().iter().enumerate() {
        let owner = if index == 0 {
            String::new()
        } else {
            format!("Process {}: ", index + 1)
        };
        let written = scenario.processes.get(index).cloned().unwrap_or_default();
        facts.push((
            format!("{owner}MPS percentage"),
            decimal(process.mps_percent.unwrap_or(100.0), 3),
        ));
        facts.extend(
            written
                .green_sms
                .map(|sms| (format!("{owner}SMs asked for"), count(sms))),
        );
        facts.extend(
            written
                .mig
                .map(|mig| (format!("{owner}MIG instance"), mig.to_string())),
        );
        facts.push((format!("{owner}CPU work"), microseconds(written.cpu_us)));
        facts.push((format!("{owner}Rounds"), count(written.repeat.unwrap_or(1))));
    }
    for (index, kernel) in scenario.kernels.iter().enumerate() {
        let owner = if names_kernels {
            format!("Kernel {}: ", index + 1)
        } else {
            String::new()
        };
        let process = (
            "Process",
            (scenario.process_of(index).unwrap_or(0) + 1).to_string(),
        );
        facts.extend(
            kernel_settings(kernel)
                .into_iter()
                .chain([process])
                .map(|(name, value)| (format!("{owner}{name}"), value)),
        );
    }
    facts
}

fn kernel_settings(kernel: &Kernel) -> Vec<(&'static str, String)> {
    let mut facts = vec![
        (
            "Blocks",
            kernel
                .grid()
                .map(|grid| grid.to_string())
                .unwrap_or_default(),
        ),
        ("Threads", kernel.threads.to_string()),
        ("Shared memory", bytes(kernel.shared_bytes)),
        ("Stream", kernel.stream.to_string()),
        ("Priority", kernel.priority.to_string()),
        ("Launched at", microseconds(kernel.launch_us)),
    ];
    facts.extend(kernel.kept_size().map(|size| ("Elements", count(size))));
    facts.extend(
        kernel
            .needs()
            .registers
            .map(|registers| ("Registers", count(registers))),
    );
    facts.extend(
        kernel
            .barriers
            .map(|barriers| ("Barriers", count(barriers))),
    );
    facts.extend(
        kernel
            .block_us
            .as_ref()
            .map(|times| ("Each block", times_in_words(times))),
    );
    facts.extend(
        kernel
            .work
            .as_ref()
            .map(|work| ("Each block", work_in_words(work))),
    );
    facts.extend(kernel.items.map(|items| {
        (
            "Items",
            format!(
                "{}, {}",
                count(items.count),
                items.schedule.label().to_lowercase()
            ),
        )
    }));
    facts.extend(kernel.wait.map(|wait| {
        (
            "Flag",
            format!("{} wait for block {}", count(wait.blocks), wait.for_block),
        )
    }));
    facts.extend(
        kernel
            .cluster
            .map(|size| ("Blocks per cluster", count(size))),
    );
    facts.extend(kernel.host.iter().flat_map(host_settings));
    facts
}

fn host_settings(host: &Host) -> [(&'static str, String); 10] {
    let yes = |is_on: bool| if is_on { "yes" } else { "no" }.to_owned();
    [
        ("Cleared first", size(host.memset_bytes)),
        ("Copied to the GPU", size(host.to_gpu_bytes)),
        ("Copied to the host", size(host.to_host_bytes)),
        ("Pinned memory", yes(!host.pageable)),
        ("Chunks", count(host.chunks.unwrap_or(1))),
        ("Streams", count(host.streams.unwrap_or(1))),
        ("Non-blocking streams", yes(host.non_blocking)),
        (
            "Waits for",
            host.after.clone().unwrap_or("nothing".to_owned()),
        ),
        ("In a graph", yes(host.graph)),
        ("The host waits", yes(host.synchronise)),
    ]
}

fn times_in_words(times: &BlockTimes) -> String {
    let mixed = |which: String, slow: f64, others: f64| {
        format!(
            "{} ({which}), else {}",
            microseconds(slow),
            microseconds(others)
        )
    };
    match *times {
        BlockTimes::Equal(us) => microseconds(us),
        BlockTimes::Listed(ref times) => {
            format!("listed, {} in all", microseconds(times.iter().sum()))
        }
        BlockTimes::Range { min, max } => format!("{} to {}", decimal(min, 3), microseconds(max)),
        BlockTimes::SlowEvery {
            every,
            slow,
            others,
        } => mixed(format!("every {every}"), slow, others),
        BlockTimes::SlowScattered {
            one_in,
            slow,
            others,
        } => mixed(format!("one in {one_in}"), slow, others),
    }
}

fn work_in_words(work: &Work) -> String {
    match work {
        Work::Fma { iterations, .. } => format!("{} of {}", work.label(), count(*iterations)),
        Work::Custom(own) => format!(
            "{} operations ({} chained), {} bytes ({} loads chained, {}% cached)",
            own.operations,
            own.dependent_operations,
            own.bytes,
            own.dependent_loads,
            own.cached_percent
        ),
        _ => work.label().to_owned(),
    }
}

fn microseconds(us: f64) -> String {
    format!("{} µs", decimal(us, 3))
}
