//! When each slot next needs attention.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Ps;

/// At most one timer for each lane. Equal times come out by lane: the lower SM, then the lower slot.
#[derive(Clone, Debug, Default)]
pub(super) struct Timers {
    heap: BinaryHeap<Reverse<(Ps, u32)>>,
}

impl Timers {
    pub fn push(&mut self, due_ps: Ps, lane: usize) {
        self.heap.push(Reverse((due_ps, lane as u32)));
    }

    /// `Ps::MAX` if there is none.
    #[inline]
    pub fn next_ps(&self) -> Ps {
        self.heap.peek().map_or(Ps::MAX, |next| next.0.0)
    }

    pub fn pop_due(&mut self, now_ps: Ps) -> Option<usize> {
        self.heap.peek().filter(|next| next.0.0 <= now_ps)?;
        self.heap.pop().map(|next| next.0.1 as usize)
    }

    /// The next timer, unless another is due at the same time.
    #[inline]
    pub fn next_alone(&self) -> Option<(Ps, usize)> {
        let (&Reverse((due_ps, lane)), rest) = self.heap.as_slice().split_first()?;
        let is_alone = rest.iter().take(2).all(|child| child.0.0 != due_ps);
        is_alone.then_some((due_ps, lane as usize))
    }

    /// Sets the next timer again, for a later time.
    #[inline]
    pub fn postpone_next(&mut self, due_ps: Ps) {
        if let Some(mut next) = self.heap.peek_mut() {
            next.0.0 = due_ps;
        }
    }

    /// Asks for every lane's time anew.
    pub fn retime(&mut self, due_ps: impl Fn(usize) -> Ps) {
        let lanes = self.heap.iter().map(|timer| timer.0.1);
        self.heap = (lanes.map(|lane| Reverse((due_ps(lane as usize), lane)))).collect();
    }
}
