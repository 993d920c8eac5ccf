//! What each process got, and how many copies of one are worth running.

use std::rc::Rc;

use blockwave_sim::figures;
use blockwave_sim::scenario::Sharing;
use blockwave_sim::tasks::{self, TaskRow};
use blockwave_sim::text::{decimal, duration, percent};
use blockwave_sim::{ProcessRun, Ps, Trace};
use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::run::{Run, use_simulation};
use crate::ui::{section, table};

const MOST_TASKS: u32 = 6;

/// `process` is the one whose kernel is being edited.
pub fn view(run: &Run, process: usize) -> Html {
    let has_several = run.processes().len() > 1;
    let cap = run
        .processes()
        .get(process)
        .and_then(|process| process.mps_percent)
        .filter(|percent| *percent < 100.0);
    let has_cpu_work = !run.cpu_spans(0).is_empty();
    html! {
        <>
            if has_several || cap.is_some() { {section("Sharing the GPU", shares(run, cap))} }
            if (has_several || has_cpu_work) && run.deadlock().is_none() { {section("How many tasks?", html!(<Tasks run={run.clone()} />))} }
        </>
    }
}

fn shares(trace: &Trace, cap: Option<f64>) -> Html {
    let row = |(index, process): (usize, &ProcessRun)| {
        let ends = trace
            .kernels()
            .iter()
            .filter(|kernel| kernel.process == index)
            .map(|kernel| kernel.end_ps);
        let end = ends
            .collect::<Option<Vec<_>>>()
            .and_then(|ends| ends.into_iter().max())
            .map_or("never".to_owned(), duration);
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
            if trace.processes().len() > 1 { {table(&["Process", "SMs", "Share", "Ends"], trace.processes().iter().enumerate().map(row))} }
            <p>{"On average "}<strong>{sm_use.value}</strong>{" of the SMs are in use, while nvidia-smi would print "}<strong>{smi.value}</strong>{"."}</p>
            if let Some(cap) = cap {
                <p class="hint">
                    {trace.gpu().mps_working(cap)}
                    if trace.gpu().has_mps_percent() { {" Which SMs they are is an illustration, and none is reserved."} }
                </p>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct TasksProps {
    run: Run,
}

/// What is known so far. The rows are simulated one after another, after the task on its own.
#[derive(Clone, Default)]
struct Tally {
    alone_ps: Option<Ps>,
    rows: Vec<TaskRow>,
}

#[component]
fn Tasks(TasksProps { run }: &TasksProps) -> Html {
    let state = use_state(|| (run.clone(), Tally::default()));
    let tally = if state.0 == *run {
        state.1.clone()
    } else {
        Tally::default()
    };
    let next = tally.alone_ps.map(|_| tally.rows.len() as u32 + 1);
    let scenario = use_memo((run.clone(), next), |(run, next)| match *next {
        None => Some(Rc::new(tasks::alone(run.scenario()))),
        Some(copies) => {
            (copies <= MOST_TASKS).then(|| Rc::new(tasks::with_copies(run.scenario(), copies)))
        }
    });
    let outcome = use_simulation((*scenario).clone());
    use_effect_with((outcome.current().cloned(), next), {
        let (run, mut tally) = (run.clone(), tally.clone());
        move |(finished, _)| {
            let next_row = finished.as_ref().map(|finished| {
                match tally.alone_ps {
                    Some(alone_ps) => tally.rows.push(TaskRow::new(finished, alone_ps)),
                    None => tally.alone_ps = Some(finished.end_ps()),
                }
                // A pause between rows lets the page paint.
                Timeout::new(0, move || state.set((run, tally)))
            });
            || drop(next_row)
        }
    });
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
            {table(&["Tasks", "At once", "In a row", "Gain", "Share"], tally.rows.iter().map(row))}
            if let Some(error) = &outcome.error { <p class="hint">{format!("More tasks can't be simulated: {error}")}</p> }
            <p class="hint">{format!(
                "Copies of {} run at once, against one after another, counting CPU work before the first block. The gain is in throughput; the share is the first copy's.",
                run.processes()[0].name
            )}</p>
            if run.sharing() == Sharing::Mps && run.scenario().kernels.iter().any(|kernel| kernel.work.is_none()) {
                <p class="aside-note">{"Blocks with a set time don't slow each other, so these gains are a best case. Real kernels share an SM's cores."}</p>
            }
        </div>
    }
}
