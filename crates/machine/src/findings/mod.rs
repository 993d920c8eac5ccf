//! The mistakes that a run has shown.

mod access;
mod barrier;
mod names;
mod race;
mod uninitialised;

use blockwave_program::Site;

pub(crate) use self::access::{Attempt, Wrong};
pub(crate) use self::barrier::{Absent, divergent_barrier};
pub(crate) use self::names::element;
pub(crate) use self::race::{Party, race};
pub(crate) use self::uninitialised::uninitialised;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    OutOfBounds,
    Race,
    Uninitialised,
    HostPointer,
    DevicePointer,
    DivergentBarrier,
    UseAfterFree,
    /// Null, or a pointer to nothing at all.
    BadPointer,
    Misaligned,
    ReadOnly,
    NotSynchronised,
    /// This and the rest are raised by the runtime.
    WrongCopy,
    BadFree,
    UncheckedLaunch,
    LostOutput,
}

impl Kind {
    /// As the JSON report has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::OutOfBounds => "out-of-bounds",
            Self::Race => "race",
            Self::Uninitialised => "uninitialised",
            Self::HostPointer => "host-pointer",
            Self::DevicePointer => "device-pointer",
            Self::DivergentBarrier => "divergent-barrier",
            Self::UseAfterFree => "use-after-free",
            Self::BadPointer => "bad-pointer",
            Self::Misaligned => "misaligned",
            Self::ReadOnly => "read-only",
            Self::NotSynchronised => "not-synchronised",
            Self::WrongCopy => "wrong-copy",
            Self::BadFree => "bad-free",
            Self::UncheckedLaunch => "unchecked-launch",
            Self::LostOutput => "lost-output",
        }
    }
}

/// One thread of one launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thread {
    /// How many launches the machine had run before.
    pub launch: u32,
    pub block: [u32; 3],
    pub thread: [u32; 3],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: Kind,
    pub site: Site,
    /// For a race, the other access.
    pub other_site: Option<Site>,
    /// `None` on the host.
    pub thread: Option<Thread>,
    pub other_thread: Option<Thread>,
    pub array: Option<String>,
    /// For a race, the pointer to the place that both threads use.
    pub place: Option<u64>,
    /// What happened, in whole sentences that name the block, the thread and the array.
    pub message: String,
    /// How to mend it.
    pub advice: String,
    /// How often it was seen on this line.
    pub count: u64,
}

impl Finding {
    pub fn new(kind: Kind, site: Site, message: String, advice: impl Into<String>) -> Self {
        Self {
            kind,
            site,
            other_site: None,
            thread: None,
            other_thread: None,
            array: None,
            place: None,
            message,
            advice: advice.into(),
            count: 1,
        }
    }
}

/// The first finding of each kind on each line, in the order that they were seen.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    list: Vec<Finding>,
}

impl Findings {
    pub const MOST: usize = 50;

    pub fn add(&mut self, finding: Finding) {
        if !self.count_again(finding.kind, finding.site) && !self.is_full() {
            self.list.push(finding);
        }
    }

    /// Counts a finding that is known, and says whether it was. That saves wording it again.
    pub fn count_again(&mut self, kind: Kind, site: Site) -> bool {
        let mut list = self.list.iter_mut();
        let known = list.find(|it| it.kind == kind && it.site == site);
        known.map(|known| known.count += 1).is_some()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.list.len() >= Self::MOST
    }

    /// Drops the findings that have turned out to follow from another.
    pub(crate) fn withdraw(&mut self, is_withdrawn: impl Fn(&Finding) -> bool) {
        self.list.retain(|finding| !is_withdrawn(finding));
    }

    pub fn list(&self) -> &[Finding] {
        &self.list
    }
}
