//! What each process got, and how many copies of one are worth running.

use blockwave_sim::figures;
use blockwave_sim::scenario::Sharing;
use blockwave_sim::tasks::TaskRow;
use blockwave_sim::text::{decimal, duration, percent};
use blockwave_sim::{ProcessRun, Trace};
use blockwave_state::Run;
use blockwave_state::work::TaskTable;
use blockwave_trace::Reasons;
use yew::prelude::*;

use crate::ui::{section, table};
use crate::work::use_job;

const MOST_TASKS: usize = 6;

/// `process` is the one whose kernel is being edited.
pub fn view(run: &Run, process: usize) -> Html {
    let has_several = run.processes().len() > 1;
    let cap = run
        .processes()
        .get(process)
        .and_then(|process| process.mps_percent)
        .filter(|percent| *percent < 100.0);
    let reserved = run.processes().get(process).and_then(|own| {
        Some(
            Reasons(run)
                .partition(process)?
                .working(run.gpu(), own.sm_count),
        )
    });
    html! {
        <>
            if has_several || cap.is_some() || reserved.is_some() { {section("Sharing the GPU", shares(run, cap, reserved))} }
            if (has_several || run.has_cpu_work()) && Reasons(run).partition(0).is_none() && run.deadlock().is_none() && !run.scenario().is_empty_process(0) { {section("How many tasks?", html!(<Tasks run={run.clone()} />))} }
        </>
    }
}

fn shares(trace: &Trace, cap: Option<f64>, reserved: Option<String>) -> Html {
    let row = |(index, process): (usize, &ProcessRun)| {
        let ends = trace
            .kernels()
            .iter()
            .filter(|kernel| kernel.process == index)
            .map(|kernel| kernel.end_ps);
        let end = ends
            .collect::<Option<Vec<_>>>()
            .map_or("never".to_owned(), |ends| {
                (ends.into_iter().max()).map_or("no kernel".to_owned(), duration)
            });
        vec![
            process.name.clone(),
            process.sm_count.to_string(),
            percent(trace.process_share(index)),
            end,
        ]
    };
    let [sm_use, smi] = figures::sharing(trace);
    html! {
        <div data-control="shares">
            if trace.processes().len() > 1 {
                {table(&["Process", "SMs allowed", "Share", "Ends at"], trace.processes().iter().enumerate().map(row))}
                <p class="hint">{match trace.turns().is_empty() {
                    true => "The share is a process's part of all the room on SMs that blocks used during the run.",
                    false => "The share is a process's part of all the time in which any process had the GPU.",
                }}</p>
            }
            <p>{"On average "}<strong>{sm_use.value}</strong>{" of the SMs are in use, while nvidia-smi would print "}<strong>{smi.value}</strong>{"."}</p>
            if let Some(working) = reserved { <p class="hint">{working}</p> }
            if let Some(cap) = cap {
                <p class="hint">
                    {trace.gpu().mps_working(cap)}
                    if trace.gpu().has_mps_percent() { {" A real GPU may choose other SMs than the picture shows. Other programs may use those SMs too."} }
                </p>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct TasksProps {
    run: Run,
}

#[component]
fn Tasks(TasksProps { run }: &TasksProps) -> Html {
    let job = use_job(run.clone(), |run, _| {
        Some(TaskTable::new(run.scenario(), MOST_TASKS))
    });
    let Some(job) = job else {
        return Html::default();
    };
    let tasks = job.work();
    let row = |row: &TaskRow| {
        let gain = format!("{}×", decimal(row.throughput, 2));
        vec![
            row.tasks.to_string(),
            duration(row.total_ps),
            duration(row.serial_ps),
            gain,
            percent(row.shares[0]),
        ]
    };
    html! {
        <div data-control="tasks">
            {table(&["Tasks", "At once", "In a row", "Gain", "Share"], tasks.rows().iter().map(row))}
            if let Some(error) = tasks.error() { <p class="hint">{format!("More tasks can't be simulated: {error}")}</p> }
            <p class="hint">{format!(
                "Each task is a copy of {}. The table compares running them at once with running them in a row, from t = 0. The gain says how many times faster the work gets done. The share is the part of the GPU that the first copy gets.",
                run.processes()[0].name
            )}</p>
            if run.sharing() == Sharing::Mps && run.scenario().kernels.iter().any(|kernel| kernel.work.is_none()) {
                <p class="aside-note">{"Blocks with a set time don't slow each other, so these gains are a best case. Real kernels share an SM's cores."}</p>
            }
        </div>
    }
}
