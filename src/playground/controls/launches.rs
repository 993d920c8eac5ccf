//! Several kernels and processes: adding, choosing, and where each is launched.

use blockwave_sim::Scenario;
use yew::prelude::*;

use super::{field, hint, picked, use_problem};
use crate::playground::editor::{Editor, EditorProps};
use crate::ui::{Choice, Field, Icon, Select, parse, swatch};

/// Picks the kernel that the knobs turn.
pub fn chooser(editor: &Editor) -> Html {
    let mut without = (*editor.scenario).clone();
    without.remove_kernel(editor.index);
    let name = |index: usize| editor.scenario.kernel_name(index);
    html! {
        <div class="kernel-chooser" role="group" aria-label="Kernel to edit" data-control="kernels">
            for index in 0..editor.scenario.kernels.len() {
                <button type="button" aria-pressed={(index == editor.index).to_string()} aria-label={format!("Kernel {}", name(index))}
                    onclick={editor.choose_kernel.reform(move |_| index)}>
                    {swatch(index)}<span>{name(index)}</span>
                </button>
            }
            {Icon::Close.button(format!("Remove kernel {}", name(editor.index)), editor.opens(without))}
        </div>
    }
}

pub fn settings(editor: &Editor) -> Html {
    let kernel = editor.kernel();
    let index = editor.index;
    let set_name = editor.set(move |scenario, text| {
        let before = Some(scenario.kernel_name(index));
        scenario.kernels[index].name = Some(text.trim().to_owned()).filter(|name| !name.is_empty());
        let name = scenario.kernel_name(index);
        let hosts = scenario
            .kernels
            .iter_mut()
            .filter_map(|it| it.host.as_mut());
        hosts
            .filter(|it| it.after == before)
            .for_each(|it| it.after = Some(name.clone()));
        let mut others = (0..scenario.kernels.len()).filter(|other| *other != index);
        match others.any(|other| scenario.kernel_name(other) == name) {
            true => Err(format!(
                "Another kernel is called “{name}”. Choose another name."
            )),
            false => Ok(()),
        }
    });
    let names: Vec<String> = (0..editor.scenario.processes.len())
        .map(|index| editor.scenario.process_name(index))
        .collect();
    let choices: Vec<Choice> = names
        .iter()
        .enumerate()
        .map(|(index, name)| Choice::new(index.to_string(), name.clone()))
        .collect();
    let set_process = editor.set_kernel(move |kernel, text| {
        picked(&names, text).map(|name| kernel.process = Some(name))
    });
    html! {
        <>
            <Field label="Kernel name" is_text=true value={kernel.name.clone().unwrap_or_default()} placeholder={editor.scenario.kernel_name(index)} set={set_name} />
            {field("Stream", kernel.stream, "", editor.set_kernel(|kernel, text| parse::whole(text, 0..=u32::MAX).map(|stream| kernel.stream = stream)))}
            <Field label="Priority" value={kernel.priority.to_string()} has_letters=true set={editor.set_kernel(|kernel, text| parse::integer(text).map(|priority| kernel.priority = priority))} />
            {field("Launched at", kernel.launch_us, "µs", editor.set_kernel(|kernel, text| parse::microseconds(text).map(|us| kernel.launch_us = us)))}
            {hint("A stream runs its kernels in order. Stream 0 is the default, and waits for all the others. The kernel with the lower priority number goes first.")}
            if choices.len() > 1 { <Select label="Process" {choices} value={editor.process_index().to_string()} set={set_process} /> }
        </>
    }
}

#[component]
pub fn Additions(EditorProps { editor }: &EditorProps) -> Html {
    let problem = use_problem(editor);
    let add = |label: &'static str, add: fn(&mut Scenario, usize) -> usize| {
        let (editor, problem) = (editor.clone(), problem.clone());
        let onclick = move |_| {
            problem.set(
                editor
                    .change(|scenario| editor.choose_kernel.emit(add(scenario, editor.index)))
                    .err(),
            )
        };
        html!(<button type="button" class="link" {onclick}>{Icon::Plus}{label}</button>)
    };
    html! {
        <div class="links" data-control="add">
            {add("Add a kernel", Scenario::add_kernel)}
            {add("Add a process", Scenario::add_process)}
            if let Some(problem) = &*problem { <p class="problem" role="alert">{problem}</p> }
        </div>
    }
}

pub fn rounds(editor: &Editor) -> Html {
    let (process, index) = (editor.process(), editor.process_index());
    let set_cpu = editor.set(move |scenario, text| {
        parse::microseconds(text)
            .map(|us| scenario.edit_process(index, |process| process.cpu_us = us))
    });
    let set_rounds = editor.set(move |scenario, text| {
        parse::whole(text, 1..=u32::MAX).map(|rounds| {
            scenario.edit_process(index, |process| {
                process.repeat = (rounds > 1).then_some(rounds)
            })
        })
    });
    html! {
        <>
            {field("CPU work", process.cpu_us, "µs", set_cpu)}
            {field("Rounds", process.repeat.unwrap_or(1), "", set_rounds)}
            {hint("In each round, this kernel's process works on the CPU, launches its kernels and waits for them.")}
        </>
    }
}
