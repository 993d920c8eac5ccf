//! Green contexts and MIG, which reserve SMs for one process.

use blockwave_base::text::{count, plural};
use serde::{Deserialize, Serialize};

use crate::design::GreenSizes;
use crate::device::Gpu;
use crate::floorplan::sms_in_groups;

const COMPUTE_SLICES: u32 = 7;
const MEMORY_SLICES: u32 = 8;

/// The size of an instance of a Multi-Instance GPU, in sevenths of the chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Mig {
    #[serde(rename = "1g")]
    G1,
    #[serde(rename = "2g")]
    G2,
    #[serde(rename = "3g")]
    G3,
    #[serde(rename = "4g")]
    G4,
    #[serde(rename = "7g")]
    G7,
}

/// How a process came by SMs of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partition {
    /// With the SMs that it asked for.
    Green(u32),
    /// The SMs that no green context has. Several processes may share them.
    Rest,
    Mig(Mig),
}

impl Mig {
    pub const ALL: [Self; 5] = [Self::G1, Self::G2, Self::G3, Self::G4, Self::G7];

    /// The number in its name.
    pub fn slices(self) -> u32 {
        [1, 2, 3, 4, 7][self as usize]
    }

    fn memory_slices(self) -> u32 {
        [1, 2, 4, 4, 8][self as usize]
    }
}

impl std::fmt::Display for Mig {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}g", self.slices())
    }
}

/// What a green context gets that asks for so many SMs.
pub fn green_sm_count(gpu: &Gpu, asked: u32) -> Result<u32, String> {
    let GreenSizes { least, step } = green_sizes(gpu)?;
    match (1..=gpu.sm_count).contains(&asked) {
        true => Ok(asked.max(least).next_multiple_of(step).min(gpu.sm_count)),
        false => Err(format!(
            "A green context asks for 1 to {} here, not {}.",
            plural(gpu.sm_count, "SM"),
            count(asked)
        )),
    }
}

pub fn green_sizes(gpu: &Gpu) -> Result<GreenSizes, String> {
    gpu.design.green.ok_or_else(|| {
        format!(
            "Blockwave has green contexts from compute capability 7.0, and this GPU has {}.",
            gpu.capability
        )
    })
}

/// The most that each of so many green contexts can have, or else the least that any can.
pub fn equal_green_sms(gpu: &Gpu, contexts: u32) -> u32 {
    let share = gpu.sm_count / contexts;
    let sizes = gpu.design.green;
    sizes
        .map_or(share, |it| (share - share % it.step).max(it.least))
        .clamp(1, gpu.sm_count)
}

/// An SM count other than the card's own changes the instances in proportion.
pub fn mig_sm_count(gpu: &Gpu, mig: Mig) -> Result<u32, String> {
    let sizes = gpu.design.mig_sms.ok_or(
        "This GPU has no MIG. Blockwave knows the instances of the A100, the H100 and the H200.",
    )?;
    match sizes[mig as usize] * gpu.sm_count / gpu.design.stock_sm_count {
        0 => Err(format!(
            "With {} in all, a {mig} instance would have none.",
            plural(gpu.sm_count, "SM")
        )),
        sms => Ok(sms),
    }
}

/// The largest size of which so many instances fit, or else the smallest size.
pub fn equal_mig(instances: u32) -> Mig {
    let fits = |mig: &Mig| check_slices(&vec![*mig; instances as usize]).is_ok();
    Mig::ALL.into_iter().rfind(fits).unwrap_or(Mig::G1)
}

fn check_slices(instances: &[Mig]) -> Result<(), String> {
    let sum = |slices: fn(Mig) -> u32| instances.iter().copied().map(slices).sum::<u32>();
    match (sum(Mig::slices), sum(Mig::memory_slices)) {
        (slices, _) if slices > COMPUTE_SLICES => Err(format!(
            "These MIG instances add up to {slices}g, and the GPU has {COMPUTE_SLICES}g."
        )),
        (_, slices) if slices > MEMORY_SLICES => Err(format!(
            "These MIG instances need {slices} eighths of the GPU's memory. A 3g instance takes 4 of them."
        )),
        _ => Ok(()),
    }
}

