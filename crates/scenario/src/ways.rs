//! The four ways in which processes can share a GPU.

use blockwave_gpu::partitions::{equal_green_sms, equal_mig};
use blockwave_gpu::{Gpu, Sharing};

use crate::Scenario;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    TimeSlice,
    Mps,
    Green,
    Mig,
}

impl Way {
    pub const ALL: [Self; 4] = [Self::TimeSlice, Self::Mps, Self::Green, Self::Mig];

    /// What the scenario asks for, which its GPU may lack. Partitions count for more than `sharing`.
    pub fn of(scenario: &Scenario) -> Self {
        let mut processes = scenario.processes.iter();
        match scenario.wanted_sharing() {
            _ if processes.clone().any(|it| it.mig.is_some()) => Self::Mig,
            _ if processes.any(|it| it.green_sms.is_some()) => Self::Green,
            Sharing::Mps => Self::Mps,
            Sharing::TimeSlice => Self::TimeSlice,
        }
    }

    pub fn reserves_sms(self) -> bool {
        matches!(self, Self::Green | Self::Mig)
    }

    pub fn id(self) -> &'static str {
        ["time-slice", "mps", "green", "mig"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Time-slicing", "MPS", "Green contexts", "MIG"][self as usize]
    }

    /// Partitions get equal parts, and one process alone gets half of the GPU.
    pub fn apply(self, scenario: &mut Scenario) {
        let sharing = if self == Self::Mps {
            Sharing::Mps
        } else {
            Sharing::TimeSlice
        };
        scenario.set_sharing(sharing);
        if !self.reserves_sms() {
            return;
        }
        scenario.sharing = None;
        let gpu = Gpu::from_spec(&scenario.gpu).unwrap_or_default();
        let count = scenario.processes.len().max(1);
        let parts = count.max(2) as u32;
        for index in 0..count {
            scenario.edit_process(index, |process| match self {
                Self::Mig => process.mig = Some(equal_mig(parts)),
                _ => process.green_sms = Some(equal_green_sms(&gpu, parts)),
            });
        }
    }
}

pub(crate) fn clear_partitions(scenario: &mut Scenario) {
    for index in 0..scenario.processes.len() {
        scenario.edit_process(index, |it| (it.green_sms, it.mig) = (None, None));
    }
}
