//! The natives that a kernel's threads call.

use std::collections::BTreeMap;
use std::ops::Range;

use blockwave_base::Ps;
use blockwave_machine::{DeviceCall, Fault, Finding, Kind, Space};
use blockwave_program::{NativeCall, Program};

use super::xorwow::Jumps;
use crate::c::allocation_size;
use crate::limits::OUTPUT_BYTES;
use crate::native::Call;
use crate::text::print::{Arguments, print};

/// CUDA's own limit.
const LONGEST_SLEEP_NS: u32 = 1_000_000;
/// In the units of the budget.
const CALL_WORK: u64 = 50;
const VALUE_WORK: u64 = 300;
const LONGEST_STRING: u64 = 1 << 16;
/// What the device's `malloc` rounds a size up to.
const HEAP_UNIT: u64 = 16;

#[derive(Default)]
pub struct InKernels {
    /// Standard output and standard error, in the order of execution.
    texts: [Text; 2],
    /// The size of each allocation.
    heap: BTreeMap<u64, u64>,
    heap_bytes: u64,
    jumps: Jumps,
    /// A native that was called and that only the host has.
    pub unknown: Option<String>,
}

#[derive(Default)]
struct Text {
    bytes: Vec<u8>,
    /// Each call's place in the order of a GPU, and its part of the bytes.
    calls: Vec<((Ps, u32), Range<u32>)>,
}

impl Text {
    fn add(&mut self, lane: &DeviceCall, text: &[u8]) {
        let start = self.bytes.len();
        if !text.is_empty() && start <= OUTPUT_BYTES {
            self.bytes.extend_from_slice(text);
            let part = start as u32..self.bytes.len() as u32;
            self.calls.push(((lane.block_start_ps, lane.ordinal), part));
        }
    }

    /// Warps that run at the same time all print their first statement before any its second.
    fn take(&mut self) -> Vec<u8> {
        let Self { bytes, mut calls } = std::mem::take(self);
        calls.sort_by_key(|(order, _)| *order);
        let parts = calls
            .iter()
            .map(|(_, part)| &bytes[part.start as usize..part.end as usize]);
        parts.flatten().copied().collect()
    }
}

impl InKernels {
    pub fn printed_bytes(&self) -> usize {
        self.texts.iter().map(|text| text.bytes.len()).sum()
    }

    pub fn take_text(&mut self) -> [Vec<u8>; 2] {
        self.texts.each_mut().map(Text::take)
    }

    pub fn serve(
        &mut self,
        program: &Program,
        most_heap_bytes: u64,
        lane: &mut DeviceCall,
    ) -> Result<u64, Fault> {
        let declared = &program.native_calls[lane.call as usize];
        let call = Call {
            values: lane.arguments,
            arguments: &declared.arguments,
        };
        lane.machine.budget.spend(CALL_WORK);
        match declared.name.as_str() {
            "printf" => Ok(self.printf(lane, &call)),
            "__assert_fail" => Err(self.assertion(lane, &call)),
            "__nanosleep" => {
                let [ns] = call.get();
                let asked_ps = (ns as u32).min(LONGEST_SLEEP_NS) as u64 * 1000;
                *lane.sleep_ps = Some(asked_ps).max(*lane.sleep_ps);
                Ok(0)
            }
            "__trap" => Err(Fault::Trap),
            NativeCall::ALLOCATE => Ok(self.malloc(lane, &call, most_heap_bytes).unwrap_or(0)),
            NativeCall::FREE => self.free(lane, &call),
            NativeCall::SIZE => Ok(allocation_size(&lane.machine.memory, &call)),
            "__xorwow_word" => Ok(self.jumps.word(&call, &mut lane.machine.budget).into()),
            name => {
                self.unknown = Some(name.to_owned());
                Err(Fault::Trap)
            }
        }
    }

    /// It returns how many values it was given.
    fn printf(&mut self, lane: &mut DeviceCall, call: &Call) -> u64 {
        let ([format], values) = (call.get(), call.after(1));
        let format = lane.string(format, LONGEST_STRING);
        let text = print(&format, &mut Packed::new(lane, &values));
        let work = call.values.len() as u64 * VALUE_WORK + 8 * text.len() as u64;
        lane.machine.budget.spend(work);
        self.texts[0].add(lane, &text);
        values.values.len() as u64
    }

