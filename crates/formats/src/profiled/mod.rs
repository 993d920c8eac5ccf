//! What a profiler has traced: PyTorch's JSON, and the GPU trace tables of `nsys stats` and `nvprof`.

mod collector;
pub(crate) mod pytorch;
mod reader;
pub(crate) mod tables;
mod tails;

use std::sync::Arc;

use blockwave_host::{Schedule, TaskId};
use blockwave_sim::scenario::Dim;

pub(crate) use self::collector::Collector;
pub use self::reader::{Reader, is_trace, needs_own_reader};
pub use self::tails::{Fit, Group, MEASURED_AND_SIMULATED, Tails};
use crate::paste::Device;

/// All of it is as the profiler wrote it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traced {
    pub devices: Vec<Device>,
    pub launches: Vec<Launch>,
    /// From the first thing that it holds.
    pub schedule: Schedule,
    pub notes: Vec<String>,
}

/// What the trace doesn't say is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launch {
    /// The profiler's name.
    pub source: &'static str,
    /// As printed, which can be kilobytes. Launches of one kernel share it.
    pub name: Option<Arc<str>>,
    pub short_name: Arc<str>,
    /// A position among the devices.
    pub device: Option<usize>,
    pub blocks: Option<Dim>,
    pub threads: Option<Dim>,
    pub registers: Option<u32>,
    pub static_shared_bytes: Option<u32>,
    pub dynamic_shared_bytes: Option<u32>,
    /// Their sum, also where the trace rounds them too much to tell either.
    pub rough_shared_bytes: u32,
    /// 0 is the default stream. The others are numbered in the order of their first launch.
    pub stream: Option<u32>,
    pub duration_us: Option<f64>,
    pub task: TaskId,
}
