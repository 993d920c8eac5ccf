//! What a run did.

use std::rc::Rc;

use blockwave_base::Ps;
use blockwave_host::Schedule;
use blockwave_machine::Profile;
use blockwave_program::Site;
use blockwave_scenario::{Dim, Scenario};

use crate::setup::{File, Watch};

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub outcome: Outcome,
    /// As a shell shows it, so 139 after a segmentation fault. `None` if the program never ended.
    pub exit_code: Option<i32>,
    /// For every outcome but `Finished`: what happened, and where.
    pub ending: Option<Ending>,
    pub stdout: String,
    pub stderr: String,
    pub files_written: Vec<File>,
    /// In the order of the calls. Launches that CUDA refused are not among them.
    pub launches: Vec<Launch>,
    /// The host's calls, and the GPU's tasks.
    pub schedule: Rc<Schedule>,
    pub findings: Vec<Finding>,
    /// What the user should know that is no mistake, in whole sentences.
    pub notes: Vec<String>,
    /// Some launch had only some of its blocks executed, so computed values can't be trusted.
    pub sampled: bool,
    /// The simulated time from the program's start to its end.
    pub total_ps: Ps,
    /// The names of the files that a [`Site`] counts in.
    pub files: Vec<String>,
}

impl Report {
    pub fn line(&self, site: Site) -> Option<Line> {
        Line::at(site, &self.files)
    }
}

impl Line {
    pub(crate) fn at(site: Site, files: &[String]) -> Option<Self> {
        let (file, number) = (files.get(site.file as usize)?.clone(), site.line);
        (number > 0).then_some(Self { file, number })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Finished,
    Crashed,
    Deadlock,
    /// At one of Blockwave's limits.
    Stopped,
}

impl Outcome {
    pub fn id(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Crashed => "crashed",
            Self::Deadlock => "deadlock",
            Self::Stopped => "stopped",
        }
    }
}

/// A line of one of the user's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub file: String,
    /// From 1.
    pub number: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// Whole sentences. For a deadlock they say who waits for whom.
    pub message: String,
    pub line: Option<Line>,
    /// The budget ran out, so a run without one may get further.
    pub is_over_budget: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    pub name: String,
    /// Of the `<<<…>>>`.
    pub line: Option<Line>,
    pub blocks: Dim,
    pub threads: Dim,
    /// Static plus dynamic.
    pub shared_bytes: u32,
    /// 0 for the default stream, then 1, 2, … in order of creation.
    pub stream: u32,
    /// Since the program's start.
    pub start_ps: Ps,
    pub end_ps: Ps,
    pub sampled: bool,
    /// For the whole grid, each with its name in the tool's JSON.
    pub counters: Vec<(&'static str, u64)>,
    /// The mean for each instruction of a warp.
    pub active_lanes: f64,
    /// This launch alone, with the time of each block, to play or to take to the playground. A
    /// program with very many launches has it only for the first ones.
    pub scenario: Option<Scenario>,
    /// For each thread.
    pub registers: u32,
    /// Only for the first launches, likewise.
    pub profile: Option<Rc<Profile>>,
}

/// A mistake in the program. One stands for all of its kind on its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Such as `out-of-bounds`.
    pub kind: &'static str,
    pub line: Option<Line>,
    /// Of a race's other access.
    pub other_line: Option<Line>,
    pub block: Option<[u32; 3]>,
    pub thread: Option<[u32; 3]>,
    pub array: Option<String>,
    /// Whole sentences, which name the block, the thread and the array.
    pub message: String,
    /// How to mend it.
    pub advice: String,
    pub count: u64,
    /// The threads that take part, for a replay to find. There are none on the host.
    pub parties: Vec<Party>,
}

/// One thread's part in a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Party {
    pub watch: Watch,
    /// By its linear index in its block.
    pub thread: u64,
    pub site: Site,
    /// For a race, the pointer to the place that both threads use.
    pub place: Option<u64>,
}

/// How far a run has come.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// In the units of the budget.
    pub work: u64,
    /// How many have ended.
    pub launches: usize,
    /// The name of the kernel that is being executed, and the share of it that is done.
    pub kernel: Option<(String, f64)>,
}
