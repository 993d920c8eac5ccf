//! Graphs that were captured, and their launches.

use std::collections::BTreeMap;
use std::rc::Rc;

use blockwave_base::Ps;
use blockwave_gpu::design::Design;
use blockwave_host::{Kind, Request, Stream, TaskId, Timeline};
use blockwave_program::Argument;

use super::errors::{Error, Status, result_pointer};
use super::{capture, launch, streams, tasks};
use crate::limits::HANDLES;
use crate::native::{Answer, Call, End, Native};
use crate::process::Process;

const GRAPH_HANDLES: u64 = 1 << 40;

pub struct Node {
    pub work: Work,
    /// Positions of earlier nodes.
    pub follows: Vec<usize>,
    /// The stream that it was captured in, unless that is the capture's own. It is drawn in that row.
    pub branch: Option<Stream>,
}

pub enum Work {
    Launch(Box<launch::Order>),
    /// A call to be served again, with its arguments.
    Call(Native, Vec<u64>, Vec<Argument>),
}

/// A graph and its executable form are the same here, with a handle each.
#[derive(Default)]
pub struct Graphs {
    by_handle: BTreeMap<u64, Rc<[Node]>>,
    created: u64,
    pub run: Option<Run>,
}

/// A launch whose nodes are being executed.
pub struct Run {
    nodes: Rc<[Node]>,
    pub stream: Stream,
    start: TaskId,
    /// For each node so far, the tasks that end it. One without work has those of the nodes before it.
    ends: Vec<Vec<TaskId>>,
}

impl Run {
    pub fn submit(&mut self, timeline: &mut Timeline, request: Request, now: Ps) -> TaskId {
        let stream = self.nodes[self.ends.len() - 1]
            .branch
            .unwrap_or(self.stream);
        let ends = self.ends.last_mut().expect("only a node submits tasks");
        let follows = std::mem::take(ends);
        let task = timeline.submit(
            Request {
                follows,
                stream,
                is_in_line: false,
                is_in_graph: true,
                ..request
            },
            now,
        );
        ends.push(task);
        task
    }
}

pub fn store(process: &mut Process, to: u64, nodes: Rc<[Node]>) -> Status {
    let graphs = &mut process.cuda.graphs;
    if graphs.by_handle.len() >= HANDLES {
        return Err(Error::MEMORY_ALLOCATION.into());
    }
    graphs.created += 1;
    let handle = GRAPH_HANDLES + graphs.created;
    graphs.by_handle.insert(handle, nodes);
    Ok(process.store_64(result_pointer(to)?, handle)?)
}

fn graph(process: &Process, handle: u64) -> Result<Rc<[Node]>, Error> {
    (process.cuda.graphs.by_handle.get(&handle).cloned()).ok_or(Error::INVALID_VALUE)
}

/// Programs often make an empty one, and then capture another in its place.
pub fn create(process: &mut Process, call: &Call) -> Status {
    store(process, call.get::<1>()[0], Rc::default())
}

pub fn copy(process: &mut Process, call: &Call) -> Status {
    let [to, handle] = call.get();
    store(process, to, graph(process, handle)?)
}

pub fn count_nodes(process: &mut Process, call: &Call) -> Status {
    let [handle, to] = call.get();
    let nodes = graph(process, handle)?.len() as u64;
    Ok(process.store_64(result_pointer(to)?, nodes)?)
}

pub fn destroy(process: &mut Process, call: &Call) -> Status {
    let removed = process.cuda.graphs.by_handle.remove(&call.get::<1>()[0]);
    Ok(removed.map(drop).ok_or(Error::INVALID_VALUE)?)
}

pub fn launch(process: &mut Process, call: &Call) -> Status {
    let [handle, stream] = call.get();
    let (nodes, stream) = (graph(process, handle)?, streams::stream(process, stream)?);
    if capture::takes(process, stream)? {
        return Err(
            End::Stop("Blockwave can't capture the launch of another graph.".into()).into(),
        );
    }
    process.pass_time(Design::of(&process.cuda.device.gpu).bus.graph_call_ps);
    let start = tasks::add(process, Kind::Join, stream);
    process.cuda.graphs.run = Some(Run {
        nodes,
        stream,
        start,
        ends: Vec::new(),
    });
    Ok(())
}

/// Begins the next node of the launch that is under way, or else ends that launch.
pub fn step(process: &mut Process) -> Answer<()> {
    let Some(mut run) = process.cuda.graphs.run.take() else {
        return Ok(());
    };
    let nodes = run.nodes.clone();
    let Some(node) = nodes.get(run.ends.len()) else {
        let (follows, now) = (run.ends.concat(), process.now());
        let request = Request {
            follows,
            ..tasks::request(process, Kind::Join, run.stream)
        };
        process.cuda.timeline.submit(request, now);
        return Ok(());
    };
    let mut follows: Vec<TaskId> = node
        .follows
        .iter()
        .flat_map(|&it| run.ends[it].clone())
        .collect();
    follows.extend(follows.is_empty().then_some(run.start));
    follows.sort_unstable();
    follows.dedup();
    run.ends.push(follows);
    process.cuda.graphs.run = Some(run);
    // The host has paid for the whole graph already.
    let waited_ps = process.waited_ps;
    match &node.work {
        Work::Launch(order) => launch::begin(process, launch::Order::clone(order)),
        Work::Call(native, values, arguments) => {
            native(process, &Call { values, arguments })?;
        }
    }
    process.waited_ps = waited_ps;
    Ok(())
}
