//! Stream capture: work is written down as a graph, and not done.

use std::collections::{BTreeMap, BTreeSet};

use blockwave_host::{DEFAULT_STREAM, Stream};

use super::errors::{Error, Failure, Status, result_pointer};
use super::graphs::{self, Node, Work};
use super::streams;
use crate::limits::GRAPH_NODES;
use crate::native::{Call, End};
use crate::process::Process;

pub struct Capture {
    origin: Stream,
    nodes: Vec<Node>,
    /// For each stream that takes part, the nodes that its next work follows.
    latest: BTreeMap<Stream, Vec<usize>>,
    /// The same for each event that was recorded in one of them, by its handle.
    events: BTreeMap<u64, Vec<usize>>,
    is_spoilt: bool,
}

impl Capture {
    pub fn has(&self, stream: Stream) -> bool {
        self.latest.contains_key(&stream)
    }
}

pub fn begin(process: &mut Process, call: &Call) -> Status {
    let [handle] = call.get();
    let origin = streams::stream(process, handle)?;
    if origin == DEFAULT_STREAM {
        process
            .note("The default stream can't be captured. Create a stream with cudaStreamCreate.");
        return Err(Error::CAPTURE_UNSUPPORTED.into());
    }
    match &process.cuda.capture {
        Some(capture) if capture.has(origin) => return Err(Error::ILLEGAL_STATE.into()),
        Some(_) => {
            return Err(End::Stop("Blockwave captures only one graph at a time.".into()).into());
        }
        None => {}
    }
    process.cuda.capture = Some(Capture {
        origin,
        nodes: Vec::new(),
        latest: [(origin, Vec::new())].into(),
        events: BTreeMap::new(),
        is_spoilt: false,
    });
    Ok(())
}

pub fn end(process: &mut Process, call: &Call) -> Status {
    let [handle, to] = call.get();
    let (stream, to) = (streams::stream(process, handle)?, result_pointer(to)?);
    let capture = process
        .cuda
        .capture
        .take_if(|it| it.origin == stream)
        .ok_or(Error::ILLEGAL_STATE)?;
    process.store_64(to, 0)?;
    if capture.is_spoilt {
        return Err(Error::CAPTURE_INVALIDATED.into());
    }
    let followed = capture.nodes.iter().flat_map(|node| &node.follows);
    let joined: BTreeSet<_> = followed.chain(&capture.latest[&stream]).collect();
    if joined.len() < capture.nodes.len() {
        process.note("The capture failed, because another stream's work was not joined. Record an event in that stream, and let the first stream wait for it.");
        return Err(Error::CAPTURE_UNJOINED.into());
    }
    graphs::store(process, to, capture.nodes.into())
}

pub fn status(process: &mut Process, call: &Call) -> Status {
    let [handle, to] = call.get();
    let stream = streams::stream(process, handle)?;
    let capture = process.cuda.capture.as_ref().filter(|it| it.has(stream));
    let status = capture.map_or(0, |it| 1 + u32::from(it.is_spoilt));
    Ok(process.store_32(result_pointer(to)?, status)?)
}

pub fn is_capturing(process: &Process, stream: Stream) -> bool {
    process
        .cuda
        .capture
        .as_ref()
        .is_some_and(|it| it.has(stream))
}

/// Fails during a capture, which `what` spoils.
pub fn forbid(process: &mut Process, what: &str, error: Error) -> Result<(), Error> {
    let Some(capture) = &mut process.cuda.capture else {
        return Ok(());
    };
    capture.is_spoilt = true;
    let line = process.machine.site().line;
    process.note(format!("Line {line}: {what} is not allowed during a stream capture. The call fails, and so does the capture."));
    Err(error)
}

/// Says whether work in this stream is captured. The default stream would wait for a blocking stream that is.
pub fn takes(process: &mut Process, stream: Stream) -> Result<bool, Error> {
    let Some(capture) = &process.cuda.capture else {
        return Ok(false);
    };
    if capture.has(stream) {
        return (!capture.is_spoilt)
            .then_some(true)
            .ok_or(Error::CAPTURE_INVALIDATED);
    }
    if stream == DEFAULT_STREAM
        && capture
            .latest
            .keys()
            .any(|&it| process.cuda.streams.is_blocking(it))
    {
        forbid(
            process,
            "work in the default stream",
            Error::CAPTURE_IMPLICIT,
        )?;
    }
    Ok(false)
}

pub fn add(process: &mut Process, stream: Stream, work: Work) -> Status {
    let Some(capture) = &mut process.cuda.capture else {
        return Ok(());
    };
    if capture.nodes.len() == GRAPH_NODES {
        let most = blockwave_base::text::count(GRAPH_NODES as u64);
        return Err(
            End::Stop(format!("The graph has {most} nodes, which is the limit.").into()).into(),
        );
    }
    let follows = capture
        .latest
        .insert(stream, vec![capture.nodes.len()])
        .unwrap_or_default();
    let branch = Some(stream).filter(|&it| it != capture.origin);
    capture.nodes.push(Node {
        work,
        follows,
        branch,
    });
    Ok(())
}

/// Where the stream is captured, this keeps the call for the graph's launches, and ends it for now.
pub fn keep_call(process: &mut Process, stream: Stream, call: &Call) -> Status {
    let (true, Some(native)) = (takes(process, stream)?, process.cuda.serving) else {
        return Ok(());
    };
    add(
        process,
        stream,
        Work::Call(native, call.values.to_vec(), call.arguments.to_vec()),
    )?;
    Err(Failure::Captured)
}

/// Says whether the event now stands for a place in the graph.
pub fn record(process: &mut Process, stream: Stream, event: u64) -> Result<bool, Error> {
    let is_captured = takes(process, stream)?;
    if let Some(capture) = &mut process.cuda.capture {
        match capture.latest.get(&stream) {
            Some(latest) => capture.events.insert(event, latest.clone()),
            None => capture.events.remove(&event),
        };
    }
    Ok(is_captured)
}

/// A stream that waits for a captured event joins the capture. Says whether the wait is part of the graph.
pub fn wait(process: &mut Process, stream: Stream, event: u64) -> bool {
    let Some(capture) = &mut process.cuda.capture else {
        return false;
    };
    if let Some(nodes) = capture.events.get(&event) {
        let latest = capture.latest.entry(stream).or_default();
        latest.extend(nodes);
        latest.sort_unstable();
        latest.dedup();
    }
    capture.has(stream)
}
