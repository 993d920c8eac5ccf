//! Options that several commands share.

use blockwave_formats::{FormatError, typed};
use blockwave_sim::scenario::GpuSpec;

#[derive(clap::Args)]
pub(crate) struct GpuChoice {
    /// A preset, such as v100 or h100-sxm
    #[arg(long, value_name = "PRESET", conflicts_with = "cc")]
    gpu: Option<String>,
    /// A compute capability, such as 8.6, in place of a preset
    #[arg(long, value_name = "VERSION")]
    cc: Option<String>,
    /// The number of SMs, in place of the preset's
    #[arg(long, value_name = "N", value_parser = count)]
    sm_count: Option<u32>,
}

impl GpuChoice {
    pub fn spec(&self) -> GpuSpec {
        GpuSpec {
            preset: self.gpu.clone(),
            compute_capability: self.cc.clone(),
            sm_count: self.sm_count,
            ..GpuSpec::default()
        }
    }
}

/// A whole number as people type it.
pub(crate) fn count(text: &str) -> Result<u32, FormatError> {
    u32::try_from(typed::whole(text)?).map_err(|_| FormatError::new("It is too large."))
}
