//! What happens when the host waits for the GPU, and when it ends without waiting.

use blockwave_base::{PS_PER_US, Ps};
use blockwave_host::TaskId;
use blockwave_machine::{Finding, Kind};
use blockwave_program::Site;

use super::errors::{Error, Failure, Status};
use super::{allocations, capture};
use crate::c::{STDERR, STDOUT, put};
use crate::native::{Answer, Call, End};
use crate::process::Process;

/// This long after a kernel, the driver prints its text without being asked. On the H100 that
/// happened during a sleep of 300 ms.
const OVERDUE_PS: Ps = 100_000 * PS_PER_US;

/// What one launch printed.
pub struct Printed {
    pub kernel: String,
    /// Of the launch.
    pub site: Site,
    pub task: TaskId,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Kernels' text that the host hasn't fetched yet.
#[derive(Default)]
pub struct Unprinted {
    launches: Vec<Printed>,
    pub bytes: usize,
}

impl Unprinted {
    pub fn add(&mut self, printed: Printed) {
        let bytes = printed.stdout.len() + printed.stderr.len();
        if bytes > 0 {
            self.bytes += bytes;
            self.launches.push(printed);
        }
    }
}

/// Prints the text of the kernels that have ended by `time`. While the program runs, that is not after the host's own.
pub fn print_until(process: &mut Process, time: Ps) -> Answer<()> {
    let waiting = &mut process.cuda.unprinted.launches;
    process.machine.budget.spend(waiting.len() as u64);
    let timeline = &mut process.cuda.timeline;
    timeline.advance(time);
    let end = |printed: &Printed| timeline.end_of(printed.task);
    let mut due: Vec<_> = waiting
        .extract_if(.., |it| end(it).is_some_and(|end| end <= time))
        .collect();
    due.sort_by_key(end);
    for printed in due {
        process.cuda.unprinted.bytes -= printed.stdout.len() + printed.stderr.len();
        put(process, STDOUT, &printed.stdout)?;
        put(process, STDERR, &printed.stderr)?;
    }
    Ok(())
}

pub fn print_what_is_overdue(process: &mut Process) -> Answer<()> {
    print_until(process, process.now().saturating_sub(OVERDUE_PS))
}

/// The host waits for these tasks.
pub fn until(process: &mut Process, tasks: &[TaskId]) -> Status {
    let now = process.now();
    let [end, resume] = process.cuda.timeline.wait(tasks, now).unwrap_or_default();
    process.pass_time_until(resume);
    let timeline = &mut process.cuda.timeline;
    timeline.advance(resume);
    // Later work may have ended too, but only by luck.
    let is_awaited = |ticket: u64| {
        timeline
            .end_of(ticket as TaskId)
            .is_some_and(|it| it <= end)
    };
    process.machine.memory.clear_busy(is_awaited);
    process
        .cuda
        .unawaited
        .retain(|it| !is_awaited(it.task as u64));
    print_until(process, end)?;
    Ok(process.cuda.errors.learn(&process.cuda.timeline)?)
}

pub fn for_device(process: &mut Process, _: &Call) -> Status {
    capture::forbid(
        process,
        "waiting for the whole GPU",
        Error::CAPTURE_UNSUPPORTED,
    )?;
    until(process, &process.cuda.timeline.everything())
}

pub fn reset(process: &mut Process, call: &Call) -> Answer {
    process.cuda.capture = None;
    if let Err(Failure::Ended(end)) = for_device(process, call) {
        return Err(end);
    }
    allocations::free_all(process);
    process.cuda.errors.reset();
    Ok(0)
}

/// Reports what the program left undone.
pub fn close(process: &mut Process, end: &End) {
    // The program is over, so output past the limit is just left out.
    let _ = match end {
        End::Exit(_) => print_what_is_overdue(process),
        // What its kernels printed may explain why it got no further.
        _ => print_until(process, Ps::MAX),
    };
    let lost = process.cuda.unprinted.launches.iter().map(|printed| {
        let message = format!(
            "What `{}` printed was lost, because the program ended without waiting for it.",
            printed.kernel
        );
        let advice = "Call cudaDeviceSynchronize() after the launch.";
        Finding::new(Kind::LostOutput, printed.site, message, advice)
    });
    for finding in process.cuda.errors.unchecked.drain(..).chain(lost) {
        process.machine.findings.add(finding);
    }
}
