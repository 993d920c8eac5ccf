//! Streams and events.

use std::collections::BTreeMap;

use blockwave_base::{PS_PER_US, Ps};
use blockwave_host::{DEFAULT_STREAM, Kind, Request, Stream, TaskId};

use super::errors::{Error, Status, result_pointer};
use super::{capture, tasks, waiting};
use crate::limits::HANDLES;
use crate::native::Call;
use crate::process::Process;

/// A handle is a number above one of these, so that one is never taken for the other.
const STREAM_HANDLES: u64 = 1 << 32;
const EVENT_HANDLES: u64 = 1 << 36;
/// The handles below it are null and `cudaStreamLegacy`.
const PER_THREAD_HANDLE: u64 = 2;
const NON_BLOCKING: u64 = 1;
const WITHOUT_TIMING: u64 = 2;

/// The host's time for asking whether work is done.
const CALL_PS: Ps = PS_PER_US;
/// The H100's events count in steps of this.
const TICK_PS: Ps = 32_000;

/// They are numbered from 1 as the program creates them.
#[derive(Default)]
pub struct Streams {
    /// Whether each waits for the default stream, and holds that back.
    blocking: BTreeMap<Stream, bool>,
    created: Stream,
    /// An ordinary blocking stream, from its first use.
    per_thread: Option<Stream>,
}

impl Streams {
    fn add(&mut self, is_blocking: bool) -> Stream {
        self.created = self.created.saturating_add(1);
        self.blocking.insert(self.created, is_blocking);
        self.created
    }

    pub fn is_blocking(&self, stream: Stream) -> bool {
        self.blocking.get(&stream) != Some(&false)
    }
}

#[derive(Default)]
pub struct Events {
    by_handle: BTreeMap<u64, Event>,
    created: u64,
}

#[derive(Clone, Copy)]
struct Event {
    has_timing: bool,
    /// Once it has been recorded.
    task: Option<TaskId>,
}

pub fn stream(process: &mut Process, handle: u64) -> Result<Stream, Error> {
    // The streams in which a graph was captured may be gone by its launch.
    if let Some(run) = &process.cuda.graphs.run {
        return Ok(run.stream);
    }
    if handle < PER_THREAD_HANDLE {
        return Ok(DEFAULT_STREAM);
    }
    if handle == PER_THREAD_HANDLE {
        let streams = &mut process.cuda.streams;
        let stream = streams.per_thread.unwrap_or_else(|| streams.add(true));
        return Ok(*streams.per_thread.insert(stream));
    }
    let stream = Stream::try_from(handle.wrapping_sub(STREAM_HANDLES)).ok();
    (stream.filter(|stream| process.cuda.streams.blocking.contains_key(stream)))
        .ok_or(Error::INVALID_HANDLE)
}

pub fn create(process: &mut Process, call: &Call) -> Status {
    let [to, flags] = call.get();
    let (to, streams) = (result_pointer(to)?, &mut process.cuda.streams);
    if streams.blocking.len() >= HANDLES {
        return Err(Error::MEMORY_ALLOCATION.into());
    }
    let stream = streams.add(flags & NON_BLOCKING == 0);
    Ok(process.store_64(to, STREAM_HANDLES + u64::from(stream))?)
}

pub fn destroy(process: &mut Process, call: &Call) -> Status {
    let stream = stream(process, call.get::<1>()[0])?;
    let streams = &mut process.cuda.streams;
    let created = Some(stream).filter(|&it| Some(it) != streams.per_thread);
    let removed = created.and_then(|it| streams.blocking.remove(&it));
    Ok(removed.map(drop).ok_or(Error::INVALID_HANDLE)?)
}

fn end_of_stream(process: &mut Process, call: &Call) -> Status<Vec<TaskId>> {
    let stream = stream(process, call.get::<1>()[0])?;
    if capture::takes(process, stream)? {
        capture::forbid(
            process,
            "waiting for a captured stream",
            Error::CAPTURE_UNSUPPORTED,
        )?;
    }
    Ok((process.cuda.timeline).awaited(stream, process.cuda.streams.is_blocking(stream)))
}

