//! A scenario's fields. Absent ones stay absent, so a saved scenario holds only what its author
//! chose.

use blockwave_gpu::partitions::Mig;
use blockwave_gpu::{Arithmetic, GpuSpec, Scheduler, Sharing};
use serde::{Deserialize, Serialize};

use crate::host::Host;
use crate::work::Work;

/// The newest scenario format that this release reads and the one that it writes.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub version: u32,
    /// Shown above the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gpu: GpuSpec,
    /// The GPU's own when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scheduler: Option<Scheduler>,
    /// When absent, `mps` if any process has a percentage, else `time-slice`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sharing: Option<Sharing>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub arithmetic: Arithmetic,
    /// Drives every random choice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// One process with no limit when empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub processes: Vec<Process>,
    /// In launch order.
    pub kernels: Vec<Kernel>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Process {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Above 0 and at most 100.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mps_percent: Option<f64>,
    /// In place of a percentage: the SMs that it asks for in a green context.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub green_sms: Option<u32>,
    /// In place of a percentage: the size of its own MIG instance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mig: Option<Mig>,
    /// CPU work before each round of the process's kernels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cpu_us: f64,
    /// Rounds of CPU work and kernels; one when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Kernel {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The name of its process; the first when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    /// May be left out where `work`, `elements` or `image` gives the problem size.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocks: Option<Dim>,
    pub threads: Dim,
    /// The `n` of `if (i < n)` for timed blocks; every thread has an element when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub elements: Option<u64>,
    /// In place of `elements`, for timed blocks with two or three axes: the data's width, height
    /// and depth. Each thread takes the element at its own x, y and z.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<Dim>,
    /// Per thread.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub registers: Option<u32>,
    /// Per block, static plus dynamic, without the driver's reserve.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shared_bytes: u32,
    /// Named barriers that a block uses; one when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub barriers: Option<u32>,
    /// Blocks in each thread block cluster; one when absent. Above 8 it counts as opted in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster: Option<u32>,
    /// Stream 0 is the legacy default stream.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stream: u32,
    /// A lower number runs first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: i32,
    /// When the host launches it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub launch_us: f64,
    /// How long a block holds its SM or, with `items`, how long an item takes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub block_us: Option<BlockTimes>,
    /// In place of `block_us`: the time follows from what each thread does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<Work>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wait: Option<FlagWait>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub items: Option<Items>,
    /// The host's copies and other calls around the launch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<Host>,
}

/// A grid's or a block's shape: a number, `[x, y]` or `[x, y, z]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dim {
    pub x: u64,
    pub y: u64,
    pub z: u64,
}

/// Microseconds for each block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a number, a list with one per block, {min, max}, {every, slow, others} or {one_in, slow, others}"
)]
pub enum BlockTimes {
    Equal(f64),
    Listed(Vec<f64>),
    /// Drawn evenly from the seed.
    Range {
        min: f64,
        max: f64,
    },
    /// Blocks 0, `every`, 2 × `every`, … are slow.
    SlowEvery {
        every: u64,
        slow: f64,
        others: f64,
    },
    /// A scattered one in `one_in` is slow, picked by a fixed hash of its index.
    SlowScattered {
        one_in: u32,
        slow: f64,
        others: f64,
    },
}

/// The first `blocks` blocks spin on a flag that block `for_block` sets when it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct FlagWait {
    pub blocks: u64,
    pub for_block: u64,
}

