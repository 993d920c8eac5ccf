//! Many recordings in a tenth of their JSON's size, with block times kept to 10 ns.
//!
//! After [`MAGIC`] and a version byte, each recording is two byte strings: its name, and its body
//! under zlib. A body is the recording's JSON without blocks, then for each kernel its block count
//! and three columns: SMs, steps between starts, and lengths less the planned ones. Numbers are
//! zigzag varints, and a byte string starts with its length.

use blockwave_sim::scenario::{BlockTimes, Kernel};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::json::File;
use super::{BlockRecord, Recording};
use crate::error::{quoted, suggestion};
use crate::{FormatError, document, limits};

const MAGIC: &[u8] = b"\x89BWREC";
const VERSION: u8 = 1;
const TICKS_PER_US: f64 = 100.0;
const COMPRESSION_LEVEL: u8 = 9;

/// Of all the bodies in a file, once unpacked. A block takes 3 bytes there and 24 in memory.
const UNPACKED_BYTES: usize = limits::FILE_BYTES / 2;

/// A packed file, whose recordings are unpacked only when asked for.
#[derive(Clone, Debug)]
pub struct Archive<'a> {
    entries: Vec<(&'a str, &'a [u8])>,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, FormatError> {
        let rest = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first);
        let (&version, rest) = rest.ok_or_else(damaged)?;
        if version > VERSION {
            let (found, newest) = (version.into(), VERSION.into());
            return Err(FormatError::newer_version("recording", found, newest));
        }
        let mut input = Input(rest);
        let mut entries = Vec::new();
        for _ in 0..input.count()? {
            let name = str::from_utf8(input.bytes()?).map_err(|_| damaged())?;
            entries.push((name, input.bytes()?));
        }
        Ok(Self { entries })
    }

    pub fn get(&self, name: &str) -> Result<Recording, FormatError> {
        let Some((name, body)) = self.entries.iter().find(|entry| entry.0 == name) else {
            let names: Vec<&str> = self.entries.iter().map(|entry| entry.0).collect();
            return Err(FormatError::new(format!(
                "There is no recording named {}. {}",
                quoted(name),
                suggestion(name, &names)
            )));
        };
        read_body(name, &inflate(body, UNPACKED_BYTES)?)
    }

    pub fn all(&self) -> Result<Vec<Recording>, FormatError> {
        let mut allowed_bytes = UNPACKED_BYTES;
        let unpack = |(name, body): &(&str, &[u8])| {
            let body = inflate(body, allowed_bytes)?;
            allowed_bytes -= body.len();
            read_body(name, &body)
        };
        self.entries.iter().map(unpack).collect()
    }
}

pub fn pack(recordings: &[Recording]) -> Vec<u8> {
    let mut output = Output([MAGIC, &[VERSION]].concat());
    output.number(recordings.len() as i64);
    for recording in recordings {
        output.bytes(recording.name.as_bytes());
        output.bytes(&compress_to_vec_zlib(
            &write_body(recording),
            COMPRESSION_LEVEL,
        ));
    }
    output.0
}

pub(super) fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

fn write_body(recording: &Recording) -> Vec<u8> {
    let header = File {
        name: None,
        device: recording.device.clone(),
        scenario: recording.scenario.clone(),
        kernel_spans_us: Some(recording.kernel_spans_us.clone()),
        kernel_spans_us_by_repeat: recording.kernel_spans_us_by_repeat.clone(),
        block_runs: Vec::new(),
    };
    let mut output = Output(Vec::new());
    output.bytes(&serde_json::to_vec(&header).expect("a recording has a JSON form"));
    for (kernel, runs) in recording.block_runs.iter().enumerate() {
        let kernel = recording.scenario.kernels.get(kernel);
        output.number(runs.len() as i64);
        for run in runs {
            output.number(run.0.into());
        }
        let mut last_start = 0;
        for run in runs {
            output.number(ticks(run.1) - std::mem::replace(&mut last_start, ticks(run.1)));
        }
        for (block, run) in runs.iter().enumerate() {
            output.number((ticks(run.2) - ticks(run.1)).wrapping_sub(planned_ticks(kernel, block)));
        }
    }
    output.0
}

fn read_body(name: &str, body: &[u8]) -> Result<Recording, FormatError> {
    let mut input = Input(body);
    let mut file: File = document::read(input.bytes()?, "recording", super::VERSION)?;
    while !input.0.is_empty() {
        let kernel = file.scenario.kernels.get(file.block_runs.len());
        let blocks = input.count()?;
        let mut column = || {
            (0..blocks)
                .map(|_| input.number())
                .collect::<Result<Vec<_>, _>>()
        };
        let (sms, steps, excesses) = (column()?, column()?, column()?);
        let mut start = 0i64;
        let run = |block: usize| -> Result<BlockRecord, FormatError> {
            start = start.wrapping_add(steps[block]);
            let end =
                start.wrapping_add(excesses[block].wrapping_add(planned_ticks(kernel, block)));
            let sm = sms[block].try_into().map_err(|_| damaged())?;
            Ok((sm, start as f64 / TICKS_PER_US, end as f64 / TICKS_PER_US))
        };
        file.block_runs
            .push((0..blocks).map(run).collect::<Result<_, _>>()?);
    }
    file.into_recording(name)
}

fn inflate(body: &[u8], allowed_bytes: usize) -> Result<Vec<u8>, FormatError> {
    use miniz_oxide::inflate::TINFLStatus::HasMoreOutput;
    decompress_to_vec_zlib_with_limit(body, allowed_bytes).map_err(|error| match error.status {
        HasMoreOutput => limits::too_large("packed file's content", UNPACKED_BYTES),
        _ => damaged(),
    })
}

fn planned_ticks(kernel: Option<&Kernel>, block: usize) -> i64 {
    match kernel.and_then(|kernel| kernel.block_us.as_ref()) {
        Some(BlockTimes::Equal(us)) => ticks(*us),
        Some(BlockTimes::Listed(list)) => list.get(block).copied().map_or(0, ticks),
        _ => 0,
    }
}

fn ticks(us: f64) -> i64 {
    (us * TICKS_PER_US).round() as i64
}

fn damaged() -> FormatError {
    FormatError::new("This packed recording is damaged or cut short.")
}

struct Output(Vec<u8>);

impl Output {
    fn number(&mut self, value: i64) {
        let mut zigzag = ((value << 1) ^ (value >> 63)) as u64;
        while zigzag >= 0x80 {
            self.0.push(zigzag as u8 | 0x80);
            zigzag >>= 7;
        }
        self.0.push(zigzag as u8);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as i64);
        self.0.extend(bytes);
    }
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn number(&mut self) -> Result<i64, FormatError> {
        let mut zigzag = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.0.split_off_first().ok_or_else(damaged)?;
            zigzag |= u64::from(byte & 0x7F) << shift;
            if *byte < 0x80 {
                return Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64));
            }
        }
        Err(damaged())
    }

    /// A number of things that follow, each a byte or more.
    fn count(&mut self) -> Result<usize, FormatError> {
        let count = usize::try_from(self.number()?).ok();
        count.filter(|&it| it <= self.0.len()).ok_or_else(damaged)
    }

    fn bytes(&mut self) -> Result<&'a [u8], FormatError> {
        let length = self.count()?;
        self.0.split_off(..length).ok_or_else(damaged)
    }
}
