//! The host's part in a kernel: its copies, its chunks and streams, and its waits.

use serde::{Deserialize, Serialize};

use crate::fields::is_default;
use crate::{Kernel, Scenario};

pub const MOST_CHUNKS: u32 = 256;

/// For each chunk, the host clears memory, copies to the GPU, launches the kernel and copies back. If one kernel has
/// this, every launch of the scenario costs the host's time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Host {
    /// Cleared before the kernel, over all chunks.
    #[serde(skip_serializing_if = "is_default")]
    pub memset_bytes: u64,
    /// Copied before the kernel, over all chunks.
    #[serde(skip_serializing_if = "is_default")]
    pub to_gpu_bytes: u64,
    /// Copied after the kernel, over all chunks.
    #[serde(skip_serializing_if = "is_default")]
    pub to_host_bytes: u64,
    /// The host's memory comes from `malloc`, and is not pinned.
    #[serde(skip_serializing_if = "is_default")]
    pub pageable: bool,
    /// The grid and the bytes are split into so many parts; one when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chunks: Option<u32>,
    /// The chunks go to so many streams in turn, from the kernel's own; one when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub streams: Option<u32>,
    /// Its streams neither wait for the default stream nor hold it back.
    #[serde(skip_serializing_if = "is_default")]
    pub non_blocking: bool,
    /// The name of an earlier kernel. Its streams wait for events at the end of that kernel's work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// Its work is captured in a graph, with that of its neighbours which have this too.
    #[serde(skip_serializing_if = "is_default")]
    pub graph: bool,
    /// The host then waits until the GPU is done.
    #[serde(skip_serializing_if = "is_default")]
    pub synchronise: bool,
}

/// Whether the host's calls are simulated.
pub fn has_host(scenario: &Scenario) -> bool {
    scenario.kernels.iter().any(|kernel| kernel.host.is_some())
}

/// One of the launches that a kernel's grid is split into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chunk {
    pub first_block: u64,
    pub blocks: u64,
    pub stream: u32,
}

/// A grid with fewer blocks, or clusters, than the chunks asked for has a chunk for each.
pub(crate) fn chunks(kernel: &Kernel, blocks: u64) -> Vec<Chunk> {
    let host = kernel.host.clone().unwrap_or_default();
    let cluster = u64::from(kernel.cluster.unwrap_or(1));
    let (units, streams) = (blocks / cluster, host.streams.unwrap_or(1));
    let count = u64::from(host.chunks.unwrap_or(1)).min(units);
    // The default stream would keep the chunks apart, and it is never non-blocking.
    let first_stream = kernel.stream.max((streams > 1 || host.non_blocking).into());
    let first_block = |chunk: u64| part_before(units, chunk, count) * cluster;
    let chunk = |chunk: u64| Chunk {
        first_block: first_block(chunk),
        blocks: first_block(chunk + 1) - first_block(chunk),
        stream: first_stream.saturating_add(chunk as u32 % streams),
    };
    (0..count).map(chunk).collect()
}

/// How much of `whole` the first `index` of `parts` even parts hold.
pub fn part_before(whole: u64, index: u64, parts: u64) -> u64 {
    (u128::from(whole) * u128::from(index) / u128::from(parts)) as u64
}
