//! Finds two accesses to one place that nothing orders, where the order would matter.

mod stamp;

use crate::device::{Spread, lanes};

pub(crate) use self::stamp::{BLOCK_BITS, LAST_TICK, Stamp, Use, Visitor};

const CHUNK_CELLS: usize = 512;
/// All the shadows of a launch. Places that are first used beyond this are not checked.
pub(crate) const MOST_CHUNKS: usize = (256 << 20) / size_of::<Chunk>();
/// Only the start of a giant object is checked, so that its list of chunks stays small.
const MOST_CHUNKS_LISTED: u64 = 1 << 20;
const MOST_LOGGED_READS: usize = 1024;

/// Two earlier accesses. A write goes first. So does the second of two reads that nothing orders.
type Cell = [Stamp; 2];
type Chunk = [Cell; CHUNK_CELLS];

/// The accesses to one object.
#[derive(Debug, Default)]
pub(crate) struct Shadow {
    chunks: Vec<Option<Box<Chunk>>>,
    /// A cell stands for the smallest access so far: 2 to this power, in bytes.
    unit_bits: Option<u32>,
    /// Reads can't race until there is a write, so until then they are only listed.
    is_written: bool,
    log: Vec<(Visitor, Request<Spread>)>,
    stored: Stored,
}

/// Testing a place that threads only ever set to one value is harmless, as in a graph search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stored {
    #[default]
    Nothing,
    Only(u64),
    Various,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<S> {
    /// Each lane's place is this and its own offset.
    pub start: u64,
    pub offsets: S,
    pub mask: u32,
    pub bytes: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflict {
    pub own: Stamp,
    pub earlier: Stamp,
    pub offset: u64,
}

impl Shadow {
    /// For shared memory at a barrier. Its cells may stay, since their ticks show that they are old.
    pub fn start_phase(&mut self) {
        self.is_written = false;
        self.log.clear();
    }

    pub fn drop_log(&mut self) {
        self.log = Vec::new();
    }

    pub fn clear(&mut self, chunks_left: &mut usize) {
        *chunks_left += self.chunks.drain(..).flatten().count();
    }

    /// Whether a read would only be listed.
    #[inline]
    pub fn is_quiet(&self) -> bool {
        !self.is_written
    }

    #[inline]
    pub fn wants_reads(&self) -> bool {
        self.is_written || self.log.len() < MOST_LOGGED_READS
    }

    pub fn note_stored(&mut self, stored: Stored) {
        self.stored = match self.stored {
            Stored::Nothing => stored,
            before if before == stored => stored,
            _ => Stored::Various,
        };
    }

    #[inline]
    pub fn read(
        &mut self,
        visitor: Visitor,
        request: Request<&Spread>,
        chunks_left: &mut usize,
    ) -> Option<Conflict> {
        if self.is_written {
            return self.record_read(visitor, request, chunks_left);
        }
        let Request {
            start,
            offsets,
            mask,
            bytes,
        } = request;
        self.log.push((
            visitor,
            Request {
                start,
                offsets: *offsets,
                mask,
                bytes,
            },
        ));
        None
    }

    fn record_read(
        &mut self,
        visitor: Visitor,
        request: Request<&Spread>,
        chunks_left: &mut usize,
    ) -> Option<Conflict> {
        let hostile = match visitor.stamp.usage() {
            Use::Read => Use::Write.bit() | Use::SharedAdd.bit(),
            _ if self.stored == Stored::Various => Use::Write.bit(),
            _ => 0,
        };
        self.visit(visitor, request, chunks_left, |[first, second], own, _| {
            let earlier = *first;
            match visitor.is_concurrent(own, *second) {
                true => *first = own,
                false => *second = own,
            }
            (earlier.is_any(hostile) && visitor.is_concurrent(own, earlier)).then_some(earlier)
        })
    }

    /// A store or an atomic. `changed` has the lanes that changed what their place held.
    pub fn write(
        &mut self,
        visitor: Visitor,
        request: Request<&Spread>,
        changed: u32,
        chunks_left: &mut usize,
    ) -> Option<Conflict> {
        if !std::mem::replace(&mut self.is_written, true) {
            self.replay_log(chunks_left);
        }
        let (usage, writes) = (visitor.stamp.usage(), Use::Write.bit() | Use::Rewrite.bit());
        let hostile = match usage {
            Use::Atomic => writes,
            Use::SharedAdd => writes | Use::Read.bit(),
            _ if self.stored == Stored::Various => !1,
            _ => !1 & !Use::Test.bit(),
        };
        self.visit(visitor, request, chunks_left, |cell, own, lane| {
            if changed >> lane & 1 == 0 {
                let is_own_write = cell[0].is_any(Use::Write.bit()) && cell[0].is_same_thread(own);
                if usage == Use::Write && !is_own_write {
                    cell[0] = own.with_use(Use::Rewrite);
                }
                return None;
            }
            let earlier = std::mem::replace(cell, [own, Stamp::default()]);
            (earlier.into_iter()).find(|&it| it.is_any(hostile) && visitor.is_concurrent(own, it))
        })
    }

    fn replay_log(&mut self, chunks_left: &mut usize) {
        let mut log = std::mem::take(&mut self.log);
        for (
            visitor,
            Request {
                start,
                offsets,
                mask,
                bytes,
            },
        ) in log.drain(..)
        {
            let offsets = &offsets;
            self.record_read(
                visitor,
                Request {
                    start,
                    offsets,
                    mask,
                    bytes,
                },
                chunks_left,
            );
        }
        self.log = log;
    }

    /// Shows `look` each lane's cells, and gives the first conflict that it finds.
    #[inline(always)]
    fn visit(
        &mut self,
        visitor: Visitor,
        request: Request<&Spread>,
        chunks_left: &mut usize,
        look: impl Fn(&mut Cell, Stamp, usize) -> Option<Stamp>,
    ) -> Option<Conflict> {
        let unit_bits = self.unit_for(request.bytes, chunks_left);
        let mut conflict = None;
        for unit in 0..u64::from(request.bytes >> unit_bits) {
            for lane in lanes(request.mask) {
                let offset = request.start + u64::from(request.offsets[lane]);
                let own = visitor.stamp.of_lane(lane);
                if let Some(cell) = self.cell((offset >> unit_bits) + unit, chunks_left)
                    && let Some(earlier) = look(cell, own, lane)
                {
                    conflict.get_or_insert(Conflict {
                        own,
                        earlier,
                        offset,
                    });
                }
            }
        }
        conflict
    }

    fn unit_for(&mut self, bytes: u32, chunks_left: &mut usize) -> u32 {
        match self.unit_bits {
            Some(bits) if bits <= bytes.ilog2() => bits,
            _ => {
                self.clear(chunks_left);
                *self.unit_bits.insert(bytes.ilog2())
            }
        }
    }

    #[inline(always)]
    fn cell(&mut self, index: u64, chunks_left: &mut usize) -> Option<&mut Cell> {
        let chunk = (index / CHUNK_CELLS as u64) as usize;
        if !matches!(self.chunks.get(chunk), Some(Some(_))) {
            self.add_chunk(chunk, chunks_left);
        }
        Some(&mut self.chunks.get_mut(chunk)?.as_mut()?[index as usize % CHUNK_CELLS])
    }

    #[cold]
    fn add_chunk(&mut self, chunk: usize, chunks_left: &mut usize) {
        if *chunks_left == 0 || chunk as u64 >= MOST_CHUNKS_LISTED {
            return;
        }
        *chunks_left -= 1;
        if chunk >= self.chunks.len() {
            self.chunks.resize(chunk + 1, None);
        }
        self.chunks[chunk] = Some(Box::new([Cell::default(); CHUNK_CELLS]));
    }
}