/// The SMs of each partition. An error comes with the position of the partition that it is about.
pub fn reserve(gpu: &Gpu, partitions: &[Partition]) -> Result<Vec<Vec<u32>>, (usize, String)> {
    let (mut counts, mut instances) = (Vec::new(), Vec::new());
    for (index, partition) in partitions.iter().enumerate() {
        let sms = match *partition {
            Partition::Green(asked) => green_sm_count(gpu, asked),
            Partition::Rest => Ok(0),
            Partition::Mig(mig) => {
                instances.push(mig);
                mig_sm_count(gpu, mig).and_then(|sms| check_slices(&instances).map(|()| sms))
            }
        };
        counts.push(sms.map_err(|why| (index, why))?);
    }
    let group = match instances.is_empty() {
        true => gpu.design.green.map_or(1, |sizes| sizes.step),
        false => mig_sm_count(gpu, Mig::G1).unwrap_or(1),
    };
    let mut free = sms_in_groups(gpu, group);
    // Those that fill whole groups go first, so that they stay within their GPCs.
    let mut order: Vec<usize> = (0..counts.len()).collect();
    order.sort_by_key(|&index| counts[index] % group > 0);
    let mut reserved = vec![Vec::new(); counts.len()];
    for index in order {
        if counts[index] as usize > free.len() {
            let [need, have] = [counts.iter().sum(), gpu.sm_count].map(count);
            let why = format!(
                "Once they are rounded up, the green contexts need {need} SMs. The GPU has {have}."
            );
            return Err((index, why));
        }
        reserved[index] = free.drain(..counts[index] as usize).collect();
    }
    for index in (0..counts.len()).filter(|&index| partitions[index] == Partition::Rest) {
        if free.is_empty() {
            let why = "The green contexts reserve every SM, so none is left for this process.";
            return Err((index, why.to_owned()));
        }
        reserved[index].clone_from(&free);
    }
    Ok(reserved)
}

impl Partition {
    /// The GPU whose memory its kernels use. Only MIG divides the bandwidth and the L2 cache.
    pub fn memory_of(partition: Option<Self>, gpu: &Gpu) -> Gpu {
        let mut own = gpu.clone();
        if let Some(Self::Mig(mig)) = partition {
            let part = |whole: u32| (whole * mig.memory_slices() / MEMORY_SLICES).max(1);
            own.sm_count = mig_sm_count(gpu, mig).unwrap_or(1);
            own.bandwidth_gb_s = part(gpu.bandwidth_gb_s);
            own.l2_bytes = gpu.l2_bytes * u64::from(mig.memory_slices()) / u64::from(MEMORY_SLICES);
            own.design.stock_sm_count = part(gpu.design.stock_sm_count);
        }
        own
    }

    /// How it comes to have `sms` SMs, in whole sentences.
    pub fn working(self, gpu: &Gpu, sms: u32) -> String {
        let has = format!("{} of the {}", count(sms), plural(gpu.sm_count, "SM"));
        match (self, gpu.design.green) {
            (Self::Green(asked), Some(GreenSizes { least, step })) if asked != sms => format!(
                "This GPU reserves SMs in steps of {step}, and at least {least}. So a green context that asks for {} gets {has}.",
                count(asked)
            ),
            (Self::Green(_), _) => format!("Its green context reserves {has}."),
            (Self::Rest, _) => format!("It has no green context, so it gets what is left: {has}."),
            (Self::Mig(mig), _) => format!(
                "A {mig} instance has {has}, and {}/{MEMORY_SLICES} of the memory's bandwidth.",
                mig.memory_slices()
            ),
        }
    }
}
