//! A run's headline figures, each with its working, and what to try next.

use blockwave_base::PS_PER_US;
use blockwave_base::text::{count, decimal, duration, percent, plural};
use blockwave_gpu::Sharing;
use blockwave_scenario::{BlockTimes, Scenario, Way};
use blockwave_trace::{KernelRun, Reasons, Trace};

use crate::explain::guessed_speed;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    pub name: &'static str,
    pub value: String,
    /// A few words that go beside the value.
    pub note: String,
    /// What it means, and how it came about.
    pub working: String,
}

/// Four figures. Those of one kernel are `kernel`'s; with several processes, two are about sharing.
pub fn headline(trace: &Trace, kernel: usize) -> Vec<Figure> {
    let run = &trace.kernels()[kernel];
    let rest = if trace.processes().len() > 1 {
        sharing(trace)
    } else {
        [waves(trace, kernel), slot_use(trace)]
    };
    [total(trace), fit(trace, run)]
        .into_iter()
        .chain(rest)
        .collect()
}

/// How busy the GPU is, in two senses that are often confused.
pub fn sharing(trace: &Trace) -> [Figure; 2] {
    let figure = |name, share, working: &str| Figure {
        name,
        value: percent(share),
        note: String::new(),
        working: working.to_owned(),
    };
    let mut smi = figure(
        "nvidia-smi utilisation",
        trace.smi_utilisation(),
        "This is the share of the time in which any kernel is running. One block on one SM is enough for 100%, so it says nothing about how full the GPU is.",
    );
    if Way::of(trace.scenario()) == Way::Mig {
        smi.value = "N/A".to_owned();
        smi.working = "nvidia-smi gives no utilisation for a GPU that MIG divides.".to_owned();
    }
    [
        figure(
            "SMs in use",
            trace.sm_use(),
            "This is the share of all SMs that hold at least one running block, on average over the run.",
        ),
        smi,
    ]
}

fn total(trace: &Trace) -> Figure {
    Figure {
        name: "Total time",
        value: trace
            .deadlock()
            .map_or_else(|| duration(trace.elapsed_ps()), |_| "Never ends".to_owned()),
        note: guessed_speed(trace)
            .map_or("", |_| "rests on a guess")
            .to_owned(),
        working: total_working(trace),
    }
}

pub(crate) fn total_working(trace: &Trace) -> String {
    let start = match trace.has_cpu_work() {
        _ if trace.deadlock().is_some() => {
            return "Some blocks wait for a block that can't start until they end.".to_owned();
        }
        _ if Reasons(trace).schedule().is_some() => {
            return format!(
                "The time from the host's start until the GPU is done is {} µs. {}",
                decimal(trace.elapsed_ps() as f64 / PS_PER_US as f64, 3),
                crate::schedule::costs(trace.gpu())
            );
        }
        true => "the start of the CPU's work",
        false => "the first block's start",
    };
    format!(
        "The time from {start} to the last block's end is {} µs. A timer on the CPU would show a few microseconds more, for the launch.{}",
        decimal(trace.elapsed_ps() as f64 / PS_PER_US as f64, 3),
        guessed_speed(trace)
            .map(|guess| format!(" {guess}"))
            .unwrap_or_default()
    )
}

fn fit(trace: &Trace, run: &KernelRun) -> Figure {
    let occupancy = &run.occupancy;
    let working = format!(
        "An SM can hold {}{} at a time. It is limited by {}. Occupancy is the share of the SM's room for warps that these blocks fill: {} × {} ÷ {} = {}. \
         It says how full an SM is, not how fast it works.",
        plural(occupancy.blocks_per_sm, "block"),
        of_kernel(trace, run),
        occupancy.limiters_in_words(),
        occupancy.blocks_per_sm,
        occupancy.warps_per_block,
        trace.gpu().limits.warps_per_sm(),
        percent(occupancy.share)
    );
    Figure {
        name: "Blocks per SM",
        value: count(occupancy.blocks_per_sm),
        note: format!("{} occupancy", percent(occupancy.share)),
        working,
    }
}

/// One block over a whole wave is the point of a lesson, so it must not be rounded away.
pub(crate) fn fraction(waves: f64) -> String {
    let shows_its_fraction = |value: &String| value.contains('.') || waves.fract() == 0.0;
    let mut roundings = (2..=5).map(|places| decimal(waves, places));
    (roundings.find(shows_its_fraction)).unwrap_or_else(|| decimal(waves, 0))
}

fn waves(trace: &Trace, kernel: usize) -> Figure {
    let run = &trace.kernels()[kernel];
    let value = fraction(run.waves);
    let mut working = format!(
        "A wave is as many blocks as fit at a time: {} ÷ ({} per SM × {}) = {value}. Nsight Compute counts waves in this way. \
         A part of a wave still needs a turn of its own.",
        plural(run.grid.count(), "block"),
        run.occupancy.blocks_per_sm,
        plural(trace.processes()[run.process].sm_count, "SM")
    );
    let wave = Reasons(trace).wave(kernel);
    if Reasons(trace).cluster(kernel).is_some() {
        working += &format!(" In clusters, {} fit at a time.", plural(wave, "block"));
    }
    let turns = run.grid.count().div_ceil(wave);
    let note = match of_kernel(trace, run) {
        _ if Reasons(trace).cluster(kernel).is_some() && turns as f64 > run.waves.ceil() => {
            format!("but clusters need {}", count(turns))
        }
        _ if run.grid
            != trace.scenario().kernels[run.source]
                .grid()
                .unwrap_or(run.grid) =>
        {
            "for each chunk".to_owned()
        }
        owner if owner.is_empty() && run.waves.fract() != 0.0 => {
            format!("rounds up to {}", count(run.waves.ceil() as u64))
        }
        owner => owner,
    };
    Figure {
        name: "Waves",
        value,
        note,
        working,
    }
}

