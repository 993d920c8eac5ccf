//! The sweep that a slide can end on.

use blockwave_sim::sweep::{Knob, Metric};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SlideSweep {
    #[serde(with = "WrittenKnob")]
    pub knob: Knob,
    #[serde(with = "WrittenMetric")]
    pub plot: Metric,
    /// The position of the kernel whose knob is turned.
    pub kernel: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Knob", rename_all = "kebab-case")]
enum WrittenKnob {
    Threads,
    Blocks,
    Sms,
    #[serde(rename = "mps")]
    MpsPercent,
    Registers,
    #[serde(rename = "shared")]
    SharedBytes,
    Tasks,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Metric", rename_all = "kebab-case")]
enum WrittenMetric {
    Time,
    Occupancy,
    SlotUse,
}

impl SlideSweep {
    pub(super) fn is_usual(&self) -> bool {
        *self == Self::default()
    }
}

impl Default for SlideSweep {
    fn default() -> Self {
        Self {
            knob: Knob::Threads,
            plot: Metric::Time,
            kernel: 0,
        }
    }
}
