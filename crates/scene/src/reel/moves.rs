//! The blocks that come and go at one instant.

use blockwave_sim::{BlockRun, Ps, Trace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Way {
    ToDone,
    ToSm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub way: Way,
    pub run: BlockRun,
}

impl Move {
    /// In the order in which they are shown. A block that takes no time holds no slot, and makes
    /// no move: it is simply done.
    pub fn all_at(trace: &Trace, time_ps: Ps) -> Vec<Self> {
        let mut moves = Vec::new();
        for (sm, slot) in slots(trace) {
            let before = time_ps
                .checked_sub(1)
                .and_then(|it| trace.next_run(sm, slot, it));
            let ended = before
                .filter(|run| run.finished && run.start_ps < time_ps && run.end_ps == time_ps);
            moves.extend(ended.map(|run| Self {
                way: Way::ToDone,
                run,
            }));
            let started = trace
                .next_run(sm, slot, time_ps)
                .filter(|run| run.start_ps == time_ps);
            moves.extend(started.map(|run| Self {
                way: Way::ToSm,
                run,
            }));
        }
        moves.sort_by_key(|Self { way, run }| {
            (*way, trace.kernels()[run.id.kernel].priority, run.id)
        });
        moves
    }

    /// The first time after this one at which any block starts or ends.
    pub fn next_time(trace: &Trace, after_ps: Ps) -> Option<Ps> {
        let runs = slots(trace).filter_map(|(sm, slot)| trace.next_run(sm, slot, after_ps));
        let times = runs.flat_map(|run| [run.start_ps, run.end_ps]);
        times.filter(|time_ps| *time_ps > after_ps).min()
    }
}

fn slots(trace: &Trace) -> impl Iterator<Item = (u32, u32)> {
    let slots = trace.slots_per_sm();
    (0..trace.gpu().sm_count).flat_map(move |sm| (0..slots).map(move |slot| (sm, slot)))
}