/// Under an MPS limit or in a partition, it also gives the share of the whole GPU, which is what the timeline draws.
fn slot_use(trace: &Trace) -> Figure {
    let (value, sms) = (percent(trace.slot_use()), trace.gpu().sm_count);
    let allowed = (0..sms)
        .filter(|sm| trace.processes()[0].may_use(*sm))
        .count();
    let mut working = format!(
        "A slot is room for one block on an SM. On average over the run, {value} of the slots held a running block."
    );
    let mut note = String::new();
    if allowed < sms as usize {
        let whole = percent(trace.slot_use() * allowed as f64 / f64::from(sms));
        note = format!("of the allowed SMs, or {whole} of the whole GPU");
        working += &format!(
            " That counts only the {} that the process may use. The timeline's curve counts all {sms}, so its average is {value} × {allowed} ÷ {sms} = {whole}.",
            plural(allowed as u64, "SM")
        );
    }
    Figure {
        name: "How full, on average",
        value,
        note,
        working,
    }
}

fn of_kernel(trace: &Trace, run: &KernelRun) -> String {
    if trace.scenario().kernels.len() > 1 {
        format!(" of {}", run.name)
    } else {
        String::new()
    }
}

/// A few single changes that would teach something about this run.
pub fn try_next(trace: &Trace, kernel: usize) -> Vec<(String, Scenario)> {
    let (scenario, run) = (trace.scenario(), &trace.kernels()[kernel]);
    let (process, launch) = (
        &trace.processes()[run.process],
        &scenario.kernels[run.source],
    );
    let mut steps = Vec::new();
    let mut offer = |label: String, change: &dyn Fn(&mut Scenario)| {
        let mut changed = scenario.clone();
        change(&mut changed);
        steps.push((label, changed));
    };
    let (blocks, wave) = (
        run.grid.count(),
        u64::from(run.occupancy.blocks_per_sm) * u64::from(process.sm_count),
    );
    // Only blocks with a set time make the tail cost what the wave count says.
    if scenario.kernels.len() == 1
        && launch.work.is_none()
        && launch.items.is_none()
        && launch.wait.is_none()
        && launch.cluster.is_none()
        && launch.host.is_none()
        && run.grid.axes().len() == 1
    {
        let (wanted, why) = match blocks % wave.max(1) {
            0 => (blocks + 1, "one too many"),
            _ if blocks < wave => (wave, "one full wave"),
            rest => (blocks - rest, "whole waves"),
        };
        offer(
            format!("Launch {}: {why}", plural(wanted, "block")),
            &|scenario| scenario.kernels[0].set_blocks(wanted.into()),
        );
        if let Some(BlockTimes::Equal(us)) = launch.block_us {
            let uneven = BlockTimes::Range {
                min: us / 2.0,
                max: us * 1.5,
            };
            offer("Make the block times uneven".to_owned(), &|scenario| {
                scenario.kernels[0].set_times(uneven.clone())
            });
        }
    }
    if let Some(host) = &launch.host {
        let mut other = host.clone();
        let label = match (host.pageable, host.streams) {
            (true, _) => {
                other.pageable = false;
                "Use pinned memory"
            }
            (_, Some(2..)) => {
                other.streams = None;
                "Use only one stream"
            }
            _ => {
                (other.chunks, other.streams) = (host.chunks.max(Some(4)), Some(4));
                "Use four streams, and chunks"
            }
        };
        if launch.items.is_none() {
            offer(label.to_owned(), &|it| {
                it.kernels[run.source].host = Some(other.clone())
            });
        }
    } else if trace.processes().len() > 1 && trace.gpu().has_mps() {
        let (label, other) = match trace.sharing() {
            _ if Way::of(scenario).reserves_sms() => ("Share with MPS instead", Sharing::Mps),
            Sharing::Mps => ("Take turns instead of MPS", Sharing::TimeSlice),
            Sharing::TimeSlice => ("Share with MPS instead", Sharing::Mps),
        };
        offer(label.to_owned(), &|scenario| scenario.set_sharing(other));
    } else if trace.gpu().has_mps_percent() && trace.gpu().sm_count > 1 {
        let is_capped = process.mps_percent.is_some_and(|percent| percent < 100.0);
        let (label, percent) = if is_capped {
            ("Raise MPS to 100%", 100.0)
        } else {
            ("Lower MPS to 50%", 50.0)
        };
        offer(label.to_owned(), &|scenario| {
            scenario.set_mps_percent(run.process, percent)
        });
    }
    steps
}
