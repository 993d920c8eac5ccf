//! The host's uses of memory, with all their checks.

use blockwave_program::{Scalar, pointer};

use crate::findings::{Attempt, Wrong};
use crate::halt::{Crash, Halt, Limit};
use crate::machine::Machine;
use crate::memory::{BadAccess, Space};
use crate::taint::Origin;

/// This near to an array there is usually other memory of the program's, so an overrun doesn't crash.
const NEAR_BYTES: u64 = 128 << 10;
const STRING_BYTE_UNITS: u64 = 3;

impl Machine {
    /// This and the next four are accesses by the host's program, with all its checks and findings.
    pub fn read(&mut self, pointer: u64, into: &mut [u8]) -> Result<(), Halt> {
        let (usable, rest) =
            into.split_at_mut(self.check(pointer, into.len() as u64, false)? as usize);
        rest.fill(0);
        let outcome = self.memory.read(pointer, usable);
        self.unless_full(outcome)
    }

    pub fn write(&mut self, pointer: u64, bytes: &[u8]) -> Result<(), Halt> {
        let usable = self.check(pointer, bytes.len() as u64, true)?;
        let outcome = self.memory.write(pointer, &bytes[..usable as usize]);
        self.unless_full(outcome)
    }

    pub fn fill(&mut self, pointer: u64, byte: u8, bytes: u64) -> Result<(), Halt> {
        self.set(pointer, Some(byte), bytes)
    }

    pub fn copy(&mut self, destination: u64, source: u64, bytes: u64) -> Result<(), Halt> {
        let readable = self.check(source, bytes, false)?;
        let writable = self.check(destination, bytes, true)?;
        let outcome = self
            .memory
            .copy(destination, source, readable.min(writable));
        self.unless_full(outcome)
    }

    /// Up to the first zero byte, without it, and at most `most` bytes.
    pub fn string(&mut self, pointer: u64, most: u64) -> Result<Vec<u8>, Halt> {
        let mut text = Vec::new();
        for pointer in (0..most).map(|index| pointer.wrapping_add(index)) {
            self.budget.spend(STRING_BYTE_UNITS);
            let byte = match self.memory.quick_host_load(pointer, Scalar::U8) {
                None => self.load(pointer, Scalar::U8)?,
                byte => byte,
            };
            match byte {
                Some(0) => break,
                Some(_) if self.budget.left() == 0 => {
                    return Err(Halt::Stopped(Limit::Work, self.site()));
                }
                Some(byte) => text.push(byte as u8),
                None => {
                    let origin = Origin {
                        site: self.site(),
                        pointer,
                        lane: 0,
                        bytes: 1,
                    };
                    self.report_unwritten(origin, 0, None);
                    break;
                }
            }
        }
        Ok(text)
    }

    pub(super) fn set(&mut self, pointer: u64, fill: Option<u8>, bytes: u64) -> Result<(), Halt> {
        let usable = self.check(pointer, bytes, true)?;
        let outcome = self.memory.set(pointer, fill, usable);
        self.unless_full(outcome)
    }

    /// `None` if it has no value. A mistake that doesn't crash reads 0.
    pub(super) fn load(&mut self, pointer: u64, scalar: Scalar) -> Result<Option<u64>, Halt> {
        let bytes = scalar.bytes().into();
        let is_usable = self.check(pointer, bytes, false)? == bytes;
        Ok(match self.memory.object(pointer) {
            Some(object) if is_usable => object.load(pointer::offset(pointer) as u64, scalar),
            _ => Some(0),
        })
    }

    /// Any other failure has been reported by `check`.
    pub(super) fn unless_full(&self, outcome: Result<(), BadAccess>) -> Result<(), Halt> {
        match outcome {
            Err(BadAccess::Full) => Err(Halt::Stopped(Limit::Memory, self.site())),
            _ => Ok(()),
        }
    }

    /// Reports what is wrong with an access, and says how many of its first bytes may be used.
    fn check(&mut self, pointer: u64, bytes: u64, is_write: bool) -> Result<u64, Halt> {
        if bytes == 0 {
            return Ok(0);
        }
        let Some((wrong, usable)) = self.judge(pointer, bytes, is_write) else {
            return Ok(bytes);
        };
        let attempt = Attempt {
            site: self.site(),
            thread: None,
            pointer,
            bytes,
            is_write,
        };
        self.report_access(wrong, &attempt);
        match usable {
            None if self.believes(wrong.kind(&attempt)) || wrong == Wrong::NoObject => {
                Err(Halt::Crashed(Crash::SegmentationFault, attempt.site))
            }
            _ => Ok(usable.unwrap_or(0)),
        }
    }

    /// With the bytes that may be used all the same, or `None` where a real program would crash.
    fn judge(&mut self, pointer: u64, bytes: u64, is_write: bool) -> Option<(Wrong, Option<u64>)> {
        let Some(object) = self.memory.object(pointer) else {
            return Some((Wrong::NoObject, None));
        };
        let offset = pointer::offset(pointer);
        if !object.space.is_on_host() && (object.is_allocation || !self.is_before_main()) {
            // The name of a `__device__` variable stands for a dummy on the host.
            return Some((Wrong::OtherSide, (!object.is_allocation).then_some(0)));
        }
        if object.freed_at.is_some() {
            return Some((Wrong::Freed, (object.space == Space::Host).then_some(0)));
        }
        if is_write && object.space == Space::Text {
            return Some((Wrong::ReadOnly, None));
        }
        if !object.holds(offset, bytes) {
            let inside = u64::try_from(offset).map_or(0, |it| object.bytes.saturating_sub(it));
            let is_near = object.is_near(offset, bytes, NEAR_BYTES);
            return Some((Wrong::Outside, is_near.then_some(inside)));
        }
        if is_write || object.host_reads {
            return None;
        }
        let writer = self.memory.take_busy(pointer, bytes)?;
        Some((Wrong::Busy(writer), Some(bytes)))
    }
}
