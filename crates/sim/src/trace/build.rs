//! Puts a trace together from what the engine leaves.

use std::sync::OnceLock;

use super::{Deadlock, KernelRun, ProcessRun, Timeline, Trace};
use crate::engine::{Launch, Outcome};
use crate::overheads::Switching;
use crate::plan::Plan;
use crate::{BlockId, Ps};

impl Trace {
    pub(crate) fn new(plan: Plan, outcome: Outcome) -> Self {
        let mut timelines: Vec<Timeline> = Vec::new();
        let mut launches = Vec::new();
        for (mut timeline, own) in outcome.timelines {
            // Paused blocks keep their slots, so the next process needs others.
            if plan.overheads.switching == Switching::Anytime {
                let first = timelines.last().map_or(0, |last| last.slots.end);
                timeline.slots = first..first + timeline.slots.end;
            }
            launches.extend(own.into_iter().map(|launch| (timelines.len(), launch)));
            timelines.push(timeline);
        }
        launches.sort_by_key(|(_, launch)| launch.id);
        let shown_until_ps = outcome.deadlock.as_ref().map(|shown| shown.end);
        let kernels: Vec<KernelRun> = (launches.iter())
            .map(|(timeline, it)| kernel_run(&plan, it, &timelines[*timeline], shown_until_ps))
            .collect();
        let last_end_ps = kernels.iter().filter_map(|kernel| kernel.end_ps).max();
        let end_ps = shown_until_ps.or(last_end_ps).unwrap_or(0);

        let mut processes: Vec<ProcessRun> = (plan.processes.iter())
            .map(|process| ProcessRun {
                name: process.name.clone(),
                mps_percent: process.mps_percent,
                sm_count: process.sm_count,
                slots: 0..0,
                sms: process.sms.clone(),
                cpu_spans: Vec::new(),
            })
            .collect();
        for (process, claimed) in processes.iter_mut().zip(outcome.claimed_sms) {
            if let Some(sms) = claimed {
                process.sms = sms;
            }
        }
        for (timeline, launch) in &launches {
            processes[launch.process].slots = timelines[*timeline].slots.clone();
        }
        for (process, span) in outcome.cpu_spans {
            (processes[process].cpu_spans).push(span.start..span.end.min(end_ps));
        }
        let mut turns = outcome.turns;
        turns.retain(|turn| turn.start_ps < end_ps);
        if let Some(last) = turns.last_mut() {
            last.end_ps = last.end_ps.min(end_ps);
        }
        Self {
            deadlock: (outcome.deadlock).and_then(|shown| deadlock(&plan, &launches, shown.start)),
            plan,
            kernels,
            launches,
            processes,
            timelines,
            turns,
            end_ps,
            is_recorded: false,
            figures: OnceLock::new(),
        }
    }
}

fn kernel_run(plan: &Plan, launch: &Launch, timeline: &Timeline, cut_ps: Option<Ps>) -> KernelRun {
    let (kernel, written) = (
        &plan.kernels[launch.kernel],
        &plan.scenario.kernels[launch.kernel],
    );
    let wave = kernel.occupancy.blocks_per_sm * plan.processes[kernel.process].sm_count;
    let launch_ps = launch.host_launch_ps.unwrap_or(Ps::MAX);
    KernelRun {
        name: kernel.name.clone(),
        source: launch.kernel,
        round: launch.round,
        process: kernel.process,
        stream: kernel.stream,
        priority: written.priority,
        grid: kernel.grid,
        block: written.threads,
        needs: written.needs(),
        occupancy: kernel.occupancy.clone(),
        waves: kernel.blocks as f64 / f64::from(wave),
        launch_ps: launch_ps.min(cut_ps.unwrap_or(Ps::MAX)),
        start_ps: launch
            .start_ps
            .map(|at_ps| timeline.clock.host_start(at_ps)),
        end_ps: (launch.has_ended()).then(|| timeline.clock.host_end(launch.last_end_ps)),
    }
}

fn deadlock(plan: &Plan, launches: &[(usize, Launch)], at_ps: Ps) -> Option<Deadlock> {
    let (_, stuck) = launches.iter().find(|(_, launch)| launch.resident > 0)?;
    let wait = plan.kernels[stuck.kernel].wait?;
    Some(Deadlock {
        kernel: stuck.id,
        waiting: wait.blocks,
        setter: BlockId {
            kernel: stuck.id,
            index: wait.for_block,
        },
        at_ps,
    })
}
