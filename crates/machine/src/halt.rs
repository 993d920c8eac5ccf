//! The ways in which a program ends before its time.

use blockwave_base::text;
use blockwave_program::Site;

use crate::memory::MOST_BYTES;

/// Why the program can't go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Crashed(Crash, Site),
    Stopped(Limit, Site),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crash {
    SegmentationFault,
    DivisionByZero,
    StackOverflow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Work,
    Memory,
}

impl Halt {
    pub fn site(self) -> Site {
        let (Self::Crashed(_, site) | Self::Stopped(_, site)) = self;
        site
    }

    /// In whole sentences, with the line.
    pub fn message(self) -> String {
        let line = self.site().line;
        match self {
            Self::Crashed(Crash::SegmentationFault, _) => format!(
                "The program crashed on line {line} with a segmentation fault. It used memory that it \
                 may not use."
            ),
            Self::Crashed(Crash::DivisionByZero, _) => {
                format!("The program crashed on line {line}, where it divided an integer by zero.")
            }
            Self::Crashed(Crash::StackOverflow, _) => format!(
                "The program crashed on line {line}, because its calls went too deep. Check that its \
                 recursion has an end."
            ),
            Self::Stopped(Limit::Work, _) => format!(
                "The program was stopped on line {line}, because it had done as much work as one run \
                 may do. Check that its loops end, or make the problem smaller."
            ),
            Self::Stopped(Limit::Memory, _) => format!(
                "The program was stopped on line {line}, because it needed more than {} MiB of this \
                 computer's memory. Make the problem smaller.",
                text::count(MOST_BYTES >> 20)
            ),
        }
    }
}

impl Crash {
    /// As a shell reports it: 128 + the signal.
    pub fn exit_code(self) -> i32 {
        match self {
            Self::SegmentationFault | Self::StackOverflow => 139,
            Self::DivisionByZero => 136,
        }
    }
}
