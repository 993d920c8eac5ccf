//! The MPS percentage, and how several processes share the GPU.

use blockwave_scenario::Way;
use blockwave_sim::Scenario;
use blockwave_sim::text::plural;
use yew::prelude::*;

use super::{hint, picked};
use crate::playground::editor::Editor;
use crate::ui::{Choice, Knob, Select, Stops, parse};

pub fn percentage(editor: &Editor, is_revealed: bool) -> Html {
    let (gpu, process, index) = (&editor.gpu, editor.process(), editor.process_index());
    let has_several = editor.scenario.processes.len() > 1;
    let percent = process.mps_percent.unwrap_or(100.0);
    let set = editor.set(move |scenario, text| {
        parse::percent(text).map(|percent| scenario.set_mps_percent(index, percent))
    });
    let who = if has_several {
        format!("process “{}”", editor.scenario.process_name(index))
    } else {
        "this program".to_owned()
    };
    let words = if !gpu.has_mps_percent() {
        format!(
            "MPS (Multi-Process Service) has percentages from compute capability 7.0. This GPU has {}, so the knob does nothing.",
            gpu.capability
        )
    } else if Way::of(&editor.scenario).reserves_sms() {
        "MPS (Multi-Process Service) is off while SMs are reserved. A percentage below 100 turns it on instead.".to_owned()
    } else if has_several && Way::of(&editor.scenario) == Way::TimeSlice {
        "MPS (Multi-Process Service) is off while processes take turns. A percentage below 100 turns it on.".to_owned()
    } else if is_revealed && percent < 100.0 {
        format!(
            "MPS (Multi-Process Service) lets {who} use up to {} of {}. Other programs may use them too.",
            gpu.mps_sm_count(percent),
            plural(gpu.sm_count, "SM")
        )
    } else {
        format!("On Linux, MPS (Multi-Process Service) can limit {who} to part of the GPU.")
    };
    html! {
        <div data-control="mps">
            <Knob label="MPS percentage" slider_label="MPS cap" text={percent.to_string()} value={percent} stops={Stops::new(1..=100)} {set} />
            {hint(words)}
        </div>
    }
}

fn empty_processes(editor: &Editor) -> Html {
    let scenario = &editor.scenario;
    let offer = |index: usize| {
        let (name, mut without) = (scenario.process_name(index), Scenario::clone(scenario));
        without.remove_process(index);
        html! {
            <p class="hint">
                {format!("Process “{name}” has no kernel. ")}
                <button type="button" class="link" onclick={editor.opens(without)}>{format!("Remove {name}")}</button>
            </p>
        }
    };
    let processes = 0..scenario.processes.len();
    (processes
        .filter(|index| scenario.is_empty_process(*index))
        .map(offer))
    .collect()
}

pub fn mode(editor: &Editor) -> Html {
    if editor.scenario.processes.len() < 2 {
        return Html::default();
    }
    let choices: Vec<Choice> = Way::ALL
        .iter()
        .enumerate()
        .map(|(index, mode)| Choice::new(index.to_string(), mode.label()))
        .collect();
    let current = Way::ALL
        .iter()
        .position(|mode| *mode == Way::of(&editor.scenario))
        .unwrap_or(0);
    let set = editor.set(|scenario, text| picked(&Way::ALL, text).map(|way| way.apply(scenario)));
    html! {
        <div data-control="sharing">
            <Select label="Share by" {choices} value={current.to_string()} {set} />
            {empty_processes(editor)}
        </div>
    }
}
