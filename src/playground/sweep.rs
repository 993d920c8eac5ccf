//! The Sweep view: one figure plotted against one knob. Picking a point loads it.

use blockwave_formats::export;
use blockwave_scene::Target;
use blockwave_sim::measured;
use blockwave_sim::sweep::{Axis, Knob, Metric, Outcome, Sweep};
use blockwave_state::work::Job;
use blockwave_state::{Action, Shared};
use yew::prelude::*;

use super::editor::{Editor, EditorProps};
use crate::route::{use_route, use_scratch};
use crate::run::View;
use crate::ui::{Canvas, Gesture, Picture, Pointer, files, select_one, sets};
use crate::work::use_job;

const KEYS: &str = "Left and Right pick a point, and Enter loads it.";

#[derive(Properties, PartialEq)]
struct PlotProps {
    editor: Editor,
    job: Shared<Job<Sweep>>,
    /// Changes whenever the job has more to show.
    progress: (usize, bool),
    metric: Metric,
}

/// Nothing is simulated until it is shown.
pub fn view(editor: &Editor) -> View {
    View {
        name: "Sweep",
        body: html!(<SweepView editor={editor.clone()} />),
    }
}

#[component]
fn SweepView(EditorProps { editor }: &EditorProps) -> Html {
    let (route, bench) = (use_route(), use_scratch().bench);
    let axes: Vec<Axis> = Axis::all()
        .filter(|axis| axis.applies(&editor.scenario, &editor.gpu))
        .collect();
    let axis = Some(bench.swept_axis)
        .filter(|axis| axes.contains(axis))
        .unwrap_or(axes[0]);
    let (swept, metric) = (
        (editor.scenario.clone(), editor.index, axis),
        bench.plotted_metric,
    );
    let job = use_job(swept, |(scenario, kernel, axis), earlier| {
        let mut sweep = Sweep::along(scenario, *kernel, *axis, None).ok()?;
        if let Some(earlier) = earlier {
            sweep.reuse(earlier);
        }
        Some(sweep)
    });
    let Some(job) = job else {
        return Html::default();
    };
    let sweep = job.work();
    let simulated = sweep
        .points()
        .iter()
        .filter(|point| point.outcome.is_some());
    let save = {
        let job = job.clone();
        let name = files::name(&format!("sweep {}", axis.id()), "csv");
        move |_| files::save(&name, "text/csv", export::sweep_csv(&job.work()).as_bytes())
    };
    let timed = measured::nearest(&editor.scenario)
        .filter(|_| matches!(axis, Axis::Knob(Knob::Threads | Knob::MpsPercent)));
    html! {
        <div class="sweep" data-control="sweep" aria-busy={(!sweep.is_done()).to_string()}>
            <div class="sweep-bar">
                {select_one("Plot", &Metric::ALL, Metric::label, metric, route.acts(Action::PlotMetric))}
                {select_one("against", &axes, Axis::label, axis, route.acts(Action::SweepAxis))}
                if sweep.is_done() {
                    <button type="button" class="link" onclick={save}>{"Save as CSV"}</button>
                } else {
                    <progress value={sweep.progress().to_string()} aria-label="Sweep progress" />
                }
            </div>
            <Plot editor={editor.clone()} job={job.clone()} progress={(simulated.count(), sweep.is_done())} {metric} />
            <p class="hint sweep-reading">
                if sweep.is_done() { {sweep.describe(metric)}{" Pick a point to load it. "} } else { {"Simulating each point… "} }
                if let Some(scenario) = timed {
                    <button type="button" class="link" onclick={editor.opens(scenario)}>{"Use a size that was timed on this GPU"}</button>
                }
            </p>
        </div>
    }
}

#[component]
fn Plot(props: &PlotProps) -> Html {
    let (job, metric) = (&props.job, props.metric);
    let sweep = job.work();
    let pointer = use_state_eq(|| None::<usize>);
    let pointed = pointer.filter(|position| *position < sweep.points().len());
    let picture = use_memo((job.clone(), props.progress, metric, pointed), |_| {
        let job = job.clone();
        Picture::new(move |size| blockwave_scene::sweep::draw(&job.work(), metric, pointed, size))
    });
    let load = {
        let (job, editor) = (job.clone(), props.editor.clone());
        Callback::from(move |position: usize| {
            let point = job.work().points().get(position).cloned();
            if let Some(point) =
                point.filter(|point| !matches!(point.outcome, Some(Outcome::NotSimulated(_))))
            {
                // A point that can't be used says so itself, once it has been tried.
                let _ = editor.change(|scenario| *scenario = point.scenario);
            }
        })
    };
    let on_pointer = {
        let (pointer, load) = (pointer.clone(), load.clone());
        move |event: Pointer| match (event.gesture, event.target) {
            (Gesture::Click, Some(Target::Point(position))) => load.emit(position),
            (Gesture::Move, Some(Target::Point(position))) => pointer.set(Some(position)),
            (Gesture::Move, _) => pointer.set(None),
            _ => {}
        }
    };
    let on_key = {
        let (pointer, last) = (pointer.clone(), sweep.points().len().saturating_sub(1));
        let from = pointed.or(sweep.current()).unwrap_or(0);
        Callback::from(move |event: KeyboardEvent| {
            match event.key().as_str() {
                "ArrowLeft" => pointer.set(Some(from.saturating_sub(1))),
                "ArrowRight" => pointer.set(Some(last.min(from + 1))),
                "Home" => pointer.set(Some(0)),
                "End" => pointer.set(Some(last)),
                "Enter" => load.emit(from),
                _ => return,
            }
            event.prevent_default();
        })
    };
    let spoken = pointed.map(|position| sweep.describe_point(&sweep.points()[position], metric));
    html! {
        <div class="pane" onpointerleave={sets(&pointer, None)} onfocusout={sets(&pointer, None)}>
            <Canvas name="Sweep" description={description(&sweep, metric)} still={(*picture).clone()} {on_pointer} {on_key} />
            <p class="unseen" aria-live="polite">{spoken}</p>
        </div>
    }
}

fn description(sweep: &Sweep, metric: Metric) -> String {
    let points: Vec<String> = sweep
        .points()
        .iter()
        .map(|point| sweep.describe_point(point, metric))
        .collect();
    format!(
        "{} against {}. {KEYS} {}.",
        metric.label(),
        sweep.axis().label(),
        points.join("; ")
    )
}
