//! Times as a scenario writes them, in the simulator's picoseconds.

use blockwave_base::limits::MAX_TIME_PS;
use blockwave_base::text::{count, plural};
use blockwave_base::times::Times;
use blockwave_base::{PS_PER_US, Ps};

use crate::BlockTimes;

/// `wanted` is how many of `noun` need a time.
pub(super) fn times(
    times: &BlockTimes,
    wanted: u64,
    noun: &str,
    seed: u64,
) -> Result<Times, String> {
    Ok(match *times {
        BlockTimes::Equal(us) => Times::Equal(duration_ps(us)?),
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
            Times::Listed(each.collect::<Result<_, _>>()?)
        }
        BlockTimes::Range { min, max } => {
            let min = duration_ps(min)?;
            match duration_ps(max)?.checked_sub(min) {
                None => return Err("The range's min is above its max.".to_owned()),
                Some(0) => Times::Equal(min),
                Some(span) => Times::Range {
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
        } => Times::SlowEvery {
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
        } => Times::SlowScattered {
            one_in,
            slow: duration_ps(slow)?,
            others: duration_ps(others)?,
        },
    })
}

/// A time that may be zero.
pub(super) fn time_ps(us: f64) -> Result<Ps, String> {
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
