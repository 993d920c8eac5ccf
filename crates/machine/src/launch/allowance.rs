//! How much of the budget one launch may take.

use crate::machine::Machine;

/// This share of the whole budget is kept for the host, and for samples of later launches.
const RESERVE: f64 = 0.2;
/// However large the budget is, no launch is executed whole if it would end after so many units.
/// So a run whose time goes on kernels takes under ten seconds.
const LAST_WHOLE_UNITS: f64 = 2.8e9;
/// The share that the first sampled launch takes before its cost is projected, and again for its sample.
const SAMPLE: f64 = 0.01;
/// A launch is executed whole if that takes no more than so many samples would.
const SAMPLES_IN_WHOLE: f64 = 4.0;

/// In units of the budget.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    spent_before: u64,
    sample: f64,
    whole: f64,
}

impl Allowance {
    /// Once values can't be trusted there is little to gain from more blocks. So samples shrink, and
    /// even thousands of launches fit in the reserve.
    pub fn new(machine: &Machine) -> Self {
        let (spent_before, left) = (machine.budget.spent(), machine.budget.left() as f64);
        let all = spent_before as f64 + left;
        let sample = all * SAMPLE / f64::from(machine.untrusted_launches + 1);
        let whole = match machine.is_sampled() {
            _ if machine.budget.is_unlimited() => f64::INFINITY,
            true => 0.0,
            false => (left - all * RESERVE).min(LAST_WHOLE_UNITS - spent_before as f64),
        };
        Self {
            spent_before,
            sample,
            whole: whole.max(sample * SAMPLES_IN_WHOLE),
        }
    }

    /// How many more blocks to execute, if all that have not started would take too long.
    pub fn sample_size(&self, machine: &Machine, started: u64, blocks: u64) -> Option<u64> {
        let spent = (machine.budget.spent() - self.spent_before) as f64;
        let each = spent / started as f64;
        let is_too_long = spent >= self.sample && each * blocks as f64 > self.whole;
        let size = is_too_long.then(|| ((self.sample / each) as u64).max(1));
        size.filter(|&size| size < blocks - started)
    }
}
