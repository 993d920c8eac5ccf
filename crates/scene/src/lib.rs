//! Turns a trace, a time and a viewport into shapes and text. It knows no canvas and no colours:
//! the page paints a [`Scene`], and [`svg`] writes one out.

pub mod access;
pub mod axis;
pub mod chip;
mod damage;
pub mod data;
pub mod differences;
mod geometry;
mod ink;
mod label;
pub mod per_sm;
pub mod plot;
pub mod reel;
#[doc(hidden)]
pub mod schedule;
mod shape;
pub mod sm_detail;
pub mod svg;
pub mod sweep;
pub mod tiling;
pub mod timeline;

use blockwave_sim::{BlockId, Ps, Trace};
use blockwave_trace::Reasons;

pub use geometry::{Point, Rect, Size};
pub use ink::{Ink, Tone};
pub use label::{Anchor, Label};
pub use reel::Cue;
pub use shape::{Scene, Shape, Target};

/// What [`chip::draw`] was released with. A [`Cue`] says more.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    pub time_ps: Ps,
    /// Has no effect: blocks move while the clock holds.
    pub travel_ps: Ps,
}

/// A kernel keeps its colour through every round of its process.
fn kernel_ink(trace: &Trace, kernel: usize, tone: Tone) -> Ink {
    Ink::series(trace.kernels()[kernel].source, tone)
}

/// `43`, or `B43` among several kernels, so that colour is not the only cue.
fn block_label(trace: &Trace, id: BlockId) -> String {
    if trace.scenario().kernels.len() == 1 {
        return id.index.to_string();
    }
    let name: String = trace.kernels()[id.kernel].name.chars().take(3).collect();
    let is_one_letter = name.len() == 1 && name.chars().all(char::is_alphabetic);
    format!("{name}{}{}", if is_one_letter { "" } else { " " }, id.index)
}

/// Whether no process may use this SM.
fn is_barred(trace: &Trace, sm: u32) -> bool {
    !trace.processes().iter().any(|process| process.may_use(sm))
}

/// What to write on an SM that no process may use, from the longest wording.
fn barred_words(trace: &Trace) -> [&'static str; 3] {
    match Reasons(trace).partition(0) {
        Some(_) => ["outside every partition", "in no partition", "unused"],
        None => ["over the MPS limit", "over MPS limit", "over limit"],
    }
}
