//! Why a launch's next block could not start, written down each time that the answer changes.

use std::ops::Range;

use blockwave_base::Ps;

/// A launch is named by its position among the trace's kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// By the rules of streams, this launch must end first.
    Stream(u32),
    /// What it waited for has only just ended.
    KernelGap,
    /// This process has the GPU.
    Turn(u32),
    /// The GPU is changing hands.
    Switch,
    /// Its process's slice is up, and is only finishing what can't be paused.
    SliceIsUp,
    /// The GPU holds as many started kernels as it can.
    KernelLimit,
    /// This launch is ahead in the queue and still has blocks to place.
    Behind(u32),
    /// The batch before has not drained.
    Batch,
    /// An SM has room, but is set to less shared memory than these bytes.
    CarveOut(u32),
    /// An SM has room, but not in the partitions whose turn it is.
    Rotation,
    /// An SM has the shared memory, but not in one stretch.
    SharedStretch,
    /// No SM has room, and some hold other launches' blocks.
    OtherBlocks,
    /// No SM has room beside the launch's own blocks.
    OwnBlocks,
    /// Some SMs have room, but no GPC has enough of them for a cluster.
    Cluster,
    /// The trace's schedule says what it waits for.
    Host,
    /// There is room, and the dispatcher is busy.
    Dispatch,
}

/// Times are on a timeline's clock. The repeats of a steady state have no entries of their own.
#[derive(Clone, Debug, Default)]
pub struct WaitLog {
    entries: Vec<Entry>,
}

/// Packed, since there can be one for every block.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
struct Entry {
    from_ps: Ps,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Free,
    Held(Cause),
    /// As its process's log says. A long queue would otherwise note each change once for every kernel.
    InQueue,
}

impl WaitLog {
    /// From now on, this holds it back.
    #[inline]
    pub fn hold(&mut self, now_ps: Ps, cause: Cause) {
        self.note(now_ps, State::Held(cause));
    }

    /// From now on, it shares the cause of its process's other kernels that have not started.
    pub fn queue(&mut self, now_ps: Ps) {
        self.note(now_ps, State::InQueue);
    }

    /// From now on, it has no block left to wait.
    pub fn free(&mut self, now_ps: Ps) {
        self.note(now_ps, State::Free);
    }

    /// `queue` is its process's log.
    pub(crate) fn at(&self, time_ps: Ps, queue: &Self) -> Option<Cause> {
        let mut found = None;
        self.visit(time_ps..time_ps + 1, queue, &mut |cause, _| {
            found = Some(cause)
        });
        found
    }

    /// Gives each cause within a span, in order, with the part of the span that it holds for.
    pub(crate) fn visit(
        &self,
        span: Range<Ps>,
        queue: &Self,
        visit: &mut dyn FnMut(Cause, Range<Ps>),
    ) {
        let after = self
            .entries
            .partition_point(|entry| entry.from_ps <= span.start);
        let entries = &self.entries[after.saturating_sub(1)..];
        let ends = entries
            .iter()
            .skip(1)
            .map(|next| next.from_ps)
            .chain([Ps::MAX]);
        for (&Entry { from_ps, state }, to_ps) in entries.iter().zip(ends) {
            let part = from_ps.max(span.start)..to_ps.min(span.end);
            match state {
                _ if part.is_empty() => return,
                State::Free => {}
                State::Held(cause) => visit(cause, part),
                State::InQueue => queue.visit(part, &Self::default(), visit),
            }
        }
    }

    /// Only the last word of an instant counts.
    #[inline]
    fn note(&mut self, from_ps: Ps, state: State) {
        self.entries.pop_if(|last| { last.from_ps } == from_ps);
        if self
            .entries
            .last()
            .is_none_or(|last| { last.state } != state)
        {
            self.entries.push(Entry { from_ps, state });
        }
    }
}
