//! Reads back the reasons that were written down as a run was decided.

use std::ops::Range;

use blockwave_base::Ps;
use blockwave_gpu::clusters;
use blockwave_gpu::overheads::Overhead;
use blockwave_gpu::partitions::Partition;
use blockwave_host::Schedule;

use crate::skip::{folded, stretches};
use crate::{BlockRun, Cause, LaunchLog, Rule, Trace};

/// Why a trace's blocks waited, and went where they did. A recording has no reasons.
#[derive(Clone, Copy, Debug)]
pub struct Reasons<'a>(pub &'a Trace);

/// One cause's part in a wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wait {
    pub cause: Cause,
    /// When it first held, and for how long in all.
    pub first_ps: Ps,
    pub total_ps: Ps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub rule: Rule,
    /// The block that made room for it by ending, if one did.
    pub after: Option<BlockRun>,
}

impl<'a> Reasons<'a> {
    /// What keeps a launched kernel's next block from starting, or its process from running.
    pub fn cause(self, kernel: usize, time_ps: Ps) -> Option<Cause> {
        let trace = self.0;
        let time_ps = time_ps.min(trace.end_ps.saturating_sub(1));
        let pause = self.pauses(kernel, time_ps..time_ps + 1).next();
        pause
            .map(|(cause, _)| cause)
            .or_else(|| self.noted(kernel, time_ps))
    }

    /// Every cause that held a kernel's blocks back from its launch until a time, by when each began.
    pub fn waits(self, kernel: usize, until_ps: Ps) -> Vec<Wait> {
        let trace = self.0;
        let (timeline, run) = (trace.timeline(kernel), &trace.kernels[kernel]);
        let mut waits: Vec<Wait> = Vec::new();
        let mut add = |cause: Cause, first_ps: Ps, total_ps: Ps| match waits
            .iter_mut()
            .rfind(|wait| wait.cause == cause)
        {
            Some(wait) => {
                wait.first_ps = wait.first_ps.min(first_ps);
                wait.total_ps += total_ps;
            }
            None => waits.push(Wait {
                cause,
                first_ps,
                total_ps,
            }),
        };
        let (clock, queue) = (&timeline.clock, &trace.queue_waits[run.process]);
        let own_span = clock.reading(run.launch_ps)..clock.reading(until_ps);
        for (span, times) in stretches(&timeline.skips, own_span) {
            self.log(kernel)
                .waits
                .visit(span, queue, &mut |cause, part| {
                    add(
                        cause,
                        clock.host_start(part.start),
                        times * (part.end - part.start),
                    );
                });
        }
        for (cause, span) in self.pauses(kernel, run.launch_ps..until_ps) {
            add(cause, span.start, span.end - span.start);
        }
        waits.sort_by_key(|wait| wait.first_ps);
        waits
    }

    pub fn placement(self, run: &BlockRun) -> Option<Placement> {
        let (trace, stored) = (self.0, self.0.stored(run.id)?);
        let first_slot = trace.timeline(run.id.kernel).slots.start;
        let before = |slot: u32| trace.previous_run(run.sm, first_slot + slot, run.start_ps);
        Some(Placement {
            rule: stored.rule(),
            after: stored.after_slot().and_then(before),
        })
    }

    /// When a block stopped spinning, which for most is when they start.
    pub fn working_from(self, run: &BlockRun) -> Option<Ps> {
        self.0.working_from(run)
    }

    /// For an MPS client that claimed its SMs as its blocks landed, the most GPCs that they lie in.
    pub fn claimed_gpcs(self, process: usize) -> Option<u32> {
        self.0.processes[process].claimed_gpcs
    }

    pub fn partition(self, process: usize) -> Option<Partition> {
        self.0.processes[process].partition
    }

    /// The host's calls and the copies, where they were simulated.
    pub fn schedule(self) -> Option<&'a Schedule> {
        self.0.schedule.as_ref()
    }

    /// Whether the host has split a kernel into several launches.
    pub fn has_chunks(self) -> bool {
        self.0.schedule.is_some() && self.0.kernels.len() > self.0.scenario.kernels.len()
    }

    /// The blocks in each of a launch's clusters, if it has any.
    pub fn cluster(self, kernel: usize) -> Option<u32> {
        let written = self.0.scenario.kernels.get(self.0.kernels[kernel].source)?;
        written.cluster.filter(|&size| size > 1)
    }

    /// The groups of SMs that a launch's clusters can go to.
    pub fn homes(self, kernel: usize) -> Vec<Vec<usize>> {
        let (run, size) = (&self.0.kernels[kernel], self.cluster(kernel).unwrap_or(1));
        clusters::homes(
            &self.0.gpu,
            &self.0.processes[run.process].sms,
            size,
            run.occupancy.blocks_per_sm,
        )
    }

    /// How many of a launch's blocks fit at a time.
    pub fn wave(self, kernel: usize) -> u64 {
        let run = &self.0.kernels[kernel];
        let per_sm = run.occupancy.blocks_per_sm;
        u64::from(match self.cluster(kernel) {
            // A recording's SMs may not be those that its clusters were checked against.
            Some(size) => size * clusters::at_once(&self.homes(kernel), size, per_sm).max(1),
            None => per_sm * self.0.processes[run.process].sm_count,
        })
    }

    /// The overheads that are part of the run's times.
    pub fn charges(self) -> &'a [Overhead] {
        &self.0.charges
    }

    pub fn log(self, kernel: usize) -> &'a LaunchLog {
        self.0.launch(kernel)
    }

    fn noted(self, kernel: usize, time_ps: Ps) -> Option<Cause> {
        let timeline = self.0.timeline(kernel);
        let own_ps = folded(&timeline.skips, timeline.clock.reading(time_ps));
        self.log(kernel)
            .waits
            .at(own_ps, &self.0.queue_waits[self.0.kernels[kernel].process])
    }

    /// The parts of a span in which a kernel's process does not have the GPU. A kernel that still waits
    /// for its stream could not use a turn anyway.
    fn pauses(self, kernel: usize, span: Range<Ps>) -> impl Iterator<Item = (Cause, Range<Ps>)> {
        let process = self.0.kernels[kernel].process;
        let turns = &self.0.turns[self
            .0
            .turns
            .partition_point(|turn| turn.end_ps <= span.start)..];
        let (mut at_ps, end_ps) = (span.start, span.end);
        let parts = turns.iter().map_while(move |turn| {
            let from_ps =
                Some(std::mem::replace(&mut at_ps, turn.end_ps)).filter(|&it| it < end_ps)?;
            let switch = (Cause::Switch, from_ps..turn.start_ps.min(end_ps));
            let held = (
                Cause::Turn(turn.process as u32),
                turn.start_ps.max(from_ps)..turn.end_ps.min(end_ps),
            );
            Some([Some(switch), (turn.process != process).then_some(held)])
        });
        let parts = parts
            .flatten()
            .flatten()
            .filter(|(_, part)| !part.is_empty());
        parts.map(move |(cause, part)| match self.noted(kernel, part.start) {
            Some(stream @ Cause::Stream(_)) => (stream, part),
            _ => (cause, part),
        })
    }
}
