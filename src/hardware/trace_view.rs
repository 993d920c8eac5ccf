//! A profiler's trace: its measured timeline, and its kernels ranked by what their tails may cost.

use blockwave_formats::profiled::{Group, MEASURED_AND_SIMULATED, Tails, Traced};
use blockwave_sim::gpu::{Gpu, MAX_SM_COUNT};
use blockwave_sim::scenario::GpuSpec;
use blockwave_sim::text::{bytes, count, plural};
use blockwave_state::{Action, Prepared, Shared};
use blockwave_words::schedule::measured_summary;
use yew::prelude::*;

use crate::playground::gpu_choices;
use crate::route::{Route, use_route};
use crate::run::ScheduleView;
use crate::ui::{Choice, Entry, Field, Select, parse, section, sets, stores};

const ROWS_AT_A_TIME: usize = 50;

#[derive(Properties, PartialEq)]
pub(super) struct TraceViewProps {
    pub traced: Shared<Traced>,
    pub title: String,
    pub notice: Html,
}

#[component]
pub(super) fn TraceView(
    TraceViewProps {
        traced,
        title,
        notice,
    }: &TraceViewProps,
) -> Html {
    let route = use_route();
    let own = use_memo(traced.clone(), |it| {
        (
            it.gpu(),
            measured_summary(&it.schedule),
            Shared::from(it.schedule.clone()),
        )
    });
    let ((own_spec, doubt), summary, schedule) = &*own;
    let chosen_spec = use_state_eq(|| None::<GpuSpec>);
    let spec = (*chosen_spec).clone().or(own_spec.clone());
    let tails = use_memo((traced.clone(), spec.clone()), |(traced, spec)| {
        Tails::new(traced, spec.clone()?).ok()
    });
    let picked = use_state_eq(|| None::<usize>);
    let sought = use_state_eq(|| None);
    let rows = use_state_eq(|| ROWS_AT_A_TIME);
    let launch =
        picked.or(Option::as_ref(&tails).and_then(|it| Some(it.costliest(it.groups.first()?))));
    let row = |tails: &Tails, group: &Group| {
        let costliest = tails.costliest(group);
        let (found, picked, sought) = (&traced.launches[costliest], picked.clone(), sought.clone());
        let task = found.task;
        let onclick = move |_| {
            picked.set(Some(costliest));
            sought.set(Some(task));
        };
        let is_current = launch.is_some_and(|it| group.launches.binary_search(&it).is_ok());
        html! {
            <tr aria-current={is_current.then_some("true")}>
                <th scope="row"><button type="button" class="link" {onclick}>{&*found.short_name}</button></th>
                for cell in tails.cells(group) { <td>{cell}</td> }
            </tr>
        }
    };
    html! {
        <>
            <div class="stage traced">
                {notice.clone()}
                <div class="headline">
                    <h2 class="title">{title}</h2>
                    <p role="status">{summary}{" "}{Option::as_ref(&tails).map(Tails::summary)}</p>
                </div>
                <ScheduleView schedule={schedule.clone()} on_launch={stores(&picked).reform(Some)} sought={*sought} />
                if let Some(tails) = &*tails {
                    <div class="card ranking">
                        <div class="table-scroll" tabindex="0" role="group" aria-label="Kernels, by their possible loss">
                            <table>
                                <thead><tr><th scope="col">{"Kernel"}</th>for heading in Tails::HEADINGS { <th scope="col">{heading}</th> }</tr></thead>
                                <tbody>{for tails.groups.iter().take(*rows).map(|group| row(tails, group))}</tbody>
                            </table>
                            if tails.groups.len() > *rows { <button type="button" onclick={sets(&rows, *rows + ROWS_AT_A_TIME)}>{"Show more kernels"}</button> }
                        </div>
                    </div>
                } else {
                    <p>{"Choose the GPU that it ran on, to see how full each launch made it."}</p>
                }
            </div>
            <aside class="inspector" aria-label="Explanation">
                if let Some((tails, launch)) = Option::as_ref(&tails).zip(launch) { {one_launch(traced, tails, launch, &route)} }
                {section("The GPU", html!(<div>{gpu(spec, &chosen_spec)} if let Some(doubt) = doubt { <p class="hint">{doubt}</p> }</div>))}
                {section("Measured and worked out", html!(<div><p>{MEASURED_AND_SIMULATED}</p> for note in &traced.notes { <p class="hint">{note}</p> }</div>))}
            </aside>
        </>
    }
}

fn one_launch(traced: &Traced, tails: &Tails, position: usize, route: &Route) -> Html {
    let launch = &traced.launches[position];
    let registers = launch
        .registers
        .map_or("an unknown number of registers".to_owned(), |it| {
            plural(it, "register")
        });
    let about = if launch.static_shared_bytes.is_some() {
        ""
    } else {
        "about "
    };
    let open = tails.scenario(traced, position).map(|it| {
        route.does(Action::OpenRuns {
            scenario: Prepared::from(it),
            pinned: None,
        })
    });
    let group = tails
        .groups
        .iter()
        .find(|it| it.launches.binary_search(&position).is_ok());
    let alike = group.map_or(1, |it| it.launches.len());
    let body = html! {
        <div>
            <p><code>{&*launch.short_name}{" "}{launch.shape()}</code></p>
            <p>{format!("A thread has {registers}, and a block has {about}{} of shared memory.", bytes(launch.rough_shared_bytes))}</p>
            <p>{tails.working(traced, position)}</p>
            if alike > 1 { <p class="hint">{format!("Its row in the table adds up {} launches like this one.", count(alike as u64))}</p> }
            if let Some(onclick) = open { <div class="links"><button type="button" class="link" {onclick}>{"Open it in the playground"}</button></div> }
            if let Some(name) = launch.name.as_ref().filter(|name| **name != launch.short_name) {
                <details><summary>{"Its full name"}</summary><p class="hint">{&**name}</p></details>
            }
        </div>
    };
    section(
        format!(
            "Launch {} of {}",
            count(position as u64 + 1),
            count(traced.launches.len() as u64)
        ),
        body,
    )
}

fn gpu(spec: Option<GpuSpec>, chosen: &UseStateHandle<Option<GpuSpec>>) -> Html {
    let gpu = spec.as_ref().and_then(|spec| Gpu::from_spec(spec).ok());
    let value = gpu.as_ref().and_then(|gpu| gpu.preset).unwrap_or_default();
    let unlisted = value.is_empty().then(|| {
        Choice::new(
            "",
            gpu.as_ref()
                .map_or("Choose one".to_owned(), |gpu| gpu.name.clone()),
        )
    });
    let choices: Vec<Choice> = unlisted.into_iter().chain(gpu_choices()).collect();
    let (choose, recount) = (chosen.setter(), chosen.setter());
    let set = move |entry: Entry| {
        choose.set((!entry.text.is_empty()).then(|| GpuSpec {
            preset: Some(entry.text),
            ..GpuSpec::default()
        }));
        Ok(())
    };
    let set_sms = move |entry: Entry| {
        let sm_count = Some(parse::whole(&entry.text, 1..=MAX_SM_COUNT)?);
        recount.set(spec.clone().map(|spec| GpuSpec { sm_count, ..spec }));
        Ok(())
    };
    html! {
        <>
            <Select label="GPU model" {choices} {value} {set} />
            if let Some(gpu) = gpu { <Field label="Its SMs" value={gpu.sm_count.to_string()} set={set_sms} /> }
        </>
    }
}
