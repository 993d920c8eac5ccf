//! Which GPU, how many SMs, and its limits and speed.

use blockwave_formats::typed;
use std::cmp::Reverse;

use blockwave_sim::gpu::{Capability, Gpu, MAX_SM_COUNT};
use blockwave_sim::scenario::{GpuSpec, Scheduler};
use yew::prelude::*;

use super::{hint, optional_field};
use crate::playground::editor::Editor;
use crate::ui::{Choice, Field, Knob, Select, Stops, parse};

type Figure = fn(&mut GpuSpec) -> &mut Option<u32>;

pub fn choice(editor: &Editor) -> Html {
    let gpu = &editor.gpu;
    let capability = |capability: Capability| {
        Choice::new(
            capability.to_string(),
            format!("Compute capability {capability}"),
        )
        .under("Any GPU of a generation")
    };
    let choices: Vec<Choice> = (presets().into_iter())
        .chain(Capability::all().into_iter().map(capability))
        .collect();
    let sm_count = gpu.sm_count;
    let set_gpu = editor.set(move |scenario, id| {
        scenario.gpu = match Gpu::preset(id) {
            Some(gpu) if gpu.is_classroom() => GpuSpec::default(),
            Some(_) => GpuSpec {
                preset: Some(id.to_owned()),
                ..GpuSpec::default()
            },
            None => GpuSpec {
                compute_capability: Some(id.to_owned()),
                sm_count: Some(sm_count),
                ..GpuSpec::default()
            },
        };
        Ok(())
    });
    html! {
        <div data-control="gpu">
            <Select label="GPU model" {choices} set={set_gpu} value={gpu.preset.map_or_else(|| gpu.capability.to_string(), str::to_owned)} />
        </div>
    }
}

/// The classroom's GPU, then today's from the newest, then the old ones.
pub fn presets() -> Vec<Choice> {
    let group = |gpu: &Gpu| match gpu.scheduler() {
        _ if gpu.is_classroom() => (0, "Invented, for sums by hand"),
        Scheduler::Dynamic if gpu.has_mps_percent() => (1, "Current GPUs"),
        Scheduler::Dynamic => (2, "Older GPUs"),
        _ => (3, "Before Fermi (2010), with another scheduler"),
    };
    let mut gpus = Gpu::presets();
    gpus.sort_by_key(|gpu| (group(gpu), Reverse(gpu.capability)));
    let choice = |gpu: &Gpu| Some(Choice::new(gpu.preset?, gpu.name.clone()).under(group(gpu).1));
    gpus.iter().filter_map(choice).collect()
}

pub fn sm_count(editor: &Editor) -> Html {
    let sm_count = editor.gpu.sm_count;
    let set = editor.set(|scenario, text| {
        scenario.gpu.sm_count = Some(parse::whole(text, 1..=MAX_SM_COUNT)?);
        Ok(())
    });
    html! {
        <div data-control="sms">
            <Knob label="SM count" slider_label="Number of SMs" text={sm_count.to_string()} value={f64::from(sm_count)}
                stops={Stops::doubling(MAX_SM_COUNT.into())} {set} />
            {hint("An SM (streaming multiprocessor) is one of the GPU's processors.")}
        </div>
    }
}

pub fn limits(editor: &Editor) -> Html {
    html!(<>{sm_limits(editor)}{speed(editor)}</>)
}

pub fn sm_limits(editor: &Editor) -> Html {
    let limits = &editor.gpu.limits;
    let rows: [(&'static str, u32, Figure); 5] = [
        ("Threads per SM", limits.threads_per_sm, |gpu| {
            &mut gpu.threads_per_sm
        }),
        ("Block cap per SM", limits.blocks_per_sm, |gpu| {
            &mut gpu.blocks_per_sm
        }),
        ("Registers per SM", limits.registers_per_sm, |gpu| {
            &mut gpu.registers_per_sm
        }),
        ("Shared bytes per SM", limits.shared_bytes_per_sm, |gpu| {
            &mut gpu.shared_bytes_per_sm
        }),
        ("Largest block", limits.threads_per_block, |gpu| {
            &mut gpu.threads_per_block
        }),
    ];
    let row = |(label, in_force, limit): (&'static str, u32, Figure)| {
        let set = editor.set(move |scenario, text| {
            *limit(&mut scenario.gpu) = parse::optional(text, parse::bytes)?;
            Ok(())
        });
        optional_field(
            label,
            *limit(&mut editor.scenario.gpu.clone()),
            in_force,
            set,
        )
    };
    html! {
        <>
            {for rows.into_iter().map(row)}
            {hint(format!("An empty field keeps the grey value, which is the limit of compute capability {}.", editor.gpu.capability))}
        </>
    }
}

fn speed(editor: &Editor) -> Html {
    let (gpu, spec) = (&editor.gpu, &editor.scenario.gpu);
    let set_bandwidth = editor.set(|scenario, text| {
        let gbs = |text: &str| typed::number(text).map_err(|error| error.to_string());
        scenario.gpu.bandwidth_gbs = parse::optional(text, gbs)?;
        Ok(())
    });
    let set = |figure: Figure, read: fn(&str) -> Result<u32, String>| {
        editor.set(move |scenario, text| {
            *figure(&mut scenario.gpu) = parse::optional(text, read)?;
            Ok(())
        })
    };
    let whole = |text: &str| parse::whole(text, 0..=u32::MAX);
    html! {
        <>
            <Field label="Bandwidth in GB/s" value={spec.bandwidth_gbs.map(|gbs| gbs.to_string()).unwrap_or_default()}
                placeholder={gpu.bandwidth_gb_s.to_string()} set={set_bandwidth} />
            {optional_field("Clock in MHz", spec.clock_mhz, gpu.clock_mhz, set(|gpu| &mut gpu.clock_mhz, whole))}
            {optional_field("Cores per SM", spec.cores_per_sm, gpu.cores_per_sm, set(|gpu| &mut gpu.cores_per_sm, whole))}
            {optional_field("L2 cache bytes", spec.l2_bytes, gpu.l2_bytes, set(|gpu| &mut gpu.l2_bytes, parse::bytes))}
            {hint("These four figures set how long a real kernel takes. CUDA's deviceQuery program prints them for your card.")}
        </>
    }
}
