//! The file that PyTorch's profiler writes, read an event at a time.

use blockwave_sim::scenario::Dim;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Launch;
use super::collector::{Collector, When};
use crate::FormatError;
use crate::paste::{Device, Tool};

pub(crate) const SOURCE: &str = "PyTorch's profiler";
pub(crate) const EVENTS_KEY: &str = "\"traceEvents\"";

/// A place in the trace's outer object.
pub(crate) struct Walk {
    pub at: usize,
    is_in_events: bool,
    has_events: bool,
    device_ids: Vec<Option<u32>>,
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
struct Event<'a> {
    #[serde(borrow)]
    cat: Option<&'a RawValue>,
    name: Option<&'a RawValue>,
    ts: Option<&'a RawValue>,
    dur: Option<&'a RawValue>,
    args: Option<&'a RawValue>,
}

impl Walk {
    /// `start` is where the opening brace stands.
    pub fn new(start: usize) -> Self {
        Self {
            at: start + 1,
            is_in_events: false,
            has_events: false,
            device_ids: Vec::new(),
        }
    }

    /// Finds the trace among other text.
    pub fn start_in(text: &str) -> Option<usize> {
        let before = &text[..text.find(EVENTS_KEY)?];
        let on_its_own_line = before.rfind("\n{").map(|it| it + 1);
        Some(on_its_own_line.or(before.find('{')).unwrap_or(before.len()))
    }

    /// Reads one more event or field, and says whether there was one.
    pub fn step(&mut self, text: &str, found: &mut Collector) -> Result<bool, FormatError> {
        self.take(text, ',');
        if self.is_in_events {
            match self.take(text, ']') {
                true => self.is_in_events = false,
                false => add(&self.value(text)?, found),
            }
            return Ok(true);
        }
        if self.take(text, '}') {
            return self.finish(found).map(|()| false);
        }
        let key: String = self.value(text)?;
        self.take(text, ':');
        match key.as_str() {
            "traceEvents" if self.take(text, '[') => {
                (self.is_in_events, self.has_events) = (true, true)
            }
            "deviceProperties" => {
                let all: Vec<Properties> = self.value(text)?;
                self.device_ids.extend(all.iter().map(|it| it.id));
                found.devices.extend(all.into_iter().map(device));
            }
            _ => drop(self.value::<IgnoredAny>(text)?),
        }
        Ok(true)
    }

    fn take(&mut self, text: &str, mark: char) -> bool {
        let rest = text.get(self.at..).unwrap_or_default().trim_ascii_start();
        let after = rest.strip_prefix(mark);
        self.at = text.len() - after.unwrap_or(rest).len();
        after.is_some()
    }

    fn value<'a, T: Deserialize<'a>>(&mut self, text: &'a str) -> Result<T, FormatError> {
        let mut values = serde_json::Deserializer::from_str(&text[self.at..]).into_iter();
        let message = match values.next() {
            Some(Ok(value)) => {
                self.at += values.byte_offset();
                return Ok(value);
            }
            Some(Err(error)) if !error.is_eof() => {
                let cause = error.to_string();
                let cause = cause.split(" at line").next().unwrap_or_default();
                let line = text[..self.at].matches('\n').count() + error.line();
                format!("This trace is not whole, or is damaged on line {line}: {cause}.")
            }
            _ => {
                "This trace is not whole. It ends too early, so copy or export it again.".to_owned()
            }
        };
        Err(FormatError::new(message))
    }

    /// The devices may have been listed after the events that name them.
    fn finish(&self, found: &mut Collector) -> Result<(), FormatError> {
        if !self.has_events {
            return Err(FormatError::new(
                "This JSON is no trace of PyTorch's profiler, because it has no traceEvents.",
            ));
        }
        found.sort_launches();
        for launch in found.launches_mut() {
            let id = launch.device.map(|id| id as u32);
            launch.device = self.device_ids.iter().position(|&it| it == id);
        }
        if found.launches_mut().next().is_none() {
            found.note("This trace has no kernels. Record it with ProfilerActivity.CUDA.");
        }
        Ok(())
    }
}

fn device(it: Properties) -> Device {
    Device {
        name: it.name,
        capability: (it.compute_major.zip(it.compute_minor))
            .map(|(major, minor)| format!("{major}.{minor}")),
        sm_count: it.num_sms,
        ..Device::new(Tool::DeviceQuery)
    }
}

fn parsed(raw: Option<&RawValue>) -> Value {
    raw.and_then(|raw| serde_json::from_str(raw.get()).ok())
        .unwrap_or_default()
}

fn add(event: &Event, found: &mut Collector) {
    // Older versions write `Kernel`, `Memcpy`, `Memset` and `Runtime`.
    let category = event
        .cat
        .map_or("", |it| it.get().trim_matches('"'))
        .to_ascii_lowercase();
    let category = category
        .trim_start_matches("gpu_")
        .trim_start_matches("cuda_");
    if !["kernel", "memcpy", "memset", "runtime", "driver"].contains(&category) {
        return;
    }
    let (name, args) = (parsed(event.name), parsed(event.args));
    let whole = |key: &str| u32::try_from(args[key].as_u64()?).ok();
    let when = When {
        start_us: parsed(event.ts).as_f64(),
        duration_us: parsed(event.dur).as_f64().filter(|&us| us >= 0.0),
        stream: whole("stream"),
        correlation: args["correlation"].as_u64(),
    };
    match category {
        "kernel" => {}
        "memcpy" | "memset" => {
            return found.add_transfer(
                when,
                name.as_str().unwrap_or(category),
                args["bytes"].as_u64(),
            );
        }
        _ => return found.add_call(when, name.as_str().unwrap_or("a call")),
    }
    let shape = |key: &str| Dim::from_axes(&Vec::deserialize(&args[key]).ok()?);
    let shared_bytes = whole("shared memory");
    let launch = Launch {
        source: SOURCE,
        device: whole("device").map(|id| id as usize),
        registers: whole("registers per thread"),
        static_shared_bytes: shared_bytes,
        dynamic_shared_bytes: shared_bytes.map(|_| 0),
        rough_shared_bytes: shared_bytes.unwrap_or(0),
        blocks: shape("grid"),
        threads: shape("block"),
        ..Launch::default()
    };
    found.add_launch(when, name.as_str(), launch);
}
