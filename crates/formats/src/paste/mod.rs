//! Reads what CUDA's own tools print. Each importer finds its tool's output anywhere in the text,
//! so one paste may hold several. What the text doesn't say stays `None`.

pub(crate) mod card;
mod comparison;
mod cuobjdump;
mod device_query;
mod found;
mod launch;
pub(crate) mod names;
mod nsight;
mod ptxas;
mod python;
mod reader;
mod reading;
mod setup;
mod speed;
pub(crate) mod text;
mod torch;
mod traces;
mod unread;

use std::collections::BTreeSet;

pub use self::comparison::ComparedFigure;
pub use self::found::{Device, PastedKernel, Profile, Tool};
pub use self::reader::Reader;
pub(crate) use self::reading::Streams;
pub use self::reading::{Details, Reading};
pub use self::setup::{Field, Known, Setup};
pub use self::speed::Speed;
use crate::{FormatError, limits};

/// What [`read`] understands, for people.
pub const UNDERSTOOD: &str = "the output of ptxas -v (nvcc -Xptxas -v), cuobjdump \
    --dump-resource-usage, deviceQuery, or Nsight Compute (text or CSV), a GPU trace from nsys, nvprof or PyTorch, \
    or a launch in Python or in CUDA, such as kernel<<<dim3(16, 16), 256>>>";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paste {
    pub devices: Vec<Device>,
    pub kernels: Vec<PastedKernel>,
    /// Nsight Compute's results, copied without the launch that they belong to.
    pub loose_profile: Option<Profile>,
    /// What was worked out, left out or is missing.
    pub notes: Vec<String>,
}

/// [`Reading::of`] also gives the GPUs' speeds and the launches' streams.
pub fn read(bytes: &[u8]) -> Result<Paste, FormatError> {
    Reading::of(bytes).map(|reading| reading.paste)
}

impl Paste {
    /// Adds a later paste to this one.
    pub fn append(&mut self, later: Self) {
        self.extend(later);
        self.drop_repeats();
    }

    fn extend(&mut self, later: Self) {
        let earlier_devices = self.devices.len();
        self.devices.extend(later.devices);
        self.kernels
            .extend(later.kernels.into_iter().map(|kernel| PastedKernel {
                device: kernel.device.map(|position| position + earlier_devices),
                ..kernel
            }));
        self.loose_profile = later.loose_profile.or(self.loose_profile.take());
        self.notes.extend(later.notes);
    }

    /// The devices that need no choosing: all of them if they may be one card, and else none.
    pub fn undisputed_devices(&self) -> impl Iterator<Item = &Device> {
        let agree = |fact: fn(&Device) -> Option<String>| {
            self.devices
                .iter()
                .filter_map(fact)
                .collect::<BTreeSet<_>>()
                .len()
                <= 1
        };
        let are_one = agree(|device| device.capability.clone())
            && agree(|device| {
                device
                    .sm_count
                    .or(device.inferred_sm_count)
                    .map(|sms| sms.to_string())
            })
            && (self
                .devices
                .iter()
                .all(|device| device.capability.is_some())
                || agree(|device| device.name.clone()));
        self.devices.iter().filter(move |_| are_one)
    }

    /// The kernels that need no choosing, being the only one that their tool printed, and no other tool's other kernel.
    pub fn undisputed_kernels(&self) -> impl Iterator<Item = &PastedKernel> {
        (self.undisputed_positions().into_iter()).map(|position| &self.kernels[position])
    }

    /// Their positions, in the order in which their values should be taken.
    pub fn undisputed_positions(&self) -> Vec<usize> {
        let only = Tool::ALL.into_iter().filter_map(|tool| {
            let mut printed = self
                .kernels
                .iter()
                .enumerate()
                .filter(|it| it.1.tool == tool);
            let (position, first) = printed.next()?;
            printed
                .all(|it| identity(it.1) == identity(first))
                .then_some(position)
        });
        let only: Vec<usize> = only.collect();
        let agrees = |&one: &usize| {
            only.iter()
                .all(|&other| self.kernels[one].may_be(&self.kernels[other]))
        };
        if only.iter().all(agrees) {
            only
        } else {
            Vec::new()
        }
    }

    /// A build log often lists a kernel many times. Every launch stays. Says which kernels were kept.
    fn drop_repeats(&mut self) -> Vec<bool> {
        let mut seen = BTreeSet::new();
        self.notes.retain(|note| seen.insert(note.clone()));
        let mut seen = BTreeSet::new();
        let kept: Vec<bool> = self
            .kernels
            .iter()
            .map(|it| it.is_launch() || seen.insert(identity(it)))
            .collect();
        drop(seen);
        let mut each = kept.iter();
        self.kernels.retain(|_| each.next() == Some(&true));
        kept
    }

    fn has_too_many_kernels(&self) -> bool {
        self.kernels
            .iter()
            .map(identity)
            .collect::<BTreeSet<_>>()
            .len()
            > limits::PASTED_KERNELS
    }

    fn has_too_many_devices(&self) -> bool {
        self.devices.len() > limits::PASTED_GPUS
    }
}

/// All but its profile, which differs a little from one launch to the next.
fn identity(kernel: &PastedKernel) -> impl Ord {
    let amounts = [
        kernel.registers,
        kernel.barriers,
        kernel.spill_store_bytes,
        kernel.printed_shared_bytes,
        kernel.dynamic_shared_bytes,
    ];
    let shapes = [kernel.blocks, kernel.threads].map(|it| it.map(|it| [it.x, it.y, it.z]));
    (
        amounts,
        shapes,
        &kernel.name,
        kernel.tool as u8,
        &kernel.arch,
        kernel.device,
    )
}
