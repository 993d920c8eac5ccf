//! Reading a pasted text, which can be a build log of thousands of kernels.

use blockwave_formats::paste::{Reader, Reading};

use super::job::Work;
use crate::Shared;

/// Demangling a name takes far longer than finding it did.
const LABELS_IN_A_STEP: usize = 50;

pub struct Pasting(Stage);

pub struct Pasted {
    pub reading: Reading,
    /// Each kernel's label, in lower case.
    labels: Vec<String>,
}

enum Stage {
    Reading(Reader),
    Labelling(Pasted),
    Done(Result<Shared<Pasted>, String>),
}

impl Pasting {
    pub fn new(text: &str) -> Self {
        Self(match Reader::new(text.as_bytes()) {
            Ok(reader) => Stage::Reading(reader),
            Err(error) => Stage::Done(Err(error.to_string())),
        })
    }

    pub fn outcome(&self) -> Option<Result<Shared<Pasted>, String>> {
        match &self.0 {
            Stage::Done(outcome) => Some(outcome.clone()),
            _ => None,
        }
    }
}

impl Pasted {
    /// The positions of the kernels whose label has every word of `search` in it.
    pub fn kernels_matching(&self, search: &str) -> Vec<usize> {
        let search = search.to_lowercase();
        let matches = |label: &str| search.split_whitespace().all(|word| label.contains(word));
        let positions = 0..self.labels.len();
        positions.filter(|&at| matches(&self.labels[at])).collect()
    }
}

impl Work for Pasting {
    const NAME: &'static str = "paste";

    fn step(&mut self) {
        self.0 = match std::mem::replace(&mut self.0, Stage::Done(Err(String::new()))) {
            Stage::Reading(mut reader) => match reader.step() {
                true => Stage::Reading(reader),
                false => match reader.finish() {
                    Ok(reading) => Stage::Labelling(Pasted {
                        reading,
                        labels: Vec::new(),
                    }),
                    Err(error) => Stage::Done(Err(error.to_string())),
                },
            },
            Stage::Labelling(mut pasted) => {
                let kernels = &pasted.reading.paste.kernels;
                let next = kernels[pasted.labels.len()..].iter().take(LABELS_IN_A_STEP);
                (pasted.labels).extend(next.map(|kernel| kernel.label(None).to_lowercase()));
                match pasted.labels.len() < kernels.len() {
                    true => Stage::Labelling(pasted),
                    false => Stage::Done(Ok(pasted.into())),
                }
            }
            done @ Stage::Done(_) => done,
        };
    }

    fn is_done(&self) -> bool {
        matches!(self.0, Stage::Done(_))
    }

    fn progress(&self) -> f64 {
        match &self.0 {
            Stage::Reading(reader) => reader.progress() / 2.0,
            Stage::Labelling(Pasted { reading, labels }) => {
                let labelled = labels.len() as f64 / reading.paste.kernels.len().max(1) as f64;
                labelled.midpoint(1.0)
            }
            Stage::Done(_) => 1.0,
        }
    }
}