pub fn synchronise(process: &mut Process, call: &Call) -> Status {
    let tasks = end_of_stream(process, call)?;
    waiting::until(process, &tasks)
}

/// A host that learns that work is done may use its results.
fn ask_if_done(process: &mut Process, tasks: &[TaskId]) -> Status {
    process.pass_time(CALL_PS);
    let now = process.now();
    let timeline = &mut process.cuda.timeline;
    timeline.advance(now);
    match tasks.iter().all(|&task| timeline.end_of(task).is_some()) {
        true => waiting::until(process, tasks),
        false => Err(Error::NOT_READY.into()),
    }
}

pub fn query(process: &mut Process, call: &Call) -> Status {
    let tasks = end_of_stream(process, call)?;
    ask_if_done(process, &tasks)
}

fn event(process: &mut Process, handle: u64) -> Result<&mut Event, Error> {
    (process.cuda.events.by_handle.get_mut(&handle)).ok_or(Error::INVALID_HANDLE)
}

/// Nobody waits for an event that was never recorded.
fn tasks_of(process: &mut Process, handle: u64) -> Result<Vec<TaskId>, Error> {
    Ok(event(process, handle)?.task.into_iter().collect())
}

pub fn wait_for_event(process: &mut Process, call: &Call) -> Status {
    let [stream_handle, event_handle] = call.get();
    let (stream, events) = (
        stream(process, stream_handle)?,
        tasks_of(process, event_handle)?,
    );
    if !capture::wait(process, stream, event_handle) {
        tasks::submit(
            process,
            Request {
                events,
                ..tasks::request(process, Kind::Join, stream)
            },
        );
    }
    Ok(())
}

pub fn create_event(process: &mut Process, call: &Call) -> Status {
    let [to, flags] = call.get();
    let (to, events) = (result_pointer(to)?, &mut process.cuda.events);
    if events.by_handle.len() >= HANDLES {
        return Err(Error::MEMORY_ALLOCATION.into());
    }
    events.created += 1;
    let (handle, has_timing) = (EVENT_HANDLES + events.created, flags & WITHOUT_TIMING == 0);
    let task = None;
    events.by_handle.insert(handle, Event { has_timing, task });
    Ok(process.store_64(to, handle)?)
}

pub fn destroy_event(process: &mut Process, call: &Call) -> Status {
    let [handle] = call.get();
    let removed = process.cuda.events.by_handle.remove(&handle);
    Ok(removed.map(drop).ok_or(Error::INVALID_HANDLE)?)
}

pub fn record(process: &mut Process, call: &Call) -> Status {
    let [event_handle, stream_handle] = call.get();
    let stream = stream(process, stream_handle)?;
    event(process, event_handle)?;
    let is_captured = capture::record(process, stream, event_handle)?;
    let task = (!is_captured).then(|| tasks::add(process, Kind::Event, stream));
    event(process, event_handle)?.task = task;
    Ok(())
}

pub fn synchronise_event(process: &mut Process, call: &Call) -> Status {
    let tasks = tasks_of(process, call.get::<1>()[0])?;
    waiting::until(process, &tasks)
}

pub fn query_event(process: &mut Process, call: &Call) -> Status {
    let tasks = tasks_of(process, call.get::<1>()[0])?;
    ask_if_done(process, &tasks)
}

pub fn elapsed(process: &mut Process, call: &Call) -> Status {
    let [to, start, end] = call.get();
    let mut timed = |handle| {
        let event = *event(process, handle)?;
        (event.task.filter(|_| event.has_timing)).ok_or(Error::INVALID_HANDLE)
    };
    let both = [timed(start)?, timed(end)?];
    // An event on an idle GPU is done by the time that the host has asked.
    process.pass_time(CALL_PS);
    ask_if_done(process, &both)?;
    let [start, end] = both.map(|task| process.cuda.timeline.end_of(task).unwrap_or_default());
    let ticks = (end / TICK_PS) as i64 - (start / TICK_PS) as i64;
    let milliseconds = (ticks as f64 * TICK_PS as f64 / 1e9) as f32;
    Ok(process.store_32(result_pointer(to)?, milliseconds.to_bits())?)
}
