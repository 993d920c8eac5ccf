//! Kernels on their way from the host's launch, through their streams, to the head of the queue.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::ops::Range;

use blockwave_base::Ps;
use blockwave_host::Script;
use blockwave_trace::{Cause, WaitLog};

use crate::items::ItemDraws;
use crate::plan::Plan;

/// One launch of a kernel. Its times are on the context's clock unless they say `host`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Launch {
    /// Position in the plan's launches.
    pub id: usize,
    pub kernel: usize,
    pub round: u32,
    pub process: usize,
    pub host_launch_ps: Option<Ps>,
    /// Its place in the queue, once it is ready.
    pub rank: Option<Rank>,
    pub start_ps: Option<Ps>,
    /// The latest end of a block so far.
    pub last_end_ps: Ps,
    pub unplaced: u64,
    pub resident: u32,
    /// Its blocks' logs, made when it first reaches the head of the queue.
    pub logs: Range<usize>,
    /// When the flag that its first blocks wait for was set.
    pub flag_ps: Option<Ps>,
    pub draws: Option<ItemDraws>,
    /// What holds back its next block.
    pub waits: WaitLog,
    /// Kernels that it waits for, and one more for its own launch.
    unmet: usize,
    not_before_ps: Ps,
}

/// Lower goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    priority: i32,
    pub ready_ps: Ps,
    host_launch_ps: Ps,
    launch: usize,
}

/// What may still be placed by a process whose slice is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    Nothing,
    NewKernels,
    AllBlocks,
}

type Agenda = BinaryHeap<Reverse<(Ps, usize)>>;

#[derive(Clone, Debug)]
pub(crate) struct Queue {
    /// In order of round, then kernel.
    pub launches: Vec<Launch>,
    /// Each process's CPU work, on the host's clock.
    pub cpu_spans: Vec<(usize, Range<Ps>)>,
    /// What holds back each process's kernels that are ready and have not started.
    pub waits_by_process: BTreeMap<usize, WaitLog>,
    /// How far the context's clock is behind the host's.
    pub lag_ps: Ps,
    /// Launches that have not ended.
    pub unfinished: usize,
    /// Launched and not ended.
    pub in_flight: usize,
    /// Started and not ended.
    pub resident_kernels: u32,
    /// Set when the heads may have changed.
    pub changed: bool,
    /// Where there is one, it hands over each launch once that is ready.
    pub host: Option<Box<Script>>,
    to_launch: Agenda,
    to_be_ready: Agenda,
    /// Ready, with blocks to place.
    ready: BTreeSet<Rank>,
    left_in_round: Vec<usize>,
}

impl Launch {
    pub fn has_ended(&self) -> bool {
        self.unplaced == 0 && self.resident == 0
    }

    /// Of the kernels that it waits for, the one that lets it go last is the cause of that wait.
    fn note_awaited(&mut self, id: usize, end_ps: Ps, ready_ps: Ps) {
        if ready_ps >= self.not_before_ps {
            self.waits = WaitLog::default();
            self.waits.hold(0, Cause::Stream(id as u32));
            self.waits.hold(end_ps, Cause::KernelGap);
        }
    }
}

impl Queue {
    pub fn new(plan: &Plan, processes: &[usize]) -> Self {
        let launches = plan.launches.iter().enumerate();
        let launches: Vec<Launch> = launches
            .filter(|(_, (_, kernel))| processes.contains(&plan.kernels[*kernel].process))
            .map(|(id, &(round, kernel))| Launch {
                id,
                kernel,
                round,
                process: plan.kernels[kernel].process,
                unplaced: plan.kernels[kernel].blocks,
                unmet: plan.kernels[kernel].after.len() + 1,
                ..Launch::default()
            })
            .collect();
        let mut queue = Self {
            unfinished: launches.len(),
            launches,
            cpu_spans: Vec::new(),
            waits_by_process: BTreeMap::new(),
            lag_ps: 0,
            in_flight: 0,
            resident_kernels: 0,
            changed: false,
            host: (plan.calls.clone()).map(|steps| Box::new(Script::new(&plan.gpu, steps))),
            to_launch: Agenda::new(),
            to_be_ready: Agenda::new(),
            ready: BTreeSet::new(),
            left_in_round: vec![0; plan.processes.len()],
        };
        if queue.host.is_some() {
            queue
                .launches
                .iter_mut()
                .for_each(|it| it.waits.hold(0, Cause::Host));
            return queue;
        }
        for &process in processes {
            queue.begin_round(plan, process, 0, 0, 0);
        }
        queue
    }

