//! An array as the launch and the watched block saw it.

use std::collections::BTreeMap;

use blockwave_program::Scalar;
use blockwave_program::arithmetic::{double, single};

use crate::cells::Cells;
use crate::sources::Source;
use crate::{Access, Layout, lanes_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Global,
    Constant,
    Shared,
}

#[derive(Debug)]
pub struct Array {
    pub name: String,
    /// The host's name for it, if that is another.
    pub alias: Option<String>,
    /// The number in its pointers.
    pub object: u32,
    pub memory: Memory,
    pub layout: Layout,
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
    /// The cells that an access to it uses.
    pub fn cells_of(&self, access: &Access) -> impl Iterator<Item = u64> {
        lanes_of(access.lanes)
            .flat_map(|lane| self.layout.cells_in(access.offset(lane), access.bytes))
    }

    pub fn before(&self, cell: u64) -> Option<u64> {
        self.cells.before(cell, self.layout.widest())
    }

    pub fn after(&self, cell: u64) -> Option<u64> {
        self.cells.after(cell, self.layout.widest())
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
            (None, Some(writer)) if writer.block < block => self.after(cell),
            _ => self.before(cell),
        }
    }

    pub fn number(&self, cell: u64, bits: u64) -> Option<f64> {
        Some(match self.layout.number_at(cell)? {
            Scalar::F32 => single(bits).into(),
            Scalar::F64 => double(bits),
            scalar if scalar.is_signed() => bits as i64 as f64,
            _ => bits as f64,
        })
    }

    pub(crate) fn find_range(&mut self) {
        let kept = (self.cells.sample())
            .flat_map(|cell| [(cell, self.before(cell)), (cell, self.after(cell))]);
        let written = (self.own.iter())
            .flat_map(|(&cell, it)| it.writes.iter().map(move |it| (cell, it.value)));
        let numbers = kept
            .chain(written)
            .filter_map(|(cell, bits)| self.number(cell, bits?));
        let widen = |[low, high]: [f64; 2], number: f64| [low.min(number), high.max(number)];
        self.range = (numbers.filter(|it| it.is_finite())).fold([f64::MAX, f64::MIN], widen);
    }
}
