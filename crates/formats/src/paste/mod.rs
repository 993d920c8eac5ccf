//! Reads what CUDA's own tools print. Each importer finds its tool's output anywhere in the text,
//! so one paste may hold several. What the text doesn't say stays `None`.

mod card;
mod comparison;
mod cuobjdump;
mod device_query;
mod found;
mod launch;
mod names;
mod nsight;
mod ptxas;
mod reader;
mod setup;
mod speed;
mod text;

use std::collections::BTreeSet;

pub use self::comparison::ComparedFigure;
pub use self::found::{Device, PastedKernel, Profile, Tool};
pub use self::reader::{Reader, Reading};
pub use self::setup::{Field, Known, Setup};
pub use self::speed::Speed;
use crate::{FormatError, limits};

/// What [`read`] understands, for people.
pub const UNDERSTOOD: &str = "the output of ptxas -v (nvcc -Xptxas -v), cuobjdump \
    --dump-resource-usage, deviceQuery, or Nsight Compute (text or CSV), or a launch such as \
    kernel<<<dim3(16, 16), 256>>>";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paste {
    pub devices: Vec<Device>,
    pub kernels: Vec<PastedKernel>,
    /// Nsight Compute's results, copied without the launch that they belong to.
    pub loose_profile: Option<Profile>,
    /// What was worked out, left out or is missing.
    pub notes: Vec<String>,
}

/// [`Reading::of`] also gives the GPUs' speeds.
pub fn read(bytes: &[u8]) -> Result<Paste, FormatError> {
    Reading::of(bytes).map(|reading| reading.paste)
}

impl Paste {
    /// Adds a later paste to this one.
    pub fn append(&mut self, later: Self) {
        let earlier_devices = self.devices.len();
        self.devices.extend(later.devices);
        self.kernels
            .extend(later.kernels.into_iter().map(|kernel| PastedKernel {
                device: kernel.device.map(|position| position + earlier_devices),
                ..kernel
            }));
        self.loose_profile = later.loose_profile.or(self.loose_profile.take());
        self.notes.extend(later.notes);
        self.drop_repeats();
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
            && agree(|device| device.sm_count.map(|sms| sms.to_string()));
        self.devices.iter().filter(move |_| are_one)
    }

    /// The kernels that need no choosing, being the only one that their tool printed.
    pub fn undisputed_kernels(&self) -> impl Iterator<Item = &PastedKernel> {
        Tool::ALL.into_iter().filter_map(|tool| {
            let mut printed = self.kernels.iter().filter(|kernel| kernel.tool == tool);
            printed.next().filter(|_| printed.next().is_none())
        })
    }

    /// A profile or a build log often holds the same launch many times.
    fn drop_repeats(&mut self) {
        let mut seen = BTreeSet::new();
        self.kernels.retain(|kernel| {
            let amounts = [
                kernel.registers,
                kernel.barriers,
                kernel.spill_store_bytes,
                kernel.printed_shared_bytes,
                kernel.dynamic_shared_bytes,
            ];
            let shapes = [kernel.blocks, kernel.threads].map(|it| it.map(|it| [it.x, it.y, it.z]));
            let origin = (kernel.tool as u8, kernel.arch.clone(), kernel.device);
            seen.insert((amounts, shapes, kernel.name.clone(), origin))
        });
        let mut seen = BTreeSet::new();
        self.notes.retain(|note| seen.insert(note.clone()));
    }

    fn has_too_many_devices(&self) -> bool {
        self.devices.len() > limits::PASTED_GPUS
    }
}
