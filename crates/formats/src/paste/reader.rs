//! Reads a text one pass at a time, so that a page can stay alive between them.

use blockwave_sim::text::count;

use super::{Paste, Speed, UNDERSTOOD, cuobjdump, device_query, launch, nsight, ptxas, text};
use crate::{FormatError, encoding, limits};

/// All that a text says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub paste: Paste,
    /// For each of the paste's devices.
    pub speeds: Vec<Speed>,
}

#[derive(Debug, Default)]
pub struct Reader {
    source: String,
    /// The source without what stands before its lines.
    output: String,
    reading: Reading,
    passes_done: usize,
}

const PASSES: [fn(&mut Reader); 8] = [
    |it| it.source = text::with_plain_characters(&it.source),
    |it| it.output = text::without_prefixes(&it.source),
    |it| device_query::read(&it.output, &mut it.reading),
    |it| ptxas::read(&it.output, &mut it.reading.paste),
    |it| cuobjdump::read(&it.output, &mut it.reading.paste),
    |it| nsight::read(&it.output, &mut it.reading.paste),
    |it| launch::read(&it.source, &mut it.reading.paste),
    |it| it.reading.paste.drop_repeats(),
];

impl Reading {
    pub fn of(bytes: &[u8]) -> Result<Self, FormatError> {
        Reader::new(bytes)?.finish()
    }

    /// Adds a later text to this one.
    pub fn append(&mut self, later: Self) {
        self.paste.append(later.paste);
        self.speeds.extend(later.speeds);
    }
}

impl Reader {
    pub fn new(bytes: &[u8]) -> Result<Self, FormatError> {
        if bytes.len() > limits::PASTE_BYTES {
            return Err(limits::too_large("text", limits::PASTE_BYTES));
        }
        Ok(Self {
            source: encoding::decode(bytes, "text")?,
            ..Self::default()
        })
    }

    /// Does one more pass, and says whether there was one to do.
    pub fn step(&mut self) -> bool {
        let Some(pass) = PASSES.get(self.passes_done) else {
            return false;
        };
        pass(self);
        self.passes_done += 1;
        true
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        self.passes_done as f64 / PASSES.len() as f64
    }

    pub fn finish(mut self) -> Result<Reading, FormatError> {
        while self.step() {}
        let Reading { paste, speeds } = &mut self.reading;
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
        // Only deviceQuery gives speeds, and its devices come first.
        speeds.resize(paste.devices.len(), Speed::default());
        Ok(self.reading)
    }
}
