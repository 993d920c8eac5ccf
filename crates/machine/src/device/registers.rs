//! Reads and writes a path's registers. Each has a form, and a row that is written out on demand.

use blockwave_program::{Instruction, Register};

use super::Core;
use super::forms::Form;
use super::rows::{Row, lanes};
use super::warp::SCRATCH;

impl Core<'_, '_> {
    #[inline(always)]
    pub(super) fn at(&self, register: Register) -> usize {
        self.path.base + usize::from(register)
    }

    #[inline(always)]
    pub(super) fn form(&self, row: usize) -> Form {
        self.warp.storage.forms[row]
    }

    /// Of a register that has been written out.
    #[inline(always)]
    pub(super) fn row(&self, register: Register) -> &Row {
        debug_assert!(self.form(self.at(register)).is_written_out);
        &self.warp.storage.rows[self.at(register)]
    }

    #[inline(always)]
    pub(super) fn lane_of(&self, row: usize, lane: usize) -> u64 {
        match self.form(row) {
            form if form.is_known() => self.machine.slopes.lane(form, lane),
            _ => self.warp.storage.rows[row][lane],
        }
    }

    /// Whether a result may be written to every lane. What ended lanes hold doesn't matter.
    #[inline(always)]
    pub(super) fn is_whole(&self) -> bool {
        self.path.mask == self.warp.alive
    }

    /// Before a row's lanes are read.
    #[inline(always)]
    pub(super) fn write_out(&mut self, row: usize) {
        let storage = &mut self.warp.storage;
        let form = &mut storage.forms[row];
        if !form.is_written_out {
            self.machine.slopes.write_out(*form, &mut storage.rows[row]);
            form.is_written_out = true;
        }
    }

    /// Before the path's lanes of a row are written.
    #[inline(always)]
    pub(super) fn open(&mut self, row: usize) {
        if !self.is_whole() {
            self.write_out(row);
        }
        self.warp.storage.forms[row] = Form::UNKNOWN;
    }

    /// For an instruction that knows nothing of forms. It may wait before it gives its result.
    pub(super) fn write_out_all(&mut self, mut instruction: Instruction) {
        instruction.each_operand(|register| self.write_out(self.at(*register)));
        if let Some(to) = instruction.result().map(|to| self.at(to)) {
            self.write_out(to);
            self.open(to);
        }
    }

    /// Sets a register in the path's lanes, to a known form.
    #[inline(always)]
    pub(super) fn set_form(&mut self, to: usize, form: Form) {
        match self.is_whole() {
            true => self.warp.storage.forms[to] = Form::new(form.first, form.slope),
            false => self.set_some_lanes(to, form),
        }
    }

    #[inline(never)]
    fn set_some_lanes(&mut self, to: usize, form: Form) {
        let old = self.form(to);
        if (old.first, old.slope) == (form.first, form.slope) {
            return;
        }
        self.open(to);
        self.spend_on_lanes();
        let (row, slopes) = (&mut self.warp.storage.rows[to], &self.machine.slopes);
        lanes(self.path.mask).for_each(|lane| row[lane] = slopes.lane(form, lane));
    }

    /// Sets a row in the path's lanes.
    pub(super) fn set(&mut self, to: usize, values: &Row) {
        self.warp.storage.rows[SCRATCH] = *values;
        self.keep_scratch(to);
    }

    #[inline(always)]
    pub(super) fn copy_row(&mut self, to: usize, from: usize) {
        match self.form(from) {
            form if form.is_known() => self.set_form(to, form),
            _ => self.copy_lanes(to, from),
        }
    }

    #[inline]
    pub(super) fn keep_scratch(&mut self, to: usize) {
        self.copy_lanes(to, SCRATCH);
    }

    #[inline(never)]
    fn copy_lanes(&mut self, to: usize, from: usize) {
        self.open(to);
        self.spend_on_lanes();
        let is_whole = self.is_whole();
        if let Ok([to, from]) = self.warp.storage.rows.get_disjoint_mut([to, from]) {
            match is_whole {
                true => *to = *from,
                false => lanes(self.path.mask).for_each(|lane| to[lane] = from[lane]),
            }
        }
    }
}
