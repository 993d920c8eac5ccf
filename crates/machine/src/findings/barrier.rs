//! The words for a barrier that only some threads reach.

use blockwave_program::Site;

use super::names::{capitalised, who};
use super::{Finding, Kind, Thread};

/// What a thread did in place of coming to the barrier.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Absent {
    WentPast,
    WaitsAt(Site),
}

pub(crate) fn divergent_barrier(
    site: Site,
    waiter: Thread,
    other: Thread,
    absent: Absent,
) -> Finding {
    let (instead, other_site) = match absent {
        Absent::WentPast => ("goes past it".to_owned(), None),
        Absent::WaitsAt(site) => (
            format!("waits at another, on line {}", site.line),
            Some(site),
        ),
    };
    let message = format!(
        "{} waits at this barrier, but {} {instead}.",
        capitalised(&who(Some(waiter))),
        who(Some(other))
    );
    let advice = "Move `__syncthreads()` out of the branch, or give the loop the same number of rounds \
                  in every thread. All threads of a block must come to the same barrier.";
    Finding {
        other_site,
        thread: Some(waiter),
        other_thread: Some(other),
        ..Finding::new(Kind::DivergentBarrier, site, message, advice)
    }
}
