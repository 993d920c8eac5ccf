//! Nsight Compute's figures beside the simulator's, with the reason for each difference.

use blockwave_sim::gpu::Gpu;
use blockwave_sim::occupancy::{Occupancy, Resource, occupancy, working};
use blockwave_sim::scenario::{Arithmetic, Kernel};
use blockwave_sim::text::{bytes, count, decimal};

use super::Profile;

/// Nsight Compute prints two decimals.
const PRINTED_TOLERANCE: f64 = 0.0051;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComparedFigure {
    /// As Nsight Compute words it.
    pub label: &'static str,
    pub theirs: String,
    pub ours: String,
    /// `None` where the two agree.
    pub why_different: Option<String>,
}

pub(super) fn compare(profile: &Profile, gpu: &Gpu, kernel: &Kernel) -> Vec<ComparedFigure> {
    let fit = occupancy(gpu, &kernel.needs(), Arithmetic::Hardware);
    let sides = Sides {
        profile,
        gpu,
        kernel,
        fit,
    };
    let limits = [
        ("Block Limit SM", profile.block_limit_sm, Resource::BlockCap),
        (
            "Block Limit Registers",
            profile.block_limit_registers,
            Resource::Registers,
        ),
        (
            "Block Limit Shared Mem",
            profile.block_limit_shared_mem,
            Resource::SharedMemory,
        ),
        (
            "Block Limit Warps",
            profile.block_limit_warps,
            Resource::Warps,
        ),
        (
            "Block Limit Barriers",
            profile.block_limit_barriers,
            Resource::Barriers,
        ),
    ];
    (limits.into_iter())
        .filter_map(|(label, theirs, resource)| Some(sides.limit(label, theirs?, resource)))
        .chain(sides.theoretical_occupancy())
        .chain(sides.waves())
        .chain(profile.achieved_occupancy_percent.map(achieved_occupancy))
        .collect()
}

struct Sides<'a> {
    profile: &'a Profile,
    gpu: &'a Gpu,
    kernel: &'a Kernel,
    fit: Occupancy,
}

impl Sides<'_> {
    fn limit(&self, label: &'static str, theirs: u32, resource: Resource) -> ComparedFigure {
        let mut limits = self.fit.limits.iter();
        let ours = limits
            .find(|limit| limit.resource == resource)
            .map(|limit| limit.blocks);
        ComparedFigure {
            label,
            theirs: count(theirs),
            ours: ours.map_or("no limit".to_owned(), count),
            why_different: (ours != Some(theirs))
                .then(|| self.why_limit_differs(theirs, ours, resource)),
        }
    }

    fn why_limit_differs(&self, theirs: u32, ours: Option<u32>, resource: Resource) -> String {
        let per_block = self.fit.shared_bytes_per_block;
        let effect = if theirs >= self.fit.blocks_per_sm {
            "Blocks per SM is the same either way."
        } else {
            "Here that lowers blocks per SM."
        };
        match (resource, self.profile.carve_out_bytes) {
            (Resource::SharedMemory, Some(carve_out))
                if carve_out.checked_div(per_block) == Some(theirs) =>
            {
                format!(
                    "Nsight Compute divides the carve-out in use, {}, by the {} that a block takes \
                     with any reserve. Blockwave starts from the largest, {}, since the driver \
                     normally picks one that is large enough. {effect}",
                    bytes(carve_out),
                    bytes(per_block),
                    bytes(self.gpu.limits.shared_bytes_per_sm)
                )
            }
            (Resource::SharedMemory, None) if per_block > 0 => format!(
                "Nsight Compute divides the carve-out in use, which this text doesn't give. \
                 Blockwave starts from the largest. {effect}"
            ),
            (Resource::Barriers, _) => format!(
                "Nsight Compute doesn't print how many barriers the kernel uses; ptxas -v does. {effect}"
            ),
            _ if ours.is_none() => format!(
                "A block takes too little of this to be limited by it, but Nsight Compute always \
                 prints a number. {effect}"
            ),
            _ => format!(
                "{} Check that the GPU and the launch are those that were profiled.",
                working(
                    self.gpu,
                    &self.kernel.needs(),
                    Arithmetic::Hardware,
                    resource
                )
            ),
        }
    }

    fn theoretical_occupancy(&self) -> Option<ComparedFigure> {
        let theirs = self.profile.theoretical_occupancy_percent?;
        let ours = 100.0 * self.fit.share;
        Some(self.figure("Theoretical Occupancy", [theirs, ours], "%"))
    }

    fn waves(&self) -> Option<ComparedFigure> {
        let at_once = f64::from(self.fit.blocks_per_sm.checked_mul(self.gpu.sm_count)?);
        let ours = self.kernel.grid().filter(|_| at_once > 0.0)?.count() as f64 / at_once;
        Some(self.figure("Waves Per SM", [self.profile.waves?, ours], ""))
    }

    fn figure(&self, label: &'static str, [theirs, ours]: [f64; 2], unit: &str) -> ComparedFigure {
        let why = match self.profile.blocks_per_sm() {
            Some(blocks) if blocks != self.fit.blocks_per_sm => format!(
                "This follows from blocks per SM: {blocks} there and {} here.",
                self.fit.blocks_per_sm
            ),
            _ if self.profile.cluster_size > Some(1) => {
                "The kernel was launched in clusters, which Blockwave doesn't model.".to_owned()
            }
            _ => "The grid, the block or the number of SMs differs from the profiled launch. \
                  MPS, MIG and green contexts all give a process fewer SMs than its card has."
                .to_owned(),
        };
        ComparedFigure {
            label,
            theirs: decimal(theirs, 2) + unit,
            ours: decimal(ours, 2) + unit,
            why_different: ((theirs - ours).abs() > PRINTED_TOLERANCE).then_some(why),
        }
    }
}

fn achieved_occupancy(theirs: f64) -> ComparedFigure {
    ComparedFigure {
        label: "Achieved Occupancy",
        theirs: decimal(theirs, 2) + "%",
        ours: "not simulated".to_owned(),
        why_different: Some(
            "This one is measured: the warps that were resident on average while the kernel ran. \
             Small grids, the tail and warps that end early keep it below the theoretical figure."
                .to_owned(),
        ),
    }
}