    pub fn next_host_launch_ps(&self) -> Option<Ps> {
        match &self.host {
            Some(host) => host.next_event_ps(),
            None => self.to_launch.peek().map(|next| next.0.0),
        }
    }

    /// When a kernel is next launched or becomes ready; `Ps::MAX` if none will.
    #[inline]
    pub fn next_event_ps(&self) -> Ps {
        let launch = self.next_host_launch_ps();
        let launch = launch.map_or(Ps::MAX, |host_ps| host_ps.saturating_sub(self.lag_ps));
        launch.min(self.to_be_ready.peek().map_or(Ps::MAX, |next| next.0.0))
    }

    /// Launches and readies what is due.
    pub fn catch_up(&mut self, plan: &Plan, now_ps: Ps) {
        let released = self.host.as_mut().map(|host| host.advance(now_ps));
        for (launch, called_ps) in released.unwrap_or_default() {
            self.launches[launch].host_launch_ps = Some(called_ps);
            self.launch(launch, now_ps);
        }
        while let Some(launch) = pop_due(&mut self.to_launch, now_ps + self.lag_ps) {
            self.launch(launch, now_ps);
        }
        while let Some(index) = pop_due(&mut self.to_be_ready, now_ps) {
            let launch = &mut self.launches[index];
            let rank = Rank {
                priority: plan.kernels[launch.kernel].priority,
                ready_ps: now_ps,
                host_launch_ps: launch.host_launch_ps.unwrap_or(0),
                launch: index,
            };
            launch.rank = Some(rank);
            self.ready.insert(rank);
            self.changed = true;
        }
    }

    /// The one kernel of each process that may place blocks, in the queue's order. Notes why the
    /// others may not.
    pub fn heads(&mut self, plan: &Plan, hold: Hold, now_ps: Ps) -> Vec<usize> {
        let slice_is_up = |applies: bool| applies.then_some(Cause::SliceIsUp);
        let is_at_limit = self.resident_kernels >= plan.gpu.limits.resident_kernels;
        let bar_to_start =
            (is_at_limit.then_some(Cause::KernelLimit)).or(slice_is_up(hold != Hold::Nothing));
        let bar_to_go_on = slice_is_up(hold == Hold::AllBlocks);
        let mut heads = Vec::new();
        let mut behind_by_process = vec![None; plan.processes.len()];
        for rank in &self.ready {
            let launch = &mut self.launches[rank.launch];
            let behind = &mut behind_by_process[launch.process];
            let bar = if launch.start_ps.is_some() {
                bar_to_go_on
            } else {
                bar_to_start
            };
            match bar.or(*behind) {
                None => {
                    heads.push(rank.launch);
                    *behind = Some(Cause::Behind(launch.id as u32));
                }
                Some(cause) if launch.start_ps.is_some() => launch.waits.hold(now_ps, cause),
                Some(cause) => {
                    launch.waits.queue(now_ps);
                    self.waits_by_process
                        .entry(launch.process)
                        .or_default()
                        .hold(now_ps, cause);
                }
            }
        }
        heads
    }

    /// At a deadlock: notes what the launches that never became ready are left waiting for.
    pub fn note_unmet(&mut self, plan: &Plan) {
        for index in 0..self.launches.len() {
            let Launch { kernel, round, .. } = self.launches[index];
            let awaited = plan.kernels[kernel].after.iter();
            let mut awaited = awaited.map(|&other| &self.launches[self.position(round, other)]);
            if let Some(id) = awaited
                .rfind(|other| !other.has_ended())
                .map(|other| other.id)
            {
                let waits = &mut self.launches[index].waits;
                *waits = WaitLog::default();
                waits.hold(0, Cause::Stream(id as u32));
            }
        }
    }

