//! The built-in kernels, and one that a student describes.

use blockwave_base::ScenarioError;
use blockwave_base::text::{count, plural};
use serde::{Deserialize, Serialize};

/// Every load and store moves one float.
pub const BYTES_PER_ACCESS: u64 = 4;

/// What each thread does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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

    /// For a menu.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Matmul { .. } => "Matrix product",
            Self::VectorAdd { .. } => "Vector add",
            Self::Fma { .. } => "Multiply-add chain",
            Self::Empty {} => "Empty kernel",
            Self::Custom(_) => "Describe your own",
        }
    }

    /// One of each kind, with about `elements` threads of work.
    pub fn choices(elements: u64) -> Vec<Self> {
        let n = elements.max(1);
        let custom = CustomWork {
            n,
            operations: 200,
            bytes: 16,
            dependent_operations: 50,
            dependent_loads: 1,
            cached_percent: 0,
        };
        vec![
            Self::VectorAdd { n },
            Self::Matmul { n: n.isqrt() },
            Self::Fma {
                n,
                iterations: 4096,
            },
            Self::Empty {},
            Self::Custom(custom),
        ]
    }

    /// Makes the problem as large as `threads` threads can cover.
    pub fn resize(&mut self, threads: u64) {
        match self {
            Self::Matmul { n } => *n = threads.isqrt(),
            Self::VectorAdd { n } | Self::Fma { n, .. } | Self::Custom(CustomWork { n, .. }) => {
                *n = threads;
            }
            Self::Empty {} => {}
        }
    }

    /// Refuses a description that contradicts itself. `path` leads to the `work` field.
    pub fn validate(&self, path: &str) -> Result<(), ScenarioError> {
        let Self::Custom(work) = self else {
            return Ok(());
        };
        let accesses = work.bytes.div_ceil(BYTES_PER_ACCESS);
        let (field, message) = if work.dependent_operations > work.operations {
            let message = format!(
                "The chain is part of the thread's {}, so it can't have {}.",
                plural(work.operations, "operation"),
                count(work.dependent_operations)
            );
            ("dependent_operations", message)
        } else if work.dependent_loads > accesses {
            let message = format!(
                "A load takes {BYTES_PER_ACCESS} of the thread's {}, so a chain has at most {}.",
                plural(work.bytes, "byte"),
                count(accesses)
            );
            ("dependent_loads", message)
        } else if work.cached_percent > 100 {
            let message = format!(
                "A percentage is from 0 to 100, not {}.",
                work.cached_percent
            );
            ("cached_percent", message)
        } else {
            return Ok(());
        };
        Err(ScenarioError::new(format!("{path}.{field}"), message))
    }
}
