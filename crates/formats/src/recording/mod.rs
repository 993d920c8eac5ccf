//! Recordings: what was launched on a real GPU, and where and when each block ran.

mod comparison;
mod examiner;
mod examiner_gpu;
mod json;
mod packed;

use blockwave_sim::{PS_PER_US, Ps, Scenario};

pub use self::comparison::Comparison;
pub use self::packed::{Archive, pack};
use crate::FormatError;
use crate::document::Document;

/// The newest recording format that this release reads.
const VERSION: u32 = 1;

/// A kernel's first block's start and last block's end, in microseconds.
pub type Span = [f64; 2];

/// A block's SM, start and end, in microseconds.
pub type BlockRecord = (u32, f64, f64);

/// Times count from the first block's start.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    pub name: String,
    /// The GPU as it named itself.
    pub device: Option<String>,
    pub scenario: Scenario,
    /// For each kernel, the median of the repeats.
    pub kernel_spans_us: Vec<Span>,
    /// Empty if the file doesn't say.
    pub kernel_spans_us_by_repeat: Vec<Vec<Span>>,
    /// For each kernel, the blocks of the most typical repeat.
    pub block_runs: Vec<Vec<BlockRecord>>,
    /// What the file didn't say, and what was assumed instead.
    pub assumptions: Vec<String>,
}

/// Reads files given as name and content: recordings in JSON or packed, and results of
/// cuda_scheduling_examiner. That tool writes a file for each stream, so its files that name the
/// same scenario become one recording.
pub fn read<N: AsRef<str>, B: AsRef<[u8]>>(
    files: &[(N, B)],
) -> Result<Vec<Recording>, FormatError> {
    let mut recordings = Vec::new();
    let mut streams = Vec::new();
    for (name, bytes) in files {
        let (name, bytes) = (name.as_ref(), bytes.as_ref());
        let mut read_file = || {
            if packed::is_packed(bytes) {
                recordings.extend(Archive::open(bytes)?.all()?);
                return Ok(());
            }
            let document = Document::parse(bytes, "recording")?;
            if document.has("times") {
                streams.push(examiner::Stream::read(&document, stem(name))?);
            } else {
                recordings.push(json::read(&document, stem(name))?);
            }
            Ok(())
        };
        read_file().map_err(|error: FormatError| FormatError::new(format!("{name}: {error}")))?;
    }
    recordings.extend(examiner::combine(streams)?);
    Ok(recordings)
}

/// A path without its folders and extensions.
fn stem(path: &str) -> &str {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let file = file.strip_suffix(".json").unwrap_or(file);
    file.strip_suffix(".recording").unwrap_or(file)
}

fn span_of(blocks: &[BlockRecord]) -> Span {
    let widen = |[start, end]: Span, block: &BlockRecord| [start.min(block.1), end.max(block.2)];
    blocks.iter().fold([f64::INFINITY, 0.0], widen)
}

fn ps_from_us(us: f64) -> Ps {
    (us * PS_PER_US as f64).round() as Ps
}
