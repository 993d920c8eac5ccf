//! An array as the launch and the watched block saw it.

use std::collections::BTreeMap;

use blockwave_program::Scalar;
use blockwave_program::arithmetic::{double, single};

use crate::Access;
use crate::cells::Cells;
use crate::sources::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Global,
    Constant,
    Shared,
}

/// Its cells have the type of its first access, so a structure shows as several.
#[derive(Debug)]
pub struct Array {
    pub name: String,
    /// The number in its pointers.
    pub object: u32,
    pub memory: Memory,
    pub scalar: Scalar,
    pub length: u64,
    /// The cells in a row, if it is known or seen to be a matrix.
    pub width: Option<u64>,
    /// The lowest and the highest of its values.
    pub range: [f64; 2],
    pub cells: Cells,
    /// What the watched block did, by cell.
    pub own: BTreeMap<u64, Touches>,
}

#[derive(Clone, Debug, Default)]
pub struct Touches {
    /// A step.
    pub first_read: Option<usize>,
    pub writes: Vec<Write>,
}

#[derive(Clone, Copy, Debug)]
pub struct Write {
    pub step: usize,
    pub lane: u8,
    pub value: Option<u64>,
    pub source: Source,
}

impl Array {
    pub fn cell_at(&self, offset: u64) -> u64 {
        offset / u64::from(self.scalar.bytes())
    }

    /// The cells that an access to it uses.
    pub fn cells_of(&self, access: &Access) -> Vec<u64> {
        access.pieces(self.scalar.bytes().into())
    }

    /// The watched block's last write up to and with a step.
    pub fn write_by(&self, cell: u64, step: usize) -> Option<&Write> {
        let writes = &self.own.get(&cell)?.writes;
        writes[..writes.partition_point(|it| it.step <= step)].last()
    }

    /// What a cell holds after a step of `block`, if the blocks before that one have ended.
    pub fn value_by(&self, cell: u64, block: u64, step: usize) -> Option<u64> {
        match (self.write_by(cell, step), self.cells.writer(cell)) {
            (Some(write), _) => write.value,
            (None, Some(writer)) if writer.block < block => self.cells.after(cell, self.scalar),
            _ => self.cells.before(cell, self.scalar),
        }
    }

    pub fn number(&self, bits: u64) -> f64 {
        match self.scalar {
            Scalar::F32 => single(bits).into(),
            Scalar::F64 => double(bits),
            scalar if scalar.is_signed() => bits as i64 as f64,
            _ => bits as f64,
        }
    }

    pub(crate) fn find_range(&mut self) {
        let (cells, scalar) = (&self.cells, self.scalar);
        let kept = (cells.sample())
            .flat_map(|cell| [cells.before(cell, scalar), cells.after(cell, scalar)]);
        let written = self
            .own
            .values()
            .flat_map(|it| &it.writes)
            .map(|it| it.value);
        let numbers = kept.chain(written).flatten().map(|bits| self.number(bits));
        let widen = |[low, high]: [f64; 2], number: f64| [low.min(number), high.max(number)];
        self.range = (numbers.filter(|it| it.is_finite())).fold([f64::MAX, f64::MIN], widen);
    }
}