/// Work items that the blocks share out in software.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Items {
    pub count: u64,
    pub schedule: ItemSchedule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ItemSchedule {
    /// Block b does item b.
    BlockPerItem,
    /// Block b does items b, b + blocks, b + 2 × blocks, …
    Stride,
    /// Persistent blocks draw the next item from an atomic counter.
    Atomic,
    /// Blocks read `%smid` and draw from their own SM's equal share.
    PerSm,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for Scenario {
    /// The opening run: three waves of 100 µs on the classroom GPU.
    fn default() -> Self {
        Self {
            version: VERSION,
            title: None,
            gpu: GpuSpec::default(),
            scheduler: None,
            sharing: None,
            arithmetic: Arithmetic::Hardware,
            seed: None,
            processes: Vec::new(),
            kernels: vec![Kernel::timed(72, 256, 100.0)],
        }
    }
}

impl Kernel {
    /// A one-dimensional launch of blocks that all take `block_us`.
    pub fn timed(blocks: u64, threads: u64, block_us: f64) -> Self {
        Self {
            name: None,
            process: None,
            blocks: Some(blocks.into()),
            threads: threads.into(),
            elements: None,
            image: None,
            registers: None,
            shared_bytes: 0,
            barriers: None,
            cluster: None,
            stream: 0,
            priority: 0,
            launch_us: 0.0,
            block_us: Some(BlockTimes::Equal(block_us)),
            work: None,
            wait: None,
            items: None,
            host: None,
        }
    }
}

impl ItemSchedule {
    pub fn label(self) -> &'static str {
        match self {
            Self::BlockPerItem => "A block for each item",
            Self::Stride => "A fixed stride",
            Self::Atomic => "Persistent, atomic counter",
            Self::PerSm => "Equal shares by %smid",
        }
    }
}

impl Dim {
    pub fn count(self) -> u64 {
        self.x.saturating_mul(self.y).saturating_mul(self.z)
    }

    /// How many blocks of this shape cover `extent` along each axis.
    pub(crate) fn covering(self, extent: Self) -> Self {
        Self {
            x: extent.x.div_ceil(self.x.max(1)),
            y: extent.y.div_ceil(self.y.max(1)),
            z: extent.z.div_ceil(self.z.max(1)),
        }
    }

    /// The extent of a grid of this shape, in threads.
    pub fn times(self, block: Self) -> Self {
        Self {
            x: self.x.saturating_mul(block.x),
            y: self.y.saturating_mul(block.y),
            z: self.z.saturating_mul(block.z),
        }
    }

    /// The axes up to the last that is not 1.
    pub fn axes(self) -> Vec<u64> {
        match (self.y, self.z) {
            (1, 1) => vec![self.x],
            (_, 1) => vec![self.x, self.y],
            _ => vec![self.x, self.y, self.z],
        }
    }

    pub fn from_axes(axes: &[u64]) -> Option<Self> {
        match *axes {
            [x] => Some(x.into()),
            [x, y] => Some(Self { x, y, z: 1 }),
            [x, y, z] => Some(Self { x, y, z }),
            _ => None,
        }
    }
}

impl From<u64> for Dim {
    fn from(x: u64) -> Self {
        Self { x, y: 1, z: 1 }
    }
}

/// As it stands between `<<<` and `>>>`.
impl std::fmt::Display for Dim {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.axes()[..] {
            [x] => write!(f, "{x}"),
            [x, y] => write!(f, "dim3({x}, {y})"),
            _ => write!(f, "dim3({}, {}, {})", self.x, self.y, self.z),
        }
    }
}

impl Serialize for Dim {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.axes()[..] {
            [x] => x.serialize(serializer),
            axes => axes.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Dim {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a whole number, [x, y] or [x, y, z]")]
        enum Written {
            Number(u64),
            Axes(Vec<u64>),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(x) => Some(x.into()),
            Written::Axes(axes) => Self::from_axes(&axes),
        }
        .ok_or_else(|| serde::de::Error::custom("expected a whole number, [x, y] or [x, y, z]"))
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Dim {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Dim".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let axis = schemars::json_schema!({"type": "integer", "minimum": 0});
        schemars::json_schema!({
            "description": "A number, `[x, y]` or `[x, y, z]`.",
            "anyOf": [axis, {"type": "array", "items": axis, "minItems": 1, "maxItems": 3}],
        })
    }
}
