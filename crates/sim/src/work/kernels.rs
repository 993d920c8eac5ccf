//! The built-in kernels, and one that a student describes.

use serde::{Deserialize, Serialize};

/// What each thread does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kernel", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Work {
    /// The naive product of two n × n matrices of floats, a thread for each element.
    Matmul {
        n: u64,
    },
    VectorAdd {
        n: u64,
    },
    /// A chain of multiply-adds in which each needs the one before.
    Fma {
        n: u64,
        iterations: u64,
    },
    Empty {},
    Custom(CustomWork),
}

/// A kernel described by what one thread does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CustomWork {
    /// Threads that have work.
    pub n: u64,
    /// Arithmetic instructions.
    #[serde(default)]
    pub operations: u64,
    /// Bytes of global memory read or written.
    #[serde(default)]
    pub bytes: u64,
    /// The longest run of `operations` in which each needs the one before.
    #[serde(default)]
    pub dependent_operations: u64,
    /// The longest run of loads in which each needs the one before. A thread that touches memory
    /// waits for it at least once.
    #[serde(default)]
    pub dependent_loads: u64,
    /// The share of `bytes` that the SM's own cache serves, from 0 to 100.
    #[serde(default)]
    pub cached_percent: u32,
}

impl Work {
    /// The `n` of `if (i < n)`. The empty kernel has none.
    pub fn elements(&self) -> Option<u64> {
        match *self {
            Self::Matmul { n } => Some(n.saturating_mul(n)),
            Self::VectorAdd { n } | Self::Fma { n, .. } | Self::Custom(CustomWork { n, .. }) => {
                Some(n)
            }
            Self::Empty {} => None,
        }
    }

    /// Per thread, as nvcc compiled the built-in kernels for an H100.
    pub fn registers(&self) -> Option<u32> {
        match self {
            Self::Matmul { .. } => Some(32),
            Self::VectorAdd { .. } => Some(12),
            Self::Fma { .. } => Some(10),
            Self::Empty {} => Some(4),
            Self::Custom(_) => None,
        }
    }

    /// As a scenario file names it.
    pub fn id(&self) -> &'static str {
        match self {
            Self::Matmul { .. } => "matmul",
            Self::VectorAdd { .. } => "vector-add",
            Self::Fma { .. } => "fma",
            Self::Empty {} => "empty",
            Self::Custom(_) => "custom",
        }
    }
}
