//! Why a command stopped, and the exit status that says so.

use std::io;
use std::process::ExitCode;

use blockwave_formats::FormatError;
use blockwave_sim::ScenarioError;

use crate::output;

#[derive(Debug)]
pub(crate) enum Failure {
    /// Input that can't be used.
    Input(String),
    /// A compile error. It starts with its place, where editors look for that.
    Program(String),
    /// A launch that CUDA would refuse. The command has printed it, as its result.
    LaunchRefused,
    Output(io::Error),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let message = match self {
            Self::LaunchRefused => return ExitCode::from(1),
            // A reader such as `head` has seen all that it wants.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Output(error) => format!("The output could not be written: {error}."),
            Self::Input(message) => message,
            Self::Program(message) => {
                output::aside(message);
                return ExitCode::from(2);
            }
        };
        output::aside(format!("blockwave: {message}"));
        ExitCode::from(2)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<FormatError> for Failure {
    fn from(error: FormatError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<ScenarioError> for Failure {
    fn from(error: ScenarioError) -> Self {
        Self::Input(error.to_string())
    }
}
