//! Reads a file that is one trace and nothing else, a little at a time, since it can be huge.

use std::io::{Cursor, Read};

use blockwave_sim::text::count;
use flate2::bufread::MultiGzDecoder;

use super::pytorch::{EVENTS_KEY, Walk};
use super::tables::{Tables, is_heading};
use super::{Collector, Traced};
use crate::{FormatError, encoding, limits, paste};

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const BYTES_IN_A_STEP: usize = 128 << 10;
/// A trace shows what it is this close to its start.
const OPENING_BYTES: usize = 256 << 10;
/// Of the progress, in a file that is packed.
const UNPACKING_SHARE: f64 = 0.4;

pub struct Reader {
    stage: Stage,
    text: String,
    found: Collector,
    was_packed: bool,
}

enum Stage {
    Unpacking(Box<MultiGzDecoder<Cursor<Vec<u8>>>>, Vec<u8>),
    Events(Walk),
    /// With the place of the next line.
    Rows(Box<Tables>, usize),
    Done,
}

/// Whether a file looks like a trace, and not like a scenario or a recording.
pub fn is_trace(bytes: &[u8]) -> bool {
    let opening =
        encoding::decode(&bytes[..bytes.len().min(OPENING_BYTES)], "trace").unwrap_or_default();
    bytes.starts_with(GZIP_MAGIC) || opening.contains(EVENTS_KEY) || opening.lines().any(is_heading)
}

/// Whether it is a trace that can't be read as a paste.
pub fn needs_own_reader(bytes: &[u8]) -> bool {
    bytes.starts_with(GZIP_MAGIC) || (bytes.len() > limits::PASTE_BYTES && is_trace(bytes))
}

impl Reader {
    pub fn new(bytes: Vec<u8>) -> Result<Self, FormatError> {
        check_size(&bytes)?;
        let was_packed = bytes.starts_with(GZIP_MAGIC);
        let mut reader = Self {
            stage: Stage::Done,
            text: String::new(),
            found: Collector::default(),
            was_packed,
        };
        match was_packed {
            true => {
                reader.stage = Stage::Unpacking(
                    Box::new(MultiGzDecoder::new(Cursor::new(bytes))),
                    Vec::new(),
                )
            }
            false => reader.begin(bytes)?,
        }
        Ok(reader)
    }

    /// Nobody edits a huge trace, so only a small one may have another encoding or a terminal's marks.
    fn begin(&mut self, bytes: Vec<u8>) -> Result<(), FormatError> {
        let is_small = bytes.len() <= limits::PASTE_BYTES;
        self.text = match is_small {
            true => encoding::decode(&bytes, "trace")?,
            false => String::from_utf8(bytes)
                .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into_owned()),
        };
        let rest = self.text.trim_start_matches('\u{feff}').trim_start();
        let opening = rest.starts_with('{').then(|| self.text.len() - rest.len());
        if let Some(start) = opening.or_else(|| Walk::start_in(&self.text)) {
            self.stage = Stage::Events(Walk::new(start));
            return Ok(());
        }
        if is_small {
            self.text =
                paste::text::without_prefixes(&paste::text::with_plain_characters(&self.text));
        }
        self.stage = Stage::Rows(Box::default(), 0);
        Ok(())
    }

    /// Does about a millisecond's worth, and says whether there is more.
    pub fn step(&mut self) -> Result<bool, FormatError> {
        match &mut self.stage {
            Stage::Unpacking(packed, bytes) => {
                let read = packed.take(BYTES_IN_A_STEP as u64).read_to_end(bytes);
                let read = read.map_err(|error| {
                    FormatError::new(format!("This gzip file is damaged or not whole: {error}."))
                })?;
                check_size(bytes)?;
                if read == 0 {
                    let bytes = std::mem::take(bytes);
                    self.begin(bytes)?;
                }
            }
            Stage::Events(walk) => {
                let (until, mut has_more) = (walk.at + BYTES_IN_A_STEP, true);
                while has_more && walk.at < until {
                    has_more = walk.step(&self.text, &mut self.found)?;
                }
                if !has_more {
                    self.stage = Stage::Done;
                }
            }
            Stage::Rows(tables, at) => {
                let until = *at + BYTES_IN_A_STEP;
                for line in self.text[*at..].split_inclusive('\n') {
                    tables.take_line(line, &mut self.found);
                    *at += line.len();
                    if *at >= until {
                        break;
                    }
                }
                if *at == self.text.len() {
                    tables.finish(&mut self.found);
                    self.stage = Stage::Done;
                }
            }
            Stage::Done => return Ok(false),
        }
        if self.found.events() > limits::TRACED_EVENTS {
            let most = count(limits::TRACED_EVENTS as u64);
            return Err(FormatError::new(format!(
                "This trace has more than {most} launches, copies and calls. Profile a shorter part of the program."
            )));
        }
        Ok(true)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        let at = match &self.stage {
            Stage::Unpacking(packed, _) => {
                let source = packed.get_ref();
                return UNPACKING_SHARE * source.position() as f64 / source.get_ref().len() as f64;
            }
            Stage::Events(walk) => walk.at,
            Stage::Rows(_, at) => *at,
            Stage::Done => return 1.0,
        };
        let before = if self.was_packed {
            UNPACKING_SHARE
        } else {
            0.0
        };
        before + (1.0 - before) * at as f64 / self.text.len().max(1) as f64
    }

    pub fn finish(mut self) -> Result<Traced, FormatError> {
        while self.step()? {}
        drop(self.text);
        self.found.note_untimed();
        let traced = self.found.finish();
        if traced.schedule.tasks.is_empty() {
            let why = traced.notes.first().map_or(
                "Blockwave reads the JSON of PyTorch's profiler, and the tables of nsys stats --report cuda_gpu_trace and of nvprof --print-gpu-trace.",
                String::as_str,
            );
            return Err(FormatError::new(format!(
                "No launch or copy was found in this file. {why}"
            )));
        }
        Ok(traced)
    }
}

fn check_size(bytes: &[u8]) -> Result<(), FormatError> {
    match bytes.len() > limits::TRACE_BYTES {
        true => Err(FormatError::new(format!(
            "This trace is too large: the limit is {} MiB, once it is unpacked. Profile a shorter part of the program.",
            limits::TRACE_BYTES >> 20
        ))),
        false => Ok(()),
    }
}
