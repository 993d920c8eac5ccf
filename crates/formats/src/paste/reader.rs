//! Reads a text one pass at a time, so that a page can stay alive between them.

use blockwave_sim::text::count;

use super::{
    Reading, UNDERSTOOD, cuobjdump, device_query, launch, nsight, ptxas, python, text, torch,
    traces, unread,
};
use crate::{FormatError, encoding, limits};

const MOST_REASONS: usize = 3;

#[derive(Debug, Default)]
pub struct Reader {
    source: String,
    /// The source without what stands before its lines.
    output: String,
    reading: Reading,
    passes_done: usize,
}

const PASSES: [fn(&mut Reader); 13] = [
    |it| it.source = text::with_plain_characters(&it.source),
    |it| traces::read_pytorch(&mut it.source, &mut it.reading),
    |it| it.output = text::without_prefixes(&it.source),
    |it| device_query::read(&it.output, &mut it.reading),
    |it| torch::read(&it.output, &mut it.reading),
    |it| ptxas::read(&it.output, &mut it.reading),
    |it| cuobjdump::read(&it.output, &mut it.reading),
    |it| nsight::read(&it.output, &mut it.reading),
    |it| traces::read_tables(&it.output, &mut it.reading),
    |it| launch::read(&it.source, &mut it.reading),
    |it| python::read(&it.source, &mut it.reading),
    |it| unread::name(&it.source, &mut it.reading),
    |it| it.reading.drop_repeats(),
];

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
        let paste = &self.reading.paste;
        if paste.has_too_many_kernels() || paste.has_too_many_devices() {
            return Err(FormatError::new(format!(
                "This text has more than {} kernels or {} GPUs. Paste only the part that you need.",
                count(limits::PASTED_KERNELS as u64),
                limits::PASTED_GPUS
            )));
        }
        if paste.devices.is_empty() && paste.kernels.is_empty() && paste.loose_profile.is_none() {
            let reasons: String = paste
                .notes
                .iter()
                .take(MOST_REASONS)
                .flat_map(|note| [note, " "])
                .collect();
            return Err(FormatError::new(format!(
                "No GPU or kernel was found in this text. {reasons}Blockwave understands {UNDERSTOOD}."
            )));
        }
        Ok(self.reading)
    }
}
