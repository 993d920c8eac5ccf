//! The moments at which a whole wave has just been placed.

use blockwave_sim::{BlockId, Ps, Trace};
use blockwave_trace::Reasons;

/// How many of a launch's blocks fit at once.
pub(crate) fn wave_size(trace: &Trace, kernel: usize) -> u64 {
    Reasons(trace).wave(kernel).max(1)
}

/// Those of every launch that lie nearest to a time, on both sides.
pub(super) fn marks_near(trace: &Trace, time_ps: Ps) -> impl Iterator<Item = Ps> {
    (0..trace.kernels().len()).flat_map(move |kernel| {
        let (wave, blocks) = (
            wave_size(trace, kernel),
            trace.kernels()[kernel].grid.count(),
        );
        let whole_waves = trace.started_by(kernel, time_ps) / wave;
        (whole_waves.saturating_sub(1).max(1)..=whole_waves + 1).filter_map(move |waves| {
            let index = (waves * wave).min(blocks) - 1;
            Some(trace.block(BlockId { kernel, index })?.start_ps)
        })
    })
}
