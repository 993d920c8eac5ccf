//! Where each kernel stands in the picture, which may be in the middle of an instant's moves.

use blockwave_sim::text::Sentence;
use blockwave_sim::{Trace, explain};

use super::{Cue, Move, Way};

/// A sentence for the current round of each kernel. It tells of no move that has yet to be shown.
pub fn kernel_lines(trace: &Trace, cue: Cue) -> Vec<(usize, Sentence)> {
    let (now_ps, before_ps) = (cue.time_ps, cue.time_ps.saturating_sub(1));
    let moves = (cue.moved).map_or_else(Vec::new, |_| Move::all_at(trace, now_ps));
    let (made, pending) = moves.split_at(cue.moved.unwrap_or(0).min(moves.len()));
    let is_next = |way| pending.first().filter(|it| it.way == way);
    let line = |kernel: usize| {
        let is_among = |moves: &[Move]| moves.iter().any(|it| it.run.id.kernel == kernel);
        if is_next(Way::ToSm).is_some_and(|it| it.run.id.kernel == kernel) {
            explain::kernel_placing(trace, kernel)
        } else if pending.is_empty() || (is_among(made) && !is_among(pending)) {
            explain::kernel_state(trace, kernel, now_ps)
        } else if trace.kernels()[kernel].launch_ps == now_ps {
            explain::kernel_queued(trace, kernel)
        } else {
            explain::kernel_state(trace, kernel, before_ps)
        }
    };
    let rounds = trace.current_rounds(is_next(Way::ToDone).map_or(now_ps, |_| before_ps));
    rounds.into_iter().map(|it| (it, line(it))).collect()
}
