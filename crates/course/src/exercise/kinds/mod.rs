//! A file for each kind.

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

use super::{Dice, Kind, Problem};

const LAUNCHES: &str = "Launches";
const SCHEDULING: &str = "Scheduling";
const SHARING: &str = "Sharing a GPU";
const TOGETHER: &str = "Putting it together";

/// In teaching order.
#[rustfmt::skip]
pub static KINDS: [Kind; 14] = [
    kind(LAUNCHES, "grid-size", "Size a grid", 4, grid_size::generate),
    kind(LAUNCHES, "thread-index", "Warps and indices", 5, thread_index::generate),
    kind(LAUNCHES, "blocks-per-sm", "Blocks per SM", 2, blocks_per_sm::generate),
    kind(LAUNCHES, "legal-launch", "Will it launch?", 1, legal_launch::generate),
    kind(SCHEDULING, "next-block", "Place the next block", 3, next_block::generate),
    kind(SCHEDULING, "waves", "Waves and finish time", 4, waves::generate),
    kind(SCHEDULING, "batch-time", "Batch against dynamic", 2, batch_time::generate),
    kind(SCHEDULING, "deadlock", "Will it deadlock?", 3, deadlock::generate),
    kind(SCHEDULING, "streams", "Kernels in streams", 3, streams::generate),
    kind(SHARING, "mps-sms", "SMs under MPS", 4, mps_sms::generate),
    kind(SHARING, "console-order", "MPS console order", 3, console_order::generate),
    kind(SHARING, "sharing", "Serial, time-sliced or MPS", 4, sharing::generate),
    kind(TOGETHER, "tune-launch", "Tune a launch", 4, tune_launch::generate),
    kind(TOGETHER, "infer-launch", "Read a timeline", 4, infer_launch::generate),
];

const fn kind(
    topic: &'static str,
    id: &'static str,
    title: &'static str,
    forms: u32,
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
