//! The calls on a `FILE *`.

use blockwave_machine::Kind;

use super::files::{Full, Stream};
use crate::limits::{FILE_BYTES, OUTPUT_BYTES};
use crate::native::{Answer, Call, EOF, End};
use crate::process::Process;

pub const STDIN: u64 = 1;
pub const STDOUT: u64 = 2;
pub const STDERR: u64 = 3;

/// In the units of the budget.
const LOOKUP_WORK: u64 = 5_000;

/// glibc crashes on a stream that isn't open.
pub fn stream(process: &mut Process, handle: u64) -> Answer<Stream> {
    if let Some(stream) = process.files.stream(handle) {
        return Ok(*stream);
    }
    let message = "The host uses a file that isn't open.".to_owned();
    let advice = "Check that fopen didn't return NULL, and don't use a file after fclose.";
    process.find(Kind::BadPointer, None, message, advice);
    Err(process.segmentation_fault())
}

/// Moves a stream on, after reading from it.
pub fn consume(process: &mut Process, handle: u64, length: usize, has_met_end: bool) {
    if let Some(stream) = process.files.stream(handle) {
        stream.position += length;
        stream.has_met_end |= has_met_end;
    }
    if has_met_end && handle == STDIN && !process.files.has_input() {
        process.note("The program reads its standard input, and it was given none.");
    }
}

/// Says whether the stream is one that writes.
pub fn put(process: &mut Process, handle: u64, bytes: &[u8]) -> Answer<bool> {
    let too_much = |did: &str, limit: usize| {
        let message = format!(
            "The program has {did} {} MiB, which is the limit.",
            limit >> 20
        );
        End::Stop(message.into())
    };
    process.machine.budget.spend(bytes.len() as u64);
    let files = &mut process.files;
    let room = OUTPUT_BYTES.saturating_sub(files.stdout.len() + files.stderr.len());
    let output = match handle {
        STDOUT => &mut files.stdout,
        STDERR => &mut files.stderr,
        _ => {
            stream(process, handle)?;
            let written = process.files.write(handle, bytes);
            return written.map_err(|Full| too_much("written files of", FILE_BYTES));
        }
    };
    output.extend_from_slice(&bytes[..bytes.len().min(room)]);
    match bytes.len() > room {
        true => Err(too_much("printed", OUTPUT_BYTES)),
        false => Ok(true),
    }
}

pub fn open(process: &mut Process, call: &Call) -> Answer {
    let [name, mode] = call.get();
    if name == 0 {
        return Ok(0);
    }
    process.machine.budget.spend(LOOKUP_WORK);
    let (name, mode) = (process.text(name)?, process.text(mode)?);
    let handle = process.files.open(&name, &mode);
    if handle.is_none() && mode.starts_with('r') {
        process.note(format!(
            "The program couldn't open \"{name}\". It sees only the files that you give it."
        ));
    }
    Ok(handle.unwrap_or(0))
}

pub fn remove(process: &mut Process, call: &Call) -> Answer {
    let [name] = call.get();
    process.machine.budget.spend(LOOKUP_WORK);
    let name = process.text(name)?;
    Ok(if process.files.remove(&name) { 0 } else { EOF })
}

pub fn fclose(process: &mut Process, call: &Call) -> Answer {
    let [handle] = call.get();
    stream(process, handle)?;
    process.files.close(handle);
    Ok(0)
}

pub fn fread(process: &mut Process, call: &Call) -> Answer {
    let [to, size, count, handle] = call.get();
    let stream = stream(process, handle)?;
    let (unread, asked) = (process.files.unread(&stream), size.saturating_mul(count));
    let length = asked.min(unread.len() as u64);
    if length > 0 {
        process.machine.write(to, &unread[..length as usize])?;
    }
    consume(process, handle, length as usize, length < asked);
    Ok(length.checked_div(size).unwrap_or(0))
}

pub fn fwrite(process: &mut Process, call: &Call) -> Answer {
    let [from, size, count, handle] = call.get();
    let length = size.saturating_mul(count).min(FILE_BYTES as u64 + 1);
    if length == 0 {
        return Ok(0);
    }
    let mut bytes = vec![0; length as usize];
    // Padding and other bytes without a value may be written to a file.
    let is_plain = (process.machine.memory.describe(from))
        .is_some_and(|place| place.space == blockwave_machine::Space::Host);
    if !is_plain || process.machine.memory.read(from, &mut bytes).is_err() {
        process.machine.read(from, &mut bytes)?;
    }
    Ok(if put(process, handle, &bytes)? {
        count
    } else {
        0
    })
}

pub fn fgetc(process: &mut Process, call: &Call) -> Answer {
    let [handle] = call.get();
    let stream = stream(process, handle)?;
    let letter = process.files.unread(&stream).first().copied();
    consume(process, handle, letter.is_some().into(), letter.is_none());
    Ok(letter.map_or(EOF, u64::from))
}

pub fn ungetc(process: &mut Process, call: &Call) -> Answer {
    let [letter, handle] = call.get();
    let stream = stream(process, handle)?;
    if letter == EOF {
        return Ok(EOF);
    }
    let before = stream.position.checked_sub(1);
    match before.filter(|&at| process.files.contents(&stream).get(at) == Some(&(letter as u8))) {
        Some(position) => move_to(process, handle, position),
        None => {
            let message = "Blockwave's ungetc can only put back the character that was just read.";
            return Err(End::Stop(message.into()));
        }
    }
    Ok((letter as u8).into())
}

fn move_to(process: &mut Process, handle: u64, position: usize) {
    if let Some(stream) = process.files.stream(handle) {
        (stream.position, stream.has_met_end) = (position, false);
    }
}

pub fn fputc(process: &mut Process, call: &Call) -> Answer {
    let [letter, handle] = call.get();
    let is_written = put(process, handle, &[letter as u8])?;
    Ok(if is_written { letter & 0xff } else { EOF })
}

pub fn fseek(process: &mut Process, call: &Call) -> Answer {
    let [handle, offset, whence] = call.get();
    let stream = stream(process, handle)?;
    let origins = [0, stream.position, process.files.length(&stream)];
    let position = (origins.get(whence as u32 as usize))
        .and_then(|&origin| (origin as u64).checked_add_signed(offset as i64))
        .and_then(|position| i32::try_from(position).ok());
    Ok(position.map_or(EOF, |position| {
        move_to(process, handle, position as usize);
        0
    }))
}

pub fn ftell(process: &mut Process, call: &Call) -> Answer {
    let [handle] = call.get();
    Ok(stream(process, handle)?.position as u64)
}

pub fn feof(process: &mut Process, call: &Call) -> Answer {
    let [handle] = call.get();
    Ok(stream(process, handle)?.has_met_end.into())
}
