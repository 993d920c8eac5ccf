//! Hands the GPU's work to the timeline.
//!
//! Work is executed at the call that asks for it. Only its times come from the timeline.

use blockwave_host::{Kind, Request, Stream, TaskId};

use crate::process::Process;

/// With about so many unfinished, CUDA's next call waits for one of them.
const MOST_QUEUED: usize = 1024;
/// The budget's units, which also bound what the timeline keeps.
const TASK_WORK: u64 = 1_000;

pub fn request(process: &Process, kind: Kind, stream: Stream) -> Request {
    Request {
        is_blocking: process.cuda.streams.is_blocking(stream),
        ..Request::new(kind, stream)
    }
}

/// It costs the host's time, unless it is part of a graph that is being launched.
pub fn submit(process: &mut Process, request: Request) -> TaskId {
    process.machine.budget.spend(TASK_WORK);
    let now = process.now();
    if let Some(run) = &mut process.cuda.graphs.run {
        return run.submit(&mut process.cuda.timeline, request, now);
    }
    process.cuda.timeline.advance(now);
    while process.cuda.timeline.unfinished().len() >= MOST_QUEUED {
        let (oldest, now) = (process.cuda.timeline.unfinished().next(), process.now());
        let [end, _] = (process.cuda.timeline.wait(oldest.as_slice(), now)).unwrap_or_default();
        process.pass_time_until(end);
    }
    process.pass_time(request.kind.call_ps(&process.cuda.device.gpu));
    let now = process.now();
    process.cuda.timeline.submit(request, now)
}

pub fn add(process: &mut Process, kind: Kind, stream: Stream) -> TaskId {
    submit(process, request(process, kind, stream))
}
