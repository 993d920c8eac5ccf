//! The file that PyTorch's profiler writes.

use blockwave_sim::scenario::Dim;
use serde::Deserialize;
use serde_json::Value;

use crate::paste::reading::Streams;
use crate::paste::{Details, Device, PastedKernel, Reading, Speed, Tool};

const SOURCE: &str = "PyTorch's profiler";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trace {
    #[serde(default)]
    device_properties: Vec<Properties>,
    trace_events: Vec<Event>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Properties {
    id: Option<u32>,
    name: Option<String>,
    compute_major: Option<u32>,
    compute_minor: Option<u32>,
    num_sms: Option<u32>,
}

/// Events of other kinds use the same names for values of other types.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    cat: Value,
    name: Value,
    ts: Value,
    dur: Value,
    args: Value,
}

/// Takes the trace out of the text, since its names would look like code.
pub(in crate::paste) fn read(source: &mut String, reading: &mut Reading) {
    let Some(key) = source.find("\"traceEvents\"") else {
        return;
    };
    let start = source[..key]
        .rfind("\n{")
        .or(source.find('{'))
        .unwrap_or(key);
    let mut values = serde_json::Deserializer::from_str(&source[start..]).into_iter();
    let (trace, end) = (values.next(), start + values.byte_offset());
    match trace {
        Some(Ok(trace)) => {
            add(trace, reading);
            source.replace_range(start..end, "\n");
        }
        Some(Err(error)) => reading.note(format!(
            "This trace is not whole, so it was not read: {error}."
        )),
        None => {}
    }
}

fn add(trace: Trace, reading: &mut Reading) {
    let ids: Vec<Option<u32>> = trace.device_properties.iter().map(|it| it.id).collect();
    for it in trace.device_properties {
        let device = Device {
            name: it.name,
            capability: it
                .compute_major
                .zip(it.compute_minor)
                .map(|(major, minor)| format!("{major}.{minor}")),
            sm_count: it.num_sms,
            ..Device::new(Tool::DeviceQuery)
        };
        reading.add_device(device, Speed::default(), SOURCE);
    }
    let mut launches = trace.trace_events;
    launches.retain(|it| {
        it.cat
            .as_str()
            .is_some_and(|cat| cat.eq_ignore_ascii_case("kernel"))
    });
    let start = |event: &Event| event.ts.as_f64().unwrap_or_default();
    launches.sort_by(|one, other| start(one).total_cmp(&start(other)));
    let mut streams = Streams::default();
    for Event {
        name, dur, args, ..
    } in launches
    {
        let whole = |key: &str| u32::try_from(args[key].as_u64()?).ok();
        let shape = |key: &str| Dim::from_axes(&Vec::deserialize(&args[key]).ok()?);
        let kernel = PastedKernel {
            device: ids.iter().position(|&id| id == whole("device")),
            registers: whole("registers per thread"),
            printed_shared_bytes: whole("shared memory"),
            dynamic_shared_bytes: whole("shared memory").map(|_| 0),
            blocks: shape("grid"),
            threads: shape("block"),
            ..PastedKernel::new(Tool::NsightCompute, name.as_str())
        };
        if kernel.printed_shared_bytes > Some(0) {
            reading.note("PyTorch's profiler gives only the sum of static and dynamic shared memory. It is listed as static.");
        }
        let stream = whole("stream").map(|id| streams.number_of_profiled(id));
        reading.add_kernel(
            kernel,
            Details {
                stream,
                duration_us: dur.as_f64(),
                ..Details::of(SOURCE)
            },
        );
    }
    if reading.paste.kernels.is_empty() {
        reading.note("This trace has no kernels. Record it with ProfilerActivity.CUDA.");
    }
}
