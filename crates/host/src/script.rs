//! A host that makes a fixed list of calls, while someone else places the blocks of its kernels.

use std::collections::VecDeque;
use std::ops::Range;

use blockwave_base::Ps;
use blockwave_gpu::Gpu;
use blockwave_gpu::design::Design;

use crate::request::{Request, TaskId};
use crate::schedule::{Kind, Schedule};
use crate::timeline::Timeline;

#[derive(Clone, Debug)]
pub enum Step {
    /// The host computes until this time, unless that has passed.
    NotBefore(Ps),
    /// Pageable memory holds the host until its copy has ended.
    Ask(Request),
    /// One call asks for all of these.
    Graph(Vec<Request>),
    /// The host waits for all that it has asked for.
    Synchronise,
}

#[derive(Clone, Debug)]
pub struct Script {
    gpu: Gpu,
    timeline: Timeline,
    steps: VecDeque<Step>,
    host_ps: Ps,
    /// What the host waits for.
    held_by: Vec<TaskId>,
    /// By the position of each launch: its task, and when its call returned.
    launches: Vec<(TaskId, Ps)>,
    /// The kernels that have been released.
    released: Vec<TaskId>,
}

impl Script {
    /// Its tasks are numbered in the order of their requests.
    pub fn new(gpu: &Gpu, steps: Vec<Step>) -> Self {
        let mut script = Self {
            gpu: gpu.clone(),
            timeline: Timeline::placing_blocks(gpu),
            steps: steps.into(),
            host_ps: 0,
            held_by: Vec::new(),
            launches: Vec::new(),
            released: Vec::new(),
        };
        script.make_calls();
        script
    }

    pub fn next_event_ps(&self) -> Option<Ps> {
        self.timeline.next_event_ps()
    }

    /// Gives the position of each launch that has become ready by then, and when its call returned.
    pub fn advance(&mut self, until_ps: Ps) -> Vec<(usize, Ps)> {
        while self
            .next_event_ps()
            .is_some_and(|next_ps| next_ps <= until_ps)
        {
            self.timeline.step();
            self.make_calls();
        }
        let released = self.timeline.take_released();
        self.released.extend(&released);
        let launch = |task: TaskId| match self.timeline.schedule().tasks[task].kind {
            Kind::Kernel { launch, .. } => launch.map(|it| (it, self.launches[it].1)),
            _ => None,
        };
        released.into_iter().filter_map(launch).collect()
    }

    /// From its first block's start to its last block's end. Any wait for the SMs is put down to the kernel that
    /// was released just before it.
    pub fn kernel_ran(&mut self, launch: usize, span: Range<Ps>) {
        let task = self.launches[launch].0;
        let earlier = self.released.iter().copied().take_while(|&it| it != task);
        self.timeline.kernel_ran(task, span, earlier.last());
        self.make_calls();
    }

    /// Once every kernel has run.
    pub fn finish(mut self) -> Schedule {
        self.advance(Ps::MAX);
        self.timeline.schedule().clone()
    }

    fn make_calls(&mut self) {
        while let Some([_, resume_ps]) = self.timeline.wait(&self.held_by, self.host_ps) {
            self.host_ps = resume_ps;
            self.held_by.clear();
            self.timeline.end_call(self.host_ps, 0);
            match self.steps.pop_front() {
                None => return,
                Some(Step::NotBefore(time_ps)) => self.host_ps = self.host_ps.max(time_ps),
                Some(Step::Ask(request)) => {
                    self.call(call_name(&request.kind), request.kind.call_ps(&self.gpu));
                    let holds = request.kind.holds_host();
                    let task = self.submit(request);
                    self.held_by.extend(holds.then_some(task));
                }
                Some(Step::Graph(requests)) => {
                    self.call("cudaGraphLaunch", Design::of(&self.gpu).bus.graph_call_ps);
                    for request in requests {
                        self.submit(request);
                    }
                }
                Some(Step::Synchronise) => {
                    self.call("cudaDeviceSynchronize", 0);
                    self.held_by = self.timeline.everything();
                }
            }
        }
    }

    fn call(&mut self, name: &str, takes_ps: Ps) {
        self.timeline.begin_call(&name.into(), self.host_ps, None);
        self.host_ps = self.host_ps.saturating_add(takes_ps);
    }

    fn submit(&mut self, request: Request) -> TaskId {
        let kind = request.kind.clone();
        let task = self.timeline.submit(request, self.host_ps);
        if let Kind::Kernel {
            launch: Some(launch),
            ..
        } = kind
        {
            self.launches
                .resize(self.launches.len().max(launch + 1), (0, 0));
            self.launches[launch] = (task, self.host_ps);
        }
        task
    }
}

fn call_name(kind: &Kind) -> &'static str {
    match kind {
        Kind::Kernel { .. } => "cudaLaunchKernel",
        Kind::Copy { .. } | Kind::CopyWithinGpu(_) => "cudaMemcpyAsync",
        Kind::Memset(_) => "cudaMemsetAsync",
        Kind::Event => "cudaEventRecord",
        Kind::Join => "cudaStreamWaitEvent",
    }
}
