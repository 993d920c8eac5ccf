//! GPUs as data: compute capabilities, presets, invented GPUs and the MPS percentage rule.

mod capability;
mod limits;
mod mps;
mod presets;
mod spec;

use std::fmt;

pub use capability::Capability;
pub use limits::{Limits, RegisterAllocation};
pub(crate) use presets::{H100, MAXWELL};

use crate::scenario::Scheduler;

pub const WARP_SIZE: u32 = 32;
pub const MAX_SM_COUNT: u32 = 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct Gpu {
    /// The preset that it was made from, even if its SM count or limits were changed.
    pub preset: Option<&'static str>,
    pub name: String,
    pub capability: Capability,
    pub sm_count: u32,
    pub sms_per_tpc: u32,
    pub limits: Limits,
    pub cores_per_sm: u32,
    pub clock_mhz: u32,
    /// Peak, for the whole GPU. It does not change with the SM count.
    pub bandwidth_gb_s: u32,
    pub l2_bytes: u64,
    /// The SM count before any change, which sizes the parts that all SMs share.
    pub(crate) stock_sm_count: u32,
    /// The fewest SMs that an MPS percentage leaves a client.
    mps_floor_sms: u32,
}

/// What a figure rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// Recorded by this project.
    Measured,
    /// Published by someone else.
    Reported,
    Assumed,
}

impl Gpu {
    /// The block scheduler of its generation.
    pub fn scheduler(&self) -> Scheduler {
        match self.capability.major() {
            1 => Scheduler::Batch,
            _ => Scheduler::Dynamic,
        }
    }

    /// The invented GPU without overheads, on which results check by hand.
    pub fn is_classroom(&self) -> bool {
        self.preset == Some(presets::CLASSROOM)
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Measured => "measured",
            Self::Reported => "reported",
            Self::Assumed => "assumed",
        })
    }
}