    fn assertion(&mut self, lane: &DeviceCall, call: &Call) -> Fault {
        // After sampling it may fail only for lack of values, and the machine then goes on.
        if lane.machine.is_sampled() {
            return Fault::Assertion;
        }
        let [condition, file, line, function] = call.get();
        let [condition, file, function] = [condition, file, function]
            .map(|text| String::from_utf8_lossy(&lane.string(text, LONGEST_STRING)).into_owned());
        let [block, thread] =
            [lane.thread.block, lane.thread.thread].map(|[x, y, z]| format!("[{x},{y},{z}]"));
        let text = format!(
            "{file}:{line}: {function}: block: {block}, thread: {thread} Assertion `{condition}` \
             failed.\n"
        );
        self.texts[1].add(lane, text.as_bytes());
        Fault::Assertion
    }

    fn malloc(&mut self, lane: &mut DeviceCall, call: &Call, most: u64) -> Option<u64> {
        let [bytes] = call.get();
        let taken = bytes.max(1).checked_next_multiple_of(HEAP_UNIT)?;
        let total = self
            .heap_bytes
            .checked_add(taken)
            .filter(|&total| total <= most)?;
        let pointer = (lane.machine.memory).allocate(Space::Device, bytes, lane.site)?;
        lane.machine.budget.spend(VALUE_WORK);
        self.heap.insert(pointer, taken);
        self.heap_bytes = total;
        Some(pointer)
    }

    fn free(&mut self, lane: &mut DeviceCall, call: &Call) -> Result<u64, Fault> {
        let [pointer] = call.get();
        if let Some(taken) = self.heap.remove(&pointer) {
            self.heap_bytes -= taken;
            lane.machine.memory.free(pointer, lane.site);
        } else if pointer != 0 && !lane.machine.is_sampled() {
            let [block, thread] =
                [lane.thread.block, lane.thread.thread].map(|[x, y, z]| format!("({x}, {y}, {z})"));
            let message = format!(
                "Thread {thread} of block {block} frees memory that no kernel allocated, or that \
                 is freed already."
            );
            let advice =
                "In a kernel, free only what malloc or new returned in a kernel, and only once.";
            lane.machine.findings.add(Finding {
                thread: Some(lane.thread),
                array: call.name(0).map(str::to_owned),
                ..Finding::new(Kind::BadFree, lane.site, message, advice)
            });
            return Err(Fault::Trap);
        }
        Ok(0)
    }
}

/// A GPU packs printf's values into one buffer, each aligned to its size.
struct Packed<'a, 'b> {
    lane: &'a DeviceCall<'b>,
    bytes: Vec<u8>,
    position: usize,
}

impl<'a, 'b> Packed<'a, 'b> {
    fn new(lane: &'a DeviceCall<'b>, call: &Call) -> Self {
        let mut bytes = Vec::new();
        for (argument, value) in call.arguments.iter().zip(call.values) {
            let size = argument.scalar.bytes().max(4) as usize;
            bytes.resize(bytes.len().next_multiple_of(size), 0);
            bytes.extend_from_slice(&value.to_le_bytes()[..size]);
        }
        let position = 0;
        Self {
            lane,
            bytes,
            position,
        }
    }
}

impl Arguments for Packed<'_, '_> {
    fn integer(&mut self, bytes: u32) -> u64 {
        let start = self.position.next_multiple_of(bytes as usize);
        self.position = start + bytes as usize;
        let low_first = self.bytes.iter().skip(start).take(bytes as usize);
        low_first.rfold(0, |value, &byte| value << 8 | u64::from(byte))
    }

    fn double(&mut self) -> f64 {
        f64::from_bits(self.integer(8))
    }

    fn string(&mut self, pointer: u64, most: Option<usize>) -> Vec<u8> {
        (self.lane).string(pointer, most.map_or(LONGEST_STRING, |most| most as u64))
    }
}
