//! The GPUs and kernels that a paste can hold.

use blockwave_sim::gpu::Capability;
use blockwave_sim::scenario::Dim;
use blockwave_sim::text::{count, plural};

use super::{cuobjdump, names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Ptxas,
    Cuobjdump,
    DeviceQuery,
    NsightCompute,
    LaunchCode,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Device {
    pub tool: Tool,
    pub name: Option<String>,
    /// Such as `8.6`. It may be newer than any that the simulator knows.
    pub capability: Option<String>,
    pub sm_count: Option<u32>,
    /// Where the text has no SM count, but only one fits its waves.
    pub inferred_sm_count: Option<u32>,
    pub threads_per_sm: Option<u32>,
    pub threads_per_block: Option<u32>,
    pub registers_per_block: Option<u32>,
    pub shared_bytes_per_sm: Option<u32>,
    /// Without the opt-in.
    pub shared_bytes_per_block: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PastedKernel {
    pub tool: Tool,
    /// As printed, so often mangled.
    pub name: Option<String>,
    /// What it was compiled for, such as `sm_90a`.
    pub arch: Option<String>,
    /// Position among the paste's devices of the one that it ran on.
    pub device: Option<usize>,
    pub registers: Option<u32>,
    pub barriers: Option<u32>,
    pub spill_store_bytes: Option<u32>,
    /// As printed. [`Self::static_shared_bytes`] gives what the kernel declares.
    pub printed_shared_bytes: Option<u32>,
    pub dynamic_shared_bytes: Option<u32>,
    pub blocks: Option<Dim>,
    pub threads: Option<Dim>,
    pub profile: Option<Profile>,
}

/// Nsight Compute's own results for a launch.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Profile {
    pub block_limit_sm: Option<u32>,
    pub block_limit_registers: Option<u32>,
    pub block_limit_shared_mem: Option<u32>,
    pub block_limit_warps: Option<u32>,
    pub block_limit_barriers: Option<u32>,
    pub carve_out_bytes: Option<u32>,
    pub cluster_size: Option<u32>,
    pub waves: Option<f64>,
    pub theoretical_occupancy_percent: Option<f64>,
    pub achieved_occupancy_percent: Option<f64>,
}

impl Tool {
    /// Those that know more come later, so that their values win.
    pub const ALL: [Self; 5] = [
        Self::DeviceQuery,
        Self::Cuobjdump,
        Self::Ptxas,
        Self::LaunchCode,
        Self::NsightCompute,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Ptxas => "ptxas",
            Self::Cuobjdump => "cuobjdump",
            Self::DeviceQuery => "deviceQuery",
            Self::NsightCompute => "Nsight Compute",
            Self::LaunchCode => "launch code",
        }
    }
}

impl Device {
    pub(crate) fn new(tool: Tool) -> Self {
        Self {
            tool,
            name: None,
            capability: None,
            sm_count: None,
            inferred_sm_count: None,
            threads_per_sm: None,
            threads_per_block: None,
            registers_per_block: None,
            shared_bytes_per_sm: None,
            shared_bytes_per_block: None,
        }
    }

    /// Such as `Tesla T4 (compute capability 7.5, 40 SMs)`.
    pub fn label(&self) -> String {
        let sms = (self.sm_count.map(|sms| format!("{sms} SMs"))).or(self
            .inferred_sm_count
            .map(|sms| format!("{sms} SMs by inference")));
        let capability = (self.capability.as_ref()).map(|cc| format!("compute capability {cc}"));
        let name = self.name.as_deref().unwrap_or("unnamed GPU");
        format!("{name} ({})", listed([capability, sms]))
    }
}

impl PastedKernel {
    pub(super) fn new(tool: Tool, name: Option<&str>) -> Self {
        Self {
            tool,
            name: name.map(str::to_owned),
            arch: None,
            device: None,
            registers: None,
            barriers: None,
            spill_store_bytes: None,
            printed_shared_bytes: None,
            dynamic_shared_bytes: None,
            blocks: None,
            threads: None,
            profile: None,
        }
    }

    /// Demangled, without return type or parameters: `reduce<float, 256>`.
    pub fn display_name(&self) -> Option<String> {
        self.name.as_deref().map(names::displayed)
    }

    /// Whether the two may be figures of one kernel.
    pub fn may_be(&self, other: &Self) -> bool {
        (self.display_name().zip(other.display_name()))
            .is_none_or(|(one, other)| names::may_be_one(&one, &other))
    }

    /// Otherwise it is what a compiler says of a kernel.
    pub(super) fn is_launch(&self) -> bool {
        matches!(self.tool, Tool::LaunchCode | Tool::NsightCompute)
    }

    /// Its name with all that the text says of it.
    pub fn label(&self, gpu: Option<Capability>) -> String {
        let shared = |bytes, kind| format!("{} {kind} shared", plural(bytes, "byte"));
        let facts = [
            self.arch.as_ref().map(|arch| format!("for {arch}")),
            self.blocks.map(|blocks| format!("grid {blocks}")),
            self.threads.map(|threads| format!("block {threads}")),
            self.registers.map(|count| plural(count, "register")),
            self.static_shared_bytes(gpu)
                .map(|bytes| shared(bytes, "static")),
            self.dynamic_shared_bytes
                .map(|bytes| shared(bytes, "dynamic")),
            (self.barriers.filter(|&count| count > 1)).map(|count| plural(count, "barrier")),
            (self.spill_store_bytes.filter(|&bytes| bytes > 0))
                .map(|bytes| format!("{} spilled", plural(bytes, "byte"))),
        ];
        let name = self.display_name().unwrap_or("unnamed kernel".to_owned());
        format!("{name} ({})", listed(facts))
    }

    /// What the kernel declares. `gpu` decides it for cuobjdump output that names no architecture.
    pub fn static_shared_bytes(&self, gpu: Option<Capability>) -> Option<u32> {
        Some(self.printed_shared_bytes? - cuobjdump::included_reserve(self, gpu))
    }

    /// Static plus dynamic, as far as the text gives them.
    pub fn shared_bytes(&self, gpu: Option<Capability>) -> Option<u32> {
        match (self.static_shared_bytes(gpu), self.dynamic_shared_bytes) {
            (None, None | Some(0)) => None,
            (fixed, dynamic) => Some(fixed.unwrap_or(0).saturating_add(dynamic.unwrap_or(0))),
        }
    }
}

impl Profile {
    /// Its block limits, in words.
    pub fn label(&self) -> String {
        let limits = [
            (self.block_limit_sm, "the block cap"),
            (self.block_limit_registers, "registers"),
            (self.block_limit_shared_mem, "shared memory"),
            (self.block_limit_warps, "warps"),
            (self.block_limit_barriers, "barriers"),
        ];
        let limits = limits.map(|(blocks, by)| Some(format!("{} by {by}", count(blocks?))));
        format!("block limits ({})", listed(limits))
    }
}

fn listed(facts: impl IntoIterator<Item = Option<String>>) -> String {
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    if facts.is_empty() {
        return "no figures".to_owned();
    }
    facts.join(", ")
}
