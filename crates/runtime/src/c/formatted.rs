//! The printf, scanf and strtol families on the host.

use blockwave_base::Ps;
use blockwave_machine::{Halt, Machine};
use blockwave_program::Scalar;
use blockwave_program::arithmetic::of_single;

use super::streams::{consume, put, stream};
use crate::limits::STRING_BYTES;
use crate::native::{Answer, Call, EOF};
use crate::process::Process;
use crate::text::numbers::{self, Read};
use crate::text::print::{Arguments, print};
use crate::text::scan::{Scanned, scan};

/// For each value that is converted: the budget's units, and a real CPU's time.
const VALUE_WORK: u64 = 200;
const VALUE_PS: Ps = 100_000;
/// The budget's units for each byte that is printed.
const BYTE_WORK: u64 = 8;
const ERANGE: u32 = 34;

/// x86-64 passes integers and doubles in two separate rows of registers.
struct InRegisters<'a> {
    call: Call<'a>,
    /// Where to look for the next integer, and for the next double.
    next: [usize; 2],
    machine: &'a mut Machine,
    halt: Option<Halt>,
}

impl InRegisters<'_> {
    fn take(&mut self, is_float: bool) -> u64 {
        let next = &mut self.next[usize::from(is_float)];
        let all = self.call.arguments.iter().zip(self.call.values);
        for (argument, &value) in all.skip(*next) {
            *next += 1;
            match argument.scalar {
                scalar if scalar.is_float() != is_float => {}
                Scalar::I32 => return (value as u32).into(),
                _ => return value,
            }
        }
        0
    }
}

impl Arguments for InRegisters<'_> {
    fn integer(&mut self, _: u32) -> u64 {
        self.take(false)
    }

    fn double(&mut self) -> f64 {
        f64::from_bits(self.take(true))
    }

    fn string(&mut self, pointer: u64, most: Option<usize>) -> Vec<u8> {
        let most = most.map_or(STRING_BYTES, |most| most as u64);
        let text = self.machine.string(pointer, most);
        text.map_err(|halt| self.halt = Some(halt))
            .unwrap_or_default()
    }
}

fn pay(process: &mut Process, values: usize, bytes: usize) {
    let work = values as u64 * VALUE_WORK + bytes as u64 * BYTE_WORK;
    process.machine.budget.spend(work);
    process.pass_time(values as Ps * VALUE_PS);
}

/// The call's first argument is the format.
fn printed(process: &mut Process, call: &Call) -> Answer<Vec<u8>> {
    let format = process.string(call.get::<1>()[0])?;
    let mut arguments = InRegisters {
        call: call.after(1),
        next: [0, 0],
        machine: &mut process.machine,
        halt: None,
    };
    let text = print(&format, &mut arguments);
    if let Some(halt) = arguments.halt {
        return Err(halt.into());
    }
    pay(process, call.values.len(), text.len() + format.len());
    Ok(text)
}

pub fn print_to(process: &mut Process, handle: u64, call: &Call) -> Answer {
    let text = printed(process, call)?;
    let is_written = put(process, handle, &text)?;
    Ok(if is_written { text.len() as u64 } else { EOF })
}

fn print_into(process: &mut Process, to: u64, room: u64, call: &Call) -> Answer {
    let mut text = printed(process, call)?;
    let length = text.len() as u64;
    if room > 0 {
        text.truncate(length.min(room - 1) as usize);
        text.push(0);
        process.machine.write(to, &text)?;
    }
    Ok(length)
}

pub fn sprintf(process: &mut Process, call: &Call) -> Answer {
    let [to] = call.get();
    print_into(process, to, u64::MAX, &call.after(1))
}

pub fn snprintf(process: &mut Process, call: &Call) -> Answer {
    let [to, room] = call.get();
    print_into(process, to, room, &call.after(2))
}

fn store(process: &mut Process, scanned: &Scanned, pointers: &Call) -> Answer {
    pay(process, pointers.values.len() + 1, scanned.length);
    for (value, &pointer) in scanned.values.iter().zip(pointers.values) {
        process.machine.write(pointer, value)?;
    }
    Ok(i64::from(scanned.result) as u64)
}

pub fn scan_from(process: &mut Process, handle: u64, call: &Call) -> Answer {
    let format = process.string(call.get::<1>()[0])?;
    let stream = stream(process, handle)?;
    let unread = process.files.unread(&stream);
    let scanned = scan(&format, unread);
    // Only %c knows that it is done without looking at what follows.
    let looks_ahead = scanned.result < 0 || !format.ends_with(b"%c");
    let has_met_end = scanned.length == unread.len() && looks_ahead;
    consume(process, handle, scanned.length, has_met_end);
    store(process, &scanned, &call.after(1))
}

pub fn sscanf(process: &mut Process, call: &Call) -> Answer {
    let [text, format] = call.get();
    let (text, format) = (process.string(text)?, process.string(format)?);
    store(process, &scan(&format, &text), &call.after(2))
}

/// Sets the `end` pointer and `errno`.
fn finish_reading<T>(process: &mut Process, call: &Call, read: Read<T>) -> Answer<T> {
    let [text, end, error] = call.get();
    pay(process, 1, read.length);
    if end != 0 {
        process.store_64(end, text + read.length as u64)?;
    }
    if read.is_out_of_range {
        process.store_32(error, ERANGE)?;
    }
    Ok(read.value)
}

/// The start of a text. A parser may call `strtod` on each part of a whole file.
fn start_of_text(process: &mut Process, call: &Call) -> Answer<Vec<u8>> {
    const LONGEST_NUMBER: u64 = 2_048;
    Ok(process.machine.string(call.get::<1>()[0], LONGEST_NUMBER)?)
}

pub fn read_integer(process: &mut Process, call: &Call, is_signed: bool) -> Answer {
    let [_, _, _, base] = call.get();
    let read = numbers::integer(&start_of_text(process, call)?, base as u32, is_signed);
    finish_reading(process, call, read)
}

pub fn read_float(process: &mut Process, call: &Call, is_single: bool) -> Answer {
    let read = numbers::float(&start_of_text(process, call)?, is_single);
    let value = finish_reading(process, call, read)?;
    Ok(match is_single {
        true => of_single(value as f32),
        false => value.to_bits(),
    })
}
