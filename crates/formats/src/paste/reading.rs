//! All that a text says. [`Paste`] and its parts are released and can't grow, so the rest stands beside them.

use std::collections::BTreeMap;

use blockwave_sim::gpu::Capability;
use blockwave_sim::text::decimal;

use super::{Device, Paste, PastedKernel, Reader, Speed};
use crate::FormatError;
use crate::error::quoted;

const MOST_NOTES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    pub paste: Paste,
    /// For each of the paste's devices: its speed, and what printed it.
    pub speeds: Vec<Speed>,
    pub device_sources: Vec<&'static str>,
    /// For each of its kernels.
    pub details: Vec<Details>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Details {
    /// What printed it. Its `Tool` is the one that gives the same kind of figures.
    pub source: &'static str,
    /// 0 is the default stream. The others are numbered in the order of their first use.
    pub stream: Option<u32>,
    /// Its blocks.
    pub cluster: Option<u32>,
    /// Measured.
    pub duration_us: Option<f64>,
}

#[derive(Default)]
pub(crate) struct Streams(BTreeMap<String, u32>);

impl Details {
    pub(super) fn of(source: &'static str) -> Self {
        Self {
            source,
            stream: None,
            cluster: None,
            duration_us: None,
        }
    }
}

impl Streams {
    /// The default stream has no name.
    pub fn number(&mut self, name: Option<String>) -> u32 {
        let next = self.0.len() as u32 + 1;
        name.map_or(0, |name| *self.0.entry(name).or_insert(next))
    }

    pub fn number_of_profiled(&mut self, id: u32) -> u32 {
        /// What NVIDIA's profilers call the default stream of a program's first context.
        const DEFAULT_ID: u32 = 7;
        self.number((id != DEFAULT_ID).then(|| id.to_string()))
    }
}

impl Reading {
    pub fn of(bytes: &[u8]) -> Result<Self, FormatError> {
        Reader::new(bytes)?.finish()
    }

    /// Adds a later text to this one.
    pub fn append(&mut self, later: Self) {
        self.paste.extend(later.paste);
        self.speeds.extend(later.speeds);
        self.device_sources.extend(later.device_sources);
        self.details.extend(later.details);
        self.drop_repeats();
    }

    /// A kernel's name with all that the text says of it.
    pub fn label(&self, position: usize, gpu: Option<Capability>) -> String {
        let details = &self.details[position];
        let facts = [
            details
                .stream
                .filter(|&it| it > 0)
                .map(|it| format!(", in stream {it}")),
            (details.cluster.filter(|&it| it > 1)).map(|it| format!(", in clusters of {it}")),
            details
                .duration_us
                .map(|us| format!(", measured at {} µs", decimal(us, 2))),
        ];
        self.paste.kernels[position].label(gpu) + &facts.into_iter().flatten().collect::<String>()
    }

    /// Sorts chosen kernels into those of a scenario. What a compiler says goes with every launch of its kernel.
    pub fn grouped(&self, chosen: &[usize]) -> Vec<Vec<usize>> {
        let kernels = &self.paste.kernels;
        let (launches, compiled): (Vec<usize>, Vec<usize>) =
            chosen.iter().partition(|&&it| kernels[it].is_launch());
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for position in launches.into_iter().chain(compiled) {
            let own = &kernels[position];
            let fits = |group: &&mut Vec<usize>| {
                group
                    .iter()
                    .all(|&it| kernels[it].tool != own.tool && kernels[it].may_be(own))
            };
            let joined =
                groups
                    .iter_mut()
                    .filter(fits)
                    .take(if own.is_launch() { 1 } else { usize::MAX });
            if joined.map(|group| group.push(position)).count() == 0 {
                groups.push(vec![position]);
            }
        }
        // Within a group, the value that was chosen last counts.
        groups
            .iter_mut()
            .for_each(|group| group.sort_by_key(|it| chosen.iter().position(|other| other == it)));
        groups
    }

    pub(super) fn add_kernel(&mut self, kernel: PastedKernel, details: Details) {
        self.paste.kernels.push(kernel);
        self.details.push(details);
    }

    /// Gives its position.
    pub(super) fn add_device(
        &mut self,
        device: Device,
        speed: Speed,
        source: &'static str,
    ) -> usize {
        self.paste.devices.push(device);
        self.speeds.push(speed);
        self.device_sources.push(source);
        self.speeds.len() - 1
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        let (notes, note) = (&mut self.paste.notes, note.into());
        if notes.len() < MOST_NOTES && !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub(super) fn note_loop(&mut self, kernel: Option<&str>) {
        self.note(format!(
            "{} is launched in a loop, and is listed once.",
            kernel.unwrap_or("The kernel")
        ));
    }

    /// An `Err` holds the source of what is not certain.
    pub(super) fn certain<T>(&mut self, what: &str, value: Result<T, String>) -> Option<T> {
        let note = |source| {
            format!(
                "The {what}, {source}, can't be worked out from this text alone. Give it as a number."
            )
        };
        value
            .map_err(|source| self.note(note(quoted(&source))))
            .ok()
    }

    pub(super) fn drop_repeats(&mut self) {
        let mut kept = self.paste.drop_repeats().into_iter();
        self.details.retain(|_| kept.next() == Some(true));
    }
}
