//! The most that one scenario may ask of the simulator. Past these comes a refusal, not a freeze.

use crate::text::count;
use crate::{PS_PER_US, Ps, ScenarioError};

pub const MAX_PROCESSES: usize = 64;
pub const MAX_KERNELS: usize = 1_000;
/// Of a kernel or a process. Each launch and each exported block repeats it.
pub const MAX_NAME_BYTES: usize = 256;
/// Kernels times their processes' rounds.
pub const MAX_LAUNCHES: usize = 20_000;
/// Blocks and items simulated one by one. A steady state that is skipped doesn't count.
pub const MAX_STORED_BLOCKS: u64 = 12_000_000;
/// Placements and block ends simulated one by one, weighted by what they cost.
pub const MAX_EVENTS: u64 = 40_000_000;
pub const MAX_TURNS: usize = 1_000_000;
/// 100 days, so that two times can be added without overflow.
pub const MAX_TIME_PS: Ps = 100 * 86_400 * 1_000_000 * PS_PER_US;

pub fn too_many(field: &str, what: &str, asked: u64, most: usize) -> ScenarioError {
    let [asked, most] = [asked, most as u64].map(count);
    let message = format!("The scenario has {asked} {what}, and the limit is {most}.");
    ScenarioError::new(field, message)
}

/// A limit that only running a scenario can show it to be past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    Blocks,
    Events,
    Turns,
    Time,
}

impl From<Overrun> for ScenarioError {
    fn from(overrun: Overrun) -> Self {
        let message = match overrun {
            Overrun::Blocks => format!(
                "More than {} blocks or items would have to be simulated one by one. Use fewer, or \
                 give all blocks the same time, which works for any grid.",
                count(MAX_STORED_BLOCKS)
            ),
            Overrun::Events => format!(
                "The run needs more than {} events and doesn't settle into a pattern that could be \
                 skipped. Use fewer blocks, kernels or rounds.",
                count(MAX_EVENTS)
            ),
            Overrun::Turns => format!(
                "The processes would take more than {} turns on the GPU. Use fewer or shorter blocks.",
                count(MAX_TURNS as u64)
            ),
            Overrun::Time => {
                "The run would last over 100 days, which is the most that the clock holds."
                    .to_owned()
            }
        };
        let field = match overrun {
            Overrun::Turns => "processes",
            _ => "kernels",
        };
        Self::new(field, message)
    }
}
