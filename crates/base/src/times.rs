//! How long each block or item takes.

use std::sync::Arc;

use crate::Ps;

/// A time for any index, worked out on demand so that huge grids need no list.
#[derive(Clone, Debug)]
pub enum Times {
    Equal(Ps),
    Listed(Arc<[Ps]>),
    Range { min: Ps, span: f64, seed: u64 },
    SlowEvery { every: u64, slow: Ps, others: Ps },
    SlowScattered { one_in: u32, slow: Ps, others: Ps },
}

impl Times {
    #[inline]
    pub fn at(&self, index: u64) -> Ps {
        match *self {
            Self::Equal(time) => time,
            Self::Listed(ref list) => list[index as usize],
            Self::Range { min, span, seed } => {
                let unit = (draw(seed, index) >> 11) as i64 as f64 / (1u64 << 53) as f64;
                min + (unit * span) as Ps
            }
            Self::SlowEvery { every, slow, .. } if index.is_multiple_of(every) => slow,
            Self::SlowScattered { one_in, slow, .. } if scatter(index).is_multiple_of(one_in) => {
                slow
            }
            Self::SlowEvery { others, .. } | Self::SlowScattered { others, .. } => others,
        }
    }

    /// After how many indices the times repeat, if they do.
    pub fn period(&self) -> Option<u64> {
        match *self {
            Self::Equal(_) => Some(1),
            Self::SlowEvery { every, .. } => Some(every),
            _ => None,
        }
    }
}

/// The items of a grid-stride loop.
pub fn strided(block: u64, blocks: u64, items: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(block), move |item| item.checked_add(blocks))
        .take_while(move |&item| item < items)
}

/// The `index`th number of SplitMix64. Links depend on it, so it must never change.
#[inline]
pub fn draw(seed: u64, index: u64) -> u64 {
    let mut bits = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A hash that is as short in CUDA as here, so that a real kernel can pick the same slow items.
fn scatter(index: u64) -> u32 {
    let hash = (index as u32).wrapping_mul(2_654_435_761);
    (hash ^ (hash >> 15)).wrapping_mul(2_246_822_519) >> 8
}
