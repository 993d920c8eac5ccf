//! One variable or allocation, in pages that are made when they are first written.

use std::ops::Range;
use std::rc::Rc;

use blockwave_program::{Scalar, Site};

use super::Space;
use super::page::{Page, decode};
use super::quota::{Full, Quota};

const PAGE_BITS: u32 = 16;
const PAGE_BYTES: u64 = 1 << PAGE_BITS;

#[derive(Clone, Debug)]
pub(crate) struct Object {
    /// Up to the last one that differs from `rest`. The object's last page is short.
    pages: Vec<Page>,
    /// Whether the host's quick path may use it, with no check but of its bounds.
    pub host_reads: bool,
    pub host_writes: bool,
    /// What the bytes beyond `pages` hold, if they have a value.
    rest: Option<u8>,
    pub bytes: u64,
    pub space: Space,
    pub name: Option<Rc<str>>,
    pub element_bytes: Option<u32>,
    pub site: Site,
    pub is_allocation: bool,
    pub freed_at: Option<Site>,
    /// A use of its unwritten bytes has been reported, and once is enough.
    pub is_excused: bool,
    /// Where the running launch keeps its notes on it, if it has any.
    pub notes: usize,
}

/// A page's number, and a place in it.
#[inline(always)]
fn split(offset: u64) -> (usize, usize) {
    (
        (offset >> PAGE_BITS) as u32 as usize,
        (offset % PAGE_BYTES) as usize,
    )
}

/// The parts of a range that lie in each page.
fn pieces(range: Range<u64>) -> impl Iterator<Item = (usize, Range<usize>)> {
    let mut next = range.start;
    std::iter::from_fn(move || {
        let (page, at) = split(next);
        let bytes = (range.end - next).min(PAGE_BYTES - at as u64);
        next += bytes;
        (bytes > 0).then_some((page, at..at + bytes as usize))
    })
}

impl Object {
    pub fn new(space: Space, bytes: u64, fill: Option<u8>, site: Site) -> Self {
        let mut object = Self {
            pages: Vec::new(),
            host_reads: false,
            host_writes: false,
            rest: fill,
            bytes,
            space,
            name: None,
            element_bytes: None,
            site,
            is_allocation: false,
            freed_at: None,
            is_excused: false,
            notes: 0,
        };
        object.open_to_host();
        object
    }

    pub fn open_to_host(&mut self) {
        self.host_reads = self.space.is_on_host() && self.freed_at.is_none();
        self.host_writes = self.host_reads && self.space != Space::Text;
    }

    #[inline]
    pub fn holds(&self, offset: i64, bytes: u64) -> bool {
        offset >= 0 && bytes <= self.bytes && offset as u64 <= self.bytes - bytes
    }

    /// Whether these bytes lie within `margin` of the object.
    pub fn is_near(&self, offset: i64, bytes: u64, margin: u64) -> bool {
        let start = margin.checked_add_signed(offset);
        start.is_some_and(|start| start.saturating_add(bytes) <= self.bytes + 2 * margin)
    }

    /// `None` where it is outside, untouched, unwritten or across two pages.
    #[inline(always)]
    pub fn quick_load(&self, offset: u64, scalar: Scalar) -> Option<u64> {
        let (page, at) = split(offset);
        self.pages.get(page)?.load(at, scalar)
    }

    #[inline(always)]
    pub fn quick_store(&mut self, offset: u64, scalar: Scalar, value: u64) -> Option<()> {
        let (page, at) = split(offset);
        self.pages.get_mut(page)?.store(at, scalar, value)
    }

    /// The page that holds `offset`, if it is listed, and the place in it.
    #[inline(always)]
    pub fn page_of(&self, offset: u64) -> Option<(&Page, usize)> {
        let (page, at) = split(offset);
        Some((self.pages.get(page)?, at))
    }

    /// `None` if it has no value. From here on, all offsets must be inside the object.
    #[inline(always)]
    pub fn load(&self, offset: u64, scalar: Scalar) -> Option<u64> {
        match self.quick_load(offset, scalar) {
            None => self.slow_load(offset, scalar),
            value => value,
        }
    }

    fn slow_load(&self, offset: u64, scalar: Scalar) -> Option<u64> {
        let (bytes, (page, at)) = (scalar.bytes(), split(offset));
        if self.touched(page).is_none() && at as u64 + u64::from(bytes) <= PAGE_BYTES {
            let fill = self.fill_of(page)?;
            return Some(scalar.extend(u64::from_le_bytes([fill; size_of::<u64>()])));
        }
        if self.is_blank(offset..offset + u64::from(bytes)) {
            return None;
        }
        let mut value = [0; size_of::<u64>()];
        self.read(offset, &mut value[..bytes as usize]);
        decode(&value, scalar)
    }

    fn fill_of(&self, page: usize) -> Option<u8> {
        self.pages.get(page).map_or(self.rest, |page| page.fill)
    }

    fn touched(&self, page: usize) -> Option<&Page> {
        self.pages.get(page).filter(|page| !page.data.is_empty())
    }

    pub fn is_blank(&self, range: Range<u64>) -> bool {
        pieces(range).all(|(page, part)| match self.touched(page) {
            Some(page) => page.is_blank(part),
            None => self.fill_of(page).is_none(),
        })
    }

