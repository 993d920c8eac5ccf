//! Which sectors of global memory a block has used. That tells what L1 has, and what main memory moves.

use blockwave_replay::SECTOR_BYTES;

use super::spread::{LINE_BYTES, Sorted};

/// A chunk has a bit for each of its sectors.
const CHUNK_SECTORS: u64 = u64::BITS as u64;
const TABLE_BITS: u32 = 13;
/// A block's further arrays are counted with the last of these.
const MOST_ARRAYS: usize = 16;
/// Main memory reads two sectors at a time.
const READ_BYTES: f64 = 2.0 * SECTOR_BYTES as f64;
/// Going to another part of main memory costs as much as these bytes: for a read, and for a write
/// that fills only part of its sectors.
const JUMP_BYTES: [f64; 2] = [48.0, 150.0];

/// The chunks that blocks have lately used. A newer one takes an older one's place.
#[derive(Debug, Default)]
pub(crate) struct Chunks(Vec<Chunk>);

#[derive(Clone, Copy, Debug, Default)]
struct Chunk {
    tag: u64,
    read: u64,
    written: u64,
}

/// What one block has used of its arrays.
#[derive(Debug, Default)]
pub(super) struct Footprint {
    /// No other block that the machine runs has the same.
    pub serial: u64,
    arrays: Vec<Used>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Used {
    object: u32,
    size: f64,
    /// In bytes: the pieces that were read, the sectors that were written, those of them that were
    /// not read first, and what the lanes stored.
    read: f64,
    written: f64,
    unread: f64,
    stored: f64,
    /// That were read, and that were written.
    chunks: [f64; 2],
}

/// One request.
pub(super) struct Visit<'a> {
    pub object: u32,
    pub size: u64,
    pub start: u64,
    pub sorted: &'a Sorted,
    /// 0 for a load.
    pub stored_bytes: f64,
}

/// The sectors of a request that the block had not used in this way, and the lines that they are in.
#[derive(Clone, Copy, Default)]
pub(super) struct Fresh {
    pub sectors: u32,
    pub lines: u32,
}

/// How many aligned groups of `size` bits have a bit set.
fn groups(bits: u64, size: u64) -> u32 {
    let folded = (0..size.ilog2()).fold(bits, |bits, step| bits | bits >> (1 << step));
    (folded & (u64::MAX / ((1 << size) - 1))).count_ones()
}

impl Footprint {
    pub fn start(&mut self, serial: u64) {
        self.serial = serial;
        self.arrays.clear();
    }

    #[inline]
    pub fn visit(&mut self, chunks: &mut Chunks, visit: &Visit) -> Fresh {
        const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
        chunks.0.resize(1 << TABLE_BITS, Chunk::default());
        let (mut fresh, is_write) = (Fresh::default(), visit.stored_bytes > 0.0);
        let owner = (self.serial << 24 | u64::from(visit.object)).wrapping_mul(MIX);
        for run in visit.sorted.runs() {
            let [first, last] = run.map(|offset| (visit.start + u64::from(offset)) / SECTOR_BYTES);
            for number in first / CHUNK_SECTORS..=last / CHUNK_SECTORS {
                let base = number * CHUNK_SECTORS;
                let bits = u64::MAX << first.saturating_sub(base)
                    & u64::MAX >> (base + CHUNK_SECTORS - 1).saturating_sub(last);
                let tag = (owner ^ number).wrapping_mul(MIX);
                let chunk = &mut chunks.0[(tag >> (u64::BITS - TABLE_BITS)) as usize];
                if chunk.tag != tag {
                    *chunk = Chunk {
                        tag,
                        ..Chunk::default()
                    };
                }
                let new = bits & !if is_write { chunk.written } else { chunk.read };
                if new != 0 {
                    fresh.sectors += new.count_ones();
                    fresh.lines += groups(new, LINE_BYTES / SECTOR_BYTES);
                    self.used(visit).add(chunk, new, is_write);
                }
            }
        }
        if is_write {
            self.used(visit).stored += visit.stored_bytes;
        }
        fresh
    }

    fn used(&mut self, visit: &Visit) -> &mut Used {
        let known = self.arrays.iter().position(|it| it.object == visit.object);
        if known.is_none() && self.arrays.len() < MOST_ARRAYS {
            self.arrays.push(Used {
                object: visit.object,
                size: visit.size as f64,
                ..Used::default()
            });
        }
        let last = self.arrays.len() - 1;
        &mut self.arrays[known.unwrap_or(last)]
    }

    /// The bytes that main memory moves for this block, and that the whole grid uses. Blocks that
    /// share data find it in L2, so none is charged more than its share of an array.
    pub fn bytes(&self, blocks: u64) -> [f64; 2] {
        self.arrays.iter().fold([0.0; 2], |[moved, whole], used| {
            let share = used.size / blocks as f64;
            let read = share.min(used.read + used.chunks[0] * JUMP_BYTES[0]);
            // L2 must read a sector before it can write back a part of it.
            let partial = (1.0 - used.stored / used.written.min(share).max(1.0)).max(0.0);
            let written = share.min(used.written + partial * used.chunks[1] * JUMP_BYTES[1]);
            let filled = (share - read).min(partial * used.unread);
            let own = share.min(used.read.max(used.written));
            [moved + read + written + filled, whole + own * blocks as f64]
        })
    }
}

impl Used {
    fn add(&mut self, chunk: &mut Chunk, new: u64, is_write: bool) {
        let sectors = |bits: u64| f64::from(bits.count_ones()) * SECTOR_BYTES as f64;
        if is_write {
            self.chunks[1] += f64::from(u8::from(chunk.written == 0));
            self.written += sectors(new);
            self.unread += sectors(new & !chunk.read);
            chunk.written |= new;
        } else {
            self.chunks[0] += f64::from(u8::from(chunk.read == 0));
            self.read +=
                f64::from(groups(chunk.read | new, 2) - groups(chunk.read, 2)) * READ_BYTES;
            chunk.read |= new;
        }
    }
}
