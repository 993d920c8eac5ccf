//! How a native function is called, and how it can end the program.

use blockwave_machine::Halt;
use blockwave_program::Argument;

use crate::Outcome;
use crate::process::Process;

/// Its result is extended as a register's is.
pub type Native = fn(&mut Process, &Call) -> Answer;
pub type Answer<T = u64> = Result<T, End>;

pub const EOF: u64 = -1i64 as u64;

pub struct Call<'a> {
    pub values: &'a [u64],
    pub arguments: &'a [Argument],
}

impl Call<'_> {
    /// The first arguments.
    pub fn get<const N: usize>(&self) -> [u64; N] {
        std::array::from_fn(|position| self.values.get(position).copied().unwrap_or(0))
    }

    /// The arguments from this position on.
    pub fn after(&self, position: usize) -> Call<'_> {
        Call {
            values: self.values.get(position..).unwrap_or_default(),
            arguments: self.arguments.get(position..).unwrap_or_default(),
        }
    }

    /// The variable that the source passes there.
    pub fn name(&self, position: usize) -> Option<&str> {
        self.arguments.get(position)?.name.as_deref()
    }

    pub fn element_bytes(&self, position: usize) -> Option<u32> {
        self.arguments.get(position)?.element_bytes
    }
}

/// How the program ends.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Exit(u64),
    Halt(Halt),
    /// By `abort`, and why.
    Abort(Box<str>),
    Deadlock(Box<blockwave_machine::Deadlock>),
    /// At a limit of the runtime, or at something that it doesn't have.
    Stop(Box<str>),
}

impl End {
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Exit(_) => Outcome::Finished,
            Self::Halt(Halt::Crashed(..)) | Self::Abort(_) => Outcome::Crashed,
            Self::Deadlock(_) => Outcome::Deadlock,
            Self::Halt(Halt::Stopped(..)) | Self::Stop(_) => Outcome::Stopped,
        }
    }

    /// As a shell shows it.
    pub fn exit_code(&self) -> Option<i32> {
        const ABORTED: i32 = 134;
        match self {
            Self::Exit(code) => Some((*code as u8).into()),
            Self::Halt(Halt::Crashed(crash, _)) => Some(crash.exit_code()),
            Self::Abort(_) => Some(ABORTED),
            _ => None,
        }
    }
}

impl From<Halt> for End {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}
