//! Puts a trace together, whatever its source.
//!
//! First say what was launched, then add the timelines on which it ran and anything else that is known.

use std::ops::Range;
use std::sync::OnceLock;

use blockwave_base::Ps;
use blockwave_gpu::overheads::{Overhead, Switching};
use blockwave_gpu::{Gpu, Scheduler, Sharing};
use blockwave_host::Schedule;
use blockwave_scenario::Scenario;
use blockwave_scenario::check::Checked;

use crate::{Deadlock, KernelRun, LaunchLog, ProcessRun, Timeline, Trace, Turn, WaitLog};

#[derive(Clone, Debug)]
pub struct Builder {
    pub(crate) trace: Trace,
}

impl Builder {
    /// A run with no process and no launch yet.
    pub fn new(scenario: Scenario, gpu: Gpu, scheduler: Scheduler, sharing: Sharing) -> Self {
        let trace = Trace {
            scenario,
            gpu,
            scheduler,
            sharing,
            kernels: Vec::new(),
            launches: Vec::new(),
            processes: Vec::new(),
            queue_waits: Vec::new(),
            timelines: Vec::new(),
            turns: Vec::new(),
            schedule: None,
            deadlock: None,
            charges: Vec::new(),
            end_ps: 0,
            is_recorded: false,
            figures: OnceLock::new(),
        };
        Self { trace }
    }

    /// With every process and launch that a scenario has.
    pub fn for_scenario(scenario: &Scenario, checked: &Checked) -> Self {
        let mut builder = Self::new(
            scenario.clone(),
            checked.gpu.clone(),
            checked.scheduler,
            checked.sharing,
        );
        for (index, process) in checked.processes.iter().enumerate() {
            builder.add_process(process.name.clone(), process.mps_percent, process.sm_count);
            if process.partition.is_some() {
                builder.trace.processes[index].partition = process.partition;
                builder.set_sms(index, process.sms.clone(), None);
            }
        }
        for &(round, source) in &checked.launches {
            let (kernel, written) = (&checked.kernels[source], &scenario.kernels[source]);
            let wave = kernel.occupancy.blocks_per_sm * checked.processes[kernel.process].sm_count;
            let (stream, grid) = match &kernel.chunks[..] {
                [whole] => (whole.stream, kernel.grid),
                chunks => (
                    chunks[round as usize].stream,
                    chunks[round as usize].blocks.into(),
                ),
            };
            builder.add_launch(KernelRun {
                name: scenario.kernel_name(source),
                source,
                round,
                process: kernel.process,
                stream,
                priority: written.priority,
                grid,
                block: written.threads,
                needs: written.needs(),
                occupancy: kernel.occupancy.clone(),
                waves: grid.count() as f64 / f64::from(wave),
                launch_ps: 0,
                start_ps: None,
                end_ps: None,
            });
        }
        builder
    }

    /// Until it is told otherwise, the process may use the first `sm_count` SMs.
    pub fn add_process(&mut self, name: String, mps_percent: Option<f64>, sm_count: u32) {
        self.trace.queue_waits.push(WaitLog::default());
        self.trace.processes.push(ProcessRun {
            name,
            mps_percent,
            sm_count,
            slots: 0..0,
            sms: (0..self.trace.gpu.sm_count)
                .map(|sm| sm < sm_count)
                .collect(),
            claimed_gpcs: None,
            partition: None,
            cpu_spans: Vec::new(),
        });
    }

    /// Its times are filled in when it is put on a timeline, which every launch must be.
    pub fn add_launch(&mut self, launch: KernelRun) {
        self.trace.kernels.push(launch);
        self.trace.launches.push((0, LaunchLog::default()));
    }

    /// What ran in one context, with each of its launches by position.
    pub fn add_timeline(
        &mut self,
        mut timeline: Timeline,
        launches: impl IntoIterator<Item = (usize, LaunchLog)>,
    ) {
        let trace = &mut self.trace;
        // Paused blocks keep their slots, so the next process needs others.
        if trace.overheads().switching == Switching::Anytime {
            let first = trace.timelines.last().map_or(0, |last| last.slots.end);
            timeline.slots = first..first + timeline.slots.end;
        }
        for (id, log) in launches {
            let kernel = &mut trace.kernels[id];
            kernel.launch_ps = log.host_launch_ps.unwrap_or(Ps::MAX);
            kernel.start_ps = log.start_ps.map(|at_ps| timeline.clock.host_start(at_ps));
            kernel.end_ps = log.end_ps.map(|at_ps| timeline.clock.host_end(at_ps));
            trace.processes[kernel.process].slots = timeline.slots.clone();
            trace.launches[id] = (trace.timelines.len(), log);
        }
        trace.timelines.push(timeline);
    }

    /// Whether a process may use each SM, and in how many GPCs at most if it claimed them as it ran.
    pub fn set_sms(&mut self, process: usize, sms: Vec<bool>, claimed_gpcs: Option<u32>) {
        let process = &mut self.trace.processes[process];
        (process.sms, process.claimed_gpcs) = (sms, claimed_gpcs);
    }

    pub fn set_queue_waits(&mut self, process: usize, waits: WaitLog) {
        self.trace.queue_waits[process] = waits;
    }

    /// A process's spans come in order.
    pub fn add_cpu_work(&mut self, process: usize, span: Range<Ps>) {
        self.trace.processes[process].cpu_spans.push(span);
    }

    pub fn set_schedule(&mut self, schedule: Schedule) {
        self.trace.schedule = Some(schedule);
    }

    pub fn set_turns(&mut self, turns: Vec<Turn>) {
        self.trace.turns = turns;
    }

    pub fn set_charges(&mut self, charges: Vec<Overhead>) {
        self.trace.charges = charges;
    }

    /// The run never ends, and its trace is cut off at `end_ps`.
    pub fn set_deadlock(&mut self, deadlock: Deadlock, end_ps: Ps) {
        (self.trace.deadlock, self.trace.end_ps) = (Some(deadlock), end_ps);
    }

    pub fn finish(self) -> Trace {
        let mut trace = self.trace;
        if trace.deadlock.is_none() {
            let spans = trace.processes.iter().flat_map(|it| &it.cpu_spans);
            let kernel_ends = trace.kernels.iter().filter_map(|kernel| kernel.end_ps);
            trace.end_ps = kernel_ends
                .chain(spans.map(|span| span.end))
                .chain(trace.schedule.as_ref().map(|it| it.busy_span().end))
                .max()
                .unwrap_or(0);
        }
        let end_ps = trace.end_ps;
        for kernel in &mut trace.kernels {
            kernel.launch_ps = kernel.launch_ps.min(end_ps);
        }
        for span in trace.processes.iter_mut().flat_map(|it| &mut it.cpu_spans) {
            span.end = span.end.min(end_ps);
        }
        trace.turns.retain(|turn| turn.start_ps < end_ps);
        if let Some(last) = trace.turns.last_mut() {
            last.end_ps = last.end_ps.min(end_ps);
        }
        trace
    }
}
