//! What a launch did to each cell of an array in global memory. Only the pages that it used are kept.

use std::collections::BTreeMap;

use blockwave_program::{Scalar, Site};

pub const PAGE_CELLS: u64 = 1024;
const NOBODY: u64 = u64::MAX;

#[derive(Debug, Default)]
pub struct Cells {
    pages: BTreeMap<u64, Page>,
    /// The launch used pages that are not kept.
    pub is_partial: bool,
}

#[derive(Debug)]
struct Page {
    before: Values,
    /// This and the next two are empty until they are needed.
    after: Values,
    writers: Vec<Option<Writer>>,
    readers: Vec<u64>,
}

#[derive(Debug, Default)]
struct Values {
    /// As narrow as the cells are.
    bytes: Vec<u8>,
    has_value: Vec<bool>,
}

/// The last to write a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Writer {
    pub block: u64,
    pub thread: u16,
    pub site: Site,
}

fn split(cell: u64) -> (u64, usize) {
    (cell / PAGE_CELLS, (cell % PAGE_CELLS) as usize)
}

impl Values {
    fn of(page: u64, scalar: Scalar, value: impl Fn(u64) -> Option<u64>) -> Self {
        let mut values = Self::default();
        for bits in (page * PAGE_CELLS..(page + 1) * PAGE_CELLS).map(value) {
            (values.bytes).extend(&bits.unwrap_or(0).to_le_bytes()[..scalar.bytes() as usize]);
            values.has_value.push(bits.is_some());
        }
        values
    }

    fn get(&self, at: usize, scalar: Scalar) -> Option<u64> {
        let (mut bits, size) = ([0; size_of::<u64>()], scalar.bytes() as usize);
        bits[..size].copy_from_slice(self.bytes.get(at * size..(at + 1) * size)?);
        self.has_value[at].then(|| scalar.extend(u64::from_le_bytes(bits)))
    }
}

impl Cells {
    pub fn holds(&self, cell: u64) -> bool {
        self.pages.contains_key(&split(cell).0)
    }

    /// Keeps a cell's page, before the launch changes it.
    pub fn keep(&mut self, cell: u64, scalar: Scalar, value: impl Fn(u64) -> Option<u64>) {
        let number = split(cell).0;
        let page = Page {
            before: Values::of(number, scalar, value),
            after: Values::default(),
            writers: Vec::new(),
            readers: Vec::new(),
        };
        self.pages.insert(number, page);
    }

    pub fn note_read(&mut self, cell: u64, block: u64) {
        let (page, at) = split(cell);
        if let Some(page) = self.pages.get_mut(&page) {
            page.readers.resize(PAGE_CELLS as usize, NOBODY);
            page.readers[at] = page.readers[at].min(block);
        }
    }

    pub fn note_write(&mut self, cell: u64, writer: Writer) {
        let (page, at) = split(cell);
        if let Some(page) = self.pages.get_mut(&page) {
            page.writers.resize(PAGE_CELLS as usize, None);
            page.writers[at] = Some(writer);
        }
    }

    /// When the launch has ended.
    pub fn finish(&mut self, scalar: Scalar, value: impl Fn(u64) -> Option<u64>) {
        for (&number, page) in self.pages.iter_mut().filter(|it| !it.1.writers.is_empty()) {
            page.after = Values::of(number, scalar, &value);
        }
    }

    /// The lowest block that reads it.
    pub fn reader(&self, cell: u64) -> Option<u64> {
        let (page, at) = split(cell);
        self.pages
            .get(&page)?
            .readers
            .get(at)
            .copied()
            .filter(|&it| it != NOBODY)
    }

    pub fn writer(&self, cell: u64) -> Option<Writer> {
        let (page, at) = split(cell);
        *self.pages.get(&page)?.writers.get(at)?
    }

    pub fn before(&self, cell: u64, scalar: Scalar) -> Option<u64> {
        let (page, at) = split(cell);
        self.pages.get(&page)?.before.get(at, scalar)
    }

    pub fn after(&self, cell: u64, scalar: Scalar) -> Option<u64> {
        let (page, at) = split(cell);
        let page = self.pages.get(&page)?;
        let values = if page.writers.is_empty() {
            &page.before
        } else {
            &page.after
        };
        values.get(at, scalar)
    }

    /// Some cells from all over the kept pages.
    pub(crate) fn sample(&self) -> impl Iterator<Item = u64> {
        const MOST_PAGES: usize = 64;
        let pages = self
            .pages
            .keys()
            .step_by(self.pages.len().div_ceil(MOST_PAGES).max(1));
        pages
            .chain(self.pages.keys().last())
            .flat_map(|page| page * PAGE_CELLS..(page + 1) * PAGE_CELLS)
    }
}
