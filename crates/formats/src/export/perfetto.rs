//! The Trace Event format, which ui.perfetto.dev opens. Each SM is a "process" with a "thread" for
//! each slot. Above them, each real process has its streams, its turns and its CPU work.

use std::collections::BTreeMap;
use std::fmt::{Arguments, Write};
use std::ops::Range;

use blockwave_host::{Item, Kind, Task};
use blockwave_sim::{BlockId, Ps, Trace};
use blockwave_trace::Reasons;
use blockwave_words::schedule::label;

use super::Format;

const PS_PER_NS: Ps = 1000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Track {
    Stream { process: usize, stream: u32 },
    Turns { process: usize },
    Cpu { process: usize },
    Slot { sm: u32, slot: u32 },
}

#[derive(Default)]
pub(super) struct Events {
    /// What has not been handed over yet.
    json: String,
    has_events: bool,
    thread_ids: BTreeMap<Track, usize>,
}

impl Format for Events {
    fn opening(&mut self, trace: &Trace) -> String {
        self.json += r#"{"displayTimeUnit":"ns","traceEvents":["#;
        for kernel in trace.kernels() {
            let (process, stream) = (kernel.process, kernel.stream);
            if let Some(start_ps) = kernel.start_ps {
                let span = start_ps..kernel.end_ps.unwrap_or(trace.end_ps());
                self.slice(
                    trace,
                    Track::Stream { process, stream },
                    &kernel.name,
                    span,
                    "",
                );
            }
        }
        if let Some(schedule) = Reasons(trace).schedule() {
            for call in &schedule.calls {
                self.slice(
                    trace,
                    Track::Cpu { process: 0 },
                    &call.name,
                    call.span.clone(),
                    "",
                );
            }
            let is_transfer =
                |task: &Task| !task.kind.is_marker() && !matches!(task.kind, Kind::Kernel { .. });
            for (id, task) in schedule
                .tasks
                .iter()
                .enumerate()
                .filter(|it| is_transfer(it.1))
            {
                let track = Track::Stream {
                    process: 0,
                    stream: task.stream,
                };
                self.slice(
                    trace,
                    track,
                    &label(schedule, Item::Task(id)),
                    task.span.clone(),
                    "",
                );
            }
        }
        for turn in trace.turns() {
            let process = turn.process;
            self.slice(
                trace,
                Track::Turns { process },
                "has the GPU",
                turn.start_ps..turn.end_ps,
                "",
            );
        }
        for process in 0..trace.processes().len() {
            for span in trace.cpu_spans(process) {
                self.slice(trace, Track::Cpu { process }, "CPU work", span.clone(), "");
            }
        }
        std::mem::take(&mut self.json)
    }

    fn blocks(&mut self, trace: &Trace, blocks: &mut dyn Iterator<Item = BlockId>) -> String {
        for run in blocks.filter_map(|id| trace.block(id)) {
            let (sm, slot) = (run.sm, run.slot);
            let name = &trace.kernels()[run.id.kernel].name;
            let stuck = if run.finished { "" } else { r#","stuck":true"# };
            let details = format!(r#""block":{}{stuck}"#, run.id.index);
            self.slice(
                trace,
                Track::Slot { sm, slot },
                name,
                run.start_ps..run.end_ps,
                &details,
            );
            for item in trace.items(&run) {
                let details = format!(r#""item":{}"#, item.item);
                self.slice(
                    trace,
                    Track::Slot { sm, slot },
                    "item",
                    item.start_ps..item.end_ps,
                    &details,
                );
            }
        }
        std::mem::take(&mut self.json)
    }

    fn closing(&self) -> &'static str {
        "\n]}\n"
    }
}

impl Events {
    fn event(&mut self, event: Arguments) {
        let comma = if std::mem::replace(&mut self.has_events, true) {
            ","
        } else {
            ""
        };
        let _ = write!(self.json, "{comma}\n{event}");
    }

    fn slice(&mut self, trace: &Trace, track: Track, name: &str, span: Range<Ps>, details: &str) {
        let ids = self.ids(trace, track);
        // Perfetto counts nanoseconds. Cutting both ends first keeps neighbours from overlapping.
        let (start_ns, end_ns) = (span.start / PS_PER_NS, span.end / PS_PER_NS);
        let [start, length] = [start_ns, end_ns.saturating_sub(start_ns)].map(|ns| ns as f64 / 1e3);
        let name = serde_json::Value::from(name);
        self.event(format_args!(
            r#"{{"ph":"X",{ids},"ts":{start},"dur":{length},"name":{name},"args":{{{details}}}}}"#
        ));
    }

    /// The track's `pid` and `tid` fields. Its names are written when it is first used.
    fn ids(&mut self, trace: &Trace, track: Track) -> String {
        let processes = trace.processes();
        let group = match track {
            Track::Stream { process, .. } | Track::Turns { process } | Track::Cpu { process } => {
                process
            }
            Track::Slot { sm, .. } => processes.len() + sm as usize,
        };
        // Perfetto takes a thread whose id is a process's for that process's main thread.
        let unused_id = 1 + processes.len() + trace.gpu().sm_count as usize + self.thread_ids.len();
        let thread_id = *self.thread_ids.entry(track).or_insert(unused_id);
        let ids = format!(r#""pid":{},"tid":{thread_id}"#, group + 1);
        if thread_id == unused_id {
            let (group, thread) = match track {
                Track::Stream { stream, .. } => {
                    (processes[group].name.clone(), format!("stream {stream}"))
                }
                Track::Turns { .. } => (processes[group].name.clone(), "turns".to_owned()),
                Track::Cpu { .. } => (processes[group].name.clone(), "CPU".to_owned()),
                Track::Slot { sm, slot } => (format!("SM {sm}"), format!("slot {slot}")),
            };
            for (kind, name) in [("process_name", group), ("thread_name", thread)] {
                let name = serde_json::Value::from(name);
                self.event(format_args!(
                    r#"{{"ph":"M",{ids},"name":"{kind}","args":{{"name":{name}}}}}"#
                ));
            }
        }
        ids
    }
}
