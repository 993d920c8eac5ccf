//! One GPU.

use crate::capability::Capability;
use crate::design::Design;
use crate::limits::Limits;
use crate::modes::Scheduler;
use crate::overheads::Overheads;

pub(crate) const CLASSROOM_ID: &str = "classroom";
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
    pub(crate) design: Design,
}

impl Gpu {
    /// The block scheduler of its generation.
    pub fn scheduler(&self) -> Scheduler {
        self.design.scheduler
    }

    /// The invented GPU without overheads, on which results check by hand.
    pub fn is_classroom(&self) -> bool {
        self.preset == Some(CLASSROOM_ID)
    }
}

impl Design {
    pub fn of(gpu: &Gpu) -> &Self {
        &gpu.design
    }
}

impl Overheads {
    pub fn of(gpu: &Gpu) -> Self {
        gpu.design.overheads
    }
}
