//! The JSON that the recorder writes.

use blockwave_sim::Scenario;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::scenario::{self, GpuSpec};
use blockwave_sim::text::plural;
use serde::{Deserialize, Serialize};

use super::{BlockRecord, Recording, Span, VERSION, span_of};
use crate::FormatError;
use crate::document::Document;

/// Fields that it doesn't know are passed over, so that other tools can add their own.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct File {
    pub name: Option<String>,
    pub device: Option<String>,
    pub scenario: Scenario,
    pub kernel_spans_us: Option<Vec<Span>>,
    #[serde(default)]
    pub kernel_spans_us_by_repeat: Vec<Vec<Span>>,
    pub block_runs: Vec<Vec<BlockRecord>>,
}

pub(super) fn read(document: &Document, fallback_name: &str) -> Result<Recording, FormatError> {
    if !document.has("scenario") {
        return Err(FormatError::new(if document.has("kernels") {
            "This is a scenario, not a recording. Run it on a GPU with recorder/record first."
        } else {
            "This is neither a Blockwave recording, which has \"scenario\" and \"block_runs\", \
             nor a result of cuda_scheduling_examiner, which has \"times\"."
        }));
    }
    let file: File = document.read(VERSION)?;
    file.into_recording(fallback_name)
}

impl File {
    pub fn into_recording(mut self, fallback_name: &str) -> Result<Recording, FormatError> {
        self.check()?;
        self.scenario.gpu = as_preset(self.scenario.gpu);
        let from_blocks = || self.block_runs.iter().map(|runs| span_of(runs)).collect();
        Ok(Recording {
            name: self.name.unwrap_or_else(|| fallback_name.to_owned()),
            device: self.device,
            scenario: self.scenario,
            kernel_spans_us: self.kernel_spans_us.unwrap_or_else(from_blocks),
            kernel_spans_us_by_repeat: self.kernel_spans_us_by_repeat,
            block_runs: self.block_runs,
            assumptions: Vec::new(),
        })
    }

    fn check(&self) -> Result<(), FormatError> {
        if self.scenario.version > scenario::VERSION {
            let found = self.scenario.version.into();
            return Err(FormatError::newer_version(
                "scenario",
                found,
                scenario::VERSION,
            ));
        }
        let kernels = self.block_runs.len();
        for (kernel, runs) in self.block_runs.iter().enumerate() {
            if runs.is_empty() {
                let error = FormatError::new("Expected at least one block.");
                return Err(error.in_field(format!("block_runs[{kernel}]")));
            }
            if let Some(block) = runs.iter().position(|run| !is_span([run.1, run.2])) {
                return Err(backwards().in_field(format!("block_runs[{kernel}][{block}]")));
            }
        }
        let medians = self
            .kernel_spans_us
            .iter()
            .map(|it| ("kernel_spans_us", it));
        let repeats = self.kernel_spans_us_by_repeat.iter();
        for (field, spans) in medians.chain(repeats.map(|it| ("kernel_spans_us_by_repeat", it))) {
            if spans.len() != kernels {
                let expected = plural(kernels as u64, "span");
                let message = format!("Expected {expected}, one for each list in block_runs.");
                return Err(FormatError::new(message).in_field(field));
            }
            if !spans.iter().copied().all(is_span) {
                return Err(backwards().in_field(field));
            }
        }
        Ok(())
    }
}

fn is_span([start, end]: Span) -> bool {
    0.0 <= start && start <= end && end.is_finite()
}

fn backwards() -> FormatError {
    FormatError::new("Expected a start of 0 or more, and an end no earlier than that.")
}

/// The recorder knows a card's capability and SM count, and a stand-in with both is taken for it.
fn as_preset(spec: GpuSpec) -> GpuSpec {
    let preset = Gpu::stand_ins().into_iter().find(|gpu| {
        let described = GpuSpec {
            compute_capability: Some(gpu.capability.to_string()),
            sm_count: Some(gpu.sm_count),
            ..GpuSpec::default()
        };
        described == spec
    });
    preset.map_or(spec, |gpu| GpuSpec {
        preset: gpu.preset.map(str::to_owned),
        ..GpuSpec::default()
    })
}
