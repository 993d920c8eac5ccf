//! What keeps one kernel's next block off each SM, counted so that the reason for a wait needs no scan.

use crate::sm::Snag;

/// The first of these that some SM has is the one that a wait is put down to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// The SM has room.
    None,
    Rotation,
    SharedStretch,
    CarveOut,
    OtherBlocks,
    OwnBlocks,
    /// A client ahead in the queue holds it.
    Held,
    /// The process may not use it.
    Barred,
}

const KINDS: [Obstacle; 8] = [
    Obstacle::None,
    Obstacle::Rotation,
    Obstacle::SharedStretch,
    Obstacle::CarveOut,
    Obstacle::OtherBlocks,
    Obstacle::OwnBlocks,
    Obstacle::Held,
    Obstacle::Barred,
];

#[derive(Clone, Debug)]
pub(crate) struct Obstacles {
    by_sm: Vec<Obstacle>,
    counts: [u16; KINDS.len()],
    /// A bit for each kind that some SM has.
    present: u8,
}

impl Obstacles {
    pub fn new(sm_count: usize) -> Self {
        let mut counts = [0; KINDS.len()];
        counts[Obstacle::Barred as usize] = sm_count as u16;
        Self {
            by_sm: vec![Obstacle::Barred; sm_count],
            counts,
            present: 1 << Obstacle::Barred as u8,
        }
    }

    #[inline]
    pub fn set(&mut self, sm: usize, obstacle: Obstacle) {
        let before = std::mem::replace(&mut self.by_sm[sm], obstacle);
        if before != obstacle {
            self.counts[before as usize] -= 1;
            self.present &= !(u8::from(self.counts[before as usize] == 0) << before as u8);
            self.counts[obstacle as usize] += 1;
            self.present |= 1 << obstacle as u8;
        }
    }

    #[inline]
    pub fn chief(&self) -> Obstacle {
        KINDS[self.present.trailing_zeros() as usize]
    }
}

impl From<Snag> for Obstacle {
    fn from(snag: Snag) -> Self {
        match snag {
            Snag::Rotation => Self::Rotation,
            Snag::SharedStretch => Self::SharedStretch,
            Snag::CarveOut => Self::CarveOut,
        }
    }
}
