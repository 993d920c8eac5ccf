//! Where blocks lie in an SM's shared memory.
//!
//! Measured on the H100: a block takes one unbroken stretch, which may wrap from the end of the
//! carve-out to its start. Assumed: it takes the start of the longest free stretch.

use crate::bits::set_bits;

/// Only the order of blocks and the gaps between them are kept, not addresses, so that a ring which
/// has merely turned compares equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SharedRing {
    links_by_slot: Vec<Link>,
    /// A bit for each slot whose block has a gap after it.
    slots_with_gaps: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Link {
    previous: u8,
    next: u8,
    gap_bytes: u32,
}

impl SharedRing {
    pub fn new(slots: u32) -> Self {
        Self {
            links_by_slot: vec![Link::default(); slots as usize],
            slots_with_gaps: 0,
        }
    }

    /// How many more blocks of this size fit beside those in the ring, which must have one.
    pub fn room(&self, bytes: u32) -> u32 {
        self.gaps().map(|(_, gap_bytes)| gap_bytes / bytes).sum()
    }

    /// The block must fit, so a ring without gaps is an empty one.
    pub fn admit(&mut self, slot: usize, bytes: u32, ring_bytes: u32) {
        let longest = self
            .gaps()
            .reduce(|best, gap| if gap.1 > best.1 { gap } else { best });
        let (previous, gap_bytes) = longest.unwrap_or((slot, ring_bytes));
        let next = longest.map_or(slot, |_| self.links_by_slot[previous].next.into());
        self.join(previous, slot, 0);
        self.join(slot, next, gap_bytes - bytes);
    }

    pub fn release(&mut self, slot: usize, bytes: u32) {
        let link = self.links_by_slot[slot];
        let previous = usize::from(link.previous);
        let gap_bytes = self.links_by_slot[previous].gap_bytes + bytes + link.gap_bytes;
        self.join(previous, link.next.into(), gap_bytes);
        self.links_by_slot[slot] = Link::default();
        self.slots_with_gaps &= !(1 << slot);
    }

    fn join(&mut self, first: usize, second: usize, gap_bytes: u32) {
        self.links_by_slot[first].next = second as u8;
        self.links_by_slot[first].gap_bytes = gap_bytes;
        self.links_by_slot[second].previous = first as u8;
        self.slots_with_gaps &= !(1 << first);
        self.slots_with_gaps |= u64::from(gap_bytes > 0) << first;
    }

    /// Each gap's length, with the slot of the block before it.
    fn gaps(&self) -> impl Iterator<Item = (usize, u32)> {
        set_bits(self.slots_with_gaps).map(|slot| (slot, self.links_by_slot[slot].gap_bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ring_of_three() -> SharedRing {
        let mut ring = SharedRing::new(4);
        for slot in 0..3 {
            ring.admit(slot, 30, 100);
        }
        ring
    }

    #[test]
    fn separate_gaps_do_not_add_up() {
        let mut ring = ring_of_three();
        ring.release(1, 30);
        assert_eq!((ring.room(30), ring.room(40), ring.room(10)), (1, 0, 4));
    }

    #[test]
    fn a_gap_wraps_round_the_end() {
        let mut ring = ring_of_three();
        ring.release(0, 30);
        assert_eq!((ring.room(40), ring.room(41)), (1, 0));
    }

    #[test]
    fn an_emptied_ring_is_like_new() {
        let mut ring = ring_of_three();
        for slot in [1, 0, 2] {
            ring.release(slot, 30);
        }
        assert_eq!(ring, SharedRing::new(4));
    }
}
