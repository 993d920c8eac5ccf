//! One piece of work as the host asks for it, and how long it takes once it has started.

use std::sync::Arc;

use blockwave_base::Ps;
use blockwave_gpu::Gpu;
use blockwave_gpu::design::Design;

use crate::order::Stream;
use crate::schedule::{Direction, Kind};

/// CUDA takes this much pageable memory into a buffer of its own, and lets the host go on.
const STAGED_BYTES: u64 = 64 << 10;

/// Tasks are numbered in the order in which they are asked for.
pub type TaskId = usize;

#[derive(Clone, Debug)]
pub struct Request {
    pub kind: Kind,
    pub stream: Stream,
    /// Whether its stream waits for the default stream, and holds that back.
    pub is_blocking: bool,
    /// The events that it waits for.
    pub events: Vec<TaskId>,
    /// The parts of a graph that it follows.
    pub follows: Vec<TaskId>,
    /// Whether it has a place in its stream's order. The parts of a captured graph have their own order.
    pub is_in_line: bool,
    /// Whether the GPU has it ready in a graph, which shortens the gap before it.
    pub is_in_graph: bool,
    /// How much of the gap before a kernel is counted in its own time, as profilers count it.
    pub lead_ps: Ps,
}

impl Request {
    /// In a blocking stream, with nothing else to wait for.
    pub fn new(kind: Kind, stream: Stream) -> Self {
        Self {
            kind,
            stream,
            is_blocking: true,
            events: Vec::new(),
            follows: Vec::new(),
            is_in_line: true,
            is_in_graph: false,
            lead_ps: 0,
        }
    }
}

impl Kind {
    pub fn kernel(name: impl Into<Arc<str>>, launch: Option<usize>, share: f64) -> Self {
        let (name, share) = (name.into(), share as f32);
        Self::Kernel {
            name,
            launch,
            share,
        }
    }

    /// Whether even an asynchronous call returns only when it has ended.
    pub fn holds_host(&self) -> bool {
        match *self {
            Self::Copy {
                direction,
                bytes,
                is_pageable,
            } => is_pageable && (direction == Direction::ToHost || bytes > Some(STAGED_BYTES)),
            _ => false,
        }
    }

    /// How long the host takes to ask for it.
    pub fn call_ps(&self, gpu: &Gpu) -> Ps {
        let bus = &Design::of(gpu).bus;
        match self {
            Self::Kernel { .. } => bus.launch_call_ps,
            Self::Copy { .. } | Self::CopyWithinGpu(_) | Self::Memset(_) => bus.copy_call_ps,
            Self::Event => bus.event_call_ps,
            Self::Join => 0,
        }
    }

    /// With nothing else under way. A kernel's time is given later.
    pub(crate) fn time_ps(&self, gpu: &Gpu) -> Ps {
        let Design { bus, rates, .. } = Design::of(gpu);
        let memory_gb_s = f64::from(gpu.bandwidth_gb_s) * rates.dram_share_of_peak;
        let (bytes, gb_s) = match *self {
            Self::Copy {
                direction,
                bytes,
                is_pageable: true,
            } => (bytes, bus.pageable_gb_s[direction as usize]),
            Self::Copy { bytes, .. } => (bytes, bus.pinned_gb_s),
            // It reads each byte and writes it.
            Self::CopyWithinGpu(bytes) => (bytes, memory_gb_s / 2.0),
            Self::Memset(bytes) => (bytes, memory_gb_s),
            Self::Kernel { .. } | Self::Event | Self::Join => return 0,
        };
        let moving_ps = (bytes.unwrap_or(0) as f64 * 1000.0 / gb_s).round() as Ps;
        bus.copy_start_ps.saturating_add(moving_ps)
    }

    pub(crate) fn direction(&self) -> Option<Direction> {
        match self {
            Self::Copy { direction, .. } => Some(*direction),
            _ => None,
        }
    }
}
