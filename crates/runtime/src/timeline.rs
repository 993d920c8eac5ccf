//! When the GPU's work starts and ends.
//!
//! Work is executed at the call that asks for it. Only its times come from here: from the order
//! of its stream, the default stream's rule, and the engine that it needs.

use std::collections::{BTreeMap, VecDeque};

use blockwave_base::Ps;

/// From the end of a call until an idle GPU starts on the work.
const SUBMISSION_PS: Ps = 1_500_000;
/// No GPU runs more kernels at once.
const REMEMBERED_KERNELS: usize = 128;

/// A stream's number. They count up from 1 as the program creates them.
pub type Stream = u32;
pub const DEFAULT_STREAM: Stream = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    ToDevice,
    ToHost,
}

#[derive(Default)]
pub struct Timeline {
    queues: BTreeMap<Stream, Queue>,
    created: Stream,
    default_end: Ps,
    /// Of all work that the default stream waits for.
    blocking_end: Ps,
    end: Ps,
    /// When the copy engine of each direction is free.
    engines: [Ps; 2],
    /// The latest kernels' ends, and the share of the GPU that each holds until then.
    kernels: VecDeque<(Ps, f64)>,
}

struct Queue {
    end: Ps,
    /// It waits for the default stream, and the default stream for it.
    is_blocking: bool,
}

impl Timeline {
    pub fn create(&mut self, is_blocking: bool) -> Stream {
        self.created = self.created.saturating_add(1);
        let queue = Queue {
            end: 0,
            is_blocking,
        };
        self.queues.insert(self.created, queue);
        self.created
    }

    pub fn destroy(&mut self, stream: Stream) -> bool {
        self.queues.remove(&stream).is_some()
    }

    pub fn streams(&self) -> usize {
        self.queues.len()
    }

    pub fn has(&self, stream: Stream) -> bool {
        stream == DEFAULT_STREAM || self.queues.contains_key(&stream)
    }

    /// Of all work so far.
    pub fn end(&self) -> Ps {
        self.end
    }

    /// When all that the stream's next work would wait for has ended.
    pub fn end_of(&self, stream: Stream) -> Ps {
        match self.queues.get(&stream) {
            Some(queue) if queue.is_blocking => queue.end.max(self.default_end),
            Some(queue) => queue.end,
            None => self.blocking_end,
        }
    }

    /// When work that the host asks for `now` could start, if it needs no engine.
    pub fn ready(&self, stream: Stream, now: Ps) -> Ps {
        self.end_of(stream).max(now.saturating_add(SUBMISSION_PS))
    }

    /// Keeps the stream's next work from starting before `time`.
    pub fn hold(&mut self, stream: Stream, time: Ps) {
        let (end, is_blocking) = match self.queues.get_mut(&stream) {
            Some(queue) => (&mut queue.end, queue.is_blocking),
            None => (&mut self.default_end, true),
        };
        *end = time.max(*end);
        if is_blocking {
            self.blocking_end = self.blocking_end.max(time);
        }
        self.end = self.end.max(time);
    }

    /// Gives the copy's end. Copies in one direction queue, and the two directions overlap.
    pub fn copy(&mut self, stream: Stream, now: Ps, direction: Direction, span: Ps) -> Ps {
        let start = self
            .ready(stream, now)
            .max(self.engines[direction as usize]);
        let end = start.saturating_add(span);
        self.engines[direction as usize] = end;
        self.hold(stream, end);
        end
    }

    /// A kernel starts `gap` after the work before it in its stream, and once its `share` of the
    /// GPU is free.
    pub fn kernel_start(&self, stream: Stream, now: Ps, gap: Ps, share: f64) -> Ps {
        /// Shares that add up to exactly the whole GPU may do so with a rounding error.
        const WHOLE: f64 = 1.0 + 1e-9;
        let after_stream = self.end_of(stream).saturating_add(gap);
        let mut start = self.ready(stream, now).max(after_stream);
        loop {
            let running = self.kernels.iter().filter(|(end, _)| *end > start);
            let taken: f64 = running.clone().map(|(_, share)| share).sum();
            match running.map(|(end, _)| *end).min() {
                Some(next_end) if taken + share > WHOLE => start = next_end,
                _ => return start,
            }
        }
    }

    pub fn add_kernel(&mut self, stream: Stream, end: Ps, share: f64) {
        if self.kernels.len() == REMEMBERED_KERNELS {
            self.kernels.pop_front();
        }
        self.kernels.push_back((end, share));
        self.hold(stream, end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Ps = 1_000_000_000;

    fn launch(timeline: &mut Timeline, stream: Stream, share: f64) -> Ps {
        let start = timeline.kernel_start(stream, 0, 0, share);
        timeline.add_kernel(stream, start + MS, share);
        start / MS
    }

    #[test]
    fn kernels_overlap_while_their_shares_fit() {
        let mut timeline = Timeline::default();
        let starts = [0.5, 0.5, 0.5, 1.0].map(|share| {
            let stream = timeline.create(true);
            launch(&mut timeline, stream, share)
        });
        assert_eq!(starts, [0, 0, 1, 2]);
    }

    #[test]
    fn the_default_stream_parts_blocking_streams_only() {
        let mut timeline = Timeline::default();
        let [first, second, free] = [true, true, false].map(|blocks| timeline.create(blocks));
        let order = [first, DEFAULT_STREAM, second, free];
        assert_eq!(order.map(|it| launch(&mut timeline, it, 0.1)), [0, 1, 2, 0]);
    }

    #[test]
    fn only_opposite_copies_overlap() {
        let mut timeline = Timeline::default();
        let ends = [Direction::ToDevice, Direction::ToHost, Direction::ToDevice].map(|direction| {
            let stream = timeline.create(true);
            timeline.copy(stream, 0, direction, MS) / MS
        });
        assert_eq!(ends, [1, 1, 2]);
    }
}
