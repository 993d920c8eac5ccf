//! The program's times as an argument, a constant or the GPU changes.

use std::rc::Rc;

use blockwave_formats::project::{Knob, Project};
use blockwave_formats::typed;
use blockwave_scene::plot::{self, Axis, Curve};
use blockwave_scene::{Ink, Tone};
use blockwave_sim::text::{count, decimal, duration};
use blockwave_state::Shared;
use blockwave_state::work::{Varied, Varying};
use yew::prelude::*;

use crate::ui::{Canvas, Choice, Entry, Field, Picture, Select, table, with_code};
use crate::work::use_stoppable_job;

const MOST_VALUES: usize = 16;
const MOST_CURVES: usize = 6;

#[derive(Properties, PartialEq)]
pub struct SweepProps {
    pub project: Rc<Project>,
}

/// One press of the button.
struct Order {
    project: Rc<Project>,
    knob: Knob,
    runs: Vec<(u64, Project)>,
}

fn runs(project: &Project, knob: &Knob, text: &str) -> Result<Vec<(u64, Project)>, String> {
    let mut values = Vec::new();
    for number in typed::number_list(text).map_err(|error| error.to_string())? {
        let is_whole = number >= 0.0 && number.fract() == 0.0;
        values.push(
            is_whole
                .then_some(number as u64)
                .ok_or("Enter whole numbers, such as 128, 256, 512.")?,
        );
    }
    values.sort_unstable();
    values.dedup();
    if !(1..=MOST_VALUES).contains(&values.len()) {
        return Err(format!(
            "Enter from 1 to {MOST_VALUES} values, such as 128, 256, 512."
        ));
    }
    let run = |value| {
        Ok((
            value,
            project
                .with(knob, value)
                .map_err(|error| error.to_string())?,
        ))
    };
    values.into_iter().map(run).collect()
}

#[component]
pub fn Sweep(SweepProps { project }: &SweepProps) -> Html {
    let (label, typed) = (use_state_eq(String::new), use_state_eq(|| None::<String>));
    let (order, problem) = (
        use_state(|| None::<Shared<Order>>),
        use_state_eq(|| None::<String>),
    );
    let knobs = use_memo(project.clone(), |project| project.knobs());
    let (knob, suggested) = knobs
        .iter()
        .find(|it| it.0.label() == *label)
        .unwrap_or(&knobs[0]);
    let suggested = || {
        suggested
            .iter()
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let text = (*typed).clone().unwrap_or_else(suggested);
    let current = (*order).clone().filter(|order| order.project == *project);
    let (job, under_way) = use_stoppable_job(
        "Running the program with each value",
        current.clone(),
        |order, _| order.as_ref().map(|order| Varying::new(order.runs.clone())),
    );
    let set_knob = {
        let (label, typed) = (label.clone(), typed.clone());
        move |entry: Entry| {
            label.set(entry.text);
            typed.set(None);
            Ok(())
        }
    };
    let set_values = move |entry: Entry| {
        typed.set(Some(entry.text));
        Ok(())
    };
    let onsubmit = {
        let (project, knob, text, problem) =
            (project.clone(), knob.clone(), text.clone(), problem.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let (project, knob, runs) =
                (project.clone(), knob.clone(), runs(&project, &knob, &text));
            problem.set(
                runs.map(|runs| {
                    order.set(Some(
                        Order {
                            project,
                            knob,
                            runs,
                        }
                        .into(),
                    ))
                })
                .err(),
            );
        }
    };
    let choices: Vec<Choice> = knobs
        .iter()
        .map(|it| Choice::new(it.0.label(), it.0.label()))
        .collect();
    html! {
        <div class="card why" tabindex="0" role="group" aria-label="Sweep">
            <form class="code-bar" {onsubmit}>
                <Select label="Vary" {choices} value={knob.label()} set={set_knob} />
                <Field label="Values" value={text} placeholder="128, 256, 512" is_text=true set={set_values} />
                <button type="submit">{"Run the sweep"}</button>
                if let Some(problem) = &*problem { <p class="problem" role="alert">{problem}</p> }
            </form>
            <div class="contents">{under_way}</div>
            if let Some((job, order)) = job.zip(current) {
                {results(&order.knob, &job.work())}
            } else {
                <p class="hint">{"A sweep runs the whole program once for each value, and plots the time of each kernel. You can vary an argument, a #define, a constant or the GPU."}</p>
            }
        </div>
    }
}

fn results(knob: &Knob, work: &Varying) -> Html {
    let names: Vec<String> = work.names().into_iter().take(MOST_CURVES).collect();
    let time =
        |point: &Varied, name: &String| point.times.iter().find(|it| it.0 == *name).map(|it| it.1);
    let curve = |(position, name): (usize, &String)| Curve {
        name: name.clone(),
        points: (work.points.iter())
            .filter_map(|point| Some([point.value as f64, time(point, name)? as f64]))
            .collect(),
        ink: Ink::series(position, Tone::Strong),
        has_markers: true,
    };
    let curves: Vec<Curve> = names.iter().enumerate().map(curve).collect();
    let axes = [
        Axis {
            title: knob.label(),
            words: |value| decimal(value, 0),
            base: 2.0,
        },
        Axis {
            title: "Time".to_owned(),
            words: |time_ps| duration(time_ps as u64),
            base: 10.0,
        },
    ];
    let still = Picture::new(move |size| plot::draw(&axes, &curves, size));
    let row = |point: &Varied| {
        let times = names
            .iter()
            .map(|name| time(point, name).map_or("–".to_owned(), duration));
        std::iter::once(count(point.value)).chain(times).collect()
    };
    let label = knob.label();
    let headings: Vec<&str> = std::iter::once(&label)
        .chain(&names)
        .map(String::as_str)
        .collect();
    let remarks = work
        .points
        .iter()
        .filter_map(|point| Some((point.value, point.remark.as_ref()?)));
    html! {
        <div class="fold">
            <div class="contents">
                if !names.is_empty() { <div class="plot"><Canvas name="Times of the sweep" description="The table below has the same times." {still} /></div> }
            </div>
            {table(&headings, work.points.iter().map(row))}
            for (value, remark) in remarks { <p class="fault"><span><strong>{format!("With {}: ", count(value))}</strong>{with_code(remark)}</span></p> }
        </div>
    }
}
