//! How errors are returned, remembered, and stick.

use blockwave_base::Ps;
use blockwave_host::{TaskId, Timeline};
use blockwave_machine::{Fault, Finding};

use crate::native::{Answer, Call, End};
use crate::process::Process;

/// What the cheapest call takes: a real CPU's time, and the budget's units.
const CALL_PS: Ps = 100_000;
const CALL_WORK: u64 = 100;

/// A `cudaError_t` other than success. The header has their names and words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error(u32);

impl Error {
    pub const INVALID_VALUE: Self = Self(1);
    pub const MEMORY_ALLOCATION: Self = Self(2);
    pub const INVALID_PITCH: Self = Self(12);
    pub const INVALID_SYMBOL: Self = Self(13);
    pub const INVALID_DIRECTION: Self = Self(21);
    pub const INVALID_FUNCTION: Self = Self(98);
    pub const INVALID_HANDLE: Self = Self(400);
    pub const ILLEGAL_STATE: Self = Self(401);
    pub const NOT_READY: Self = Self(600);
    pub const ALREADY_REGISTERED: Self = Self(712);
    pub const NOT_REGISTERED: Self = Self(713);
    pub const COOPERATIVE_TOO_LARGE: Self = Self(720);
    pub const CAPTURE_UNSUPPORTED: Self = Self(900);
    pub const CAPTURE_INVALIDATED: Self = Self(901);
    pub const CAPTURE_UNJOINED: Self = Self(904);
    pub const CAPTURE_IMPLICIT: Self = Self(906);

    fn of(fault: Fault) -> Self {
        Self(match fault {
            Fault::IllegalAddress => 700,
            Fault::Assertion => 710,
            Fault::MisalignedAddress => 716,
            Fault::Trap => 719,
        })
    }
}

pub enum Failure {
    Returned(Error),
    Ended(End),
    /// The call was kept for a graph, and succeeds without being served.
    Captured,
}

pub type Status<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Returned(error)
    }
}

impl From<End> for Failure {
    fn from(end: End) -> Self {
        Self::Ended(end)
    }
}

#[derive(Default)]
pub struct Errors {
    last: Option<Error>,
    /// A kernel's fault, and its task. The host learns of it by waiting until that has ended.
    fault: Option<(Error, TaskId)>,
    /// Every call fails with this.
    stuck: Option<Error>,
    /// Refused launches that the program hasn't asked about.
    pub unchecked: Vec<Finding>,
}

impl Errors {
    pub fn peek(&mut self) -> u64 {
        self.unchecked.clear();
        self.last.map_or(0, |error| error.0.into())
    }

    pub fn take_last(&mut self) -> u64 {
        let code = self.peek();
        self.last = None;
        code
    }

    pub fn set_fault(&mut self, fault: Fault, task: TaskId) {
        self.fault.get_or_insert((Error::of(fault), task));
    }

    /// After a fault the GPU does no more work, even before the host knows of it.
    pub fn has_fault(&self) -> bool {
        self.fault.is_some()
    }

    /// Fails if a kernel has faulted as far as the timeline has come.
    pub fn learn(&mut self, timeline: &Timeline) -> Result<(), Error> {
        self.stuck = (self
            .fault
            .filter(|&(_, task)| timeline.end_of(task).is_some()))
        .map(|(error, _)| error);
        self.stuck.map_or(Ok(()), Err)
    }

    pub fn reset(&mut self) {
        (self.last, self.fault, self.stuck) = (None, None, None);
    }
}

/// Serves a call that returns a `cudaError_t`.
pub fn api(process: &mut Process, serve: impl FnOnce(&mut Process) -> Status) -> Answer {
    process.pass_time(CALL_PS);
    process.machine.budget.spend(CALL_WORK);
    let status = match process.cuda.errors.stuck {
        Some(error) => Err(error.into()),
        None => serve(process),
    };
    match status {
        Ok(()) | Err(Failure::Captured) => Ok(0),
        Err(Failure::Ended(end)) => Err(end),
        Err(Failure::Returned(error)) => {
            if error != Error::NOT_READY {
                process.cuda.errors.last = Some(error);
            }
            Ok(error.0.into())
        }
    }
}

/// For the calls that the header serves by itself.
pub fn answer(_: &mut Process, call: &Call) -> Status {
    match call.get() {
        [0] => Ok(()),
        [code] => Err(Error(code as u32).into()),
    }
}

/// A pointer that a call writes its result through.
pub fn result_pointer(pointer: u64) -> Result<u64, Error> {
    (pointer != 0)
        .then_some(pointer)
        .ok_or(Error::INVALID_VALUE)
}
