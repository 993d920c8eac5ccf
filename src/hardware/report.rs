//! The right column: what the error is made of, and what was launched.

use blockwave_formats::recording::{Comparison, Recording};
use blockwave_scenario::Way;
use blockwave_sim::text::{self, bytes, count, plural};
use blockwave_sim::{BlockId, KernelRun, Trace, explain};
use blockwave_state::Run;
use blockwave_studies::ways::way_of;
use yew::prelude::*;

use crate::ui::{section, sentence, swatch, table};

/// Of a recording with more, only the first are listed.
const LISTED_KERNELS: usize = 12;

/// With one digit more than elsewhere, since the two runs are often that close.
pub(super) fn microseconds(us: f64) -> String {
    match us {
        ..100.0 => format!("{} µs", text::decimal(us, 2)),
        ..10_000.0 => format!("{} µs", text::decimal(us, 1)),
        _ => format!("{} ms", text::decimal(us / 1000.0, 2)),
    }
}

/// A block's story in each run.
pub(super) fn block(names: [&str; 2], runs: &[Run; 2], id: BlockId) -> Html {
    let owner = match runs[0].kernels().len() {
        1 => String::new(),
        _ => format!(" of {}", explain::kernel_label(&runs[0], id.kernel)),
    };
    html! {
        <section class="headed selected-block" aria-label="Selected block" aria-live="polite">
            <h2>{format!("Block {}{owner}", id.index)}</h2>
            for (name, run) in names.into_iter().zip(runs) {
                <h3 class="run-name">{name}</h3>
                for words in explain::block_story(run, id) { <p>{sentence(&words, None)}</p> }
            }
        </section>
    }
}

pub(super) fn error(recording: &Recording, comparison: &Comparison, runs: &[Run; 2]) -> Html {
    let spans = recording
        .kernel_spans_us
        .iter()
        .zip(&comparison.simulated_spans_us);
    let rows =
        spans
            .enumerate()
            .take(LISTED_KERNELS)
            .flat_map(|(kernel, (measured, simulated))| {
                let name = explain::kernel_label(&runs[1], kernel);
                let row = move |(edge, verb): (usize, &str)| {
                    vec![
                        format!("{name} {verb}"),
                        microseconds(measured[edge]),
                        microseconds(simulated[edge]),
                    ]
                };
                ["starts", "ends"].into_iter().enumerate().map(row)
            });
    let repeats = comparison.repeat_error.map(|error| {
        format!(
            "Measured times are the median of {}. The repeats' own error is {} at worst. The picture \
             shows the most typical repeat.",
            plural(recording.kernel_spans_us_by_repeat.len() as u64, "repeat"),
            Comparison::percent(error)
        )
    });
    section(
        "The error",
        html! {
            <>
                <p>
                    {"In the simulation, "}<strong>{&comparison.largest_gap}</strong>
                    {". The error is the largest such gap, as a share of the measured total."}
                </p>
                {table(&["When", "Measured", "Simulated"], rows)}
                for note in explain::notes(&runs[0]).into_iter().chain(comparison.nearest_repeat(recording)) { <p class="aside-note">{note}</p> }
                <p>{placement(runs)}</p>
                if let Some(repeats) = repeats { <p class="hint">{repeats}</p> }
            </>
        },
    )
}

fn placement([measured, simulated]: &[Run; 2]) -> String {
    if way_of(measured) == Way::Mps {
        return "Under MPS (Multi-Process Service), each program is a client. A client numbers its \
                SMs from 0, whichever it really has, so a recording can't tell which SMs clients share. Where their caps fit, we draw them side by side.".to_owned();
    }
    let ids = (measured.kernels().iter().enumerate()).flat_map(|(kernel, run)| {
        (0..run.grid.count()).map(move |index| BlockId { kernel, index })
    });
    let sm = |trace: &Trace, id| trace.block(id).map(|run| run.sm);
    let blocks = ids.clone().count() as u64;
    let pauses = match simulated.turns() {
        [] => "",
        _ => " A recording has only starts and ends, so it shows no pauses.",
    };
    match ids
        .filter(|&id| sm(measured, id) == sm(simulated, id))
        .count() as u64
    {
        same if same == blocks => format!("Every block is on the same SM in both runs.{pauses}"),
        same => format!(
            "The two runs choose the same SM for {} of the {} blocks. The real GPU does not repeat its choice \
             of SMs either, so the error leaves that out.{pauses}",
            count(same),
            count(blocks)
        ),
    }
}

pub(super) fn launches(recording: &Recording, run: &Trace) -> Html {
    let gpu = run.gpu();
    let device = recording.device.as_ref().unwrap_or(&gpu.name);
    let kernels = run.kernels().iter().enumerate().take(LISTED_KERNELS);
    let unlisted = run.kernels().len().saturating_sub(LISTED_KERNELS) as u64;
    section(
        "What ran",
        html! {
            <>
                <p>{format!("This ran on the {device}, which has {} (streaming multiprocessors).", plural(gpu.sm_count, "SM"))}</p>
                for (index, kernel) in kernels {
                    <p class="launched">
                        {swatch(kernel.source)}
                        <span>
                            <code>{format!("{}<<<{}, {}>>>", explain::kernel_label(run, index), kernel.grid, kernel.block)}</code>
                            {" "}<span class="hint">{details(run, kernel)}</span>
                        </span>
                    </p>
                }
                if unlisted > 0 { <p class="hint">{format!("The list leaves out {} more.", count(unlisted))}</p> }
                for assumption in &recording.assumptions { <p class="aside-note">{assumption}</p> }
            </>
        },
    )
}

fn details(run: &Trace, kernel: &KernelRun) -> String {
    let (needs, process) = (&kernel.needs, &run.processes()[kernel.process]);
    let has_streams = run.kernels().len() > run.processes().len();
    let details = [
        needs
            .registers
            .map(|registers| plural(registers, "register")),
        (needs.shared_bytes > 0).then(|| format!("{} shared", bytes(needs.shared_bytes))),
        has_streams.then(|| format!("stream {}", kernel.stream)),
        (kernel.priority != 0).then(|| format!("priority {}", kernel.priority)),
        (run.processes().len() > 1).then(|| process.name.clone()),
        (process.mps_percent).map(|percent| format!("MPS {}%", text::decimal(percent, 2))),
        (run.scenario().processes.get(kernel.process))
            .and_then(|it| it.green_sms)
            .map(|_| format!("a green context of {}", plural(process.sm_count, "SM"))),
        (run.scenario().kernels[kernel.source].cluster).map(|size| format!("clusters of {size}")),
        (kernel.launch_ps > 0).then(|| format!("launched at {}", text::duration(kernel.launch_ps))),
    ];
    details.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub(super) fn record_your_own() -> Html {
    section(
        "Record your own",
        html! {
            <>
                <p>{"Save a scenario from the playground as JSON. Then, in Blockwave's source, on a machine with an NVIDIA GPU and nvcc:"}</p>
                <pre><code>{"recorder/record my.json"}</code></pre>
                <p>
                    {"Drop the result here. To record a kernel of your own, include "}<code>{"recorder/blockwave.cuh"}</code>
                    {". Results of cuda_scheduling_examiner open too: choose all of a run's files together."}
                </p>
            </>
        },
    )
}