    pub fn read(&self, offset: u64, mut into: &mut [u8]) {
        for (page, part) in pieces(offset..offset + into.len() as u64) {
            let (here, rest) = into.split_at_mut(part.len());
            match self.touched(page) {
                Some(page) => here.copy_from_slice(&page.data[part]),
                None => here.fill(self.fill_of(page).unwrap_or(0)),
            }
            into = rest;
        }
    }

    pub fn write(&mut self, offset: u64, mut bytes: &[u8], quota: &mut Quota) -> Result<(), Full> {
        for (page, part) in pieces(offset..offset + bytes.len() as u64) {
            let (here, rest) = bytes.split_at(part.len());
            if part.len() == self.page_bytes(page) && self.touched(page).is_none() {
                self.listed(page, quota)?.fill = Some(0);
            }
            let page = self.touch(page, quota)?;
            page.data[part.clone()].copy_from_slice(here);
            page.set_written(part, true);
            bytes = rest;
        }
        Ok(())
    }

    /// With `None`, the bytes lose their value.
    pub fn fill(
        &mut self,
        range: Range<u64>,
        fill: Option<u8>,
        quota: &mut Quota,
    ) -> Result<(), Full> {
        // A small object keeps its page, since it is likely to be written again soon.
        let is_large = self.bytes > PAGE_BYTES;
        if range == (0..self.bytes) && (is_large || self.pages.is_empty()) {
            self.clear(fill, quota);
            return Ok(());
        }
        for (page, part) in pieces(range) {
            match self.touched(page) {
                None if self.fill_of(page) == fill => {}
                None if part.len() == self.page_bytes(page) => {
                    self.listed(page, quota)?.fill = fill
                }
                _ => {
                    let page = self.touch(page, quota)?;
                    if let Some(byte) = fill {
                        page.data[part.clone()].fill(byte);
                    }
                    page.set_written(part, fill.is_some());
                }
            }
        }
        Ok(())
    }

    /// Gives up all its pages.
    pub fn clear(&mut self, fill: Option<u8>, quota: &mut Quota) {
        for page in std::mem::take(&mut self.pages) {
            quota.give_back(size_of::<Page>() as u64 + Quota::cost_of(page.data.len()));
        }
        self.rest = fill;
    }

    /// How far its pages reach. Beyond that, a fill costs nothing.
    pub fn listed_bytes(&self) -> u64 {
        self.pages.len() as u64 * PAGE_BYTES
    }

    /// A range, cut where pages end.
    pub fn parts(range: Range<u64>) -> impl DoubleEndedIterator<Item = Range<u64>> {
        let pages = range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES);
        let part = move |page: u64| {
            range.start.max(page * PAGE_BYTES)..range.end.min((page + 1) * PAGE_BYTES)
        };
        pages.map(part).filter(|part| !part.is_empty())
    }

    /// What one of those parts holds. Its bytes are put into `buffer`.
    pub fn piece(&self, range: Range<u64>, buffer: &mut Vec<u8>) -> Piece {
        let (page, part) = pieces(range).next().unwrap_or_default();
        let Some(touched) = self.touched(page) else {
            return Piece::Filled(self.fill_of(page));
        };
        buffer.clear();
        buffer.extend_from_slice(&touched.data[part.clone()]);
        let gaps = touched.gaps(part.clone()).into_iter();
        let from_start = |at: usize| (at - part.start) as u64;
        Piece::Bytes(
            gaps.map(|gap| from_start(gap.start)..from_start(gap.end))
                .collect(),
        )
    }

    /// The page that holds `offset`, ready to be written, and the place in it.
    #[inline]
    pub fn page_at(&mut self, offset: u64, quota: &mut Quota) -> Result<(&mut Page, usize), Full> {
        let (page, at) = split(offset);
        Ok((self.touch(page, quota)?, at))
    }

    fn page_bytes(&self, page: usize) -> usize {
        (self.bytes - page as u64 * PAGE_BYTES).min(PAGE_BYTES) as usize
    }

    fn listed(&mut self, page: usize, quota: &mut Quota) -> Result<&mut Page, Full> {
        if page >= self.pages.len() {
            quota.take((page + 1 - self.pages.len()) as u64 * size_of::<Page>() as u64)?;
            if self.bytes <= PAGE_BYTES {
                self.pages.reserve_exact(1);
            }
            self.pages.resize(page + 1, Page::untouched(self.rest));
        }
        Ok(&mut self.pages[page])
    }

    #[inline]
    fn touch(&mut self, page: usize, quota: &mut Quota) -> Result<&mut Page, Full> {
        if self.touched(page).is_none() {
            self.make_page(page, quota)?;
        }
        Ok(&mut self.pages[page])
    }

    #[cold]
    fn make_page(&mut self, page: usize, quota: &mut Quota) -> Result<(), Full> {
        let bytes = self.page_bytes(page);
        let page = self.listed(page, quota)?;
        quota.take(Quota::cost_of(bytes))?;
        *page = Page::filled(bytes, page.fill);
        Ok(())
    }
}

pub(crate) enum Piece {
    /// Its bytes are all alike.
    Filled(Option<u8>),
    /// With the stretches that have no value.
    Bytes(Vec<Range<u64>>),
}
