//! The host's part in a kernel: its copies, chunks, streams and waits.

use blockwave_scenario::host::MOST_CHUNKS;
use blockwave_sim::scenario::{Host, Kernel, Work};
use yew::prelude::*;

use super::{field, hint, picked, use_problem};
use crate::playground::editor::{Editor, EditorProps};
use crate::ui::{Choice, Knob, Select, Setter, Stops, Switch, parse};

const MEGABYTE: f64 = 1e6;
/// For blocks with a set time. On the classroom GPU it takes 400 µs.
const USUAL_BYTES: u64 = 4_000_000;
const FLOAT_BYTES: u64 = 4;
const MOST_ON_A_SLIDER: u64 = 32;

pub fn view(editor: &Editor) -> Html {
    html!(<Copies editor={editor.clone()} />)
}

#[component]
fn Copies(EditorProps { editor }: &EditorProps) -> Html {
    let problem = use_problem(editor);
    let switch = |label: &'static str, is_on: bool, change: fn(&mut Kernel, bool)| {
        let (editor, problem) = (editor.clone(), problem.clone());
        let on_switch = move |is_on| {
            problem.set(
                editor
                    .change(|it| change(&mut it.kernels[editor.index], is_on))
                    .err(),
            )
        };
        html!(<Switch {label} {is_on} {on_switch} />)
    };
    let host = editor.kernel().host.as_ref();
    html! {
        <>
            {switch("Copy data in and out", host.is_some(), |kernel, is_on| kernel.host = is_on.then(|| usual(kernel)))}
            if let Some(host) = host {
                {amount(editor, "Copied to the GPU", host.to_gpu_bytes, |host| &mut host.to_gpu_bytes)}
                {amount(editor, "Copied back", host.to_host_bytes, |host| &mut host.to_host_bytes)}
                {knob(editor, ["Chunks", "Number of chunks"], host.chunks, |host| &mut host.chunks)}
                {knob(editor, ["Streams", "Number of streams"], host.streams, |host| &mut host.streams)}
                {hint("The work is split into chunks, which go to the streams in turn. One stream can copy while another computes.")}
                {switch("Pinned memory", !host.pageable, |kernel, is_on| own(kernel).pageable = !is_on)}
                {hint("Pinned memory comes from cudaMallocHost. Memory from malloc is pageable: it is slower to copy, and the host must wait for it.")}
                <details>
                    <summary>{"Waits and graphs"}</summary>
                    {amount(editor, "Cleared first", host.memset_bytes, |host| &mut host.memset_bytes)}
                    {after(editor, host)}
                    {switch("Non-blocking streams", host.non_blocking, |kernel, is_on| own(kernel).non_blocking = is_on)}
                    {switch("Launch it all as a graph", host.graph, |kernel, is_on| own(kernel).graph = is_on)}
                    {switch("The host waits afterwards", host.synchronise, |kernel, is_on| own(kernel).synchronise = is_on)}
                </details>
            } else {
                {hint("A real program copies its data to the GPU, and the results back. That often takes longer than the kernel.")}
            }
            if let Some(problem) = &*problem { <p class="problem" role="alert">{problem}</p> }
        </>
    }
}

/// A built-in kernel copies its own arrays of floats.
fn usual(kernel: &Kernel) -> Host {
    let array_bytes = kernel
        .work
        .as_ref()
        .and_then(Work::elements)
        .map_or(USUAL_BYTES, |it| it.saturating_mul(FLOAT_BYTES));
    let inputs = match kernel.work {
        Some(Work::VectorAdd { .. } | Work::Matmul { .. }) => 2,
        _ => 1,
    };
    let mut host = Host::default();
    (host.to_gpu_bytes, host.to_host_bytes) = (array_bytes.saturating_mul(inputs), array_bytes);
    host
}

fn own(kernel: &mut Kernel) -> &mut Host {
    kernel.host.get_or_insert_default()
}

fn amount(
    editor: &Editor,
    label: &'static str,
    bytes: u64,
    part: fn(&mut Host) -> &mut u64,
) -> Html {
    let set: Setter = editor
        .set_kernel(move |kernel, text| parse::data_bytes(text).map(|it| *part(own(kernel)) = it));
    field(label, bytes as f64 / MEGABYTE, "MB", set)
}

fn knob(
    editor: &Editor,
    [label, slider_label]: [&'static str; 2],
    value: Option<u32>,
    part: fn(&mut Host) -> &mut Option<u32>,
) -> Html {
    let value = value.unwrap_or(1);
    let set = editor.set_kernel(move |kernel, text| {
        parse::whole(text, 1..=MOST_CHUNKS).map(|it| *part(own(kernel)) = (it > 1).then_some(it))
    });
    html!(<Knob {label} {slider_label} text={value.to_string()} value={f64::from(value)} stops={Stops::new(1..=MOST_ON_A_SLIDER)} {set} />)
}

fn after(editor: &Editor, host: &Host) -> Html {
    let earlier = (0..editor.index).map(|index| Some(editor.scenario.kernel_name(index)));
    let names: Vec<Option<String>> = std::iter::once(None).chain(earlier).collect();
    let choice = |(index, name): (usize, &Option<String>)| {
        Choice::new(
            index.to_string(),
            name.clone().unwrap_or("No kernel".to_owned()),
        )
    };
    let choices: Vec<Choice> = names.iter().enumerate().map(choice).collect();
    let value = names
        .iter()
        .position(|name| *name == host.after)
        .unwrap_or(0)
        .to_string();
    let set = editor
        .set_kernel(move |kernel, text| picked(&names, text).map(|name| own(kernel).after = name));
    html!(if editor.index > 0 { <Select label="Wait by an event for" {choices} {value} {set} /> })
}
