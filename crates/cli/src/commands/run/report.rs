//! A run in words and tables.

use std::collections::BTreeMap;
use std::io::{self, Write};

use blockwave_scenario::Way;
use blockwave_sim::launch::LaunchError;
use blockwave_sim::tasks::TaskRow;
use blockwave_sim::text::{count, decimal, duration, percent, plural};
use blockwave_sim::work;
use blockwave_sim::{BlockId, KernelRun, Trace, explain};
use blockwave_studies::ways::{FourWays, way_of};
use blockwave_trace::Reasons;

use crate::output::Output;

const MOST_KERNELS_SHOWN: usize = 24;
/// More different counts than this are given as a range.
const MOST_COUNTS_SHOWN: usize = 6;

pub(super) fn run(trace: &Trace, out: &mut Output) -> io::Result<()> {
    if let Some(title) = &trace.scenario().title {
        writeln!(out, "{title}")?;
    }
    writeln!(out, "{}\n\n{}", machine(trace), explain::summary(trace))?;
    for sentence in explain::deadlock_story(trace) {
        writeln!(out, "{sentence}")?;
    }
    for (index, kernel) in trace.kernels().iter().enumerate().take(MOST_KERNELS_SHOWN) {
        let label = explain::kernel_label(trace, index);
        writeln!(out, "\n{label}<<<{}, {}>>>", kernel.grid, kernel.block)?;
        out.table(&kernel_rows(trace, index, kernel))?;
    }
    if let Some(left @ 1..) = trace.kernels().len().checked_sub(MOST_KERNELS_SHOWN) {
        writeln!(
            out,
            "\n… and {} more; --json lists them all.",
            count(left as u64)
        )?;
    }
    if let Some(schedule) = Reasons(trace).schedule() {
        writeln!(out, "\n{}", crate::schedule::in_words(schedule))?;
    }
    processes(trace, out)?;
    writeln!(
        out,
        "\nOn average, the allowed SMs were {} full, and {} of all SMs were in use. nvidia-smi would print a utilisation of {}.",
        percent(trace.slot_use()),
        percent(trace.sm_use()),
        blockwave_sim::figures::sharing(trace)[1].value
    )?;
    explain::notes(trace)
        .iter()
        .try_for_each(|note| writeln!(out, "Note: {note}"))
}

pub(super) fn tasks(rows: &[TaskRow], out: &mut Output) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let heading = [
        "Tasks",
        "Together",
        "One after another",
        "Throughput",
        "Shares of the GPU",
    ];
    let mut table = vec![heading.map(str::to_owned)];
    table.extend(rows.iter().map(|row| {
        let shares: Vec<String> = row.shares.iter().copied().map(percent).collect();
        [
            count(row.tasks),
            duration(row.total_ps),
            duration(row.serial_ps),
            format!("{}×", decimal(row.throughput, 2)),
            shares.join(", "),
        ]
    }));
    writeln!(out)?;
    out.table(&table)
}

pub(super) fn ways(trace: &Trace, ways: &FourWays, out: &mut Output) -> io::Result<()> {
    let names = trace
        .processes()
        .iter()
        .map(|process| process.name.as_str());
    let names: Vec<&str> = names.chain(["all", "throughput"]).collect();
    let rows = ways.rows().iter().map(|row| {
        let cells = row.result.as_ref().map(|finish| {
            let cells = names.iter().zip(finish.cells());
            cells
                .map(|(name, cell)| format!("{name}: {cell}"))
                .collect::<Vec<_>>()
                .join(", ")
        });
        [
            row.way.label().to_owned(),
            cells.unwrap_or_else(String::clone),
        ]
    });
    writeln!(out)?;
    out.table(&rows.collect::<Vec<_>>())?;
    writeln!(out, "{}", ways.explanation())
}

pub(super) fn block_story(trace: &Trace, id: BlockId, out: &mut Output) -> io::Result<()> {
    writeln!(out)?;
    let story = explain::block_story(trace, id);
    story
        .iter()
        .try_for_each(|sentence| writeln!(out, "{sentence}"))
}

pub(super) fn blocks(trace: &Trace, out: &mut Output) -> io::Result<()> {
    writeln!(out)?;
    for (kernel, launch) in trace.kernels().iter().enumerate() {
        let label = explain::kernel_label(trace, kernel);
        for index in 0..launch.grid.count() {
            let fate = trace.block(BlockId { kernel, index }).map(|run| {
                let span = span(run.start_ps, run.finished.then_some(run.end_ps));
                format!("SM {}, {span}", run.sm)
            });
            let fate = fate.as_deref().unwrap_or("never started");
            writeln!(out, "{label} block {index}: {fate}")?;
        }
    }
    Ok(())
}

