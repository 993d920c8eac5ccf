//! The kinds of exercise, with a file for each.

mod batch_time;
mod blocks_per_sm;
mod console_order;
mod deadlock;
mod grid_size;
mod infer_launch;
mod legal_launch;
mod mps_sms;
mod next_block;
mod sharing;
mod streams;
mod thread_index;
mod tune_launch;
mod waves;

use super::{Dice, Problem};

/// A family of problems.
#[derive(Debug)]
pub struct Kind {
    pub id: &'static str,
    pub title: &'static str,
    /// The heading that it stands under.
    pub topic: &'static str,
    /// The different questions that it asks. Seed 1 asks the first, and later seeds take turns.
    pub forms: &'static [&'static str],
    generate: fn(&mut Dice) -> Problem,
}

impl Kind {
    pub fn named(id: &str) -> Result<&'static Self, String> {
        let wanted = id.trim().to_lowercase().replace(['_', ' '], "-");
        KINDS.iter().find(|kind| kind.id == wanted).ok_or_else(|| {
            let ids: Vec<&str> = KINDS.iter().map(|kind| kind.id).collect();
            let id: String = id.chars().take(40).collect();
            format!(
                "There is no exercise kind \"{id}\". The kinds are: {}.",
                ids.join(", ")
            )
        })
    }

    pub fn problem(&self, seed: u64) -> Problem {
        (self.generate)(&mut Dice::new(self.id, self.forms.len() as u64, seed))
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

const LAUNCHES: &str = "Launches";
const SCHEDULING: &str = "Scheduling";
const SHARING: &str = "Sharing a GPU";
const TOGETHER: &str = "Putting it together";

/// In teaching order.
#[rustfmt::skip]
pub static KINDS: [Kind; 14] = [
    kind(LAUNCHES, "grid-size", "Size a grid", grid_size::FORMS, grid_size::generate),
    kind(LAUNCHES, "thread-index", "Warps and indices", thread_index::FORMS, thread_index::generate),
    kind(LAUNCHES, "blocks-per-sm", "Blocks per SM", blocks_per_sm::FORMS, blocks_per_sm::generate),
    kind(LAUNCHES, "legal-launch", "Will it launch?", legal_launch::FORMS, legal_launch::generate),
    kind(SCHEDULING, "next-block", "Place the next block", next_block::FORMS, next_block::generate),
    kind(SCHEDULING, "waves", "Waves and finish time", waves::FORMS, waves::generate),
    kind(SCHEDULING, "batch-time", "Batch against dynamic", batch_time::FORMS, batch_time::generate),
    kind(SCHEDULING, "deadlock", "Will it deadlock?", deadlock::FORMS, deadlock::generate),
    kind(SCHEDULING, "streams", "Kernels in streams", streams::FORMS, streams::generate),
    kind(SHARING, "mps-sms", "SMs under MPS", mps_sms::FORMS, mps_sms::generate),
    kind(SHARING, "console-order", "MPS console order", console_order::FORMS, console_order::generate),
    kind(SHARING, "sharing", "Serial, time-sliced or MPS", sharing::FORMS, sharing::generate),
    kind(TOGETHER, "tune-launch", "Tune a launch", tune_launch::FORMS, tune_launch::generate),
    kind(TOGETHER, "infer-launch", "Read a timeline", infer_launch::FORMS, infer_launch::generate),
];

const fn kind(
    topic: &'static str,
    id: &'static str,
    title: &'static str,
    forms: &'static [&'static str],
    generate: fn(&mut Dice) -> Problem,
) -> Kind {
    Kind {
        id,
        title,
        forms,
        topic,
        generate,
    }
}
