//! A naive engine for the real one to agree with. It scans everything at every instant, keeps one
//! clock for the host, and counts down each block's time while the block's process has the GPU.
//!
//! Of the trace it reads only the setting: the GPU, each launch's shape, and the SMs of processes that
//! don't claim their own.

mod h100_chip;
mod h100_sm;
mod place;
mod sm;
mod turns;
mod work;

use std::collections::BTreeSet;

use blockwave_sim::scenario::{BlockTimes, ItemSchedule, Kernel, Sharing};
use blockwave_sim::work::{BlockCost, Model};
use blockwave_sim::{PS_PER_US, Ps, Trace};

/// For each launch and block: its SM, and its start and end if it finished.
pub type Runs = Vec<Vec<Option<(u32, Option<(Ps, Ps)>)>>>;

pub fn simulate(setting: &Trace) -> Runs {
    let mut gpu = Naive::new(setting);
    if gpu.is_sliced {
        gpu.take_turns();
        return gpu.runs;
    }
    loop {
        gpu.instant(0, false);
        match gpu.time_to_next_event(0) {
            Some(wait_ps) => gpu.pass(0, wait_ps),
            None => return gpu.runs,
        }
    }
}

struct Naive<'a> {
    setting: &'a Trace,
    is_sliced: bool,
    now_ps: Ps,
    contexts: Vec<Context>,
    launches: Vec<Launch>,
    blocks: Vec<Block>,
    runs: Runs,
    /// For each process, the TPCs that it has had a block on.
    claimed_tpcs: Vec<BTreeSet<u32>>,
    model: Model,
    costs: Vec<Option<BlockCost>>,
}

#[derive(Clone, Default)]
struct Context {
    /// How long it has had the GPU.
    clock_ps: Ps,
    dispatcher_free_ps: Ps,
    last_served: Option<usize>,
    refills: h100_chip::Refills,
    /// When each SM was last dealt a batch.
    dealt_ps: Vec<Option<Ps>>,
}

/// Its times are on its context's clock, except the first.
#[derive(Clone, Default)]
struct Launch {
    host_ps: Option<Ps>,
    ready_ps: Option<Ps>,
    start_ps: Option<Ps>,
    end_ps: Option<Ps>,
    is_flag_set: bool,
    drawn_items: Vec<u64>,
}

struct Block {
    launch: usize,
    index: u64,
    sm: u32,
    slot: usize,
    grant: sm::Grant,
    start_ps: Option<Ps>,
    /// Of its time, its item or its slot's refill.
    left_ps: Ps,
    has_ended: bool,
    draws_more: bool,
    /// While it has work left.
    progress: Option<work::Progress>,
}

impl<'a> Naive<'a> {
    fn new(setting: &'a Trace) -> Self {
        let kernels = setting.kernels();
        let context = Context {
            dealt_ps: vec![None; setting.gpu().sm_count as usize],
            ..Context::default()
        };
        let model = Model::new(setting.gpu());
        let mut naive = Self {
            claimed_tpcs: vec![BTreeSet::new(); setting.processes().len()],
            costs: (kernels
                .iter()
                .map(|it| model.cost(&setting.scenario().kernels[it.source])))
            .collect(),
            model,
            setting,
            is_sliced: setting.sharing() == Sharing::TimeSlice
                && kernels.iter().any(|it| it.process != kernels[0].process),
            now_ps: 0,
            contexts: vec![context; setting.processes().len()],
            launches: vec![Launch::default(); kernels.len()],
            blocks: Vec::new(),
            runs: (kernels
                .iter()
                .map(|it| vec![None; it.grid.count() as usize]))
            .collect(),
        };
        for process in 0..setting.processes().len() {
            naive.begin_round(process, 0, 0);
        }
        naive
    }

