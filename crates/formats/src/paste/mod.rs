//! Reads what CUDA's own tools print. Each importer finds its tool's output anywhere in the text,
//! so one paste may hold several. What the text doesn't say stays `None`.

mod comparison;
mod cuobjdump;
mod device_query;
mod found;
mod launch;
mod names;
mod nsight;
mod ptxas;
mod setup;
mod text;

use std::collections::BTreeSet;

use blockwave_sim::text::count;

pub use self::comparison::ComparedFigure;
pub use self::found::{Device, PastedKernel, Profile, Tool};
pub use self::setup::{Field, Known, Setup};
use crate::{FormatError, encoding, limits};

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

pub fn read(bytes: &[u8]) -> Result<Paste, FormatError> {
    if bytes.len() > limits::PASTE_BYTES {
        return Err(limits::too_large("text", limits::PASTE_BYTES));
    }
    let source = encoding::decode(bytes, "text")?;
    let source = text::with_plain_characters(&source);
    let output = text::without_prefixes(&source);
    let mut paste = Paste::default();
    device_query::read(&output, &mut paste);
    ptxas::read(&output, &mut paste);
    cuobjdump::read(&output, &mut paste);
    nsight::read(&output, &mut paste);
    launch::read(&source, &mut paste);

    paste.drop_repeats();
    if paste.kernels.len() > limits::PASTED_KERNELS || paste.has_too_many_devices() {
        return Err(FormatError::new(format!(
            "This text has more than {} kernels or {} GPUs. Paste only the part that you need.",
            count(limits::PASTED_KERNELS as u64),
            limits::PASTED_GPUS
        )));
    }
    if paste.devices.is_empty() && paste.kernels.is_empty() && paste.loose_profile.is_none() {
        return Err(FormatError::new(format!(
            "No GPU or kernel was found in this text. Blockwave understands {UNDERSTOOD}."
        )));
    }
    Ok(paste)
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
            let inputs = PastedKernel {
                profile: None,
                ..kernel.clone()
            };
            seen.insert(format!("{inputs:?}"))
        });
        self.notes.retain(|note| seen.insert(note.clone()));
    }

    fn has_too_many_devices(&self) -> bool {
        self.devices.len() > limits::PASTED_GPUS
    }
}