pub(super) fn launch_error(error: &LaunchError) -> String {
    let mut text = format!("CUDA would refuse kernels[{}].\n{error}", error.kernel);
    if error.nearest.is_some() {
        text += &format!("\nThe nearest launch that works: {}.", error.nearest_label);
    }
    text
}

fn machine(trace: &Trace) -> String {
    let gpu = trace.gpu();
    let scheduler = trace.scheduler().label();
    let sharing = match way_of(trace) {
        Way::Mps => ", MPS",
        Way::Green => ", green contexts",
        Way::Mig => ", MIG",
        Way::TimeSlice if trace.processes().len() > 1 => ", time-sliced",
        Way::TimeSlice => "",
    };
    let sms = plural(gpu.sm_count, "SM");
    format!("{}: {sms}. {scheduler} scheduler{sharing}.", gpu.name)
}

fn kernel_rows(trace: &Trace, index: usize, kernel: &KernelRun) -> Vec<[String; 2]> {
    let fit = &kernel.occupancy;
    let fit_per_sm = format!(
        "{} (limited by {}), {} occupancy",
        plural(fit.blocks_per_sm, "block"),
        fit.limiters_in_words(),
        percent(fit.share)
    );
    let has_company = trace.kernels().len() > 1;
    let waited = kernel
        .start_ps
        .is_none_or(|start_ps| start_ps > kernel.launch_ps);
    let analysis = work::analyse(trace, index);
    let stream = format!("{}, priority {}", kernel.stream, kernel.priority);
    let at_launch = || explain::kernel_state(trace, index, kernel.launch_ps).to_string();
    let rows = [
        ("Stream", has_company.then_some(stream)),
        ("Blocks per SM", Some(fit_per_sm)),
        ("Waves", Some(decimal(kernel.waves, 2))),
        ("When launched", (has_company && waited).then(at_launch)),
        (
            "Ran",
            kernel
                .start_ps
                .map(|start_ps| span(start_ps, kernel.end_ps)),
        ),
        (
            "Blocks run by each SM",
            Some(spread(&trace.blocks_by_sm(index))),
        ),
        (
            "Items done by each SM",
            trace.items_by_sm(index).map(|items| spread(&items)),
        ),
        (
            "Bottleneck",
            analysis.map(|analysis| analysis.sentence.to_string()),
        ),
    ];
    let filled = rows
        .into_iter()
        .filter_map(|(label, value)| Some([label.to_owned(), value?]));
    filled.collect()
}

fn processes(trace: &Trace, out: &mut Output) -> io::Result<()> {
    if matches!(trace.processes(), [only] if only.mps_percent.is_none())
        && Reasons(trace).partition(0).is_none()
    {
        return Ok(());
    }
    let heading = ["Process", "Sees", "Share of the GPU", ""];
    let mut table = vec![heading.map(str::to_owned)];
    table.extend(
        trace
            .processes()
            .iter()
            .enumerate()
            .map(|(index, process)| {
                let turns = trace
                    .turns()
                    .iter()
                    .filter(|turn| turn.process == index)
                    .count();
                let remark = match process.mps_percent {
                    Some(percent) => trace.gpu().mps_working(percent),
                    None if let Some(partition) = Reasons(trace).partition(index) => {
                        partition.working(trace.gpu(), process.sm_count)
                    }
                    None if turns > 0 => plural(turns as u64, "turn"),
                    None => String::new(),
                };
                [
                    process.name.clone(),
                    plural(process.sm_count, "SM"),
                    percent(trace.process_share(index)),
                    remark,
                ]
            }),
    );
    writeln!(out)?;
    out.table(&table)
}

fn span(start_ps: u64, end_ps: Option<u64>) -> String {
    match end_ps {
        Some(end_ps) => format!("{} to {}", duration(start_ps), duration(end_ps)),
        None => format!("from {}, never ending", duration(start_ps)),
    }
}

/// `3 SMs with 9, 34 SMs with 10`.
fn spread(by_sm: &[u64]) -> String {
    let mut sms_with = BTreeMap::new();
    for &done in by_sm {
        *sms_with.entry(done).or_insert(0u32) += 1;
    }
    let counts = sms_with.iter();
    let parts: Vec<String> = counts
        .map(|(&done, &sms)| format!("{} with {}", plural(sms, "SM"), count(done)))
        .collect();
    match &parts[..] {
        [fewest, .., most] if parts.len() > MOST_COUNTS_SHOWN => format!("from {fewest} to {most}"),
        _ => parts.join(", "),
    }
}
