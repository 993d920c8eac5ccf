//! Streams and events.

use std::collections::BTreeMap;

use blockwave_base::{PS_PER_US, Ps};

use super::errors::{Error, Status, result_pointer};
use super::waiting;
use crate::limits::HANDLES;
use crate::native::Call;
use crate::process::Process;
use crate::timeline::{DEFAULT_STREAM, Stream};

/// A handle is a number above one of these, so that one is never taken for the other.
const STREAM_HANDLES: u64 = 1 << 32;
const EVENT_HANDLES: u64 = 1 << 36;
/// Null, `cudaStreamLegacy` and `cudaStreamPerThread`.
const LAST_DEFAULT_HANDLE: u64 = 2;
const NON_BLOCKING: u64 = 1;
const WITHOUT_TIMING: u64 = 2;

/// The host's time for recording an event, or for asking whether work is done.
const CALL_PS: Ps = PS_PER_US;
/// The H100's events count in steps of this.
const TICK_PS: Ps = 32_000;

#[derive(Default)]
pub struct Events {
    by_handle: BTreeMap<u64, Event>,
    created: u64,
}

#[derive(Clone, Copy)]
struct Event {
    has_timing: bool,
    /// When the GPU gets to it, once it has been recorded.
    time: Option<Ps>,
}

pub fn stream(process: &Process, handle: u64) -> Result<Stream, Error> {
    if handle <= LAST_DEFAULT_HANDLE {
        return Ok(DEFAULT_STREAM);
    }
    let stream = Stream::try_from(handle.wrapping_sub(STREAM_HANDLES)).ok();
    (stream.filter(|&stream| process.cuda.timeline.has(stream))).ok_or(Error::INVALID_HANDLE)
}

pub fn create(process: &mut Process, call: &Call) -> Status {
    let [to, flags] = call.get();
    let (to, timeline) = (result_pointer(to)?, &mut process.cuda.timeline);
    if timeline.streams() >= HANDLES {
        return Err(Error::MEMORY_ALLOCATION.into());
    }
    let stream = timeline.create(flags & NON_BLOCKING == 0);
    Ok(process.store_64(to, STREAM_HANDLES + u64::from(stream))?)
}

pub fn destroy(process: &mut Process, call: &Call) -> Status {
    let stream = stream(process, call.get::<1>()[0])?;
    let existed = process.cuda.timeline.destroy(stream);
    Ok(existed.then_some(()).ok_or(Error::INVALID_HANDLE)?)
}

fn end_of_stream(process: &Process, call: &Call) -> Status<Ps> {
    let [handle] = call.get();
    Ok(process.cuda.timeline.end_of(stream(process, handle)?))
}

pub fn synchronise(process: &mut Process, call: &Call) -> Status {
    waiting::until(process, end_of_stream(process, call)?)
}

/// A host that learns that work is done may use its results.
fn ask_if_done(process: &mut Process, end: Ps) -> Status {
    process.pass_time(CALL_PS);
    match end <= process.now() {
        true => waiting::until(process, end),
        false => Err(Error::NOT_READY.into()),
    }
}

pub fn query(process: &mut Process, call: &Call) -> Status {
    ask_if_done(process, end_of_stream(process, call)?)
}

fn event(process: &mut Process, handle: u64) -> Result<&mut Event, Error> {
    (process.cuda.events.by_handle.get_mut(&handle)).ok_or(Error::INVALID_HANDLE)
}

/// Nobody waits for an event that was never recorded.
fn time_of(process: &mut Process, handle: u64) -> Result<Ps, Error> {
    Ok(event(process, handle)?.time.unwrap_or(0))
}

pub fn wait_for_event(process: &mut Process, call: &Call) -> Status {
    let [stream_handle, event_handle] = call.get();
    let (stream, time) = (
        stream(process, stream_handle)?,
        time_of(process, event_handle)?,
    );
    process.cuda.timeline.hold(stream, time);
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
    let time = None;
    events.by_handle.insert(handle, Event { has_timing, time });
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
    process.pass_time(CALL_PS);
    let time = process.cuda.timeline.ready(stream, process.now());
    event(process, event_handle)?.time = Some(time);
    process.cuda.timeline.hold(stream, time);
    Ok(())
}

pub fn synchronise_event(process: &mut Process, call: &Call) -> Status {
    let time = time_of(process, call.get::<1>()[0])?;
    waiting::until(process, time)
}

pub fn query_event(process: &mut Process, call: &Call) -> Status {
    let time = time_of(process, call.get::<1>()[0])?;
    ask_if_done(process, time)
}

pub fn elapsed(process: &mut Process, call: &Call) -> Status {
    let [to, start, end] = call.get();
    let mut timed = |handle| {
        let event = *event(process, handle)?;
        (event.time.filter(|_| event.has_timing)).ok_or(Error::INVALID_HANDLE)
    };
    let (start, end) = (timed(start)?, timed(end)?);
    // An event on an idle GPU is done by the time that the host has asked.
    process.pass_time(CALL_PS);
    ask_if_done(process, start.max(end))?;
    let ticks = (end / TICK_PS) as i64 - (start / TICK_PS) as i64;
    let milliseconds = (ticks as f64 * TICK_PS as f64 / 1e9) as f32;
    Ok(process.store_32(result_pointer(to)?, milliseconds.to_bits())?)
}