    fn instant(&mut self, context: usize, is_draining: bool) {
        self.blocks.sort_by_key(|block| (block.sm, block.slot));
        while let Some(at) = self
            .blocks
            .iter()
            .position(|block| self.context_of(block.launch) == context && block.left_ps == 0)
        {
            self.time_is_up(at);
        }
        for launch in self.launches_of(context).collect::<Vec<_>>() {
            if self.is_launched(launch) && self.is_due(launch) {
                self.launches[launch].ready_ps = Some(self.contexts[context].clock_ps);
            }
        }
        while self.place(context, is_draining) {}
        self.set_speeds(context);
    }

    fn time_is_up(&mut self, at: usize) {
        let launch = self.blocks[at].launch;
        let refill_ps = self.setting.overheads().refill_ps * Ps::from(self.costs[launch].is_none());
        if self.blocks[at].draws_more && self.draw(at) {
            return;
        }
        let block = &mut self.blocks[at];
        if !block.has_ended {
            let span = block.start_ps.map(|start_ps| (start_ps, self.now_ps));
            self.runs[launch][block.index as usize] = Some((block.sm, span));
            (block.has_ended, block.draws_more, block.left_ps) = (true, false, refill_ps);
            return;
        }
        self.blocks.remove(at);
        if self.runs[launch].contains(&None) || self.blocks.iter().any(|it| it.launch == launch) {
            return;
        }
        let clock_ps = self.contexts[self.context_of(launch)].clock_ps;
        self.launches[launch].end_ps = Some(clock_ps - refill_ps);
        let kernel = &self.setting.kernels()[launch];
        if (self.round(kernel.process, kernel.round)).all(|it| self.launches[it].end_ps.is_some()) {
            self.begin_round(kernel.process, kernel.round + 1, self.now_ps - refill_ps);
        }
    }

    /// Gives a block its next item, if there is one.
    fn draw(&mut self, at: usize) -> bool {
        let Block { launch, sm, .. } = self.blocks[at];
        let items = self.written(launch).items.expect("it has items");
        let process = &self.setting.processes()[self.setting.kernels()[launch].process];
        let own = (0..sm).filter(|&sm| process.may_use(sm)).count() as u64;
        let bound = |share: u64| items.count * share / u64::from(process.sm_count);
        let mut list = match items.schedule {
            ItemSchedule::PerSm => bound(own)..bound(own + 1),
            _ => 0..items.count,
        };
        let Some(item) = list.find(|item| !self.launches[launch].drawn_items.contains(item)) else {
            return false;
        };
        self.launches[launch].drawn_items.push(item);
        self.blocks[at].left_ps = self.setting.overheads().atomic_ps + self.time_ps(launch, item);
        true
    }

    fn time_to_next_event(&self, context: usize) -> Option<Ps> {
        let own = &self.contexts[context];
        let running = self.blocks_of(context).filter(|it| !self.is_spinning(it));
        let launches = self.launches_of(context).filter_map(|launch| {
            let host_ps = self.launches[launch].host_ps?;
            match self.is_launched(launch) {
                false => Some(host_ps - self.now_ps),
                true => self.may_be_ready_ps(launch)?.checked_sub(own.clock_ps),
            }
        });
        (running.map(|block| block.left_ps))
            .chain(launches)
            .chain(own.dispatcher_free_ps.checked_sub(own.clock_ps))
            .filter(|&wait_ps| wait_ps > 0)
            .min()
    }

    fn pass(&mut self, context: usize, time_ps: Ps) {
        for at in 0..self.blocks.len() {
            if self.context_of(self.blocks[at].launch) == context {
                let works = !self.is_spinning(&self.blocks[at]);
                self.blocks[at].start_ps.get_or_insert(self.now_ps);
                let block = &mut self.blocks[at];
                block.left_ps -= time_ps * Ps::from(works);
                if block.progress.as_mut().is_some_and(|it| it.pass(time_ps)) || block.left_ps == 0
                {
                    (block.progress, block.left_ps) = (None, 0);
                }
            }
        }
        self.contexts[context].clock_ps += time_ps;
        self.now_ps += time_ps;
    }

