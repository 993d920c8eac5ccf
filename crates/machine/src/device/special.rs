//! The registers that tell a thread where it is, and what the time is.

use blockwave_program::{Register, Special};

use super::Core;
use super::forms::Form;

/// A loop that only reads the clock is waiting for it. Each round then skips this share of the time
/// waited so far, so that a long wait takes few rounds and ends about 1% late.
const SKIPPED_SHARE: f64 = 64.0;
/// Over an hour. It keeps an endless wait from running past the end of the simulator's clock.
const LAST_SKIPPED_CYCLE: f64 = (1u64 << 43) as f64;

impl Core<'_, '_> {
    pub(super) fn special(&mut self, which: Special, to: Register) {
        let shape = &self.grid.shape;
        let value: u64 = match which {
            Special::ThreadIndex(axis) => {
                let (warp, axis) = (self.warp.number as usize, usize::from(axis));
                let (row, slopes) = (
                    &self.grid.thread_indices[warp][axis],
                    &mut self.machine.slopes,
                );
                let form = *self.grid.thread_forms[warp][axis]
                    .get_or_insert_with(|| slopes.recognise(row));
                return match form.is_known() {
                    true => self.set_form(self.at(to), form),
                    false => self.set(self.at(to), &row.clone()),
                };
            }
            Special::Lane => {
                return self.set(self.at(to), &std::array::from_fn(|lane| lane as u64));
            }
            Special::BlockIndex(axis) => self.block.coordinates[usize::from(axis)].into(),
            Special::BlockSize(axis) => shape.block[usize::from(axis)].into(),
            Special::GridSize(axis) => shape.grid[usize::from(axis)].into(),
            Special::Sm => self.block.sm.into(),
            Special::SmCount => shape.sm_count.into(),
            Special::Warp => self.warp.number.into(),
            Special::ActiveMask => self.path.mask.into(),
            Special::Clock => self.clock(),
            Special::GlobalTimer => self.clock() * 1000 / u64::from(self.grid.shape.clock_mhz),
        };
        self.set_form(self.at(to), Form::flat(value));
    }

    /// In cycles.
    fn clock(&mut self) -> u64 {
        self.count_up_to(self.path.pc);
        let (pc, warp) = (self.path.pc, &mut *self.warp);
        let cycles = &mut warp.time.cycles;
        match warp.clock_reading {
            Some((at, changes, since)) if (at, changes) == (pc, warp.changes) => {
                if *cycles < LAST_SKIPPED_CYCLE {
                    *cycles += (*cycles - since) / SKIPPED_SHARE;
                }
            }
            _ => warp.clock_reading = Some((pc, warp.changes, *cycles)),
        }
        self.block.clock_origin + *cycles as u64
    }
}
