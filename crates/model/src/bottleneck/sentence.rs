//! The bottleneck in a student's words.

use blockwave_base::text::{Sentence, count, percent, plural};
use blockwave_gpu::WARP_SIZE;

use super::{Bottleneck, Spread, Term};

/// A second limit is worth naming from this share of the first.
const CLOSE_SECOND: f64 = 0.85;
/// Idle lanes are worth naming from this share of all lanes.
const MANY_IDLE_LANES: f64 = 0.1;

/// `terms` is longest first, and not empty.
pub(super) fn sentence(spread: &Spread, terms: &[Term]) -> Sentence {
    let bottleneck = terms[0].bottleneck;
    let mut sentence = naming(bottleneck).text(format!(". {}", reason(spread, bottleneck)));
    let is_close = |term: &&Term| term.time_ps as f64 >= CLOSE_SECOND * terms[0].time_ps as f64;
    if let Some(second) = terms.get(1).filter(is_close) {
        sentence = sentence.text(format!(
            " The next limit, {}, is almost as tight.",
            name(second.bottleneck)
        ));
    }
    let cost = spread.cost;
    let idle_lanes = 1.0 - f64::from(cost.threads) / f64::from(cost.warps * WARP_SIZE);
    let is_per_warp = matches!(
        bottleneck,
        Bottleneck::Issue
            | Bottleneck::L1Cache
            | Bottleneck::ChainLatency
            | Bottleneck::MemoryLatency
    );
    if is_per_warp && idle_lanes >= MANY_IDLE_LANES {
        sentence = sentence.text(format!(
            " Blocks of {} leave {} of the lanes idle, and a warp costs the same however few it uses.",
            plural(cost.threads, "thread"),
            percent(idle_lanes)
        ));
    }
    if cost.busy_blocks < spread.sm_count.into() {
        sentence = sentence.text(format!(
            " There is work for only {} of {}.",
            count(cost.busy_blocks),
            plural(spread.sm_count, "SM")
        ));
    }
    sentence
}

/// `The bottleneck is arithmetic`, for a sentence to finish.
pub(super) fn naming(bottleneck: Bottleneck) -> Sentence {
    Sentence::new("The bottleneck is ").strong(name(bottleneck))
}

pub(super) fn name(bottleneck: Bottleneck) -> &'static str {
    match bottleneck {
        Bottleneck::MemoryLatency => "memory latency",
        Bottleneck::ChainLatency => "instruction latency",
        Bottleneck::StartLatency => "block start-up",
        Bottleneck::Issue => "arithmetic",
        Bottleneck::L1Cache => "the L1 cache",
        Bottleneck::Link => "each SM's link to memory",
        Bottleneck::L2Cache => "L2 bandwidth",
        Bottleneck::MainMemory => "memory bandwidth",
        Bottleneck::Turnover => "block turnover",
        Bottleneck::Dispatch => "the dispatch rate",
    }
}

fn reason(spread: &Spread, bottleneck: Bottleneck) -> String {
    let warps = plural(spread.resident * spread.cost.warps, "resident warp");
    match bottleneck {
        Bottleneck::MemoryLatency => {
            format!("With {warps}, an SM runs out of work while it waits for data from memory.")
        }
        Bottleneck::ChainLatency => format!(
            "Each instruction needs the result of the one before, and with {warps} an SM can't fill the gaps."
        ),
        other => match other {
            Bottleneck::StartLatency => "A block takes longer to start than to do its work.",
            Bottleneck::Issue => {
                "An SM's cores are always busy. More SMs could help, but more resident warps would not."
            }
            Bottleneck::L1Cache => "An SM's cache serves one warp's load at a time, and is kept busy.",
            Bottleneck::Link => "Each SM already reads data as fast as its link allows.",
            Bottleneck::L2Cache => "All SMs read through one L2 cache, so more SMs would help little.",
            Bottleneck::MainMemory => "All SMs share one main memory, so more SMs would help little.",
            Bottleneck::Turnover => "Blocks end faster than an SM can start new ones.",
            _ => "Blocks end faster than the GPU can hand out new ones. Fewer, larger blocks would help.",
        }
        .to_owned(),
    }
}