    fn begin_round(&mut self, process: usize, round: u32, from_ps: Ps) {
        let written = self.setting.scenario().processes.get(process);
        let cpu_ps = ps(written.map_or(0.0, |it| it.cpu_us));
        for launch in self.round(process, round).collect::<Vec<_>>() {
            self.launches[launch].host_ps =
                Some(from_ps + cpu_ps + ps(self.written(launch).launch_us));
        }
    }

    /// Once all that it waits for has ended.
    fn may_be_ready_ps(&self, launch: usize) -> Option<Ps> {
        let kernels = self.setting.kernels();
        let order = |it: usize| (kernels[it].round, ps(self.written(it).launch_us), it);
        let (own, gap_ps) = (&kernels[launch], self.setting.overheads().kernel_gap_ps);
        let mut awaited = (0..kernels.len()).filter(|&other| {
            let streams = [own.stream, kernels[other].stream];
            kernels[other].process == own.process
                && order(other) < order(launch)
                && (streams[0] == streams[1]
                    || streams.contains(&0)
                    || kernels[other].round < own.round)
        });
        awaited.try_fold(0, |at_ps: Ps, it| {
            Some(at_ps.max(self.launches[it].end_ps? + gap_ps))
        })
    }

    fn is_due(&self, launch: usize) -> bool {
        let clock_ps = self.contexts[self.context_of(launch)].clock_ps;
        self.launches[launch].ready_ps.is_none()
            && self
                .may_be_ready_ps(launch)
                .is_some_and(|at_ps| at_ps <= clock_ps)
    }

    fn is_launched(&self, launch: usize) -> bool {
        self.launches[launch]
            .host_ps
            .is_some_and(|at_ps| at_ps <= self.now_ps)
    }

    fn is_spinning(&self, block: &Block) -> bool {
        !self.launches[block.launch].is_flag_set
            && (self.written(block.launch).wait).is_some_and(|wait| block.index < wait.blocks)
    }

    fn resident_kernels(&self, context: usize) -> usize {
        let launches = self.launches_of(context).map(|it| &self.launches[it]);
        launches
            .filter(|it| it.start_ps.is_some() && it.end_ps.is_none())
            .count()
    }

    fn time_ps(&self, launch: usize, index: u64) -> Ps {
        if let Some(cost) = &self.costs[launch] {
            return cost.idle_ps;
        }
        ps(match self.written(launch).block_us {
            Some(BlockTimes::Equal(us)) => us,
            Some(BlockTimes::Listed(ref list)) => list[index as usize],
            Some(BlockTimes::SlowEvery { every, slow, .. }) if index.is_multiple_of(every) => slow,
            Some(BlockTimes::SlowEvery { others, .. }) => others,
            _ => unreachable!("the generator makes no other times for the reference"),
        })
    }

    fn written(&self, launch: usize) -> &'a Kernel {
        &self.setting.scenario().kernels[self.setting.kernels()[launch].source]
    }

    fn context_of(&self, launch: usize) -> usize {
        self.setting.kernels()[launch].process * usize::from(self.is_sliced)
    }

    fn launches_of(&self, context: usize) -> impl Iterator<Item = usize> {
        (0..self.launches.len()).filter(move |&launch| self.context_of(launch) == context)
    }

    fn blocks_of(&self, context: usize) -> impl Iterator<Item = &Block> {
        (self.blocks.iter()).filter(move |block| self.context_of(block.launch) == context)
    }

    fn round(&self, process: usize, round: u32) -> impl Iterator<Item = usize> {
        let kernels = self.setting.kernels();
        (0..kernels.len())
            .filter(move |&it| (kernels[it].process, kernels[it].round) == (process, round))
    }
}

fn ps(us: f64) -> Ps {
    (us * PS_PER_US as f64).round() as Ps
}
