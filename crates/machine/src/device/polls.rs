//! Notices lanes that wait in a loop for another thread, and lets that thread run.
//!
//! A *poll* is a volatile load, or an atomic that changes nothing. If a path comes back to one with
//! the same registers, and has changed no memory, it would go round until what it polls changes.

use blockwave_program::{Scalar, pointer};

use super::block::Common;
use super::rows::{Row, first_lane, lanes};
use super::warp::Wait;
use super::{Core, Flow};
use crate::memory::{Memory, Space, decode};

/// A loop that counts its rounds never repeats itself. So a warp lets others run after this many polls.
const PATIENCE: u32 = 1024;
/// A poll that finds what it found before counts as so many.
const REPEAT_WEIGHT: u32 = 32;
/// The most other polls in one round of a loop that can be seen to repeat.
const MOST_BETWEEN: u32 = 16;
/// Of the budget.
const POLL_UNITS_PER_LANE: u64 = 1;

/// A place, and what it held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Polled {
    pub pointer: u64,
    pub bytes: u32,
    value: u64,
}

#[derive(Debug, Default)]
pub(super) struct Watch {
    /// The poll that a round starts with: its instruction, its lanes, and a hash of what they found.
    anchor: (u32, u32, u64),
    previous_pc: u32,
    between: u32,
    repeats: u32,
    polls: u32,
    /// The hash of the registers, and the warp's changes, at the start of the round being watched.
    before: Option<(u64, u64)>,
    polled: Vec<Polled>,
}

fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Polled {
    /// For a place in shared memory, only if its block is given.
    pub(super) fn has_changed_in(&self, memory: &Memory, block: Option<&Common>) -> bool {
        let mut value = [0; size_of::<u64>()];
        let shared = block.and_then(|block| block.shared_bytes(self.pointer));
        let bytes = &mut value[..self.bytes as usize];
        match shared.and_then(|shared| shared.get(..bytes.len())) {
            Some(shared) => bytes.copy_from_slice(shared),
            None if memory.read(self.pointer, bytes).is_err() => return false,
            None => {}
        }
        decode(&value, Scalar::U64) != Some(self.value)
    }

    pub fn has_changed(&self, memory: &Memory) -> bool {
        self.has_changed_in(memory, None)
    }

    pub fn offset(&self) -> i64 {
        pointer::offset(self.pointer)
    }
}

impl Core<'_, '_> {
    /// After the lanes have put what they found at `pointers` into `row`.
    #[inline(never)]
    pub(super) fn poll(&mut self, pointers: &Row, row: usize, scalar: Scalar) -> Flow {
        let (pc, mask) = (self.path.pc, self.path.mask);
        match self
            .machine
            .memory
            .object(pointers[first_lane(mask)])
            .map(|it| it.space)
        {
            Some(Space::Local) => return Flow::Next,
            space => self.block.has_acquired |= space != Some(Space::Shared),
        }
        self.warp.has_locked = true;
        self.spend_per_lane(POLL_UNITS_PER_LANE);
        let values = &self.warp.storage.rows[row];
        let found = lanes(mask).fold(0, |hash, lane| {
            mix(hash, pointers[lane] ^ values[lane].rotate_left(32))
        });
        let watch = &mut self.warp.watch;
        let is_repeat = watch.anchor == (pc, mask, found);
        if is_repeat {
            (watch.between, watch.repeats) = (0, watch.repeats.saturating_add(1));
            if let Some(polled) = self.end_round() {
                return self.wait(Wait::Change(polled));
            }
        } else if pc == watch.anchor.0 || pc == watch.previous_pc || watch.between >= MOST_BETWEEN {
            (watch.anchor, watch.between, watch.repeats, watch.before) =
                ((pc, mask, found), 0, 0, None);
        } else {
            watch.between += 1;
        }
        self.warp.watch.previous_pc = pc;
        if self.warp.watch.before.is_some() {
            self.note_polled(pointers, row, scalar.bytes());
        }
        self.lose_patience(is_repeat)
    }

    /// A loop with a fence reads memory anew in each round, so it may be waiting too.
    pub(super) fn fence(&mut self) -> Flow {
        (self.block.has_acquired, self.warp.has_locked) = (true, true);
        self.lose_patience(false)
    }

    fn lose_patience(&mut self, is_repeat: bool) -> Flow {
        let watch = &mut self.warp.watch;
        watch.polls += if is_repeat { REPEAT_WEIGHT } else { 1 };
        if watch.polls < PATIENCE {
            return Flow::Next;
        }
        // The whole warp waits where it may be doing real work, so that its lanes stay in step.
        self.warp.awaits_turn = !is_repeat;
        self.wait(if is_repeat { Wait::Turn } else { Wait::Nothing })
    }

    fn wait(&mut self, wait: Wait) -> Flow {
        self.warp.watch = Watch::default();
        self.path.wait = wait;
        self.path.pc += 1;
        Flow::Switch
    }

    /// What the round polled, if it changed nothing. Rounds are watched ever more seldom.
    fn end_round(&mut self) -> Option<Vec<Polled>> {
        let before = self.warp.watch.before.take();
        if before.is_none() && !self.warp.watch.repeats.is_power_of_two() {
            return None;
        }
        let registers = self.program.functions[self.path.function as usize].registers;
        let in_use = super::warp::KERNEL_BASE..self.at(registers);
        in_use.clone().for_each(|row| self.write_out(row));
        let rows = &self.warp.storage.rows[in_use];
        let mix_row = |hash, row: &Row| {
            mix(
                hash,
                lanes(self.path.mask).fold(0, |hash, lane| mix(hash, row[lane])),
            )
        };
        let now = (rows.iter().fold(0, mix_row), self.warp.changes);
        self.spend_per_lane(rows.len() as u64 * POLL_UNITS_PER_LANE);
        let watch = &mut self.warp.watch;
        let polled = std::mem::take(&mut watch.polled);
        watch.before = watch.repeats.is_power_of_two().then_some(now);
        (before == Some(now)).then_some(polled)
    }

    fn note_polled(&mut self, pointers: &Row, row: usize, bytes: u32) {
        let (values, polled) = (&self.warp.storage.rows[row], &mut self.warp.watch.polled);
        polled.extend(lanes(self.path.mask).map(|lane| Polled {
            pointer: pointers[lane],
            bytes,
            value: values[lane] & u64::MAX >> (u64::BITS - 8 * bytes),
        }));
        polled.dedup();
    }
}
