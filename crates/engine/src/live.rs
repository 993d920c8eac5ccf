//! Places the blocks of a kernel whose code is really run, so that their times are not known ahead.
//!
//! Each block lands where it would if the same times had been set beforehand.

use blockwave_base::Ps;
use blockwave_base::limits::Overrun;

use crate::budget::Budget;
use crate::context::{Context, Stop};
use crate::plan::Plan;
use crate::shortcuts::Shortcuts;
use crate::workload::Workload;

#[derive(Clone, Debug)]
pub struct Live {
    plan: Plan,
    context: Context,
}

/// A block that has just been placed. It keeps its seat until [`Live::end`] is called for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    pub block: u64,
    pub sm: u32,
    pub seat: usize,
    pub at_ps: Ps,
}

impl Live {
    /// For [`Workload::alone`] with [`Timing::Live`](crate::Timing).
    pub fn new(workload: Workload) -> Result<Self, Overrun> {
        let shortcuts = Shortcuts {
            skip_steady_state: false,
            ..Shortcuts::ALL
        };
        let plan = Plan::new(workload, shortcuts)?;
        let context = Context::new(&plan, &[0]);
        Ok(Self { plan, context })
    }

    /// The next block that starts by `until_ps`. No block without an end may be given one before then.
    pub fn next_start(&mut self, until_ps: Ps) -> Result<Option<Start>, Overrun> {
        while self.context.state.chip.started.is_empty() {
            // With the least budget it stops after each instant.
            if self
                .context
                .run(&self.plan, until_ps, &mut Budget::new(1))?
                != Stop::OutOfBudget
            {
                break;
            }
        }
        let state = &mut self.context.state;
        Ok(state.chip.started.pop_front().map(|seat| {
            let taken = state.chip.seats[seat];
            Start {
                block: state.chip.logs[taken.log as usize].block_of(taken.record as usize, 0),
                sm: taken.sm.into(),
                seat,
                at_ps: state.now_ps,
            }
        }))
    }

    pub fn end(&mut self, seat: usize, end_ps: Ps) {
        (self.context.state.chip).end_at(&self.plan.kernels[0], seat, end_ps);
    }
}