    pub fn block_placed(&mut self, index: usize, now_ps: Ps) {
        let launch = &mut self.launches[index];
        launch.resident += 1;
        launch.unplaced -= 1;
        if launch.start_ps.is_none() {
            launch.start_ps = Some(now_ps);
            self.resident_kernels += 1;
            self.changed = true;
        }
        if let (0, Some(rank)) = (launch.unplaced, launch.rank) {
            launch.waits.free(now_ps);
            self.ready.remove(&rank);
            self.changed = true;
        }
    }

    pub fn block_left(&mut self, plan: &Plan, index: usize, now_ps: Ps) {
        let launch = &mut self.launches[index];
        launch.resident -= 1;
        launch.last_end_ps = now_ps - plan.kernels[launch.kernel].refill_ps;
        if launch.has_ended() {
            self.kernel_ended(plan, index, now_ps);
        }
    }

    fn kernel_ended(&mut self, plan: &Plan, index: usize, now_ps: Ps) {
        let Launch {
            id,
            kernel,
            round,
            process,
            last_end_ps,
            ..
        } = self.launches[index];
        self.unfinished -= 1;
        self.in_flight -= 1;
        self.resident_kernels -= 1;
        self.changed = true;
        if let Some(host) = &mut self.host {
            return host.kernel_ran(id, self.launches[index].start_ps.unwrap_or(0)..last_end_ps);
        }
        let next_ps = now_ps.max(last_end_ps + plan.design.overheads.kernel_gap_ps);
        for &follower in &plan.kernels[kernel].followers {
            let follower = self.position(round, follower);
            self.launches[follower].note_awaited(id, last_end_ps, next_ps);
            self.meet_condition(follower, next_ps);
        }
        self.left_in_round[process] -= 1;
        if self.left_in_round[process] == 0 && round + 1 < plan.processes[process].rounds {
            self.begin_round(plan, process, round + 1, last_end_ps + self.lag_ps, next_ps);
        }
    }

    /// A round is CPU work, then the process's kernels.
    fn begin_round(&mut self, plan: &Plan, process: usize, round: u32, host_ps: Ps, gpu_ps: Ps) {
        let cpu_end_ps = host_ps.saturating_add(plan.processes[process].cpu_ps);
        if cpu_end_ps > host_ps {
            self.cpu_spans.push((process, host_ps..cpu_end_ps));
        }
        for index in self.position(round, 0)..self.position(round + 1, 0) {
            let launch = &mut self.launches[index];
            if launch.process == process {
                let at_ps = cpu_end_ps.saturating_add(plan.kernels[launch.kernel].launch_ps);
                // `Ps::MAX` means never, and anything near it is refused as too long.
                let at_ps = at_ps.min(Ps::MAX - 1);
                launch.host_launch_ps = Some(at_ps);
                launch.not_before_ps = gpu_ps;
                launch.waits.hold(0, Cause::KernelGap);
                self.to_launch.push(Reverse((at_ps, index)));
                self.left_in_round[process] += 1;
            }
        }
    }

    fn launch(&mut self, index: usize, now_ps: Ps) {
        self.in_flight += 1;
        self.changed = true;
        self.meet_condition(index, now_ps);
    }

    fn meet_condition(&mut self, index: usize, at_ps: Ps) {
        let launch = &mut self.launches[index];
        launch.unmet -= 1;
        launch.not_before_ps = launch.not_before_ps.max(at_ps);
        if launch.unmet == 0 {
            let ready = (launch.not_before_ps, index);
            self.to_be_ready.push(Reverse(ready));
        }
    }

    fn position(&self, round: u32, kernel: usize) -> usize {
        (self.launches).partition_point(|it| (it.round, it.kernel) < (round, kernel))
    }
}

fn pop_due(agenda: &mut Agenda, now_ps: Ps) -> Option<usize> {
    agenda.peek().filter(|next| next.0.0 <= now_ps)?;
    agenda.pop().map(|next| next.0.1)
}
