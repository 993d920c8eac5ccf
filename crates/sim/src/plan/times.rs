//! How long each block or item takes.

use crate::limits::MAX_TIME_PS;
use crate::scenario::BlockTimes;
use crate::text::{count, plural};
use crate::{PS_PER_US, Ps};

/// A time for any index, worked out on demand so that huge grids need no list.
#[derive(Clone, Debug)]
pub(crate) enum Times {
    Equal(Ps),
    Listed(Vec<Ps>),
    Range { min: Ps, span: f64, seed: u64 },
    SlowEvery { every: u64, slow: Ps, others: Ps },
    SlowScattered { one_in: u32, slow: Ps, others: Ps },
}

impl Times {
    /// `wanted` is how many of `noun` need a time.
    pub fn new(times: &BlockTimes, wanted: u64, noun: &str, seed: u64) -> Result<Self, String> {
        Ok(match *times {
            BlockTimes::Equal(us) => Self::Equal(duration_ps(us)?),
            BlockTimes::Listed(ref list) if list.len() as u64 != wanted => {
                return Err(format!(
                    "The list has {} for {}. It needs one for each.",
                    plural(list.len() as u64, "time"),
                    plural(wanted, noun)
                ));
            }
            BlockTimes::Listed(ref list) => {
                let each = list.iter().zip(0u64..).map(|(&us, index)| {
                    duration_ps(us).map_err(|why| format!("{why} See {noun} {}.", count(index)))
                });
                Self::Listed(each.collect::<Result<_, _>>()?)
            }
            BlockTimes::Range { min, max } => {
                let min = duration_ps(min)?;
                match duration_ps(max)?.checked_sub(min) {
                    None => return Err("The range's min is above its max.".to_owned()),
                    Some(0) => Self::Equal(min),
                    Some(span) => Self::Range {
                        min,
                        span: span as f64,
                        seed,
                    },
                }
            }
            BlockTimes::SlowEvery { every: 0, .. } => {
                return Err("`every` must be at least 1.".to_owned());
            }
            BlockTimes::SlowEvery {
                every,
                slow,
                others,
            } => Self::SlowEvery {
                every,
                slow: duration_ps(slow)?,
                others: duration_ps(others)?,
            },
            BlockTimes::SlowScattered { one_in: 0, .. } => {
                return Err("`one_in` must be at least 1.".to_owned());
            }
            BlockTimes::SlowScattered {
                one_in,
                slow,
                others,
            } => Self::SlowScattered {
                one_in,
                slow: duration_ps(slow)?,
                others: duration_ps(others)?,
            },
        })
    }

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

/// The `index`th number of SplitMix64. Links depend on it, so it must never change.
#[inline]
pub(crate) fn draw(seed: u64, index: u64) -> u64 {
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

/// A time that may be zero.
pub(crate) fn time_ps(us: f64) -> Result<Ps, String> {
    let ps = (us * PS_PER_US as f64).round();
    if us.is_nan() || us < 0.0 {
        Err(format!("A time must be 0 or more microseconds, not {us}."))
    } else if ps > MAX_TIME_PS as f64 {
        Err("A time can be at most 100 days.".to_owned())
    } else {
        Ok(ps as Ps)
    }
}

fn duration_ps(us: f64) -> Result<Ps, String> {
    if us > 0.0 {
        Ok(time_ps(us)?.max(1))
    } else {
        Err(format!("A time must be above 0 microseconds, not {us}."))
    }
}
