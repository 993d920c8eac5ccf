//! The ways in which a GPU can place blocks, be shared, and count its resources.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Scheduler {
    Dynamic,
    Batch,
    BatchPerTpc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Sharing {
    TimeSlice,
    Mps,
}

/// Whether registers and shared memory are rounded as hardware does, or just divided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Arithmetic {
    #[default]
    Hardware,
    Textbook,
}

impl Scheduler {
    pub fn label(self) -> &'static str {
        match self {
            Self::Dynamic => "Dynamic",
            Self::Batch => "Batch",
            Self::BatchPerTpc => "Batch per TPC",
        }
    }
}

impl Sharing {
    pub fn label(self) -> &'static str {
        match self {
            Self::TimeSlice => "Time-slicing",
            Self::Mps => "MPS",
        }
    }
}
